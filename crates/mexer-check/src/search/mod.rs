//! The search for a certificate. It only proposes: nothing here needs to be trusted.

mod divisors;
mod gaps;
mod hints;
mod measures;
mod probe;
mod summaries;

use mexer_lang::{Budget, Exhausted, Rules};

pub(crate) use hints::with_hints;

use crate::bounds::{self, Side};
use crate::check::screen;
use crate::verdict::{Attempt, Failure};
use crate::{Certificate, Claim, Measure, Method, Rule, Theorem, Unknown, Verdict, digits, period};
use measures::Measures;

/// Searches for a certificate of the claim, and verifies it.
pub fn prove(rules: &Rules, claim: &Claim, budget: &Budget) -> Verdict {
    search(rules, claim, budget).into()
}

fn search(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<Theorem> {
    screen(rules, claim, budget)?;
    if !rules.all_ints() {
        return crate::list::prove(rules, claim, budget);
    }
    let attempt = if period::applies(rules) {
        of_one_heap(rules, claim, budget)
    } else {
        by_digits(rules, claim, budget)
    };
    if let Err(Failure::Unknown(Unknown::Outside(_) | Unknown::Budget(Exhausted::Memory))) = attempt
    {
        if let Some(theorem) = by_bounds(rules, claim, &budget.share(1, 2)) {
            return Ok(theorem);
        }
        probe::near_constants(rules, claim, budget)?;
    }
    attempt
}

/// The measure and the hints are those of the game with more moves.
fn by_bounds(rules: &Rules, claim: &Claim, budget: &Budget) -> Option<Theorem> {
    let more = by_digits(&bounds::bound(rules, claim, Side::More)?, claim, budget).ok()?;
    let Certificate { measure, method: Method::Digits(hints), .. } = more.certificate() else {
        return None;
    };
    // A measure that is stored must read the same in the game itself.
    let parts = measure.parts().iter().map(|part| part.rebind(rules).ok());
    let measure = Measure::Falls(parts.collect::<Option<_>>()?);
    bounds::check(rules, claim, &measure, hints, budget).ok()
}

/// Only a period's table can settle a long period, or a losing set whose sums need Grundy values.
fn of_one_heap(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<Theorem> {
    if claim.rules().any(|rule| matches!(rule, Rule::Period(_))) {
        return match period::prove(rules, claim, budget) {
            Err(Failure::Unknown(Unknown::Outside(_))) => by_digits(rules, claim, budget),
            attempt => attempt,
        };
    }
    if !rules.splits() {
        return by_digits(rules, claim, budget);
    }
    let reason = match by_digits(rules, claim, &budget.share(1, 2)) {
        Err(Failure::Unknown(reason)) => reason,
        settled => return settled,
    };
    match period::prove(rules, claim, budget) {
        Err(Failure::Unknown(Unknown::Outside(_))) => Err(reason.into()),
        attempt => attempt,
    }
}

fn by_digits(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<Theorem> {
    with_hints(rules, claim, budget, |hints| {
        let mut measures = Measures::new(rules, claim, budget);
        match digits::verify(rules, claim, hints, budget, |rise| measures.propose(rise)) {
            Err(Failure::Unknown(reason)) => Err(reason),
            settled => Ok(settled),
        }
    })?
}
