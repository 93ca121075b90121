//! Pictures of tables.
//!
//! A table becomes a [`Chart`] of cells, which is printed as text, or laid out as a [`Scene`] of
//! plain shapes that the PNG and SVG writers draw. All of it is linear in the table and the pixels.

mod axis;
mod chart;
mod layout;
mod palette;
mod png;
mod scene;
mod svg;
mod text;

pub use chart::Chart;
use chart::MOST_SLICES;
use mexer_lang::{Kind, Rules};
use mexer_table::Request;
pub(crate) use palette::Palette;
pub use scene::Scene;

use crate::origin;
use mexer_solve::Error;

/// The most cells along one side of a map.
const LONGEST_SIDE: usize = 4096;
/// The most values of a single variable.
const LONGEST_SEQUENCE: usize = 10_000_000;
/// About how many texts a picture holds, unless the user gives their length.
const USUAL_TEXTS: usize = 20_000;

/// A size that shows the pattern of most games, and fits a page or else a terminal.
fn usual_size(rules: &Rules, in_terminal: bool) -> usize {
    match (rules.all_ints(), rules.variables.len(), in_terminal) {
        (true, 1, _) => 200,
        (true, 2, false) => 64,
        (true, 2, true) => 24,
        (true, 3, false) => 16,
        (true, 3, true) | (true, 4, false) => 8,
        (false, 1, _) => 8,
        _ => 4,
    }
}

/// A length of lists and texts that keeps the table small.
fn usual_length(rules: &Rules, in_terminal: bool) -> usize {
    let mut letters = rules.variables.iter().map(|variable| match &variable.kind {
        Kind::Int => Some(1),
        Kind::Text(Some(letters)) => Some(letters.len().max(2)),
        _ => None,
    });
    let most = if in_terminal { 64 } else { USUAL_TEXTS };
    match letters.try_fold(1, |all: usize, letters| Some(all.saturating_mul(letters?))) {
        Some(letters @ 2..) => (most.ilog(letters) as usize).clamp(2, 8),
        _ => 3,
    }
}

/// The table to draw. The variables that only choose a slice are kept small enough for all the
/// slices to fit. What is not given suits the game, and a page or else a terminal.
pub fn request(
    rules: &Rules,
    given_size: Option<usize>,
    length: Option<usize>,
    outcomes: bool,
    in_terminal: bool,
) -> Result<Request, Error> {
    let size = given_size.unwrap_or_else(|| usual_size(rules, in_terminal));
    let length = length.unwrap_or_else(|| usual_length(rules, in_terminal));
    let count = rules.variables.len();
    let most = if count == 1 && rules.all_ints() { LONGEST_SEQUENCE } else { LONGEST_SIDE };
    if !(1..=most).contains(&size) {
        return Err(Error::invalid(format!("the size of this picture must be from 1 to {most}")));
    }
    let leading = if rules.all_ints() { count.saturating_sub(2) } else { 0 };
    let cells = |side: usize| side.saturating_pow(leading as u32);
    let room = MOST_SLICES.min((LONGEST_SIDE / size).saturating_pow(2));
    let side = (2..=size).take_while(|&side| cells(side) <= room).last().unwrap_or(size.min(2));
    // Where a `where` ties the variables together, small leading values may leave no position.
    let side = if rules.position_where.is_some() && cells(size) <= 4096 { size } else { side };
    let least = origin::least(rules).into_iter().take(leading);
    let sizes = least.map(|least| least.saturating_add(side).min(size)).collect();
    let request = Request { sizes, length, outcomes, ..Request::new(size) };
    Ok(if given_size.is_some() { request } else { origin::follow(rules, request) })
}
