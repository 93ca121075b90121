//! Seeded tests with a wanted outcome, of any size.
//!
//! Large second-player wins are too rare to draw, so they are bred from small ones. In most games
//! the sum of two such tests, or the two joined end to end, is within a small step of a third.

use fastrand::Rng;
use mexer_input::{Generator, Scale, Test};
use mexer_lang::{Int, Outcome, Value};

use super::format::{Format, Role, map_numbers, numbers, size};
use super::reference::Reference;
use crate::{Error, Status};

/// How many tokens one search for an outcome may have judged, and its least and most attempts.
const TOKENS_PER_SEARCH: usize = 20_000;
const ATTEMPTS: (usize, usize) = (4, 120);
/// A line of descent ends after this many failures in a row, or this many generations.
const PATIENCE: usize = 12;
const GENERATIONS: usize = 2_000;
/// The scales at which exact search is tried: numbers grow fourfold, and lengths by one.
const SEARCH_SCALES: usize = 30;

/// Which tests to make.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// About how many.
    pub count: usize,
    /// The same seed gives the same tests.
    pub seed: u64,
    /// Whether their answers may rest on a guess.
    pub guess: bool,
}

pub fn no_test() -> Error {
    Error::unknown("no test was found that meets the constraints and can be answered")
}

pub struct Sampler<'o, 'a> {
    pub reference: &'o mut Reference<'a>,
    pub format: Format<'a>,
    generator: Generator<'a>,
    rng: Rng,
    guess: bool,
    /// The scale of medium tests, once it is known.
    medium: Option<Scale>,
}

impl<'o, 'a> Sampler<'o, 'a> {
    pub fn new(
        reference: &'o mut Reference<'a>,
        Plan { seed, guess, .. }: Plan,
    ) -> Result<Self, Error> {
        let (format, generator) = (
            Format::new(reference.rules, reference.budget)?,
            Generator::new(reference.rules, seed)?,
        );
        Ok(Self { reference, format, generator, rng: Rng::with_seed(seed), guess, medium: None })
    }

    /// The answer to `test`, if it is certain or a guess is allowed.
    pub fn verdict(&mut self, test: &[Value]) -> Option<(Outcome, Status)> {
        self.reference.verdict(test).filter(|(_, status)| status.is_certain() || self.guess)
    }

    fn draw(&mut self, scale: &Scale) -> Option<Test> {
        self.generator.test(scale, self.reference.budget).filter(|test| self.format.can_write(test))
    }

    /// The first of the tests from `next` with the `wanted` outcome, or else the last with any.
    fn seek(
        &mut self,
        wanted: Outcome,
        mut next: impl FnMut(&mut Self) -> Option<Test>,
    ) -> Option<(Test, bool)> {
        let (mut tokens, mut other) = (0, None);
        for attempt in 0..ATTEMPTS.1 {
            if attempt >= ATTEMPTS.0 && tokens > TOKENS_PER_SEARCH
                || self.reference.budget.check().is_err()
            {
                break;
            }
            let Some(test) = next(self) else { continue };
            tokens += size(&test);
            match self.reference.outcome(&test) {
                Some(outcome) if outcome == wanted => return Some((test, true)),
                Some(_) => other = Some((test, false)),
                None => tokens += TOKENS_PER_SEARCH,
            }
        }
        other
    }

    /// A random test, with the `wanted` outcome if one is found.
    pub fn random(&mut self, scale: &Scale, wanted: Outcome) -> Option<Test> {
        self.seek(wanted, |this| this.draw(scale)).map(|found| found.0)
    }

    /// A random test of a fair size. Without a rule it is about as large as exact search settles.
    pub fn medium(&mut self, wanted: Outcome) -> Option<Test> {
        let scale = match self.medium.take() {
            Some(scale) => scale,
            None if self.reference.has_rule() => Scale::new(1_000, 50),
            None => self.searchable_scale(),
        };
        self.medium = Some(scale.clone());
        self.random(&scale, wanted)
    }

    fn searchable_scale(&mut self) -> Scale {
        let scale = |step: usize| Scale::new(4u64 << (2 * step), 4 + step);
        let mut is_settled = |step: usize| {
            let test = self.draw(&Scale { full: true, ..scale(step) });
            test.is_some_and(|test| self.reference.outcome(&test).is_some())
        };
        scale((1..SEARCH_SCALES).take_while(|&step| is_settled(step)).last().unwrap_or(0))
    }

    /// Another test with the header of `first`, and the `wanted` outcome if one is found.
    pub fn sibling(&mut self, first: &Test, wanted: Outcome) -> Option<Test> {
        let largest = first.iter().flat_map(numbers).map(Int::abs).fold(Int::from(12), Int::max);
        let scale = Scale::new(largest, size(first).min(50));
        let next = |this: &mut Self| {
            let other = if this.rng.bool() { this.draw(&scale) } else { this.nudged(first) }?;
            let test = this.format.with_stated_lengths(this.format.under_header_of(first, &other));
            (test != *first && this.format.admits(&test)).then_some(test)
        };
        self.seek(wanted, next).map(|found| found.0)
    }

    /// A short test with most of its numbers at or beside their limits.
    pub fn corner(&mut self, wanted: Outcome) -> Option<Test> {
        let next = |this: &mut Self| {
            let length = this.rng.usize(..3);
            let plain = this.draw(&Scale::new(1, length))?;
            let mut test = plain.clone();
            let free =
                |role| matches!(role, Role::Number | Role::Sequence) && this.reference.has_rule();
            for field in (0..test.len()).filter(|&field| free(this.format.roles[field])) {
                let [least, greatest] = this.format.limits(field);
                let ends = [&greatest - &Int::ONE, greatest.clone(), greatest, least];
                test[field] = map_numbers(&test[field], &mut |_, n| {
                    ends.get(this.rng.usize(..5)).unwrap_or(n).clone()
                });
            }
            Some(if this.format.admits(&test) { test } else { plain })
        };
        self.seek(wanted, next).map(|found| found.0)
    }

    /// A test that differs a little from `test`, with the `wanted` outcome if one is found.
    pub fn near(&mut self, test: &Test, wanted: Outcome) -> Option<Test> {
        self.seek(wanted, |this| this.nudged(test)).map(|found| found.0)
    }

    fn nudged(&mut self, test: &Test) -> Option<Test> {
        let mut near = test.clone();
        let free: Vec<_> = (0..test.len())
            .filter(|&field| matches!(self.format.roles[field], Role::Number | Role::Sequence))
            .filter(|&field| numbers(&test[field]).next().is_some())
            .collect();
        for _ in 0..self.rng.usize(1..=3) {
            let Some(&field) = self.rng.choice(&free) else { break };
            let place = self.rng.usize(..test[field].length().unwrap_or(1));
            let step = Int::from(
                [1, 1, 1, 2, 2, 3, 5][self.rng.usize(..7)] * if self.rng.bool() { 1 } else { -1 },
            );
            near[field] = map_numbers(&near[field], &mut |i, n| {
                if i == place { n + &step } else { n.clone() }
            });
        }
        if near != *test && self.format.admits(&near) {
            return Some(near);
        }
        self.generator
            .near(test, self.reference.budget)
            .filter(|near| size(near) >= size(test) && self.format.admits(near))
    }

    /// Second-player wins from small to large, and then, if `long`, from short to long.
    pub fn lineage(&mut self, long: bool) -> Vec<Test> {
        let scale = Scale::new(self.rng.u32(4..40), self.rng.usize(1..7));
        let Some((first, true)) = self.seek(Outcome::Lose, |this| this.draw(&scale)) else {
            return Vec::new();
        };
        let mut line = vec![first];
        if self.reference.has_rule() {
            self.breed(&mut line, Self::added);
            if long && self.format.roles.contains(&Role::Sequence) {
                self.breed(&mut line, Self::joined);
            }
        }
        line
    }

    fn breed(&mut self, line: &mut Vec<Test>, cross: fn(&mut Self, &Test, &Test) -> Test) {
        let mut failures = 0;
        while failures < PATIENCE && line.len() < GENERATIONS {
            // After a failure, a smaller mate may still fit under the limits.
            let back =
                if failures == 0 { self.rng.usize(..2) } else { self.rng.usize(..=failures) };
            let latest = &line[line.len() - 1];
            let child = cross(self, latest, &line[line.len().saturating_sub(back + 1)]);
            let mut itself = Some(child.clone());
            let fits = child != *latest && self.format.admits(&child);
            match fits
                .then(|| {
                    self.seek(Outcome::Lose, |this| itself.take().or_else(|| this.nudged(&child)))
                })
                .flatten()
            {
                Some((found, true)) if weight(&found) > weight(latest) => {
                    line.push(found);
                    failures = 0;
                }
                _ => failures += 1,
            }
        }
    }

    /// The sum, number by number. Some fields are left alone, as a param may have to be.
    fn added(&mut self, a: &Test, b: &Test) -> Test {
        let all = self.rng.u8(..3) > 0;
        let fields = a.iter().zip(b).zip(&self.format.roles);
        let add = |((a, b), role): ((&Value, &Value), &Role)| {
            let others: Vec<_> = numbers(b).collect();
            match matches!(role, Role::Number | Role::Sequence) && (all || self.rng.bool()) {
                true => {
                    map_numbers(a, &mut |i, n| others.get(i).map_or(n.clone(), |other| n + other))
                }
                false => a.clone(),
            }
        };
        fields.map(add).collect()
    }

    fn joined(&mut self, a: &Test, b: &Test) -> Test {
        let join = |((a, b), role): ((&Value, &Value), &Role)| match (a, b) {
            (Value::List(a), Value::List(b)) => {
                Value::List(a.iter().chain(b.iter()).cloned().collect())
            }
            (Value::Text(a), Value::Text(b)) => {
                Value::Text(a.iter().chain(b.iter()).copied().collect())
            }
            (Value::Int(a), Value::Int(b)) if *role == Role::Length => Value::Int(a + b),
            _ => a.clone(),
        };
        a.iter().zip(b).zip(&self.format.roles).map(join).collect()
    }

    /// A test at the limits of the constraints, with the `wanted` outcome if one is found.
    pub fn full(&mut self, wanted: Outcome) -> Option<Test> {
        let (random, found) = self.seek(wanted, |this| this.draw(&Scale::limits()))?;
        if found {
            return Some(random);
        }
        let bred = self.lineage(true).pop();
        if wanted == Outcome::Lose { bred } else { bred.and_then(|bred| self.near(&bred, wanted)) }
            .or(Some(random))
    }
}

/// Orders tests by their length, and then by their numbers.
pub fn weight(test: &[Value]) -> (usize, Int) {
    (size(test), test.iter().flat_map(numbers).fold(Int::ZERO, |total, n| &total + &n.abs()))
}
