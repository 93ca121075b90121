//! The judge's answer to a test, given the values of positions.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::game::bulk;
use super::{Evaluator, Move};
use crate::meter::{Eval, check_length, fault};
use crate::{Int, Outcome, Position, Query, Span, Start, Value};

/// Knows the results of best play. Positions hold their params, which queries may vary.
pub trait Solver {
    /// The outcome for the player to move. A scoring game is asked for its value instead.
    fn outcome(&mut self, position: &Position) -> Eval<Outcome>;

    /// The Grundy value. It is asked only in normal play, for sums and for `grundy()`.
    fn grundy(&mut self, position: &Position) -> Eval<Int>;

    /// The lead of the player to move. It is asked only in a scoring game.
    fn value(&mut self, position: &Position) -> Eval<Int>;
}

impl Evaluator<'_> {
    /// The judge's output for one test: the `print` lines, or else the winner. Each line is ended.
    pub fn answer(&mut self, fields: &[Value], solver: &mut dyn Solver) -> Eval<String> {
        let (rules, budget, input) = (self.rules, self.meter.budget, self.input()?);
        let mut asker = Asker {
            evaluator: Evaluator::new(rules, budget),
            solver,
            fields,
            start: None,
            last: None,
        };
        if input.prints.is_empty() {
            let parts = asker.start()?;
            let outcome = asker.outcome(&parts)?;
            let outcome = parts.first().map_or(outcome, |at| rules.for_first_player(at, outcome));
            return Ok(format!("{}\n", rules.output.of(outcome)));
        }
        let (params, mut text) = (self.params(fields)?, String::new());
        let mut ask = |query, values, span| asker.ask(query, values, span);
        for print in &input.prints {
            let mut machine = self.machine(&rules.helpers, &params, fields);
            machine.ask = Some(&mut ask);
            let lines = machine.for_each(&print.clauses, &mut |machine| {
                let items = print.items.iter().map(|item| machine.value(item));
                let before = text.len();
                write(&Value::List(items.collect::<Eval<_>>()?), &mut text, budget)?;
                text.push('\n');
                machine.meter.spend_on(text.len() - before).map(ControlFlow::Continue)
            });
            let _ = lines.map_err(|error| error.map(|error| rules.locate(error)))?;
        }
        Ok(text)
    }
}

/// Lists at any depth are separated by spaces, and texts have no quotes.
fn write(value: &Value, text: &mut String, budget: &crate::Budget) -> Eval<()> {
    match value {
        Value::List(items) => {
            for (i, item) in items.iter().enumerate() {
                text.extend((i > 0).then_some(' '));
                write(item, text, budget)?;
            }
        }
        Value::Text(letters) => text.extend(letters.iter()),
        _ => text.push_str(&value.to_string()),
    }
    Ok(budget.check_memory(text.len())?)
}

/// Answers the queries of one test.
struct Asker<'a, 's> {
    evaluator: Evaluator<'a>,
    solver: &'s mut dyn Solver,
    fields: &'s [Value],
    start: Option<Arc<[Position]>>,
    /// The position that was named last, as it was given and as it was checked.
    last: Option<(Vec<Value>, Position)>,
}

impl Asker<'_, '_> {
    fn start(&mut self) -> Eval<Arc<[Position]>> {
        if self.start.is_none() {
            self.start = Some(self.evaluator.start(self.fields)?.into());
        }
        Ok(self.start.clone().unwrap_or_default())
    }

    /// Checks only what differs from the last one, so that asking about each vertex of a graph
    /// does not check the graph each time.
    fn position(&mut self, given: Vec<Value>, span: Span) -> Eval<Position> {
        let (rules, mut values) = (self.evaluator.rules, given.clone());
        let (mut admitted, mut same_params) = (true, self.last.is_some());
        for (i, (variable, value)) in rules.variables.iter().zip(&mut values).enumerate() {
            match &self.last {
                Some((last, checked)) if last[i].is_same(value) => *value = checked[i].clone(),
                _ => {
                    self.evaluator.meter.spend_on(bulk(value))?;
                    variable.kind.normalize(value);
                    admitted &= variable.kind.admits(value);
                    same_params &= i >= rules.param_count;
                }
            }
        }
        let conditions = rules.param_where.iter().filter(|_| !same_params);
        for condition in conditions.chain(&rules.position_where) {
            admitted =
                admitted && self.evaluator.on(&values, |machine, _| machine.bool(condition))?;
        }
        if !admitted && let Err(illegal) = self.evaluator.position(values.clone())? {
            let message =
                format!("this asks about what is not a position: {:.300}", illegal.to_string());
            return Err(fault(span, message, "guard the question with `if`"));
        }
        Ok(self.last.insert((given, Position(values))).1.clone())
    }

    fn ask(&mut self, query: Query, values: Vec<Value>, span: Span) -> Eval<Value> {
        let parts =
            if values.is_empty() { self.start()? } else { [self.position(values, span)?].into() };
        self.evaluator.meter.spend(parts.len() as u64)?;
        Ok(match query {
            Query::Wins => Value::Bool(self.outcome(&parts)? == Outcome::Win),
            Query::Loses => Value::Bool(self.outcome(&parts)? == Outcome::Lose),
            Query::Value => Value::Int(self.solver.value(&parts[0])?),
            Query::Grundy => Value::Int(self.grundy(&parts)?),
            Query::Best => Value::List(self.best(&parts, span)?.into()),
        })
    }

    fn grundy(&mut self, parts: &[Position]) -> Eval<Int> {
        parts.iter().try_fold(Int::ZERO, |total, part| Ok(&total ^ &self.solver.grundy(part)?))
    }

    fn outcome(&mut self, parts: &[Position]) -> Eval<Outcome> {
        match parts {
            [only] if self.evaluator.rules.is_scoring() => {
                Ok(Outcome::of_value(&self.solver.value(only)?))
            }
            [only] => self.solver.outcome(only),
            _ => Ok(if self.grundy(parts)?.is_zero() { Outcome::Lose } else { Outcome::Win }),
        }
    }

    fn best(&mut self, parts: &[Position], span: Span) -> Eval<Vec<Value>> {
        let rules = self.evaluator.rules;
        let is_sum = matches!(self.evaluator.input()?.start, Start::Split(_));
        let total = (parts.len() > 1).then(|| self.grundy(parts)).transpose()?;
        let mut best = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            if self.evaluator.ending(part)?.is_some() {
                continue;
            }
            for Move { rule, choice, to, gain } in self.evaluator.moves(part)? {
                let is_best = match &total {
                    _ if rules.is_scoring() => {
                        &gain - &self.solver.value(&to[0])? == self.solver.value(part)?
                    }
                    Some(total) => total ^ &self.solver.grundy(part)? == self.grundy(&to)?,
                    None => self.outcome(&to)? == Outcome::Lose,
                };
                if is_best {
                    let numbers = is_sum.then_some(index).into_iter().chain([rule]).map(Value::int);
                    let chosen = rules.moves[rule].chosen().into_iter().map(|i| choice[i].clone());
                    best.push(Value::List(numbers.chain(chosen).collect()));
                    check_length(best.len(), span)?;
                }
            }
        }
        Ok(best)
    }
}
