//! Marks what a comprehension would otherwise compute again in every round.
//!
//! Without this, `[v / gcd(a) for v in a]` would take quadratic time.

use std::ops::Range;

use crate::{Clause, Expr, ExprKind, Slot, Type};

/// `outer` is the number of locals in scope around the comprehension.
pub(crate) fn mark(element: &mut Expr, clauses: &mut [Clause], outer: usize) {
    let mut own = outer..outer;
    for clause in clauses {
        if !own.is_empty() {
            clause.exprs_mut().into_iter().for_each(|expr| mark_largest(expr, &own));
        }
        own.end += usize::from(matches!(clause, Clause::For(..)));
    }
    mark_largest(element, &own);
}

fn mark_largest(expr: &mut Expr, own: &Range<usize>) {
    let varies = |e: &Expr| matches!(e.kind, ExprKind::Var(_, Slot::Local(i)) if own.contains(&i));
    if !expr.walk().any(varies) {
        expr.invariant = is_costly(expr);
    } else if !matches!(expr.kind, ExprKind::Comprehension(..)) {
        // An inner comprehension has its own marks, which must hold for its own rounds.
        expr.children_mut().into_iter().for_each(|child| mark_largest(child, own));
    }
}

fn is_costly(expr: &Expr) -> bool {
    let leaf = matches!(expr.kind, ExprKind::Var(..) | ExprKind::Const(_));
    let heavy = |e: &Expr| {
        matches!(e.ty, Type::List(_) | Type::Text)
            || matches!(e.kind, ExprKind::Call(..) | ExprKind::Query(..))
    };
    !leaf && expr.walk().any(heavy)
}
