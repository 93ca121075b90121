//! The lists of integers that features are taken of: the columns, and what they can be turned into.

use mexer_lang::Exhausted;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

use super::stage::{Pending, Stage};
use super::{Context, Priced, text};
use crate::search::term::{
    Binary, Element, Fold, Lists, Node, Parts, Relation, Shape, Source, Term, View,
};
use crate::search::{ColumnKind, parallel};

pub(super) struct Evaluated {
    pub(super) view: View,
    pub(super) cost: u32,
    pub(super) lists: Lists,
}

const SHAPES: [(Shape, u32, Stage); 20] = [
    (Shape::WithoutFirst, 3, Stage::Trimmed),
    (Shape::WithoutLast, 4, Stage::Trimmed),
    (Shape::Sorted, 2, Stage::Ordered),
    (Shape::Distinct, 3, Stage::Ordered),
    (Shape::Unpaired, 3, Stage::Ordered),
    (Shape::Counts, 3, Stage::Derived),
    (Shape::Gaps, 3, Stage::Derived),
    (Shape::Rises, 3, Stage::Derived),
    (Shape::Runs, 5, Stage::Derived),
    (Shape::Reversed, 2, Stage::Reordered),
    (Shape::Sorted, 3, Stage::Reordered),
    (Shape::Alternate(0), 2, Stage::Thinned),
    (Shape::Alternate(1), 2, Stage::Thinned),
    (Shape::FirstHalf, 5, Stage::Thinned),
    (Shape::SecondHalf, 5, Stage::Thinned),
    (Shape::PlaceSums(2), 3, Stage::Thinned),
    (Shape::PlaceSums(3), 7, Stage::Thinned),
    (Shape::PlaceSums(4), 7, Stage::Thinned),
    (Shape::PlaceKinds(3), 6, Stage::Thinned),
    (Shape::PlaceKinds(4), 6, Stage::Thinned),
];

fn roots(context: &Context) -> Vec<Pending> {
    let mut roots = text::views(context);
    let mut add = |source: Source, cost| {
        roots.push(Pending { view: source.into(), cost, stage: Stage::Given })
    };
    for (index, column) in context.problem.columns.iter().enumerate() {
        if matches!(column.kind, ColumnKind::List | ColumnKind::Bag) {
            add(Source::Column(index), 2);
        }
    }
    let tuple = context.tuple();
    if tuple.len() >= 2 {
        add(Source::Tuple(tuple.clone()), 4);
    }
    if let [only] = tuple[..] {
        let number = Term::from(Node::Column(only));
        add(Source::Parts(Parts::Factors, number.clone()), 6);
        for (base, cost) in [(10, 9), (2, 9), (3, 9), (4, 10)] {
            add(Source::Parts(Parts::Digits(base), number.clone()), cost);
        }
    }
    roots
}

/// The lists that the hints fold, before any filter, and what that filter looks at.
fn hinted(context: &Context) -> Vec<Pending> {
    let mut views = Vec::new();
    for (hint, _) in context.hints {
        let Node::Fold(_, view) = &**hint else { continue };
        match &**view {
            Source::Select { from, filter: Some(filter), .. }
                if let Node::Compare(_, side, _) = &**filter =>
            {
                views.push(from.map(side))
            }
            Source::Select { value, .. } if value.is_condition() => {}
            _ => views.push(view.clone()),
        }
    }
    views.retain(|view| !text::is_text(view, context.problem));
    views.into_iter().map(|view| Pending { view, cost: 5, stage: Stage::Derived }).collect()
}

fn successors(pending: &Pending, moduli: &[Priced]) -> Vec<Pending> {
    let Pending { view, cost, stage } = pending;
    if let Source::Tuple(columns) = &**view {
        // Only the order of three or more variables says something that `min` and `max` do not.
        let sorted =
            Pending { view: view.shaped(Shape::Sorted), cost: cost + 1, stage: Stage::Thinned };
        let bits = Pending {
            view: view.shaped(Shape::PlaceSums(2)),
            cost: cost + 3,
            stage: Stage::Thinned,
        };
        return if columns.len() > 2 { vec![sorted, bits] } else { Vec::new() };
    }
    if let Source::Parts(parts, _) = &**view {
        let shapes: &[Shape] = if *parts == Parts::Factors {
            &[Shape::Counts]
        } else {
            &[Shape::Alternate(0), Shape::Alternate(1)]
        };
        return shapes
            .iter()
            .map(|&shape| Pending {
                view: view.shaped(shape),
                cost: cost + 1,
                stage: Stage::Thinned,
            })
            .collect();
    }
    let value = Term::from(Element::Value);
    let above = |bound| value.compare(Relation::Greater, bound);
    let odd = value.binary(Binary::Mod, 2).equals(1);
    let stretches = |test: &Term| (view.map(test).shaped(Shape::Stretches), 6, Stage::Derived);
    let by_test = [
        (view.filter(&above(0)), 3, Stage::Trimmed),
        (view.filter(&above(1)), 5, Stage::Trimmed),
        (view.map(&value.binary(Binary::Div, view.fold(Fold::Gcd))), 5, Stage::Trimmed),
        stretches(&above(0)),
        stretches(&value.equals(0)),
        stretches(&odd),
    ];
    let by_place = |shape| matches!(shape, Shape::PlaceSums(_) | Shape::PlaceKinds(_));
    let shapes =
        SHAPES.into_iter().filter(|&(shape, ..)| *stage == Stage::Given || !by_place(shape));
    let shaped = shapes.map(|(shape, own, stage)| (view.shaped(shape), own, stage));
    let residues = moduli
        .iter()
        .map(|(m, own)| (view.map(&value.binary(Binary::Mod, m.clone())), own + 1, Stage::Trimmed));
    let later = shaped.chain(by_test).chain(residues).filter(|next| next.2 > *stage);
    later.map(|(view, own, stage)| Pending { view, cost: cost + own, stage }).collect()
}

/// The free places between things that cannot share one: gaps that are never 0, less 1.
fn spaces(pending: &Pending, lists: &Lists) -> Option<Pending> {
    let is_gaps = matches!(*pending.view, Source::Shaped(Shape::Gaps | Shape::Rises, _));
    (is_gaps && lists.items().iter().min() == Some(&1)).then(|| Pending {
        view: pending.view.map(&Term::from(Element::Value).binary(Binary::Sub, 1)),
        cost: pending.cost + 1,
        stage: pending.stage,
    })
}

/// Every view that leaves room for a feature, cheapest first, one for each value.
pub(super) fn all(context: &Context) -> Result<Vec<Evaluated>, Exhausted> {
    let mut queue = roots(context);
    queue.extend(hinted(context));
    let moduli = context.moduli();
    let mut stages = FxHashMap::<u64, Stage>::default();
    let mut views = Vec::new();
    for cost in 0..context.plan.feature_cost {
        let due: Vec<Pending> = queue.extract_if(.., |pending| pending.cost == cost).collect();
        // A view that leaves room for little is worth trying only while such views are few.
        let count = due.len().min(context.plan.features / 16);
        let evaluated = parallel::try_map(count, context.budget, &|at| {
            let lists = context.frame.lists(&due[at].view);
            Ok((FxBuildHasher.hash_one(&lists), lists))
        })?;
        for (pending, (hash, lists)) in due.into_iter().zip(evaluated) {
            let earlier = stages.get(&hash).copied();
            // The same lists at an earlier stage have more successors.
            if lists.items().is_empty() || earlier.is_some_and(|stage| stage <= pending.stage) {
                continue;
            }
            stages.insert(hash, pending.stage);
            queue.extend(successors(&pending, &moduli));
            queue.extend(spaces(&pending, &lists));
            if earlier.is_none() {
                views.push(Evaluated { view: pending.view, cost, lists });
            }
        }
    }
    Ok(views)
}
