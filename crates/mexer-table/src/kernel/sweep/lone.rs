//! One heap with one range of moves, such as "take up to half".
//!
//! With no other move to merge and no cell to wait for, a count of each value in the range is all
//! that must be kept.

use std::ops::Range;

use mexer_lang::{Exhausted, Fuel};

use super::Plan;
use crate::compiled::Halt;
use crate::kernel::job::Job;
use crate::meter::Meter;
use crate::pages;

/// The work of a step: a heap, or a value that enters or leaves the range.
const STEP: Fuel = Fuel(8);
/// The ranges of so many heaps are worked out together, one bound at a time.
const BLOCK: usize = 128;

/// A multiset of values that knows its mex.
struct Counts {
    counts: Vec<u32>,
    /// A bit for each value that is present; then, twice, a bit for each full word of the last.
    levels: [Vec<u64>; 3],
    /// All smaller values are present. It is often the mex, which spares the way down the levels.
    floor: u32,
}

impl Counts {
    fn new(bound: usize) -> Result<Self, Exhausted> {
        let level = |depth: usize| vec![0; (bound >> (6 * depth + 6)) + 1];
        Ok(Self {
            counts: pages::sparse_zeros(bound)?,
            levels: std::array::from_fn(level),
            floor: 0,
        })
    }

    #[inline(always)]
    fn add(&mut self, value: u32) {
        let mut place = value as usize;
        self.counts[place] += 1;
        for level in &mut self.levels {
            let word = &mut level[place / 64];
            *word |= 1 << (place % 64);
            if *word != !0 {
                break;
            }
            place /= 64;
        }
    }

    #[inline(always)]
    fn remove(&mut self, value: u32) {
        let mut place = value as usize;
        self.counts[place] -= 1;
        if self.counts[place] == 0 {
            self.floor = self.floor.min(value);
            for level in &mut self.levels {
                level[place / 64] &= !(1 << (place % 64));
                place /= 64;
            }
        }
    }

    /// Moves from the `held` places of `values` to the `wanted` ones. Growing first keeps every
    /// count from going below 0, even if the two do not meet.
    #[inline(always)]
    fn slide(&mut self, values: &[u32], held: &mut Range<usize>, wanted: Range<usize>) {
        while held.end < wanted.end {
            self.add(values[held.end]);
            held.end += 1;
        }
        while held.start > wanted.start {
            held.start -= 1;
            self.add(values[held.start]);
        }
        while held.start < wanted.start {
            self.remove(values[held.start]);
            held.start += 1;
        }
        while held.end > wanted.end {
            held.end -= 1;
            self.remove(values[held.end]);
        }
    }

    #[inline(always)]
    fn mex(&mut self) -> u32 {
        if self.counts[self.floor as usize] > 0 {
            self.floor = self.first_absent();
        }
        self.floor
    }

    #[inline(always)]
    fn first_absent(&self) -> u32 {
        let top = self.levels[2].iter().take_while(|&&word| word == !0).count();
        let lower =
            |place: usize, level: &Vec<u64>| 64 * place + level[place].trailing_ones() as usize;
        self.levels.iter().rev().fold(top, lower) as u32
    }
}

/// The Grundy value of each heap. Fails with [`Halt::Unfit`] if the game has another shape.
#[inline(never)]
pub(super) fn values(job: &Job, plan: &Plan) -> Result<Vec<u32>, Halt> {
    let size = job.grid.cells;
    let is_plain = !job.outcomes && !plan.runs_program && size < u32::MAX as usize;
    let ([walk], 1, true) = (&plan.walks[..], job.dimension(), is_plain) else {
        return Err(Halt::Unfit);
    };
    let (step @ (1 | -1), true) = (walk.direction[0], walk.is_ray && walk.nest.is_single()) else {
        return Err(Halt::Unfit);
    };
    job.budget.check_memory(size.saturating_mul(8))?;
    let (mut values, mut counts) = (pages::zeros(0, size)?, Counts::new(size + 1)?);
    let (mut held, mut meter) = (0..0, Meter::new(job.budget, STEP));
    let [mut firsts, mut lengths] = [[0; BLOCK]; 2];
    for from in (0..size).step_by(BLOCK) {
        job.options.vectorized(
            #[inline(always)]
            || walk.nest.starts_along(from as i64, &walk.results[0], [&mut firsts, &mut lengths]),
        );
        for ((heap, &first), &length) in (from..size).zip(&firsts).zip(&lengths) {
            let length = length as usize;
            if length == 0 {
                meter.spend(1)?;
                values.push(0);
                continue;
            }
            let low = if step == 1 { first } else { first + 1 - length as i64 };
            if low < 0 || low as usize + length > heap {
                return Err(Halt::Unfit);
            }
            let wanted = low as usize..low as usize + length;
            let changes = wanted.start.abs_diff(held.start) + wanted.end.abs_diff(held.end);
            meter.spend(1 + changes as u64)?;
            counts.slide(&values, &mut held, wanted);
            values.push(counts.mex());
        }
    }
    Ok(values)
}
