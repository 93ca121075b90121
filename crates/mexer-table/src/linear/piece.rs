//! A move as polyhedra of choices, on each of which the result is linear.

use mexer_lang::{Clause, Effect, Expr, ExprKind, MoveRule, Rules};

use super::{Linear, Polyhedron, Reading};
use crate::inspect::{conditions, elements, is_total};

/// The most variables of a game that is read as linear.
pub(crate) const MOST_VARIABLES: usize = 8;
/// Those variables and the choices of a move stay below this index.
const ROOM: usize = 2 * MOST_VARIABLES + 4;
const MOST_PIECES: usize = 96;
/// A band of up to this many values is cut into equations, each of which removes a choice.
const WIDEST_BAND: i64 = 8;

/// The moves from `p` to `results(p, c)`, for each choice `c` with `(p, c)` in the polyhedron.
/// The results are never negative there, but may fail the position's `where`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) polyhedron: Polyhedron,
    pub(crate) choices: Vec<usize>,
    /// The variables of one part after another.
    pub(crate) results: Vec<Linear>,
}

/// A polyhedron that holds every position, and whether it holds nothing else.
pub(crate) fn domain(rules: &Rules) -> (Polyhedron, bool) {
    let count = rules.variables.len();
    let Some(mut reading) = Reading::new(count, 0) else { return (Polyhedron::default(), false) };
    let (mut all, mut exact) = ((0..count).map(Linear::variable).collect::<Polyhedron>(), true);
    let wheres = rules.param_where.iter().chain(&rules.position_where);
    for condition in wheres.flat_map(Expr::conjuncts) {
        match reading.restrict(&vec![Polyhedron::default()], condition).as_deref() {
            Some([part]) => all = all.and(part),
            // Going on would hide a failure at the points that later conditions exclude.
            _ if !is_total(condition) => return (all, false),
            _ => exact = false,
        }
    }
    (all, exact)
}

impl Piece {
    /// The pieces of a move of an integer game, from positions in `domain`. `None` unless the
    /// move is piecewise linear, in which case it cannot fail either.
    pub(crate) fn of(rules: &Rules, rule: &MoveRule, domain: &Polyhedron) -> Option<Vec<Self>> {
        let count = Some(rules.variables.len()).filter(|&count| count <= MOST_VARIABLES)?;
        let mut reading = Reading::new(count, rule.choices().count())?;
        reading.room = Some(ROOM).filter(|&room| room >= reading.variables)?;
        let mut union = vec![domain.clone()];
        let mut locals = 0;
        for clause in &rule.clauses {
            for condition in conditions(clause, locals)? {
                union = reading.restrict(&union, &condition)?;
            }
            locals += usize::from(matches!(clause, Clause::For(..)));
        }
        let mut cases: Vec<_> = union.into_iter().map(|case| (case, Vec::new())).collect();
        for result in results(rules, &rule.effect)? {
            let mut finer = Vec::new();
            for (case, before) in cases {
                for (case, form) in reading.cases(&result, &case)? {
                    finer.push((case.with([form]), [&before[..], &[form]].concat()));
                }
            }
            cases = Some(finer).filter(|finer| finer.len() <= MOST_PIECES)?;
        }
        let choices: Vec<usize> = (count..reading.variables).collect();
        let piece = |(polyhedron, results)| Self { polyhedron, choices: choices.clone(), results };
        Self::reduce(cases.into_iter().map(piece).collect(), WIDEST_BAND)
    }

    /// The same moves with as few choices as equations allow, and bands of up to `widest` values.
    pub(crate) fn reduce(mut pending: Vec<Self>, widest: i64) -> Option<Vec<Self>> {
        let mut done = Vec::new();
        while let Some(mut piece) = pending.pop() {
            let used = |choice: &usize, forms: &[Linear]| {
                forms.iter().any(|f| f.coefficient(*choice) != 0)
            };
            piece.choices.retain(|c| used(c, piece.polyhedron.forms()) || used(c, &piece.results));
            if piece.polyhedron.is_empty() || done.contains(&piece) {
                continue;
            }
            match piece.narrowest_band(widest) {
                Some((form, width)) => {
                    for value in 0..=width {
                        pending.push(piece.clone().solve(form.shifted(-value))?);
                    }
                }
                None => done.push(piece),
            }
            (pending.len() + done.len() <= MOST_PIECES).then_some(())?;
        }
        Some(done)
    }

    /// A narrow band in which the coefficients of the choices are coprime.
    fn narrowest_band(&self, widest: i64) -> Option<(Linear, i64)> {
        let solvable = |form: &Linear| {
            let mut coefficients = self.choices.iter().map(|&choice| form.coefficient(choice));
            coefficients.try_fold(0, crate::number::gcd) == Some(1)
        };
        let bands =
            self.polyhedron.bands().filter(|(form, width)| *width < widest && solvable(form));
        bands.min_by_key(|&(_, width)| width)
    }

    /// Removes a choice by `equation == 0`. Euclid's algorithm first makes a coefficient 1.
    fn solve(mut self, mut equation: Linear) -> Option<Self> {
        loop {
            let present =
                self.choices.iter().rev().copied().filter(|&c| equation.coefficient(c) != 0);
            let pivot = present.clone().min_by_key(|&c| equation.coefficient(c).abs())?;
            let coefficient = equation.coefficient(pivot);
            if coefficient.abs() == 1 {
                return self.substitute(pivot, &equation.without(pivot).times(-coefficient)?);
            }
            let other = present.clone().find(|&choice| choice != pivot)?;
            let quotient = equation.coefficient(other) / coefficient;
            let shear = Linear::variable(pivot).add_times(-quotient, &Linear::variable(other))?;
            equation = equation.substitute(pivot, &shear)?;
            self = self.substitute(pivot, &shear)?;
        }
    }

    pub(crate) fn substitute(&self, choice: usize, value: &Linear) -> Option<Self> {
        let results = self.results.iter().map(|form| form.substitute(choice, value));
        Some(Self {
            polyhedron: self.polyhedron.substitute(choice, value)?,
            choices: self.choices.clone(),
            results: results.collect::<Option<_>>()?,
        })
    }

    /// The same piece, with the linear part of `where` required of each part.
    pub(crate) fn within(&self, domain: &Polyhedron, count: usize) -> Option<Self> {
        let mut piece = self.clone();
        for (part, form) in
            self.results.chunks(count).flat_map(|p| domain.forms().iter().map(move |f| (p, f)))
        {
            let add = |sum: Linear, (variable, c): (usize, i64)| sum.add_times(c, &part[variable]);
            piece.polyhedron.require(form.terms().try_fold(Linear::number(form.constant)?, add)?);
        }
        Some(piece)
    }
}

/// The value of each variable of each part.
fn results(rules: &Rules, effect: &Effect) -> Option<Vec<Expr>> {
    let mut own: Vec<Expr> = (0..rules.variables.len()).map(|i| Expr::global(rules, i)).collect();
    match effect {
        Effect::Assign(assignments) => {
            assignments.iter().for_each(|set| own[set.variable] = set.value.clone());
            Some(own)
        }
        Effect::Split(parts) => {
            let part = |part: Expr| {
                let values =
                    if let ExprKind::Tuple(values) = part.kind { values } else { vec![part] };
                (rules.param_count + values.len() == own.len())
                    .then(|| [&own[..rules.param_count], &values].concat())
            };
            Some(elements(parts)?.into_iter().map(part).collect::<Option<Vec<_>>>()?.concat())
        }
    }
}
