//! Changes to the clauses of moves and comprehensions, which keep the numbers of locals right.

use mexer_lang::{Clause, Domain, Expr, ExprKind, MoveRule, Rules, Slot, Type};

use crate::lookahead::with_depths;
use crate::pattern::{exprs_mut, len, play_mut, range};

/// What stands for a clause that binds a local.
pub struct Replacement {
    /// Written for the depth of the old clause.
    pub clauses: Vec<Clause>,
    /// The value of the old local, written for the depth after the new clauses.
    pub value: Expr,
}

/// Gives the replacement of a clause at a depth, if it has one.
pub type Replace<'a> = dyn Fn(&str, &Domain, usize) -> Option<Replacement> + 'a;

impl Replacement {
    /// Rewrites what came after the old clause at `depth`. `inner` was the depth there.
    fn follow(&self, expr: &mut Expr, depth: usize, inner: usize) {
        let count = self.clauses.iter().filter_map(Clause::binder).count();
        *expr = expr.clone().rewrite(inner + count - 1, |node, here| match &mut node.kind {
            ExprKind::Var(_, Slot::Local(own)) if *own == depth => {
                *node = self.value.moved(depth + count, here)
            }
            ExprKind::Var(_, Slot::Local(own)) if *own > depth => *own = *own + count - 1,
            _ => {}
        });
    }

    /// For the clause at `place`.
    pub fn in_move(self, rule: &mut MoveRule, place: usize) {
        let depth = rule.clauses[..place].iter().filter_map(Clause::binder).count();
        let earlier: usize = rule.clauses[..=place].iter().map(|own| own.exprs().len()).sum();
        for (expr, inner) in exprs_mut(rule).into_iter().skip(earlier) {
            self.follow(expr, depth, inner);
        }
        rule.clauses.splice(place..=place, self.clauses);
    }
}

/// The first clause that has a replacement: its place, its depth and that.
fn first(clauses: &[Clause], base: usize, new: &Replace) -> Option<(usize, usize, Replacement)> {
    with_depths(clauses).enumerate().find_map(|(place, (clause, depth))| {
        let Clause::For(name, domain) = clause else { return None };
        Some((place, base + depth, new(name, domain, base + depth)?))
    })
}

/// Replaces one clause in each comprehension. Says whether there was any.
fn replace_within(expr: &mut Expr, depth: usize, new: &Replace) -> bool {
    let mut is_changed = false;
    *expr = expr.clone().rewrite(depth, |node, base| {
        let ExprKind::Comprehension(element, clauses) = &mut node.kind else { return };
        let Some((place, depth, replacement)) = first(clauses, base, new) else { return };
        let mut inner = depth + 1;
        for clause in &mut clauses[place + 1..] {
            clause.exprs_mut().into_iter().for_each(|own| replacement.follow(own, depth, inner));
            inner += usize::from(clause.binder().is_some());
        }
        replacement.follow(element, depth, inner);
        clauses.splice(place..=place, replacement.clauses);
        is_changed = true;
    });
    is_changed
}

/// The same in the whole play, and in each move if `in_moves` is set.
pub fn replace_in_play(rules: &mut Rules, in_moves: bool, new: &Replace) -> bool {
    let mut is_changed = false;
    for (expr, depth) in play_mut(rules) {
        is_changed |= replace_within(expr, depth, new);
    }
    for rule in rules.moves.iter_mut().filter(|_| in_moves) {
        if let Some((place, _, replacement)) = first(&rule.clauses, 0, new) {
            replacement.in_move(rule, place);
            is_changed = true;
        }
    }
    is_changed
}

/// Turns each loop over a list that `is_wanted` into one over its indices.
pub fn by_indices(rules: &mut Rules, in_moves: bool, is_wanted: &dyn Fn(&Expr) -> bool) {
    let indices = |name: &str, domain: &Domain, depth| {
        let Domain::Each(list) = domain else { return None };
        // The names after `for (u, v)` need the whole pair as a local.
        let name = (is_wanted(list) && !name.starts_with('(')).then(|| format!("at_{name}"))?;
        let value = list.moved(depth, depth + 1).index(Expr::local(&name, depth, Type::Int));
        Some(Replacement { clauses: vec![range(&name, 0, len(list))], value })
    };
    while replace_in_play(rules, in_moves, &indices) {}
}
