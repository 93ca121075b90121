//! The values of expressions, and positions.

use std::sync::Arc;
use std::{cmp, fmt, hash, ops};

use crate::{Int, Type};

/// The value of an expression or a variable. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// An integer.
    Int(Int),
    /// A truth value.
    Bool(bool),
    /// A string of letters.
    Text(Text),
    /// A list or a bag; also a tuple, which only `split` has.
    List(Arc<[Value]>),
}

impl Value {
    /// An integer.
    pub fn int(n: impl Into<Int>) -> Self {
        Self::Int(n.into())
    }

    /// A list of integers.
    pub fn list<N: Into<Int>>(items: impl IntoIterator<Item = N>) -> Self {
        Self::List(items.into_iter().map(Self::int).collect())
    }

    /// A text.
    pub fn text(letters: &str) -> Self {
        Self::Text(letters.chars().collect())
    }

    /// The integer, if it is one.
    #[inline]
    pub fn as_int(&self) -> Option<&Int> {
        if let Self::Int(n) = self { Some(n) } else { None }
    }

    /// The integer, if it is one that fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_int()?.to_i64()
    }

    /// The truth value, if it is one.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(b) = self { Some(*b) } else { None }
    }

    /// The elements, if it is a list.
    #[inline]
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The letters, if it is a text.
    #[inline]
    pub fn as_text(&self) -> Option<&[char]> {
        if let Self::Text(letters) = self { Some(letters) } else { None }
    }

    /// The number of elements or letters; `None` for an integer or a truth value.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Text(letters) => Some(letters.len()),
            Self::Int(_) | Self::Bool(_) => None,
        }
    }

    /// The element, or the text of one letter, at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        match self {
            Self::List(items) => items.get(index).cloned(),
            Self::Text(letters) => letters.get(index).map(|&c| Self::Text(Text(Letters::One(c)))),
            Self::Int(_) | Self::Bool(_) => None,
        }
    }

    /// Whether the two are one in memory, or equal at a glance.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            (Self::Text(a), Self::Text(b)) if a.len() > 1 => std::ptr::eq(&**a, &**b),
            _ => self == other,
        }
    }

    /// The number of elements of a list, and of the lists inside it; otherwise 0.
    pub fn size(&self) -> usize {
        match self.as_list() {
            Some(rows @ [Self::List(_), ..]) => rows.iter().map(|row| 1 + row.size()).sum(),
            items => items.map_or(0, <[Self]>::len),
        }
    }

    /// Its type. An empty list counts as a list of integers, unless one beside it says otherwise.
    pub fn ty(&self) -> Type {
        fn least(value: &Value) -> Type {
            match value {
                Value::Int(_) => Type::Int,
                Value::Bool(_) => Type::Bool,
                Value::Text(_) => Type::Text,
                Value::List(items) => {
                    let count = if let [Value::List(_), ..] = **items { items.len() } else { 1 };
                    let types = items.iter().take(count).map(least);
                    Type::list(types.fold(Type::Never, |all, ty| all.join(&ty).unwrap_or(all)))
                }
            }
        }
        let ty = least(self);
        match ty.innermost() {
            Type::Never => (0..ty.depth()).fold(Type::Int, |ty, _| Type::list(ty)),
            _ => ty,
        }
    }
}

/// Prints a literal of the rule language.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(n) => n.fmt(f),
            Self::Bool(b) => b.fmt(f),
            Self::Text(letters) => {
                let escaped = letters.to_string().replace('\\', "\\\\").replace('"', "\\\"");
                write!(f, "\"{escaped}\"")
            }
            Self::List(items) => write!(f, "[{}]", commas(items.iter())),
        }
    }
}

/// A string whose letters can be indexed in constant time.
#[derive(Clone, Debug)]
pub struct Text(Letters);

/// Indexing a text gives a text, and should not allocate.
#[derive(Clone, Debug)]
enum Letters {
    One(char),
    Any(Arc<[char]>),
}

impl ops::Deref for Text {
    type Target = [char];
    #[inline]
    fn deref(&self) -> &[char] {
        match &self.0 {
            Letters::One(letter) => std::slice::from_ref(letter),
            Letters::Any(letters) => letters,
        }
    }
}

impl FromIterator<char> for Text {
    fn from_iter<I: IntoIterator<Item = char>>(letters: I) -> Self {
        Self(Letters::Any(letters.into_iter().collect()))
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl hash::Hash for Text {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

/// Prints the bare letters.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().collect::<String>())
    }
}

/// One value for each of [`Rules::variables`](crate::Rules::variables): the params, then the rest.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub Vec<Value>);

impl Position {
    /// A position whose variables are all integers.
    pub fn of_ints<N: Into<Int>>(values: impl IntoIterator<Item = N>) -> Self {
        Self(values.into_iter().map(Value::int).collect())
    }
}

impl ops::Deref for Position {
    type Target = [Value];
    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

pub(crate) fn commas<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
