//! What a picture shows, apart from how it is drawn.

use std::collections::BTreeMap;
use std::ops::Range;

use mexer_lang::{Kind, Rules, Value};
use mexer_table::{Entry, Table};

use super::axis::{Axis, round_step};
use super::palette::Palette;
use crate::origin;
use mexer_solve::Error;

/// The most maps in one picture.
pub(super) const MOST_SLICES: usize = 64;
/// How many outcomes of a single variable share a row, at least.
const LEAST_ROW: usize = 20;
/// The most cells in a row of texts.
const WIDEST_TEXTS: usize = 1024;

/// The entries of a table, arranged in maps.
pub struct Chart {
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) palette: Palette,
    pub(super) panels: Vec<Panel>,
    /// Whether it shows one integer variable, whose values run along the rows of its only panel.
    pub(super) is_sequence: bool,
}

/// One map.
pub(super) struct Panel {
    /// The values that all its cells share.
    pub title: String,
    pub across: Axis,
    pub up: Axis,
    /// Row by row from the bottom; `None` where there is no position.
    pub cells: Vec<Option<Entry>>,
}

impl Panel {
    fn empty(title: String, across: Axis, up: Axis) -> Self {
        Self { title, cells: vec![None; across.cells * up.cells], across, up }
    }

    pub fn at(&self, column: usize, row: usize) -> Option<Entry> {
        self.cells[row * self.across.cells + column]
    }
}

impl Chart {
    /// Arranges a table of `rules`. Fails if it is empty.
    pub fn new(rules: &Rules, table: &Table) -> Result<Self, Error> {
        if table.is_empty() {
            return Err(Error::invalid(origin::why_empty(rules)));
        }
        let is_sequence = rules.all_ints() && rules.variables.len() == 1;
        let has_text = rules.variables.iter().any(|v| matches!(v.kind, Kind::Text(_)));
        let (panels, note) = match (is_sequence, has_text) {
            (true, _) => (vec![sequence(rules, table)], String::new()),
            (_, true) => by_length(table),
            _ => slices(rules, table),
        };
        let shown = if table.has_grundy() { "Grundy values" } else { "Outcomes" };
        let fixed = rules.fixed.iter().map(|(name, value)| format!(", {name} = {value}"));
        Ok(Self {
            title: crate::markup::title(rules),
            caption: format!("{shown}{}{note}", fixed.collect::<String>()),
            palette: Palette::of(table.iter().map(|(_, entry)| entry)),
            panels,
            is_sequence,
        })
    }
}

fn coordinate(value: &Value) -> usize {
    value.as_int().and_then(|n| n.to_usize()).unwrap_or(0)
}

/// The values of one variable, wrapped into rows of a round length.
fn sequence(rules: &Rules, table: &Table) -> Panel {
    let (name, span) = (&rules.variables[0].name, origin::spans(table).remove(0));
    let width = round_step(span.len().isqrt().max(LEAST_ROW)).min(span.end);
    let start = span.start - span.start % width;
    let cells = (span.end - start).div_ceil(width);
    let up = Axis { name: name.to_string(), cells, start, step: width };
    let mut panel =
        Panel::empty(String::new(), Axis::counting(format!("{name} % {width}"), 0..width), up);
    for (position, entry) in table.iter() {
        panel.cells[coordinate(&position[0]) - start] = Some(entry);
    }
    panel
}

/// A row for each total length, with its positions spread over the whole width in their order.
fn by_length(table: &Table) -> (Vec<Panel>, String) {
    let mut rows: Vec<Vec<Entry>> = Vec::new();
    for (position, entry) in table.iter() {
        let length: usize = position.iter().filter_map(Value::length).sum();
        rows.resize(rows.len().max(length + 1), Vec::new());
        rows[length].push(entry);
    }
    let most = rows.iter().map(Vec::len).max().unwrap_or(1);
    let width = most.min(WIDEST_TEXTS);
    let across = Axis::unlabelled("positions in dictionary order", width);
    let up = Axis::counting("length", 0..rows.len());
    let spread = |row: &Vec<Entry>| -> Vec<_> {
        (0..width).map(|column| row.get(column * row.len() / width).copied()).collect()
    };
    let cells = rows.iter().flat_map(spread).collect();
    let note =
        if most > width { format!("; {width} of each length at most") } else { String::new() };
    (vec![Panel { title: String::new(), across, up, cells }], note)
}

/// The numbers of a position, lists spelt out, with the index of each one's variable.
fn numbers(position: &[Value]) -> impl Iterator<Item = (usize, Option<usize>, usize)> {
    position.iter().enumerate().flat_map(|(variable, value)| {
        let items = value.as_list().unwrap_or(std::slice::from_ref(value)).iter().enumerate();
        items.map(move |(i, item)| (variable, value.length().map(|_| i), coordinate(item)))
    })
}

/// A map of the last two numbers, for each choice of the lengths and of the numbers before them.
fn slices(rules: &Rules, table: &Table) -> (Vec<Panel>, String) {
    let mut panels: BTreeMap<Vec<usize>, Panel> = BTreeMap::new();
    let (mut key, mut cut, spans) = (Vec::new(), false, origin::spans(table));
    for (position, entry) in table.iter() {
        key.clear();
        key.extend(position.iter().filter_map(Value::length));
        let lengths = key.len();
        key.extend(numbers(&position).map(|(.., number)| number));
        let row = if key.len() >= lengths + 2 { key.pop() } else { None };
        let column = if key.len() > lengths { key.pop() } else { None };
        if !panels.contains_key(&key) {
            if panels.len() == MOST_SLICES {
                cut = true;
                if panels.last_key_value().is_some_and(|(last, _)| *last < key) {
                    continue;
                }
                panels.pop_last();
            }
            panels.insert(key.clone(), slice_of(rules, &spans, &position));
        }
        if let Some(panel) = panels.get_mut(&key) {
            let row = row.map_or(0, |row| row - panel.up.start);
            let column = column.map_or(0, |column| column - panel.across.start);
            panel.cells[row * panel.across.cells + column] = Some(entry);
        }
    }
    let note = if cut { format!("; the first {MOST_SLICES} slices") } else { String::new() };
    (panels.into_values().collect(), note)
}

/// The empty map that this position belongs in.
fn slice_of(rules: &Rules, spans: &[Range<usize>], position: &[Value]) -> Panel {
    let name = |variable: usize, index: Option<usize>| match index {
        Some(index) => format!("{}[{index}]", rules.variables[variable].name),
        None => rules.variables[variable].name.to_string(),
    };
    let all: Vec<_> = numbers(position).collect();
    let (fixed, free) = all.split_at(all.len().saturating_sub(2));
    let axis = |i: usize| match free.get(i) {
        Some(&(variable, index, _)) => {
            Axis::counting(name(variable, index), spans[variable].clone())
        }
        None => Axis::unlabelled("", 1),
    };
    let lengths = rules.variables.iter().zip(position);
    let lengths =
        lengths.filter_map(|(v, value)| Some(format!("len({})={}", v.name, value.length()?)));
    let fixed = fixed.iter().map(|&(variable, index, n)| format!("{}={n}", name(variable, index)));
    Panel::empty(lengths.chain(fixed).collect::<Vec<_>>().join(" "), axis(0), axis(1))
}
