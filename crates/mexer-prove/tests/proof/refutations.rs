//! False claims, and true ones that must not be called proved. Most go wrong only at large
//! positions, so that it is the obligations that catch them.

use std::time::Duration;

use mexer_automata::Numeration;
use mexer_check::{Claim, Flaw, Rule, Unknown, Verdict};
use mexer_lang::{Budget, Exhausted, Outcome, Position};
use mexer_prove::prove;

use crate::{ALICE_BROWN, automaton, claim, proved, refuted, rules, unknown, verdict};

const ONE: &str = "position n\nmove: n -= 1";
const FAR: u64 = 1_000_000;

fn is_far(position: &Position) -> bool {
    *position == Position::of_ints([FAR])
}

#[test]
fn the_counterexample_is_the_smallest_position_that_differs() {
    let refutation = refuted(ALICE_BROWN, "x == y");
    assert_eq!(refutation.position, Position::of_ints([0, 1]));
    assert_eq!(
        refutation.explain(&rules(ALICE_BROWN)),
        "x = 0, y = 1 is losing, but is claimed winning"
    );
}

#[test]
fn a_move_between_losing_positions_is_named() {
    let game = format!("{ONE}\nmove if n == {FAR}: n += 4");
    let refutation = refuted(&game, "n % 2 == 0");
    let positions: Vec<_> = refutation.positions().cloned().collect();
    assert_eq!(positions, [Position::of_ints([FAR]), Position::of_ints([FAR + 4])]);
    assert!(refutation.explain(&rules(&game)).ends_with("wrong at one of the two"));
}

#[test]
fn the_position_that_is_wrong_is_told_from_its_neighbours() {
    let game = "position n\nmove for t in 1..=2: n -= t";
    let explain = |text| refuted(game, text).explain(&rules(game));
    assert_eq!(
        explain("n % 3 == 0 or n == 2**64 + 1"),
        "n = 18446744073709551617 is winning, but is claimed losing"
    );
    assert_eq!(
        explain("n % 3 == 0 and n != 2**64 + 2"),
        "n = 18446744073709551618 is losing, but is claimed winning"
    );
    assert_eq!(
        explain("grundy: if n == 2**64 + 1 then 0 else n % 3"),
        "n = 18446744073709551617 has the Grundy value 2, but the claim gives 0"
    );
}

#[test]
fn a_far_ending_is_noticed() {
    for (ending, text) in [
        ("win", "n % 2 == 0"),
        ("draw", "n % 2 == 0"),
        ("win", "n < 10**6 and n % 2 == 0; drawn: n >= 10**6"),
        ("lose", "n < 10**6 and n % 2 == 0; drawn: n >= 10**6"),
    ] {
        assert!(is_far(&refuted(&format!("{ONE}\n{ending} if n == {FAR}"), text).position));
    }
    refuted(&format!("{ONE}\nlose if n == {FAR} + 1"), "grundy: n % 2");
}

#[test]
fn a_far_position_without_moves_wins_under_misere() {
    let game = format!("position n\nmisere\nmove if n != {FAR} + 1: n -= 1");
    refuted(&game, "n % 2 == 1");
    proved(&game, &format!("n % 2 == (if n <= {FAR} then 1 else 0)"));
}

#[test]
fn a_far_negative_value_is_refuted() {
    let refutation = refuted("position n", &format!("grundy: if n == {FAR} then -1 else 0"));
    assert_eq!(refutation.flaw, Flaw::Negative((-1).into()));
}

#[test]
fn each_obligation_of_a_drawn_set_is_needed() {
    let flaw = |game: &str, text: &str| refuted(game, &text.replace("FAR", &FAR.to_string())).flaw;
    assert_eq!(flaw(ONE, "n % 2 == 0; drawn: n == FAR"), Flaw::LosingAndDrawn);
    let unreached = flaw(
        "position n\nmove: n -= 1\nmove if n % 2 == 1: n = 0",
        "n < FAR and n % 2 == 0; drawn: n >= FAR and n % 2 == 0",
    );
    assert_eq!(unreached, Flaw::NoMoveTo(Outcome::Draw));
    let wins =
        flaw("position n\nmove if n > 0: n = n\nmove if n == 10**6: n = 0", "n == 0; drawn: n > 0");
    assert!(matches!(wins, Flaw::Move { from: Outcome::Draw, to: Outcome::Lose, .. }));
    let holds =
        flaw("position n\nmove if n > 0: n = 1", "n == 0 or n == FAR; drawn: n > 0 and n != FAR");
    assert!(matches!(holds, Flaw::Move { from: Outcome::Lose, to: Outcome::Draw, .. }));
}

#[test]
fn a_true_losing_set_is_not_refuted_by_draws_that_it_leaves_out() {
    let by_ending =
        unknown(&format!("{ONE}\ndraw if n >= {FAR}"), &format!("n < {FAR} and n % 2 == 0"));
    assert!(matches!(by_ending, Unknown::Suspicious { position, .. } if is_far(&position)));
    let by_cycle = unknown("position n\nmove for d in [1, -1] if n > 0: n += d", "n == 0");
    assert!(matches!(by_cycle, Unknown::Suspicious { .. }));
}

#[test]
fn a_win_that_is_never_reached_is_not_proved() {
    let game = format!("position n\nmove if n < {FAR}: n -= 1\nmove if n >= {FAR}: n += 1");
    assert!(matches!(unknown(&game, "n % 2 == 0"), Unknown::NoMeasure));
    assert!(matches!(unknown(&game, "grundy: n % 2"), Unknown::NoMeasure));
}

#[test]
fn a_far_run_time_error_is_named_with_its_position() {
    for line in [
        "move if 1 / (if n == 10**6 then 0 else 1) == 2: n = 0",
        "lose if [false, false][if n == 10**6 then 2 else 0]",
        "move if ctz(abs(n - 10**6)) < 0: n = 0",
        "move for i in 0..(1 << (if n == 10**6 then -1 else 0)) if false: n = 0",
        "move if any([i == 0 or 1 % (if n == 10**6 then 0 else 1) == 0 for i in 0..n]): n = -1",
    ] {
        let reason = unknown(&format!("{ONE}\n{line}"), "n % 2 == 0");
        assert!(matches!(&reason, Unknown::Fault { position, .. } if is_far(position)), "{reason}");
    }
}

#[test]
fn an_error_behind_a_guard_or_an_ending_is_no_error() {
    proved("position n\nmove if n > 0 and ctz(n) >= 0: n -= 1", "n % 2 == 0");
    proved("position n\nlose if n == 0\nmove if ctz(n) >= 0: n -= 1", "n % 2 == 0");
}

#[test]
fn what_is_outside_the_logic_is_named() {
    let reason = unknown(ONE, "n * n % 2 == 0").to_string();
    assert_eq!(
        reason,
        "in `n * n`, a product of two unbounded numbers is outside the decidable logic"
    );
}

#[test]
fn a_claim_outside_the_logic_is_refuted_near_a_constant() {
    let game = format!("{ONE}\nmove if n == {FAR}: n = isqrt(n)");
    assert!(is_far(&refuted(&game, "n * n % 2 == 0").position));
}

#[test]
fn equal_parts_are_not_counted_as_one_after_a_second_loop() {
    let game = "position n\nmove if n > 0: split [v for v in [n - 1 for i in 0..(if n == 10**6 then 2 * n else 1)]]";
    assert!(!matches!(verdict(game, "grundy: n % 2"), Verdict::Proved(_)));
}

#[test]
fn a_graph_with_a_second_value_is_not_proved() {
    let accepts_everything = automaton(Numeration::BINARY, 2, &[1], &[0; 4]);
    let verdict = prove(
        &rules("position n"),
        &Claim::Grundy(Rule::Graph(accepts_everything)),
        &Budget::unlimited(),
    );
    assert!(matches!(verdict, Verdict::Unknown(Unknown::Suspicious { .. })));
}

#[test]
fn grundy_values_of_a_misere_game_are_invalid() {
    assert!(matches!(unknown(&format!("{ONE}\nmisere"), "grundy: n % 2"), Unknown::Invalid(_)));
}

#[test]
fn a_formula_of_another_game_is_invalid() {
    let other = claim(&rules(ALICE_BROWN), "y == 0");
    let verdict = prove(&rules(ONE), &other, &Budget::unlimited());
    assert!(matches!(verdict, Verdict::Unknown(Unknown::Invalid(_))));
}

#[test]
fn a_spent_budget_proves_nothing() {
    let game = rules(ONE);
    let verdict = prove(&game, &claim(&game, "n % 2 == 0"), &Budget::new(Duration::ZERO));
    assert!(matches!(verdict, Verdict::Unknown(Unknown::Budget(Exhausted::Time))));
}
