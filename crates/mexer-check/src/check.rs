//! The verification of a certificate.

use mexer_lang::{Budget, Expr, ExprKind, Formula, Rules, Scope, Slot, Type};

use crate::referee::Referee;
use crate::verdict::Attempt;
use crate::{Certificate, Claim, Method, Rule, Theorem, Unknown, Verdict, digits};

/// Verifies a certificate, without any search.
pub fn check(rules: &Rules, certificate: &Certificate, budget: &Budget) -> Verdict {
    verify(rules, certificate, budget).into()
}

fn verify(rules: &Rules, certificate: &Certificate, budget: &Budget) -> Attempt<Theorem> {
    let Certificate { claim, measure, method } = certificate;
    measure.parts().iter().try_for_each(|part| require_formula(rules, part, &Type::Int))?;
    screen(rules, claim, budget)?;
    match method {
        Method::Digits(hints) => {
            let mut measure = Some(measure.clone());
            digits::verify(rules, claim, hints, budget, |_| measure.take())
        }
        Method::Bounds(hints) => crate::bounds::check(rules, claim, measure, hints, budget),
        Method::Period(hints) => crate::period::check(rules, claim, measure, *hints, budget),
        Method::Lists { longest } => crate::list::check(rules, claim, measure, *longest, budget),
    }
}

/// What every claim passes before any method sees it: it fits the game, and agrees with brute
/// force on small positions.
pub(crate) fn screen(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<()> {
    budget.check()?;
    require_claim(rules, claim)?;
    Referee::new(rules, claim, budget).probe_small(budget)
}

/// Fails unless the claim says something about these rules.
pub(crate) fn require_claim(rules: &Rules, claim: &Claim) -> Result<(), Unknown> {
    let invalid = |reason: &str| Err(Unknown::Invalid(reason.into()));
    let ty = match claim {
        Claim::Grundy(_) if !rules.normal_play() => {
            return invalid("there are no Grundy values with `misere`, `win if` or `draw if`");
        }
        Claim::Losing { drawn: Some(_), .. } if rules.splits() => {
            return invalid("a game with `split` has no draws");
        }
        Claim::Grundy(_) => Type::Int,
        Claim::Losing { .. } => Type::Bool,
    };
    let integers = rules.all_ints().then_some(rules.variables.len());
    claim.rules().try_for_each(|rule| match rule {
        Rule::Formula(formula) => require_formula(rules, formula, &ty),
        Rule::Automaton(automaton) if integers != Some(automaton.tracks()) => {
            invalid("an automaton needs one track for each variable, and only integers")
        }
        Rule::Graph(graph)
            if ty != Type::Int || integers.map(|n| n + 1) != Some(graph.tracks()) =>
        {
            invalid("a graph gives Grundy values, and needs one track more than there are integers")
        }
        Rule::Period(_) if integers != Some(1) => invalid("a period needs a game of one integer"),
        Rule::Automaton(_) | Rule::Graph(_) | Rule::Period(_) => Ok(()),
    })
}

/// Fails unless the formula has this type, and was read against the variables of these rules.
pub(crate) fn require_formula(rules: &Rules, formula: &Formula, ty: &Type) -> Result<(), Unknown> {
    let is_known = |expr: &Expr| match &expr.kind {
        ExprKind::Var(name, Slot::Global(index)) => (rules.variables.get(*index))
            .is_some_and(|variable| variable.name == *name && variable.kind.ty() == expr.ty),
        _ => true,
    };
    let bodies = formula.helpers().iter().map(|helper| &helper.body);
    let fits = formula.scope() == Scope::Position && formula.expr().ty.fits(ty);
    if fits && bodies.chain([formula.expr()]).flat_map(Expr::walk).all(is_known) {
        return Ok(());
    }
    Err(Unknown::Invalid(format!("`{formula}` is not {ty} over the variables of this game")))
}
