//! Who wins one position or one sum of positions, and by which move.

mod bindings;
mod candidates;
mod moves;
mod progress;
mod question;

use std::ops::ControlFlow;
use std::time::Duration;

pub use bindings::{binding, bindings, split_pairs};
pub use bindings::{fix_params, plain};
use mexer_check::{Claim, Goal as Target};
use mexer_lang::{Budget, Evaluator, Int, Move, Outcome, Position, Rules};
use mexer_table::Solver;
pub use moves::find as find_move;
pub use question::parts;
pub use question::{move_name, question, spell, tuple};

use crate::solve::{Findings, Goal, Instance, Instances, Known, race};
use crate::{Error, Status, judge};

const FIRST_SEARCH: Duration = Duration::from_millis(15);

/// The budget for seeking a rule for a question that search has settled, or for trying a search on
/// one that a tested rule answers.
fn second_opinion(budget: &Budget) -> Budget {
    budget.share(1, 24).capped(Duration::from_secs(4))
}

/// The best move, as far as it is known.
#[derive(Clone, Debug)]
pub enum Best {
    /// This move, in the part at this index, wins; or keeps a draw.
    Play(usize, Move),
    /// The game is over, or every move loses.
    None,
    /// There is such a move, but it was not found within the budget.
    NotFound,
}

/// The answer to a question.
#[derive(Clone, Debug)]
pub struct Reply {
    /// For the player to move.
    pub outcome: Outcome,
    /// How far the whole reply can be trusted.
    pub status: Status,
    /// The Grundy value, if it is known as surely as the outcome.
    pub grundy: Option<Int>,
    /// What to play.
    pub best: Best,
    /// Whether play can go round in circles, and the move is only known to keep the win.
    pub may_circle: bool,
}

/// Answers questions about one game, from its rules where they are proved and otherwise by search.
pub struct Oracle<'a> {
    rules: &'a Rules,
    outcomes: Option<Known>,
    values: Option<Known>,
    solver: Solver,
    instances: Instances,
}

impl<'a> Oracle<'a> {
    /// An oracle that knows what a study has found.
    pub fn new(rules: &'a Rules, findings: &Findings) -> Self {
        Self::knowing(rules, findings.outcomes.clone(), findings.values.clone())
    }

    fn knowing(rules: &'a Rules, outcomes: Option<Known>, values: Option<Known>) -> Self {
        let (solver, instances) = (Solver::new(rules), Instances::default());
        Self { rules, outcomes, values, solver, instances }
    }

    /// An oracle that has studied the game as far as the sum of `parts` needs.
    pub fn prepared(
        rules: &'a Rules,
        parts: &[Position],
        budget: &Budget,
        report: &dyn Fn(&str),
    ) -> Result<Self, Error> {
        let mut oracle = Self::knowing(rules, None, None);
        let goal = if parts.len() == 1 { Goal::Positions } else { Goal::Sums };
        let findings = match oracle.search(parts, &budget.capped(FIRST_SEARCH)) {
            Ok(_) => {
                crate::solve::Study::new(rules, goal, &second_opinion(budget), report).run().ok()
            }
            Err(error) if error.is_fault() => return Err(error),
            Err(_) => Some(race(rules, goal, &budget.share(4, 5), report, &mut |budget| {
                oracle.instances.find(rules, parts, budget).is_some()
                    || oracle.search(parts, budget).is_ok()
            })?),
        };
        if let Some(findings) = findings {
            (oracle.outcomes, oracle.values) = (findings.outcomes, findings.values);
        }
        Ok(oracle)
    }

    /// Settles the sum of `parts`, which is most often one position.
    pub fn reply(&mut self, parts: &[Position], budget: &Budget) -> Result<Reply, Error> {
        let known = if parts.len() == 1 { &self.outcomes } else { &self.values }.clone();
        let Some(known) = known else {
            if let Some(reply) = self.by_instance(parts, budget) {
                return reply;
            }
            return self.by_search(parts, budget).map_err(|error| match error.is_unknown() {
                true => {
                    error.context("before a rule was found or exact search reached this position")
                }
                false => error,
            });
        };
        if known.theorem().is_none()
            && let Ok(reply) = self.by_search(parts, &second_opinion(budget))
        {
            return Ok(reply);
        }
        let mut reply = self.by_rule(&known, parts, budget)?;
        // One heap is usually a part of a sum, for which its value is worth a short search.
        let one_heap = self.rules.all_ints() && self.rules.position_variables().len() == 1;
        if let ([only], None, true) = (parts, &reply.grundy, one_heap) {
            reply.grundy = self.searched_value(only, &budget.capped(FIRST_SEARCH * 4)).ok();
        }
        Ok(reply)
    }

    /// By a rule for just the params of `parts`, if one can be proved.
    fn by_instance(&mut self, parts: &[Position], budget: &Budget) -> Option<Result<Reply, Error>> {
        let (Instance { rules, known }, own) = self.instances.find(self.rules, parts, budget)?;
        let values = matches!(known.claim, Claim::Grundy(_)).then(|| known.clone());
        let reply = Oracle::knowing(rules, None, values).by_rule(known, &own, budget);
        Some(reply.map(|mut reply| {
            if let Best::Play(_, played) = &mut reply.best {
                let params = &parts[0][..self.rules.param_count];
                played.to.iter_mut().for_each(|part| part.0 = [params, part].concat());
            }
            reply
        }))
    }

    fn by_rule(&self, known: &Known, parts: &[Position], budget: &Budget) -> Result<Reply, Error> {
        let mut evaluator = Evaluator::new(self.rules, budget);
        let values = match self
            .values
            .as_ref()
            .filter(|values| values.theorem().is_some() || known.theorem().is_none())
        {
            Some(values) => Some(
                parts
                    .iter()
                    .map(|part| values.rule().value(&mut evaluator, part))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            None => None,
        };
        let outcome = match parts {
            [only] => known.claim.outcome(&mut evaluator, only)?,
            _ => outcome_of(values.as_deref().unwrap_or_default()),
        };
        // A split is judged by the values of its parts, which a losing set does not give.
        let claim = match &self.values {
            Some(values) if self.rules.splits() => &values.claim,
            _ => &known.claim,
        };
        let rank = known.rank().filter(|_| outcome == Outcome::Win && parts.len() == 1);
        let nearer = rank.and_then(|rank| {
            progress::least_ranked(self.rules, claim, rank, &parts[0], &budget.share(1, 2))
        });
        let may_circle = rank.is_some() && nearer.is_none();
        let best = match (self.aim(parts, outcome, values.as_deref(), budget)?, nearer) {
            (Some((index, _)), Some(played)) => Best::Play(index, played),
            (Some((index, target)), None) => {
                moves::find(self.rules, claim, &parts[index], &target, budget)?
                    .map_or(Best::NotFound, |played| Best::Play(index, played))
            }
            (None, _) => Best::None,
        };
        let (status, grundy) = (known.status(), values.as_deref().map(total));
        Ok(Reply { outcome, status, grundy, best, may_circle })
    }

    /// The part to move in and what to reach there, unless there is nothing to play for.
    fn aim(
        &self,
        parts: &[Position],
        outcome: Outcome,
        values: Option<&[Int]>,
        budget: &Budget,
    ) -> Result<Option<(usize, Target)>, Error> {
        let mut evaluator = Evaluator::new(self.rules, budget);
        Ok(match (parts, outcome) {
            (_, Outcome::Lose) => None,
            ([only], _) if evaluator.ending(only)?.is_some() => None,
            ([only], _) if self.rules.misere && is_stuck(&mut evaluator, only) => None,
            ([_], Outcome::Win) => Some((0, Target::Losing)),
            ([_], Outcome::Draw) => Some((0, Target::Drawn)),
            _ => values.and_then(|values| {
                let total = total(values);
                let index = values.iter().position(|value| (value ^ &total) < *value)?;
                Some((index, Target::Value(&values[index] ^ &total)))
            }),
        })
    }

    /// The outcome, and the Grundy values if they are needed.
    fn search(
        &mut self,
        parts: &[Position],
        budget: &Budget,
    ) -> Result<(Outcome, Option<Vec<Int>>), Error> {
        if let [only] = parts {
            return Ok((self.solver.outcome(only, budget)?, None));
        }
        let values = parts
            .iter()
            .map(|part| self.searched_value(part, budget))
            .collect::<Result<Vec<_>, _>>()?;
        Ok((outcome_of(&values), Some(values)))
    }

    fn searched_value(&mut self, part: &Position, budget: &Budget) -> Result<Int, Error> {
        let value = self.solver.grundy(part, budget)?;
        value.map(|value| value.0.into()).ok_or_else(|| judge::no_grundy_value(self.rules, part))
    }

    fn by_search(&mut self, parts: &[Position], budget: &Budget) -> Result<Reply, Error> {
        let (outcome, values) = self.search(parts, budget)?;
        let best = match self.aim(parts, outcome, values.as_deref(), budget)? {
            Some((index, target)) => self
                .searched_move(&parts[index], &target, budget)?
                .map_or(Best::NotFound, |played| Best::Play(index, played)),
            None => Best::None,
        };
        let grundy = match values {
            Some(values) => Ok(Some(total(&values))),
            None => (self.solver.grundy(&parts[0], &budget.capped(FIRST_SEARCH * 4)))
                .map(|value| value.map(|value| value.0.into())),
        };
        let circles = matches!(grundy, Ok(None)) && self.rules.normal_play();
        let grundy = grundy.ok().flatten();
        // A Grundy value shows that every play ends.
        let in_doubt = outcome == Outcome::Win && grundy.is_none() && !self.rules.splits();
        let patience = if circles { budget.share(1, 2) } else { second_opinion(budget) };
        let nearer = in_doubt.then(|| progress::quickest(&mut self.solver, &parts[0], &patience));
        let may_circle = circles && matches!(nearer, Some(None));
        let best = nearer.flatten().map_or(best, |played| Best::Play(0, played));
        Ok(Reply { outcome, status: Status::Computed, grundy, best, may_circle })
    }

    fn searched_move(
        &mut self,
        position: &Position,
        target: &Target,
        budget: &Budget,
    ) -> Result<Option<Move>, Error> {
        let found = Evaluator::new(self.rules, budget).for_each_move(position, |next| {
            let reached = match (target, &next.to[..]) {
                (Target::Value(wanted), parts) => {
                    let values = parts
                        .iter()
                        .map(|part| self.searched_value(part, budget))
                        .collect::<Result<Vec<_>, _>>();
                    values.map(|values| total(&values) == *wanted)
                }
                (Target::Drawn, parts) => {
                    self.search(parts, budget).map(|found| found.0 == Outcome::Draw)
                }
                (Target::Losing, parts) => {
                    self.search(parts, budget).map(|found| found.0 == Outcome::Lose)
                }
            };
            reached
                .map(|reached| reached.then_some(next))
                .transpose()
                .map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        match found.map_err(Error::from).and_then(Option::transpose) {
            Err(error) if error.is_unknown() => Ok(None),
            other => other,
        }
    }
}

fn is_stuck(evaluator: &mut Evaluator<'_>, position: &Position) -> bool {
    evaluator.allow_steps(1_000_000);
    matches!(evaluator.for_each_move(position, |_| ControlFlow::Break(())), Ok(None))
}

fn total(values: &[Int]) -> Int {
    values.iter().fold(Int::ZERO, |total, value| &total ^ value)
}

fn outcome_of(values: &[Int]) -> Outcome {
    if total(values).is_zero() { Outcome::Lose } else { Outcome::Win }
}

/// Whether, by the claim, a move to these parts reaches the target.
fn reaches(
    claim: &Claim,
    evaluator: &mut Evaluator<'_>,
    parts: &[Position],
    target: &Target,
) -> Result<bool, mexer_lang::EvalError> {
    Ok(match (claim, parts, target) {
        (Claim::Grundy(rule), _, _) => {
            let sum = rule.total(evaluator, parts)?;
            match target {
                Target::Value(wanted) => sum == *wanted,
                Target::Losing => sum.is_zero(),
                Target::Drawn => false,
            }
        }
        (_, [], Target::Losing) => true,
        (_, [only], Target::Losing) => claim.outcome(evaluator, only)? == Outcome::Lose,
        (_, [only], Target::Drawn) => claim.outcome(evaluator, only)? == Outcome::Draw,
        _ => false,
    })
}
