//! Sees whether exact search settles every test that the constraints allow: by analysis, or else by
//! measuring how it grows.

use std::sync::Arc;

use mexer_compact::{COMPACTING, Estimate, Growth, Progress, Trial};
use mexer_emit::Measured;
use mexer_emit::coverage::{Coverage, by_stretches, coverage};
use mexer_lang::{Budget, Rules};

use super::interface::{Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Finding, Knowledge};

struct Fit<'a> {
    rules: &'a Rules,
    compact: Option<Arc<Rules>>,
    /// Whether those are more than tidier.
    is_rewritten: bool,
    /// Set once analysis has found no bound.
    growth: Option<Growth<'a>>,
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    Vec::from_iter(rules.input.is_ok().then(|| {
        Box::new(Fit { rules, compact: None, is_rewritten: false, growth: None }) as Boxed
    }))
}

impl Tactic for Fit<'_> {
    fn profile(&self) -> Profile {
        let activity = Some("seeing whether exact search covers the constraints");
        // A basic game without a compact form is far more likely to have a rule than to be small.
        let weight =
            if self.is_rewritten || self.rules.judge_extension().is_some() { 24 } else { 6 };
        Profile { purpose: Purpose::Coverage, weight, activity }
    }

    fn step(&mut self, _: &Knowledge, budget: &Budget) -> Step {
        let Some(growth) = &mut self.growth else { return self.analyse(budget) };
        match growth.step(budget) {
            Ok(Progress::Open) | Err(_) => Next::Continue.with([]),
            Ok(Progress::Failed) => Next::Stop.with([]),
            Ok(Progress::Done(cost)) => {
                let search = Coverage::measured(self.compact.take(), rounded(cost));
                Next::Stop.with([match cost.fits() {
                    true => Finding::Coverage(search),
                    false => Finding::TooLarge(cost, search),
                }])
            }
        }
    }
}

impl Fit<'_> {
    fn analyse(&mut self, budget: &Budget) -> Step {
        budget.charge(COMPACTING);
        // A program cannot go back to the user's rules where these fail.
        let compact = mexer_compact::compact(self.rules)
            .filter(|own| own.trial(self.rules, budget) == Trial::Agrees);
        self.is_rewritten = compact.as_ref().is_some_and(|own| !own.notes.is_empty());
        self.compact = compact.map(|own| own.rules.into());
        if let Ok(Some(found)) = coverage(self.rules, self.compact.as_ref(), budget) {
            return Next::Stop.with([Finding::Coverage(found)]);
        }
        if let Ok(Some(found)) = by_stretches(self.rules, budget) {
            return Next::Stop.with([Finding::Coverage(found)]);
        }
        self.growth = Growth::new(self.rules, self.compact.as_deref().unwrap_or(self.rules));
        if self.growth.is_some() { Next::Continue } else { Next::Stop }.with([])
    }
}

/// To two digits, which is more than a measurement can tell.
fn rounded(cost: Estimate) -> Measured {
    let round = |count: f64| {
        let unit = 10_u64.pow((count as u64).max(10).ilog10() - 1);
        (count as u64).div_ceil(unit).saturating_mul(unit)
    };
    Measured {
        positions: round(cost.positions),
        steps: round(cost.steps),
        seconds: cost.seconds,
        cycle: cost.has_cycle,
    }
}
