//! Positions, endings and moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Evaluator, Machine};
use crate::compute::place;
use crate::meter::{Eval, fault, ill_typed};
use crate::{Assignment, Clause, Effect, Expr, Outcome, Position, Rules, Span, Value};

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// An index into [`Rules::moves`].
    pub rule: usize,
    /// The values of the rule's `for` variables.
    pub choice: Vec<Value>,
    /// Where it leads: one position, or any number after a `split`.
    pub to: Vec<Position>,
}

/// What the player to move faces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// An ending matches, or there is no move.
    Over(Outcome),
    /// At least one move.
    Moves(Vec<Move>),
}

/// Why some values are not a position, or a choice is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// There are too many or too few values.
    #[error("{0} value(s) are needed")]
    Count(usize),
    /// A `for` variable is outside its range.
    #[error("{name} = {value} is not in `{domain}`")]
    Choice {
        /// The variable.
        name: String,
        /// Its value.
        value: Value,
        /// Its range, as text.
        domain: String,
    },
    /// The `if` of a move, or a `where`, is false. It holds the false part as text.
    #[error("`{0}` does not hold")]
    Condition(String),
    /// A number is negative, a letter is not in the alphabet, or the type is wrong.
    #[error("{value} is not a value of `{variable}`, which holds {holds}")]
    Value {
        /// The variable.
        variable: String,
        /// Its value.
        value: Value,
        /// What it may hold, in words.
        holds: String,
    },
}

/// Why values are not a position, in a form that costs nothing to make.
enum Flaw<'r> {
    Value(usize),
    Where(&'r Expr),
}

impl<'a> Evaluator<'a> {
    /// Whether these values, with their bags already sorted, are a position.
    pub fn is_position(&mut self, values: &[Value]) -> Eval<bool> {
        let complete = values.len() == self.rules.variables.len();
        Ok(complete && self.on(values, |machine, rules| machine.flaw(rules, values, 0))?.is_none())
    }

    /// Sorts the bags among `values`, and says whether they are a position.
    pub fn position(&mut self, mut values: Vec<Value>) -> Eval<Result<Position, Illegal>> {
        if values.len() != self.rules.variables.len() {
            return Ok(Err(Illegal::Count(self.rules.variables.len())));
        }
        normalize(self.rules, &mut values);
        let illegal = self.on(&values, |machine, rules| machine.explain(rules, &values))?;
        Ok(illegal.map_or(Ok(Position(values)), Err))
    }

    /// The outcome given by the first `lose if`, `win if` or `draw if` that matches.
    pub fn ending(&mut self, position: &[Value]) -> Eval<Option<Outcome>> {
        self.on(position, |machine, rules| {
            for ending in &rules.endings {
                if machine.bool(&ending.condition)? {
                    return Ok(Some(ending.outcome));
                }
            }
            Ok(None)
        })
    }

    /// The result if the game is over here, and otherwise every move.
    pub fn turn(&mut self, position: &[Value]) -> Eval<Turn> {
        if let Some(outcome) = self.ending(position)? {
            return Ok(Turn::Over(outcome));
        }
        let moves = self.moves(position)?;
        Ok(if moves.is_empty() { Turn::Over(self.rules.stuck()) } else { Turn::Moves(moves) })
    }

    /// Every move, from a position where no [`ending`](Self::ending) matches.
    pub fn moves(&mut self, position: &[Value]) -> Eval<Vec<Move>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        let budget = self.meter.budget;
        let overflow = self.for_each_move(position, |next| {
            let values = next.to.iter().flat_map(|part| part.iter());
            bytes += size_of::<Move>()
                + values.map(|v| size_of::<Value>() * (2 + v.length().unwrap_or(0))).sum::<usize>();
            moves.push(next);
            budget.check_memory(bytes).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })?;
        overflow.map_or(Ok(moves), |exhausted| Err(exhausted.into()))
    }

    /// Visits the moves in order until `visit` breaks, and returns what it broke with. No
    /// [`ending`](Self::ending) may match at `position`.
    pub fn for_each_move<B>(
        &mut self,
        position: &[Value],
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> Eval<Option<B>> {
        self.on(position, |machine, rules| {
            let mut found = None;
            for (rule, line) in rules.moves.iter().enumerate() {
                machine.meter.spend(1)?;
                let flow = machine.for_each(&line.clauses, &mut |machine| {
                    let to = machine.results(rules, &line.effect)?;
                    if !machine.are_positions(rules, &to)? {
                        return Ok(ControlFlow::Continue(()));
                    }
                    let next = Move { rule, choice: machine.locals.clone(), to };
                    Ok(visit(next).map_break(|value| found = Some(value)))
                })?;
                if flow.is_break() {
                    break;
                }
            }
            Ok(found)
        })
    }

    /// The move by `rule` with these values of its `for` variables, without listing any others.
    /// No [`ending`](Self::ending) may match at `position`.
    pub fn play(
        &mut self,
        position: &[Value],
        rule: usize,
        choice: &[Value],
    ) -> Eval<Result<Move, Illegal>> {
        self.on(position, |machine, rules| {
            let line = rules.moves.get(rule).ok_or_else(|| ill_typed(Span::default()))?;
            if choice.len() != line.choices().count() {
                return Ok(Err(Illegal::Count(line.choices().count())));
            }
            machine.meter.spend(1)?;
            for clause in &line.clauses {
                if let Some(illegal) = machine.pass(clause, choice)? {
                    return Ok(Err(illegal));
                }
            }
            let to = machine.results(rules, &line.effect)?;
            if !machine.are_positions(rules, &to)? {
                let flawed = to.iter().find(|part| !admitted(rules, part)).into_iter().chain(&to);
                for part in flawed {
                    if let Some(illegal) = machine.explain(rules, part)? {
                        return Ok(Err(illegal));
                    }
                }
            }
            Ok(Ok(Move { rule, choice: choice.to_vec(), to }))
        })
    }

    /// Runs `work` at a position, and names the position in its errors.
    fn on<T>(
        &mut self,
        position: &[Value],
        work: impl FnOnce(&mut Machine<'_, 'a>, &'a Rules) -> Eval<T>,
    ) -> Eval<T> {
        let rules = self.rules;
        let result = work(&mut self.machine(&rules.helpers, position, &[]), rules);
        result.map_err(|error| error.map(|error| self.at(error, position)))
    }
}

pub(super) fn normalize(rules: &Rules, values: &mut [Value]) {
    rules.variables.iter().zip(values).for_each(|(variable, value)| variable.kind.normalize(value));
}

/// Whether the variables after the params hold values of their kinds.
fn admitted(rules: &Rules, values: &[Value]) -> bool {
    rules
        .variables
        .iter()
        .zip(values)
        .skip(rules.param_count)
        .all(|(variable, value)| variable.kind.admits(value))
}

/// The values of one part of a split, after the `params`.
pub(super) fn part_values(rules: &Rules, params: &[Value], part: &Value) -> Vec<Value> {
    let own = match part {
        Value::List(tuple) if rules.position_variables().len() > 1 => tuple,
        _ => std::slice::from_ref(part),
    };
    params.iter().take(rules.param_count).chain(own).cloned().collect()
}

impl Machine<'_, '_> {
    /// Whether `condition` holds at another position than the machine's own.
    fn holds_at(&mut self, condition: &Expr, values: &[Value]) -> Eval<bool> {
        Machine::new(self.helpers, values, self.meter, self.locals).bool(condition)
    }

    /// What is wrong with the variables from index `first` on.
    fn flaw<'r>(
        &mut self,
        rules: &'r Rules,
        values: &[Value],
        first: usize,
    ) -> Eval<Option<Flaw<'r>>> {
        if let Some(i) =
            (first..values.len()).find(|&i| !rules.variables[i].kind.admits(&values[i]))
        {
            return Ok(Some(Flaw::Value(i)));
        }
        for condition in rules.param_where.iter().chain(&rules.position_where) {
            if !self.holds_at(condition, values)? {
                return Ok(Some(Flaw::Where(condition)));
            }
        }
        Ok(None)
    }

    fn explain(&mut self, rules: &Rules, values: &[Value]) -> Eval<Option<Illegal>> {
        let i = match self.flaw(rules, values, 0)? {
            None => return Ok(None),
            Some(Flaw::Where(condition)) => {
                return self.false_part(condition, |machine, part| machine.holds_at(part, values));
            }
            Some(Flaw::Value(i)) => i,
        };
        let holds = match &rules.variables[i].kind {
            crate::Kind::Int => "an integer, 0 or more".into(),
            crate::Kind::List | crate::Kind::Bag => "a list of integers, each 0 or more".into(),
            crate::Kind::Text(letters) => {
                format!("a text of the letters {}", String::from_iter(letters))
            }
        };
        Ok(Some(Illegal::Value {
            variable: rules.variables[i].name.to_string(),
            value: values[i].clone(),
            holds,
        }))
    }

    fn false_part(
        &mut self,
        condition: &Expr,
        holds: impl Fn(&mut Self, &Expr) -> Eval<bool>,
    ) -> Eval<Option<Illegal>> {
        for part in condition.conjuncts() {
            if !holds(self, part)? {
                return Ok(Some(Illegal::Condition(part.to_string())));
            }
        }
        Ok(None)
    }

    /// Binds the next value of `choice` for a `for`, or tests an `if`.
    fn pass(&mut self, clause: &Clause, choice: &[Value]) -> Eval<Option<Illegal>> {
        match clause {
            Clause::If(condition) => self.false_part(condition, Self::bool),
            Clause::For(name, domain) => {
                let value = choice[self.locals.len()].clone();
                if !self.domain(domain)?.offers(&value) {
                    return Ok(Some(Illegal::Choice {
                        name: name.to_string(),
                        value,
                        domain: domain.to_string(),
                    }));
                }
                self.locals.push(value);
                Ok(None)
            }
        }
    }

    /// The signs of all parts are checked before any `where`, which may rely on them.
    fn are_positions(&mut self, rules: &Rules, parts: &[Position]) -> Eval<bool> {
        if !parts.iter().all(|part| admitted(rules, part)) {
            return Ok(false);
        }
        if let Some(condition) = &rules.position_where {
            for part in parts {
                if !self.holds_at(condition, part)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// What an effect leads to, whether or not those are positions.
    fn results(&mut self, rules: &Rules, effect: &Effect) -> Eval<Vec<Position>> {
        let mut parts = match effect {
            Effect::Assign(assignments) => vec![Position(self.assign(assignments)?)],
            Effect::Split(parts) => {
                let list = self.value(parts)?;
                let parts = list.as_list().ok_or_else(|| ill_typed(parts.span))?;
                parts.iter().map(|part| Position(part_values(rules, self.globals, part))).collect()
            }
        };
        for part in &mut parts {
            self.meter.spend_on(part.iter().filter_map(Value::length).sum())?;
            normalize(rules, &mut part.0);
        }
        Ok(parts)
    }

    fn assign(&mut self, assignments: &[Assignment]) -> Eval<Vec<Value>> {
        let mut after = self.globals.to_vec();
        let mut written = Vec::new();
        for Assignment { variable, index, value } in assignments {
            let target = after.get_mut(*variable).ok_or_else(|| ill_typed(value.span))?;
            let Some(index) = index else {
                *target = self.value(value)?;
                continue;
            };
            let i = place(target, &self.int(index)?, index.span)?;
            if written.contains(&(variable, i)) {
                let message = format!("the element at index {i} is assigned twice");
                return Err(fault(index.span, message, "guard the move, as with `if i != j`"));
            }
            written.push((variable, i));
            set_element(target, i, self.value(value)?, value.span)?;
        }
        Ok(after)
    }
}

fn set_element(target: &mut Value, index: usize, value: Value, span: Span) -> Eval<()> {
    match (target, value.as_text()) {
        (Value::List(items), _) => Arc::make_mut(items)[index] = value,
        (Value::Text(text), Some(&[letter])) => {
            *text = text
                .iter()
                .enumerate()
                .map(|(i, &old)| if i == index { letter } else { old })
                .collect();
        }
        _ => {
            let message = format!("`s[i] = t` takes one letter, not {value}");
            return Err(fault(span, message, "write `s = s[..i] + t + s[i+1..]`"));
        }
    }
    Ok(())
}
