//! Seeded random games for the forms of growing lists, short lists and grids. Many of them just miss
//! a condition of the form.

use crate::compare;
use crate::reductions::check;

#[test]
fn a_list_that_only_grows_is_what_is_read_of_it() {
    check(
        "only what is read",
        "position a: list, p: {list|list|bag|list(signed)}, q: {list|list|bag}
move for i in 0..min(2, len(a)){| if len(p) == 0 or a[i] >= last(p)| if q != [] and a[i] != q[len(q) - 1]| if len(p) < 3}:
    a = remove(a, i), {p = p + [a[i]]|p = q, q = p + [a[i]]|p = [a[i]] + p|p = p + a[..i], q = q + [1, i]|p = p + [a[i] - 1]}, gain {1|sum(p)|count(q, 1)|len(p)|p[0]}
{|move if len(p) == 0 and len(a) > 2: p = [a[2]], a = a[1..]\n}payoff {sum(p) - sum(q)|xor(p)|sum([v % 3 for v in p if v > 0])|len([v for v in q if v > 1])|last(p)}
ROW\nstart p = {[]|[]|[1]}, q = []\nprint value(){|, best()}",
    );
    check(
        "only what is read",
        "param words: list(text(\"ab\"))\nposition s: text(\"ab\"), k
move for w in words{| if s == \"\" or last(s) == w[0]| if last(s) != \"a\"}: s = {s + w|w + s|s + \"a\"|s + \"c\"}, k -= 1
payoff {count(s, \"a\")|len(s)|count(s, \"ab\")}
input n, words[n] where 1 <= n <= 9\nstart s = {\"\"|\"b\"}, k = 3\nprint value()",
    );
}

#[test]
fn a_route_is_a_set_or_a_last_step() {
    let game = "param t: SHAPE\nposition route: list
move begin if {len(route) == 0|route == []} for v in 0..len(t){| if v not in route}: route = {[v]|route + [v]}, gain v
move go if {len(route) > 0|route != []|true} for v in t[{last(route)|last(route)|route[0]}] if v not in route: route = route + [v]
final sum([v * v - 3 for v in route])
input n, t = edges(n, n - 1) where 1 <= n <= 50\nstart route = {[]|[]|[0]}\nprint value()";
    check("one bits", &game.replace("SHAPE", "graph"));
    check("came from", &game.replace("SHAPE", "tree"));
    check(
        "came from",
        "param t: tree\nposition at, seen: list, k
move if k == {5|4} for v in 0..len(t): at = v, seen = [{v|v|v|at}], k -= 1
move for v in t[at] if v not in seen: at = v, seen = seen + [{v|v|v|at}], k -= 1, gain v
input n, t = edges(n, n - 1) where 1 <= n <= 999\nstart at = 0, seen = {[]|[]|[0]|[1]}, k = 5\nprint value()",
    );
}

#[test]
fn a_short_list_is_its_elements() {
    check(
        "is a variable",
        "position p: list(list), k
move for i in {0..len(p)|0..len(p)|0..3|[0, 1]}{| if len(p[i]) > 0| if sum(p[i]) > 1}: {p[i] = p[i][1..]|p[i] = p[0]|p[i] = p[i][1..], p[0] = []|p = remove(p, i)|p[turn] = p[i][1..]}, k -= 1, gain {p[i][0]|len(p[1])|sum([len(row) for row in p])|len(flatten(p))}
input n, p[n][] where {0|1} <= n <= {1|3|3} and all([len(row) <= 99 for row in p]) and all([0 <= v <= 9 for v in flatten(p)])
start k = 3\nprint value(){|, best()}",
    );
    check(
        "is a variable",
        "param a: list\nposition p: {list|list(signed)}, q: {list|list(signed)}, k
def near(c) = [d for d in [[c[0] + 1, c[1]], [c[0], c[1] - 1]] if d[0] < len(a)]
end if {p == q|p == [len(a), 1]|q in near(p)|p[2] == 0}
move for c in {near(p)|near(p) + [q]|[q, [0, 0]]|[p + [1]]}: p = q, q = c, k -= 1, gain {a[c[0]]|c[1]|sum(p)|len(near(c))}
ROW\nstart p = [0, 2], q = [n / 2, {1|0}], k = 4\nprint value(){|, value(p = [1, 1])|, best()}",
    );
}

#[test]
fn tuples_are_taken_apart() {
    check(
        "coordinates",
        "param a: list\nposition x, y, k
def steps() = [[1, 0], [0, 1]] + [[x, -1] for x in 0..2]
def is_far(c) = c[0] + c[{1|1|2}] > 3
move for {(u, v) in [(0, 1), (1, -1), (a[x], 0)]|(u, v) in steps()|c in [[1, 0], [y, 2]] let u = c[0] let v = last(c)|(u, v) in [[1, 0], [2]]|u in 0..2, v in 0..2}
    {|| if [x + u, y] not in [[2, 0], [v, 1]]| if not is_far([u, y])| if [u, a[y]] != (if k > 1 then [1, 0] else [0, x])}:
    x += u, y += v, k -= 1, gain {a[x]|u - v|sum([c[0] * c[1] for c in [[x, u], [y, v]]])}
ROW\nstart x = 0, y = 0, k = 3\nprint value(){|, best()}",
    );
}

#[test]
fn a_grid_that_is_cut_at_its_sides_is_a_window() {
    let input = "input h, w, g[h][w] where 0 <= h <= 99 and 0 <= w <= 99 and all([0 <= v <= 999 for v in flatten(g)])";
    check(
        "the columns",
        &format!("position g: list(list), k
{{|end if len(g) == 0\n|end if g == [] or len(g[0]) == 0\n}}move for i in {{1..2|1..=len(g)|0..3}}: g = {{g[i..]|g[..len(g) - i]|[row[1..] for row in g[i..]]|remove(g, i - 1)|[g[j][1..] for j in 5..5]}}, k -= 1, gain {{sum(g[0])|last(last(g))|len(g[i])|g[i - 1][1]}}
move: g = [{{row[1..]|row[..len(row) - 1]|row[..2]|row[1..len(row) - 1]|row[row[0] % 2..]}} for row in g], k -= 1, gain {{sum([row[0] for row in g])|len(g)|sum(flatten(g))|len(g[0][1..])}}
{input}\nstart k = 3\nprint value(), best()"),
    );
    check(
        "the columns",
        &format!("position g: list(list)
move for i in 0..len(g), j in 0..len(g[i]) if g[i][j] % {{2|3}} != 1:
    split [[row[..j] for row in g[..i]], {{[row[j + 1..] for row in g[i + 1..]]|g[i + 1..]|[row[j + 1..] for row in g]|remove(g, i)}}]
{input}\nprint grundy()"),
    );
}

#[test]
fn a_board_may_be_made_anew_or_spliced() {
    check(
        "for each cell",
        "param n\nposition a: list, k
move for i in 0..{len(a)|=len(a)}: a = {[if j == i then 1 else a[j] for j in 0..len(a)]|[(a[j] + a[i]) % 3 for j in 0..n]|[v / 2 for v in a]|[v - i % 2 for v in a]|[a[j] for j in 0..i]|a[..i] + [2] + a[i + 1..]|a[..i] + [0, 1] + a[i + 2..]|a[..i] + [1] + a[i + 2..]}, k -= 1, gain {sum(a)|a[i]|sum([v * v for v in a])}
input n, a[n] where 0 <= n <= 12 and all([0 <= v <= 3 for v in a])\nstart k = 3\nprint value()",
    );
    check(
        "for each cell",
        "position g: list(text(\".#\")), k
def put(g, cells) = [join([if [r, c] in cells then {\"#\"|\"#\"|\"\"} else g[{r|r|0}][c] for c in 0..len(g[r])]) for r in 0..len(g)]
move for r in 0..len(g), c in 0..len(g[r]) if g[r][c] == \".\": g = {put(g, [[r, c], [r + 1, c]])|put(g, [[r, c]])|g[..r] + [g[0]] + g[r + 1..]}, k -= 1, gain sum([count(row, \"#\") for row in g])
input h, g[h] where 1 <= h <= 3 and all([len(row) <= 3 for row in g])\nstart k = 2\nprint value()",
    );
}

/// Each is a game in which a form would be wrong, or would fail on a valid test.
#[test]
fn forms_heed_the_queries_and_the_where() {
    let small =
        "input n, k, a[n] where 1 <= n <= 4 and 1 <= k <= 5 and all([0 <= v <= 1 for v in a])";
    let history = "param k\nposition a: list, p: list\ndef worth(v) = v % k
move if len(a) > 0: a = a[1..], p = p + [a[0]]\nmove if len(a) > 0: a = a[1..]";
    let cells = "param k\nposition a: list";
    for text in [
        format!("{history}\npayoff sum([v % k for v in p])\n{small}\nstart p = [7]\nprint value(k = 5)"),
        format!("{history}\npayoff sum([worth(v) for v in p])\n{small}\nstart p = [7]\nprint value(k = 5)"),
        format!("{cells} where all([v <= 3 for v in a])\nmove for i in 1..len(a): a[i - 1] += 1, a[i] += 1\n{small}"),
        format!("{cells}\nmove for i in 0..len(a) if a[i] == 0 and k not in a: a[i] = 1, gain i\n{small}\nprint value()"),
        format!("{cells}\nmove for i in 0..len(a) if a[i] == 0: a[i] = k, gain sum(a)\n{small}\nprint value(k = 77)"),
        "position p: list\nmove for i in 0..len(p) if p[i] > 0: p[i] = p[i] / 2, gain p[0]
input a[3] where all([0 <= v <= 10**9 for v in a])\nstart p = a\nprint [value(p = a[..i]) for i in 1..=3], value()".into(),
        "param k\nposition x, seen: bag\nmove: x -= 1, seen = [k]
move for v in 0..3 if v not in seen: x -= 1, seen = seen + [v]
input x where x <= 9\nstart k = 1, seen = []\nprint wins(), wins(k = 10**12)".into(),
    ] {
        assert!(compare(&text, 20).1[0] >= 10, "{text}");
    }
}

#[test]
fn only_a_rectangle_is_a_window() {
    for (rows, is_window) in [
        ("all([len(g[i]) == n for i in 0..n])", true),
        ("all([len(row) == n for row in g])", true),
        ("all([len(g[i]) == i + 1 for i in 0..n])", false),
        ("len(g) == n", false),
    ] {
        let text = format!(
            "position g: list(list)\nmove if len(g) > 0: g = g[1..], gain sum(g[0])
move if len(g) > 0 and len(g[0]) > 0: g = [row[1..] for row in g]
input n, g[n][] where 1 <= n <= 50 and {rows}\nprint value()"
        );
        let notes = compare(&text, 0).0.notes.join("; ");
        assert_eq!(notes.contains("the columns"), is_window, "{rows}: {notes}");
    }
}
