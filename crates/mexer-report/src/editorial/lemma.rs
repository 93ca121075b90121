//! Lemmas about a game of integers, proved by the checker.
//!
//! In a game without moves every position is losing. So a condition holds everywhere exactly when
//! it is proved to be the losing set of such a game, whose variables are those of the lemma.

use mexer_check::{Claim, Verdict};
use mexer_lang::{
    ArithOp, Clause, CompareOp, Domain, Expr, ExprKind, Formula, Helper, Kind, MoveRule, Rules,
    Scope, Type, Value, Variable,
};
use mexer_prove::prove;

use super::game::Game;

impl Game<'_> {
    /// Whether `conclusion` is proved at every position where each premise has the given truth.
    pub(super) fn implies(&self, premises: &[(&Formula, bool)], conclusion: Expr) -> bool {
        let mut helpers = self.rules.helpers.clone();
        let import = |&(premise, truth): &(&Formula, bool)| {
            let premise = premise.import(&mut helpers);
            if truth { premise } else { !premise }
        };
        let statement = implication(premises.iter().map(import), conclusion);
        self.proves(&self.without_moves(), statement, &helpers)
    }

    /// Whether `conclusion` is proved for every position and every choice of this move.
    pub(super) fn always(&self, line: &MoveRule, conclusion: Expr) -> bool {
        let Some(premises) = premises(line) else { return false };
        let mut rules = self.without_moves();
        let first = rules.variables.len();
        let variables = line.choices().map(|name| Variable { name: name.clone(), kind: Kind::Int });
        rules.variables.extend(variables);
        let choices: Vec<_> =
            (first..rules.variables.len()).map(|i| Expr::global(&rules, i)).collect();
        let statement = implication(premises.into_iter(), conclusion).applied(&choices, 0);
        self.proves(&rules, statement, &rules.helpers)
    }

    fn proves(&self, rules: &Rules, statement: Expr, helpers: &[Helper]) -> bool {
        Formula::new(rules, Scope::Position, statement, helpers).is_ok_and(|formula| {
            let verdict = prove(rules, &Claim::losing(formula), &self.budget.share(1, 4));
            matches!(verdict, Verdict::Proved(_))
        })
    }

    /// The game with the same positions, all of which lose.
    fn without_moves(&self) -> Rules {
        let mut rules = self.rules.clone();
        (rules.moves, rules.endings, rules.misere) = (Vec::new(), Vec::new(), false);
        rules
    }
}

/// Each part is evaluated only where the premises before it hold.
fn implication(premises: impl Iterator<Item = Expr>, conclusion: Expr) -> Expr {
    match premises.map(|premise| !premise).reduce(Expr::or) {
        Some(excuse) => excuse.or(conclusion),
        None => conclusion,
    }
}

/// `least <= value < end`, with `to_end` as the second comparison.
pub(super) fn between(least: Expr, value: Expr, to_end: CompareOp, end: Expr) -> Expr {
    let links = vec![(CompareOp::Le, value), (to_end, end)];
    Expr::new(ExprKind::Compare(least.into(), links), Type::Bool)
}

/// The clauses of a move as conditions. `None` if a choice may be negative, which no variable of a
/// position can be.
pub(super) fn premises(line: &MoveRule) -> Option<Vec<Expr>> {
    let mut depth = 0;
    let premise = |clause: &Clause| {
        let (name, domain) = match clause {
            Clause::If(condition) => return Some(condition.clone()),
            Clause::For(name, domain) => (name, domain),
        };
        let choice = Expr::local(name, depth, Type::Int);
        depth += 1;
        match domain {
            Domain::Range { from, to, inclusive } if is_natural(from) => {
                let to_end = if *inclusive { CompareOp::Le } else { CompareOp::Lt };
                Some(between(from.clone(), choice, to_end, to.clone()))
            }
            Domain::Each(list) if is_natural(list) => {
                Some(choice.compare(CompareOp::In, list.clone()))
            }
            _ => None,
        }
    };
    line.clauses.iter().map(premise).collect()
}

/// Whether it plainly holds no negative number, given that its variables hold none.
fn is_natural(expr: &Expr) -> bool {
    let natural = |value: &Value| value.as_int().is_some_and(|n| !n.is_negative());
    expr.walk().all(|inner| match &inner.kind {
        ExprKind::Const(Value::List(items)) => items.iter().all(natural),
        ExprKind::Const(value) => natural(value),
        ExprKind::Arith(op, ..) => matches!(op, ArithOp::Add | ArithOp::Mul | ArithOp::Div),
        kind => matches!(kind, ExprKind::Var(..) | ExprKind::List(_)),
    })
}

#[cfg(test)]
mod tests {
    use mexer_lang::Budget;

    use super::*;

    #[test]
    fn only_true_lemmas_are_proved_and_none_about_a_signed_choice() {
        let text = "position x, y where x <= y\nmove for i in 1..=x: x -= i\nmove for d in [-3, 1]: x += d";
        let (rules, budget) = (Rules::parse(text).unwrap(), Budget::unlimited());
        let claim = Claim::losing(Formula::condition(&rules, "x == 0", &[]).unwrap());
        let game = Game::new(&rules, &claim, &budget).unwrap();
        let (y, choice) = (Expr::global(&rules, 1), || Expr::local("i", 0, Type::Int));
        let at_least = |a: &Expr, b: Expr| a.clone().compare(CompareOp::Ge, b);
        let lemma = at_least(&(choice() * 3), 3.into()).and(at_least(&y, choice()));
        assert!(game.always(&rules.moves[0], lemma));
        assert!(!game.always(&rules.moves[0], at_least(&u64::MAX.into(), choice())));
        assert!(!game.always(&rules.moves[1], choice().equals(1)));
        let large = Formula::condition(&rules, "x > 4", &[]).unwrap();
        assert!(game.implies(&[(&large, true)], at_least(&y, 5.into())));
        assert!(!game.implies(&[(&large, true)], at_least(&y, 6.into())));
        assert!(!game.implies(&[(&large, false)], at_least(&y, 5.into())));
    }
}
