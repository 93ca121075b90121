//! Tables as text, for people and for other programs.

mod bfile;
mod grid;

use std::io::{self, Write};

pub use bfile::{Sequence, require_sequence};
pub use grid::{legend, write_grid};
use mexer_lang::{Rules, Value};
use mexer_table::{Entry, Table};
use serde::Serialize;
use serde_json::json;

use crate::json;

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

#[derive(Serialize)]
struct Row {
    at: serde_json::Value,
    outcome: String,
    grundy: Option<String>,
}

/// One object, with a line for each position.
pub fn write_json(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    let names: Vec<&str> = rules.variables.iter().map(|variable| &*variable.name).collect();
    write!(out, "{{\"status\":\"computed\",\"variables\":{},\"positions\":[", json!(names))?;
    for (i, (position, entry)) in table.iter().enumerate() {
        let row = Row {
            at: json::position(rules, &position),
            outcome: entry.outcome.to_string(),
            grundy: entry.grundy.filter(|_| table.has_grundy()).map(|value| value.to_string()),
        };
        writeln!(out, "{}", if i == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &row)?;
    }
    writeln!(out, "\n]}}")
}
