//! How far an answer can be trusted.

use std::fmt;

/// How far an answer can be trusted. The word is never stronger than the evidence.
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
