//! Rules by cases: split the examples on a simple condition, and fit each side apart.
//!
//! A side that fits is peeled off, and the rest is split again. Every search is remembered, so the
//! work is done in steps: each starts again from the top, and runs a few more searches.

use std::collections::BTreeMap;

use mexer_lang::{Budget, Fuel, Int, Type, Value};

use super::Draft;
use super::draft::values;
use super::fit::{Step, Style, View, fit, verified};
use super::patch::fit_patched;
use crate::Miss;
use crate::evidence::Evidence;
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

/// A condition and its negation.
#[derive(Clone, Debug)]
struct Split {
    sides: [String; 2],
    /// Whether no move changes it, so that each side is a game of its own.
    closed: bool,
}

/// The outcome of each search so far, by the conditions that select its examples.
#[derive(Default)]
pub(super) struct Regimes {
    fitted: BTreeMap<Vec<String>, Attempts>,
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
    found: Option<Draft>,
    failed: Vec<Style>,
}

/// The examples that meet some conditions.
struct Region {
    conditions: Vec<String>,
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
    ) -> Result<Option<Vec<Draft>>, Miss> {
        let mut splits = splits(evidence);
        splits.retain(|split| split.closed || style.view == View::Plain);
        splits.truncate(match style.effort {
            Effort::Glance => 24,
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
    ) -> Result<Option<Draft>, Stop> {
        let mut peels = Vec::new();
        for split in splits {
            let Some([yes, no]) = region.cut(evidence, split, budget)? else { continue };
            let [condition, opposite] = split.sides.each_ref().map(String::as_str);
            match (
                self.side(evidence, &yes, style, budget)?,
                self.side(evidence, &no, style, budget)?,
            ) {
                (Some(yes), Some(no)) => {
                    return Ok(Some(Draft::either((condition, opposite), &yes, &no)));
                }
                (Some(draft), None) => peels.push(((condition, opposite), draft, no)),
                (None, Some(draft)) => peels.push(((opposite, condition), draft, yes)),
                (None, None) => {}
            }
        }
        if region.conditions.len() + 1 >= DEPTH {
            return Ok(None);
        }
        peels.sort_by_key(|(.., rest)| rest.among.len());
        for (sides, draft, rest) in
            peels.iter().take(if region.conditions.is_empty() { BRANCHES } else { 1 })
        {
            if let Some(other) = self.divide(evidence, rest, splits, style, budget)? {
                return Ok(Some(Draft::either(*sides, draft, &other)));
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
    ) -> Result<Option<Draft>, Stop> {
        let attempts = self.fitted.entry(region.conditions.clone()).or_default();
        if let Some(draft) = attempts.found.clone() {
            attempts.found =
                verified(evidence, Step { draft, recurrence: None }, &region.among, budget)?;
        }
        if attempts.found.is_none() && !attempts.failed.contains(&style) {
            if self.searched > STEP + self.spent / 4 {
                return Err(Stop::Later);
            }
            let before = budget.spent();
            let mut drafts = fit(evidence, &region.among, style, budget)?;
            if drafts.is_empty() && style.view == View::Recursive {
                drafts = fit_patched(evidence, &region.among, style, budget)?;
            }
            self.searched = self.searched + (budget.spent() - before);
            attempts.found = drafts.into_iter().next();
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
        let mut sides = split.sides.clone().map(|side| {
            let mut conditions = [self.conditions.clone(), vec![side]].concat();
            conditions.sort();
            Self { conditions, among: Vec::new() }
        });
        let truths = values(evidence, &split.sides[0], &Type::Bool, &self.among, budget)?;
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
    let mut add = |rank: u8, closed, left: String, (op, opposite): (&str, &str), right: String| {
        let sides = [op, opposite].map(|op| format!("{left} {op} {right}"));
        ranked.push((rank, Split { sides, closed }));
    };
    let (equal, less) = (("==", "!="), ("<", ">="));
    let mut integers: Vec<(String, bool)> = Vec::new();
    for (index, (column, bounds)) in space.columns.iter().zip(&space.bounds.fields).enumerate() {
        let (name, param) = (&column.name, column.is_param);
        if space.counters.contains(&index) || evidence.generator.is_length[index] {
            continue;
        }
        let (term, range) = match column.kind {
            ColumnKind::Int => (name.clone(), &bounds.value),
            _ => (format!("len({name})"), &bounds.length),
        };
        let least = range.clamp(Int::ZERO);
        let span = range.greatest().and_then(|greatest| (greatest - &least).to_i64());
        if let Some(span) = span.filter(|&span| span < STATE_VALUES) {
            for offset in 0..if span == 1 { 1 } else { span + 1 } {
                add(0, param, term.clone(), equal, (&least + &offset.into()).to_string());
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
        add(rank, param, format!("{term} % 2"), equal, "0".into());
        add(rank, param, term.clone(), equal, least.to_string());
        add(rank + 1, param, format!("{term} % 3"), equal, "0".into());
        add(rank + 3, param, term.clone(), equal, (&least + &Int::ONE).to_string());
        for &(ref other, other_param) in &integers {
            let (closed, rank) = (param && other_param, if param && other_param { 2 } else { 5 });
            // A length and a number: often how many turns there are, and who has the last.
            let counts_turns = (column.kind == ColumnKind::Int) == other.starts_with("len(");
            if counts_turns {
                add(0, closed, format!("({term} - {other}) % 2"), equal, "0".into());
            }
            add(rank, closed, other.into(), less, term.clone());
            add(if counts_turns { 0 } else { rank }, closed, other.into(), equal, term.clone());
            if closed {
                add(rank, closed, other.into(), less, format!("2 * {term}"));
                add(rank, closed, term.clone(), less, format!("2 * {other}"));
            }
        }
        integers.push((term, param));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, split)| split).collect()
}
