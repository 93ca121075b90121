//! The true values of the heaps 0, 1, 2 and so on, by the checker's own search.
//!
//! Moves come from the reference evaluator, except those of [cuts](super::cuts). For these, the
//! pairs with a [rare](super::rare) part are listed, and the others are scanned for one value at a
//! time, which ends early when it is there. So a heap costs about as much as there are rare ones.

use std::ops::{ControlFlow, Range};

use mexer_claim::best;
use mexer_lang::{Budget, EvalError, Evaluator, Fuel, Outcome, Period, Position, Rules, Value};

use super::cuts::Cut;
use super::heap::Heap;
use super::rare::Rare;
use crate::Unknown;
use crate::logic::{Lowered, outside};

/// This many pairs of a cut are always listed, which finds most values.
const FIRST_PAIRS: usize = 48;
/// Pairs are scanned in blocks of this many, without a branch.
const BLOCK: usize = 64;
/// Besides the steps of the evaluator.
const FUEL_PER_HEAP: Fuel = Fuel(300);
const FUEL_PER_PAIR: Fuel = Fuel(2);
const FUEL_PER_BLOCK: Fuel = Fuel(20);

/// The rules, as the table reads them.
pub(super) struct Moves {
    /// Without the move rules that are cuts.
    listed: Rules,
    cuts: Vec<Cut>,
    /// Whether the values are Grundy values. Otherwise they are [`OUTCOMES`].
    grundy: bool,
}

/// The outcome for each value of a table without Grundy values.
pub(super) const OUTCOMES: [Outcome; 3] = [Outcome::Lose, Outcome::Win, Outcome::Draw];

fn value_of(outcome: Outcome) -> u16 {
    match outcome {
        Outcome::Lose => 0,
        Outcome::Win => 1,
        Outcome::Draw => 2,
    }
}

impl Moves {
    pub fn new(heap: &Heap<'_>, grundy: bool) -> Lowered<Self> {
        let rules = heap.t.rules();
        let (mut listed, mut cuts) = (rules.clone(), Vec::new());
        listed.moves.clear();
        for (index, rule) in rules.moves.iter().enumerate() {
            match heap.cuts_of(index)? {
                Some(found) => cuts.extend(found),
                None => listed.moves.push(rule.clone()),
            }
        }
        Ok(Self { listed, cuts, grundy })
    }

    pub fn outcome(&self, value: u16) -> Outcome {
        OUTCOMES[usize::from(if self.grundy { value.min(1) } else { value })]
    }
}

pub(super) struct Table<'a> {
    moves: &'a Moves,
    budget: &'a Budget,
    pub evaluator: Evaluator<'a>,
    /// 0 for a heap that is not a position.
    pub values: Vec<u16>,
    rare: Rare,
    /// For each value, one more than the last heap with a move to it. No xor of values is larger.
    reached: Vec<usize>,
}

impl<'a> Table<'a> {
    pub fn new(moves: &'a Moves, budget: &'a Budget) -> Self {
        let evaluator = Evaluator::new(&moves.listed, budget);
        Self {
            moves,
            budget,
            evaluator,
            values: Vec::new(),
            rare: Rare::default(),
            reached: vec![0; 4],
        }
    }

    /// Adds the next heap, and returns its value unless it is no position. The positions so far
    /// must have the `period`, if one is given.
    pub fn grow(&mut self, period: Option<Period>) -> Lowered<Option<u16>> {
        let n = self.values.len();
        if n.is_multiple_of(64) {
            self.budget.spend(FUEL_PER_HEAP * 64)?;
        }
        let value =
            self.solve(n, period).map_err(|e| Unknown::evaluating(&Position::of_ints([n]), e))?;
        let Ok(value) = value.map(u16::try_from).transpose() else {
            return outside("a period with so large a Grundy value");
        };
        let stored = value.unwrap_or(0);
        self.values.push(stored);
        if usize::from(stored) >= self.reached.len() {
            self.reached.resize(2 * self.reached.len(), 0);
        }
        match (self.moves.cuts.is_empty(), n.is_power_of_two()) {
            (true, _) => {}
            (false, true) => self.rare = Rare::of(&self.values),
            (false, false) => self.rare.add(n, stored),
        }
        Ok(value)
    }

    fn solve(&mut self, n: usize, period: Option<Period>) -> Result<Option<usize>, EvalError> {
        let position = [Value::int(n)];
        if !self.evaluator.is_position(&position)? {
            return Ok(None);
        }
        if let Some(outcome) = self.evaluator.ending(&position)? {
            return Ok(Some(value_of(outcome).into()));
        }
        let Self { evaluator, values, reached, .. } = self;
        evaluator.for_each_move(&position, |played| {
            let size = |part: &Position| part[0].as_int().and_then(|size| size.to_usize());
            let parts = played.to.iter().map(|part| size(part).expect("a part is a smaller heap"));
            reached[usize::from(parts.fold(0, |xor, part| xor ^ values[part]))] = n + 1;
            ControlFlow::<()>::Continue(())
        })?;
        if self.moves.grundy {
            return Ok(Some(self.mex(n, period)));
        }
        let reaches = |outcome| self.reached[usize::from(value_of(outcome))] == n + 1;
        Ok(Some(value_of(best(reaches).unwrap_or(self.moves.listed.stuck())).into()))
    }

    /// The least value that neither a listed move nor a cut reaches.
    fn mex(&mut self, n: usize, period: Option<Period>) -> usize {
        let cuts = self.moves.cuts.iter().filter_map(|cut| Some((cut, n.checked_sub(cut.taken)?)));
        let unlisted: Vec<_> =
            cuts.map(|(cut, sum)| (sum, self.list_pairs(cut, sum, period))).collect();
        let is_reached = |value: u16| {
            self.reached[usize::from(value)] == n + 1
                || unlisted.iter().any(|(sum, smaller)| {
                    self.rare.can_be_common(value, *sum)
                        && self.has_pair(*sum, smaller.clone(), value)
                })
        };
        (0..=u16::MAX).take(self.reached.len()).take_while(|&value| is_reached(value)).count()
    }

    /// Marks the values of some pairs with this sum, among them all that need a rare part.
    /// Returns the smaller parts of the pairs that are left to scan.
    fn list_pairs(&mut self, cut: &Cut, sum: usize, period: Option<Period>) -> Range<usize> {
        let Self { values, reached, rare, budget, .. } = self;
        budget.charge(FUEL_PER_PAIR.times(FIRST_PAIRS + rare.heaps.len()));
        let mut end = if cut.halves { sum / 2 + 1 } else { sum.div_ceil(2) };
        if let Some(Period { start, length }) = period {
            // Past this, a period can be moved from the smaller part to the larger.
            end = end.min(start.max(cut.least) + length);
        }
        let mut mark = |part: usize| {
            reached[usize::from(values[part] ^ values[sum - part])] = values.len() + 1
        };
        if end <= cut.least + FIRST_PAIRS + rare.heaps.len() {
            (cut.least..end).for_each(mark);
            return 0..0;
        }
        (cut.least..cut.least + FIRST_PAIRS).for_each(&mut mark);
        let fits = |&part: &usize| {
            cut.least <= part && part + cut.least <= sum && (cut.halves || 2 * part != sum)
        };
        rare.heaps.iter().copied().filter(fits).for_each(mark);
        cut.least + FIRST_PAIRS..end
    }

    fn has_pair(&self, sum: usize, smaller: Range<usize>, xor: u16) -> bool {
        if smaller.is_empty() {
            return false;
        }
        let larger = &self.values[sum + 1 - smaller.end..=sum - smaller.start];
        let mut blocks = 0;
        let found =
            self.values[smaller].chunks(BLOCK).zip(larger.rchunks(BLOCK)).any(|(lows, highs)| {
                blocks += 1;
                lows.iter()
                    .zip(highs.iter().rev())
                    .fold(false, |found, (a, b)| found | (a ^ b == xor))
            });
        self.budget.charge(FUEL_PER_BLOCK * blocks);
        found
    }
}
