//! Removes the clutter that substitution leaves, such as the other player's case.

use crate::{ArithOp, Budget, CompareOp, Expr, ExprKind, eval};

/// The steps that folding one node may take.
const STEPS: u64 = 4096;

impl Expr {
    /// An expression with the same value and the same errors, without `+ 0`, comparisons of two
    /// numbers, and the branches that those decide.
    #[must_use]
    pub fn simplified(self, depth: usize) -> Self {
        self.rewrite(depth, |node, _| *node = tidy(std::mem::replace(node, false.into())))
    }

    /// As [`simplified`](Self::simplified), and operators and built-ins on literals are replaced
    /// by their values, unless those are lists, errors or costly.
    #[must_use]
    pub fn folded(self, depth: usize) -> Self {
        use ExprKind::{Call, Comprehension, Const, List, Query, Tuple, Var};
        self.rewrite(depth, |node, _| {
            let is_literal = |e: &Expr| e.walk().all(|e| matches!(e.kind, Const(_) | List(_)));
            let computes =
                !matches!(node.kind, Var(..) | Call(..) | Query(..) | Comprehension(..) | Tuple(_));
            let closed = computes && node.children().into_iter().all(is_literal);
            *node = match closed
                .then(|| eval::closed(node, &[], &Budget::unlimited(), STEPS).ok())
                .flatten()
            {
                Some(value) if value.as_list().is_none() => Self::constant(value),
                _ => tidy(std::mem::replace(node, false.into())),
            };
        })
    }
}

/// The operands must be tidy already.
fn tidy(expr: Expr) -> Expr {
    let simpler = match &expr.kind {
        ExprKind::Arith(ArithOp::Add | ArithOp::Sub, a, b) if b.as_number() == Some(0) => Some(a),
        ExprKind::Arith(ArithOp::Add, a, b) if a.as_number() == Some(0) => Some(b),
        ExprKind::Compare(a, links) if let [(op, b)] = &links[..] => {
            return comparison(a, *op, b).unwrap_or(expr);
        }
        ExprKind::If(test, yes, no) => test.as_truth().map(|holds| if holds { yes } else { no }),
        ExprKind::And(a, b) | ExprKind::Or(a, b) => {
            let neutral = matches!(expr.kind, ExprKind::And(..));
            match (a.as_truth(), b.as_truth()) {
                (Some(first), _) => Some(if first == neutral { b } else { a }),
                (None, second) => (second == Some(neutral)).then_some(a),
            }
        }
        _ => None,
    };
    simpler.map(|simpler| (**simpler).clone()).unwrap_or(expr)
}

fn comparison(a: &Expr, op: CompareOp, b: &Expr) -> Option<Expr> {
    use CompareOp::{Eq, Ge, Gt, In, Le, Lt, Ne, NotIn};
    if let Some((a, b)) = a.as_number().zip(b.as_number()) {
        let holds = match op {
            Eq => a == b,
            Ne => a != b,
            Lt => a < b,
            Le => a <= b,
            Gt => a > b,
            Ge => a >= b,
            In | NotIn => return None,
        };
        return Some(holds.into());
    }
    let (a, op, b) = match op {
        Gt => (a, Ge, less_one(b)?),
        Le => (a, Lt, less_one(b)?),
        Lt => (less_one(a)?, Le, b),
        Ge => (less_one(a)?, Gt, b),
        _ => return None,
    };
    Some(a.clone().compare(op, b))
}

/// `x`, if the expression is `x - 1`.
fn less_one(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Arith(ArithOp::Sub, x, one) if one.as_number() == Some(1) => Some(x),
        _ => None,
    }
}
