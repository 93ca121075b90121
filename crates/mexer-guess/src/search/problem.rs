//! What the search is given, and what it returns.

pub use mexer_input::{Column, ColumnKind};
use mexer_lang::Value;

/// The value that the formula must have at each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Labels {
    /// Truth values, such as "the position is losing".
    Bool(Vec<bool>),
    /// Integers, such as Grundy values.
    Int(Vec<i64>),
}

impl Labels {
    /// The label of a row, with truth as 0 or 1.
    pub(super) fn at(&self, row: usize) -> i64 {
        match self {
            Self::Bool(labels) => labels[row].into(),
            Self::Int(labels) => labels[row],
        }
    }
}

/// An integer expression that the caller has evaluated, for use as a part of formulas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// The expression. The search adds brackets where they are needed.
    pub text: String,
    /// Its value at each row, or [`Leaf::UNDEFINED`].
    pub values: Vec<i64>,
}

impl Leaf {
    /// Marks a row where the expression has no value. No candidate evaluates it there.
    pub const UNDEFINED: i64 = i64::MIN;
}

/// Labelled examples.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What each row holds.
    pub columns: Vec<Column>,
    /// One value for each column; smallest rows first. Rows with a number past 2^61 are ignored.
    pub rows: Vec<Vec<Value>>,
    /// One label for each row.
    pub labels: Labels,
    /// Numbers that are likely to appear in the formula.
    pub constants: Vec<i64>,
    /// Further expressions that are likely to appear in it.
    pub leaves: Vec<Leaf>,
    /// Names that helpers and bound variables must avoid, besides those of the columns.
    pub reserved: Vec<String>,
}

impl Problem {
    /// A problem with no hints.
    pub fn new(columns: Vec<Column>, rows: Vec<Vec<Value>>, labels: Labels) -> Self {
        Self {
            columns,
            rows,
            labels,
            constants: Vec::new(),
            leaves: Vec::new(),
            reserved: Vec::new(),
        }
    }
}

/// How hard to look. Each level covers the ones before it, and takes about ten times as long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// About a hundredth of a second: one short condition or term.
    Glance,
    /// About a tenth of a second: most rules of contest problems.
    Quick,
    /// About a second.
    Thorough,
    /// Several seconds.
    Exhaustive,
}

impl Effort {
    /// Every level, cheapest first.
    pub const ALL: [Self; 4] = [Self::Glance, Self::Quick, Self::Thorough, Self::Exhaustive];
}

/// A formula of the rule language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The expression.
    pub text: String,
    /// The `def` lines of the helpers that it calls.
    pub defs: Vec<String>,
    /// Its description length, roughly in bits: `abs(x - y) <= 1` has 7.
    pub cost: u32,
}

/// The best that can be said when no formula fits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnosis {
    /// A short formula that is right on most rows.
    pub nearest: Option<Candidate>,
    /// The indices of the rows where `nearest` is wrong, ascending.
    pub exceptions: Vec<usize>,
    /// Expressions that tell much about the label, the most telling first.
    pub features: Vec<String>,
    /// The columns whose values never change the label.
    pub irrelevant: Vec<String>,
}
