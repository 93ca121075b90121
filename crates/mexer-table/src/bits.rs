//! A set of small numbers, a bit each.

use mexer_lang::Exhausted;

use crate::pages;

/// A set of numbers below a fixed bound.
#[derive(Clone, Debug)]
pub(crate) struct Bits {
    /// With a spare word, so that 64 bits can be read from any member on.
    pub(crate) words: Vec<u64>,
}

impl Bits {
    pub(crate) fn new(bound: usize) -> Result<Self, Exhausted> {
        Ok(Self { words: pages::sparse_zeros(bound / 64 + 2)? })
    }

    #[inline]
    pub(crate) fn contains(&self, n: usize) -> bool {
        self.words[n / 64] >> (n % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, n: usize) {
        self.words[n / 64] |= 1 << (n % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, n: usize) {
        self.words[n / 64] &= !(1 << (n % 64));
    }

    /// The bits of `from..from + 64`.
    #[inline]
    pub(crate) fn word_at(&self, from: usize) -> u64 {
        let pair = &self.words[from / 64..][..2];
        pair[0] >> (from % 64) | pair[1] << 1 << (63 - from % 64)
    }

    /// Adds the bits from `from` on to `union`.
    #[inline]
    pub(crate) fn add_stretch(&self, from: usize, union: &mut [u64]) {
        let (words, shift) = (&self.words[from / 64..][..=union.len()], from % 64);
        for ((all, low), high) in union.iter_mut().zip(words).zip(&words[1..]) {
            *all |= low >> shift | high << 1 << (63 - shift);
        }
    }

    #[inline]
    pub(crate) fn insert_run(&mut self, run: Run) {
        if run.stride.abs() != 1 || run.length < 4 {
            return run.indices().for_each(|n| self.insert(n));
        }
        let from = if run.stride == 1 { run.start } else { run.start + 1 - run.length };
        for (n, end) in (from..from + run.length).step_by(64).map(|n| (n, from + run.length)) {
            let ones = low_bits(end - n);
            self.words[n / 64] |= ones << (n % 64);
            self.words[n / 64 + 1] |= ones >> 1 >> (63 - n % 64);
        }
    }
}

/// A word with its lowest `count` bits set, or all.
#[inline]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The places of the ones of a word, ascending.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Indices in arithmetic progression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) start: usize,
    pub(crate) stride: isize,
    pub(crate) length: usize,
}

impl Run {
    pub(crate) fn consecutive(start: usize, length: usize) -> Self {
        Self { start, stride: 1, length }
    }

    #[inline]
    pub(crate) fn index(self, place: usize) -> usize {
        self.start.wrapping_add_signed(self.stride.wrapping_mul(place as isize))
    }

    #[inline]
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |place| self.index(place))
    }
}
