//! Games on one heap: subtraction games, octal games and their like.

mod census;
mod monotone;
mod offsets;
mod sets;
mod shape;
mod splitting;

use mexer_lang::{Fuel, Outcome, Position};

use super::job::Job;
use crate::bits::Run;
use crate::compiled::{Halt, STEP};
use crate::dense::Collector;
use crate::meter::Meter;
use crate::search::Search;
use crate::{Method, TableError};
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
    let (mut search, mut meter) = (Search::new(job.rules), Meter::new(job.budget, STEP));
    for heap in shape.first..shape.prefix {
        let entry = match search.settle(&Position::of_ints([heap]), job.outcomes, &mut meter) {
            Ok(Some(entry)) if entry.outcome != Outcome::Draw => entry,
            Err(TableError::Exhausted(reason)) => return Err(reason.into()),
            _ => return Err(Halt::Unfit),
        };
        values.push(entry.grundy.map_or((entry.outcome == Outcome::Win).into(), |value| value.0));
    }
    Ok(values)
}
