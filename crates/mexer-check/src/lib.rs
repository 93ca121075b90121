//! The checker of mexer: from rules and a certificate to a [`Theorem`].
//!
//! This crate is trusted. It derives its own obligations from the rules, and only it can make a
//! theorem. [`prove`] searches for a [`Certificate`]; [`check()`] verifies one without search.
//!
//! ```
//! use mexer_lang::{Budget, Formula, Rules};
//! use mexer_check::{Claim, Verdict, prove};
//!
//! let rules = Rules::parse(
//!     "position x, y
//! move for i in 1..=x/2: x -= 2*i, y += i
//! move for i in 1..=y/2: y -= 2*i, x += i",
//! )?;
//! let claim = Claim::losing(Formula::condition(&rules, "abs(x - y) <= 1", &[])?);
//! let Verdict::Proved(theorem) = prove(&rules, &claim, &Budget::unlimited()) else { panic!() };
//! assert_eq!(theorem.measure(), "x + y");
//! # Ok::<(), mexer_lang::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod bounds;
mod certificate;
mod check;
mod claim;
mod digits;
mod export;
mod list;
mod logic;
mod period;
mod referee;
mod search;
mod small;
mod smtlib;
mod strategy;
mod text;
mod verdict;

pub use certificate::{Certificate, Hints, Measure, Method, Rejected, Summary};
pub use check::check;
pub use claim::{Claim, Rule};
pub use export::losing_automaton;
pub use list::prove_lengths;
pub use period::Recurrence;
pub use search::prove;
pub use smtlib::smtlib;
pub use strategy::{Case, Goal, check_strategy, find_move};
pub use verdict::{Flaw, Refutation, Theorem, Unknown, Verdict};
