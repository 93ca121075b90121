//! A set of tests for a problem setter.

use std::collections::HashSet;

use mexer_input::{Scale, Test};
use mexer_lang::Outcome;

use super::batch::{Answered, Batch, Builder};
use super::reference::Reference;
use super::sampler::{Plan, Sampler, no_test};
use crate::Error;

/// Where a file can hold many tests, it gets up to this many.
const TESTS_PER_FILE: usize = 10;
/// How many repeats of earlier tests are drawn before a kind is taken to have no more.
const REPEATS: usize = 6;
/// Ends the name of a case with an answer that is not certain.
const GUESS_MARK: &str = "-guess";

/// One input file and its answers.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its number and its kind, such as `03-small`, or `04-large-guess` if it rests on a guess.
    pub name: String,
    /// The input.
    pub input: String,
    /// The right output.
    pub output: String,
    /// Its different tests.
    pub tests: Vec<Answered>,
}

impl Case {
    /// Whether some answer is not certain.
    pub fn is_guessed(&self) -> bool {
        self.tests.iter().any(|test| !test.status.is_certain())
    }

    /// Whether a case could have this name.
    pub fn is_name(name: &str) -> bool {
        let name = name.strip_suffix(GUESS_MARK).unwrap_or(name);
        name.split_once('-').is_some_and(|(number, kind)| {
            (1..=4).contains(&number.len())
                && number.bytes().all(|digit| digit.is_ascii_digit())
                && Kind::ALL.iter().any(|known| known.name() == kind)
        })
    }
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
    const SEARCHABLE: [Self; 3] = [Self::Small, Self::Corner, Self::Medium];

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
            Self::Medium => sampler.medium(wanted),
            Self::Large => {
                let bred = sampler.lineage(false).pop()?;
                if wanted == Outcome::Lose { Some(bred) } else { sampler.near(&bred, wanted) }
            }
            Self::Full => sampler.full(wanted),
        }
    }
}

/// Up to `plan.count` files of distinct tests, in which each outcome is about as common as the
/// others.
pub fn cases(reference: &mut Reference<'_>, plan: Plan) -> Result<Vec<Case>, Error> {
    let kinds = if reference.has_rule() { &Kind::ALL[..] } else { &Kind::SEARCHABLE };
    let mut sampler = Sampler::new(reference, plan)?;
    let mut outcomes = vec![Outcome::Lose, Outcome::Win];
    let drawn = sampler
        .random(&Scale::new(12, 5), Outcome::Draw)
        .and_then(|test| sampler.reference.outcome(&test));
    outcomes.extend(drawn.filter(|&outcome| outcome == Outcome::Draw));
    let mut set = Set { sampler, outcomes, seen: HashSet::new() };
    let (mut cases, mut failures) = (Vec::new(), 0);
    let width = plan.count.to_string().len();
    for turn in 0.. {
        set.sampler.reference.budget.check()?;
        if cases.len() == plan.count || failures == kinds.len() * set.outcomes.len() {
            break;
        }
        let kind = kinds[turn / set.outcomes.len() % kinds.len()];
        let Some(batch) = set.batch(kind, turn) else {
            failures += 1;
            continue;
        };
        let mark = if batch.status().is_certain() { "" } else { GUESS_MARK };
        let name = format!("{:0width$}-{}{mark}", cases.len() + 1, kind.name());
        let (input, output) = batch.texts(&set.sampler);
        cases.push(Case { name, input, output, tests: batch.tests });
        failures = 0;
    }
    if cases.is_empty() { Err(no_test()) } else { Ok(cases) }
}

struct Set<'o, 'a> {
    sampler: Sampler<'o, 'a>,
    outcomes: Vec<Outcome>,
    seen: HashSet<Test>,
}

impl Set<'_, '_> {
    fn batch(&mut self, kind: Kind, turn: usize) -> Option<Batch> {
        let Self { sampler, outcomes, seen } = self;
        let mut file = Builder::new(sampler, TESTS_PER_FILE);
        let most = TESTS_PER_FILE.min(sampler.format.most_tests());
        let mut wanted: Vec<_> = outcomes.iter().cycle().skip(turn).take(most).copied().collect();
        // Answers that alternate could be printed without reading the input.
        fastrand::Rng::with_seed(turn as u64).shuffle(&mut wanted[1..]);
        for wanted in wanted {
            if file.is_full() {
                break;
            }
            let fresh = |_| {
                let test = match file.tests.first() {
                    Some(first) if sampler.format.has_shared_fields() => {
                        sampler.sibling(first, wanted)
                    }
                    _ => kind.test(sampler, wanted),
                };
                test.filter(|test| seen.insert(test.clone()))
            };
            if let Some(test) = (0..REPEATS).find_map(fresh) {
                file.add(sampler, &test);
            }
        }
        Batch::new(sampler, file.tests)
    }
}
