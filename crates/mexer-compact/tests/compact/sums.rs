//! Seeded random games near those that are sums of their rows, or have many equal parts.

use mexer_lang::{Budget, Rules, Value};
use mexer_table::Solver;

use crate::compare;
use crate::reductions::check;

const PAIRS: &str = "input n, (a, b)[n] where 0 <= n <= 3 and all([1 <= v <= 4 for v in a + b])";

#[test]
fn the_rows_of_parallel_lists_are_a_sum() {
    check(
        "a game of its own",
        &format!("position a: list, b: list {{|where len(a) == len(b)|where all([v >= 1 for v in a + b])|where all([a[i] <= b[i] + 3 for i in 0..len(b)])|where len(a) > 1|where sum(a) > 0}}
move {{for i in 0..len(a), k in 1..=2|for k in [1, 2], i in 0..len(b)|for i in 0..len(a), k in 1..=b[i]|for i in 0..len(a) let k = i + 1}}: a[i] -= k{{|, b[i] -= 1|, b[i] = a[i]|, b[0] = 1}}
{{|move for i in 0..len(b) if b[i] > 1: b = b[..i] + [b[i] / 2] + b[i + 1..]|move for i in 0..len(a), k in 1..a[i]: a = remove(a, i) + [k, a[i] - k], b = {{remove(b, i) + [b[i], 1]|remove(b, i) + [1, b[i]]|[b[i], 1] + remove(b, i)|b + [1]}}}}
{PAIRS}\nprint grundy(), {{best()|len(best())|wins(a = reversed(a))|loses(a = a + [2], b = b + [1])}}"),
    );
}

#[test]
fn a_row_holds_its_element_of_a_param() {
    check(
        "a game of its own",
        &format!("param n, b: list\nposition a: {{list|list|bag}} {{|where len(a) == n|where all([a[i] != b[i] + 4 for i in 0..n])}}
move for i in 0..{{len(a)|len(b)|n}}, k in 1..={{b[i]|b[i]|b[n - 1 - i]|n|b[i] + i}}: {{a[i] -= k|a[i] -= k|a = remove(a, i) + [a[i] - k]}}
{PAIRS}\nprint grundy(), {{best()|[grundy(b = [c] * n) for c in 1..3]|wins(b = reversed(b))}}"),
    );
}

#[test]
fn the_winning_moves_of_a_bag_keep_their_names() {
    check(
        "a game of its own",
        "position a: {bag|list}
move {for i in 0..len(a), k in [1, 3]|for k in [1, 3], i in 0..len(a)|if true for i in 0..len(a), (k, l) in [(1, 1), (2, 1)]}: a[i] -= k
move for i in 0..len(a), k in 1..a[i] - 1: a = remove(a, i) + [k, a[i] - k - 1]
input n, a[n] where 0 <= n <= 3 and all([1 <= v <= 6 for v in a])\nprint best()",
    );
}

#[test]
fn equal_parts_cancel() {
    check(
        "cancel in pairs",
        "position x {|where x != 1}
move for d in 0..x: split {[d for j in 0..x - d]|[d] * (x / 2)|[d - j % 2 for j in 0..x]|[j for j in 0..d]|[j for i in d..=4, j in 0..d]|[0] + [d for j in 3..x]}
input n, x where 0 <= n <= 5 and 2 <= x <= 7
start split {[x]|[x, 2]|[x for j in 0..n]}\nprint grundy(){|, best()}",
    );
}

#[test]
fn equal_parts_that_may_cycle_do_not_cancel() {
    let text = "position a: bag
move for i in 0..len(a) if a[i] == 1 for v in [0, 2]: a[i] = v
move for i in 0..len(a) if a[i] >= 2: a[i] = 5 - a[i]
input n, p where n <= 9 and p <= 3\nstart a = [p] * n";
    let compact = mexer_compact::compact(&Rules::parse(text).unwrap()).unwrap();
    let test = [Value::int(5), Value::int(1)];
    let answer = Solver::new(&compact.rules).answer(&test, &Budget::unlimited());
    assert!(answer.is_err(), "{answer:?}");
}

#[test]
fn rows_keep_the_names_of_moves_the_faults_and_the_shorter_queries() {
    let rows = "param b: list\nposition a: list";
    for text in [
        format!("{rows}\nmove for k in 1..=len(b), i in 0..len(a) if k <= b[i]: a[i] -= k\n{PAIRS}\nprint best()"),
        format!("{rows}\nmove for i in 0..len(a), k in 1..=b[i]: a[i] -= k\n{PAIRS}\nprint [wins(a = a[..j]) for j in 0..n]"),
        format!("param n\nposition a: list\nmove for k in 1..=6 / n, i in 0..len(a): a[i] -= k\n{PAIRS}"),
        format!("position a: list, b: list where all([4 / v < 9 for v in a + b]) and all([9 / (v - 5) < 0 for v in a + b])
move for i in 0..len(a) if a[i] == 3: a[i] = 6, b[i] = 5\n{PAIRS}"),
    ] {
        assert_eq!(compare(&text, 40).1.iter().sum::<usize>(), 40, "{text}");
    }
}
