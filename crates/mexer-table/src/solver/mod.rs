//! Exact search in any game, with a memory of what it has settled.

mod graph;
mod grundy;
mod kayles;
mod listing;
mod outcome;
mod shortcut;
mod store;

use mexer_lang::{Budget, Error, Exhausted, Fuel, Nimber, Outcome, Position, Rules, Value};

use crate::compiled::STEP;
use crate::error::Result;
use crate::kernel::Options;
use crate::key::{Keys, admits};
use crate::meter::Meter;
use crate::{Entry, TableError};
use graph::Graph;
use grundy::GrundySearch;
pub(crate) use listing::Listing;
use outcome::OutcomeSearch;
use shortcut::{Shortcuts, Site};
use store::{Grundy, Id, Store};

/// Search takes at least this many steps before a kernel is tried.
const HEAD_START: u64 = 100_000;
/// The work of a call that finds its answer at once.
const CALL: Fuel = Fuel(100);

type Settled = Result<Option<Entry>>;

/// What one call asks.
#[derive(Clone, Copy)]
struct Query<'a> {
    position: &'a [Value],
    /// Whether the outcome is enough.
    outcomes: bool,
    budget: &'a Budget,
}

/// Settles positions of one game exactly, and remembers them between calls.
///
/// A position of a few large numbers is answered from a table of the box below it, where the rules
/// have a shape that makes this faster than search, and no limit on work is set. A game of Node
/// Kayles is then taken apart into independent games.
///
/// A call that runs out of fuel, time or steps keeps what it settled on the way, so calls with
/// doubling fuel cost a constant factor more than one. A call that runs out of memory forgets
/// everything, and fails only if it would have done so alone: a position that is too large takes
/// nothing from the others.
#[derive(Debug)]
pub struct Solver {
    graph: Graph,
    outcomes: OutcomeSearch,
    values: GrundySearch,
    shortcuts: Shortcuts,
    work_limit: Option<u64>,
    work: u64,
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(rules: &Rules) -> Self {
        Self {
            graph: Graph::new(rules),
            outcomes: OutcomeSearch::default(),
            values: GrundySearch::default(),
            shortcuts: Shortcuts::default(),
            work_limit: None,
            work: 0,
        }
    }

    /// A solver that never hands over to a kernel.
    pub(crate) fn searching(rules: &Rules) -> Self {
        Self { work_limit: Some(u64::MAX), ..Self::new(rules) }
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.graph.rules
    }

    /// Makes each later call fail with [`Exhausted::Steps`] after
    /// this many steps, whatever the machine's speed. A step is about one move looked at.
    pub fn set_work_limit(&mut self, steps: Option<u64>) {
        self.work_limit = steps;
    }

    /// The steps that all calls have taken.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// How many positions it has met, settled or not.
    pub fn positions_met(&self) -> usize {
        self.graph.store.len()
    }

    /// The memory that it holds between calls.
    pub fn bytes(&self) -> usize {
        self.graph.store.bytes() + self.shortcuts.bytes()
    }

    /// Forgets every position.
    pub fn clear(&mut self) {
        self.graph.store = Store::new();
        self.shortcuts = Shortcuts::default();
    }

    /// The result of best play. `position` must be one, with its bags sorted.
    pub fn outcome(&mut self, position: &Position, budget: &Budget) -> Result<Outcome> {
        let entry = self.settle(position, true, budget)?;
        Ok(entry.expect("every position has an outcome").outcome)
    }

    /// The Grundy value; `None` without normal play, or where play can return to a position.
    pub fn grundy(&mut self, position: &Position, budget: &Budget) -> Result<Option<Nimber>> {
        if !self.rules().normal_play() {
            return Ok(None);
        }
        Ok(self.settle(position, false, budget)?.and_then(|entry| entry.grundy))
    }

    /// What earlier calls have settled about a position, without any search.
    pub fn known(&self, position: &[Value]) -> Option<Entry> {
        let (store, keys) = (&self.graph.store, Keys::of(&self.rules().variables, position)?);
        let searched = store.find(keys.get(0).0).and_then(|id| store.entry(id));
        searched.or_else(|| self.tabulated(position, true))
    }

    /// Every position whose outcome search has settled, in the order in which it met them.
    pub fn settled(&self) -> impl Iterator<Item = (Position, Entry)> + '_ {
        let met = self.graph.store.positions(&self.rules().variables);
        met.filter_map(|(id, position)| Some((position, self.graph.store.entry(id)?)))
    }

    fn tabulated(&self, position: &[Value], outcomes: bool) -> Option<Entry> {
        (!self.shortcuts.is_empty()).then_some(())?;
        self.shortcuts.get(&Site::of(self.rules(), position)?, outcomes)
    }

    /// The entry of a position; `None` if it has no Grundy value and outcomes are not enough.
    fn settle(&mut self, position: &[Value], outcomes: bool, budget: &Budget) -> Settled {
        if !admits(&self.rules().variables, position) {
            let place = self.rules().describe(position);
            return Err(TableError::Fault(Error::new(format!("{place} is not a position"))));
        }
        budget.charge(CALL);
        if let Some(entry) = self.tabulated(position, outcomes) {
            return Ok(Some(entry));
        }
        let query = Query { position, outcomes, budget };
        match self.work_limit {
            Some(steps) => self.search(query, steps),
            None => self.race(query),
        }
    }

    /// Searches, and turns to the kernels once search has cost about as much as they would.
    fn race(&mut self, query: Query) -> Settled {
        let Query { position, outcomes, budget } = query;
        let ran_out = |result: &Settled, why| matches!(result, Err(TableError::Exhausted(own)) if *own == why);
        let mut result = self.search(query, HEAD_START);
        if !ran_out(&result, Exhausted::Steps) {
            return result;
        }
        if let Some(value) = kayles::grundy(self.rules(), position, &mut Meter::new(budget, STEP))?
        {
            let id = self.intern(position, budget.memory())?;
            self.graph.store.set_grundy(id, Grundy::Known(value));
            return Ok(Some(value.into()));
        }
        budget.check()?;
        let site = Site::of(self.rules(), position);
        for (site, shapeless) in site.iter().flat_map(|site| [(site, false), (site, true)]) {
            let volume = site.volume();
            if !ran_out(&result, Exhausted::Memory) {
                result =
                    self.search(query, if shapeless { 4 * volume } else { volume / 32 } as u64);
            }
            if ran_out(&result, Exhausted::Steps) {
                // A kernel that tries every move pays only where search would meet much of the box.
                if shapeless && self.positions_met() < volume / 16 {
                    break;
                }
            } else if !ran_out(&result, Exhausted::Memory) {
                break;
            }
            self.fill(site, Options { outcomes, simd: true, shapeless }, budget)?;
            if let Some(entry) = self.tabulated(position, outcomes) {
                return Ok(Some(entry));
            }
        }
        if ran_out(&result, Exhausted::Steps) { self.search(query, u64::MAX) } else { result }
    }

    /// Tabulates the box below a site, if a kernel can and memory allows.
    fn fill(&mut self, site: &Site, options: Options, budget: &Budget) -> Result<(), Exhausted> {
        loop {
            let held = self.bytes();
            let rest = budget.clone().with_memory(budget.memory().saturating_sub(held));
            match self.shortcuts.fill(&self.graph.rules, site, options, &rest) {
                Err(Exhausted::Memory) if self.positions_met() + self.shortcuts.bytes() > 0 => {
                    self.clear()
                }
                Err(Exhausted::Memory) => return Ok(()),
                done => return done,
            }
        }
    }

    /// Searches for some steps. If memory runs out, and earlier calls took a real part of it, the
    /// search begins again without what they left.
    fn search(&mut self, query: Query, steps: u64) -> Settled {
        loop {
            let held = self.bytes();
            let result = self.search_once(query, steps);
            if !matches!(result, Err(TableError::Exhausted(Exhausted::Memory))) {
                return result;
            }
            let reached = self.bytes();
            self.clear();
            if held <= self.bytes().max(reached / 8) {
                return result;
            }
        }
    }

    fn search_once(&mut self, query: Query, steps: u64) -> Settled {
        let mut meter = Meter::limited(query.budget, STEP, steps);
        if !self.shortcuts.is_empty() {
            let rest = query.budget.memory().saturating_sub(self.shortcuts.bytes());
            meter.budget = query.budget.clone().with_memory(rest);
        }
        let id = self.intern(query.position, meter.budget.memory())?;
        let result = match query.outcomes {
            true => self.outcome_of(id, &mut meter).map(|outcome| Some(outcome.into())),
            false => {
                self.values.run(&mut self.graph, id, &mut meter).map(|value| value.map(Entry::from))
            }
        };
        self.work += meter.steps();
        result
    }

    fn intern(&mut self, position: &[Value], memory: usize) -> Result<Id, Exhausted> {
        let Graph { keys, store, .. } = &mut self.graph;
        keys.clear();
        keys.push_position(position);
        store.intern(keys.get(0).0, memory)
    }

    fn outcome_of(&mut self, id: Id, meter: &mut Meter) -> Result<Outcome> {
        if !self.rules().splits() {
            return self.outcomes.run(&mut self.graph, id, meter);
        }
        let value = self.values.run(&mut self.graph, id, meter)?;
        value.map(|value| Entry::from(value).outcome).ok_or_else(|| {
            let message = "`split` needs Grundy values, but play in this game can go on for ever";
            TableError::Fault(Error::new(message).hint("no move may lead back to a position"))
        })
    }
}
