//! Smaller variants of an input, the boldest first.

use std::ops::Range;

use mexer_input::Test;
use mexer_lang::{Int, Value};

use super::format::{Format, Role, map_numbers, numbers};

/// Each number is made smaller on its own only in a sequence of up to this length.
const LONGEST_EDITED: usize = 16;

/// Runs of `0..length`: its halves, then its quarters, down to single places.
pub fn runs(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = std::iter::successors(Some(length.div_ceil(2).max(1)), |&width| {
        (width > 1).then_some(width.div_ceil(2))
    });
    widths.flat_map(move |width| {
        (0..length).step_by(width).map(move |from| from..length.min(from + width))
    })
}

/// `items` without `run`.
pub fn without<T: Clone>(items: &[T], run: &Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}

/// Valid tests that are shorter than `test`, or have smaller numbers.
pub fn smaller<'s>(format: &'s Format<'_>, test: &'s Test) -> impl Iterator<Item = Test> + 's {
    let with_role = move |roles: &'static [Role]| {
        (0..test.len()).filter(move |&field| roles.contains(&format.roles[field]))
    };
    let sequences = with_role(&[Role::Sequence]).filter(|&field| format.columns(field)[0] == field);
    let shorter = sequences.flat_map(move |field| {
        runs(test[field].length().unwrap_or(0))
            .flat_map(move |run| shortened(format, test, field, run))
    });
    let free: Vec<_> = with_role(&[Role::Number, Role::Sequence]).collect();
    let singles = free
        .clone()
        .into_iter()
        .filter(|&field| test[field].length().unwrap_or(1) <= LONGEST_EDITED);
    let alone = singles.flat_map(move |field| {
        numbers(&test[field]).enumerate().flat_map(move |(place, n)| {
            steps(n - &format.limits(field)[0]).map(move |step| {
                changed(test, &[field], &mut |i, n| if i == place { n - &step } else { n.clone() })
            })
        })
    });
    // A fault often depends on a ratio or a difference, which only a joint change keeps.
    let least = free
        .iter()
        .flat_map(|&field| numbers(&test[field]).map(move |n| n - &format.limits(field)[0]))
        .min();
    let scaled = [16, 4, 1].map(|bits| changed(test, &free, &mut |_, n| n.shift_right(bits)));
    let shifted = steps(least.unwrap_or(Int::ZERO))
        .map(move |step| changed(test, &free, &mut |_, n| n - &step));
    shorter
        .chain(scaled)
        .chain(shifted)
        .chain(alone)
        .filter(move |next| next != test && format.admits(next))
}

/// All of `room`, then ever smaller shares of it, and at last 2 and 1.
fn steps(room: Int) -> impl Iterator<Item = Int> {
    let mut steps: Vec<_> = [0, 1, 2, 4].map(|bits| room.shift_right(bits)).into();
    steps.extend([2, 1].map(Int::from));
    steps.retain(|step| *step > Int::ZERO && *step <= room);
    steps.sort_by(|a, b| b.cmp(a));
    steps.dedup();
    steps.into_iter()
}

fn changed(test: &Test, fields: &[usize], change: &mut dyn FnMut(usize, &Int) -> Int) -> Test {
    let mut test = test.clone();
    fields.iter().for_each(|&field| test[field] = map_numbers(&test[field], change));
    test
}

/// `test` without some rows, with each guess at how the lengths follow.
fn shortened(format: &Format<'_>, test: &Test, field: usize, run: Range<usize>) -> Vec<Test> {
    let cut = |columns: &[usize]| {
        let mut short = test.clone();
        for &column in columns {
            short[column] = match &test[column] {
                Value::List(items) => Value::List(without(items, &run).into()),
                Value::Text(letters) => Value::Text(without(letters, &run).into_iter().collect()),
                other => other.clone(),
            };
        }
        short
    };
    // Lists that are read one after another may still have to be equally long.
    let alike: Vec<_> =
        (0..test.len()).filter(|&other| test[other].length() == test[field].length()).collect();
    let mut cuts = vec![cut(&format.columns(field)), cut(&alike)];
    cuts.dedup();
    let lengths = (0..test.len()).filter(|&field| format.roles[field] == Role::Length);
    let guesses: Vec<_> =
        lengths.flat_map(|length| [(length, run.len()), (length, run.len().div_ceil(2))]).collect();
    let adjusted = cuts.iter().flat_map(|short| {
        guesses.iter().map(|&(length, by)| changed(short, &[length], &mut |_, n| n - &by.into()))
    });
    let mut all: Vec<_> = adjusted.chain(cuts.clone()).collect();
    all.dedup();
    all
}
