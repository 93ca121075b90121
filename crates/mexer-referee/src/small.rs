//! The smallest positions of a game.

use mexer_lang::{Budget, Evaluator, Fuel, Kind, Position, Rules, Value};

/// How many values are tried for each position that is asked for.
const TRIES: usize = 40;
const FUEL_PER_TRY: Fuel = Fuel(500);
/// The largest size that is tried.
const LARGEST: usize = 200;

/// Up to `count` positions, in order of size: the sum of their numbers and lengths.
pub fn small_positions(rules: &Rules, count: usize, budget: &Budget) -> Vec<Position> {
    let mut evaluator = Evaluator::new(rules, budget);
    evaluator.allow_steps(10_000);
    let kinds: Vec<&Kind> = rules.variables.iter().map(|variable| &variable.kind).collect();
    let candidates = (0..=LARGEST).flat_map(|size| tuples(&kinds, size)).take(count * TRIES);
    let valid = |values: &Vec<Value>| {
        budget.charge(FUEL_PER_TRY);
        matches!(evaluator.is_position(values), Ok(true))
    };
    candidates.filter(valid).map(Position).take(count).collect()
}

type Lazy<'k, T> = Box<dyn Iterator<Item = T> + 'k>;

fn tuples<'k>(kinds: &'k [&Kind], size: usize) -> Lazy<'k, Vec<Value>> {
    match kinds {
        [] => Box::new((size == 0).then(Vec::new).into_iter()),
        [last] => Box::new(values(last, size).map(|value| vec![value])),
        // The recursion is as deep as the variables are many.
        _ if kinds.len() > 64 => Box::new(std::iter::empty()),
        [first, rest @ ..] => Box::new((0..=size).flat_map(move |own| {
            values(first, own).flat_map(move |value| {
                tuples(rest, size - own).map(move |tail| [vec![value.clone()], tail].concat())
            })
        })),
    }
}

fn values(kind: &Kind, size: usize) -> Lazy<'_, Value> {
    match kind {
        Kind::Int => Box::new(std::iter::once(Value::int(size))),
        Kind::List(_) => Box::new(lists(size, 0, false).map(Value::list)),
        Kind::Bag(_) => Box::new(lists(size, 0, true).map(Value::list)),
        Kind::Text(Some(letters)) => Box::new(words(letters, size).map(|word| Value::text(&word))),
        Kind::Signed | Kind::Text(None) | Kind::Graph(_) => Box::new(std::iter::empty()),
    }
}

/// The lists whose length and sum add up to `size`, with no first element below `least`.
fn lists(size: usize, least: usize, sorted: bool) -> Lazy<'static, Vec<usize>> {
    if size == 0 {
        return Box::new(std::iter::once(Vec::new()));
    }
    Box::new((least..size).flat_map(move |first| {
        let tails = lists(size - 1 - first, if sorted { first } else { 0 }, sorted);
        tails.map(move |tail| [vec![first], tail].concat())
    }))
}

fn words(letters: &[char], length: usize) -> Lazy<'_, String> {
    if length == 0 {
        return Box::new(std::iter::once(String::new()));
    }
    let longer = move |word: String| letters.iter().map(move |letter| format!("{word}{letter}"));
    Box::new(words(letters, length - 1).flat_map(longer))
}
