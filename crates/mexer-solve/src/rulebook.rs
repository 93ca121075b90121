//! The rules that stand, ready to be applied.

use std::slice::from_ref;
use std::sync::Arc;

use mexer_emit::Method;
use mexer_emit::coverage::Answers;
use mexer_lang::{Budget, Evaluator, Fuel, Position, Rules, Value};
use mexer_table::Solver;

use crate::case::{Case, Said, Settled, Verdict, claimed, searched};
use crate::knowledge::{Aim, FieldRule, Knowledge};
use crate::known::Known;
use crate::probe::asks_elsewhere;
use crate::status::Certainty;
use crate::{Error, queries};

/// For asking one guess whether it agrees with another.
const SECOND_OPINION: Fuel = Fuel::millis(2);
/// For holding a test against the constraints.
const STEPS_PER_NUMBER: u64 = 100;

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
        let claims = best.into_iter().filter_map(|own| own?.known());
        let claims = claims.chain(knowledge.confined.iter().map(Known::of_confined)).collect();
        Self { claims, table, fields: knowledge.fields.clone() }
    }

    /// Whether it is certain of any position.
    fn has_certain(&self) -> bool {
        self.table.is_some() || self.claims.iter().any(|own| own.status() != crate::Status::Tested)
    }

    /// The rule that gives the outcome of the sum of `parts`, or with `values` their Grundy values or scores.
    pub(crate) fn rule_for(
        &self,
        parts: &[Position],
        values: bool,
        may_guess: bool,
    ) -> Option<&Known> {
        let suits =
            |own: &&Known| Aim::of(own.claim()) != Aim::Losing || parts.len() == 1 && !values;
        let certain =
            self.claims.iter().filter(suits).find(|own| own.certainty(parts).is_certain());
        let mut guesses = self.claims.iter().filter(|own| may_guess && own.confined().is_none());
        certain.or_else(|| guesses.find(suits))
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

    /// The answer to `case`, if the rules that are certain give it. Where they leave a query of
    /// `print` open, it fails with [`Exhausted::Steps`](mexer_lang::Exhausted::Steps).
    pub(crate) fn certain(
        &self,
        rules: &Rules,
        case: &Case,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Error> {
        if let Case::Test(test) = case
            && let Some(verdict) = self.by_proved_output(rules, test, budget)
        {
            return Ok(Some(verdict));
        }
        self.by_positions(rules, case, budget)
    }

    /// The same by the rules about positions alone.
    pub(crate) fn by_positions(
        &self,
        rules: &Rules,
        case: &Case,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Error> {
        if !self.has_certain() {
            return Ok(None);
        } else if let Some(test) = case.printed(rules) {
            return self.printed(rules, test, None, budget).map(Some);
        }
        let parts = case.parts(rules, budget)?;
        let verdict = |Settled { outcome, certainty }| Verdict {
            said: case.winner(rules, &parts, outcome),
            certainty,
        };
        Ok(self.certain_of(rules, &parts, budget)?.map(verdict))
    }

    /// The answer by a proved rule over the fields, which takes about as long as reading the test.
    pub(crate) fn by_proved_output(
        &self,
        rules: &Rules,
        test: &[Value],
        budget: &Budget,
    ) -> Option<Verdict> {
        let rule = self.fields.as_ref().filter(|_| self.has_certain())?;
        let theorem = rule.theorem.as_ref().filter(|_| applies(rule, rules, test, budget))?;
        let said = rule.said(rules, test, budget).ok()?;
        Some(Verdict { said, certainty: Certainty::of(theorem) })
    }

    /// The certain answer to a test, where it does not matter why there is none.
    pub fn proved(&self, rules: &Rules, test: &[Value], budget: &Budget) -> Option<Verdict> {
        self.certain(rules, &Case::Test(test.to_vec()), budget).ok()?
    }

    /// The answer to `case` by exact search. A query of `print` goes to the rules that are certain first.
    pub(crate) fn with_search(
        &self,
        solver: &mut Solver,
        case: &Case,
        budget: &Budget,
    ) -> Result<Verdict, Error> {
        let said = match case.printed(solver.rules()) {
            Some(test) if self.has_certain() => {
                let rules = solver.rules().clone();
                return self.printed(&rules, test, Some(&mut solver.within(budget)), budget);
            }
            Some(test) => Said::Text(solver.answer(test, budget)?),
            None => {
                let parts = case.parts(solver.rules(), budget)?;
                let outcome = searched(solver, &parts, budget)?;
                case.winner(solver.rules(), &parts, outcome)
            }
        };
        Ok(Verdict { said, certainty: Certainty::COMPUTED })
    }

    /// The text for `test`. Each query is answered by a rule that is certain there, or else by `search`.
    fn printed(
        &self,
        rules: &Rules,
        test: &[Value],
        search: Option<&mut dyn mexer_lang::Solver>,
        budget: &Budget,
    ) -> Result<Verdict, Error> {
        let mut certainty = Certainty::COMPUTED;
        let mut choose = |position: &Position, number| {
            let known = self.rule_for(from_ref(position), number, false)?;
            certainty = known.certainty(from_ref(position));
            Some(known.claim())
        };
        let said = queries::text(rules, test, &mut choose, search, budget)?;
        Ok(Verdict { said, certainty })
    }

    /// The answer to a test by a rule that is only tested. There is none where two of them disagree.
    pub fn guess(&self, rules: &Rules, test: &[Value], budget: &Budget) -> Option<Verdict> {
        let case = Case::Test(test.to_vec());
        let by_position = |budget: &Budget| -> Option<Said> {
            self.claims.first()?;
            if rules.prints() {
                let mut choose = |position: &Position, number| {
                    self.rule_for(from_ref(position), number, true).map(Known::claim)
                };
                return queries::text(rules, test, &mut choose, None, budget).ok();
            }
            let parts = case.parts(rules, budget).ok()?;
            let outcome =
                claimed(rules, self.rule_for(&parts, false, true)?.claim(), &parts, budget);
            Some(case.winner(rules, &parts, outcome.ok()?))
        };
        let said = match self.fields.as_ref().and_then(|rule| rule.said(rules, test, budget).ok()) {
            Some(said) => {
                let other = by_position(&budget.limited(SECOND_OPINION));
                other.is_none_or(|other| other == said).then_some(said)?
            }
            None => by_position(budget)?,
        };
        Some(Verdict { said, certainty: Certainty::TESTED })
    }
}

/// Whether the test is known to ask only about positions. If not, each query has to be checked.
fn applies(rule: &FieldRule, rules: &Rules, test: &[Value], budget: &Budget) -> bool {
    let evaluator = || {
        let mut evaluator = Evaluator::new(rules, budget);
        evaluator.allow_steps(STEPS_PER_NUMBER * (1_000 + mexer_input::size(test) as u64));
        evaluator
    };
    rule.asks_positions && matches!(evaluator().broken_constraint(test), Ok(None))
        || !asks_elsewhere(rules) && evaluator().start(test).is_ok()
}
