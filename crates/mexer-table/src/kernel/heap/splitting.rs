//! Heaps that split, by the rare-values method of Berlekamp, Conway and Guy.
//!
//! In most such games a parity of some bits sorts the values into common and rare ones, such that
//! two common values make a rare one. A common value can then come only from a cut with a rare
//! part, of which there are few; a rare one is nearly always found after a few well-chosen cuts.
//! Each cut is tried for a block of heaps at once, and only when one of them needs it.

use mexer_lang::{Exhausted, Fuel};

use super::census::Census;
use super::sets::{BLOCK, Block, Sets, WORDS};
use super::shape::{Cut, Shape};
use crate::compiled::Halt;
use crate::kernel::job::Job;
use crate::meter::Meter;
use crate::repetition::lasting_period;

/// Up to here every cut of each heap is tried.
const SMALL: usize = 3 * BLOCK;
const MOST_VALUES: usize = 1 << 13;
/// How many parts are tried between two looks at the heap in hand.
const BATCH: usize = 32;
/// The fuel for a heap, for a heap in a review, for a batch, and for a look at the near cuts.
const HEAP: u64 = 60;
const REVIEW: u64 = 10;
const TRIAL: u64 = 100;
const NEAR: u64 = 30;

/// The parts that one kind of cut can cut off from the heaps of the current block.
struct Parts {
    cut: Cut,
    /// What the block's first heap leaves in all.
    total: usize,
    /// The rare ones that suit every heap and leave a heap before the block.
    rare: Vec<usize>,
    /// The other rare ones, which are tried heap by heap.
    awkward: Vec<usize>,
    /// All from `BLOCK` up to this suit every heap.
    end: usize,
}

impl Parts {
    /// `None` while the heaps from `start` on are too small to be searched by value.
    fn new(cut: Cut, start: usize, rare: &[usize]) -> Option<Self> {
        (start >= cut.removed + cut.gap + SMALL && cut.least < BLOCK).then_some(())?;
        let total = start - cut.removed;
        let middle = total - cut.gap..total + BLOCK + cut.gap;
        let suits = |&&part: &&usize| {
            part + BLOCK <= total && (cut.gap == 0 || !middle.contains(&(2 * part)))
        };
        let (rare, awkward) = rare.iter().partition(suits);
        Some(Self { cut, total, rare, awkward, end: (total - cut.gap) / 2 })
    }
}

/// The lists of parts that a search goes through.
#[derive(Clone, Copy)]
enum Source {
    Rare,
    Promising,
    All,
}

/// How far the search for one value has got in the current block.
#[derive(Clone, Copy, Default)]
struct Search {
    /// The heaps of the block that are known to reach it.
    reached: Block,
    /// How many parts of each source have been tried, with every cut.
    tried: [usize; 3],
}

struct Heaps<'a> {
    shape: &'a Shape,
    sets: Sets,
    /// The values of the first `BLOCK` heaps, last first.
    head: [u16; BLOCK],
    census: Census,
    /// The rare heaps from `BLOCK` on.
    rare: Vec<usize>,
    /// The first heap of the current block, and its cuts: those searched by value and the others.
    start: usize,
    large: Vec<Parts>,
    small: Vec<Cut>,
    searches: Vec<Search>,
    /// For each value, the last heap that reached it directly.
    seen: Vec<usize>,
    meter: Meter,
}

/// The values of all heaps in the job's box.
pub(super) fn run(job: &Job, shape: &Shape, prefix: &[u32]) -> Result<Vec<u16>, Halt> {
    let size = job.grid.cells;
    job.budget.check_memory(size.saturating_mul(6))?;
    let mut heaps = Heaps::new(job, shape)?;
    prefix.iter().try_for_each(|&value| heaps.push(value as usize))?;
    let mut review = SMALL;
    while heaps.sets.values.len() < size {
        if heaps.sets.values.len() >= review {
            heaps.meter.spend(REVIEW * heaps.sets.values.len() as u64)?;
            if let Some(period) = heaps.period()? {
                let values = &mut heaps.sets.values;
                while values.len() < size {
                    let from = values.len() - period;
                    values.extend_from_within(from..(from + period).min(size - period));
                    heaps.meter.spend(4 + period as u64 / 4)?;
                }
                break;
            }
            heaps.take_census();
            review += review / 4;
        }
        job.options.vectorized(
            #[inline(always)]
            || heaps.extend(size),
        )?;
    }
    Ok(heaps.sets.values)
}

impl<'a> Heaps<'a> {
    fn new(job: &Job, shape: &'a Shape) -> Result<Self, Exhausted> {
        Ok(Self {
            shape,
            sets: Sets::new(job.grid.cells)?,
            head: [0; BLOCK],
            census: Census::default(),
            rare: Vec::new(),
            start: 0,
            large: Vec::new(),
            small: Vec::new(),
            searches: vec![Search::default()],
            seen: vec![usize::MAX],
            meter: Meter::new(job.budget, Fuel(1)),
        })
    }

    /// A period that Guy and Smith's theorem extends to all heaps.
    fn period(&self) -> Result<Option<usize>, Exhausted> {
        let Shape { takes, cuts, prefix, .. } = self.shape;
        if cuts.iter().any(|cut| cut.gap > 0) {
            return Ok(None);
        }
        let reach =
            cuts.iter().map(|cut| cut.removed).chain(takes.last().copied()).fold(0, usize::max);
        let regular = cuts.iter().map(|cut| cut.least).fold(*prefix, usize::max);
        Ok(lasting_period(&self.sets.values, reach + 2 * regular + 2)?.map(|period| period.length))
    }

    fn take_census(&mut self) {
        let (values, cuts) = (&self.sets.values, &self.shape.cuts);
        self.census = Census::new(values, self.sets.width, cuts, BLOCK..values.len() / 2);
        self.rare = (BLOCK..values.len()).filter(|&heap| self.is_rare(heap)).collect();
    }

    #[inline]
    fn is_rare(&self, heap: usize) -> bool {
        self.census.is_common(heap, self.sets.values[heap]) == Some(false)
    }

    #[inline(always)]
    fn push(&mut self, value: usize) -> Result<(), Halt> {
        let heap = self.sets.values.len();
        while value >= self.sets.width {
            (value < MOST_VALUES).then_some(()).ok_or(Halt::Unfit)?;
            self.sets.widen(&self.meter.budget)?;
            self.seen.resize(self.sets.width, usize::MAX);
            self.searches.resize(self.sets.width, Search::default());
        }
        self.sets.push(value as u16);
        if heap < BLOCK {
            self.head[BLOCK - 1 - heap] = value as u16;
        } else if self.is_rare(heap) {
            self.rare.push(heap);
            self.large.iter_mut().for_each(|parts| parts.awkward.push(heap));
        }
        Ok(())
    }

    /// Adds a block of heaps.
    #[inline(always)]
    fn extend(&mut self, size: usize) -> Result<(), Halt> {
        self.begin_block();
        for heap in self.start..size.min(self.start + BLOCK) {
            self.mark_direct(heap)?;
            let mut value = self.first_unreached(heap, 0);
            while value < self.sets.width && self.reaches(heap, value as u16)? {
                value = self.first_unreached(heap, value + 1);
            }
            self.push(value)?;
        }
        Ok(())
    }

    fn begin_block(&mut self) {
        self.start = self.sets.values.len();
        self.searches.fill(Search::default());
        self.large.clear();
        self.small.clear();
        for &cut in &self.shape.cuts {
            match Parts::new(cut, self.start, &self.rare) {
                Some(parts) => self.large.push(parts),
                None => self.small.push(cut),
            }
        }
    }

    /// Marks the values that come from taking, and from the cuts of small heaps.
    #[inline(always)]
    fn mark_direct(&mut self, heap: usize) -> Result<(), Halt> {
        let (Shape { takes, first, .. }, values) = (self.shape, &self.sets.values);
        for amount in takes.iter().take_while(|&amount| amount + first <= heap) {
            self.seen[usize::from(values[heap - amount])] = heap;
        }
        for cut in &self.small {
            let Some(room) = heap.checked_sub(cut.removed + cut.gap) else { continue };
            for part in cut.least..room / 2 + 1 {
                self.seen[usize::from(values[part] ^ values[heap - cut.removed - part])] = heap;
            }
            self.meter.spend(room as u64 / 2)?;
        }
        Ok(self.meter.spend(HEAP + takes.len() as u64)?)
    }

    /// The first value from `from` on that the heap is not yet known to reach.
    #[inline(always)]
    fn first_unreached(&self, heap: usize, from: usize) -> usize {
        let (word, bit) = ((heap - self.start) / 64 % WORDS, 1 << ((heap - self.start) % 64));
        let mut value = from;
        while let Some(search) = self.searches.get(value)
            && (search.reached[word] & bit != 0 || self.seen[value] == heap)
        {
            value += 1;
        }
        value
    }

    /// Whether a large cut of `heap` has this value.
    #[inline(always)]
    fn reaches(&mut self, heap: usize, value: u16) -> Result<bool, Halt> {
        let common = self.census.is_common(heap, value) == Some(true);
        if self.search(if common { Source::Rare } else { Source::Promising }, heap, value)? {
            return Ok(true);
        }
        for parts in &self.large {
            self.meter.spend(NEAR)?;
            if self.has_near_cut(parts.cut, heap, value) {
                return Ok(true);
            }
        }
        Ok(!common && self.search(Source::All, heap, value)?
            || self.large.iter().any(|parts| self.has_odd_cut(parts, heap, value, common)))
    }

    /// Tries more parts for the whole block, until one heap reaches the value or none is left.
    #[inline(always)]
    fn search(&mut self, source: Source, heap: usize, value: u16) -> Result<bool, Halt> {
        let (Search { reached, tried }, lane) =
            (&mut self.searches[usize::from(value)], heap - self.start);
        let promising =
            if let Source::Promising = source { self.census.promising(value) } else { &[] };
        loop {
            let (from, mut any) = (tried[source as usize], false);
            for Parts { total, rare, end, .. } in &self.large {
                let listed = if let Source::Rare = source { rare } else { promising };
                if let Source::All = source {
                    let parts = BLOCK + from..(BLOCK + from + BATCH).min(*end);
                    any |= !parts.is_empty();
                    self.sets.try_parts(parts, *total, value, reached);
                } else if let Some(parts @ [_, ..]) =
                    listed.get(from..listed.len().min(from + BATCH))
                {
                    any = true;
                    let suits = |part: &usize| part < end || matches!(source, Source::Rare);
                    self.sets.try_parts(
                        parts.iter().copied().filter(suits),
                        *total,
                        value,
                        reached,
                    );
                }
            }
            if !any {
                return Ok(false);
            }
            tried[source as usize] += BATCH;
            self.meter.spend(TRIAL * self.large.len() as u64)?;
            if reached[lane / 64 % WORDS] >> (lane % 64) & 1 == 1 {
                return Ok(true);
            }
        }
    }

    /// Whether cutting off less than `BLOCK` gives the value. The smallest parts come first.
    #[inline(always)]
    fn has_near_cut(&self, cut: Cut, heap: usize, value: u16) -> bool {
        const CHUNK: usize = 128;
        let count = BLOCK - cut.least;
        let tail = &self.sets.values[heap - cut.removed + 1 - BLOCK..][..count];
        let (Some(mut from), head) = (count.checked_sub(CHUNK), &self.head[..count]) else {
            return tail.iter().zip(self.head).any(|(a, b)| a ^ b == value);
        };
        loop {
            let (tail, head, mut found) = (&tail[from..][..CHUNK], &head[from..][..CHUNK], false);
            for place in 0..CHUNK {
                found |= tail[place] ^ head[place] == value;
            }
            if found || from == 0 {
                return found;
            }
            from = from.saturating_sub(CHUNK);
        }
    }

    /// Whether one of the parts that do not suit the whole block gives the value.
    #[inline(always)]
    fn has_odd_cut(&self, parts: &Parts, heap: usize, value: u16, common: bool) -> bool {
        let (cut, total, values) = (parts.cut, heap - parts.cut.removed, &self.sets.values);
        let gives = |part: usize| values[part] ^ values[total - part] == value;
        let legal =
            |part: usize| part + cut.least <= total && part.abs_diff(total - part) >= cut.gap;
        if common {
            parts.awkward.iter().any(|&part| legal(part) && gives(part))
        } else {
            (parts.end..=(total - cut.gap) / 2).any(gives)
        }
    }
}
