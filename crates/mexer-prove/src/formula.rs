//! Formulas over the position, from trees.

use mexer_lang::{Expr, Formula, Rules, Scope};

/// The formula of an expression whose calls are of the rules' helpers. `None` if the game hides one of its built-ins.
pub(crate) fn formula(rules: &Rules, expr: Expr) -> Option<Formula> {
    Formula::new(rules, Scope::Position, expr, &rules.helpers).ok()
}

/// The sum of some terms, or 0.
pub(crate) fn sum(terms: impl IntoIterator<Item = Expr>) -> Expr {
    terms.into_iter().reduce(|sum, term| sum + term).unwrap_or(0.into())
}
