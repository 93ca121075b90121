//! Prints a chart as a grid of letters, which says the same with or without colour.

use std::io::{self, Write};

use mexer_lang::Outcome;
use mexer_table::Entry;

use super::chart::{Chart, Panel};
use super::layout::round_step;
use super::palette::{Color, Palette};

impl Chart {
    /// Writes the chart for a terminal; with `color`, in ANSI colours.
    pub fn write_text(&self, out: &mut dyn Write, color: bool) -> io::Result<()> {
        writeln!(out, "{}: {}", self.title, self.caption)?;
        let legend = match self.palette {
            Palette::Values { .. } | Palette::Dots => "0 = the player to move loses",
            Palette::Outcomes { draws: false } => "# = the player to move loses, . = wins",
            Palette::Outcomes { draws: true } => {
                "# = the player to move loses, . = wins, D = draws"
            }
        };
        writeln!(out, "{legend}")?;
        self.panels.iter().try_for_each(|panel| self.write_panel(out, panel, color))
    }

    fn write_panel(&self, out: &mut dyn Write, panel: &Panel, color: bool) -> io::Result<()> {
        let Panel { title, across, up, .. } = panel;
        let digits = match self.palette {
            Palette::Values { largest } => largest.to_string().len(),
            _ => 1,
        };
        // Rows without labels are long, and need no room for them.
        let width = if across.step == 0 && digits == 1 { 1 } else { digits + 1 };
        let margin = ((up.cells - 1) * up.step).to_string().len().max(up.name.chars().count());
        writeln!(out, "\n{}", format!("{:>margin$}  {title}", up.name).trim_end())?;
        for row in (0..up.cells).rev() {
            let label = if up.step == 0 { String::new() } else { (row * up.step).to_string() };
            let cells =
                (0..across.cells).map(|column| self.cell(panel.at(column, row), width, color));
            writeln!(out, "{label:>margin$} |{}", cells.collect::<String>().trim_end())?;
        }
        writeln!(out, "{:margin$} +{} {}", "", "-".repeat(width * across.cells), across.name)?;
        if across.step > 0 {
            let stride = round_step((across.cells.to_string().len() + 1).div_ceil(width));
            let label = |column: usize| {
                format!("{column:>0$}", if column == 0 { width } else { width * stride })
            };
            let labels: String = (0..across.cells).step_by(stride).map(label).collect();
            writeln!(out, "{:margin$}  {labels}", "")?;
        }
        Ok(())
    }

    fn cell(&self, entry: Option<Entry>, width: usize, color: bool) -> String {
        let Some(entry) = entry else { return " ".repeat(width) };
        let text = match (entry.grundy, entry.outcome) {
            (Some(value), _) => value.to_string(),
            (None, Outcome::Lose) => "#".into(),
            (None, Outcome::Win) => ".".into(),
            (None, Outcome::Draw) => "D".into(),
        };
        if !color {
            return format!("{text:>width$}");
        }
        let paper = self.palette.color(entry);
        format!("\x1b[48;5;{};38;5;{}m{text:>width$}\x1b[0m", ansi(paper), ansi(paper.contrast()))
    }
}

/// The nearest of the 216 colours that every common terminal shows alike.
fn ansi(color: Color) -> u8 {
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    16 + color.0.into_iter().fold(0, |code, channel| 6 * code + level(channel))
}
