//! Rewrites rules into equivalent ones that are plainer to read and quicker to run.
//!
//! A rewrite keeps the values that each position reaches, and keeps every failure: it never drops
//! the evaluation of an expression that is not [total](is_total).

mod build;
mod copies;
mod duplicates;
mod fold;
mod simplify;
mod tighten;
mod unroll;

use mexer_lang::{ArithOp, Builtin, Expr, ExprKind, Fuel, MoveRule, Rules};

pub(crate) use build::{conditions, elements, global};
pub(crate) use duplicates::skipped_in;
pub(crate) use simplify::simplify;
pub(crate) use unroll::unroll;

/// The move with its loose ranges narrowed, without repeats over equal elements of a bag, and
/// without parts that cancel.
pub(crate) fn streamline(rules: &Rules, rule: &MoveRule) -> MoveRule {
    copies::cancel(duplicates::skip(rules, tighten::tighten(rules, rule)))
}

/// Whether an expression surely has a value, and at a cost that its size bounds.
pub(crate) fn is_total(expr: &Expr) -> bool {
    let constant = |expr: &Expr, allowed: fn(i64) -> bool| expr.as_number().is_some_and(allowed);
    expr.walk().all(|expr| match &expr.kind {
        ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, b) => constant(b, |b| b != 0),
        ExprKind::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, _, b) => {
            constant(b, |b| (0..64).contains(&b))
        }
        ExprKind::Builtin(builtin, _) => {
            use Builtin::*;
            matches!(builtin, Abs | Gcd | Min | Max | Len | Sum | Xor | Count | Any | All)
        }
        ExprKind::Index(..) | ExprKind::Slice(..) => false,
        ExprKind::Comprehension(..) | ExprKind::Call(..) => false,
        _ => true,
    })
}

/// The work of rewriting and compiling the rules once.
pub(crate) fn setup_fuel(rules: &Rules) -> Fuel {
    Fuel(1_000).times(rules.exprs().flat_map(|expr| expr.walk()).count())
}
