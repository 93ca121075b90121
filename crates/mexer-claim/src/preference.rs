//! Which outcomes a player prefers, and so what the outcome of a position says of its moves.

use mexer_lang::Outcome;

/// The outcomes, the best first.
pub const PREFERRED: [Outcome; 3] = [Outcome::Win, Outcome::Draw, Outcome::Lose];

/// What a move to a position with this outcome is worth to the mover. Only here is it assumed that
/// the turn passes to the other player.
fn worth(to: Outcome) -> Outcome {
    match to {
        Outcome::Win => Outcome::Lose,
        Outcome::Lose => Outcome::Win,
        Outcome::Draw => Outcome::Draw,
    }
}

/// The outcome of best play, given which outcomes the moves lead to. `None` without a move.
pub fn best(leads_to: impl Fn(Outcome) -> bool) -> Option<Outcome> {
    PREFERRED.into_iter().find(|&outcome| leads_to(worth(outcome)))
}

/// Whether a move to `to` is better than a position with the outcome `from` can have.
pub fn is_too_good(from: Outcome, to: Outcome) -> bool {
    PREFERRED.into_iter().take_while(|&better| better != from).any(|better| better == worth(to))
}

/// The outcome that some move must lead to, for a position to have this one.
pub fn needed(from: Outcome) -> Option<Outcome> {
    (from != Outcome::Lose).then(|| worth(from))
}
