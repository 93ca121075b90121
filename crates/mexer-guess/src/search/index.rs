//! Terms with a set of rows each, stored so that a scan for a disjoint set is fast.

use std::cmp::Reverse;
use std::ops::Range;

use super::mask::{Mask, WORDS};
use super::term::Term;
use crate::search::simd::vectorized;

/// How many items are scanned at once.
const BLOCK: usize = Mask::ROWS;

#[derive(Default)]
pub(super) struct TermIndex {
    /// Each term, and whether it stands negated.
    terms: Vec<(Term, bool)>,
    costs: Vec<u32>,
    masks: Vec<Mask>,
    /// The masks again, with an array for each word: a scan mostly reads just two.
    words: [Vec<u64>; WORDS],
}

/// One term of an index.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    owner: &'a TermIndex,
    index: usize,
}

impl Item<'_> {
    pub(super) fn term(self) -> Term {
        let (term, negated) = &self.owner.terms[self.index];
        if *negated { term.negated() } else { term.clone() }
    }

    #[inline(always)]
    pub(super) fn cost(self) -> u32 {
        self.owner.costs[self.index]
    }

    #[inline(always)]
    pub(super) fn rows(self) -> Mask {
        self.owner.masks[self.index]
    }

    /// Whether this guard has a value on all of `rows`, and is true on some but not all.
    #[inline(always)]
    pub(super) fn splits(self, rows: Mask) -> bool {
        let yes = self.rows() & rows;
        !yes.is_empty() && yes != rows && (rows - yes - self.opposite().rows()).is_empty()
    }

    /// The other half of a pair: see [`TermIndex::push_pair`].
    #[inline(always)]
    pub(super) fn opposite(self) -> Self {
        Self { index: self.index ^ 1, ..self }
    }
}

impl TermIndex {
    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.terms.reserve(more);
        self.masks.reserve(more);
        self.words.iter_mut().for_each(|words| words.reserve(more));
    }

    pub(super) fn push(&mut self, term: Term, cost: u32, rows: Mask) {
        self.terms.push((term, false));
        self.costs.push(cost);
        self.masks.push(rows);
        self.words.iter_mut().zip(rows.0).for_each(|(words, word)| words.push(word));
    }

    /// Adds a condition and its negation. An index holds either only pairs or none.
    pub(super) fn push_pair(&mut self, condition: &Term, cost: u32, rows: [Mask; 2]) {
        self.push(condition.clone(), cost, rows[0]);
        self.push(condition.clone(), cost, rows[1]);
        if let Some(last) = self.terms.last_mut() {
            last.1 = true;
        }
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.len()).map(|index| Item { owner: self, index })
    }

    /// How many items at the start cost at most `cost`, if they are in order of cost.
    pub(super) fn affordable(&self, cost: u32) -> usize {
        self.costs.partition_point(|&own| own <= cost)
    }

    /// Those of the first `count` items that have none of these rows.
    pub(super) fn avoiding(&self, rows: Mask, count: usize) -> impl Iterator<Item = Item<'_>> {
        let mut fullest: [usize; WORDS] = std::array::from_fn(|word| word);
        fullest.sort_by_key(|&word| Reverse(rows.0[word].count_ones()));
        let count = count.min(self.len());
        (0..count).step_by(BLOCK).flat_map(move |first| {
            let block = first..count.min(first + BLOCK);
            let passed = self.missing(block, rows, [fullest[0], fullest[1]]);
            let items = passed.rows().map(move |at| Item { owner: self, index: first + at });
            items.filter(move |item| (item.rows() & rows).is_empty())
        })
    }

    /// The items of a block that have none of `rows` in two words. It has no branch to mispredict.
    fn missing(&self, block: Range<usize>, rows: Mask, words: [usize; 2]) -> Mask {
        let [a, b] = words.map(|word| &self.words[word][block.clone()]);
        let ([in_a, in_b], mut passed) = (words.map(|word| rows.0[word]), Mask::default());
        vectorized(
            #[inline(always)]
            || {
                for (word, (a, b)) in passed.0.iter_mut().zip(a.chunks(64).zip(b.chunks(64))) {
                    for (bit, (a, b)) in a.iter().zip(b).enumerate() {
                        *word |= u64::from(a & in_a | b & in_b == 0) << bit;
                    }
                }
            },
        );
        passed
    }
}
