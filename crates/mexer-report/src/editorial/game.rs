//! A game of integers with a proved formula, as the finer arguments see it.

use mexer_check::{Claim, Rule};
use mexer_lang::{
    Budget, Effect, Evaluator, Expr, ExprKind, Formula, Int, MoveRule, Outcome, Position, Rules,
    Slot, Value,
};
use mexer_table::Request;

use super::algebra::{Sum, quantities, simplify};
use super::document::code;

/// About how many small positions suggest lemmas and serve as examples.
const SAMPLES: f64 = 1500.0;
/// Larger expressions would not be read, and rewriting takes time quadratic in their size.
const MOST_NODES: usize = 200;

pub(super) struct Game<'a> {
    pub rules: &'a Rules,
    /// The losing positions.
    pub losing: &'a Formula,
    pub budget: &'a Budget,
    /// Small positions and their outcomes, in ascending order.
    pub samples: Vec<(Position, Outcome)>,
}

/// Whether the algebra applies to it.
pub(super) fn is_plain(expr: &Expr) -> bool {
    let binds = |inner: &Expr| matches!(inner.kind, ExprKind::Comprehension(..));
    expr.walk().count() <= MOST_NODES && !expr.walk().any(binds)
}

/// Whether the algebra applies to every move.
pub(super) fn has_plain_moves(rules: &Rules) -> bool {
    let hides = |name| rules.variables.iter().any(|variable| variable.name == name);
    let plain = |line: &MoveRule| {
        line.exprs().into_iter().all(is_plain) && !line.choices().cloned().any(hides)
    };
    rules.all_ints() && !rules.splits() && rules.moves.iter().all(plain)
}

/// How prose names a move.
pub(super) fn move_name(rules: &Rules, line: &MoveRule) -> String {
    code(line.name.as_ref().map_or_else(|| rules.show_effect(&line.effect), ToString::to_string))
}

/// The value of an expression after a move, in terms of the position before it.
pub(super) fn after(line: &MoveRule, expr: &Expr) -> Expr {
    let Effect::Assign(assignments) = &line.effect else {
        unreachable!("plain moves do not split")
    };
    let assigned = |slot| assignments.iter().find(|to| Slot::Global(to.variable) == slot);
    simplify(&expr.substitute(line.choices().count(), |slot| Some(assigned(slot)?.value.clone())))
}

/// What a move adds to an integer expression.
pub(super) fn change(line: &MoveRule, expr: &Expr) -> Sum {
    Sum::of(&after(line, expr)).minus(Sum::of(expr))
}

impl<'a> Game<'a> {
    /// `None` unless the claim is a formula for the losing positions, and the algebra applies.
    pub fn new(rules: &'a Rules, claim: &'a Claim, budget: &'a Budget) -> Option<Self> {
        let Claim::Losing { losing: Rule::Formula(losing), .. } = claim else { return None };
        (has_plain_moves(rules) && is_plain(losing.expr())).then_some(())?;
        let size = SAMPLES.powf(1.0 / rules.variables.len() as f64).clamp(2.0, 200.0) as usize;
        let request = Request { outcomes: true, ..Request::new(size) };
        let table = mexer_table::tabulate(rules, &request, &budget.share(1, 4));
        let samples = table.iter().flat_map(|table| table.iter());
        let samples = samples.map(|(position, entry)| (position, entry.outcome)).collect();
        Some(Self { rules, losing, budget, samples })
    }

    pub fn evaluator(&self) -> Evaluator<'a> {
        Evaluator::new(self.rules, self.budget)
    }

    /// The value at a position of a part of some formula, unless it calls a helper.
    pub fn value(&self, expr: &Expr, position: &[Value]) -> Option<Int> {
        let calls = expr.walk().any(|inner| matches!(inner.kind, ExprKind::Call(..)));
        (!calls).then(|| self.evaluator().expr(expr, position, &[], &[]).ok())??.as_int().cloned()
    }

    /// The variables that moves change.
    pub fn variables(&self) -> Vec<Expr> {
        let moving = self.rules.param_count..self.rules.variables.len();
        moving.map(|i| Expr::global(self.rules, i)).collect()
    }

    /// The combinations of variables that the formula reads, apart from those of params alone.
    pub fn quantities(&self) -> Vec<Expr> {
        let moving = self.rules.param_count..self.rules.variables.len();
        let moves = |expr: &Expr| moving.clone().any(|i| expr.mentions(Slot::Global(i)));
        quantities(self.losing.expr()).into_iter().filter(moves).collect()
    }
}
