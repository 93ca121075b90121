//! Takes in findings. A guess that anything contradicts is dropped here, for good.

use mexer_check::Claim;
use mexer_lang::{Budget, Evaluator, Fuel, Position, Rules};

use super::candidate::{Candidate, Proof, describe, same_claim, same_formula};
use super::finding::{Counterexample, FieldRule, Finding};
use super::state::Knowledge;
use crate::case::{Case, Said};
use crate::known::main_rule;
use crate::queries::said_by;

/// For holding one guess against one known answer.
const COMPARISON: Fuel = Fuel::millis(500);

impl Knowledge {
    pub fn add(
        &mut self,
        rules: &Rules,
        finding: Finding,
        budget: &Budget,
        progress: &dyn Fn(&str),
    ) {
        self.changes += 1;
        self.certain_count += usize::from(matches!(
            finding,
            Finding::Fields(Some(FieldRule { theorem: Some(_), .. }))
                | Finding::Proof(_, Proof::Proved(_))
                | Finding::Theorem(_)
                | Finding::Partial(..)
                | Finding::Confined(_)
                | Finding::Coverage(_)
        ));
        match finding {
            Finding::Candidate { claim, is_plain } => _ = self.propose(claim, is_plain, progress),
            Finding::Guess(claim, evidence) => {
                progress(&format!("{} passed its tests", describe(&claim)));
                let index = self.propose(claim, true, progress);
                self.candidates[index].evidence = Some(evidence);
                self.compare_guesses(rules, budget, progress);
            }
            Finding::Withdrawn(claim) => {
                let index = self.propose(claim, true, progress);
                self.candidates[index].evidence = None;
            }
            Finding::Fields(_) if self.has_proved_output() => {}
            Finding::Fields(rule) => {
                self.fields = rule.inspect(|rule| {
                    let state =
                        if rule.theorem.is_some() { "is proved" } else { "passed its tests" };
                    progress(&format!("the judge's rule `{rule}` {state}"))
                });
                self.drop_fields_if_refuted(rules);
                self.compare_guesses(rules, budget, progress);
            }
            Finding::Reply(index, Some(reply)) => {
                progress(&format!(
                    "`{}` passed its tests, for a part of the answer",
                    reply.0.formula
                ));
                self.replies.insert(index, reply);
            }
            Finding::Reply(index, None) => {
                self.replies.remove(&index);
                self.fields.take_if(|rule| rule.sources.contains(&index));
            }
            Finding::Examples(examples) => {
                self.samples = self.samples.iter().cloned().chain(examples).collect();
                self.compare_guesses(rules, budget, progress);
            }
            Finding::Proof(index, proof) => {
                let candidate = &mut self.candidates[index];
                match &proof {
                    Proof::Proved(_) => progress(&format!("proved {}", describe(&candidate.claim))),
                    Proof::Undecided { obstacle, .. } => {
                        progress(&format!("not proved: {obstacle}"))
                    }
                    Proof::Untried | Proof::Dropped => {}
                }
                let is_open = matches!(candidate.proof, Proof::Untried | Proof::Undecided { .. });
                if is_open || matches!(proof, Proof::Proved(_)) {
                    candidate.proof = proof;
                }
            }
            Finding::Theorem(theorem) => {
                let index = self.propose(theorem.claim().clone(), false, progress);
                self.candidates[index].proof = Proof::Proved(theorem);
            }
            Finding::Partial(index, theorem) => {
                progress(&format!("proved for {}", theorem.scope()));
                self.candidates[index].covers_input = theorem.covers_input(rules);
                self.candidates[index].partial = Some(theorem.into());
            }
            Finding::Confined(theorem) => {
                progress(&format!("proved {} for {}", describe(theorem.claim()), theorem.scope()));
                self.confined.get_or_insert(theorem.into());
            }
            Finding::Refuted(index, refutation) => {
                let near = refutation.positions().cloned().collect();
                self.drop_candidate(rules, index, near, &refutation.explain(rules), progress);
            }
            Finding::Suspect(index, position, why) => {
                self.drop_candidate(rules, index, vec![position], &why, progress);
            }
            Finding::NoFormula(aim, reason) => self.no_formula.push((aim, reason)),
            Finding::Coverage(coverage) => self.coverage = Some(coverage),
            Finding::TooLarge(cost, search) => self.too_large = Some((cost, search)),
            Finding::Strategy(strategy) => self.strategy = Some(strategy),
            Finding::Settled(answers) => {
                answers.iter().for_each(|(index, own)| self.question.settle(*index, own.clone()));
                let cases = self.question.cases.clone();
                let examples = answers.iter().map(|(index, own)| (&cases[*index], &own.said));
                self.hold_against(rules, &examples.collect::<Vec<_>>(), budget, progress);
            }
            Finding::Fault(fault) if fault.in_question => self.fault = Some(fault),
            // Beyond the basic language, few rules say all that makes a position sensible.
            Finding::Fault(_) if rules.extension().is_some() => {}
            Finding::Fault(fault) => _ = self.fault.get_or_insert(fault),
        }
    }

    fn propose(&mut self, claim: Claim, is_plain: bool, progress: &dyn Fn(&str)) -> usize {
        if let Some(index) = self.candidates.iter().position(|own| same_claim(&own.claim, &claim)) {
            self.candidates[index].is_plain |= is_plain;
            return index;
        }
        progress(&format!("trying {}", describe(&claim)));
        let (evidence, proof, partial) = (None, Proof::Untried, None);
        self.candidates.push(Candidate {
            claim,
            is_plain,
            evidence,
            proof,
            partial,
            covers_input: false,
        });
        self.candidates.len() - 1
    }

    /// Drops each guess that differs from a sample, or from a certain answer to the question.
    pub fn compare_guesses(&mut self, rules: &Rules, budget: &Budget, progress: &dyn Fn(&str)) {
        let (samples, question) = (self.samples.clone(), self.question.clone());
        let examples = samples.iter().map(|(case, said)| (case, said)).chain(question.settled());
        self.hold_against(rules, &examples.collect::<Vec<_>>(), budget, progress);
    }

    /// Drops every guess, since what they give together is wrong.
    pub fn drop_guesses(&mut self) {
        self.drop_fields();
        let guesses = self.candidates.iter_mut().filter(|own| own.is_guess());
        guesses.for_each(|own| own.proof = Proof::Dropped);
    }

    fn drop_fields(&mut self) {
        let sources = self.fields.take().into_iter().flat_map(|rule| rule.sources);
        sources.for_each(|index| _ = self.replies.remove(&index));
    }

    fn drop_candidate(
        &mut self,
        rules: &Rules,
        index: usize,
        near: Vec<Position>,
        why: &str,
        progress: &dyn Fn(&str),
    ) {
        let candidate = &mut self.candidates[index];
        if candidate.theorem().is_some() {
            return;
        }
        progress(&format!("dropped {}: {why}", describe(&candidate.claim)));
        candidate.proof = Proof::Dropped;
        if let Some(formula) = main_rule(&candidate.claim).as_formula().cloned() {
            self.counterexamples.push(Counterexample::Near { formula, positions: near });
            self.drop_fields_if_refuted(rules);
        }
    }

    /// The rule over the fields may be a refuted rule about positions in other words.
    fn drop_fields_if_refuted(&mut self, rules: &Rules) {
        let dropped = self.candidates.iter().filter(|own| matches!(own.proof, Proof::Dropped));
        let mut refuted =
            dropped.filter_map(|own| main_rule(&own.claim).as_formula()?.at_start(rules).ok());
        self.fields.take_if(|rule| {
            rule.second_wins().is_some_and(|formula| refuted.any(|own| same_formula(&own, formula)))
        });
    }

    /// Drops each guess that gets one of the `examples` wrong.
    fn hold_against(
        &mut self,
        rules: &Rules,
        examples: &[(&Case, &Said)],
        budget: &Budget,
        progress: &dyn Fn(&str),
    ) {
        let first_wrong = |guess: &dyn Fn(&Case, &Budget) -> Option<Said>| {
            let is_wrong = |(case, said): &&(&Case, &Said)| {
                guess(case, &budget.limited(COMPARISON))
                    .is_some_and(|own| !case.is_same_answer(rules, &own, said))
            };
            let (case, said) = examples.iter().find(is_wrong)?;
            progress("dropped a guess: it gets a known answer wrong");
            Some(Counterexample::Example((*case).clone(), (*said).clone()))
        };
        for candidate in self.candidates.iter_mut().filter(|own| own.is_guess()) {
            let wrong =
                first_wrong(&|case, budget| said_by(rules, &candidate.claim, case, budget).ok());
            if let Some(counterexample) = wrong {
                candidate.proof = Proof::Dropped;
                self.counterexamples.push(counterexample);
            }
        }
        let wrong = self.fields.as_ref().and_then(|rule| {
            first_wrong(&|case, budget| {
                let Case::Test(test) = case else { return None };
                let broken = Evaluator::new(rules, budget).broken_constraint(test);
                rule.said(rules, test, budget).ok().filter(|_| !matches!(broken, Ok(Some(_))))
            })
        });
        if let Some(counterexample) = wrong {
            self.drop_fields();
            self.counterexamples.push(counterexample);
        }
        self.drop_fields_if_refuted(rules);
    }
}
