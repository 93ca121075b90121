//! How large the values of a game get within its constraints. This only chooses among rewritings.

use mexer_analysis::{Analysis, Env, Facts, Fields, Interval, Range, Reach};
use mexer_lang::{Expr, Rules, Start};

/// The bits of a number that stands for a list, so that it is one word in every program.
pub const WORD_BITS: u64 = 60;

/// The ranges of all variables at the start, or where only queries give one, in those. `None` without an `input` line.
fn start(rules: &Rules, facts: &mut Facts) -> Option<Env> {
    let input = rules.input.as_ref().ok()?;
    let fields = Fields::stated(rules, input);
    Some(match input.start {
        Start::Missing(_) => fields.wanted(rules, input, facts).0,
        _ => fields.start(rules, input, facts).0,
    })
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

/// The least length of a list or a text, in play from any position that a test asks about.
pub fn shortest(rules: &Rules, variable: usize) -> u64 {
    let (facts, Ok(input)) = (&mut Facts::default(), &rules.input) else { return 0 };
    let (asked, _) = Fields::stated(rules, input).wanted(rules, input, facts);
    Reach::from(rules, &asked, facts).positions.globals[variable].length().low.count()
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
