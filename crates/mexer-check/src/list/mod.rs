//! Proofs for games of lists, bags and texts, of any length.
//!
//! The rules and the claim are [lowered](lower) to [terms](term) over folds and elements of unknown
//! arrays. The [obligations](obligation) are those of any game, and the [solver] shows that
//! nothing breaches them. With the lengths fixed, the same steps leave no fold and are exact: that
//! proves slices, and turns a failure into a counterexample.

mod lower;
mod measures;
mod obligation;
mod solver;
mod term;
mod verify;

use mexer_lang::{Budget, Exhausted, Outcome, Rules};

use crate::logic::Lowered;
use crate::verdict::{Attempt, Failure};
use crate::{Certificate, Claim, Measure, Method, Refutation, Theorem, Unknown};
use lower::Shape;
use verify::{Finding, Problem, shapes};

/// A `where` that bounds all lengths by this or less is settled length by length.
const MOST_BOUNDED: usize = 12;
/// Lists up to this length are searched for a counterexample before a proof is sought.
const GLANCED: usize = 2;
/// If none is found, so are those one longer, and those that the failure suggests, up to this
/// length.
const MOST_SUGGESTED: usize = 24;

/// Decides a claim for lists and texts of length 0, 1, 2 and so on up to `most`, until the budget
/// ends. This is for claims that [`prove`](crate::prove) leaves unknown.
///
/// It holds up to the length that is returned, at which there may be a position.
pub fn prove_lengths(
    rules: &Rules,
    claim: &Claim,
    most: usize,
    budget: &Budget,
) -> Result<Option<usize>, Box<Refutation>> {
    let mut longest = None;
    match (Problem { rules, claim, budget }).climb(most, &mut longest) {
        Ok(()) | Err(Failure::Unknown(_)) => Ok(longest),
        Err(Failure::Refuted(refutation)) => Err(refutation),
    }
}

/// Searches for a certificate, and verifies it.
pub(crate) fn prove(rules: &Rules, claim: &Claim, budget: &Budget) -> Attempt<Theorem> {
    let problem = Problem { rules, claim, budget };
    let measures = measures::proposals(rules, budget);
    if let Some(longest) = problem.bound()? {
        return problem.verify(Some(longest), &measures);
    }
    // A false claim would first use up every lemma, and the shortest lists often show it at once.
    let glance = Problem { budget: &budget.share(1, 8), ..problem };
    let shortest = shapes_up_to(rules, GLANCED).unwrap_or_default();
    if let Some(failure) = glance.counterexample(shortest, &measures) {
        return Err(failure);
    }
    // Part of the time is kept to look for a counterexample.
    let part = budget.share(3, 4);
    let (reason, suggested) = match (Problem { budget: &part, ..problem }).examine(&Shape::Any) {
        Ok(Finding::Holds(steps)) => {
            return problem.conclude(None, steps, &[Shape::Any], &measures);
        }
        Ok(Finding::Open(lengths)) => (unsettled(), Some(lengths)),
        Ok(Finding::Doubt(doubt)) => return Err(doubt.unless_drawn(rules).into()),
        Err(Failure::Unknown(reason)) => (reason, None),
        Err(refuted) => return Err(refuted),
    };
    let suggested = suggested.filter(|lengths| lengths.iter().all(|&n| n <= MOST_SUGGESTED));
    let mut longer = shapes(rules, GLANCED + 1).unwrap_or_default();
    longer.extend(suggested.map(Shape::Lengths));
    Err(problem.counterexample(longer, &measures).unwrap_or(reason.into()))
}

/// Verifies a certificate whose method is [`Method::Lists`].
pub(crate) fn check(
    rules: &Rules,
    claim: &Claim,
    measure: &Measure,
    longest: Option<usize>,
    budget: &Budget,
) -> Attempt<Theorem> {
    Problem { rules, claim, budget }.verify(longest, std::slice::from_ref(measure))
}

fn unsettled() -> Unknown {
    Unknown::Outside("no lemma about lists of any length settles an obligation".into())
}

/// Turns "cannot be decided" into "not shown".
fn if_decided<T>(result: Lowered<Option<T>>) -> Lowered<Option<T>> {
    match result {
        Err(Unknown::Outside(_) | Unknown::Budget(Exhausted::Memory)) => Ok(None),
        result => result,
    }
}

impl Problem<'_> {
    /// The greatest length that the `where`s allow, if it is found to be small.
    fn bound(self) -> Lowered<Option<usize>> {
        let has_where = self.rules.param_where.is_some() || self.rules.position_where.is_some();
        let mut bound = None;
        for longest in (0..=MOST_BOUNDED).rev().filter(|_| has_where) {
            if if_decided(self.is_within(longest))?.is_none() {
                break;
            }
            bound = Some(longest);
        }
        Ok(bound)
    }

    /// Verifies the claim at any length, or at each length up to one that no position passes.
    fn verify(self, longest: Option<usize>, measures: &[Measure]) -> Attempt<Theorem> {
        let (mut all, mut steps) = (vec![Shape::Any], Vec::new());
        if let Some(longest) = longest {
            let bounded = if longest <= MOST_BOUNDED { self.is_within(longest)? } else { None };
            let unbounded = || Unknown::Invalid(format!("a length may be above {longest}"));
            steps.push(bounded.ok_or_else(unbounded)?);
            all = shapes_up_to(self.rules, longest)?;
        }
        let statements = self.examine_all(&all, &all, measures)?;
        self.conclude(longest, [steps, statements].concat(), &all, measures)
    }

    /// The statements of the obligations, if they hold at `some` of the shapes that `all` closes.
    fn examine_all(
        self,
        some: &[Shape],
        all: &[Shape],
        measures: &[Measure],
    ) -> Attempt<Vec<String>> {
        let mut statements = Vec::new();
        for shape in some {
            match self.examine(shape)? {
                Finding::Holds(found) => statements = found,
                Finding::Doubt(doubt) => return Err(self.weigh(doubt, all, measures)),
                Finding::Open(_) => return Err(unsettled().into()),
            }
        }
        Ok(statements)
    }

    /// Makes the theorem of a claim whose other obligations hold at these shapes.
    fn conclude(
        self,
        longest: Option<usize>,
        mut steps: Vec<String>,
        shapes: &[Shape],
        measures: &[Measure],
    ) -> Attempt<Theorem> {
        let (measure, statement) = self.falling(shapes, measures)?.ok_or(Unknown::NoMeasure)?;
        steps.push(statement);
        let (claim, method) = (self.claim.clone(), Method::Lists { longest });
        Ok(Theorem::new(self.rules, Certificate { claim, measure: measure.clone(), method }, steps))
    }

    /// The first of the measures that falls at all these shapes, with its statement.
    fn falling<'m>(
        self,
        shapes: &[Shape],
        measures: &'m [Measure],
    ) -> Lowered<Option<(&'m Measure, String)>> {
        for measure in measures {
            let each = shapes.iter().map(|shape| if_decided(self.falls(shape, measure)));
            if let Some(mut statements) = each.collect::<Lowered<Option<Vec<_>>>>()? {
                return Ok(statements.pop().map(|statement| (measure, statement)));
            }
        }
        Ok(None)
    }

    /// A position without a winning move refutes a claim once no play from it can be drawn.
    fn weigh(self, doubt: Refutation, shapes: &[Shape], measures: &[Measure]) -> Failure {
        let can_draw = self.rules.endings.iter().any(|ending| ending.outcome == Outcome::Draw);
        match self.falling(shapes, measures) {
            Ok(Some(_)) if !can_draw => doubt.into(),
            _ => doubt.unless_drawn(self.rules).into(),
        }
    }

    /// A real failure at one of the shapes, if there is one.
    fn counterexample(self, shapes: Vec<Shape>, measures: &[Measure]) -> Option<Failure> {
        shapes.into_iter().find_map(|shape| {
            match self.examine_all(&[shape], &[Shape::Any], measures) {
                Ok(_) | Err(Failure::Unknown(Unknown::Outside(_) | Unknown::Budget(_))) => None,
                Err(failure) => Some(failure),
            }
        })
    }

    /// Records each length at which the claim, the measure and the bound on lengths all hold.
    fn climb(self, most: usize, reached: &mut Option<usize>) -> Attempt<()> {
        crate::check::screen(self.rules, self.claim, self.budget)?;
        let mut measures = measures::proposals(self.rules, self.budget);
        let mut all = Vec::new();
        for longest in 0..=most {
            let new = shapes(self.rules, longest)?;
            all.extend_from_slice(&new);
            for shape in &new {
                let grows = || Unknown::Outside("a move can lengthen a list or a text".into());
                self.stays_within(shape, longest)?.ok_or_else(grows)?;
            }
            self.examine_all(&new, &all, &measures)?;
            if longest == 0 || self.falling(&new, &measures[..1])?.is_none() {
                let (measure, _) = self.falling(&all, &measures)?.ok_or(Unknown::NoMeasure)?;
                measures.insert(0, measure.clone());
            }
            for shape in &new {
                if self.has_positions(shape)? {
                    *reached = Some(longest);
                }
            }
        }
        Ok(())
    }
}

fn shapes_up_to(rules: &Rules, longest: usize) -> Lowered<Vec<Shape>> {
    let each = (0..=longest).map(|length| shapes(rules, length));
    Ok(each.collect::<Lowered<Vec<_>>>()?.concat())
}
