//! Plays the listed moves beside the real ones. A wrong listing would give wrong answers, and the
//! checks of a program, which see only the list, could not tell.

use std::collections::BTreeSet;

use mexer_lang::{EvalError, Evaluator, Formula, Value};

use super::piles::Code;
use super::{Listing, Structure};

/// So many positions of one line of play are compared.
const PLIES: usize = 4;

type Row = Vec<i64>;

fn row(value: &Value) -> Row {
    value.as_list().into_iter().flatten().map(|own| own.as_i64().unwrap_or(i64::MAX)).collect()
}

fn rows(value: &Value) -> impl Iterator<Item = Row> {
    value.as_list().into_iter().flatten().map(row)
}

impl Listing {
    /// Whether the list that is made for `start` gives the real moves there, and a few moves later.
    pub(crate) fn agrees(
        &self,
        evaluator: &mut Evaluator,
        start: &[Value],
    ) -> Result<bool, EvalError> {
        let numbers = evaluator.formula(&self.numbers, start)?;
        let at = |evaluator: &mut Evaluator, formula: &Formula, position: &[Value]| {
            evaluator.formula(formula, &[position, std::slice::from_ref(&numbers)].concat())
        };
        let (mut position, mut moves) = (start.to_vec(), at(evaluator, &self.moves, start)?);
        let patterns = match &self.structure {
            Structure::Conflicts { goals, forbidden, .. } => {
                [at(evaluator, goals, start)?, at(evaluator, forbidden, start)?]
            }
            _ => [Value::list([0; 0]), Value::list([0; 0])],
        };
        for _ in 0..PLIES {
            let now = row(&at(evaluator, &self.contents, &position)?);
            let is_over = evaluator.ending(&position)?.is_some();
            let real = if is_over { Vec::new() } else { evaluator.moves(&position)? };
            let listed = match &self.structure {
                Structure::Walk { places } => {
                    moves = at(evaluator, &self.moves, &position)?;
                    Some(rows(&moves).map(|step| step[..places.len()].to_vec()).collect())
                }
                Structure::Conflicts { states, .. } => {
                    let after = |tables: Row, now: &Row| after_tables(&tables, *states, now);
                    let has =
                        |all: &Value, now: &Row| rows(all).any(|own| after(own, now).is_some());
                    let next = rows(&moves).filter_map(|own| after(own, &now));
                    let next = next.filter(|own| !is_over && !has(&patterns[1], own));
                    (has(&patterns[0], &now) == is_over).then(|| next.collect())
                }
                kind => after_pairs(kind, &row(&moves), &now),
            };
            let mut reached = BTreeSet::new();
            for next in real.iter().map(|own| &own.to[0]) {
                reached.insert(match &self.structure {
                    Structure::Walk { places } => {
                        row(&Value::List(places.iter().map(|&i| next[i].clone()).collect()))
                    }
                    kind => reduced(kind, row(&at(evaluator, &self.contents, next)?)),
                });
            }
            if listed != Some(reached) {
                return Ok(false);
            }
            let Some(next) = real.get(real.len() / 2) else { break };
            position = next.to[0].to_vec();
        }
        Ok(true)
    }
}

/// Of tokens, the list tells only the parity.
fn reduced(kind: &Structure, contents: Row) -> Row {
    match kind {
        Structure::Tokens => contents.into_iter().map(|own| own & 1).collect(),
        _ => contents,
    }
}

/// `None` where a table bars the move.
fn after_tables(tables: &[i64], states: usize, now: &Row) -> Option<Row> {
    let mut next = now.clone();
    for table in tables.chunks(states + 1) {
        let own = &mut next[table[0] as usize];
        *own = table.get(1 + *own as usize).copied().unwrap_or(*own);
        (*own != states as i64).then_some(())?;
    }
    Some(next)
}

/// `None` if a move is listed as of another kind.
fn after_pairs(kind: &Structure, pairs: &[i64], now: &Row) -> Option<BTreeSet<Row>> {
    let is = |pair: &[i64], code: Code| pair[1] == code as i64;
    let (pairs, mut all) = (Vec::from_iter(pairs.chunks(2)), BTreeSet::new());
    for own in pairs.split_inclusive(|pair| is(pair, Code::End)) {
        own.iter().all(|pair| !is(pair, Code::Other)).then_some(())?;
        let needed = own.iter().filter(|pair| is(pair, Code::Needs));
        let held = needed.map(|pair| now[pair[0] as usize]).min().unwrap_or(1);
        // The real moves were as many, so this is short unless the list is wrong.
        let most = if let Structure::Stairs { .. } = kind { 1 << 16 } else { 1 };
        for amount in 1..=held.min(most) {
            let mut next = now.clone();
            for pair in own.iter().filter(|pair| !is(pair, Code::End)) {
                let cell = &mut next[pair[0] as usize];
                *cell = match () {
                    _ if is(pair, Code::Takes) => (*cell - amount).max(0),
                    _ if is(pair, Code::AddsOdd) => cell.wrapping_add(amount),
                    _ if is(pair, Code::Turns) => 1 - *cell,
                    _ => *cell,
                };
            }
            all.insert(reduced(kind, next));
        }
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use mexer_lang::{Budget, Rules};

    use super::*;

    #[test]
    fn the_list_of_other_rules_does_not_agree() {
        let games = [
            "for i in 1..len(a), j in i - 1..i: a[i] -= 1, a[j] += 1",
            "for i in 1..len(a), j in 0..i: a[i] -= 1, a[j] += 1",
            "for i in 1..len(a), x in 1..=a[i]: a[i] -= x, a[i - 1] += x",
            "for i in 1..len(a), x in 1..=a[i]: a[i] -= x",
            "for i in 1..len(a) if a[i] == 1: a[i] = 0, a[i / 2] = 1 - a[i / 2]",
            "for i in 1..len(a) if a[i] + a[i - 1] == 0: a[i] = 1, a[i - 1] = 1",
            "for i in 1..len(a) if a[i] + a[i - 1] == 0: a[i] = 1",
        ];
        let games =
            games.map(|own| Rules::parse(&format!("position a: list\nmove {own}")).unwrap());
        let starts = [[0, 0, 0, 1, 1, 0, 1], [1, 1, 1, 1, 0, 0, 0]].map(|own| [Value::list(own)]);
        let budget = Budget::unlimited();
        for (i, listed) in games.iter().enumerate() {
            for (j, real) in games.iter().enumerate() {
                let agrees = |listing: Listing| {
                    let evaluator = &mut Evaluator::new(real, &budget);
                    starts.iter().all(|own| listing.agrees(evaluator, own).unwrap_or(false))
                };
                assert_eq!(Listing::candidates(listed).any(agrees), i == j, "{listed}\n{real}");
            }
        }
    }
}
