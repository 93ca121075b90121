//! What is known at one moment, and which of it is best.

use std::collections::BTreeMap;
use std::sync::Arc;

use mexer_check::{Claim, PartialTheorem, Theorem};
use mexer_emit::coverage::Coverage;
use mexer_guess::printed::Reply;
use mexer_lang::Exhausted;

use super::candidate::{Aim, Candidate, Form, Proof, same_claim};
use super::finding::{Counterexample, Fault, FieldRule};
use crate::Error;
use crate::case::{Case, Question, Said};
use crate::strategy::Strategy;

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub candidates: Vec<Candidate>,
    /// A theorem about all that play reaches from a test. It is no candidate, since its claim must
    /// never be taken for a guess about other positions.
    pub confined: Option<Arc<PartialTheorem>>,
    pub fields: Option<FieldRule>,
    /// The rules for questions about the judge's output, by their index, each with its evidence.
    pub replies: BTreeMap<usize, (Reply, String)>,
    /// Set once exact search is known to cover the constraints.
    pub coverage: Option<Coverage>,
    /// Set once it is known to cost too much there.
    pub too_large: Option<(mexer_compact::Estimate, Coverage)>,
    pub strategy: Option<Strategy>,
    pub question: Question,
    /// The problem's own tests, with their official answers, and others with certain ones.
    pub samples: Arc<[(Case, Said)]>,
    pub counterexamples: Vec<Counterexample>,
    pub no_formula: Vec<(Aim, String)>,
    pub fault: Option<Fault>,
    /// Why the last run ended before its tactics did.
    pub cut_short: Option<Exhausted>,
    /// How many theorems and exact tables there are.
    pub certain_count: usize,
    pub(super) changes: usize,
}

impl Knowledge {
    pub fn of_samples(samples: impl Iterator<Item = (Case, Said)>) -> Self {
        Self { samples: samples.collect(), ..Self::default() }
    }

    /// The same, with another question.
    pub fn asking(mut self, question: Question) -> Self {
        self.fault.take_if(|fault| fault.in_question);
        Self { question, ..self }
    }

    /// Fails if the rules go wrong in the play that was asked about.
    pub fn unless_question_fails(self) -> Result<Self, Error> {
        match &self.fault {
            Some(fault) if fault.in_question => Err(fault.error.clone()),
            _ => Ok(self),
        }
    }

    /// It grows with every finding, and is never 0.
    pub fn version(&self) -> usize {
        self.changes + 1
    }

    /// The proved and the tested claims of one kind.
    pub fn standing(&self, aim: Aim) -> impl Iterator<Item = &Candidate> {
        let stands = |own: &&Candidate| own.theorem().is_some() || own.is_guess();
        self.candidates.iter().filter(move |own| own.aim() == aim).filter(stands)
    }

    pub fn best_of(&self, aim: Aim) -> Option<&Candidate> {
        self.standing(aim).min_by_key(|own| own.rank())
    }

    /// The most trusted claim that gives outcomes: of sums too, if `for_sums`.
    pub fn best(&self, for_sums: bool) -> Option<&Candidate> {
        let losing = self.best_of(Aim::Losing).filter(|_| !for_sums);
        let values = [Aim::Grundy, Aim::Value].into_iter().filter_map(|aim| self.best_of(aim));
        losing.into_iter().chain(values).min_by_key(|own| own.doubt())
    }

    /// The most readable theorem of one kind.
    pub fn theorem(&self, aim: Aim) -> Option<&Theorem> {
        let proved = self.standing(aim).filter(|own| own.theorem().is_some());
        proved.min_by_key(|own| own.rank())?.theorem()
    }

    /// The theorem of one kind in one form.
    pub fn theorem_in(&self, aim: Aim, form: Form) -> Option<&Theorem> {
        self.standing(aim).filter(|own| Form::of(&own.claim) == form).find_map(Candidate::theorem)
    }

    /// Whether the tactic for this form has nothing to add.
    pub fn has_found(&self, aim: Aim, form: Form) -> bool {
        let is_found = |own: &Candidate| {
            own.theorem().is_some()
                && Form::of(&own.claim) == form
                && (own.is_plain || form != Form::Formula)
        };
        self.standing(aim).any(is_found)
    }

    /// Whether a proof of this candidate would show something new.
    pub fn is_worth_proving(&self, candidate: &Candidate) -> bool {
        let (aim, form) = (candidate.aim(), Form::of(&candidate.claim));
        matches!(candidate.proof, Proof::Untried | Proof::Undecided { .. })
            && !self.has_found(aim, form)
            && (form != Form::Automaton || self.theorem(aim).is_none())
    }

    /// Whether what is printed has formulas that follow from theorems.
    pub fn has_proved_output(&self) -> bool {
        self.fields.as_ref().is_some_and(|rule| rule.theorem.is_some())
    }

    /// Whether a partial proof holds for every test of the judge.
    pub fn covers_input(&self, for_sums: bool) -> bool {
        let suits = |own: &&Candidate| own.aim() == Aim::Grundy || !for_sums;
        self.candidates.iter().filter(suits).any(|own| own.is_guess() && own.covers_input)
            || self.confined.is_some() && !for_sums
    }

    pub fn find(&self, claim: &Claim) -> Option<&Candidate> {
        self.candidates.iter().find(|own| same_claim(&own.claim, claim))
    }
}
