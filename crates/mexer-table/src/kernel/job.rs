//! What a kernel is given.

use mexer_lang::{Budget, Effect, Rules};

use crate::dense::Grid;
use crate::linear::{Piece, Polyhedron};

/// A box of a game to be filled.
pub(super) struct Job<'a> {
    /// Simplified, and with integer variables only.
    pub(super) rules: &'a Rules,
    pub(super) grid: Grid,
    /// Whether only outcomes are computed: 0 for losing and 1 for winning.
    pub(super) outcomes: bool,
    pub(super) options: Options,
    pub(super) budget: &'a Budget,
    pub(super) domain: Polyhedron,
    /// Whether every point of the domain is a position.
    pub(super) convex: bool,
    /// The pieces of each move that is linear.
    pub(super) pieces: Vec<Option<Vec<Piece>>>,
}

/// What a caller asks of the kernels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Whether outcomes are enough.
    pub(crate) outcomes: bool,
    /// The vector instructions to use. The kernels are plain loops, compiled once for each set, so
    /// what is dispatched and its hot callees must be `#[inline(always)]`.
    pub(crate) arch: pulp::Arch,
    /// Whether to go on even if each move of each position must be tried.
    pub(crate) shapeless: bool,
}

impl Options {
    /// Runs a kernel with those instructions. The bound matters: any other kind of closure is
    /// called through a shim, which is not inlined and so gets none of them.
    #[inline(always)]
    pub(super) fn vectorized<T>(self, kernel: impl FnOnce() -> T) -> T {
        self.arch.dispatch(kernel)
    }
}

impl Job<'_> {
    pub(super) fn dimension(&self) -> usize {
        self.grid.sizes.len()
    }

    /// All pieces, with their results held to the domain, if every move is linear and none splits.
    pub(super) fn plain_pieces(&self) -> Option<Vec<Piece>> {
        let mut all = Vec::new();
        for (rule, pieces) in self.rules.moves.iter().zip(&self.pieces) {
            matches!(rule.effect, Effect::Assign(_)).then_some(())?;
            for piece in pieces.as_ref()? {
                all.push(piece.within(&self.domain, self.dimension())?);
            }
        }
        all.retain(|piece| !piece.polyhedron.is_empty());
        Some(all)
    }
}
