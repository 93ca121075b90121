//! The rule language of mexer: text to typed [`Rules`], the reference [`Evaluator`], and printing.
//!
//! This crate is trusted: it says what a `.game` file means.
//!
//! ```
//! use mexer_lang::{Budget, Evaluator, Position, Rules};
//!
//! let rules = Rules::parse("position n\nmove for t in [1, 3, 4]: n -= t")?;
//! let budget = Budget::unlimited();
//! let moves = Evaluator::new(&rules, &budget).moves(&Position::of_ints([3]))?;
//! assert_eq!(moves.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budget;
mod builtin;
mod check;
mod error;
mod eval;
mod expr;
mod formula;
mod input;
mod int;
pub mod limits;
mod period;
mod primes;
mod print;
mod rules;
mod source;
mod syntax;
pub mod toolkit;
mod value;

pub use budget::{Budget, Exhausted, Fuel};
pub use builtin::Builtin;
pub use error::{Error, EvalError};
pub use eval::{Evaluator, Illegal, Move, Turn, constant};
pub use expr::{ArithOp, Clause, CompareOp, Domain, Expr, ExprKind, Helper, Name, Slot, Type};
pub use formula::{Formula, Scope};
pub use input::{Field, Input, Read, Repeat, Start};
pub use int::Int;
pub use period::{Nimber, Period, Periodic};
pub use rules::{Assignment, Effect, Ending, Kind, MoveRule, Outcome, Rules, Variable, Words};
pub use source::{Span, decode, plain_char};
pub use value::{Position, Text, Value};
