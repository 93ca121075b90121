//! Counts through the values of variables in ascending order.

use mexer_lang::{Kind, Position, Value, Variable};

use crate::key::Keys;

/// One variable: its digits, each below `base`.
struct Wheel {
    kind: Kind,
    base: i64,
    digits: Vec<i64>,
}

impl Wheel {
    /// Steps to the next value in dictionary order, or back to the first and says `false`.
    #[inline]
    fn advance(&mut self, length: usize) -> bool {
        let is_int = matches!(self.kind, Kind::Int);
        if !is_int && self.digits.len() < length && self.base > 0 {
            let least = self.digits.last().copied().filter(|_| matches!(self.kind, Kind::Bag(_)));
            self.digits.push(least.unwrap_or(0));
            return true;
        }
        while let Some(last) = self.digits.pop() {
            if last + 1 < self.base {
                self.digits.push(last + 1);
                return true;
            }
        }
        self.digits.extend(is_int.then_some(0));
        false
    }
}

/// All values of plain kinds with small numbers and lengths, whether or not they are positions.
pub(crate) struct Odometer {
    wheels: Vec<Wheel>,
    length: usize,
    started: bool,
}

impl Odometer {
    pub(crate) fn new(variables: &[Variable], sizes: &[usize], length: usize) -> Self {
        let wheel = |(variable, &size): (&Variable, &usize)| {
            let (mut kind, mut base) = (variable.kind.clone(), size);
            if let Kind::Text(Some(letters)) = &mut kind {
                letters.sort_unstable();
                base = letters.len();
            }
            let digits = vec![0; usize::from(kind == Kind::Int)];
            Wheel { kind, base: base.try_into().unwrap_or(i64::MAX), digits }
        };
        Self { wheels: variables.iter().zip(sizes).map(wheel).collect(), length, started: false }
    }

    /// Moves to the first or the next values, and says whether there are any.
    #[inline]
    pub(crate) fn advance(&mut self) -> bool {
        if !std::mem::replace(&mut self.started, true) {
            return self.wheels.iter().all(|wheel| wheel.kind != Kind::Int || wheel.base > 0);
        }
        self.wheels.iter_mut().rev().any(|wheel| wheel.advance(self.length))
    }

    #[inline]
    pub(crate) fn write_key(&self, keys: &mut Keys) {
        keys.clear();
        for Wheel { kind, digits, .. } in &self.wheels {
            match kind {
                Kind::Int => keys.push_number(digits[0] as u64),
                Kind::Text(Some(letters)) => {
                    keys.push_number(digits.len() as u64);
                    digits
                        .iter()
                        .for_each(|&digit| keys.push_number(letters[digit as usize].into()));
                }
                _ => keys.push_list(digits),
            }
        }
        keys.end_key();
    }

    pub(crate) fn position(&self) -> Position {
        let value = |Wheel { kind, digits, .. }: &Wheel| match kind {
            Kind::Int => Value::int(digits[0]),
            Kind::Text(Some(letters)) => {
                Value::Text(digits.iter().map(|&d| letters[d as usize]).collect())
            }
            _ => Value::list(digits.iter().copied()),
        };
        Position(self.wheels.iter().map(value).collect())
    }
}
