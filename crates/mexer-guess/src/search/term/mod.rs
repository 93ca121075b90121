//! The formulas that the search builds: their trees, their values and their expressions.
//!
//! Values are 64-bit integers, with truth as 0 or 1. Where the rule language would raise an error,
//! or a number grows too large, the value is [`UNDEFINED`], which every operation passes on.

mod frame;
mod lists;
mod lower;
mod numbers;
mod ops;
mod tidy;

use std::ops::Deref;
use std::sync::Arc;

pub(super) use frame::{Frame, fits};
pub(super) use lists::{Fold, Lists, Parts, Shape};
pub(super) use lower::lower;
pub(super) use numbers::gcd;
pub(super) use ops::{Binary, Relation, UNDEFINED, Unary};
pub(super) use tidy::{linear_sum, tidy};

/// An integer or a truth value that depends on a row, or on one element of a list in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term(Arc<Node>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Number(i64),
    Letter(char),
    Truth(bool),
    /// An integer column.
    Column(usize),
    /// One of the caller's leaves.
    Leaf(usize),
    /// Something about the current element of the nearest [`Source::Select`].
    Element(Element),
    Unary(Unary, Term),
    Binary(Binary, Term, Term),
    Compare(Relation, Term, Term),
    /// Whether the term is one of the numbers; negated if the flag is false.
    Among(Term, Vec<i64>, bool),
    /// `[numbers][term]`.
    Lookup(Vec<i64>, Term),
    If(Term, Term, Term),
    Not(Term),
    Fold(Fold, View),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Element {
    Value,
    Index,
    /// The element as far from the end as this one is from the start.
    Mirror,
    /// The element at the same index of another column.
    Beside(usize),
    /// How many elements equal this one plus an offset.
    Count(i64),
}

/// A list or a text that depends on a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct View(Arc<Source>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// A list or text column.
    Column(usize),
    /// Integer columns, taken as a list.
    Tuple(Vec<usize>),
    Parts(Parts, Term),
    Shaped(Shape, View),
    /// `[value for .. in from if filter]`.
    Select {
        from: View,
        value: Term,
        filter: Option<Term>,
    },
}

impl Node {
    /// The constant `m`, if this is `_ % m`.
    pub(super) fn modulus(&self) -> Option<i64> {
        if let Self::Binary(Binary::Mod, _, m) = self { m.as_number() } else { None }
    }
}

impl From<Node> for Term {
    fn from(node: Node) -> Self {
        Self(Arc::new(node))
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Self {
        Node::Number(number).into()
    }
}

impl From<Element> for Term {
    fn from(element: Element) -> Self {
        Node::Element(element).into()
    }
}

impl Deref for Term {
    type Target = Node;
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Term {
    pub(super) fn unary(&self, op: Unary) -> Self {
        Node::Unary(op, self.clone()).into()
    }

    pub(super) fn binary(&self, op: Binary, other: impl Into<Self>) -> Self {
        Node::Binary(op, self.clone(), other.into()).into()
    }

    pub(super) fn compare(&self, relation: Relation, other: impl Into<Self>) -> Self {
        Node::Compare(relation, self.clone(), other.into()).into()
    }

    pub(super) fn equals(&self, other: impl Into<Self>) -> Self {
        self.compare(Relation::Equal, other)
    }

    pub(super) fn negated(&self) -> Self {
        match &**self {
            Node::Truth(truth) => Node::Truth(!truth),
            Node::Compare(relation, a, b) => {
                Node::Compare(relation.negated(), a.clone(), b.clone())
            }
            Node::Among(term, numbers, is) => Node::Among(term.clone(), numbers.clone(), !is),
            Node::Not(term) => return term.clone(),
            _ => Node::Not(self.clone()),
        }
        .into()
    }

    /// `if self then yes else no`.
    pub(super) fn choose(&self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        Node::If(self.clone(), yes.into(), no.into()).into()
    }

    /// 1 where this condition holds, and 0 elsewhere.
    pub(super) fn indicator(&self) -> Self {
        self.choose(1, 0)
    }

    pub(super) fn as_number(&self) -> Option<i64> {
        if let Node::Number(number) = **self { Some(number) } else { None }
    }

    /// Visits its operands, not counting the terms inside a view.
    pub(super) fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &**self {
            Node::Unary(_, a) | Node::Among(a, ..) | Node::Lookup(_, a) | Node::Not(a) => visit(a),
            Node::Binary(_, a, b) | Node::Compare(_, a, b) => [a, b].into_iter().for_each(visit),
            Node::If(a, b, c) => [a, b, c].into_iter().for_each(visit),
            _ => {}
        }
    }

    /// Whether `test` holds of this term or of one below it, outside views.
    pub(super) fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut found = test(self);
        self.for_each_child(|child| found = found || child.contains(test));
        found
    }

    /// Whether it depends on where the current element is.
    pub(super) fn needs_index(&self) -> bool {
        use Element::{Beside, Index, Mirror};
        self.contains(&|node| matches!(node, Node::Element(Index | Mirror | Beside(_))))
    }

    /// Whether it depends on the current element.
    pub(super) fn is_open(&self) -> bool {
        self.contains(&|node| matches!(node, Node::Element(_)))
    }

    pub(super) fn is_condition(&self) -> bool {
        match &**self {
            Node::Truth(_) | Node::Compare(..) | Node::Among(..) | Node::Not(_) => true,
            Node::If(_, yes, _) => yes.is_condition(),
            Node::Fold(fold, _) => fold.is_condition(),
            _ => false,
        }
    }
}

impl From<Source> for View {
    fn from(source: Source) -> Self {
        Self(Arc::new(source))
    }
}

impl Deref for View {
    type Target = Source;
    fn deref(&self) -> &Source {
        &self.0
    }
}

impl View {
    pub(super) fn shaped(&self, shape: Shape) -> Self {
        Source::Shaped(shape, self.clone()).into()
    }

    pub(super) fn select(&self, value: &Term, filter: Option<&Term>) -> Self {
        if filter.is_none() && **value == Node::Element(Element::Value) {
            return self.clone();
        }
        Source::Select { from: self.clone(), value: value.clone(), filter: filter.cloned() }.into()
    }

    /// Whether it is made from integer columns, not from a list or a text.
    pub(super) fn is_of_integers(&self) -> bool {
        match &**self {
            Source::Column(_) => false,
            Source::Tuple(_) | Source::Parts(..) => true,
            Source::Shaped(_, from) | Source::Select { from, .. } => from.is_of_integers(),
        }
    }

    pub(super) fn map(&self, value: &Term) -> Self {
        self.select(value, None)
    }

    pub(super) fn filter(&self, condition: &Term) -> Self {
        self.select(&Element::Value.into(), Some(condition))
    }

    pub(super) fn fold(&self, fold: Fold) -> Term {
        Node::Fold(fold, self.clone()).into()
    }

    /// The number of elements where `condition` holds.
    pub(super) fn count(&self, condition: &Term) -> Term {
        self.filter(condition).fold(Fold::Len)
    }
}
