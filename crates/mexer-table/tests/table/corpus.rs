//! The recorded values of the games and the traps.

use std::fs;
use std::path::Path;

use mexer_lang::{Budget, Evaluator, Exhausted, Kind, Position, Rules, Value};
use mexer_table::{Request, Solver, TableError};
use serde_json::Value as Json;

use crate::reference::compare;

/// The name, the rules and the facts of each game in a folder of the corpus.
pub fn games(folder: &str) -> Vec<(String, Rules, Json)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(folder);
    let mut folders: Vec<_> = fs::read_dir(root).unwrap().map(|e| e.unwrap().path()).collect();
    folders.sort();
    let load = |folder: &Path| {
        let read = |file: &str| fs::read_to_string(folder.join(file)).unwrap();
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        let facts = serde_json::from_str(&read("facts.json")).unwrap();
        (name, Rules::parse(&read("rules.game")).unwrap(), facts)
    };
    folders.iter().filter(|folder| folder.is_dir()).map(|folder| load(folder)).collect()
}

/// `None` if a number is not small.
fn value(json: &Json) -> Option<Value> {
    match json {
        Json::Array(items) => items.iter().map(value).collect::<Option<_>>().map(Value::List),
        Json::String(text) => Some(Value::text(text)),
        _ => json.as_u64().map(Value::int),
    }
}

fn position(rules: &Rules, point: &Json) -> Option<Position> {
    let values = rules.variables.iter().map(|variable| value(&point["at"][&*variable.name]));
    let values = values.collect::<Option<_>>()?;
    Evaluator::new(rules, &Budget::unlimited()).position(values).unwrap().ok()
}

fn check(name: &str, solver: &mut Solver, at: &Position, point: &Json) -> Result<(), TableError> {
    let budget = Budget::unlimited();
    assert_eq!(solver.outcome(at, &budget)?.to_string(), point["outcome"], "{name} at {at:?}");
    if let Some(expected) = point["grundy"].as_u64() {
        let found = solver.grundy(at, &budget)?.map(|value| u64::from(value.0));
        assert_eq!(found, Some(expected), "{name} at {at:?}");
    }
    Ok(())
}

#[test]
fn every_game_has_its_small_values() {
    for (name, rules, facts) in games("games") {
        let mut solver = Solver::new(&rules);
        for point in facts["small"].as_array().unwrap() {
            check(&name, &mut solver, &position(&rules, point).unwrap(), point).unwrap();
        }
    }
}

#[test]
fn traps_have_their_values_or_run_out_of_steps() {
    let mut settled = 0;
    for (name, rules, facts) in games("traps") {
        let mut solver = Solver::new(&rules);
        solver.set_work_limit(Some(200_000));
        for point in facts["points"].as_array().unwrap() {
            let Some(at) = position(&rules, point) else { continue };
            match check(&name, &mut solver, &at, point) {
                Ok(()) => settled += 1,
                Err(TableError::Exhausted(Exhausted::Steps)) => {}
                Err(error) => panic!("{name}: {error}"),
            }
        }
    }
    assert!(settled >= 10, "only {settled} points were settled");
}

#[test]
fn every_small_table_equals_the_reference() {
    let mut compared = 0;
    for (_, rules, _) in games("games") {
        let size = match (rules.all_ints(), rules.variables.len()) {
            (true, 1) => 45,
            (true, 2) => 19,
            (true, 3) => 7,
            (true, 4) => 4,
            (false, 1) => 5,
            (false, 2) => 4,
            _ => 2,
        };
        let alphabet =
            |kind: &Kind| if let Kind::Text(Some(letters)) = kind { letters.len() } else { 0 };
        let length = if rules.variables.iter().any(|v| alphabet(&v.kind) > 4) { 2 } else { 3 };
        compared +=
            usize::from(compare(&rules, &Request { length, ..Request::new(size) }).is_some());
    }
    assert!(compared >= 80, "only {compared} games were compared");
}
