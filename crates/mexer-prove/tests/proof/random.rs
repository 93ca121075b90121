//! Random games with true, fitted and mutated claims: no verdict may disagree with brute force.

use std::collections::BTreeMap;

use fastrand::Rng;
use mexer_check::{Claim, Goal, Verdict};
use mexer_lang::{Budget, Evaluator, Int, Outcome, Position, Rules};
use mexer_prove::{find_move, prove};

use crate::brute::{self, Table};
use crate::{claim, rules};

/// Claims are fitted to the positions below the first size, and held against those below the
/// second.
const FITTED: i64 = 14;
const COMPARED: i64 = 26;

/// Templates, in which `X` and `Y` are the two variables in either order, `C` is a small constant,
/// `F` one that small tables do not reach, and `G` a guard.
const MOVES: &[&str] = &[
    "move: X -= C",
    "move if G: X -= C",
    "move for t in [C, C]: X -= t",
    "move for t in 1..=C if G: X -= t",
    "move for t in 1..=X: X -= t",
    "move for t in 0..=X + Y + 4 if t % 2 == 1 and t <= X: X = X - t",
    "move for t in 1..=X/2: X -= 2*t, Y += t",
    "move: X -= C, Y -= 1",
    "move if X > 0: X = X / 2",
    "move if X > Y: X = if G then Y else X - 1",
    "move for t in 0..X: X = t, Y = min(Y, t)",
    "move if X == F: X -= C",
];
const CYCLES: &[&str] =
    &["move if X < F and G: X += C", "move if G: X = Y, Y = X", "move if X > F and G: X = X"];
const ENDINGS: &[&str] = &[
    "lose if X == F",
    "lose if X < C",
    "win if X == C",
    "win if X + Y == F",
    "misere",
    "draw if X == F and G",
];
const GUARDS: &[&str] =
    &["X % 2 == 0", "X % 3 != 1", "X > C", "X < F", "X >= Y", "X != Y", "(X & 2) == 0", "true"];
const SPLITS: &[&str] = &[
    "move for i in 0..X: split [(i, Y), (X - 1 - i, Y)]",
    "move for i in 0..X if G: split [(i, y), (i, y)]",
    "move if x > 0: split [(x - 1, y) for i in 0..y]",
    "move if G: split [(v, y) for v in [x - 1, x - C] if v % 3 != 0]",
    "move for t in 0..x if G: split [(v, y) for v in t..x]",
];
/// Moves and features of games in which `y` is a param.
const PARAM_MOVES: &[&str] = &[
    "move for t in 1..=y: x -= t",
    "move for t in [1, y]: x -= t",
    "move: x -= y",
    "move: x -= y + 1",
    "move for t in y..=2*y: x -= t",
    "move for t in 1..=y if t % 2 == 1: x -= t",
    "move if y == F: x -= C",
    "move if x % (y + 1) > 1: x -= 2",
];
const PARAM_FEATURES: &[&str] = &[
    "min(x % (y + 1), 2)",
    "if x % (y + 1) == y then 1 else 0",
    "x % (y + 1) % 2",
    "x / y % 3",
    "x / y % 2",
    "x / (y + 1) % 2",
    "x % 2",
    "y % 2",
    "min(y, 2)",
];
const FEATURES: &[&str] = &[
    "x % 2",
    "y % 2",
    "x % 3",
    "y % 3",
    "x % 4",
    "y % 4",
    "x % 5",
    "(x + y) % 3",
    "min(x, 2)",
    "min(y, 2)",
    "min(x, 4)",
    "min(y, 4)",
    "max(-2, min(x - y, 2))",
    "min(x ^ y, 2)",
    "ctz(x + 1) % 2",
];

fn fill(rng: &mut Rng, templates: &[&str]) -> String {
    let (first, second) = if rng.bool() { ("x", "y") } else { ("y", "x") };
    let template = templates[rng.usize(..templates.len())];
    let (first, second) = if template.contains("split") { ("x", "y") } else { (first, second) };
    let expand = |letter| match letter {
        'X' => first.into(),
        'Y' => second.into(),
        'C' => rng.u8(1..=3).to_string(),
        'F' => rng.u8(10..=22).to_string(),
        'G' => format!("({})", fill(rng, GUARDS)),
        _ => String::from(letter),
    };
    template.chars().map(expand).collect()
}

/// The text of a game, and the features that may describe it. A bounded game is its own table.
fn game(rng: &mut Rng) -> (String, Vec<&'static str>) {
    let (head, moves, mut features) = match rng.u8(..5) {
        0 => ("param y where y >= 1\nposition x", PARAM_MOVES, PARAM_FEATURES.to_vec()),
        1 => ("position x, y where x <= 13 and y <= 4", MOVES, vec!["x", "y"]),
        2 => ("position x, y where y <= 2", MOVES, FEATURES.to_vec()),
        _ => ("position x, y", MOVES, FEATURES.to_vec()),
    };
    let mut lines = vec![head.to_owned()];
    lines.extend((0..rng.u8(1..=2)).map(|_| fill(rng, moves)));
    match rng.u8(..6) {
        0 if moves == MOVES => lines.push(fill(rng, SPLITS)),
        1 if moves == MOVES => lines.push(fill(rng, CYCLES)),
        2 | 3 => lines.push(fill(rng, ENDINGS)),
        _ => {}
    }
    rng.shuffle(&mut features);
    (lines.join("\n"), features)
}

fn square(size: i64) -> impl Iterator<Item = Position> {
    (0..size).flat_map(move |a| (0..size).map(move |b| Position::of_ints([a, b])))
}

/// A formula that gives each position its label, by a lookup on as few features as suffice.
fn fit(rules: &Rules, features: &[&str], labelled: &[(&Position, usize)]) -> Option<String> {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(rules, &budget);
    let mut column = |feature: &&str| {
        let feature = crate::function(rules, feature);
        labelled.iter().map(|(at, _)| evaluator.number(&feature, at).unwrap()).collect()
    };
    let columns: Vec<Vec<Int>> = features.iter().map(&mut column).collect();
    let lookup = |used: &[usize]| {
        let mut lookup = BTreeMap::new();
        let key = |row: usize| used.iter().map(|&i| columns[i][row].clone()).collect::<Vec<_>>();
        let mut rows = labelled.iter().enumerate();
        rows.all(|(row, &(_, label))| *lookup.entry(key(row)).or_insert(label) == label)
            .then_some(lookup)
    };
    let mut used: Vec<usize> = (0..features.len()).collect();
    for dropped in 0..features.len() {
        let fewer: Vec<usize> = used.iter().copied().filter(|&i| i != dropped).collect();
        if !fewer.is_empty() && lookup(&fewer).is_some() {
            used = fewer;
        }
    }
    let key = used.iter().map(|&i| features[i]).collect::<Vec<_>>().join(", ");
    let lookup = lookup(&used).filter(|lookup| lookup.len() <= 70)?;
    let cases = lookup.iter().filter(|(_, label)| **label != 0);
    Some(
        cases
            .map(|(values, label)| format!("if [{key}] == {values:?} then {label} else "))
            .collect::<String>()
            + "0",
    )
}

/// A claim that fits the small positions, and is then perhaps changed at a larger one.
fn guess(rng: &mut Rng, rules: &Rules, features: &[&str], table: &Table) -> Option<String> {
    let of_values = rules.normal_play() && (rules.splits() && rng.bool() || rng.u8(..3) == 0);
    let label = |at: &Position| {
        let (at, &(outcome, grundy)) = table.get_key_value(at)?;
        let code = [Outcome::Win, Outcome::Lose, Outcome::Draw].iter().position(|&o| o == outcome);
        Some((at, if of_values { grundy } else { code }?))
    };
    let labelled: Vec<_> = square(FITTED).filter_map(|at| label(&at)).collect();
    let mut text = fit(rules, features, &labelled)?;
    if rng.u8(..3) == 0 {
        let (x, y) = (rng.i64(9..FITTED), rng.i64(1..=2));
        text = format!("if x == {x} and y == {y} then {} else {text}", rng.u8(..3));
    }
    Some(match (of_values, !rules.splits() && rng.bool()) {
        (true, _) => format!("grundy: {text}"),
        (false, true) => format!("({text}) == 1; drawn: ({text}) == 2"),
        (false, false) => format!("({text}) == 1"),
    })
}

/// Whether the claim is right at every position of the table. With `whole`, a losing set without
/// a drawn one also claims that there are no draws.
fn is_right(rules: &Rules, claim: &Claim, table: &Table, whole: bool) -> bool {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(rules, &budget);
    table.iter().all(|(at, &(outcome, grundy))| {
        match (claim, claim.outcome(&mut evaluator, at).unwrap()) {
            (Claim::Grundy(rule), _) => {
                rule.value(&mut evaluator, at).unwrap().to_usize() == grundy
            }
            (Claim::Losing { drawn: None, .. }, Outcome::Win) if !whole => outcome != Outcome::Lose,
            (_, claimed) => claimed == outcome,
        }
    })
}

/// A winning move is found just where there is one.
fn check_move(rng: &mut Rng, rules: &Rules, claim: &Claim, table: &Table) {
    let (at, (outcome, _)) = table.iter().nth(rng.usize(..table.len())).unwrap();
    let budget = Budget::unlimited();
    let over = matches!(Evaluator::new(rules, &budget).turn(at), Ok(mexer_lang::Turn::Over(_)));
    if let Ok(found) = find_move(
        rules,
        claim,
        at,
        &Goal::Losing,
        &Budget::unlimited().limited(mexer_lang::Fuel::millis(2_000)),
    ) {
        assert_eq!(found.is_some(), *outcome == Outcome::Win && !over, "{rules}{at:?}");
    }
}

#[derive(Debug, Default)]
struct Tally {
    proved: usize,
    refuted: usize,
    /// Refuted at positions too large for brute force.
    unchecked: usize,
    unknown: usize,
}

fn try_seed(seed: u64, tally: &mut Tally) -> Option<()> {
    let rng = &mut Rng::with_seed(seed);
    let (game, features) = game(rng);
    let rules = rules(&game);
    let table = brute::solve(&rules, square(COMPARED))?;
    let text = guess(rng, &rules, &features, &table)?;
    let claim = claim(&rules, &text);
    match prove(&rules, &claim, &Budget::unlimited().limited(mexer_lang::Fuel::millis(2_000))) {
        Verdict::Proved(_) => {
            assert!(is_right(&rules, &claim, &table, true), "seed {seed}: {game}\n{text}");
            check_move(rng, &rules, &claim, &table);
            tally.proved += 1;
        }
        Verdict::Refuted(refutation) => match brute::solve(&rules, [refutation.position]) {
            Some(reached) => {
                assert!(!is_right(&rules, &claim, &reached, false), "seed {seed}: {game}\n{text}");
                tally.refuted += 1;
            }
            None => tally.unchecked += 1,
        },
        Verdict::Unknown(reason) => {
            let reason = reason.to_string();
            assert!(
                !reason.contains("the evaluator does not"),
                "seed {seed}: {game}\n{text}\n{reason}"
            );
            tally.unknown += 1;
        }
    }
    Some(())
}

fn run(seeds: std::ops::Range<u64>) {
    let mut tally = Tally::default();
    for seed in seeds.clone() {
        try_seed(seed, &mut tally);
    }
    println!("{tally:?}");
    assert!(tally.proved.min(tally.refuted) >= seeds.count() / 10, "{tally:?}");
}

#[test]
fn no_verdict_on_a_random_game_disagrees_with_brute_force() {
    run(0..150);
}

#[test]
#[ignore = "takes minutes"]
fn no_verdict_on_random_games_disagrees_with_brute_force_in_a_long_run() {
    run(150..1_500);
}
