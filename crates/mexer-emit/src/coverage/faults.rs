//! Whether a sweep may visit positions that play never reaches, without running into an error.

use mexer_lang::{ArithOp, Builtin, Domain, Expr, ExprKind, MoveRule, Rules, Slot};

use super::order::domain;
use mexer_analysis::{Facts, Interval};

/// Whether the rules might fail at a position in the box that play never reaches.
pub fn may_fail(rules: &Rules, facts: &Facts) -> bool {
    use Builtin::*;
    let fallible = |expr: &Expr| match &expr.kind {
        ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, by) => {
            !facts.always(by, &Interval::POSITIVE)
        }
        ExprKind::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, _, by) => {
            !facts.always(by, &Interval::NATURAL)
        }
        ExprKind::Builtin(Isqrt | Popcount | Bitlen, args) => {
            !facts.always(&args[0], &Interval::NATURAL)
        }
        ExprKind::Builtin(Ctz | Divisors | Factors, args) => {
            !facts.always(&args[0], &Interval::POSITIVE)
        }
        ExprKind::Builtin(MinOf | MaxOf | Last, args) => {
            facts.range(&args[0]).length().low.count() == 0
        }
        ExprKind::Index(of, index) => {
            !facts.always(index, &Interval::up_to(facts.range(of).length().shifted(-1).low))
        }
        ExprKind::Builtin(Remove, _) | ExprKind::Slice(..) => true,
        ExprKind::Call(_, i, _) => {
            rules.helpers[*i].body.helpers_called(&rules.helpers).contains(i)
        }
        _ => false,
    };
    let everywhere =
        rules.position_where.iter().chain(rules.endings.iter().map(|ending| &ending.condition));
    everywhere
        .chain(rules.helpers.iter().map(|helper| &helper.body))
        .flat_map(Expr::walk)
        .any(fallible)
        || rules.moves.iter().any(|rule| {
            let mut parts = rule.exprs().into_iter().flat_map(Expr::walk);
            parts.any(|expr| fallible(expr) && !is_own_index(rules, rule, expr))
        })
}

/// Whether `expr` is `a[i]` of a param, under `for i in 0..len(a)`.
fn is_own_index(rules: &Rules, rule: &MoveRule, expr: &Expr) -> bool {
    let ExprKind::Index(of, index) = &expr.kind else { return false };
    let ExprKind::Var(_, Slot::Local(i)) = index.kind else { return false };
    let Some(Domain::Range { from, to, .. }) = domain(rule, i) else { return false };
    [of, from, to].into_iter().flat_map(Expr::walk).all(|part| match part.kind {
        ExprKind::Var(_, slot) => matches!(slot, Slot::Global(i) if i < rules.param_count),
        _ => true,
    })
}
