//! Operations on lists, applied to one list for each row.

use std::iter;

use super::numbers;
use super::ops::{LIMIT, UNDEFINED, bounded};

/// One list for each row, end to end. A list that holds [`UNDEFINED`] is undefined as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::search) struct Lists {
    ends: Vec<usize>,
    items: Vec<i64>,
}

impl Lists {
    /// Calls `write` to append the list of each input.
    pub(super) fn build<T>(
        inputs: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut Vec<i64>),
    ) -> Self {
        let mut lists = Self::default();
        for input in inputs {
            write(input, &mut lists.items);
            lists.ends.push(lists.items.len());
        }
        lists
    }

    pub(in crate::search) fn items(&self) -> &[i64] {
        &self.items
    }

    pub(in crate::search) fn rows(&self) -> impl Iterator<Item = &[i64]> {
        let range =
            |row: usize| row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row];
        (0..self.ends.len()).map(move |row| &self.items[range(row)])
    }

    pub(in crate::search) fn has_lengths_of(&self, other: &Self) -> bool {
        self.ends == other.ends
    }

    /// Repeats the value of each row for each of its elements.
    pub(super) fn spread(&self, values: &[i64]) -> Vec<i64> {
        let repeated =
            self.rows().zip(values).map(|(row, &value)| iter::repeat_n(value, row.len()));
        repeated.flatten().collect()
    }

    /// Replaces each element by its entry of `values`, and keeps those where `filter` is true.
    pub(in crate::search) fn select(&self, values: &[i64], filter: Option<&[i64]>) -> Self {
        let kept =
            |(&item, &value): (&i64, &i64)| if item == UNDEFINED { UNDEFINED } else { value };
        let mut items: Vec<i64> = self.items.iter().zip(values).map(kept).collect();
        let Some(filter) = filter else { return Self { ends: self.ends.clone(), items } };
        let (mut next, mut length) = (0, 0);
        let mut compact = |&end: &usize| {
            for at in next..end {
                let is_undefined = (filter[at] == UNDEFINED) | (self.items[at] == UNDEFINED);
                items[length] = if is_undefined { UNDEFINED } else { items[at] };
                length += usize::from(is_undefined | (filter[at] == 1));
            }
            next = end;
            length
        };
        let ends = self.ends.iter().map(&mut compact).collect();
        items.truncate(length);
        Self { ends, items }
    }
}

/// A way to take an integer apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Parts {
    Factors,
    /// The digits in a base, least significant first.
    Digits(i64),
}

impl Parts {
    pub(super) fn apply(self, xs: &[i64]) -> Lists {
        Lists::build(xs, |&x, out| match self {
            Self::Factors => match numbers::factors(x) {
                Some(primes) => out.extend(primes),
                None => out.push(UNDEFINED),
            },
            Self::Digits(_) if x < 0 => out.push(UNDEFINED),
            Self::Digits(base) => out.extend(numbers::digits(x, base)),
        })
    }
}

/// A function from lists to lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Shape {
    Sorted,
    Reversed,
    Distinct,
    /// How often each value occurs, by ascending value.
    Counts,
    /// The values that occur an odd number of times.
    Unpaired,
    /// Each element less the one before it.
    Gaps,
    /// The same, with a 0 before the first.
    Rises,
    /// The lengths of the runs of equal elements.
    Runs,
    /// The lengths of the runs of true in a list of truth values.
    Stretches,
    /// Every other element, from this index on.
    Alternate(usize),
    FirstHalf,
    SecondHalf,
    WithoutFirst,
    WithoutLast,
    /// The values of the digits in a text.
    Numerals,
    /// For each place in this base, the sum of the elements' digits there.
    PlaceSums(i64),
    /// For each place in this base, how many different digits other than 0 are there.
    PlaceKinds(i64),
}

fn run_lengths(row: &[i64]) -> impl Iterator<Item = (i64, i64)> {
    row.chunk_by(i64::eq).map(|run| (run[0], run.len() as i64))
}

impl Shape {
    pub(in crate::search) fn apply(self, lists: &Lists) -> Lists {
        let mut sorted = Vec::new();
        Lists::build(lists.rows(), |row, out| {
            if row.contains(&UNDEFINED) {
                out.push(UNDEFINED);
            } else if matches!(self, Self::Sorted | Self::Distinct | Self::Counts | Self::Unpaired)
            {
                row.clone_into(&mut sorted);
                sorted.sort_unstable();
                self.write(&sorted, out);
            } else {
                self.write(row, out);
            }
        })
    }

    fn write(self, row: &[i64], out: &mut Vec<i64>) {
        let gaps = row.windows(2).map(|pair| bounded(pair[1] - pair[0]));
        let runs = run_lengths(row);
        match self {
            Self::Sorted => out.extend(row),
            Self::Reversed => out.extend(row.iter().rev()),
            Self::Distinct => out.extend(runs.map(|run| run.0)),
            Self::Counts | Self::Runs => out.extend(runs.map(|run| run.1)),
            Self::Unpaired => out.extend(runs.filter(|run| run.1 % 2 == 1).map(|run| run.0)),
            Self::Gaps => out.extend(gaps),
            Self::Rises => out.extend(row.first().copied().into_iter().chain(gaps)),
            Self::Stretches => out.extend(runs.filter(|run| run.0 == 1).map(|run| run.1)),
            Self::Alternate(start) => out.extend(row.iter().skip(start).step_by(2)),
            Self::FirstHalf => out.extend(&row[..row.len() / 2]),
            Self::SecondHalf => out.extend(&row[row.len() / 2..]),
            Self::WithoutFirst => out.extend(row.get(1..).unwrap_or(&[UNDEFINED])),
            Self::WithoutLast => out.extend(row.split_last().map_or(&[UNDEFINED][..], |cut| cut.1)),
            Self::Numerals => {
                let numerals = row.iter().map(|code| code - i64::from(b'0'));
                out.extend(numerals.filter(|digit| (0..10).contains(digit)));
            }
            Self::PlaceSums(base) => by_place(row, base, out, |digits| digits.sum()),
            Self::PlaceKinds(base) => by_place(row, base, out, |digits| {
                (digits.fold(0_u64, |seen, digit| seen | 1 << digit) >> 1).count_ones().into()
            }),
        }
    }
}

/// There are as many places as the largest element has bits.
fn by_place(
    row: &[i64],
    base: i64,
    out: &mut Vec<i64>,
    fold: impl Fn(&mut dyn Iterator<Item = i64>) -> i64,
) {
    if row.iter().any(|&value| value < 0) {
        return out.push(UNDEFINED);
    }
    let places = numbers::bitlen(row.iter().copied().max().unwrap_or(0));
    out.extend((0..places as u32).map(|place| {
        let weight = base.saturating_pow(place);
        fold(&mut row.iter().map(|value| value / weight % base))
    }));
}

/// A function from lists to integers or truth values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::search) enum Fold {
    Len,
    Sum,
    Xor,
    Or,
    Gcd,
    Min,
    Max,
    /// The largest of the elements and 0.
    MaxOrZero,
    /// The least number from this one on that is not an element.
    Mex(i64),
    At(usize),
    FromEnd(usize),
    Middle,
    /// How many elements are greater than their index.
    AboveIndex,
    /// How many truth values at the start are true.
    Lead,
    /// How often a word occurs in a text, without overlaps.
    Occurrences(Vec<char>),
    /// The same, with overlaps.
    Windows(Vec<char>),
    IsPalindrome,
    /// Whether the list equals this column.
    IsColumn(usize),
    Any,
    All,
}

impl Fold {
    pub(super) fn is_condition(&self) -> bool {
        matches!(self, Self::IsPalindrome | Self::IsColumn(_) | Self::Any | Self::All)
    }

    /// Its value on each row. [`Fold::IsColumn`] needs a frame, and is undefined here.
    pub(in crate::search) fn apply(&self, rows: &Lists) -> Vec<i64> {
        fn each(lists: &Lists, f: impl Fn(&[i64]) -> Option<i64>) -> Vec<i64> {
            let is_total =
                lists.items.iter().fold(true, |total, &value| total & (value != UNDEFINED));
            let defined = |row: &[i64]| is_total || !row.contains(&UNDEFINED);
            lists
                .rows()
                .map(|row| if defined(row) { f(row) } else { None }.unwrap_or(UNDEFINED))
                .collect()
        }
        let natural = |row: &[i64]| row.iter().all(|&value| value >= 0);
        match self {
            Self::Len => each(rows, |row| Some(row.len() as i64)),
            Self::Sum => each(rows, |row| {
                let sum: i128 = row.iter().map(|&value| i128::from(value)).sum();
                (sum.abs() < LIMIT.into()).then_some(sum as i64)
            }),
            Self::Xor => each(rows, |row| natural(row).then(|| row.iter().fold(0, |a, b| a ^ b))),
            Self::Or => each(rows, |row| natural(row).then(|| row.iter().fold(0, |a, b| a | b))),
            Self::Gcd => each(rows, |row| Some(row.iter().copied().fold(0, numbers::gcd))),
            Self::Min => each(rows, |row| row.iter().copied().min()),
            Self::Max => each(rows, |row| row.iter().copied().max()),
            Self::MaxOrZero => each(rows, |row| Some(row.iter().copied().fold(0, i64::max))),
            Self::Mex(from) => each(rows, |row| (*from..).find(|value| !row.contains(value))),
            Self::At(index) => each(rows, |row| row.get(*index).copied()),
            Self::FromEnd(index) => each(rows, |row| row.iter().rev().nth(*index).copied()),
            Self::Middle => each(rows, |row| row.get(row.len() / 2).copied()),
            Self::AboveIndex => each(rows, |row| {
                Some(row.iter().zip(0..).filter(|&(&value, index)| value > index).count() as i64)
            }),
            Self::Lead => {
                each(rows, |row| Some(row.iter().take_while(|&&b| b == 1).count() as i64))
            }
            Self::Occurrences(word) => each(rows, |row| Some(occurrences(row, word, word.len()))),
            Self::Windows(word) => each(rows, |row| Some(occurrences(row, word, 1))),
            Self::IsPalindrome => each(rows, |row| Some(row.iter().eq(row.iter().rev()).into())),
            Self::IsColumn(_) => each(rows, |_| None),
            Self::Any => each(rows, |row| Some(row.contains(&1).into())),
            Self::All => each(rows, |row| Some((!row.contains(&0)).into())),
        }
    }
}

fn occurrences(mut text: &[i64], word: &[char], stride: usize) -> i64 {
    let mut count = 0;
    while text.len() >= word.len() {
        let found = word.iter().zip(text).all(|(&letter, &code)| letter as i64 == code);
        count += i64::from(found);
        text = &text[if found { stride } else { 1 }..];
    }
    count
}
