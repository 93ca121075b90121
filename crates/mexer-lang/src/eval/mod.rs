//! The reference evaluator: a plain walk of the tree, with exact integers.
//!
//! Every faster engine is tested against it.

mod answer;
mod expression;
mod game;
mod start;

pub use answer::Solver;
pub use game::{Illegal, Move, Turn};

use crate::meter::{Eval, Known, Meter, ill_typed};
use crate::{Budget, Error, Expr, Formula, Helper, Int, Query, Rules, Scope, Span, Value};

/// Evaluates the expressions and the moves of one game. It is cheap to make.
pub struct Evaluator<'a> {
    rules: &'a Rules,
    meter: Meter<'a>,
    /// Kept between evaluations only to save its allocation.
    locals: Vec<Value>,
}

/// What an [`Evaluator`] has worked out about the graphs that it saw last.
#[derive(Debug, Default)]
pub struct Caches {
    distances: Option<(usize, Known)>,
    parents: Option<Known>,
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
    /// Answers the queries of a `print` line.
    ask: Option<&'m mut Ask<'m>>,
}

type Ask<'m> = dyn FnMut(Query, Vec<Value>, Span) -> Eval<Value> + 'm;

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
            ask: None,
        }
    }
}

/// The value of an expression without variables, in at most `steps`.
pub(crate) fn closed(expr: &Expr, helpers: &[Helper], budget: &Budget, steps: u64) -> Eval<Value> {
    let mut meter = Meter::new(budget);
    meter.allow(steps);
    Machine::new(helpers, &[], &mut meter, &mut Vec::new()).value(expr)
}

impl<'a> Evaluator<'a> {
    /// An evaluator that stops when `budget` is over.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self { rules, meter: Meter::new(budget), locals: Vec::new() }
    }

    /// Exchanges its caches, so that a caller who makes many evaluators can hand them on.
    pub fn swap_caches(&mut self, caches: &mut Caches) {
        std::mem::swap(&mut self.meter.distances, &mut caches.distances);
        std::mem::swap(&mut self.meter.parents, &mut caches.parents);
    }

    /// The work done so far. A step is a round of a loop or a call, some tens of nanoseconds.
    pub fn steps(&self) -> u64 {
        self.meter.steps
    }

    /// Allows `steps` more steps, after which evaluation fails with [`Exhausted::Steps`](crate::Exhausted::Steps).
    pub fn allow_steps(&mut self, steps: u64) {
        self.meter.allow(steps);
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
        self.meter.searched = None;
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
