//! From tables of a game to candidate formulas, automata and periods.

mod answer;
pub mod automaton;
mod evidence;
mod fragment;
mod gates;
mod guesser;
mod landmarks;
mod methods;
pub mod search;
pub mod strategy;

pub use answer::{Advice, Guess, Miss, Nearest, Target, Tested};
pub use guesser::{Guesser, test};
