//! Rewrites rules into equivalent ones that are plainer to read and quicker to run.
//!
//! A rewrite keeps the values that each position reaches, and keeps every failure: it never drops
//! the evaluation of an expression that is not [total](crate::inspect::is_total).

mod copies;
mod duplicates;
mod fold;
mod simplify;
mod tighten;
mod unroll;

use mexer_lang::{Fuel, MoveRule, Rules};

pub(crate) use duplicates::skipped_in;
pub(crate) use simplify::simplify;
pub(crate) use unroll::unroll;

/// The move with its loose ranges narrowed, without repeats over equal elements of a bag, and
/// without parts that cancel.
pub(crate) fn streamline(rules: &Rules, rule: &MoveRule) -> MoveRule {
    copies::cancel(duplicates::skip(rules, tighten::tighten(rules, rule)))
}

/// The work of rewriting and compiling the rules once.
pub(crate) fn setup_fuel(rules: &Rules) -> Fuel {
    Fuel(1_000).times(rules.exprs().flat_map(|expr| expr.walk()).count())
}
