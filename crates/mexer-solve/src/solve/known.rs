//! Claims that have stood so far, and how far each can be trusted.

use std::cmp::Reverse;

use mexer_check::{Claim, Rule, Theorem};
use mexer_lang::Formula;

use crate::Status;

/// Why a claim is believed.
#[derive(Clone, Debug)]
pub enum Trust {
    /// The checker proved it, or a claim about Grundy values that includes it.
    Proved(Theorem),
    /// It passed the gates, but the checker could not decide it.
    Tested {
        /// What it agrees with.
        evidence: String,
        /// Why it is not proved.
        obstacle: String,
        /// The params or lengths for which it is proved, if any.
        slices: Option<String>,
    },
}

/// A claim that has stood so far.
#[derive(Clone, Debug)]
pub struct Known {
    /// The claim.
    pub claim: Claim,
    /// Why it is believed.
    pub trust: Trust,
}

impl Known {
    /// What the winner must make fall, if the proof does not show that every play ends.
    pub fn rank(&self) -> Option<&[Formula]> {
        match &self.theorem()?.certificate().measure {
            mexer_check::Measure::Rank(parts) => Some(parts),
            mexer_check::Measure::Falls(_) => None,
        }
    }

    pub(super) fn proved(theorem: Theorem) -> Self {
        Self { claim: theorem.claim().clone(), trust: Trust::Proved(theorem) }
    }

    /// The word for its trust.
    pub fn status(&self) -> Status {
        match &self.trust {
            Trust::Proved(_) => Status::Proved,
            Trust::Tested { slices: Some(_), .. } => Status::Partial,
            Trust::Tested { .. } => Status::Tested,
        }
    }

    /// Its proof, if it has one.
    pub fn theorem(&self) -> Option<&Theorem> {
        if let Trust::Proved(theorem) = &self.trust { Some(theorem) } else { None }
    }

    /// Its rule for the losing positions or the Grundy values.
    pub fn rule(&self) -> &Rule {
        let (Claim::Losing { losing: rule, .. } | Claim::Grundy(rule)) = &self.claim;
        rule
    }

    /// That rule, if it is a formula.
    pub fn formula(&self) -> Option<&Formula> {
        self.rule().as_formula()
    }
}

/// The forms in which one rule is known. Only a formula is kept without a proof.
#[derive(Clone, Debug, Default)]
pub(super) struct Forms {
    pub formula: Option<Known>,
    pub period: Option<Known>,
    pub automaton: Option<Known>,
    /// Whether a formula has come from the guesser, which writes them for people to read.
    pub guessed: bool,
}

impl Forms {
    /// The most trusted form, and among those the most readable.
    pub fn best(&self) -> Option<&Known> {
        self.proved().or(self.formula.as_ref())
    }

    pub fn proved(&self) -> Option<&Known> {
        [&self.formula, &self.period, &self.automaton]
            .into_iter()
            .flatten()
            .find(|known| known.theorem().is_some())
    }

    /// Keeps the most trusted claim of each form: the shortest if proved, and otherwise the first.
    pub fn keep(&mut self, known: Known) {
        let slot = match known.rule() {
            Rule::Formula(_) => &mut self.formula,
            Rule::Period(_) => &mut self.period,
            _ => &mut self.automaton,
        };
        let rank = |known: &Known| {
            let length =
                |formula: &Formula| formula.to_string().len() + formula.defs().concat().len();
            let trust = [Status::Partial, Status::Proved]
                .iter()
                .position(|&status| status == known.status());
            (trust, Reverse(known.theorem().and(known.formula()).map(length)))
        };
        if slot.as_ref().is_none_or(|old| rank(old) < rank(&known)) {
            *slot = Some(known);
        }
    }
}
