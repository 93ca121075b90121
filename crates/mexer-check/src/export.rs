//! A claim's losing set as an automaton, for other tools.

use mexer_automata::Automaton;
use mexer_lang::{Budget, Rules};

use crate::check::require_claim;
use crate::digits::{Claimed, Game, numeration};
use crate::logic::Translator;
use crate::{Claim, Unknown};

/// The minimal automaton of the positions that the claim calls losing, with one track for each
/// variable of the rules. This proves nothing.
pub fn losing_automaton(
    rules: &Rules,
    claim: &Claim,
    budget: &Budget,
) -> Result<Automaton, Unknown> {
    require_claim(rules, claim)?;
    let mut t = Translator::new(rules, budget, numeration(claim));
    let game = Game::positions(&mut t, &[])?;
    let losing = Claimed::new(&mut t, &game, claim)?.losing(&mut t)?;
    let tracks: Vec<_> = game.here.iter().flat_map(|fresh| fresh.vars.clone()).collect();
    t.compile(&(game.valid & losing), &tracks)
}
