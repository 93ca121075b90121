//! How much of each kind of work a level of effort buys. Counts, not times, so results repeat.

use super::Effort;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// Rows in the sample.
    pub(super) rows: usize,
    /// How often the sample may be mended with counterexamples.
    pub(super) rounds: usize,
    /// How many rounds may end with nothing that fits the sample.
    pub(super) misses: usize,
    /// The highest cost of a feature of a list or text.
    pub(super) feature_cost: u32,
    /// Features of a list column. A view of it gets fewer.
    pub(super) features: usize,
    /// Terms to evaluate.
    pub(super) terms: usize,
    /// Terms whose values are kept, for use as operands and in fits.
    pub(super) kept: usize,
    /// The most features in a linear fit.
    pub(super) basis: usize,
    /// Conditions that are tried as the border between two regimes.
    pub(super) borders: usize,
    /// The search within one regime.
    pub(super) regime: Beam,
    /// The search over all rows.
    pub(super) whole: Beam,
    /// The highest cost of a formula.
    pub(super) cost: u32,
}

/// The size of a beam search over decision lists.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    /// Lists kept at each length, for each way to rank them.
    pub(super) width: usize,
    /// The most steps in a list.
    pub(super) depth: usize,
    /// Lists whose remaining rows get formulas fitted to them: the best two of each length.
    pub(super) fitted: usize,
    /// Cheap conditions that are tried with every answer.
    pub(super) guards: usize,
}

impl Plan {
    pub(super) fn of(effort: Effort) -> Self {
        let beam = |width, depth, fitted, guards| Beam { width, depth, fitted, guards };
        match effort {
            Effort::Minimal => Self {
                rows: 128,
                rounds: 4,
                misses: 1,
                feature_cost: 8,
                features: 300,
                terms: 2_000,
                kept: 600,
                basis: 12,
                borders: 0,
                regime: beam(0, 0, 0, 0),
                whole: beam(1, 2, 2, 16),
                cost: 28,
            },
            Effort::Quick => Self {
                rows: 256,
                rounds: 5,
                misses: 1,
                feature_cost: 11,
                features: 2000,
                terms: 25_000,
                kept: 3_000,
                basis: 32,
                borders: 3,
                regime: beam(0, 0, 1, 0),
                whole: beam(2, 5, 5, 64),
                cost: 70,
            },
            Effort::Thorough => Self {
                rows: 512,
                rounds: 5,
                misses: 2,
                feature_cost: 14,
                features: 9000,
                terms: 150_000,
                kept: 10_000,
                basis: 64,
                borders: 6,
                regime: beam(1, 3, 1, 24),
                whole: beam(3, 7, 8, 160),
                cost: 110,
            },
            Effort::Exhaustive => Self {
                rows: 512,
                rounds: 6,
                misses: 2,
                feature_cost: 16,
                features: 24000,
                terms: 600_000,
                kept: 24_000,
                basis: 128,
                borders: 12,
                regime: beam(1, 4, 2, 48),
                whole: beam(6, 9, 12, 300),
                cost: 160,
            },
        }
    }

    /// A smaller enumeration, for a round that only has to mend a formula whose terms are hints.
    pub(super) fn mending(self) -> Self {
        let Self { feature_cost, features, terms, kept, basis, .. } = Self::of(Effort::Quick);
        if terms < self.terms {
            Self { feature_cost, features, terms, kept, basis, ..self }
        } else {
            self
        }
    }

    /// Roughly the most memory that a round takes, in bytes.
    pub(super) fn memory(&self) -> usize {
        (self.kept + 4 * self.features) * self.rows * size_of::<i64>() + self.terms * 400
    }
}
