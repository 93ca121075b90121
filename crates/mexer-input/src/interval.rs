//! Ranges of integers that may be open at either end.

use mexer_lang::Int;

/// The integers from `least` to `greatest`, both included. A missing end is unbounded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    /// No value is smaller.
    pub least: Option<Int>,
    /// No value is larger.
    pub greatest: Option<Int>,
}

fn both(a: &Option<Int>, b: &Option<Int>, join: impl FnOnce(&Int, &Int) -> Int) -> Option<Int> {
    Some(join(a.as_ref()?, b.as_ref()?))
}

impl Interval {
    pub fn point(value: Int) -> Self {
        Self { least: Some(value.clone()), greatest: Some(value) }
    }

    pub fn at_least(least: impl Into<Int>) -> Self {
        Self { least: Some(least.into()), greatest: None }
    }

    /// Whether `value` lies in it.
    pub fn contains(&self, value: &Int) -> bool {
        self.clamp(value.clone()) == *value
    }

    pub fn clamp(&self, value: Int) -> Int {
        let value = self.greatest.iter().cloned().fold(value, Int::min);
        self.least.iter().cloned().fold(value, Int::max)
    }

    pub fn only(&self) -> Option<&Int> {
        self.least.as_ref().filter(|_| self.least == self.greatest)
    }

    pub fn is_natural(&self) -> bool {
        self.least.as_ref().is_some_and(|least| !least.is_negative())
    }

    /// Everything up to its greatest value.
    pub fn and_below(&self) -> Self {
        Self { least: None, greatest: self.greatest.clone() }
    }

    /// Everything from its least value on.
    pub fn and_above(&self) -> Self {
        Self { least: self.least.clone(), greatest: None }
    }

    pub fn meet(&self, other: &Self) -> Self {
        Self {
            least: self.least.iter().chain(&other.least).max().cloned(),
            greatest: self.greatest.iter().chain(&other.greatest).min().cloned(),
        }
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self {
            least: both(&self.least, &other.least, |a, b| a.min(b).clone()),
            greatest: both(&self.greatest, &other.greatest, |a, b| a.max(b).clone()),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self {
            least: both(&self.least, &other.least, |a, b| a + b),
            greatest: both(&self.greatest, &other.greatest, |a, b| a + b),
        }
    }

    pub fn shifted(&self, by: i64) -> Self {
        self.plus(&Self::point(by.into()))
    }

    pub fn negated(&self) -> Self {
        Self {
            least: self.greatest.as_ref().map(|n| -n),
            greatest: self.least.as_ref().map(|n| -n),
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// The products, which are bounded only where neither factor can be negative.
    pub fn times(&self, other: &Self) -> Self {
        if !self.is_natural() || !other.is_natural() {
            return Self::default();
        }
        Self {
            least: both(&self.least, &other.least, |a, b| a * b),
            greatest: both(&self.greatest, &other.greatest, |a, b| a * b),
        }
    }

    /// The quotients, rounded down, by a positive number.
    pub fn over(&self, divisor: &Int) -> Self {
        let divide = |end: &Option<Int>| end.as_ref()?.div_floor(divisor);
        Self { least: divide(&self.least), greatest: divide(&self.greatest) }
    }
}
