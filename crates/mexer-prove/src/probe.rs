//! Looks for a counterexample near the large constants of the rules and the claim, where no small
//! table reaches. This is for claims that no method can decide.

use std::collections::BTreeSet;

use mexer_check::{Attempt, Claim, Referee, Rule};
use mexer_lang::{Budget, Evaluator, Expr, ExprKind, Int, Position, Rules};

const LEAST_CONSTANT: i64 = 24;
const MOST_CONSTANTS: usize = 6;
/// The evaluation steps for each position.
const STEPS: u64 = 100;

pub(crate) fn near_constants(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<()> {
    let count = rules.variables.len();
    if count > 8 {
        return Ok(());
    }
    let mut referee = Referee::new(rules, claim, budget);
    for constant in constants(rules, claim, budget).into_iter().rev().take(MOST_CONSTANTS) {
        for offset in -1..=4 {
            let near = &constant + &Int::from(offset);
            for (variable, others) in
                (0..count).flat_map(|v| [0.into(), 1.into(), constant.clone()].map(|o| (v, o)))
            {
                let value = |i| if i == variable { near.clone() } else { Int::clone(&others) };
                referee.probe(&Position::of_ints((0..count).map(value)), STEPS)?;
            }
        }
    }
    Ok(())
}

/// The large values of the expressions that read no variable.
fn constants(rules: &Rules, claim: &Claim, budget: &Budget) -> BTreeSet<Int> {
    let formulas = || claim.rules().filter_map(Rule::as_formula);
    let helpers = rules.helpers.iter().chain(formulas().flat_map(|formula| formula.helpers()));
    let mut pending: Vec<&Expr> =
        rules.exprs().chain(formulas().map(|formula| formula.expr())).collect();
    pending.extend(helpers.map(|helper| &helper.body));
    let mut evaluator = Evaluator::new(rules, budget);
    evaluator.allow_steps(10_000);
    let mut found = BTreeSet::new();
    while let Some(expr) = pending.pop() {
        let is_open = expr.walk().any(|e| matches!(e.kind, ExprKind::Var(..) | ExprKind::Call(..)));
        let value = (!is_open).then(|| evaluator.expr(expr, &[], &[], &[]).ok()).flatten();
        match value.as_ref().and_then(|value| value.as_int()) {
            Some(value) => found.extend(Some(value.abs()).filter(|n| *n >= LEAST_CONSTANT.into())),
            None => pending.extend(expr.children()),
        }
    }
    found
}
