//! Rules for lists and texts that are linear, case by case, in a few counts and sums.
//!
//! Such a rule need not be short, since it is of use only once it is proved, and the checker decides
//! nearly all of them. So it goes through no gates: the caller takes each proposal to the checker,
//! and hands back the counterexample.

mod asked;
mod cases;
mod fit;
mod forms;
mod lead;
mod pairs;
mod quantities;
mod ranks;
mod sample;

use mexer_lang::{Budget, Evaluator, Expr, Formula, Fuel, Position, Rules, Scope, Value};

use crate::Miss;
use crate::evidence::afforded;
use fit::{Rule, Table};
use lead::Lead;
use sample::{Example, Sample};

/// Each level of rounds has larger examples than the last, and twice as many.
const LEVELS: u32 = 4;
const ROUNDS_PER_LEVEL: u32 = 3;
const MOST_PROPOSALS: usize = 12;
const CHEAP_FIT: Fuel = Fuel::millis(100);
const STEPS_PER_RULE: u64 = 50_000;
const PER_VALUE: Fuel = Fuel(200);

/// A rule that fits the examples so far.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The losing positions, or the values of a scoring game.
    pub formula: Formula,
    /// The drawn positions, if there are any.
    pub drawn: Option<Formula>,
}

/// An integer function of the position, with its value at each example.
#[derive(Clone)]
struct Column {
    expr: Expr,
    values: Vec<i64>,
}

/// Proposes rules for one game.
pub struct Learner {
    rules: Rules,
    sample: Sample,
    /// The likeliest to matter come first.
    columns: Vec<Column>,
    labels: Vec<i64>,
    rounds: u32,
    level: u32,
    /// Whether another round must be of the next level, since the last left no rule to try.
    is_stuck: bool,
    /// A long rule that has yet to stand a round.
    untried: Option<Rule>,
    proposals: usize,
    last: Option<Rule>,
    /// Whether the checker has refuted that, and not only left it open.
    is_refuted: bool,
    /// Where the last proposal has failed.
    suspects: Vec<Position>,
}

impl Learner {
    /// `None` unless the game has a list, a text or scores, and no `split`.
    pub fn new(rules: &Rules) -> Option<Self> {
        Self::with_lead(rules, None)
    }

    /// One that learns by how much the player to move is ahead. `None` also unless the position
    /// keeps scores that an ending compares.
    pub fn of_margins(rules: &Rules) -> Option<Self> {
        Self::with_lead(rules, Some(Lead::of(rules).filter(|_| !rules.is_scoring())?))
    }

    fn with_lead(rules: &Rules, lead: Option<Lead>) -> Option<Self> {
        let exprs = quantities::of(rules).filter(|_| !rules.splits())?;
        let columns = exprs.into_iter().map(|expr| Column { expr, values: Vec::new() }).collect();
        let (labels, suspects) = Default::default();
        Some(Self {
            rules: rules.clone(),
            sample: Sample::new(rules, lead),
            columns,
            labels,
            rounds: 0,
            level: 0,
            is_stuck: false,
            untried: None,
            proposals: 0,
            last: None,
            is_refuted: false,
            suspects,
        })
    }

    /// Notes that the last proposal is false at or next to these positions.
    pub fn refute(&mut self, near: impl IntoIterator<Item = Position>) {
        self.suspects.extend(near);
        self.is_refuted = !self.suspects.is_empty();
    }

    /// Adds examples: those where the last proposal failed, or a round of new ones. Returns a rule if
    /// one fits them all. The checker is slow to refute a long one, so that must first stand a new round.
    pub fn step(&mut self, budget: &Budget) -> Result<Option<Proposal>, Miss> {
        let suspects = std::mem::take(&mut self.suspects);
        let mut examples = self.sample.around(&self.rules, &suspects, budget)?;
        // A rule that fails again and again was fitted to too little.
        if examples.is_empty() || self.proposals.is_multiple_of(2) {
            let level = self.level + u32::from(self.is_stuck);
            self.level = level.max(self.rounds / ROUNDS_PER_LEVEL).min(LEVELS);
            if self.level < LEVELS {
                examples.extend(self.sample.round(&self.rules, self.level, self.rounds, budget)?);
                self.rounds += 1;
            }
        }
        if examples.is_empty() && self.untried.is_none() || self.proposals == MOST_PROPOSALS {
            return Err(Miss::NoPattern);
        }
        self.measure(&examples, budget)?;
        let rule = match self.untried.take() {
            Some(rule) if self.stands(&rule, &examples, budget)? => Some(rule),
            _ => self.fit(budget)?,
        };
        self.is_stuck = self.untried.is_none();
        let Some(rule) = rule else { return Ok(None) };
        self.proposals += 1;
        self.last = Some(rule.clone());
        let rules = &self.rules;
        let formula = |expr: Expr| Formula::new(rules, Scope::Position, expr, &rules.helpers).ok();
        let (Some(main), drawn @ (None | Some(Some(_)))) = (formula(rule.0), rule.1.map(formula))
        else {
            return Err(Miss::NoPattern);
        };
        Ok(Some(Proposal { formula: main, drawn: drawn.flatten() }))
    }

    fn stands(&self, rule: &Rule, examples: &[Example], budget: &Budget) -> Result<bool, Miss> {
        let mut evaluator = Evaluator::new(&self.rules, budget);
        for Example { position, label } in examples {
            evaluator.allow_steps(STEPS_PER_RULE);
            let losing =
                if self.rules.is_scoring() { Value::int(*label) } else { Value::Bool(*label < 0) };
            let drawn = rule.1.iter().map(|own| (own, Value::Bool(*label == 0)));
            for (expr, truth) in [(&rule.0, losing)].into_iter().chain(drawn) {
                if afforded(evaluator.expr(expr, position, &[], &[]))? != Some(truth) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Extends the columns, and drops those that fail somewhere.
    fn measure(&mut self, examples: &[Example], budget: &Budget) -> Result<(), Miss> {
        let (mut evaluator, mut kept) = (Evaluator::new(&self.rules, budget), Vec::new());
        for mut column in self.columns.clone() {
            budget.spend(PER_VALUE.times(examples.len()))?;
            evaluator.allow_steps(2_000 * examples.len() as u64);
            for example in examples {
                let value = afforded(evaluator.expr(&column.expr, &example.position, &[], &[]))?;
                let Some(value) =
                    value.and_then(|own| own.as_i64()).filter(|own| own.abs() < 1 << 30)
                else {
                    break;
                };
                column.values.push(value);
            }
            kept.extend(
                (column.values.len() == self.labels.len() + examples.len()).then_some(column),
            );
        }
        self.columns = kept;
        self.labels.extend(examples.iter().map(|own| own.label));
        Ok(())
    }

    /// A rule that fits. A long one is kept as untried, if another fit would cost less than its refutation.
    ///
    /// Where the checker has left a rule open, it may do better without its rarest quantity.
    fn fit(&mut self, budget: &Budget) -> Result<Option<Rule>, Miss> {
        loop {
            let table = Table::new(&self.rules, self.sample.lead, &self.columns, &self.labels);
            let before = budget.spent();
            let Some(rule) = table.fit(budget)? else { return Ok(None) };
            if self.last.as_ref() == Some(&rule) && self.is_refuted {
                return Ok(None);
            } else if self.last.as_ref() == Some(&rule) {
                let is_used = |own: &Column| rule.0.walk().any(|part| *part == own.expr);
                self.columns.remove(self.columns.iter().rposition(is_used).ok_or(Miss::NoPattern)?);
            } else if table.is_short(&rule) || budget.spent() - before > CHEAP_FIT {
                return Ok(Some(rule));
            } else {
                self.untried = Some(rule);
                return Ok(None);
            }
        }
    }
}
