//! Positions, endings and moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Evaluator, Machine};
use crate::compute::place;
use crate::meter::{Eval, fault, ill_typed};
use crate::value::commas;
use crate::{
    Assignment, Clause, Domain, Effect, Expr, Int, MoveRule, Outcome, Position, Rules, Span, Value,
};

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// An index into [`Rules::moves`].
    pub rule: usize,
    /// The values of all the rule's locals. A player names those at [`MoveRule::chosen`].
    pub choice: Vec<Value>,
    /// Where it leads: one position, or any number after a `split`.
    pub to: Vec<Position>,
    /// The mover's points.
    pub gain: Int,
}

/// What the player to move faces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// An ending matches, or there is no move. In a scoring game, it is the sign of the payoff.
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
        Ok(complete && self.on(values, |machine, rules| machine.flaw(rules, values))?.is_none())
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

    /// The outcome, if an ending matches.
    pub fn ending(&mut self, position: &[Value]) -> Eval<Option<Outcome>> {
        self.on(position, |machine, rules| {
            for ending in &rules.endings {
                if machine.bool(&ending.condition)? {
                    return machine.outcome(rules, ending.outcome).map(Some);
                }
            }
            Ok(None)
        })
    }

    /// The value of a scoring game that is over at `position`, for the player to move.
    pub fn payoff(&mut self, position: &[Value]) -> Eval<Int> {
        self.on(position, |machine, rules| machine.payoff(rules))
    }

    /// The result if the game is over here, and otherwise every move.
    pub fn turn(&mut self, position: &[Value]) -> Eval<Turn> {
        if let Some(outcome) = self.ending(position)? {
            return Ok(Turn::Over(outcome));
        }
        let moves = self.moves(position)?;
        if moves.is_empty() {
            let stuck = self.on(position, |machine, rules| machine.outcome(rules, rules.stuck()));
            return stuck.map(Turn::Over);
        }
        Ok(Turn::Moves(moves))
    }

    /// Every move, from a position where no [`ending`](Self::ending) matches.
    pub fn moves(&mut self, position: &[Value]) -> Eval<Vec<Move>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        let (rules, budget) = (self.rules, self.meter.budget);
        let overflow = self.for_each_move(position, |next| {
            // What a move does not change is shared.
            let own = |part| changed(rules, &rules.moves[next.rule].effect, part);
            let elements: usize =
                next.to.iter().flat_map(|part| own(part)).map(|own| bulk(own.1)).sum();
            bytes += size_of::<Move>()
                + size_of::<Value>() * (2 * next.to.len() * position.len() + elements);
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
                    let (to, gain) = machine.results(rules, line)?;
                    if !machine.are_positions(rules, &line.effect, &to)? {
                        return Ok(ControlFlow::Continue(()));
                    }
                    let next = Move { rule, choice: machine.locals.clone(), to, gain };
                    Ok(visit(next).map_break(|value| found = Some(value)))
                })?;
                if flow.is_break() {
                    break;
                }
            }
            Ok(found)
        })
    }

    /// The move by `rule` with these values, without listing any others. They are those of all its
    /// locals, or only of the [`chosen`](MoveRule::chosen) ones.
    /// No [`ending`](Self::ending) may match at `position`.
    pub fn play(
        &mut self,
        position: &[Value],
        rule: usize,
        choice: &[Value],
    ) -> Eval<Result<Move, Illegal>> {
        self.on(position, |machine, rules| {
            let line = rules.moves.get(rule).ok_or_else(|| ill_typed(Span::default()))?;
            let all = line.choices().count();
            let mut given = vec![None; all];
            let places = if choice.len() == all { (0..all).collect() } else { line.chosen() };
            if choice.len() != places.len() {
                return Ok(Err(Illegal::Count(places.len())));
            }
            places.into_iter().zip(choice).for_each(|(i, value)| given[i] = Some(value.clone()));
            machine.meter.spend(1)?;
            for (at, clause) in line.clauses.iter().enumerate() {
                let parts = Clause::parts(&line.clauses[at + 1..]).len();
                if let Some(illegal) = machine.pass(clause, parts, &given)? {
                    return Ok(Err(illegal));
                }
            }
            let (to, gain) = machine.results(rules, line)?;
            if !machine.are_positions(rules, &line.effect, &to)? {
                let flawed = to.iter().find(|part| !admitted(rules, &line.effect, part));
                let flawed = flawed.into_iter().chain(&to);
                for part in flawed {
                    if let Some(illegal) = machine.explain(rules, part)? {
                        return Ok(Err(illegal));
                    }
                }
            }
            Ok(Ok(Move { rule, choice: machine.locals.clone(), to, gain }))
        })
    }

    /// Runs `work` at a position, and names the position in its errors.
    pub(super) fn on<T>(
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

/// The variables that `effect` may have changed, with their values. A move pays only for those.
fn changed<'r>(
    rules: &'r Rules,
    effect: &'r Effect,
    values: &'r [Value],
) -> impl Iterator<Item = (&'r crate::Kind, &'r Value)> {
    let indices = (rules.param_count..values.len()).filter(|&i| effect.changes(i));
    indices.map(|i| (&rules.variables[i].kind, &values[i]))
}

fn admitted(rules: &Rules, effect: &Effect, values: &[Value]) -> bool {
    changed(rules, effect, values).all(|(kind, value)| kind.admits(value))
}

/// The number of elements, or of letters.
pub(super) fn bulk(value: &Value) -> usize {
    value.as_text().map_or_else(|| value.size(), <[char]>::len)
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
    pub(super) fn holds_at(&mut self, condition: &Expr, values: &[Value]) -> Eval<bool> {
        Machine::new(self.helpers, values, self.meter, self.locals).bool(condition)
    }

    fn payoff(&mut self, rules: &Rules) -> Eval<Int> {
        rules.payoff.as_ref().map_or(Ok(Int::ZERO), |payoff| self.int(payoff))
    }

    /// The outcome where the game is over, which is `stated` unless points decide.
    fn outcome(&mut self, rules: &Rules, stated: Outcome) -> Eval<Outcome> {
        Ok(if rules.is_scoring() { Outcome::of_value(&self.payoff(rules)?) } else { stated })
    }

    fn flaw<'r>(&mut self, rules: &'r Rules, values: &[Value]) -> Eval<Option<Flaw<'r>>> {
        self.meter.spend(values.iter().filter_map(Value::length).sum::<usize>() as u64 / 32)?;
        if let Some(i) = (0..values.len()).find(|&i| !rules.variables[i].kind.admits(&values[i])) {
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
        let i = match self.flaw(rules, values)? {
            None => return Ok(None),
            Some(Flaw::Where(condition)) => {
                return self.false_part(condition, |machine, part| machine.holds_at(part, values));
            }
            Some(Flaw::Value(i)) => i,
        };
        Ok(Some(Illegal::Value {
            variable: rules.variables[i].name.to_string(),
            value: values[i].clone(),
            holds: rules.variables[i].kind.describe(),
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

    /// Tests an `if`, or binds the next local to its value in `given`. One that has none there is
    /// a `let`, or the whole of the next `parts` locals.
    fn pass(
        &mut self,
        clause: &Clause,
        parts: usize,
        given: &[Option<Value>],
    ) -> Eval<Option<Illegal>> {
        match clause {
            Clause::If(condition) => self.false_part(condition, Self::bool),
            Clause::For(name, domain) => {
                let next = self.locals.len();
                let value = match (&given[next], domain) {
                    (Some(value), _) => value.clone(),
                    (None, Domain::Let(value)) => self.value(value)?,
                    (None, _) => {
                        let parts = given[next + 1..][..parts].iter().flatten();
                        match domain {
                            Domain::Each(words)
                                if words.ty.element() == Some(crate::Type::Text) =>
                            {
                                Value::Text(
                                    parts.filter_map(Value::as_text).flatten().copied().collect(),
                                )
                            }
                            _ => Value::List(parts.cloned().collect()),
                        }
                    }
                };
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
    fn are_positions(&mut self, rules: &Rules, effect: &Effect, parts: &[Position]) -> Eval<bool> {
        if !parts.iter().all(|part| admitted(rules, effect, part)) {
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

    /// What a move leads to, whether or not those are positions, and its gain.
    fn results(&mut self, rules: &Rules, line: &MoveRule) -> Eval<(Vec<Position>, Int)> {
        let effect = &line.effect;
        let mut parts = match effect {
            Effect::Assign(assignments) => vec![Position(self.assign(assignments)?)],
            Effect::Split(parts) => {
                let list = self.value(parts)?;
                let parts = list.as_list().ok_or_else(|| ill_typed(parts.span))?;
                parts.iter().map(|part| Position(part_values(rules, self.globals, part))).collect()
            }
        };
        for Position(part) in &mut parts {
            let mut size = 0;
            for i in (rules.param_count..part.len()).filter(|&i| effect.changes(i)) {
                let kind = &rules.variables[i].kind;
                // To check a graph takes several searches of it.
                size += bulk(&part[i]) * if matches!(kind, crate::Kind::Graph(_)) { 16 } else { 1 };
                kind.normalize(&mut part[i]);
            }
            self.meter.spend_on(size)?;
        }
        Ok((parts, line.gain.as_ref().map_or(Ok(Int::ZERO), |gain| self.int(gain))?))
    }

    fn assign(&mut self, assignments: &[Assignment]) -> Eval<Vec<Value>> {
        let mut after = self.globals.to_vec();
        let mut written: Vec<(usize, Vec<usize>)> = Vec::new();
        for Assignment { variable, path, value } in assignments {
            let target = after.get_mut(*variable).ok_or_else(|| ill_typed(value.span))?;
            let Some(last) = path.last() else {
                *target = self.value(value)?;
                continue;
            };
            let (mut inner, mut places) = (self.globals[*variable].clone(), Vec::new());
            for index in path {
                let i = place(&inner, &self.int(index)?, index.span)?;
                inner = inner.get(i).ok_or_else(|| ill_typed(index.span))?;
                places.push(i);
            }
            let overlaps = |other: &[usize]| other.iter().zip(&places).all(|(a, b)| a == b);
            if written.iter().any(|other| other.0 == *variable && overlaps(&other.1)) {
                let message = format!("the element at index {} is assigned twice", commas(&places));
                return Err(fault(last.span, message, "guard the move, as with `if i != j`"));
            }
            set_element(target, &places, self.value(value)?, value.span)?;
            self.meter.spend_on_rows(target, value.span)?;
            written.push((*variable, places));
        }
        Ok(after)
    }
}

fn set_element(target: &mut Value, places: &[usize], value: Value, span: Span) -> Eval<()> {
    match (target, places, value.as_text()) {
        (target, [], _) => *target = value,
        (Value::List(items), [index, inner @ ..], _) => {
            set_element(&mut Arc::make_mut(items)[*index], inner, value, span)?;
        }
        (Value::Text(text), &[index], Some(&[letter])) => {
            let letters = text.iter().enumerate();
            *text = letters.map(|(i, &old)| if i == index { letter } else { old }).collect();
        }
        _ => {
            let message = format!("`s[i] = t` takes one letter, not {value}");
            return Err(fault(span, message, "write `s = s[..i] + t + s[i+1..]`"));
        }
    }
    Ok(())
}
