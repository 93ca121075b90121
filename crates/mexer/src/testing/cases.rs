//! A set of tests for a problem setter.

use std::collections::HashSet;

use mexer_input::Scale;
use mexer_lang::Outcome;

use super::Oracle;
use super::format::size;
use super::sampler::Sampler;
use crate::judge::Test;
use crate::{Error, Status};

/// Where a file can hold many tests, it gets up to this many, until it has this many tokens.
const TESTS_PER_FILE: usize = 10;
const TOKENS_PER_FILE: usize = 1_000;
/// How many repeats of earlier tests are drawn before a kind is taken to have no more.
const REPEATS: usize = 6;

/// One input file and its answers.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its number and its kind, such as `03-small`.
    pub name: String,
    /// The input.
    pub input: String,
    /// The right output.
    pub output: String,
    /// The outcome of each test for the first player, with the trust in it.
    pub answers: Vec<(Outcome, Status)>,
}

#[derive(Clone, Copy)]
enum Kind {
    Corner,
    Small,
    Medium,
    /// Large numbers in a short test: a second-player win, or a near miss of one.
    Large,
    Full,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Small, Self::Large, Self::Corner, Self::Full, Self::Medium];

    fn name(self) -> &'static str {
        match self {
            Self::Corner => "corner",
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Large => "large",
            Self::Full => "full",
        }
    }

    fn test(self, sampler: &mut Sampler<'_, '_>, wanted: Outcome) -> Option<Test> {
        match self {
            Self::Corner => sampler.corner(wanted),
            Self::Small => sampler.random(&Scale::new(12, 5), wanted),
            Self::Medium => sampler.random(&Scale::new(1_000, 50), wanted),
            Self::Large => {
                let bred = sampler.lineage(false).pop()?;
                if wanted == Outcome::Lose { Some(bred) } else { sampler.near(&bred, wanted) }
            }
            Self::Full => sampler.full(wanted),
        }
    }
}

/// Up to `count` files of distinct tests, in which each outcome is about as common as the others.
pub fn cases(oracle: &mut Oracle<'_>, count: usize, seed: u64) -> Result<Vec<Case>, Error> {
    let kinds = if oracle.has_rule() { &Kind::ALL[..] } else { &[Kind::Small, Kind::Corner] };
    let mut sampler = Sampler::new(oracle, seed)?;
    let mut outcomes = vec![Outcome::Lose, Outcome::Win];
    let drawn = sampler
        .random(&Scale::new(12, 5), Outcome::Draw)
        .and_then(|test| sampler.oracle.outcome(&test));
    outcomes.extend(drawn.filter(|&outcome| outcome == Outcome::Draw));
    let mut set = Set { sampler, outcomes, seen: HashSet::new() };
    let (mut cases, mut failures) = (Vec::new(), 0);
    for turn in 0.. {
        set.sampler.oracle.budget.check()?;
        if cases.len() == count || failures == kinds.len() * set.outcomes.len() {
            break;
        }
        let kind = kinds[turn / set.outcomes.len() % kinds.len()];
        let name =
            format!("{:0width$}-{}", cases.len() + 1, kind.name(), width = count.to_string().len());
        let case = set.case(name, kind, turn);
        failures = if case.is_some() { 0 } else { failures + 1 };
        cases.extend(case);
    }
    if cases.is_empty() {
        return Err(Error::unknown(
            "no test was found that meets the constraints and can be answered",
        ));
    }
    Ok(cases)
}

struct Set<'o, 'a> {
    sampler: Sampler<'o, 'a>,
    outcomes: Vec<Outcome>,
    seen: HashSet<Test>,
}

impl Set<'_, '_> {
    fn case(&mut self, name: String, kind: Kind, turn: usize) -> Option<Case> {
        let most = if self.sampler.format.takes_many() { TESTS_PER_FILE } else { 1 };
        let mut wanted: Vec<_> =
            self.outcomes.iter().cycle().skip(turn).take(most).copied().collect();
        // Answers that alternate could be printed without reading the input.
        fastrand::Rng::with_seed(turn as u64).shuffle(&mut wanted[1..]);
        let (mut tests, mut answers) = (Vec::<Test>::new(), Vec::new());
        for wanted in wanted {
            if tests.iter().map(|test| size(test)).sum::<usize>() >= TOKENS_PER_FILE {
                break;
            }
            let fresh = |_| {
                kind.test(&mut self.sampler, wanted).filter(|test| self.seen.insert(test.clone()))
            };
            let Some(test) = (0..REPEATS).find_map(fresh) else { continue };
            let Some(answer) = self.sampler.oracle.verdict(&test) else { continue };
            tests.push(test);
            answers.push(answer);
        }
        let outcomes: Vec<_> = answers.iter().map(|answer| answer.0).collect();
        let (input, output) = self.sampler.format.file(&tests, &outcomes);
        (!tests.is_empty()).then_some(Case { name, input, output, answers })
    }
}
