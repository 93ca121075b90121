//! The built-in functions, on machine words.

use mexer_lang::{Builtin, Expr, Type};

use super::expr::{Code, Compiler, is_flat, is_scalar};
use super::machine::{Machine, extent, list};
use crate::number;

/// How to count an item in a list of this type, or a part in a text.
pub(super) fn counter(within: &Type) -> Option<fn(&mut Machine, i64, i64) -> usize> {
    match within {
        Type::Text => Some(count_in_text),
        Type::List(item) if is_scalar(item) => Some(|m, within, item| {
            m.spend(extent(within).len() / 16);
            m.items(within).iter().filter(|&&other| other == item).count()
        }),
        Type::List(item) if is_flat(item) => Some(|m, within, item| {
            m.spend(extent(within).len() / 4);
            m.items(within).iter().filter(|&&other| m.items(other) == m.items(item)).count()
        }),
        _ => None,
    }
}

fn count_in_text(m: &mut Machine, text: i64, part: i64) -> usize {
    if !m.spend(extent(text).len() * extent(part).len() / 16) {
        return 0;
    }
    let (mut text, part) = (m.items(text), m.items(part));
    match part {
        [] => text.len() + 1,
        [letter] => text.iter().filter(|&other| other == letter).count(),
        _ => {
            let mut count = 0;
            while text.len() >= part.len() {
                let found = text.iter().zip(part).all(|(a, b)| a == b);
                count += usize::from(found);
                text = &text[if found { part.len() } else { 1 }..];
            }
            count
        }
    }
}

impl Code {
    /// An element of a list, or a text of one letter.
    pub(super) fn index(self, index: Self, of: &Type) -> Self {
        if *of == Type::Text { self.zip(index, letter) } else { self.zip(index, element) }
    }

    fn unary(self, f: impl Fn(i64) -> Option<i64> + Send + Sync + 'static) -> Self {
        self.map(move |m, a| m.or_unfit(f(a)))
    }

    fn fold(self, f: impl Fn(&[i64]) -> Option<i64> + Send + Sync + 'static) -> Self {
        self.map(move |m, a| {
            m.spend(extent(a).len() / 16);
            m.or_unfit(f(m.items(a)))
        })
    }

    /// Rearranges a copy of a list, of which `f` says how much to keep.
    fn rearrange(self, f: fn(&mut [i64]) -> usize) -> Self {
        self.map(move |m, a| {
            let copy = extent(m.copy(a));
            list(copy.start, f(&mut m.heap[copy]))
        })
    }
}

#[inline]
fn element(m: &mut Machine, of: i64, index: i64) -> i64 {
    m.or_unfit(m.items(of).get(index as usize).copied())
}

#[inline]
fn letter(m: &mut Machine, of: i64, index: i64) -> i64 {
    m.or_unfit(extent(of).nth(index as usize).map(|place| list(place, 1)))
}

fn remove(m: &mut Machine, of: i64, index: i64) -> i64 {
    let (items, start) = (extent(of), m.heap.len());
    let Some(place) = items.clone().nth(index as usize) else { return m.unfit() };
    m.append(items.start..place);
    m.append(place + 1..items.end);
    m.seal(start)
}

fn sort(items: &mut [i64]) -> usize {
    items.sort_unstable();
    items.len()
}

fn reverse(items: &mut [i64]) -> usize {
    items.reverse();
    items.len()
}

fn distinct(items: &mut [i64]) -> usize {
    items.sort_unstable();
    let mut kept = 0;
    for place in 0..items.len() {
        if kept == 0 || items[kept - 1] != items[place] {
            items[kept] = items[place];
            kept += 1;
        }
    }
    kept
}

/// A list that `f` appends to the heap, by trial division of a number.
fn factored(a: Code, f: fn(i64, &mut Vec<i64>) -> Option<()>) -> Code {
    a.map(move |m, n| {
        let start = m.heap.len();
        m.spend(4 + n.clamp(0, number::MOST_TO_FACTOR).isqrt() as usize / 16);
        if f(n, &mut m.heap).is_some() { m.seal(start) } else { m.unfit() }
    })
}

impl Compiler {
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Expr]) -> Option<Code> {
        use Builtin::*;
        let ty = &args.first().filter(|_| args.len() <= 32)?.ty;
        let mut codes = self.exprs(args)?.into_iter();
        let a = codes.next()?;
        Some(match builtin {
            Gcd => codes.fold(a, |a, b| a.checked(b, number::gcd)),
            Min => codes.fold(a, |a, b| a.zip(b, |_, a, b| a.min(b))),
            Max => codes.fold(a, |a, b| a.zip(b, |_, a, b| a.max(b))),
            Abs => a.unary(i64::checked_abs),
            Isqrt => a.unary(i64::checked_isqrt),
            Popcount => a.unary(|n| (n >= 0).then(|| n.count_ones().into())),
            Bitlen => a.unary(|n| (n >= 0).then(|| (64 - n.leading_zeros()).into())),
            Ctz => a.unary(|n| (n > 0).then(|| n.trailing_zeros().into())),
            IsPrime => a.unary(|n| number::is_prime(n).map(i64::from)),
            Divisors => factored(a, number::divisors),
            Factors => factored(a, |n, out| number::factors(n).map(|primes| out.extend(primes))),
            Len => a.map(|_, a| extent(a).len() as i64),
            Sum => a.fold(|items| items.iter().try_fold(0_i64, |sum, &n| sum.checked_add(n))),
            Xor => a.fold(|items| Some(items.iter().fold(0, |sum, n| sum ^ n))),
            GcdOf => a.fold(|items| items.iter().copied().try_fold(0, number::gcd)),
            MinOf => a.fold(|items| items.iter().copied().min()),
            MaxOf => a.fold(|items| items.iter().copied().max()),
            Any => a.fold(|items| Some(items.contains(&1).into())),
            All => a.fold(|items| Some((!items.contains(&0)).into())),
            Count => {
                let count = counter(ty)?;
                a.zip(codes.next()?, move |m, within, item| count(m, within, item) as i64)
            }
            Sorted => is_flat(ty).then(|| a.rearrange(sort))?,
            Distinct => is_flat(ty).then(|| a.rearrange(distinct))?,
            Reversed => a.rearrange(reverse),
            Last if *ty == Type::Text => a.map(|m, a| letter(m, a, extent(a).len() as i64 - 1)),
            Last => a.map(|m, a| element(m, a, extent(a).len() as i64 - 1)),
            Remove => a.zip(codes.next()?, remove),
            // A function that is missing here only makes its games slower: they are left to the
            // reference evaluator.
            _ => return None,
        })
    }
}
