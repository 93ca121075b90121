//! The value of each component of the live cells, from those of what its moves leave.

use mexer_lang::Fuel;
use rustc_hash::FxHashMap;

use super::board::Board;
use super::diagram::State;
use super::worth::Worth;
use crate::stop::{Meter, Result, Stop, require};
use crate::term::Cell;

/// The work of passing a node of a diagram or a word of a set, and of keeping or looking up a list.
const STEP: Fuel = Fuel(4);
const LOOKUP: Fuel = Fuel(40);
const ENTRY_BYTES: usize = 120;
const LARGEST_REGION: usize = 1_000;
/// For each region of a start, so many are always tried. Past that there may be about as many as there are intervals
/// or rectangles of the sizes that are settled, which ends the search of a board that stays whole.
const FREE_REGIONS: usize = 30_000;
const REGIONS_OF_A_SIZE: usize = 4;

/// Some cells, as the bits of the words from the one at `first` on.
#[derive(Clone, Copy)]
struct Cells<'a> {
    first: usize,
    words: &'a [u64],
}

impl<'a> Cells<'a> {
    /// A key begins with `first` and the number of the words.
    fn of(key: &'a [u64]) -> Self {
        Self { first: key[0] as usize, words: &key[2..][..key[1] as usize] }
    }

    fn iter(self) -> impl Iterator<Item = Cell> + 'a {
        (self.first..).zip(self.words).flat_map(|(index, &word)| members(index, word))
    }

    fn has(self, cell: Cell) -> bool {
        let word = self.words.get((cell / 64).wrapping_sub(self.first));
        word.is_some_and(|own| own >> (cell % 64) & 1 == 1)
    }
}

fn members(index: usize, mut word: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(64 * index + bit)
    })
}

fn words(count: usize, has: impl Fn(Cell) -> bool) -> Vec<u64> {
    let mut all = vec![0; count.div_ceil(64)];
    (0..count).for_each(|cell| all[cell / 64] |= u64::from(has(cell)) << (cell % 64));
    all
}

/// The player, and the new states.
type Change = (usize, Vec<(Cell, State)>);

pub struct Search {
    board: Board,
    is_partisan: bool,
    /// The neighbours of each cell, by their words.
    around: Vec<Vec<(usize, u64)>>,
    /// For each cell, those whose states the key of its region needs: itself if it can be live in
    /// two ways, and its neighbours that can be dead in two. And the cells that have some.
    telling: Vec<Vec<Cell>>,
    has_telling: Vec<u64>,
    /// Of each cell, at the position that is being searched.
    states: Vec<State>,
    /// By the cells of a region and those states. `None` while it is being searched.
    values: FxHashMap<Box<[u64]>, Option<Worth>>,
    /// The cells of the largest region that is settled.
    largest: usize,
    /// How many regions are being searched, and how many were settled before the outermost.
    depth: usize,
    earlier: usize,
    bytes: usize,
    /// Whether the last position got its value.
    has_succeeded: bool,
    /// Room for [`sum`](Self::sum). The first two are sets of all cells, and empty between calls.
    unseen: Vec<u64>,
    seen: Vec<u64>,
    pending: Vec<Cell>,
    key: Vec<u64>,
}

impl Search {
    pub fn new(board: Board, is_partisan: bool) -> Self {
        let (count, dead) = (board.possible.len(), |cell| board.dead_states(cell).count());
        let in_words = |all: &Vec<Cell>| {
            let word = |own: &[Cell]| (own[0] / 64, own.iter().map(|cell| 1 << (cell % 64)).sum());
            all.chunk_by(|a, b| a / 64 == b / 64).map(word).collect()
        };
        let telling = Vec::from_iter((0..count).map(|cell| {
            let itself = (board.possible[cell].len() - dead(cell) > 1).then_some(cell);
            let beside = board.neighbours[cell].iter().copied().filter(|&own| dead(own) > 1);
            Vec::from_iter(itself.into_iter().chain(beside))
        }));
        Self {
            is_partisan,
            around: board.neighbours.iter().map(in_words).collect(),
            has_telling: words(count, |cell| !telling[cell].is_empty()),
            telling,
            states: Vec::new(),
            values: FxHashMap::default(),
            largest: 0,
            depth: 0,
            earlier: 0,
            has_succeeded: false,
            bytes: size_of_val(&board.code[..]),
            unseen: words(count, |_| false),
            seen: words(count, |_| false),
            pending: Vec::new(),
            key: Vec::new(),
            board,
        }
    }

    /// `None` unless the board allows for these contents.
    pub fn at(self, contents: &[i64]) -> Option<Self> {
        let states = contents.iter().enumerate().map(|(cell, &own)| self.board.state(cell, own));
        Some(Self { states: states.collect::<Option<_>>()?, ..self })
    }

    pub fn has_served(&self, contents: &[i64]) -> bool {
        let is_possible = |(cell, &own)| self.board.state(cell, own).is_some();
        self.has_succeeded && contents.iter().enumerate().all(is_possible)
    }

    pub fn is_crowded(&self) -> bool {
        let most = FREE_REGIONS + REGIONS_OF_A_SIZE * self.states.len() * self.largest;
        self.values.len() > self.earlier + most
    }

    pub fn whole(&mut self, meter: &mut Meter) -> Result<Worth> {
        meter.spend(STEP.times(3 * self.states.len()))?;
        let live = words(self.states.len(), |cell| self.board.is_live(cell, self.states[cell]));
        let value = self.sum(Cells { first: 0, words: &live }, &[], meter);
        self.has_succeeded = value.is_ok();
        value
    }

    /// Of the regions among `cells`, which were live and had no other live neighbours before some changed.
    fn sum(&mut self, cells: Cells, changed: &[(Cell, State)], meter: &mut Meter) -> Result<Worth> {
        let span = cells.first..cells.first + cells.words.len();
        self.unseen[span.clone()].copy_from_slice(cells.words);
        for &(cell, _) in changed {
            let is_dead = !self.board.is_live(cell, self.states[cell]);
            self.unseen[cell / 64] &= !(u64::from(is_dead) << (cell % 64));
        }
        let (mut total, mut open, mut work) = (Worth::default(), Vec::new(), LOOKUP);
        for index in span {
            while self.unseen[index] != 0 {
                work = work + LOOKUP + STEP.times(self.take_region(index));
                match self.values.get(&self.key[..]) {
                    Some(&Some(value)) => total = total.plus(value),
                    _ => open.push(self.key.clone()),
                }
            }
        }
        meter.spend(work)?;
        open.iter().try_fold(total, |total, key| {
            Ok(total.plus(stacker::maybe_grow(1 << 16, 1 << 22, || self.remembered(key, meter))?))
        })
    }

    /// Takes the region of the first unseen cell, which is in the word at `first`, and makes its key.
    /// Returns the steps that this took.
    fn take_region(&mut self, first: usize) -> usize {
        let Self { around, unseen, seen, pending, key, .. } = self;
        let (start, mut last, mut steps) = (unseen[first].trailing_zeros(), first, 0);
        unseen[first] ^= 1 << start;
        seen[first] = 1 << start;
        pending.push(64 * first + start as usize);
        while let Some(cell) = pending.pop() {
            steps += around[cell].len();
            for &(index, word) in &around[cell] {
                let mut new = word & unseen[index];
                unseen[index] ^= new;
                seen[index] |= new;
                while new != 0 {
                    pending.push(64 * index + new.trailing_zeros() as usize);
                    (new, last) = (new & (new - 1), last.max(index));
                }
            }
        }
        key.clear();
        key.extend([first as u64, (last + 1 - first) as u64]);
        key.extend_from_slice(&seen[first..=last]);
        let mut count = 0;
        for (index, word) in (first..).zip(&mut seen[first..=last]) {
            for cell in members(index, std::mem::take(word) & self.has_telling[index]) {
                for &own in &self.telling[cell] {
                    key.extend((count % 8 == 0).then_some(0));
                    let end = key.len() - 1;
                    key[end] |= u64::from(self.states[own]) << (count % 8 * 8);
                    count += 1;
                }
            }
        }
        steps + count + key.len()
    }

    fn remembered(&mut self, key: &[u64], meter: &mut Meter) -> Result<Worth> {
        let (cells, bytes) = (Cells::of(key), ENTRY_BYTES + size_of_val(key));
        let size = cells.words.iter().map(|own| own.count_ones() as usize).sum();
        if self.depth == 0 {
            self.earlier = self.values.len();
        }
        require(size <= LARGEST_REGION && !self.is_crowded())?;
        meter.budget.check_memory(self.bytes + bytes)?;
        // It is there already only if play has come back to it, and then it has no value.
        require(!self.values.contains_key(key))?;
        self.values.insert(key.into(), None);
        self.depth += 1;
        let value = self.region(cells, meter);
        self.depth -= 1;
        self.values.remove(key);
        self.values.insert(key.into(), Some(value?));
        (self.largest, self.bytes) = (self.largest.max(size), self.bytes + bytes);
        value
    }

    fn region(&mut self, cells: Cells, meter: &mut Meter) -> Result<Worth> {
        let (moves, mut options) = (self.moves(cells, meter)?, [Vec::new(), Vec::new()]);
        // A line of play may be long, and each position on it holds its moves.
        let held = moves.iter().map(|own| ENTRY_BYTES + size_of_val(&own.1[..])).sum::<usize>();
        self.bytes += held;
        let exchange = |states: &mut [State], changes: &mut [(Cell, State)]| {
            changes.iter_mut().for_each(|own| std::mem::swap(&mut states[own.0], &mut own.1));
        };
        let tried = moves.into_iter().try_for_each(|(player, mut changes)| {
            exchange(&mut self.states, &mut changes);
            let value = self.sum(cells, &changes, meter);
            exchange(&mut self.states, &mut changes);
            value.map(|own| options[player].push(own))
        });
        self.bytes -= held;
        tried?;
        Worth::of(&options[0], &options[usize::from(self.is_partisan)]).ok_or(Stop::Unsuited)
    }

    /// The different moves in a region.
    fn moves(&self, cells: Cells, meter: &mut Meter) -> Result<Vec<Change>> {
        let (Self { board, states, .. }, mut all, steps) = (self, Vec::new(), &mut 0);
        let mut changes = Vec::new();
        for action in cells.iter().flat_map(|cell| &board.rooted[cell]).map(|&i| &board.actions[i])
        {
            if action.guard.value(&board.code, states, steps) == 0 {
                continue;
            }
            *steps += action.writes.len();
            let writes = action.writes.iter().filter(|own| cells.has(own.0));
            let new = writes.map(|own| (own.0, own.1.value(&board.code, states, steps)));
            changes.clear();
            changes.extend(new.filter(|own| own.1 != State::MAX));
            all.push((action.player, changes.clone()));
        }
        meter.spend(STEP.times(*steps) + LOOKUP.times(8 + 2 * all.len()))?;
        all.sort_unstable();
        all.dedup();
        Ok(all)
    }
}
