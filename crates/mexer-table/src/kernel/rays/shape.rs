//! Recognises rays: the moves from `p` to each `p + first + i * step`, for `i >= 0`, that is a
//! position.

use crate::kernel::job::Job;
use crate::linear::{Linear, Piece, Polyhedron};

const MOST_RAYS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ray {
    pub(super) first: Vec<i64>,
    /// `None` for a single move by a fixed offset.
    pub(super) step: Option<Vec<i64>>,
}

impl Ray {
    pub(super) fn vectors(&self) -> impl Iterator<Item = &Vec<i64>> {
        [&self.first].into_iter().chain(&self.step)
    }
}

/// The rays of a game that has no other moves and no endings.
pub(super) fn rays(job: &Job) -> Option<Vec<Ray>> {
    let plain = job.convex && job.rules.endings.is_empty() && !job.rules.misere;
    (plain && job.dimension() >= 2).then_some(())?;
    let pieces = job.plain_pieces()?;
    let mut all: Vec<_> =
        pieces.iter().map(|piece| ray(piece, &job.domain)).collect::<Option<_>>()?;
    all.sort();
    all.dedup();
    let short = all.iter().flat_map(Ray::vectors).flatten().all(|n| n.abs() <= 256);
    (short && (1..=MOST_RAYS).contains(&all.len())).then_some(all)
}

fn ray(piece: &Piece, domain: &Polyhedron) -> Option<Ray> {
    let choice = match piece.choices[..] {
        [] => return Some(Ray { first: whole_offset(piece, domain, None)?, step: None }),
        [choice] => choice,
        _ => return None,
    };
    // The number of steps taken becomes the choice: first up to its sign, then counted from 0.
    let axis = piece.results.iter().position(|form| form.coefficient(choice) != 0)?;
    let unit = piece.results[axis].coefficient(choice);
    let change = piece.results[axis].minus(&Linear::variable(axis))?;
    let steps = change.times(unit.signum())?.divided(unit.abs())?;
    [1, -1].into_iter().find_map(|sign| {
        let count = Linear::variable(choice);
        let piece = piece.substitute(choice, &count.times(sign)?.minus(&steps.without(choice))?)?;
        let least = Linear::number(piece.polyhedron.range(&count).0?)?;
        let piece = piece.substitute(choice, &count.add_times(1, &least)?)?;
        let step = piece.results.iter().map(|form| form.coefficient(choice)).collect();
        Some(Ray { first: whole_offset(&piece, domain, Some(choice))?, step: Some(step) })
    })
}

/// The constant that the piece adds to a position before any `steps`, if the domain alone decides
/// which of its moves are legal.
fn whole_offset(piece: &Piece, domain: &Polyhedron, steps: Option<usize>) -> Option<Vec<i64>> {
    let change = |(axis, form): (usize, &Linear)| {
        steps
            .map_or(*form, |steps| form.without(steps))
            .minus(&Linear::variable(axis))?
            .as_constant()
    };
    let offset: Vec<i64> = piece.results.iter().enumerate().map(change).collect::<Option<_>>()?;
    let whole =
        Piece { polyhedron: domain.clone().with(steps.map(Linear::variable)), ..piece.clone() };
    let whole = whole.within(domain, offset.len())?.polyhedron;
    piece.polyhedron.forms().iter().all(|form| whole.implies(form)).then_some(offset)
}
