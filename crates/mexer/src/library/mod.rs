//! The public interface. It hides every type of the inner crates, which are free to change.

mod closure;
mod game;
mod results;
mod solution;
#[cfg(test)]
mod tests;

pub use closure::FnGame;
pub use game::Game;
pub use results::{Answer, Move, Outcome, Rule, Verdicts};
pub use solution::{Language, Solution};
