//! How much work a search may do, how long it may run, and how much memory it may take.
//!
//! Work is counted as [`Fuel`], and every choice between methods is made by fuel alone. The clock
//! only ends a run. So a run that the clock does not end gives the same result on every machine.
//!
//! No theorem depends on this crate: a budget can only stop a proof.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

/// Counted work. One unit is meant to take about a nanosecond of one core, and is charged by the
/// size of the work, never by the time that it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fuel(pub u64);

impl Fuel {
    /// More than any run uses.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// The work of about this many milliseconds.
    pub const fn millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    /// The work of about this time.
    pub fn of(time: Duration) -> Self {
        Self(time.as_nanos().try_into().unwrap_or(u64::MAX))
    }

    /// The fuel for `count` things that each take this much.
    #[must_use]
    pub const fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count as u64))
    }
}

impl std::ops::Add for Fuel {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// What is left, or nothing.
impl std::ops::Sub for Fuel {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl std::ops::Mul<u64> for Fuel {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

/// A part of unlimited fuel is unlimited.
impl std::ops::Div<u64> for Fuel {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        if self == Self::UNLIMITED { self } else { Self(self.0 / parts.max(1)) }
    }
}

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exhausted {
    /// The deadline passed.
    #[error("the time budget ran out")]
    Time,
    /// The fuel of this part of the budget was used up. More may give an answer.
    #[error("its share of the budget ran out")]
    Fuel,
    /// More memory was needed than allowed.
    #[error("the memory budget ran out")]
    Memory,
    /// One evaluation or one search passed a fixed limit on its steps, whatever the budget.
    #[error("the step limit was reached")]
    Steps,
    /// The user, or a search that finished first, asked for a stop.
    #[error("the search was interrupted")]
    Interrupted,
}

/// Fuel, a deadline, a cap on memory and a way to stop early. Clones share the fuel and the stop.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: usize,
    account: Arc<Account>,
}

/// The fuel of one part of a budget. What it spends, the whole spends too.
#[derive(Debug)]
struct Account {
    /// What shares are fractions of.
    size: Fuel,
    /// Whether the size is also a limit. Otherwise only the clock ends it.
    metered: bool,
    limit: AtomicU64,
    spent: AtomicU64,
    stopped: OnceLock<Exhausted>,
    whole: Option<Arc<Account>>,
}

impl Account {
    fn new(size: Fuel, metered: bool, whole: Option<Arc<Self>>) -> Arc<Self> {
        let limit = AtomicU64::new(if metered { size.0 } else { u64::MAX });
        let (spent, stopped) = Default::default();
        Arc::new(Self { size, metered, limit, spent, stopped, whole })
    }
}

impl Budget {
    /// The memory allowed unless [`Budget::with_memory`] says otherwise: 4 GiB, or half of what
    /// can be addressed.
    pub const DEFAULT_MEMORY: usize = 1 << if usize::BITS > 32 { 32 } else { 31 };

    /// A budget that ends `time` from now.
    pub fn new(time: Duration) -> Self {
        Self::unlimited().capped(time)
    }

    /// A budget without a deadline or a limit on fuel.
    pub fn unlimited() -> Self {
        let account = Account::new(Fuel::UNLIMITED, false, None);
        Self { deadline: None, memory: Self::DEFAULT_MEMORY, account }
    }

    /// The same budget with another cap on memory, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// A part that ends within `time`. It is for a time that the user gave: a search limits its
    /// own parts by fuel.
    #[must_use]
    pub fn capped(&self, time: Duration) -> Self {
        let deadline =
            [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        Self { deadline, ..self.part(Fuel::of(time), false) }
    }

    /// A part that ends after `fuel`. Stopping the part does not stop the whole.
    #[must_use]
    pub fn limited(&self, fuel: Fuel) -> Self {
        self.part(fuel, fuel != Fuel::UNLIMITED)
    }

    /// A part with `numerator / denominator` of [the fuel at hand](Self::fuel).
    #[must_use]
    pub fn share(&self, numerator: u32, denominator: u32) -> Self {
        self.limited(self.fuel() / denominator.into() * numerator.into())
    }

    fn part(&self, size: Fuel, metered: bool) -> Self {
        Self { account: Account::new(size, metered, Some(self.account.clone())), ..self.clone() }
    }

    fn accounts(&self) -> impl Iterator<Item = &Account> {
        std::iter::successors(Some(&*self.account), |account| account.whole.as_deref())
    }

    /// The fuel that is left in this part; or, if only the clock ends it, the worth of all its time.
    pub fn fuel(&self) -> Fuel {
        if self.account.metered { self.account.size - self.spent() } else { self.account.size }
    }

    /// The fuel that has been charged to it.
    pub fn spent(&self) -> Fuel {
        Fuel(self.account.spent.load(Relaxed))
    }

    /// Whether fuel can end it. Work must then cost the same on any number of threads.
    pub fn is_metered(&self) -> bool {
        self.accounts().any(|account| account.metered)
    }

    /// Ends it once it has spent `fuel`, without changing the shares that it hands out.
    pub fn cut_at(&self, fuel: Fuel) {
        self.account.limit.fetch_min(fuel.0, Relaxed);
    }

    /// The cap on memory, in bytes.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// Ends this budget, its clones and its parts. The first reason given is kept.
    pub fn stop(&self, reason: Exhausted) {
        self.account.stopped.get_or_init(|| reason);
    }

    /// Counts work, and leaves it to a later [`check`](Self::check) to notice.
    pub fn charge(&self, fuel: Fuel) {
        // One charge is kept small enough that no run can wrap the count.
        let fuel = fuel.0.min(1 << 44);
        for account in self.accounts().filter(|_| fuel > 0) {
            account.spent.fetch_add(fuel, Relaxed);
        }
    }

    /// Counts work, and fails once the budget is over.
    pub fn spend(&self, fuel: Fuel) -> Result<(), Exhausted> {
        self.charge(fuel);
        self.check()
    }

    /// Fails once the budget is over. It reads the clock, so call it every few thousand steps.
    pub fn check(&self) -> Result<(), Exhausted> {
        let is_empty = |own: &Account| own.spent.load(Relaxed) > own.limit.load(Relaxed);
        match self.accounts().find_map(|account| account.stopped.get()) {
            Some(&reason) => Err(reason),
            None if self.deadline.is_some_and(|end| Instant::now() >= end) => Err(Exhausted::Time),
            None if self.accounts().any(is_empty) => Err(Exhausted::Fuel),
            None => Ok(()),
        }
    }

    /// Fails if a structure of `bytes` would not fit.
    pub fn check_memory(&self, bytes: usize) -> Result<(), Exhausted> {
        if bytes <= self.memory { Ok(()) } else { Err(Exhausted::Memory) }
    }
}
