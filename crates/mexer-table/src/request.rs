//! Which positions a table covers.

use mexer_lang::{Error, Kind, Rules};

use crate::TableError;
use crate::error::Result;
use crate::linear::{Linear, WIDTH, domain};

/// The most candidates for positions that a request may name.
const MOST_POSITIONS: f64 = 1e13;
/// The same for a table that is kept, and not only summed up.
const MOST_KEPT: f64 = 5e8;

/// All positions with small numbers and short lists. Params are axes like the other variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// Every number is below this.
    pub size: usize,
    /// Bounds that replace `size` for the first variables, in the order of `Rules::variables`.
    pub sizes: Vec<usize>,
    /// The greatest length of a list, a bag or a text.
    pub length: usize,
    /// Whether outcomes are enough.
    pub outcomes: bool,
    /// Whether the processor's vector instructions may be used. The values are the same.
    pub simd: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self::new(16)
    }
}

impl Request {
    /// Grundy values for numbers below `size` and lengths up to 3.
    pub fn new(size: usize) -> Self {
        Self { size, sizes: Vec::new(), length: 3, outcomes: false, simd: true }
    }

    /// The bound on the numbers of each variable.
    pub(crate) fn sizes_for(&self, rules: &Rules) -> Vec<usize> {
        (0..rules.variables.len())
            .map(|i| self.sizes.get(i).copied().unwrap_or(self.size))
            .collect()
    }

    /// The same, lowered where a `where` allows. Fails if there are absurdly many positions.
    pub(crate) fn bounds(&self, rules: &Rules, keep: bool) -> Result<Vec<usize>> {
        let (mut bounds, (domain, _)) = (self.sizes_for(rules), domain(rules));
        let below = |(axis, &size): (usize, &usize)| {
            Linear::number(i64::try_from(size).ok()? - 1)?.minus(&Linear::variable(axis))
        };
        let inside = domain.with(bounds.iter().enumerate().take(WIDTH - 1).filter_map(below));
        for (axis, bound) in bounds.iter_mut().enumerate().take(WIDTH - 1) {
            if let (Kind::Int, (_, Some(most))) =
                (&rules.variables[axis].kind, inside.range(&Linear::variable(axis)))
            {
                *bound = (most + 1).clamp(0, i64::try_from(*bound).unwrap_or(i64::MAX)) as usize;
            }
        }
        let counts =
            rules.variables.iter().zip(&bounds).map(|(v, &size)| self.count(&v.kind, size));
        let (limit, hint) = match counts.map(|count| count.max(1.0)).product::<f64>() {
            count if count > MOST_POSITIONS => ("10**13", "ask for a smaller size or length"),
            count if count > MOST_KEPT && keep => {
                ("5 * 10**8", "ask for a smaller size or length, or only for a summary")
            }
            _ => return Ok(bounds),
        };
        let message = format!("this table is past the limit of {limit} positions");
        Err(TableError::Limit(Error::new(message).hint(hint)))
    }

    /// Roughly how many values a variable takes.
    fn count(&self, kind: &Kind, size: usize) -> f64 {
        let size = size as f64;
        let growth = |length: f64| match kind {
            Kind::Bag(_) => (size + length - 1.0) / length,
            Kind::Text(Some(letters)) => letters.len() as f64,
            _ => size,
        };
        if *kind == Kind::Int {
            return size;
        }
        if self.length > mexer_lang::limits::LENGTH {
            return f64::INFINITY;
        }
        let of_length = (1..=self.length).scan(1.0, |count, length| {
            *count *= growth(length as f64);
            Some(*count)
        });
        1.0 + of_length.sum::<f64>()
    }
}
