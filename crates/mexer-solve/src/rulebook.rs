//! The rules that stand, ready to be applied.

use std::sync::Arc;

use mexer_emit::Method;
use mexer_emit::coverage::Answers;
use mexer_lang::{Budget, Fuel, Outcome, Position, Rules, Value};

use crate::Error;
use crate::case::{Case, Settled, claimed};
use crate::knowledge::{Aim, FieldRule, Knowledge};
use crate::known::Known;
use crate::status::Certainty;

/// For asking one guess whether it agrees with another.
const SECOND_OPINION: Fuel = Fuel::millis(2);

/// Answers without search, and keeps what is certain apart from what is guessed.
#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    /// The most trusted first.
    claims: Vec<Known>,
    table: Option<Arc<Answers>>,
    fields: Option<FieldRule>,
}

impl Rulebook {
    pub(crate) fn of(knowledge: &Knowledge) -> Self {
        let best = [knowledge.best(false), knowledge.best(true), knowledge.best_of(Aim::Losing)];
        let table = knowledge.coverage.as_ref().and_then(|coverage| match &coverage.method {
            Method::Table(answers) => Some(answers.clone()),
            _ => None,
        });
        let claims = best.into_iter().filter_map(|own| own?.known()).collect();
        Self { claims, table, fields: knowledge.fields.clone() }
    }

    /// Whether it is certain of any position.
    fn has_certain(&self) -> bool {
        self.table.is_some() || self.claims.iter().any(|own| own.status() != crate::Status::Tested)
    }

    /// The rule that gives the outcome of the sum of `parts`, or with `values` their Grundy values.
    pub(crate) fn rule_for(
        &self,
        parts: &[Position],
        values: bool,
        may_guess: bool,
    ) -> Option<&Known> {
        let suits =
            |own: &&Known| Aim::of(own.claim()) == Aim::Grundy || parts.len() == 1 && !values;
        let certain =
            self.claims.iter().filter(suits).find(|own| own.certainty(parts).is_certain());
        certain.or_else(|| self.claims.iter().find(suits).filter(|_| may_guess))
    }

    /// The outcome of the sum of `parts`, if a proved rule or an exact table gives it.
    pub fn certain_of(
        &self,
        rules: &Rules,
        parts: &[Position],
        budget: &Budget,
    ) -> Result<Option<Settled>, Error> {
        if let Some(known) = self.rule_for(parts, false, false) {
            let outcome = claimed(rules, known.claim(), parts, budget)?;
            return Ok(Some(Settled { outcome, certainty: known.certainty(parts) }));
        }
        let outcome = self.table.as_ref().and_then(|table| table.outcome(parts));
        Ok(outcome.map(|outcome| Settled { outcome, certainty: Certainty::COMPUTED }))
    }

    /// The same for a test.
    pub(crate) fn certain(
        &self,
        rules: &Rules,
        test: &[Value],
        budget: &Budget,
    ) -> Result<Option<Settled>, Error> {
        if !self.has_certain() {
            return Ok(None);
        }
        self.certain_of(rules, &mexer_lang::Evaluator::new(rules, budget).start(test)?, budget)
    }

    /// The answer to a test by a rule that is only tested. There is none where two of them disagree.
    pub fn guess(&self, rules: &Rules, test: &[Value], budget: &Budget) -> Option<Settled> {
        let by_position = |budget: &Budget| -> Option<Outcome> {
            self.claims.first()?;
            let case = Case::Test(test.to_vec());
            let parts = case.parts(rules, budget).ok()?;
            claimed(rules, self.rule_for(&parts, false, true)?.claim(), &parts, budget).ok()
        };
        let outcome =
            match self.fields.as_ref().and_then(|rule| rule.outcome(rules, test, budget).ok()) {
                Some(outcome) => {
                    let other = by_position(&budget.limited(SECOND_OPINION));
                    Some(outcome).filter(|_| other.is_none_or(|other| other == outcome))?
                }
                None => by_position(budget)?,
            };
        Some(Settled { outcome, certainty: Certainty::TESTED })
    }
}
