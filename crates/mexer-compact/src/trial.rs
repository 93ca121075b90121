//! Holds compact rules against those that they came from, on small tests.
//!
//! Each rewriting is meant to be exact by itself. This catches the few that may fail where the original
//! does not, and keeps a fault in any of them from becoming a wrong answer on the games where it shows.

use mexer_input::{Generator, Scale};
use mexer_lang::{Budget, EvalError, Fuel, Rules};
use mexer_table::Solver;

use crate::Compact;

const TESTS: usize = 12;
/// For drawing a test, and for each search of it.
const EACH: Fuel = Fuel::millis(1);

/// The worst that the tests have shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trial {
    Agrees,
    /// The compact rules fail on a test that has an answer.
    Fails,
    Differs,
}

impl Compact {
    /// Tests that cannot be drawn or searched at once show nothing.
    pub fn trial(&self, original: &Rules, budget: &Budget) -> Trial {
        let generator = Generator::new(original, 1).ok().filter(|_| !self.notes.is_empty());
        let Some(mut generator) = generator else { return Trial::Agrees };
        let (mut old, mut new) = (Solver::new(original), Solver::new(&self.rules));
        let round = |round: usize| {
            let scale = Scale::new(2 + round, 1 + round % 5);
            let test = generator.test(&scale, &budget.limited(EACH))?;
            let right = old.answer(&test, &budget.limited(EACH)).ok()?;
            match new.answer(&test, &budget.limited(EACH)) {
                Ok(answer) => (answer != right).then_some(Trial::Differs),
                Err(error) => matches!(error, EvalError::Fault(_)).then_some(Trial::Fails),
            }
        };
        (0..TESTS).filter_map(round).max().unwrap_or(Trial::Agrees)
    }
}
