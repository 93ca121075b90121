//! Exact values by plain iteration, for games in which few positions can be reached.

use std::collections::{BTreeMap, BTreeSet};

use mexer_lang::{Budget, Evaluator, Outcome, Position, Rules, Turn};

const MOST_POSITIONS: usize = 5_000;

/// The outcome of each position, and its Grundy value where every play from it ends.
pub type Table = BTreeMap<Position, (Outcome, Option<usize>)>;

/// `None` if too many positions can be reached, or the rules go wrong at one.
pub fn solve(rules: &Rules, starts: impl IntoIterator<Item = Position>) -> Option<Table> {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(rules, &budget);
    evaluator.allow_steps(2_000_000);
    let mut pending: Vec<Position> =
        starts.into_iter().filter(|start| evaluator.is_position(start).unwrap()).collect();
    let mut turns = BTreeMap::new();
    while let Some(position) = pending.pop() {
        if !turns.contains_key(&position) {
            let turn = evaluator.turn(&position).ok().filter(|_| turns.len() < MOST_POSITIONS)?;
            if let Turn::Moves(moves) = &turn {
                pending.extend(moves.iter().flat_map(|played| played.to.clone()));
            }
            turns.insert(position, turn);
        }
    }
    let mut table: Table = turns.keys().map(|at| (at.clone(), (Outcome::Draw, None))).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (position, turn) in &turns {
            let entry = step(rules, turn, &table);
            changed |= table.insert(position.clone(), entry) != Some(entry);
        }
    }
    Some(table)
}

fn step(rules: &Rules, turn: &Turn, table: &Table) -> (Outcome, Option<usize>) {
    let moves = match turn {
        Turn::Over(outcome) => return (*outcome, Some(0)),
        Turn::Moves(moves) => moves,
    };
    let sum = |parts: &[Position]| parts.iter().try_fold(0, |sum, part| Some(sum ^ table[part].1?));
    let values: Option<BTreeSet<usize>> = moves.iter().map(|played| sum(&played.to)).collect();
    let grundy = values.and_then(|values| (0..).find(|value| !values.contains(value)));
    let options = || moves.iter().map(|played| table[&played.to[0]].0);
    let outcome = match (rules.splits(), grundy) {
        (true, Some(0)) => Outcome::Lose,
        (true, Some(_)) => Outcome::Win,
        (true, None) => Outcome::Draw,
        _ if options().any(|option| option == Outcome::Lose) => Outcome::Win,
        _ if options().all(|option| option == Outcome::Win) => Outcome::Lose,
        _ => Outcome::Draw,
    };
    (outcome, grundy)
}
