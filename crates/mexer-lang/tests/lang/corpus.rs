//! Every game of the corpus loads, prints, and agrees with its known rules.

use std::path::Path;

use mexer_lang::{Budget, Evaluator, Formula, Int, Rules, Value};
use serde_json::Value as Json;

pub fn corpus() -> Vec<(Rules, Json)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    let folders = ["games", "more-games", "traps"]
        .into_iter()
        .flat_map(|kind| root.join(kind).read_dir().unwrap());
    let load = |folder: std::path::PathBuf| {
        let read = |file| std::fs::read_to_string(folder.join(file)).unwrap();
        let rules = Rules::parse_named(&folder.display().to_string(), &read("rules.game"));
        (
            rules.unwrap_or_else(|error| panic!("{}", error.render(false))),
            read("facts.json").parse().unwrap(),
        )
    };
    let games: Vec<_> = folders.map(|entry| load(entry.unwrap().path())).collect();
    assert!(games.len() >= 143);
    games
}

pub fn defs(facts: &Json) -> Vec<String> {
    facts["defs"].as_array().into_iter().flatten().map(|def| def.as_str().unwrap().into()).collect()
}

fn value(json: &Json) -> Value {
    match json {
        Json::Array(items) => Value::List(items.iter().map(value).collect()),
        Json::String(text) => Value::text(text),
        number => Value::Int(Int::parse(&number.to_string()).unwrap()),
    }
}

#[test]
fn printed_rules_read_back_to_the_same_rules() {
    for (rules, _) in corpus() {
        let again = Rules::parse(&rules.to_string()).unwrap();
        assert_eq!(again.to_string(), rules.to_string());
        assert!(again.exprs().eq(rules.exprs()), "{}", rules.name());
    }
}

#[test]
fn known_formulas_give_the_known_values() {
    let budget = Budget::unlimited();
    for (rules, facts) in corpus() {
        let mut evaluator = Evaluator::new(&rules, &budget);
        let losing = facts["losing"]
            .as_str()
            .map(|text| Formula::condition(&rules, text, &defs(&facts)).unwrap());
        let grundy = facts["grundy"]
            .as_str()
            .map(|text| Formula::function(&rules, text, &defs(&facts)).unwrap());
        for formula in losing.iter().chain(&grundy) {
            assert_eq!(formula.rebind(&rules).unwrap().expr(), formula.expr());
        }
        for point in facts["small"].as_array().into_iter().flatten() {
            let values = rules
                .variables
                .iter()
                .map(|variable| value(&point["at"][&*variable.name]))
                .collect();
            let position = evaluator.position(values).unwrap().unwrap();
            if let Some(losing) = &losing {
                assert_eq!(
                    evaluator.holds(losing, &position).unwrap(),
                    point["outcome"] == "lose",
                    "{point}"
                );
            }
            if let Some(grundy) = &grundy {
                assert_eq!(
                    evaluator.formula(grundy, &position).unwrap(),
                    value(&point["grundy"]),
                    "{point}"
                );
            }
        }
    }
}
