//! The obligation of a measure.

use mexer_automata::Formula;

use super::encode::{Question, Writer};
use super::game::{Game, may_change};
use crate::Measure;
use crate::logic::{Lowered, Term, Translator};
use crate::obligation::Encoder;

type Functions = [mexer_lang::Formula];

/// Whether the functions fall from one position to another.
fn falls(
    t: &mut Translator<'_>,
    functions: &Functions,
    from: &[Term],
    to: &[Term],
) -> Lowered<Formula> {
    let mut later_falls = Formula::constant(false);
    for function in functions.iter().rev() {
        let (before, after) = (Game::number(t, function, from)?, Game::number(t, function, to)?);
        let smaller = t.less(&after, &before)? & t.at_most(0, &before)?;
        later_falls = smaller | t.and_then(later_falls, |t| t.at_most(after, before))?;
    }
    Ok(later_falls)
}

impl Writer<'_, '_> {
    /// The run-time errors in a measure, and then the moves at which it fails.
    pub fn of_measure(&mut self, measure: &Measure) -> Lowered<Vec<Question>> {
        let rises = match measure {
            Measure::Falls(functions) => self.rises(functions)?,
            Measure::Rank(functions) => self.without_reply(functions)?,
        };
        Ok(self.faults().into_iter().chain(rises).collect())
    }

    /// The moves with a part to which the functions do not fall.
    fn rises(&mut self, functions: &Functions) -> Lowered<Vec<Question>> {
        let game = self.game;
        self.bad_moves(&Formula::constant(true), |t, branch| {
            t.assuming(&(game.live.clone() & branch.legal.clone()), |t| {
                let mut each = Vec::new();
                for part in &branch.parts {
                    each.push(falls(t, functions, &game.terms, &part.terms)?);
                }
                for run in &branch.runs {
                    let member = run.member.clone() & run.part.meets(&game.valid);
                    let falls =
                        t.assuming(&member, |t| falls(t, functions, &game.terms, &run.part.terms));
                    each.push(run.all(falls?));
                }
                Ok(!Formula::and(each))
            })
        })
    }

    /// The moves from a losing position after which play goes on, and no reply lowers the rank.
    fn without_reply(&mut self, rank: &Functions) -> Lowered<Vec<Question>> {
        let (game, rules) = (self.game, self.t.rules());
        let losing = &self.claimed.is(self.t, mexer_lang::Outcome::Lose)?;
        let changed = (0..game.terms.len()).filter(|&v| may_change(rules, v));
        let (origin, _) = game.other(self.t, changed)?;
        let known = origin.meets(&game.valid) & game.live.clone();
        let replies = self.some_move(|t, reply| {
            let each = reply.parts.iter().map(|part| {
                let lower = t.assuming(&(known.clone() & reply.legal.clone()), |t| {
                    falls(t, rank, &origin.terms, &part.terms)
                });
                Ok(part.meets(losing) & lower?)
            });
            Ok(Formula::and(each.collect::<Lowered<Vec<_>>>()?))
        })?;
        let unanswered = game.live.clone() & game.can_move() & !replies;
        let back =
            origin.renaming.iter().filter_map(|(&old, new)| Some((new.as_var()?, old.into())));
        let back: Vec<_> = back.collect();
        self.bad_moves(losing, |_, branch| {
            let mut renaming: std::collections::BTreeMap<_, _> = back.iter().cloned().collect();
            renaming.extend(branch.parts.iter().flat_map(|part| part.renaming.clone()));
            Ok(unanswered.substitute(&renaming))
        })
    }
}
