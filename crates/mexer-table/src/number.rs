//! Arithmetic on machine words. `None` is an overflow, an error, or too much work.

/// Trial division is left to the reference evaluator from here on.
pub(crate) const MOST_TO_FACTOR: i64 = 1 << 26;

#[inline]
pub(crate) fn divide(a: i64, b: i64) -> Option<i64> {
    let (quotient, rest) = (a.checked_div(b)?, a.checked_rem(b)?);
    Some(quotient - i64::from(rest != 0 && (rest ^ b) < 0))
}

#[inline]
pub(crate) fn modulo(a: i64, b: i64) -> Option<i64> {
    let rest = a.checked_rem(b)?;
    Some(if rest != 0 && (rest ^ b) < 0 { rest + b } else { rest })
}

pub(crate) fn gcd(a: i64, b: i64) -> Option<i64> {
    let (mut a, mut b) = (a.checked_abs()?, b.checked_abs()?);
    while b != 0 {
        (a, b) = (b, a % b);
    }
    Some(a)
}

/// The prime factors, ascending and with repeats.
pub(crate) fn factors(n: i64) -> Option<impl Iterator<Item = i64>> {
    let (mut rest, mut prime) = ((1..MOST_TO_FACTOR).contains(&n).then_some(n as u32)?, 2);
    Some(std::iter::from_fn(move || {
        while prime * prime <= rest && rest % prime != 0 {
            prime += 1 + prime % 2;
        }
        let factor = if prime * prime <= rest { prime } else { rest };
        rest /= factor;
        (factor > 1).then_some(i64::from(factor))
    }))
}

pub(crate) fn is_prime(n: i64) -> Option<bool> {
    Some(n > 1 && factors(n)?.next() == Some(n))
}

/// Appends the divisors, ascending.
pub(crate) fn divisors(n: i64, out: &mut Vec<i64>) -> Option<()> {
    let (start, mut previous, mut batch) = (out.len(), 0, 0);
    out.push(1);
    for prime in factors(n)? {
        if prime != previous {
            (previous, batch) = (prime, out.len() - start);
        }
        for place in out.len() - batch..out.len() {
            out.push(out[place] * prime);
        }
    }
    out[start..].sort_unstable();
    Some(())
}
