//! The values that one position or one test consists of.

/// The type of a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// An integer.
    Int,
    /// A list of integers.
    List,
    /// A list of integers that is always sorted, ascending.
    Bag,
    /// A text over these letters.
    Text(Vec<char>),
}

/// A value that formulas may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// How a formula writes it: a name, or any expression that binds as tightly as one.
    pub name: String,
    /// Its type.
    pub kind: ColumnKind,
    /// Whether no move changes it. Params are tried first as moduli and divisors.
    pub is_param: bool,
}
