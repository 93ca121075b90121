//! Winning moves that also bring the win nearer, where play can go round in circles.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use mexer_check::Claim;
use mexer_lang::{Budget, Evaluator, Formula, Move, Outcome, Position, Rules};
use mexer_table::Solver;

/// The work of listing the moves of one position.
const LISTED_STEPS: u64 = 2_000_000;

/// Every move, unless there are too many. A game with cycles has no splits, so each has one part.
fn moves(rules: &Rules, position: &Position, budget: &Budget) -> Option<Vec<Move>> {
    let (mut evaluator, mut moves) = (Evaluator::new(rules, budget), Vec::new());
    evaluator.allow_steps(LISTED_STEPS);
    if evaluator.ending(position).ok()?.is_none() {
        let keep = |played| {
            moves.push(played);
            ControlFlow::<()>::Continue(())
        };
        evaluator.for_each_move(position, keep).ok()?;
    }
    Some(moves)
}

/// The move to the losing position of least `rank`.
pub(super) fn least_ranked(
    rules: &Rules,
    claim: &Claim,
    rank: &[Formula],
    position: &Position,
    budget: &Budget,
) -> Option<Move> {
    let (mut evaluator, mut ranked) = (Evaluator::new(rules, budget), Vec::new());
    for played in moves(rules, position, budget)? {
        if claim.outcome(&mut evaluator, &played.to[0]).ok()? == Outcome::Lose {
            let parts = rank.iter().map(|part| evaluator.number(part, &played.to[0]).ok());
            ranked.push((parts.collect::<Option<Vec<_>>>()?, played));
        }
    }
    ranked.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, played)| played)
}

/// A position that the winner may pass through.
struct Node {
    position: Position,
    wins: bool,
    /// How many more of its moves must be counted back before it is.
    waiting: usize,
    parents: Vec<usize>,
}

/// The first move of a shortest win, counted back from the ends of the game.
pub(super) fn quickest(solver: &mut Solver, root: &Position, budget: &Budget) -> Option<Move> {
    let rules = &solver.rules().clone();
    let node = |position, wins| Node { position, wins, waiting: 0, parents: Vec::new() };
    let (mut nodes, mut places) = (vec![node(root.clone(), true)], HashMap::new());
    places.insert(root.clone(), 0);
    let (mut next, mut ended) = (0, VecDeque::new());
    while let Some(&Node { ref position, wins, .. }) = nodes.get(next) {
        budget.check().ok()?;
        let mut count = 0;
        for to in moves(rules, position, budget)?.into_iter().flat_map(|played| played.to) {
            if wins && solver.outcome(&to, budget).ok()? != Outcome::Lose {
                continue;
            }
            let place = match places.entry(to) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    nodes.push(node(entry.key().clone(), !wins));
                    *entry.insert(nodes.len() - 1)
                }
            };
            nodes[place].parents.push(next);
            count += 1;
        }
        nodes[next].waiting = if wins { count.min(1) } else { count };
        ended.extend((count == 0).then_some(next));
        next += 1;
    }
    while let Some(place) = ended.pop_front() {
        for parent in std::mem::take(&mut nodes[place].parents) {
            if parent == 0 {
                let mut all = moves(rules, root, budget)?.into_iter();
                return all.find(|played| played.to[0] == nodes[place].position);
            }
            ended.extend((nodes[parent].waiting == 1).then_some(parent));
            nodes[parent].waiting = nodes[parent].waiting.saturating_sub(1);
        }
    }
    None
}
