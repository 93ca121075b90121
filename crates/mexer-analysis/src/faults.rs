//! Whether the rules can fail, as by a division by zero, within given ranges.

use mexer_lang::{ArithOp, Builtin, Clause, Domain, Expr, ExprKind, MoveRule, Rules, Slot};

use super::order::domain;
use crate::{Facts, Interval};

/// Whether the rules might fail, or never end, at some position of the box that gave `facts`.
pub fn may_fail(rules: &Rules, facts: &Facts) -> bool {
    use Builtin::*;
    let factorable = Interval::point(u64::MAX).or_less();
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
        ExprKind::Builtin(Ctz, args) => !facts.always(&args[0], &Interval::POSITIVE),
        ExprKind::Builtin(Divisors | Factors, args) => {
            !facts.always(&args[0], &Interval::POSITIVE.meet(&factorable))
        }
        ExprKind::Builtin(IsPrime, args) => !facts.always(&args[0], &factorable),
        ExprKind::Builtin(MinOf | MaxOf | Last, args) => {
            facts.range(&args[0]).length().low.count() == 0
        }
        ExprKind::Index(of, index) => {
            !facts.always(index, &Interval::up_to(facts.range(of).length().shifted(-1).low))
        }
        ExprKind::Builtin(Abs | Gcd | Min | Max | Len | Sum | Xor | GcdOf | Count, _)
        | ExprKind::Builtin(Sorted | Reversed | Distinct | Any | All, _) => false,
        ExprKind::Builtin(..) | ExprKind::Slice(..) => true,
        ExprKind::Call(_, i, _) => {
            rules.helpers[*i].body.helpers_called(&rules.helpers).contains(i)
        }
        ExprKind::Comprehension(_, clauses) => unpacks(clauses),
        _ => false,
    };
    let everywhere =
        rules.position_where.iter().chain(rules.endings.iter().map(|ending| &ending.condition));
    everywhere
        .chain(&rules.payoff)
        .chain(rules.helpers.iter().map(|helper| &helper.body))
        .flat_map(Expr::walk)
        .any(fallible)
        || rules.moves.iter().any(|rule| {
            let mut parts = rule.exprs().into_iter().flat_map(Expr::walk);
            unpacks(&rule.clauses)
                || parts.any(|expr| fallible(expr) && !is_own_index(rule, expr, facts))
        })
}

/// `for (u, v) in pairs` fails at an element of another length.
fn unpacks(clauses: &[Clause]) -> bool {
    clauses.iter().any(|clause| matches!(clause, Clause::For(_, Domain::Part { .. })))
}

/// Whether `expr` is `a[i]`, under `for i in 0..len(a)`.
fn is_own_index(rule: &MoveRule, expr: &Expr, facts: &Facts) -> bool {
    let ExprKind::Index(of, index) = &expr.kind else { return false };
    let ExprKind::Var(_, Slot::Local(i)) = index.kind else { return false };
    let Some(Domain::Range { from, to, inclusive: false }) = domain(rule, i) else { return false };
    facts.always(from, &Interval::NATURAL)
        && matches!(&to.kind, ExprKind::Builtin(Builtin::Len, args) if args[0] == **of)
}
