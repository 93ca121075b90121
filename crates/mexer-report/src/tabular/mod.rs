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
    match (table.has_values(), table.has_grundy()) {
        (true, _) => "value",
        (_, true) => "grundy",
        _ => "outcome",
    }
}

/// The names of the columns for a position.
fn names(rules: &Rules) -> Vec<&str> {
    let shown = rules.variables.iter().enumerate().filter(|(i, _)| rules.passing != Some(*i));
    shown.map(|(_, variable)| &*variable.name).collect()
}

fn cell(table: &Table, position: &[Value], entry: Entry) -> String {
    match (table.value(position), entry.grundy) {
        (Some(value), _) => value.to_string(),
        (_, Some(value)) if table.has_grundy() => value.to_string(),
        _ => entry.outcome.to_string(),
    }
}

/// A header, then a row for each position in ascending order.
pub fn write_csv(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    names(rules).iter().try_for_each(|name| write!(out, "{name},"))?;
    writeln!(out, "{}", column(table))?;
    for (position, entry) in table.iter() {
        for (_, value) in rules.visible(&position, 0) {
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
        writeln!(out, "{}", cell(table, &position, entry))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Row {
    at: serde_json::Value,
    outcome: String,
    grundy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

/// One object, with a line for each position.
pub fn write_json(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    let names = names(rules);
    write!(out, "{{\"status\":\"computed\",\"variables\":{},\"positions\":[", json!(names))?;
    for (i, (position, entry)) in table.iter().enumerate() {
        let row = Row {
            at: json::position(rules, &position),
            outcome: entry.outcome.to_string(),
            grundy: entry.grundy.filter(|_| table.has_grundy()).map(|value| value.to_string()),
            value: table.value(&position).map(ToString::to_string),
        };
        writeln!(out, "{}", if i == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &row)?;
    }
    writeln!(out, "\n]}}")
}
