//! What a measure may be made of, besides the variables.

use std::collections::BTreeSet;

use mexer_check::may_change;
use mexer_lang::{ArithOp, Builtin, Clause, Domain, Expr, ExprKind, Rules, Slot, Type};

/// The differences between what the rules compare, the lengths of their ranges, the distance of
/// each variable from each param, and the largest variable.
pub(super) fn gaps(rules: &Rules) -> Vec<String> {
    let mut pairs: Vec<(&Expr, &Expr)> = Vec::new();
    let helpers = rules.helpers.iter().map(|helper| &helper.body);
    for expr in rules.exprs().chain(helpers).flat_map(Expr::walk) {
        if let ExprKind::Compare(first, links) = &expr.kind {
            let sides: Vec<&Expr> =
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect();
            pairs
                .extend(sides.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]));
        }
    }
    for clause in rules.moves.iter().flat_map(|rule| &rule.clauses) {
        if let Clause::For(_, Domain::Range { from, to, .. }) = clause {
            pairs.push((to, from));
        }
    }
    let linear = pairs.into_iter().filter(|(a, b)| is_linear(a) && is_linear(b));
    let mut gaps: Vec<String> = linear.map(|(a, b)| format!("({a}) - ({b})")).collect();
    let (changed, fixed): (Vec<_>, Vec<_>) =
        rules.variables.iter().enumerate().partition(|&(i, _)| may_change(rules, i));
    for (_, limit) in fixed {
        gaps.extend(
            changed.iter().map(|(_, variable)| format!("({}) - ({})", limit.name, variable.name)),
        );
    }
    if let [_, _, ..] = changed[..] {
        let names: Vec<&str> = changed.iter().map(|(_, variable)| &*variable.name).collect();
        gaps.push(format!("max({})", names.join(", ")));
    }
    let mut seen = BTreeSet::new();
    gaps.retain(|gap| seen.insert(gap.clone()));
    gaps
}

/// Whether it is piecewise linear in the variables of the game.
fn is_linear(expr: &Expr) -> bool {
    let is_constant = |expr: &Expr| !expr.walk().any(|e| matches!(e.kind, ExprKind::Var(..)));
    expr.ty == Type::Int
        && expr.walk().all(|inner| match &inner.kind {
            ExprKind::Const(_) | ExprKind::Var(_, Slot::Global(_)) | ExprKind::Neg(_) => true,
            ExprKind::Builtin(Builtin::Min | Builtin::Max | Builtin::Abs, _) => true,
            ExprKind::Arith(ArithOp::Add | ArithOp::Sub, ..) => true,
            ExprKind::Arith(ArithOp::Mul, a, b) => is_constant(a) || is_constant(b),
            ExprKind::Arith(ArithOp::Div, _, b) => is_constant(b),
            ExprKind::Arith(..) => is_constant(inner),
            _ => false,
        })
}
