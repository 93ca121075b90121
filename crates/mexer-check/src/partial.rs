//! Claims that are proved on slices of a game, each of which no move leaves.
//!
//! No move changes a param, and each part of a split keeps them all. A bound on lengths is kept by
//! the moves only if that is shown, and a game of lists with a `split` is not decided at all.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use mexer_lang::{
    Budget, Builtin, CompareOp, Evaluator, Expr, Formula, Fuel, Kind, Rules, Scope, Value,
};

use crate::check::weigh;
use crate::list::{self, Shape};
use crate::readable::{all_scalars, is_scalar};
use crate::theorem::{Subject, zeros};
use crate::{Attempt, Checker, Claim, JudgeRule, Measure, Rule, Theorem, Unknown};

/// What [`PartialTheorem::covers_input`] may spend. It takes a few small linear questions.
const COVERING: Fuel = Fuel::millis(200);

/// A claim that holds at every position in its scope. Only this crate can make one.
#[derive(Clone, Debug)]
pub struct PartialTheorem {
    rules: Subject,
    claim: Claim,
    /// For some variables, the sizes that they may have: a number's value, or else the length.
    sizes: Vec<(usize, RangeInclusive<usize>)>,
    scope: String,
    ends: bool,
    confinement: Option<Arc<Confinement>>,
}

/// The scope is where an [invariant](crate::Invariant) holds.
#[derive(Debug)]
struct Confinement {
    invariant: Formula,
    /// The game with just those positions, and the theorem about it.
    game: Rules,
    theorem: Theorem,
}

impl PartialTheorem {
    pub(crate) fn confined(
        rules: &Rules,
        invariant: Formula,
        game: Rules,
        theorem: Theorem,
    ) -> Self {
        Self {
            rules: Subject::of(rules),
            claim: theorem.claim().clone(),
            sizes: Vec::new(),
            scope: format!("the positions with {invariant}"),
            ends: shows_an_end(&theorem),
            confinement: Some(Confinement { invariant, game, theorem }.into()),
        }
    }

    /// If its scope is that of an invariant: that, and the theorem about the game of those
    /// positions. Outside such a scope the claim may well be false.
    pub fn confinement(&self) -> Option<(&Formula, &Theorem)> {
        self.confinement.as_ref().map(|own| (&own.invariant, &own.theorem))
    }

    /// What was proved.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// Where it holds, such as `each k <= 40`.
    pub fn scope(&self) -> String {
        self.scope.clone()
    }

    /// Whether it was shown that every play in the scope ends, and not only that the winner can end it.
    pub fn every_play_ends(&self) -> bool {
        self.ends
    }

    /// Whether it was proved of these rules.
    pub fn is_about(&self, rules: &Rules) -> bool {
        self.rules == Subject::of(rules)
    }

    /// Whether the position is in the scope. Then so is all play from it.
    pub fn covers(&self, position: &[Value]) -> bool {
        if let Some(Confinement { game, invariant, .. }) = self.confinement.as_deref() {
            let budget = Budget::unlimited();
            return matches!(Evaluator::new(game, &budget).holds(invariant, position), Ok(true));
        }
        let size = |value: &Value| value.length().or_else(|| value.as_int()?.to_usize());
        (self.sizes.iter())
            .all(|(i, sizes)| position.get(*i).and_then(size).is_some_and(|n| sizes.contains(&n)))
    }

    /// Whether it is shown that every start that the input allows is in the scope.
    pub fn covers_input(&self, rules: &Rules) -> bool {
        // The same play may come with another input.
        let budget = Budget::unlimited().limited(COVERING);
        let holds = |own: &Arc<Confinement>| list::holds_at_starts(rules, &own.invariant, &budget);
        let within = |(i, sizes): &(usize, _)| starts_within(rules, *i, sizes, &budget);
        let mut all = self.confinement.iter().map(holds).chain(self.sizes.iter().map(within));
        self.is_about(rules) && all.all(|shown| matches!(shown, Ok(true)))
    }

    /// As [`Theorem::zeros`], in the same scope.
    pub fn zeros(&self, rules: &Rules) -> Option<Self> {
        let claim = zeros(rules, &self.claim).filter(|_| self.is_about(rules))?;
        Some(Self { claim, ..self.clone() })
    }

    /// As [`Theorem::at_start`], if it [covers the input](Self::covers_input).
    pub fn at_start(&self, rules: &Rules) -> Option<JudgeRule> {
        JudgeRule::new(rules, &self.claim).filter(|_| self.covers_input(rules))
    }
}

/// Whether it is shown that a variable's value, or else its length, is in this range at every start.
pub fn starts_within(
    rules: &Rules,
    variable: usize,
    range: &RangeInclusive<usize>,
    budget: &Budget,
) -> Result<bool, Unknown> {
    let own = Expr::global(rules, variable);
    let size =
        if is_scalar(&rules.variables[variable].kind) { own } else { Builtin::Len.call([own]) };
    let is_high = size.clone().compare(CompareOp::Ge, *range.start());
    let within = is_high.and(size.compare(CompareOp::Le, *range.end()));
    let Ok(within) = Formula::new(rules, Scope::Position, within, &[]) else { return Ok(false) };
    match list::holds_at_starts(rules, &within, budget) {
        Err(Unknown::Outside(_)) => Ok(false),
        shown => shown,
    }
}

/// Gathers theorems about a game with its params fixed.
pub struct ParamSlices<'a> {
    checker: &'a Checker<'a>,
    proved: BTreeSet<Vec<usize>>,
    ends: bool,
}

impl<'a> ParamSlices<'a> {
    /// `None` unless there are params, and all are integers.
    pub fn new(checker: &'a Checker<'a>) -> Option<Self> {
        let params = checker.rules.params();
        let applies = !params.is_empty() && params.iter().all(|param| param.kind == Kind::Int);
        applies.then(|| Self { checker, proved: BTreeSet::new(), ends: true })
    }

    /// Hands the game and the claim at these params to `prove`, unless they are proved already.
    pub fn add(
        &mut self,
        params: &[usize],
        prove: impl FnOnce(&Rules, &Claim) -> Attempt<Theorem>,
    ) -> Attempt<()> {
        if self.proved.contains(params) {
            return Ok(());
        }
        let invalid = || Unknown::Invalid("this is not a slice of the claim".into());
        let values: Vec<Value> = params.iter().copied().map(Value::int).collect();
        let rules = self.checker.rules.with_params(&values).map_err(|_| invalid())?;
        let rebound = |rule: &Rule| rule.as_formula()?.rebind(&rules).ok().map(Rule::from);
        let claim = self.checker.claim.try_map(rebound).ok_or_else(invalid)?;
        let theorem = prove(&rules, &claim)?;
        if !theorem.is_about(&rules) || !same_formulas(theorem.claim(), &claim) {
            return Err(invalid().into());
        }
        self.proved.insert(params.to_vec());
        self.ends &= shows_an_end(&theorem);
        Ok(())
    }

    /// The theorem for a range of each param, if every choice among them has been added.
    pub fn theorem(&self, ranges: &[RangeInclusive<usize>]) -> Option<PartialTheorem> {
        let Checker { rules, claim, .. } = self.checker;
        let is_inside = |params: &&Vec<usize>| {
            params.len() == ranges.len() && params.iter().zip(ranges).all(|(n, of)| of.contains(n))
        };
        let choices = ranges.iter().try_fold(1usize, |count, range| {
            count.checked_mul(range.end().checked_sub(*range.start())?.checked_add(1)?)
        })?;
        let is_whole = ranges.len() == rules.param_count
            && self.proved.iter().filter(is_inside).count() == choices;
        is_whole.then(|| PartialTheorem {
            rules: Subject::of(rules),
            claim: (*claim).clone(),
            sizes: ranges.iter().cloned().enumerate().collect(),
            scope: describe(rules, ranges),
            ends: self.ends,
            confinement: None,
        })
    }
}

fn shows_an_end(theorem: &Theorem) -> bool {
    matches!(theorem.certificate().measure, Measure::Falls(_))
}

fn same_formulas(a: &Claim, b: &Claim) -> bool {
    let same = |(a, b): (&Rule, &Rule)| {
        let both = a.as_formula().zip(b.as_formula());
        both.is_some_and(|(a, b)| a.expr() == b.expr() && a.helpers() == b.helpers())
    };
    (a.valuation(), a.has_draws()) == (b.valuation(), b.has_draws())
        && a.rules().zip(b.rules()).all(same)
}

fn describe(rules: &Rules, ranges: &[RangeInclusive<usize>]) -> String {
    let names = rules.params().iter().map(|param| &*param.name);
    let bounded = |(name, range): (&str, &RangeInclusive<usize>)| match range.start() {
        0 => format!("{name} <= {}", range.end()),
        low => format!("{low} <= {name} <= {}", range.end()),
    };
    if ranges.iter().all(|range| *range == (0..=*ranges[0].end())) {
        return format!("each {}", bounded((&names.collect::<Vec<_>>().join(", "), &ranges[0])));
    }
    format!("each {}", names.zip(ranges).map(bounded).collect::<Vec<_>>().join(" and "))
}

/// Verifies a claim for the lists and texts of length 0, 1, 2 and so on.
pub struct LengthSlices<'a> {
    checker: &'a Checker<'a>,
    /// The claim holds at all lengths below this, which are `shapes`.
    end: usize,
    shapes: Vec<Shape>,
    /// It falls at all those shapes.
    measure: Option<Measure>,
}

impl<'a> LengthSlices<'a> {
    /// `None` unless the game has a list or a text.
    pub fn new(checker: &'a Checker<'a>) -> Option<Self> {
        (!all_scalars(checker.rules)).then_some(Self {
            checker,
            end: 0,
            shapes: Vec::new(),
            measure: None,
        })
    }

    /// Verifies the next length, with the measure so far or else the first of these that falls.
    /// Returns whether there may be a position of that length.
    pub fn extend(&mut self, measures: &[Measure], budget: &Budget) -> Attempt<bool> {
        let (rules, problem) = (self.checker.rules, self.checker.of_lists(budget));
        let new = list::shapes(rules, self.end)?;
        let all = [&self.shapes[..], &new].concat();
        let mut has_positions = false;
        for shape in &new {
            if !problem.stays_within(shape, self.end)? {
                return Err(Unknown::Outside("a move can lengthen a list or a text".into()).into());
            }
            has_positions = has_positions || !problem.is_empty(shape)?;
        }
        let finding = problem.examine_all(&new)?;
        // One measure must serve all lengths, since a move may shorten a list.
        let known = self.measure.iter().map(|measure| (measure, &new));
        let mut falling = None;
        for (measure, shapes) in known.chain(measures.iter().map(|measure| (measure, &all))) {
            measure.require_fit(rules)?;
            if matches!(measure, Measure::Falls(_)) && problem.falls(shapes, measure)? {
                falling = Some(measure.clone());
                break;
            }
        }
        finding.map_err(|doubt| weigh(rules, doubt, falling.is_some()))?;
        self.measure = Some(falling.ok_or(Unknown::NoMeasure)?);
        (self.end, self.shapes) = (self.end + 1, all);
        Ok(has_positions)
    }

    /// The theorem for the lengths that have been verified.
    pub fn theorem(&self) -> Option<PartialTheorem> {
        let (Checker { rules, claim, .. }, longest) = (self.checker, self.end.checked_sub(1)?);
        let lists = (0..rules.variables.len()).filter(|&i| !is_scalar(&rules.variables[i].kind));
        Some(PartialTheorem {
            rules: Subject::of(rules),
            claim: (*claim).clone(),
            sizes: lists.map(|i| (i, 0..=longest)).collect(),
            scope: format!("each length <= {longest}"),
            ends: true,
            confinement: None,
        })
    }
}
