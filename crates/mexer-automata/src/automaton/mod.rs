//! Automata that can be stored, evaluated and used in formulas.

mod reader;
mod stored;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::atoms::confine;
use crate::dfa::{Builder, Dfa, Edge, Track};
use crate::meter::Meter;
use crate::{Assignment, Limits, Numeration, Stopped, Var};
pub use reader::Reader;

/// A function from tuples of natural numbers to small outputs, computed digit by digit.
///
/// Write the numbers greedily, pad them with leading zeros to one length, start in state 0 and
/// read one digit of each at a time, most significant first. The last state's output is the
/// value; as a predicate, 0 is false. State 0 loops on zeros, so padding never matters.
/// A deserialised automaton is checked for all this.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "stored::Stored", try_from = "stored::Stored")]
pub struct Automaton {
    numeration: Numeration,
    tracks: usize,
    dfa: Dfa,
}

/// Why some states and transitions are not an automaton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed automaton: {0}")]
pub struct Malformed(&'static str);

fn require(condition: bool, complaint: &'static str) -> Result<(), Malformed> {
    condition.then_some(()).ok_or(Malformed(complaint))
}

impl Automaton {
    /// The most tracks of an automaton, and the most variables alive at once in a formula.
    pub const MAX_TRACKS: usize = 256;

    /// The most transitions that are ever listed one by one.
    pub const MAX_TABLE: usize = 1 << 24;

    pub(crate) fn new(numeration: Numeration, tracks: usize, dfa: Dfa) -> Automaton {
        Automaton { numeration, tracks, dfa }
    }

    pub(crate) fn dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// An automaton with these states, from a table laid out as [`Automaton::table`] gives it.
    pub fn from_table(
        numeration: Numeration,
        tracks: usize,
        outputs: &[u32],
        table: &[u32],
    ) -> Result<Automaton, Malformed> {
        check_shape(numeration, tracks, outputs.len())?;
        let radix = numeration.radix();
        let letters = letter_count(radix, tracks, outputs.len())
            .ok_or(Malformed("the table is too large"))?;
        require(table.len() == outputs.len() * letters, "the table has the wrong length")?;
        require(
            table.iter().all(|&to| (to as usize) < outputs.len()),
            "a transition leads to no state",
        )?;
        let mut builder = Builder::new(radix);
        let mut edges: Vec<Edge> = table.iter().map(|&to| Edge::leaf(to as usize)).collect();
        for track in (0..tracks as Track).rev() {
            let node = |children: &[Edge]| {
                children.iter().for_each(|&child| builder.push(child));
                builder.close(track)
            };
            edges = edges.chunks_exact(radix).map(node).collect();
        }
        let dfa = Dfa { diagram: builder.finish(), roots: edges, outputs: outputs.to_vec() };
        Automaton::new(numeration, tracks, dfa).check_padding()
    }

    fn check_padding(self) -> Result<Automaton, Malformed> {
        let after_zeros = self.dfa.diagram.walk(self.dfa.roots[0], |_| 0);
        require(after_zeros == 0, "leading zeros leave the first state")?;
        Ok(self)
    }

    /// How the numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// How many numbers it reads at once.
    pub fn tracks(&self) -> usize {
        self.tracks
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.dfa.states()
    }

    /// The output of each state.
    pub fn outputs(&self) -> &[u32] {
        &self.dfa.outputs
    }

    /// The output of a state, which must exist.
    pub fn output(&self, state: usize) -> u32 {
        self.dfa.outputs[state]
    }

    /// The state after one digit of each track. The state and the digits must exist.
    pub fn step(&self, state: usize, digits: &[u8]) -> usize {
        self.dfa.diagram.walk(self.dfa.roots[state], |track| digits[track as usize].into())
    }

    /// Every transition, at index `state * radix^tracks + letter`. A letter is the digits read
    /// as one number, the first track's most significant. `None` past [`Automaton::MAX_TABLE`].
    pub fn table(&self) -> Option<Vec<u32>> {
        let letters = self.letters()?;
        let steps =
            (0..self.states()).flat_map(|state| letters.iter().map(move |l| self.step(state, l)));
        steps.map(|target| target.try_into().ok()).collect()
    }

    /// The digits of every letter, in order. `None` past [`Automaton::MAX_TABLE`] transitions.
    pub fn letters(&self) -> Option<Vec<Vec<u8>>> {
        let radix = self.numeration.radix();
        letter_count(radix, self.tracks, self.states())?;
        let longer = |letter: &Vec<u8>| {
            (0..).take(radix).map(|d| [letter.as_slice(), &[d]].concat()).collect::<Vec<_>>()
        };
        Some(
            (0..self.tracks)
                .fold(vec![Vec::new()], |letters, _| letters.iter().flat_map(longer).collect()),
        )
    }

    /// The output on these numbers; `None` unless there is one for each track.
    pub fn evaluate(&self, numbers: &[BigUint]) -> Option<u32> {
        let values: Assignment = (0..).map(Var).zip(numbers.iter().cloned()).collect();
        (numbers.len() == self.tracks).then(|| self.dfa.evaluate(&values, self.numeration))
    }

    /// The predicate "the output is this value".
    pub fn select(&self, value: u32) -> Automaton {
        Automaton::new(self.numeration, self.tracks, self.dfa.select(|output| output == value))
    }

    /// The smallest automaton with the same output on every word.
    pub fn minimise(&self, limits: &Limits) -> Result<Automaton, Stopped> {
        Ok(Automaton::new(self.numeration, self.tracks, self.dfa.minimise(&Meter::new(limits))?))
    }

    /// Fills in the missing numbers, with few digits, so that the output is not 0; `None` when
    /// no numbers do. The cost is linear in the number of digits.
    pub fn complete(
        &self,
        numbers: &[Option<BigUint>],
        limits: &Limits,
    ) -> Result<Option<Vec<BigUint>>, Stopped> {
        if numbers.len() != self.tracks {
            return Err(self.wrong_arguments(numbers.len()));
        }
        let meter = Meter::new(limits);
        let vars = (0..).map(Var).take(self.tracks);
        let mut known: Assignment =
            vars.clone().zip(numbers).filter_map(|(var, n)| Some((var, n.clone()?))).collect();
        let sought: Vec<Var> = vars.clone().filter(|&var| known.get(var).is_none()).collect();
        let dfa = confine(self.dfa.clone(), &sought, self.numeration, &meter)?;
        let found = dfa.witness(&mut known, self.numeration, &meter)?;
        Ok(found.then(|| vars.map(|var| known.get(var).cloned().unwrap_or_default()).collect()))
    }

    pub(crate) fn wrong_arguments(&self, count: usize) -> Stopped {
        Stopped::Unsupported(format!(
            "an automaton with {} tracks is given {count} numbers",
            self.tracks
        ))
    }
}

fn check_shape(numeration: Numeration, tracks: usize, states: usize) -> Result<(), Malformed> {
    require(numeration.is_valid(), "the numeration is out of range")?;
    require(tracks <= Automaton::MAX_TRACKS, "there are too many tracks")?;
    require((1..Edge::CAPACITY).contains(&states), "the number of states is out of range")
}

/// `radix^tracks`, unless a table of them for each state would be too large.
fn letter_count(radix: usize, tracks: usize, states: usize) -> Option<usize> {
    let letters = radix.checked_pow(tracks.try_into().ok()?)?;
    (letters.checked_mul(states)? <= Automaton::MAX_TABLE).then_some(letters)
}
