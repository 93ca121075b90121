//! Operations on integers, applied to whole columns of values.

use mexer_lang::CompareOp;

use super::numbers;
use crate::search::Leaf;
use crate::search::simd::vectorized;

/// The value of a term that has none.
pub(in crate::search) const UNDEFINED: i64 = Leaf::UNDEFINED;

/// Defined values are smaller than this, so that a sum of two cannot overflow.
pub(super) const LIMIT: i64 = 1 << 61;

#[inline(always)]
pub(super) fn bounded(value: i64) -> i64 {
    if (-LIMIT..LIMIT).contains(&value) { value } else { UNDEFINED }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Unary {
    Popcount,
    Bitlen,
    Ctz,
    LowBit,
    OddPart,
    PowerOfTwo,
    Square,
    /// `x * (x + 1)`.
    Pronic,
    /// `x * (x + 1) / 2`.
    Triangle,
    /// `x * (x - 1) / 2`.
    Pairs,
    Isqrt,
    /// The largest `t` whose triangular number is at most `x`.
    TriangleRoot,
    /// `x` times the golden ratio, rounded down.
    Golden,
    /// `x` times the square root of 2, rounded down.
    Diagonal,
    /// The least term when `x` is written as a sum of non-adjacent Fibonacci numbers.
    LeastFibonacci,
    /// The number of prime factors, with repeats.
    Omega,
    LeastPrime,
    Divisors,
    DigitSum,
}

impl Unary {
    /// Every operation is undefined below 0: tricks with signs do not make readable rules.
    pub(in crate::search) fn apply(self, xs: &[i64]) -> Vec<i64> {
        fn each(xs: &[i64], least: i64, f: impl Fn(i64) -> Option<i64>) -> Vec<i64> {
            let one = |x| if x < least { UNDEFINED } else { f(x).map_or(UNDEFINED, bounded) };
            xs.iter().copied().map(one).collect()
        }
        match self {
            Self::Popcount => each(xs, 0, |x| Some(x.count_ones().into())),
            Self::Bitlen => each(xs, 0, |x| Some(numbers::bitlen(x))),
            Self::Ctz => each(xs, 1, |x| Some(x.trailing_zeros().into())),
            Self::LowBit => each(xs, 1, |x| Some(x & -x)),
            Self::OddPart => each(xs, 1, |x| Some(x >> x.trailing_zeros())),
            Self::PowerOfTwo => each(xs, 0, |x| (x < 61).then(|| 1 << x)),
            Self::Square => each(xs, 0, |x| x.checked_mul(x)),
            Self::Pronic => each(xs, 0, |x| x.checked_mul(x + 1)),
            Self::Triangle => each(xs, 0, |x| Some(x.checked_mul(x + 1)? / 2)),
            Self::Pairs => each(xs, 0, |x| Some(x.checked_mul(x - 1)? / 2)),
            Self::Isqrt => each(xs, 0, |x| Some(x.isqrt())),
            Self::TriangleRoot => each(xs, 0, |x| Some(((x.checked_mul(8)? + 1).isqrt() - 1) / 2)),
            Self::Golden => each(xs, 0, |x| Some((x + numbers::times_root(x, 5)?) / 2)),
            Self::Diagonal => each(xs, 0, |x| numbers::times_root(x, 2)),
            Self::LeastFibonacci => each(xs, 0, |x| Some(numbers::least_fibonacci(x))),
            Self::Omega => each(xs, 1, |x| Some(numbers::factors(x)?.count() as i64)),
            Self::LeastPrime => each(xs, 2, |x| numbers::factors(x)?.next()),
            Self::Divisors => each(xs, 1, numbers::divisor_count),
            Self::DigitSum => each(xs, 0, |x| Some(numbers::digits(x, 10).sum())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Xor,
    And,
    Or,
    ShiftRight,
    Min,
    Max,
    /// `abs(a - b)`.
    Distance,
    Gcd,
}

#[inline(always)]
fn pairwise(xs: &[i64], ys: &[i64], f: impl Fn(i64, i64) -> i64) -> Vec<i64> {
    let one = |x, y| if (x == UNDEFINED) | (y == UNDEFINED) { UNDEFINED } else { bounded(f(x, y)) };
    let mut results = vec![0; xs.len().min(ys.len())];
    vectorized(
        #[inline(always)]
        || {
            for (result, (&x, &y)) in results.iter_mut().zip(xs.iter().zip(ys)) {
                *result = one(x, y);
            }
        },
    );
    results
}

impl Binary {
    /// Divisors must be positive, and the operands of bit operations not negative.
    pub(in crate::search) fn apply(self, xs: &[i64], ys: &[i64]) -> Vec<i64> {
        let bits = |x: i64, y: i64, result: i64| if (x | y) < 0 { UNDEFINED } else { result };
        match self {
            Self::Add => pairwise(xs, ys, i64::wrapping_add),
            Self::Sub => pairwise(xs, ys, i64::wrapping_sub),
            Self::Mul => pairwise(xs, ys, |x, y| x.checked_mul(y).unwrap_or(UNDEFINED)),
            Self::Div => pairwise(xs, ys, |x, y| if y > 0 { x.div_euclid(y) } else { UNDEFINED }),
            Self::Mod => pairwise(xs, ys, |x, y| if y > 0 { x.rem_euclid(y) } else { UNDEFINED }),
            Self::Xor => pairwise(xs, ys, |x, y| bits(x, y, x ^ y)),
            Self::And => pairwise(xs, ys, |x, y| bits(x, y, x & y)),
            Self::Or => pairwise(xs, ys, |x, y| bits(x, y, x | y)),
            Self::ShiftRight => pairwise(xs, ys, |x, y| bits(x, y, x >> y.clamp(0, 63))),
            Self::Min => pairwise(xs, ys, i64::min),
            Self::Max => pairwise(xs, ys, i64::max),
            Self::Distance => pairwise(xs, ys, |x, y| x.wrapping_sub(y).wrapping_abs()),
            Self::Gcd => pairwise(xs, ys, numbers::gcd),
        }
    }

    pub(in crate::search) fn is_symmetric(self) -> bool {
        !matches!(self, Self::Sub | Self::Div | Self::Mod | Self::ShiftRight)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub(in crate::search) fn apply(self, xs: &[i64], ys: &[i64]) -> Vec<i64> {
        match self {
            Self::Equal => pairwise(xs, ys, |x, y| (x == y).into()),
            Self::Unequal => pairwise(xs, ys, |x, y| (x != y).into()),
            Self::Less => pairwise(xs, ys, |x, y| (x < y).into()),
            Self::AtMost => pairwise(xs, ys, |x, y| (x <= y).into()),
            Self::Greater | Self::AtLeast => self.mirrored().apply(ys, xs),
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// The relation that holds with the sides exchanged.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }

    pub(super) fn op(self) -> CompareOp {
        match self {
            Self::Equal => CompareOp::Eq,
            Self::Unequal => CompareOp::Ne,
            Self::Less => CompareOp::Lt,
            Self::AtMost => CompareOp::Le,
            Self::Greater => CompareOp::Gt,
            Self::AtLeast => CompareOp::Ge,
        }
    }
}
