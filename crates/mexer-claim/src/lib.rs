//! What mexer proves: a [`Claim`] about every position of a game.
//!
//! This crate is trusted: it says what a claim means.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod claim;
mod preference;

pub use claim::{Claim, Goal, Misfit, Rule, Valuation, require_formula};
pub use preference::{PREFERRED, best, is_too_good, needed};
