//! Periods of one heap.

use mexer_check::{Certificate, Claim, Flaw, Measure, Method, Recurrence, Unknown, Verdict, check};
use mexer_lang::{Budget, Nimber, Outcome, Periodic, Position, Rules};
use mexer_prove::prove;

use crate::corpus::fact;
use crate::{brute, certified, function, refuted, rules, summary};

const KAYLES: &str = "position n\nmove for t in [1, 2], i in 0..=n - t: split [i, n - t - i]";

/// The rules for these digits, the first of which is before the point.
fn octal(digits: &[u8]) -> Rules {
    let mut text = String::from("position n\n");
    for (k, digit) in digits.iter().enumerate() {
        let lines = [
            format!("move if n == {k}: split []\n"),
            format!("move if n > {k}: n -= {k}\n"),
            format!("move for i in 1..n - {k}: split [i, n - {k} - i]\n"),
        ];
        text.extend((0..3).filter(|bit| digit >> bit & 1 == 1).map(|bit| lines[bit].as_str()));
    }
    rules(&text)
}

fn octal_values(digits: &[u8], count: usize) -> Vec<Nimber> {
    let mut values: Vec<usize> = Vec::new();
    for n in 0..count {
        let mut seen = [false; 4096];
        for (k, digit) in digits.iter().enumerate().take(n + 1) {
            seen[0] |= digit & 1 != 0 && n == k;
            if digit & 2 != 0 && n > k {
                seen[values[n - k]] = true;
            }
            for i in (1..=(n - k) / 2).take_while(|_| digit & 4 != 0) {
                seen[values[i] ^ values[n - k - i]] = true;
            }
        }
        values.push(seen.iter().position(|&seen| !seen).unwrap());
    }
    values.into_iter().map(|value| Nimber(value as u32)).collect()
}

/// The period that the second half of the values has.
fn period_of(values: &[Nimber]) -> Option<Periodic<Nimber>> {
    let half = values.len() / 2;
    let length = (1..half / 3).find(|&p| values[half + p..] == values[half..values.len() - p])?;
    Periodic::new(values[..half + length].to_vec(), half)
}

/// Grundy values, or else 0 for the losing heaps. A heap that is no position has 0.
fn searched(rules: &Rules, count: usize, grundy: bool) -> Vec<Nimber> {
    let table = brute::solve(rules, (0..count).map(|n| Position::of_ints([n]))).unwrap();
    let value = |n| match table.get(&Position::of_ints([n])) {
        None => 0,
        Some((_, value)) if grundy => value.unwrap() as u32,
        Some((outcome, _)) => u32::from(*outcome != Outcome::Lose),
    };
    (0..count).map(|n| Nimber(value(n))).collect()
}

fn periodic(values: &[u32], start: usize) -> Periodic<Nimber> {
    Periodic::new(values.iter().copied().map(Nimber).collect(), start).unwrap()
}

#[test]
fn octal_games_have_their_published_periods() {
    let games: [(&[u8], usize, usize); 5] = [
        (&[4, 0], 1, 2),
        (&[0, 7, 7], 71, 12),
        (&[0, 4, 5], 498, 20),
        (&[0, 1, 6, 5], 5181, 1550),
        (&[0, 3, 5, 6], 7315, 142),
    ];
    for (digits, start, length) in games {
        let values = Periodic::new(octal_values(digits, start + length), start).unwrap();
        assert_eq!((values.period().start, values.period().length), (start, length));
        let theorem = certified(&octal(digits), &Claim::grundy(values));
        assert!(matches!(theorem.certificate().method, Method::Period(_)));
    }
}

#[test]
fn periods_are_proved_however_the_moves_are_spelled() {
    let games = [
        "move for t in [2, 5, 7]: n -= t",
        "move for i in 0..n, j in 0..n if i + j + 1 == n and i <= j: split [j, i]",
        "move for i in 0..n: split [x for x in [i, n - 1 - i] if x > 0]",
        "move for i in 0..n if 2 * i != n - 1: split [i, n - 1 - i]\nmove: n -= 1",
        "move: n -= 1\nmove if n % 5 == 0: n -= 2",
        "move for t in [1, 2]: n -= t\nmove if n > 20: n -= 3",
        "move: n -= 1\nmove if n % 2 == 0 and n > 0: split [n / 2, n / 2]",
        "move for t in [1, 3]: n -= t\nlose if n == 9",
    ];
    let of_positive_heaps = [
        "move for t in [2, 5, 7]: n -= t",
        "move for i in 0..n if 2 * i != n - 2: split [i, n - 2 - i]\nmove: n -= 1",
    ];
    let games = games.map(|moves| format!("position n\n{moves}")).into_iter();
    for game in games.chain(of_positive_heaps.map(|m| format!("position n where n >= 1\n{m}"))) {
        let rules = rules(&game);
        let values = period_of(&searched(&rules, 140, true)).expect(&game);
        let theorem = certified(&rules, &Claim::grundy(values));
        assert!(matches!(theorem.certificate().method, Method::Period(_)), "{game}");
    }
}

#[test]
fn a_split_in_three_is_proved() {
    let rules = rules("position n\nmove for i in 0..n, j in 0..n - i: split [i, j, n - 1 - i - j]");
    certified(&rules, &Claim::grundy(periodic(&[0, 1], 0)));
}

#[test]
fn outcomes_are_proved_in_misere_play_and_with_splits() {
    let misere = rules("position n\nmove for t in [1, 4, 10]: n -= t\nmisere");
    certified(&misere, &Claim::losing(period_of(&searched(&misere, 200, false)).unwrap()));
    certified(&rules(KAYLES), &Claim::losing(periodic(&[0, 1], 1)));
}

#[test]
fn a_losing_formula_is_settled_by_the_period_of_the_values() {
    for game in ["games/dawsons_kayles", "games/pe306"] {
        let (rules, claim) = fact(game, "losing");
        certified(&rules, &claim);
    }
    let dawson = "position n\nmove for i in 0..=n - 2: split [i, n - 2 - i]";
    refuted(dawson, "n in [0, 1, 15, 35, 10**12] or n % 34 in [5, 9, 21, 25, 29]");
}

#[test]
fn a_period_that_breaks_past_a_million_is_refuted() {
    let traps = [("traps/split_false_period", 2), ("traps/move_above_million", 3)];
    for (trap, length) in traps {
        let (rules, _) = fact(trap, "false_losing");
        let values = periodic(&[0, 1, 2][..length], 0);
        let found = prove(&rules, &Claim::grundy(values), &Budget::unlimited());
        let Verdict::Refuted(refutation) = found else { panic!("{}", summary(&rules, &found)) };
        assert!(refutation.position[0].as_i64().unwrap() >= 1_000_000);
    }
}

#[test]
fn the_table_agrees_with_plain_search_on_random_octal_games() {
    const COUNT: usize = 1500;
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..25 {
        let digits = [4 * rng.u8(..2), rng.u8(..8), rng.u8(4..8), rng.u8(..8)];
        let mut values = octal_values(&digits, COUNT);
        let actual = values[COUNT - 1];
        values[COUNT - 1].0 += 1;
        let (rules, claim) =
            (octal(&digits), Claim::grundy(Periodic::new(values, COUNT - 1).unwrap()));
        let found = prove(&rules, &claim, &Budget::unlimited());
        let Verdict::Refuted(refutation) = found else { panic!("{}", summary(&rules, &found)) };
        let flaw = Flaw::Grundy { claimed: (actual.0 + 1).into(), actual: actual.0.into() };
        assert_eq!((refutation.position, refutation.flaw), (Position::of_ints([COUNT - 1]), flaw));
    }
}

#[test]
fn forged_hints_are_rejected() {
    let kayles = rules(KAYLES);
    let values = Periodic::new(octal_values(&[0, 7, 7], 83), 71).unwrap();
    let honest = certified(&kayles, &Claim::grundy(values)).certificate().clone();
    let Method::Period(hints) = honest.method else { panic!() };
    let forgeries = [
        (Recurrence { period: 0, ..hints }, "no multiple"),
        (Recurrence { shift: 0, ..hints }, "no multiple"),
        (Recurrence { shift: 18, ..hints }, "no multiple"),
        (Recurrence { threshold: 70, ..hints }, "before its start"),
        (Recurrence { threshold: 100, ..hints }, "do not match"),
        (Recurrence { threshold: usize::MAX, ..hints }, "so long a table"),
        (Recurrence { start: 70, ..hints }, "breaks at 82"),
        (Recurrence { period: 6, ..hints }, "breaks at"),
        (Recurrence { period: 5, shift: 5, ..hints }, "does not repeat"),
    ];
    for (forged, reason) in forgeries {
        let certificate = Certificate { method: Method::Period(forged), ..honest.clone() };
        let found = summary(&kayles, &check(&kayles, &certificate, &Budget::unlimited()));
        assert!(found.starts_with("unknown") && found.contains(reason), "{forged:?}: {found}");
    }
    let measure = Measure::Falls(vec![function(&kayles, "0")]);
    let found = check(&kayles, &Certificate { measure, ..honest }, &Budget::unlimited());
    assert!(matches!(found, Verdict::Unknown(Unknown::NoMeasure)));
}

#[test]
fn a_period_does_not_hide_a_move_that_grows_the_heap_or_a_late_error() {
    let hints = Recurrence { start: 0, period: 2, shift: 2, threshold: 10 };
    for late in ["move if n == 1000: n += 2", "move if n > 500 and 1 / (n - 1000) > 5: n -= 1"] {
        let rules = rules(&format!("position n\nmove: n -= 1\n{late}"));
        let (claim, measure) =
            (Claim::grundy(periodic(&[0, 1], 0)), Measure::Falls(vec![function(&rules, "n")]));
        let certificate = Certificate { claim, measure, method: Method::Period(hints) };
        assert!(matches!(check(&rules, &certificate, &Budget::unlimited()), Verdict::Unknown(_)));
    }
}
