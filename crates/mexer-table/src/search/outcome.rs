//! Outcomes by depth-first search that stops at the first winning move.
//!
//! A position that waits on one still being searched lies on a cycle. Tarjan's algorithm finds
//! when a strongly connected component is complete, and retrograde analysis then settles it.

use std::ops::ControlFlow;

use mexer_lang::Outcome;

use super::graph::{Child, Graph};
use super::store::{Id, Status, Store};
use crate::error::Result;
use crate::meter::Meter;
use crate::pages::{push, release, room};

/// A position that was entered, and whose component is not complete.
#[derive(Debug)]
struct Open {
    id: Id,
    /// The best outcome among the moves that are settled.
    best: Outcome,
    /// How many of its moves lead to open positions.
    waiting: u32,
}

#[derive(Debug)]
struct Frame {
    /// Its index among the open positions.
    place: u32,
    /// The least such index that it is known to reach.
    low: u32,
    pending: usize,
    links: usize,
}

/// The stacks of a search, kept between calls to save their allocation.
#[derive(Debug, Default)]
pub(super) struct OutcomeSearch {
    frames: Vec<Frame>,
    open: Vec<Open>,
    pending: Vec<Child>,
    /// Moves between open positions, as (to, from).
    links: Vec<(u32, u32)>,
}

/// The best outcome for the mover, after also seeing a move to a position with outcome `child`.
#[inline]
fn improve(best: Outcome, child: Outcome) -> Outcome {
    match (best, child) {
        (_, Outcome::Lose) => Outcome::Win,
        (Outcome::Lose, Outcome::Draw) => Outcome::Draw,
        _ => best,
    }
}

impl OutcomeSearch {
    /// The game must have no `split`.
    pub(super) fn run(
        &mut self,
        graph: &mut Graph,
        root: Id,
        meter: &mut Meter,
    ) -> Result<Outcome> {
        let result = self.search(graph, root, meter);
        for Open { id, .. } in self.open.drain(..) {
            if let Status::Open(_) = graph.store.status(id) {
                graph.store.set_status(id, Status::Unknown);
            }
        }
        release(&mut self.open);
        release(&mut self.frames);
        release(&mut self.pending);
        release(&mut self.links);
        result
    }

    fn search(&mut self, graph: &mut Graph, root: Id, meter: &mut Meter) -> Result<Outcome> {
        loop {
            let Some(frame) = self.frames.last_mut() else {
                match graph.store.status(root) {
                    Status::Known(outcome) => return Ok(outcome),
                    _ => self.enter(graph, root, meter)?,
                }
                continue;
            };
            let top = &mut self.open[frame.place as usize];
            if top.best == Outcome::Win || self.pending.len() == frame.pending {
                self.leave(&mut graph.store)?;
                continue;
            }
            let child = self.pending[self.pending.len() - 1].id;
            match graph.store.status(child) {
                Status::Unknown => {
                    self.enter(graph, child, meter)?;
                    continue;
                }
                Status::Known(outcome) => top.best = improve(top.best, outcome),
                Status::Open(place) => {
                    top.waiting += 1;
                    frame.low = frame.low.min(place);
                    push(&mut self.links, (place, frame.place))?;
                }
            }
            self.pending.pop();
        }
    }

    fn enter(&mut self, graph: &mut Graph, id: Id, meter: &mut Meter) -> Result<()> {
        let Self { frames, open, pending, links } = self;
        let (first, mut best, mut stuck) = (pending.len(), Outcome::Lose, true);
        let stacks = 24 * frames.len() + 12 * open.len() + 8 * (links.len() + first);
        let memory = meter.budget.memory().saturating_sub(stacks);
        let ending = graph.expand(id, meter, memory, |store, parts| {
            stuck = false;
            match store.status(parts[0].id) {
                Status::Known(outcome) => best = improve(best, outcome),
                _ => push(pending, parts[0])?,
            }
            Ok(if best == Outcome::Win {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if best == Outcome::Win || pending.len() == first {
            pending.truncate(first);
            let outcome = ending.unwrap_or(if stuck { graph.rules.stuck() } else { best });
            graph.store.set_status(id, Status::Known(outcome));
            return Ok(());
        }
        pending[first..].sort_unstable_by(|a, b| b.cmp(a));
        let place = open.len() as u32;
        push(open, Open { id, best, waiting: 0 })?;
        push(frames, Frame { place, low: place, pending: first, links: links.len() })?;
        graph.store.set_status(id, Status::Open(place));
        Ok(())
    }

    fn leave(&mut self, store: &mut Store) -> Result<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.pending.truncate(frame.pending);
        let Open { id, best, waiting } = self.open[frame.place as usize];
        if best == Outcome::Win || waiting == 0 {
            store.set_status(id, Status::Known(best));
        }
        match self.frames.last_mut() {
            Some(parent) if frame.low < frame.place => parent.low = parent.low.min(frame.low),
            _ => {
                if self.links.len() > frame.links {
                    self.settle_component(store, &frame)?;
                }
                self.open.truncate(frame.place as usize);
                self.links.truncate(frame.links);
            }
        }
        Ok(())
    }

    /// Passes outcomes backwards along the links. What they never reach is drawn.
    fn settle_component(&mut self, store: &mut Store, root: &Frame) -> Result<()> {
        let links = &mut self.links[root.links..];
        links.sort_unstable();
        let members = root.place..self.open.len() as u32;
        let mut settled = Vec::new();
        room(&mut settled, members.len())?;
        for place in members.clone() {
            if let Status::Known(outcome) = store.status(self.open[place as usize].id) {
                settled.push((place, outcome));
            }
        }
        while let Some((place, outcome)) = settled.pop() {
            let incoming = &links[links.partition_point(|link| link.0 < place)..];
            for &(_, from) in incoming.iter().take_while(|link| link.0 == place) {
                let parent = &mut self.open[from as usize];
                if let Status::Open(_) = store.status(parent.id) {
                    parent.best = improve(parent.best, outcome);
                    parent.waiting -= 1;
                    if parent.best == Outcome::Win || parent.waiting == 0 {
                        store.set_status(parent.id, Status::Known(parent.best));
                        settled.push((from, parent.best));
                    }
                }
            }
        }
        for id in members.map(|place| self.open[place as usize].id) {
            if let Status::Open(_) = store.status(id) {
                store.set_status(id, Status::Known(Outcome::Draw));
            }
        }
        Ok(())
    }
}
