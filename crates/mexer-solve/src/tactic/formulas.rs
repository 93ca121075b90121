//! Guesses short formulas: for the losing positions, the Grundy values, and the judge's fields.

use mexer_check::Claim;
use mexer_guess::{Advice, Guess, Guesser, Miss, Target};
use mexer_lang::{Budget, Expr, ExprKind, Formula, Outcome, Rules, Start, Value};

use super::interface::{Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::case::Case;
use crate::knowledge::{
    Aim, Counterexample, Fault, FieldRule, Finding, Form, Knowledge, Proof, same_formula,
};

struct Formulas<'a> {
    rules: &'a Rules,
    /// `None` for a rule over the fields.
    aim: Option<Aim>,
    main: Guesser<'a>,
    /// In a game with draws, each guess needs a second one for those.
    drawn: Guesser<'a>,
    /// A guess that waits for that partner.
    waiting: Option<Guess>,
    /// The guesses that it has reported, until they fall.
    offered: Vec<Offer>,
    /// How many of the counterexamples it has heard of.
    heard: usize,
}

struct Offer {
    formula: Formula,
    drawn: Option<Formula>,
    /// Whether it is going through the gates again, since another formula was refuted.
    in_doubt: bool,
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    let aims = Aim::all(rules).map(Some).chain(rules.input.is_ok().then_some(None));
    aims.map(|aim| Box::new(Formulas::new(rules, aim)) as Boxed).collect()
}

impl<'a> Formulas<'a> {
    fn new(rules: &'a Rules, aim: Option<Aim>) -> Self {
        let [main, drawn] = match aim {
            Some(Aim::Losing) => [Target::Losing, Target::Drawn],
            Some(Aim::Grundy) => [Target::Grundy, Target::Drawn],
            None => [Target::Judge, Target::JudgeDrawn],
        }
        .map(|target| Guesser::new(rules, target));
        Self { rules, aim, main, drawn, waiting: None, offered: Vec::new(), heard: 0 }
    }

    fn may_draw(&self) -> bool {
        let ends_in_draw = self.rules.endings.iter().any(|end| end.outcome == Outcome::Draw);
        self.aim != Some(Aim::Grundy) && (ends_in_draw || self.main.saw_draws())
    }

    fn claim(aim: Aim, formula: &Formula, drawn: Option<&Formula>) -> Claim {
        match drawn {
            Some(drawn) => {
                Claim::Losing { losing: formula.clone().into(), drawn: Some(drawn.clone().into()) }
            }
            None => aim.claim(formula.clone()),
        }
    }

    /// Tells the guessers what has been refuted since the last step.
    fn listen(&mut self, knowledge: &Knowledge, budget: &Budget) -> Result<(), Miss> {
        let has_fallen = |own: &mut Offer| match self.aim {
            Some(aim) => (knowledge.find(&Self::claim(aim, &own.formula, own.drawn.as_ref())))
                .is_some_and(|own| matches!(own.proof, Proof::Dropped)),
            None => !(knowledge.fields.as_ref())
                .is_some_and(|rule| same_formula(&rule.second_wins.formula, &own.formula)),
        };
        for fallen in self.offered.extract_if(.., has_fallen) {
            self.main.refute(&fallen.formula, &[]);
        }
        let heard = std::mem::replace(&mut self.heard, knowledge.counterexamples.len());
        for counterexample in &knowledge.counterexamples[heard..] {
            match counterexample {
                Counterexample::Near { formula, positions } => {
                    self.main.refute(formula, positions);
                    self.drawn.reject(positions);
                    self.waiting.take_if(|own| same_formula(&own.formula, formula));
                    for offer in &mut self.offered {
                        self.main.recheck(&offer.formula);
                        offer.in_doubt = true;
                    }
                }
                Counterexample::Example(case, outcome) => self.learn(case, *outcome, budget)?,
            }
        }
        Ok(())
    }

    fn learn(&mut self, case: &Case, outcome: Outcome, budget: &Budget) -> Result<(), Miss> {
        let outcomes = [Outcome::Win, Outcome::Lose, Outcome::Draw].into_iter();
        if outcomes.filter(|&other| case.is_same_answer(self.rules, outcome, other)).count() > 1 {
            return Ok(());
        }
        let parts = case.parts(self.rules, budget).unwrap_or_default();
        let row = match (self.aim, case, &parts[..]) {
            (None, Case::Test(test), _) => test.clone(),
            (Some(Aim::Losing), _, [only]) => only.0.clone(),
            _ => return Ok(()),
        };
        let example = |special| [(row.clone(), Value::Bool(outcome == special))];
        self.main.add_examples(example(Outcome::Lose), budget)?;
        if self.may_draw() {
            self.drawn.add_examples(example(Outcome::Draw), budget)
        } else {
            Ok(())
        }
    }

    fn advance(&mut self, budget: &Budget) -> Result<Option<Finding>, Miss> {
        let has_failed = |own: &Offer| own.in_doubt && !self.main.is_checking(&own.formula);
        if let Some(index) =
            self.offered.iter().position(has_failed).filter(|_| self.waiting.is_none())
        {
            let Offer { formula, drawn, .. } = self.offered.remove(index);
            return Ok(Some(match self.aim {
                Some(aim) => Finding::Withdrawn(Self::claim(aim, &formula, drawn.as_ref())),
                None => Finding::Fields(None),
            }));
        }
        if self.waiting.is_none() {
            self.waiting = self.main.step(budget)?;
        } else if self.drawn.standing().is_none() {
            self.drawn.step(budget)?;
        }
        let drawn = self.drawn.standing().filter(|_| self.may_draw()).cloned();
        let is_complete = drawn.is_some() || !self.may_draw();
        let Some(guess) = self.waiting.take_if(|_| is_complete) else {
            // The checker is often quicker than the gates.
            let candidate = self.main.take_candidate().zip(self.aim).filter(|_| !self.may_draw());
            return Ok(candidate.map(|(formula, aim)| Finding::Candidate {
                claim: aim.claim(formula),
                is_plain: true,
            }));
        };
        self.offered.retain(|own| !same_formula(&own.formula, &guess.formula));
        // A second formula for positions may be one that the checker can decide.
        if self.aim.is_none() && !self.offered.is_empty() {
            return Ok(None);
        }
        self.offered.push(Offer {
            formula: guess.formula.clone(),
            drawn: drawn.clone(),
            in_doubt: false,
        });
        Ok(Some(match self.aim {
            Some(aim) => {
                Finding::Guess(Self::claim(aim, &guess.formula, drawn.as_ref()), guess.evidence)
            }
            None => Finding::Fields(Some(FieldRule { second_wins: guess, drawn })),
        }))
    }

    /// The input's fields are often simpler than a position, unless they are just that position.
    fn fields_weight(&self) -> u64 {
        let copied = |value: &Expr| matches!(value.kind, ExprKind::Var(..));
        match self.rules.input.as_ref().map(|input| &input.start) {
            Ok(Start::One(values)) if self.rules.all_ints() && values.iter().all(copied) => 1,
            Ok(Start::One(_)) => 16,
            _ => 4,
        }
    }
}

impl Tactic for Formulas<'_> {
    fn profile(&self) -> Profile {
        let (purpose, weight) = match self.aim {
            Some(aim) => (Purpose::Rule(aim, Form::Formula), 8),
            None => (Purpose::Fields, self.fields_weight()),
        };
        let activity = Some(match self.aim {
            Some(Aim::Losing) => "looking for a formula for the losing positions",
            Some(Aim::Grundy) => "looking for a formula for the Grundy values",
            None => "looking for a formula over the input's fields",
        });
        Profile { purpose, weight, activity }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        match self.listen(knowledge, budget).and_then(|()| self.advance(budget)) {
            Ok(finding) => Next::Continue.with(finding),
            Err(Miss::NoPattern) if !self.offered.is_empty() => Next::Wait.with([]),
            Err(Miss::Fault(error)) => {
                Next::Stop.with([Finding::Fault(Fault { error: error.into(), in_question: false })])
            }
            Err(Miss::Budget(_)) => Next::Stop.with([]),
            Err(miss) => {
                Next::Stop.with(self.aim.map(|aim| Finding::NoFormula(aim, miss.to_string())))
            }
        }
    }

    fn advice(&mut self, budget: &Budget) -> Option<Advice> {
        (self.aim == Some(Aim::Losing)).then(|| self.main.advice(budget))
    }
}
