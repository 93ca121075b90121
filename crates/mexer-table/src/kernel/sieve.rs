//! Outcomes by a backward sieve, at a bit a position.
//!
//! Each losing position marks all that have a move to it, and what is still unmarked in its turn
//! is losing. The cost is the number of moves into losing positions, which are usually few. The
//! moves must be linear, so that they can be run backwards, and must raise no variable.

use mexer_lang::{Exhausted, Fuel, Outcome};

use super::job::Job;
use crate::Method;
use crate::bits::{Bits, Run, low_bits, ones};
use crate::compiled::{Halt, Machine, Program};
use crate::dense::{Collector, Grid};
use crate::linear::{Linear, MOST_VARIABLES, Nest, Piece, Point, Polyhedron, Sparse, WIDTH};
use crate::meter::Meter;

/// The first of the variables that hold the position that a move leads to.
const TARGET: usize = WIDTH - 1 - MOST_VARIABLES;

/// The work of a step: a word of cells passed, a run begun, or eight cells marked.
const STEP: Fuel = Fuel(12);

/// The positions from which one piece of a move reaches a given target.
struct Sources {
    nest: Nest,
    position: Vec<Sparse>,
    stride: isize,
}

impl Sources {
    fn new(
        piece: &Piece,
        inside: &Polyhedron,
        targets: &Polyhedron,
        grid: &Grid,
    ) -> Option<Vec<Self>> {
        let count = grid.sizes.len();
        let mut polyhedron = piece.polyhedron.and(inside);
        for (axis, result) in piece.results.iter().enumerate() {
            let equation = result.minus(&Linear::variable(TARGET + axis))?;
            polyhedron = polyhedron.with([equation, equation.negated()]);
        }
        let choices = (0..count).chain(piece.choices.iter().copied()).collect();
        let backwards =
            Piece { polyhedron, choices, results: (0..count).map(Linear::variable).collect() };
        let loops = |Piece { polyhedron, mut choices, results }: Piece| {
            let stride = |choice: usize| {
                grid.offset(
                    &results.iter().map(|form| form.coefficient(choice)).collect::<Vec<_>>(),
                )
            };
            choices.sort_by_key(|&choice| std::cmp::Reverse(stride(choice).unsigned_abs()));
            Some(Self {
                nest: Nest::new(&polyhedron, &choices, targets, &results)?,
                position: results.iter().map(Sparse::from).collect(),
                stride: choices.last().map_or(0, |&choice| stride(choice)),
            })
        };
        Piece::reduce(vec![backwards], 1)?.into_iter().map(loops).collect()
    }
}

struct Sieve<'a> {
    job: &'a Job<'a>,
    sources: Vec<Sources>,
    /// Under misère play, the moves themselves, to tell whether there is one.
    exits: Option<Vec<Nest>>,
    /// The rules, if each position must be tested for `where` or an ending.
    tests: Option<(Program, Machine)>,
    /// The winning positions so far.
    marked: Bits,
    point: Point,
    meter: Meter,
}

pub(super) fn run(job: &Job, collector: &mut Collector) -> Result<Method, Halt> {
    let (inside, pieces) = plan(job).ok_or(Halt::Unfit)?;
    let order: Vec<usize> = (0..job.dimension()).collect();
    let rows = Nest::new(&inside, &order, &Polyhedron::default(), &[]).ok_or(Halt::Unfit)?;
    job.budget.check_memory(job.grid.cells / 4)?;
    let marked = Bits::new(job.grid.cells)?;
    let mut sieve = Sieve::new(job, &inside, &pieces, marked).ok_or(Halt::Unfit)?;
    let mut holes = Bits::new(if job.convex { 0 } else { job.grid.cells })?;
    let row = |first: &Point, length| Run::consecutive(job.grid.offset(first) as usize, length);
    rows.for_each_run(&mut [0; WIDTH], |first, length| {
        sieve.row(first, row(first, length), &mut holes)
    })?;
    rows.for_each_run(&mut [0; WIDTH], |first, length| {
        report(row(first, length), &sieve.marked, (!job.convex).then_some(&holes), collector);
        sieve.meter.spend(1 + length as u64 / if job.convex { 256 } else { 4 })
    })?;
    Ok(Method::Sieve)
}

/// The part of the domain that is in the box, and the pieces of all moves.
fn plan(job: &Job) -> Option<(Polyhedron, Vec<Piece>)> {
    (job.outcomes && (job.convex || !job.rules.misere)).then_some(())?;
    let pieces = job.plain_pieces()?;
    for piece in &pieces {
        let mut total = Linear::ZERO;
        for (axis, result) in piece.results.iter().enumerate() {
            let fall =
                Linear::variable(axis).minus(result).filter(|f| piece.polyhedron.implies(f))?;
            total = total.add_times(1, &fall)?;
        }
        piece.polyhedron.implies(&total.shifted(-1)).then_some(())?;
    }
    let below = |(axis, &size)| Linear::number(size as i64 - 1)?.minus(&Linear::variable(axis));
    let walls: Polyhedron = job.grid.sizes.iter().enumerate().map(below).collect::<Option<_>>()?;
    Some((job.domain.and(&walls), pieces))
}

fn report(row: Run, winning: &Bits, holes: Option<&Bits>, collector: &mut Collector) {
    match holes {
        None => collector.cover(row),
        Some(holes) => (row.indices().filter(|&index| !holes.contains(index)))
            .for_each(|index| collector.cover(Run::consecutive(index, 1))),
    }
    for from in (0..row.length).step_by(64) {
        let losing = !winning.word_at(row.start + from) & low_bits(row.length - from);
        ones(losing).for_each(|bit| collector.put(row.start + from + bit, 0));
    }
}

impl<'a> Sieve<'a> {
    fn new(job: &'a Job, inside: &Polyhedron, pieces: &[Piece], marked: Bits) -> Option<Self> {
        let as_target =
            |all: Polyhedron, axis| all.substitute(axis, &Linear::variable(TARGET + axis));
        let targets = (0..job.dimension()).try_fold(inside.clone(), as_target)?;
        let mut sources = Vec::new();
        for piece in pieces {
            sources.extend(Sources::new(piece, inside, &targets, &job.grid)?);
        }
        let exit = |piece: &Piece| Nest::new(&piece.polyhedron, &piece.choices, inside, &[]);
        let exits = if job.rules.misere {
            Some(pieces.iter().map(exit).collect::<Option<_>>()?)
        } else {
            None
        };
        let program = Program::new(job.rules, &[])?;
        let machine = program.machine(job.budget);
        let tests = (!job.convex || !job.rules.endings.is_empty()).then_some((program, machine));
        let meter = Meter::new(job.budget, STEP);
        Some(Self { job, sources, exits, tests, marked, point: [0; WIDTH], meter })
    }

    fn row(&mut self, first: &Point, row: Run, holes: &mut Bits) -> Result<(), Halt> {
        let (count, mut cell) = (self.job.dimension(), *first);
        let mut place = 0;
        while place < row.length {
            self.meter.spend(1)?;
            let index = row.start + place;
            let skip =
                if self.tests.is_some() { 0 } else { self.marked.word_at(index).trailing_ones() };
            if skip > 0 {
                place += skip as usize;
                continue;
            }
            cell[count - 1] = first[count - 1] + place as i64;
            match self.outcome(&cell, index)? {
                Some(Outcome::Lose) => {
                    self.marked.remove(index);
                    self.mark_sources(&cell[..count])?;
                }
                Some(_) => self.marked.insert(index),
                None => {
                    self.marked.insert(index);
                    holes.insert(index);
                }
            }
            place += 1;
        }
        Ok(())
    }

    /// `None` if the cell is not a position.
    fn outcome(&mut self, cell: &Point, index: usize) -> Result<Option<Outcome>, Halt> {
        if let Some((program, machine)) = &mut self.tests {
            program.load_numbers(machine, &cell[..self.job.dimension()]);
            if !program.is_position(machine)? {
                return Ok(None);
            } else if let Some(outcome) = program.ending(machine)? {
                return Ok(Some(outcome));
            }
        }
        let has_move = |exit: &Nest| {
            exit.for_each_run(&mut cell.clone(), |_, length| (length == 0).then_some(()).ok_or(()))
                .is_err()
        };
        let wins = self.marked.contains(index)
            || self.exits.as_ref().is_some_and(|all| !all.iter().any(has_move));
        Ok(Some(if wins { Outcome::Win } else { Outcome::Lose }))
    }

    fn mark_sources(&mut self, target: &[i64]) -> Result<(), Exhausted> {
        let Self { job, sources, marked, point, meter, .. } = self;
        point[TARGET..][..target.len()].copy_from_slice(target);
        sources.iter().try_for_each(|Sources { nest, position, stride }| {
            nest.for_each_run(point, |point, length| {
                let length = if *stride == 0 { length.min(1) } else { length };
                if length > 0 {
                    let axes = position.iter().zip(&job.grid.strides);
                    let start = axes.map(|(form, stride)| form.at(point) as usize * stride).sum();
                    marked.insert_run(Run { start, stride: *stride, length });
                }
                meter.spend(1 + length as u64 / 8)
            })
        })
    }
}
