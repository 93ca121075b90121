//! Answering tests in the judge's format.

mod batch;

use std::time::Duration;

pub use batch::{Verdicts, answer_tests, check_tests};
use mexer_check::{Claim, Rule};
pub use mexer_emit::Method;
pub use mexer_input::{Test, input_of, read_tests, write_tests};
use mexer_lang::{Budget, EvalError, Evaluator, Int, Nimber, Outcome, Position, Rules, Value};
use mexer_table::Solver;
use rayon::prelude::*;

use crate::solve::Instances;
use crate::{Error, Status};

const PARTS_PER_TASK: usize = 4096;
/// Enough for a large start from which few positions can be reached.
const QUICK_SEARCH: Duration = Duration::from_millis(2);

/// Answers the tests of one game. What a search has settled is kept for later tests.
pub struct Judge<'a> {
    rules: &'a Rules,
    method: Method,
    solver: Option<Solver>,
    instances: Instances,
}

impl<'a> Judge<'a> {
    /// A judge that trusts `method`.
    pub fn new(rules: &'a Rules, method: Method) -> Self {
        Self { rules, method, solver: None, instances: Instances::default() }
    }

    /// The outcome for the first player.
    pub fn outcome(&mut self, test: &[Value], budget: &Budget) -> Result<Outcome, Error> {
        let mut evaluator = Evaluator::new(self.rules, budget);
        match &self.method {
            Method::Fields { second_wins, drawn } => Ok(match drawn {
                _ if evaluator.holds(second_wins, test)? => Outcome::Lose,
                Some(drawn) if evaluator.holds(drawn, test)? => Outcome::Draw,
                _ => Outcome::Win,
            }),
            Method::Claim(claim) => claimed(self.rules, claim, &evaluator.start(test)?, budget),
            Method::Table(answers) => {
                let parts = evaluator.start(test)?;
                answers.outcome(&parts).map_or_else(|| self.exact(&parts, budget), Ok)
            }
            Method::Search => self.exact(&evaluator.start(test)?, budget),
        }
    }

    /// The status of the answers that [`Method::Search`] has given.
    pub fn searched_status(&self) -> Status {
        if self.instances.is_empty() { Status::Computed } else { Status::Proved }
    }

    /// Searches. If the start is out of reach, a rule for just its params may be proved instead.
    fn exact(&mut self, parts: &[Position], budget: &Budget) -> Result<Outcome, Error> {
        if Instances::may_help(self.rules, parts) {
            match self.search(parts, &budget.capped(QUICK_SEARCH)) {
                Err(error) if error.is_unknown() => {}
                settled => return settled,
            }
            if let Some((instance, parts)) = self.instances.find(self.rules, parts, budget) {
                return claimed(&instance.rules, &instance.known.claim, &parts, budget);
            }
        }
        self.search(parts, budget)
    }

    fn search(&mut self, parts: &[Position], budget: &Budget) -> Result<Outcome, Error> {
        let solver = self.solver.get_or_insert_with(|| Solver::new(self.rules));
        Ok(match parts {
            [only] => solver.outcome(only, budget)?,
            _ => losing_if(searched_total(self.rules, solver, parts, budget)? == Nimber(0)),
        })
    }
}

fn losing_if(is_zero: bool) -> Outcome {
    if is_zero { Outcome::Lose } else { Outcome::Win }
}

/// The outcome of the sum of `parts`, by a rule.
fn claimed(
    rules: &Rules,
    claim: &Claim,
    parts: &[Position],
    budget: &Budget,
) -> Result<Outcome, Error> {
    match (claim, parts) {
        (Claim::Grundy(values), _) => {
            Ok(losing_if(claimed_total(rules, values, parts, budget)?.is_zero()))
        }
        (_, [only]) => Ok(claim.outcome(&mut Evaluator::new(rules, budget), only)?),
        _ => Err(Error::unknown("a sum of games needs Grundy values")),
    }
}

/// The Grundy value of a sum, by a rule.
fn claimed_total(
    rules: &Rules,
    values: &Rule,
    parts: &[Position],
    budget: &Budget,
) -> Result<Int, EvalError> {
    let total = |parts: &[Position]| values.total(&mut Evaluator::new(rules, budget), parts);
    if parts.len() <= PARTS_PER_TASK {
        return total(parts);
    }
    parts.par_chunks(PARTS_PER_TASK).map(total).try_reduce(|| Int::ZERO, |a, b| Ok(&a ^ &b))
}

/// The Grundy value of a sum, by exact search.
fn searched_total(
    rules: &Rules,
    solver: &mut Solver,
    parts: &[Position],
    budget: &Budget,
) -> Result<Nimber, Error> {
    parts.iter().try_fold(Nimber(0), |total, part| match solver.grundy(part, budget)? {
        Some(value) => Ok(total ^ value),
        None => Err(no_grundy_value(rules, part)),
    })
}

/// The error for a part of a sum from which play need not end.
pub fn no_grundy_value(rules: &Rules, part: &Position) -> Error {
    Error::invalid(format!(
        "a sum needs Grundy values, but play need not end from {}",
        rules.describe(part)
    ))
}
