//! A fixed graph on the cells, whose components among the live ones are independent games.
//!
//! A cell is *dead* in a state that no move changes, whatever the other cells hold. Each move gets a
//! tree of the cells that it reads or changes, such that a dead cell hides all below it: the move
//! then neither reads nor changes those, whatever the rest hold. A ray is a path in that tree. The
//! graph is the union of the trees.
//!
//! So the live cells that matter to a move have a live path to its root. It changes only the root's
//! component, and reads only that and the dead cells beside it. Dead cells stay as they are, so no
//! later move joins two components.

use std::sync::Arc;

use mexer_lang::Fuel;

use super::diagram::{Diagram, Diagrams, Packed, State};
use crate::ground::Move;
use crate::stop::{Meter, Result, require};
use crate::term::{Cell, Term};

/// The work of comparing two cells of a move.
const PAIR: Fuel = Fuel(10);
const MOST_STATES: usize = 16;
/// The value of a write where the move is not available, or leaves the cell as it is.
const KEPT: i64 = i64::MIN;

/// A move, by diagrams that are being worked on or packed.
pub struct Action<D = Diagram> {
    /// 0 or 1. Moves that both players have are listed as those of player 0.
    pub player: usize,
    pub guard: D,
    /// The new contents, or [`KEPT`]; once packed, the new states, or a number that is no state.
    /// Where the guard holds, some cell changes.
    pub writes: Vec<(Cell, D)>,
}

pub struct Board {
    diagrams: Diagrams,
    /// The content of each cell in each state. No move leads out of these.
    pub possible: Vec<Vec<i64>>,
    /// For each cell, a bit for each state in which it is live.
    live: Vec<u32>,
    pub actions: Vec<Action<Packed>>,
    pub code: Vec<u32>,
    /// For each cell, the actions of which it is a root.
    pub rooted: Vec<Vec<usize>>,
    pub neighbours: Vec<Vec<Cell>>,
}

impl Board {
    /// For all that can follow from `contents`, by the moves of each player.
    pub fn new(players: &[Arc<[Move]>], contents: &[i64], meter: &mut Meter) -> Result<Self> {
        let count = contents.len();
        meter.spend(PAIR.times(10 * count))?;
        require(!contents.contains(&KEPT))?;
        let mut board = Self {
            diagrams: Diagrams::default(),
            possible: contents.iter().map(|&now| vec![now]).collect(),
            live: vec![0; count],
            actions: Vec::new(),
            code: Vec::new(),
            rooted: vec![Vec::new(); count],
            neighbours: vec![Vec::new(); count],
        };
        let actions = board.closed_actions(players, meter)?;
        for &(cell, write) in actions.iter().flat_map(|action| &action.writes) {
            for state in 0..board.possible[cell].len() {
                let own = board.diagrams.restricted([write], (cell, state), meter)?;
                board.live[cell] |= u32::from(board.changes(own[0])) << state;
            }
        }
        for (index, action) in actions.iter().enumerate() {
            board.require_change(action, meter)?;
            board.link(index, action, meter)?;
            board.pack(action, meter)?;
        }
        for all in &mut board.neighbours {
            all.sort_unstable();
            all.dedup();
        }
        Ok(Self { diagrams: Diagrams::default(), ..board })
    }

    fn pack(&mut self, action: &Action, meter: &mut Meter) -> Result<()> {
        let mut code = std::mem::take(&mut self.code);
        let before = code.len();
        let guard = self.diagrams.packed(action.guard, &|holds| holds as State, &mut code);
        let writes = Vec::from_iter(action.writes.iter().map(|&(cell, write)| {
            let state = |new| self.state(cell, new).unwrap_or(State::MAX);
            (cell, self.diagrams.packed(write, &state, &mut code))
        }));
        meter.spend(PAIR.times(2 * (code.len() - before)))?;
        self.code = code;
        self.actions.push(Action { player: action.player, guard, writes });
        Ok(())
    }

    pub fn state(&self, cell: Cell, content: i64) -> Option<State> {
        self.possible[cell].iter().position(|&own| own == content).map(|own| own as State)
    }

    pub fn is_live(&self, cell: Cell, state: State) -> bool {
        self.live[cell] >> state & 1 == 1
    }

    pub fn dead_states(&self, cell: Cell) -> impl Iterator<Item = usize> + use<> {
        let live = self.live[cell];
        (0..self.possible[cell].len()).filter(move |state| live >> state & 1 == 0)
    }

    fn changes(&self, write: Diagram) -> bool {
        self.diagrams.as_const(write) != Some(KEPT)
    }

    /// Adds what the moves write to the possible contents, until they write nothing new.
    fn closed_actions(
        &mut self,
        players: &[Arc<[Move]>],
        meter: &mut Meter,
    ) -> Result<Vec<Action>> {
        let mut all = Vec::new();
        for (player, own) in
            (0..).zip(players).flat_map(|own| own.1.iter().map(move |m| (own.0, m)))
        {
            require(own.amount.is_none())?;
            meter.spend(PAIR.times(own.size()))?;
            let written =
                own.writes.iter().flat_map(|own| own.1.cells().into_iter().chain([own.0]));
            let cells = sorted(written.chain(own.guard.cells()).collect());
            all.push((player, own, cells, usize::MAX, None));
        }
        let mut is_closed = false;
        while !std::mem::replace(&mut is_closed, true) {
            for (player, own, cells, known, action) in &mut all {
                meter.spend(PAIR.times(1 + cells.len()))?;
                // Again at once, so that a heap with too many states is noticed at its first move.
                while let states = cells.iter().map(|&cell| self.possible[cell].len()).sum()
                    && std::mem::replace(known, states) != states
                {
                    (*action, is_closed) = (self.action(*player, own, meter)?, false);
                }
            }
        }
        Ok(all.into_iter().filter_map(|own| own.4).collect())
    }

    /// `None` if it is never available. If it adds to the possible contents, it must be made again.
    fn action(&mut self, player: usize, own: &Move, meter: &mut Meter) -> Result<Option<Action>> {
        let Self { diagrams, possible, .. } = self;
        let (guard, mut writes) = (diagrams.of(&own.guard, possible, meter)?, Vec::new());
        if diagrams.as_const(guard) == Some(0) {
            return Ok(None);
        }
        for (cell, new) in &own.writes {
            let old = diagrams.of(&Term::Cell(*cell), possible, meter)?;
            let args = [guard, old, diagrams.of(new, possible, meter)?];
            let change = |[holds, old, new]: [i64; 3]| {
                if holds == 0 || old == new { Some(KEPT) } else { (new != KEPT).then_some(new) }
            };
            writes.push((*cell, diagrams.combined(args, change, meter)?));
        }
        for &(cell, write) in &writes {
            let all = &mut possible[cell];
            for new in diagrams.parts(vec![write], meter)?.1 {
                all.extend((new != KEPT && !all.contains(&new)).then_some(new));
                require(all.len() <= MOST_STATES)?;
            }
        }
        writes.retain(|own| self.changes(own.1));
        Ok(Some(Action { player, guard, writes }))
    }

    /// A move that changes nothing could be made for ever.
    fn require_change(&mut self, action: &Action, meter: &mut Meter) -> Result<()> {
        let is_idle = action.writes.iter().try_fold(action.guard, |is_idle, own| {
            let keeps = |[is_idle, new]: [i64; 2]| Some(is_idle & i64::from(new == KEPT));
            self.diagrams.combined([is_idle, own.1], keeps, meter)
        })?;
        require(self.diagrams.as_const(is_idle) == Some(0))
    }

    /// The cells that an action may read or change, ascending, if its writes come to `writes`.
    fn involved(&self, of: &Action, writes: Vec<Diagram>, meter: &mut Meter) -> Result<Vec<Cell>> {
        let changed = of.writes.iter().zip(&writes).filter(|own| self.changes(*own.1));
        let changed = changed.map(|own| own.0.0).collect();
        Ok(sorted([changed, self.diagrams.parts(writes, meter)?.0].concat()))
    }

    /// Adds the tree of an action to the graph.
    fn link(&mut self, index: usize, action: &Action, meter: &mut Meter) -> Result<()> {
        let writes = || action.writes.iter().map(|own| own.1);
        let cells = self.involved(action, writes().collect(), meter)?;
        meter.spend(PAIR.times(cells.len() * cells.len()))?;
        // Each cell, with those that still matter when it is dead.
        let mut order = Vec::new();
        for &cell in &cells {
            let mut left = Vec::new();
            for state in self.dead_states(cell) {
                let own = self.diagrams.restricted(writes(), (cell, state), meter)?;
                left.extend(self.involved(action, own, meter)?);
            }
            order.push((cell, sorted(left)));
        }
        order.sort_by_key(|own| own.1.len());
        if !order[0].1.is_empty() {
            // No cell is needed, so any that is live may stand for the root.
            for &cell in &cells {
                self.rooted[cell].push(index);
                self.neighbours[cell].extend(cells.iter().filter(|&&own| own != cell));
            }
            return Ok(());
        }
        self.rooted[order[0].0].push(index);
        // A cell hangs on the last before it that hides it, as all above that one do.
        let (mut parents, mut hides) = (vec![0], Vec::new());
        for (cell, _) in &order[1..] {
            hides.clear();
            for (place, &parent) in parents.iter().enumerate() {
                hides.push(
                    place == 0 || hides[parent] && order[place].1.binary_search(cell).is_err(),
                );
            }
            let parent = hides.iter().rposition(|&own| own).unwrap_or(0);
            parents.push(parent);
            self.neighbours[*cell].push(order[parent].0);
            self.neighbours[order[parent].0].push(*cell);
        }
        Ok(())
    }
}

fn sorted(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable();
    cells.dedup();
    cells
}
