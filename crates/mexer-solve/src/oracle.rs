//! Takes every question about one game.

use std::time::Duration;

use mexer_check::Theorem;
use mexer_guess::printed::{Questions, asks_too_much};
use mexer_input::Test;
use mexer_lang::{Budget, Fuel, Position, Rules};

use crate::ask::{self, Best, Reply};
use crate::case::{Case, Question, Verdict};
use crate::cases::{ExactSearch, Instances, Solvers, shortcuts, stretches, with_count_formulas};
use crate::claim::Judgement;
use crate::findings::{Answer, Answerer, Findings};
use crate::judge::Verdicts;
use crate::knowledge::{Aim, Finding, Form, Knowledge, Proof};
use crate::known::Known;
use crate::policy::{Goal, Policy};
use crate::probe::{refuse_bad_rules, start_can_be_huge};
use crate::rulebook::Rulebook;
use crate::run::Run;
use crate::samples::Sample;
use crate::strategy::Strategy;
use crate::tactic::Boxed;
use crate::tactic::output::proved_lines;
use crate::{Error, portfolio, scheduler};

/// Samples and other small cases need no rule at all.
const FIRST_SEARCH: Fuel = Fuel::millis(20);
/// What a search that looks like a dynamic program has to itself after that, and for each open test.
const HEAD_START: Fuel = Fuel::millis(400);
const HEAD_START_EACH: Fuel = Fuel(25_000);
/// For answering the queries of one sample by a guess.
const PRINTING: Fuel = Fuel::millis(2_000);
/// For the automata that count for all tests.
const DIGITS: Fuel = Fuel::millis(1_000);
const ADVICE: Duration = Duration::from_millis(400);

/// Answers questions about one game, and keeps what it learns for the next.
pub struct Oracle<'a> {
    rules: &'a Rules,
    samples: &'a [Sample],
    /// Whether a rule that is only tested may answer where nothing certain does.
    may_guess: bool,
    knowledge: Knowledge,
    /// Whether the portfolio has had its turn. It would find no more the second time.
    has_studied: bool,
    solvers: Solvers,
    instances: Instances,
}

impl<'a> Oracle<'a> {
    /// An oracle that knows nothing yet.
    pub fn new(rules: &'a Rules, samples: &'a [Sample], may_guess: bool) -> Self {
        let knowledge = Knowledge::of_samples(samples.iter().flat_map(|own| own.examples(rules)));
        let (solvers, instances) = (Solvers::new(rules), Instances::default());
        Self { rules, samples, may_guess, knowledge, has_studied: false, solvers, instances }
    }

    /// The same, knowing what an earlier one found.
    #[must_use]
    pub fn knowing(self, findings: &Findings) -> Self {
        Self { knowledge: findings.knowledge.clone(), has_studied: true, ..self }
    }

    /// Searches until the goal is met or nothing is left to try, and states what was found.
    pub fn solve(&mut self, goal: Goal, run: &Run) -> Result<Findings, Error> {
        let questions = Questions::of(self.rules);
        let mut tactics = Vec::new();
        self.study(goal, &questions, &mut tactics, run)?;
        let mut findings = Findings::of(self.rules, &self.knowledge, &run.untimed);
        if let Some(fault) = &self.knowledge.fault
            && (goal.is_shown() || findings.answerer.is_none())
        {
            return Err(fault.error.clone());
        }
        if let Some(sought) = findings.lacking(self.rules, goal) {
            // Even after Ctrl-C, there is a last word.
            let budget = match self.knowledge.cut_short {
                Some(_) => Budget::new(ADVICE),
                None => run.finish.limited(Fuel::of(ADVICE)),
            };
            let purpose = sought.purpose(self.rules);
            let mut searches = tactics.iter_mut().filter(|own| own.profile().purpose == purpose);
            findings.advice = searches.find_map(|tactic| tactic.advice(&budget));
        }
        Ok(findings)
    }

    /// A program's way to count over long ranges by a rule that is proved, as `judge` does for each test.
    pub fn by_digits(&self, run: &Run) -> Option<Answerer> {
        let Self { rules, knowledge, .. } = self;
        Aim::all(rules).filter(|_| asks_too_much(rules)).find_map(|aim| {
            let theorem = knowledge.theorem_in(aim, Form::Formula)?;
            let counted = with_count_formulas(rules, theorem, &run.finish.limited(DIGITS))?;
            let lines = proved_lines(&counted, &Questions::of(&counted), theorem, knowledge)?;
            Some(Answerer::by_fields(&lines))
        })
    }

    /// Settles each test by itself.
    pub fn judge(&mut self, tests: &[Test], run: &Run) -> Result<Verdicts, Error> {
        let mut answers = self.settle(Goal::Tests, tests.iter().cloned().map(Case::Test), run)?;
        let (rules, rulebook) = (self.rules, Rulebook::of(&self.knowledge));
        for (answer, test) in answers.iter_mut().zip(tests).filter(|(answer, _)| answer.is_none()) {
            *answer = rulebook.by_proved_output(rules, test, &run.untimed);
        }
        // Applying a rule takes about as long as reading the test, and is not cut short. The clock
        // ends it only where even building a start may be hopeless, or `print` decides how often.
        let is_open_ended =
            answers.contains(&None) && (rules.prints() || start_can_be_huge(rules, &run.untimed));
        let applying = if is_open_ended { &run.finish } else { &run.untimed };
        let budget = match self.knowledge.cut_short {
            // Search has tried the same rules, and a guess needs what time is left.
            Some(_) if is_open_ended && self.may_guess => applying.limited(FIRST_SEARCH),
            _ => applying.clone(),
        };
        for (answer, test) in answers.iter_mut().zip(tests).filter(|(answer, _)| answer.is_none()) {
            *answer = match rulebook.by_positions(rules, &Case::Test(test.clone()), &budget) {
                Err(error) if error.is_fault() => return Err(error),
                certain => certain.unwrap_or_default(),
            };
        }
        if answers.iter().all(Option::is_some) {
            return Ok(Verdicts { answers, guess: None, unsettled: None });
        }
        let budget = if self.knowledge.fields.is_some() { &run.untimed } else { applying };
        for (answer, test) in answers.iter_mut().zip(tests).filter(|_| self.may_guess) {
            *answer = answer.take().or_else(|| rulebook.guess(rules, test, budget));
        }
        let guess = Findings::of(rules, &self.knowledge, &run.untimed).judge_guess();
        let unsettled = open_tests(&answers).map(|what| self.unsettled(&what, guess.as_ref()));
        Ok(Verdicts { answers, guess: guess.filter(|_| self.may_guess), unsettled })
    }

    /// Settles the sum of `parts`, which is most often one position, and finds the best move.
    pub fn ask(&mut self, parts: &[Position], run: &Run) -> Result<Reply, Error> {
        let goal = if parts.len() == 1 { Goal::Position } else { Goal::Sum };
        // A guess that has had its chance to be proved should not keep each turn of a match waiting.
        let is_hasty =
            self.has_studied && self.may_guess && self.knowledge.best(goal == Goal::Sum).is_some();
        let search = if is_hasty { run.search.share(1, 24) } else { run.search.clone() };
        let is_settled =
            self.settle(goal, [Case::Sum(parts.to_vec())], &Run { search, ..run.clone() })?[0]
                .is_some();
        let (rules, rulebook) = (self.rules, Rulebook::of(&self.knowledge));
        if let Some(known) = rulebook.rule_for(parts, false, false) {
            let values = rulebook.rule_for(parts, true, false);
            let reply = ask::by_rule(rules, known, values, parts, &run.finish)?;
            return Ok(reply.with_searched_value(&mut self.solvers.plain, parts, &run.finish));
        }
        if let Some((instance, own)) = self.instances.get(rules, parts) {
            let params = &parts[0][..rules.param_count];
            let reply = ask::by_rule(&instance.rules, &instance.known, None, &own, &run.finish)?;
            return Ok(reply.with_params(params));
        }
        if is_settled {
            return ask::by_search(&mut self.solvers.plain, parts, &run.finish);
        }
        let guess = rulebook.rule_for(parts, false, true);
        if let Some(guess) = guess.filter(|_| self.may_guess) {
            let values = rulebook.rule_for(parts, true, true);
            let reply = ask::by_rule(rules, guess, values, parts, &run.finish)?;
            return match reply.best {
                Best::NotFound => Err(Error::unknown(
                    "a rule that is only tested promises a move here, but none was found",
                )),
                _ => Ok(reply),
            };
        }
        let guess = guess.map(|guess| Answer::of_rule(guess, guess.rule()));
        Err(match &self.knowledge.fault {
            Some(fault) => fault.error.clone(),
            None => self.unsettled("this position is not settled", guess.as_ref()),
        })
    }

    /// States a theorem that was proved elsewhere, and looks for no other.
    pub fn state(&mut self, theorem: Theorem, run: &Run) -> Result<Findings, Error> {
        let strategy = Strategy::find(self.rules, &theorem, &run.search.share(1, 20));
        self.learn(&Known::Proved(theorem), run)?;
        Ok(Findings { strategy, ..Findings::of(self.rules, &self.knowledge, &run.untimed) })
    }

    /// A claim that is proved must agree with the samples. One that is only tested falls if it does not.
    pub fn hold_against_samples(
        &mut self,
        judgement: Judgement,
        run: &Run,
    ) -> Result<Judgement, Error> {
        let Judgement::Stands(known) = &judgement else {
            return self.check_samples(run.search.fuel() / 20, run).map(|()| judgement);
        };
        self.learn(known, run)?;
        Ok(match self.knowledge.find(known.claim()).map(|own| &own.proof) {
            Some(Proof::Dropped) => Judgement::Unknown("it gets one of the samples wrong".into()),
            _ => judgement,
        })
    }

    fn learn(&mut self, known: &Known, run: &Run) -> Result<(), Error> {
        let finding = match known.clone() {
            Known::Proved(theorem) => Finding::Theorem(theorem),
            Known::Tested { claim, evidence, .. } => Finding::Guess(*claim, evidence),
        };
        self.knowledge.add(self.rules, finding, &run.untimed, &|_| {});
        self.check_samples(run.search.fuel() / 20, run)
    }

    /// Fails if exact search, or a rule that is certain, contradicts a sample.
    pub fn check_samples(&mut self, fuel: Fuel, run: &Run) -> Result<(), Error> {
        let (rules, rulebook, budget) =
            (self.rules, Rulebook::of(&self.knowledge), run.finish.limited(fuel));
        let tests = self.samples.iter().flat_map(|sample| &sample.tests);
        let (mut question, places) = Question::new(tests.cloned().map(Case::Test));
        for (index, case) in question.cases.clone().iter().enumerate() {
            let budget = if rules.prints() { &budget } else { &run.untimed };
            if let Ok(Some(verdict)) = rulebook.certain(rules, case, budget) {
                question.settle(index, verdict);
            }
        }
        let searched = self.search(Knowledge::default().asking(question), &budget, run)?;
        let mut answers = places.into_iter().map(|place| searched.question.answers[place].clone());
        for sample in self.samples {
            sample.require(rules, &Vec::from_iter(answers.by_ref().take(sample.tests.len())))?;
            // The knowledge holds guesses against single tests, and this sample cannot be divided.
            if sample.examples(rules).is_empty() {
                let guess =
                    |test: &Test| rulebook.guess(rules, test, &run.finish.limited(PRINTING));
                if sample.require(rules, &Vec::from_iter(sample.tests.iter().map(guess))).is_err() {
                    self.knowledge.drop_guesses();
                }
            }
        }
        Ok(())
    }

    /// The certain answers that the tactics give. Where a theorem ends the run, it is left to the
    /// caller to apply it.
    fn settle(
        &mut self,
        goal: Goal,
        cases: impl IntoIterator<Item = Case>,
        run: &Run,
    ) -> Result<Vec<Option<Verdict>>, Error> {
        let (question, places) = Question::new(cases);
        let knowledge = self.knowledge.clone().asking(question);
        self.knowledge = self.search(knowledge, &run.search.limited(FIRST_SEARCH), run)?;
        let question = &self.knowledge.question;
        if goal == Goal::Tests && !question.is_settled() {
            self.solvers.compact(&run.search);
        }
        // On one thread a step of a guesser runs to its end, and may take longer than all of this.
        let is_likely = question.is_within_reach() || self.rules.judge_extension().is_some();
        if goal == Goal::Tests && is_likely && self.solvers.looks_like_a_program() {
            let fuel = HEAD_START + HEAD_START_EACH.times(question.open());
            let fuel = fuel.min(run.search.fuel() / 4);
            let knowledge = std::mem::take(&mut self.knowledge);
            self.knowledge = self.search(knowledge, &run.search.limited(fuel), run)?;
        }
        if goal == Goal::Tests && self.knowledge.question.is_settled() {
            self.check_samples(FIRST_SEARCH, run)?;
        } else {
            self.study(goal, &Questions::of(self.rules), &mut Vec::new(), run)?;
        }
        Ok(places.into_iter().map(|place| self.knowledge.question.answers[place].clone()).collect())
    }

    /// Runs exact search alone.
    fn search(
        &mut self,
        knowledge: Knowledge,
        budget: &Budget,
        run: &Run,
    ) -> Result<Knowledge, Error> {
        let policy = Policy::new(self.rules, Goal::Position, false, budget);
        let mut search = ExactSearch::new(self.rules, &mut self.solvers, &knowledge.question);
        let knowledge = scheduler::run(
            self.rules,
            &policy,
            [&mut search as _],
            knowledge,
            budget,
            run.progress,
        );
        knowledge.unless_question_fails()
    }

    /// Runs the tactics for the question, and those of the portfolio, which are left in `tactics`.
    fn study<'q>(
        &mut self,
        goal: Goal,
        questions: &'q Questions<'a>,
        tactics: &mut Vec<Boxed<'q>>,
        run: &Run,
    ) -> Result<(), Error> {
        let (rules, is_first) = (self.rules, !std::mem::replace(&mut self.has_studied, true));
        if is_first {
            refuse_bad_rules(rules, &run.search)?;
            self.check_samples(FIRST_SEARCH, run)?;
            *tactics = portfolio::tactics(rules);
            tactics.extend(portfolio::for_output(rules, questions));
        }
        let policy = Policy::new(rules, goal, self.may_guess, &run.search);
        let mut search = ExactSearch::new(rules, &mut self.solvers, &self.knowledge.question);
        let mut instances = self.instances.tactic(rules);
        let mut shortcuts = shortcuts(rules, &self.knowledge.question, run.search.fuel());
        shortcuts.extend(stretches::tactic(rules));
        let all = (tactics.iter_mut().map(|own| &mut **own as _))
            .chain(instances.iter_mut().map(|own| &mut **own as _))
            .chain(shortcuts.iter_mut().map(|own| &mut **own as _))
            .chain([&mut search as _]);
        let knowledge = std::mem::take(&mut self.knowledge);
        self.knowledge = scheduler::run(rules, &policy, all, knowledge, &run.search, run.progress);
        drop(instances);
        if self.knowledge.cut_short.is_some() {
            self.knowledge.compare_guesses(rules, &run.untimed, run.progress);
        }
        self.knowledge = std::mem::take(&mut self.knowledge).unless_question_fails()?;
        if is_first { self.check_samples(run.search.fuel() / 20, run) } else { Ok(()) }
    }

    fn unsettled(&self, what: &str, guess: Option<&Answer>) -> Error {
        let ending = self.knowledge.cut_short.map_or(String::new(), |why| format!(" before {why}"));
        let fault =
            self.knowledge.fault.as_ref().map(|fault| format!("; {}", fault.error.message()));
        let reason = format!("neither a proof nor exact search reached it{ending}");
        Error::unknown(format!("{what}: {reason}{}", fault.unwrap_or_default())).hint(
            match guess.filter(|_| !self.may_guess) {
                Some(guess) => guess.as_unused_guess(),
                None if self.rules.judge_extension().is_some() => {
                    "`mexer solve` shows what is known; `--time SECONDS` and `--memory SIZE` allow a larger search".into()
                }
                None => {
                    "`mexer solve` shows what is known; `--time SECONDS` allows a longer search"
                        .into()
                }
            },
        )
    }
}

/// Names the first test without an answer, if there is one.
fn open_tests<T>(answers: &[Option<T>]) -> Option<String> {
    let first = answers.iter().position(Option::is_none)?;
    let open = answers.iter().filter(|answer| answer.is_none()).count();
    let others = if open > 1 { format!(", like {} more", open - 1) } else { String::new() };
    Some(format!("test {} is not settled{others}", first + 1))
}
