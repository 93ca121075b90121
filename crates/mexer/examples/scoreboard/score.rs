//! One game through `judge` and through `solve`, as the commands run it.

use std::time::{Duration, Instant};

use mexer::judge::{Test, answer_tests, read_tests};
use mexer::solve::{Answer, Findings, Goal, Study};
use mexer::{Error, Status};
use mexer_input::{Generator, Scale};
use mexer_lang::{Budget, Evaluator, Outcome, Value};

use crate::facts::Game;

/// The work allowed to a known rule on a full-length test, since some are quadratic.
const REFERENCE_STEPS: u64 = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Accepted,
    Wrong,
    NoAnswer,
}

impl Grade {
    pub fn word(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Wrong => "WRONG",
            Self::NoAnswer => "no answer",
        }
    }
}

pub struct Judged {
    pub grade: Grade,
    pub status: Status,
    pub time: Duration,
    pub note: String,
}

pub struct Solved {
    pub losing: Status,
    pub grundy: Status,
    /// The status of a rule that is wrong at a known position.
    pub wrong: Option<Status>,
    pub time: Duration,
    pub note: String,
}

fn describe(answer: &Answer) -> String {
    let formula = answer.formula.as_ref().or(answer.tested_formula.as_ref());
    let parts = formula.map(|formula| [&[formula.to_string()], formula.defs()].concat().join("; "));
    parts
        .into_iter()
        .chain(answer.automaton.clone())
        .chain(answer.reason.clone())
        .collect::<Vec<_>>()
        .join(" | ")
}

/// A test at the limits, and whether the second player wins it by the known rule.
fn full_test(game: &Game, budget: &Budget) -> Option<(Test, Option<bool>)> {
    let test = Generator::new(&game.rules, 1).ok()?.test(&Scale::limits(), budget)?;
    let mut evaluator = Evaluator::new(&game.rules, budget);
    evaluator.allow_steps(REFERENCE_STEPS);
    let second_wins = game.judge_rule().and_then(|rule| evaluator.holds(&rule, &test).ok());
    Some((test, second_wins))
}

/// `None` for a game without tests.
pub fn judge(game: &Game, time: Duration, full: bool) -> Option<Judged> {
    let files = Some(game.tests()).filter(|files| !files.is_empty())?;
    let (full, second_wins) = full.then(|| full_test(game, &Budget::new(time))).flatten().unzip();
    let (started, budget) = (Instant::now(), Budget::new(time));
    let answer = || -> Result<_, Error> {
        let tests = files
            .iter()
            .map(|file| read_tests(&game.rules, file.0, &budget))
            .collect::<Result<Vec<_>, _>>()?;
        let tests: Vec<Test> = tests.into_iter().flatten().chain(full).collect();
        answer_tests(&game.rules, &tests, &budget, &Budget::new(time * 2), &|_| {})
    };
    let (grade, status, note) = match answer() {
        Err(error) => (Grade::NoAnswer, Status::Unknown, error.to_string()),
        Ok(verdicts) => {
            let mut outcomes = verdicts.outcomes.iter();
            let mut lines = files.iter().flat_map(|file| file.1.lines());
            let right = lines.all(|line| {
                outcomes.next().is_some_and(|&outcome| game.rules.output.of(outcome) == line)
            }) && second_wins
                .flatten()
                .is_none_or(|lost| (outcomes.next() == Some(&Outcome::Lose)) == lost);
            (
                if right { Grade::Accepted } else { Grade::Wrong },
                verdicts.status,
                verdicts.rule.as_ref().map(describe).unwrap_or_default(),
            )
        }
    };
    Some(Judged { grade, status, time: started.elapsed(), note })
}

pub fn solve(game: &Game, time: Duration) -> Solved {
    let started = Instant::now();
    let findings = Study::new(&game.rules, Goal::Everything, &Budget::new(time), &|_| {}).run();
    let time = started.elapsed();
    match findings {
        Err(error) => Solved {
            losing: Status::Unknown,
            grundy: Status::Unknown,
            wrong: None,
            time,
            note: error.to_string(),
        },
        Ok(findings) => {
            let note =
                format!("{}  ||  {}", describe(&findings.losing), describe(&findings.grundy));
            Solved {
                losing: findings.losing.status,
                grundy: findings.grundy.status,
                wrong: wrong(game, &findings),
                time,
                note,
            }
        }
    }
}

fn wrong(game: &Game, findings: &Findings) -> Option<Status> {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(&game.rules, &budget);
    game.points().find_map(|point| {
        let outcomes = findings.outcomes.as_ref().filter(|known| {
            !known
                .claim
                .outcome(&mut evaluator, &point.position)
                .is_ok_and(|outcome| outcome.to_string() == point.outcome)
        });
        let values = findings.values.as_ref().filter(|known| {
            point.grundy.is_some()
                && known.rule().value(&mut evaluator, &point.position).ok().map(Value::Int)
                    != point.grundy
        });
        outcomes.or(values).map(|known| known.status())
    })
}
