//! Theorems that follow from theorems.

use mexer_check::{Claim, Flaw, Theorem, Verdict};
use mexer_lang::{Budget, Nimber, Periodic, Position, Rules};
use mexer_prove::{has_no_position, prove_with_values, values_formula, zeros_formula};

use crate::{TAKE_UP_TO_K, certified, condition, proved, rules, summary};

const KAYLES_OF_ONE: &str = "position n\nmove for i in 0..n: split [i, n - 1 - i]";

fn text(theorem: &Theorem) -> String {
    theorem.claim().rules().next().unwrap().as_formula().unwrap().to_string()
}

#[track_caller]
fn theorem(rules: &Rules, verdict: Verdict) -> Theorem {
    let Verdict::Proved(theorem) = verdict else { panic!("{}", summary(rules, &verdict)) };
    theorem
}

#[test]
fn grundy_values_give_the_losing_set_and_the_judges_rule() {
    let game = format!("{TAKE_UP_TO_K}\ninput k, m, a[m]\nstart split a");
    let (rules, values) = (rules(&game), proved(&game, "grundy: n % (k + 1)"));
    let zeros = values.zeros(&rules).unwrap();
    assert_eq!(text(&zeros), "n % (k + 1) == 0");
    let judge = values.at_start(&rules).unwrap();
    assert_eq!(judge.second_wins().to_string(), "xor([v % (k + 1) for v in a]) == 0");
    assert!(zeros.at_start(&rules).is_none(), "a losing set does not settle a sum");
    let other = crate::rules(&game.replace("1..=k", "2..=k"));
    assert!(values.zeros(&other).is_none() && values.at_start(&other).is_none());
}

#[test]
fn a_losing_set_is_proved_or_refuted_with_the_values() {
    let (rules, budget) = (rules(KAYLES_OF_ONE), Budget::unlimited());
    let values = proved(KAYLES_OF_ONE, "grundy: n % 2");
    let with = |set| prove_with_values(&rules, &condition(&rules, set), &values, &budget);
    let losing = theorem(&rules, with("n & 1 == 0"));
    assert!(matches!(losing.claim(), Claim::Losing { .. }));
    assert_eq!(text(&losing), condition(&rules, "n & 1 == 0").to_string());
    let Verdict::Refuted(refutation) = with("n % 2 == 0 or n == 41") else { panic!() };
    assert_eq!(refutation.position, Position::of_ints([41]));
    assert!(matches!(refutation.flaw, Flaw::Outcome { .. }));
}

#[test]
fn a_period_is_restated_as_formulas() {
    let (rules, budget) =
        (rules("position n\nmove for t in [1, 3, 4]: n -= t"), Budget::unlimited());
    let values = Periodic::new([0, 1, 0, 1, 2, 3, 2].map(Nimber).into(), 0).unwrap();
    let period = certified(&rules, &Claim::grundy(values));
    let restated =
        [values_formula, zeros_formula].map(|f| theorem(&rules, f(&rules, &period, &budget)));
    assert_eq!(restated.each_ref().map(text), ["[0, 1, 0, 1, 2, 3, 2][n % 7]", "n % 7 in [0, 2]"]);
    let zeros = period.zeros(&rules).unwrap();
    certified(&rules, zeros.claim());
}

#[test]
fn rules_without_a_position_are_told_from_those_without_a_small_one() {
    let is_empty = |head: &str| has_no_position(&rules(head), &Budget::unlimited()).unwrap();
    assert!(is_empty("position n where n < 0\nmove: n -= 1"));
    assert!(is_empty("param k where k % 2 == 2\nposition n\nmove for d in divisors(n): n -= d"));
    assert!(is_empty("position a: list where sum(a) < 0\nmisere"));
    assert!(!is_empty("position n where n == 2**70\nmove: n -= 1\nmisere"));
    assert!(!is_empty("position n where n > 10**30 and is_prime(n)"));
    assert!(!is_empty("position a: list where len(a) == 1000"));
}
