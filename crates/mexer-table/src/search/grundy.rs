//! Grundy values by depth-first search on an explicit stack, in time linear in the moves.

use std::ops::ControlFlow;

use mexer_lang::Nimber;

use super::graph::{Child, Graph};
use super::store::{Grundy, Id, Store};
use crate::error::Result;
use crate::meter::Meter;
use crate::pages::{push, release, room};

/// A position on the stack, and where its share of each of the search's lists begins.
#[derive(Debug)]
struct Frame {
    id: Id,
    values: usize,
    deferred: usize,
    pending: usize,
}

/// The stacks of a search, kept between calls to save their allocation.
#[derive(Debug, Default)]
pub(super) struct GrundySearch {
    frames: Vec<Frame>,
    /// The values of the moves whose parts were known.
    values: Vec<u32>,
    /// The parts of the other moves, each with whether it is the last of its move.
    deferred: Vec<(Id, bool)>,
    pending: Vec<Child>,
    seen: Vec<bool>,
}

impl GrundySearch {
    /// `None` if a cycle can be reached from `root`.
    pub(super) fn run(
        &mut self,
        graph: &mut Graph,
        root: Id,
        meter: &mut Meter,
    ) -> Result<Option<Nimber>> {
        let result = self.search(graph, root, meter);
        // A search that stops early without an error has met a cycle, which all its stack reaches.
        let mark = if result.is_ok() { Grundy::Loopy } else { Grundy::Unknown };
        self.frames.drain(..).for_each(|frame| graph.store.set_grundy(frame.id, mark));
        release(&mut self.frames);
        release(&mut self.values);
        release(&mut self.deferred);
        release(&mut self.pending);
        release(&mut self.seen);
        result
    }

    fn search(&mut self, graph: &mut Graph, root: Id, meter: &mut Meter) -> Result<Option<Nimber>> {
        let mut next = root;
        loop {
            match graph.store.grundy(next) {
                Grundy::Open | Grundy::Loopy => return Ok(None),
                Grundy::Known(value) if self.frames.is_empty() => return Ok(Some(value)),
                Grundy::Known(_) => {}
                Grundy::Unknown => self.enter(graph, next, meter)?,
            }
            while let Some(frame) = self.frames.pop_if(|top| top.pending == self.pending.len()) {
                let left = self.leave(&mut graph.store, &frame);
                left.inspect_err(|_| graph.store.set_grundy(frame.id, Grundy::Unknown))?;
            }
            next = self.pending.pop().map_or(root, |child| child.id);
        }
    }

    fn enter(&mut self, graph: &mut Graph, id: Id, meter: &mut Meter) -> Result<()> {
        let Self { frames, values, deferred, pending, .. } = self;
        let first = pending.len();
        push(frames, Frame { id, values: values.len(), deferred: deferred.len(), pending: first })?;
        graph.store.set_grundy(id, Grundy::Open);
        let stacks = 32 * frames.len() + 4 * values.len() + 8 * (deferred.len() + first);
        let memory = meter.budget.memory().saturating_sub(stacks);
        graph.expand(id, meter, memory, |store, parts| {
            let (before, mut sum) = (pending.len(), 0);
            for &part in parts {
                match store.grundy(part.id) {
                    Grundy::Known(value) => sum ^= value.0,
                    _ => push(pending, part)?,
                }
            }
            if pending.len() == before {
                push(values, sum)?;
            } else {
                room(deferred, parts.len())?;
                deferred.extend(parts.iter().zip(1..).map(|(part, i)| (part.id, i == parts.len())));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        pending[first..].sort_unstable_by(|a, b| b.cmp(a));
        Ok(())
    }

    fn leave(&mut self, store: &mut Store, frame: &Frame) -> Result<()> {
        let mut sum = 0;
        for (part, last) in self.deferred.drain(frame.deferred..) {
            if let Grundy::Known(value) = store.grundy(part) {
                sum ^= value.0;
            }
            if last {
                push(&mut self.values, std::mem::take(&mut sum))?;
            }
        }
        let count = self.values.len() - frame.values;
        self.seen.clear();
        room(&mut self.seen, count + 1)?;
        self.seen.resize(count + 1, false);
        for value in self.values.drain(frame.values..) {
            self.seen[count.min(value as usize)] = true;
        }
        let mex = self.seen[..count].iter().take_while(|&&seen| seen).count();
        store.set_grundy(frame.id, Grundy::Known(Nimber(mex as u32)));
        Ok(())
    }
}
