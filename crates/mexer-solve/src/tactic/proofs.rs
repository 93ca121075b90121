//! Takes candidates to the checker. One tactic gives each a first, cheap attempt, so that a new
//! candidate never waits for a hard proof. Another repeats attempts with more and more fuel.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mexer_check::{Claim, Rule, Unknown, Verdict};
use mexer_lang::{Budget, Evaluator, Exhausted, Fuel, Rules};

use super::interface::{Attempt, Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Aim, Candidate, Fault, Finding, Form, Knowledge, Proof};

const FIRST: Fuel = Fuel::millis(80);
const GROWTH: u64 = 6;

struct Proofs<'a> {
    rules: &'a Rules,
    aim: Aim,
    attempt: Attempt,
    /// The fuel of the last attempt at each candidate, and whether it had the Grundy values.
    tried: BTreeMap<usize, (Fuel, bool)>,
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    let both = |aim| {
        [Attempt::First, Attempt::Again].map(|attempt| {
            Box::new(Proofs { rules, aim, attempt, tried: BTreeMap::new() }) as Boxed
        })
    };
    Aim::all(rules).flat_map(both).collect()
}

impl Proofs<'_> {
    /// The candidate to work on, and the fuel for it.
    fn choose(&self, knowledge: &Knowledge, has_values: bool) -> Option<(usize, Fuel)> {
        let open = || {
            let all = knowledge.candidates.iter().enumerate();
            all.filter(|(_, own)| own.aim() == self.aim && knowledge.is_worth_proving(own))
        };
        if self.attempt == Attempt::First {
            let (index, _) = open().find(|(_, own)| matches!(own.proof, Proof::Untried))?;
            return Some((index, FIRST));
        }
        let next_fuel = |(index, own): (usize, &Candidate)| {
            let Proof::Undecided { more_fuel_helps, .. } = own.proof else { return None };
            let (fuel, had_values) = self.tried.get(&index).copied().unwrap_or((FIRST, false));
            let fuel = if has_values && !had_values {
                fuel
            } else {
                more_fuel_helps.then(|| fuel * GROWTH)?
            };
            // A later candidate of the same kind was made from more evidence.
            let is_rival = |other: &Candidate| {
                (Form::of(&other.claim), other.is_plain) == (Form::of(&own.claim), own.is_plain)
            };
            let is_stale =
                !own.is_guess() && open().any(|(later, other)| later > index && is_rival(other));
            Some((if is_stale { fuel * GROWTH } else { fuel }, Reverse(index), fuel))
        };
        open().filter_map(next_fuel).min().map(|(_, Reverse(index), fuel)| (index, fuel))
    }

    fn finding(&self, index: usize, claim: &Claim, verdict: Verdict, budget: &Budget) -> Finding {
        match verdict {
            Verdict::Proved(theorem) => Finding::Proof(index, Proof::Proved(theorem)),
            Verdict::Refuted(refutation) => Finding::Refuted(index, refutation),
            Verdict::Unknown(Unknown::Fault { position, error }) => {
                match claim
                    .outcome(&mut Evaluator::new(self.rules, &budget.limited(FIRST)), &position)
                {
                    Ok(_) => Finding::Fault(Fault { error: error.into(), in_question: false }),
                    Err(_) => Finding::Suspect(index, position, error.to_string()),
                }
            }
            Verdict::Unknown(Unknown::Suspicious { position, reason }) => {
                Finding::Suspect(index, position, reason)
            }
            Verdict::Unknown(unknown) => {
                let more_fuel_helps = matches!(unknown, Unknown::Budget(Exhausted::Fuel));
                let obstacle = match unknown {
                    Unknown::Budget(Exhausted::Fuel | Exhausted::Time | Exhausted::Interrupted) => {
                        "no proof was found within the budget".into()
                    }
                    other => other.to_string(),
                };
                Finding::Proof(index, Proof::Undecided { obstacle, more_fuel_helps })
            }
        }
    }
}

impl Tactic for Proofs<'_> {
    fn profile(&self) -> Profile {
        let weight = if self.attempt == Attempt::First { 32 } else { 8 };
        Profile { purpose: Purpose::Proof(self.aim, self.attempt), weight, activity: None }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        // With splits, a losing set may be provable only from the Grundy values.
        let values = knowledge
            .theorem(Aim::Grundy)
            .filter(|_| self.aim == Aim::Losing && self.rules.splits());
        let Some((index, fuel)) = self.choose(knowledge, values.is_some()) else {
            return Next::Wait.with([]);
        };
        self.tried.insert(index, (fuel, values.is_some()));
        let claim = &knowledge.candidates[index].claim;
        let verdict =
            match (mexer_prove::prove(self.rules, claim, &budget.limited(fuel)), claim, values) {
                (
                    Verdict::Unknown(_),
                    Claim::Losing { losing: Rule::Formula(losing), drawn: None },
                    Some(values),
                ) => mexer_prove::prove_with_values(
                    self.rules,
                    losing,
                    values,
                    &budget.limited(fuel),
                ),
                (verdict, ..) => verdict,
            };
        Next::Continue.with([self.finding(index, claim, verdict, budget)])
    }
}
