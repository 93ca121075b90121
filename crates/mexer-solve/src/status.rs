//! How far an answer can be trusted.

use std::fmt;

use mexer_check::{PartialTheorem, Theorem};
use mexer_lang::Position;

/// How far an answer can be trusted. The word is never stronger than the evidence.
// The order is that of trust, and picks the best of several rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Machine-checked for every position in its scope, of any size.
    Proved,
    /// Settled by exact search, without a rule.
    Computed,
    /// Proved for some params or lengths, and tested on the rest.
    Partial,
    /// Agrees with every position tried, some of them unseen when it was guessed; not proved.
    Tested,
    /// Certainly false.
    Refuted,
    /// Nothing trustworthy was found.
    Unknown,
}

impl Status {
    /// Whether the answer is certainly right.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::Proved | Self::Computed)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Computed => "computed",
            Self::Partial => "partial",
            Self::Tested => "tested",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
        })
    }
}

/// The status of one answer. Its field is private, so that the only way to `proved` is a theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Certainty(Status);

impl Certainty {
    pub(crate) const COMPUTED: Self = Self(Status::Computed);
    pub(crate) const TESTED: Self = Self(Status::Tested);

    pub(crate) fn of(_: &Theorem) -> Self {
        Self(Status::Proved)
    }

    /// For the sum of `parts`, by a rule that is proved only within a scope.
    pub(crate) fn within(theorem: &PartialTheorem, parts: &[Position]) -> Self {
        if parts.iter().all(|part| theorem.covers(part)) {
            Self(Status::Proved)
        } else {
            Self::TESTED
        }
    }

    /// The same for all that the input's constraints allow.
    pub(crate) fn of_input(theorem: &PartialTheorem, rules: &mexer_lang::Rules) -> Self {
        Self(if theorem.covers_input(rules) { Status::Proved } else { Status::Partial })
    }

    /// The word for it.
    pub fn status(self) -> Status {
        self.0
    }

    /// Whether the answer is certainly right.
    pub fn is_certain(self) -> bool {
        self.0.is_certain()
    }
}
