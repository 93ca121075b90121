//! Tables of lists, bags and texts whose moves stay within the table.
//!
//! A position's rank is its index in an array, so there is no key and no hashing. The search is
//! depth-first. Threads take stretches of the array in turn, and each settles whatever it needs.

mod ranking;

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use mexer_lang::{Budget, Outcome, Rules};

use crate::bits::Bits;
use crate::codes::{self, HOLE, UNKNOWN, ZERO};
use crate::compiled::{Halt, Machine, Program};
use crate::dense::Collector;
use crate::rewrite::streamline;
use crate::{pages, threads};
pub(crate) use ranking::Ranking;

const STRETCH: usize = 1 << 12;
/// The steps that finding a position from its rank is worth.
const POSITION: u64 = 6;
/// Marks a part that is not the last of its move.
const JOINED: u32 = 1 << 31;

/// What all threads share.
struct Task<'a> {
    rules: &'a Rules,
    program: Program,
    ranking: &'a Ranking,
    /// A code for each rank, and then one for the game without parts.
    cells: &'a [AtomicU32],
    outcomes: bool,
}

/// Fills the table of simplified rules. Fails with [`Halt::Unfit`], before it gives any result, on
/// a move out of the table, a cycle, a draw or a fault.
pub(crate) fn run(
    rules: &Rules,
    ranking: &Ranking,
    outcomes: bool,
    budget: &Budget,
    collector: &mut Collector,
) -> Result<(), Halt> {
    let moves: Vec<_> = rules.moves.iter().map(|rule| streamline(rules, rule)).collect();
    let fits = budget.check_memory(5 * ranking.count).is_ok();
    let program = Program::new(rules, &moves).filter(|_| fits).ok_or(Halt::Unfit)?;
    let mut cells = pages::zeros(ranking.count + 1, 0)?;
    cells[ranking.count] = ZERO;
    let outcomes = outcomes && !rules.splits();
    let task = Task { rules, program, ranking, cells: codes::share(&mut cells), outcomes };
    let next = AtomicUsize::new(0);
    let count = if ranking.count < 8 * STRETCH { 1 } else { threads::count(budget) };
    threads::run(count, || {
        let mut search = Search::new(&task, budget)?;
        let starts = std::iter::repeat_with(|| next.fetch_add(STRETCH, Relaxed));
        let stretches = starts.take_while(|&start| start < ranking.count);
        let result = stretches
            .flat_map(|start| start..ranking.count.min(start + STRETCH))
            .try_for_each(|rank| search.settle(rank));
        result.inspect_err(|_| next.store(ranking.count, Relaxed))
    })?;
    codes::report(&cells[..ranking.count], 0, collector);
    Ok(())
}

/// A position on the stack. Its moves begin at `first`, and those before `next` are settled.
struct Frame {
    rank: usize,
    first: usize,
    next: usize,
}

struct Search<'a> {
    task: &'a Task<'a>,
    machine: Machine,
    frames: Vec<Frame>,
    /// The ranks of the parts of each move.
    parts: Vec<u32>,
    /// The positions that have been on the stack. An unsettled one still is.
    entered: Bits,
    seen: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(task: &'a Task, budget: &Budget) -> Result<Self, Halt> {
        let (machine, entered) = (task.program.machine(budget), Bits::new(task.ranking.count)?);
        Ok(Self { task, machine, frames: Vec::new(), parts: Vec::new(), entered, seen: Vec::new() })
    }

    #[inline]
    fn code(&self, part: u32) -> u32 {
        self.task.cells[(part & !JOINED) as usize].load(Relaxed)
    }

    fn settle(&mut self, root: usize) -> Result<(), Halt> {
        if self.code(root as u32) == UNKNOWN {
            self.enter(root)?;
        }
        while let Some(&Frame { rank, first, next }) = self.frames.last() {
            let decides = |code| code == UNKNOWN || self.task.outcomes && code == ZERO;
            let stop =
                (next..self.parts.len()).find(|&place| decides(self.code(self.parts[place])));
            // Another thread may have settled the part since, so its code is read only once more.
            let code = match stop.map(|place| (place, self.code(self.parts[place]))) {
                None => self.value(first),
                Some((_, ZERO)) if self.task.outcomes => ZERO + 1,
                Some((place, code)) => {
                    let top = self.frames.len() - 1;
                    self.frames[top].next = place;
                    if code == UNKNOWN {
                        self.enter((self.parts[place] & !JOINED) as usize)?;
                    }
                    continue;
                }
            };
            self.task.cells[rank].store(code, Relaxed);
            self.parts.truncate(first);
            self.frames.pop();
        }
        Ok(())
    }

    /// Settles a position at once, or stacks it with its moves.
    fn enter(&mut self, rank: usize) -> Result<(), Halt> {
        if self.entered.contains(rank) {
            return Err(Halt::Unfit);
        }
        self.entered.insert(rank);
        let first = self.parts.len();
        match self.list_moves(rank)? {
            Some(code) => {
                self.task.cells[rank].store(code, Relaxed);
                self.parts.truncate(first);
            }
            None => pages::push(&mut self.frames, Frame { rank, first, next: first })?,
        }
        Ok(())
    }

    /// Gives the code of the position if that is plain without its moves' values.
    fn list_moves(&mut self, rank: usize) -> Result<Option<u32>, Halt> {
        let Self { task, machine, parts, .. } = self;
        let Task { rules, program, ranking, cells, outcomes } = *task;
        machine.meter.spend(POSITION)?;
        program.load_numbers(machine, &[]);
        ranking.load(rank, machine);
        if !program.is_position(machine)? {
            return Ok(Some(HOLE));
        } else if let Some(outcome) = program.ending(machine)? {
            return codes::of_outcome(outcome).map(Some).ok_or(Halt::Unfit);
        }
        let (params, own) = (rules.param_count, rules.position_variables().len());
        let (most, mut verdict) = (machine.meter.budget.memory() / 64, Ok(None));
        program.for_each_move(machine, |machine| {
            let mut last = ranking.count;
            if let Err(reason) = pages::room(parts, 1 + machine.parts.len()) {
                verdict = Err(reason.into());
                return false;
            }
            for (index, part) in machine.parts.chunks(own).enumerate() {
                parts.extend((index > 0).then_some(last as u32 | JOINED));
                match ranking.rank(&machine.registers[..params], part, machine) {
                    Some(rank) => last = rank,
                    None => verdict = Err(Halt::Unfit),
                }
            }
            parts.push(last as u32);
            if parts.len() > most {
                verdict = Err(Halt::Unfit);
            } else if *outcomes && verdict.is_ok() && cells[last].load(Relaxed) == ZERO {
                verdict = Ok(Some(ZERO + 1));
            }
            verdict == Ok(None)
        })?;
        verdict
    }

    /// The code of the position whose moves begin at `first` and are settled, and do not win if
    /// only outcomes count.
    fn value(&mut self, first: usize) -> u32 {
        let count = self.parts.len() - first;
        if self.task.outcomes {
            return ZERO + u32::from(count == 0 && self.task.rules.stuck() == Outcome::Win);
        }
        self.seen.clear();
        self.seen.resize(count + 1, false);
        let mut sum = 0;
        for &part in &self.parts[first..] {
            sum ^= self.code(part) - ZERO;
            if part & JOINED == 0 {
                self.seen[count.min(std::mem::take(&mut sum) as usize)] = true;
            }
        }
        ZERO + self.seen[..count].iter().take_while(|&&seen| seen).count() as u32
    }
}
