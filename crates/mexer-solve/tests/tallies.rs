//! Rules in counts and sums are learned and proved, however a game singles out its elements.

use mexer_check::{Claim, Verdict};
use mexer_guess::tallies::Learner;
use mexer_lang::{Budget, Fuel, Rules};
use mexer_prove::{find_invariant, prove};

const ROW: &str = "input n, a[n] where 1 <= n <= 10**5 and all([1 <= v <= 10**9 for v in a])";
const ROW_AND_K: &str =
    "input n, k, a[n] where 1 <= k <= n <= 10**5 and all([1 <= v <= 10**9 for v in a])";

/// The rule that is proved for what the tests reach, and its measure.
#[track_caller]
fn proved(game: &str, input: &str) -> (String, String) {
    let rules = Rules::parse(&format!("{game}\n{input}")).unwrap();
    let budget = Budget::unlimited().with_memory(256 << 20).limited(Fuel::millis(1_000));
    let invariant = find_invariant(&rules, &budget).unwrap();
    let game = invariant.as_ref().map_or(&rules, |own| own.game());
    let mut learner = Learner::of_margins(game).or_else(|| Learner::new(game)).unwrap();
    loop {
        let Some(proposal) = learner.step(&budget).unwrap() else { continue };
        let text = proposal.formula.to_string();
        let claim = match game.is_scoring() {
            true => Claim::Value(proposal.formula.into()),
            false => Claim::Losing {
                losing: proposal.formula.into(),
                drawn: proposal.drawn.map(Into::into),
            },
        };
        match prove(game, &claim, &budget) {
            Verdict::Proved(theorem) => return (text, theorem.measure().to_string()),
            Verdict::Refuted(why) => learner.refute(why.positions().cloned()),
            Verdict::Unknown(why) => panic!("{text}: {why}"),
        }
    }
}

#[test]
fn elements_that_both_players_may_take_are_counted_apart() {
    let game = "param k\nposition a: list
first move for j in 0..len(a) if a[j] >= k: a = remove(a, j)
second move for j in 0..len(a) if a[j] <= k: a = remove(a, j)";
    assert!(proved(game, ROW_AND_K).0.contains("v >= k and v <= k"));
}

#[test]
fn a_test_in_a_helper_is_counted() {
    let game = "position s: text(\"abcdefgh\")\ndef is_light(c) = c in \"aeh\"
move for j in 0..len(s) if is_light(s[j]): s = remove(s, j)";
    let (rule, _) = proved(game, "input s where 1 <= len(s) <= 10**5");
    assert_eq!(rule, "len([v for v in s if is_light(v)]) % 2 == 0");
}

#[test]
fn the_room_below_a_bound_is_both_rule_and_measure() {
    let game = "param k\nposition a: list\nmove for j in 0..len(a) if a[j] < k: a[j] += 1";
    let room = "sum([k - v for v in a if v < k])";
    assert_eq!(proved(game, ROW_AND_K), (format!("{room} % 2 == 0"), room.into()));
}

#[test]
fn a_counter_that_rises_to_its_end_gives_a_measure() {
    let game = "position a: list, x, step\nend if step == 2
move for j in 0..len(a): x += a[j], step += 1\nfinal x";
    let (rule, measure) = proved(game, &format!("{ROW}\nstart x = 0, step = 0\nprint value()"));
    assert!(rule.contains("min(a)") && rule.contains("max(a)"), "{rule}");
    assert_eq!(measure, "2 - step");
}

#[test]
fn scores_rest_on_the_middle_of_a_bag_or_on_its_largest_few() {
    let erase = "move for j in 0..len(a): a = remove(a, j)";
    let last = format!("position a: bag\nend if len(a) == 1\n{erase}\nfinal a[0]");
    assert!(proved(&last, &format!("{ROW}\nprint value()")).0.contains("a[len(a) / 2]"));
    let few = format!("position a: bag, k\nend if k == 0\n{erase}, k -= 1, gain a[j]");
    assert!(proved(&few, &format!("{ROW_AND_K}\nprint value()")).0.contains("i >= len(a) - k"));
}

#[test]
fn a_tie_that_goes_to_one_player_is_a_margin_too() {
    let game =
        "position a: bag, p, q\nfirst wins if len(a) == 0 and p > q\nsecond wins if len(a) == 0
first move for j in 0..len(a): p += a[j], a = remove(a, j)
second move for j in 0..len(a): q += a[j], a = remove(a, j)";
    assert!(proved(game, &format!("{ROW}\nstart p = 0, q = 0")).0.contains("(len(a) - i) % 2"));
}

#[test]
fn a_total_that_every_play_reaches_decides_an_ending() {
    let game = "param k where k >= 1\nposition a: list, total
first wins if len(a) == 0 and total % k == 0\nsecond wins if len(a) == 0
move for j in 0..len(a): a = remove(a, j), total += a[j]";
    let (rule, _) = proved(game, &format!("{ROW_AND_K}\nstart total = 0"));
    assert!(rule.contains("(total + sum(a)) % k == 0"), "{rule}");
}

#[test]
fn a_false_turn_and_a_long_chain_of_lets_do_no_harm() {
    let lets: String =
        (0..40).map(|j| format!(" let x{} = (x{j} * x{j} + 1) % 7", j + 1)).collect();
    for game in [
        "position n, t where 1 <= t <= 2\nmove for i in 1..=3: n -= i, t = 1, gain i * i * t + n % 5".into(),
        format!("position a: list\nmove for i in 0..len(a) let x0 = a[i]{lets} if x40 > 1: a[i] -= 1"),
    ] {
        let (rules, budget) = (Rules::parse(&game).unwrap(), Budget::unlimited().limited(Fuel::millis(300)));
        let mut learner = Learner::new(&rules).unwrap();
        assert!((0..1_000).any(|_| learner.step(&budget).is_err()), "{game}");
    }
}
