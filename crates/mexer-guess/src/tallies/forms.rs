//! Finds the few quantities that the outcome depends on.

use mexer_lang::{ArithOp, Budget, Builtin, Expr, ExprKind, Fuel};
use rustc_hash::FxHashMap;

use super::Column;
use crate::Miss;
use crate::echelon::{Combination, Echelon, LARGE, small_multiple};

/// A column with no more values than this is a mode, such as whose turn it is.
pub(super) const FEW_VALUES: i64 = 3;
/// The examples that a relation is sought on, and the fewest that make one worth keeping.
const RELATED: (usize, usize) = (90, 30);
const MOST_RELATIONS: usize = 6;
/// For each number of columns that may be needed besides the modes: among how many they are sought.
const MOST_TRIED: [usize; 5] = [0, 80, 80, 36, 24];
/// How many columns are added that follow from those that are needed, and up to how many in all.
/// The work of a fit grows with the fifth power of that.
const MOST_EXTRAS: usize = 2;
const ROOM: usize = 5;
/// The points of a set of columns count so many times if one of them is hard.
const HARD: usize = 8;
const PER_VALUE: Fuel = Fuel(6);

impl Column {
    pub fn is_mode(&self) -> bool {
        self.values.iter().all(|own| (0..FEW_VALUES).contains(own))
    }

    /// It at these examples.
    pub fn at(&self, rows: &[usize]) -> Self {
        Self { expr: self.expr.clone(), values: rows.iter().map(|&row| self.values[row]).collect() }
    }

    fn modulo(&self, modulus: i64) -> Self {
        Self {
            expr: &self.expr % modulus,
            values: self.values.iter().map(|own| own.rem_euclid(modulus)).collect(),
        }
    }

    /// The weighted sum of some columns, of which the first has a positive weight.
    pub fn weighted(terms: &[(i64, &Self)]) -> Self {
        let multiple = |&(weight, own): &(i64, &Self)| match weight.abs() {
            1 => own.expr.clone(),
            times => Expr::from(times) * &own.expr,
        };
        let add = |sum: Expr, term: &(i64, &Self)| {
            if term.0 > 0 { sum + multiple(term) } else { sum - multiple(term) }
        };
        let value = |row: usize| terms.iter().map(|(weight, own)| weight * own.values[row]).sum();
        Self {
            expr: terms[1..].iter().fold(multiple(&terms[0]), add),
            values: (0..terms[0].1.values.len()).map(value).collect(),
        }
    }
}

/// For each example, a number that is the same where the columns are.
pub(super) fn fingerprints(columns: &[&Column], rows: usize) -> Vec<u64> {
    let mut all = vec![0u64; rows];
    for column in columns {
        for (own, value) in all.iter_mut().zip(&column.values) {
            *own = mixed(*own, *value);
        }
    }
    all
}

/// Whether examples that agree in these columns have the same label.
pub(super) fn determine(
    columns: &[&Column],
    labels: &[i64],
    budget: &Budget,
) -> Result<bool, Miss> {
    budget.spend(PER_VALUE.times(labels.len() * (4 + columns.len() / 3)))?;
    let mut seen = FxHashMap::default();
    Ok(fingerprints(columns, labels.len())
        .into_iter()
        .zip(labels)
        .all(|(own, label)| *seen.entry(own).or_insert(label) == label))
}

/// As few columns as determine the labels, and a few more that follow from those. `None` if that
/// takes too many.
pub(super) fn telling(
    columns: Vec<Column>,
    labels: &[i64],
    budget: &Budget,
) -> Result<Option<Vec<Column>>, Miss> {
    let mut all = relations(&columns, labels, budget)?;
    all.extend(columns);
    // The rules' own modes cost little, and a column that can stand in for one would hide it.
    let (mut modes, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|own| own.is_mode() && own.expr.children().is_empty());
    let is_hard = |part: &Expr| match &part.kind {
        ExprKind::Builtin(Builtin::Count, args) => !args[1].children().is_empty(),
        _ => false,
    };
    let are_hard = others.iter().map(|own| own.expr.walk().any(is_hard)).collect();
    let mut subsets = Subsets {
        columns: &others,
        are_hard,
        labels,
        budget,
        seen: FxHashMap::default(),
        best: None,
    };
    let start = fingerprints(&modes, labels.len());
    for size in 0..MOST_TRIED.len() {
        if subsets.best.is_none() {
            subsets.extend(&start, &mut Vec::new(), size)?;
        }
    }
    let Some((_, chosen)) = subsets.best else { return Ok(None) };
    let mut kept: Vec<&Column> = chosen.iter().map(|&at| others[at]).collect();
    while let Some(mode) = modes.pop() {
        if !determine(&[&modes[..], &kept].concat(), labels, budget)? {
            kept.insert(0, mode);
        }
    }
    let mut extras: Vec<&Column> = Vec::new();
    for own in others {
        if extras.len() < MOST_EXTRAS.min(ROOM.saturating_sub(kept.len()))
            && kept.iter().chain(&extras).all(|other| other.values != own.values)
            && follows(own, &kept, budget)?
        {
            extras.push(own);
        }
    }
    Ok(Some(kept.into_iter().chain(extras).cloned().collect()))
}

/// Whether the column is a combination of these, or a remainder that they determine.
fn follows(column: &Column, from: &[&Column], budget: &Budget) -> Result<bool, Miss> {
    if !determine(from, &column.values, budget)? {
        return Ok(false);
    }
    let values: Vec<&[i64]> = from.iter().map(|own| &own.values[..]).collect();
    let is_remainder = matches!(column.expr.kind, ExprKind::Arith(ArithOp::Mod, ..));
    Ok(is_remainder || Combination::find(&values, &column.values).is_some())
}

/// The search for columns that determine the labels.
struct Subsets<'s> {
    columns: &'s [&'s Column],
    /// Whether each counts the copies of an extreme, which the checker follows less well.
    are_hard: Vec<bool>,
    labels: &'s [i64],
    budget: &'s Budget,
    seen: FxHashMap<u64, i64>,
    /// The indices of those under which the examples fall into the fewest points, with that number.
    best: Option<(usize, Vec<usize>)>,
}

impl Subsets<'_> {
    /// Tries each way to add so many later columns to the chosen ones, which have these fingerprints.
    fn extend(&mut self, prints: &[u64], chosen: &mut Vec<usize>, more: usize) -> Result<(), Miss> {
        if more == 0 {
            return self.consider(prints.iter().copied(), chosen);
        }
        let end = self.columns.len().min(MOST_TRIED[chosen.len() + more]);
        for at in chosen.last().map_or(0, |last| last + 1)..end {
            let longer =
                prints.iter().zip(&self.columns[at].values).map(|(&own, &value)| mixed(own, value));
            chosen.push(at);
            if more == 1 {
                self.consider(longer, chosen)?;
            } else {
                self.budget.charge(PER_VALUE.times(prints.len() / 4));
                self.extend(&longer.collect::<Vec<_>>(), chosen, more - 1)?;
            }
            chosen.pop();
        }
        Ok(())
    }

    fn consider(
        &mut self,
        prints: impl Iterator<Item = u64>,
        chosen: &[usize],
    ) -> Result<(), Miss> {
        self.seen.clear();
        let weight = if chosen.iter().any(|&at| self.are_hard[at]) { HARD } else { 1 };
        let most = self.best.as_ref().map_or(usize::MAX, |best| best.0 / weight);
        let most = most.min(self.labels.len() * 9 / 10);
        let agrees = |&(own, &label): &(u64, &i64)| {
            *self.seen.entry(own).or_insert(label) == label && self.seen.len() < most
        };
        let rows = prints.zip(self.labels).take_while(agrees).count();
        if rows == self.labels.len() {
            self.best = Some((weight * self.seen.len(), chosen.to_vec()));
        }
        Ok(self.budget.spend(PER_VALUE.times(3 * rows + 30))?)
    }
}

fn mixed(print: u64, value: i64) -> u64 {
    (print.rotate_left(23) ^ value as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Linear forms that are constant on the losing or the drawn examples of one mode or parity, and not
/// on its others.
fn relations(columns: &[Column], labels: &[i64], budget: &Budget) -> Result<Vec<Column>, Miss> {
    let modes = columns.iter().map(|own| if own.is_mode() { own.clone() } else { own.modulo(2) });
    let mut parts = vec![Vec::from_iter(0..labels.len())];
    for mode in modes.take(4 * MOST_RELATIONS) {
        let part = |value| (0..labels.len()).filter(|&row| mode.values[row] == value).collect();
        parts.extend((0..FEW_VALUES).map(part));
    }
    let mut found: Vec<(usize, Column)> = Vec::new();
    for part in &parts {
        for label in [0, -1] {
            let class: Vec<usize> =
                part.iter().copied().filter(|&row| labels[row] == label).collect();
            if class.len() < RELATED.1 {
                continue;
            }
            budget.spend(PER_VALUE.times(RELATED.0 * columns.len().pow(2)))?;
            let rows = class.iter().copied().step_by(class.len() / RELATED.0 + 1).collect();
            let (mut echelon, mut used) = (Echelon::new(LARGE, rows), Vec::<&Column>::new());
            for column in columns {
                let Some(factors) = echelon.add(&column.values) else {
                    used.push(column);
                    continue;
                };
                let Some((own, weights)) = small_multiple(LARGE, &factors) else { continue };
                let terms = weights[1..]
                    .iter()
                    .copied()
                    .zip(used.iter().copied())
                    .filter(|term| term.0 != 0);
                let terms: Vec<_> = [(own, column)].into_iter().chain(terms).collect();
                let form = Column::weighted(&terms);
                let is_on = |row: &&usize| form.values[**row] + weights[0] == 0;
                // It must tell the class from the rest almost by itself.
                if terms.len() > 2
                    && class.iter().all(|row| is_on(&row))
                    && 4 * part.iter().filter(is_on).count() < (5 * class.len()).min(3 * part.len())
                {
                    found.push((class.len(), form));
                }
            }
        }
    }
    found.sort_by_key(|own| std::cmp::Reverse(own.0));
    let mut all: Vec<Column> = Vec::new();
    for (_, form) in found {
        if all.len() < MOST_RELATIONS && all.iter().all(|own| own.values != form.values) {
            all.push(form);
        }
    }
    Ok(all)
}
