//! The same work on several threads.

use std::thread::{Builder, scope};

use mexer_lang::Budget;

/// More would mostly wait for each other, or repeat each other's work.
const MOST: usize = 8;
/// Compiled helpers recurse on the stack, some thousands of small frames deep.
const STACK_BYTES: usize = 2 << 20;

/// As many as the current thread pool has, which is where callers set the number. Threads repeat
/// some of each other's work, so there is only one where fuel decides the result.
pub(crate) fn count(budget: &Budget) -> usize {
    if budget.is_metered() { 1 } else { rayon::current_num_threads().min(MOST) }
}

/// Runs `work` on up to `count` threads, this one among them. One call must suffice to do it all.
pub(crate) fn run<E: Send>(count: usize, work: impl Fn() -> Result<(), E> + Sync) -> Result<(), E> {
    if count <= 1 {
        return work();
    }
    scope(|scope| {
        let spawn = |_| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..count).filter_map(spawn).collect();
        others.into_iter().fold(work(), |result, other| {
            result.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
