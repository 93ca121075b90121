//! Conditions so simple that, if they can hold at all, they hold at small positions.

use mexer_input::links;
use mexer_lang::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Int, Rules, Slot, Value};

use crate::landmarks::constants;

/// No plain condition has a larger number.
const SMALL: i32 = 16;
/// Nor does it look for a longer text.
const SHORT: usize = 2;

/// Whether `expr` is made of sums, remainders, comparisons and folds, with small numbers only.
pub(super) fn is_plain(rules: &Rules, expr: &Expr) -> bool {
    let largest = constants(rules, [expr], &rules.helpers).pop();
    largest.is_none_or(|largest| largest <= Int::from(SMALL)) && has_plain_form(rules, expr)
}

fn has_plain_form(rules: &Rules, expr: &Expr) -> bool {
    let bodies = expr.helpers_called(&rules.helpers).into_iter().map(|i| &rules.helpers[i].body);
    let is_long = |e: &Expr| matches!(&e.kind, ExprKind::Const(Value::Text(t)) if t.len() > SHORT);
    let varies = |e: &Expr| {
        e.walk().any(|e| matches!(e.kind, ExprKind::Var(_, Slot::Global(_) | Slot::Local(_))))
    };
    let is_recursive = |i: usize| rules.helpers[i].body.helpers_called(&rules.helpers).contains(&i);
    bodies.chain([expr]).flat_map(Expr::walk).all(|part| match &part.kind {
        ExprKind::Arith(ArithOp::Mul, a, b) => !varies(a) || !varies(b),
        ExprKind::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, ..) => !varies(part),
        ExprKind::Builtin(Builtin::Count, args) => !is_long(&args[1]),
        ExprKind::Builtin(builtin, _) => {
            use Builtin::*;
            !matches!(builtin, Isqrt | Popcount | Bitlen | Ctz | Divisors | Factors)
        }
        ExprKind::Compare(..) => links(part).into_iter().all(|(a, op, b)| {
            !is_long(a) && (matches!(op, CompareOp::In | CompareOp::NotIn) || !is_long(b))
        }),
        ExprKind::Call(_, index, _) => !is_recursive(*index),
        _ => true,
    })
}
