//! A study against an exact search of the very question that was asked.

use std::sync::mpsc;
use std::time::Duration;

use mexer_lang::{Budget, Exhausted, Rules};

use super::{Findings, Goal, Study};
use crate::Error;

/// Most rules are found before the search would have to take a core from the study.
const HEAD_START: Duration = Duration::from_millis(400);
const SEARCH_STACK_BYTES: usize = 64 << 20;

/// Studies the game until `search` has settled the question. `search` returns whether it has,
/// and may be called again.
pub fn race(
    rules: &Rules,
    goal: Goal,
    budget: &Budget,
    report: &dyn Fn(&str),
    search: &mut (dyn FnMut(&Budget) -> bool + Send),
) -> Result<Findings, Error> {
    // A hopeless search keeps a core until it has filled whatever memory it is given.
    let part = || {
        budget.capped(budget.remaining().unwrap_or(Duration::MAX)).with_memory(budget.memory() / 10)
    };
    let (studying, searching) =
        (budget.capped(budget.remaining().unwrap_or(Duration::MAX)), part());
    if rayon::current_num_threads() == 1 {
        return Study::new(rules, goal, &studying.share(2, 3), report).run();
    }
    let (done, wait) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let (studying, searching) = (&studying, &searching);
        let rival = move || {
            if wait.recv_timeout(HEAD_START) == Err(mpsc::RecvTimeoutError::Timeout)
                && search(searching)
            {
                studying.stop(Exhausted::Interrupted);
            }
        };
        // Without the thread, the study simply runs alone.
        let _ =
            std::thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn_scoped(scope, rival);
        let findings = Study::new(rules, goal, studying, report).run();
        let useful = |findings: &Findings| match goal {
            Goal::Judge => findings.judge.as_ref().is_some_and(|judge| {
                !matches!(judge.status, crate::Status::Unknown | crate::Status::Computed)
            }),
            Goal::Sums => findings.values.is_some(),
            _ => findings.outcomes.is_some(),
        };
        if findings.as_ref().map_or(true, useful) {
            searching.stop(Exhausted::Interrupted);
        }
        drop(done);
        findings
    })
}
