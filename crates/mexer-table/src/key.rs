//! Positions packed into words.
//!
//! A key is a run of base-128 numbers: an integer is one, and a list or a text is its length and
//! then its elements. No key begins another, so a key needs no length of its own.

use mexer_lang::{Int, Kind, Position, Value, Variable};

/// Whether each variable has a value of its kind, as a key needs.
pub(crate) fn admits(variables: &[Variable], position: &[Value]) -> bool {
    position.len() == variables.len()
        && variables.iter().zip(position).all(|(variable, value)| variable.kind.admits(value))
}

/// The keys of the parts of one move.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    words: Vec<u64>,
    /// Where each key ends, and the sum of its numbers.
    ends: Vec<(usize, u64)>,
    partial: u64,
    filled: u32,
    weight: u64,
}

impl Keys {
    /// The key of a position, if each value is of its variable's kind.
    pub(crate) fn of(variables: &[Variable], position: &[Value]) -> Option<Self> {
        let mut keys = admits(variables, position).then(Self::default)?;
        keys.push_position(position);
        Some(keys)
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        (self.partial, self.filled, self.weight) = (0, 0, 0);
    }

    /// Adds from one to seven bytes, lowest first.
    #[inline]
    fn push_bytes(&mut self, bytes: u64, count: u32) {
        self.partial |= bytes << self.filled;
        self.filled += 8 * count;
        if self.filled >= 64 {
            self.words.push(self.partial);
            self.filled -= 64;
            self.partial = bytes >> (8 * count - self.filled);
        }
    }

    #[inline]
    pub(crate) fn push_number(&mut self, mut n: u64) {
        self.weight = self.weight.saturating_add(n);
        while n >= 128 {
            self.push_bytes(n & 127 | 128, 1);
            n >>= 7;
        }
        self.push_bytes(n, 1);
    }

    /// Adds a length and the elements, none of which is negative.
    #[inline]
    pub(crate) fn push_list(&mut self, items: &[i64]) {
        self.push_number(items.len() as u64);
        for chunk in items.chunks(7) {
            let (mut bytes, mut all, mut sum) = (0, 0, 0_u64);
            for &item in chunk.iter().rev() {
                bytes = bytes << 8 | item as u64;
                all |= item;
                sum = sum.wrapping_add(item as u64);
            }
            if all < 128 {
                self.weight = self.weight.saturating_add(sum);
                self.push_bytes(bytes, chunk.len() as u32);
            } else {
                chunk.iter().for_each(|&item| self.push_number(item as u64));
            }
        }
    }

    #[inline]
    pub(crate) fn end_key(&mut self) {
        if self.filled > 0 {
            self.words.push(self.partial);
        }
        self.ends.push((self.words.len(), self.weight));
        (self.partial, self.filled, self.weight) = (0, 0, 0);
    }

    /// Adds the key of a position, none of whose numbers is negative.
    pub(crate) fn push_position(&mut self, position: &[Value]) {
        position.iter().for_each(|value| self.push_value(value));
        self.end_key();
    }

    /// Adds a value of any kind. Signed numbers are laid out as 0, -1, 1, -2 and so on.
    pub(crate) fn push_of_kind(&mut self, kind: &Kind, value: &Value) {
        match (kind, value) {
            (Kind::Signed, Value::Int(n)) => {
                let double = n.shift_left(1);
                self.push_int(&if n.is_negative() { &-&double - &Int::ONE } else { double });
            }
            (Kind::List(element) | Kind::Bag(element), Value::List(items)) => {
                self.push_number(items.len() as u64);
                items.iter().for_each(|item| self.push_of_kind(element, item));
            }
            _ => self.push_value(value),
        }
    }

    fn push_value(&mut self, value: &Value) {
        match value {
            Value::Int(n) => self.push_int(n),
            Value::Bool(truth) => self.push_number(u64::from(*truth)),
            Value::Text(letters) => {
                self.push_number(letters.len() as u64);
                letters.iter().for_each(|&letter| self.push_number(letter.into()));
            }
            Value::List(items) => {
                self.push_number(items.len() as u64);
                items.iter().for_each(|item| self.push_value(item));
            }
        }
    }

    fn push_int(&mut self, n: &Int) {
        if let Some(small) = n.to_u64() {
            return self.push_number(small);
        }
        let digits = n.to_big().magnitude().to_radix_le(128);
        for (i, &digit) in digits.iter().enumerate() {
            self.push_bytes(u64::from(digit) | if i + 1 < digits.len() { 128 } else { 0 }, 1);
        }
        self.weight = u64::MAX;
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// A key, and the sum of its numbers.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> (&[u64], u64) {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0);
        let (end, weight) = self.ends[index];
        (&self.words[start..end], weight)
    }
}

/// Reads the key at the start of some words.
pub(crate) struct Reader<'a> {
    words: &'a [u64],
    next: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(words: &'a [u64]) -> Self {
        Self { words, next: 0 }
    }

    pub(crate) fn words_read(&self) -> usize {
        self.next.div_ceil(8)
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        let byte = self.words[self.next / 8] >> (self.next % 8 * 8);
        self.next += 1;
        byte as u8
    }

    /// The next number; `None`, with nothing read, if it does not fit.
    #[inline]
    pub(crate) fn small(&mut self) -> Option<i64> {
        let (start, mut n) = (self.next, 0);
        for digit in 0..9 {
            let byte = self.byte();
            n |= i64::from(byte & 127) << (7 * digit);
            if byte < 128 {
                return Some(n);
            }
        }
        self.next = start;
        None
    }

    fn int(&mut self) -> Int {
        if let Some(n) = self.small() {
            return n.into();
        }
        let mut digits = vec![self.byte()];
        while digits[digits.len() - 1] >= 128 {
            digits.push(self.byte());
        }
        let append = |n: Int, &digit: &u8| &n.shift_left(7) + &i64::from(digit & 127).into();
        digits.iter().rev().fold(Int::ZERO, append)
    }

    pub(crate) fn count(&mut self) -> u32 {
        self.small().and_then(|n| n.try_into().ok()).expect("a length or a letter was written")
    }

    pub(crate) fn value(&mut self, kind: &Kind) -> Value {
        match kind {
            Kind::Int => Value::Int(self.int()),
            Kind::Signed => {
                let code = self.int();
                let half = code.shift_right(1);
                Value::Int(if code.trailing_zeros() == Some(0) {
                    &-&half - &Int::ONE
                } else {
                    half
                })
            }
            Kind::List(element) | Kind::Bag(element) => {
                Value::List((0..self.count()).map(|_| self.value(element)).collect())
            }
            Kind::Text(_) => Value::Text(
                (0..self.count()).filter_map(|_| char::from_u32(self.count())).collect(),
            ),
            Kind::Graph(_) => {
                let row = Kind::list();
                Value::List((0..self.count()).map(|_| self.value(&row)).collect())
            }
        }
    }

    pub(crate) fn position(&mut self, variables: &[Variable]) -> Position {
        Position(variables.iter().map(|variable| self.value(&variable.kind)).collect())
    }
}
