//! Formulas that are solved for, not enumerated: each fit looks at one region of the sample and
//! proposes guards and answers. A proposal need not be right; the beam search weighs it.

mod linear;
mod order;
mod pairs;
mod tables;

use mexer_lang::{Budget, Exhausted, Fuel};

use super::bank::Entry;
use super::leaves::{Priced, number_cost};
use super::mask::Mask;
use super::penalty::Penalties;
use super::plan::Plan;
use super::pool::Pool;
use super::sample::Sample;
use super::term::UNDEFINED;

/// Fewer rows than this fit anything.
const LEAST_ROWS: usize = 6;
/// The work of one kind of fit, for each kept term.
const TERM: Fuel = Fuel(250);

pub(super) struct Fitter<'a> {
    pub(super) sample: &'a Sample,
    pub(super) pool: &'a Pool,
    /// The kept terms, cheapest first.
    entries: &'a [Entry],
    penalties: &'a Penalties,
    bases: Vec<linear::Basis<'a>>,
}

/// The rows of one label in a region, and the other rows of the region.
#[derive(Clone, Copy)]
struct Sides {
    inside: Mask,
    outside: Mask,
}

fn is_defined(entry: &Entry, rows: Mask) -> bool {
    rows.rows().all(|row| entry.values[row] != UNDEFINED)
}

impl<'a> Fitter<'a> {
    pub(super) fn new(
        sample: &'a Sample,
        pool: &'a Pool,
        entries: &'a [Entry],
        penalties: &'a Penalties,
        plan: &Plan,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        Ok(Self {
            sample,
            pool,
            entries,
            penalties,
            bases: linear::bases(entries, sample.all, plan.basis, budget)?,
        })
    }

    /// Guards and answers that suit these rows.
    pub(super) fn fit(&self, region: Mask, budget: &Budget) -> Result<Vec<Priced>, Exhausted> {
        let usual = region - self.sample.smallest;
        let has_enough =
            self.sample.classes_in(usual).get(1).is_some_and(|class| class.1.len() >= 8);
        let region = if has_enough { usual } else { region };
        let classes = self.sample.classes_in(region);
        if classes.len() < 2 {
            return Ok(Vec::new());
        }
        let pass = || budget.spend(TERM.times(self.entries.len()));
        let mut found = Vec::new();
        for &(_, inside) in &classes[..if classes.len() == 2 { 2 } else { 1 }] {
            let sides = Sides { inside, outside: region - inside };
            found.extend(self.necessary_conditions(sides, budget)?);
        }
        if let [(_, inside), (_, outside)] = classes[..] {
            let sides = Sides { inside, outside };
            pass()?;
            found.extend(pairs::equivalence(
                &self.pool.guards,
                sides,
                self.entries.len(),
                self.penalties,
            ));
        }
        found.iter_mut().for_each(|(term, cost)| *cost += self.penalties.outermost(term));
        if let ([(first, _), (second, _)], false) = (&classes[..], self.sample.is_bool) {
            let cost = number_cost(*first) + number_cost(*second);
            let choices = |(test, own): &Priced| {
                [(first, second), (second, first)].map(|(a, b)| (test.choose(*a, *b), own + cost))
            };
            found.extend(found.iter().flat_map(choices).collect::<Vec<_>>());
        }
        if !self.sample.is_bool && region.len() >= LEAST_ROWS {
            let labels = &self.sample.frame.labels;
            pass()?;
            found.extend(pairs::combination(self.entries, labels, region));
            pass()?;
            let extremes = pairs::extreme(self.entries, labels, region).into_iter();
            found.extend(
                extremes.map(|(term, cost)| (term.clone(), cost + self.penalties.outermost(&term))),
            );
            pass()?;
            found.extend(tables::lookup(self.entries, labels, region));
            for basis in &self.bases {
                budget.spend(basis.fuel())?;
                found.extend(basis.expression(labels, region));
            }
        }
        Ok(found)
    }

    /// Conditions that hold on all rows inside, and fail on many outside.
    fn necessary_conditions(
        &self,
        sides: Sides,
        budget: &Budget,
    ) -> Result<Vec<Priced>, Exhausted> {
        let fits = [
            tables::value_sets,
            pairs::equations,
            pairs::proportions,
            pairs::parities,
            order::inequalities,
        ];
        let has_enough = sides.inside.len() >= LEAST_ROWS;
        let mut found = Vec::new();
        for fit in &fits[..if has_enough { fits.len() } else { 1 }] {
            budget.spend(TERM.times(self.entries.len()))?;
            found.extend(fit(self.entries, sides));
        }
        for basis in self.bases.iter().filter(|_| has_enough) {
            budget.spend(basis.fuel())?;
            found.extend(basis.relations(sides));
        }
        Ok(found)
    }
}

/// The few conditions that do best, given how many of the rows outside each rules out.
fn most_informative(mut scored: Vec<(Priced, usize)>, sides: Sides) -> Vec<Priced> {
    let (inside, outside) = (sides.inside.len(), sides.outside.len());
    let bits = |ruled_out| super::sample::subset_bits(inside, inside + outside - ruled_out);
    scored.retain(|((_, cost), ruled_out)| bits(0) - bits(*ruled_out) > *cost as f32 / 2.0);
    scored.sort_by_key(|((_, cost), ruled_out)| 3 * cost + bits(*ruled_out) as u32);
    let mut counts = Vec::new();
    scored.retain(|(_, ruled_out)| {
        counts.push(*ruled_out);
        counts.iter().filter(|&count| count == ruled_out).count() <= 2
    });
    scored.into_iter().take(5).map(|(condition, _)| condition).collect()
}
