//! Adds true statements about lists to a [`Theory`], until its clauses have no model.
//!
//! Each round takes a model of the clauses, in which every sum and element is just some number,
//! and adds what shows best why no real lists have those values:
//!
//! | module | adds |
//! | --- | --- |
//! | `places` | what the elements that are named owe to each other, and to the denials |
//! | `gaps` | what the sums over the other places must be, by a weighting that `separate` finds |
//! | `instances` | a move that does work in real lists like the model's, which `example` builds |
//!
//! It declines what is not linear, such as a xor, but for a short try at remainders by an unknown.

mod example;
mod gaps;
mod instances;
mod inventory;
mod places;
mod separate;
mod values;

use mexer_lang::{Budget, Exhausted};
use mexer_terms::{Array, Gap, Series, Step, Term, Test, Theory, Var};
use rustc_hash::FxHashSet;

use crate::{Answer, Search};
use example::Likeness;
use instances::Pick;
use inventory::{Inventory, Origin};
pub use values::Values;
use values::{FUEL_PER_CLAUSE, is_linear};

/// It gives up after so many models, or so many searches for a weighting. Neither is a matter of
/// time, so that a certificate is checked in the same way on every machine.
const MOST_ROUNDS: usize = 200;
const MOST_SEPARATIONS: usize = 40;
/// A remainder by an unknown is just some number here. That is often enough where sums cancel, and
/// otherwise the checker's own solver does better.
const ROUNDS_WITH_REMAINDERS: usize = 12;

/// What became of a goal.
pub enum Finding {
    /// Steps that refute the clauses of the theory.
    Refuted(Vec<Step>),
    /// Real lists that meet its condition, and where no small choice is against its denials.
    Example(Values),
    /// It gave up.
    Open,
}

/// A statement that has been added.
#[derive(PartialEq, Eq, Hash)]
enum Lemma {
    Related(Term, Term),
    /// Two elements of a bag that are as far apart as their places, but for repeats.
    Spread(Term, Term),
    /// An element whose place is made a cell.
    Cell(Term),
    /// A cell that is made a cut.
    Cut(Term),
    /// A denial, at a value of a variable or of an array.
    Instance(usize, Option<Var>, Term),
    Witness(Gap, Vec<(Series, i64)>, Test),
    /// A test, an end, and whether the last index is meant.
    Pick(Term, Term, bool),
}

struct Prover<'a> {
    theory: &'a mut Theory,
    budget: &'a Budget,
    inventory: Inventory,
    added: FxHashSet<Lemma>,
    /// How many of the facts and of the denials are the goal's.
    goal: (usize, usize),
    /// It stands for any index.
    index: Var,
    /// The indices that have been picked, in order.
    picks: Vec<(Term, Pick)>,
    separations: usize,
    /// For each bag whose repeats the goal counts: the series that does, and their number.
    repeats: Vec<(Array, Series, Term)>,
}

/// Searches for a refutation of the theory's goal, or for an example. The result depends on the goal
/// alone. With `by_order`, it takes first what follows from the order of bags.
pub fn refute(theory: &mut Theory, by_order: bool, budget: &Budget) -> Result<Finding, Exhausted> {
    let bodies = theory.facts().iter().chain(theory.denials().iter().map(|denial| &denial.body));
    let others: Vec<&Term> =
        bodies.flat_map(Term::subterms).filter(|own| !is_linear(own)).collect();
    if others.iter().any(|own| own.as_remainder().is_none()) {
        return Ok(Finding::Open);
    }
    let rounds = if others.is_empty() { MOST_ROUNDS } else { ROUNDS_WITH_REMAINDERS };
    let (goal, index) = ((theory.facts().len(), theory.denials().len()), theory.fresh());
    let (mut inventory, added): (Inventory, _) = Default::default();
    inventory.borders = by_order.then(FxHashSet::default);
    let (picks, separations, repeats) = Default::default();
    let prover =
        Prover { theory, budget, inventory, added, goal, index, picks, separations, repeats };
    Ok(match prover.run(rounds)? {
        Finding::Example(_) if rounds < MOST_ROUNDS => Finding::Open,
        found => found,
    })
}

impl Prover<'_> {
    fn run(mut self, rounds: usize) -> Result<Finding, Exhausted> {
        let (mut search, mut charged) = (Search::default(), 0);
        self.absorb(Origin::Choice(0));
        if self.inventory.borders.is_some() {
            search = Search::thorough();
            self.find_repeats();
            self.try_absent_values();
        }
        for _ in 0..rounds {
            if !self.inventory.arrange(self.theory) {
                break;
            }
            let problem = self.theory.clauses().problem();
            let new =
                problem.clauses.len() - std::mem::replace(&mut charged, problem.clauses.len());
            self.budget.spend(FUEL_PER_CLAUSE.times(2 * new + problem.unknowns))?;
            let mut model = match search.solve(problem, self.budget)? {
                Answer::Refuted(steps) => return Ok(Finding::Refuted(steps)),
                Answer::Model(model) => Values::of_model(self.theory.clauses(), &model),
                Answer::Open => break,
            };
            let known = self.added.len();
            let example = self.object_to(&mut model)?;
            model.charge(self.budget)?;
            if self.added.len() == known {
                return Ok(example.map_or(Finding::Open, Finding::Example));
            }
        }
        Ok(Finding::Open)
    }

    /// Adds the cheapest kind of statement that the model breaks. Without one, it may be an example.
    fn object_to(&mut self, model: &mut Values) -> Result<Option<Values>, Exhausted> {
        let known = self.added.len();
        self.relate_elements(model);
        if self.inventory.borders.is_some() && self.added.len() > known {
            return Ok(None);
        }
        let Some(spans) = self.spans(model) else { return Ok(None) };
        self.sweep_denials(model);
        spans.iter().for_each(|span| self.bound_sums(span));
        if self.added.len() > known {
            return Ok(None);
        }
        for likeness in Likeness::ALL {
            if let Some(mut lists) = self.realize(model, likeness)? {
                let is_example = self.is_example(&mut lists);
                if !is_example {
                    self.choose(&spans, &mut lists);
                }
                lists.charge(self.budget)?;
                if is_example {
                    lists.missing = values::Missing::Zero;
                    return Ok(Some(lists));
                } else if self.added.len() == known && likeness != Likeness::Exact {
                    self.divide_gap(&spans);
                }
                return Ok(None);
            } else if likeness == Likeness::Exact {
                self.separate(&spans, model)?;
                if self.added.len() == known {
                    self.name_cuts(&spans);
                }
            }
            if self.added.len() > known {
                return Ok(None);
            }
        }
        self.divide_gap(&spans);
        Ok(None)
    }

    fn absorb(&mut self, origin: Origin) {
        self.inventory.absorb(self.theory, origin);
    }
}
