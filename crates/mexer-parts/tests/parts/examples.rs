//! Positions far past any plain search, whose values are known.

use mexer_lang::{Budget, EvalError, Exhausted, Fuel, Outcome, Position, Solver, Value};
use mexer_parts::Parts;

use crate::rules;

const KAYLES: &str = r#"position s: text("IX")
move for i in 0..len(s) if s[i] == "I": s[i] = "X"
move for i in 1..len(s) if s[i - 1] == "I" and s[i] == "I": s[i - 1] = "X", s[i] = "X""#;

#[test]
fn a_long_row_of_pins_has_the_values_of_kayles() {
    let (game, budget) = (rules(KAYLES), Budget::unlimited().limited(Fuel::millis(200)));
    let mut parts = Parts::new(&game).unwrap();
    for (length, value) in (288..).zip([4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]) {
        let row = Position(vec![Value::text(&"I".repeat(length))]);
        assert_eq!(parts.within(&budget).grundy(&row).unwrap(), value.into());
    }
}

#[test]
fn calls_with_more_and_more_fuel_go_on_where_the_last_ended() {
    let (game, row) = (rules(KAYLES), Position(vec![Value::text(&"I".repeat(291))]));
    let mut parts = Parts::new(&game).unwrap();
    let mut attempt =
        |millis| parts.within(&Budget::unlimited().limited(Fuel::millis(millis))).grundy(&row);
    assert!(matches!(attempt(1), Err(EvalError::Exhausted(Exhausted::Fuel))));
    assert_eq!((0..20).find_map(|_| attempt(8).ok()), Some(8.into()));
}

#[test]
fn a_tree_with_marks_is_hackenbush() {
    let game = rules(
        "param t: tree
position alive: list
move for v in 1..len(t) if alive[v] == 1: alive = [if u in subtree(t, v) then 0 else alive[u] for u in 0..len(t)]",
    );
    // Stalks of 40 and 59 edges.
    let parent = |v: usize| if v == 41 { 0 } else { v - 1 };
    let around =
        |v| Value::list((0..100).filter(|&u| u > 0 && parent(u) == v || v > 0 && parent(v) == u));
    let position =
        Position(vec![Value::List((0..100).map(around).collect()), Value::list([1; 100])]);
    let value = Parts::new(&game).unwrap().within(&Budget::unlimited()).grundy(&position);
    assert_eq!(value.unwrap(), (40 ^ 59).into());
}

#[test]
fn a_rook_that_steps_on_an_odd_board_loses_from_the_commoner_colour() {
    let game = rules(
        "position seen: list(list), r, c where r < len(seen) and c < len(seen)
move for (y, x) in [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]]
    if 0 <= y < len(seen) and 0 <= x < len(seen) and seen[y][x] == 0: seen[r][c] = 1, r = y, c = x",
    );
    let board = Value::List(vec![Value::list([0; 31]); 31].into());
    let (mut parts, budget) =
        (Parts::new(&game).unwrap(), Budget::unlimited().limited(Fuel::millis(100)));
    for (r, c) in (0..31).flat_map(|r| (0..31).map(move |c| (r, c))) {
        let position = Position(vec![board.clone(), Value::int(r), Value::int(c)]);
        assert_eq!(
            parts.within(&budget).outcome(&position).unwrap() == Outcome::Lose,
            (r + c) % 2 == 0
        );
    }
}

#[test]
fn rules_that_may_fail_are_declined() {
    for fault in ["1 / a[0] >= 0", "(a[0] < 9 or a[len(a)] == 0)", "a[a[0]] >= 0"] {
        let game =
            rules(&format!("position a: list\nmove for i in 0..len(a) if {fault}: a[i] -= 1"));
        let found = Parts::new(&game)
            .unwrap()
            .within(&Budget::unlimited())
            .outcome(&Position(vec![Value::list([1, 1])]));
        assert!(matches!(found, Err(EvalError::Exhausted(Exhausted::Steps))), "{fault}");
    }
}

#[test]
fn a_listing_that_runs_out_of_fuel_goes_on_where_it_ended() {
    let game = rules(
        "position a: list\nmove for i in 1..len(a), x in 1..=a[i]: a = [if j == i then a[j] - x else if j == i - 1 then a[j] + x else a[j] for j in 0..len(a)]",
    );
    let (mut parts, stairs) = (Parts::new(&game).unwrap(), Position(vec![Value::list(0..100)]));
    let mut attempt =
        || parts.within(&Budget::unlimited().limited(Fuel::millis(2))).grundy(&stairs);
    assert!(matches!(attempt(), Err(EvalError::Exhausted(Exhausted::Fuel))));
    let odd = (1..100).step_by(2).fold(0, |total, own| total ^ own);
    assert_eq!((0..40).find_map(|_| attempt().ok()), Some(odd.into()));
}

#[test]
fn a_row_that_rays_cut_has_the_values_of_the_sum_that_it_is() {
    // A move clears a stone and the rest of its run to the right, so each run is a Nim heap.
    let game = rules(
        r#"position s: text("o.")
move for i in 0..len(s) if s[i] == "o":
    s = join([if j >= i and "." not in s[i..j + 1] then "." else s[j] for j in 0..len(s)])"#,
    );
    let runs = [17, 9, 30, 4, 12];
    let row = Position(vec![Value::text(&runs.map(|own| "o".repeat(own)).join("."))]);
    let value = Parts::new(&game).unwrap().within(&Budget::unlimited()).grundy(&row);
    assert_eq!(value.unwrap(), runs.iter().fold(0, |total, own| total ^ own).into());
}

#[test]
fn stalks_of_two_colours_add_up_as_fractions() {
    let game = rules(
        r#"position rows: list(text("AB."))
move for r in 0..len(rows), i in 0..len(rows[r]) if rows[r][i] == "AB"[turn]:
    rows[r] = rows[r][..i] + "." * (len(rows[r]) - i)"#,
    );
    // 1/2 + 1/4 + ... + 2^-19, and -1: what is missing for 0 is one more stalk of the least.
    let stalk = |digits: usize| Value::text(&format!("A{}", "B".repeat(digits)));
    let (mut parts, budget) = (Parts::new(&game).unwrap(), Budget::unlimited());
    use Outcome::{Lose, Win};
    for (last, outcomes) in [(20, [Lose, Win]), (19, [Lose, Lose]), (18, [Win, Lose])] {
        let rows =
            Value::List((1..20).chain([last]).map(stalk).chain([Value::text("B")]).collect());
        let at = |turn| Position(vec![rows.clone(), Value::int(turn)]);
        assert_eq!([0, 1].map(|turn| parts.within(&budget).outcome(&at(turn)).unwrap()), outcomes);
    }
}

#[test]
fn a_board_that_stays_whole_is_given_up() {
    let game = rules(
        "position a: list\nmove for i in 0..len(a) if a[i] == 0 and sum(a) % 3 != 2 or a[i] == 0 and i % 2 == 0: a[i] = 1",
    );
    let found = Parts::new(&game)
        .unwrap()
        .within(&Budget::unlimited().limited(Fuel::millis(1_000)))
        .outcome(&Position(vec![Value::list([0; 24])]));
    assert!(matches!(found, Err(EvalError::Exhausted(Exhausted::Steps))));
}
