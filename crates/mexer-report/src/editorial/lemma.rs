//! Lemmas about a game of integers, proved by the checker.
//!
//! In a game without moves every position is losing. So a condition holds everywhere exactly when
//! it is proved to be the losing set of such a game, whose variables are those of the lemma.

use std::collections::BTreeSet;

use mexer_check::{Claim, Verdict};
use mexer_lang::{ArithOp, Clause, Domain, Expr, ExprKind, Formula, MoveRule, Rules, Value};
use mexer_prove::prove;

use super::game::Game;

impl Game<'_> {
    /// Whether `conclusion` is proved at every position that meets the `premises`.
    pub(super) fn implies(&self, premises: &[String], conclusion: &str) -> bool {
        self.proves(&[], premises, conclusion)
    }

    /// Whether `conclusion` is proved for every position and every choice of this move.
    pub(super) fn always(&self, line: &MoveRule, conclusion: &str) -> bool {
        let choices: Vec<String> = line.choices().map(ToString::to_string).collect();
        let premises: Option<Vec<String>> = line.clauses.iter().map(premise).collect();
        premises.is_some_and(|premises| self.proves(&choices, &premises, conclusion))
    }

    fn proves(&self, choices: &[String], premises: &[String], conclusion: &str) -> bool {
        let unless = premises.iter().map(|premise| format!("not ({premise}) or "));
        let statement = format!("{}({conclusion})", unless.collect::<String>());
        let Ok(rules) = Rules::parse(&self.without_moves(choices)) else { return false };
        let Ok(formula) = Formula::condition(&rules, &statement, &[]) else { return false };
        matches!(
            prove(&rules, &Claim::losing(formula), &self.budget.share(1, 4)),
            Verdict::Proved(_)
        )
    }

    /// The text of the game with further variables and no moves.
    fn without_moves(&self, choices: &[String]) -> String {
        let rules = self.rules;
        let line = |word: &str, names: Vec<String>, condition: &Option<Expr>| match condition {
            _ if names.is_empty() => String::new(),
            Some(condition) => format!("{word} {} where {condition}\n", names.join(", ")),
            None => format!("{word} {}\n", names.join(", ")),
        };
        let params = rules.params().iter().map(ToString::to_string).collect();
        let variables = rules.position_variables().iter().map(ToString::to_string);
        let helpers = rules.helpers.iter().chain(self.losing.helpers());
        let defs: BTreeSet<String> = helpers.map(|helper| format!("{helper}\n")).collect();
        line("param", params, &rules.param_where)
            + &line(
                "position",
                variables.chain(choices.iter().cloned()).collect(),
                &rules.position_where,
            )
            + &String::from_iter(defs)
    }
}

/// A clause as a condition. `None` if its variable may be negative, which no position's can be.
pub(super) fn premise(clause: &Clause) -> Option<String> {
    let bare = |expr: &Expr| match expr.kind {
        ExprKind::If(..) => format!("({expr})"),
        _ => expr.to_string(),
    };
    match clause {
        Clause::If(condition) => Some(condition.to_string()),
        Clause::For(name, Domain::Range { from, to, inclusive }) if is_natural(from) => {
            Some(format!("{from} <= {name} {} {}", if *inclusive { "<=" } else { "<" }, bare(to)))
        }
        Clause::For(name, Domain::Each(list)) if is_natural(list) => {
            Some(format!("{name} in {list}"))
        }
        Clause::For(..) => None,
    }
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
        assert!(game.always(&rules.moves[0], "3 * i >= 3 and i <= y"));
        assert!(!game.always(&rules.moves[0], "i < 10**20"));
        assert!(!game.always(&rules.moves[1], "d == 1"));
        assert!(game.implies(&["x > 4".into()], "y >= 5"));
        assert!(!game.implies(&["x > 4".into()], "y > 5"));
    }
}
