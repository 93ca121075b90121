//! The types that built-in functions take and give.

use crate::Type::{self, Bool, Int, Never, Text};

/// What a function takes, in words, and the type of its result if it takes these arguments.
pub(super) type Signature = (&'static str, fn(&[&Type]) -> Option<Type>);

/// `result`, if the arguments fit `wanted`.
fn plain(args: &[&Type], wanted: &[Type], result: Type) -> Option<Type> {
    let fit = args.iter().zip(wanted).all(|(arg, wanted)| arg.fits(wanted));
    (fit && args.len() == wanted.len()).then_some(result)
}

fn only<'a>(args: &[&'a Type]) -> Option<&'a Type> {
    if let [only] = args { Some(only) } else { None }
}

pub(super) const INT_TO_INT: Signature = ("one integer", |args| plain(args, &[Int], Int));
pub(super) const INT_TO_BOOL: Signature = ("one integer", |args| plain(args, &[Int], Bool));
pub(super) const INT_TO_LIST: Signature =
    ("one integer", |args| plain(args, &[Int], Type::list(Int)));
pub(super) const INTS_TO_INT: Signature =
    ("two or more integers", |args| plain(args, &vec![Int; args.len().max(2)], Int));
pub(super) const TEXT_TO_INT: Signature = ("one text", |args| plain(args, &[Text], Int));
pub(super) const LIST_TO_INT: Signature =
    ("one list of integers", |args| plain(args, &[Type::list(Int)], Int));
pub(super) const TRUTHS: Signature =
    ("one list of truth values", |args| plain(args, &[Type::list(Bool)], Bool));
pub(super) const LIST_TO_LIST: Signature =
    ("one list", |args| only(args)?.join(&Type::list(Never)));
pub(super) const SEQUENCE_TO_INT: Signature =
    ("one list or text", |args| only(args)?.element().map(|_| Int));
pub(super) const SEQUENCE_TO_ELEMENT: Signature =
    ("one list or text", |args| only(args)?.element());
pub(super) const SEQUENCE_TO_SAME: Signature =
    ("one list or text", |args| only(args).filter(|a| a.element().is_some()).cloned());
pub(super) const SEARCH: Signature = ("a list and an element, or two texts", |args| match args {
    [a, v] => a.element()?.join(v).map(|_| Int),
    _ => None,
});
pub(super) const SEQUENCE_AND_INDEX: Signature =
    ("a list or text, and an index", |args| match args {
        [a, i] if i.fits(&Int) => a.element().map(|_| (*a).clone()),
        _ => None,
    });
pub(super) const SEQUENCES: Signature = ("two or more texts or lists", |args| {
    let all = args.iter().try_fold(Never, |all, arg| all.join(arg))?;
    (args.len() >= 2 && all.element().is_some()).then_some(all)
});
pub(super) const LIST_OF_SEQUENCES: Signature = ("a list of those", |args| match only(args)? {
    Type::List(element) => element.element().map(|_| (**element).clone()),
    _ => None,
});

fn graph() -> Type {
    Type::list(Type::list(Int))
}

pub(super) const GRAPH_TO_LISTS: Signature = ("a graph", |args| plain(args, &[graph()], graph()));
pub(super) const GRAPH_AND_VERTICES: Signature =
    ("a graph and a list of vertices", |args| plain(args, &[graph(), Type::list(Int)], graph()));
pub(super) const VERTEX_TO_INT: Signature =
    ("a graph and a vertex", |args| plain(args, &[graph(), Int], Int));
pub(super) const VERTEX_TO_LIST: Signature =
    ("a graph and a vertex", |args| plain(args, &[graph(), Int], Type::list(Int)));
pub(super) const TWO_VERTICES_TO_INT: Signature =
    ("a graph and two vertices", |args| plain(args, &[graph(), Int, Int], Int));
