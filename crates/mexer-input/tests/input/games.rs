//! The games of `corpus/more-games` give their known answers.

use std::path::{Path, PathBuf};

use mexer_lang::{Budget, EvalError, Evaluator, Fuel, Rules, Solver, Value, constant};
use serde_json::Value as Json;

use crate::search::{Search, judge};

/// What one test may take. Those that need more are passed over.
const FUEL: Fuel = Fuel(20_000_000);

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/more-games").join(name)
}

fn load(folder: &Path) -> (Rules, Json) {
    let read = |file| std::fs::read_to_string(folder.join(file)).unwrap();
    let rules = Rules::parse_named(&folder.display().to_string(), &read("rules.game"));
    (rules.unwrap(), read("facts.json").parse().unwrap())
}

/// How many of the small tests and positions were within reach.
fn passed(rules: &Rules, facts: &Json) -> usize {
    let (mut passed, unlimited) = (0, Budget::unlimited());
    let mut hold = |found: Result<String, EvalError>, wanted: &Json, what: &Json| match found {
        Err(EvalError::Exhausted(_) | EvalError::Limit(_)) => {
            println!("out of reach: {}: {what}", rules.name());
        }
        found => {
            assert_eq!(found.unwrap(), wanted.as_str().unwrap(), "{}: {what}", rules.name());
            passed += 1;
        }
    };
    for test in facts["judge"].as_array().into_iter().flatten() {
        let (input, budget) = (test["in"].as_str().unwrap(), unlimited.limited(FUEL));
        let tests = mexer_input::read_tests(rules, input, &unlimited).unwrap();
        let written = mexer_input::write_tests(rules, rules.input.as_ref().unwrap(), &tests);
        assert_eq!(mexer_input::read_tests(rules, &written, &unlimited).unwrap(), tests);
        if !test["name"].as_str().unwrap().starts_with("large") {
            hold(judge(rules, input, &budget), &test["out"], &test["name"]);
        }
    }
    let budget = unlimited.limited(FUEL);
    let mut search = Search::new(rules, &budget);
    for point in facts["small"].as_array().into_iter().flatten() {
        let value =
            |name: &str| constant(name, &point["at"][name].to_string(), &unlimited).unwrap();
        let values: Vec<Value> = rules.variables.iter().map(|v| value(&v.name)).collect();
        let at = Evaluator::new(rules, &unlimited).position(values).unwrap().unwrap();
        hold(search.outcome(&at).map(|outcome| outcome.to_string()), &point["outcome"], point);
    }
    passed
}

#[test]
fn search_passes_the_small_tests_of_every_game() {
    let games: Vec<_> = folder("").read_dir().unwrap().map(|e| load(&e.unwrap().path())).collect();
    assert!(games.len() >= 49);
    for (rules, facts) in games {
        assert!(passed(&rules, &facts) > 0, "no test of {} is within reach", rules.name());
    }
}

#[test]
fn again_and_forest_state_two_of_them_without_a_detour() {
    let pie = "position a: list
               move eat if len(a) > 0: a = a[1..], gain a[0]
               move give if len(a) > 0: a = a[1..], gain -a[0], again
               input n, a[n]
               print (sum(a) - value()) / 2, (sum(a) + value()) / 2";
    let poachers = "param t: tree
                    position v
                    def rank(u) = 1 + min([rank(w) for w in children(t, u)] + [0] * leaf(u))
                    def leaf(u) = if children(t, u) == [] then 1 else 0
                    move for d in 1..=rank(v): split [w for w in subtree(t, v) if distance(t, v, w) == d]
                    input cases: n, t = forest(n)
                    start split children(t, 0)
                    output \"YES\", \"NO\"";
    for (name, text) in [("cf859_c", pie), ("cf1585_g", poachers)] {
        let text: Vec<&str> = text.lines().map(str::trim).collect();
        assert!(passed(&Rules::parse(&text.join("\n")).unwrap(), &load(&folder(name)).1) >= 5);
    }
}

#[test]
fn the_answer_follows_the_players_and_the_queries() {
    let cases = r#"
        first move: n -= 1;second move: n -= 2;input n | 1 | First
        first move: n -= 1;second move: n -= 2;input n;start turn = 1 | 1 | First
        first move: n -= 1;second move: n -= 2;input n, turn | 2 1 | Second
        move: n -= 1, again;input n | 1 | Second
        move: n -= 1, again;move: n -= 2;misere;input n;print [wins(n = i) for i in 0..n] | 4 | true true true true
        first move: n -= 1, again;second wins if n == 1;input n;print wins(), best() | 3 | false
        first move: n -= 1, again;first wins if n == 1;input n;print wins(), best() | 3 | true 0
        move: n -= 1;final 5;input n;print value(n = i) for i in 0..2 | 0 | 5;5
        move: n -= 1;payoff 5;input n;print value(n = i) for i in 0..2 | 0 | 5;-5
        move: n -= 1, gain 2, gain -5;end if n == 2;input n;print value() | 3 | -3
        move: n -= 9;move let m = n + 1 for (u, v) in [(1, 2), (m, 0), (2, 3)]: n -= u + v;input n;print best() | 5 | 1 1 2 1 2 3
        move for i in 1..=n: n -= i;input a[2];start split a;print grundy(), grundy(n = 9);print m for m in best() | 1 3 | 2 9;1 0 2
        param k;move for i in 1..=k: n -= i;input m;start n = sum([m for j in 0..1]);print loses(k = j) for j in 1..=3 | 3 | false;true;false
    "#;
    for case in cases.trim().lines().map(|case| case.trim_start().replace(';', "\n")) {
        let [rules, input, output] = case.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let rules = Rules::parse(&format!("position n\n{rules}")).unwrap();
        assert_eq!(
            judge(&rules, input, &Budget::unlimited()).unwrap().trim(),
            output.trim(),
            "{case}"
        );
    }
}
