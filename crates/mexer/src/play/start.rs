//! A start for a match: small enough to think about, and where possible one that the person can
//! win, though not in one move.

use mexer_lang::{Budget, Evaluator, Kind, Outcome, Position, Rules, Turn, Value, Variable};
use mexer_table::Solver;

use crate::Error;

const TRIES: usize = 200;
/// How many times the numbers grow while no good start has turned up.
const ROUNDS: u32 = 6;
/// The work spent on the moves, and on the outcome, of one candidate.
const STEPS: u64 = 100_000;
/// More moves than this do not make a better start.
const ENOUGH_MOVES: usize = 10;

/// One side of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// The person at the keyboard.
    You,
    /// The computer.
    Mexer,
}

/// The best of some seeded random positions, so always the same one.
pub fn usual_start(rules: &Rules, first: Player, budget: &Budget) -> Result<Position, Error> {
    let wanted = if first == Player::You { Outcome::Win } else { Outcome::Lose };
    let (mut rng, mut solver) = (fastrand::Rng::with_seed(0), Solver::new(rules));
    solver.set_work_limit(Some(STEPS));
    let mut best = None;
    for round in 0..ROUNDS {
        for _ in 0..TRIES {
            let mut evaluator = Evaluator::new(rules, budget);
            evaluator.allow_steps(STEPS);
            let Ok(Ok(position)) = evaluator.position(random_values(rules, round, &mut rng)) else {
                continue;
            };
            let Ok(Turn::Moves(moves)) = evaluator.turn(&position) else { continue };
            let can_win = solver.outcome(&position, budget).is_ok_and(|outcome| outcome == wanted);
            let mut goes_on = |part: &Position| matches!(evaluator.turn(part), Ok(Turn::Moves(_)));
            let lasts = moves.iter().all(|played| played.to.iter().any(&mut goes_on));
            let merit = (can_win, lasts, moves.len().min(ENOUGH_MOVES), variety(&position));
            if best.as_ref().is_none_or(|(old, _)| merit > *old) {
                best = Some((merit, position));
            }
        }
        if best.as_ref().is_some_and(|((can_win, ..), _)| *can_win || round > 0) {
            break;
        }
    }
    budget.check()?;
    let none = || {
        Error::invalid("no small position has a move")
            .hint("give a start, as NAME=VALUE for each variable")
    };
    best.map(|(_, position)| position).ok_or_else(none)
}

/// How many different numbers above 2 it holds.
fn variety(position: &Position) -> usize {
    let items =
        position.iter().flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)));
    items
        .filter_map(Value::as_i64)
        .filter(|&n| n > 2)
        .collect::<std::collections::BTreeSet<_>>()
        .len()
}

fn random_values(rules: &Rules, round: u32, rng: &mut fastrand::Rng) -> Vec<Value> {
    let top: u64 = match rules.position_variables().len() {
        1 => 24,
        2 => 16,
        _ => 8,
    } << (2 * round);
    let value = |(index, variable): (usize, &Variable)| match &variable.kind {
        Kind::Int if rules.is_implicit(index) => Value::int(0),
        Kind::Int if index < rules.param_count && rng.bool() => Value::int(rng.u64(2..=4)),
        Kind::Int if index >= rules.param_count && rules.position_variables().len() == 1 => {
            Value::int(rng.u64(top / 2..=top))
        }
        // A `where` often keeps some variable, such as the turn, at 0 or 1.
        Kind::Int if rng.u8(..4) == 0 => Value::int(rng.u64(..2)),
        Kind::Int => Value::int(rng.u64(..=top)),
        Kind::Text(Some(letters)) => {
            let few = &letters[..letters.len().min(4)];
            Value::Text((0..rng.usize(6..=8)).filter_map(|_| rng.choice(few).copied()).collect())
        }
        _ => Value::list((0..rng.usize(3..=4)).map(|_| rng.u64(1..=7 << round))),
    };
    rules.variables.iter().enumerate().map(value).collect()
}
