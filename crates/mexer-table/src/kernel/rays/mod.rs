//! Games whose moves are all rays or fixed offsets, such as Nim, Wythoff's game and Alice&Brown.
//!
//! Each line keeps the set of values seen on it so far, and a cell's value is the first one that
//! none of its lines has. That costs a word for every 64 values and each direction, and a vector
//! does it for several cells at once. For outcomes a line is one bit, and a word is 64 cells.

mod backlog;
mod batch;
mod layout;
mod planes;
mod shape;

use mexer_lang::{Exhausted, Fuel};

use super::job::{Job, Options};
use crate::bits::{Bits, low_bits, ones};
use crate::compiled::Halt;
use crate::dense::Collector;
use crate::meter::Meter;
use crate::{Method, threads};
use backlog::Backlog;
use batch::Batch;
use layout::{Feed, Layout};
use planes::Planes;

/// A box with fewer cells is filled on one thread.
const FEWEST_SHARED: usize = 1 << 18;
/// The fuel for finding the lines of a row.
const ROW: usize = 50;

pub(super) fn run(job: &Job, collector: &mut Collector) -> Result<Method, Halt> {
    let rays = shape::rays(job).ok_or(Halt::Unfit)?;
    let layout = Layout::new(job, &rays).ok_or(Halt::Unfit)?;
    // Lines that are hardly longer than a cell are not worth their memory.
    if layout.lines / (4 * rays.len()) > job.grid.cells.max(1 << 12) {
        return Err(Halt::Unfit);
    }
    let mut meter = Meter::new(job.budget, Fuel(1));
    if job.outcomes {
        outcomes(&layout, &mut meter, collector)?;
    } else {
        // One thread enters the values that are held back, so their lines would move between cores.
        let is_shared = job.grid.cells >= FEWEST_SHARED && !layout.defers();
        let threads = if is_shared { threads::count(job.budget) } else { 1 };
        let mut fill = || values(&layout, job.options, threads, &mut meter, collector);
        // From inside the pool, sharing out a batch wakes no thread.
        if threads > 1 { rayon::scope(|_| fill()) } else { fill() }?;
    }
    Ok(Method::Rays)
}

fn outcomes(
    layout: &Layout,
    meter: &mut Meter,
    collector: &mut Collector,
) -> Result<(), Exhausted> {
    meter.budget.check_memory(layout.lines / 8)?;
    let mut has_losing = Bits::new(layout.lines)?;
    let (mut backlog, mut losing) = (Backlog::new(&layout.feeds), Vec::new());
    let mut winning = Vec::new();
    let defers = layout.defers();
    layout.for_each_row(
        #[inline(always)]
        |row| {
            while defers && let Some(change) = backlog.next_due(row.level) {
                for line in change.items.iter().map(|&cell| change.line + cell as usize) {
                    if change.enters { has_losing.insert(line) } else { has_losing.remove(line) }
                }
            }
            losing.clear();
            winning.clear();
            winning.resize(row.length.div_ceil(64), 0);
            for &line in row.lines {
                has_losing.add_stretch(line, &mut winning);
            }
            for (from, word) in (0..).step_by(64).zip(&winning).filter(|&(_, &word)| word != !0) {
                losing.extend(
                    ones(!word & low_bits(row.length - from)).map(|bit| (from + bit) as u32),
                );
            }
            collector.cover(row.wanted);
            for cell in losing.iter().map(|&cell| cell as usize) {
                Feed::prompt_lines(&layout.feeds, row.lines)
                    .for_each(|line| has_losing.insert(line + cell));
                if (row.skipped..row.skipped + row.wanted.length).contains(&cell) {
                    collector.put(row.wanted.index(cell - row.skipped), 0);
                }
            }
            if defers {
                backlog.defer(&row, &losing, meter)?;
            }
            meter.spend((ROW + winning.len() * row.lines.len() + 8 * losing.len()) as u64)
        },
    )
}

fn values(
    layout: &Layout,
    options: Options,
    threads: usize,
    meter: &mut Meter,
    collector: &mut Collector,
) -> Result<(), Exhausted> {
    let (mut planes, mut backlog) =
        (Planes::new(layout.lines, meter)?, Backlog::new(&layout.feeds));
    let (mut batch, mut largest) = (Batch::new(&layout.feeds), 0);
    let mut settle = |batch: &mut Batch| {
        // No move joins two cells of a batch, so none of its values is larger.
        planes.make_room(largest + 1, meter)?;
        let lines = planes.lines();
        while let Some(change) = backlog.next_due(batch.level) {
            lines.change(change.line, &change.items, change.enters);
        }
        largest = batch.settle(lines, threads, options).max(largest);
        for (row, values) in batch.rows() {
            backlog.defer(&row, values, meter)?;
            options.vectorized(
                #[inline(always)]
                || collector.fill(row.wanted, &values[row.skipped..][..row.wanted.length]),
            );
            meter.spend((ROW + row.length * (5 + planes.depth() / 8)) as u64)?;
        }
        batch.clear();
        Ok(())
    };
    layout.for_each_row(
        #[inline(always)]
        |row| {
            if !batch.has_room_for(&row) {
                settle(&mut batch)?;
            }
            batch.push(&row);
            Ok(())
        },
    )?;
    settle(&mut batch)
}
