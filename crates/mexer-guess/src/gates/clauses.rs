//! Looks for evidence where it is thinnest: at the clauses of a formula that seldom matter.
//!
//! A search can absorb a few stray examples into a clause that fits them by chance. Such a clause
//! decides few rows, so random rows rarely test it. Each clause is dropped in turn. If that makes
//! little difference, rows are sought where it does, and next to those.

use mexer_lang::{Budget, Builtin, Evaluator, Expr, ExprKind, Formula, Type, Value};

use crate::Miss;
use crate::evidence::{Evidence, afforded, predict};
use mexer_input::Scale;

/// A clause that decides this many examples is well tested.
const WELL_TESTED: usize = 40;
/// One that decides fewer than this may fit by chance.
const HARDLY_TESTED: usize = 4;
const MOST_CLAUSES: usize = 16;
/// The near misses that are drawn for one clause. One in `BLIND` is settled whatever it decides.
const DRAWS: usize = 1500;
const BLIND: usize = 10;
/// While a clause is hardly tested, one draw in this many starts far from the examples.
const FRESH: usize = 4;
/// The steps of exact search for one row, and for one clause.
const WORK: (u64, u64) = (60_000, 400_000);

/// Adds examples around the clauses of `formula` that few examples test. Returns whether one of
/// them is still hardly tested, though it decides rows that exact search cannot settle.
pub(super) fn probe(
    evidence: &mut Evidence,
    formula: &Formula,
    budget: &Budget,
) -> Result<bool, Miss> {
    let mut is_untested = false;
    let (rules, ty) = (evidence.rules(), &formula.expr().ty);
    // A condition that is seldom true is such a clause as a whole.
    let never = (*ty == Type::Bool).then(|| Expr::constant(Value::Bool(false)));
    for expr in never.into_iter().chain(simplifications(formula.expr())).take(MOST_CLAUSES) {
        let Ok(simpler) = Formula::new(rules, formula.scope(), expr, formula.helpers()) else {
            continue;
        };
        let decided =
            evidence.exceptions(&simpler, 0..evidence.examples.len(), WELL_TESTED, budget)?.wrong;
        if decided.len() < WELL_TESTED {
            is_untested |= !tell_apart(evidence, [formula, &simpler], decided, budget)?;
        }
    }
    Ok(is_untested)
}

/// Settles rows where the two formulas differ, starting from the examples `decided`. False if
/// few are settled, and some are not.
fn tell_apart(
    evidence: &mut Evidence,
    formulas: [&Formula; 2],
    mut decided: Vec<usize>,
    budget: &Budget,
) -> Result<bool, Miss> {
    let mut out_of_reach = false;
    let mut evaluator = Evaluator::new(evidence.rules(), budget);
    let mut differ = |row: &[Value]| {
        let [a, b] = formulas.map(|formula| afforded(predict(&mut evaluator, formula, row)));
        Ok::<_, Miss>(a? != b?)
    };
    let is_special = |&index: &usize| evidence.is_special(evidence.examples[index].label);
    let special: Vec<_> = (0..evidence.examples.len()).filter(is_special).collect();
    let end = evidence.oracle.work() + WORK.1;
    for draw in 0..DRAWS {
        budget.check()?;
        let is_spent = evidence.oracle.work() > end;
        if decided.len() >= if is_spent { HARDLY_TESTED } else { 2 * WELL_TESTED } {
            break;
        }
        let pool = if draw % 2 == 0 && !decided.is_empty() { &decided } else { &special };
        let Some(&from) = evidence.generator.rng.choice(pool) else { continue };
        let mut row = match draw % FRESH == FRESH - 1 && decided.len() < HARDLY_TESTED {
            true => evidence.generator.test(&Scale::new(4 << (draw % 5), 6), budget),
            false => evidence.generator.near(&evidence.examples[from].row, budget),
        };
        for _ in 0..draw % 3 {
            row = row.and_then(|row| evidence.generator.near(&row, budget));
        }
        let Some(row) = row else { continue };
        let (decides, count) = (differ(&row)?, evidence.examples.len());
        if decides || draw % BLIND == 0 {
            let index = evidence.learn(&row, if is_spent { 0 } else { WORK.0 }, budget)?;
            decided.extend(index.filter(|&index| decides && index == count));
            out_of_reach |= decides && index.is_none();
        }
    }
    Ok(decided.len() >= HARDLY_TESTED || !out_of_reach)
}

/// `expr` with one operand of an `and` or `or`, or one branch of an `if`, in place of the whole;
/// or with a xor in place of a sum, since the two agree on most small losing positions.
fn simplifications(expr: &Expr) -> Vec<Expr> {
    let mut all = match &expr.kind {
        ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::If(_, a, b) => {
            vec![(**a).clone(), (**b).clone()]
        }
        ExprKind::Builtin(Builtin::Sum, list) => {
            vec![Expr::new(ExprKind::Builtin(Builtin::Xor, list.clone()), Type::Int)]
        }
        _ => Vec::new(),
    };
    for (index, child) in expr.children().into_iter().enumerate() {
        for simpler in simplifications(child).into_iter().take(MOST_CLAUSES) {
            let mut copy = expr.clone();
            *copy.children_mut()[index] = simpler;
            all.push(copy);
        }
    }
    all
}
