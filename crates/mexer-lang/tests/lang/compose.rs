//! A rule about positions becomes the judge's rule.

use mexer_lang::{Budget, Evaluator, Formula, Rules, Value};

fn judge_rule(rules: &str, rule: fn(&Rules) -> Result<Formula, mexer_lang::Error>) -> String {
    let rules = Rules::parse(rules).unwrap();
    rule(&rules).unwrap().at_start(&rules).unwrap().to_string()
}

#[test]
fn start_values_replace_the_variables() {
    let rules = "position n, q\ninput m\nstart n = m, q = m - 1";
    assert_eq!(judge_rule(rules, |r| Formula::condition(r, "2 * q < n", &[])), "2 * (m - 1) < m");
}

#[test]
fn a_sum_is_the_xor_of_its_parts() {
    let rules = "param k\nposition x\ninput n, k, a[n]\nstart split a";
    assert_eq!(judge_rule(rules, |r| Formula::function(r, "x", &[])), "xor(a) == 0");
    assert_eq!(
        judge_rule(rules, |r| Formula::function(r, "x % k", &[])),
        "xor([v % k for v in a]) == 0"
    );
}

#[test]
fn a_bag_is_sorted_only_where_order_matters() {
    let rules = "position a: bag\ninput n, a[n]";
    let rule = judge_rule(rules, |r| Formula::condition(r, "a[0] == sum([v % 2 for v in a])", &[]));
    assert_eq!(rule, "sorted(a)[0] == sum([v % 2 for v in a])");
}

#[test]
fn no_for_variable_captures_a_field_or_another() {
    let rules = "param k\nposition x, y\ninput n, k, a[n]\nstart split [(a[k], i) for k in 0..n, i in 0..2]";
    let rule = judge_rule(rules, |r| {
        Formula::function(r, "sum([i * y + n for i in 0..x, n in 0..k])", &[])
    });
    assert_eq!(
        rule,
        "xor([sum([i1 * i + n for i1 in 0..a[k1], n in 0..k]) for k1 in 0..n, i in 0..2]) == 0"
    );
}

#[test]
fn a_constant_start_leaves_only_its_own_case() {
    let rules = "position n, turn\ninput n\nstart turn = 0";
    let by_turn = |r: &Rules| Formula::condition(r, "if turn == 0 then n > 1 else n > 2", &[]);
    assert_eq!(judge_rule(rules, by_turn), "n > 1");
    let joined =
        |r: &Rules| Formula::condition(r, "turn != 0 and n > 2 or n > 1 and turn != 1", &[]);
    assert_eq!(judge_rule(rules, joined), "n > 1");
}

#[test]
fn a_tidied_rule_keeps_its_value() {
    let rules = Rules::parse("position x, y, zero\ninput a, b\nstart x = a - 1, y = b, zero = 0");
    let (rules, budget) = (rules.unwrap(), Budget::unlimited());
    let mut evaluator = Evaluator::new(&rules, &budget);
    let terms = ["x", "y - zero", "zero + y", "zero - y", "zero", "1"];
    let pairs = terms.into_iter().flat_map(|a| terms.map(|b| (a, b)));
    for ((a, b), op) in pairs.flat_map(|two| ["==", "!=", "<", "<=", ">", ">="].map(|op| (two, op)))
    {
        for frame in ["@", "@ and x > 0", "x > 0 or @", "if @ then x > 0 else y > 1"] {
            let rule =
                Formula::condition(&rules, &frame.replace('@', &format!("{a} {op} {b}")), &[]);
            let (rule, judged) = (rule.clone().unwrap(), rule.unwrap().at_start(&rules).unwrap());
            for test in (0..9).map(|n| [1 + n / 3, n % 3].map(Value::int)) {
                let start = evaluator.start(&test).unwrap();
                let wanted = evaluator.holds(&rule, &start[0]).unwrap();
                assert_eq!(evaluator.holds(&judged, &test).unwrap(), wanted, "{rule}: {judged}");
            }
        }
    }
}
