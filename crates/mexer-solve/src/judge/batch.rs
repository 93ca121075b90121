//! Answering all the tests at hand, solving the game at most once.

use std::time::Duration;

use mexer_lang::{Budget, EvalError, Evaluator, Outcome, Rules};

use super::{Judge, Method, Test};
use crate::solve::{Answer, Goal, race};
use crate::{Error, Status};

/// Samples and other small tests need no rule at all.
const FIRST_SEARCH: Duration = Duration::from_millis(15);
/// The work spent on the constraints, and again on the starts, of all tests together.
const CHECKING_STEPS: u64 = 1_500_000;

/// The outcomes of some tests.
#[derive(Clone, Debug)]
pub struct Verdicts {
    /// For the first player, one for each test.
    pub outcomes: Vec<Outcome>,
    /// The trust in the least certain of them.
    pub status: Status,
    /// The rule that was used, unless exact search settled every test.
    pub rule: Option<Answer>,
}

/// Checks, as far as a small budget goes, that each test starts a game. Returns the number of the
/// first test that breaks the constraints, and the part that it breaks.
pub fn check_tests(
    rules: &Rules,
    tests: &[Test],
    budget: &Budget,
) -> Result<Option<(usize, String)>, Error> {
    let mut evaluator = Evaluator::new(rules, budget);
    evaluator.allow_steps(CHECKING_STEPS);
    for (test, number) in tests.iter().zip(1..) {
        match evaluator.start(test) {
            Err(fault @ EvalError::Fault(_)) => {
                return Err(Error::from(fault).context(format!("in test {number}")));
            }
            Err(_) => break,
            Ok(_) => {}
        }
    }
    evaluator.allow_steps(CHECKING_STEPS);
    for (test, number) in tests.iter().zip(1..) {
        match evaluator.broken_constraint(test) {
            Ok(None) => {}
            Ok(Some(part)) => return Ok(Some((number, format!("`{part}` is false")))),
            Err(EvalError::Fault(error)) => return Ok(Some((number, error.message().into()))),
            Err(_) => break,
        }
    }
    Ok(None)
}

/// An exact search of the tests in order, which can be paused and resumed.
struct Search<'a> {
    judge: Judge<'a>,
    tests: &'a [Test],
    outcomes: Vec<Outcome>,
}

impl Search<'_> {
    fn run(&mut self, budget: &Budget) -> Result<(), Error> {
        for test in &self.tests[self.outcomes.len()..] {
            budget.check()?;
            self.outcomes.push(self.judge.outcome(test, budget)?);
        }
        Ok(())
    }

    fn verdicts(self) -> Verdicts {
        Verdicts { outcomes: self.outcomes, status: self.judge.searched_status(), rule: None }
    }
}

/// Answers by exact search where that is quick, and otherwise by a rule. `budget` is for
/// searching; applying a rule that has been found is limited only by `untimed`.
pub fn answer_tests(
    rules: &Rules,
    tests: &[Test],
    budget: &Budget,
    untimed: &Budget,
    report: &dyn Fn(&str),
) -> Result<Verdicts, Error> {
    let mut search =
        Search { judge: Judge::new(rules, Method::Search), tests, outcomes: Vec::new() };
    if search.run(&budget.capped(FIRST_SEARCH)).is_ok() {
        return Ok(search.verdicts());
    }
    let findings =
        race(rules, Goal::Judge, budget, report, &mut |budget| search.run(budget).is_ok());
    // The study may have met an error at a position that no test reaches.
    if search.outcomes.len() == tests.len() {
        return Ok(search.verdicts());
    }
    let findings = findings?;
    let by_rule = findings.answerer.filter(|found| !matches!(found.method, Method::Search));
    let Some(answerer) = by_rule else {
        report("searching the tests exactly");
        let covered = findings.judge.as_ref().is_some_and(|judge| judge.status == Status::Computed);
        // Where search is known to end soon, a study that ran late must not cost the answer.
        let grace = untimed.capped(
            budget.remaining().unwrap_or(Duration::MAX).max(Duration::from_secs(if covered {
                2
            } else {
                0
            })),
        );
        return match search.run(&grace) {
            Ok(()) => Ok(search.verdicts()),
            Err(error) if error.is_fault() => Err(error),
            Err(_) => {
                let reason = findings
                    .judge
                    .and_then(|judge| judge.reason)
                    .unwrap_or("there is no rule".into());
                let number = search.outcomes.len() + 1;
                Err(Error::unknown(format!(
                    "{reason}, and test {number} is too large for exact search"
                ))
                .hint("`mexer solve` shows what is known; `--time SECONDS` allows a longer search"))
            }
        };
    };
    let mut judge = Judge::new(rules, answerer.method);
    let outcomes =
        tests.iter().map(|test| judge.outcome(test, untimed)).collect::<Result<Vec<_>, _>>()?;
    if let Some(i) = search.outcomes.iter().zip(&outcomes).position(|(exact, ruled)| exact != ruled)
    {
        return Err(Error::unknown(format!(
            "the best rule found disagrees with exact search on test {}",
            i + 1
        )));
    }
    Ok(Verdicts { outcomes, status: answerer.answer.status, rule: Some(answerer.answer) })
}
