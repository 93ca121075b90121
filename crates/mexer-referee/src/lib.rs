//! Every verdict but `proved`: counterexamples, and the reasons why a claim stays unknown.
//!
//! No theorem depends on this crate. The checker asks the [`Referee`] before it starts, which can
//! only stop it, and after an obligation has failed, when no theorem can follow any more.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod failure;
mod referee;
mod small;

pub use failure::{Attempt, Failure, Flaw, Refutation, Unknown};
pub use referee::Referee;
pub use small::small_positions;
