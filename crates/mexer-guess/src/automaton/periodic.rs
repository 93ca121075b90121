//! Tables that repeat along every axis, as those of games with finitely many moves often do.
//!
//! The automaton is the product of one for each variable, which knows the value while it is small
//! and its residue afterwards. A period `p` shows in a table of side about `2p`, where folding
//! needs `p²`.

use std::ops::{ControlFlow, Range};

use mexer_automata::{Automaton, Limits, Numeration};
use mexer_lang::{Budget, Exhausted, Fuel};

use super::fold::fits;
use super::grid::{Grid, each_cell, each_row};

const MAX_TRANSITIONS: usize = 1 << 18;

/// Along one axis, the table repeats after `length` from `start` on.
#[derive(Clone, Copy)]
struct Cycle {
    start: usize,
    length: usize,
}

impl Cycle {
    fn classes(self) -> usize {
        self.start + self.length
    }

    /// The least number that acts as this one does.
    fn class(self, number: usize) -> usize {
        number.checked_sub(self.start).map_or(number, |past| self.start + past % self.length)
    }
}

/// A binary automaton from the inner part of the grid that is right on all of it.
pub(super) fn learn(grid: &Grid, budget: &Budget) -> Result<Option<Automaton>, Exhausted> {
    let mut cycles = Vec::new();
    for axis in 0..grid.sides.len() {
        let Some(cycle) = cycle(grid, axis, budget)? else { return Ok(None) };
        cycles.push(cycle);
    }
    let Some(automaton) = product(grid, &cycles) else { return Ok(None) };
    budget.spend(Fuel(10).times(grid.values.len() + (automaton.states() << cycles.len())))?;
    if !fits(&automaton, grid, budget)? {
        return Ok(None);
    }
    let minimal = automaton
        .minimise(&Limits::new(&|work| budget.spend(mexer_lang::Fuel(work)).is_err()))
        .ok();
    budget.check().map(|()| minimal)
}

/// The shortest cycle that is seen twice, and over half of the axis.
fn cycle(grid: &Grid, axis: usize, budget: &Budget) -> Result<Option<Cycle>, Exhausted> {
    if let Some(extent) = grid.extents[axis] {
        return Ok(Some(Cycle { start: extent, length: 1 }));
    }
    let side = grid.inner[axis];
    let slice = grid.inner.iter().product::<usize>() / side;
    for length in 1..=side / 2 {
        let last_change = (0..side - length).rfind(|&at| slices_differ(grid, axis, at, length));
        let start = last_change.map_or(0, |at| at + 1);
        let compared = side - length - start + 1;
        budget.spend(Fuel(40 + slice as u64).times(compared))?;
        if start + 2 * length <= side && start <= side / 2 {
            return Ok(Some(Cycle { start, length }));
        }
    }
    Ok(None)
}

/// Whether two positions that are `distance` apart on an axis, the first at `at`, differ in value.
fn slices_differ(grid: &Grid, axis: usize, at: usize, distance: usize) -> bool {
    let mut ranges: Vec<Range<usize>> = grid.inner.iter().map(|&side| 0..side).collect();
    ranges[axis] = at..at + 1;
    let shift = distance * grid.sides[axis + 1..].iter().product::<usize>();
    let differs = |cell: usize| {
        grid.values[cell] != grid.values[cell + shift]
            && grid.is_position[cell]
            && grid.is_position[cell + shift]
    };
    let visit = |mut row: Range<usize>, _: &mut [usize]| {
        if row.any(differs) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    each_row(&grid.sides, &ranges, visit).is_break()
}

/// A state for each tuple of classes; `None` when they are too many.
fn product(grid: &Grid, cycles: &[Cycle]) -> Option<Automaton> {
    let classes: Vec<usize> = cycles.iter().map(|cycle| cycle.classes()).collect();
    let (states, letters) = (classes.iter().product::<usize>(), 1 << cycles.len());
    if states * letters > MAX_TRANSITIONS {
        return None;
    }
    let state_of = |number: &dyn Fn(usize) -> usize| {
        cycles
            .iter()
            .enumerate()
            .fold(0, |state, (axis, cycle)| state * cycle.classes() + cycle.class(number(axis)))
    };
    let mut outputs = vec![0; states];
    let _: ControlFlow<()> = each_cell(&grid.sides, &grid.inner, |cell, point| {
        if grid.values[cell] != 0 {
            outputs[state_of(&|axis| point[axis])] = grid.values[cell];
        }
        ControlFlow::Continue(())
    });
    let mut table = Vec::new();
    let _: ControlFlow<()> = each_cell(&classes, &classes, |_, point| {
        let bit = |letter: usize, axis: usize| letter >> (cycles.len() - 1 - axis) & 1;
        table.extend(
            (0..letters).map(|letter| state_of(&|axis| 2 * point[axis] + bit(letter, axis)) as u32),
        );
        ControlFlow::Continue(())
    });
    Automaton::from_table(Numeration::BINARY, cycles.len(), &outputs, &table).ok()
}
