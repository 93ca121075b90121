//! Games on one heap: subtraction games, octal games and their like.

mod census;
mod monotone;
mod offsets;
mod sets;
mod shape;
mod splitting;

use mexer_lang::{Fuel, Outcome, Position};

use super::Job;
use crate::bits::Run;
use crate::compiled::Halt;
use crate::dense::Collector;
use crate::{Method, Solver, TableError};
use shape::Shape;

/// How many heaps are reported between two looks at the budget.
const STRETCH: usize = 1 << 16;

pub(super) fn run(job: &Job, collector: &mut Collector) -> Result<Method, Halt> {
    let size = job.grid.cells;
    let shape = Shape::of(job).filter(|shape| shape.first < size);
    // A budget that ran out while the amounts were listed says nothing of the shape.
    job.budget.check()?;
    let shape = shape.ok_or(Halt::Unfit)?;
    let prefix = prefix(job, &shape)?;
    let heaps = Run::consecutive(shape.first, size - shape.first);
    if shape.cuts.is_empty() {
        offsets::run(job, &shape, &prefix, collector)?;
        collector.cover(heaps);
        return Ok(Method::Offsets);
    }
    let values = splitting::run(job, &shape, &prefix)?;
    collector.cover(heaps);
    for (start, values) in
        (shape.first..).step_by(STRETCH).zip(values[shape.first..].chunks(STRETCH))
    {
        job.budget.spend(Fuel(2).times(values.len()))?;
        (start..).zip(values).for_each(|(heap, &value)| collector.put(heap, value.into()));
    }
    Ok(Method::RareValues)
}

/// The values of the heaps that are too small for the shape, with 0 where there is no position.
fn prefix(job: &Job, shape: &Shape) -> Result<Vec<u32>, Halt> {
    let mut values = vec![0; shape.first];
    let mut solver = Solver::searching(job.rules);
    for heap in shape.first..shape.prefix {
        let heap = Position::of_ints([heap]);
        let value = if job.outcomes {
            let outcome = solver.outcome(&heap, job.budget);
            outcome.map(|outcome| {
                (outcome != Outcome::Draw).then_some((outcome == Outcome::Win).into())
            })
        } else {
            solver.grundy(&heap, job.budget).map(|value| value.map(|value| value.0))
        };
        match value {
            Ok(Some(value)) => values.push(value),
            Err(TableError::Exhausted(reason)) => return Err(reason.into()),
            _ => return Err(Halt::Unfit),
        }
    }
    Ok(values)
}
