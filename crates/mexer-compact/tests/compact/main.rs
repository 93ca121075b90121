//! Compact rules answer each test as the rules that they came from.

mod examples;
mod growth;
mod lists;
mod random;
mod ranges;
mod reductions;
mod sums;

use mexer_compact::{Compact, Trial, compact};
use mexer_input::{Generator, Scale, write_tests};
use mexer_lang::{Budget, EvalError, Fuel, Rules};
use mexer_table::Solver;

/// How many tests had the same answer, and how many failed on both sides.
fn compare(text: &str, tests: usize) -> (Compact, [usize; 2]) {
    let rules = Rules::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let (compact, unlimited) = (compact(&rules).unwrap(), Budget::unlimited());
    let (mut old, mut new) = (Solver::new(&rules), Solver::new(&compact.rules));
    let (mut generator, mut counts) = (Generator::new(&rules, 1).unwrap(), [0; 2]);
    for round in 0..tests {
        let scale = Scale::new(2 + round % 9, 1 + round % 7);
        let Some(test) = generator.test(&scale, &unlimited) else { continue };
        let answer =
            |solver: &mut Solver| solver.answer(&test, &unlimited.limited(Fuel::millis(20)));
        let input = write_tests(&rules, rules.input.as_ref().unwrap(), std::slice::from_ref(&test));
        match (answer(&mut old), answer(&mut new)) {
            (Err(EvalError::Exhausted(_)), _) | (_, Err(EvalError::Exhausted(_))) => {}
            (Err(_), Err(_)) => counts[1] += 1,
            (Ok(old), Ok(new)) if old == new => counts[0] += 1,
            answers => panic!("{text}\n\n{}\n{input}\n{answers:#?}", compact.rules),
        }
    }
    (compact, counts)
}

#[test]
fn a_trial_tells_rules_that_differ_from_those_that_fail() {
    let game = |taken: &str| {
        Rules::parse(&format!("position x\nmove if x > 0: x -= {taken}\ninput x where x <= 99"))
            .unwrap()
    };
    for (taken, trial) in
        [("1", Trial::Agrees), ("x / (x - 1) * 0 + 1", Trial::Fails), ("min(x, 2)", Trial::Differs)]
    {
        let forged = Compact { rules: game(taken), notes: vec!["forged".into()] };
        assert_eq!(forged.trial(&game("1"), &Budget::unlimited()), trial);
    }
}
