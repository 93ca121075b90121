//! Bounds, random tests within them, and rows that are aimed at a guard.

use mexer_input::{Generator, Scale, Space};
use mexer_lang::{Budget, Evaluator, Fuel, Int, Rules, Scope, Value};

/// Every game of the corpus that has an `input` line.
fn contest_games() -> Vec<Rules> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/games");
    let games = std::fs::read_dir(folder).unwrap().map(|entry| {
        let path = entry.unwrap().path().join("rules.game");
        let text = std::fs::read_to_string(&path).unwrap();
        Rules::parse_named(&path.display().to_string(), &text).unwrap()
    });
    games.filter(|rules| rules.input.is_ok()).collect()
}

fn with_input(line: &str) -> Rules {
    Rules::parse(&format!("position p\nmove: p -= 1\ninput {line}\nstart p = 0")).unwrap()
}

fn range(line: &str, field: usize) -> (Option<i64>, Option<i64>) {
    let value =
        Space::of(&with_input(line), Scope::Input).unwrap().bounds.fields.remove(field).value;
    (value.least().and_then(|n| n.to_i64()), value.greatest().and_then(|n| n.to_i64()))
}

#[test]
fn bounds_follow_chains_folds_and_other_fields() {
    assert_eq!(range("x, y where 1 <= x < y and y <= 10**9", 0), (Some(1), Some(999_999_999)));
    assert_eq!(range("x, y where 2 <= min(x, y) and x * y <= 100", 1), (Some(2), Some(50)));
    assert_eq!(range("n, m, a[n] where m <= 9 and max(a) < m", 2), (None, Some(8)));
    assert_eq!(range("n, a[n] where all([1 <= a[i] <= 7 for i in 0..n])", 1), (Some(1), Some(7)));
    assert_eq!(range("n, a[2*n] where len(a) <= 10", 0), (Some(0), Some(5)));
    let sorted = "n, a[n] where 1 <= a[0] and a[n-1] <= 9 and all([a[i-1] < a[i] for i in 1..n])";
    assert_eq!(range(sorted, 1), (Some(1), Some(9)));
}

#[test]
fn bounds_claim_nothing_that_holds_only_in_part() {
    assert_eq!(range("n, a[n] where all([a[i] <= 7 for i in 1..n])", 1), (None, None));
    assert_eq!(range("n, a[n] where all([v <= 7 for v in a if v % 2 == 0])", 1), (None, None));
    assert_eq!(range("n, k, a[n] where all([1 <= v <= k for v in a])", 1), (None, None));
    assert_eq!(range("n, a[n] where a[0] <= 7 and min(a) <= 7", 1), (None, None));
    assert_eq!(range("x, y where x <= 3 or y <= 3", 0), (None, None));
    assert_eq!(range("x, y where x + y <= 3", 0), (None, None));
}

fn assert_valid(rules: &Rules, test: Option<Vec<Value>>) -> Vec<Value> {
    let test = test.unwrap_or_else(|| panic!("no test for {}", rules.text()));
    let budget = Budget::unlimited();
    let broken = Evaluator::new(rules, &budget).broken_constraint(&test).unwrap();
    assert_eq!(broken.map(ToString::to_string), None, "{}: {test:?}", rules.name());
    test
}

#[test]
fn generated_tests_and_near_misses_meet_the_constraints() {
    let mut games = contest_games();
    games.extend(
        [
            "n, a[n] where 1 <= n and len(distinct(a)) == n and 1 <= min(a) and max(a) <= n",
            "n, a[n] where 1 <= n and 1 <= min(a) and sum(a) % 2 == 1 and sum(a) <= 10**6",
            "n, a[n] where 1 <= n and all([a[i] >= a[i+1] for i in 0..n-1]) and 1 <= last(a)",
            "x, y where -10**9 <= x <= 10**9 and 1 <= y <= 10**9 and x != y",
        ]
        .map(with_input),
    );
    let budget = Budget::unlimited();
    for rules in &games {
        let mut generator = Generator::new(rules, 7).unwrap();
        let mut near_misses = 0;
        for scale in [Scale::new(3, 2), Scale::new(40, 8), Scale::new(Int::from(10).pow(30), 40)] {
            for _ in 0..10 {
                let test = assert_valid(rules, generator.test(&scale, &budget));
                if let Some(near) = generator.near(&test, &budget) {
                    assert_ne!(assert_valid(rules, Some(near)), test);
                    near_misses += 1;
                }
            }
        }
        assert!(near_misses >= 20, "{}", rules.text());
    }
}

#[test]
fn tests_at_the_limits_reach_half_of_the_greatest_length() {
    for rules in contest_games() {
        let test = Generator::new(&rules, 7).unwrap().test(&Scale::limits(), &Budget::unlimited());
        let test = test.unwrap_or_else(|| panic!("no test for {}", rules.name()));
        let longest = test.iter().filter_map(Value::length).max().unwrap_or(0);
        let bounds = Space::of(&rules, Scope::Input).unwrap().bounds.fields;
        let allowed = bounds.iter().filter_map(|field| field.length.greatest().cloned()).max();
        assert!(Some(Int::from(2 * longest)) >= allowed, "{}: {longest}", rules.name());
    }
}

/// Whether some row is found at which the game's only move is available.
fn solves(game: &str) -> bool {
    let (rules, budget) = (Rules::parse(game).unwrap(), Budget::unlimited());
    let space = Space::of(&rules, Scope::Position).unwrap();
    let mut generators = Generator::passing(&space, &rules.moves[0].clauses, 1, &budget);
    let scales = [Scale::new(3, 3), Scale::new(100_000, 3), Scale::new(1i64 << 40, 40)];
    let row =
        scales.iter().cycle().take(9).find_map(|scale| {
            generators.first_mut()?.test(scale, &budget.limited(Fuel::millis(4)))
        });
    row.is_some_and(|row| {
        let position = &row[..rules.variables.len()];
        !Evaluator::new(&rules, &budget).moves(position).unwrap().is_empty()
    })
}

#[test]
fn rare_guards_are_solved() {
    let numbers = [
        "if isqrt(x) == 5000",
        "if x % 1000003 == 77 and x % 999983 == 78",
        "if (123457 * x + y) % 1000003 == 5 and x > 10**7",
        "if x / 1000 % 100000 == 77777",
        "if x * y == 1009 * 2003 and min(x, y) > 1",
        "if x**3 + x == 1000001**3 + 1000001",
        "if popcount(x) == 37 and ctz(y) == 29",
        "if gcd(x, y) == 100003 and x != y",
        "if x >> 20 & 65535 == 54321",
        "if abs(x - 3 * y) == 7777777",
        "for t in 1..=x if t * t == x + 10**12 and t > 10**6 + 5",
        "for d in divisors(x + 1) if d == 100003",
    ];
    let lists = [
        "if a == [3, 1, 4, 1, 5, 9]",
        "if len(a) > 70 and a[70] == 12345",
        "if count(a, 7) == 30",
        "if any([v * v == 7777**2 for v in a])",
        "if sum([v * v for v in a]) == 1000001",
        "for i in 1..len(a) if a[i] - a[i - 1] == 999999",
    ];
    let texts = [
        "if len(s) >= 6 and s[..4] == \"game\"",
        "if len(s) >= 6 and s[len(s) - 6..] == \"stream\"",
        "if \"rematrest\" in s",
        "if count(s, \"me\") == 25",
        "if len(s) == 777 and last(s) == \"g\"",
        "if reversed(s) == \"tergame\"",
    ];
    let games = (numbers.map(|guard| format!("position x, y\nmove {guard}: x = 0")).into_iter())
        .chain(lists.map(|guard| format!("position a: list\nmove {guard}: a = []")))
        .chain(texts.map(|guard| format!("position s: text(\"aegmrst\")\nmove {guard}: s = \"\"")));
    assert_eq!(games.filter(|game| !solves(game)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_guard_outside_the_bounds_gets_no_generator() {
    let rules =
        Rules::parse("position n where n <= 99\nmove for t in 0..n if t > 200: n = t").unwrap();
    let space = Space::of(&rules, Scope::Position).unwrap();
    assert!(
        Generator::passing(&space, &rules.moves[0].clauses, 1, &Budget::unlimited()).is_empty()
    );
}
