//! One game under study: what the searches find, and what becomes of it.

use std::time::Duration;

use mexer_check::{Claim, Rule, Unknown};
use mexer_guess::{Advice, Guess, Miss};
use mexer_lang::{Budget, Exhausted, Formula, Position, Rules, Start};

use super::answer::Findings;
use super::crew::Crew;
use super::known::{Forms, Known, Trust};
use super::probe::{refuse_past_limits, start_can_be_huge};
use super::schedule::Goal;
use super::slices::{Slices, prove_slices};
use super::source::{Aim, Candidate, Found, Job, Search};
use super::strategy::Strategy;
use super::trial::{self, Fate};
use crate::Error;
use mexer_emit::coverage::Coverage;

/// The budget that allowances are taken from when there is no deadline.
const NOMINAL_BUDGET: Duration = Duration::from_secs(60);

/// What is known of one rule about positions.
#[derive(Default)]
pub(super) struct Progress {
    pub forms: Forms,
    /// Why its search for a formula ended, if it has.
    pub obstacle: Option<Miss>,
    /// Whether that search has had its first glance.
    pub glanced: bool,
}

/// What a search does after its result has been judged.
enum Sequel {
    /// It has nothing more to add.
    End,
    /// It has proved nothing yet, and may do better.
    Improve,
    /// Its result is dropped, and is false at or next to these positions, if any.
    Retry(Vec<Position>),
}

/// A search for the rules that a goal needs.
pub struct Study<'a> {
    pub(super) rules: &'a Rules,
    pub(super) goal: Goal,
    budget: Budget,
    /// The length of the whole budget.
    pub(super) total: Duration,
    report: &'a dyn Fn(&str),
    pub(super) losing: Progress,
    pub(super) grundy: Progress,
    pub(super) fields: Option<(Guess, Option<Formula>)>,
    /// Set once exact search is known to cover the constraints.
    pub(super) coverage: Option<Coverage>,
    /// Whether a test can start a game too large to write down, so that only `fields` can answer
    /// it.
    pub(super) huge_start: bool,
    /// A run-time error of the rules at a position that the judge may never reach.
    fault: Option<Error>,
}

impl<'a> Study<'a> {
    /// A study that ends with `budget`, and tells `report` what it is doing.
    pub fn new(rules: &'a Rules, goal: Goal, budget: &Budget, report: &'a dyn Fn(&str)) -> Self {
        Self {
            rules,
            goal,
            // The last part is kept for advice, in case nothing is found.
            budget: if goal == Goal::Everything {
                budget.capped(budget.remaining().map_or(Duration::MAX, |t| t / 16 * 15))
            } else {
                budget.clone()
            },
            total: budget.remaining().unwrap_or(NOMINAL_BUDGET),
            report,
            losing: Progress::default(),
            grundy: Progress {
                obstacle: (!rules.normal_play()).then_some(Miss::NoGrundy),
                ..Progress::default()
            },
            fields: None,
            coverage: None,
            huge_start: matches!(goal, Goal::Everything | Goal::Judge)
                && start_can_be_huge(rules, budget),
            fault: None,
        }
    }

    /// Searches until the goal is met or nothing is left to try, and states what was found.
    pub fn run(mut self) -> Result<Findings, Error> {
        refuse_past_limits(self.rules, &self.budget)?;
        let aims = if self.needs_values() {
            [Aim::Grundy, Aim::Losing]
        } else {
            [Aim::Losing, Aim::Grundy]
        };
        let mut searches: Vec<Search> =
            aims.into_iter().flat_map(|aim| Search::of_positions(self.rules, aim)).collect();
        if matches!(self.goal, Goal::Everything | Goal::Judge) && self.rules.input.is_ok() {
            searches.extend(Search::of_input(self.rules));
        }
        let budget = self.budget.clone();
        std::thread::scope(|scope| self.direct(Crew::start(scope, &mut searches, &budget)))?;
        if self.goal == Goal::Everything {
            self.restate()?;
        }
        let mut findings = Findings::of(&self);
        if let (Some(fault), None) = (self.fault.take(), &findings.answerer) {
            return Err(fault);
        }
        if self.goal == Goal::Everything && findings.outcomes.is_none() {
            findings.advice = self.advice(&mut searches);
        }
        if let (Goal::Everything, Some(theorem)) = (self.goal, findings.theorem()) {
            (self.report)("looking for a strategy");
            findings.strategy =
                Strategy::find(self.rules, theorem, &self.budget.capped(self.total / 20));
        }
        Ok(findings)
    }

    fn direct(&mut self, mut crew: Crew) -> Result<(), Error> {
        while let Some((job, result)) =
            crew.next(&self.budget, &|job| self.ration(job), self.report)
        {
            let known = self.known_count();
            match self.receive(job, result) {
                Ok(Sequel::End) => crew.dismiss(job),
                Ok(Sequel::Improve) => crew.resume(job, Vec::new()),
                Ok(Sequel::Retry(near)) => crew.resume(job, near),
                Err(fault) if self.goal == Goal::Judge && job != Job::Fields => {
                    self.fault = Some(fault);
                    crew.dismiss(job);
                }
                Err(fault) => return Err(fault),
            }
            if self.known_count() > known {
                crew.news();
            }
        }
        Ok(())
    }

    /// How many of the rules sought are known in some form.
    fn known_count(&self) -> usize {
        let known = [
            self.losing.forms.best().is_some(),
            self.grundy.forms.best().is_some(),
            self.fields.is_some(),
        ];
        known.into_iter().filter(|&known| known).count()
    }

    fn receive(&mut self, job: Job, result: Result<Found, Miss>) -> Result<Sequel, Error> {
        if let Job::Formulas(aim) = job {
            self.progress_mut(aim).glanced = true;
        }
        match (result, job) {
            (Ok(Found::NothingPlain), _) => return Ok(Sequel::Improve),
            (Ok(Found::Claim(aim, candidate)), _) => return self.try_candidate(aim, candidate),
            (Ok(Found::Fields(guess, drawn)), _) => {
                (self.report)(&format!("the judge's rule `{}` passed its tests", guess.formula));
                self.fields = Some((guess, drawn));
            }
            (Ok(Found::Coverage(coverage)), _) => self.coverage = Some(coverage),
            (Err(Miss::Fault(error)), _) => return Err(error.into()),
            (Err(miss), Job::Formulas(aim)) => self.progress_mut(aim).obstacle = Some(miss),
            (Err(_), _) => {}
        }
        Ok(Sequel::End)
    }

    pub(super) fn starts_sum(&self) -> bool {
        self.rules.input.as_ref().is_ok_and(|input| matches!(input.start, Start::Split(_)))
    }

    /// Why there is no rule, in words.
    pub(super) fn reason(&self, progress: &Progress) -> String {
        match (&progress.obstacle, self.budget.check()) {
            (Some(Miss::Budget(Exhausted::Time)) | None, Ok(())) => {
                "a short search found no pattern".into()
            }
            (Some(Miss::Budget(_)) | None, Err(exhausted)) => {
                format!("no pattern was found before {exhausted}")
            }
            (Some(miss), _) => miss.to_string(),
        }
    }

    pub(super) fn progress(&self, aim: Aim) -> &Progress {
        if aim == Aim::Losing { &self.losing } else { &self.grundy }
    }

    fn progress_mut(&mut self, aim: Aim) -> &mut Progress {
        if aim == Aim::Losing { &mut self.losing } else { &mut self.grundy }
    }

    /// The forms from which the judge's tests can be answered.
    pub(super) fn judge_forms(&self) -> impl Iterator<Item = &Forms> {
        (!self.starts_sum()).then_some(&self.losing.forms).into_iter().chain([&self.grundy.forms])
    }

    /// Keeps the candidate if it stands.
    fn try_candidate(
        &mut self,
        aim: Aim,
        Candidate { claim, evidence }: Candidate,
    ) -> Result<Sequel, Error> {
        (self.report)(&format!("proving {}", describe(&claim)));
        let budget = self.budget.capped(self.proof_time(aim));
        let verdict = trial::attempt(self.rules, &claim, self.grundy.forms.proved(), &budget);
        let guessed = evidence.is_some();
        let (trust, sequel) = match trial::fate(self.rules, &claim, verdict)? {
            Fate::Proved(theorem) => (Trust::Proved(theorem), Sequel::End),
            Fate::Dropped(near, why) => return Ok(self.dropped(near, &why)),
            Fate::Undecided(obstacle) => {
                (self.report)(&format!("not proved: {obstacle}"));
                let Some(evidence) = evidence else {
                    let hopeless = matches!(obstacle, Unknown::Outside(_) | Unknown::NoMeasure);
                    return Ok(if hopeless { Sequel::End } else { Sequel::Improve });
                };
                let slices =
                    match prove_slices(self.rules, &claim, &self.budget.capped(self.brief())) {
                        Slices::Refuted { near, why } => return Ok(self.dropped(near, &why)),
                        Slices::Proved(scope) => Some(scope),
                        Slices::Nothing => None,
                    };
                (
                    Trust::Tested { evidence, obstacle: obstacle.to_string(), slices },
                    Sequel::Improve,
                )
            }
        };
        let known = Known { claim, trust };
        (self.report)(&format!("it is {}", known.status()));
        let forms = &mut self.progress_mut(aim).forms;
        forms.guessed |= guessed;
        forms.keep(known);
        Ok(sequel)
    }

    fn dropped(&self, near: Vec<Position>, why: &str) -> Sequel {
        (self.report)(&format!("dropped: {why}"));
        Sequel::Retry(near)
    }

    /// Tries for proved formulas where a period or the Grundy values already settle the game.
    fn restate(&mut self) -> Result<(), Error> {
        let rules = self.rules;
        let period = |forms: &Forms| match forms.period.as_ref().map(Known::rule) {
            Some(Rule::Period(values)) => Some(values.clone()),
            _ => None,
        };
        let (values, outcomes) = (period(&self.grundy.forms), period(&self.losing.forms));
        let unproved = self
            .losing
            .forms
            .formula
            .as_ref()
            .filter(|_| rules.splits() && self.grundy.forms.proved().is_some());
        let restated = [
            (Aim::Grundy, values.as_ref().and_then(|values| trial::values_formula(rules, values))),
            (Aim::Losing, unproved.and_then(Known::formula).cloned()),
            (
                Aim::Losing,
                outcomes.or(values).and_then(|values| trial::zeros_formula(rules, &values)),
            ),
        ];
        for (aim, formula) in restated {
            let lacking = self
                .progress(aim)
                .forms
                .formula
                .as_ref()
                .is_none_or(|known| known.theorem().is_none());
            if let Some(formula) = formula.filter(|_| lacking) {
                self.try_candidate(aim, Candidate { claim: aim.claim(formula), evidence: None })?;
            }
        }
        Ok(())
    }

    fn advice(&self, searches: &mut [Search]) -> Option<Advice> {
        let patience = match self.budget.check() {
            Err(Exhausted::Interrupted | Exhausted::Memory) => Duration::from_millis(200),
            _ => Duration::from_secs(2),
        };
        let budget = Budget::new((self.total / 16).min(patience));
        searches.iter_mut().find_map(|search| match search {
            Search::Formulas(Aim::Losing, formulas) => Some(formulas.main.advice(&budget)),
            _ => None,
        })
    }
}

fn describe(claim: &Claim) -> String {
    let rules = claim.rules().map(|rule| match rule {
        Rule::Formula(formula) => format!("`{formula}`"),
        Rule::Period(values) => format!("the period {}", values.period().length),
        _ => "an automaton".into(),
    });
    rules.collect::<Vec<_>>().join(", with draws at ")
}
