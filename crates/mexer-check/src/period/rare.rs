//! The rare values of a table, which spare most of the work of cutting a heap in two.
//!
//! Call a heap *common* when a mask keeps an odd number of the bits of its value, with the parity
//! of the heap added in or not. The xor of two common values then has a known parity under the
//! mask, so a value of the other parity needs a rare part. Any mask is correct; in most octal
//! games some mask leaves only a few hundred heaps rare.

/// Masks are sought among this many low bits.
const MASK_BITS: u32 = 9;

#[derive(Clone, Debug, Default)]
pub(super) struct Rare {
    mask: u16,
    with_heap: bool,
    /// The heaps that are not common, ascending.
    pub heaps: Vec<usize>,
}

impl Rare {
    /// With the mask that leaves the fewest heaps rare.
    pub fn of(values: &[u16]) -> Self {
        let end = values.iter().max().map_or(1, |&most| usize::from(most) + 1);
        let end = end.next_power_of_two().min(1 << MASK_BITS);
        let mut tally = vec![[0usize; 2]; end];
        for (heap, &value) in values.iter().enumerate() {
            tally[usize::from(value) % end][heap % 2] += 1;
        }
        let count = |rare: &Self| -> usize {
            let kinds = (0..)
                .zip(&tally)
                .flat_map(|(value, counts)| [0, 1].map(|heap| (value, heap, counts[heap])));
            kinds
                .filter(|&(value, heap, _)| !rare.is_odd(value, heap))
                .map(|(.., count)| count)
                .sum()
        };
        let choices =
            (0..).take(end).flat_map(|mask| [false, true].map(|with_heap| (mask, with_heap)));
        let choices = choices.map(|(mask, with_heap)| Self { mask, with_heap, heaps: Vec::new() });
        let mut best = choices.min_by_key(count).unwrap_or_default();
        values.iter().enumerate().for_each(|(heap, &value)| best.add(heap, value));
        best
    }

    pub fn add(&mut self, heap: usize, value: u16) {
        if !self.is_odd(value, heap) {
            self.heaps.push(heap);
        }
    }

    /// Whether two common heaps with this sum of sizes could have this xor of values.
    pub fn can_be_common(&self, xor: u16, sum: usize) -> bool {
        !self.is_odd(xor, sum)
    }

    fn is_odd(&self, value: u16, heap: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != (self.with_heap && heap % 2 == 1)
    }
}
