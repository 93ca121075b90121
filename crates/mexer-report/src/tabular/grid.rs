//! A table laid out for people.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::Style;
use mexer_lang::{Outcome, Rules, Value};
use mexer_table::{Entry, Table};

use crate::origin;

/// How many values of a single variable share a line.
const ROW_LENGTH: usize = 20;

/// What the cells of a grid mean.
pub fn legend(table: &Table) -> &'static str {
    if table.has_values() {
        "Values (the lead of the player to move)"
    } else if table.has_grundy() {
        "Grundy values (0 = the player to move loses)"
    } else {
        "Outcomes for the player to move (L = loses, . = wins, D = draw)"
    }
}

/// Writes integer games as grids of their last two variables, and others a position a line.
/// As in a plot, the first of the two runs across. With `color`, losing positions stand out.
pub fn write_grid(
    out: &mut dyn Write,
    rules: &Rules,
    table: &Table,
    color: bool,
) -> io::Result<()> {
    if table.has_values() {
        return write_values(out, rules, table);
    }
    let largest =
        table.iter().filter_map(|(_, entry)| entry.grundy).max().filter(|_| table.has_grundy());
    let spans = origin::spans(table);
    let labels = match &spans[..] {
        [.., across, _] if rules.all_ints() => across.end,
        _ => ROW_LENGTH,
    };
    let width =
        largest.map_or(0, |value| value.0 as usize).max(labels.saturating_sub(1)).to_string().len();
    let mut grid = Grid { out, rules, table, spans: &spans, width, color };
    match &spans[..] {
        _ if !rules.all_ints() || rules.passing.is_some() => grid.lines(),
        [span] => grid.sequence(span),
        _ => grid.slices(&mut Vec::new()),
    }
}

fn write_values(out: &mut dyn Write, rules: &Rules, table: &Table) -> io::Result<()> {
    let value =
        |position: &[Value]| table.value(position).map(ToString::to_string).unwrap_or_default();
    let width = table.iter().map(|(position, _)| value(&position).len()).max().unwrap_or(0);
    table.iter().try_for_each(|(position, _)| {
        writeln!(out, " {:>width$}  {}", value(&position), rules.describe(&position))
    })
}

struct Grid<'a> {
    out: &'a mut dyn Write,
    rules: &'a Rules,
    table: &'a Table,
    /// The numbers that each variable takes.
    spans: &'a [Range<usize>],
    width: usize,
    color: bool,
}

impl Grid<'_> {
    fn cell(&self, entry: Option<Entry>) -> String {
        let text = match entry.map(|entry| (entry.grundy, entry.outcome)) {
            None => String::new(),
            Some((Some(value), _)) if self.table.has_grundy() => value.to_string(),
            Some((_, Outcome::Lose)) => "L".into(),
            Some((_, Outcome::Win)) => ".".into(),
            Some((_, Outcome::Draw)) => "D".into(),
        };
        let text = format!("{text:>0$}", self.width);
        let stands_out = self.color && entry.is_some_and(|entry| entry.outcome == Outcome::Lose);
        let style = if stands_out { Style::new().bold().invert() } else { Style::new() };
        format!(" {style}{text}{style:#}")
    }

    fn lines(&mut self) -> io::Result<()> {
        for (position, entry) in self.table.iter() {
            let cell = self.cell(Some(entry));
            writeln!(self.out, "{cell}  {}", self.rules.describe(&position))?;
        }
        Ok(())
    }

    fn sequence(&mut self, span: &Range<usize>) -> io::Result<()> {
        let corner = format!("{} +", self.rules.variables[0].name);
        let table = self.table;
        let rows: Vec<usize> =
            (span.start - span.start % ROW_LENGTH..span.end).step_by(ROW_LENGTH).collect();
        self.block(&corner, &rows, 0..span.end.min(ROW_LENGTH), &|row, column| {
            table.at(&[row + column])
        })
    }

    /// A grid for each value of the variables between `fixed` and the last two.
    fn slices(&mut self, fixed: &mut Vec<usize>) -> io::Result<()> {
        let table = self.table;
        let [columns, rows] = &self.spans[fixed.len()..] else {
            return self.spans[fixed.len()].clone().try_for_each(|value| {
                fixed.push(value);
                let written = self.slices(fixed);
                fixed.pop();
                written
            });
        };
        let entry = |row, column| table.at(&[&fixed[..], &[column, row]].concat());
        let rows: Vec<usize> = rows
            .clone()
            .filter(|&row| columns.clone().any(|column| entry(row, column).is_some()))
            .collect();
        if rows.is_empty() {
            return Ok(());
        }
        if !fixed.is_empty() {
            let values: Vec<Value> = fixed.iter().copied().map(Value::int).collect();
            writeln!(self.out, "\n{}", self.rules.describe(&values))?;
        }
        let names = &self.rules.variables[fixed.len()..];
        self.block(&format!("{}\\{}", names[1].name, names[0].name), &rows, columns.clone(), &entry)
    }

    fn block(
        &mut self,
        corner: &str,
        rows: &[usize],
        columns: Range<usize>,
        entry: &dyn Fn(usize, usize) -> Option<Entry>,
    ) -> io::Result<()> {
        let margin = corner.chars().count().max(rows.last().map_or(0, |row| row.to_string().len()));
        let labels: String =
            columns.clone().map(|column| format!(" {column:>0$}", self.width)).collect();
        writeln!(self.out, "{corner:>margin$} |{labels}")?;
        writeln!(self.out, "{}+{}", "-".repeat(margin + 1), "-".repeat(labels.len()))?;
        for &row in rows {
            let cells: String =
                columns.clone().map(|column| self.cell(entry(row, column))).collect();
            writeln!(self.out, "{row:>margin$} |{}", cells.trim_end())?;
        }
        Ok(())
    }
}
