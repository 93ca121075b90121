//! Variables, and the values that they may hold.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::{Name, Type, Value};

/// The values that a variable may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer, 0 or more.
    Int,
    /// A list of such integers.
    List,
    /// A list kept in ascending order.
    Bag,
    /// A string over these distinct letters, which are in the order of their declaration.
    Text(Vec<char>),
}

impl Kind {
    /// The type of the variable in expressions.
    pub fn ty(&self) -> Type {
        match self {
            Self::Int => Type::Int,
            Self::List | Self::Bag => Type::list(Type::Int),
            Self::Text(_) => Type::Text,
        }
    }

    /// Whether `value` is of this kind, apart from the order of a bag.
    #[inline]
    pub fn admits(&self, value: &Value) -> bool {
        let natural = |value: &Value| value.as_int().is_some_and(|n| !n.is_negative());
        match (self, value) {
            (Self::Int, _) => natural(value),
            (Self::List | Self::Bag, Value::List(items)) => items.iter().all(natural),
            (Self::Text(alphabet), Value::Text(text)) => text.iter().all(|c| alphabet.contains(c)),
            _ => false,
        }
    }

    /// Sorts `value` if this is a bag.
    #[inline]
    pub fn normalize(&self, value: &mut Value) {
        if let (Self::Bag, Value::List(items)) = (self, value)
            && !items.is_sorted()
        {
            Arc::make_mut(items).sort();
        }
    }
}

/// A param or a variable of the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name.
    pub name: Name,
    /// Its values.
    pub kind: Kind,
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match &self.kind {
            Kind::Int => f.write_str(name),
            Kind::List => write!(f, "{name}: list"),
            Kind::Bag => write!(f, "{name}: bag"),
            Kind::Text(letters) => {
                write!(f, "{name}: text({})", Value::Text(letters.iter().copied().collect()))
            }
        }
    }
}
