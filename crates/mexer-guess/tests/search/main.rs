//! The formula search, asked to find known formulas again from rows that they label.

mod examples;
mod methods;

use examples::Known;
use mexer_guess::search::{Column, Effort, Labels, Leaf, Problem, diagnose, search};
use mexer_lang::{Budget, Exhausted, Expr, Fuel, Type, Value};

/// The best formula for the rows, once the reference evaluator has agreed with it on larger ones.
#[track_caller]
fn recover(line: &str, effort: Effort) -> String {
    let known = Known::parse(line);
    let found = search(&known.problem(), effort, &Budget::unlimited()).unwrap();
    let best = found.first().unwrap_or_else(|| panic!("nothing found for {line}"));
    assert_eq!(known.counterexample(best), None, "{} for {line}", best.fragment);
    best.fragment.to_string()
}

#[track_caller]
fn assert_verbatim(variables: &str, formula: &str) {
    assert_eq!(recover(&format!("{variables} => {formula}"), Effort::Minimal), formula);
}

fn n() -> Expr {
    Expr::named("n", Type::Int)
}

fn call(name: &str, argument: Expr) -> Expr {
    Expr::call(name, 0, [argument], Type::Int)
}

fn one_heap(labels: Labels, rows: i64) -> Problem {
    let column = Column::integer(n());
    Problem::new(vec![column], (0..rows).map(|n| vec![Value::int(n)]).collect(), labels)
}

#[test]
fn classic_rules_are_found_with_least_effort_as_editorials_print_them() {
    assert_verbatim("position x, y", "abs(x - y) <= 1");
    assert_verbatim("position a, b, c", "(a ^ b ^ c) == 0");
    assert_verbatim("position a, b, c, d", "a == c and b == d");
    assert_verbatim("param k where k >= 1; position n", "n % (k + 1)");
    assert_verbatim("position a: bag", "all([v % 2 == 0 for v in a])");
    assert_verbatim("position a: list", "xor([a[i] for i in 0..len(a) if i % 2 == 1]) == 0");
    assert_verbatim("position s: text(\"01\")", "min(count(s, \"0\"), count(s, \"1\")) % 2 == 0");
}

#[test]
fn cases_fits_and_helpers_agree_with_the_evaluator() {
    for line in [
        "position n => n % 22 in [0, 1, 4, 10, 13, 14]",
        "position x, y => min(x, y) == (abs(x - y) + isqrt(5 * (x - y)**2)) / 2",
        "position x, y => (x + y) % 3 + 3 * ((x / 3) ^ (y / 3))",
        "param k where k >= 3; position n => if k % 3 == 0 then (n + 1) % (k + 1) % 3 == 1 else n % 3 == 0",
        "position a: bag => if all([v <= 1 for v in a]) then sum(a) % 2 == 1 else xor(a) == 0",
        "position a: list => len(a) % 2 == 1 or all([count(a, v) % 2 == 0 for v in a])",
        "position a: list => min([i for i in 0..len(a) if a[i] != 1] + [len(a)])",
        "position s: text(\"ab\") => len([i for i in 2..len(s) if s[i-2..i+1] == \"aaa\"])",
    ] {
        recover(line, Effort::Quick);
    }
}

#[test]
fn bound_names_and_helpers_avoid_the_columns() {
    let line = "position v: list, counts => len([u for u in distinct(v) if count(v, u) > counts])";
    recover(line, Effort::Quick);
}

#[test]
fn a_lone_exception_outside_the_sample_is_never_overlooked() {
    let labels = Labels::Bool((0..5000).map(|n| n % 3 == 0 || n == 4001).collect());
    let mut problem = one_heap(labels, 5000);
    problem.constants = vec![4001];
    let found = search(&problem, Effort::Quick, &Budget::unlimited()).unwrap();
    assert!(
        found[0].fragment.to_string().contains("n % 3 == 0")
            && found[0].fragment.to_string().contains("n == 4001"),
        "{found:?}"
    );
}

#[test]
fn a_leaf_is_used_only_where_it_is_defined() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut values: Vec<i64> = (0..300).map(|_| random.i64(0..50)).collect();
    let labels = values.iter().enumerate().map(|(n, value)| if n == 0 { 0 } else { 2 * value });
    let mut problem = one_heap(Labels::Int(labels.collect()), 300);
    values[0] = Leaf::UNDEFINED;
    problem.leaves.push(Leaf { expr: call("g", n() - 1), values });
    let found = search(&problem, Effort::Quick, &Budget::unlimited()).unwrap();
    assert_eq!(found[0].fragment.to_string(), "if n == 0 then 0 else 2 * g(n - 1)");
}

#[test]
fn noise_has_no_formula() {
    let mut random = fastrand::Rng::with_seed(2);
    let problem = one_heap(Labels::Bool((0..400).map(|_| random.bool()).collect()), 400);
    assert_eq!(search(&problem, Effort::Quick, &Budget::unlimited()).unwrap(), []);
    assert_eq!(diagnose(&problem, &Budget::unlimited()).nearest, None);
}

#[test]
fn no_rows_or_no_budget_give_no_formula() {
    let empty = one_heap(Labels::Bool(Vec::new()), 0);
    assert_eq!(search(&empty, Effort::Exhaustive, &Budget::unlimited()).unwrap(), []);
    let stopped = Budget::unlimited();
    stopped.stop(Exhausted::Interrupted);
    assert_eq!(
        search(&one_heap(Labels::Int((0..9).collect()), 9), Effort::Minimal, &stopped),
        Err(Exhausted::Interrupted)
    );
}

#[test]
fn a_diagnosis_names_the_nearest_rule_and_its_exceptions() {
    let exceptions = [211, 467, 733, 1009, 1291];
    let labels = (0..1500).map(|n| (n % 5 == 0) != exceptions.contains(&n));
    let diagnosis = diagnose(&one_heap(Labels::Bool(labels.collect()), 1500), &Budget::unlimited());
    assert_eq!(diagnosis.nearest.unwrap().fragment.to_string(), "n % 5 == 0");
    assert_eq!(diagnosis.exceptions, exceptions);
    assert_eq!(diagnosis.features[0], "n % 5");
}

#[test]
fn a_diagnosis_names_the_column_that_does_not_matter() {
    let problem = Known::parse("position x, turn where turn <= 1 => x % 3 == 0").problem();
    assert_eq!(diagnose(&problem, &Budget::unlimited()).irrelevant, ["turn"]);
}

#[test]
fn the_result_and_the_fuel_do_not_depend_on_the_number_of_threads() {
    let problem = Known::parse("position a: list => sum(a) % 2 == 0 and len(a) > xor(a)").problem();
    let with_threads = |count, fuel| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        let budget = Budget::unlimited().limited(fuel);
        (pool.install(|| search(&problem, Effort::Quick, &budget)), budget.spent())
    };
    let (found, spent) = with_threads(1, Fuel::UNLIMITED);
    assert!(!found.as_ref().unwrap().is_empty());
    assert_eq!((found, spent), with_threads(3, Fuel::UNLIMITED));
    let cut_short = with_threads(1, spent / 3);
    assert_eq!(cut_short.0, Err(Exhausted::Fuel));
    assert!(cut_short.1 < spent / 3 + Fuel::millis(10));
    assert_eq!(cut_short, with_threads(3, spent / 3));
}

#[test]
fn weights_of_two_leaves_are_solved_for_with_least_effort() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut pair = |n: i64| match (n % 3, random.i64(-9..=9)) {
        (0, multiple) => (9 * multiple, -2 * multiple),
        (_, other) => (random.i64(-80..=80), other),
    };
    let mut pairs: Vec<(i64, i64)> = (0..300).map(&mut pair).collect();
    random.shuffle(&mut pairs);
    let labels = pairs.iter().map(|(u, w)| 2 * u + 9 * w == 0).collect();
    let mut problem = one_heap(Labels::Bool(labels), 300);
    let (us, ws) = pairs.into_iter().unzip();
    problem.leaves.push(Leaf { expr: call("u", n()), values: us });
    problem.leaves.push(Leaf { expr: call("w", n()), values: ws });
    let found = search(&problem, Effort::Minimal, &Budget::unlimited()).unwrap();
    assert_eq!(found[0].fragment.to_string(), "2 * u(n) + 9 * w(n) == 0");
}
