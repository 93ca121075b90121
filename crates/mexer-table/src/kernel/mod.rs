//! Tables of integer games, by the structure of their rules.

mod heap;
mod job;
mod rays;
mod sieve;
mod sweep;

use mexer_lang::{Budget, Exhausted, Fuel, Outcome, Rules};

use crate::Method;
use crate::compiled::Halt;
use crate::dense::{Collector, Grid};
use crate::linear::{MOST_VARIABLES, Piece, domain};
use job::Job;
pub(crate) use job::Options;

/// The work of finding a linear piece of a move, and of planning its loops.
const PIECE: Fuel = Fuel(30_000);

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
