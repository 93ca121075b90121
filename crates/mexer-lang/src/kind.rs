//! Variables, and the values that they may hold.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::{Name, Shape, Type, Value};

/// The values that a variable may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer, 0 or more.
    Int,
    /// An integer of any sign.
    Signed,
    /// A list.
    List(Box<Kind>),
    /// A list kept in ascending order.
    Bag(Box<Kind>),
    /// A string over these distinct letters, which are in the order of their declaration. Without
    /// them, over any characters but white space.
    Text(Option<Vec<char>>),
    /// For each vertex, its neighbours or successors in ascending order.
    Graph(Shape),
}

impl Kind {
    /// `list`, whose elements are integers, 0 or more.
    pub fn list() -> Self {
        Self::List(Box::new(Self::Int))
    }

    /// `bag`, whose elements are integers, 0 or more.
    pub fn bag() -> Self {
        Self::Bag(Box::new(Self::Int))
    }

    /// Whether it is `int`, `list`, `bag`, or a text with an alphabet.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Int | Self::Text(Some(_)) => true,
            Self::List(element) | Self::Bag(element) => **element == Self::Int,
            Self::Signed | Self::Text(None) | Self::Graph(_) => false,
        }
    }

    /// The kind inside all its lists and bags.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(element) | Self::Bag(element) => element.innermost(),
            _ => self,
        }
    }

    /// The type of the variable in expressions.
    pub fn ty(&self) -> Type {
        match self {
            Self::Int | Self::Signed => Type::Int,
            Self::List(element) | Self::Bag(element) => Type::list(element.ty()),
            Self::Text(_) => Type::Text,
            Self::Graph(_) => Type::list(Type::list(Type::Int)),
        }
    }

    /// Whether `value` is of this kind, apart from the order of bags and graphs.
    #[inline]
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Int, Value::Int(n)) => !n.is_negative(),
            (Self::Signed, Value::Int(_)) => true,
            (Self::List(element) | Self::Bag(element), Value::List(items)) => {
                items.iter().all(|item| element.admits(item))
            }
            (Self::Text(Some(letters)), Value::Text(text)) => {
                text.iter().all(|c| letters.contains(c))
            }
            (Self::Text(None), Value::Text(text)) => !text.iter().any(|c| c.is_whitespace()),
            (Self::Graph(shape), Value::List(rows)) => shape.admits(rows),
            _ => false,
        }
    }

    /// Whether [`normalize`](Self::normalize) can change a value.
    #[inline]
    pub fn sorts(&self) -> bool {
        match self {
            Self::List(element) => element.sorts(),
            _ => matches!(self, Self::Bag(_) | Self::Graph(_)),
        }
    }

    /// Sorts the bags in `value`, and the lists of its graphs.
    #[inline]
    pub fn normalize(&self, value: &mut Value) {
        if self.sorts()
            && let Some(sorted) = self.sorted(value)
        {
            *value = sorted;
        }
    }

    /// `None` if it is sorted already, so that it stays shared.
    fn sorted(&self, value: &Value) -> Option<Value> {
        let Value::List(items) = value else { return None };
        let (element, is_bag) = match self {
            Self::Graph(_) => (&Self::bag(), false),
            Self::List(element) | Self::Bag(element) => (&**element, matches!(self, Self::Bag(_))),
            _ => return None,
        };
        let mut sorted = items.clone();
        for (i, item) in items.iter().enumerate().take_while(|_| element.sorts()) {
            if let Some(item) = element.sorted(item) {
                Arc::make_mut(&mut sorted)[i] = item;
            }
        }
        if is_bag && !sorted.is_sorted() {
            Arc::make_mut(&mut sorted).sort();
        }
        (!Arc::ptr_eq(&sorted, items)).then_some(Value::List(sorted))
    }

    /// Its values, in words.
    pub fn describe(&self) -> String {
        match self {
            Self::Int => "an integer, 0 or more".into(),
            Self::Signed => "an integer".into(),
            Self::List(_) | Self::Bag(_) if self.is_plain() => {
                "a list of integers, each 0 or more".into()
            }
            Self::List(element) | Self::Bag(element) => {
                format!("a list in which each element is {}", element.describe())
            }
            Self::Text(Some(letters)) => {
                format!("a text of the letters {}", String::from_iter(letters))
            }
            Self::Text(None) => "a text without white space".into(),
            Self::Graph(Shape::Graph) => "a graph, with each edge in the lists of both ends".into(),
            Self::Graph(Shape::Digraph) => "a list of successors for each vertex".into(),
            Self::Graph(Shape::Dag) => "a directed graph without a cycle".into(),
            Self::Graph(Shape::Tree) => "a tree: connected, undirected, without a cycle".into(),
        }
    }
}

/// Prints it as it is declared.
impl Display for Kind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Signed => f.write_str("signed"),
            Self::List(_) if self.is_plain() => f.write_str("list"),
            Self::Bag(_) if self.is_plain() => f.write_str("bag"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Bag(element) => write!(f, "bag({element})"),
            Self::Text(None) => f.write_str("text"),
            Self::Text(Some(all)) => {
                write!(f, "text({})", Value::Text(all.iter().copied().collect()))
            }
            Self::Graph(shape) => f.write_str(shape.name()),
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
        match &self.kind {
            Kind::Int => f.write_str(&self.name),
            kind => write!(f, "{}: {kind}", self.name),
        }
    }
}
