//! How large the values of a game get within its constraints. This only chooses among rewritings.

use mexer_analysis::{Analysis, Env, Facts, Fields, Interval, Range, Reach};
use mexer_lang::{Expr, Rules};

/// The bits of a number that stands for a list, so that it is one word in every program.
pub const WORD_BITS: u64 = 60;

/// The ranges of all variables at the start and in the queries. `None` without an `input` line.
fn start(rules: &Rules, facts: &mut Facts) -> Option<Env> {
    let input = rules.input.as_ref().ok()?;
    Some(Fields::stated(rules, input).wanted(rules, input, facts).0)
}

/// The range of a variable at the start.
pub fn at_start(rules: &Rules, variable: usize) -> Option<Range> {
    start(rules, &mut Facts::default())?.globals.get(variable).cloned()
}

/// The same in all of play.
pub fn in_play(rules: &Rules, variable: usize) -> Option<Range> {
    let facts = &mut Facts::default();
    Reach::from(rules, &start(rules, facts)?, facts).positions.globals.get(variable).cloned()
}

/// The greatest length of a list or a text at the start.
pub fn longest(rules: &Rules, variable: usize) -> u64 {
    at_start(rules, variable).map_or(u64::MAX, |range| range.length().high.count())
}

/// The values of `part` of the rules, where play comes to it.
pub fn where_used(rules: &Rules, part: &Expr) -> Option<Interval> {
    let facts = &mut Facts::default();
    let start = start(rules, facts)?;
    Reach::from(rules, &start, facts);
    Some(facts.range(part).int())
}

/// The values of an expression of the params in any test.
pub fn of_params(rules: &Rules, expr: &Expr) -> Option<Interval> {
    let facts = &mut Facts::default();
    let start = start(rules, facts)?;
    let params = &start.globals[..rules.param_count];
    Some(Analysis::new(facts, &rules.helpers, params).range(expr, &start).int())
}
