//! Searches a board that falls apart during play, and remembers the value of each region.
//!
//! The moves may be of any kind, as long as a cell has few states. The players may differ.

mod board;
mod diagram;
mod search;
mod worth;

use std::sync::Arc;

use mexer_lang::{Budget, Exhausted, Fuel, Rules, Value};

use crate::ground::{Layout, Listed, Move, Role, list_moves};
use crate::net::Net;
use crate::stop::{Meter, Result, Stop, require};
use board::Board;
use search::Search;
use worth::Worth;

/// This is a last resort, so it must give up soon where it is of no use. The moves must be listed
/// with this, and the graph found with as much.
const PREPARING: Fuel = Fuel::millis(1_000);
const MOST_CELLS: usize = 20_000;

type Moves = Arc<[Move]>;

#[derive(Default)]
pub struct Regions {
    /// The variable that says who is to move, if the players differ.
    turn: Option<usize>,
    /// Their moves, for the constants and the lengths of the last position.
    players: Option<(Layout, [Moves; 2])>,
    /// With the moves of the first player, which tell whether it is for a position's layout.
    search: Option<(Moves, Search)>,
    /// The fewest cells on which it has given up for the work that they took.
    too_many: Option<usize>,
}

impl Regions {
    /// `None` unless the last to move wins, and at most one number changes beside the cells.
    pub fn new(rules: &Rules, roles: &[Role]) -> Option<Self> {
        let mut places = (0..roles.len()).filter(|&i| roles[i] == Role::Place);
        let turn = places.next();
        let is_normal = rules.endings.is_empty() && !rules.misere && !rules.is_scoring();
        (is_normal && places.next().is_none() && rules.passing.is_none())
            .then(|| Self { turn, ..Self::default() })
    }

    /// Where the players are alike. If the budget ends, a later call goes on from what is settled.
    pub fn grundy(&mut self, net: &Net, contents: &[i64], meter: &mut Meter) -> Result<u32> {
        Ok(self.worth(std::slice::from_ref(&net.moves), contents, meter)?.nimber)
    }

    /// Whether it has settled a position with the same graph.
    pub fn has_served(&self, net: &Net, contents: &[i64]) -> bool {
        let last = self.search.as_ref().filter(|own| Arc::ptr_eq(&own.0, &net.moves));
        last.is_some_and(|own| own.1.has_served(contents))
    }

    /// For the player to move, if each move hands the turn from 0 to 1, or back.
    pub fn is_lost(
        &mut self,
        rules: &Rules,
        roles: &[Role],
        position: &[Value],
        meter: &mut Meter,
    ) -> Result<bool> {
        let player = self.turn.and_then(|turn| position[turn].as_i64());
        require(matches!(player, Some(0 | 1)))?;
        let known = match self.players.take().filter(|own| own.0.fits(position)) {
            Some(known) => known,
            None => {
                let mut layout = Layout::new(roles, position, meter)?;
                let moves = self.prepared(layout.count(), meter, |budget| {
                    moves_of_players(rules, &mut layout, budget)
                })?;
                (layout, moves)
            }
        };
        let (layout, moves) = self.players.insert(known);
        let (contents, moves) = (layout.contents(position, meter)?, moves.clone());
        let value = self.worth(&moves, &contents, meter)?;
        Ok(if player == Some(0) { value } else { value.negated() }.is_lost())
    }

    fn worth(&mut self, players: &[Moves], contents: &[i64], meter: &mut Meter) -> Result<Worth> {
        let last = self.search.take().filter(|own| Arc::ptr_eq(&own.0, &players[0]));
        let search = match last.and_then(|own| own.1.at(contents)) {
            Some(known) => known,
            None => {
                let board = self.prepared(contents.len(), meter, |budget| {
                    Board::new(players, contents, &mut Meter::new(budget))
                })?;
                Search::new(board, players.len() > 1).at(contents).ok_or(Stop::Unsuited)?
            }
        };
        let (_, search) = self.search.insert((players[0].clone(), search));
        let value = search.whole(meter);
        if value.is_err() && search.is_crowded() {
            (self.search, self.too_many) = (None, Some(contents.len()));
        }
        value
    }

    /// Does `work` for so many cells, unless that takes too long or has done so.
    fn prepared<T>(
        &mut self,
        cells: usize,
        meter: &Meter,
        work: impl FnOnce(&Budget) -> Result<T>,
    ) -> Result<T> {
        require(cells <= MOST_CELLS && self.too_many.is_none_or(|own| cells < own))?;
        let part = meter.budget.limited(PREPARING);
        match work(&part) {
            Err(Stop::Exhausted(Exhausted::Fuel)) if part.spent() > PREPARING => {
                self.too_many = Some(cells);
                Err(Stop::Unsuited)
            }
            result => result,
        }
    }
}

fn moves_of_players(rules: &Rules, layout: &mut Layout, budget: &Budget) -> Result<[Moves; 2]> {
    let turns = [0, 1].map(|own| [Value::int(own)]);
    let is_of_use = |own: &Move| own.amount.is_none() && turns.iter().any(|turn| own.place == turn);
    let [mut first, mut second] = [Listed::default(), Listed::default()];
    let places = &mut [(&turns[0][..], &mut first), (&turns[1][..], &mut second)];
    list_moves(rules, layout, places, is_of_use, budget)?;
    let all = [first.moves, second.moves];
    require((0..2).all(|i| all[i].iter().all(|own| own.place == turns[1 - i])))?;
    Ok(all.map(Moves::from))
}
