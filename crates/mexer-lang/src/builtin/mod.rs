//! The table of built-in functions: a row gives a name, a signature and an evaluation.
//!
//! A function that the language can define at a fair cost goes in `prelude.game` instead, where
//! every back end gets it as an ordinary helper.

mod call;
mod graph;
mod signature;

use crate::meter::{Eval, Meter};
use crate::{Int, Span, Type, Value};
use call::Call;
use signature::*;

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $signature:expr, |$call:ident| $value:expr;)*) => {
        /// A built-in function. One name may stand for two, told apart by the arguments.
        ///
        /// The list grows, so a back end must have a sound answer for one that it does not know:
        /// to ask the reference evaluator, or to say that the expression is outside what it takes.
        /// Such a function may fail, and promises nothing but the type of its result.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        impl Builtin {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in the language.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn signature(self) -> Signature {
                match self { $(Self::$variant => $signature,)* }
            }

            pub(crate) fn apply(self, meter: &mut Meter, args: &[Value], span: Span) -> Eval<Value> {
                let call = &mut Call { name: self.name(), meter, args, span };
                Ok(match self { $(Self::$variant => { let $call = call; $value })* })
            }
        }
    };
}

builtins! {
    /// `abs(x)`.
    Abs = "abs", INT_TO_INT, |c| Value::Int(c.number()?.abs());
    /// `gcd(x, y, ...)`.
    Gcd = "gcd", INTS_TO_INT, |c| c.gcd(c.args)?;
    /// `isqrt(x)`.
    Isqrt = "isqrt", INT_TO_INT, |c| Value::Int(c.at_least(0)?.isqrt().unwrap_or(Int::ZERO));
    /// `min(x, y, ...)`.
    Min = "min", INTS_TO_INT, |c| c.found(c.args.iter().min().cloned())?;
    /// `max(x, y, ...)`.
    Max = "max", INTS_TO_INT, |c| c.found(c.args.iter().max().cloned())?;
    /// `popcount(x)`.
    Popcount = "popcount", INT_TO_INT, |c| Value::int(c.at_least(0)?.popcount());
    /// `bitlen(x)`.
    Bitlen = "bitlen", INT_TO_INT, |c| Value::int(c.at_least(0)?.bits());
    /// `ctz(x)`.
    Ctz = "ctz", INT_TO_INT, |c| Value::int(c.at_least(1)?.trailing_zeros().unwrap_or(0));
    /// `is_prime(x)`.
    IsPrime = "is_prime", INT_TO_BOOL, |c| Value::Bool(c.is_prime()?);
    /// `divisors(x)`.
    Divisors = "divisors", INT_TO_LIST, |c| Value::list(c.divisors()?);
    /// `factors(x)`.
    Factors = "factors", INT_TO_LIST, |c| Value::list(c.factors()?);
    /// `len(a)`, of a list or a text.
    Len = "len", SEQUENCE_TO_INT, |c| Value::int(c.length()?);
    /// `sum(a)`.
    Sum = "sum", LIST_TO_INT, |c| c.fold(|total, n| total + n)?;
    /// `xor(a)`.
    Xor = "xor", LIST_TO_INT, |c| c.fold(|total, n| total ^ n)?;
    /// `gcd(a)`.
    GcdOf = "gcd", LIST_TO_INT, |c| c.items().and_then(|items| c.gcd(items))?;
    /// `min(a)`.
    MinOf = "min", LIST_TO_INT, |c| c.items().and_then(|a| c.found(a.iter().min().cloned()))?;
    /// `max(a)`.
    MaxOf = "max", LIST_TO_INT, |c| c.items().and_then(|a| c.found(a.iter().max().cloned()))?;
    /// `count(a, v)`, of a list, or of a text without overlaps.
    Count = "count", SEARCH, |c| Value::int(c.meter.count(c.arg(0)?, c.arg(1)?, c.span)?);
    /// `sorted(a)`.
    Sorted = "sorted", LIST_TO_LIST, |c| Value::List(c.sorted()?.into());
    /// `reversed(a)`, of a list or a text.
    Reversed = "reversed", SEQUENCE_TO_SAME, |c| c.reversed()?;
    /// `last(a)`, of a list or a text.
    Last = "last", SEQUENCE_TO_ELEMENT, |c| c.found(c.arg(0)?.get(c.length()?.wrapping_sub(1)))?;
    /// `remove(a, i)`, of a list or a text.
    Remove = "remove", SEQUENCE_AND_INDEX, |c| c.remove()?;
    /// `distinct(a)`.
    Distinct = "distinct", LIST_TO_LIST, |c| c.distinct()?;
    /// `any(a)`.
    Any = "any", TRUTHS, |c| Value::Bool(c.items()?.contains(&Value::Bool(true)));
    /// `all(a)`.
    All = "all", TRUTHS, |c| Value::Bool(!c.items()?.contains(&Value::Bool(false)));
    /// `ord(c)`.
    Ord = "ord", TEXT_TO_INT, |c| Value::int(u32::from(c.letter()?));
    /// `a * n`, of a list or a text. It is empty unless `n` is positive.
    Repeat = "*", SEQUENCE_AND_INDEX, |c| c.repeat()?;
    /// `min(a, b, ...)`, of texts or lists.
    Least = "min", SEQUENCES, |c| c.all().and_then(|a| c.found(a.iter().min().cloned()))?;
    /// `max(a, b, ...)`, of texts or lists.
    Greatest = "max", SEQUENCES, |c| c.all().and_then(|a| c.found(a.iter().max().cloned()))?;
    /// `min(a)`, of a list of texts or lists.
    LeastOf = "min", LIST_OF_SEQUENCES, |c| c.items().and_then(|a| c.found(a.iter().min().cloned()))?;
    /// `max(a)`, of a list of texts or lists.
    GreatestOf = "max", LIST_OF_SEQUENCES, |c| c.items().and_then(|a| c.found(a.iter().max().cloned()))?;
    /// `induced(g, vs)`.
    Induced = "induced", GRAPH_AND_VERTICES, |c| c.induced()?;
    /// `reachable(g, v)`.
    Reachable = "reachable", VERTEX_TO_LIST, |c| c.reachable()?;
    /// `components(g)`.
    Components = "components", GRAPH_TO_LISTS, |c| c.components()?;
    /// `distance(g, u, v)`.
    Distance = "distance", TWO_VERTICES_TO_INT, |c| c.distance()?;
    /// `parent(t, v)`.
    Parent = "parent", VERTEX_TO_INT, |c| c.parent()?;
    /// `children(t, v)`.
    Children = "children", VERTEX_TO_LIST, |c| c.children()?;
    /// `subtree(t, v)`.
    Subtree = "subtree", VERTEX_TO_LIST, |c| c.subtree()?;
}

impl Builtin {
    /// What it takes, in words.
    pub(crate) fn takes(self) -> &'static str {
        self.signature().0
    }

    /// The type of the result, if it takes these arguments.
    pub(crate) fn result(self, args: &[&Type]) -> Option<Type> {
        self.signature().1(args)
    }
}
