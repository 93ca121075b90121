//! Fits that read a small table off the rows: sets of values or residues, and look-up lists.

use super::{Sides, is_defined, most_informative};
use crate::search::bank::{Entry, Role};
use crate::search::leaves::{Priced, number_cost};
use crate::search::mask::Mask;
use crate::search::term::{Binary, Node, Term, UNDEFINED};

/// The longest look-up list, and the largest modulus.
const LONGEST: i64 = 48;
/// The most values in a set that is not of residues.
const LARGEST_SET: usize = 8;

/// A term, or its residue.
struct Key<'a> {
    entry: &'a Entry,
    modulus: Option<i64>,
}

impl Key<'_> {
    fn at(&self, row: usize) -> Option<i64> {
        let value = Some(self.entry.values[row]).filter(|&value| value != UNDEFINED)?;
        Some(self.modulus.map_or(value, |modulus| value.rem_euclid(modulus)))
    }

    fn priced(&self) -> Priced {
        let Entry { term, cost, .. } = self.entry;
        match self.modulus {
            Some(modulus) => (term.binary(Binary::Mod, modulus), cost + 2 + modulus.ilog2()),
            None => (term.clone(), *cost),
        }
    }
}

/// Keys over the first `count` terms. The cheapest terms get the largest moduli.
fn keys(entries: &[Entry], count: usize) -> impl Iterator<Item = Key<'_>> {
    let terms = entries.iter().filter(|entry| entry.role != Role::Constant).take(count);
    terms.zip(0..).flat_map(|(entry, rank)| {
        let largest = (LONGEST * 8 / (rank + 1)).clamp(4, LONGEST);
        let moduli = (2..=largest).filter(|_| entry.term.modulus().is_none()).map(Some);
        [None].into_iter().chain(moduli).map(move |modulus| Key { entry, modulus })
    })
}

/// `key in [...]` on all rows inside.
pub(super) fn value_sets(entries: &[Entry], sides: Sides) -> Vec<Priced> {
    let fit = |key: Key| {
        let most = key.modulus.map_or(LARGEST_SET, |modulus| modulus as usize - 1);
        let mut set = Vec::new();
        for row in sides.inside.rows() {
            let value = key.at(row)?;
            if !set.contains(&value) {
                set.push(value);
            }
            if set.len() > most {
                return None;
            }
        }
        set.sort_unstable();
        let is_out = |row: &usize| key.at(*row).is_some_and(|value| !set.contains(&value));
        let ruled_out = sides.outside.rows().filter(is_out).count();
        let (term, cost) = key.priced();
        let (set, is_in, listing) = match key.modulus {
            Some(modulus) => {
                let is_in = 2 * set.len() as i64 <= modulus;
                let listed: Vec<i64> = (0..modulus).filter(|r| set.contains(r) == is_in).collect();
                let listing = (listed.len() as u32 * (modulus.ilog2() + 1)).min(modulus as u32);
                (listed, is_in, listing)
            }
            None => {
                let listing = set.iter().map(|&value| 3 + (value.unsigned_abs() + 1).ilog2()).sum();
                (set, true, listing)
            }
        };
        Some(((Node::Among(term, set, is_in).into(), cost + listing + 1), ruled_out))
    };
    most_informative(keys(entries, 20 + entries.len() / 20).filter_map(fit).collect(), sides)
}

/// The list that takes the key to the target on these rows, if each of its entries is needed.
fn table(key: &Key, rows: Mask, target: impl Fn(usize) -> i64) -> Option<Priced> {
    let mut table = [None; LONGEST as usize];
    for row in rows.rows() {
        let slot = table.get_mut(usize::try_from(key.at(row)?).ok()?)?;
        if *slot.get_or_insert(target(row)) != target(row) {
            return None;
        }
    }
    let length = key.modulus.map_or(table.iter().rposition(Option::is_some)? + 1, |m| m as usize);
    let seen = table[..length].iter().flatten();
    if length < 3 || 4 * seen.clone().count() < 3 * length || rows.len() < 3 * length {
        return None;
    }
    let listing: u32 = seen.map(|&value| number_cost(value).min(4)).sum();
    let (term, cost) = key.priced();
    let table = table[..length].iter().map(|value| value.unwrap_or(0)).collect();
    Some((Node::Lookup(table, term).into(), cost + 6 + listing * 2 / 3))
}

/// The label as `[...][key]`, or as a term plus that.
pub(super) fn lookup(entries: &[Entry], labels: &[i64], region: Mask) -> Vec<Priced> {
    // Without a modulus, a larger position could be past the end of the list.
    let is_bounded = |key: &Key| key.modulus.is_some() || key.entry.term.modulus().is_some();
    let plain = keys(entries, entries.len() / 4).filter(is_bounded);
    let plain = plain.filter_map(|key| table(&key, region, |row| labels[row]));
    let bases =
        entries.iter().filter(|entry| entry.role != Role::Constant).take(entries.len() / 30);
    let shifted = bases.filter(|base| is_defined(base, region)).flat_map(|base| {
        keys(entries, 3).filter(is_bounded).filter_map(move |key| {
            let (table, cost) = table(&key, region, |row| labels[row] - base.values[row])?;
            Some((Term::binary(&base.term, Binary::Add, table), base.cost + cost + 2))
        })
    });
    plain.chain(shifted).min_by_key(|found| found.1).into_iter().collect()
}
