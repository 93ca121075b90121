//! One use of the user's time.

use std::time::Duration;

use mexer_lang::Budget;

/// How long an answer may still take when the search has used all its time.
const GRACE: Duration = Duration::from_millis(500);

/// The budgets of one question, from the moment when it is asked.
#[derive(Clone)]
pub struct Run<'a> {
    /// For the tactics.
    pub search: Budget,
    /// For turning what they found into an answer, such as finding the winning move.
    pub finish: Budget,
    /// For work that is no search, such as applying a rule. Only the user or the memory ends it.
    pub untimed: Budget,
    /// Is told what is being done, in words.
    pub progress: &'a dyn Fn(&str),
}

impl<'a> Run<'a> {
    /// A run that may search for `time` from now.
    pub fn new(untimed: &Budget, time: Duration, progress: &'a dyn Fn(&str)) -> Self {
        let (search, finish) = (untimed.capped(time), untimed.capped(time.saturating_add(GRACE)));
        Self { search, finish, untimed: untimed.clone(), progress }
    }
}
