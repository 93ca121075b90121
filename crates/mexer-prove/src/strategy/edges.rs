//! Tries the moves whose choices lie near the ends of their ranges.
//!
//! Where the values are periodic, those moves reach every value that any move does.

use mexer_check::Unknown;
use mexer_lang::{
    Budget, Clause, Domain, EvalError, Evaluator, Expr, Fuel, Int, Move, Position, Rules, Value,
};

/// How many values at each end of a range are tried, at the least.
pub(super) const LEAST_WIDTH: usize = 256;
/// How many choices are tried for each value of the width, before the search is given up.
const TRIES_PER_WIDTH: usize = 200;
const FUEL_PER_TRY: Fuel = Fuel(500);

pub(super) enum Found {
    Move(Move),
    /// Every move was tried.
    NoneAtAll,
    /// Some moves were passed over.
    NoneSeen,
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    budget: &'a Budget,
    position: &'a Position,
    width: usize,
    tries_left: usize,
    complete: bool,
    accept: &'a mut dyn FnMut(&Move) -> Result<bool, Unknown>,
}

pub(super) fn find(
    rules: &Rules,
    position: &Position,
    width: usize,
    budget: &Budget,
    accept: &mut dyn FnMut(&Move) -> Result<bool, Unknown>,
) -> Result<Found, Unknown> {
    let evaluator = Evaluator::new(rules, budget);
    let mut search =
        Search { evaluator, budget, position, width, tries_left: 0, complete: true, accept };
    for (index, rule) in rules.moves.iter().enumerate() {
        search.tries_left = width.saturating_mul(TRIES_PER_WIDTH);
        if let Some(played) = search.choose(index, &rule.clauses, &mut Vec::new())? {
            return Ok(Found::Move(played));
        }
    }
    Ok(if search.complete { Found::NoneAtAll } else { Found::NoneSeen })
}

impl Search<'_> {
    fn failed(&self, error: EvalError) -> Unknown {
        Unknown::evaluating(self.position, error)
    }

    fn value(&mut self, expr: &Expr, choice: &[Value]) -> Result<Value, Unknown> {
        self.evaluator.expr(expr, self.position, &[], choice).map_err(|error| self.failed(error))
    }

    fn choose(
        &mut self,
        rule: usize,
        clauses: &[Clause],
        choice: &mut Vec<Value>,
    ) -> Result<Option<Move>, Unknown> {
        let (domain, inner) = match clauses {
            [] => {
                let played = self.evaluator.play(self.position, rule, choice);
                let Ok(played) = played.map_err(|error| self.failed(error))? else {
                    return Ok(None);
                };
                return Ok((self.accept)(&played)?.then_some(played));
            }
            [Clause::If(condition), inner @ ..] => {
                let passes = self.value(condition, choice)? == Value::Bool(true);
                return if passes { self.choose(rule, inner, choice) } else { Ok(None) };
            }
            [Clause::For(_, domain), inner @ ..] => (domain, inner),
        };
        for value in self.values(domain, choice)? {
            self.budget.spend(FUEL_PER_TRY)?;
            let Some(left) = self.tries_left.checked_sub(1) else {
                self.complete = false;
                break;
            };
            self.tries_left = left;
            choice.push(value);
            if let Some(played) = self.choose(rule, inner, choice)? {
                return Ok(Some(played));
            }
            choice.pop();
        }
        Ok(None)
    }

    fn values(&mut self, domain: &Domain, choice: &[Value]) -> Result<Vec<Value>, Unknown> {
        let (from, end) = match domain {
            Domain::Range { from, to, inclusive } => {
                let (from, to) = (self.value(from, choice)?, self.value(to, choice)?);
                let number = |value: Value| value.as_int().cloned().unwrap_or(Int::ZERO);
                (number(from), &number(to) + &i32::from(*inclusive).into())
            }
            Domain::Each(list) => {
                let list = self.value(list, choice)?;
                return Ok((0..).map_while(|index| list.get(index)).collect());
            }
            Domain::Below(_) | Domain::Let(_) | Domain::Part { .. } => {
                self.complete = false;
                return Ok(Vec::new());
            }
        };
        let count = (&end - &from).clamp(Int::ZERO, (2 * self.width).into());
        self.complete &= &from + &count >= end;
        let count = count.to_usize().unwrap_or(0);
        let nth =
            |i: usize| if i < self.width { &from + &i.into() } else { &end - &(count - i).into() };
        Ok((0..count).map(|i| Value::Int(nth(i))).collect())
    }
}
