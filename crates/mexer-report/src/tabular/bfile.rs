//! A table as a sequence for the OEIS.

use std::io::{self, Write};

use mexer_lang::{Budget, EvalError, Evaluator, Outcome, Position, Rules};
use mexer_solve::Error;
use mexer_table::Table;

use crate::origin;

/// A row is taken to end where this many numbers in a row give no position.
const GAP: u64 = 64;
/// A row is taken to be endless if it has a position this far out.
const FAR: u64 = 1 << 40;
/// How many positions a comment names.
const EXAMPLES: usize = 6;

/// Fails unless the game's table is a sequence, or an array that can be read as one.
pub fn require_sequence(rules: &Rules) -> Result<(), Error> {
    if rules.all_ints() && (1..=2).contains(&rules.variables.len()) {
        return Ok(());
    }
    Err(Error::invalid("a b-file needs one or two integer variables")
        .hint("fix params with `--set`, or use `--format csv`"))
}

/// The order in which positions become terms. Only whole rows and antidiagonals are read, so that
/// a larger table continues the sequence.
enum Order {
    Ascending,
    /// So many rows, one for each value of the variable `outer`.
    Rows {
        outer: usize,
        count: usize,
    },
    /// The antidiagonals whose sums are below this.
    Antidiagonals(usize),
}

/// The positions of a table of one or two integers, in one line.
pub struct Sequence<'a> {
    rules: &'a Rules,
    table: &'a Table,
    order: Order,
}

impl<'a> Sequence<'a> {
    /// Reads a triangle by rows, and any other array by antidiagonals.
    pub fn new(rules: &'a Rules, table: &'a Table, budget: &Budget) -> Result<Self, Error> {
        require_sequence(rules)?;
        let &[first, second] = table.sizes() else {
            return Ok(Self { rules, table, order: Order::Ascending });
        };
        let mut evaluator = Evaluator::new(rules, budget);
        for outer in [0, 1] {
            let mut goes_on = |row: usize, from: u64| {
                for column in from..from + GAP {
                    let mut numbers = [column; 2];
                    numbers[outer] = row as u64;
                    match evaluator.position(Position::of_ints(numbers).to_vec()) {
                        Ok(Err(_)) => {}
                        Err(EvalError::Exhausted(reason)) => return Err(reason),
                        _ => return Ok(true),
                    }
                }
                Ok(false)
            };
            let (rows, columns) = (table.sizes()[outer], table.sizes()[1 - outer] as u64);
            let mut first_row_past = |from| {
                let mut found = (0..rows).map(|row| Ok(goes_on(row, from)?.then_some(row)));
                found.find_map(Result::<_, Error>::transpose).transpose()
            };
            if first_row_past(FAR)?.is_none() {
                let count = first_row_past(columns)?.unwrap_or(rows);
                return Ok(Self { rules, table, order: Order::Rows { outer, count } });
            }
        }
        let least = origin::least(rules);
        let sums = first.saturating_add(least[1]).min(second.saturating_add(least[0]));
        let sums = if table.is_empty() { 0 } else { sums };
        Ok(Self { rules, table, order: Order::Antidiagonals(sums) })
    }

    /// The numbers of each position, of which a single variable uses the first.
    fn points(&self) -> impl Iterator<Item = [usize; 2]> {
        let sizes = self.table.sizes();
        let all: Box<dyn Iterator<Item = [usize; 2]>> = match self.order {
            Order::Ascending => Box::new((0..sizes[0]).map(|n| [n, 0])),
            Order::Rows { outer, count } => Box::new((0..count).flat_map(move |row| {
                (0..sizes[1 - outer]).map(move |i| if outer == 0 { [row, i] } else { [i, row] })
            })),
            Order::Antidiagonals(sums) => {
                Box::new((0..sums).flat_map(|sum| (0..=sum).map(move |x| [x, sum - x])))
            }
        };
        all.filter(|point| self.table.at(&point[..sizes.len()]).is_some())
    }

    /// Writes an OEIS b-file, whose comments say what the terms are and what the index counts.
    pub fn write_bfile(&self, out: &mut dyn Write) -> io::Result<()> {
        let first = match self.order {
            Order::Ascending => self.points().next().map_or(0, |point| point[0]),
            _ => 0,
        };
        match self.table.has_grundy() {
            true => writeln!(out, "# The terms are Grundy values.")?,
            false => writeln!(out, "# 0 = losing, 1 = winning, 2 = drawn")?,
        }
        writeln!(out, "# {}", self.explain_index(first))?;
        let entries = self.points().filter_map(|at| self.table.at(&at[..self.table.sizes().len()]));
        for (index, entry) in (first..).zip(entries) {
            let term = match (entry.grundy, entry.outcome) {
                (Some(value), _) if self.table.has_grundy() => value.0,
                (_, Outcome::Lose) => 0,
                (_, Outcome::Win) => 1,
                (_, Outcome::Draw) => 2,
            };
            writeln!(out, "{index} {term}")?;
        }
        Ok(())
    }

    fn explain_index(&self, first: usize) -> String {
        let name = |variable: usize| &self.rules.variables[variable].name;
        let order = match self.order {
            Order::Ascending if (first..).zip(self.points()).all(|(n, point)| point[0] == n) => {
                return format!("The index is {}.", name(0));
            }
            Order::Ascending => format!("in ascending order, and is not {} itself", name(0)),
            Order::Rows { outer, .. } => format!("read by rows, one for each {}", name(outer)),
            Order::Antidiagonals(_) => "read by antidiagonals".into(),
        };
        let example = |(index, point): (usize, [usize; 2])| {
            let position = Position::of_ints(point[..self.table.sizes().len()].iter().copied());
            format!("\n# index {index}: {}", self.rules.describe(&position))
        };
        let examples: String = (first..).zip(self.points()).take(EXAMPLES).map(example).collect();
        match examples.is_empty() {
            true => format!("The positions are {order}. A larger size is needed for a whole one."),
            false => format!("The index counts the positions, {order}.{examples}"),
        }
    }
}
