//! Each rewriting applies where it should, and nowhere else.

use mexer_lang::{Budget, Evaluator, Rules, Value};

use crate::compare;

const ROW: &str = "input n, a[n] where 1 <= n <= 12 and all([1 <= v <= 99 for v in a])";

/// `state` is the start of the new `position` line, and `shown` a part of the new rules.
#[track_caller]
fn check(text: &str, state: &str, shown: &str) {
    let (compact, [same, _]) = compare(&text.replace("ROW", ROW), 40);
    let new = compact.rules.to_string();
    assert!(new.contains(&format!("position {state}")) && new.contains(shown), "{new}");
    assert!(same >= 20, "only {same} tests were answered by\n{new}");
}

#[test]
fn cuts_at_the_ends_are_indices() {
    let ends = "position a: list where all([v >= 1 for v in a])
end if a == []
move for i in [0, len(a) - 1]: a = remove(a, i), gain sum(a) - a[i]
ROW
print value(), [value(a = a[i..]) for i in 0..n], value(a = reversed(a))";
    check(
        ends,
        "lo, hi where lo <= hi and hi <= len(a)\n",
        "gain prefix[hi] - prefix[lo] - a[lo + i]",
    );
    let front = "position a: bag, m\nmove for x in 1..=min(2 * m, len(a)): a = a[x..], m = max(m, x), gain a[0]
ROW\nstart m = 1\nprint value(), best()";
    check(front, "m, lo where lo <= hi\n", "lo += x");
    let pairs = "position a: list, b: list
move if len(a) > 0 and a[0] < last(b): a = a[1..], b = b[1..]
move if len(b) > 1: a = a[..len(a) - 2], b = b[..len(a) - 2]
input n, (a, b)[n] where 1 <= n <= 99 and all([1 <= v <= 9 for v in a + b])";
    check(pairs, "lo, hi where", "a[lo] < b[hi - 1]");
    let halves = "position s: text(\"ab\")
move for i in 1..len(s) - 1 if s[i - 1] == s[i + 1]: split [s[..i], s[i + 1..]]
input s where 1 <= len(s) <= 99\nprint grundy()";
    check(halves, "lo, hi where", "split [(lo, lo + i), (lo + (i + 1), hi)]");
    check(
        "position a: list\nmove if len(a) > 1: a = a[2..] + [a[0]], gain a[1]\nROW\nprint value()",
        "a: list",
        "",
    );
}

#[test]
fn what_is_left_of_a_short_list_is_a_mask() {
    let cards = "position a: list, b: list where len(a) == len(b)
move for j in 0..len(a), i in 0..j if a[i] == a[j] or b[i] == b[j]: a = remove(remove(a, j), i), b = remove(remove(b, j), i)
input n, (a, b)[n] where 1 <= n <= 18 and all([1 <= v <= 3 for v in a + b])";
    check(cards, "mask\n", "mask = mask - (1 << left[j]) - (1 << left[i])");
    check(&cards.replace("18", "99"), "a: list", "");
    check(
        "position a: bag\nmove for x in a: a = [v for v in a if x % v != 0], gain sum(a) % x\nROW\nprint value()",
        "mask\n",
        "",
    );
    let letters = "position s: text(\"ab\")\nmove for i in 0..len(s) if \"bb\" not in s[i..]: s = s[..i] + s[i + 1..]
input s where 1 <= len(s) <= 20";
    check(letters, "mask\n", "");
    check(
        "position a: list\nmove for i in 1..len(a): a = a[..i / 2] + a[i..], gain a[i]\nROW\nprint value()",
        "mask",
        "",
    );
    check(
        "position a: list, k\nmove for i in 1..len(a): a = a[..i] + a[1..], k -= 1, gain last(a)\nROW\nstart k = 2\nprint value()",
        "a: list",
        "",
    );
}

#[test]
fn a_set_of_small_numbers_is_a_mask() {
    let race = "param n, goal\nposition used: list\nlose if sum(used) >= goal
move for x in -1..=n if x not in used: used = used + [x]
input n, goal where 1 <= n <= 20 and 1 <= goal <= 300\nstart used = []";
    check(race, "mask\n", "");
    check(
        &race.replace("sum(used) >= goal", "len(used) > 2 and used[0] >= goal"),
        "used: list",
        "",
    );
}

#[test]
fn a_small_board_is_a_number() {
    let flags = "param a: list\nposition used: list
move for i in 0..len(a), j in 0..i if used[i] + used[j] == 0: used[i] = 1, used[j] = 1, gain a[i] * sum(used) - a[j]
ROW\nstart used = [0 for v in a]\nprint value()";
    check(flags, "cells\n", "");
    let grid = "position g: list(text(\".xo\"))
first move for i in 0..len(g), j in 0..len(g[i]) if g[i][j] == \".\": g[i][j] = \"x\", gain count(g[i], \"o\")
second move for i in 1..len(g), j in 0..len(g[i]) if g[i][j] == \".\" and g[i - 1][j] != \"o\": g[i][j] = \"o\", g[i - 1][j] = g[0][0]
final len([row for row in g if \"xx\" in row])
input h where 1 <= h <= 3\nstart g = [\"...\", \".x.\", \"o..\"][..h]\nprint value()";
    check(&grid.replace(", g[i - 1][j] = g[0][0]", ""), "cells, turn", "");
    check(&grid.replace("g[0][0]", "if j == 0 then g[i - 1][j] else \"o\""), "cells, turn", "");
}

#[test]
fn loops_skip_what_is_no_move() {
    let jumps = "param a: list\nposition i
move for j in 0..len(a) if a[j] > a[i] and abs(i - j) % a[i] == 0: i = j
ROW\nprint [wins(i = s) for s in 0..n]";
    check(jumps, "i\n", "for step in");
    check(
        "param m\nposition n\nmove for k in 1..=n if m != 3 and (5 - k) % (m - 3) == n % 2: n -= k\ninput n, m where 0 <= n <= 99 and 0 <= m <= 99\nprint grundy()",
        "n\n",
        "for step in",
    );
    check(
        "position n\nmove for d in 2..n if n % d == 0: n -= d\ninput n where 0 <= n <= 999\nprint grundy(n = 6 * n)",
        "n\n",
        "divisors",
    );
    let chain = "param words: list(text(\"ab\"))\nposition said: text(\"ab\")
move for w in words if starts_with(w, said[len(said) - 2..]): said = w
input n, words[n] where 1 <= n <= 999 and all([2 <= len(w) <= 4 for w in words])
print wins(said = w), loses(said = w) for w in words";
    check(chain, "part: text", "lower_bound(by_key, hash_text(part)");

    let arcs = "param p: list, q: list\nposition v
move for i in 0..len(p) if q[i] != 0 and v > 0 and p[i] == v: v = q[i] % v, gain i
input n, v, (p, q)[n] where 1 <= n <= 999 and 0 <= v <= 4 and all([0 <= x <= 4 for x in p + q])\nprint value()";
    check(arcs, "v\n", "lower_bound(by_key, v");
}

#[test]
fn what_no_move_changes_is_a_param() {
    let text = "position a: bag, i, k where k >= 1 and i <= len(a)
move for t in 1..=k: i += t, gain a[i % len(a)] * sum(a)\nROW\nstart i = 0, k = 2\nprint value(), value(k = 3, a = a + [1])";
    check(text, "i where i <= len(a)\n", "param a: bag, k, total where k >= 1");
}

#[test]
fn bags_that_trade_elements_are_numbers() {
    let hands = "position mine: bag, theirs: bag where all([v <= 4 for v in mine + theirs])
move for i in 0..len(mine), b in theirs if mine[i] * b != 0: mine = theirs, theirs = remove(mine, i) + [(mine[i] + b) % 5]
win if sum(mine) == 0
input n, mine[n], theirs[2] where 1 <= n <= 3 and all([0 <= v <= 4 for v in mine + theirs])";
    check(hands, "mine, theirs\n", "for b in 0..5 if");
    let piles =
        "position a: bag\nmove for i in 0..len(a), x in 1..=a[i]: a[i] -= x, gain x * max(a) % 3
input n, a[n] where 1 <= n <= 30 and all([0 <= v <= 4 for v in a])\nprint value(), best()";
    check(piles, "a\n", "");
    check(&piles.replace("a[i] -= x", "a = remove(a, i) + [x - 1, x / 2]"), "a: bag", "");
    let cards = "position mine: bag, theirs: bag, table: bag
move for i in 0..len(mine): mine = theirs, theirs = remove(mine, i), table = table + [mine[i]], gain last(mine)
move for i in 0..len(mine), j in 0..len(table) if table[j] < mine[i]:
    mine = theirs, theirs = remove(mine, i) + [table[j]], table = remove(table, j) + [mine[i]], gain sum(table) % 7
input n, mine[n], theirs[2], table[1] where 1 <= n <= 3 and all([1 <= v <= 10**9 for v in mine + theirs + table])
print value()";
    check(cards, "mine, theirs, table\n", "param cards: bag");
    check(
        &cards.replace("theirs = remove(mine, i), table", "theirs = mine[1..], table"),
        "mine: bag",
        "",
    );
}

#[test]
fn a_forced_line_is_decided_by_its_length() {
    for (quantity, step) in
        [("a**b", "b += 1"), ("a * b + 2 * a", "a += 1, b += 3"), ("2**a * b", "b += 2")]
    {
        let text = format!(
            "param n\nposition a, b where a >= 2\nwin if {quantity} > n\nmove: a += 1\nmove: {step}
input a, b, n where 2 <= a <= 4 and 1 <= b <= 3 and 0 <= n <= 300"
        );
        check(&text, "a, b", "line_length");
    }
}

#[test]
fn elements_that_play_by_themselves_are_a_sum() {
    let small = "input n, a[n] where 1 <= n <= 4 and all([1 <= v <= 6 for v in a])";
    let each = "move for i in 0..len(a)";
    let cases = [
        ("a: list", ", x in [1, 3]: a[i] -= x", "print wins(), len(best())", "part\n"),
        (
            "a: list",
            ", x in 1..=i + 1: a[i] -= x",
            "print [grundy(a = a[k..]) for k in 0..n]",
            "part, place",
        ),
        (
            "a: bag",
            ", x in 1..a[i]: a = remove(a, i) + [x, a[i] - x]",
            "print loses(a = a + [2])",
            "part\n",
        ),
        (
            "a: list where all([v >= 1 for v in a])",
            ": a = a[..i] + [a[i] / 2] * 2 + a[i + 1..]",
            "",
            "part where",
        ),
        // All but the last read or move other elements.
        ("a: list", ", x in 1..=a[0]: a[i] -= x", "", "a: list"),
        ("a: bag", " if i % 2 == 0: a[i] -= 1", "", "a: bag"),
        ("a: list", " if a[i] > i: a = remove(a, i)", "", ""),
        ("a: list", " if a[i] > 1: a = a[..i] + [a[i] - 1]", "", ""),
        ("a: list", " if i > 0: a[i] -= 1, a[i - 1] += 1", "", "a: list"),
        ("a: list", ", x in [1, 3]: a[i] -= x", "print best()", "part\n"),
    ];
    for (position, rest, print, state) in cases {
        let text = format!("position {position}\n{each}{rest}\n{small}\n{print}");
        let (compact, [same, _]) = compare(&text, 40);
        let is_sum = compact.notes.iter().any(|note| note.contains("a game of its own"));
        assert_eq!(is_sum, state.starts_with("part"), "{text}");
        assert!(same >= 20 && (!is_sum || compact.rules.to_string().contains(state)), "{text}");
    }
}

#[test]
fn long_lists_have_running_totals_in_blocks() {
    let text = "param a: list\nposition i\nmove for k in 1..=min(3, len(a) - i): i += k, gain sum(a[i..i + k]) + xor(a[..i]) + count(a[i..], 2)
input n, b[n] where 1 <= n <= 999 and all([1 <= v <= 99 for v in b])\nstart a = b * 150, i = 0\nprint value()";
    check(text, "i\n", "prefix[i + k] - prefix[i]");
}

#[test]
fn fixed_lists_are_searched_by_halves() {
    let gaps = "param bad: list\nposition x\ndef is_free(y) = y not in bad
move for t in 1..=3 if is_free(x - t) or t in bad: x -= t
input x, n, bad[n] where 0 <= x <= 99 and 0 <= n <= 99 and all([0 <= v <= 99 for v in bad])\nprint grundy()";
    check(gaps, "x\n", "not has(sorted_bad, x - t)");
    let ghost = "param words: list(text(\"abc\"))\nposition s: text(\"abc\")
move for c in \"abc\" if any([starts_with(w, s + c) for w in words]): s = s + c
input n, words[n] where 0 <= n <= 99 and all([1 <= len(w) <= 9 for w in words])\nstart s = \"\"\nprint grundy()";
    check(ghost, "s: text", "has_prefix(sorted_words, s + c)");
    check(
        &ghost.replace("starts_with(w, s + c)", "s + c in w"),
        "s: text",
        "has_prefix(suffixes, s + c)",
    );
    check(
        &ghost.replace("starts_with(w, s + c)", "starts_with(s + c, w) and len(s) < 4"),
        "s: text",
        "for w in words",
    );
}

#[test]
fn a_total_that_is_read_by_a_param_is_its_remainder() {
    let text = "param m\nposition a: list, total
move for i in [0, len(a) - 1] if len(a) > 0: a = remove(a, i), total += a[i] * len(a)
win if len(a) == 0 and total % m == 0
input m, n, a[n] where 1 <= n <= 99 and 2 <= m <= 99 and all([1 <= v <= 99 for v in a])\nstart total = 0";
    check(text, "lo, hi, total", "(total + a[lo + i] * (hi - lo)) % m");
}

#[test]
fn a_word_that_may_be_white_space_stays_a_text() {
    let text = "position n, s: text\nmove if s != \"b\": n -= 2, s = \"c\"\nmove if s != \"b\": n -= 1, s = \"a\"
input n where 0 <= n <= 99\nstart s = \"\"";
    check(text, "n, s\n", "one_letter");
    check(&text.replace("\"c\"", "\" \""), "n, s: text", "");
}

#[test]
fn running_totals_are_right_across_blocks_of_every_size() {
    let text = "param a: list\nposition i\nmove for k in 1..=2: i += k, gain sum(a[i..i + k])
input n, a[n] where 0 <= n <= 10**5\nstart i = 0\nprint value()";
    let rules = mexer_compact::compact(&Rules::parse(text).unwrap()).unwrap().rules;
    for n in [0, 15, 16, 256, 8191, 8192, 8500_i64] {
        let test = [Value::int(n), Value::list(0..n)];
        let start = Evaluator::new(&rules, &Budget::unlimited()).start(&test).unwrap();
        assert!(start[0][1] == Value::list((0..=n).map(|end| end * (end - 1) / 2)), "{n}");
    }
}

#[test]
fn what_a_guard_protects_is_not_read_ahead_of_it() {
    let row =
        "input n, a[n] where 1 <= n <= 1000 and all([0 <= v <= 1000 for v in a])\nstart i = 0";
    for (rule, shown) in [
        ("for j in 0..len(a) if j > i and (j - a[i + 1]) % 7 == 0: i = j", "step"),
        ("for j in 0..len(a) if j > i and a[i + 1] > 0 and (j - i) % a[i + 1] == 0: i = j", "step"),
        ("for d in 1..=len(a) if i + d < len(a) and (a[i + 1] + 1) % d == 0: i += d", "divisors"),
    ] {
        check(&format!("param a: list\nposition i\nmove {rule}\n{row}"), "i", shown);
    }
    let chain = "param words: list(text(\"ab\"))\nposition w: text(\"ab\"), k
move for v in words if k < len(words) if k == 0 or last(w) == v[0]: w = v, k += 1
input n, words[n] where 1 <= n <= 100 and all([1 <= len(v) <= 30 for v in words])
start w = \"\", k = 0";
    check(chain, "k, part", "");
}
