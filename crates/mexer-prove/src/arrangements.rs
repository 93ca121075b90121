//! Which other way to read the lists is worth a try, by the form of the rules and the claim.

use mexer_analysis::mirrors;
use mexer_check::{Claim, Method, Rule};
use mexer_lang::{Builtin, Clause, Effect, Expr, ExprKind, Kind, Rules};

/// [`Method::Sorted`] or [`Method::Halves`], if one suits.
pub(crate) fn arrangement(rules: &Rules, claim: &Claim) -> Option<Method> {
    let has_row =
        rules.variables.iter().any(|own| matches!(own.kind, Kind::List(_) | Kind::Text(_)));
    let formulas = claim.rules().filter_map(Rule::as_formula);
    let mut claimed =
        formulas.flat_map(|own| own.helpers().iter().map(|h| &h.body).chain([own.expr()]));
    if has_row && mirrors(rules) {
        Some(Method::Halves)
    } else if shifts_places(rules) && claimed.any(|own| own.walk().any(reads_order)) {
        Some(Method::Sorted)
    } else {
        None
    }
}

fn reads_order(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Index(..) | ExprKind::Builtin(Builtin::Last, _))
}

/// Whether some move changes an element of a bag, adds one, or filters it.
fn shifts_places(rules: &Rules) -> bool {
    let shifts = |expr: &Expr| match &expr.kind {
        ExprKind::Comprehension(_, clauses) => {
            clauses.iter().any(|own| matches!(own, Clause::If(_)))
        }
        kind => matches!(kind, ExprKind::List(_)),
    };
    let assignments = rules.moves.iter().flat_map(|rule| match &rule.effect {
        Effect::Assign(all) => &all[..],
        _ => &[],
    });
    let mut of_bags = assignments.filter(|own| rules.variables[own.variable].kind == Kind::bag());
    of_bags.any(|own| !own.path.is_empty() || own.value.walk().any(shifts))
}
