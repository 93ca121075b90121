//! Ends the work on Ctrl-C, or when the process outgrows its memory.

use std::time::Duration;

use mexer_lang::{Budget, Exhausted};

const TICK: Duration = Duration::from_millis(5);
/// How long the work has to wind down after Ctrl-C.
const GRACE: Duration = Duration::from_millis(700);
const INTERRUPTED: i32 = 130;

/// The budget of the whole command, with this cap on memory.
pub fn budget(memory: usize) -> Budget {
    let budget = Budget::unlimited().with_memory(memory);
    let (interrupted, watched) = (budget.clone(), budget.clone());
    // Without a handler Ctrl-C still ends the program, only without a last word. It is set before
    // any work starts, since a shell may have left the signal ignored.
    let _ = ctrlc::set_handler(move || {
        interrupted.stop(Exhausted::Interrupted);
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED);
    });
    // Without the thread, each search still keeps its own structures under the cap.
    let _ = std::thread::Builder::new().spawn(move || watch(&watched));
    budget
}

fn watch(budget: &Budget) {
    loop {
        std::thread::sleep(TICK);
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > budget.memory()) {
            return budget.stop(Exhausted::Memory);
        }
    }
}

/// The limit that `ulimit -v` sets, in bytes.
#[cfg(target_os = "linux")]
pub fn address_space() -> Option<usize> {
    use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
    let (limit, _) = getrlimit(Resource::RLIMIT_AS).ok()?;
    limit.try_into().ok().filter(|_| limit != RLIM_INFINITY)
}

/// Other systems do not enforce such a limit.
#[cfg(not(target_os = "linux"))]
pub fn address_space() -> Option<usize> {
    None
}
