//! Searches that take turns on the cores.
//!
//! Each search has a thread of its own, and is paused inside [`Budget::check`] while it is not its
//! turn. So a search never has to start over, and none needs to know that it is sharing.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use mexer_guess::Miss;
use mexer_lang::{Budget, Exhausted, Position};

use super::source::{Found, Job, Search};

const TURN: Duration = Duration::from_millis(10);
/// For this long, a search may fill a spare core whatever its weight.
const FREE_START: Duration = Duration::from_millis(600);
const STACK_BYTES: usize = 64 << 20;

/// The time that a search may have since the last news, and its weight in taking turns.
pub(super) type Ration = (Duration, u32);

struct Member {
    job: Job,
    budget: Budget,
    /// Asks for the next result, with the positions where the last one was refuted.
    /// `None` once the search is over.
    orders: Option<Sender<Vec<Position>>>,
    spent: Duration,
    spent_before_news: Duration,
}

/// Running searches. Dropping it ends them.
pub(super) struct Crew {
    members: Vec<Member>,
    results: Receiver<(Job, Result<Found, Miss>)>,
    cores: usize,
}

impl Crew {
    /// Starts each search, paused.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        searches: &'scope mut [Search<'_>],
        budget: &Budget,
    ) -> Self {
        let cores = rayon::current_num_threads();
        let (report, results) = mpsc::channel();
        let hire = |search: &'scope mut Search<'_>| {
            let (job, budget) = (
                search.job(),
                budget
                    .capped(budget.remaining().unwrap_or(Duration::MAX))
                    .with_memory(budget.memory() / 2),
            );
            budget.pause(true);
            let (orders, inbox) = mpsc::channel();
            let (own, report) = (budget.clone(), report.clone());
            let thread = Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || work(search, &own, cores, &inbox, &report));
            let orders = (thread.is_ok() && orders.send(Vec::new()).is_ok()).then_some(orders);
            Member { job, budget, orders, spent: Duration::ZERO, spent_before_news: Duration::ZERO }
        };
        Self { members: searches.iter_mut().map(hire).collect(), results, cores }
    }

    /// Runs the searches until one has a result, and pauses them all. That one then waits for
    /// [`Crew::resume`] or [`Crew::dismiss`]. `None` when no search has any time left.
    pub fn next(
        &mut self,
        budget: &Budget,
        ration: &dyn Fn(Job) -> Ration,
        report: &dyn Fn(&str),
    ) -> Option<(Job, Result<Found, Miss>)> {
        let mut result = self.results.try_recv().ok();
        while result.is_none() && budget.check().is_ok() {
            let running = self.choose(ration);
            if running.is_empty() {
                break;
            }
            for (index, member) in self.members.iter().enumerate() {
                if running.contains(&index) && member.spent.is_zero() {
                    report(member.job.activity());
                }
                member.budget.pause(!running.contains(&index));
            }
            let started = Instant::now();
            result = self.results.recv_timeout(TURN).ok();
            running.into_iter().for_each(|index| self.members[index].spent += started.elapsed());
        }
        self.members.iter().for_each(|member| member.budget.pause(true));
        result
    }

    /// The searches that are furthest behind their share, one for each core.
    fn choose(&self, ration: &dyn Fn(Job) -> Ration) -> Vec<usize> {
        let behind = |(index, member): (usize, &Member)| {
            let (allowance, weight) = ration(member.job);
            let ready =
                member.orders.is_some() && member.spent - member.spent_before_news < allowance;
            ready.then(|| ((member.spent + TURN) / weight, index))
        };
        let mut ready: Vec<_> = self.members.iter().enumerate().filter_map(behind).collect();
        ready.sort_unstable();
        // A search uses every core itself, so a minor one must not keep a core for long.
        let due = ready.first().map_or(Duration::ZERO, |first| first.0 + TURN);
        ready.retain(|&(turn, index)| turn <= due || self.members[index].spent < FREE_START);
        ready.into_iter().take(self.cores).map(|(_, index)| index).collect()
    }

    /// Asks a search for another result. Its last one was false at or next to `refuted_near`, if
    /// any.
    pub fn resume(&mut self, job: Job, refuted_near: Vec<Position>) {
        if let Some(member) = self.members.iter_mut().find(|member| member.job == job) {
            member.orders = member.orders.take().filter(|orders| orders.send(refuted_near).is_ok());
        }
    }

    /// Ends a search.
    pub fn dismiss(&mut self, job: Job) {
        self.members
            .iter_mut()
            .filter(|member| member.job == job)
            .for_each(|member| member.orders = None);
    }

    /// Something has been learned, so every allowance starts afresh.
    pub fn news(&mut self) {
        self.members.iter_mut().for_each(|member| member.spent_before_news = member.spent);
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.members.iter().for_each(|member| member.budget.stop(Exhausted::Interrupted));
    }
}

fn work(
    search: &mut Search<'_>,
    budget: &Budget,
    cores: usize,
    orders: &Receiver<Vec<Position>>,
    report: &Sender<(Job, Result<Found, Miss>)>,
) {
    if budget.check() == Err(Exhausted::Interrupted) {
        return;
    }
    // In a shared pool, a paused search would hold the threads that the others need.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).stack_size(STACK_BYTES).build();
    for refuted_near in orders {
        search.reject(&refuted_near);
        let result = match &pool {
            Ok(pool) => pool.install(|| search.next(budget)),
            Err(_) => Err(Exhausted::Memory.into()),
        };
        if report.send((search.job(), result)).is_err() {
            return;
        }
    }
}
