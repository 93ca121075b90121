//! Games whose plain rule is spoilt by a move, an ending or a ban that random positions never meet.

use fastrand::Rng;
use mexer_guess::{Guesser, Target, Tested, test};
use mexer_lang::{Budget, Evaluator, Formula, Outcome, Rules, Scope, Turn, Type, Value};

fn formula(rules: &Rules, target: Target, text: &str) -> Formula {
    Formula::parse(rules, target.scope(), &target.ty(), text, &[]).unwrap()
}

fn verdict(game: &str, target: Target, text: &str) -> Tested {
    let rules = Rules::parse(game).unwrap();
    test(&rules, target, &formula(&rules, target, text), &Budget::unlimited()).unwrap()
}

fn passes(game: &str, target: Target, text: &str) -> bool {
    matches!(verdict(game, target, text), Tested::Agrees(_))
}

#[test]
fn a_rule_that_misses_a_rare_branch_does_not_pass() {
    let hole = "position n where n != 1000000\nmove for t in 1..=3: n -= t\n\
                input n where 1 <= n <= 10**9 and n != 1000000";
    let root = "position n\nmove for t in 1..=2: n -= t\nmove if isqrt(n) == 5000: n -= 3\n\
                input n where 1 <= n <= 10**18";
    let word = "position s: text(\"aegmrst\")\nmove if len(s) > 0: s = s[..len(s) - 1]\n\
                move if len(s) >= 6 and s[..4] == \"game\": s = s[..len(s) - 2]\n\
                input s where 1 <= len(s) <= 100000";
    let helper = "position n\ndef most(m) = if m * m % 10007 == 1234 and m > 20000 then 3 else 2\n\
                  move for t in 1..=most(n): n -= t\ninput n where n <= 10**9";
    let cases = [
        (hole, "n % 4 == 0"),
        (root, "n % 3 == 0"),
        (word, "len(s) % 2 == 0"),
        (helper, "n % 3 == 0"),
    ];
    for (game, rule) in cases {
        for target in [Target::Losing, Target::Judge] {
            assert!(!passes(game, target, rule), "{target:?} of {game}");
        }
    }
}

#[test]
fn a_rare_branch_that_changes_nothing_lets_the_rule_pass() {
    let game = "position n\nmove for t in 1..=2: n -= t\nmove if isqrt(n) == 5000: n -= 4\ninput n";
    assert!(passes(game, Target::Losing, "n % 3 == 0"));
    assert!(passes(game, Target::Judge, "n % 3 == 0"));
    assert!(passes(game, Target::Grundy, "n % 3"));
}

#[test]
fn a_guard_that_cannot_be_solved_is_named() {
    let game = "position n\nmove for t in 1..=2: n -= t\n\
                move if (n * n * n + 7) % (2**61 - 1) == 123456789: n -= 3";
    let Tested::Doubtful(why) = verdict(game, Target::Losing, "n % 3 == 0") else { panic!() };
    assert!(why.contains("== 123456789` is true"), "{why}");
}

#[test]
fn a_branch_that_only_later_play_takes_counts_for_the_judge() {
    let game = "position n, turn where turn <= 1\nmove for t in 1..=2: n -= t, turn = 1 - turn\n\
                move if turn == 1 and isqrt(n) == 5000: n -= 3, turn = 0\n\
                input n where n <= 10**9\nstart turn = 0";
    assert!(!passes(game, Target::Judge, "n % 3 == 0"));
}

#[test]
fn inputs_where_search_happens_to_finish_are_no_evidence() {
    // The first player slides a pie towards the border while the second closes its edges. He
    // needs the pie within five cells of one, but search finishes only if it is at the border.
    let game = "param n, m where n >= 1 and m >= 1
position x, y, closed: bag, eaten, turn where eaten <= 1 and turn <= 1
def open(closed, r, c) = (r == 1 and c - 1 not in closed) or (r == n and m + c - 1 not in closed)
    or (c == 1 and 2*m + r - 1 not in closed) or (c == m and 2*m + n + r - 1 not in closed)
move if turn == 0 for d in [-1, 1] if 1 <= x + d <= n: x += d, turn = 1
move if turn == 0 for d in [-1, 1] if 1 <= y + d <= m: y += d, turn = 1
move if turn == 0 and open(closed, x, y): eaten = 1, turn = 1
move if turn == 1 for e in 0..2*(n + m): closed = distinct(closed + [e]), turn = 0
lose if eaten == 1
input n, m, x, y where 1 <= x <= n <= 100 and 1 <= y <= m <= 100
start closed = [], eaten = 0, turn = 0";
    let Tested::Doubtful(why) = verdict(game, Target::JudgeDrawn, "false") else { panic!() };
    assert!(why.contains("corner"), "{why}");
}

/// A simple game, in which to plant something rare.
struct Family {
    position: &'static str,
    moves: &'static str,
    input: &'static str,
    /// An effect that ends the game.
    finish: &'static str,
    grundy: &'static str,
    /// A random losing position, and one whose only winning move may be to it.
    positions: fn(&mut Rng) -> [Vec<Value>; 2],
    /// Expressions that seldom have any one value.
    features: &'static [&'static str],
}

const FAMILIES: [Family; 4] = [
    Family {
        position: "n",
        moves: "move for t in 1..=3: n -= t",
        input: "n where n <= 10**12",
        finish: "n = 0",
        grundy: "n % 4",
        positions: |rng| {
            let n = 4 * rng.i64(1 << 20..1 << 34);
            [n, n + 1].map(|n| vec![Value::int(n)])
        },
        features: &[
            "isqrt(n)",
            "n / 1000",
            "n % 1000003",
            "n >> 7",
            "3 * n + 1",
            "n * n",
            "n / 64 % 99991",
        ],
    },
    Family {
        position: "x, y, z",
        moves: "move for t in 1..=x: x -= t\nmove for t in 1..=y: y -= t\nmove for t in 1..=z: z -= t",
        input: "x, y, z where max(x, y, z) <= 10**9",
        finish: "x = 0, y = 0, z = 0",
        grundy: "x ^ y ^ z",
        positions: |rng| {
            let (x, y) = (2 * rng.i64(200..500), 2 * rng.i64(200..500));
            [x, x + 1].map(|own| [own, y, x ^ y].map(Value::int).to_vec())
        },
        features: &["x", "x + y", "x * y", "1000 * x + y", "isqrt(x * x + y * y)", "max(x, y)"],
    },
    Family {
        position: "a: list",
        moves: "move for i in 0..len(a), t in 1..=2: a[i] -= t",
        input: "n, a[n] where n <= 50 and all([v <= 10**9 for v in a])",
        finish: "a = []",
        grundy: "xor([v % 3 for v in a])",
        positions: |rng| {
            let items: Vec<_> = (0..rng.usize(2..5)).map(|_| 3 * rng.i64(1000..100_000)).collect();
            [0, 1]
                .map(|more| vec![Value::list([items[0] + more].iter().chain(&items[1..]).copied())])
        },
        features: &[
            "a",
            "sum(a)",
            "xor(a)",
            "sum([v / 7 for v in a])",
            "isqrt(sum(a))",
            "sorted(a)",
        ],
    },
    Family {
        position: "s: text(\"abcdefgh\")",
        moves: "move if len(s) > 0: s = s[..len(s) - 1]",
        input: "s where 1 <= len(s) <= 1000",
        finish: "s = \"\"",
        grundy: "len(s) % 2",
        positions: |rng| {
            let text: String = (0..2 * rng.usize(4..7)).map(|_| rng.char('a'..='h')).collect();
            [text.clone(), text + "a"].map(|text| vec![Value::text(&text)])
        },
        features: &["s", "s[..min(6, len(s))]", "s[len(s) / 3..]", "reversed(s)"],
    },
];

/// Whether the moves from `position` show `rule` to be false.
fn is_broken(rules: &Rules, rule: &Formula, position: &[Value]) -> bool {
    let budget = Budget::unlimited();
    let is_losing = |position: &[Value]| {
        let count = position[0].as_list().filter(|_| rule.scope() == Scope::Input);
        let row: Vec<_> =
            count.map(|a| Value::int(a.len())).into_iter().chain(position.to_vec()).collect();
        let value = Evaluator::new(rules, &budget).formula(rule, &row).unwrap();
        value == Value::Bool(true) || value == Value::int(0)
    };
    let should_lose = match Evaluator::new(rules, &budget).turn(position).unwrap() {
        Turn::Over(outcome) => outcome == Outcome::Lose,
        Turn::Moves(moves) => !moves.iter().any(|next| is_losing(&next.to[0])),
    };
    is_losing(position) != should_lose
}

#[test]
fn no_wrong_guess_is_offered_where_something_rare_is_planted() {
    let (mut rng, budget) = (Rng::with_seed(7), Budget::unlimited());
    let (mut spoilt, mut missed) = (0, Vec::new());
    for round in (0..48).filter(|round| (round + round / 4) % 2 == 0) {
        let Family { position, moves, input, finish, grundy, positions, features } =
            FAMILIES[round % 4];
        let target = [Target::Losing, Target::Grundy, Target::Judge][round / 4 % 3];
        let [losing, winning] = positions(&mut rng);
        let feature = rng.choice(features).unwrap();
        let guard = |at: &[Value]| {
            let rules = Rules::parse(&format!("position {position}\n{moves}")).unwrap();
            let types = [Type::Int, Type::Text, Type::list(Type::Int)];
            let read = |ty| Formula::parse(&rules, Scope::Position, ty, feature, &[]).ok();
            let value =
                Evaluator::new(&rules, &budget).formula(&types.iter().find_map(read).unwrap(), at);
            format!("{feature} == {}", value.unwrap())
        };
        let (planted, at) = match round / 12 {
            0 => (format!("\nmove if {}: {finish}", guard(&losing)), losing),
            1 if target != Target::Grundy => (format!("\nwin if {}", guard(&losing)), losing),
            1 | 2 => (format!("\nlose if {}", guard(&winning)), winning),
            _ => (format!(" where not ({})", guard(&losing)), winning),
        };
        let game = format!("position {position}{planted}\n{moves}\ninput {input}");
        let rules = Rules::parse(&game).unwrap();
        let plain =
            if target == Target::Grundy { grundy.to_owned() } else { format!("({grundy}) == 0") };
        let plain = formula(&rules, target, &plain);
        let is_position = Evaluator::new(&rules, &budget).is_position(&at).unwrap();
        if !is_position || !is_broken(&rules, &plain, &at) {
            continue;
        }
        spoilt += 1;
        let mut offered = Vec::new();
        if let Ok(Tested::Agrees(_)) = test(&rules, target, &plain, &budget) {
            offered.push(plain);
        }
        if round % 5 == 0 {
            let guess =
                Guesser::new(&rules, target).next(&budget.limited(mexer_lang::Fuel::millis(400)));
            offered.extend(guess.ok().map(|guess| guess.formula));
        }
        offered.retain(|rule| is_broken(&rules, rule, &at));
        missed.extend(offered.iter().map(|rule| format!("{target:?} `{rule}` of {game}")));
    }
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
    assert!(spoilt >= 16, "only {spoilt} games were spoilt");
}
