//! Methods for the judge, each on several games of its kind.

use mexer_guess::{Guesser, Target};
use mexer_lang::{Budget, Evaluator, Formula, Nimber, Outcome, Rules, Value};
use mexer_table::Solver;

/// The judge's rule, once it has agreed with exact search at each of `tests`.
#[track_caller]
fn judge(text: &str, tests: impl Iterator<Item = Vec<Value>>) -> Formula {
    let (rules, budget) = (Rules::parse(text).unwrap(), Budget::unlimited());
    let formula = Guesser::new(&rules, Target::Judge).next(&budget).unwrap().formula;
    let (mut evaluator, mut solver) = (Evaluator::new(&rules, &budget), Solver::new(&rules));
    for test in tests {
        let lost = match &evaluator.start(&test).unwrap()[..] {
            [only] => solver.outcome(only, &budget).unwrap() == Outcome::Lose,
            parts => {
                let values =
                    parts.iter().map(|part| solver.grundy(part, &budget).unwrap().unwrap());
                values.fold(Nimber(0), |a, b| a ^ b) == Nimber(0)
            }
        };
        assert_eq!(evaluator.holds(&formula, &test).unwrap(), lost, "{formula} at {test:?}");
    }
    formula
}

#[test]
fn ranges_of_heaps_are_summed_by_a_prefix_function() {
    for (moves, heaps) in [
        ("1..=p", "[x + j for j in 0..m]"),
        ("[1, 3, 4]", "[x + m - j for j in 1..=m]"),
        ("1..=2", "[j for j in x..=x + m] + [x, 2 * m]"),
    ] {
        let text = format!(
            "position p\nmove for t in {moves}: p -= t\n\
             input x, m where 1 <= x <= 10**15 and 1 <= m <= 10**15\nstart split {heaps}"
        );
        let tests = (0..400).map(|i| vec![Value::int(500 + i / 20), Value::int(1 + i % 20)]);
        let formula = judge(&text, tests);
        assert!(formula.to_string().contains("xor_below("), "{formula}");
    }
}

#[test]
fn values_and_outcomes_that_change_seldom_are_followed_to_the_limit() {
    let moves = "position x\nmove for y in 0..=isqrt(x) if y < x and x <= y**3: x = y\n";
    for ending in ["start split [n + 7, 2 * n]", "start x = n + 7\nmisere"] {
        let text = format!("{moves}input n where 1 <= n <= 10**12\n{ending}");
        let formula = judge(&text, (0..100).map(|i| vec![Value::int(1 + i * i * i * 11)]));
        assert!(formula.to_string().contains("n + 7"), "{formula}");
    }
}
