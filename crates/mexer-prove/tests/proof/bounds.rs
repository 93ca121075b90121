//! Games of divisors and primes, between two games inside the logic.

use mexer_check::{Certificate, Hints, Measure, Method, Verdict, check};
use mexer_lang::{Budget, Value};
use mexer_prove::prove;

use crate::{claim, function, proved, rules, verdict};

const ALIQUOT: &str = "position n where n >= 1\nmove for d in divisors(n) if d < n: n -= d";

#[test]
fn games_of_divisors_and_primes_are_proved() {
    let games = [
        (ALIQUOT, "n % 2 == 1"),
        (ALIQUOT, "grundy: ctz(n)"),
        ("position n\nmove for d in 1..n if n % d == 0: n -= d", "n == 0 or n % 2 == 1"),
        ("position n\nmove for p in 1..=n if p == 1 or is_prime(p): n -= p", "grundy: n % 4"),
        ("position n\nmove for t in 1..=n if gcd(n, t) == 1: n -= t", "n % 2 == 0"),
    ];
    for (game, rule) in games {
        assert!(matches!(proved(game, rule).certificate().method, Method::Bounds(_)), "{game}");
    }
}

#[test]
fn what_holds_in_only_one_bound_is_neither_proved_nor_refuted_by_it() {
    // The game with fewer moves knows no such prime.
    let hidden = "position n\nmove if n > 10**6 and is_prime(n): n = 0";
    assert!(!matches!(verdict(hidden, "true"), Verdict::Proved(_)));
    // This is no prime, though the game with more moves takes it for one.
    let absent = "position n\nmove if n == 1009 * 1013 and is_prime(n): n = 0";
    assert!(!matches!(verdict(absent, "n != 1009 * 1013"), Verdict::Proved(_)));
    assert!(!matches!(verdict(absent, "true"), Verdict::Refuted(_)));
}

#[test]
fn an_error_in_the_where_of_a_fixed_param_is_not_lost() {
    let game = rules(&format!("param k where 12 % k == 0\n{ALIQUOT}"));
    let is_proved = |k| {
        let fixed = game.with_param("k", Value::int(k)).unwrap();
        matches!(
            prove(&fixed, &claim(&fixed, "n % 2 == 1"), &Budget::unlimited()),
            Verdict::Proved(_)
        )
    };
    assert_eq!([0, 3].map(is_proved), [false, true]);
}

#[test]
fn forged_bounds_are_rejected() {
    // Stuck in the smaller game and with a move to 0 in the larger, 1009 * 1013 wins in both.
    // In the game itself its only move is to 1009, which wins for the other player.
    let misere = "misere\nposition n\nmove if n == 1: n = 0
move if n == 1009 * 1013 and is_prime(n - 1009 * 1012): n = 1009
move if n == 1009 * 1013 and is_prime(n): n = 1";
    let late_error = "position n\nmove for d in divisors(10**6 - n) if d < 1: n = 0";
    for (game, rule) in [(misere, "n == 1"), (late_error, "true")] {
        let rules = rules(game);
        let certificate = Certificate {
            claim: claim(&rules, rule),
            measure: Measure::Falls(vec![function(&rules, "n")]),
            method: Method::Bounds(Hints::default()),
        };
        let found = check(&rules, &certificate, &Budget::unlimited());
        assert!(!matches!(found, Verdict::Proved(_)), "{game}");
    }
}
