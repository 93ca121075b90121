//! Looks for the winning move as a formula, once the losing positions are proved.

use mexer_lang::{Budget, Fuel, Rules};

use super::interface::{Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Aim, Finding, Form, Knowledge};
use crate::strategy::Strategy;

const ONE_SEARCH: Fuel = Fuel::millis(150);

struct Strategies<'a> {
    rules: &'a Rules,
    /// The kind of theorem that was searched from last. A formula may show what an automaton hides.
    tried: Option<(Aim, Form)>,
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    Vec::from_iter((!rules.splits()).then(|| Box::new(Strategies { rules, tried: None }) as Boxed))
}

impl Tactic for Strategies<'_> {
    fn profile(&self) -> Profile {
        Profile { purpose: Purpose::Strategy, weight: 8, activity: None }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        let Some(theorem) = knowledge.theorem(Aim::Losing).or(knowledge.theorem(Aim::Grundy))
        else {
            return Next::Wait.with([]);
        };
        let kind = (Aim::of(theorem.claim()), Form::of(theorem.claim()));
        if self.tried.replace(kind) == Some(kind) {
            return Next::Wait.with([]);
        }
        match Strategy::find(self.rules, theorem, &budget.limited(ONE_SEARCH)) {
            Some(strategy) => Next::Stop.with([Finding::Strategy(strategy)]),
            None => Next::Wait.with([]),
        }
    }
}
