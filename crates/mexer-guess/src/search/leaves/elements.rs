//! Terms and tests of one element of a view. They come from the same enumeration as other terms,
//! with one value for each element instead of each row.

use mexer_lang::{Exhausted, Fuel};
use rustc_hash::{FxHashMap, FxHashSet};

use super::views::Evaluated;
use super::{Context, Priced};
use crate::search::ColumnKind;
use crate::search::bank::{Bank, Entry, Limits, Role, fingerprint, varies};
use crate::search::term::{Binary, Element, Fold, Node, Relation, Shape, Source, Term, View};

/// The cost of the element itself, which every element term pays and no feature should.
pub(super) const ELEMENT: u32 = 2;

const NUMBER_TESTS: [(Relation, i64, u32); 11] = [
    (Relation::Equal, 0, 1),
    (Relation::Greater, 0, 1),
    (Relation::Less, 0, 1),
    (Relation::Equal, 1, 2),
    (Relation::Greater, 1, 2),
    (Relation::AtMost, 0, 1),
    (Relation::Unequal, 0, 1),
    (Relation::Equal, 2, 3),
    (Relation::Greater, 2, 4),
    (Relation::AtMost, 1, 4),
    (Relation::Equal, 3, 4),
];

const LANDMARK_TESTS: [(Relation, u32); 4] =
    [(Relation::Equal, 0), (Relation::AtLeast, 0), (Relation::Greater, 0), (Relation::Unequal, 1)];

const LANDMARK_FOLDS: [(Fold, u32); 6] = [
    (Fold::Min, 3),
    (Fold::Max, 4),
    (Fold::Len, 5),
    (Fold::Xor, 5),
    (Fold::Sum, 7),
    (Fold::Gcd, 6),
];

pub(super) struct Elements<'a> {
    pub(super) of: &'a Evaluated,
    pub(super) context: &'a Context<'a>,
    /// The most that a feature may add to the cost of the view.
    pub(super) room: u32,
}

impl Elements<'_> {
    /// The other list columns that are always as long as the view.
    pub(super) fn parallel_columns(&self) -> Vec<usize> {
        let Context { problem, frame, .. } = self.context;
        let is_parallel = |&index: &usize| {
            let column = View::from(Source::Column(index));
            matches!(problem.columns[index].kind, ColumnKind::List | ColumnKind::Bag)
                && column != self.of.view
                && frame.lists(&column).has_lengths_of(&self.of.lists)
        };
        (0..problem.columns.len()).filter(is_parallel).collect()
    }

    /// How many elements of a list column exceed their rank, from the largest and from the least:
    /// the places where the sorted list is above the diagonal.
    pub(super) fn rank_counts(&self) -> Vec<Priced> {
        if !matches!(*self.of.view, Source::Column(_)) {
            return Vec::new();
        }
        let ascending = self.of.view.shaped(Shape::Sorted);
        let orders = [(ascending.shaped(Shape::Reversed), 4), (ascending, 7)];
        orders.map(|(order, cost)| (order.fold(Fold::AboveIndex), cost)).into()
    }

    /// Values of the whole row that an element may be compared or combined with.
    fn landmarks(&self) -> Vec<Priced> {
        let mut landmarks = self.context.moduli();
        if self.of.view.is_of_integers() {
            return landmarks;
        }
        landmarks
            .extend(self.context.integers().filter(|column| !column.1).map(|column| (column.0, 3)));
        landmarks.extend(LANDMARK_FOLDS.map(|(fold, cost)| (self.of.view.fold(fold), cost)));
        landmarks.extend(self.rank_counts());
        landmarks
            .extend(self.context.hints.iter().take(4).map(|(hint, cost)| (hint.clone(), cost + 1)));
        landmarks
    }

    fn own_leaves(&self) -> Vec<(Element, u32)> {
        let mut leaves = vec![(Element::Value, ELEMENT)];
        match *self.of.view {
            Source::Column(_) => {
                leaves
                    .extend(self.parallel_columns().into_iter().map(|at| (Element::Beside(at), 2)));
                leaves.extend([
                    (Element::Index, 3),
                    (Element::Count(0), 4),
                    (Element::Count(-1), 5),
                ]);
                leaves.extend([(Element::Count(1), 6), (Element::Mirror, 6)]);
            }
            Source::Shaped(Shape::Sorted | Shape::Reversed, _) => leaves.push((Element::Index, 3)),
            _ if self.of.view.is_of_integers() => {}
            _ => leaves.push((Element::Index, 5)),
        }
        leaves
    }

    /// About `most` terms that depend on the element, cheapest first.
    pub(super) fn terms(&self, most: usize) -> Result<Vec<Entry>, Exhausted> {
        let cost = self.room + ELEMENT - 1;
        let own =
            self.own_leaves().into_iter().map(|(leaf, cost)| (leaf.into(), cost, Role::Varying));
        let numbers =
            self.context.numbers().into_iter().map(|(term, cost)| (term, cost, Role::Constant));
        let landmarks = self.landmarks().into_iter().map(|(term, cost)| (term, cost, Role::Param));
        // An operand is of use only if there is room for an operator and the element besides.
        let operands = numbers.chain(landmarks).filter(|seed| seed.1 + ELEMENT < cost);
        let evaluate = |(term, cost, role)| {
            let values = self.context.frame.element_values(&term, &self.of.lists);
            Entry { term, cost, role, values }
        };
        let seeds = own.filter(|seed| seed.1 <= cost).chain(operands).map(evaluate).collect();
        let limits = Limits { cost, tried: most, kept: usize::MAX, least_role: Role::Varying };
        let mut terms =
            Bank::grow(seeds, limits, self.context.budget, &|_, _| (), &mut |()| ())?.entries;
        terms.retain(|entry| entry.role == Role::Varying);
        Ok(terms)
    }

    /// At most `most` conditions on the element, cheapest first, with values 0 and 1.
    pub(super) fn tests(&self, terms: &[Entry], most: usize) -> Result<Vec<Entry>, Exhausted> {
        let landmarks = self.landmarks();
        let mut pending: Vec<(u32, &Entry, Relation, Term)> = Vec::new();
        for entry in terms.iter().take(most) {
            let base = entry.cost - ELEMENT;
            let discount = u32::from(matches!(*entry.term, Node::Binary(Binary::Sub, ..)));
            for (relation, number, own) in NUMBER_TESTS {
                pending.push((base + own - discount, entry, relation, number.into()));
            }
            for (landmark, cost) in landmarks.iter().filter(|(_, cost)| base + cost < self.room) {
                for (relation, own) in LANDMARK_TESTS {
                    pending.push((
                        base + cost + own + base.min(2),
                        entry,
                        relation,
                        landmark.clone(),
                    ));
                }
            }
        }
        pending.retain(|test| test.0 < self.room);
        pending.sort_by_key(|test| test.0);
        let (mut seen, mut spread) = (FxHashSet::default(), FxHashMap::default());
        let mut evaluate = |(cost, entry, relation, other): (u32, &Entry, Relation, Term)| {
            let compute = || self.context.frame.element_values(&other, &self.of.lists);
            let values =
                relation.apply(&entry.values, spread.entry(other.clone()).or_insert_with(compute));
            let is_new = varies(&values) && seen.insert(fingerprint(&values));
            let term = is_new.then(|| entry.term.compare(relation, other))?;
            Some(Entry { term, cost, role: Role::Varying, values })
        };
        let mut tests = Vec::new();
        for test in pending.into_iter().take(4 * most) {
            self.context.budget.spend(Fuel(2).times(self.of.lists.items().len() + 200))?;
            tests.extend(evaluate(test));
            if tests.len() == most {
                break;
            }
        }
        Ok(tests)
    }
}
