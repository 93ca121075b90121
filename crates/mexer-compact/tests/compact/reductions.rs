//! Seeded random games for the rewritings that keep less than the whole position. Many of them just
//! miss a condition of the rewriting.

use fastrand::Rng;

use crate::compare;

const ROW: &str = "input n, a[n] where 0 <= n <= 999 and all([0 <= v <= 10**9 for v in a])";

/// Each `{x|y|z}` of the pattern is one of its options; `;` stands for `|` within them.
fn drawn(pattern: &str, rng: &mut Rng) -> String {
    let mut text = pattern.replace("ROW", ROW);
    while let Some(open) = text.rfind('{') {
        let close = open + text[open..].find('}').unwrap();
        let options: Vec<&str> = text[open + 1..close].split('|').collect();
        let option = options[rng.usize(..options.len())].to_owned();
        text.replace_range(open..=close, &option);
    }
    text.replace(';', "|")
}

/// The rewriting with this note must apply to some of the games, and be refused for others.
#[track_caller]
pub fn check(note: &str, pattern: &str) {
    const GAMES: u64 = 50;
    let (mut applied, mut same) = (0, 0);
    for seed in 0..GAMES {
        let (compact, counts) = compare(&drawn(pattern, &mut Rng::with_seed(seed)), 7);
        if compact.notes.iter().any(|own| own.contains(note)) {
            (applied, same) = (applied + 1, same + counts[0]);
        }
    }
    assert!((8..GAMES).contains(&applied) && same >= 40, "{applied} games, {same} tests");
}

#[test]
fn purses_are_gains() {
    check(
        "is a gain",
        "position a: list, x{|: signed}, y
first move if len(a) > 0: a = a[1..], x += {a[0]|a[0]|2 * a[0]|1|a[0] - 2|y}{|, gain 1}
second move if len(a) > {0|0|0|y}: a = a[..len(a) - 1], y += {last(a)|sum(a)|a[1]}{|, again}
move if len(a) > 1: a = a[2..], {x|y} += if turn == 0 then a[1] else 0{|, again}
{final|final|final|payoff} {x - y|x - y|3 * x + len(a)|y - 2 * x + 1|abs(x - y)}
ROW\nstart x = {0|3}, y = 0\nprint value(), wins(), loses(y = 2), value(turn = 1), best()",
    );
    check(
        "is a gain",
        "position a: list, mine, theirs
move for k in 1..=min(2, len(a)): a = a[k..], mine = theirs, theirs = mine + {sum(a[..k])|k}
move if len(a) > 1: a = a[1..], {mine = theirs, theirs = mine|mine += a[1], again|mine += 1}
payoff {mine - theirs|theirs - mine|mine - theirs + 1|mine}
ROW\nstart mine = 0, theirs = {0|0|2}\n{print value()|output \"A\", \"B\", \"C\"}",
    );
}

#[test]
fn a_comparison_of_purses_is_a_score() {
    check(
        "is a gain",
        "position a: list, x, y
first move for k in 1..=min(2, len(a)){||| if a[0] > 0}: a = a[k..], x += sum(a[..k]){||, again}
second move for i in 0..len(a): a = {remove(a, i)|remove(a, i)|a[..i]}, y += a[i]
{||||move: x += 0\n}first wins if len(a) == 0 and {x > y|x >= y|y < x|x > y + 1|x < y|x == y|2 * x > 9}
{||draw if len(a) == 0 and x == y\n}second wins if len(a) == 0
ROW\nstart x = 0, y = {0|0|1}\n{print wins(), loses(), wins(turn = 1)|output \"A\", \"B\", \"C\"}",
    );
}

#[test]
fn so_is_one_at_the_end_of_an_index() {
    check(
        "is a gain",
        "param a: list\nposition i, mine, theirs
move for k in {1..=3|[1, 2]|[2, 1]|2..=3} if i + k <= len(a){||| + 1}: i += k, mine = theirs, theirs = mine + a[i]
win if i == len(a) and mine {>|>=} theirs\nlose if i == len(a)
ROW\nstart i = {0|0|0|3}, mine = 0, theirs = 0",
    );
}

#[test]
fn a_number_that_is_replaced_unread_is_forgotten() {
    check(
        "forgotten",
        "position a: list, x, y
first move for i in {0|0|1}..len(a){||| if a[i] > 1| if a[i] > y}: x = {a[i]|a[i]|a[i] - 1|x + 1}, a = a[i + 1..]
second move for i in 0..{len(a)|min(2, len(a))}: y = {a[i]|x|i|a[i] + y}, a = a[i + 1..]{|, gain x|, again}
{|||move if len(a) > 2: a = a[2..]\n}{||end if len(a) == 1\n|end if x == 2\n}final {abs(x - y)|x * y|len(a)}
ROW\nstart x = 5, y = 1\nprint value(), value(turn = 1), best()",
    );
}

#[test]
fn so_is_one_that_moves_swap_or_set_by_turn() {
    check(
        "forgotten",
        "param a: list\nposition top, x, y{|: signed}
move for j in top..len(a){||| if a[j] > y| if a[j] > x}: top = j + 1, {x = y, y = a[j]|x = y, y = a[j] - 2|x = if turn == 0 then a[j] else x, y = if turn == 1 then a[j] else y}
{|end if top == len(a)\n}final abs(x - y)\nROW\nstart top = 0, x = 5, y = 1\nprint value(){||, best()}",
    );
}

#[test]
fn a_pile_that_is_folded_into_a_number_is_a_count() {
    let step =
        ["gcd(g, a[i])", "(g ; a[i])", "max(a[i], g)", "(g & a[i])", "min(g, a[i])", "(g ^ a[i])"];
    let games = step.map(|step| {
        "position a: {list|bag}, g
{|||first }move for i in 0..len(a) {if STEP != 1|if STEP != 3|let h = STEP if h % 5 != 2|if STEP != g + 1|if a[i] != 2}:
    g = STEP, a = {remove(a, i)|a[..i] + a[i + 1..]}{|||, gain STEP}
{|||move if g == 2 and len(a) > 0 for i in 0..len(a): a = remove(a, i), g = STEP\n}ROW\nstart g = {0|6|7}
print [wins(a = remove(a, i), g = {a[i]|a[i]|a[0]}) for i in 0..n], wins(), loses()"
            .replace("STEP", step)
    });
    check("has lost", &format!("{{{}}}", games.join("|")));
    check(
        "has lost",
        "position a: list, g
move for i in 0..len(a) let v = a[i]{||| if len(a) != 2| if i > 0}: g = gcd(v, g), a = remove(a, i)
lose if g == {1|2}{|\nlose if a == []|\nlose if len(a) == 1}\nROW\nstart g = 0\nprint grundy()",
    );
}

#[test]
fn a_list_without_order_is_the_count_of_each_class() {
    check(
        "each class",
        "position a: {list|bag|list(signed)}, s: signed
first move for i in 0..len(a){||| if a[i] % 2 == 0| if i != 1| if sum(remove(a, i)) % 2 == 0}: a = remove(a, i), s += {a[i]|a[i]|3 * a[i]|a[i] / 2}
second move for i in 0..len(a){||| if any([v % 2 == 1 for v in a])| if a[i] < max(a)| if a[0] % 2 == 0}: a = a[..i] + a[i + 1..]
first wins if len(a) == 0 and s % {2|2|4|3} == 0\nsecond wins if a == []
input n, a[n] where 0 <= n <= 99 and all([0 <= v <= 10**9 for v in a])\nstart s = 0",
    );
    check(
        "each class",
        "position a: list
move for i in 0..len(a), j in 0..len(a) if {i != j|i != j|i < j} and a[i] <= a[j]: {a = remove(a, i)|a = remove(a, j)|a = a[1..]}, gain {a[j]|count(a, 1)|sum(a)|last(a)}
input n, a[n] where 0 <= n <= 99 and all([0 <= v <= 3 for v in a])\nprint value()",
    );
}

#[test]
fn a_slice_may_change_its_first_element() {
    check(
        "its first element",
        "position a: {list|list(signed)}, k
move for i in {2|2|1|0}..={len(a)|len(a)|3}: a = [{sum(a[..i])|sum(a[..i])|a[0] - a[1]|last(a)}] + a[i..], k -= 1, gain {sum(a[..i])|a[0]|sum(a[1..])|a[i - 1]|sum(a)|max(a)}
{||move if len(a) > 0: a[0] -= 2, k -= 1|move if a != []: a = a[1..], gain a[0]|move for i in 0..len(a): a = a[..i], gain last(a)}
ROW\nstart k = 3\nprint value(), best()",
    );
}

#[test]
fn a_ray_is_walked_in_single_steps() {
    check(
        "one step at a time",
        "position a: list, b
{||first }move for k in {1|2}..={len(a)|len(a)|len(a)|min(3, len(a))}{|||| if a[k - 1] > 0}: a = a[k..]{||, b = 1 - b|, b = k % 2}, gain {sum(a[..k])|a[k - 1] - a[0]|k - 2|b * k|3}
{|move for k in 0..len(a): a = a[..k], gain sum(a[k..]) - 4\n|move if len(a) > 0: a = a[1..], gain b\n}{||end if len(a) == 2\n}payoff len(a) - b
ROW\nstart b = 0\nprint value(), [value(a = a[i..]) for i in 0..n]",
    );
}

#[test]
fn large_numbers_that_are_only_copied_are_places() {
    check(
        "is a place in",
        "position a: list, x, y
move for i in 0..{len(a)|len(a)|3}: x = {y|a[i]|a[i]|x + 1}, y = {a[i]|a[i + 1]|if x < y then a[i] else x|y + i}, a = a[i + 1..], gain {x - y|1}
payoff x * y\ninput n, x, y, a[n] where 0 <= n <= 999 and all([0 <= v <= 10**9 for v in a + [x, y]])
print value(){||, value(x = 3)}",
    );
}

#[test]
fn a_walk_in_a_tree_keeps_only_its_last_vertex() {
    let input = "input n, t = edges(n, n - 1) where 1 <= n <= 999";
    check(
        "came from",
        &format!("param t: tree\nposition at, seen: {{bag|list}}, k
move for v in {{t[at]|t[at]|t[at]|0..len(t)}} if {{v not in seen|v not in seen|not (v in seen)|v not in seen or v == 0}}: at = v, seen = seen + [{{v|at}}], k -= 1, gain {{v|v|len([u for u in t[at] if u in seen])|len(seen)}}
{{|||move: at = 0, k -= 1\n}}{input}\nstart k = 5
print value(at = s, seen = {{[]|[s]|[0]}}) for s in 0..n"),
    );
    check(
        "came from",
        &format!("param t: tree\nposition at, seen: list, k
move for v in t[at] if seen[v] {{== 0|!= 1|< 2|== 0}}: at = v, seen[{{v|at}}] = {{1|1|2}}, k -= 1, gain v + {{seen[v]|0|0|seen[at]}}
{input}\nstart k = 5
print value(at = s, seen = [{{0|u % 3|if u == s then 1 else 0}} for u in 0..n]) for s in 0..n"),
    );
}
