//! Subtraction games, one value at a time.
//!
//! The heaps of value `v` are the losing positions of the game that is left when those of smaller
//! values are struck out. So each value is a sieve over bits: a block of heaps is hit by the
//! union of the set so far, shifted by each amount. That is one vector operation for each amount
//! and 512 heaps. Outcomes need only the value 0.
//!
//! Threads take values in turn, and each follows the one before it through the blocks.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use mexer_lang::{Exhausted, Fuel};

use super::shape::Shape;
use crate::bits::{Bits, Run};
use crate::dense::Collector;
use crate::kernel::job::Job;
use crate::meter::Meter;
use crate::{pages, threads};

const BLOCK_BYTES: usize = 256;
const BLOCK_WORDS: usize = BLOCK_BYTES / 8;
const BLOCK: usize = 8 * BLOCK_BYTES;
/// The work of a step: one amount tried on a block.
const STEP: Fuel = Fuel(4);

/// What the sieves of all values share.
struct Heaps<'a> {
    job: &'a Job<'a>,
    /// The values of the heaps from `first` on that are too small for the shape.
    prefix: &'a [u32],
    first: usize,
    /// The amounts from `BLOCK` on in whole bytes, ascending, by their remainder in bits.
    far: [Vec<usize>; 8],
    /// Zero and the smaller amounts as a mask, for each place in a word that it can start at.
    near: Vec<Vec<u64>>,
    blocks: usize,
    /// The heaps that have no value yet, and their number.
    open: Vec<AtomicU64>,
    left: AtomicUsize,
    next_value: AtomicUsize,
    /// For the values in progress, in a ring: `value * blocks` plus the blocks that are done.
    fronts: Vec<AtomicU64>,
    collector: Mutex<&'a mut Collector>,
}

/// One thread's sieve.
struct Sieve<'a> {
    heaps: &'a Heaps<'a>,
    /// The heaps of the current value, after a block of zeros.
    members: Vec<u8>,
    /// The heaps with a move to one of those.
    hit: Vec<u64>,
    /// The members within the current block.
    found: Vec<usize>,
    meter: Meter,
}

pub(super) fn run(
    job: &Job,
    shape: &Shape,
    prefix: &[u32],
    collector: &mut Collector,
) -> Result<(), Exhausted> {
    // With near amounts alone, a block is done sooner than it is handed over.
    let shared = !job.outcomes && shape.takes.last().is_some_and(|&amount| amount >= BLOCK);
    let count = if shared { threads::count(job.budget) } else { 1 };
    job.budget.check_memory(job.grid.cells / 4 * (1 + count))?;
    (shape.first..prefix.len()).for_each(|heap| collector.put(heap, prefix[heap]));
    let heaps = Heaps::new(job, shape, prefix, count, collector)?;
    threads::run(count, || {
        // A thread that finds no memory claims no value, so none waits for it.
        let mut sieve = Sieve::new(&heaps)?;
        while let Some(value) = heaps.claim_value() {
            job.options.vectorized(
                #[inline(always)]
                || sieve.sift(value),
            )?;
        }
        Ok(())
    })
}

impl<'a> Heaps<'a> {
    fn new(
        job: &'a Job,
        shape: &Shape,
        prefix: &'a [u32],
        threads: usize,
        collector: &'a mut Collector,
    ) -> Result<Self, Exhausted> {
        let (near, far) =
            shape.takes.split_at(shape.takes.partition_point(|&amount| amount < BLOCK));
        let mask = |place: usize| {
            let mut mask = Bits::new(near.last().map_or(0, |&amount| amount))?;
            near.iter().chain(&[0]).for_each(|amount| mask.insert(place + amount));
            Ok(mask.words)
        };
        let in_bytes =
            |rest| far.iter().filter(|&amount| amount % 8 == rest).map(|n| n / 8).collect();
        let (blocks, left) = (job.grid.cells.div_ceil(BLOCK), job.grid.cells - shape.prefix);
        let mut open = Bits::new(BLOCK * (blocks + 1))?;
        open.insert_run(Run::consecutive(shape.prefix, left));
        Ok(Self {
            job,
            prefix,
            first: shape.first,
            far: std::array::from_fn(in_bytes),
            near: (0..64).map(mask).collect::<Result<_, Exhausted>>()?,
            blocks,
            open: open.words.into_iter().map(AtomicU64::new).collect(),
            left: left.into(),
            next_value: 0.into(),
            fronts: (0..=threads).map(|_| 0.into()).collect(),
            collector: collector.into(),
        })
    }

    /// Values are claimed in order, so the one that a thread follows is always under way.
    fn claim_value(&self) -> Option<u32> {
        (self.left.load(Relaxed) > 0).then_some(())?;
        let value = self.next_value.fetch_add(1, Relaxed);
        (value == 0 || !self.job.outcomes).then_some(value as u32)
    }

    /// The counter of a value's progress, and what it reads once `block` is done.
    fn front(&self, value: u32, block: usize) -> (&AtomicU64, u64) {
        let count = u64::from(value) * self.blocks as u64 + block as u64 + 1;
        (&self.fronts[value as usize % self.fronts.len()], count)
    }

    /// Waits until all smaller values are through `block`.
    fn await_turn(&self, value: u32, block: usize) -> Result<(), Exhausted> {
        let Some(before) = value.checked_sub(1) else { return Ok(()) };
        let (front, count) = self.front(before, block);
        while front.load(Acquire) < count {
            self.job.budget.check()?;
            std::thread::yield_now();
        }
        Ok(())
    }

    fn report(&self, value: u32, found: &[usize]) {
        self.left.fetch_sub(found.len(), Relaxed);
        let mut collector = self.collector.lock().expect("no thread has panicked");
        found.iter().for_each(|&heap| collector.put(heap, value));
    }
}

impl<'a> Sieve<'a> {
    fn new(heaps: &'a Heaps<'a>) -> Result<Self, Exhausted> {
        Ok(Self {
            heaps,
            members: pages::sparse_zeros(BLOCK_BYTES * (heaps.blocks + 1))?,
            hit: pages::sparse_zeros(heaps.open.len())?,
            found: Vec::new(),
            meter: Meter::new(heaps.job.budget, STEP),
        })
    }

    #[inline(always)]
    fn admit(&mut self, heap: usize) {
        self.members[BLOCK_BYTES + heap / 8] |= 1 << (heap % 8);
        let mask = &self.heaps.near[heap % 64];
        for (word, mask) in self.hit[heap / 64..][..mask.len()].iter_mut().zip(mask) {
            *word |= mask;
        }
    }

    /// Finds the heaps of one value.
    #[inline(always)]
    fn sift(&mut self, value: u32) -> Result<(), Exhausted> {
        let heaps = self.heaps;
        if value > 0 {
            self.members.fill(0);
            self.hit.fill(0);
        }
        let given = (heaps.first..heaps.prefix.len()).filter(|&heap| heaps.prefix[heap] == value);
        given.for_each(|heap| self.admit(heap));
        for block in 0..heaps.blocks {
            heaps.await_turn(value, block)?;
            self.sift_block(BLOCK_WORDS * block)?;
            if !self.found.is_empty() {
                heaps.report(value, &self.found);
                self.meter.spend((self.found.len() * (2 + heaps.near[0].len() / 16)) as u64)?;
                self.found.clear();
            }
            let (front, count) = heaps.front(value, block);
            front.store(count, Release);
        }
        Ok(())
    }

    #[inline(always)]
    fn sift_block(&mut self, first: usize) -> Result<(), Exhausted> {
        self.meter.spend(BLOCK_WORDS as u64)?;
        // The far hits of a block spill a few bits into the next.
        let open = &self.heaps.open[first..=first + BLOCK_WORDS];
        if open.iter().all(|word| word.load(Relaxed) == 0) {
            return Ok(());
        }
        for rest in 0..8 {
            self.add_far_hits(first, rest)?;
        }
        for (word, open) in (first..first + BLOCK_WORDS).zip(open) {
            while let free @ 1.. = open.load(Relaxed) & !self.hit[word] {
                let bit = free.trailing_zeros() as usize;
                open.store(open.load(Relaxed) & !(1 << bit), Relaxed);
                self.admit(64 * word + bit);
                self.found.push(64 * word + bit);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_far_hits(&mut self, first: usize, rest: usize) -> Result<(), Exhausted> {
        let end = 8 * first + BLOCK_BYTES;
        let far = &self.heaps.far[rest];
        let amounts = &far[..far.partition_point(|&amount| amount < end)];
        if amounts.is_empty() {
            return Ok(());
        }
        let mut union = [0_u64; BLOCK_WORDS];
        for amount in amounts {
            let (words, _) = self.members[end - amount..][..BLOCK_BYTES].as_chunks();
            for place in 0..BLOCK_WORDS {
                union[place] |= u64::from_le_bytes(words[place]);
            }
        }
        // Without this barrier the shifts below lead the optimiser to shuffle in the loop above.
        let union = std::hint::black_box(union);
        let hit = &mut self.hit[first..=first + BLOCK_WORDS];
        for place in 0..BLOCK_WORDS {
            hit[place] |= union[place] << rest;
        }
        for place in 0..BLOCK_WORDS {
            hit[place + 1] |= union[place] >> 1 >> (63 - rest);
        }
        self.meter.spend(amounts.len() as u64)
    }
}
