//! Where the positions of a game begin, when its `where` keeps them away from 0.

use std::ops::Range;

use mexer_input::{Generator, Scale, Space, numbers};
use mexer_lang::{Budget, Evaluator, Fuel, Int, Position, Rules};
use mexer_table::{Request, Table};

/// A table still starts at 0, so it follows the positions only this far.
const FARTHEST: usize = 4_000;
/// How many small positions are drawn to find an example, and the work spent on that.
const DRAWS: usize = 100;
const EXAMPLE_FUEL: Fuel = Fuel::millis(200);

/// For each variable, a number that none of its values is below.
pub(crate) fn least(rules: &Rules) -> Vec<usize> {
    // Most games have no `where`, and a small table should not wait for the analysis.
    if rules.param_where.is_none() && rules.position_where.is_none() || !rules.all_plain() {
        return vec![0; rules.variables.len()];
    }
    let fields = Space::positions(rules).bounds.fields.into_iter();
    fields
        .map(|field| field.value.least().and_then(|least| least.to_usize()).unwrap_or(0))
        .collect()
}

/// For each variable, the numbers from the least to the greatest that it has in `table`.
pub(crate) fn spans(table: &Table) -> Vec<Range<usize>> {
    let mut spans: Vec<Option<Range<usize>>> = vec![None; table.sizes().len()];
    for (position, _) in table.iter() {
        for (span, value) in spans.iter_mut().zip(position.iter()) {
            for n in numbers(std::slice::from_ref(value)).filter_map(Int::to_usize) {
                let span = span.get_or_insert(n..n);
                *span = span.start.min(n)..span.end.max(n + 1);
            }
        }
    }
    spans.into_iter().map(|span| span.unwrap_or(0..1)).collect()
}

/// `request`, with each size that no position is below counted from where they begin.
pub fn follow(rules: &Rules, request: Request) -> Request {
    let moved = |(variable, least): (usize, usize)| {
        let size = request.sizes.get(variable).copied().unwrap_or(request.size);
        if (size..=FARTHEST).contains(&least) { least + size } else { size }
    };
    Request { sizes: least(rules).into_iter().enumerate().map(moved).collect(), ..request }
}

/// Says that a table is empty, and what a larger one would have to reach.
pub fn why_empty(rules: &Rules) -> String {
    if !rules.all_plain() {
        return "no position is this small".into();
    }
    let budget = Budget::unlimited().limited(EXAMPLE_FUEL);
    let position = |values| Evaluator::new(rules, &budget).position(values).ok()?.ok();
    let corner = rules.all_ints().then(|| position(Position::of_ints(least(rules)).to_vec()));
    let (found, wording) = match corner.flatten() {
        Some(corner) => (Some(corner), "they begin at"),
        None => {
            let mut generator = Generator::over(Space::positions(rules), 0);
            let drawn = (0..DRAWS).filter_map(|i| {
                position(generator.test(&Scale::new(1u64 << (i / 5), i / 10), &budget)?)
            });
            (drawn.min_by_key(extent), "the smallest that was found is")
        }
    };
    let Some(found) = found else {
        return "no position is this small, and none was found that meets the `where`".into();
    };
    let (length, largest) = extent(&found);
    let length = if length > 0 { format!(" --length {length}") } else { String::new() };
    format!(
        "no position is this small: {wording} {}, which needs at least `--size {}{length}`",
        rules.describe(&found),
        &largest + &Int::ONE
    )
}

/// The greatest length and the greatest number in a position.
fn extent(position: &Position) -> (usize, Int) {
    let length = position.iter().filter_map(|value| value.length()).max();
    (length.unwrap_or(0), numbers(position).max().cloned().unwrap_or(Int::ZERO))
}
