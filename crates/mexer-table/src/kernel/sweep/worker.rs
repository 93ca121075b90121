//! Settles cells one by one, each after the cells that it needs.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use mexer_lang::Outcome;

use super::window::{Window, Windows};
use super::{HOLE, NOT_VALUES, Pass, Stop, UNKNOWN, Walk, ZERO};
use crate::bits::{Bits, Run, ones};
use crate::codes::of_outcome;
use crate::compiled::{Halt, Machine};
use crate::dense::Grid;
use crate::linear::{MOST_VARIABLES, Point, WIDTH};
use crate::pages;

/// A shorter run is read directly.
const SHORTEST_WINDOW: usize = 12;
/// How many rounds of a native loop make a step.
#[cfg(feature = "jit")]
const NATIVE_ROUNDS: u64 = 8;

/// The codes that the moves of the current cell lead to, apart from those in windows.
pub(super) struct Marks {
    /// The stamp of the last cell that saw each code. Larger codes share the last entry.
    pub(super) seen: Vec<u32>,
    pub(super) stamp: u32,
    /// The cells that wait to be settled, the next one last.
    pending: Vec<usize>,
}

impl Marks {
    #[inline]
    fn begin(&mut self) {
        if self.stamp == u32::MAX {
            self.seen.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    fn mark(&mut self, code: u32) {
        let last = self.seen.len() - 1;
        self.seen[last.min(code as usize)] = self.stamp;
    }

    #[inline]
    pub(super) fn has(&self, code: u32) -> bool {
        self.seen.get(code as usize) == Some(&self.stamp)
    }

    #[inline]
    fn read_run(&mut self, cells: &[AtomicU32], run: Run, stop_at: u32) {
        let (stamp, last) = (self.stamp, self.seen.len() - 1);
        for index in run.indices() {
            let code = cells[index].load(Relaxed);
            self.seen[last.min(code as usize)] = stamp;
            if code == UNKNOWN {
                self.pending.push(index);
            } else if code == stop_at {
                break;
            }
        }
    }
}

/// One thread's share of a pass.
pub(super) struct Worker<'a> {
    pass: &'a Pass<'a>,
    machine: Machine,
    marks: Marks,
    /// For each walk that has them.
    windows: Vec<Option<Windows>>,
    /// The walks whose current window belongs to the current cell.
    active: Vec<usize>,
    /// The cells that have had to wait. Needing one that still does shows a cycle.
    waited: Bits,
    point: Point,
}

impl<'a> Worker<'a> {
    pub(super) fn new(pass: &'a Pass<'a>) -> Result<Self, Stop> {
        let windows =
            |walk: &Walk| walk.is_ray.then(|| Windows::new(pass.grid, &walk.direction))?;
        // The windows of a ray take less room than the cells.
        pages::probe(
            4 * pass.grid.cells * pass.plan.walks.iter().any(|walk| walk.is_ray) as usize,
        )?;
        Ok(Self {
            pass,
            machine: pass.plan.program.machine(pass.job.budget),
            marks: Marks { seen: vec![0; 256], stamp: 0, pending: Vec::new() },
            windows: pass.plan.walks.iter().map(windows).collect(),
            active: Vec::new(),
            waited: Bits::new(pass.grid.cells)?,
            point: [0; WIDTH],
        })
    }

    /// Settles the row of the requested box that begins at this index of it.
    pub(super) fn row(&mut self, start: usize) -> Result<(), Stop> {
        let Pass { job, grid, cells, .. } = *self.pass;
        let mut cell = [0; MOST_VARIABLES];
        job.grid.locate(start, &mut cell);
        self.point[..MOST_VARIABLES].copy_from_slice(&cell);
        for (index, n) in (grid.offset(&cell) as usize..).zip(0..job.grid.row_length()) {
            if cells[index].load(Relaxed) == UNKNOWN {
                self.point[job.dimension() - 1] = n as i64;
                if !self.try_cell(index)? {
                    self.settle_pending(index)?;
                    self.point[..MOST_VARIABLES].copy_from_slice(&cell);
                }
            }
        }
        self.check_memory()
    }

    fn check_memory(&mut self) -> Result<(), Stop> {
        let windows: usize = self.windows.iter().flatten().map(|windows| windows.bytes).sum();
        let own = windows + 8 * self.marks.pending.len();
        self.machine.meter.hold(own)?;
        Ok(self.pass.job.budget.check_memory(4 * self.pass.grid.cells + own * self.pass.threads)?)
    }

    /// Settles what a cell waits for, and then the cell.
    #[cold]
    fn settle_pending(&mut self, root: usize) -> Result<(), Stop> {
        let (mut waiting, mut height) = (Some(root), 0);
        self.marks.pending.insert(0, root);
        loop {
            if let Some(index) = waiting {
                self.waited.insert(index);
                let needed = &mut self.marks.pending[height + 1..];
                if needed.iter().any(|&index| self.waited.contains(index)) {
                    return Err(Halt::Unfit.into());
                }
                needed.sort_unstable_by(|a, b| b.cmp(a));
                self.check_memory()?;
            } else {
                self.marks.pending.truncate(height);
            }
            let Some(&index) = self.marks.pending.last() else { return Ok(()) };
            height = self.marks.pending.len() - 1;
            self.pass.grid.locate(index, &mut self.point);
            let settled =
                self.pass.cells[index].load(Relaxed) != UNKNOWN || self.try_cell(index)?;
            waiting = (!settled).then_some(index);
        }
    }

    /// Settles the cell at `self.point`, or adds cells that it needs to the pending ones.
    #[inline(always)]
    fn try_cell(&mut self, index: usize) -> Result<bool, Stop> {
        let code = self.code()?;
        code.inspect(|&code| self.pass.cells[index].store(code, Relaxed));
        Ok(code.is_some())
    }

    #[inline(always)]
    fn code(&mut self) -> Result<Option<u32>, Stop> {
        let Pass { job, plan, .. } = *self.pass;
        self.machine.meter.spend(1)?;
        if plan.runs_program {
            plan.program.load_numbers(&mut self.machine, &self.point[..job.dimension()]);
            if !plan.program.is_position(&mut self.machine)? {
                return Ok(Some(HOLE));
            } else if let Some(outcome) = plan.program.ending(&mut self.machine)? {
                return Ok(of_outcome(outcome));
            }
        }
        let height = self.marks.pending.len();
        loop {
            self.read_moves()?;
            if job.outcomes && self.has(ZERO) {
                self.marks.pending.truncate(height);
                return Ok(of_outcome(Outcome::Win));
            } else if self.marks.pending.len() > height {
                return Ok(None);
            } else if job.outcomes {
                return Ok(of_outcome(if self.has(ZERO + 1) {
                    Outcome::Lose
                } else {
                    job.rules.stuck()
                }));
            }
            match self.first_free_code() {
                code if code + 1 < self.marks.seen.len() => return Ok(Some(code as u32)),
                code => self.marks.seen.resize(2 * code + 2, 0),
            }
        }
    }

    fn active_windows(&self) -> impl Iterator<Item = &Window> {
        self.active.iter().filter_map(|&walk| self.windows[walk].as_ref()).map(Windows::current)
    }

    #[inline]
    fn has(&self, code: u32) -> bool {
        self.marks.has(code) || self.active_windows().any(|window| window.word(0) >> code & 1 == 1)
    }

    #[inline(always)]
    fn first_free_code(&self) -> usize {
        let mut group = self.active_windows().map(Window::full_groups).max().unwrap_or(0);
        loop {
            let full = self.active_windows().fold(0, |all, window| all | window.full_words(group));
            for word in ones(!full).map(|bit| 64 * group + bit) {
                let taken = if word == 0 { NOT_VALUES } else { 0 };
                let taken =
                    self.active_windows().fold(taken, |all, window| all | window.word(word));
                let mut codes = ones(!taken).map(|bit| 64 * word + bit);
                if let Some(code) = codes.find(|&code| !self.marks.has(code as u32)) {
                    return code;
                }
            }
            group += 1;
        }
    }

    /// Reads the codes of all moves, or of enough to show a win if only outcomes count.
    #[inline(always)]
    fn read_moves(&mut self) -> Result<(), Stop> {
        let Pass { job, plan, .. } = *self.pass;
        self.marks.begin();
        self.active.clear();
        for (index, walk) in plan.walks.iter().enumerate() {
            self.read_walk(index, walk)?;
            if job.outcomes && self.has(ZERO) {
                return Ok(());
            }
        }
        if plan.shapeless.is_empty() {
            return Ok(());
        }
        #[cfg(feature = "jit")]
        if let Some(native) = self.pass.native {
            self.machine.meter.spend(native.most_steps / NATIVE_ROUNDS)?;
            if native.read_moves(&self.point, self.pass.cells, &mut self.marks) {
                return Ok(());
            }
        }
        self.read_shapeless()
    }

    #[inline(always)]
    fn read_walk(&mut self, index: usize, walk: &Walk) -> Result<(), Stop> {
        let Self { pass, machine, marks, windows, active, point, .. } = self;
        let Pass { job, grid, cells, .. } = **pass;
        let (stride, stop_at) = (pass.strides[index], if job.outcomes { ZERO } else { UNKNOWN });
        let stopped = walk.nest.for_each_run(
            point,
            #[inline(always)]
            |point, length| {
                machine.meter.spend(1).map_err(|reason| Some(reason.into()))?;
                let Some(further) = length.checked_sub(1) else { return Ok(()) };
                let mut first = [0; MOST_VARIABLES];
                for (axis, (form, step)) in walk.results.iter().zip(&walk.direction).enumerate() {
                    first[axis] = form.at(point);
                    check_inside(grid, axis, first[axis] + further as i64 * step.max(&0))?;
                }
                let length = if walk.is_still { 1 } else { length };
                let run = Run { start: grid.offset(&first) as usize, stride, length };
                let read = match &mut windows[index] {
                    Some(windows) if length >= SHORTEST_WINDOW && active.last() != Some(&index) => {
                        let (read, needed) =
                            windows.cover(&first, run, |index| cells[index].load(Relaxed));
                        match needed {
                            None => active.push(index),
                            Some(needed) => marks.pending.push(needed),
                        }
                        read
                    }
                    _ => {
                        marks.read_run(cells, run, stop_at);
                        length
                    }
                };
                machine.meter.spend(read as u64 / 16).map_err(|reason| Some(reason.into()))?;
                if job.outcomes && marks.has(ZERO) { Err(None) } else { Ok(()) }
            },
        );
        stopped.or_else(|stop| stop.map_or(Ok(()), Err))
    }

    fn read_shapeless(&mut self) -> Result<(), Stop> {
        let Self { pass, machine, marks, point, .. } = self;
        let Pass { job, plan, grid, cells, .. } = **pass;
        let params = job.rules.param_count;
        let (base, mut outside) = (grid.offset(&point[..params]) as usize, Ok(()));
        plan.program.for_each_move(machine, |machine| {
            let mut sum = Some(0);
            for part in machine.parts.chunks(job.dimension() - params) {
                let mut index = base;
                for (axis, &n) in (params..).zip(part) {
                    outside = check_inside(grid, axis, n);
                    if outside.is_err() {
                        return false;
                    }
                    index += n as usize * grid.strides[axis];
                }
                let value = cells[index].load(Relaxed).checked_sub(ZERO);
                if value.is_none()
                    && let Err(reason) = pages::push(&mut marks.pending, index)
                {
                    outside = Err(reason.into());
                    return false;
                }
                sum = sum.zip(value).map(|(sum, value)| sum ^ value);
            }
            sum.inspect(|sum| marks.mark(ZERO + sum));
            !(job.outcomes && sum == Some(0)) && marks.pending.len() < 4 * grid.cells + (1 << 24)
        })?;
        if marks.pending.len() >= 4 * grid.cells + (1 << 24) {
            Err(Halt::Unfit.into())
        } else {
            outside
        }
    }
}

#[inline]
fn check_inside(grid: &Grid, axis: usize, n: i64) -> Result<(), Stop> {
    if (n as usize) < grid.sizes[axis] {
        Ok(())
    } else {
        Err(Stop::Outside { axis, n: n as usize })
    }
}
