//! Counts the work of one call against its limits.
//!
//! Strategies are chosen by counted steps, never by the clock, so results are reproducible.

use std::cell::Cell;

use crate::{Limits, Stopped};

/// The result of work that may be cut short.
pub(crate) type Metered<T> = Result<T, Stopped>;

const STEPS_BETWEEN_POLLS: u64 = 4096;
const WORK_PER_STEP: u64 = 40;

/// What one entry of a memo or one node costs, with the slack of its hash table.
const BYTES_PER_ENTRY: usize = 32;

pub(crate) struct Meter<'a> {
    limits: Limits<'a>,
    steps: Cell<u64>,
    /// The steps of which the caller has been told.
    reported: Cell<u64>,
    next_poll: Cell<u64>,
    /// The step at which the innermost attempt is given up.
    last_step: Cell<u64>,
    /// Entries held by caches, between constructions.
    held: Cell<usize>,
}

impl<'a> Meter<'a> {
    pub fn new(limits: &Limits<'a>) -> Self {
        Meter {
            limits: *limits,
            steps: Cell::new(0),
            reported: Cell::new(0),
            next_poll: Cell::new(0),
            last_step: Cell::new(u64::MAX),
            held: Cell::new(0),
        }
    }

    /// Counts steps, each worth about one look-up in a hash table.
    #[inline]
    pub fn spend(&self, steps: usize) -> Metered<()> {
        let total = self.steps.get().saturating_add(steps as u64);
        self.steps.set(total);
        if total > self.last_step.get() {
            return Err(Stopped::States);
        }
        if total >= self.next_poll.get() {
            if self.report() {
                return Err(Stopped::Interrupted);
            }
            self.next_poll.set(total.saturating_add(STEPS_BETWEEN_POLLS));
        }
        Ok(())
    }

    /// Tells the caller of the new steps, and returns whether to stop.
    fn report(&self) -> bool {
        let new = self.steps.get() - self.reported.replace(self.steps.get());
        (self.limits.stop)(new.saturating_mul(WORK_PER_STEP))
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// The steps that are left to the innermost attempt.
    pub fn remaining(&self) -> u64 {
        self.last_step.get().saturating_sub(self.steps.get())
    }

    /// Checks the size of the construction in progress.
    #[inline]
    pub fn fits(&self, states: usize, entries: usize) -> Metered<()> {
        if states > self.limits.max_states.min(1 << 30) {
            Err(Stopped::States)
        } else if entries.saturating_add(self.held.get()) > self.max_entries() {
            Err(Stopped::Memory)
        } else {
            Ok(())
        }
    }

    /// Also keeps every index within the 31 bits of an edge.
    pub fn max_entries(&self) -> usize {
        (self.limits.max_bytes / BYTES_PER_ENTRY).min(1 << 30)
    }

    /// Declares how many entries the caches hold.
    pub fn hold(&self, entries: usize) {
        self.held.set(entries);
    }

    /// Runs work that has an alternative: the inner error says that it was too large or passed
    /// its allowance, and the outer one that the caller must stop too.
    pub fn attempt<T>(
        &self,
        allowance: u64,
        work: impl FnOnce() -> Metered<T>,
    ) -> Metered<Metered<T>> {
        let outer = self.last_step.get();
        self.last_step.set(outer.min(self.steps.get().saturating_add(allowance)));
        let result = work();
        self.last_step.set(outer);
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(why @ (Stopped::States | Stopped::Memory)) => self.spend(0).map(|()| Err(why)),
            Err(other) => Err(other),
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
