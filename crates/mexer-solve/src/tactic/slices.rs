//! Where the general proof of a guess fails, proves it for each small param, or each short length.

use mexer_lang::{Budget, Fuel, Rules};
use mexer_prove::{Slices, prove_slices};

use super::interface::{Attempt, Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Aim, Finding, Knowledge, Proof};

const FIRST: Fuel = Fuel::millis(150);
const GROWTH: u64 = 5;

struct SliceProofs<'a> {
    rules: &'a Rules,
    aim: Aim,
    /// The candidate that was tried last, and the fuel for another try if that could widen its scope.
    last: Option<(usize, Option<Fuel>)>,
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    let has_slices = rules.param_count > 0 || !rules.all_ints();
    let tactic = |aim| Box::new(SliceProofs { rules, aim, last: None }) as Boxed;
    Aim::all(rules).filter(|_| has_slices).map(tactic).collect()
}

impl Tactic for SliceProofs<'_> {
    fn profile(&self) -> Profile {
        Profile { purpose: Purpose::Proof(self.aim, Attempt::Partial), weight: 3, activity: None }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        let undecided = knowledge.candidates.iter().position(|own| {
            own.aim() == self.aim && own.is_guess() && matches!(own.proof, Proof::Undecided { .. })
        });
        let work = undecided.and_then(|index| match self.last {
            Some((last, fuel)) if last == index => Some((index, fuel?)),
            _ => Some((index, FIRST)),
        });
        let Some((index, fuel)) = work else { return Next::Wait.with([]) };
        let claim = &knowledge.candidates[index].claim;
        let (finding, may_widen) = match prove_slices(self.rules, claim, &budget.limited(fuel)) {
            Slices::Refuted(refutation) => (Some(Finding::Refuted(index, refutation)), false),
            Slices::Proved { theorem, can_widen } => {
                (Some(Finding::Partial(index, *theorem)), can_widen)
            }
            Slices::Nothing { can_widen } => (None, can_widen),
        };
        self.last = Some((index, may_widen.then(|| fuel * GROWTH)));
        Next::Continue.with(finding)
    }
}
