//! Partial theorems, and their scopes.

use mexer_check::{Checker, Failure, ParamSlices, PartialTheorem, Unknown};
use mexer_lang::{Budget, Fuel, Position, Rules, Value};
use mexer_prove::{Slices, prove_slices};

use crate::corpus::fact;
use crate::{TAKE_UP_TO_K, certified, claim, rules};

const NIM: &str = "position a: list\nmove for i in 0..len(a), t in 1..=a[i]: a[i] -= t";
const RESIDUE: &str = "n % (k + 1) == 0";

fn slices(rules: &Rules, text: &str) -> Slices {
    prove_slices(rules, &claim(rules, text), &Budget::unlimited())
}

#[track_caller]
fn widest(rules: &Rules, text: &str) -> PartialTheorem {
    match slices(rules, text) {
        Slices::Proved { theorem, can_widen: false } => *theorem,
        other => panic!("{rules}{other:?}"),
    }
}

fn take_up_to_k(constraint: &str) -> Rules {
    rules(&format!("{TAKE_UP_TO_K}\ninput n, k where {constraint}"))
}

#[test]
fn params_reach_the_bounds_of_the_input() {
    let rules = take_up_to_k("1 <= k <= 100 and n <= 10**18");
    let theorem = widest(&rules, RESIDUE);
    assert_eq!(theorem.scope(), "each k <= 100");
    assert!(theorem.covers_input(&rules) && theorem.at_start(&rules).is_some());
    assert!(theorem.covers(&Position::of_ints([100, 7])));
    assert!(!theorem.covers(&Position::of_ints([101, 7])));
    assert_eq!(widest(&take_up_to_k("990 <= k < 993"), RESIDUE).scope(), "each 990 <= k <= 992");
}

#[test]
fn two_params_have_a_bound_each() {
    let game = "param a, b where 1 <= a <= b\nposition n\nmove for i in a..=b: n -= i";
    let rules = rules(&format!("{game}\ninput n, a, b where a <= 2 and a + b <= 7"));
    let theorem = widest(&rules, "n % (a + b) < a");
    assert_eq!(theorem.scope(), "each a <= 2 and b <= 6");
    assert!(theorem.covers_input(&rules));
}

#[test]
fn an_input_is_covered_only_if_its_constraints_show_it() {
    let theorem = widest(&take_up_to_k("k <= 5"), RESIDUE);
    for covered in ["k <= 5", "k <= n <= 4", "2 * k < 12 and is_prime(n)", "k in [2, 5]"] {
        assert!(theorem.covers_input(&take_up_to_k(covered)), "{covered}");
    }
    for open in ["k <= 6", "k <= n", "k <= 5 or n == 2**70", "k + n <= 5", "is_prime(k)"] {
        let rules = rules(&format!("{TAKE_UP_TO_K}\ninput n, k where {open}\nstart n = abs(n)"));
        assert!(!theorem.covers_input(&rules) && theorem.at_start(&rules).is_none(), "{open}");
    }
    assert!(
        !theorem.covers_input(&rules(&format!("{TAKE_UP_TO_K}\nmisere\ninput n, k where k < 3")))
    );
}

#[test]
fn lengths_reach_the_bounds_of_the_input() {
    let with = |input: &str| rules(&format!("{NIM}\ninput {input}"));
    let theorem = widest(&with("n, a[n] where n == 2"), "xor(a) == 0");
    assert_eq!(theorem.scope(), "each length <= 2");
    assert!(theorem.covers(&[Value::list([9, 9])]) && !theorem.covers(&[Value::list([0, 0, 0])]));
    let covered =
        ["a[2]", "n, a[n] where len(a) < 3", "x, y\nstart a = [x, y]", "b[1]\nstart a = b + b"];
    covered.iter().for_each(|input| assert!(theorem.covers_input(&with(input)), "{input}"));
    let open = [
        "n, a[n] where n <= 3",
        "n, a[n] where sum(a) <= 2",
        "b[2]\nstart a = b + [1]",
        "b[2]\nstart a = [x for x in b, y in b]",
        "n where n <= 2\nstart a = [i for i in 0..=n]",
    ];
    open.iter().for_each(|input| assert!(!theorem.covers_input(&with(input)), "{input}"));
}

#[test]
fn a_false_slice_refutes_the_claim_in_the_whole_game() {
    let (trap, claim) = fact("traps/list_length_9", "false_losing");
    let Slices::Refuted(refutation) = prove_slices(&trap, &claim, &Budget::unlimited()) else {
        panic!()
    };
    assert_eq!(refutation.position[0].length(), Some(9));
    let found = slices(&take_up_to_k("k <= 90"), &format!("{RESIDUE} or k == 77 and n == 10**9"));
    let Slices::Refuted(refutation) = found else { panic!("{found:?}") };
    assert!(refutation.positions().all(|at| at.len() == 2 && at[0] == Value::int(77)));
}

#[test]
fn slices_may_use_the_order_of_a_bag() {
    let (rules, claim) = fact("games/arc137_c", "losing");
    let budget = Budget::unlimited().limited(Fuel::millis(1_000));
    let Slices::Proved { theorem, .. } = prove_slices(&rules, &claim, &budget) else { panic!() };
    assert!(theorem.covers(&[Value::list([1, 2, 3, 4])]));
}

#[test]
fn slices_that_are_empty_or_that_a_move_leaves_do_not_count() {
    let long = rules(&NIM.replace("list", "list where len(a) >= 15"));
    assert!(matches!(slices(&long, "xor(a) == 0"), Slices::Nothing { can_widen: false }));
    let growing =
        rules(&format!("{NIM}\nmove if len(a) == 4 and a[0] > 0: a = [0] + a[1..] + [a[0] - 1]"));
    assert_eq!(widest(&growing, "xor(a) == 0").scope(), "each length <= 3");
}

#[test]
fn too_little_fuel_gives_a_scope_that_can_widen() {
    let rules = take_up_to_k("k <= 3000");
    let budget = Budget::unlimited().limited(Fuel::millis(100));
    let found = prove_slices(&rules, &claim(&rules, RESIDUE), &budget);
    let Slices::Proved { theorem, can_widen: true } = found else { panic!("{found:?}") };
    assert!(!theorem.covers_input(&rules));
}

#[test]
fn the_checker_takes_only_theorems_of_the_very_slices_and_all_of_them() {
    let (game, budget) = (rules(TAKE_UP_TO_K), Budget::unlimited());
    let residue = claim(&game, RESIDUE);
    let checker = Checker::new(&game, &residue, &budget).unwrap();
    let mut slices = ParamSlices::new(&checker).unwrap();
    for k in [0, 1, 3] {
        slices.add(&[k], |rules, claim| Ok(certified(rules, claim))).unwrap();
    }
    assert!(slices.theorem(&[0..=1]).is_some() && slices.theorem(&[0..=3]).is_none());
    let other_claim = slices.add(&[2], |rules, _| Ok(certified(rules, &claim(rules, "n % 3 < 1"))));
    // These rules print as the slice does, but have no position.
    let empty =
        rules(&TAKE_UP_TO_K.replace(">= 1", ">= 9")).with_param("k", Value::int(2)).unwrap();
    let other_rules = slices.add(&[2], |_, claim| Ok(certified(&empty, claim)));
    for forged in [other_claim, other_rules] {
        assert!(matches!(forged, Err(Failure::Unknown(Unknown::Invalid(_)))));
    }
}

#[test]
fn slices_cover_a_judge_that_prints_unless_it_asks_about_other_params() {
    let with = |print: &str| rules(&format!("{TAKE_UP_TO_K}\ninput n, k where k <= 5\n{print}"));
    let theorem = widest(&with("print wins()"), RESIDUE);
    assert!(theorem.covers_input(&with("print wins()")));
    assert!(!theorem.covers_input(&with("print wins(k = k + 1)")));
    assert!(!theorem.covers_input(&with("start k = k + 1\nprint wins()")));
}

#[test]
fn a_few_params_are_taken_before_short_lengths() {
    let game = "param k\nposition a: list\nmove for i in 0..len(a) if a[i] > k: a = remove(a, i)";
    let game = rules(&format!("{game}\ninput n, k, a[n] where k <= 4"));
    let theorem = widest(&game, "len([v for v in a if v > k]) % 2 == 0");
    assert!(theorem.scope() == "each k <= 4" && theorem.covers_input(&game));
}

#[test]
fn what_cannot_be_read_of_an_input_is_left_out() {
    let with = |input: &str| rules(&format!("{TAKE_UP_TO_K}\ninput {input}"));
    let theorem = widest(&with("n, k where k <= 5"), RESIDUE);
    for (input, is_covered) in [
        ("n, k where 1 <= k <= 5 and 1 <= n and n * k <= 10**18 and n % k == 0", true),
        ("n, k where 1 <= n and n * k <= 10**18 and n % k == 0", false),
        ("n, m, k, a[gcd(n, m)] where k <= 5", true),
        ("n, m, k, a[gcd(n, m)] where k <= 5 + len(a)", false),
    ] {
        assert_eq!(theorem.covers_input(&with(input)), is_covered, "{input}");
    }
}
