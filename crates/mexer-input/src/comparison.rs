//! Chains of comparisons, link by link.

use mexer_lang::{CompareOp, Expr, ExprKind};

/// The links of a chain of comparisons, each with both of its sides.
pub fn links(expr: &Expr) -> Vec<(&Expr, CompareOp, &Expr)> {
    let ExprKind::Compare(first, rest) = &expr.kind else { return Vec::new() };
    let lefts = std::iter::once(&**first).chain(rest.iter().map(|(_, right)| right));
    lefts.zip(rest).map(|(left, (op, right))| (left, *op, right)).collect()
}

/// The order comparison or equality that says the same with its sides exchanged.
pub(crate) fn mirrored(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    match op {
        Lt => Gt,
        Le => Ge,
        Gt => Lt,
        Ge => Le,
        other => other,
    }
}
