//! The set of values on each line, laid out so that neighbouring cells read neighbouring words.

use std::cell::Cell;

use mexer_lang::{Exhausted, Fuel};

use crate::bits::ones;
use crate::meter::Meter;
use crate::pages;

/// How many cells are scanned together.
pub(super) const LANES: usize = 16;

/// Plane `w` holds word `w` of every line. The last plane is always empty.
pub(super) struct Planes {
    words: Vec<u64>,
    lines: usize,
    depth: usize,
    /// For each line, how many of its first words are known to be full.
    floors: Vec<u16>,
}

impl Planes {
    pub(super) fn new(lines: usize, meter: &Meter) -> Result<Self, Exhausted> {
        // An odd number of cache lines keeps the planes from competing for the same sets.
        let lines = lines.next_multiple_of(16) + 8;
        meter.budget.check_memory(lines.saturating_mul(8))?;
        let (words, floors) = (pages::zeros(lines, 8 * lines)?, pages::sparse_zeros(lines)?);
        Ok(Self { words, lines, floors, depth: 1 })
    }

    /// How many planes there are.
    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    /// Keeps an empty plane above that of a value.
    #[inline]
    pub(super) fn make_room(&mut self, value: u32, meter: &Meter) -> Result<(), Exhausted> {
        let needed = (value as usize / 64 + 2) * self.lines;
        if needed > self.words.len() {
            meter.budget.check_memory(16 * needed)?;
            let more = needed - self.words.len();
            pages::reserve(&mut self.words, more)?;
            meter.budget.charge(Fuel(2).times(more));
            self.depth = needed / self.lines;
            self.words.resize(needed, 0);
        }
        Ok(())
    }

    /// The view through which the lines are read and changed.
    #[inline(always)]
    pub(super) fn lines(&mut self) -> Lines<'_> {
        Lines {
            words: Cell::from_mut(&mut self.words[..]).as_slice_of_cells(),
            floors: Cell::from_mut(&mut self.floors[..]).as_slice_of_cells(),
            lines: self.lines,
            depth: self.depth,
        }
    }
}

/// The planes while their number stays the same.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    words: &'a [Cell<u64>],
    floors: &'a [Cell<u16>],
    lines: usize,
    pub(super) depth: usize,
}

/// A view for several threads.
pub(super) struct SharedLines<'a>(Lines<'a>);

// SAFETY: it gives access only through `get`, whose callers keep their lines apart.
unsafe impl Sync for SharedLines<'_> {}

impl<'a> SharedLines<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        Self(lines)
    }

    /// # Safety
    ///
    /// No line that one thread changes may be read or changed by another in the meantime.
    pub(super) unsafe fn get(&self) -> Lines<'a> {
        self.0
    }
}

impl Lines<'_> {
    /// Writes the mex of `length` cells from `from` on, and gives the largest. There must be room
    /// for whole blocks.
    #[inline(always)]
    pub(super) fn scan(
        &self,
        lines: &[usize],
        from: usize,
        length: usize,
        values: &mut [u32],
    ) -> u32 {
        // With a known number of lines, their places stay in registers.
        match *lines {
            [a, b] => self.scan_lines(&[a, b], from, length, values),
            [a, b, c] => self.scan_lines(&[a, b, c], from, length, values),
            _ => self.scan_lines(lines, from, length, values),
        }
    }

    #[inline(always)]
    fn scan_lines(&self, lines: &[usize], from: usize, length: usize, values: &mut [u32]) -> u32 {
        let mut largest = [0; LANES];
        for (block, values) in
            values.as_chunks_mut().0[..length.div_ceil(LANES)].iter_mut().enumerate()
        {
            *values = self.scan_block(lines, from + block * LANES, length - block * LANES);
            for lane in 0..LANES {
                largest[lane] = values[lane].max(largest[lane]);
            }
        }
        largest.into_iter().fold(0, u32::max)
    }

    /// Whether there are so few planes that reading them is quicker than keeping floors.
    #[inline]
    fn is_shallow(&self) -> bool {
        self.depth <= 6
    }

    /// How many words are full for every cell of a block, as one of its lines shows.
    #[inline(always)]
    fn floor(&self, lines: &[usize], from: usize) -> usize {
        if self.is_shallow() {
            return 0;
        }
        let mut highest = [0; LANES];
        for &line in lines {
            let floors = &self.floors[line + from..][..LANES];
            for lane in 0..LANES {
                highest[lane] = floors[lane].get().max(highest[lane]);
            }
        }
        highest.into_iter().fold(u16::MAX, u16::min).into()
    }

    #[cold]
    fn raise_floor(self, line: usize) {
        let column = self.words[line..].iter().step_by(self.lines).take(u16::MAX.into());
        let is_full = |word: &&Cell<u64>| word.get() == !0;
        self.floors[line]
            .update(|old| old + column.skip(old.into()).take_while(is_full).count() as u16);
    }

    #[inline(always)]
    fn scan_block(&self, lines: &[usize], from: usize, live: usize) -> [u32; LANES] {
        let mut first = self.floor(lines, from);
        let mut plane = &self.words[first * self.lines + from..];
        let mut union = union_of(plane, lines);
        while union.into_iter().fold(!0, |all, word| all & word) == !0 {
            (first, plane) = (first + 1, &plane[self.lines..]);
            union = union_of(plane, lines);
        }
        // For each cell, the first word that is not full, and how many are.
        let (mut found, mut full) = ([0_u64; LANES], [first as u64; LANES]);
        found.copy_from_slice(&LIVE[LANES - live.min(LANES)..][..LANES]);
        loop {
            let mut pending = false;
            for lane in 0..LANES {
                found[lane] = if found[lane] == !0 { union[lane] } else { found[lane] };
                full[lane] = full[lane].wrapping_add(u64::from(found[lane] == !0));
                pending |= found[lane] == !0;
            }
            if !pending {
                break;
            }
            plane = &plane[self.lines..];
            union = union_of(plane, lines);
        }
        let mut values = [0; LANES];
        for lane in 0..LANES {
            values[lane] = (full[lane] << 6 | u64::from(found[lane].trailing_ones())) as u32;
        }
        values
    }

    /// Enters the values of neighbouring cells on their lines in each direction.
    #[inline(always)]
    pub(super) fn enter(&self, lines: impl Iterator<Item = usize> + Clone, values: &[u32]) {
        let (blocks, _) = values[..if self.is_shallow() { values.len() } else { 0 }].as_chunks();
        for (block, values) in blocks.iter().enumerate() {
            self.enter_block(
                lines.clone().map(
                    #[inline(always)]
                    |line| line + block * LANES,
                ),
                values,
            );
        }
        let done = blocks.len() * LANES;
        for line in lines {
            self.change(line + done, &values[done..], true);
        }
    }

    /// With few planes, a vector store to each that a block meets beats a store for each cell.
    #[inline(always)]
    fn enter_block(&self, lines: impl Iterator<Item = usize> + Clone, values: &[u32; LANES]) {
        let mut met = 0_u32;
        for value in values {
            met |= 1_u32.wrapping_shl(value / 64);
        }
        for plane in ones(met.into()) {
            let mut bits = [0_u64; LANES];
            for lane in 0..LANES {
                let place = u64::from(values[lane]).wrapping_sub(64 * plane as u64);
                bits[lane] = if place < 64 { 1 << place } else { 0 };
            }
            for line in lines.clone() {
                let words = &self.words[plane * self.lines + line..][..LANES];
                for lane in 0..LANES {
                    words[lane].set(words[lane].get() | bits[lane]);
                }
            }
        }
    }

    /// Enters a value on each line from `line` on, or takes off the only one there.
    #[inline(always)]
    pub(super) fn change(&self, line: usize, values: &[u32], enters: bool) {
        let keeps_floors = !self.is_shallow();
        let (words, lines) = (&self.words[line..], self.lines);
        for (lane, &value) in values.iter().enumerate() {
            let word = &words[(value as usize / 64).wrapping_mul(lines).wrapping_add(lane)];
            word.set(if enters { word.get() | 1 << (value % 64) } else { 0 });
            if keeps_floors && word.get() == !0 {
                self.raise_floor(line + lane);
            }
        }
    }
}

/// For each cell of a block, what its lines hold together in one plane.
#[inline(always)]
fn union_of(plane: &[Cell<u64>], lines: &[usize]) -> [u64; LANES] {
    let mut union = [0; LANES];
    for &line in lines {
        let words = &plane[line..][..LANES];
        for lane in 0..LANES {
            union[lane] |= words[lane].get();
        }
    }
    union
}

/// Any `LANES` words of this begin with as many full words as a block has cells.
const LIVE: [u64; 2 * LANES] = {
    let (mut words, mut lane) = ([0; 2 * LANES], 0);
    while lane < LANES {
        words[lane] = !0;
        lane += 1;
    }
    words
};
