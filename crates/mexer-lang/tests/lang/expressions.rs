//! The values of expressions, and their printed form.

use mexer_lang::{
    Budget, EvalError, Evaluator, Exhausted, Formula, Int, Periodic, Position, Rules, Value,
    constant,
};

fn value(text: &str) -> Result<Value, EvalError> {
    constant("test", text, &Budget::unlimited())
}

#[test]
fn operators_and_functions_have_the_documented_values() {
    let cases = r#"
        (0 - 7) / 2 => -4
        -7 // 2 => -4
        -7 % 2 => 1
        7 % -2 => -1
        -2**2 => -4
        2**3**2 => 512
        0**0 => 1
        (-1)**(10**30 + 1) => -1
        2**64 - 1 + 1 => 18446744073709551616
        (-(2**63)) / -1 => 9223372036854775808
        gcd(-(2**63), 0) => 9223372036854775808
        -5 >> 10**30 => -1
        -(2**70) >> 200 => -1
        0 << 10**30 => 0
        3 << 62 => 13835058055282163712
        -(2**70) & (2**71 - 1) => 1180591620717411303424
        1 | (2) ^ 3 & 4 << 1 + 1 => 3
        1 < 2 <= 2 != 3 => true
        1 > 2 > 1 / 0 => false
        true || 1 / 0 == 0 => true
        !false && not 1 == 2 => true
        1e9 + 2.5e3 + 1_000 => 1000003500
        "bc" in "abcd" and 3 not in [1, 2] => true
        count("aaaa", "aa") => 2
        "abc"[1] + reversed("abc")[1..] + last("xy") + remove("abc", 0) => "bbaybc"
        [i * j for i in 1..=3, j in i..3 if i != j] => [2]
        [i for i in 3..1] => []
        [sum(b) for b in below([1, 2])] => [0, 1, 2, 1, 2, 3]
        [len(b) for b in below([])] => [0]
        [[v for v in [i, 5]][0] + max([1, 2]) for i in 0..2] => [2, 3]
        distinct([3, 1, 3]) + sorted([2, 1]) => [1, 3, 1, 2]
        [gcd([]), xor([1, 3]), min(4, 2, 3), isqrt(10**40 - 1) % 10, popcount(7), bitlen(0), ctz(8)] => [0, 2, 2, 9, 3, 0, 3]
        factors(12) + divisors(12) + factors(1) => [2, 2, 3, 1, 2, 3, 4, 6, 12]
        factors(1000000007 * 998244353) => [998244353, 1000000007]
        [mex([]), mex([1, 0, -1, 1, 3]), mex([1]), ord("a"), int("007"), int("-12")] => [0, 2, 0, 97, 7, -12]
        [str(0), str(-105), join([]), join(["a", "", "bc"])] => ["0", "-105", "", "abc"]
        int(str(7**900)) == 7**900 => true
        sequences("ba", 2) + sequences("", 0) + sequences("", 1) => ["bb", "ba", "ab", "aa", ""]
        [starts_with("ab", "a"), starts_with("a", "ab"), starts_with([1], [])] => [true, false, true]
        [(1, 2), [3]] + [[0] * 2] * 2 + [2 * [5], [5] * -1] => [[1, 2], [3], [0, 0], [0, 0], [5, 5], []]
        [u - v + d for (u, v) in [(5, 2), (7, 1)] let d = u * v if d > 7] => [13]
        [min("b", "ab"), max(["b", "ab"]), "ab" * 2] => ["ab", "b", "abab"]
        sorted([[2], [1, 5], [1], []]) + [max([1, 5], [2])] => [[], [1], [1, 5], [2], [2]]
        flatten(sequences([1, 0], 2)) => [1, 1, 1, 0, 0, 1, 0, 0]
        edges(link(cut([[1, 1], [0, 0]], 1, 0), 1, 1)) => [[0, 1], [1, 1]]
        components([[2], [], [0]]) + induced([[1, 2], [0], [0]], [2, 0]) => [[0, 2], [1], [1], [0]]
        [distance([[1], [2], []], 0, 2), distance([[1], [2], []], 2, 0), parent([[]], 0)] => [2, -1, -1]
        [f for t in [[[2], [2], [0, 1]]], f in [children(t, 2), subtree(t, 2), reachable(t, 1)]] => [[1], [1, 2], [0, 1, 2]]
        len(divisors(2**100)) => 101
        [is_prime(3215031751), is_prime(2**61 - 1), is_prime(-7), is_prime(10**30)] => [false, true, false, false]
    "#;
    for (text, expected) in cases.lines().filter_map(|line| line.split_once(" => ")) {
        assert_eq!(value(text).unwrap().to_string(), expected, "{text}");
    }
}

#[test]
fn primes_agree_with_trial_division() {
    let plain = "[n for n in 60000..75000 if all([n % d != 0 for d in 2..=isqrt(n)])]";
    for fast in ["is_prime(n)", "factors(n) == [n]"] {
        assert_eq!(
            value(&format!("[n for n in 60000..75000 if {fast}]")).unwrap(),
            value(plain).unwrap()
        );
    }
}

#[test]
fn run_time_errors_are_faults() {
    let cases = "1 / 0; 1 % 0; [1][1]; [1][-1]; [1][1..0]; [1][..2]; min([]); last(\"\"); 2**-1; 1 << -1; 1 >> -1; \
                 int(\"\"); int(\"-\"); int(\"1a\"); ord(\"ab\"); sequences(\"a\", -1); [u for (u, v) in [[1]]]; cut([[], []], 0, 1); link([[]], 0, 1); reachable([[1]], 0); \
                 components([[1], []]); parent([[]], 1); induced([[]], [1]); isqrt(-1); popcount(-1); bitlen(-1); ctz(0); divisors(0); factors(0); any([1 / i == 1 for i in [1, 0]])";
    for text in cases.split("; ") {
        assert!(matches!(value(text), Err(EvalError::Fault(_))), "{text}");
    }
}

#[test]
fn huge_values_are_refused() {
    for text in [
        "9**9**9**9",
        "1 << 10**18",
        "[0 for i in 0..10**18]",
        "factors(2**89 - 1)",
        "[0] * 10**30",
        "[[[0] * 1000] * 1000] * 1000",
    ] {
        assert!(matches!(value(text), Err(EvalError::Limit(_))), "{text}");
    }
}

#[test]
fn recursion_is_deep_but_bounded() {
    let rules = Rules::parse("position n").unwrap();
    let budget = Budget::unlimited();
    let run = |def: &str, n: i64| {
        let formula = Formula::function(&rules, "f(n)", &[def.into()]).unwrap();
        Evaluator::new(&rules, &budget).number(&formula, &Position::of_ints([n]))
    };
    assert_eq!(run("f(v) = if v == 0 then 0 else f(v - 1) + 1", 19_000).unwrap(), 19_000.into());
    assert_eq!(run("f(v) = if v == 0 then 7 else f(v - 1)", 1_000_000).unwrap(), 7.into());
    assert!(matches!(run("f(v) = f(v) + 1", 0), Err(EvalError::Limit(_))));
    assert!(matches!(run("f(v) = f(v)", 0), Err(EvalError::Limit(_))));
}

#[test]
fn folds_inside_a_comprehension_take_linear_steps() {
    let rules = Rules::parse("position a: list").unwrap();
    let budget = Budget::unlimited();
    let formula = Formula::function(&rules, "sum([count(a, v) + max(a) for v in a])", &[]).unwrap();
    let position = [Value::list((0..10_000).map(|i| i % 10))];
    let mut evaluator = Evaluator::new(&rules, &budget);
    evaluator.allow_steps(20_000);
    assert_eq!(evaluator.number(&formula, &position).unwrap(), (10_000 * 1009).into());
    assert!(matches!(
        evaluator.number(&formula, &position),
        Err(EvalError::Exhausted(Exhausted::Steps))
    ));
}

fn random_int(rng: &mut fastrand::Rng, depth: u32) -> String {
    if depth == 0 {
        return ["x", "y1", "2", "10"][rng.usize(..4)].into();
    }
    let [a, b, c] = [(); 3].map(|()| {
        let smaller = rng.u32(..depth);
        random_int(rng, smaller)
    });
    let op = ["+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"][rng.usize(..11)];
    let logic = ["and", "or", "and not", "=="][rng.usize(..4)];
    match rng.u32(..8) {
        0 => format!("-({a})"),
        1 => format!("if (({a}) < ({b})) {logic} (({b}) != ({c}) or x > 1) then ({c}) else ({a})"),
        2 => format!("([({a})] + [i for i in ({b})..({c}) if ({a}) > i])[{c}]"),
        _ => format!("({a}) {op} ({b})"),
    }
}

#[test]
fn random_expressions_read_back_from_their_printed_form() {
    let rules = Rules::parse("position x, y1").unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let formula = Formula::function(&rules, &random_int(&mut rng, 4), &[]).unwrap();
        let read = Formula::function(&rules, &formula.to_string(), &[]).unwrap();
        assert_eq!(read.expr(), formula.expr(), "{formula}");
    }
}

#[test]
fn a_periodic_sequence_keeps_its_least_period_and_preperiod() {
    let sequence = Periodic::new(vec![7, 1, 2, 1, 2, 1, 2], 3).unwrap();
    assert_eq!((sequence.period().start, sequence.period().length), (1, 2));
    assert_eq!(sequence.at(&Int::from(10).pow(30)), Some(2));
    assert_eq!(Periodic::new(vec![1], 1), None);
}
