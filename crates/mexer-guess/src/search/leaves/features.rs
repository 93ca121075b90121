//! Features of one view: folds of it, of a term of its elements, and of the elements that pass a
//! test. A view has a quota of features, which halves with each unit of its own cost.

use mexer_lang::{Exhausted, Fuel};
use rustc_hash::FxHashSet;

use super::Context;
use super::elements::{ELEMENT, Elements};
use super::views::Evaluated;
use crate::search::bank::{Entry, Role, fingerprint, varies};
use crate::search::parallel;
use crate::search::term::{Binary, Element, Fold, Node, Shape, Source, Term, UNDEFINED, View};

/// The work of a feature, for each element and each row.
const ITEM: Fuel = Fuel(4);

const PLAIN_FOLDS: [(Fold, u32); 15] = [
    (Fold::Len, 0),
    (Fold::Sum, 1),
    (Fold::Xor, 1),
    (Fold::Max, 1),
    (Fold::Min, 1),
    (Fold::MaxOrZero, 2),
    (Fold::At(0), 2),
    (Fold::FromEnd(0), 2),
    (Fold::Gcd, 3),
    (Fold::At(1), 3),
    (Fold::FromEnd(1), 3),
    (Fold::Or, 5),
    (Fold::Mex(0), 4),
    (Fold::Mex(1), 4),
    (Fold::Middle, 6),
];

const MAPPED_FOLDS: [(Fold, u32); 5] =
    [(Fold::Xor, 1), (Fold::Sum, 2), (Fold::Max, 4), (Fold::Min, 4), (Fold::Or, 5)];

const FILTERED_FOLDS: [(Fold, u32); 4] =
    [(Fold::Xor, 1), (Fold::Sum, 1), (Fold::Min, 2), (Fold::MaxOrZero, 2)];

/// `fold(shape([value for .. if filter]))`, not yet evaluated.
struct Feature<'a> {
    cost: u32,
    fold: Fold,
    shape: Option<Shape>,
    value: &'a Entry,
    filter: Option<&'a Entry>,
}

fn feature<'a>(cost: u32, fold: Fold, value: &'a Entry, filter: Option<&'a Entry>) -> Feature<'a> {
    Feature { cost, fold, shape: None, value, filter }
}

pub(super) fn of(view: &Evaluated, context: &Context) -> Result<Vec<Entry>, Exhausted> {
    let elements = Elements { of: view, context, room: context.plan.feature_cost - view.cost };
    let quota = (context.plan.features >> (view.cost - 2).min(20)).max(12);
    let terms = elements.terms(quota / 2 + 30)?;
    let is_pair = matches!(&*view.view, Source::Tuple(columns) if columns.len() == 2);
    let tests = if is_pair { Vec::new() } else { elements.tests(&terms, quota / 4 + 4)? };
    let mut pending = plain(&terms[..terms.len().min(1)], &view.view);
    pending.extend(terms.iter().flat_map(mapped));
    pending.extend(tests.iter().flat_map(|test| tested(test, &terms, elements.room)));
    pending.retain(|feature| feature.cost <= elements.room && feature.is_new(&view.view));
    pending.sort_by_key(|feature| feature.cost);
    let mut seen = FxHashSet::default();
    let mut features = special(&elements);
    pending.truncate(quota + PLAIN_FOLDS.len());
    let each = ITEM.times(view.lists.items().len() + context.frame.len());
    for batch in pending.chunks(256) {
        context.budget.spend(each.times(batch.len()))?;
        let evaluated = parallel::map(batch.len(), 32, &|at| {
            let values = Some(batch[at].values(view)).filter(|values| varies(values))?;
            Some((fingerprint(&values), values, &batch[at]))
        });
        for (hash, values, feature) in evaluated.into_iter().flatten() {
            if seen.insert(hash) {
                let (term, cost) = (feature.term(&view.view), view.cost + feature.cost);
                features.push(Entry { term, cost, role: Role::Varying, values });
            }
        }
    }
    Ok(features)
}

/// The features that are not folds of elements.
fn special(elements: &Elements) -> Vec<Entry> {
    let Evaluated { view, cost, .. } = elements.of;
    let equals = |column| (view.fold(Fold::IsColumn(column)).indicator(), 3);
    let mut terms: Vec<_> = elements.parallel_columns().into_iter().map(equals).collect();
    terms.push((view.fold(Fold::IsPalindrome).indicator(), 5));
    terms.extend(elements.rank_counts());
    terms.retain(|(_, own)| *own <= elements.room);
    let entry = |(term, own): (Term, u32)| elements.context.entry(term, cost + own, Role::Varying);
    terms.into_iter().map(entry).collect()
}

/// The folds of the elements themselves. `first` is the first element term, if there is one.
fn plain<'a>(first: &'a [Entry], view: &View) -> Vec<Feature<'a>> {
    use Shape::*;
    let Some(value) = first.iter().find(|entry| *entry.term == Node::Element(Element::Value))
    else {
        return Vec::new();
    };
    let has_known_length = matches!(
        **view,
        Source::Shaped(Alternate(_) | FirstHalf | SecondHalf | WithoutFirst | WithoutLast, _)
            | Source::Shaped(Gaps | Numerals | PlaceSums(_) | PlaceKinds(_), _)
    );
    let folds = PLAIN_FOLDS.into_iter().filter(|(fold, _)| *fold != Fold::Len || !has_known_length);
    folds.map(|(fold, cost)| feature(cost, fold, value, None)).collect()
}

fn mapped(value: &Entry) -> Vec<Feature<'_>> {
    let cost = value.cost - ELEMENT;
    let mut pending =
        Vec::from(MAPPED_FOLDS.map(|(fold, own)| feature(cost + own, fold, value, None)));
    match &*value.term {
        // A shift of every element comes out of any fold but a bitwise one.
        Node::Binary(Binary::Add | Binary::Sub, a, b) if !a.is_open() || !b.is_open() => {
            pending.retain(|feature| matches!(feature.fold, Fold::Xor | Fold::Or));
        }
        _ => pending.extend([(Shape::Unpaired, 2), (Shape::Distinct, 5)].map(|(shape, own)| {
            Feature { shape: Some(shape), ..feature(cost + own, Fold::Len, value, None) }
        })),
    }
    pending
}

fn tested<'a>(test: &'a Entry, terms: &'a [Entry], room: u32) -> Vec<Feature<'a>> {
    let mut pending = vec![feature(test.cost + 3, Fold::Lead, test, None)];
    for value in terms.iter().take_while(|value| test.cost + value.cost < room + 2) {
        // A test and a computed value together are rare, and there are very many of them.
        let both = if matches!(*value.term, Node::Element(_)) { 0 } else { 2 };
        let filtered =
            |(fold, own)| feature(test.cost + value.cost + own + both, fold, value, Some(test));
        pending.extend(FILTERED_FOLDS.map(filtered));
        if *value.term == Node::Element(Element::Value) {
            pending.push(feature(test.cost + 1, Fold::Len, value, Some(test)));
            if reads_elements(&test.term) {
                pending.extend([(Fold::At(0), 2), (Fold::FromEnd(0), 1)].map(filtered));
            }
        }
    }
    pending
}

/// Whether the term depends on the elements, and not only on how many there are.
fn reads_elements(term: &Term) -> bool {
    term.contains(&|node| matches!(node, Node::Element(element) if *element != Element::Index))
}

impl Feature<'_> {
    /// False if it depends only on the length, or ignores the order that the view is all about.
    fn is_new(&self, view: &View) -> bool {
        let value = (self.fold != Fold::Len || self.filter.is_none()).then_some(self.value);
        let mut terms = value.into_iter().chain(self.filter).map(|entry| &entry.term);
        let is_reordering = matches!(**view, Source::Shaped(Shape::Sorted | Shape::Reversed, _));
        let needs_order =
            matches!(self.fold, Fold::At(_) | Fold::FromEnd(_) | Fold::Middle | Fold::Lead);
        terms.clone().any(reads_elements)
            && (!is_reordering || needs_order || terms.any(Term::needs_index))
    }

    fn values(&self, of: &Evaluated) -> Vec<i64> {
        let lists = of.lists.select(&self.value.values, self.filter.map(|test| &test.values[..]));
        let mut values =
            self.fold.apply(&self.shape.map(|shape| shape.apply(&lists)).unwrap_or(lists));
        let is_extreme = |node: &Node| matches!(node, Node::Fold(Fold::Min | Fold::Max, _));
        if self.filter.into_iter().chain([self.value]).any(|entry| entry.term.contains(&is_extreme))
        {
            let empty = values.iter_mut().zip(of.lists.rows()).filter(|(_, row)| row.is_empty());
            empty.for_each(|(value, _)| *value = UNDEFINED);
        }
        values
    }

    fn term(&self, of: &View) -> Term {
        let view = of.select(&self.value.term, self.filter.map(|test| &test.term));
        self.shape.map(|shape| view.shaped(shape)).unwrap_or(view).fold(self.fold.clone())
    }
}
