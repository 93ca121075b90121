//! Linear forms with small integer coefficients.

use crate::number::gcd;

/// How many variables a form may have.
pub(crate) const WIDTH: usize = 32;

/// A value for each variable.
pub(crate) type Point = [i64; WIDTH];

const MOST_COEFFICIENT: i128 = 1 << 16;
const MOST_CONSTANT: i128 = 1 << 40;

/// A constant plus a multiple of each variable. Operations give `None` if these grow large.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Linear {
    coefficients: [i32; WIDTH],
    pub(crate) constant: i64,
}

impl Linear {
    pub(crate) const ZERO: Self = Self { coefficients: [0; WIDTH], constant: 0 };

    pub(crate) fn number(constant: i64) -> Option<Self> {
        (i128::from(constant).abs() <= MOST_CONSTANT).then_some(Self { constant, ..Self::ZERO })
    }

    pub(crate) fn variable(index: usize) -> Self {
        let mut form = Self::ZERO;
        form.coefficients[index] = 1;
        form
    }

    /// The form with these coefficients of the first variables.
    pub(crate) fn weighted(weights: &[i64]) -> Option<Self> {
        let add = |sum: Self, (index, &weight)| sum.add_times(weight, &Self::variable(index));
        weights.iter().enumerate().try_fold(Self::ZERO, add)
    }

    pub(crate) fn coefficient(&self, variable: usize) -> i64 {
        self.coefficients[variable].into()
    }

    /// The variables that it mentions, with their coefficients.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        self.coefficients.iter().map(|&c| i64::from(c)).enumerate().filter(|term| term.1 != 0)
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        (self.coefficients == [0; WIDTH]).then_some(self.constant)
    }

    pub(crate) fn is_parallel_to(&self, other: &Self) -> bool {
        self.coefficients == other.coefficients
    }

    /// `self + factor * other`.
    pub(crate) fn add_times(mut self, factor: i64, other: &Self) -> Option<Self> {
        let sum = |a: i64, b: i64, most: i128| {
            let sum = i128::from(a) + i128::from(factor) * i128::from(b);
            (sum.abs() <= most).then_some(sum as i64)
        };
        for (variable, coefficient) in other.terms() {
            self.coefficients[variable] =
                sum(self.coefficient(variable), coefficient, MOST_COEFFICIENT)? as i32;
        }
        self.constant = sum(self.constant, other.constant, MOST_CONSTANT)?;
        Some(self)
    }

    pub(crate) fn minus(self, other: &Self) -> Option<Self> {
        self.add_times(-1, other)
    }

    pub(crate) fn times(&self, factor: i64) -> Option<Self> {
        Self::ZERO.add_times(factor, self)
    }

    pub(crate) fn negated(&self) -> Self {
        Self { coefficients: self.coefficients.map(|c| -c), constant: -self.constant }
    }

    /// Adds a constant that is no larger than a form's own may be.
    pub(crate) fn shifted(self, by: i64) -> Self {
        Self { constant: self.constant + by, ..self }
    }

    pub(crate) fn without(mut self, variable: usize) -> Self {
        self.coefficients[variable] = 0;
        self
    }

    pub(crate) fn substitute(self, variable: usize, value: &Self) -> Option<Self> {
        match self.coefficient(variable) {
            0 => Some(self),
            coefficient => self.without(variable).add_times(coefficient, value),
        }
    }

    /// The floor of `self / divisor`, if the positive divisor divides every coefficient.
    pub(crate) fn divided(&self, divisor: i64) -> Option<Self> {
        self.terms().all(|(_, c)| c % divisor == 0).then(|| Self {
            coefficients: self.coefficients.map(|c| if c == 0 { 0 } else { c / divisor as i32 }),
            constant: self.constant.div_euclid(divisor),
        })
    }

    /// The form with coprime coefficients that is non-negative at the same integer points.
    pub(crate) fn tightened(self) -> Self {
        match self.terms().try_fold(0, |divisor, (_, c)| gcd(divisor, c)) {
            Some(divisor @ 2..) => self.divided(divisor).unwrap_or(self),
            _ => self,
        }
    }
}

/// A [`Linear`] that is quick to evaluate.
#[derive(Clone, Debug)]
pub(crate) struct Sparse {
    /// Most forms have at most two terms. Those need no loop, and a missing one has the factor 0.
    first: [(u8, i64); 2],
    rest: Vec<(u8, i64)>,
    constant: i64,
}

impl From<&Linear> for Sparse {
    fn from(form: &Linear) -> Self {
        let mut terms = form.terms().map(|(variable, c)| (variable as u8, c));
        let first = [(); 2].map(|()| terms.next().unwrap_or_default());
        Self { first, rest: terms.collect(), constant: form.constant }
    }
}

impl Sparse {
    /// Its values as the first variable counts up from `from`, while the others are 0.
    #[inline(always)]
    pub(crate) fn along(&self, from: i64) -> impl Iterator<Item = i64> + use<> {
        let slope = self.coefficient(0);
        let mut next = self.constant.wrapping_add(slope.wrapping_mul(from));
        std::iter::repeat_with(move || {
            let value = next;
            next = value.wrapping_add(slope);
            value
        })
    }

    #[inline(always)]
    pub(crate) fn coefficient(&self, variable: usize) -> i64 {
        let mut terms = self.first.iter().chain(&self.rest);
        terms.find(|term| usize::from(term.0) == variable).map_or(0, |term| term.1)
    }

    /// The value, which a [`Nest`](super::Nest) keeps far from overflow at its points.
    #[inline(always)]
    pub(crate) fn at(&self, point: &Point) -> i64 {
        let term =
            |&(variable, c): &(u8, i64)| c.wrapping_mul(point[usize::from(variable) % WIDTH]);
        let first = self.first.iter().map(term).fold(self.constant, i64::wrapping_add);
        if self.rest.is_empty() {
            first
        } else {
            self.rest.iter().map(term).fold(first, i64::wrapping_add)
        }
    }
}
