//! The plain twin of every engine: the whole game graph from the reference evaluator, and
//! outcomes and values by iteration to a fixed point.

use std::collections::{BTreeMap, BTreeSet};

use mexer_lang::{
    Budget, EvalError, Evaluator, Kind, Nimber, Outcome, Position, Rules, Turn, Value,
};
use mexer_table::{Entry, Method, Request, Solver, Summary, Table, summarize, tabulate};

/// Games that reach more positions than this are not compared.
const MOST_POSITIONS: usize = 60_000;

fn values_of(kind: &Kind, size: usize, length: usize) -> Vec<Value> {
    let base = if let Kind::Text(Some(letters)) = kind { letters.len() } else { size };
    let (mut all, mut layer) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..if *kind == Kind::Int { 0 } else { length } {
        all.extend(layer.clone());
        layer = layer
            .iter()
            .flat_map(|old| (0..base).map(move |n| [old.clone(), vec![n]].concat()))
            .collect();
    }
    let lists = all.into_iter().chain(layer);
    match kind {
        Kind::Int => (0..size).map(Value::int).collect(),
        Kind::List(_) => lists.map(Value::list).collect(),
        Kind::Bag(_) => lists.filter(|list| list.is_sorted()).map(Value::list).collect(),
        Kind::Signed | Kind::Text(None) | Kind::Graph(_) => panic!("{kind} is not a plain kind"),
        Kind::Text(Some(letters)) => {
            lists.map(|list| Value::Text(list.iter().map(|&i| letters[i]).collect())).collect()
        }
    }
}

fn positions(
    rules: &Rules,
    request: &Request,
    evaluator: &mut Evaluator,
) -> Result<Vec<Position>, EvalError> {
    let mut all = vec![Vec::new()];
    for (index, variable) in rules.variables.iter().enumerate() {
        let values = values_of(
            &variable.kind,
            *request.sizes.get(index).unwrap_or(&request.size),
            request.length,
        );
        all = all
            .iter()
            .flat_map(|old| values.iter().map(move |v| [old.clone(), vec![v.clone()]].concat()))
            .collect();
    }
    let mut positions = Vec::new();
    for values in all {
        positions.extend(evaluator.position(values)?.ok());
    }
    positions.sort();
    Ok(positions)
}

/// For each position, its outcome if the game is over there, and the parts of each move.
type Graph = Vec<(Option<Outcome>, Vec<Vec<usize>>)>;

fn explore(
    mut positions: Vec<Position>,
    evaluator: &mut Evaluator,
) -> Result<Option<Graph>, EvalError> {
    let mut ids: BTreeMap<Position, usize> = positions.iter().cloned().zip(0..).collect();
    let (mut graph, most) = (Graph::new(), MOST_POSITIONS.min(2000 + 40 * positions.len()));
    while let Some(position) = positions.get(graph.len()).filter(|_| positions.len() <= most) {
        let turn = evaluator.turn(position)?;
        let mut id = |part: Position| {
            *ids.entry(part.clone()).or_insert_with(|| {
                positions.push(part);
                positions.len() - 1
            })
        };
        graph.push(match turn {
            Turn::Over(outcome) => (Some(outcome), Vec::new()),
            Turn::Moves(moves) => {
                (None, moves.into_iter().map(|m| m.to.into_iter().map(&mut id).collect()).collect())
            }
        });
    }
    Ok((graph.len() == positions.len()).then_some(graph))
}

/// Applies `rule` to each unsettled position until nothing changes.
fn fixed_point<T: Copy>(
    count: usize,
    rule: impl Fn(usize, &[Option<T>]) -> Option<T>,
) -> Vec<Option<T>> {
    let (mut known, mut changed) = (vec![None; count], true);
    while std::mem::take(&mut changed) {
        for id in (0..count).chain((0..count).rev()) {
            if known[id].is_none() {
                known[id] = rule(id, &known);
                changed |= known[id].is_some();
            }
        }
    }
    known
}

/// `None` where a game that splits has no value.
fn entries(rules: &Rules, graph: &Graph) -> Vec<Option<Entry>> {
    let values = fixed_point(graph.len(), |id, known| {
        let sum =
            |parts: &Vec<usize>| parts.iter().try_fold(0, |sum, &part| Some(sum ^ known[part]?));
        let seen: BTreeSet<u32> = graph[id].1.iter().map(sum).collect::<Option<_>>()?;
        (0..).find(|value| !seen.contains(value)).filter(|_| rules.normal_play())
    });
    if rules.splits() {
        return values.iter().map(|value| value.map(|value| Nimber(value).into())).collect();
    }
    let outcomes = fixed_point(graph.len(), |id, known| {
        let (over, moves) = &graph[id];
        let wins =
            moves.iter().any(|to| known[to[0]] == Some(Outcome::Lose)).then_some(Outcome::Win);
        over.or(wins)
            .or(moves.iter().all(|to| known[to[0]] == Some(Outcome::Win)).then_some(Outcome::Lose))
    });
    let entry = |(outcome, value): (Option<Outcome>, Option<u32>)| {
        Some(Entry { outcome: outcome.unwrap_or(Outcome::Draw), grundy: value.map(Nimber) })
    };
    outcomes.into_iter().zip(values).map(entry).collect()
}

type Rows = Vec<(Position, Entry)>;

/// `None` if the game reaches too many positions, or splits and has a cycle.
fn rows(rules: &Rules, request: &Request) -> Result<Option<Rows>, EvalError> {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(rules, &budget);
    evaluator.allow_steps(3_000_000);
    let positions = positions(rules, request, &mut evaluator)?;
    let Some(graph) = explore(positions.clone(), &mut evaluator)? else { return Ok(None) };
    Ok(positions
        .into_iter()
        .zip(entries(rules, &graph))
        .map(|(p, entry)| Some((p, entry?)))
        .collect())
}

/// Runs `work` on a pool of one or two threads.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn assert_table(rules: &Rules, request: &Request, table: &Table, rows: &Rows) {
    let context = format!("{}\n{request:?} by {}", rules.text(), table.method());
    let valued =
        !request.outcomes && rules.normal_play() && rows.iter().all(|row| row.1.grundy.is_some());
    assert_eq!(table.iter().count(), rows.len(), "{context}");
    for (found, (position, entry)) in table.iter().zip(rows) {
        let entry = Entry { grundy: entry.grundy.filter(|_| valued), ..*entry };
        assert_eq!(found, (position.clone(), entry), "{context}");
        assert_eq!(table.get(position), Some(entry), "{context}");
    }
    let expected = Summary {
        positions: rows.len() as u64,
        losing: rows.iter().filter(|row| row.1.outcome == Outcome::Lose).count() as u64,
        sum: valued.then(|| rows.iter().map(|row| u128::from(row.1.grundy.unwrap().0)).sum()),
        method: table.method(),
    };
    assert_eq!(table.summary(), expected, "{context}");
    let request = Request { simd: false, ..request.clone() };
    assert_eq!(summarize(rules, &request, &Budget::unlimited()).unwrap(), expected, "{context}");
}

fn assert_solver(rules: &Rules, rows: &Rows) {
    let (mut solver, budget) = (Solver::new(rules), Budget::unlimited());
    for (position, entry) in rows.iter().rev() {
        assert_eq!(
            solver.outcome(position, &budget).unwrap(),
            entry.outcome,
            "{}\n{position:?}",
            rules.text()
        );
    }
    for (position, entry) in rows.iter().rev() {
        assert_eq!(
            solver.grundy(position, &budget).unwrap(),
            entry.grundy,
            "{}\n{position:?}",
            rules.text()
        );
    }
}

/// Holds both kinds of table and the solver equal to the reference, and gives the methods that
/// ran for values and for outcomes. `None` if there was nothing to compare.
pub fn compare(rules: &Rules, request: &Request) -> Option<[Method; 2]> {
    let budget = Budget::unlimited();
    let rows = match rows(rules, request) {
        Ok(rows) => rows?,
        Err(EvalError::Fault(_)) if rules.normal_play() => {
            // Only a cycle may spare the search for values a move that fails.
            let table = tabulate(rules, request, &budget.with_memory(1 << 24));
            assert!(
                !table.is_ok_and(|table| table.has_grundy()),
                "a fault is lost in\n{}",
                rules.text()
            );
            return None;
        }
        Err(_) => return None,
    };
    assert_solver(rules, &rows);
    Some([false, true].map(|outcomes| {
        let request = Request { outcomes, ..request.clone() };
        let table = tabulate(rules, &request, &budget)
            .unwrap_or_else(|error| panic!("{}\n{error}", rules.text()));
        assert_table(rules, &request, &table, &rows);
        table.method()
    }))
}
