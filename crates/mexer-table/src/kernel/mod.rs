//! Tables of integer games, by the structure of their rules.

mod heap;
mod rays;
mod sieve;
mod sweep;

use mexer_lang::{Budget, Effect, Exhausted, Fuel, Outcome, Rules};

use crate::Method;
use crate::compiled::Halt;
use crate::dense::{Collector, Grid};
use crate::linear::{MOST_VARIABLES, Piece, Polyhedron, domain};

/// The work of finding a linear piece of a move, and of planning its loops.
const PIECE: Fuel = Fuel(30_000);

/// A box of a game to be filled.
pub(crate) struct Job<'a> {
    /// Simplified, and with integer variables only.
    rules: &'a Rules,
    grid: Grid,
    /// Whether only outcomes are computed: 0 for losing and 1 for winning.
    outcomes: bool,
    options: Options,
    budget: &'a Budget,
    domain: Polyhedron,
    /// Whether every point of the domain is a position.
    convex: bool,
    /// The pieces of each move that is linear.
    pieces: Vec<Option<Vec<Piece>>>,
}

/// What a caller asks of the kernels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Whether outcomes are enough.
    pub(crate) outcomes: bool,
    pub(crate) simd: bool,
    /// Whether to go on even if each move of each position must be tried.
    pub(crate) shapeless: bool,
}

/// A kernel fails with [`Halt::Unfit`], before it gives any result, if the game is not for it.
type Kernel = fn(&Job, &mut Collector) -> Result<Method, Halt>;

/// The kernels, fastest first.
const KERNELS: [Kernel; 4] = [heap::run, rays::run, sieve::run, sweep::run];

/// Fills the box with these sizes. `None` if the game needs general search, as for a cycle.
pub(crate) fn run(
    rules: &Rules,
    sizes: &[usize],
    options: Options,
    budget: &Budget,
    collector: &mut Collector,
) -> Result<Option<Method>, Exhausted> {
    let draws = rules.endings.iter().any(|ending| ending.outcome == Outcome::Draw);
    if draws
        || !rules.all_ints()
        || !(1..=MOST_VARIABLES).contains(&sizes.len())
        || sizes.contains(&0)
    {
        return Ok(None);
    }
    let (domain, convex) = domain(rules);
    let mut pieces = Vec::new();
    for rule in &rules.moves {
        let own = Piece::of(rules, rule, &domain);
        budget.spend(PIECE.times(own.as_ref().map_or(1, Vec::len)))?;
        pieces.push(own);
    }
    let outcomes = options.outcomes && !rules.splits();
    let job =
        Job { rules, grid: Grid::new(sizes), outcomes, options, budget, domain, convex, pieces };
    KERNELS.iter().find_map(|kernel| Halt::unless_unfit(kernel(&job, collector))).transpose()
}

impl Job<'_> {
    fn dimension(&self) -> usize {
        self.grid.sizes.len()
    }

    /// All pieces, with their results held to the domain, if every move is linear and none splits.
    fn plain_pieces(&self) -> Option<Vec<Piece>> {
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
