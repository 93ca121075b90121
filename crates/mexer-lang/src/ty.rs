//! The types of expressions.

use std::fmt;

/// The type of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer of any size and sign.
    Int,
    /// A truth value.
    Bool,
    /// A string.
    Text,
    /// A list. Only under `split` can its elements be tuples.
    List(Box<Type>),
    /// The variables of one part of a `split`.
    Tuple(Vec<Type>),
    /// The type of what never has a value: an element of `[]`, or a helper that never returns.
    Never,
}

impl Type {
    /// A list of `element`.
    pub fn list(element: Self) -> Self {
        Self::List(Box::new(element))
    }

    /// What indexing gives, if it can be indexed.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::List(element) => Some((**element).clone()),
            Self::Text | Self::Never => Some(self.clone()),
            _ => None,
        }
    }

    /// How many lists and tuples are around its innermost values.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(element) => 1 + element.depth(),
            Self::Tuple(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// The type inside all its lists.
    pub fn innermost(&self) -> &Self {
        if let Self::List(element) = self { element.innermost() } else { self }
    }

    /// The least type that holds the values of both.
    pub(crate) fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Never, ty) | (ty, Self::Never) => Some(ty.clone()),
            (Self::List(a), Self::List(b)) => a.join(b).map(Self::list),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>().map(Self::Tuple)
            }
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// Whether each of its values is a value of `wanted`.
    pub fn fits(&self, wanted: &Self) -> bool {
        self.join(wanted).as_ref() == Some(wanted)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "an integer",
            Self::Bool => "a truth value",
            Self::Text => "a text",
            Self::Tuple(items) => return write!(f, "a tuple of {}", items.len()),
            Self::Never => "no value",
            Self::List(element) => match **element {
                Self::Int => "a list of integers",
                Self::Bool => "a list of truth values",
                Self::Text => "a list of texts",
                Self::Tuple(_) => "a list of tuples",
                Self::List(_) => match element.innermost() {
                    Self::Int if element.depth() == 1 => "a list of lists of integers",
                    Self::Text if element.depth() == 1 => "a list of lists of texts",
                    _ => "a list of lists",
                },
                Self::Never => "a list",
            },
        })
    }
}
