//! Operations on lists that are written out, and on constant conditions.

use mexer_lang::{Builtin, Expr, ExprKind, Type};

use crate::inspect::{elements, is_total};

/// Longer lists are left as they are.
pub(super) const LONGEST: usize = 32;

/// The elements of a short list, if any of them may be dropped or repeated.
pub(super) fn loose_elements(list: &Expr) -> Option<Vec<Expr>> {
    let long = matches!(&list.kind, ExprKind::Const(value) if value.length() > Some(LONGEST));
    if long {
        None
    } else {
        elements(list).filter(|items| items.len() <= LONGEST && is_total(list))
    }
}

/// A plainer form of an expression whose operands are already plain.
pub(super) fn fold(expr: &Expr) -> Option<Expr> {
    let list = |items: Vec<Expr>| Expr::new(ExprKind::List(items), expr.ty.clone());
    match &expr.kind {
        ExprKind::If(test, a, b) => Some(if test.as_truth()? { &**a } else { b }.clone()),
        ExprKind::And(a, b) => Some(if a.as_truth()? { &**b } else { a }.clone()),
        ExprKind::Or(a, b) => Some(if a.as_truth()? { &**a } else { b }.clone()),
        ExprKind::Concat(a, b) => Some(list([loose_elements(a)?, loose_elements(b)?].concat())),
        ExprKind::Index(of, index) => loose_elements(of)?.get(as_place(index)?).cloned(),
        ExprKind::Slice(of, from, to) => {
            let items = loose_elements(of)?;
            let from = from.as_deref().map_or(Some(0), as_place)?;
            let to = to.as_deref().map_or(Some(items.len()), as_place)?;
            Some(list(items.get(from..to)?.to_vec()))
        }
        ExprKind::Builtin(builtin, args) => {
            of_list(*builtin, loose_elements(args.first()?)?, args.get(1), &expr.ty)
        }
        _ => None,
    }
}

pub(super) fn as_place(index: &Expr) -> Option<usize> {
    index.as_number()?.try_into().ok()
}

fn of_list(builtin: Builtin, mut items: Vec<Expr>, arg: Option<&Expr>, ty: &Type) -> Option<Expr> {
    let join = |items: Vec<Expr>, join: fn(Expr, Expr) -> Expr| items.into_iter().reduce(join);
    let truth = |truth: bool| Some(Expr::from(truth));
    match builtin {
        Builtin::Len => return Some(Expr::from(items.len())),
        Builtin::Sum => return join(items, |a, b| a + b).or(Some(Expr::from(0))),
        Builtin::Xor => return join(items, |a, b| a ^ b).or(Some(Expr::from(0))),
        Builtin::MinOf => return join(items, |a, b| Builtin::Min.call([a, b])),
        Builtin::MaxOf => return join(items, |a, b| Builtin::Max.call([a, b])),
        Builtin::Any => return join(items, Expr::or).or(truth(false)),
        Builtin::All => return join(items, Expr::and).or(truth(true)),
        Builtin::Last => return items.pop(),
        Builtin::Reversed => items.reverse(),
        Builtin::Remove => _ = items.remove(as_place(arg?).filter(|&place| place < items.len())?),
        _ => return None,
    }
    Some(Expr::new(ExprKind::List(items), ty.clone()))
}
