//! Memoised search, which works for every game.

mod graph;
mod grundy;
mod listing;
mod outcome;
mod store;

use mexer_lang::{Error, Exhausted, Nimber, Outcome, Position, Rules, Value};

use crate::entry::Entry;
use crate::error::{Result, TableError};
use crate::key::Keys;
use crate::meter::Meter;
use graph::Graph;
use grundy::GrundySearch;
pub(crate) use listing::Listing;
use outcome::OutcomeSearch;
use store::{Grundy, Id, Store};

/// The positions of one game that have been met, and what is settled about them.
#[derive(Debug)]
pub(crate) struct Search {
    graph: Graph,
    outcomes: OutcomeSearch,
    values: GrundySearch,
}

impl Search {
    pub(crate) fn new(rules: &Rules) -> Self {
        let (outcomes, values) = Default::default();
        Self { graph: Graph::new(rules), outcomes, values }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.graph.rules
    }

    pub(crate) fn positions_met(&self) -> usize {
        self.graph.store.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.graph.store.bytes()
    }

    pub(crate) fn clear(&mut self) {
        self.graph.store = Store::new();
    }

    /// The entry of a position, with only its outcome if `outcomes` is set. Otherwise it is `None`
    /// where a cycle can be reached.
    pub(crate) fn settle(
        &mut self,
        position: &[Value],
        outcomes: bool,
        meter: &mut Meter,
    ) -> Result<Option<Entry>> {
        let id = self.intern(position, meter.budget.memory())?;
        Ok(match outcomes {
            true => Some(self.outcome(id, meter)?.into()),
            false => self.values.run(&mut self.graph, id, meter)?.map(Entry::from),
        })
    }

    /// Takes note of a value that was found in another way.
    pub(crate) fn learn(&mut self, position: &[Value], value: Nimber, memory: usize) {
        if let Ok(id) = self.intern(position, memory) {
            self.graph.store.set_grundy(id, Grundy::Known(value));
        }
    }

    pub(crate) fn known(&self, position: &[Value]) -> Option<Entry> {
        let (store, keys) = (&self.graph.store, Keys::of(&self.rules().variables, position)?);
        store.entry(store.find(keys.get(0).0)?)
    }

    pub(crate) fn settled(&self) -> impl Iterator<Item = (Position, Entry)> + '_ {
        let met = self.graph.store.positions(&self.rules().variables);
        met.filter_map(|(id, position)| Some((position, self.graph.store.entry(id)?)))
    }

    fn intern(&mut self, position: &[Value], memory: usize) -> Result<Id, Exhausted> {
        let Graph { keys, store, .. } = &mut self.graph;
        keys.clear();
        keys.push_position(position);
        store.intern(keys.get(0).0, memory)
    }

    fn outcome(&mut self, id: Id, meter: &mut Meter) -> Result<Outcome> {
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
