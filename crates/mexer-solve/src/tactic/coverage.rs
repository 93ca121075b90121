//! Sees whether exact search settles every test that the constraints allow.

use mexer_emit::coverage::coverage;
use mexer_lang::{Budget, Rules};

use super::interface::{Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Finding, Knowledge};

struct Coverage<'a>(&'a Rules);

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    Vec::from_iter(rules.input.is_ok().then(|| Box::new(Coverage(rules)) as Boxed))
}

impl Tactic for Coverage<'_> {
    fn profile(&self) -> Profile {
        let activity = Some("seeing whether exact search covers the constraints");
        Profile { purpose: Purpose::Coverage, weight: 24, activity }
    }

    fn step(&mut self, _: &Knowledge, budget: &Budget) -> Step {
        Next::Stop.with(coverage(self.0, budget).ok().flatten().map(Finding::Coverage))
    }
}
