//! Seeded random games near those that are sums of their rows, or have many equal parts.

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
