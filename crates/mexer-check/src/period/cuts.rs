//! Finds the rules that cut a heap in two anywhere, however they are spelled. Their moves are too
//! many to list one by one, and the table has a faster way.

use std::collections::BTreeSet;

use mexer_automata::{Formula, Linear};
use num_traits::ToPrimitive;

use super::heap::Heap;
use crate::logic::Lowered;

/// A rule that takes more different amounts, or leaves no smaller part, is listed move by move.
const MOST_AMOUNTS: usize = 24;
const LARGEST_LEAST_PART: usize = 8;

/// From every heap that is not over: take `taken`, and leave any two parts of `least` or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cut {
    pub taken: usize,
    pub least: usize,
    /// Whether the two may be equal.
    pub halves: bool,
}

impl Heap<'_> {
    /// The cuts whose moves are exactly those of a rule, if there are such.
    pub fn cuts_of(&self, rule: usize) -> Lowered<Option<Vec<Cut>>> {
        let counts: BTreeSet<usize> =
            self.moves.keys().filter(|key| key.0 == rule).map(|key| key.1).collect();
        let (Some(moves), 1) = (self.moves.get(&(rule, 2)), counts.len()) else { return Ok(None) };
        let (a, b) = (self.parts[0], self.parts[1]);
        let moves = moves.clone() | moves.substitute(&[(a, b.into()), (b, a.into())].into());
        let (mut cuts, mut others) = (Vec::new(), moves.clone());
        while let Some(model) = self.find(others.clone())? {
            let taken = (model.value(self.n) - model.value(a) - model.value(b)).to_usize();
            let Some(taken) = taken.filter(|_| cuts.len() < MOST_AMOUNTS) else { return Ok(None) };
            let takes = Formula::equal(Linear::from(a) + b + taken, self.n);
            let Some(cut) = self.cut_taking(taken, &takes, &moves)? else { return Ok(None) };
            cuts.push(cut);
            others = others & !takes;
        }
        Ok(Some(cuts))
    }

    fn cut_taking(&self, taken: usize, takes: &Formula, moves: &Formula) -> Lowered<Option<Cut>> {
        let (a, b) = (self.parts[0], self.parts[1]);
        let has = |formula| {
            Ok::<_, crate::Unknown>(self.find(takes.clone() & moves.clone() & formula)?.is_some())
        };
        let mut least = 0;
        while least < LARGEST_LEAST_PART && !has(Formula::equal(a, least))? {
            least += 1;
        }
        let halves = has(Formula::equal(a, b))?;
        let apart = Formula::constant(halves) | !Formula::equal(a, b);
        let allowed = Formula::at_most(least, a) & Formula::at_most(least, b) & apart;
        let differs = self.find(takes.clone() & !Formula::iff(allowed, moves.clone()))?;
        Ok(differs.is_none().then_some(Cut { taken, least, halves }))
    }
}
