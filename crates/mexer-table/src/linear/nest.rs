//! Nested loops that visit exactly the integer points of a polyhedron.

use super::{Linear, Point, Polyhedron, Sparse, WIDTH};

/// No variable from outside the loops is larger: it indexes a table that is in memory.
const MOST_OUTER: i128 = 1 << 36;
const MOST_VALUE: i128 = 1 << 61;

/// `form / divisor`, rounded down.
#[derive(Clone, Debug)]
struct Bound {
    form: Sparse,
    divisor: i64,
}

impl Bound {
    #[inline(always)]
    fn at(&self, point: &Point) -> i64 {
        match (self.form.at(point), self.divisor) {
            (value, 1) => value,
            (value, 2) => value >> 1,
            (value, divisor) => value.div_euclid(divisor),
        }
    }

    /// Lowers each of `least` to this bound, as the first variable counts up from `from`.
    #[inline(always)]
    fn apply_along(&self, from: i64, least: &mut [i64]) {
        let each = least.iter_mut().zip(self.form.along(from));
        if self.divisor.count_ones() == 1 {
            each.for_each(|(own, value)| *own = (value >> self.divisor.ilog2()).min(*own));
        } else {
            each.for_each(|(own, value)| *own = value.div_euclid(self.divisor).min(*own));
        }
    }
}

/// One loop, from minus the least of `lower` to the least of `upper`.
#[derive(Clone, Debug)]
struct Level {
    variable: usize,
    lower: Vec<Bound>,
    upper: Vec<Bound>,
}

impl Level {
    #[inline(always)]
    fn range(&self, point: &Point) -> (i64, i64) {
        let least =
            |bounds: &[Bound]| bounds.iter().fold(i64::MAX, |least, b| least.min(b.at(point)));
        (-least(&self.lower), least(&self.upper))
    }
}

/// Loops over some variables of a polyhedron, given the others.
#[derive(Clone, Debug)]
pub(crate) struct Nest {
    guards: Vec<Sparse>,
    levels: Vec<Level>,
}

impl Nest {
    /// Loops over `variables`, outermost first, where the others are known to lie in `context`.
    /// `None` if one is unbounded, or if a bound or one of `results` could overflow.
    pub(crate) fn new(
        polyhedron: &Polyhedron,
        variables: &[usize],
        context: &Polyhedron,
        results: &[Linear],
    ) -> Option<Self> {
        let mut rest = polyhedron.pruned(context);
        let mut bounding = Vec::new();
        for &variable in variables.iter().rev() {
            let (own, others): (Vec<Linear>, Vec<Linear>) =
                rest.forms().iter().partition(|form| form.coefficient(variable) != 0);
            bounding.push((variable, own));
            // Derived bounds only spare empty inner loops, so the guards go without them.
            let outermost = variable == variables[0];
            rest = if outermost {
                others.into_iter().collect()
            } else {
                rest.project_out(variable).pruned(context)
            };
        }
        let mut magnitudes = [MOST_OUTER; WIDTH];
        let mut levels = Vec::new();
        for (variable, forms) in bounding.into_iter().rev() {
            let sizes = forms.iter().map(|form| magnitude(&form.without(variable), &magnitudes));
            magnitudes[variable] = sizes.max().filter(|&size| size <= MOST_VALUE)?;
            let bounds = |sign: i64| {
                let own = forms.iter().filter(|form| form.coefficient(variable).signum() == sign);
                let bound = |form: &Linear| Bound {
                    form: (&form.without(variable)).into(),
                    divisor: form.coefficient(variable).abs(),
                };
                Some(own.map(bound).collect::<Vec<_>>()).filter(|bounds| !bounds.is_empty())
            };
            levels.push(Level { variable, lower: bounds(1)?, upper: bounds(-1)? });
        }
        let safe = results.iter().all(|form| magnitude(form, &magnitudes) <= MOST_VALUE);
        safe.then(|| Self { guards: rest.forms().iter().map(Sparse::from).collect(), levels })
    }

    /// Whether there is just one loop.
    pub(crate) fn is_single(&self) -> bool {
        self.levels.len() == 1
    }

    /// Writes the value of `result` at the start of the outermost loop, and the length of that loop,
    /// as the first variable counts up from `from`. There must be no other variable outside the loops.
    #[inline(always)]
    pub(crate) fn starts_along(
        &self,
        from: i64,
        result: &Sparse,
        [firsts, lengths]: [&mut [i64]; 2],
    ) {
        let Level { variable, lower, upper } = &self.levels[0];
        for (bounds, least) in [(lower, &mut *firsts), (upper, &mut *lengths)] {
            least.fill(i64::MAX);
            bounds.iter().for_each(|bound| bound.apply_along(from, least));
        }
        let factor = result.coefficient(*variable);
        for ((first, length), value) in firsts.iter_mut().zip(&mut *lengths).zip(result.along(from))
        {
            *length = (*length + *first + 1).max(0);
            *first = value.wrapping_sub(factor.wrapping_mul(*first));
        }
        for guard in &self.guards {
            let each = lengths.iter_mut().zip(guard.along(from));
            each.for_each(|(length, value)| *length = if value < 0 { 0 } else { *length });
        }
    }

    /// Calls `visit` for each run of the innermost loop, with `point` at its start and with its
    /// length, which is 0 for a loop that was entered in vain. Without loops a run is one point.
    #[inline(always)]
    pub(crate) fn for_each_run<E>(
        &self,
        point: &mut Point,
        mut visit: impl FnMut(&Point, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.guards.iter().any(|guard| guard.at(point) < 0) {
            return Ok(());
        }
        let Some((last, outer)) = self.levels.split_last() else { return visit(point, 1) };
        let mut ends = [0; super::MOST_VARIABLES * 3];
        let mut depth = 0;
        loop {
            let level = outer.get(depth).unwrap_or(last);
            let (low, high) = level.range(point);
            point[level.variable % WIDTH] = low;
            if depth < outer.len() && low <= high {
                ends[depth] = high;
                depth += 1;
                continue;
            }
            visit(point, (high - low + 1).max(0) as usize)?;
            let open = |&depth: &usize| point[outer[depth].variable] < ends[depth];
            let Some(open) = (0..depth).rev().find(open) else { return Ok(()) };
            point[outer[open].variable] += 1;
            depth = open + 1;
        }
    }
}

fn magnitude(form: &Linear, variables: &[i128; WIDTH]) -> i128 {
    let terms = form.terms().map(|(variable, c)| i128::from(c).abs() * variables[variable]);
    terms.sum::<i128>() + i128::from(form.constant).abs()
}
