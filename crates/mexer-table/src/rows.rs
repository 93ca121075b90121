//! A table of a game with an extension: each small position is listed, and searched.

use mexer_lang::{
    Budget, Error, Evaluator, Fuel, Int, Kind, Outcome, Position, Rules, Shape, Value,
};

use crate::error::Result;
use crate::{Entry, Method, Request, Solver, Summary, TableError};

/// The most values of one variable, and of all together.
const MOST: usize = 2_000_000;
/// The work of making one value, or one candidate for a position.
const CANDIDATE: Fuel = Fuel(200);
/// The letters of a text without an alphabet.
const LETTERS: [char; 2] = ['a', 'b'];

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) position: Position,
    pub(crate) entry: Entry,
    pub(crate) value: Option<Int>,
}

/// The rows, in ascending order of their positions.
pub(crate) fn rows(
    rules: &Rules,
    request: &Request,
    budget: &Budget,
) -> Result<(Summary, Vec<Row>)> {
    let mut columns = Vec::new();
    for (index, size) in request.sizes_for(rules).into_iter().enumerate() {
        let size = match Some(index) {
            own if own == rules.passing => 1,
            own if own == rules.turn => 2,
            _ => size,
        };
        let mut values =
            Small { size, length: request.length, budget }.values(&rules.variables[index].kind)?;
        values.sort_unstable();
        columns.push(values);
    }
    let count =
        within_limit(columns.iter().try_fold(1, |all: usize, own| all.checked_mul(own.len())))?;
    let held = count * (size_of::<Row>() + columns.len() * size_of::<Value>());
    budget.check_memory(held)?;
    let budget = &budget.clone().with_memory(budget.memory() - held);
    let (mut solver, mut evaluator) = (Solver::new(rules), Evaluator::new(rules, budget));
    let mut sum = (!request.outcomes && rules.normal_play()).then_some(0);
    let mut rows = Vec::new();
    for rank in 0..count {
        budget.spend(CANDIDATE)?;
        let position = nth(&columns, rank);
        if !evaluator.is_position(&position)? {
            continue;
        }
        let grundy = if sum.is_some() { solver.grundy(&position, budget)? } else { None };
        sum = sum.zip(grundy).map(|(sum, value)| sum + u128::from(value.0));
        let entry = Entry { outcome: solver.outcome(&position, budget)?, grundy };
        let has_value = rules.is_scoring() && !request.outcomes;
        let value = has_value.then(|| solver.value(&position, budget)).transpose()?;
        rows.push(Row { position, entry, value });
    }
    let losing = rows.iter().filter(|row| row.entry.outcome == Outcome::Lose).count() as u64;
    Ok((Summary { positions: rows.len() as u64, losing, sum, method: Method::Search }, rows))
}

/// The last variable runs fastest.
fn nth(columns: &[Vec<Value>], mut rank: usize) -> Position {
    let mut values = Vec::with_capacity(columns.len());
    for column in columns.iter().rev() {
        values.push(column[rank % column.len()].clone());
        rank /= column.len();
    }
    values.reverse();
    Position(values)
}

fn within_limit(count: Option<usize>) -> Result<usize> {
    count.filter(|&count| count <= MOST).ok_or_else(|| {
        let error = Error::new("a table of this game is past the limit of 2 * 10**6 positions");
        TableError::Limit(error.hint("ask for a smaller `--size` or `--length`"))
    })
}

/// Lists the small values of a kind.
struct Small<'a> {
    size: usize,
    length: usize,
    budget: &'a Budget,
}

impl Small<'_> {
    fn values(&self, kind: &Kind) -> Result<Vec<Value>> {
        let list = |items: Vec<Value>| Value::List(items.into());
        Ok(match kind {
            Kind::Int => (0..within_limit(Some(self.size))?).map(Value::int).collect(),
            Kind::Signed => {
                let size = within_limit(Some(self.size))? as i64;
                (1 - size..size).map(Value::int).collect()
            }
            Kind::List(element) | Kind::Bag(element) => {
                let mut items = self.values(element)?;
                items.sort_unstable();
                let lists = self.sequences(&items, matches!(kind, Kind::Bag(_)))?;
                lists.into_iter().map(list).collect()
            }
            Kind::Text(letters) => {
                let words = self.sequences(letters.as_deref().unwrap_or(&LETTERS), false)?;
                words.into_iter().map(|word| Value::Text(word.into_iter().collect())).collect()
            }
            Kind::Graph(shape) => self.graphs(*shape, kind)?,
        })
    }

    /// All sequences of the items; if `ascending`, only those that keep their order.
    fn sequences<T: Clone>(&self, items: &[T], ascending: bool) -> Result<Vec<Vec<T>>> {
        // Each comes with the first item that may follow it.
        let mut all = vec![(Vec::new(), 0)];
        let (mut next, mut bytes) = (0, 0);
        while let Some((shorter, first)) =
            all.get(next).filter(|own| own.0.len() < self.length).cloned()
        {
            within_limit(Some(all.len() + items.len() - first))?;
            bytes += items.len() * (shorter.len() + 3) * size_of::<Value>();
            self.budget.check_memory(bytes)?;
            self.budget.spend(CANDIDATE.times(1 + items.len() * (1 + shorter.len() / 16)))?;
            for (index, item) in items.iter().enumerate().skip(first) {
                let longer = [&shorter[..], std::slice::from_ref(item)].concat();
                all.push((longer, if ascending { index } else { 0 }));
            }
            next += 1;
        }
        Ok(all.into_iter().map(|(sequence, _)| sequence).collect())
    }

    /// Those with up to `length` vertices, and no loops or parallel edges.
    fn graphs(&self, shape: Shape, kind: &Kind) -> Result<Vec<Value>> {
        let directed = matches!(shape, Shape::Digraph | Shape::Dag);
        let mut graphs = Vec::new();
        for count in 0..=self.length {
            let pairs = (0..count).flat_map(|u| (0..count).map(move |v| (u, v)));
            let pairs: Vec<_> = pairs.filter(|(u, v)| u < v || directed && u > v).collect();
            for subset in 0..within_limit(1_usize.checked_shl(pairs.len() as u32))? {
                self.budget.spend(CANDIDATE.times(count))?;
                let mut rows = vec![Vec::new(); count];
                for (_, &(u, v)) in pairs.iter().enumerate().filter(|(i, _)| subset >> i & 1 == 1) {
                    rows[u].push(v);
                    rows[v].extend((!directed).then_some(u));
                }
                let mut graph = Value::List(rows.into_iter().map(Value::list).collect());
                kind.normalize(&mut graph);
                graphs.extend(kind.admits(&graph).then_some(graph));
            }
        }
        Ok(graphs)
    }
}
