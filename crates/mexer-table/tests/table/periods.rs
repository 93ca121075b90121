//! Periods of games on one heap, against the published ones.

use mexer_lang::{Budget, Exhausted, Fuel, Nimber, Period, Periodic, Rules};
use mexer_table::{PeriodSearch, TableError};

fn find_period(rules: &Rules, outcomes: bool) -> Periodic<Nimber> {
    PeriodSearch::new(rules, outcomes).unwrap().next_candidate(&Budget::unlimited()).unwrap()
}

fn octal(digits: &str) -> Rules {
    let mut text = String::from("position n");
    for (digit, k) in digits.bytes().zip(1..) {
        let moves = [
            format!("\nmove if n == {k}: split []"),
            format!("\nmove if n > {k}: n -= {k}"),
            format!("\nmove for i in 1..n - {k}: split [i, n - {k} - i]"),
        ];
        text.extend(
            moves
                .into_iter()
                .zip([1, 2, 4])
                .filter(|(_, bit)| digit & bit != 0)
                .map(|(line, _)| line),
        );
    }
    Rules::parse(&text).unwrap()
}

#[test]
fn octal_games_have_their_periods() {
    let known = [
        ("77", 71, 12),
        ("07", 53, 34),
        ("156", 3479, 349),
        ("356", 7315, 142),
        ("127", 46_578, 4),
        ("16", 105_351, 149_459),
    ];
    for (digits, start, length) in known {
        let found = find_period(&octal(digits), false);
        assert_eq!(found.period(), Period { start, length }, "0.{digits}");
    }
}

#[test]
fn a_far_move_is_waited_for() {
    let rules = Rules::parse("position n\nmove for t in [1, 1000]: n -= t").unwrap();
    for outcomes in [false, true] {
        let found = find_period(&rules, outcomes);
        assert_eq!(found.period(), Period { start: 0, length: 1001 });
    }
}

#[test]
fn the_search_goes_on_past_a_false_period() {
    let rules = Rules::parse("position n\nmove: n -= 1\nmove if bitlen(n) > 12: n -= 2").unwrap();
    let mut search = PeriodSearch::new(&rules, false).unwrap();
    let mut next = || search.next_candidate(&Budget::unlimited()).unwrap().period().length;
    assert_eq!([next(), next()], [2, 3]);
}

#[test]
fn a_step_that_runs_out_of_fuel_is_taken_again() {
    let mut search = PeriodSearch::new(&octal("6"), false).unwrap();
    let size = search.size();
    let result = search.step(&Budget::unlimited().limited(Fuel(1000)));
    assert!(matches!(result, Err(TableError::Exhausted(Exhausted::Fuel))), "{result:?}");
    assert_eq!(search.step(&Budget::unlimited()).unwrap(), None);
    assert_eq!(search.size(), 2 * size);
}
