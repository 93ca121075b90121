//! Proofs for games over a fixed number of integers, by automata over their digits.
//!
//! The rules become a [`Game`] of formulas, the claim gives its obligations, and each is decided
//! for integers of any size. A model of a failed obligation is replayed by the reference evaluator.

mod claimed;
mod game;
mod measure;
mod obligation;

use mexer_automata::Assignment;
use mexer_lang::{Budget, Expr, Formula, Move, Outcome, Position, Rules, Value};

pub(crate) use claimed::{Claimed, numeration, surely_losing};
pub(crate) use game::{Branch, Game, Part, is_fixed, may_change};
pub(crate) use obligation::{Breach, Cause, Obligation};

use crate::logic::{Lowered, Symbolic, Translator};
use crate::referee::Referee;
use crate::verdict::{Attempt, Failure};
use crate::{Certificate, Claim, Flaw, Hints, Measure, Method, Refutation, Rule, Theorem, Unknown};

/// The most divisors of a certificate.
const MOST_DIVISORS: usize = 3;

/// A game and a claim, translated.
pub(crate) struct Problem<'a> {
    pub t: Translator<'a>,
    pub game: Game,
    pub claimed: Claimed,
    claim: &'a Claim,
}

/// A move at which a measure fails.
pub(crate) struct Rise {
    pub from: Position,
    pub played: Move,
}

/// Verifies the claim, then each measure that `propose` gives until one falls. It is told where
/// the last one failed, if that is known.
pub(crate) fn verify(
    rules: &Rules,
    claim: &Claim,
    hints: &Hints,
    budget: &Budget,
    mut propose: impl FnMut(Option<Rise>) -> Option<Measure>,
) -> Attempt<Theorem> {
    let mut problem = Problem::new(rules, claim, hints, budget)?;
    problem.claimed.condense(&problem.t);
    let obligations = problem.game.obligations(&mut problem.t, &problem.claimed)?;
    // A position without a winning move refutes a losing set only if it cannot be drawn.
    let mut doubt = None;
    for breach in obligations.iter().flat_map(|obligation| &obligation.breaches) {
        if let Some(model) = problem.t.satisfy(&breach.formula)? {
            doubt = Some(problem.confirm(&breach.cause, &model)?);
            break;
        }
    }
    let mut rise = None;
    while let Some(measure) = propose(rise.take()) {
        let ends = match problem.try_measure(&measure)? {
            Ok(statement) => statement,
            Err(failed) => {
                rise = failed;
                continue;
            }
        };
        let no_draws = matches!(measure, Measure::Falls(_))
            && rules.endings.iter().all(|ending| ending.outcome != Outcome::Draw);
        match doubt {
            Some(refutation) if no_draws => return Err(refutation.into()),
            Some(_) => break,
            None => {}
        }
        let summarised = "Each recursive helper ends, and equals an automaton.";
        let lemma = (!hints.summaries.is_empty()).then(|| summarised.into());
        let steps = lemma
            .into_iter()
            .chain(obligations.into_iter().map(|obligation| obligation.statement))
            .chain([ends]);
        let method = Method::Digits(hints.clone());
        let certificate = Certificate { claim: claim.clone(), measure, method };
        return Ok(Theorem::new(rules, certificate, steps.collect()));
    }
    budget.check()?;
    Err(doubt.map_or(Unknown::NoMeasure, |doubt| doubt.unless_drawn(rules)).into())
}

impl<'a> Problem<'a> {
    pub fn new(
        rules: &'a Rules,
        claim: &'a Claim,
        hints: &Hints,
        budget: &'a Budget,
    ) -> Lowered<Self> {
        let Hints { divisors, summaries } = hints;
        if divisors.len() > MOST_DIVISORS {
            return Err(Unknown::Invalid(format!("there are more than {MOST_DIVISORS} divisors")));
        }
        let read = |text: &String| match Formula::function(rules, text, &[]) {
            Ok(divisor) => Ok(divisor.expr().clone()),
            Err(error) => Err(Unknown::Invalid(format!("a divisor cannot be read: {error}"))),
        };
        let divisors = divisors.iter().map(read).collect::<Lowered<Vec<Expr>>>()?;
        let mut t = Translator::new(rules, budget, numeration(claim));
        let game = Game::new(&mut t, &divisors)?;
        if let (Some(Rule::Formula(formula)), [_, ..]) = (claim.rules().next(), &summaries[..]) {
            let automata: Vec<_> =
                summaries.iter().map(|s| (s.helper, s.automaton.clone().into())).collect();
            t.summarise(formula.helpers(), &automata, &game.terms)?;
        }
        let claimed = Claimed::new(&mut t, &game, claim)?;
        Ok(Self { t, game, claimed, claim })
    }

    fn referee(&self) -> Referee<'a> {
        Referee::new(self.t.rules(), self.claim, self.t.budget())
    }

    /// The measure's statement if it holds, and otherwise any move that shows why not.
    fn try_measure(&mut self, measure: &Measure) -> Lowered<Result<String, Option<Rise>>> {
        let obligation = match self.game.of_measure(&mut self.t, &self.claimed, measure) {
            Err(Unknown::Outside(_)) => {
                self.t.take_faults();
                return Ok(Err(None));
            }
            obligation => obligation?,
        };
        for Breach { formula, cause } in &obligation.breaches {
            let Some(model) = self.t.satisfy(formula)? else { continue };
            let Cause::Move(branch) = cause else { return Ok(Err(None)) };
            let from = self.game.position(&self.t, &model)?;
            let played = self.replay(&from, &self.game.branches[*branch], &model).ok();
            return Ok(Err(played.map(|played| Rise { from, played })));
        }
        Ok(Ok(obligation.statement))
    }

    /// The move of a branch in a model, as the reference evaluator makes it.
    pub fn replay(&self, from: &Position, branch: &Branch, model: &Assignment) -> Lowered<Move> {
        let choice = branch.choice.iter().map(|value| self.read(value, model));
        let choice = choice.collect::<Lowered<Vec<_>>>()?;
        self.referee().play(from, branch.rule, &choice)
    }

    fn read(&self, value: &Symbolic, model: &Assignment) -> Lowered<Value> {
        Ok(match value {
            Symbolic::Int(term) => Value::int(self.t.read(term, model)?),
            Symbolic::Bool(formula) => Value::Bool(self.t.holds(formula, model)?),
            Symbolic::List(_) => {
                let items = value.items()?;
                Value::List(
                    items.iter().map(|item| self.read(item, model)).collect::<Lowered<_>>()?,
                )
            }
        })
    }

    /// What a model of a breach shows. `Ok` is a refutation that stands only if there are no draws.
    fn confirm(&self, cause: &Cause, model: &Assignment) -> Result<Refutation, Failure> {
        let position = self.game.position(&self.t, model)?;
        let mut referee = self.referee();
        let (rules, is_losing_claim) = (self.t.rules(), matches!(self.claim, Claim::Losing { .. }));
        let unreached = match cause {
            Cause::Fault => return Err(referee.fault_at(position).into()),
            Cause::Position => None,
            Cause::Move(branch) => {
                let played = self.replay(&position, &self.game.branches[*branch], model)?;
                referee.judge_move(&position, played)?;
                None
            }
            // A losing set does not tell the outcome of every sum, so this may be no flaw.
            Cause::NoMoveTo(_) if is_losing_claim && rules.splits() => None,
            Cause::NoMoveTo(outcome) => Some(Flaw::NoMoveTo(*outcome)),
            Cause::Misses(value) => Some(Flaw::MissesValue(self.t.read(value, model)?.into())),
        };
        referee.confirm(position, unreached)
    }
}
