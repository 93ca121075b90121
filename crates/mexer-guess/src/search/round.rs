//! One round of search on one sample: leaves, then terms, then regimes, then decision lists.

use mexer_lang::{Budget, Exhausted, Fuel};

use super::Problem;
use super::bank::{Entry, Role};
use super::beam::{BeamSearch, DecisionList, Outcome};
use super::fit::Fitter;
use super::leaves::{Priced, leaves};
use super::mask::Mask;
use super::parallel;
use super::penalty::Penalties;
use super::plan::Plan;
use super::pool::Pool;
use super::sample::Sample;
use super::term::{Node, Term};

/// No case split is tried once a formula is as cheap as this.
const SHORT: u32 = 24;
/// The work of sorting a term's values, for each row.
const SORTED: Fuel = Fuel(25);

pub(super) struct Round<'a> {
    sample: &'a Sample,
    plan: &'a Plan,
    pool: Pool,
    pub(super) penalties: Penalties,
    /// The kept terms, cheapest first.
    pub(super) entries: Vec<Entry>,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        problem: &Problem,
        sample: &'a Sample,
        plan: &'a Plan,
        hints: &[Priced],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.check_memory(plan.memory())?;
        let leaves = leaves(problem, &sample.frame, plan, hints, budget)?;
        let penalties = Penalties::new(problem, sample);
        let (pool, entries) = Pool::enumerate(leaves, sample, plan, &penalties, budget)?;
        Ok(Self { sample, plan, pool, penalties, entries })
    }

    pub(super) fn solve(&self, problem: &Problem, budget: &Budget) -> Result<Outcome, Exhausted> {
        let (sample, plan) = (self.sample, self.plan);
        let fitter = Fitter::new(sample, &self.pool, &self.entries, &self.penalties, plan, budget)?;
        let limit = |rows: Mask| plan.cost.min(14 + (0.7 * sample.entropy(rows)) as u32);
        let mut search = BeamSearch::new(&fitter, plan.whole, limit(sample.all));
        let plain = search.run(sample.all, budget)?;
        let best = plain.exact.first().map_or(limit(sample.all), |list| list.cost);
        if best <= SHORT {
            return Ok(plain);
        }
        let regimes = self.regimes(problem);
        let regimes = parallel::try_map(regimes.len(), budget, &|at| {
            let rows = regimes[at];
            BeamSearch::new(&fitter, plan.regime, limit(rows).min(best)).run(rows, budget)
        })?;
        let solved: Vec<&DecisionList> = regimes
            .iter()
            .filter_map(|regime| regime.exact.first())
            .filter(|list| list.cost + 4 < best)
            .collect();
        if solved.is_empty() {
            return Ok(plain);
        }

        search.offer(solved.iter().map(|list| (list.term(), list.cost)));
        let mut outcome = search.run(sample.all, budget)?;
        outcome.exact.extend(plain.exact);
        outcome.exact.sort_by_key(|list| list.cost);
        Ok(outcome)
    }

    /// Both sides of the cheapest conditions that cut off a fair share of the rows.
    /// Conditions on params count as cheaper.
    fn regimes(&self, problem: &Problem) -> Vec<Mask> {
        let all = self.sample.all;
        let guards = self.pool.guards.items().step_by(2).take(40 * self.plan.borders);
        let is_fair = |rows: Mask| rows.len() * 12 >= all.len();
        let fair = guards.filter(|guard| {
            guard.splits(all) && is_fair(guard.rows()) && is_fair(all - guard.rows())
        });
        let mut borders: Vec<_> = fair.collect();
        borders.sort_by_cached_key(|guard| {
            guard.cost() + if is_fixed(&guard.term(), problem) { 0 } else { 3 }
        });
        borders
            .iter()
            .take(self.plan.borders)
            .flat_map(|guard| [guard.rows(), all - guard.rows()])
            .collect()
    }

    /// The kept terms that tell most about the label, with the bits that each saves.
    pub(super) fn informative(&self, budget: &Budget) -> Result<Vec<(f32, Priced)>, Exhausted> {
        let (sample, rows) = (self.sample, self.sample.all);
        let saving = |values: &[i64]| {
            let mut sorted: Vec<(i64, usize)> = values.iter().copied().zip(0..).collect();
            sorted.sort_unstable();
            let entropy = |group: &[(i64, usize)]| {
                let mut rows = Mask::default();
                group.iter().for_each(|&(_, row)| rows.insert(row));
                if group.len() > 1 { sample.entropy(rows) } else { 0.0 }
            };
            // Each value has its own odds, which take bits to state.
            let each = 1.0 + (sample.classes.len() as f32).log2();
            sample.entropy(rows)
                - sorted.chunk_by(|a, b| a.0 == b.0).map(|group| entropy(group) + each).sum::<f32>()
        };
        let mut scored = Vec::new();
        for batch in self.entries[..self.entries.len().min(self.plan.kept / 4)].chunks(256) {
            budget.spend(SORTED.times(batch.len() * rows.len()))?;
            let savings = parallel::map(batch.len(), 32, &|at| saving(&batch[at].values));
            for (entry, saving) in batch.iter().zip(savings) {
                let bits = saving - 2.0 * entry.cost as f32;
                if bits > 0.0 && entry.role != Role::Constant {
                    scored.push((bits, (entry.term.clone(), entry.cost)));
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(scored)
    }
}

/// Whether the term depends on nothing but params.
fn is_fixed(term: &Term, problem: &Problem) -> bool {
    !term.contains(&|node| match node {
        Node::Column(index) => !problem.columns[*index].is_param,
        Node::Fold(..) | Node::Leaf(_) => true,
        _ => false,
    })
}
