//! How to win: one move at a position of any size, or a formula for the move at all of them.

mod cases;
mod edges;

use mexer_automata::Formula;
use mexer_lang::{Budget, Evaluator, Exhausted, Int, Move, Outcome, Position, Rules};

pub use cases::{Case, check_strategy};

use crate::check::require_claim;
use crate::digits::{Claimed, Problem, surely_losing};
use crate::logic::{Lowered, outside};
use crate::referee::Referee;
use crate::search::with_hints;
use crate::{Claim, Hints, Rule, Unknown};

/// What a move is to reach, by the claim's account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A losing position.
    Losing,
    /// A drawn position.
    Drawn,
    /// This Grundy value. The claim must be of Grundy values.
    Value(Int),
}

impl Goal {
    fn is_met(&self, referee: &mut Referee<'_>, played: &Move) -> Lowered<bool> {
        Ok(match self {
            Self::Losing => referee.claimed_outcome(&played.to)? == Some(Outcome::Lose),
            Self::Drawn => referee.claimed_outcome(&played.to)? == Some(Outcome::Draw),
            Self::Value(value) => referee.claimed_value(&played.to)? == *value,
        })
    }
}

/// A move that reaches the goal, or `None` if there is certainly none.
///
/// In a game of integers this solves the move's formula, at a cost that is linear in the digits
/// of the position. Where that is outside the logic, it tries the moves near the ends of each
/// range. The move is made by the reference evaluator, but the claim is taken as it is given.
pub fn find_move(
    rules: &Rules,
    claim: &Claim,
    position: &Position,
    goal: &Goal,
    budget: &Budget,
) -> Result<Option<Move>, Unknown> {
    require_claim(rules, claim)?;
    if matches!((goal, claim), (Goal::Value(_), Claim::Losing { .. })) {
        return Err(Unknown::Invalid("a losing set does not tell Grundy values".into()));
    }
    let mut evaluator = Evaluator::new(rules, budget);
    let failed = |error| Unknown::evaluating(position, error);
    if !evaluator.is_position(position).map_err(failed)? {
        return Err(Unknown::Invalid(format!("{} is not a position", rules.describe(position))));
    }
    if evaluator.ending(position).map_err(failed)?.is_some() {
        return Ok(None);
    }
    let solved = with_hints(rules, claim, budget, |hints| {
        solve(rules, claim, hints, position, goal, budget)
    });
    let Err(reason @ (Unknown::Outside(_) | Unknown::Budget(Exhausted::Memory))) = solved else {
        return solved;
    };
    let lengths = claim
        .rules()
        .map(|rule| if let Rule::Period(values) = rule { values.values().len() } else { 0 });
    let width = 2 * lengths.sum::<usize>() + edges::LEAST_WIDTH;
    let mut referee = Referee::new(rules, claim, budget);
    match edges::find(rules, position, width, budget, &mut |played| {
        goal.is_met(&mut referee, played)
    })? {
        edges::Found::Move(played) => Ok(Some(played)),
        edges::Found::NoneAtAll if matches!(claim, Claim::Grundy(_)) || !rules.splits() => Ok(None),
        _ => Err(reason),
    }
}

fn solve(
    rules: &Rules,
    claim: &Claim,
    hints: &Hints,
    position: &Position,
    goal: &Goal,
    budget: &Budget,
) -> Lowered<Option<Move>> {
    if claim.rules().any(|rule| matches!(rule, Rule::Period(_))) {
        return outside("a move that is not near the end of its range");
    }
    let mut problem = Problem::new(rules, claim, hints, budget)?;
    problem.claimed.condense(&problem.t);
    let mut fixed = problem.game.model(&problem.t, position)?;
    for branch in problem.game.branches.clone() {
        let Problem { t, claimed, .. } = &mut problem;
        let reaches = match (goal, &*claimed) {
            (Goal::Losing, _) => claimed.loses_after(t, &branch)?,
            (Goal::Drawn, Claimed::Outcomes { drawn, .. }) => surely_losing(t, drawn, &branch)?,
            (Goal::Value(value), Claimed::Grundy(values)) if !value.is_negative() => {
                t.write(&values.probe, &value.to_big(), &mut fixed)?;
                values.reached(t, &branch)?
            }
            _ => Formula::constant(false),
        };
        let Some(model) = t.satisfy_with(&(branch.legal.clone() & reaches), &fixed)? else {
            continue;
        };
        let played = problem.replay(position, &branch, &model)?;
        if goal.is_met(&mut Referee::new(rules, claim, budget), &played)? {
            return Ok(Some(played));
        }
        return outside("a claim that the evaluator does not confirm");
    }
    if rules.splits() && matches!(claim, Claim::Losing { .. }) {
        return outside("the outcome of a sum, without Grundy values,");
    }
    Ok(None)
}
