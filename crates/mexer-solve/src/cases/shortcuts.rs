//! Settles tests exactly where their structure spares the search: the start falls into independent
//! parts, the values repeat, or a count follows from a theorem.

use mexer_guess::printed::asks_too_much;
use mexer_lang::{Budget, Evaluator, Exhausted, Fuel, Int, Rules, Solver, Value};
use mexer_parts::Parts;

use super::counting::with_counts;
use super::repeating::Repeating;
use super::rounds::Rounds;
use crate::Error;
use crate::case::{Case, Question, Said, Verdict, losing_if};
use crate::knowledge::{Aim, Form, Knowledge};
use crate::rulebook::Rulebook;
use crate::status::Certainty;
use crate::tactic::{Boxed, Next, Profile, Purpose, Step, Tactic};

/// A method is given up once this many more tests have not suited it than have.
const PATIENCE: i64 = 3;
/// How a method fails on such a test.
const UNSUITED: Exhausted = Exhausted::Steps;

enum Method<'a> {
    Parts(Box<Parts<'a>>),
    /// The analysis waits for the first test.
    Period(Option<Option<Box<Repeating>>>),
    /// With the number of certain rules at the last step.
    Counts(usize),
}

struct Shortcut<'a> {
    rules: &'a Rules,
    method: Method<'a>,
    rounds: Rounds,
    patience: i64,
    /// What it may still spend in vain, so that a hopeless test leaves most of the time to the search for rules.
    left: Fuel,
}

/// Those that the rules do not show to be useless. `total` is the worth of the user's time.
pub(crate) fn shortcuts<'a>(rules: &'a Rules, question: &Question, total: Fuel) -> Vec<Boxed<'a>> {
    // A position that a user asks about needs a move too, which these do not give.
    if !matches!(question.cases.first(), Some(Case::Test(_))) {
        return Vec::new();
    }
    // The period of one heap has a proof: for all tests, or for the params of one that asks who wins.
    let has_proofs = rules.extension().is_none()
        && rules.all_ints()
        && rules.position_variables().len() == 1
        && (rules.param_count == 0 || !rules.prints());
    let methods = [
        Parts::new(rules).map(|parts| Method::Parts(parts.into())),
        (!has_proofs && !rules.is_scoring()).then_some(Method::Period(None)),
        asks_too_much(rules).then_some(Method::Counts(0)),
    ];
    let shortcut = |method| {
        let (rounds, left) = (Rounds::of_search(question), total / 5 * 2);
        Box::new(Shortcut { rules, method, rounds, patience: PATIENCE, left }) as Boxed
    };
    methods.into_iter().flatten().map(shortcut).collect()
}

impl Tactic for Shortcut<'_> {
    /// It soon stops where it does not apply, and elsewhere nothing is more likely to answer. Only a
    /// period may be long in coming.
    fn profile(&self) -> Profile {
        let weight = if matches!(self.method, Method::Period(_)) { 16 } else { 64 };
        Profile { purpose: Purpose::Cases, weight, activity: None }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        let Self { rules, method, rounds, patience, left } = self;
        if let Method::Counts(certain) = method
            && std::mem::replace(certain, knowledge.certain_count) < *certain
        {
            rounds.forget_failures();
            *patience = PATIENCE;
        }
        let part = budget.limited(*left);
        let step = rounds.step(&knowledge.question, &part, |case, budget| {
            if *patience <= 0 {
                return Ok(None);
            }
            // Once it has answered a test, it is likely to answer the next, and need not begin again and again.
            let budget = if *patience > PATIENCE { &part } else { budget };
            let verdict = method.settle(rules, case, knowledge, budget);
            *patience += match &verdict {
                Ok(_) => 1,
                Err(error) if error.exhausted() == Some(Exhausted::Fuel) => 0,
                Err(_) => -1,
            };
            verdict.map(Some)
        });
        if step.findings.is_empty() {
            *left = *left - part.spent();
        }
        match (*left == Fuel::default(), *patience > 0) {
            (true, _) => Step { next: Next::Stop, ..step },
            (false, true) => step,
            (false, false) => Step { next: Next::Wait, ..step },
        }
    }
}

impl Method<'_> {
    fn settle(
        &mut self,
        rules: &Rules,
        case: &Case,
        knowledge: &Knowledge,
        budget: &Budget,
    ) -> Result<Verdict, Error> {
        let Case::Test(test) = case else { return Err(UNSUITED.into()) };
        let said = match self {
            Self::Parts(parts) if rules.prints() => Said::Text(parts.printed(test, budget)?),
            Self::Parts(parts) => winner(rules, &mut parts.within(budget), case, budget)?,
            Self::Period(found) => {
                let found =
                    found.get_or_insert_with(|| Repeating::new(rules, budget).map(Box::new));
                // Search reports a fault, in the user's own words.
                by_period(found.as_mut().ok_or(UNSUITED)?, case, test, budget)
                    .map_err(|error| error.exhausted().unwrap_or(UNSUITED))?
            }
            Self::Counts(_) => {
                let mut theorems =
                    Aim::all(rules).filter_map(|aim| knowledge.theorem_in(aim, Form::Formula));
                let (counted, theorem) = loop {
                    let theorem = theorems.next().ok_or(UNSUITED)?;
                    match with_counts(rules, theorem, test, budget) {
                        Err(error) if error.exhausted() == Some(UNSUITED) => {}
                        counted => break (counted?, theorem),
                    }
                };
                let said =
                    Rulebook::of(knowledge).certain(&counted, case, budget)?.ok_or(UNSUITED)?.said;
                return Ok(Verdict { said, certainty: Certainty::of(theorem) });
            }
        };
        Ok(Verdict { said, certainty: Certainty::COMPUTED })
    }
}

fn by_period(
    found: &mut Repeating,
    case: &Case,
    test: &[Value],
    budget: &Budget,
) -> Result<Said, Error> {
    let Repeating { rules, periods } = found;
    let (mut evaluator, solver) = (Evaluator::new(rules, budget), &mut periods.within(budget));
    // The bounds that the periods rest on are those of the constraints.
    match evaluator.broken_constraint(test)? {
        Some(_) => Err(UNSUITED.into()),
        None if rules.prints() => Ok(Said::Text(evaluator.answer(test, solver)?)),
        None => winner(rules, solver, case, budget),
    }
}

fn winner(
    rules: &Rules,
    solver: &mut dyn Solver,
    case: &Case,
    budget: &Budget,
) -> Result<Said, Error> {
    let parts = case.parts(rules, budget)?;
    let outcome = match &parts[..] {
        [only] => solver.outcome(only)?,
        _ => {
            let mut values = parts.iter().map(|part| solver.grundy(part));
            losing_if(
                values.try_fold(Int::ZERO, |total, own| own.map(|own| &total ^ &own))?.is_zero(),
            )
        }
    };
    Ok(case.winner(rules, &parts, outcome))
}
