//! The values that a winning move is likely to choose.
//!
//! A winning move usually cancels something that the rule measures, such as a xor, a remainder or
//! a difference. So the candidates are the numbers in the position and in the rule, combined with
//! the ends of the range.

use std::collections::BTreeSet;

use mexer_check::{Claim, Goal as Target};
use mexer_lang::{
    Budget, Evaluator, ExprKind, Formula, Int, Position, Rules, Scope, Slot, Type, Value,
};

const MOST_NUMBERS: usize = 24;

/// The numbers that matter at one position.
pub(super) struct Landmarks<'a> {
    position: &'a Position,
    numbers: Vec<Int>,
}

fn ints(value: &Value) -> impl Iterator<Item = &Int> {
    value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_int)
}

fn unique<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

impl<'a> Landmarks<'a> {
    pub fn new(
        rules: &Rules,
        claim: &Claim,
        position: &'a Position,
        target: &Target,
        budget: &Budget,
    ) -> Self {
        let mut evaluator = Evaluator::new(rules, budget);
        let mut numbers = Vec::from_iter(if let Target::Value(wanted) = target {
            Some(wanted.clone())
        } else {
            None
        });
        for formula in claim.rules().filter_map(|rule| rule.as_formula()) {
            let parts = formula.expr().walk().filter(|part| {
                part.ty == Type::Int && !matches!(part.kind, ExprKind::Var(_, Slot::Local(_)))
            });
            // A part that names a `for` variable from outside itself is no formula alone.
            let alone = parts.filter_map(|part| {
                Formula::new(rules, Scope::Position, part.clone(), formula.helpers()).ok()
            });
            numbers.extend(alone.filter_map(|part| evaluator.number(&part, position).ok()));
        }
        for value in position.iter() {
            numbers.extend([ints(value).min(), ints(value).max()].into_iter().flatten().cloned());
        }
        numbers.extend(position.iter().flat_map(ints).take(MOST_NUMBERS).cloned());
        let mut numbers = unique(numbers);
        numbers.truncate(MOST_NUMBERS);
        Self { position, numbers }
    }

    /// Likely values from `first` to `last`, among them `width` from each end.
    pub fn within(&self, first: &Int, last: &Int, choice: &[Value], width: usize) -> Vec<Int> {
        let ends = (0..width).flat_map(|i| [first + &i.into(), last - &i.into()]);
        let mut likely = Vec::new();
        // The width of a range that is not an index is usually the size of a pile.
        let piles = [last.clone(), last + &Int::ONE];
        for number in self.numbers.iter().chain(choice.iter().filter_map(Value::as_int)) {
            let amounts = piles.iter().flat_map(|pile| {
                [Some(pile ^ number), pile.mod_floor(number), pile.div_floor(number)]
            });
            likely.extend(
                amounts
                    .flatten()
                    .chain([number.clone()])
                    .flat_map(|amount| [last - &amount, amount]),
            );
        }
        if width > 1 {
            let pairs = self.numbers.iter().flat_map(|a| {
                self.numbers.iter().flat_map(move |b| [a - b, last - &(&(last ^ a) ^ b)])
            });
            likely.extend(pairs.chain([(first + last).shift_right(1)]));
            let near: Vec<Int> = likely
                .iter()
                .flat_map(|n| [n + &Int::ONE, n - &Int::ONE, n.shift_right(1)])
                .collect();
            likely.extend(near);
        }
        unique(self.places(last).chain(likely).chain(ends).filter(|n| first <= n && n <= last))
    }

    /// For a range of indices: the places of the extremes, and of elements that a xor would lower.
    fn places(&self, last: &Int) -> impl Iterator<Item = Int> {
        let lists = self
            .position
            .iter()
            .filter_map(Value::as_list)
            .filter(move |list| *last < list.len().into());
        lists.flat_map(|list| {
            let items = || list.iter().filter_map(Value::as_int).enumerate();
            let extremes = [items().max_by_key(|item| item.1), items().min_by_key(|item| item.1)];
            let lowered = self.numbers.iter().flat_map(move |number| {
                items().filter(move |(_, item)| (*item ^ number) < **item).take(4)
            });
            extremes.into_iter().flatten().chain(lowered).map(|(i, _)| Int::from(i))
        })
    }

    /// Likely lists below `tops`: a run at one end is set by one rule, and the rest by another.
    pub fn lists_below(&self, tops: &Value) -> Vec<Value> {
        let tops: Vec<Int> = ints(tops).cloned().collect();
        let length = tops.len();
        let mut shapes = vec![tops.clone(), vec![Int::ZERO; length]];
        for list in self.position.iter().filter(|value| value.length() == Some(length)) {
            for modulus in [2, 3].map(Int::from).iter().chain(&self.numbers) {
                let Some(rests) =
                    ints(list).map(|item| item.mod_floor(modulus)).collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                shapes.push(ints(list).zip(&rests).map(|(item, rest)| item - rest).collect());
                shapes.push(rests);
            }
        }
        shapes.extend(
            self.numbers
                .iter()
                .map(|number| tops.iter().map(|top| top.min(number).clone()).collect()),
        );
        let shapes = unique(shapes.into_iter().filter(|shape| shape.len() == length));
        let cuts = unique(
            [0, length / 2, 1, length.saturating_sub(1)].into_iter().filter(|&cut| cut <= length),
        );
        let mut lists = Vec::new();
        for (cut, shape) in
            cuts.into_iter().flat_map(|cut| shapes.iter().map(move |shape| (cut, shape)))
        {
            for rest in shapes.iter().take(2) {
                lists.push(Value::list([&rest[..cut], &shape[cut..]].concat()));
                lists.push(Value::list([&shape[..cut], &rest[cut..]].concat()));
            }
        }
        unique(lists)
    }
}
