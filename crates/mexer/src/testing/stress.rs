//! Runs a program on ever larger tests, and shrinks the first input that it fails.

use std::collections::HashSet;
use std::mem::discriminant;
use std::time::Duration;

use mexer_input::Scale;
use mexer_lang::Outcome;

use super::format::{Format, size};
use super::sampler::{Sampler, weight};
use super::{Oracle, shrink};
use crate::judge::Test;
use crate::{Error, Status};

/// Where a file can hold many tests, it gets up to this many, with up to this many tokens.
const TESTS_PER_FILE: usize = 25;
const TOKENS_PER_FILE: usize = 1_000;
/// How many generations of each line of descent are tried.
const RUNGS: usize = 12;

/// What a program did with one input.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// What it printed.
    pub output: String,
    /// What it printed on stderr.
    pub errors: String,
    /// Why it did not end well, if it did not.
    pub fault: Option<Fault>,
}

/// How a program failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Its output is not the right one.
    Wrong,
    /// It ended in this way, such as `exit status: 1`.
    Crash(String),
    /// It did not end in time.
    Hang,
}

/// An input that a program fails.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// The trust in `expected`.
    pub status: Status,
    /// How it failed.
    pub fault: Fault,
    /// What it did.
    pub run: Run,
}

/// The result of a stress test.
#[derive(Clone, Debug)]
pub struct Report {
    /// How many tests the program passed.
    pub passed: usize,
    /// How many of those have an answer that is not certain.
    pub uncertain: usize,
    /// The smallest failure found.
    pub failure: Option<Failure>,
}

type Program<'p> = &'p mut dyn FnMut(&str) -> Result<Run, Error>;

/// Tries about `count` tests, small ones first. A failure is shrunk for up to `shrinking`.
pub fn stress(
    oracle: &mut Oracle<'_>,
    count: usize,
    seed: u64,
    shrinking: Duration,
    program: Program<'_>,
) -> Result<Report, Error> {
    let mut sampler = Sampler::new(oracle, seed)?;
    let mut report = Report { passed: 0, uncertain: 0, failure: None };
    let mut seen = HashSet::new();
    for stage in [small, large, full] {
        let mut tests = stage(&mut sampler, count);
        sampler.oracle.budget.check()?;
        tests.retain(|test| seen.insert(test.clone()));
        tests.sort_by_cached_key(|test| weight(test));
        let Sampler { oracle, format, .. } = &mut sampler;
        let answer = |test: Test| oracle.verdict(&test).map(|answer| (test, answer));
        let answered: Vec<_> = tests.into_iter().filter_map(answer).collect();
        for file in files(format, &answered) {
            if let Some(failure) = attempt(format, file, program)? {
                report.failure = Some(shrunk(oracle, format, file, failure, shrinking, program)?);
                return Ok(report);
            }
            report.passed += file.len();
            report.uncertain += file.iter().filter(|(_, answer)| !answer.1.is_certain()).count();
        }
    }
    if report.passed == 0 {
        return Err(Error::unknown(
            "no test was found that meets the constraints and can be answered",
        ));
    }
    Ok(report)
}

fn small(sampler: &mut Sampler<'_, '_>, count: usize) -> Vec<Test> {
    let share = if sampler.oracle.has_rule() { count.div_ceil(2) } else { count };
    let draw = |i: usize| {
        let wanted =
            [Outcome::Lose, Outcome::Win, Outcome::Lose, Outcome::Win, Outcome::Draw][i % 5];
        let grown = 1 + 8 * i / share;
        sampler.random(&Scale::new(grown * grown, grown), wanted)
    };
    (0..share).filter_map(draw).collect()
}

/// Corner cases, second-player wins of every size, and near misses of those.
fn large(sampler: &mut Sampler<'_, '_>, count: usize) -> Vec<Test> {
    let outcomes = [Outcome::Lose, Outcome::Win].into_iter().cycle().take(count / 10);
    let mut tests: Vec<_> = outcomes.filter_map(|wanted| sampler.corner(wanted)).collect();
    for _ in 0..(count / 5).div_ceil(RUNGS) {
        let line = sampler.lineage(false);
        for test in line.iter().rev().step_by(line.len().div_ceil(RUNGS).max(1)) {
            tests.extend(sampler.near(test, Outcome::Win));
            tests.push(test.clone());
        }
    }
    tests
}

fn full(sampler: &mut Sampler<'_, '_>, _: usize) -> Vec<Test> {
    let outcomes = if sampler.oracle.has_rule() { &[Outcome::Lose, Outcome::Win][..] } else { &[] };
    outcomes.iter().filter_map(|&wanted| sampler.full(wanted)).collect()
}

type Answered = (Test, (Outcome, Status));

fn files<'t>(format: &Format<'_>, tests: &'t [Answered]) -> impl Iterator<Item = &'t [Answered]> {
    let longest = tests.iter().map(|(test, _)| size(test)).max().unwrap_or(0).max(1);
    tests.chunks(if format.takes_many() {
        (TOKENS_PER_FILE / longest).clamp(1, TESTS_PER_FILE)
    } else {
        1
    })
}

/// Spaces at the ends of lines, and blank lines at the end, do not count.
fn attempt(
    format: &Format<'_>,
    file: &[Answered],
    program: Program<'_>,
) -> Result<Option<Failure>, Error> {
    let (tests, outcomes): (Vec<_>, Vec<_>) =
        file.iter().map(|(test, answer)| (test.clone(), answer.0)).unzip();
    let (input, expected) = format.file(&tests, &outcomes);
    let run = program(&input)?;
    let lines = |text: &str| {
        text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
    };
    let wrong = (lines(&run.output) != lines(&expected)).then_some(Fault::Wrong);
    let statuses = file.iter().map(|(_, answer)| answer.1);
    let status = statuses.min_by_key(|status| status.is_certain()).unwrap_or(Status::Computed);
    Ok(run.fault.clone().or(wrong).map(|fault| Failure { input, expected, status, fault, run }))
}

/// Takes the first smaller input that fails in the same way, until there is none.
fn shrunk(
    oracle: &mut Oracle<'_>,
    format: &Format<'_>,
    file: &[Answered],
    mut failure: Failure,
    time: Duration,
    program: Program<'_>,
) -> Result<Failure, Error> {
    let budget = oracle.budget.capped(time);
    let mut file = file.to_vec();
    'smaller: loop {
        let current = file.clone();
        let fewer = shrink::runs(current.len())
            .map(|run| shrink::without(&current, &run))
            .filter(|rest| !rest.is_empty());
        let edits = (0..current.len())
            .flat_map(|i| shrink::smaller(format, &current[i].0).map(move |test| (i, test)));
        let simpler = edits.take_while(|_| budget.check().is_ok()).filter_map(|(i, test)| {
            // A certain failure is worth more than a smaller one that rests on a guess.
            let answer = oracle
                .verdict(&test)
                .filter(|answer| answer.1.is_certain() || !current[i].1.1.is_certain())?;
            let mut edited = current.clone();
            edited[i] = (test, answer);
            Some(edited)
        });
        for candidate in fewer.chain(simpler).take_while(|_| budget.check().is_ok()) {
            let same = |next: &Failure| discriminant(&next.fault) == discriminant(&failure.fault);
            if let Some(next) = attempt(format, &candidate, program)?.filter(same) {
                (file, failure) = (candidate, next);
                continue 'smaller;
            }
        }
        return Ok(failure);
    }
}
