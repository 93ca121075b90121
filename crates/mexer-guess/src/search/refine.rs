//! The loop around rounds of search: check on all rows, learn from the failures, try again.

use mexer_lang::{Budget, Exhausted};

use super::beam::{DecisionList, Outcome};
use super::hint::Hint;
use super::leaves::Priced;
use super::plan::Plan;
use super::round::Round;
use super::sample::Examples;
use super::term::{lower, tidy};
use super::{Candidate, Effort, Problem};

/// The most candidates that are returned.
const CANDIDATES: usize = 4;
/// A higher effort would hardly find anything better than a formula of this cost.
const UNBEATABLE: u32 = 14;
/// A formula of this penalty is likely to be a trick.
const CONTRIVED: u32 = 5;
/// A formula of this cost does not fit a sample by chance.
const NO_COINCIDENCE: u32 = 40;

/// Formulas that give the label of every row, best first.
pub fn search(
    problem: &Problem,
    effort: Effort,
    budget: &Budget,
) -> Result<Vec<Candidate>, Exhausted> {
    let mut refinement = Refinement::new(problem, budget);
    // Lower efforts are cheap, and leave counterexamples and hints behind.
    for lower in Effort::ALL {
        if lower > effort && !(lower == Effort::Quick && refinement.is_contrived) {
            break;
        }
        let is_done = refinement.examples.len() == 0
            || refinement.found.iter().any(|list| list.cost <= UNBEATABLE);
        // On the way up, one round that leads nowhere is enough.
        let plan = Plan::of(lower);
        let plan = if lower < effort { Plan { misses: 1, ..plan } } else { plan };
        if is_done || plan.memory() > budget.memory() {
            break;
        }
        refinement.run(&plan)?;
    }
    refinement.found.sort_by_key(|list| list.cost);
    let mut candidates: Vec<Candidate> = Vec::new();
    for list in &refinement.found {
        if candidates.len() < CANDIDATES
            && let Some(fragment) = lower(&tidy(&list.term()), problem)
            && candidates.iter().all(|other| other.fragment != fragment)
        {
            candidates.push(Candidate { fragment, cost: list.cost });
        }
    }
    Ok(candidates)
}

/// How a round went.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Far,
    /// A list fits the sample, and may fit all rows once it is mended.
    Near,
    Found,
}

struct Refinement<'a> {
    examples: Examples<'a>,
    budget: &'a Budget,
    counterexamples: Vec<usize>,
    hints: Vec<Hint>,
    /// Lists that are right on all rows.
    found: Vec<DecisionList>,
    /// Whether the best of them looks like a trick, so that a plainer one is worth a quick search.
    is_contrived: bool,
}

impl<'a> Refinement<'a> {
    fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        let examples = Examples::new(problem, budget);
        Self {
            examples,
            budget,
            counterexamples: Vec::new(),
            hints: Vec::new(),
            found: Vec::new(),
            is_contrived: false,
        }
    }

    fn run(&mut self, plan: &Plan) -> Result<(), Exhausted> {
        let mut plan = *plan;
        plan.cost = self.found.iter().map(|list| list.cost).fold(plan.cost, u32::min);
        let (mut misses, mut progress) = (0, Progress::Far);
        for _ in 0..plan.rounds {
            let is_mending = progress == Progress::Near;
            progress = self.round(&if is_mending { plan.mending() } else { plan })?;
            misses += usize::from(progress == Progress::Far && !is_mending);
            let is_over = misses == plan.misses || (misses > 0 && !self.found.is_empty());
            if progress == Progress::Found || is_over {
                break;
            }
        }
        Ok(())
    }

    fn round(&mut self, plan: &Plan) -> Result<Progress, Exhausted> {
        let problem = self.examples.problem;
        let sample = self.examples.sample(plan.rows, &self.counterexamples);
        let hints: Vec<Priced> =
            self.hints.iter().map(|hint| (hint.term.clone(), hint.discounted())).collect();
        let round = Round::new(problem, &sample, plan, &hints, self.budget)?;
        let Outcome { exact, nearest } = round.solve(problem, self.budget)?;
        let mut progress = Progress::Far;
        for list in exact.iter().take(2 * CANDIDATES) {
            progress = progress.max(self.check(list)?);
        }
        if let Some(best) = self.found.iter().min_by_key(|list| list.cost) {
            self.is_contrived = round.penalties.total(&best.term()) >= CONTRIVED;
        }
        let lead = exact
            .into_iter()
            .next()
            .or(nearest.map(|(_, list)| list))
            .filter(|_| progress != Progress::Found);
        self.hints = match lead {
            Some(list) => Hint::all(&list, &round, &self.hints, self.budget)?,
            None => Vec::new(),
        };
        Ok(progress)
    }

    /// Keeps the list if it is right on all rows, and otherwise learns where it is not.
    fn check(&mut self, list: &DecisionList) -> Result<Progress, Exhausted> {
        let term = list.term();
        let failures = self.examples.failures(&term, 64)?;
        if failures.is_empty() {
            let discounts: u32 = self.hints.iter().map(|hint| hint.discount_in(&term)).sum();
            self.found.push(DecisionList { cost: list.cost + discounts, ..list.clone() });
            self.prune_last()?;
            return Ok(Progress::Found);
        }
        let spread = failures.iter().skip(4).step_by(failures.len() / 4 + 1);
        for &row in failures.iter().take(4).chain(spread) {
            if !self.counterexamples.contains(&row) {
                self.counterexamples.push(row);
            }
        }
        // A long list that fails often has only learned the sample by heart.
        let is_near =
            list.cost <= NO_COINCIDENCE || failures.len() <= (self.examples.len() / 400).min(32);
        Ok(if is_near { Progress::Near } else { Progress::Far })
    }

    /// Drops the steps of the newest list that later steps have made needless.
    fn prune_last(&mut self) -> Result<(), Exhausted> {
        let Some(list) = self.found.last_mut() else { return Ok(()) };
        for at in (0..list.steps.len()).rev() {
            let mut shorter = list.clone();
            shorter.cost -= shorter.steps.remove(at).cost;
            if self.examples.failures(&shorter.term(), 1)?.is_empty() {
                *list = shorter;
            }
        }
        Ok(())
    }
}
