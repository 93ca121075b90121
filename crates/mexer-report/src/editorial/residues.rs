//! A strategy that looks only at one remainder, as subtraction games have.
//!
//! The samples give the moves that always win at each remainder. A greedy cover picks few of them,
//! and the checker proves the result.

use std::collections::{BTreeMap, BTreeSet};

use mexer_check::{Case, Theorem, check_strategy};
use mexer_lang::{
    ArithOp, CompareOp, Expr, ExprKind, Formula, Int, Outcome, Position, Scope, Turn, Value,
};

use super::game::Game;

const MOST_REMAINDERS: usize = 48;
const MOST_CASES: usize = 8;

/// A move's rule, and the values of its `for` variables.
type Choice = (usize, Vec<Value>);

/// `None` unless such a strategy is proved for some remainder that the formula reads.
pub(super) fn strategy(game: &Game, theorem: &Theorem) -> Option<Vec<Case>> {
    let parts = game.losing.expr().walk();
    let mut remainders =
        parts.filter(|part| matches!(part.kind, ExprKind::Arith(ArithOp::Mod, ..)));
    remainders.find_map(|remainder| {
        let cases = cover(game, remainder, sure_moves(game, remainder)?)?;
        matches!(check_strategy(theorem, game.rules, &cases, &game.budget.share(1, 2)), Ok(None))
            .then_some(cases)
    })
}

/// For each value of `remainder`, the moves that win at all winning samples with that value.
fn sure_moves(game: &Game, remainder: &Expr) -> Option<BTreeMap<Int, BTreeSet<Choice>>> {
    let mut sure: BTreeMap<Int, BTreeSet<Choice>> = BTreeMap::new();
    let is_losing =
        |position: &Position| game.evaluator().holds(game.losing, position).unwrap_or(false);
    for (position, _) in game.samples.iter().filter(|(_, outcome)| *outcome == Outcome::Win) {
        let Turn::Moves(moves) = game.evaluator().turn(position).ok()? else { continue };
        let wins = moves.into_iter().filter(|played| played.to.iter().all(is_losing));
        let wins: BTreeSet<Choice> = wins.map(|played| (played.rule, played.choice)).collect();
        let known = sure.entry(game.value(remainder, position)?).or_insert_with(|| wins.clone());
        known.retain(|choice| wins.contains(choice));
        (!known.is_empty()).then_some(())?;
    }
    (1..=MOST_REMAINDERS).contains(&sure.len()).then_some(sure)
}

fn cover(
    game: &Game,
    remainder: &Expr,
    mut open: BTreeMap<Int, BTreeSet<Choice>>,
) -> Option<Vec<Case>> {
    let formula =
        |expr| Formula::new(game.rules, Scope::Position, expr, game.losing.helpers()).ok();
    let mut cases = Vec::new();
    while !open.is_empty() && cases.len() < MOST_CASES {
        let reach = |choice: &&Choice| open.values().filter(|wins| wins.contains(choice)).count();
        let best = open.values().flatten().max_by_key(reach)?.clone();
        let covered = open.extract_if(.., |_, wins| wins.contains(&best)).map(|(value, _)| value);
        let when = remainder.clone().compare(CompareOp::In, Expr::constant(Value::list(covered)));
        let when = formula(if open.is_empty() { true.into() } else { when })?;
        let choices = best.1.into_iter().map(|value| formula(Expr::constant(value)));
        cases.push(Case { when, rule: best.0, choices: choices.collect::<Option<_>>()? });
    }
    open.is_empty().then_some(cases)
}
