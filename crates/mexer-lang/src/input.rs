//! The judge's format: what a test holds, and the game that it starts.

use crate::{Clause, Error, Expr, Name, Shape, Type};

/// The `input` and `start` lines. Their expressions read [`Slot::Field`](crate::Slot::Field)s
/// and params. The values of one test are a slice with one entry for each of `fields`.
#[derive(Clone, Debug)]
pub struct Input {
    /// Every field, in the order of reading.
    pub fields: Vec<Field>,
    /// What is read once, before the tests.
    pub header: Vec<Read>,
    /// How many tests there are.
    pub repeat: Repeat,
    /// What is read for each test.
    pub test: Vec<Read>,
    /// The problem's constraints.
    pub constraint: Option<Expr>,
    /// The value of each param, before a bag is sorted. One that is not simply a field reads only
    /// params that are. One has none only with [`Start::Missing`], and then nothing reads it.
    pub params: Vec<Option<Expr>>,
    /// The game to be played.
    pub start: Start,
    /// The `print` lines. If there are any, they are the answer, and not the winner.
    pub prints: Vec<Print>,
}

/// A `print` line. It writes its items once for each choice of its clauses.
#[derive(Clone, Debug)]
pub struct Print {
    /// Its `for`, `if` and `let` parts, which bind the first [`Slot::Local`](crate::Slot)s.
    pub clauses: Vec<Clause>,
    /// What a line holds. Only these and the clauses have [`Query`](crate::ExprKind::Query)s.
    pub items: Vec<Expr>,
}

/// A named part of the input.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: Name,
    /// An integer or a text, inside any number of lists.
    pub ty: Type,
}

/// One item of an `input` line.
#[derive(Clone, Debug)]
pub enum Read {
    /// One token, into the field at this index.
    One(usize),
    /// Rows of tokens: `a[n]` or `(a, b)[n]`.
    Rows {
        /// The indices of the list fields that receive the columns.
        columns: Vec<usize>,
        /// The number of rows, from earlier fields alone.
        count: Expr,
    },
    /// Lists of lists of tokens: `a[h][w]`, `a[n][]`.
    Grid {
        /// The index of the field.
        field: usize,
        /// The length at each depth, outermost first. There are two or more.
        sizes: Vec<Size>,
    },
    /// `g = edges(n, m)`, `(g, w) = edges(n, m)`, `t = parents(n)` or `t = forest(n)`.
    Graph {
        /// The index of the field, whose lists ascend.
        field: usize,
        /// The fields that receive the tokens after each edge, in lists like the graph's.
        labels: Vec<usize>,
        /// What the graph must be.
        shape: Shape,
        /// `n`, from earlier fields alone.
        vertices: Expr,
        /// How the edges are given.
        arcs: Arcs,
    },
}

/// The lengths of the lists at one depth of a [`Read::Grid`], from earlier fields alone.
#[derive(Clone, Debug)]
pub enum Size {
    /// `[w]`: one for all.
    Same(Expr),
    /// `[k]`, where `k` is a list: row `i` has `k[i]` elements.
    Listed(Expr),
    /// `[]`: each row begins with its length.
    Leading,
}

/// How a [`Read::Graph`] gives its edges.
#[derive(Clone, Debug)]
pub enum Arcs {
    /// This many pairs of vertices, numbered from 1.
    Edges(Expr),
    /// The parents of vertices 2 to `n`, numbered from 1.
    Parents,
    /// The parents of vertices 1 to `n`, with 0 for a root. The graph keeps these numbers, so it
    /// has `n + 1` vertices, and the roots hang on vertex 0.
    Forest,
}

impl Read {
    /// The expressions that say how much it reads.
    pub fn counts(&self) -> Vec<&Expr> {
        match self {
            Self::One(_) => Vec::new(),
            Self::Rows { count, .. } => vec![count],
            Self::Grid { sizes, .. } => (sizes.iter())
                .filter_map(|size| match size {
                    Size::Same(count) | Size::Listed(count) => Some(count),
                    Size::Leading => None,
                })
                .collect(),
            Self::Graph { vertices, arcs: Arcs::Edges(edges), .. } => vec![vertices, edges],
            Self::Graph { vertices, .. } => vec![vertices],
        }
    }

    /// The indices of the fields that it fills.
    pub fn fields(&self) -> Vec<usize> {
        match self {
            Self::One(field) | Self::Grid { field, .. } => vec![*field],
            Self::Rows { columns, .. } => columns.clone(),
            Self::Graph { field, labels, .. } => [&[*field], &labels[..]].concat(),
        }
    }
}

/// How the tests of one file are counted.
#[derive(Clone, Debug)]
pub enum Repeat {
    /// There is one.
    Once,
    /// `cases:` a token with their number follows the header.
    Cases,
    /// `cases[t]:` the header gives their number.
    CasesOf(Expr),
    /// `many:` until the input ends.
    Many,
    /// `until_zeros:` until one whose fields are all 0, or the input ends.
    UntilZeros,
}

/// The game that a test starts.
#[derive(Clone, Debug)]
pub enum Start {
    /// One position: a value for each variable after the params, before a bag is sorted.
    One(Vec<Expr>),
    /// A sum, as in [`Effect::Split`](crate::Effect::Split).
    Split(Expr),
    /// There is none, for this reason: some variable gets its value only in the queries of `print`.
    Missing(Error),
}
