//! The heaps of each value as bits, for trying one cut on a block of heaps at once.
//!
//! The heaps that reach `v` by cutting off `j` are those of value `v ^ g(j)`, shifted by `j`.

use mexer_lang::{Budget, Exhausted, Fuel};

use crate::pages;

pub(super) const WORDS: usize = 8;
pub(super) const BLOCK: usize = 64 * WORDS;

/// A bit for each heap of a block.
pub(super) type Block = [u64; WORDS];

/// The values so far, both by heap and by value.
pub(super) struct Sets {
    pub(super) values: Vec<u16>,
    /// A power of two above every value.
    pub(super) width: usize,
    /// For each value, the heaps that have it, in `stride` words.
    words: Vec<u64>,
    stride: usize,
}

impl Sets {
    pub(super) fn new(size: usize) -> Result<Self, Exhausted> {
        // An odd number of cache lines keeps the sets from competing for the same ones.
        let stride = (size / 64 + 2 * WORDS).next_multiple_of(16) + 8;
        let mut values = Vec::new();
        pages::room(&mut values, size)?;
        Ok(Self { values, width: 1, words: pages::sparse_zeros(stride)?, stride })
    }

    #[inline]
    fn insert(&mut self, heap: usize) {
        self.words[usize::from(self.values[heap]) * self.stride + heap / 64] |= 1 << (heap % 64);
    }

    /// Adds the next heap, whose value is below the width.
    #[inline]
    pub(super) fn push(&mut self, value: u16) {
        self.values.push(value);
        self.insert(self.values.len() - 1);
    }

    pub(super) fn widen(&mut self, budget: &Budget) -> Result<(), Exhausted> {
        self.width *= 2;
        budget.check_memory(self.stride.saturating_mul(8 * self.width))?;
        budget.spend(Fuel(2).times(self.values.len()))?;
        self.words = pages::sparse_zeros(self.width * self.stride)?;
        (0..self.values.len()).for_each(|heap| self.insert(heap));
        Ok(())
    }

    /// Adds to `reached` each place `i` where the heaps `part` and `total + i - part` give `value`.
    #[inline(always)]
    pub(super) fn try_parts(
        &self,
        parts: impl Iterator<Item = usize>,
        total: usize,
        value: u16,
        reached: &mut Block,
    ) {
        let mut union = *reached;
        for part in parts {
            let (set, from) = (usize::from(value ^ self.values[part]), total - part);
            let (words, shift) =
                (&self.words[set * self.stride + from / 64..][..=WORDS], from % 64);
            for word in 0..WORDS {
                union[word] |= words[word] >> shift | words[word + 1] << 1 << (63 - shift);
            }
        }
        *reached = union;
    }
}
