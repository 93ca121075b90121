//! What a study has found, stated with the status that each part has earned.

use mexer_check::{Claim, Rule, Theorem};
use mexer_guess::Advice;
use mexer_lang::{Formula, Period, Rules};

use super::known::{Forms, Known, Trust};
use super::strategy::Strategy;
use super::study::Study;
use crate::Status;
use crate::judge::Method;

/// One rule, and how far it can be trusted.
#[derive(Clone, Debug)]
pub struct Answer {
    /// It speaks for `formula`, `period` and `automaton` alike.
    pub status: Status,
    /// The rule as an expression.
    pub formula: Option<Formula>,
    /// A formula that was only tested, beside a rule that is proved in another form.
    pub tested_formula: Option<Formula>,
    /// The least period and preperiod, if the rule is proved to repeat.
    pub period: Option<Period>,
    /// The rule in words, if it is an automaton.
    pub automaton: Option<String>,
    /// Where it is certain.
    pub scope: Option<String>,
    /// What it was tested on.
    pub evidence: Option<String>,
    /// Why it is not proved, or not known.
    pub reason: Option<String>,
}

impl Answer {
    fn bare(status: Status) -> Self {
        let (formula, tested_formula, period, automaton) = (None, None, None, None);
        Self {
            status,
            formula,
            tested_formula,
            period,
            automaton,
            scope: None,
            evidence: None,
            reason: None,
        }
    }

    fn unknown(reason: String) -> Self {
        Self { reason: Some(reason), ..Self::bare(Status::Unknown) }
    }

    /// One rule of a claim, with the claim's trust.
    pub fn of_rule(known: &Known, rule: &Rule) -> Self {
        let mut answer = Self::bare(known.status());
        match rule {
            Rule::Formula(formula) => answer.formula = Some(formula.clone()),
            Rule::Period(values) => answer.period = Some(values.period()),
            Rule::Automaton(automaton) | Rule::Graph(automaton) => {
                answer.automaton = Some(format!(
                    "an automaton with {} states over {} digits",
                    automaton.states(),
                    automaton.numeration()
                ));
            }
        }
        match &known.trust {
            Trust::Proved(_) => answer.scope = Some("all positions".into()),
            Trust::Tested { evidence, obstacle, slices } => {
                (answer.scope, answer.evidence, answer.reason) =
                    (slices.clone(), Some(evidence.clone()), Some(obstacle.clone()));
            }
        }
        answer
    }

    fn of_forms(forms: &Forms) -> Option<Self> {
        let best = forms.best()?;
        let mut answer = Self::of_rule(best, best.rule());
        answer.period =
            forms.period.as_ref().and_then(|known| Self::of_rule(known, known.rule()).period);
        if answer.formula.is_none() {
            answer.tested_formula = forms.formula.as_ref().and_then(Known::formula).cloned();
        }
        Some(answer)
    }

    /// The losing positions are those of Grundy value 0.
    fn zeros_of(rules: &Rules, values: &Forms) -> Option<Self> {
        let is_zero = |formula: &Formula| {
            Formula::condition(rules, &format!("({formula}) == 0"), formula.defs()).ok()
        };
        let mut answer = Self::of_forms(values)?.map(is_zero);
        answer.period = zeros_period(values);
        Some(answer)
    }

    fn map(self, change: impl Fn(&Formula) -> Option<Formula>) -> Self {
        let [formula, tested_formula] =
            [&self.formula, &self.tested_formula].map(|old| old.as_ref().and_then(&change));
        Self { formula, tested_formula, ..self }
    }

    /// Where it holds or what it agrees with, in one phrase.
    pub fn basis(&self) -> String {
        match (&self.scope, &self.evidence) {
            (Some(scope), Some(evidence)) => format!("proved for {scope}; elsewhere it {evidence}"),
            (Some(text), None) | (None, Some(text)) => text.clone(),
            (None, None) => self.reason.clone().unwrap_or_default(),
        }
    }
}

fn zeros_period(values: &Forms) -> Option<Period> {
    match values.period.as_ref()?.rule() {
        Rule::Period(values) => Some(values.map(|value| value.0 == 0).period()),
        _ => None,
    }
}

fn drawn_of(known: &Known) -> Option<Answer> {
    match &known.claim {
        Claim::Losing { drawn: Some(drawn), .. } => Some(Answer::of_rule(known, drawn)),
        _ => None,
    }
}

/// The first of the most trusted.
fn most_trusted<'a>(all: impl Iterator<Item = &'a Forms>) -> Option<&'a Forms> {
    all.filter(|forms| forms.best().is_some()).min_by_key(|forms| forms.proved().is_none())
}

/// A way to answer the judge's tests.
#[derive(Clone, Debug)]
pub struct Answerer {
    /// How.
    pub method: Method,
    /// The rule over the input's fields that is true when the second player wins.
    pub answer: Answer,
    /// The same for a draw, in a game that has them.
    pub drawn: Option<Answer>,
}

impl Answerer {
    pub(super) fn of(study: &Study) -> Option<Self> {
        let rules = study.rules;
        rules.input.as_ref().ok()?;
        let forms = most_trusted(study.judge_forms())
            .filter(|_| !study.huge_start || study.fields.is_none());
        match (forms.filter(|forms| forms.proved().is_some()), &study.coverage, &study.fields) {
            (None, Some(coverage), _) => {
                let answer =
                    Answer { scope: Some(coverage.to_string()), ..Answer::bare(Status::Computed) };
                Some(Self { method: coverage.method.clone(), answer, drawn: None })
            }
            (None, None, Some((guess, drawn))) => {
                let evidence = Some(guess.evidence.clone());
                let tested = |formula: &Formula| Answer {
                    formula: Some(formula.clone()),
                    evidence: evidence.clone(),
                    ..Answer::bare(Status::Tested)
                };
                let method =
                    Method::Fields { second_wins: guess.formula.clone(), drawn: drawn.clone() };
                Some(Self {
                    method,
                    answer: tested(&guess.formula),
                    drawn: drawn.as_ref().map(tested),
                })
            }
            _ => {
                let best = forms?.best()?;
                let at_start = |answer: Answer| answer.map(|formula| formula.at_start(rules).ok());
                let mut answer = at_start(Answer::of_forms(forms?)?);
                // The period is one of positions, which the input's fields need not share.
                answer.period = None;
                Some(Self {
                    method: Method::Claim(best.claim.clone()),
                    answer,
                    drawn: drawn_of(best).map(at_start),
                })
            }
        }
    }
}

/// Everything that a study has found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The losing positions.
    pub losing: Answer,
    /// The drawn positions, in a game that has them.
    pub drawn: Option<Answer>,
    /// The Grundy values.
    pub grundy: Answer,
    /// When the second player wins a test, if the rules have an `input` line.
    pub judge: Option<Answer>,
    /// The claim behind `losing` and `drawn`, which may be one about Grundy values.
    pub outcomes: Option<Known>,
    /// The claim behind `grundy`.
    pub values: Option<Known>,
    /// The method behind `judge`.
    pub answerer: Option<Answerer>,
    /// The winning move as a formula, where a short one is proved.
    pub strategy: Option<Strategy>,
    /// What can still be said when the losing positions are unknown.
    pub advice: Option<Advice>,
}

impl Findings {
    pub(super) fn of(study: &Study) -> Self {
        let (own, values) = (&study.losing.forms, &study.grundy.forms);
        let source = most_trusted([own, values].into_iter());
        let outcomes = source.and_then(Forms::best).cloned();
        let losing = match outcomes.as_ref().map(|known| &known.claim) {
            Some(Claim::Grundy(_)) => Answer::zeros_of(study.rules, values).map(|mut answer| {
                if answer.formula.is_none()
                    && let Some(formula) = own.best().and_then(Known::formula)
                {
                    answer.tested_formula = Some(formula.clone());
                }
                answer
            }),
            _ => Answer::of_forms(own).map(|answer| {
                let period = answer.period.or_else(|| zeros_period(values));
                let zeros = Answer::zeros_of(study.rules, values)
                    .filter(|zeros| zeros.status == answer.status);
                let formula = answer.formula.clone().or(zeros.and_then(|zeros| zeros.formula));
                Answer { period, formula, ..answer }
            }),
        };
        let answerer = Answerer::of(study);
        let no_judge = || {
            Answer::unknown(study.reason(if study.starts_sum() {
                &study.grundy
            } else {
                &study.losing
            }))
        };
        Self {
            losing: losing.unwrap_or_else(|| Answer::unknown(study.reason(&study.losing))),
            drawn: outcomes.as_ref().and_then(drawn_of),
            grundy: Answer::of_forms(values)
                .unwrap_or_else(|| Answer::unknown(study.reason(&study.grundy))),
            judge: study
                .rules
                .input
                .is_ok()
                .then(|| answerer.as_ref().map_or_else(no_judge, |found| found.answer.clone())),
            outcomes,
            values: values.best().cloned(),
            answerer,
            strategy: None,
            advice: None,
        }
    }

    /// The proof of the losing positions, if they are proved.
    pub fn theorem(&self) -> Option<&Theorem> {
        self.outcomes.as_ref()?.theorem()
    }
}
