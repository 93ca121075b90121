//! Candidate periods of games on one heap.

use mexer_lang::{Budget, Error, ExprKind, Fuel, Nimber, Outcome, Period, Periodic, Rules, Value};

use crate::error::Result;
use crate::repetition::lasting_period;
use crate::{Request, TableError, pages, tabulate};

/// Larger constants in the rules do not hold back the first candidate.
const LARGEST_REACH: usize = 1 << 21;
/// The work of reading one heap and looking for a period there, and how many are charged at once.
const HEAP: Fuel = Fuel(8);
const STRETCH: usize = 1 << 16;

/// Doubles the table of a game on one heap until a period has held for long enough.
///
/// That is twice the preperiod and the period, plus the largest constant of the rules: as much as
/// Guy and Smith's theorem needs for an octal game. A candidate is still only a guess.
#[derive(Clone, Debug)]
pub struct PeriodSearch {
    rules: Rules,
    outcomes: bool,
    reach: usize,
    /// The size of the next table.
    size: usize,
    previous: Option<Periodic<Nimber>>,
}

impl PeriodSearch {
    /// A search for the period of the Grundy values, or of the outcomes as 0 for losing and 1 for
    /// winning. `None` unless the game has one integer and no params, and such values.
    pub fn new(rules: &Rules, outcomes: bool) -> Option<Self> {
        let is_heap = rules.all_ints() && rules.variables.len() == 1 && rules.extension().is_none();
        (is_heap && (outcomes || rules.normal_play())).then(|| {
            let reach = largest_constant(rules);
            let (rules, size) = (rules.clone(), 256 + 4 * reach);
            Self { rules, outcomes, reach, size, previous: None }
        })
    }

    /// How many heaps the next step tabulates.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Tries one size of table, and gives a candidate if that shows one that differs from the one
    /// before. A heap that is not a position counts as 0. After a failure, the next step tries the
    /// same size again.
    pub fn step(&mut self, budget: &Budget) -> Result<Option<Periodic<Nimber>>> {
        let mut values = self.values(budget)?;
        let period = lasting_period(&values, self.reach + 2)?;
        self.size = self.size.saturating_mul(2);
        let Some(Period { start, length }) = period else { return Ok(None) };
        values.truncate(start + length);
        let found = Periodic::new(values, start).filter(|new| self.previous.as_ref() != Some(new));
        Ok(found.map(|found| self.previous.insert(found).clone()))
    }

    /// Steps until there is a candidate. A game without a period uses up the budget.
    pub fn next_candidate(&mut self, budget: &Budget) -> Result<Periodic<Nimber>> {
        loop {
            if let Some(found) = self.step(budget)? {
                return Ok(found);
            }
        }
    }

    fn values(&self, budget: &Budget) -> Result<Vec<Nimber>> {
        budget.check_memory(self.size.saturating_mul(10))?;
        let request = Request { outcomes: self.outcomes, ..Request::new(self.size) };
        let table = tabulate(&self.rules, &request, budget)?;
        let value = |heap| match table.at(&[heap]) {
            None => Some(Nimber(0)),
            Some(entry) if !self.outcomes => entry.grundy,
            Some(entry) => (entry.outcome != Outcome::Draw)
                .then(|| Nimber((entry.outcome == Outcome::Win).into())),
        };
        let endless = || TableError::Limit(Error::new("play in this game can go on for ever"));
        let mut values = Vec::new();
        pages::room(&mut values, self.size)?;
        for heap in 0..self.size {
            if heap % STRETCH == 0 {
                budget.spend(HEAP.times(STRETCH.min(self.size - heap)))?;
            }
            values.push(value(heap).ok_or_else(endless)?);
        }
        Ok(values)
    }
}

fn largest_constant(rules: &Rules) -> usize {
    let plain = crate::rewrite::simplify(rules);
    let constants = plain.exprs().flat_map(|expr| expr.walk()).flat_map(|expr| match &expr.kind {
        ExprKind::Const(Value::List(items)) => items,
        ExprKind::Const(value) => std::slice::from_ref(value),
        _ => &[],
    });
    let sizes = constants.filter_map(|value| value.as_int()?.abs().to_usize());
    sizes.filter(|&size| size <= LARGEST_REACH).max().unwrap_or(0)
}
