//! A walker that steps along undirected edges, and never to where it has been.
//!
//! The player to move loses exactly if some largest matching of the free places leaves the walker's
//! out (Fraenkel, Scheinerman and Ullman). The other player then always follows that matching.

use mexer_lang::{Fuel, Value};
use rustc_hash::FxHashMap;

use crate::ground::{Grounder, Move};
use crate::matching::avoidable;
use crate::stop::{Meter, Result, Stop, require};
use crate::term::{Cell, Term};

const STEP: Fuel = Fuel(300);

/// A move that is available until the cell that guards its target is written.
struct Step {
    from: usize,
    to: usize,
    guard: Term,
    writes: Vec<(Cell, i64)>,
}

/// Whether the player to move loses: at `start`, and at other places for which the same search
/// holds. `position` gives the contents of the cells.
pub fn losing(
    grounder: &mut Grounder,
    position: &[Value],
    start: &[Value],
    meter: &mut Meter,
) -> Result<Vec<(Vec<Value>, bool)>> {
    let (places, steps) = explore(grounder, position, start, meter)?;
    // Each place that can be entered has a cell of its own.
    let (mut cell_of, mut place_of) = (vec![None; places.len()], FxHashMap::default());
    for step in &steps {
        // A first move may put the walker anywhere.
        let [cell] = step.guard.cells()[..] else { continue };
        let known = place_of.entry(cell).or_insert((step.to, &step.guard));
        require(*known == (step.to, &step.guard) && *cell_of[step.to].get_or_insert(cell) == cell)?;
    }
    let (mut marks_on_leaving, mut marks_on_entering) = (true, cell_of[0].is_none());
    let mut neighbours = vec![Vec::new(); places.len()];
    for &Step { from, to, ref guard, ref writes } in &steps {
        let mut marked = Vec::new();
        for (cell, new) in writes {
            let Some(&(place, guard)) = place_of.get(cell) else { continue };
            require([from, to].contains(&place) && guard.value(&|_| *new) == Some(0))?;
            marked.push(place);
        }
        marks_on_leaving &= marked.contains(&from) || cell_of[from].is_none();
        marks_on_entering &= marked.contains(&to) || cell_of[to].is_none();
        let is_first = from == 0 && cell_of[0].is_none();
        require(from != to && (is_first || cell_of[from].is_some() && *guard != Term::TRUE))?;
        neighbours[from].push(to);
        neighbours[to].extend(cell_of[from].is_none().then_some(from));
    }
    require(marks_on_leaving || marks_on_entering)?;
    neighbours.iter_mut().for_each(|own| own.sort_unstable());
    require(steps.iter().all(|step| neighbours[step.to].binary_search(&step.from).is_ok()))?;
    // If the start can be entered like any place, the same graph serves them all.
    let count = if cell_of[0].is_some() { places.len() } else { 1 };
    Ok(places.into_iter().zip(avoidable(&neighbours, meter)?).take(count).collect())
}

/// The places that the walker could reach if it left no marks, from `start` on, and the steps there.
fn explore(
    grounder: &mut Grounder,
    position: &[Value],
    start: &[Value],
    meter: &mut Meter,
) -> Result<(Vec<Vec<Value>>, Vec<Step>)> {
    let mut contents = grounder.layout().contents(position, meter)?;
    let (mut places, mut steps) = (vec![start.to_vec()], Vec::new());
    let mut numbers = FxHashMap::from_iter([(start.to_vec(), 0)]);
    let (mut closed, mut from) = (Vec::new(), 0);
    while from < places.len() {
        let mut moves = Vec::new();
        grounder.moves(&places[from], &mut 0, |own| {
            require(own.amount.is_none() && own.guard.cells().len() <= 1).map(|()| moves.push(own))
        })?;
        require(!grounder.layout().is_listed)?;
        grounder.layout().read_new_members(position, &mut contents, meter)?;
        for Move { guard, writes, place, .. } in moves {
            meter.spend(STEP)?;
            if guard.value(&|cell| contents[cell]).ok_or(Stop::Unsuited)? == 0 {
                closed.push(guard);
                continue;
            }
            let to = *numbers.entry(place.clone()).or_insert(places.len());
            places.extend((to == places.len()).then_some(place));
            let writes = writes.iter().map(|(cell, new)| Some((*cell, new.as_const()?)));
            let writes = writes.collect::<Option<_>>().ok_or(Stop::Unsuited)?;
            steps.push(Step { from, to, guard, writes });
        }
        from += 1;
    }
    // No step may open a way that is closed.
    let mut written = FxHashMap::default();
    for &(cell, new) in steps.iter().flat_map(|step| &step.writes) {
        require(*written.entry(cell).or_insert(new) == new)?;
    }
    let at_last = |cell| written.get(&cell).copied().unwrap_or(contents[cell]);
    require(closed.iter().all(|guard| guard.value(&at_last) == Some(0)))?;
    Ok((places, steps))
}
