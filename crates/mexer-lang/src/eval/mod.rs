//! The reference evaluator: a plain walk of the tree, with exact integers.
//!
//! Every faster engine is tested against it.

mod expression;
mod function;
mod game;
mod operator;
mod start;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use game::{Illegal, Move, Turn};

use crate::source::Source;
use crate::{
    Budget, Error, EvalError, Exhausted, Expr, Formula, Fuel, Helper, Int, Rules, Scope, Span,
    Value, limits,
};
use crate::{check, syntax};

type Eval<T> = Result<T, EvalError>;

/// The clock is read once in this many steps.
const STEPS_PER_CHECK: u64 = 4096;
const FUEL_PER_STEP: Fuel = Fuel(50);

/// Evaluates the expressions and the moves of one game. It is cheap to make.
pub struct Evaluator<'a> {
    rules: &'a Rules,
    meter: Meter<'a>,
    /// Kept between evaluations only to save its allocation.
    locals: Vec<Value>,
}

/// Counts steps: a round of a loop, a call, or a few elements or digits handled at once.
struct Meter<'a> {
    budget: &'a Budget,
    steps: u64,
    /// How many of the steps have been charged to the budget.
    charged: u64,
    next_check: u64,
    limit: u64,
}

impl<'a> Meter<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0, charged: 0, next_check: STEPS_PER_CHECK, limit: u64::MAX }
    }

    #[inline]
    fn spend(&mut self, steps: u64) -> Result<(), Exhausted> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < self.next_check { Ok(()) } else { self.check() }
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

/// The state of one evaluation.
struct Machine<'m, 'a> {
    helpers: &'m [Helper],
    globals: &'m [Value],
    fields: &'m [Value],
    meter: &'m mut Meter<'a>,
    locals: &'m mut Vec<Value>,
    /// Where the locals of the current helper begin.
    frame: usize,
    depth: usize,
    /// The invariants of the innermost running comprehension, by the address of their expression.
    remembered: Vec<(usize, Value)>,
    searched: Option<Searched>,
}

/// The long list that was searched last, and its counts once it has been searched twice.
type Searched = (Arc<[Value]>, Option<BTreeMap<Value, usize>>);

impl<'m, 'a> Machine<'m, 'a> {
    /// A machine whose own locals begin after the present `locals`.
    fn new(
        helpers: &'m [Helper],
        globals: &'m [Value],
        meter: &'m mut Meter<'a>,
        locals: &'m mut Vec<Value>,
    ) -> Self {
        let frame = locals.len();
        Self {
            helpers,
            globals,
            fields: &[],
            meter,
            locals,
            frame,
            depth: 0,
            remembered: Vec::new(),
            searched: None,
        }
    }
}

/// The value of an expression without variables, such as `10**18` or `[3, 4, 5]`.
/// Errors will call the text `name`.
pub fn constant(name: &str, text: &str, budget: &Budget) -> Eval<Value> {
    let source = [Arc::new(Source { name: name.into(), text: text.into() })];
    syntax::parse_expression(0, text)
        .and_then(|node| check::constant(&node))
        .map_err(EvalError::Fault)
        .and_then(|expr| {
            Machine::new(&[], &[], &mut Meter::new(budget), &mut Vec::new()).value(&expr)
        })
        .map_err(|error| error.map(|error| error.within(&source)))
}

/// The value of an expression without variables or calls, if a few steps give it.
pub(crate) fn cheaply(expr: &Expr) -> Option<Value> {
    let budget = Budget::unlimited();
    let mut meter = Meter::new(&budget);
    meter.limit = STEPS_PER_CHECK;
    Machine::new(&[], &[], &mut meter, &mut Vec::new()).value(expr).ok()
}

impl<'a> Evaluator<'a> {
    /// An evaluator that stops when `budget` is over.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self { rules, meter: Meter::new(budget), locals: Vec::new() }
    }

    /// The work done so far. A step is a round of a loop or a call, some tens of nanoseconds.
    pub fn steps(&self) -> u64 {
        self.meter.steps
    }

    /// Allows `steps` more steps, after which evaluation fails with [`Exhausted::Steps`].
    pub fn allow_steps(&mut self, steps: u64) {
        self.meter.limit = self.meter.steps.saturating_add(steps);
        self.meter.next_check = self.meter.next_check.min(self.meter.limit);
    }

    /// The value of a formula. `values` is a position or the fields of a test, as its scope says.
    pub fn formula(&mut self, formula: &Formula, values: &[Value]) -> Eval<Value> {
        let result = match formula.scope {
            Scope::Position => self.machine(&formula.helpers, values, &[]).value(&formula.expr),
            Scope::Input => {
                let params = self.params(values)?;
                self.machine(&formula.helpers, &params, values).value(&formula.expr)
            }
        };
        result.map_err(|error| {
            error.map(|error| match formula.scope {
                Scope::Position => self.at(error.within(&formula.sources), values),
                Scope::Input => error.within(&formula.sources),
            })
        })
    }

    /// Whether a formula of truth values holds.
    pub fn holds(&mut self, formula: &Formula, values: &[Value]) -> Eval<bool> {
        self.formula(formula, values)?.as_bool().ok_or_else(|| ill_typed(formula.expr.span))
    }

    /// The value of a formula of integers.
    pub fn number(&mut self, formula: &Formula, values: &[Value]) -> Eval<Int> {
        self.formula(formula, values)?.as_int().cloned().ok_or_else(|| ill_typed(formula.expr.span))
    }

    /// The value of an expression of the rules, given the values of the slots that it reads.
    pub fn expr(
        &mut self,
        expr: &Expr,
        globals: &[Value],
        fields: &[Value],
        locals: &[Value],
    ) -> Eval<Value> {
        let rules = self.rules;
        let mut machine = self.machine(&rules.helpers, globals, fields);
        machine.locals.extend_from_slice(locals);
        machine.value(expr).map_err(|error| error.map(|error| rules.locate(error)))
    }

    fn machine<'m>(
        &'m mut self,
        helpers: &'m [Helper],
        globals: &'m [Value],
        fields: &'m [Value],
    ) -> Machine<'m, 'a> {
        self.locals.clear();
        Machine { fields, ..Machine::new(helpers, globals, &mut self.meter, &mut self.locals) }
    }

    /// Names the position in an error.
    fn at(&self, error: Error, position: &[Value]) -> Error {
        const LONGEST: usize = 200;
        let mut place = self.rules.describe(position);
        if place.len() > LONGEST {
            place.truncate(place.floor_char_boundary(LONGEST));
            place += " ...";
        }
        let error = self.rules.locate(error);
        if place.is_empty() { error } else { error.context(format!("at {place}")) }
    }
}

#[cold]
fn fault(span: Span, message: impl Into<String>, hint: &str) -> EvalError {
    EvalError::Fault(Error::at(span, message).hint(hint))
}

#[cold]
fn past_limit(span: Span, message: String) -> EvalError {
    EvalError::Limit(Error::at(span, message))
}

/// The type checker rules this out, unless a caller passes values of the wrong kind.
#[cold]
fn ill_typed(span: Span) -> EvalError {
    EvalError::Fault(Error::at(span, "a value is missing or has the wrong type"))
}

fn check_length(length: usize, span: Span) -> Eval<()> {
    if length <= limits::LENGTH {
        return Ok(());
    }
    Err(past_limit(
        span,
        format!("this list or text is longer than the limit of {}", limits::LENGTH),
    ))
}

/// Runs one level of a recursion whose depth the input decides, on a larger stack if need be.
pub(crate) fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 16 << 20, level)
}
