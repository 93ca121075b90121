//! A small imperative language that C++, Rust and Python can each spell line for line.

mod term;

use mexer_lang::{ArithOp, CompareOp, Int, Type};

pub struct Program {
    pub constants: Vec<(String, Term)>,
    /// Each comes after those that it calls, except in a recursion.
    pub functions: Vec<Function>,
    pub main: Vec<Stmt>,
    /// Whether a text may have letters outside ASCII.
    pub unicode: bool,
}

pub struct Function {
    pub name: String,
    /// A [`Ty::Map`] is shared with the caller. Anything else behaves as a copy.
    pub params: Vec<(String, Ty)>,
    pub result: Ty,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ty {
    Int,
    Bool,
    /// A text that is known to have one letter.
    Letter,
    Text,
    List(Box<Ty>),
    Tuple(Vec<Ty>),
    /// From these keys to integers.
    Map(Box<Ty>),
}

impl Ty {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Int | Type::Never => Self::Int,
            Type::Bool => Self::Bool,
            Type::Text => Self::Text,
            Type::List(item) => Self::of(item).list(),
            Type::Tuple(items) => Self::Tuple(items.iter().map(Self::of).collect()),
        }
    }

    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn item(&self) -> Self {
        if let Self::List(item) = self { (**item).clone() } else { Self::Letter }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int | Self::Bool | Self::Letter)
    }
}

/// An expression. Only those that read input or share a map have effects.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub node: Node,
    pub ty: Ty,
    pub args: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Int(Int),
    Bool(bool),
    Letter(char),
    Text(String),
    /// The packed form of a table, which stays a plain string literal.
    Packed(String),
    Var(String),
    Constant(String),
    Call(String),
    List,
    Tuple,
    /// A component of a tuple.
    Get(usize),
    EmptyMap,
    Choose,
    Not,
    Neg,
    And,
    Or,
    /// The machine's own operator, used only where all three languages agree on it.
    Arith(ArithOp),
    /// Any comparison but `in`.
    Compare(CompareOp),
    Op(Op),
}

/// An operation that is a support function of the same name, unless a language has it built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    FloorDiv,
    FloorMod,
    Power,
    ShiftRight,
    Absolute,
    Min,
    Max,
    Gcd2,
    Isqrt,
    Popcount,
    Bitlen,
    Ctz,
    IsPrime,
    Factors,
    /// The least prime factor of each number up to the argument.
    Sieve,
    /// Factors by a sieve.
    SievedFactors,
    /// All products of a list of factors.
    Products,
    Len,
    Index,
    Slice,
    Concat,
    SumOf,
    XorOf,
    GcdOf,
    MinOf,
    MaxOf,
    CountOf,
    Contains,
    CountText,
    ContainsText,
    Sorted,
    Distinct,
    Reversed,
    Without,
    Below,
    /// A list of a length and a value.
    Filled,
    /// The text of a letter.
    Spelt,
    Tally,
    /// The value of a map at a key, or a default.
    Lookup,
    /// The least natural number that is not in a list.
    Mex,
    Unpack,
    ReadInt,
    ReadText,
    HasInput,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Let(String, Term),
    /// The target is a variable or an element.
    Set(Term, Term),
    /// Assignments that happen at once.
    SetAll(Vec<Term>, Vec<Term>),
    Push(Term, Term),
    /// Map, key and value.
    Store(Term, Term, Term),
    If(Term, Vec<Stmt>, Vec<Stmt>),
    For(String, Over, Vec<Stmt>),
    While(Term, Vec<Stmt>),
    Break,
    Return(Term),
    Print(String),
}

/// What a loop runs over. Its terms keep their values while it runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Over {
    Range {
        from: Term,
        to: Term,
        inclusive: bool,
    },
    /// From the first down to the second, which is included.
    Down(Term, Term),
    Each(Term),
}

impl Over {
    /// From 0 up to `end`, without it.
    pub fn count(end: Term) -> Self {
        Self::Range { from: Term::int(0), to: end, inclusive: false }
    }
}

impl Stmt {
    pub fn when(condition: Term, body: impl Into<Vec<Self>>) -> Self {
        Self::If(condition, body.into(), Vec::new())
    }

    /// The statements of a block, and all those inside them.
    pub fn walk(block: &[Self]) -> impl Iterator<Item = &Self> {
        let mut pending: Vec<&Self> = block.iter().collect();
        std::iter::from_fn(move || {
            pending.pop().inspect(|stmt| match stmt {
                Self::If(_, then, otherwise) => pending.extend(then.iter().chain(otherwise)),
                Self::For(.., body) | Self::While(_, body) => pending.extend(body),
                _ => {}
            })
        })
    }

    /// Every term in a block.
    pub fn terms(block: &[Self]) -> impl Iterator<Item = &Term> {
        let own = Self::walk(block).flat_map(|stmt| match stmt {
            Self::Let(_, a) | Self::If(a, ..) | Self::While(a, _) | Self::Return(a) => vec![a],
            Self::For(_, Over::Each(a), _) => vec![a],
            Self::For(_, Over::Range { from: a, to: b, .. } | Over::Down(a, b), _) => vec![a, b],
            Self::Set(a, b) | Self::Push(a, b) => vec![a, b],
            Self::SetAll(targets, values) => targets.iter().chain(values).collect(),
            Self::Store(map, key, value) => vec![map, key, value],
            Self::Break | Self::Print(_) => Vec::new(),
        });
        own.flat_map(Term::walk)
    }

    /// Whether a block changes the variable `name`.
    pub fn changes(block: &[Self], name: &str) -> bool {
        let is_it = |mut target: &Term| {
            while let Some(whole) = target.args.first() {
                target = whole;
            }
            matches!(&target.node, Node::Var(own) if own == name)
        };
        let shared = Self::terms(block).filter(|term| matches!(term.node, Node::Call(_)));
        shared.flat_map(|call| &call.args).any(|arg| matches!(arg.ty, Ty::Map(_)) && is_it(arg))
            || Self::walk(block).any(|stmt| match stmt {
                Self::Set(target, _) | Self::Push(target, _) | Self::Store(target, ..) => {
                    is_it(target)
                }
                Self::SetAll(targets, _) => targets.iter().any(is_it),
                _ => false,
            })
    }
}

impl Program {
    pub fn blocks(&self) -> impl Iterator<Item = &[Stmt]> {
        self.functions.iter().map(|function| &function.body[..]).chain([&self.main[..]])
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let constants = self.constants.iter().flat_map(|(_, value)| value.walk());
        self.blocks().flat_map(Stmt::terms).chain(constants)
    }

    /// The functions that are called before their definition ends.
    pub fn recursive(&self) -> impl Iterator<Item = (usize, &Function)> {
        self.functions.iter().enumerate().filter_map(|(i, function)| {
            let call = Node::Call(function.name.clone());
            let calls =
                |earlier: &Function| Stmt::terms(&earlier.body).any(|term| term.node == call);
            Some((i - self.functions[..=i].iter().position(calls)?, function))
        })
    }
}
