//! Guesses a binary automaton for each recursive helper of a claim.
//!
//! Two prefixes of digits are taken for one state when the helper agrees on all their short
//! continuations. That may be wrong, which the checker will find.

use std::collections::BTreeMap;

use mexer_automata::{Automaton, Numeration};
use mexer_check::{Summary, params_read};
use mexer_lang::{
    Budget, EvalError, Evaluator, Expr, Formula, Fuel, Helper, Kind, Position, Rules, Scope, Type,
    Value, Variable,
};

/// How many digits a continuation has, for one, two and three tracks.
const CONTINUATION_DIGITS: [u32; 3] = [7, 4, 3];
const MOST_STATES: usize = 48;
const LARGEST_OUTPUT: u64 = 31;
const STEPS: u64 = 200_000;
const FUEL_PER_CALL: Fuel = Fuel(200);

/// `None` unless the formula has recursive helpers, and each seems to have a small automaton.
pub(super) fn guess(rules: &Rules, formula: &Formula, budget: &Budget) -> Option<Vec<Summary>> {
    let helpers = formula.helpers();
    let is_recursive = |index: &usize| helpers[*index].body.helpers_called(helpers).contains(index);
    let summary =
        |helper: usize| Some(Summary { helper, automaton: learn(rules, helpers, helper, budget)? });
    let summaries: Vec<Summary> =
        (0..helpers.len()).filter(is_recursive).map(summary).collect::<Option<_>>()?;
    (!summaries.is_empty()).then_some(summaries)
}

/// The game with a further variable for each argument of a helper, and the call of it there.
fn call_of(rules: &Rules, helpers: &[Helper], index: usize) -> Option<(Rules, Formula)> {
    let (mut game, helper) = (rules.clone(), &helpers[index]);
    for i in 0..helper.args.len() {
        let name = rules.fresh_name(&format!("argument_{i}")).into();
        game.variables.push(Variable { name, kind: Kind::Int });
    }
    let args = (rules.variables.len()..game.variables.len()).map(|i| Expr::global(&game, i));
    let ty = if helper.body.ty == Type::Bool { Type::Bool } else { Type::Int };
    let call =
        Formula::new(&game, Scope::Position, Expr::call(&helper.name, index, args, ty), helpers);
    Some((game, call.ok()?))
}

/// The numbers with `digits` more binary digits each, which are packed in `tail`.
fn extended(numbers: &[u64], digits: u32, tail: u64) -> Vec<u64> {
    let own = |track: usize| {
        tail >> (digits as usize * (numbers.len() - 1 - track)) & ((1 << digits) - 1)
    };
    numbers.iter().enumerate().map(|(track, number)| number << digits | own(track)).collect()
}

fn learn(rules: &Rules, helpers: &[Helper], index: usize, budget: &Budget) -> Option<Automaton> {
    let (game, call) = call_of(rules, helpers, index)?;
    let mut variables = params_read(&helpers[index], helpers);
    variables.extend(rules.variables.len()..game.variables.len());
    let tracks = variables.len();
    let position = |numbers: Vec<u64>| {
        let mut all = vec![0; game.variables.len()];
        variables.iter().zip(numbers).for_each(|(&variable, number)| all[variable] = number);
        budget.charge(FUEL_PER_CALL);
        Position::of_ints(all)
    };
    let longest = *CONTINUATION_DIGITS.get(tracks.checked_sub(1)?)?;
    let mut evaluator = Evaluator::new(&game, budget);
    evaluator.allow_steps(STEPS);
    let mut output = |numbers: Vec<u64>| match evaluator.formula(&call, &position(numbers)) {
        Ok(Value::Bool(truth)) => Some(truth.into()),
        Ok(value) => value.as_int()?.to_u64().filter(|&n| n <= LARGEST_OUTPUT).map(|n| n as u32),
        // The params may be outside their `where`.
        Err(EvalError::Fault(_)) => Some(0),
        Err(_) => None,
    };
    let mut states: Vec<(Vec<u64>, u32)> = Vec::new();
    let mut state_of_row = BTreeMap::new();
    let mut state = |prefix: Vec<u64>, states: &mut Vec<_>| {
        let tails = (0..=longest).flat_map(|digits| {
            (0..1 << (digits as usize * tracks)).map(move |tail| (digits, tail))
        });
        let row = tails.map(|(digits, tail)| output(extended(&prefix, digits, tail)));
        let row: Vec<u32> = row.collect::<Option<_>>()?;
        let own = row[0];
        Some(*state_of_row.entry(row).or_insert_with(|| {
            states.push((prefix, own));
            states.len() as u32 - 1
        }))
    };
    state(vec![0; tracks], &mut states)?;
    let mut table = Vec::new();
    while let Some((prefix, _)) = states.get(table.len() >> tracks) {
        let next = extended(prefix, 1, (table.len() % (1 << tracks)) as u64);
        (states.len() <= MOST_STATES).then_some(())?;
        table.push(state(next, &mut states)?);
    }
    let outputs: Vec<u32> = states.iter().map(|state| state.1).collect();
    Automaton::from_table(Numeration::BINARY, tracks, &outputs, &table).ok()
}
