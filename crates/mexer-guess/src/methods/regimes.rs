//! Rules by cases: split the examples on a simple condition, and fit each side apart.
//!
//! A side that fits is peeled off, and the rest is split again. Every search is remembered, so the
//! work is done in steps: each starts again from the top, and runs a few more searches.

use std::collections::BTreeMap;

use mexer_lang::{Budget, Builtin, CompareOp, Expr, Fuel, Int, Value};

use super::columns::{values, variable};
use super::fit::{Body, Style, View, fit, verified};
use super::patch::fit_patched;
use crate::Miss;
use crate::evidence::Evidence;
use crate::fragment::{Fragment, negated};
use crate::search::{ColumnKind, Effort};

/// How many conditions may be nested.
const DEPTH: usize = 3;
/// How many of the sides that fit are tried as the first case.
const BRANCHES: usize = 2;
/// A side with fewer examples says too little.
const FEWEST: usize = 12;
/// A variable with at most this many values is a state, such as whose turn it is.
const STATE_VALUES: i64 = 4;
/// A step starts no search after this much work, plus a quarter of that of the steps before it.
const STEP: Fuel = Fuel::millis(30);

/// A condition that divides the examples.
#[derive(Clone, Debug)]
struct Split {
    condition: Expr,
    /// Whether no move changes it, so that each side is a game of its own.
    closed: bool,
    place: usize,
}

/// The place of a split in the list of all, and whether its condition holds.
type Side = (usize, bool);

/// The outcome of each search so far, by the conditions that select its examples.
#[derive(Default)]
pub(super) struct Regimes {
    fitted: BTreeMap<Vec<Side>, Attempts>,
    /// The work of all steps so far.
    spent: Fuel,
    /// The work of the searches of this step.
    searched: Fuel,
}

/// Why a step ends early.
enum Stop {
    /// It has done its share, and more searches are left.
    Later,
    Miss(Miss),
}

impl From<Miss> for Stop {
    fn from(miss: Miss) -> Self {
        Self::Miss(miss)
    }
}

#[derive(Default)]
struct Attempts {
    found: Option<Fragment>,
    failed: Vec<Style>,
}

/// The examples that meet some conditions.
struct Region {
    conditions: Vec<Side>,
    among: Vec<usize>,
}

impl Regimes {
    /// One step toward a formula by cases; `None` if more steps are needed. The higher the effort,
    /// the fewer conditions are tried.
    pub fn step(
        &mut self,
        evidence: &mut Evidence,
        style: Style,
        budget: &Budget,
    ) -> Result<Option<Vec<Fragment>>, Miss> {
        let mut splits = splits(evidence);
        splits.retain(|split| split.closed || style.view == View::Plain);
        splits.truncate(match style.effort {
            Effort::Minimal => 24,
            Effort::Quick => 10,
            _ => 4,
        });
        let all = Region { conditions: Vec::new(), among: evidence.by_size() };
        self.spent = self.spent + std::mem::take(&mut self.searched);
        match self.divide(evidence, &all, &splits, style, budget) {
            Ok(found) => Ok(Some(Vec::from_iter(found))),
            Err(Stop::Later) => Ok(None),
            Err(Stop::Miss(miss)) => Err(miss),
        }
    }

    fn divide(
        &mut self,
        evidence: &mut Evidence,
        region: &Region,
        splits: &[Split],
        style: Style,
        budget: &Budget,
    ) -> Result<Option<Fragment>, Stop> {
        let mut peels = Vec::new();
        for split in splits {
            let Some([yes, no]) = region.cut(evidence, split, budget)? else { continue };
            let condition = &split.condition;
            match (
                self.side(evidence, &yes, style, budget)?,
                self.side(evidence, &no, style, budget)?,
            ) {
                (Some(yes), Some(no)) => {
                    return Ok(Some(Fragment::either(condition, &yes, &no)));
                }
                (Some(fragment), None) => peels.push((condition.clone(), fragment, no)),
                (None, Some(fragment)) => peels.push((negated(condition.clone()), fragment, yes)),
                (None, None) => {}
            }
        }
        if region.conditions.len() + 1 >= DEPTH {
            return Ok(None);
        }
        peels.sort_by_key(|(.., rest)| rest.among.len());
        for (condition, fragment, rest) in
            peels.iter().take(if region.conditions.is_empty() { BRANCHES } else { 1 })
        {
            if let Some(other) = self.divide(evidence, rest, splits, style, budget)? {
                return Ok(Some(Fragment::either(condition, fragment, &other)));
            }
        }
        Ok(None)
    }

    /// A formula for one region, from memory if that still fits.
    fn side(
        &mut self,
        evidence: &mut Evidence,
        region: &Region,
        style: Style,
        budget: &Budget,
    ) -> Result<Option<Fragment>, Stop> {
        let attempts = self.fitted.entry(region.conditions.clone()).or_default();
        if let Some(fragment) = attempts.found.clone() {
            attempts.found =
                verified(evidence, Body { fragment, recurrence: None }, &region.among, budget)?;
        }
        if attempts.found.is_none() && !attempts.failed.contains(&style) {
            if self.searched > STEP + self.spent / 4 {
                return Err(Stop::Later);
            }
            let before = budget.spent();
            let mut fragments = fit(evidence, &region.among, style, budget)?;
            if fragments.is_empty() && style.view == View::Recursive {
                fragments = fit_patched(evidence, &region.among, style, budget)?;
            }
            self.searched = self.searched + (budget.spent() - before);
            attempts.found = fragments.into_iter().next();
            attempts.failed.extend(attempts.found.is_none().then_some(style));
        }
        Ok(attempts.found.clone())
    }
}

impl Region {
    /// Its two sides, unless one is too small or the condition can fail to have a value.
    fn cut(
        &self,
        evidence: &Evidence,
        split: &Split,
        budget: &Budget,
    ) -> Result<Option<[Self; 2]>, Miss> {
        let mut sides = [true, false].map(|holds| {
            let mut conditions = [self.conditions.clone(), vec![(split.place, holds)]].concat();
            conditions.sort();
            Self { conditions, among: Vec::new() }
        });
        let truths = values(evidence, &split.condition, &self.among, budget)?;
        for (truth, &index) in truths.iter().zip(&self.among) {
            let Some(Value::Bool(truth)) = truth else { return Ok(None) };
            sides[usize::from(!truth)].among.push(index);
        }
        Ok(sides.iter().all(|side| side.among.len() >= FEWEST).then_some(sides))
    }
}

/// The conditions to try, likeliest first: on states, params, lengths, and then anything.
fn splits(evidence: &Evidence) -> Vec<Split> {
    let space = evidence.space();
    let mut ranked = Vec::new();
    let mut add = |rank: u8, closed, condition| {
        ranked.push((rank, Split { condition, closed, place: ranked.len() }));
    };
    let less = |a: &Expr, b: Expr| a.clone().compare(CompareOp::Lt, b);
    // Each with whether it is a param, and whether it is a length.
    let mut integers: Vec<(Expr, bool, bool)> = Vec::new();
    for (index, (column, bounds)) in space.columns.iter().zip(&space.bounds.fields).enumerate() {
        let (name, param) = (variable(evidence, index), column.is_param);
        let is_length = column.kind != ColumnKind::Int;
        if space.counters.contains(&index) || evidence.generator.is_length[index] {
            continue;
        }
        let (term, range) = match column.kind {
            ColumnKind::Int => (name, &bounds.value),
            _ => (Builtin::Len.call([name]), &bounds.length),
        };
        let least = range.clamp(Int::ZERO);
        let span = range.greatest().and_then(|greatest| (greatest - &least).to_i64());
        if let Some(span) = span.filter(|&span| span < STATE_VALUES) {
            for offset in 0..if span == 1 { 1 } else { span + 1 } {
                add(0, param, term.clone().equals(&least + &offset.into()));
            }
            continue;
        }
        let rank = if param {
            1
        } else if column.kind == ColumnKind::Int {
            5
        } else {
            3
        };
        add(rank, param, (&term % 2).equals(0));
        add(rank, param, term.clone().equals(least.clone()));
        add(rank + 1, param, (&term % 3).equals(0));
        add(rank + 3, param, term.clone().equals(&least + &Int::ONE));
        for &(ref other, other_param, other_is_length) in &integers {
            let (closed, rank) = (param && other_param, if param && other_param { 2 } else { 5 });
            // A length and a number: often how many turns there are, and who has the last.
            let counts_turns = is_length != other_is_length;
            if counts_turns {
                add(0, closed, ((&term - other) % 2).equals(0));
            }
            add(rank, closed, less(other, term.clone()));
            add(if counts_turns { 0 } else { rank }, closed, other.clone().equals(&term));
            if closed {
                add(rank, closed, less(other, Expr::from(2) * &term));
                add(rank, closed, less(&term, Expr::from(2) * other));
            }
        }
        integers.push((term, param, is_length));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, split)| split).collect()
}
