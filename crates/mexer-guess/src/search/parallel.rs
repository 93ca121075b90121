//! The search's parallel loops. Results come in order, whatever the number of threads.
//!
//! Every loop goes through one function that is not generic, since each instance of rayon's
//! iterators is slow to compile.

use std::sync::Mutex;

use mexer_lang::{Budget, Exhausted};
use rayon::prelude::*;

fn for_each(count: usize, grain: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_min_len(grain).for_each(task);
}

/// `task` at each index below `count`. A thread takes at least `grain` of them at once.
pub(super) fn map<T: Send>(
    count: usize,
    grain: usize,
    task: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    if count < 2 * grain || rayon::current_num_threads() == 1 {
        return (0..count).map(task).collect();
    }
    let slots: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    for_each(count, grain, &|index| {
        if let Ok(mut slot) = slots[index].lock() {
            *slot = Some(task(index));
        }
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
}

/// The same for tasks that check the budget. Under a limit on fuel they run in turn, so that it
/// always ends at the same place.
pub(super) fn try_map<T: Send>(
    count: usize,
    budget: &Budget,
    task: &(dyn Fn(usize) -> Result<T, Exhausted> + Sync),
) -> Result<Vec<T>, Exhausted> {
    let checked = |index| budget.check().and_then(|()| task(index));
    if budget.is_metered() {
        (0..count).map(checked).collect()
    } else {
        map(count, 1, &checked).into_iter().collect()
    }
}
