//! Coordinates in which a game of rays can be filled row by row.
//!
//! The first coordinate is a weight that every move lowers, so no move joins two cells of a row.
//! Along a row, the number of each cell's line in each direction goes up by one.

use super::planes::LANES;
use super::shape::Ray;
use crate::bits::Run;
use crate::dense::Grid;
use crate::kernel::job::Job;
use crate::linear::{Linear, Nest, Point, Polyhedron, WIDTH};
use crate::number::gcd;

/// Spare lines at the end, which a vector may read past a row.
const SLACK: usize = 64;
/// So many slabs are filled together, if there are at least `MANY_SLABS`.
const SLABS_AT_ONCE: i64 = 8;
const MANY_SLABS: i64 = 64;

/// The numbering of the lines of one ray. A single move has a line for each cell of a level.
struct Lines {
    /// How far the weight falls in one step, and how far that step moves within `names`.
    step: Option<(i64, isize)>,
    /// A line is named by its cell of least non-negative weight, which lies in this box.
    names: Grid,
    /// The number of the line named by the origin.
    origin: isize,
    /// The same for the ray's first move.
    first: (i64, isize),
}

impl Lines {
    /// The line of the cell at this level and this offset within `names`.
    #[inline]
    fn line(&self, level: i64, offset: isize) -> usize {
        let (fall, drift) = self.step.unwrap_or((1, 0));
        let steps = if fall == 1 { level } else { level / fall };
        (self.origin + offset + steps as isize * drift) as usize
    }
}

/// When the value of a cell is to be entered on a line.
#[derive(Clone, Copy)]
pub(super) struct Feed {
    /// This many levels later; `None` for at once, since the line is the cell's own.
    pub(super) delay: Option<i64>,
    /// Whether it stays there for good, and not for one level.
    pub(super) lasting: bool,
}

impl Feed {
    /// Those of a cell's `lines` that take its value at once.
    #[inline]
    pub(super) fn prompt_lines(
        feeds: &[Self],
        lines: &[usize],
    ) -> impl Iterator<Item = usize> + Clone {
        feeds.iter().zip(lines).filter_map(|(feed, &line)| feed.delay.is_none().then_some(line))
    }
}

/// A row of cells.
pub(super) struct Row<'a> {
    /// The weight of its cells.
    pub(super) level: i64,
    pub(super) length: usize,
    /// For each ray, the line that its first cell reads, and the line of the cells that reach it.
    pub(super) lines: &'a [usize],
    pub(super) fed: &'a [usize],
    /// How many cells come before those in the requested box, and where those lie in it.
    pub(super) skipped: usize,
    pub(super) wanted: Run,
}

pub(super) struct Layout<'a> {
    grid: &'a Grid,
    /// The position of the unit vector of each new coordinate.
    basis: Vec<Vec<i64>>,
    /// The loops over the rows, one after another.
    rows: Vec<Nest>,
    families: Vec<Lines>,
    pub(super) feeds: Vec<Feed>,
    /// How many lines there are for all rays together.
    pub(super) lines: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(job: &'a Job, rays: &[Ray]) -> Option<Self> {
        let directions: &[Vec<i64>] =
            &rays.iter().flat_map(Ray::vectors).cloned().collect::<Vec<_>>();
        let weights = falling_weights(directions)?;
        let (basis, steps) = change_basis(weights.clone(), directions.to_vec());
        let closed = job.domain.and(&closure(&job.grid.sizes, directions, weights)?);
        let rebased = |form: &Linear| {
            let at = |unit: &Vec<i64>| form.terms().map(|(axis, c)| c * unit[axis]).sum();
            Some(
                Linear::weighted(&basis.iter().map(at).collect::<Vec<_>>())?.shifted(form.constant),
            )
        };
        let region: Polyhedron = closed.forms().iter().map(rebased).collect::<Option<_>>()?;
        let rows = loops(&region, loop_order(rays, &steps), job.outcomes)?;
        let (mut families, mut feeds, mut lines) = (Vec::new(), Vec::new(), 0_usize);
        let mut steps = steps.into_iter();
        for ray in rays {
            let ray =
                Ray { first: steps.next()?, step: ray.step.as_ref().and_then(|_| steps.next()) };
            let delay = (ray.step.as_ref() != Some(&ray.first)).then(|| -ray.first[0]);
            feeds.push(Feed { delay, lasting: ray.step.is_some() });
            families.push(number_lines(&region, &ray, lines)?);
            lines = lines
                .checked_add(families.last()?.names.cells)
                .filter(|&n| (n as u64) < 1 << 40)?;
        }
        Some(Self { grid: &job.grid, basis, rows, families, feeds, lines: lines + SLACK })
    }

    /// Whether the values for some ray are held back.
    pub(super) fn defers(&self) -> bool {
        self.feeds.iter().any(|feed| feed.delay.is_some())
    }

    /// Visits the rows, each after all that it has moves to.
    #[inline(always)]
    pub(super) fn for_each_row<E>(
        &self,
        mut visit: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut lines, mut fed) = (vec![0; self.feeds.len()], vec![0; self.feeds.len()]);
        for nest in &self.rows {
            nest.for_each_run(
                &mut [0; WIDTH],
                #[inline(always)]
                |cell, length| {
                    if length == 0 {
                        return Ok(());
                    }
                    for (ray, all) in self.families.iter().enumerate() {
                        let (offset, (fall, drift)) = (all.names.offset(cell), all.first);
                        lines[ray] = all.line(cell[0], offset);
                        fed[ray] = all.line(cell[0] + fall, offset - drift);
                    }
                    let (skipped, wanted) = self.clip(cell, length);
                    visit(Row { level: cell[0], length, lines: &lines, fed: &fed, skipped, wanted })
                },
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn clip(&self, cell: &Point, length: usize) -> (usize, Run) {
        let along = &self.basis[self.basis.len() - 1];
        let (mut from, mut to, mut start) = (0, length as i64, 0);
        for (axis, (&size, &stride)) in self.grid.sizes.iter().zip(&self.grid.strides).enumerate() {
            let first: i64 = self.basis.iter().zip(cell).map(|(unit, n)| unit[axis] * n).sum();
            let room = size as i64 - 1 - first;
            // Small steps are spared a division, which would cost as much as a short row.
            match along[axis] {
                0 if room < 0 => to = 0,
                0 => {}
                1 => to = to.min(room + 1),
                -1 => from = from.max(-room),
                2 => to = to.min((room >> 1) + 1),
                -2 => from = from.max(-(room >> 1)),
                step @ 3.. => to = to.min(room.div_euclid(step) + 1),
                step => from = from.max(-room.div_euclid(-step)),
            }
            start += first as usize * stride;
        }
        let row = Run { start, stride: self.grid.offset(along), length };
        let (from, length) = ((from as usize).min(length), (to - from).max(0) as usize);
        (from, Run { start: row.index(from), length, ..row })
    }
}

/// The coordinates, outermost first. One that no move raises goes outside the level, so that the
/// lines of one slab stay in the cache. A value that waits for a later level rules that out.
fn loop_order(rays: &[Ray], steps: &[Vec<i64>]) -> Vec<usize> {
    let count = steps[0].len();
    let is_prompt = rays.iter().all(|ray| ray.step.as_ref() == Some(&ray.first));
    let is_slab = |axis: usize| {
        is_prompt && 0 < axis && axis < count - 1 && steps.iter().all(|step| step[axis] <= 0)
    };
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&axis| !is_slab(axis));
    order
}

/// Where slabs are many, several are filled level by level together. A line that crosses them then
/// serves them all while it is in the cache, and a level has enough cells for several threads.
fn loops(region: &Polyhedron, mut order: Vec<usize>, outcomes: bool) -> Option<Vec<Nest>> {
    let nest = |region: &Polyhedron, order: &[usize]| {
        Nest::new(region, order, &Polyhedron::default(), &[])
    };
    let slab = Linear::variable(order[0]);
    let (low, high) = match region.range(&slab) {
        (Some(low), Some(high)) if order[1] == 0 && high - low >= MANY_SLABS && !outcomes => {
            (low, high)
        }
        _ => return Some(vec![nest(region, &order)?]),
    };
    order.swap(0, 1);
    let together = |first: i64| {
        let ends = [slab.shifted(-first), slab.negated().shifted(first + SLABS_AT_ONCE - 1)];
        nest(&region.clone().with(ends), &order)
    };
    (low..=high).step_by(SLABS_AT_ONCE as usize).map(together).collect()
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Positive coprime weights whose total falls in every direction, by the perceptron rule.
fn falling_weights(directions: &[Vec<i64>]) -> Option<Vec<i64>> {
    let mut weights = vec![1; directions[0].len()];
    for _ in 0..1000 {
        let Some(rising) = directions.iter().find(|direction| dot(&weights, direction) >= 0) else {
            let divisor = weights.iter().copied().try_fold(0, gcd)?;
            let small = weights.iter().all(|weight| weight / divisor <= 256);
            return small.then(|| weights.iter().map(|weight| weight / divisor).collect());
        };
        weights.iter_mut().zip(rising).for_each(|(weight, step)| *weight = (*weight - step).max(1));
    }
    None
}

/// A basis of the lattice whose first vector has weight 1 and the others 0, and the directions in
/// its coordinates. This is Euclid's algorithm on the weights.
fn change_basis(mut weights: Vec<i64>, mut steps: Vec<Vec<i64>>) -> (Vec<Vec<i64>>, Vec<Vec<i64>>) {
    let count = weights.len();
    let unit = |axis| (0..count).map(|other| i64::from(other == axis)).collect();
    let mut basis: Vec<Vec<i64>> = (0..count).map(unit).collect();
    loop {
        let present = (0..count).rev().filter(|&axis| weights[axis] != 0);
        let pivot = present.clone().min_by_key(|&axis| weights[axis]).unwrap_or(0);
        let Some(other) = present.clone().find(|&axis| axis != pivot) else {
            basis[..=pivot].rotate_right(1);
            steps.iter_mut().for_each(|step| step[..=pivot].rotate_right(1));
            return (basis, steps);
        };
        let quotient = weights[other] / weights[pivot];
        weights[other] -= quotient * weights[pivot];
        basis[other] =
            basis[other].iter().zip(&basis[pivot]).map(|(a, b)| a - quotient * b).collect();
        steps.iter_mut().for_each(|step| step[pivot] += quotient * step[other]);
    }
}

/// Half-spaces that hold the box and that no move leaves, since moves may leave the box itself.
fn closure(sizes: &[usize], directions: &[Vec<i64>], weights: Vec<i64>) -> Option<Polyhedron> {
    let count = sizes.len();
    let holds = |normal: &[i64]| directions.iter().all(|direction| dot(normal, direction) <= 0);
    let subset = |set: usize| (0..count).map(|axis| (set >> axis & 1) as i64).collect::<Vec<_>>();
    let mut sets: Vec<usize> = Vec::new();
    for set in (1..1 << count).filter(|&set| holds(&subset(set))) {
        if !sets.iter().any(|&part| part & set == part && holds(&subset(set ^ part))) {
            sets.push(set);
        }
    }
    let mut normals: Vec<Vec<i64>> = sets.into_iter().map(subset).chain([weights]).collect();
    for direction in directions {
        let pairs = (0..count).flat_map(|down| (0..count).map(move |up| (down, up)));
        for (down, up) in pairs.filter(|&(down, up)| direction[down] < 0 && direction[up] > 0) {
            let mut normal = vec![0; count];
            (normal[down], normal[up]) = (direction[up], -direction[down]);
            normals.extend(holds(&normal).then_some(normal));
        }
    }
    let corner = sizes.iter().map(|&size| Some(Linear::number(size as i64 - 1)?.constant));
    let corner: Vec<i64> = corner.collect::<Option<_>>()?;
    let below =
        |normal: &Vec<i64>| Linear::number(dot(normal, &corner))?.minus(&Linear::weighted(normal)?);
    normals.iter().map(below).collect()
}

/// Numbers the lines of a ray through the region and the cells that reach it, from `first` on.
fn number_lines(region: &Polyhedron, ray: &Ray, first: usize) -> Option<Lines> {
    let fall = ray.step.as_ref().map_or(1, |step| -step[0]);
    let (mut sizes, mut corner) = (vec![fall as usize], vec![0]);
    for axis in 1..ray.first.len() {
        // Along a line this form keeps one value, which fixes the name up to the first coordinate.
        let drift = ray.step.as_ref().map_or(0, |step| step[axis]);
        let invariant =
            Linear::variable(axis).times(fall)?.add_times(drift, &Linear::variable(0))?;
        let (low, high) = region.range(&invariant);
        let (shift, slack) = (fall * ray.first[axis] + drift * ray.first[0], drift * (fall - 1));
        let low = (low? - shift.max(0) - slack.max(0)).div_euclid(fall);
        let high = (high? - shift.min(0) - slack.min(0)).div_euclid(fall);
        sizes.push((high - low + 1).max(1) as usize);
        corner.push(low);
    }
    // A block that passes the end of a row must not reach the lines of the next.
    *sizes.last_mut()? += LANES;
    let mut names = Grid::new(&sizes);
    names.strides[0] *= usize::from(ray.step.is_some());
    let measure = |vector: &Vec<i64>| (-vector[0], names.offset(vector));
    let origin = (first as isize).wrapping_sub(names.offset(&corner));
    Some(Lines { step: ray.step.as_ref().map(measure), first: measure(&ray.first), origin, names })
}
