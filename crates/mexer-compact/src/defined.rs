//! Where an expression has a value. A rewriting that evaluates it ahead of its guards tests that first.

use mexer_lang::{ArithOp, Builtin, CompareOp, Expr, ExprKind};

use crate::pattern::{between, len};

/// Conditions that all hold exactly where `expr` does not fail. None of them fails once those before
/// it hold. `None` if they cannot be told, as for a call of a helper.
pub fn defined(expr: &Expr) -> Option<Vec<Expr>> {
    use Builtin::{Abs, Count, Gcd, Last, Len, Max, MaxOf, Min, MinOf, Sum};
    let inner: Vec<_> = expr.children().into_iter().map(defined).collect::<Option<_>>()?;
    let own = match &expr.kind {
        ExprKind::Index(list, at) => vec![between(0, at, &len(list))],
        ExprKind::Slice(list, from, to) => {
            let given = from.iter().chain(to).map(|end| Expr::clone(end));
            let ends: Vec<_> = [0.into()].into_iter().chain(given).chain([len(list)]).collect();
            ends.windows(2).map(|pair| pair[0].clone().compare(CompareOp::Le, &pair[1])).collect()
        }
        ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, by)
            if by.as_number().is_some_and(|n| n != 0) =>
        {
            Vec::new()
        }
        ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, by) => {
            vec![Expr::clone(by).compare(CompareOp::Ne, 0)]
        }
        ExprKind::Builtin(Last | MinOf | MaxOf, args) => {
            vec![len(&args[0]).compare(CompareOp::Ge, 1)]
        }
        ExprKind::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, ..)
        | ExprKind::Builtin(Abs | Count | Gcd | Len | Max | Min | Sum, _)
        | ExprKind::Const(_)
        | ExprKind::Var(..)
        | ExprKind::Neg(_)
        | ExprKind::Not(_)
        | ExprKind::Concat(..)
        | ExprKind::List(_) => Vec::new(),
        // Their later operands are not always evaluated.
        ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::If(..)
            if inner[1..].iter().all(Vec::is_empty) =>
        {
            Vec::new()
        }
        _ => return None,
    };
    Some(inner.into_iter().flatten().chain(own).collect())
}

/// Whether it surely has a value.
pub fn is_total(expr: &Expr) -> bool {
    defined(expr).is_some_and(|conditions| conditions.is_empty())
}
