//! Typed expressions, with every name resolved.

use crate::{ArithOp, Builtin, CompareOp, Name, Query, Span, Type, Value};

/// Where the value of a name is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// An index into [`Rules::variables`](crate::Rules::variables): a param or a position variable.
    Global(usize),
    /// An index into [`Input::fields`](crate::Input::fields).
    Field(usize),
    /// A helper's argument or a `for` variable, counted from the outermost one in scope.
    Local(usize),
}

/// An expression with its type. Two are equal when they are the same wherever they were written.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
    /// Where it was written.
    pub span: Span,
    /// It has one value in all rounds of the comprehension around it, and is worth remembering.
    pub(crate) invariant: bool,
}

/// The forms of an expression. Operands are evaluated from left to right.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A literal, or a param that the user fixed.
    Const(Value),
    /// A variable.
    Var(Name, Slot),
    /// `-a`.
    Neg(Box<Expr>),
    /// `not a`.
    Not(Box<Expr>),
    /// An operator on integers.
    Arith(ArithOp, Box<Expr>, Box<Expr>),
    /// `+` on lists or texts.
    Concat(Box<Expr>, Box<Expr>),
    /// `a < b <= c`: stops at the first link that is false.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    /// `a and b`: `b` is evaluated only if `a` is true.
    And(Box<Expr>, Box<Expr>),
    /// `a or b`: `b` is evaluated only if `a` is false.
    Or(Box<Expr>, Box<Expr>),
    /// `if a then b else c`.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `a[i]`.
    Index(Box<Expr>, Box<Expr>),
    /// `a[i..j]`, an error unless `0 <= i <= j <= len(a)`.
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `(a, b)` as a part of a `split`, whose value is a [`Value::List`].
    Tuple(Vec<Expr>),
    /// `[element for ...]`. Every element is evaluated, even under `any` or `all`.
    Comprehension(Box<Expr>, Vec<Clause>),
    /// A call of a built-in function.
    Builtin(Builtin, Vec<Expr>),
    /// A call of the helper at this index in the `helpers` of the rules or the formula that the
    /// expression belongs to. All arguments are evaluated first.
    Call(Name, usize, Vec<Expr>),
    /// A question about the position with these values of all the variables, before its bags are
    /// sorted; without values, about the start. Only a [`Print`](crate::Print) has one.
    Query(Query, Vec<Expr>),
}

/// A step of a move or a comprehension. Later steps run inside earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// Binds the next [`Slot::Local`] to each value in turn.
    For(Name, Domain),
    /// Goes on only where the condition holds.
    If(Expr),
}

/// What a `for` variable runs over.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// `from..to` or `from..=to`.
    Range {
        /// The first value.
        from: Expr,
        /// The end.
        to: Expr,
        /// Whether the end is one of the values.
        inclusive: bool,
    },
    /// The elements of a list, or the letters of a text.
    Each(Expr),
    /// `below(a)`.
    Below(Expr),
    /// `let`: the one value of the expression.
    Let(Expr),
    /// One name of `for (u, v) in pairs`. That binds the whole pair, under the name `(u, v)`, and
    /// then each name to its one value. It is an error unless the whole has `count` elements.
    Part {
        /// The local that holds the whole.
        of: Expr,
        /// Which element.
        index: usize,
        /// How many names there are.
        count: usize,
    },
}

/// A `def`, for one choice of argument types: a `def` called with others has further entries.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    /// Its name.
    pub name: Name,
    /// Its arguments, which are the first [`Slot::Local`]s of the body.
    pub args: Vec<(Name, Type)>,
    /// Its value. Besides the arguments it can read only params.
    pub body: Expr,
}

impl Helper {
    /// Whether it comes with the language, so that rules and formulas are printed without it.
    pub fn is_prelude(&self) -> bool {
        self.body.span.in_prelude()
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// The direct operands of an `ExprKind`, shared or mutable according to the methods named.
macro_rules! operands {
    ($kind:expr, $iter:ident, $deref:ident, $exprs:ident, $($borrow:tt)+) => {
        match $kind {
            ExprKind::Const(_) | ExprKind::Var(..) => Vec::new(),
            ExprKind::Neg(a) | ExprKind::Not(a) => vec![a],
            ExprKind::Arith(_, a, b)
            | ExprKind::Concat(a, b)
            | ExprKind::And(a, b)
            | ExprKind::Or(a, b)
            | ExprKind::Index(a, b) => vec![a, b],
            ExprKind::If(a, b, c) => vec![a, b, c],
            ExprKind::Compare(a, links) => {
                [$($borrow)+ **a].into_iter().chain(links.$iter().map(|(_, e)| e)).collect()
            }
            ExprKind::Slice(a, from, to) => {
                [$($borrow)+ **a].into_iter().chain(from.$deref()).chain(to.$deref()).collect()
            }
            ExprKind::List(items)
            | ExprKind::Tuple(items)
            | ExprKind::Builtin(_, items)
            | ExprKind::Query(_, items)
            | ExprKind::Call(_, _, items) => items.$iter().collect(),
            ExprKind::Comprehension(element, clauses) => {
                clauses.$iter().flat_map(Clause::$exprs).chain([$($borrow)+ **element]).collect()
            }
        }
    };
}

impl Expr {
    /// An expression that was written nowhere.
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        Self { kind, ty, span: Span::default(), invariant: false }
    }

    /// A literal.
    pub fn constant(value: Value) -> Self {
        let ty = value.ty();
        Self::new(ExprKind::Const(value), ty)
    }

    /// The value of an integer literal, if it fits.
    pub fn as_number(&self) -> Option<i64> {
        if let ExprKind::Const(value) = &self.kind { value.as_i64() } else { None }
    }

    /// The value of `true` or `false`.
    pub fn as_truth(&self) -> Option<bool> {
        if let ExprKind::Const(value) = &self.kind { value.as_bool() } else { None }
    }

    /// Its direct operands, in the order of evaluation.
    pub fn children(&self) -> Vec<&Expr> {
        operands!(&self.kind, iter, as_deref, exprs, &)
    }

    /// Its direct operands, to be rewritten.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        operands!(&mut self.kind, iter_mut, as_deref_mut, exprs_mut, &mut)
    }

    /// It and everything inside it, outermost first, without the bodies of helpers.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// Whether it names the variable in `slot`. The bodies of helpers are not searched.
    pub fn mentions(&self, slot: Slot) -> bool {
        self.walk().any(|e| matches!(e.kind, ExprKind::Var(_, s) if s == slot))
    }

    /// The operands of its outermost `and`s, or itself.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::And(a, b) => [a.conjuncts(), b.conjuncts()].concat(),
            _ => vec![self],
        }
    }

    /// The indices of the helpers that it may call, directly or not, ascending.
    pub fn helpers_called(&self, helpers: &[Helper]) -> Vec<usize> {
        let mut called = std::collections::BTreeSet::new();
        let mut pending = vec![self];
        while let Some(body) = pending.pop() {
            for inner in body.walk() {
                if let ExprKind::Call(_, index, _) = inner.kind
                    && called.insert(index)
                {
                    pending.push(&helpers[index].body);
                }
            }
        }
        called.into_iter().collect()
    }
}

impl Clause {
    /// The names that take apart the local bound just before `later`, if there are any.
    pub(crate) fn parts(later: &[Self]) -> &[Self] {
        match later {
            [Self::For(_, Domain::Part { index: 0, count, .. }), ..] => {
                later.get(..*count).unwrap_or(&[])
            }
            _ => &[],
        }
    }

    /// The name of the local that it binds, if it binds one.
    pub fn binder(&self) -> Option<&Name> {
        if let Self::For(name, _) = self { Some(name) } else { None }
    }

    /// The expressions in it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::For(_, Domain::Range { from, to, .. }) => vec![from, to],
            Self::For(_, Domain::Each(e) | Domain::Below(e) | Domain::Let(e))
            | Self::For(_, Domain::Part { of: e, .. })
            | Self::If(e) => vec![e],
        }
    }

    /// The expressions in it, to be rewritten.
    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::For(_, Domain::Range { from, to, .. }) => vec![from, to],
            Self::For(_, Domain::Each(e) | Domain::Below(e) | Domain::Let(e))
            | Self::For(_, Domain::Part { of: e, .. })
            | Self::If(e) => vec![e],
        }
    }
}
