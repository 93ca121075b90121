//! The obligation of a measure.

use mexer_automata::Formula;

use super::game::may_change;
use super::obligation::Obligation;
use super::{Claimed, Game};
use crate::logic::{Lowered, Term, Translator};
use crate::{Measure, Unknown};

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

impl Game {
    /// The obligation of a measure, whose first breach is a run-time error in it.
    pub fn of_measure(
        &self,
        t: &mut Translator<'_>,
        claimed: &Claimed,
        measure: &Measure,
    ) -> Lowered<Obligation> {
        let (statement, breaches) = match (measure, claimed) {
            (Measure::Falls(functions), _) => {
                let rises = self.bad_moves(t, &Formula::constant(true), |t, branch| {
                    t.assuming(&(self.live.clone() & branch.legal.clone()), |t| {
                        let mut each = Vec::new();
                        for part in &branch.parts {
                            each.push(falls(t, functions, &self.terms, &part.terms)?);
                        }
                        for run in &branch.runs {
                            let member = run.member.clone() & run.part.meets(&self.valid);
                            let falls = t.assuming(&member, |t| {
                                falls(t, functions, &self.terms, &run.part.terms)
                            });
                            each.push(run.all(falls?));
                        }
                        Ok(!Formula::and(each))
                    })
                })?;
                (format!("The measure {measure} falls with every move, so every play ends."), rises)
            }
            (Measure::Rank(functions), Claimed::Outcomes { losing, .. }) if !t.rules().splits() => {
                let statement = format!(
                    "Each move from a losing position has a reply that leads to another, \
                     where the rank {measure} is lower. So the win is reached."
                );
                (statement, self.without_reply(t, losing, functions)?)
            }
            (Measure::Rank(_), _) => {
                let reason = "Grundy values and splits need a measure that falls with every move";
                return Err(Unknown::Invalid(reason.into()));
            }
        };
        let mut obligation = Obligation::no_faults(t, &statement);
        obligation.breaches.extend(breaches);
        Ok(obligation)
    }

    /// The moves from a losing position after which play goes on, and no reply lowers the rank.
    fn without_reply(
        &self,
        t: &mut Translator<'_>,
        losing: &Formula,
        rank: &Functions,
    ) -> Lowered<Vec<super::Breach>> {
        let rules = t.rules();
        let (origin, _) = self.other(t, (0..self.terms.len()).filter(|&v| may_change(rules, v)))?;
        let known = origin.meets(&self.valid) & self.live.clone();
        let replies = self.some_move(t, |t, reply| {
            let each = reply.parts.iter().map(|part| {
                let lower = t.assuming(&(known.clone() & reply.legal.clone()), |t| {
                    falls(t, rank, &origin.terms, &part.terms)
                });
                Ok(part.meets(losing) & lower?)
            });
            Ok(Formula::and(each.collect::<Lowered<Vec<_>>>()?))
        })?;
        let unanswered = self.live.clone() & self.can_move() & !replies;
        let back =
            origin.renaming.iter().filter_map(|(&old, new)| Some((new.as_var()?, old.into())));
        let back: Vec<_> = back.collect();
        self.bad_moves(t, losing, |_, branch| {
            let mut renaming: std::collections::BTreeMap<_, _> = back.iter().cloned().collect();
            renaming.extend(branch.parts.iter().flat_map(|part| part.renaming.clone()));
            Ok(unanswered.substitute(&renaming))
        })
    }
}
