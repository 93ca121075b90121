//! The checker of mexer: from rules and a certificate to a [`Theorem`].
//!
//! This crate is trusted. It derives its own obligations from the rules, and only it can make a
//! theorem. It searches for nothing: [`check()`] verifies a whole [`Certificate`], and a
//! [`Checker`] verifies one piece by piece, for a caller that has several to try.
//!
//! ```
//! use mexer_check::{Certificate, Claim, Hints, Measure, Method, Verdict, check};
//! use mexer_lang::{Budget, Formula, Rules};
//!
//! let rules = Rules::parse("position n\nmove for i in 1..=3: n -= i")?;
//! let certificate = Certificate {
//!     claim: Claim::losing(Formula::condition(&rules, "n % 4 == 0", &[])?),
//!     measure: Measure::Falls(vec![Formula::function(&rules, "n", &[])?]),
//!     method: Method::Digits(Hints::default()),
//! };
//! assert!(matches!(check(&rules, &certificate, &Budget::unlimited()), Verdict::Proved(_)));
//! # Ok::<(), mexer_lang::Error>(())
//! ```
//!
//! | module | job |
//! | --- | --- |
//! | `obligation` | what must hold of a claim, stated once |
//! | `digits`, `list`, `period`, `tree` | the methods that decide it |
//! | `logic` | from expressions to formulas that automata decide |
//! | `theorem`, `partial`, `invariant`, `sums`, `strategy`, `best` | what follows from a theorem, or from several |
//!
//! Each failure is replayed by [`mexer_referee`], which can only reject.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod best;
mod certificate;
mod check;
mod digits;
mod invariant;
mod list;
mod logic;
mod obligation;
mod partial;
mod period;
mod readable;
mod strategy;
mod sums;
mod theorem;
mod tree;

pub use best::check_best;
pub use certificate::{Certificate, Hints, Measure, Method, Recurrence, Summary};
pub use check::{Checker, Pending, check};
pub use digits::{Encoding, Rise, is_fixed, may_change};
pub use invariant::{Invariant, check_confined};
pub use list::{length_choices, starts_at_positions};
pub use logic::params_read;
pub use mexer_claim::{Claim, Goal, Rule, Valuation};
pub use mexer_referee::{Attempt, Failure, Flaw, Referee, Refutation, Unknown, small_positions};
pub use obligation::Obligation;
pub use partial::{LengthSlices, ParamSlices, PartialTheorem, starts_within};
pub use period::OneHeap;
pub use readable::{all_scalars, is_scalar, require_readable};
pub use strategy::{Case, check_strategy};
pub use theorem::{JudgeRule, Theorem, Verdict};
pub use tree::changes_tree;
