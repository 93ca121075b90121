//! Proofs and losing sets, as text for other tools. Nothing here proves anything.

mod automaton;
mod smtlib;

use mexer_automata::Automaton;
use mexer_check::{Claim, Encoding, Hints, Unknown};
use mexer_lang::{Budget, Rules};

pub use automaton::{dot, walnut};
pub use smtlib::smtlib;

/// The minimal automaton of the positions that the claim calls losing, with one track for each
/// variable of the rules.
pub fn losing_automaton(
    rules: &Rules,
    claim: &Claim,
    budget: &Budget,
) -> Result<Automaton, Unknown> {
    // The moves do not matter, and may be outside the logic.
    let mut positions = rules.clone();
    (positions.moves, positions.endings) = Default::default();
    Encoding::new(&positions, claim, &Hints::default(), budget)?.losing()
}
