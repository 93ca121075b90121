//! Guesses measures from sample moves.

mod gaps;
mod integers;
mod lists;

pub(crate) use integers::Measures;
pub(crate) use lists::of_lists;
