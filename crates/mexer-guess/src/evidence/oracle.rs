//! The exact answer at a position or a test, by search under a cap on work.

use mexer_lang::{
    Budget, EvalError, Evaluator, Exhausted, Fuel, Int, Nimber, Outcome, Position, Rules, Scope,
    Value,
};
use mexer_table::{Solver, TableError};

use crate::{Miss, Target};
use mexer_input::numbers;

/// The value of a target: a Grundy value, or 1 for true and 0 for false.
pub(crate) type Label = i64;

/// The solver's memory is dropped when it passes this part of the budget's.
const MEMORY_SHARE: usize = 8;
/// One in this many of the later positions goes into a sample.
const STRIDE: usize = 10;
/// The work of reading one settled position back.
const PER_POSITION: Fuel = Fuel(100);

pub(crate) struct Oracle<'a> {
    rules: &'a Rules,
    target: Target,
    solver: Solver,
    /// The work spent on building starts.
    overhead: u64,
    pub saw_draws: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(rules: &'a Rules, target: Target) -> Self {
        Self { rules, target, solver: Solver::new(rules), overhead: 0, saw_draws: false }
    }

    /// The steps of all calls so far.
    pub fn work(&self) -> u64 {
        self.solver.work() + self.overhead
    }

    /// The label of `row`; `None` if it takes more than `work` steps.
    pub fn label(
        &mut self,
        row: &[Value],
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Label>, Miss> {
        let Some(parts) = self.start(row, work, budget)? else { return Ok(None) };
        let outcome = match &parts[..] {
            [only] if self.target != Target::Grundy => {
                self.limited(work, budget, |solver| solver.outcome(only, budget))?
            }
            _ => match (self.sum(&parts, work, budget)?, self.target) {
                (value, Target::Grundy) => return Ok(value.map(|value| value.0.into())),
                (value, _) => value.map(|v| if v.0 == 0 { Outcome::Lose } else { Outcome::Win }),
            },
        };
        self.saw_draws |= outcome == Some(Outcome::Draw);
        Ok(outcome.map(|outcome| (Some(outcome) == self.target.outcome()).into()))
    }

    /// The game that `row` stands for. `None` if it is too large to build, or is no game because
    /// the input's constraints leave something unsaid.
    pub fn start(
        &mut self,
        row: &[Value],
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Position>>, Miss> {
        budget.check()?;
        if self.target.scope() == Scope::Position {
            return Ok(Some(vec![Position(row.to_vec())]));
        }
        let mut evaluator = Evaluator::new(self.rules, budget);
        evaluator.allow_steps(work);
        let parts = evaluator.start(row);
        self.overhead += evaluator.steps();
        afforded(parts)
    }

    /// The Grundy value of a sum.
    pub fn sum(
        &mut self,
        parts: &[Position],
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Nimber>, Miss> {
        let (end, mut total) = (self.work() + work, Nimber(0));
        for part in parts {
            let left = end.saturating_sub(self.work());
            match self.limited(left, budget, |solver| solver.grundy(part, budget))? {
                Some(value) => total = total ^ value.ok_or(Miss::NoGrundy)?,
                None => return Ok(None),
            }
        }
        Ok(Some(total))
    }

    /// Whether earlier searches have found `position` to be losing.
    pub fn knows_losing(&self, position: &Position) -> bool {
        self.solver.known(position).is_some_and(|entry| entry.outcome == Outcome::Lose)
    }

    /// Whether earlier searches have settled the position with these values.
    pub fn knows(&self, position: &[Value]) -> bool {
        self.solver.known(&Position(position.to_vec())).is_some()
    }

    /// At most `most` settled positions, spread over those that search met first.
    pub fn settled(&self, most: usize, budget: &Budget) -> Result<Vec<Position>, Miss> {
        let mut all = self.solver.settled().map(|(position, _)| position);
        let mut sample: Vec<_> = all.by_ref().take(most / 2).collect();
        sample.extend(all.step_by(STRIDE).take(most / 2));
        budget.spend(PER_POSITION.times(STRIDE / 2 * sample.len()))?;
        Ok(sample)
    }

    /// The largest number in the first `most` positions that have been settled.
    pub fn height(&self, most: usize) -> Int {
        let heights = self
            .solver
            .settled()
            .take(most)
            .filter_map(|(position, _)| numbers(&position).max().cloned());
        heights.max().unwrap_or(Int::ZERO)
    }

    fn limited<T>(
        &mut self,
        work: u64,
        budget: &Budget,
        search: impl FnOnce(&mut Solver) -> Result<T, TableError>,
    ) -> Result<Option<T>, Miss> {
        if self.solver.bytes() > budget.memory() / MEMORY_SHARE {
            self.solver.clear();
        }
        self.solver.set_work_limit(Some(work));
        match search(&mut self.solver) {
            Err(TableError::Fault(error)) => Err(Miss::Fault(error)),
            other => afforded(other.map_err(Into::into)),
        }
    }
}

/// The value if there is one. Only the end of the whole budget is an error: a limit on steps or on
/// memory says that this one row is too costly.
pub(crate) fn afforded<T>(result: Result<T, EvalError>) -> Result<Option<T>, Miss> {
    match result {
        Err(EvalError::Exhausted(
            reason @ (Exhausted::Time | Exhausted::Fuel | Exhausted::Interrupted),
        )) => Err(reason.into()),
        other => Ok(other.ok()),
    }
}
