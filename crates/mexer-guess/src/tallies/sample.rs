//! Positions along random play, with their exact values.

use mexer_input::Rng;
use mexer_input::{Generator, Scale, Space};
use mexer_lang::{Budget, Evaluator, Fuel, Outcome, Position, Rules, Turn};
use mexer_table::Solver;
use rustc_hash::FxHashSet;

use super::lead::Lead;
use crate::Miss;
use crate::evidence::afforded;

/// The spreads of the numbers and of the lengths. Few different values leave few positions, so
/// those lists can be long.
const SCALES: [(u32, usize); 8] =
    [(3, 3), (2, 6), (6, 3), (4, 5), (1, 12), (2, 10), (12, 4), (3, 8)];
/// At the first level: the plays at each scale, the steps of one search, and those of all at one scale.
const PLAYS: usize = 24;
const WORK: (u64, u64) = (30_000, 120_000);
const SEARCHES_PER_MARGIN: u64 = 4;
const LONGEST_PLAY: usize = 8;
/// The steps for listing the moves of one position, and how many of those are searched.
const LISTING: u64 = 5_000;
const BRANCHES: usize = 12;
const PER_MOVE: Fuel = Fuel(500);

pub(super) struct Example {
    pub position: Position,
    /// Its score, its margin, or the [`label`] of its outcome.
    pub label: i64,
}

pub(super) struct Sample {
    solver: Solver,
    /// Set if examples are labelled with their margins.
    pub lead: Option<Lead>,
    rng: Rng,
    seen: FxHashSet<Position>,
}

pub(super) fn label(outcome: Outcome) -> i64 {
    match outcome {
        Outcome::Lose => -1,
        Outcome::Draw => 0,
        Outcome::Win => 1,
    }
}

impl Sample {
    pub fn new(rules: &Rules, lead: Option<Lead>) -> Self {
        Self {
            solver: Solver::new(rules),
            lead,
            rng: Rng::with_seed(0),
            seen: FxHashSet::default(),
        }
    }

    /// New examples, from any positions and from the starts of tests.
    pub fn round(
        &mut self,
        rules: &Rules,
        level: u32,
        seed: u32,
        budget: &Budget,
    ) -> Result<Vec<Example>, Miss> {
        let mut positions = Generator::over(Space::positions(rules), seed.into());
        let (mut tests, mut examples) = (Generator::new(rules, seed.into()).ok(), Vec::new());
        for (spread, length) in SCALES {
            let scale = Scale::new(spread + level, length + 2 * level as usize);
            let searches = if self.lead.is_some() { SEARCHES_PER_MARGIN } else { 1 };
            let end = self.solver.work() + searches * (WORK.1 << level);
            for play in 0..PLAYS << level {
                let start = match tests.as_mut().filter(|_| play % 4 == 3) {
                    Some(tests) => tests.test(&scale, budget).and_then(|test| {
                        let mut evaluator = Evaluator::new(rules, budget);
                        evaluator.allow_steps(LISTING);
                        evaluator.start(&test).ok()?.pop()
                    }),
                    None => positions.test(&scale, budget).map(Position),
                };
                budget.check()?;
                if self.solver.work() > end {
                    break;
                } else if let Some(start) = start {
                    self.play(rules, start, WORK.0 << level, &mut examples, budget)?;
                }
            }
        }
        Ok(examples)
    }

    /// New examples at these positions, and after some play from them.
    pub fn around(
        &mut self,
        rules: &Rules,
        starts: &[Position],
        budget: &Budget,
    ) -> Result<Vec<Example>, Miss> {
        let mut examples = Vec::new();
        for start in starts.iter().flat_map(|start| [start; 3]) {
            self.play(rules, start.clone(), 10 * WORK.0, &mut examples, budget)?;
        }
        Ok(examples)
    }

    /// Every other move is the best of a few, since losing and drawn positions are rare.
    fn play(
        &mut self,
        rules: &Rules,
        mut at: Position,
        work: u64,
        examples: &mut Vec<Example>,
        budget: &Budget,
    ) -> Result<(), Miss> {
        if self.solver.bytes() > budget.memory() / 4 {
            self.solver.clear();
        }
        let mut evaluator = Evaluator::new(rules, budget);
        for _ in 0..LONGEST_PLAY {
            let Some(label) = self.search(&at, work, budget)? else { break };
            if self.seen.insert(at.clone()) {
                let label = match self.lead {
                    Some(lead) => lead.margin(&at, |own| self.search(own, work, budget))?,
                    None => Some(label),
                };
                examples.extend(label.map(|label| Example { position: at.clone(), label }));
            }
            evaluator.allow_steps(LISTING);
            let Some(Turn::Moves(mut moves)) = afforded(evaluator.turn(&at))? else { break };
            budget.charge(PER_MOVE.times(moves.len()));
            self.rng.shuffle(&mut moves);
            moves.truncate(if self.rng.bool() && !rules.is_scoring() { BRANCHES } else { 1 });
            let mut options = Vec::new();
            for to in moves.into_iter().flat_map(|played| played.to) {
                options.extend(
                    self.search(&to, work / 8, budget)?.map(|label| (label.abs() + label, to)),
                );
            }
            let Some((_, to)) = options.into_iter().min_by_key(|own| own.0) else { break };
            at = to;
        }
        Ok(())
    }

    fn search(
        &mut self,
        position: &Position,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<i64>, Miss> {
        self.solver.set_work_limit(Some(work));
        let found = match self.solver.rules().is_scoring() {
            true => self.solver.value(position, budget).map(|value| value.to_i64()),
            false => self.solver.outcome(position, budget).map(|outcome| Some(label(outcome))),
        };
        Ok(afforded(found.map_err(Into::into))?.flatten())
    }
}
