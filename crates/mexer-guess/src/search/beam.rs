//! Beam search over decision lists: `if guard then answer else if ...`.
//!
//! A step must be right on every row that it takes, so a list only ever has rows left to explain.
//! Lists are ranked by their cost plus a share of the bits that those rows still need. Several
//! shares are used side by side: a small one keeps cheap exceptions that explain little by
//! themselves, and a large one keeps costly steps that explain much.

use mexer_lang::{Budget, Exhausted, Fuel};
use rustc_hash::FxHashSet;

use super::fit::Fitter;
use super::index::{Item, TermIndex};
use super::leaves::Priced;
use super::mask::Mask;
use super::parallel;
use super::plan::Beam;
use super::pool::Pool;
use super::sample::Sample;
use super::term::Term;
use crate::search::simd::vectorized;

const SHARES: [f32; 3] = [0.2, 0.06, 0.7];
/// How many answers that are mostly right get a scan of all guards.
const NEAR_MISSES: usize = 4;
/// How many guards of one answer are weighed.
const GUARDS_WEIGHED: usize = 1500;
/// Lists that cost this much more than the best one are still of interest.
const SLACK: u32 = 3;
/// The work of scanning past an item, of scoring one, and of weighing a step.
const SCANNED: Fuel = Fuel(1);
const SCORED: Fuel = Fuel(15);
const WEIGHED: Fuel = Fuel(150);

#[derive(Clone)]
pub(super) struct Step {
    pub(super) guard: Term,
    pub(super) answer: Term,
    pub(super) cost: u32,
}

#[derive(Clone)]
pub(super) struct DecisionList {
    pub(super) steps: Vec<Step>,
    pub(super) otherwise: Term,
    pub(super) cost: u32,
}

impl DecisionList {
    pub(super) fn term(&self) -> Term {
        let wrap = |rest, step: &Step| step.guard.choose(step.answer.clone(), rest);
        self.steps.iter().rev().fold(self.otherwise.clone(), wrap)
    }
}

/// The first steps of a list.
#[derive(Clone)]
struct Partial {
    steps: Vec<Step>,
    cost: u32,
    /// The rows that no step takes.
    rest: Mask,
}

impl Partial {
    fn ended_by(&self, answer: Item) -> DecisionList {
        DecisionList {
            steps: self.steps.clone(),
            otherwise: answer.term(),
            cost: self.cost + answer.cost(),
        }
    }
}

/// A partial list and one more step, not yet built.
#[derive(Clone, Copy)]
struct Extension<'a> {
    from: &'a Partial,
    guard: Item<'a>,
    answer: Item<'a>,
    /// Its rank under each share: lower is better.
    scores: [f32; SHARES.len()],
}

impl Extension<'_> {
    fn cost(&self) -> u32 {
        self.guard.cost() + self.answer.cost()
    }

    #[inline(always)]
    fn rest(&self) -> Mask {
        self.from.rest - self.guard.rows()
    }

    fn build(&self) -> Partial {
        let step = Step { guard: self.guard.term(), answer: self.answer.term(), cost: self.cost() };
        let steps = self.from.steps.iter().cloned().chain([step]).collect();
        Partial { steps, cost: self.from.cost + self.cost(), rest: self.rest() }
    }
}

/// The best `width` extensions under each share, in turns, that leave different rows.
fn select<'a>(extensions: &[Extension<'a>], width: usize) -> Vec<Extension<'a>> {
    let ranking = |share: usize| {
        // Scores are not negative, so their bits are in the same order as they are.
        let mut order: Vec<(u32, usize)> =
            extensions.iter().map(|next| next.scores[share].to_bits()).zip(0..).collect();
        if order.len() > 20 * width {
            order.select_nth_unstable(20 * width);
            order.truncate(20 * width);
        }
        order.sort_unstable();
        order.into_iter().map(|(_, at)| extensions[at])
    };
    let mut rankings: Vec<_> = (0..SHARES.len()).map(ranking).collect();
    let mut seen = FxHashSet::default();
    let turns = (0..width * SHARES.len()).map(|turn| turn % SHARES.len());
    turns.filter_map(|share| rankings[share].find(|next| seen.insert(next.rest()))).collect()
}

/// What a search found.
#[derive(Default)]
pub(super) struct Outcome {
    /// Lists that are right on every row, cheapest first.
    pub(super) exact: Vec<DecisionList>,
    /// The list for which its cost and its errors together are least, with that total in bits.
    pub(super) nearest: Option<(f32, DecisionList)>,
}

/// What a list leads to.
struct Expansion<'a> {
    exact: Option<DecisionList>,
    nearest: Option<(f32, DecisionList)>,
    extensions: Vec<Extension<'a>>,
}

pub(super) struct BeamSearch<'a> {
    sample: &'a Sample,
    enumerated: &'a Pool,
    fitter: &'a Fitter<'a>,
    constants: TermIndex,
    fitted: Pool,
    known: FxHashSet<Term>,
    beam: Beam,
    /// The highest cost of a list.
    limit: u32,
}

impl<'a> BeamSearch<'a> {
    pub(super) fn new(fitter: &'a Fitter<'a>, beam: Beam, limit: u32) -> Self {
        let Fitter { sample, pool: enumerated, .. } = *fitter;
        let (constants, fitted, known) =
            (Pool::constants(sample), Pool::default(), FxHashSet::default());
        Self { sample, enumerated, fitter, constants, fitted, known, beam, limit }
    }

    /// Offers further formulas as guards and answers.
    pub(super) fn offer(&mut self, formulas: impl IntoIterator<Item = Priced>) {
        for (term, cost) in formulas {
            if self.known.insert(term.clone()) {
                self.fitted.add(&term, cost, self.sample);
            }
        }
    }

    /// Searches for lists that explain `rows`. A later run looks only for lists that are about as
    /// cheap as the best so far, and fits nothing anew.
    pub(super) fn run(&mut self, rows: Mask, budget: &Budget) -> Result<Outcome, Exhausted> {
        let mut outcome = Outcome::default();
        let mut lists = vec![Partial { steps: Vec::new(), cost: 0, rest: rows }];
        for depth in 0..=self.beam.depth {
            let fitted = self.beam.fitted.min(2).min(lists.len());
            let fits =
                parallel::try_map(fitted, budget, &|at| self.fitter.fit(lists[at].rest, budget))?;
            self.beam.fitted -= fitted;
            self.offer(fits.into_iter().flatten());
            let extend = depth < self.beam.depth;
            let expand = |at: usize| self.expand(&lists[at], extend, budget);
            let mut extensions = Vec::new();
            for expansion in parallel::try_map(lists.len(), budget, &expand)? {
                outcome.exact.extend(expansion.exact);
                let nearest = outcome.nearest.take().into_iter().chain(expansion.nearest);
                outcome.nearest = nearest.min_by(|a, b| a.0.total_cmp(&b.0));
                extensions.extend(expansion.extensions);
            }
            let limit =
                outcome.exact.iter().map(|list| list.cost + SLACK).fold(self.limit, u32::min);
            extensions.retain(|next| next.from.cost + next.cost() < limit);
            lists = select(&extensions, self.beam.width).iter().map(Extension::build).collect();
            self.limit = limit;
        }
        outcome.exact.sort_by_key(|list| list.cost);
        Ok(outcome)
    }

    /// The cheapest answer that is right on all these rows and costs at most `most`.
    /// Only the first `count` enumerated answers are tried.
    fn exact_answer(&self, rows: Mask, most: u32, count: usize) -> Option<Item<'_>> {
        let answers = &self.enumerated.answers;
        let enumerated = answers.avoiding(rows, answers.affordable(most).min(count)).next();
        let others =
            [&self.constants, &self.fitted.answers].map(|terms| terms.avoiding(rows, usize::MAX));
        let all = others.into_iter().flatten().chain(enumerated);
        all.filter(|answer| answer.cost() <= most).min_by_key(|answer| answer.cost())
    }

    /// The answers that come nearest on these rows, with their cost and errors in bits, best first.
    fn near_misses(&self, rows: Mask, most: u32, budget: &Budget) -> Vec<(f32, Item<'_>)> {
        let answers = &self.enumerated.answers;
        let count = if self.sample.is_bool { 100 } else { 400 } * self.beam.guards.max(16);
        let count = answers.affordable(most).min(count);
        budget.charge(SCORED.times(count));
        let enumerated = answers.items().take(count);
        let all = self.constants.items().chain(self.fitted.answers.items()).chain(enumerated);
        let size = rows.len();
        let mut best: Vec<(f32, Item)> = Vec::new();
        vectorized(
            #[inline(always)]
            || {
                for answer in all {
                    let wrong = answer.rows() & rows;
                    let bits = 2.0 * answer.cost() as f32 + self.sample.mending(wrong.len(), size);
                    let place = best.partition_point(|held| held.0 <= bits);
                    if place < NEAR_MISSES
                        && best[..place].iter().all(|held| held.1.rows() & rows != wrong)
                    {
                        best.insert(place, (bits, answer));
                        best.truncate(NEAR_MISSES);
                    }
                }
            },
        );
        best
    }

    fn expand<'s>(
        &'s self,
        list: &'s Partial,
        extend: bool,
        budget: &Budget,
    ) -> Result<Expansion<'s>, Exhausted> {
        let (rest, room) = (list.rest, self.limit.saturating_sub(list.cost));
        let entropy = self.sample.entropy(rest);
        // A formula that is longer than the labels that it explains is a coincidence.
        let worth = |entropy: f32| room.min(entropy as u32 + 8);
        let exact =
            self.exact_answer(rest, worth(entropy), usize::MAX).map(|answer| list.ended_by(answer));
        let near_misses = self.near_misses(rest, worth(entropy), budget);
        let nearest = near_misses
            .first()
            .map(|&(bits, answer)| (bits + 2.0 * list.cost as f32, list.ended_by(answer)));
        let mut steps = Vec::new();
        if extend {
            let mut constants: Vec<Item> =
                self.constants.items().filter(|label| !(rest - label.rows()).is_empty()).collect();
            constants.sort_by_cached_key(|label| (label.rows() & rest).len());
            constants.truncate(6);
            constants.extend(near_misses.iter().map(|near| near.1));
            for answer in constants {
                budget.spend(SCANNED.times(self.enumerated.guards.affordable(worth(entropy))))?;
                let guards = self.guards_avoiding(answer.rows() & rest, rest, worth(entropy));
                steps.extend(guards.map(|guard| (guard, answer)));
            }
            let cheap = self.enumerated.guards.items().take(2 * self.beam.guards);
            for (rank, guard) in cheap.filter(|guard| guard.splits(rest)).enumerate() {
                // The costlier the guard, the cheaper its answer must be.
                let count = self.enumerated.answers.len() / (1 + rank / 6);
                let rows = guard.rows() & rest;
                let most = worth(self.sample.entropy(rows) / 2.0);
                budget.spend(SCANNED.times(self.enumerated.answers.affordable(most).min(count)))?;
                let answer = self.exact_answer(rows, most, count);
                steps.extend(answer.map(|answer| (guard, answer)));
            }
        }
        budget.spend(WEIGHED.times(steps.len()))?;
        let extensions = self.weigh(list, &steps, near_misses.first().map(|near| near.1));
        Ok(Expansion { exact, nearest, extensions })
    }

    /// Guards that take some of `rest` but nothing of `wrong`.
    fn guards_avoiding(
        &self,
        wrong: Mask,
        rest: Mask,
        most: u32,
    ) -> impl Iterator<Item = Item<'_>> {
        let guards = &self.enumerated.guards;
        let enumerated = guards.avoiding(wrong, guards.affordable(most));
        let all = self.fitted.guards.avoiding(wrong, usize::MAX).chain(enumerated);
        all.take(5 * GUARDS_WEIGHED).filter(move |guard| guard.splits(rest)).take(GUARDS_WEIGHED)
    }

    /// Scores the steps, and keeps those that could make it into the beam.
    fn weigh<'s>(
        &self,
        from: &'s Partial,
        steps: &[(Item<'s>, Item<'s>)],
        near: Option<Item>,
    ) -> Vec<Extension<'s>> {
        let (near_cost, near_wrong) =
            near.map_or((f32::MAX, Mask::default()), |near| (near.cost() as f32, near.rows()));
        let mut extensions = Vec::with_capacity(steps.len());
        vectorized(
            #[inline(always)]
            || {
                for &(guard, answer) in steps {
                    let mut next = Extension { from, guard, answer, scores: [0.0; SHARES.len()] };
                    let (rest, cost) = (next.rest(), (from.cost + next.cost()) as f32);
                    let entropy = self.sample.entropy(rest);
                    let errors = self.sample.mending((rest & near_wrong).len(), rest.len());
                    // Rows that are still unexplained need one more step at least.
                    let left =
                        |bits: f32, share: f32| if bits > 0.0 { 4.0 + share * bits } else { 0.0 };
                    next.scores = SHARES.map(|share| {
                        cost + left(entropy, share).min(near_cost + left(errors, share))
                    });
                    extensions.push(next);
                }
            },
        );
        select(&extensions, self.beam.width)
    }
}
