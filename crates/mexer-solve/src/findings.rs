//! What has been found, stated with the status that each part has earned.

use mexer_check::{Claim, JudgeRule, Rule, Theorem};
use mexer_emit::Method;
use mexer_emit::coverage::Coverage;
use mexer_guess::Advice;
use mexer_guess::printed::{Lines, asks_too_much};
use mexer_lang::{Budget, CompareOp, Formula, Period, Rules, Scope};

use crate::knowledge::{Aim, Candidate, FieldAnswer, FieldRule, Form, Knowledge};
use crate::known::{Known, main_rule};
use crate::policy::{Goal, Sought, lead_aim};
use crate::probe::{needs_grundy, start_can_be_huge};
use crate::rulebook::Rulebook;
use crate::status::{Certainty, Status};
use crate::strategy::Strategy;

/// One rule, and how far it can be trusted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// It speaks for `formula`, `period` and `automaton` alike.
    pub status: Status,
    /// The rule as an expression.
    pub formula: Option<Formula>,
    /// For a judge that prints: the `print`s, with formulas in place of their queries.
    pub lines: Option<Lines>,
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
        let (formula, tested_formula, period, automaton, scope, evidence, reason) =
            Default::default();
        Self {
            status,
            formula,
            lines: None,
            tested_formula,
            period,
            automaton,
            scope,
            evidence,
            reason,
        }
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
        match known {
            Known::Proved(_) => answer.scope = Some("all positions".into()),
            Known::Tested { evidence, obstacle, partial, .. } => {
                answer.scope = partial.as_ref().map(|theorem| theorem.scope());
                (answer.evidence, answer.reason) = (Some(evidence.clone()), Some(obstacle.clone()));
            }
        }
        answer
    }

    /// Where it holds or what it agrees with, in one phrase.
    pub fn basis(&self) -> String {
        match (&self.scope, &self.evidence) {
            (Some(scope), Some(evidence)) => format!("proved for {scope}; elsewhere it {evidence}"),
            (Some(text), None) | (None, Some(text)) => text.clone(),
            (None, None) => self.reason.clone().unwrap_or_default(),
        }
    }

    /// Its `print`s or its formula as text, with the `def` lines that they need.
    pub fn text(&self) -> Option<(String, Vec<String>)> {
        let lines = self.lines.as_ref().map(|own| (own.to_string(), own.defs()));
        lines.or_else(|| self.formula.as_ref().map(|own| (own.to_string(), own.defs().to_vec())))
    }

    /// A guess in words: the rule, what it rests on, and why it is not proved.
    pub fn as_guess(&self) -> String {
        let formula = self.text().map_or(String::new(), |(text, defs)| {
            let defs = defs.iter().map(|def| format!(", with `{def}`"));
            format!(" `{}`{}", text.replace('\n', "`, `"), defs.collect::<String>())
        });
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        format!("the rule{formula} is {}: {}. It is not proved{reason}", self.status, self.basis())
    }

    /// The same, with the way to use it.
    pub fn as_unused_guess(&self) -> String {
        format!("{}. `--guess` uses it all the same", self.as_guess())
    }
}

/// A proof for all that tests reach, unless there is one for all positions.
fn confined(knowledge: &Knowledge) -> Option<Known> {
    let is_needed = knowledge.best(false).is_none_or(|own| own.theorem().is_none());
    knowledge.confined.as_ref().filter(|_| is_needed).map(Known::of_confined)
}

/// The most trusted claim that gives outcomes: of sums too, if `for_sums`.
fn best_claim(knowledge: &Knowledge, for_sums: bool) -> Option<Known> {
    confined(knowledge).filter(|_| !for_sums).or_else(|| knowledge.best(for_sums)?.known())
}

/// The most readable of the most trusted rules of one kind, with what its other forms add.
fn answer(knowledge: &Knowledge, aim: Aim) -> Option<Answer> {
    let confined = confined(knowledge).filter(|own| Aim::of(own.claim()) == aim);
    let best = confined.or_else(|| knowledge.best_of(aim)?.known())?;
    Some(with_other_forms(Answer::of_rule(&best, best.rule()), knowledge, aim))
}

fn with_other_forms(mut answer: Answer, knowledge: &Knowledge, aim: Aim) -> Answer {
    answer.period = answer.period.or(period(knowledge.theorem_in(aim, Form::Period)));
    if answer.formula.is_none() {
        let guess = knowledge.standing(aim).find(|own| own.is_guess());
        answer.tested_formula = guess.and_then(|own| main_rule(&own.claim).as_formula()).cloned();
    }
    answer
}

fn period(theorem: Option<&Theorem>) -> Option<Period> {
    if let Rule::Period(values) = main_rule(theorem?.claim()) {
        Some(values.period())
    } else {
        None
    }
}

/// The losing positions are those of Grundy value 0, so a rule for the values can stand in.
fn losing_answer(rules: &Rules, knowledge: &Knowledge) -> Option<Answer> {
    let values = knowledge
        .best_of(Aim::Grundy)
        .filter(|_| confined(knowledge).is_none())
        .and_then(Candidate::known);
    let zeros = values.map(|values| {
        let zeros = values.zeros(rules).unwrap_or(values);
        with_other_forms(Answer::of_rule(&zeros, zeros.rule()), knowledge, Aim::Losing)
    });
    let rank = |answer: &Answer| (answer.status as u8, answer.formula.is_none());
    let mut best = answer(knowledge, Aim::Losing).into_iter().chain(zeros).min_by_key(rank)?;
    let zeros = knowledge.theorem_in(Aim::Grundy, Form::Period).and_then(|own| own.zeros(rules));
    best.period = best.period.or(period(zeros.as_ref()));
    Some(best)
}

/// The positions of a scoring game whose value compares so with 0.
fn signs(rules: &Rules, values: &Answer, op: CompareOp) -> Answer {
    let compared = |own: &Formula| {
        Formula::new(rules, Scope::Position, own.expr().clone().compare(op, 0), own.helpers()).ok()
    };
    Answer { formula: values.formula.as_ref().and_then(compared), ..values.clone() }
}

fn drawn_of(known: &Known) -> Option<Answer> {
    match known.claim() {
        Claim::Losing { drawn: Some(drawn), .. } => Some(Answer::of_rule(known, drawn)),
        _ => None,
    }
}

/// A way to answer the judge's tests.
#[derive(Clone, Debug)]
pub struct Answerer {
    /// How.
    pub method: Method,
    /// The rule over the input's fields that is true when the second player wins, or that prints.
    pub answer: Answer,
    /// The same for a draw, in a game that has them.
    pub drawn: Option<Answer>,
}

impl Answerer {
    /// The most certain way. Among those, a rule makes a better program than a search.
    fn of(rules: &Rules, knowledge: &Knowledge, budget: &Budget) -> Option<Self> {
        rules.input.as_ref().ok()?;
        let by_positions = best_claim(knowledge, needs_grundy(rules));
        let by_positions = by_positions
            .filter(|_| {
                knowledge.fields.is_none() && !asks_too_much(rules)
                    || !start_can_be_huge(rules, budget)
            })
            .map(|known| Self::by_positions(rules, knowledge, &known));
        let by_search = knowledge.coverage.as_ref().map(|coverage| Self {
            method: coverage.method.clone(),
            answer: Answer { scope: Some(coverage.to_string()), ..Answer::bare(Status::Computed) },
            drawn: None,
        });
        let by_fields = knowledge.fields.as_ref().map(Self::by_fields);
        [by_fields, by_positions, by_search]
            .into_iter()
            .flatten()
            .min_by_key(|own| own.answer.status as u8)
    }

    pub(crate) fn by_fields(rule: &FieldRule) -> Self {
        let trust = match &rule.theorem {
            Some(theorem) => Answer {
                scope: Some("every test, by the rule about positions".into()),
                ..Answer::bare(Certainty::of(theorem).status())
            },
            None => Answer {
                evidence: Some(rule.evidence.clone()),
                reason: Some(
                    "it is about the input's fields, and only rules about positions can be proved"
                        .into(),
                ),
                ..Answer::bare(Status::Tested)
            },
        };
        let stated =
            |formula: Option<&Formula>| Answer { formula: formula.cloned(), ..trust.clone() };
        match &rule.answer {
            FieldAnswer::Winner(own) => Self {
                method: Method::Fields {
                    second_wins: own.formula.clone(),
                    drawn: own.drawn.clone(),
                },
                answer: stated(Some(&own.formula)),
                drawn: own.drawn.as_ref().map(|own| stated(Some(own))),
            },
            FieldAnswer::Lines(lines) => Self {
                method: Method::Prints {
                    rules: lines.rules().clone().into(),
                    text: lines.to_string().lines().map(String::from).chain(lines.defs()).collect(),
                },
                answer: Answer { lines: Some(lines.clone()), ..stated(lines.formula()) },
                drawn: None,
            },
        }
    }

    fn by_positions(rules: &Rules, knowledge: &Knowledge, known: &Known) -> Self {
        let proved = known.judge_rule(rules);
        let state = |answer: Answer, proved_formula: Option<&Formula>| {
            let at_start = |formula: Option<Formula>| formula?.at_start(rules).ok();
            let tested_formula = at_start(answer.tested_formula);
            // The period is one of positions, which the input's fields need not share.
            let mut answer = Answer { period: None, tested_formula, ..answer };
            if let Known::Tested { partial: Some(theorem), .. } = known
                && let certainty = Certainty::of_input(theorem, rules)
                && certainty.is_certain()
            {
                let scope = format!(
                    "every test within the constraints, by a proof for {}",
                    theorem.scope()
                );
                answer = Answer { scope: Some(scope), ..Answer::bare(certainty.status()) };
            }
            let is_certain = answer.status.is_certain();
            Answer {
                formula: if is_certain {
                    proved_formula.cloned()
                } else {
                    at_start(answer.formula)
                },
                ..answer
            }
        };
        let answer = with_other_forms(
            Answer::of_rule(known, known.rule()),
            knowledge,
            Aim::of(known.claim()),
        );
        Self {
            method: Method::Claim(known.claim().clone()),
            answer: state(answer, proved.as_ref().map(JudgeRule::second_wins)),
            drawn: drawn_of(known)
                .map(|drawn| state(drawn, proved.as_ref().and_then(JudgeRule::drawn))),
        }
    }
}

/// Everything that has been found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The losing positions.
    pub losing: Answer,
    /// The drawn positions, in a game that has them.
    pub drawn: Option<Answer>,
    /// The Grundy values.
    pub grundy: Answer,
    /// The lead of the player to move, in a scoring game.
    pub value: Option<Answer>,
    /// When the second player wins a test, or what is printed, if the rules have an `input` line.
    pub judge: Option<Answer>,
    /// The claim behind `losing` and `drawn`, which may be one about Grundy values or scores.
    pub outcomes: Option<Known>,
    /// The claim behind `grundy`.
    pub values: Option<Known>,
    /// The method behind `judge`.
    pub answerer: Option<Answerer>,
    /// The winning move as a formula, where a short one is proved.
    pub strategy: Option<Strategy>,
    /// What can still be said of a rule that is unknown.
    pub advice: Option<Advice>,
    pub(crate) knowledge: Knowledge,
}

impl Findings {
    pub(crate) fn of(rules: &Rules, knowledge: &Knowledge, budget: &Budget) -> Self {
        let unknown = |aim| Answer {
            reason: Some(why_unknown(rules, knowledge, aim)),
            ..Answer::bare(Status::Unknown)
        };
        let outcomes = best_claim(knowledge, false);
        let answerer = Answerer::of(rules, knowledge, budget);
        let no_rule = || match &outcomes {
            Some(_) if rules.prints() => Answer {
                reason: Some("no formula was found for what is printed".into()),
                ..Answer::bare(Status::Unknown)
            },
            _ => unknown(lead_aim(rules, needs_grundy(rules))),
        };
        let no_judge = || {
            let mut answer = no_rule();
            if let Some((reason, (cost, _))) =
                answer.reason.as_mut().zip(knowledge.too_large.as_ref())
            {
                *reason += &format!("; exact search at the limits would take {cost}");
            }
            answer
        };
        let scores = rules.is_scoring().then(|| answer(knowledge, Aim::Value));
        let value = scores.clone().map(|own| own.unwrap_or_else(|| unknown(Aim::Value)));
        let losing = value.as_ref().map(|own| signs(rules, own, CompareOp::Lt));
        let drawn = scores.flatten().map(|own| signs(rules, &own, CompareOp::Eq));
        Self {
            losing: losing
                .or_else(|| losing_answer(rules, knowledge))
                .unwrap_or_else(|| unknown(Aim::Losing)),
            drawn: drawn.or_else(|| outcomes.as_ref().and_then(drawn_of)),
            value,
            grundy: answer(knowledge, Aim::Grundy).unwrap_or_else(|| unknown(Aim::Grundy)),
            judge: rules
                .input
                .is_ok()
                .then(|| answerer.as_ref().map_or_else(no_judge, |own| own.answer.clone())),
            outcomes,
            values: knowledge.best_of(Aim::Grundy).and_then(Candidate::known),
            answerer,
            strategy: knowledge.strategy.clone(),
            advice: None,
            knowledge: knowledge.clone(),
        }
    }

    /// The proof of the losing positions, if they are proved.
    pub fn theorem(&self) -> Option<&Theorem> {
        self.outcomes.as_ref()?.theorem()
    }

    /// The rules that stand, ready to answer tests.
    pub fn rulebook(&self) -> Rulebook {
        Rulebook::of(&self.knowledge)
    }

    /// The exact search for the judge's tests, whether or not it fits the constraints.
    pub fn search(&self) -> Option<&Coverage> {
        let Knowledge { coverage, too_large, .. } = &self.knowledge;
        coverage.as_ref().or(too_large.as_ref().map(|(_, search)| search))
    }

    /// The rule for the judge, if it is only a guess.
    pub fn judge_guess(&self) -> Option<Answer> {
        self.answerer.as_ref().map(|own| own.answer.clone()).filter(|own| !own.status.is_certain())
    }

    /// One of the rules, if the game has it.
    pub fn rule(&self, sought: Sought) -> Option<&Answer> {
        match sought {
            Sought::Losing => Some(&self.losing),
            Sought::Grundy => Some(&self.grundy),
            Sought::Value => self.value.as_ref(),
            Sought::Judge => self.judge.as_ref(),
        }
    }

    /// The rule that a user who asked for `goal` will go on to seek by hand.
    pub(crate) fn lacking(&self, rules: &Rules, goal: Goal) -> Option<Sought> {
        let sought = match goal {
            Goal::Only(sought) => sought,
            Goal::Everything if self.judge.is_some() && rules.judge_extension().is_some() => {
                Sought::Judge
            }
            Goal::Everything => Sought::Losing,
            _ => return None,
        };
        (self.rule(sought)?.status == Status::Unknown).then_some(sought)
    }

    /// Whether there is a rule, for positions or for the judge.
    pub fn has_rule(&self) -> bool {
        self.outcomes.is_some() || self.answerer.is_some()
    }
}

fn why_unknown(rules: &Rules, knowledge: &Knowledge, aim: Aim) -> String {
    let ended = knowledge.no_formula.iter().find(|own| own.0 == aim);
    match (ended, knowledge.cut_short) {
        _ if aim == Aim::Grundy && !rules.normal_play() => mexer_guess::Miss::NoGrundy.to_string(),
        (Some((_, reason)), _) => reason.clone(),
        (None, Some(exhausted)) => format!("no pattern was found before {exhausted}"),
        (None, None) => "a short search found no pattern".into(),
    }
}
