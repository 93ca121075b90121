//! Builds a chain of cases. Each takes as many of the examples that are left as one or two plain
//! tests can single out, and on which one linear form gives the label.

use std::cmp::Reverse;

use mexer_lang::{ArithOp, Budget, Builtin, CompareOp, Expr, ExprKind, Fuel};
use rustc_hash::FxHashSet;

use super::Column;
use super::forms::fingerprints;
use crate::Miss;
use crate::echelon::{Combination, Echelon, LARGE, SPARE_ROWS};
use crate::fragment::{choice, negated};

const MOST_CASES: usize = 12;
/// A rule of this [`size`] or less seldom fits by chance.
pub(super) const SHORT: usize = 24;
/// A case takes at least one in so many of the examples that are left.
const LEAST_SHARE: u32 = 10;
/// Tests compare with numbers up to this. A larger one more often fits by chance, unless the form
/// has such weights.
const LARGEST_BOUND: i64 = 3;
/// A form is told apart at the values this near to 0, and by its remainder of this period.
const REACH: i64 = 31;
const PERIOD: i64 = 12;
/// A combination is first fitted to so many more examples than there are columns.
const FIRST_ROWS: usize = 2 * SPARE_ROWS;
/// The most plain tests for scores.
const MOST_MODES: usize = 20;
/// Of how many sizes the parity is tested, and how many columns are compared with each other.
const MOST_PARITIES: usize = 10;
const MOST_COMPARED: usize = 4;
/// So many of the first tests of a count compare it with 0 and 1.
const SMALLEST_TESTS: usize = 6;
const PER_STEP: Fuel = Fuel(3);

/// What the cases may go by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tests {
    /// Small values and parities.
    Plain,
    /// Also which of two columns is the greater. They are many more, and more often fit by chance.
    Comparisons,
}

impl Tests {
    pub const ALL: [Self; 2] = [Self::Plain, Self::Comparisons];
}

/// A condition, and the examples where it holds.
struct Test {
    expr: Expr,
    rows: Vec<u64>,
}

impl Test {
    fn new(expr: Expr, values: &[i64], holds: impl Fn(i64) -> bool) -> Self {
        let word = |chunk: &[i64]| {
            chunk.iter().rev().fold(0, |word, &value| word << 1 | u64::from(holds(value)))
        };
        Self { expr, rows: values.chunks(64).map(word).collect() }
    }

    /// Those of one column against small numbers, and of its remainders. Each has its denial beside it.
    fn of(column: &Column, moduli: &[i64]) -> Vec<Self> {
        let Column { expr, values } = column;
        let mut all = Vec::new();
        let mut add = |expr: Expr, holds: &dyn Fn(i64) -> bool| {
            all.extend([
                Self::new(expr.clone(), values, holds),
                Self::new(negated(expr), values, |own| !holds(own)),
            ]);
        };
        let least = values.iter().copied().min().unwrap_or(0).max(-LARGEST_BOUND);
        for bound in least..=LARGEST_BOUND {
            add(expr.clone().equals(bound), &|own| own == bound);
            add(expr.clone().compare(CompareOp::Le, bound), &|own| own <= bound);
        }
        for &modulus in moduli {
            (0..modulus).for_each(|rest| {
                add((expr % modulus).equals(rest), &|own| own.rem_euclid(modulus) == rest)
            });
        }
        all
    }

    /// Whether the column is even, and whether it is odd.
    fn parities(Column { expr, values }: &Column) -> [Self; 2] {
        [0, 1]
            .map(|rest| Self::new((expr % 2).equals(rest), values, |own| own.rem_euclid(2) == rest))
    }

    /// For each two of the columns, in both orders: whether the one is below the other, and whether it is not.
    fn comparisons(columns: &[&Column]) -> Vec<Self> {
        let mut all = Vec::new();
        for (a, b) in columns.iter().flat_map(|a| columns.iter().map(move |b| (a, b))) {
            let Column { values, .. } = Column::weighted(&[(1, a), (-1, b)]);
            let test = |op| a.expr.clone().compare(op, &b.expr);
            all.push(Self::new(test(CompareOp::Ge), &values, |own| own >= 0));
            all.push(Self::new(test(CompareOp::Lt), &values, |own| own < 0));
        }
        all
    }
}

/// `leaf` gives an expression for the label at some examples, if it finds one.
fn chain(
    mut tests: Vec<Test>,
    rows: usize,
    mut leaf: impl FnMut(&[usize]) -> Result<Option<Expr>, Miss>,
    budget: &Budget,
) -> Result<Option<Expr>, Miss> {
    let always = Test::new(true.into(), &vec![0; rows], |_| true);
    let (mut left, mut cases) = (always.rows.clone(), Vec::new());
    tests.insert(0, always);
    while cases.len() < MOST_CASES {
        let mut seen = FxHashSet::default();
        tests
            .iter_mut()
            .for_each(|test| test.rows.iter_mut().zip(&left).for_each(|(own, left)| *own &= left));
        tests.retain(|test| {
            test.rows.iter().any(|&word| word != 0) && seen.insert(test.rows.clone())
        });
        budget.spend(PER_STEP.times(tests.len().pow(2) * (left.len() + 10)))?;
        let both =
            |(a, b): (usize, usize)| tests[a].rows.iter().zip(&tests[b].rows).map(|(a, b)| a & b);
        let pairs = (0..tests.len())
            .flat_map(|a| (a + usize::from(a > 0)..tests.len()).map(move |b| (a, b)));
        let mut regions: Vec<_> = pairs
            .map(|pair| (Reverse(both(pair).map(u64::count_ones).sum::<u32>()), pair))
            .collect();
        regions.sort_unstable();
        seen.clear();
        let mut found = None;
        let Some(&(Reverse(all), _)) = regions.first() else { break };
        for (_, pair) in regions.into_iter().take_while(|own| LEAST_SHARE * own.0.0 >= all) {
            let region: Vec<u64> = both(pair).collect();
            if seen.insert(region.clone()) {
                budget.spend(PER_STEP.times(rows))?;
                let members: Vec<usize> =
                    (0..rows).filter(|row| region[row / 64] >> (row % 64) & 1 == 1).collect();
                if let Some(value) = leaf(&members)? {
                    found = Some((pair, region, value));
                    break;
                }
            }
        }
        let Some(((a, b), region, value)) = found else { break };

        if b == 0 {
            return Ok(Some(
                cases
                    .into_iter()
                    .rev()
                    .fold(value, |rest, (test, value)| choice(test, value, rest)),
            ));
        }
        let test = tests[b].expr.clone();
        cases.push((if a == 0 { test } else { tests[a].expr.clone().and(test) }, value));
        left.iter_mut().zip(region).for_each(|(own, taken)| *own &= !taken);
    }
    Ok(None)
}

/// A formula for the scores. Its cases go by the modes among `tested`, and by the first of the others,
/// which are sizes; or with `are_few`, by whether each of those is 0 or 1.
pub(super) fn of_values(
    columns: &[Column],
    tested: &[&Column],
    are_few: bool,
    labels: &[i64],
    kind: Tests,
    budget: &Budget,
) -> Result<Option<Expr>, Miss> {
    let mut tests: Vec<Test> =
        tested.iter().filter(|own| own.is_mode()).flat_map(|own| Test::of(own, &[])).collect();
    let sizes = tested.iter().filter(|own| !own.is_mode());
    let smallest = |own: &&Column| Test::of(own, &[]).into_iter().take(SMALLEST_TESTS);
    match (kind, are_few) {
        (Tests::Plain, true) => tests.extend(sizes.flat_map(smallest)),
        (Tests::Plain, false) => {
            tests.extend(sizes.flat_map(|own| Test::of(own, &[2])).take(MOST_MODES))
        }
        (Tests::Comparisons, _) => {
            let first: Vec<&Column> = sizes.clone().copied().take(MOST_COMPARED - 1).collect();
            tests.extend(first.iter().flat_map(smallest));
            tests.extend(sizes.take(MOST_PARITIES).flat_map(|own| Test::parities(own)));
            tests.extend(Test::comparisons(&first));
            tests.extend(Test::comparisons(&echoes(tested, labels)));
        }
    }
    // A column that follows from earlier ones at all examples does so in each case.
    budget.spend(PER_STEP.times(labels.len() * columns.len().pow(2)))?;
    let mut echelon = Echelon::new(LARGE, (0..labels.len()).collect());
    let columns = Vec::from_iter(columns.iter().filter(|own| echelon.add(&own.values).is_none()));
    let fit = |rows: &[usize]| {
        budget.spend(PER_STEP.times(2 * rows.len() * columns.len().pow(2)))?;
        let at_rows = |values: &[i64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let shown: Vec<_> = columns.iter().map(|own| at_rows(&own.values)).collect();
        Ok::<_, Miss>(Combination::find(
            &shown.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &at_rows(labels),
        ))
    };
    let leaf = |rows: &[usize]| {
        let wanted = columns.len() + FIRST_ROWS;
        let spread = rows.iter().copied().step_by((rows.len() / wanted).max(1));
        let few: Vec<usize> = spread.take(wanted).collect();
        let found = if few.len() < rows.len() && fit(&few)?.is_none() { None } else { fit(rows)? };
        Ok(found.map(|own| own.expr(|at| columns[at].expr.clone())))
    };
    chain(tests, labels.len(), leaf, budget)
}

/// A few columns of which one is the score or its opposite at most examples. The score may then be the
/// least or the greatest of them.
fn echoes<'c>(columns: &[&'c Column], labels: &[i64]) -> Vec<&'c Column> {
    let is_hit = |own: &Column, row: usize| own.values[row].abs() == labels[row].abs();
    let mut left: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] != 0).collect();
    let mut found = Vec::new();
    while found.len() < MOST_COMPARED && !left.is_empty() {
        let misses = |own: &&&Column| left.iter().filter(|&&row| !is_hit(own, row)).count();
        let Some(&best) = columns.iter().min_by_key(misses) else { break };
        left.retain(|&row| !is_hit(best, row));
        found.push(best);
    }
    if LEAST_SHARE as usize * left.len() > labels.len() { Vec::new() } else { found }
}

/// A linear form, with two marks for its value at each example: a bit for the value, and one for
/// its remainder.
struct Form {
    expr: Expr,
    marks: Vec<(u8, u8)>,
    /// The largest number that it may be compared with.
    largest: i64,
}

/// A condition that holds just at the members.
pub(super) fn of_set(
    columns: &[Column],
    members: &[bool],
    kind: Tests,
    budget: &Budget,
) -> Result<Option<Expr>, Miss> {
    // Each point counts once, so that a case is as large as what it tells.
    let mut seen = FxHashSet::default();
    let points = fingerprints(&columns.iter().collect::<Vec<_>>(), members.len());
    let mut rows: Vec<usize> = (0..members.len()).filter(|&row| seen.insert(points[row])).collect();
    mexer_input::Rng::with_seed(0).shuffle(&mut rows);
    let columns: Vec<Column> = columns.iter().map(|own| own.at(&rows)).collect();
    let members: Vec<bool> = rows.iter().map(|&row| members[row]).collect();
    let mut tests: Vec<Test> = columns.iter().flat_map(|own| Test::of(own, &[2])).collect();
    if kind == Tests::Comparisons {
        tests.extend(Test::comparisons(&Vec::from_iter(
            columns.iter().filter(|own| !own.is_mode()),
        )));
    }
    let mut forms = Vec::new();
    for weights in weightings(columns.len()) {
        budget.spend(PER_STEP.times(4 * rows.len() + 1_000))?;
        let terms: Vec<_> = weights.iter().map(|&(weight, at)| (weight, &columns[at])).collect();
        let form = Column::weighted(&terms);
        if weights.len() == 2 && weights[0].0 == 1 && weights[1].0 == 1 {
            tests.extend(Test::parities(&form));
        }
        let Column { expr, values } = form;
        let marks = values
            .iter()
            .map(|own| ((own.clamp(&-REACH, &REACH) + REACH) as u8, own.rem_euclid(PERIOD) as u8));
        let weights = expr.walk().filter_map(|node| match &node.kind {
            ExprKind::Arith(ArithOp::Mul, weight, _) => weight.as_number(),
            _ => None,
        });
        forms.push(Form {
            largest: weights.fold(LARGEST_BOUND, i64::max) + 1,
            expr,
            marks: marks.collect(),
        });
    }
    let leaf = |rows: &[usize]| {
        if rows.iter().all(|&row| members[row] == members[rows[0]]) {
            return Ok(Some(members[rows[0]].into()));
        }
        budget.spend(PER_STEP.times(12 * forms.len()))?;
        Ok(forms.iter().find_map(|form| form.separates(rows, &members)))
    };
    // The largest case that fits is often one of a few small values, where a parity would do for all.
    // So the first try goes only by parities, modes and zeros.
    let coarse = |own: &Column| match own.is_mode() {
        true => Test::of(own, &[]),
        false => Test::of(own, &[]).into_iter().take(2).chain(Test::parities(own)).collect(),
    };
    let coarse = columns.iter().filter(|_| kind == Tests::Plain).flat_map(coarse).collect();
    let mut found = Vec::from_iter(chain(coarse, rows.len(), leaf, budget)?);
    if found.iter().all(|own| size(own, &columns) > SHORT) {
        found.extend(chain(tests, rows.len(), leaf, budget)?);
    }
    Ok(found.into_iter().min_by_key(|own| size(own, &columns)))
}

/// Its nodes, with each column as one.
pub(super) fn size(expr: &Expr, columns: &[Column]) -> usize {
    let is_column = columns.iter().any(|own| own.expr == *expr);
    let parts = if is_column { Vec::new() } else { expr.children() };
    1 + parts.into_iter().map(|own| size(own, columns)).sum::<usize>()
}

/// Small weights for up to three columns, with their indices: the plainest first.
fn weightings(columns: usize) -> Vec<Vec<(i64, usize)>> {
    let mut all: Vec<Vec<(i64, usize)>> =
        (0..columns).flat_map(|at| [1, 2].map(|weight| vec![(weight, at)])).collect();
    for size in 1..3 {
        for form in all.clone().into_iter().filter(|own| own.len() == size) {
            let later = (form[size - 1].1 + 1..columns)
                .flat_map(|at| [1, -1, 2, -2].map(|weight| (weight, at)));
            all.extend(later.map(|term| [&form[..], &[term]].concat()));
        }
    }
    all.retain(|form| form.iter().any(|term| term.0.abs() == 1));
    all.sort_by_key(|form| form.iter().map(|term| term.0.abs() + 1).sum::<i64>());
    all
}

impl Form {
    /// A test of it that holds at just the members among these examples, of which some are and some are not.
    fn separates(&self, rows: &[usize], members: &[bool]) -> Option<Expr> {
        let (mut values, mut rests) = ([0u64; 2], [0u64; 2]);
        for &row in rows {
            let ((value, rest), side) = (self.marks[row], usize::from(members[row]));
            (values[side], rests[side]) = (values[side] | 1 << value, rests[side] | 1 << rest);
            if values[0] & values[1] != 0 && rests[0] & rests[1] != 0 {
                return None;
            }
        }
        let by_rests = |modulus: i64| {
            let of = |side: usize| {
                (0..modulus)
                    .filter(|&rest| {
                        (0..PERIOD).any(|own| own % modulus == rest && rests[side] >> own & 1 == 1)
                    })
                    .collect::<Vec<_>>()
            };
            let (outside, inside) = (of(0), of(1));
            let is_founded = (values[0] | values[1]).count_ones() > modulus as u32;
            (is_founded && outside.iter().all(|rest| !inside.contains(rest))).then_some(())?;
            match outside[..] {
                [only] if inside.len() > 1 => {
                    Some((&self.expr % modulus).compare(CompareOp::Ne, only))
                }
                _ => inside
                    .into_iter()
                    .map(|rest| (&self.expr % modulus).equals(rest))
                    .reduce(Expr::or),
            }
        };
        let within = || {
            self.interval(values[1], values[0])
                .or_else(|| self.interval(values[0], values[1]).map(negated))
        };
        by_rests(2).or_else(within).or_else(|| [3, 4].into_iter().find_map(by_rests))
    }

    /// The test for a half-line, a point or an interval around 0 that has the values `inside`, and
    /// none of the others.
    fn interval(&self, inside: u64, outside: u64) -> Option<Expr> {
        let (low, high) = (inside.trailing_zeros(), inside.ilog2());
        (outside & (u64::MAX << low) & (u64::MAX >> (63 - high)) == 0).then_some(())?;
        let (has_lower, has_higher) = (outside.trailing_zeros() < low, outside.ilog2() > high);
        let (own, low, high) = (self.expr.clone(), i64::from(low) - REACH, i64::from(high) - REACH);
        let (own, op, bound) = match (has_lower, has_higher) {
            (true, true) if low == high => (own, CompareOp::Eq, low),
            (true, true) if low == -high => (Builtin::Abs.call([own]), CompareOp::Le, high),
            (true, true) => return None,
            (true, false) if low == 1 => (own, CompareOp::Gt, 0),
            (true, false) => (own, CompareOp::Ge, low),
            _ if high == -1 => (own, CompareOp::Lt, 0),
            _ => (own, CompareOp::Le, high),
        };
        (bound.abs() <= self.largest).then(|| own.compare(op, bound))
    }
}
