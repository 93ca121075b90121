//! Fits of an inequality between two kept terms. No hash respects order, so pairs are tried one by
//! one on a few rows: the further down the list one term is, the cheaper the other must be.

use super::pairs::{difference, offset_cost, shifted};
use super::{Sides, most_informative};
use crate::search::bank::{Entry, Role};
use crate::search::leaves::Priced;
use crate::search::mask::Mask;
use crate::search::simd::vectorized;
use crate::search::term::Relation;

/// How many rows of each side a pair is tried on at first.
const PROBES: usize = 16;
/// How many terms the last one is paired with.
const PARTNERS: usize = 8;
/// How many pairs are checked on all rows.
const CHECKED: usize = 400;
/// The largest `c` in `a <= b + c`.
const LARGEST_OFFSET: i32 = 3;

type Probed = [i32; PROBES];

fn probe(entries: &[&Entry], side: Mask) -> Vec<Probed> {
    let rows: Vec<usize> = side.rows().take(PROBES).collect();
    let rows: [usize; PROBES] = std::array::from_fn(|at| rows[at % rows.len()]);
    let narrow = |value: i64| value.clamp(-(1 << 29), 1 << 29) as i32;
    entries.iter().map(|entry| rows.map(|row| narrow(entry.values[row]))).collect()
}

/// On how many of the rows outside `a - b` is above its largest value inside, if that is small.
#[inline(always)]
fn excess(inside: [&Probed; 2], outside: [&Probed; 2]) -> usize {
    let gap = |[a, b]: [&Probed; 2], at: usize| a[at].wrapping_sub(b[at]);
    let most = (0..PROBES).fold(i32::MIN, |most, at| most.max(gap(inside, at)));
    if most > LARGEST_OFFSET {
        return 0;
    }
    let most = most.max(-1);
    (0..PROBES).map(|at| usize::from(gap(outside, at) > most)).sum()
}

/// `a <= b + c` on all rows inside, and on few outside.
pub(super) fn inequalities(entries: &[Entry], sides: Sides) -> Vec<Priced> {
    let entries: Vec<&Entry> =
        entries.iter().filter(|entry| entry.role != Role::Constant).collect();
    let (inside, outside) = (probe(&entries, sides.inside), probe(&entries, sides.outside));
    let mut pairs = Vec::new();
    vectorized(
        #[inline(always)]
        || {
            for late in 1..entries.len() {
                for early in 0..late.min(PARTNERS * entries.len() / late) {
                    for (a, b) in [(early, late), (late, early)] {
                        let excess = excess([&inside[a], &inside[b]], [&outside[a], &outside[b]]);
                        if 8 * excess >= 5 * PROBES {
                            let rank =
                                entries[a].cost + entries[b].cost + 3 * (PROBES - excess) as u32;
                            pairs.push((rank, a, b));
                        }
                    }
                }
            }
        },
    );
    pairs.sort_unstable();
    let checked = pairs
        .iter()
        .take(CHECKED)
        .filter_map(|&(_, a, b)| inequality(entries[a], entries[b], sides));
    most_informative(checked.collect(), sides)
}

/// The tightest inequality that holds inside, with the number of rows outside that it rules out.
fn inequality(a: &Entry, b: &Entry, sides: Sides) -> Option<(Priced, usize)> {
    let small = |row| difference(a, b, row).filter(|&gap| gap <= LARGEST_OFFSET.into());
    let most = sides.inside.rows().try_fold(i64::MIN, |most, row| Some(most.max(small(row)?)))?;
    let above =
        sides.outside.rows().filter_map(|row| difference(a, b, row)).filter(|&gap| gap > most);
    let (ruled_out, least) =
        above.fold((0, i64::MAX), |(count, least), gap| (count + 1, least.min(gap)));
    let offset = 0.clamp(most, least - 1);
    // `a < b` is as short as `a <= b`.
    let cost = a.cost + b.cost + 2 + offset_cost(if offset < 0 { offset + 1 } else { offset });
    Some(((a.term.compare(Relation::AtMost, shifted(&b.term, offset)), cost), ruled_out))
}
