//! Views that wait to be evaluated.

use crate::search::term::View;

/// A view passes through these stages in order, and through each at most once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Given,
    Trimmed,
    Ordered,
    Derived,
    Reordered,
    Thinned,
}

/// A view that has not been evaluated.
pub(super) struct Pending {
    pub(super) view: View,
    pub(super) cost: u32,
    pub(super) stage: Stage,
}
