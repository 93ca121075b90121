//! Guesses a rule from a closure's small table, and gates it on a larger one.
//!
//! Each round searches harder, on more positions. A candidate must fit the gate, whose numbers are
//! several times as large as any that the search saw, and then ever larger tables while they are
//! cheap.

use mexer_guess::search::{Column, Effort, Labels, Problem, search};
use mexer_lang::{Budget, Evaluator, Expr, Formula, Position, Scope};

use super::FnGame;
use super::search::Search;
use crate::library::Rule;
use crate::{Error, Status};

/// The effort of each round, and about how many positions it learns from. One variable gets a
/// quarter of them, since its larger numbers have more moves.
const ROUNDS: [(Effort, u64); 4] = [
    (Effort::Minimal, 256),
    (Effort::Quick, 256),
    (Effort::Thorough, 1024),
    (Effort::Exhaustive, 2048),
];
/// How many times as many positions the gate has, and the last table of all.
const GATE: u64 = 8;
const LAST_TABLE: u64 = 64;
/// A formula longer than this, in bits, may merely list what it saw...
const SHORT: u32 = 16;
/// ...unless the unseen positions hold this many losing ones, and as many others.
const LEAST_UNSEEN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Losing,
    Grundy,
}

type Rows<const N: usize> = [([u64; N], u32)];

/// The side of the smallest box that has at least `count` positions.
fn side<const N: usize>(count: u64) -> u64 {
    (2..).find(|side: &u64| side.saturating_pow(N as u32) >= count).unwrap_or(count)
}

pub(super) fn guess<const N: usize>(
    game: &FnGame<N>,
    aim: Aim,
    budget: &Budget,
) -> Result<Rule, Error> {
    let mut guesser = Guesser { game, aim, budget, search: Search::new(game) };
    let mut found = ROUNDS
        .into_iter()
        .map(|(effort, count)| guesser.round(effort, if N == 1 { count / 4 } else { count }));
    let reason = match found.find_map(Result::transpose) {
        Some(Err(error)) if error.is_unknown() => error.message().into(),
        Some(result) => return result,
        None => "no formula fits both the small positions and the larger ones".into(),
    };
    Ok(Rule::new(Status::Unknown, None, reason))
}

struct Guesser<'g, 'a, const N: usize> {
    game: &'g FnGame<'a, N>,
    aim: Aim,
    budget: &'g Budget,
    search: Search<'g, 'a, N>,
}

impl<const N: usize> Guesser<'_, '_, N> {
    fn round(&mut self, effort: Effort, count: u64) -> Result<Option<Rule>, Error> {
        let seen = side::<N>(count).max(3);
        let mut size = side::<N>(count * GATE).max(seen + seen / 2);
        let problem = self.problem(seen)?;
        let mut candidates = search(&problem, effort, self.budget)?;
        let mut table = self.search.table(size, self.budget)?;
        let unseen = table.iter().filter(|(position, _)| position.iter().any(|&n| n >= seen));
        let (losing, others): (Vec<_>, Vec<_>) =
            unseen.map(|row| row.1).partition(|&value| value == 0);
        let is_telling = self.aim == Aim::Grundy || losing.len().min(others.len()) >= LEAST_UNSEEN;
        candidates.retain(|candidate| is_telling || candidate.cost <= SHORT);
        let fragments = candidates.iter().map(|candidate| &candidate.fragment);
        let mut formulas: Vec<Formula> = fragments
            .filter_map(|found| found.formula(&self.game.names, Scope::Position))
            .collect();
        loop {
            formulas.retain(|formula| self.fits(formula, &table));
            if formulas.is_empty() || table.len() as u64 >= count * LAST_TABLE {
                break;
            }
            let larger = side::<N>(2 * table.len() as u64);
            match self.search.table(larger, &self.budget.share(1, 4)) {
                Ok(rows) => (size, table) = (larger, rows),
                Err(error) if error.is_unknown() => break,
                Err(error) => return Err(error),
            }
        }
        let evidence = format!(
            "agrees with all {} positions below {size}; it was guessed from those below {seen}",
            table.len()
        );
        Ok(formulas.first().map(|formula| Rule::new(Status::Tested, Some(formula), evidence)))
    }

    fn problem(&mut self, size: u64) -> Result<Problem, Error> {
        let mut rows = self.search.table(size, self.budget)?;
        rows.sort_by_key(|(position, _)| position.iter().sum::<u64>());
        let values = rows.iter().map(|&(_, value)| value);
        let labels = match self.aim {
            Aim::Losing => Labels::Bool(values.map(|value| value == 0).collect()),
            Aim::Grundy => Labels::Int(values.map(i64::from).collect()),
        };
        let columns = (0..N).map(|index| Column::integer(Expr::global(&self.game.names, index)));
        let rows = rows.iter().map(|&(position, _)| Position::of_ints(position).0);
        Ok(Problem::new(columns.collect(), rows.collect(), labels))
    }

    /// A formula that fails or runs out of time at some position does not fit.
    fn fits(&self, formula: &Formula, table: &Rows<N>) -> bool {
        let mut evaluator = Evaluator::new(&self.game.names, self.budget);
        table.iter().all(|&(position, value)| {
            let position = Position::of_ints(position);
            match self.aim {
                Aim::Losing => {
                    evaluator.holds(formula, &position).is_ok_and(|losing| losing == (value == 0))
                }
                Aim::Grundy => evaluator
                    .number(formula, &position)
                    .is_ok_and(|claimed| claimed == value.into()),
            }
        })
    }
}
