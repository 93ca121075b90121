//! Whether a larger heap only adds to the choices of a move.

use mexer_lang::{
    ArithOp, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, MoveRule, Slot,
};

const HEAP: Slot = Slot::Global(0);

/// Whether the move takes an amount that depends on its choices alone, and whatever it evaluates
/// and allows at one heap it evaluates and allows at every larger one.
pub(super) fn is_upward_closed(rule: &MoveRule) -> bool {
    let widens = |clause: &Clause| match clause {
        Clause::For(_, Domain::Range { from, to, .. }) => is_fixed(from) && rises(to),
        Clause::For(_, Domain::Each(list) | Domain::Below(list)) => is_fixed(list),
        Clause::For(_, Domain::Let(_) | Domain::Part { .. }) => false,
        Clause::If(condition) => condition.conjuncts().into_iter().all(stays_true),
    };
    matches!(&rule.effect, Effect::Assign(sets) if sets.iter().all(|set| is_shift(&set.value)))
        && rule.clauses.iter().all(widens)
}

fn is_fixed(expr: &Expr) -> bool {
    !expr.mentions(HEAP)
}

/// The heap plus something fixed.
fn is_shift(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Var(_, slot) => *slot == HEAP,
        ExprKind::Arith(ArithOp::Add, a, b) if is_fixed(a) => is_shift(b),
        ExprKind::Arith(ArithOp::Add | ArithOp::Sub, a, b) => is_shift(a) && is_fixed(b),
        _ => false,
    }
}

fn stays_true(condition: &Expr) -> bool {
    let ExprKind::Compare(first, links) = &condition.kind else { return is_fixed(condition) };
    let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
    lefts.zip(links).all(|(left, (op, right))| match op {
        CompareOp::Lt | CompareOp::Le => is_fixed(left) && rises(right),
        CompareOp::Gt | CompareOp::Ge => rises(left) && is_fixed(right),
        _ => is_fixed(left) && is_fixed(right),
    })
}

fn is_at_least(expr: &Expr, least: i64) -> bool {
    expr.as_number().is_some_and(|n| n >= least)
}

/// Whether it never falls as the heap grows, and fails at a small heap only if it does at all.
fn rises(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Arith(ArithOp::Add, a, b) => rises(a) && rises(b),
        ExprKind::Arith(ArithOp::Sub, a, b) => rises(a) && is_fixed(b),
        ExprKind::Arith(ArithOp::Mul, a, b) if is_at_least(a, 0) => rises(b),
        ExprKind::Arith(ArithOp::Mul | ArithOp::Div, a, b) if is_at_least(b, 1) => rises(a),
        ExprKind::Builtin(Builtin::Min | Builtin::Max, args) => args.iter().all(rises),
        _ => is_fixed(expr) || rises_from_zero(expr),
    }
}

/// The same, and never negative.
fn rises_from_zero(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Var(_, slot) => *slot == HEAP,
        ExprKind::Arith(ArithOp::Add | ArithOp::Mul, a, b) => {
            rises_from_zero(a) && rises_from_zero(b)
        }
        ExprKind::Arith(ArithOp::Div, a, b) => rises_from_zero(a) && is_at_least(b, 1),
        ExprKind::Builtin(Builtin::Isqrt | Builtin::Bitlen, args) => {
            args.iter().all(rises_from_zero)
        }
        _ => is_at_least(expr, 0),
    }
}
