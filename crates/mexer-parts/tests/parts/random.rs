//! Random rules near each kind: some are of it, and some miss it by one detail.

use fastrand::Rng;
use mexer_lang::{Budget, Evaluator, Fuel, Value};
use mexer_parts::Parts;

use crate::{compare, rules};

/// The template with one of the alternatives for each `{a|b|c}`. The first is the most likely.
fn filled(template: &str, rng: &mut Rng) -> String {
    let pieces = template.split(['{', '}']).enumerate().map(|(index, piece)| {
        let choices: Vec<_> = piece.split('|').collect();
        if index % 2 == 0 || rng.bool() { choices[0] } else { choices[rng.usize(..choices.len())] }
    });
    pieces.collect()
}

/// Tries games of each template, of which a fair part must be answered.
#[track_caller]
fn check(templates: &[&str], position: impl Fn(&mut Rng) -> Vec<Value>) {
    check_some(60, templates, position);
}

#[track_caller]
fn check_some(games: usize, templates: &[&str], position: impl Fn(&mut Rng) -> Vec<Value>) {
    const POSITIONS: usize = 12;
    let mut rng = Rng::with_seed(7);
    for template in templates {
        let mut answered = 0;
        for _ in 0..games {
            let game = rules(&filled(template, &mut rng));
            answered += compare(&game, (0..POSITIONS).map(|_| position(&mut rng)));
        }
        assert!(8 * answered >= games * POSITIONS, "only {answered} positions of\n{template}");
    }
}

fn numbers(rng: &mut Rng, length: usize, most: u32) -> Value {
    Value::list((0..length).map(|_| rng.u32(..=most)).collect::<Vec<_>>())
}

fn word(rng: &mut Rng, letters: &[u8], longest: usize) -> Value {
    let letters =
        (0..rng.usize(..=longest)).map(|_| char::from(letters[rng.usize(..letters.len())]));
    Value::text(&letters.collect::<String>())
}

/// With each arc to a lower vertex, and at `density` of 100 pairs.
fn graph(rng: &mut Rng, count: usize, density: u32, is_directed: bool) -> Value {
    let mut rows = vec![Vec::new(); count];
    for (u, v) in (0..count).flat_map(|u| (0..u).map(move |v| (u, v))) {
        if rng.u32(..100) < density {
            rows[u].push(v);
            rows[v].extend((!is_directed).then_some(u));
        }
    }
    Value::List(rows.into_iter().map(Value::list).collect())
}

#[test]
fn tokens_and_stairs() {
    let tokens = "param g: dag
position s: list {|where all([v <= 2 for v in s])|where sum(s) >= 0}
move for u in 0..len(g) if {s[u] > 0|true|s[u] != 0|s[u] > 1|s[u] == 1|u != 2|s[0] > 0} for v in g[u]:
    s[u] -= {1|1|2}, s[v] {+= 1|+= 2|-= 1|= 1|+= s[u] % 2}
{|move for u in 0..len(g) if len(g[u]) != 1: s[u] -= 1|lose if s[0] == 3}";
    let spreading = "param g: dag
position s: list
move for u in 0..len(g), v in g[u], w in {g[u]|g[v]|0..u}:
    s = [s[x] + count([v, w], x) - {count([u], x)|(if x == u then 1 else 0)|count([u, u], x)} for x in 0..len(s)]";
    let stairs = "param g: dag
position s: list
move for u in 0..len(g), v in {g[u][..min(1, len(g[u]))]|g[u]|[u / 2][..min(u, 1)]}, x in {1..=s[u]|1..s[u] + 1|2..=s[u]|1..s[u]|1..=s[v]}
    if {true|x <= s[u]|x < 3|s[v] > 0}: s[u] -= x, s[v] += {x|x|1|2 * x}
{|move for u in 0..len(g) if len(g[u]) == 0 for y in 0..s[u]: s[u] = y|move if len(s) > 0: s[0] -= 1}";
    check(&[tokens, spreading, stairs], |rng| {
        let count = rng.usize(1..=4);
        vec![graph(rng, count, 60, true), numbers(rng, count, 2)]
    });
}

#[test]
fn coins() {
    let numbers_turned = "position c: list
move for i in 0..len(c) if c[i] == {1|0} for j in {0..i|max(0, i - 2)..i|0..len(c)} if j != i and {true|c[j] == 1|c[j] <= 1}:
    c[i] = {0|1 - c[i]|c[i] ^ 1|1}, c[j] = {1 - c[j]|c[j] ^ 1|0|1|(c[j] + 1) % 2}
{|move for i in 0..len(c) if c[i] == 1: c = [if i / 2 <= j <= i then 1 - c[j] else c[j] for j in 0..len(c)]}";
    check(&[numbers_turned], |rng| {
        let (length, most) = (rng.usize(..=7), 1 + u32::from(rng.u32(..8) == 0));
        vec![numbers(rng, length, most)]
    });
    let letters = r#"position s: text({"HT"|"TH"|"HTX"})
def turned(c) = if c == "H" then "T" else "H"
move for i in 0..len(s) if s[i] {== "H"|!= "T"|== "T"} for j in 0..={i|i / 2}:
    s = s[..j] + join([turned(c) for c in s[j..{i + 1|i + 1|len(s)}]]) + s[{i + 1|i + 1|len(s)}..]"#;
    check(&[letters], |rng| vec![word(rng, b"HT", 7)]);
}

#[test]
fn marks_on_a_row() {
    let pins = r#"position s: text(".XO") {|where "XX" not in s|where count(s, "O") <= 2}
move for k in {1..=2|[2]|[1, 3]}, i in 0..=len(s) - k
    if {s[i..i + k] == "." * k|"X" not in s[i..i + k]|"." in s[i..i + k]|count(s[i..i + k], ".") == k}:
    s = s[..i] + {"X"|"O"} * k + s[i + k..]
{|move for i in 0..len(s) if s[i] == "X": s[i] = "O"|move for i in 0..len(s) if s[i] == ".": s[i] = "O"}"#;
    let signs = r#"position s: text(".XO")
move for i in 0..len(s), c in "XO" if s[i] {== "."|!= c} and {all|all|any}([s[j] != c for j in [i - 1, i + {1|2}] if 0 <= j < len(s)]):
    s[i] = {c|c|"X"|s[0]}"#;
    let ring = r#"position s: text(".XO")
move for k in {[2]|[3]|1..=2}, i in 0..len(s) if all([s[(i + j) % len(s)] == "." for j in {0..k|-1..k}]):
    s = join([if (j - i) % len(s) < k then "X" else s[j] for j in 0..len(s)])"#;
    check(&[ring], |rng| vec![word(rng, b"...........X", 12)]);
    let goals = r#"position s: text(".XO")
move for i in 0..len(s) if s[i] == "." {|and (i == 0 or s[i - 1] != "X")} for c in {"X"|"X"|"XO"}: s[i] = c
{lose|win} if {"XXX" in s|"XX" in s|"X.X" in s|"XXXX" in s|"XOX" in s or "XX" in s|count(s, "X") == 3}"#;
    check(&[goals], |rng| vec![word(rng, b".......XO", 9)]);
    check(&[pins, signs], |rng| vec![word(rng, b".......XO", 7)]);
}

#[test]
fn marks_in_a_bag() {
    let spaced = "param n
position placed: bag
move for c in 0..n if {all([abs(c - k) > 1 for k in placed])|not any([c - 2 <= k <= c for k in placed])|c not in [k + d for k in placed, d in 0..2]|len([k for k in placed if k == c]) < 2|sum([k for k in placed]) < 4 and c > 0}:
    placed = placed + {[c]|[c, c]|[c, c + 2]}
{|move for k in placed if k + 1 not in placed and k < 2: placed = placed + [k + 1]|lose if any([k + 3 in placed for k in placed])}";
    check(&[spaced], |rng| {
        let count = rng.usize(..3);
        vec![Value::int(rng.usize(6..8)), numbers(rng, count, 9)]
    });
}

#[test]
fn marks_on_a_graph() {
    let claims = "param g: graph
position c: list
move for v in 0..len(g) if c[v] == 0 and {all([c[u] == 0 for u in g[v]])|sum([c[u] for u in g[v]]) == 0|all([c[u] == 0 for u in g[v] if u < v])|any([c[u] == 0 for u in g[v]])|len([u for u in g[v] if c[u] > 0]) < 2}:
    c[v] {= 1|+= 1|= 1 + v % 2}
{|move for (u, v) in edges(g) if c[u] + c[v] == 0: c[u] = 1, c[v] = 1}";
    let below = "param g: graph
position c: list
def under(v) = [v] + flatten([under(u) for u in g[v] if u < v])
move for v in 0..len(g) if c[v] == 0: c = [if u in {under(v)|g[v] + [v]|g[v]} then 1 else c[u] for u in 0..len(c)]";
    check(&[claims, below], |rng| {
        let (count, density) = (rng.usize(..=9), rng.u32(10..50));
        vec![
            graph(rng, count, density, false),
            Value::list(Vec::from_iter((0..count).map(|_| u32::from(rng.u32(..9) == 0)))),
        ]
    });
}

#[test]
fn walks() {
    let steps = "move for v in g[at] if {true|v != 3|v > at|(v + at) % 3 > 0}";
    let with_set = format!(
        "param g: graph\nposition at, gone: bag {{|where at != 2}}\n{steps} if {{v|v|at}} not in gone: at = v, gone = gone + {{[at]|[v]|[at, v]|[at, 0]}}"
    );
    let draw = |rng: &mut Rng| {
        let (count, density) = (rng.usize(1..=10), rng.u32(15..50));
        (count, vec![graph(rng, count, density, false), Value::int(rng.usize(..count))])
    };
    check(&[&with_set], |rng| {
        let (count, values) = draw(rng);
        let gone = Vec::from_iter((0..count).filter(|_| rng.u32(..6) == 0));
        [values, vec![Value::list(gone)]].concat()
    });
    let with_placing = "param g: graph\nposition at, gone: bag, placed
move put if placed == 0 for v in {0..len(g)|g[at]} if {true|v not in gone}: at = v, placed = 1{|, gone = gone + [v]}
move if placed == 1 for v in g[at] if v not in gone {|or v == 0 and at > 5}: at = v, gone = gone + {[at]|[v]}";
    check(&[with_placing], |rng| {
        let (count, values) = draw(rng);
        let gone = Vec::from_iter((0..count).filter(|_| rng.u32(..20) == 0));
        [values, vec![Value::list(gone), Value::int(0)]].concat()
    });
    let with_marks = format!(
        "param g: graph\nposition at, seen: list\n{steps} if seen[{{v|v|v / 2}}] {{== 0|< 2}}: at = v, seen[{{at|v}}] {{= 2|= 1|+= 1}}"
    );
    check(&[&with_marks], |rng| {
        let (count, values) = draw(rng);
        let seen = Vec::from_iter((0..count).map(|_| 2 * u32::from(rng.u32(..6) == 0)));
        [values, vec![Value::list(seen)]].concat()
    });
}

/// Sparse graphs with many odd cycles, from each start: one search must serve them all.
#[test]
fn matchings_with_blossoms() {
    let game = rules(
        "param g: graph\nposition at, gone: bag\nmove for v in g[at] if v not in gone: at = v, gone = gone + [at]",
    );
    let (mut rng, nothing) = (Rng::with_seed(3), Value::list([0; 0]));
    for _ in 0..150 {
        let g = graph(&mut rng, 11, 24, false);
        let starts = (0..11).map(|at| vec![g.clone(), Value::int(at), nothing.clone()]);
        assert_eq!(compare(&game, starts), 11);
    }
}

#[test]
fn the_winning_moves_on_stairs_are_those_that_trying_each_finds() {
    let games = [
        "position a: list\nmove for i in 0..len(a), x in 1..=a[i]: a[i] -= x\ninput n, a[n]",
        "position h\nmove for y in 0..h: h = y\ninput n, a[n]\nstart split a",
        "position a: list
move for i in 1..len(a), x in 1..=a[i], j in [i - 1, i - 3] if j >= 0: a[i] -= x, a[j] += x
move for y in 2..a[0] + 2: a[0] = y - 2
input n, a[n]",
    ];
    let (mut rng, budget) = (Rng::with_seed(9), Budget::unlimited());
    for text in games {
        let game = rules(&format!("{text}\nprint best()"));
        let mut parts = Parts::new(&game).unwrap();
        for _ in 0..100 {
            let count = rng.usize(1..8);
            let test = [Value::int(count), numbers(&mut rng, count, 9)];
            let tried = Evaluator::new(&game, &budget).answer(&test, &mut parts.within(&budget));
            assert_eq!(parts.printed(&test, &budget).unwrap(), tried.unwrap(), "{text}");
        }
        let huge = [Value::int(1), Value::list([1_000_000_000_000_i64])];
        assert!(parts.printed(&huge, &budget.limited(Fuel::millis(1))).is_ok(), "{text}");
    }
}

#[test]
fn queries_about_changed_cells_are_answered_as_whole_positions_are() {
    let template = "position a: list {|where len(a) > 0|where sum(a) != 4}
def swapped(a, u, v) = [if w == u then a[v] else if {w == v|v == w|w in [v, u + 1]} then a[u] else a[{w|w|0}] for w in 0..len(a)]
move for i in 1..len(a){, x in 1..=a[i]: a[i] -= x, a[i / 2] += x|, j in i / 2..i: a[i] -= 1, a[j] += 1| if a[i] == 1: a[i] = 0, a[i / 2] = 1 - a[i / 2]}
input n, a[n]
print {grundy|loses|wins}(a = {swapped(a, u, v)|a[..u] + [v] + a[u + 1..]|a[..u] + [a[v] - 1] + a[u + 1..]|a[..u] + a[v..]|[x + u for x in a]})
    for u in 0..n, v in 0..n";
    let (mut rng, budget) = (Rng::with_seed(5), Budget::unlimited());
    for _ in 0..150 {
        let game = rules(&filled(template, &mut rng));
        let (mut parts, count) = (Parts::new(&game).unwrap(), rng.usize(1..6));
        let most = if rng.bool() { 1 } else { 6 };
        let test = [Value::int(count), numbers(&mut rng, count, most)];
        let whole = Evaluator::new(&game, &budget).answer(&test, &mut parts.within(&budget));
        assert_eq!(parts.printed(&test, &budget).ok(), whole.ok(), "{}", game.text());
    }
}

#[test]
fn a_query_costs_what_it_changes() {
    let game = rules(
        "position a: list\nmove for i in 1..len(a), x in 1..=a[i]: a[i] -= x, a[i - 1] += x\ninput n, a[n]
print count([loses(a = a[..u] + [0] + a[u + 1..]) for u in 0..n], true)",
    );
    // The 2,001 odd stairs hold one stone each, so to empty any of them leaves a loss.
    let test = [Value::int(4_002), Value::list([1; 4_002])];
    let budget = Budget::unlimited().limited(Fuel::millis(100));
    assert_eq!(Parts::new(&game).unwrap().printed(&test, &budget).unwrap(), "2001\n");
}

fn grid(rng: &mut Rng, letters: &[u8], most: usize) -> Value {
    let (height, width) = (rng.usize(1..=most), rng.usize(2..=most));
    let letter = |rng: &mut Rng| char::from(letters[rng.usize(..letters.len())]);
    let row = |_| Value::text(&String::from_iter((0..width).map(|_| letter(rng))));
    Value::List((0..height).map(row).collect())
}

/// Rays that stop at marks, pass them, or read on beyond them.
#[test]
fn boards_that_fall_apart() {
    let rays = r##"position g: list(text(".#o"))
def hit(g, i, j, r, c) = {(r == i or c == j)|(r == i and c >= j or c == j)|r == i}
    and all([g[p][q] {!= "o"|== "."|!= "#"|!= "o" or p + q == 2} for p in min(i, r)..=max(i, r), q in min(j, c)..=max(j, c)])
move for i in 0..len(g), j in 0..len(g[i]) if g[i][j] == "."{| and "#" not in g[i][j..]| and (j == 0 or g[i][j - 1] != ".")| and count(g[i], "o") != 1}:
    g = [join([if hit(g, i, j, r, c) then {"o"|"o"|"#o"[(i + j) % 2]} else g[r][c] for c in 0..len(g[r])]) for r in 0..len(g)]"##;
    check_some(20, &[rays], |rng| vec![grid(rng, b"......#o", 3)]);
    let row = r#"position s: text(".XO")
move for i in 0..len(s), j in i + 1..=min(len(s), i + {3|9}) if {"X" not in s[i..j]|"." in s[i..j]|s[i] == "." and count(s[i..j], "O") == 1}
    and {(j == len(s) or s[j] != ".")|(i == 0 or s[i - 1] == "X")|s[i - 1 + len(s) * (if i == 0 then 1 else 0)] != "O"}:
    s = s[..i] + {"X" * (j - i)|"O" + "X" * (j - i - 1)|s[i + 1..j] + "X"} + s[j..]
{|move for i in 1..len(s) if s[i - 1..i + 1] == ".O": s[i - 1] = "O", s[i] = "."|move for i in 0..len(s) if s[i] == "O": s[i] = "."}"#;
    check_some(40, &[row], |rng| vec![word(rng, b"......XO", 7)]);
}

#[test]
fn players_with_different_moves() {
    let pawns = r##"position s: text(".XO#")
first move for i in 1..len(s) if s[i - 1..i + 1] == ".X": s[i - 1] = "X", s[i] = "."
second move for i in 1..len(s) if s[i - 1..i + 1] == {".O"|"O."|"XO"}: s[i - 1] = s[i], s[i] = s[i - 1]
{move|first move|second move} for i in 0..len(s) if s[i] == "OX"[turn]: s[i] = {"."|"."|"."|s[0]}"##;
    let stalks = r##"position s: text(".XO#"), turn where turn <= {1|2}
move for i in 0..len(s) if {s[i] == "XOX"[turn]|s[i] in ["X.", "O.", "."][turn]} for j in i + 1..=len(s)
    if "#" not in s[i..j] and (j == len(s) or s[j] == "#"):
    s = s[..i] + "#" * (j - i) + s[j..], turn = {1 - turn|1 - turn|1 - turn|(turn + i) % 2|(turn + 1) % 3}"##;
    let colours = r##"position s: text(".XO#")
move for i in 0..len(s) if s[i] == "." and "XO"[{turn|turn|1 - turn}] not in s[max(i - 1, 0)..min(i + {2|3}, len(s))]: s[i] = "XO"[turn]"##;
    check_some(30, &[pawns, stalks, colours], |rng| {
        vec![word(rng, b"....XXOO#", 7), Value::int(rng.u32(..2))]
    });
}
