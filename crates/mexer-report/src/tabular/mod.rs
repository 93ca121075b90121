//! Tables as text, for people and for other programs.

mod grid;

use std::io::{self, Write};

pub use grid::{legend, write_grid};
use mexer_lang::{Outcome, Rules, Value};
use mexer_table::{Entry, Table};
use serde_json::json;

use crate::json;
use mexer_solve::Error;

fn column(table: &Table) -> &'static str {
    if table.has_grundy() { "grundy" } else { "outcome" }
}

fn cell(table: &Table, entry: Entry) -> String {
    match entry.grundy {
        Some(value) if table.has_grundy() => value.to_string(),
        _ => entry.outcome.to_string(),
    }
}

/// A header, then a row for each position in ascending order.
pub fn write_csv(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    rules.variables.iter().try_for_each(|variable| write!(out, "{},", variable.name))?;
    writeln!(out, "{}", column(table))?;
    for (position, entry) in table.iter() {
        for value in position.iter() {
            let text = match value {
                Value::Text(text) => text.to_string(),
                _ => value.to_string().replace(' ', ""),
            };
            if text.contains([',', '"']) {
                write!(out, "\"{}\",", text.replace('"', "\"\""))?;
            } else {
                write!(out, "{text},")?;
            }
        }
        writeln!(out, "{}", cell(table, entry))?;
    }
    Ok(())
}

/// One object, with a line for each position.
pub fn write_json(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    let names: Vec<&str> = rules.variables.iter().map(|variable| &*variable.name).collect();
    write!(out, "{{\"status\":\"computed\",\"variables\":{},\"positions\":[", json!(names))?;
    for (i, (position, entry)) in table.iter().enumerate() {
        let row = json!({
            "at": json::position(rules, &position),
            "outcome": entry.outcome.to_string(),
            "grundy": entry.grundy.filter(|_| table.has_grundy()).map(|value| value.to_string()),
        });
        write!(out, "{}\n{row}", if i == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]}}")
}

/// Fails unless the game's table is a sequence, or an array that antidiagonals make one.
pub fn require_sequence(rules: &Rules) -> Result<(), Error> {
    if rules.all_ints() && rules.variables.len() <= 2 {
        return Ok(());
    }
    Err(Error::invalid("a b-file needs one or two integer variables")
        .hint("fix params with `--set`, or use `--format csv`"))
}

/// An OEIS b-file. Two variables are read by whole antidiagonals. Indices are consecutive, so
/// values that are not positions are passed over.
pub fn write_bfile(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    if !table.has_grundy() {
        writeln!(out, "# 0 = losing, 1 = winning, 2 = drawn")?;
    }
    let size = table.sizes().iter().copied().min().unwrap_or(0);
    let (first, entries): (usize, Box<dyn Iterator<Item = Entry>>) = if table.sizes().len() == 1 {
        let first = (0..size).find(|&n| table.at(&[n]).is_some()).unwrap_or(0);
        (first, Box::new((0..size).filter_map(|n| table.at(&[n]))))
    } else {
        (
            0,
            Box::new(
                (0..size).flat_map(|sum| (0..=sum).filter_map(move |x| table.at(&[x, sum - x]))),
            ),
        )
    };
    for (index, entry) in (first..).zip(entries) {
        let term = match (entry.grundy, entry.outcome) {
            (Some(value), _) if table.has_grundy() => value.0,
            (_, Outcome::Lose) => 0,
            (_, Outcome::Win) => 1,
            (_, Outcome::Draw) => 2,
        };
        writeln!(out, "{index} {term}")?;
    }
    Ok(())
}
