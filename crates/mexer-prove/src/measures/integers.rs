//! Guesses a measure from sample moves, and learns from each move at which a guess fails.
//!
//! In order: the sum of the variables; small weighted sums; a lexicographic tuple, chosen greedily;
//! and, for a losing set, a rank that may depend on a variable that is 0 or 1, or on which of two
//! is smaller.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use mexer_check::{Claim, Measure, Rise, may_change, small_positions};
use mexer_lang::{
    Budget, CompareOp, Evaluator, Expr, Formula, Fuel, Move, Outcome, Position, Rules,
};

use super::gaps::gaps;
use crate::formula::{formula, sum};

const MOST_PROPOSALS: usize = 24;
/// A weighted sum that keeps needing larger weights is probably a lexicographic order.
const MOST_WEIGHTED_PROPOSALS: usize = 6;
const MOST_TOTAL_WEIGHT: u8 = 24;
const MOST_WEIGHTINGS: usize = 5_000;
const MOST_FEATURES: usize = 24;
const SAMPLE_POSITIONS: usize = 100;
const SAMPLE_MOVES: usize = 12;
const SAMPLE_STEPS: u64 = 500;
/// To hold a weighted sum against one move, and to make one.
const FUEL_PER_TEST: Fuel = Fuel(30);
const FUEL_PER_WEIGHTING: Fuel = Fuel(150);
/// To list one move, or to evaluate one feature, besides the steps of the evaluator.
const FUEL_PER_VALUE: Fuel = Fuel(150);

/// The values of the features at a position.
type Point = Vec<i128>;
/// A weight for each of the first features.
type Weights = Vec<u8>;

/// A test of the features at these indices, on which a rank may depend.
#[derive(Clone, Copy)]
enum Case {
    Zero(usize),
    Less(usize, usize),
}

impl Case {
    fn holds(self, point: &Point) -> bool {
        match self {
            Self::Zero(i) => point[i] == 0,
            Self::Less(i, j) => point[i] < point[j],
        }
    }

    fn test(self, features: &[Formula]) -> Expr {
        let feature = |i: usize| features[i].expr().clone();
        match self {
            Self::Zero(i) => feature(i).equals(0),
            Self::Less(i, j) => feature(i).compare(CompareOp::Lt, feature(j)),
        }
    }
}

pub(crate) struct Measures<'a> {
    rules: &'a Rules,
    claim: &'a Claim,
    budget: &'a Budget,
    evaluator: Evaluator<'a>,
    /// The variables that moves change, then the gaps that the rules compare with 0.
    features: Vec<Formula>,
    variables: usize,
    /// From a position to a part of the result of a move.
    steps: Vec<(Point, Point)>,
    /// From a losing position to all the losing ones that a reply to one of its moves reaches.
    rounds: Vec<(Point, Vec<Point>)>,
    tried: BTreeSet<String>,
}

fn value(weights: &[u8], point: &Point) -> i128 {
    weights.iter().zip(point).map(|(&weight, value)| i128::from(weight) * value).sum()
}

fn falls(before: i128, after: i128) -> bool {
    after < before && before >= 0
}

/// Weights for `count` features, by ascending total.
fn weightings(count: usize, most_total: u8) -> Vec<Weights> {
    let mut all = Vec::new();
    let mut layer = vec![(vec![0; count], 0)];
    for _ in 0..most_total {
        let heavier = |(weights, first): &(Weights, usize)| {
            let add = |i: usize| {
                let mut weights = weights.clone();
                weights[i] += 1;
                (weights, i)
            };
            (*first..count).map(add).collect::<Vec<_>>()
        };
        layer = layer.iter().flat_map(heavier).take(MOST_WEIGHTINGS - all.len()).collect();
        all.extend(layer.iter().map(|(weights, _)| weights.clone()));
    }
    all
}

impl<'a> Measures<'a> {
    pub fn new(rules: &'a Rules, claim: &'a Claim, budget: &'a Budget) -> Self {
        let changed = (0..rules.variables.len()).filter(|&variable| may_change(rules, variable));
        let features: Vec<Formula> =
            changed.filter_map(|i| formula(rules, Expr::global(rules, i))).collect();
        Self {
            rules,
            claim,
            budget,
            evaluator: Evaluator::new(rules, budget),
            variables: features.len(),
            features,
            steps: Vec::new(),
            rounds: Vec::new(),
            tried: BTreeSet::new(),
        }
    }

    /// The next measure to try, given where the last one failed.
    pub fn propose(&mut self, rise: Option<Rise>) -> Option<Measure> {
        if self.tried.is_empty() {
            return self.offer(Measure::Falls, &[self.weighted_sum(&vec![1; self.variables])]);
        }
        if self.tried.len() == 1 {
            self.sample();
        }
        if let Some(Rise { from, played }) = rise {
            self.learn(&from, &played);
        }
        if self.tried.len() >= MOST_PROPOSALS || self.budget.check().is_err() {
            return None;
        }
        (self.weighted().and_then(|sum| self.offer(Measure::Falls, &[sum])))
            .or_else(|| self.lexicographic().and_then(|parts| self.offer(Measure::Falls, &parts)))
            .or_else(|| self.rank().and_then(|rank| self.offer(Measure::Rank, &[rank])))
    }

    fn offer(&mut self, kind: fn(Vec<Formula>) -> Measure, parts: &[Expr]) -> Option<Measure> {
        let parts = parts.iter().map(|part| formula(self.rules, part.clone()));
        let measure = kind(parts.collect::<Option<_>>()?);
        let key = format!("{} {measure}", matches!(measure, Measure::Rank(_)));
        self.tried.insert(key).then_some(measure)
    }

    fn weighted_sum(&self, weights: &[u8]) -> Expr {
        let terms = weights.iter().zip(&self.features).filter(|&(&weight, _)| weight > 0);
        sum(terms.map(|(&weight, feature)| match weight {
            1 => feature.expr().clone(),
            _ => Expr::from(u32::from(weight)) * feature.expr(),
        }))
    }

    fn sample(&mut self) {
        let gaps = gaps(self.rules).into_iter().filter_map(|gap| formula(self.rules, gap));
        self.features.extend(gaps.take(MOST_FEATURES));
        for position in small_positions(self.rules, SAMPLE_POSITIONS, self.budget) {
            for played in self.moves(&position).unwrap_or_default().iter().take(SAMPLE_MOVES) {
                self.learn(&position, played);
            }
        }
    }

    /// All moves from a position, if they are few.
    fn moves(&mut self, position: &Position) -> Option<Vec<Move>> {
        self.evaluator.allow_steps(SAMPLE_STEPS);
        let mut moves = Vec::new();
        if self.evaluator.ending(position).ok()?.is_none() {
            let keep = |played| {
                moves.push(played);
                ControlFlow::<()>::Continue(())
            };
            self.evaluator.for_each_move(position, keep).ok()?;
        }
        Some(moves)
    }

    /// `None` where a value is so large that a weighted sum might overflow.
    fn point(&mut self, position: &Position) -> Option<Point> {
        self.evaluator.allow_steps(SAMPLE_STEPS);
        self.budget.charge(FUEL_PER_VALUE.times(self.features.len()));
        let value = |feature| {
            let value = self.evaluator.number(feature, position).ok().filter(|n| n.bits() < 100)?;
            value.to_big().try_into().ok()
        };
        self.features.iter().map(value).collect()
    }

    fn learn(&mut self, from: &Position, played: &Move) {
        let Some(before) = self.point(from) else { return };
        for part in &played.to {
            let step = self.point(part).map(|after| (before.clone(), after));
            self.steps.extend(step);
        }
        if let (true, [next]) = (self.has_ranks() && self.is_losing(from), &played.to[..]) {
            let replies = self.moves(next).unwrap_or_default();
            let targets = replies.iter().flat_map(|reply| &reply.to);
            let targets: Vec<Point> =
                targets.filter_map(|to| self.is_losing(to).then(|| self.point(to))?).collect();
            if !targets.is_empty() {
                self.rounds.push((before, targets));
            }
        }
    }

    fn has_ranks(&self) -> bool {
        matches!(self.claim, Claim::Losing { .. }) && !self.rules.splits()
    }

    fn is_losing(&mut self, position: &Position) -> bool {
        self.evaluator.allow_steps(SAMPLE_STEPS);
        matches!(self.claim.outcome(&mut self.evaluator, position), Ok(Outcome::Lose))
    }

    /// Whether all samples pass a test. The latest come first, since they broke the last guess.
    fn all<T>(&self, samples: &[T], passes: impl Fn(&T) -> bool) -> bool {
        let passed = samples.iter().rev().take_while(|sample| passes(sample)).count();
        self.budget.charge(FUEL_PER_TEST.times(passed + 1));
        passed == samples.len()
    }

    fn weighted(&self) -> Option<Expr> {
        let always_falls = |weights: &Weights| {
            self.budget.charge(FUEL_PER_WEIGHTING);
            self.all(&self.steps, |(from, to)| falls(value(weights, from), value(weights, to)))
        };
        (self.tried.len() < MOST_WEIGHTED_PROPOSALS).then_some(())?;
        let weights =
            weightings(self.variables, MOST_TOTAL_WEIGHT).into_iter().find(always_falls)?;
        Some(self.weighted_sum(&weights))
    }

    /// Small sums of any features, and the sum of all variables.
    fn pool(&self) -> Vec<Weights> {
        let mut pool = weightings(self.features.len(), 3);
        pool.push(vec![1; self.variables]);
        self.budget.charge(FUEL_PER_WEIGHTING.times(pool.len()));
        pool
    }

    /// Each part never grows on the moves that are left, and falls on as many as possible.
    fn lexicographic(&self) -> Option<Vec<Expr>> {
        let pool = self.pool();
        let mut left: Vec<&(Point, Point)> = self.steps.iter().collect();
        let mut parts = Vec::new();
        while !left.is_empty() {
            self.budget.check().ok()?;
            let falls_on = |weights: &Weights, (from, to): &(Point, Point)| {
                falls(value(weights, from), value(weights, to))
            };
            let never_grows = |weights: &&Weights| {
                self.all(&left, |(from, to)| value(weights, to) <= value(weights, from))
            };
            let score =
                |weights| (left.iter().filter(|step| falls_on(weights, step)).count(), weights);
            let scored = pool.iter().rev().filter(never_grows).map(score);
            let (_, best) =
                scored.filter(|&(count, _)| count > 0).max_by_key(|&(count, _)| count)?;
            left.retain(|step| !falls_on(best, step));
            parts.push(self.weighted_sum(best));
        }
        (!parts.is_empty()).then_some(parts)
    }

    fn rank(&self) -> Option<Expr> {
        self.has_ranks().then_some(())?;
        let fits = |rank: &dyn Fn(&Point) -> i128| {
            let answered = |(from, targets): &(Point, Vec<Point>)| {
                targets.iter().any(|to| falls(rank(from), rank(to)))
            };
            self.all(&self.rounds, answered)
        };
        if let Some(weights) =
            self.pool().iter().find(|weights| fits(&|point| value(weights, point)))
        {
            return Some(self.weighted_sum(weights));
        }
        let pool = weightings(self.features.len(), 2);
        for (case, yes) in self.cases().flat_map(|case| pool.iter().map(move |yes| (case, yes))) {
            self.budget.check().ok()?;
            let works = |no: &&Weights| {
                fits(&|point| value(if case.holds(point) { yes } else { no }, point))
            };
            if let Some(no) = pool.iter().find(works) {
                let test = case.test(&self.features);
                return Some(test.choose(self.weighted_sum(yes), self.weighted_sum(no)));
            }
        }
        None
    }

    fn cases(&self) -> impl Iterator<Item = Case> {
        let is_flag = |&i: &usize| self.steps.iter().all(|(from, to)| from[i].max(to[i]) <= 1);
        let pairs = (0..self.variables).flat_map(|j| (0..j).map(move |i| Case::Less(i, j)));
        (0..self.variables).filter(is_flag).map(Case::Zero).chain(pairs)
    }
}
