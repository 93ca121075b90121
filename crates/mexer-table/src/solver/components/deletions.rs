//! Lists the moves of a game on rows, as sets of rows.

use mexer_lang::{Budget, Domain, Evaluator, Expr, Fuel, Rules, Value};

use super::rows::{Rows, between, members};
use super::shape::{Cut, Loop, Move, Selection, Shape, Step};
use crate::meter::Meter;

/// A position with more choices and conditions than this is left to plain search.
const MOST_STEPS: u64 = 1 << 20;
/// The work of binding a local, or of starting the evaluator on a condition.
const STEP: Fuel = Fuel(80);

/// A move that can be made as long as some rows are left, and that deletes at least one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deletion {
    pub(super) needs: Rows,
    pub(super) deletes: Rows,
}

/// The moves of all the positions that `position` leads to. `None` unless they are deletions and
/// nothing else ends or limits play, or if the rules fail or the budget ends.
pub(super) fn list(rules: &Rules, position: &[Value], budget: &Budget) -> Option<Vec<Deletion>> {
    let shape = Shape::of(rules)?;
    let count = position[*shape.columns.first()?].length()?;
    let is_table = shape.columns.iter().all(|&column| position[column].length() == Some(count));
    (is_table && count <= Rows::BITS as usize).then_some(())?;
    let shortened = |length| {
        let mut values = position.to_vec();
        for &column in &shape.columns {
            values[column] = Value::List(position[column].as_list()?[..length].into());
        }
        Some(values)
    };
    let mut lister = Lister {
        evaluator: Evaluator::new(rules, budget),
        meter: Meter::limited(budget, STEP, MOST_STEPS),
        position,
        count,
        by_length: (0..=count).map(shortened).collect::<Option<_>>()?,
        locals: Vec::new(),
        picked: Vec::new(),
        found: Vec::new(),
    };
    lister.evaluator.allow_steps(16 * MOST_STEPS);
    shape.moves.iter().try_for_each(|rule| lister.run(rule, &rule.steps, 0))?;
    let fewest = lister.found.iter().map(|found| found.needs.count_ones() as usize).min();
    for demand in &shape.demands {
        (lister.least_length(demand, true)? == 0).then_some(())?;
    }
    // An ending changes nothing where it only says that a player without a move loses.
    for ending in &shape.endings {
        (lister.least_length(ending, false)? <= fewest.unwrap_or(usize::MAX)).then_some(())?;
    }
    lister.found.sort_unstable();
    lister.found.dedup();
    Some(lister.found)
}

struct Lister<'a> {
    evaluator: Evaluator<'a>,
    meter: Meter,
    position: &'a [Value],
    count: usize,
    /// For each number of rows, the position with only its first rows.
    by_length: Vec<Vec<Value>>,
    locals: Vec<Value>,
    /// For each local, its row if it has one.
    picked: Vec<Option<usize>>,
    found: Vec<Deletion>,
}

impl Lister<'_> {
    /// Runs the rest of a move, whose conditions so far need `least` rows to be left.
    fn run(&mut self, rule: &Move, steps: &[Step], least: usize) -> Option<()> {
        let Some((step, rest)) = steps.split_first() else { return self.finish(rule, least) };
        match step {
            Step::Test(test) if self.holds(test)? => self.run(rule, rest, least),
            Step::Test(_) => Some(()),
            Step::Length(test) => {
                let least = least.max(self.least_length(test, true)?);
                self.run(rule, rest, least)
            }
            Step::Pick(rows) => members(self.range(rows)?)
                .try_for_each(|row| self.at_row(rows, row, |own| own.run(rule, rest, least))),
            Step::Choose(domain) => (self.values(domain)?.into_iter())
                .try_for_each(|value| self.bind(value, None, |own| own.run(rule, rest, least))),
        }
    }

    fn finish(&mut self, rule: &Move, least: usize) -> Option<()> {
        let (first, others) = rule.keeps.split_first()?;
        let kept = self.select(first)?;
        others.iter().try_for_each(|other| (self.select(other)? == kept).then_some(()))?;
        let (needs, deletes) = (self.needs(), between(0, self.count) & !kept);
        // A move that spares all the rows that it needs can be made for ever.
        (needs & deletes != 0 && least <= needs.count_ones() as usize)
            .then(|| self.found.push(Deletion { needs, deletes }))
    }

    fn needs(&self) -> Rows {
        self.picked.iter().flatten().fold(0, |rows, row| rows | 1 << row)
    }

    fn select(&mut self, selection: &Selection) -> Option<Rows> {
        match selection {
            &Selection::Slice(from, to) => {
                let (from, to) = (self.place(from)?, self.place(to)?);
                (from <= to).then(|| between(from, to))
            }
            Selection::Concat(a, b) => {
                let (a, b) = (self.select(a)?, self.select(b)?);
                (Rows::BITS - a.leading_zeros() <= b.trailing_zeros()).then_some(a | b)
            }
            Selection::Remove { from, index, less } => {
                // The index names its own row in every position only if the rows that are missing
                // before it are always there to be missed.
                let (from, row) = (self.select(from)?, self.picked[*index]?);
                let missing = between(0, row) & !from;
                (from >> row & 1 == 1
                    && missing & !self.needs() == 0
                    && missing.count_ones() as usize == *less)
                    .then_some(from & !(1 << row))
            }
            Selection::Filter(rows, tests) => {
                members(self.range(rows)?).try_fold(0, |kept, row| {
                    let meets = |own: &mut Self| {
                        tests.iter().try_fold(true, |so_far, test| Some(so_far && own.holds(test)?))
                    };
                    Some(kept | Rows::from(self.at_row(rows, row, meets)?) << row)
                })
            }
        }
    }

    fn range(&mut self, rows: &Loop) -> Option<Rows> {
        match rows {
            &Loop::Indices(from, to) => Some(between(self.place(from)?, self.place(to)?)),
            Loop::Elements(_, selection) => self.select(selection),
        }
    }

    fn place(&self, cut: Cut) -> Option<usize> {
        match cut {
            Cut::Start => Some(0),
            Cut::Before(index) => self.picked[index],
            Cut::After(index) => self.picked[index].map(|row| row + 1),
            Cut::End => Some(self.count),
        }
    }

    fn values(&mut self, domain: &Domain) -> Option<Vec<Value>> {
        match domain {
            Domain::Range { from, to, inclusive } => {
                let (from, to) = (self.value(from)?.as_i64()?, self.value(to)?.as_i64()?);
                let numbers = from..to.checked_add((*inclusive).into())?;
                self.meter.spend(numbers.end.checked_sub(from)?.max(0) as u64).ok()?;
                Some(numbers.map(Value::int).collect())
            }
            Domain::Each(list) => Some(self.value(list)?.as_list()?.to_vec()),
            _ => None,
        }
    }

    fn at_row<T>(
        &mut self,
        rows: &Loop,
        row: usize,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let value = match rows {
            Loop::Indices(..) => Value::int(row),
            Loop::Elements(column, _) => self.position[*column].as_list()?[row].clone(),
        };
        self.bind(value, Some(row), body)
    }

    fn bind<T>(
        &mut self,
        value: Value,
        row: Option<usize>,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.meter.spend(1).ok()?;
        self.locals.push(value);
        self.picked.push(row);
        let result = body(self);
        self.locals.pop();
        self.picked.pop();
        result
    }

    fn value(&mut self, expr: &Expr) -> Option<Value> {
        self.meter.spend(1).ok()?;
        self.evaluator.expr(expr, self.position, &[], &self.locals).ok()
    }

    fn holds(&mut self, test: &Expr) -> Option<bool> {
        self.value(test)?.as_bool()
    }

    /// The least number of rows from which on a condition on that number has the value `wanted`.
    fn least_length(&mut self, test: &Expr, wanted: bool) -> Option<usize> {
        self.meter.spend(self.count as u64).ok()?;
        let mut lengths = self.by_length.iter().zip(1..);
        lengths.try_fold(0, |least, (position, next)| {
            let value = self.evaluator.expr(test, position, &[], &self.locals).ok()?.as_bool()?;
            Some(if value == wanted { least } else { next })
        })
    }
}
