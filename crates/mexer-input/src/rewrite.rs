//! Substitution in expressions, which keeps the numbering of bound variables right.

use mexer_lang::{Clause, CompareOp, Expr, ExprKind, Helper, Slot, Type, Value};

/// Inlining stops at this many nested calls, and leaves the calls below in place.
const INLINE_DEPTH: usize = 4;
/// A call whose body and arguments have more nodes than this is left in place.
const INLINE_SIZE: usize = 200;

/// For each operand of `expr`, how many variables `expr` binds around it.
fn bound_around(expr: &Expr) -> Vec<usize> {
    let ExprKind::Comprehension(_, clauses) = &expr.kind else {
        return vec![0; expr.children().len()];
    };
    let (mut counts, mut bound) = (Vec::new(), 0);
    for clause in clauses {
        counts.extend(clause.exprs().iter().map(|_| bound));
        bound += usize::from(matches!(clause, Clause::For(..)));
    }
    counts.push(bound);
    counts
}

/// Calls `change` on every node, innermost first, with the number of locals in scope there.
fn rewrite(expr: &mut Expr, depth: usize, change: &mut impl FnMut(&mut Expr, usize)) {
    let bound = bound_around(expr);
    for (child, more) in expr.children_mut().into_iter().zip(bound) {
        rewrite(child, depth + more, change);
    }
    change(expr, depth);
}

/// `expr`, written where `from` locals are in scope, for a place where `to` are.
fn moved(expr: &Expr, from: usize, to: usize) -> Expr {
    let mut copy = expr.clone();
    rewrite(&mut copy, from, &mut |node, _| {
        if let ExprKind::Var(_, Slot::Local(index)) = &mut node.kind
            && *index >= from
        {
            *index = *index - from + to;
        }
    });
    copy
}

/// `expr` with `values[i]`, which reads no local, in place of each global `i`.
pub fn with_globals(expr: &Expr, values: &[Expr]) -> Expr {
    let mut copy = expr.clone();
    rewrite(&mut copy, 0, &mut |node, depth| {
        if let ExprKind::Var(_, Slot::Global(index)) = node.kind
            && let Some(value) = values.get(index)
        {
            *node = moved(value, 0, depth);
        }
    });
    copy
}

/// `expr` with the calls of small helpers that are not recursive replaced by their bodies.
pub fn inlined(expr: &Expr, helpers: &[Helper]) -> Expr {
    let mut copy = expr.clone();
    for _ in 0..INLINE_DEPTH {
        rewrite(&mut copy, 0, &mut |node, depth| {
            if let ExprKind::Call(_, index, args) = &node.kind {
                let body = &helpers[*index].body;
                let size: usize = args.iter().chain([body]).map(|e| e.walk().count()).sum();
                if size <= INLINE_SIZE && !body.helpers_called(helpers).contains(index) {
                    *node = applied(body, args, depth);
                }
            }
        });
    }
    copy
}

/// The body of a helper, called with `args` where `depth` locals are in scope.
fn applied(body: &Expr, args: &[Expr], depth: usize) -> Expr {
    let mut copy = body.clone();
    rewrite(&mut copy, depth, &mut |node, inner| {
        if let ExprKind::Var(_, Slot::Local(index)) = &mut node.kind {
            match args.get(*index) {
                Some(arg) => *node = moved(arg, depth, inner),
                None => *index = *index - args.len() + depth,
            }
        }
    });
    copy
}

/// The links of a chain of comparisons, each with both of its sides.
pub fn links(expr: &Expr) -> Vec<(&Expr, CompareOp, &Expr)> {
    let ExprKind::Compare(first, rest) = &expr.kind else { return Vec::new() };
    let lefts = std::iter::once(&**first).chain(rest.iter().map(|(_, right)| right));
    lefts.zip(rest).map(|(left, (op, right))| (left, *op, right)).collect()
}

/// The order comparison or equality that says the same with its sides exchanged.
pub fn mirrored(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    match op {
        Lt => Gt,
        Le => Ge,
        Gt => Lt,
        Ge => Le,
        other => other,
    }
}

/// `expr >= 0`.
pub fn not_negative(expr: &Expr) -> Expr {
    let zero = Expr::constant(Value::int(0));
    Expr::new(ExprKind::Compare(expr.clone().into(), vec![(CompareOp::Ge, zero)]), Type::Bool)
}
