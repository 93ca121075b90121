use fastrand::Rng;
use mexer_lang::{Evaluator, Outcome, Position};

use super::*;
use crate::Solver;

const PAIRS: &str = "position a: list, b: list where len(a) == len(b)";
const TRIALS: usize = 60;

fn of_pairs(pick: &str, keep: &str) -> String {
    let kept = |list| format!("{list} = [{list}[j] for j in 0..len(b) if {keep}]");
    format!("{PAIRS}\nmove for i in 0..len(a) if {pick}: {}, {}", kept("a"), kept("b"))
}

/// How many of some random positions it settles. Each value must be that of plain search.
fn settled(text: &str) -> usize {
    let (rules, budget) = (Rules::parse(text).unwrap(), Budget::unlimited());
    let (mut solver, mut rng) = (Solver::new(&rules), Rng::with_seed(1));
    solver.set_work_limit(Some(u64::MAX));
    let mut is_settled = |length| {
        let mut list = || Value::list((0..length).map(|_| rng.u32(1..12)));
        let values = rules.variables.iter().map(|_| list()).collect();
        let position: Position = Evaluator::new(&rules, &budget).position(values).unwrap().unwrap();
        let Some(mut components) = Components::of(&rules, &position, &budget).unwrap() else {
            return false;
        };
        let value = components.grundy(Fuel::UNLIMITED, &budget).unwrap();
        assert_eq!(Some(value), solver.grundy(&position, &budget).unwrap(), "{text}\n{position:?}");
        true
    };
    (0..TRIALS).filter(|round| is_settled(3 + round % 8)).count()
}

#[test]
fn values_equal_those_of_plain_search_however_the_game_is_spelled() {
    let intervals = of_pairs("true", "a[j] + b[j] <= a[i] or a[i] + b[i] <= a[j]");
    let matching = "if a[i] == a[j] or b[i] == b[j]";
    for text in [
        format!("{intervals}\nlose if len(a) == 0"),
        format!("{intervals}\nlose if b == []"),
        intervals.replace("move for i in 0..len(a)", "move if len(b) > 0 for i in 0..=len(a) - 1"),
        intervals.replace(" where len(a) == len(b)", " where len(a) <= 100"),
        intervals.replacen("a[j] + b[j] <= a[i]", "not a[j] + b[j] > a[i]", 1),
        of_pairs("true", "apart(a[i], a[j])") + "\ndef apart(x, y) = abs(x - y) > 1",
        of_pairs("a[i] != b[i]", "i != j and a[j] != b[i]"),
        of_pairs("a[i] % 3 > 0", "j < i or a[j] > a[i] + 2"),
        format!(
            "{PAIRS}\nlose if len(a) < 2\nmove for j in 0..len(a), i in 0..j {matching}:
    a = remove(remove(a, j), i), b = remove(remove(b, i), j - 1)"
        ),
        format!(
            "{PAIRS}\nmove for i in 0..len(a), j in i + 1..len(a) {matching}:
    a = a[..i] + a[i + 1..j] + a[j + 1..], b = [b[k] for k in 0..len(b) if k != i and k != j]
move for i in 0..len(a) if a[i] < 3: a = remove(a, i), b = remove(b, i)"
        ),
        "position a: bag\nmove for p in a if p > 1: a = [v for v in a if v % p != 0]".into(),
        "position a: bag\nmove for p in a, d in factors(p): a = [v for v in a if v % d != 0]"
            .into(),
        "position a: list, banned: list where not any([v == 0 for v in a])
move for i in 0..len(a) if a[i] not in banned: a = [v for v in remove(a, i) if abs(v - a[i]) != 1]"
            .into(),
    ] {
        assert_eq!(settled(&text), TRIALS, "{text}");
    }
}

#[test]
fn games_whose_rows_interact_in_other_ways_are_left_alone() {
    let plain = of_pairs("true", "abs(a[j] - a[i]) > 1");
    let two = "position a: list\nmove for i in 0..len(a), j in i + 1..len(a)";
    for text in [
        of_pairs("i % 2 == 0", "j != i"),
        of_pairs("a[i] == max(a)", "j != i"),
        of_pairs("len(a) != 2", "j != i"),
        of_pairs("true", "abs(i - j) > 1"),
        of_pairs("true", "a[j] != a[0] and j != i"),
        of_pairs("true", "j != i and len(a) > 2"),
        of_pairs("true", "a[j] <= a[i]"),
        of_pairs("true", "1 / (a[j] - a[i]) > 0"),
        plain.replace("len(b)\n", "len(b) and len(a) != 1\n"),
        plain.replace("len(b)\n", "len(b) and any([v > 0 for v in a])\n"),
        plain.replace("b = [b[j]", "b = [a[j]"),
        plain
            .replacen("> 1", "> 20", 1)
            .replace("> 1", "> 0")
            .replace("abs(a[j] - a[i]) > 0", "i != j"),
        plain.replace("i in 0..", "i in 1.."),
        format!("{plain}\nmisere"),
        format!("{plain}\nwin if len(a) == 0"),
        format!("{plain}\nlose if len(a) == 1"),
        format!("{two}: a = remove(remove(a, j), j - 1)"),
        format!("{two}: a = a[j..] + a[..i]"),
        "position a: list\nmove for i in 0..len(a) - 1: a = a[..i] + a[i + 2..]".into(),
    ] {
        assert_eq!(settled(&text), 0, "{text}");
    }
}

#[test]
fn a_solver_takes_whichever_of_components_and_plain_search_is_quicker() {
    let budget = Budget::unlimited().limited(Fuel::millis(5000));
    let outcome = |text: &str, list: Vec<u32>| {
        let position = Position(vec![Value::list(list)]);
        Solver::new(&Rules::parse(text).unwrap()).outcome(&position, &budget).unwrap()
    };
    // Node Kayles on a path is Dawson's chess, which is lost with 34 + 34 + 8 squares.
    let path = "position a: bag\nmove for p in a: a = [v for v in a if abs(v - p) > 1]";
    assert_eq!(outcome(path, (0..76).collect()), Outcome::Lose);
    // Equal rows make few bags but very many sets.
    let pairs = "position a: bag\nmove for j in 0..len(a), i in 0..j: a = remove(remove(a, j), i)";
    assert_eq!(outcome(pairs, (0..60).map(|row| row % 3).collect()), Outcome::Lose);
}
