//! The positions that a search has met: records in one arena, found by open addressing.

use mexer_lang::{Exhausted, Int, Nimber, Outcome, Position};

use crate::Entry;
use crate::key::Reader;
use crate::pages;

/// A position in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(u32);

/// What is known of a position's Grundy value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grundy {
    Unknown,
    /// It is on the search's stack.
    Open,
    /// A cycle can be reached from it.
    Loopy,
    Known(Nimber),
}

/// What is known of a position's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Unknown,
    /// It has this place among the positions that the search has entered and not settled.
    Open(u32),
    Known(Outcome),
}

/// What is known of a position's value in a scoring game.
#[derive(Clone, Debug)]
pub(crate) enum Score {
    Unknown,
    /// It is on the search's stack.
    Open,
    Known(Int),
}

/// A record is a word and then the key. The word holds a [`Grundy`] and a [`Status`], or in a
/// scoring game a [`Score`].
#[derive(Clone, Debug)]
pub(crate) struct Store {
    arena: Vec<u64>,
    /// The upper half of a key's hash, then its id. Zero is an empty slot, as no record is at 0.
    slots: Vec<u64>,
    count: usize,
    /// The scores that do not fit in a record, and their size.
    large: Vec<Int>,
    large_bytes: usize,
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    key.iter().fold(0x243f_6a88_85a3_08d3, mix).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32
}

impl Store {
    pub(crate) fn new() -> Self {
        Self { arena: vec![0], slots: vec![0; 64], count: 0, large: Vec::new(), large_bytes: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * (self.arena.len() + self.slots.len()) + self.large_bytes
    }

    /// The position with this key, or else the slot for it.
    #[inline]
    fn probe(&self, key: &[u64], hash: u64) -> Result<Id, usize> {
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return Err(place);
            }
            let id = Id(slot as u32);
            if slot >> 32 == hash && key.iter().zip(self.key(id)).all(|(a, b)| a == b) {
                return Ok(id);
            }
            place = (place + 1) & mask;
        }
    }

    pub(crate) fn find(&self, key: &[u64]) -> Option<Id> {
        self.probe(key, hash(key)).ok()
    }

    /// Finds or adds a position, within `memory` bytes in all.
    #[inline]
    pub(crate) fn intern(&mut self, key: &[u64], memory: usize) -> Result<Id, Exhausted> {
        let hash = hash(key);
        let place = match self.probe(key, hash) {
            Ok(id) => return Ok(id),
            Err(place) => place,
        };
        let crowded = 8 * (self.count + 1) > 5 * self.slots.len();
        let full = self.arena.len() + key.len() >= self.arena.capacity();
        let growth =
            usize::from(crowded) * 16 * self.slots.len() + usize::from(full) * 8 * self.arena.len();
        let fits = self.bytes() + growth <= memory;
        let id = u32::try_from(self.arena.len()).ok().filter(|_| fits).ok_or(Exhausted::Memory)?;
        pages::reserve(&mut self.arena, 1 + key.len())?;
        let larger = crowded.then(|| pages::zeros(2 * self.slots.len(), 0)).transpose()?;
        self.arena.push(0);
        self.arena.extend(key.iter().copied());
        self.slots[place] = hash << 32 | u64::from(id);
        self.count += 1;
        if let Some(slots) = larger {
            self.rehash(slots);
        }
        Ok(Id(id))
    }

    #[cold]
    fn rehash(&mut self, mut slots: Vec<u64>) {
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut place = (slot >> 32) as usize & mask;
            while slots[place] != 0 {
                place = (place + 1) & mask;
            }
            slots[place] = slot;
        }
        self.slots = slots;
    }

    /// Words that begin with the position's key.
    #[inline]
    pub(crate) fn key(&self, id: Id) -> &[u64] {
        &self.arena[id.0 as usize + 1..]
    }

    /// Every position, in the order in which they were met.
    pub(crate) fn positions<'a>(
        &'a self,
        read: impl Fn(&mut Reader) -> Position + 'a,
    ) -> impl Iterator<Item = (Id, Position)> + 'a {
        let mut next = 1;
        std::iter::from_fn(move || {
            let id = (next < self.arena.len()).then_some(Id(next as u32))?;
            let mut reader = Reader::new(self.key(id));
            let position = read(&mut reader);
            next += 1 + reader.words_read();
            Some((id, position))
        })
    }

    /// The lowest two bits of the word say what the others are.
    pub(crate) fn score(&self, id: Id) -> Score {
        let word = self.arena[id.0 as usize];
        match word & 3 {
            0 => Score::Unknown,
            1 => Score::Open,
            2 => Score::Known((word as i64 >> 2).into()),
            _ => Score::Known(self.large[(word >> 2) as usize].clone()),
        }
    }

    pub(crate) fn set_score(&mut self, id: Id, score: Score) {
        self.arena[id.0 as usize] = match score {
            Score::Unknown => 0,
            Score::Open => 1,
            Score::Known(value) => match value.to_i64().and_then(|small| small.checked_mul(4)) {
                Some(shifted) => shifted as u64 | 2,
                None => {
                    self.large_bytes += 4 * size_of::<Int>() + value.bits() as usize / 8;
                    self.large.push(value);
                    (self.large.len() as u64 - 1) << 2 | 3
                }
            },
        };
    }

    pub(crate) fn entry(&self, id: Id) -> Option<Entry> {
        match (self.grundy(id), self.status(id)) {
            (Grundy::Known(value), _) => Some(value.into()),
            (_, Status::Known(outcome)) => Some(outcome.into()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn grundy(&self, id: Id) -> Grundy {
        match self.arena[id.0 as usize] as u32 {
            0 => Grundy::Unknown,
            1 => Grundy::Open,
            2 => Grundy::Loopy,
            code => Grundy::Known(Nimber(code - 3)),
        }
    }

    /// A known value settles the outcome too.
    #[inline]
    pub(crate) fn set_grundy(&mut self, id: Id, grundy: Grundy) {
        let code = match grundy {
            Grundy::Unknown => 0,
            Grundy::Open => 1,
            Grundy::Loopy => 2,
            Grundy::Known(Nimber(value)) => {
                let outcome = if value == 0 { Outcome::Lose } else { Outcome::Win };
                self.set_status(id, Status::Known(outcome));
                value + 3
            }
        };
        let word = &mut self.arena[id.0 as usize];
        *word = *word >> 32 << 32 | u64::from(code);
    }

    #[inline]
    pub(crate) fn status(&self, id: Id) -> Status {
        match (self.arena[id.0 as usize] >> 32) as u32 {
            0 => Status::Unknown,
            1 => Status::Known(Outcome::Win),
            2 => Status::Known(Outcome::Lose),
            3 => Status::Known(Outcome::Draw),
            code => Status::Open(code - 4),
        }
    }

    #[inline]
    pub(crate) fn set_status(&mut self, id: Id, status: Status) {
        let code = match status {
            Status::Unknown => 0,
            Status::Known(Outcome::Win) => 1,
            Status::Known(Outcome::Lose) => 2,
            Status::Known(Outcome::Draw) => 3,
            Status::Open(place) => place + 4,
        };
        let word = &mut self.arena[id.0 as usize];
        *word = u64::from(code) << 32 | *word & 0xffff_ffff;
    }
}
