//! What every step of evaluation shares: its count, and its errors.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Budget, Error, EvalError, Exhausted, Fuel, Span, Value, limits};

pub(crate) type Eval<T> = Result<T, EvalError>;

/// The clock is read once in this many steps.
const STEPS_PER_CHECK: u64 = 4096;
const FUEL_PER_STEP: Fuel = Fuel(50);

/// The long list that was searched last, and its counts once it has been searched twice.
type Searched = (Arc<[Value]>, Option<BTreeMap<Value, usize>>);

/// A graph, and a number for each of its vertices.
pub(crate) type Known = (Arc<[Value]>, Arc<[usize]>);

/// Counts steps: a round of a loop, a call, or a few elements or digits handled at once.
/// It also keeps what saves steps.
pub(crate) struct Meter<'a> {
    pub budget: &'a Budget,
    pub steps: u64,
    /// How many of the steps have been charged to the budget.
    charged: u64,
    next_check: u64,
    limit: u64,
    pub searched: Option<Searched>,
    /// The distances from the vertex that was searched from last.
    pub distances: Option<(usize, Known)>,
    /// The parents in the tree that was asked about last.
    pub parents: Option<Known>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            steps: 0,
            charged: 0,
            next_check: STEPS_PER_CHECK,
            limit: u64::MAX,
            searched: None,
            distances: None,
            parents: None,
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Exhausted> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    /// Pays for handling `length` elements at once.
    pub fn spend_on(&mut self, length: usize) -> Eval<()> {
        Ok(self.spend(length as u64 / 8)?)
    }

    /// Pays for the inner lists of `value`, if it has any. Lists share their parts, so without the
    /// limit a few steps could make one that takes years to compare.
    pub fn spend_on_rows(&mut self, value: &Value, span: Span) -> Eval<()> {
        let Some([Value::List(_), ..]) = value.as_list() else { return Ok(()) };
        let size = value.size();
        check_size(size, span)?;
        self.spend_on(size)
    }

    pub fn allow(&mut self, steps: u64) {
        self.limit = self.steps.saturating_add(steps);
        self.next_check = self.next_check.min(self.limit);
    }

    #[cold]
    fn check(&mut self) -> Result<(), Exhausted> {
        if self.steps > self.limit {
            return Err(Exhausted::Steps);
        }
        self.next_check = self.steps.saturating_add(STEPS_PER_CHECK).min(self.limit);
        self.charge();
        self.budget.check()
    }

    fn charge(&mut self) {
        self.budget.charge(FUEL_PER_STEP * (self.steps - self.charged));
        self.charged = self.steps;
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.charge();
    }
}

#[cold]
pub(crate) fn fault(span: Span, message: impl Into<String>, hint: &str) -> EvalError {
    EvalError::Fault(Error::at(span, message).hint(hint))
}

#[cold]
pub(crate) fn past_limit(span: Span, message: String) -> EvalError {
    EvalError::Limit(Error::at(span, message))
}

/// The type checker rules this out, unless a caller passes values of the wrong kind.
#[cold]
pub(crate) fn ill_typed(span: Span) -> EvalError {
    EvalError::Fault(Error::at(span, "a value is missing or has the wrong type"))
}

pub(crate) fn check_length(length: usize, span: Span) -> Eval<()> {
    if length <= limits::LENGTH {
        return Ok(());
    }
    Err(past_limit(
        span,
        format!("this list or text is longer than the limit of {}", limits::LENGTH),
    ))
}

pub(crate) fn check_size(size: usize, span: Span) -> Eval<()> {
    if size <= limits::SIZE {
        return Ok(());
    }
    Err(past_limit(span, format!("these lists hold more than the limit of {}", limits::SIZE)))
}
