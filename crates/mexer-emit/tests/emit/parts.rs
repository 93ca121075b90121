//! Programs that solve by parts, on random rules near each kind. They may refuse a test, but what
//! they print is what plain search gives, whichever kind they were written for.

use fastrand::Rng;
use mexer_emit::coverage::by_parts;
use mexer_emit::{Language, Method};
use mexer_lang::{Budget, Fuel, Rules};
use mexer_parts::{Listing, Recipe};

use crate::search::judge;
use crate::toolchain::{Program, seeds, source};

const TESTS: usize = 10;
/// For plain search of one of them.
const SEARCH: Fuel = Fuel::millis(10);

/// Rules with alternatives `{a|b|c}`, of which the first are of the kind, and a way to draw a test.
struct Family(&'static str, fn(&mut Rng) -> String);

const ON_DAG: &str = "param g: dag\nposition s: list";
const FAMILIES: [Family; 18] = [
    Family(
        "ON_DAG {|where all([v <= 2 for v in s])|where len(s) > 0}
move for u in 0..len(g) if {s[u] > 0|true|s[u] != 0|s[u] > 1|s[u] == 1|u != 2|s[0] > 0|not 1 > s[u]} for v in g[u]:
    s[u] -= {1|1|2}, s[v] {+= 1|+= 2|-= 1|= 1|+= s[u] % 2|+= s[v]|+= u % 3}
{|move for u in 0..len(g) if len(g[u]) != 1: s[u] -= 1|lose if s[0] == 3}
input n, m, g = edges(n, m), s[n]
print {grundy()|best()|wins(s = reversed(s)), wins()}",
        piles_on_dag,
    ),
    Family(
        "ON_DAG
move for u in 0..len(g), v in g[u], w in {g[u]|g[v]|0..u}:
    s = [{s[x]|s[x]|s[u]} + count([v, w], x) - {count([u], x)|(if x == u then 1 else 0)|count([u, u], x)} for x in 0..len(s)]
input n, m, g = edges(n, m), s[n]
print grundy(), best()",
        piles_on_dag,
    ),
    Family(
        "ON_DAG
move for u in 0..len(g), v in {g[u][..min(1, len(g[u]))]|g[u]|[u / 2][..min(u, 1)]}, x in {1..=s[u]|1..s[u] + 1|2..=s[u]|1..s[u]|1..=s[v]}
    if {true|s[u] > 0|x < 3|s[v] > 0}: {s[u] -= x, s[v] += x|s[u] -= x, s[v] += 2 * x|s[u] = x - 1, s[v] += s[u] - x + 1|s = [if w == u then s[w] - x else if w == v then s[w] + x else s[w] for w in 0..len(s)]}
{|move for u in 0..len(g) if len(g[u]) == 0 for y in 0..s[u]: s[u] = y|move if len(s) > 0: s[0] -= 1}
input n, m, g = edges(n, m), s[n]
print grundy(), best()",
        piles_on_dag,
    ),
    Family(
        "position c: list {|where all([v <= 1 for v in c])}
move for i in 0..len(c) if c[i] == {1|0} for j in {0..i|max(0, i - 2)..i|0..len(c)} if j != i and {true|c[j] == 1|c[j] <= 1}:
    c[i] = {0|1 - c[i]|c[i] ^ 1|1}, c[j] = {1 - c[j]|c[j] ^ 1|0|1|(c[j] + 1) % 2|1 - c[i]}
{|move for i in 0..len(c) if c[i] == 1: c = [if i / 2 <= j <= i then 1 - c[j] else c[j] for j in 0..len(c)]}
input n, c[n]
print grundy()",
        |rng| counted(rng, 7, b"000011112"),
    ),
    Family(
        r#"position s: text({"HT"|"TH"|"HTX"})
def turned(c) = if c == "H" then "T" else "H"
move for i in 0..len(s) if s[i] {== "H"|!= "T"|== "T"} for j in 0..={i|i / 2}:
    s = s[..j] + join([turned(c) for c in s[j..{i + 1|i + 1|len(s)}]]) + s[{i + 1|i + 1|len(s)}..]
input s
print grundy(), len(best())"#,
        |rng| word(rng, 7, b"HT"),
    ),
    Family(
        r#"position s: text(".XO") {|where "XX" not in s|where "XO" not in s}
move for k in {1..=2|[2]|[1, 3]|[1]}, i in 0..=len(s) - k
    if {s[i..i + k] == "." * k|"X" not in s[i..i + k]|"." in s[i..i + k]|count(s[i..i + k], ".") == k}:
    s = s[..i] + {"X"|"O"} * k + s[i + k..]
{|move for i in 0..len(s) if s[i] == "X": s[i] = "O"|move for i in 0..len(s) if s[i] == ".": s[i] = "O"}
input s
print grundy(), best()"#,
        |rng| word(rng, 10, b".........XO"),
    ),
    Family(
        r#"position s: text(".XO")
move for i in 0..len(s), c in "XO" if s[i] {== "."|!= c} and {all|all|any}([s[j] != c for j in [i - 1, i + {1|2}] if 0 <= j < len(s)]):
    s[i] = {c|c|"X"|s[0]}
input s
print grundy()"#,
        |rng| word(rng, 8, b".......XO"),
    ),
    Family(
        r#"position s: text(".X")
move for k in {[2]|[3]|1..=2}, i in 0..len(s) if all([s[(i + j) % len(s)] == "." for j in {0..k|-1..k}]):
    s = join([if (j - i) % len(s) < k then "X" else s[j] for j in 0..len(s)])
input s
print grundy()"#,
        |rng| word(rng, 12, b"...........X"),
    ),
    Family(
        r#"position s: text(".XO")
move for i in 0..len(s) if s[i] == "." {|and (i == 0 or s[i - 1] != "X")} for c in {"X"|"X"|"XO"}: s[i] = c
{lose|win} if {"XXX" in s|"XX" in s|"X.X" in s|"XXXX" in s|"XOX" in s or "XX" in s|"." not in s}
input s
print wins(){|, len(best())}"#,
        |rng| word(rng, 9, b".......XO"),
    ),
    Family(
        "param n
position placed: bag
move for c in 0..n if {all([abs(c - k) > 1 for k in placed])|not any([c - 2 <= k <= c for k in placed])|c not in placed|len([k for k in placed if k == c]) == 0}:
    placed = placed + {[c]|[c, c]|[c, c + 2]|[c - 1, c]}
{|lose if any([k + 3 in placed for k in placed])}
input n, m, placed[m]
print wins()",
        |rng| format!("{} {}", rng.usize(4..9), counted(rng, 2, b"0123456789")),
    ),
    Family(
        "param g: graph
position c: list
def under(v) = [v] + flatten([under(u) for u in g[v] if u < v])
move for v in 0..len(g) if c[v] == 0 and {all([c[u] == 0 for u in g[v]])|sum([c[u] for u in g[v]]) == 0|true|any([c[u] == 0 for u in g[v]])}:
    {c[v] = 1|c[v] += 1|c[v] = 1 + v % 2|c = [if u in under(v) then 1 else c[u] for u in 0..len(c)]}
{|move for (u, v) in edges(g) if c[u] + c[v] == 0: c[u] = 1, c[v] = 1|lose if any([c[u] + c[v] == 2 for (u, v) in edges(g)])}
input n, m, g = edges(n, m), c[n]
print wins()",
        |rng| graph(rng, 9, 30, b"000000001"),
    ),
    Family(
        "param g: graph
position at, gone: bag {|where at != 2}
move for v in g[at] if {true|v != 3|v > at|(v + at) % 3 > 0} if {v|v|at} not in gone: at = v, gone = gone + {[at]|[v]|[at, v]|[at, 0]}
input n, m, g = edges(n, m), c[n]
start gone = [v for v in 0..n if c[v] == 1]
print {wins(at = v)|best(at = v)} for v in 0..n if v != 2",
        |rng| graph(rng, 11, 26, b"000000001"),
    ),
    Family(
        "param g: graph
position at, placed, seen: list
move put if placed == 0 for v in {0..len(g)|g[at]} if {seen[v] == 0|true}: at = v, placed = 1{|, seen[v] = 1}
move if placed == 1 for v in g[at] if seen[{v|v|v / 2}] {== 0|< 2|!= 1}: at = v, seen[{at|v}] {= 1|= 2|+= 1}
input n, m, g = edges(n, m), seen[n]
start at = 0, placed = {0|1}",
        |rng| graph(rng, 9, 30, b"000000001"),
    ),
    Family(
        r##"position maze: list(text(".#")), r, c
def free(maze, y, x) = 0 <= y < len(maze) and 0 <= x < len(maze[y]) and maze[y][x] == "."
move for (y, x) in [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]{|, [r + 1, c + 1]|, [r + 1, c + 1], [r - 1, c - 1]}] if free(maze, y, x):
    {maze[r][c]|maze[y][x]} = "#", r = y, c = x
input n, maze[n]
print wins(r = i, c = j) for i in 0..n, j in 0..len(maze[i]) if maze[i][j] == {"."|"#"}"##,
        maze,
    ),
    Family(
        r##"param maze: list(text(".#"))
position r: signed, c: signed, seen: bag(list(signed))
move for (y, x) in [[0, 1], [1, 0], [0, -1], [-1, 0]{|, [1, 1]}] let p = [r + y, c + x]
    if 0 <= p[0] < len(maze) and 0 <= p[1] < len(maze[p[0]]) and maze[p[0]][p[1]] == "." and {p not in seen|not p in seen|count(seen, p) == 0}:
    r += y, c += x, seen = seen + {[p]|[[r, c]]}
input n, maze[n]
start r = 1, c = 0, seen = {[[1, 0]]|[[0, 0]]}
print len(best())"##,
        maze,
    ),
    Family(
        r##"position g: list(text(".#"))
def flip(c) = if c == "#" then "." else "#"
move for i in 0..len(g), j in 0..len(g[i]) if g[i][j] == "#" for a in {0..=i|[i]}, b in 0..=j:
    g = [join([if {a <= r <= i and b <= c <= j|r in [a, i] and c in [b, j]|r == i or c == j} then flip(g[r][c]) else g[r][c] for c in 0..len(g[r])]) for r in 0..len(g)]
input n, g[n]
print grundy()"##,
        maze,
    ),
    Family(
        r##"position g: list(text(".#"))
move for i in 0..len(g), j in 1..len(g[i]) if {g[i][j - 1] == g[i][j] == "."|g[i][j - 1..j + 1] == ".."|g[i][j - 1] == g[i][j]}:
    {g[i][j - 1] = "#", g[i][j] = "#"|g[i] = g[i][..j - 1] + "#" * 2 + g[i][j + 1..]}
move for i in 1..len(g), j in 0..min(len(g[i]), len(g[i - 1])) if g[i - 1][j] + g[i][j] == "..": g[i - 1][j] = "#", g[i][j] = "#"
input n, g[n]
print grundy()"##,
        maze,
    ),
    Family(
        "param w where w >= 1
position b: list
move for i in 0..len(b) / w, j in 0..w if b[i * w + j] == 1 for s in 1..=min(i, j) + 1:
    b = [if i - s < p <= i and j - s < q <= j then {1 - b[p * w + q]|0|1 - b[q * w + p]} else b[p * w + q] for p in 0..len(b) / w, q in 0..w]
input cases: w, b[w * w]",
        |rng| format!("2 3{} 2{}", digits(rng, 9, b"001"), digits(rng, 4, b"01")),
    ),
];

fn letter(rng: &mut Rng, letters: &[u8]) -> char {
    letters[rng.usize(..letters.len())].into()
}

fn word(rng: &mut Rng, longest: usize, letters: &[u8]) -> String {
    (0..rng.usize(1..=longest)).map(|_| letter(rng, letters)).collect()
}

fn digits(rng: &mut Rng, count: usize, digits: &[u8]) -> String {
    (0..count).flat_map(|_| [' ', letter(rng, digits)]).collect()
}

fn counted(rng: &mut Rng, most: usize, from: &[u8]) -> String {
    let count = rng.usize(..=most);
    format!("{count}{}", digits(rng, count, from))
}

/// With each arc to a lower vertex, at `density` of 100 pairs, and a digit for each vertex.
fn graph(rng: &mut Rng, most: usize, density: u32, from: &[u8]) -> String {
    let count = rng.usize(1..=most);
    let pairs = (1..=count).flat_map(|u| (1..u).map(move |v| format!(" {u} {v}")));
    let arcs: Vec<_> = pairs.filter(|_| rng.u32(..100) < density).collect();
    format!("{count} {}{}{}", arcs.len(), arcs.concat(), digits(rng, count, from))
}

fn maze(rng: &mut Rng) -> String {
    format!("3 {}", [0; 3].map(|_| word(rng, 4, b"....#")).join(" "))
}

fn piles_on_dag(rng: &mut Rng) -> String {
    graph(rng, 4, 60, b"0123")
}

/// With the first alternatives if it `is_plain`, and else with each of those more likely than not.
fn filled(template: &str, is_plain: bool, rng: &mut Rng) -> String {
    let pieces = template.split(['{', '}']).enumerate().map(|(index, piece)| {
        let choices: Vec<_> = piece.split('|').collect();
        let is_first = index % 2 == 0 || is_plain || rng.bool();
        choices[if is_first { 0 } else { rng.usize(..choices.len()) }]
    });
    pieces.collect::<String>().replace("ON_DAG", ON_DAG)
}

/// How many tests the best of the programs answers, and how many plain search does.
fn compare(
    text: &str,
    draw: fn(&mut Rng) -> String,
    rng: &mut Rng,
    language: Language,
) -> [usize; 2] {
    let rules = Rules::parse(text).unwrap_or_else(|error| panic!("{}", error.render(false)));
    let inputs = (0..TESTS).map(|_| draw(rng));
    let (inputs, expected): (Vec<_>, Vec<_>) = inputs
        .filter_map(|own| {
            judge(&rules, &own, &Budget::unlimited().limited(SEARCH))
                .ok()
                .map(|output| (own, output))
        })
        .unzip();
    let listings = Listing::candidates(&rules)
        .filter(|own| !inputs.is_empty() && (own.has_values(&rules) || !text.contains("grundy")));
    let answered = listings.map(|listing| {
        let method = Method::Parts(Recipe { listing, seconds: 0.0 }.into());
        let source = source(&rules, &method, language);
        let outputs = Program::build(&source, language).outputs(&inputs);
        for ((input, expected), output) in inputs.iter().zip(&expected).zip(&outputs) {
            let output = output.as_ref().unwrap_or(expected);
            assert_eq!(output, expected, "{source}\n{text}\n{input}");
        }
        outputs.iter().flatten().count()
    });
    [answered.max().unwrap_or(0), inputs.len()]
}

#[test]
#[ignore = "needs python3"]
fn what_is_answered_by_parts_is_right() {
    for (seed, language) in seeds(2..38, 41) {
        let (Family(template, draw), rng) =
            (&FAMILIES[seed as usize % FAMILIES.len()], &mut Rng::with_seed(seed));
        compare(&filled(template, false, rng), *draw, rng, language);
    }
}

/// One family for each piece of support code is compiled too.
#[test]
#[ignore = "needs g++, rustc and python3"]
fn plain_rules_of_each_kind_are_answered() {
    let compiled =
        [2, 8, 13].into_iter().flat_map(|own| [(own, Language::Cpp), (own, Language::Rust)]);
    for (family, language) in (0..FAMILIES.len()).map(|own| (own, Language::Python)).chain(compiled)
    {
        let (Family(template, draw), rng) = (&FAMILIES[family], &mut Rng::with_seed(0));
        let text = filled(template, true, rng);
        let [answered, all] = compare(&text, *draw, rng, language);
        assert!(2 * answered > all, "only {answered} of {all} tests of\n{text}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_move_that_leaves_the_type_or_cuts_a_row_is_not_taken_for_another() {
    let negative = "param n\nposition used: bag
move for i in 0..n if i not in used: used = used + [i - 1, i, i + 1]
input n\nstart used = []\nprint grundy()";
    let rng = &mut Rng::with_seed(0);
    let [answered, all] = compare(negative, |rng| rng.u8(1..7).to_string(), rng, Language::Python);
    assert_eq!([answered, all], [TESTS; 2]);
    let cut = r#"position g: list(text(".X"))
move for i in 0..len(g[0]) if g[0][i] == "." and i < len(g[1]): g[0][i] = "X", g[1] = g[1][..i]
move for i in 0..len(g[1]) if g[1][i] == ".": g[1][i] = "X"
input g[2]
print grundy()"#;
    assert_eq!(compare(cut, |_| ".X X.".into(), rng, Language::Python), [0, TESTS]);
}

#[test]
#[ignore = "needs python3"]
fn a_program_fails_where_the_rules_do() {
    let faults = [
        r#"s[i] == "." and s[i..i + 1 + k] != "XXXXX": s[i] = "X""#,
        r#"s[..i + 1][i + k * (len(s) - 1 - i)] == ".": s[i] = "X""#,
        r#"[s[i], "."][2 * k] == ".": s[i] = "X""#,
        r#"true let rest = s[i..len(s) + k] if s[i] == ".": s[i] = "X""#,
        r#"s[i] == "." for (u, v) in [[i, i] + [0] * k]: s[u] = "X""#,
    ];
    for fault in faults {
        let text = format!(
            "param k\nposition s: text(\".X\")\nmove for i in 0..len(s) if {fault}\ninput k, s"
        );
        let rules = Rules::parse(&text).unwrap();
        let inputs = ["0 ...".to_owned(), "1 ...".to_owned()];
        let expected = inputs.each_ref().map(|own| judge(&rules, own, &Budget::unlimited()).ok());
        let listing = Listing::candidates(&rules).last().expect(fault);
        let method = Method::Parts(Recipe { listing, seconds: 0.0 }.into());
        let program = Program::build(&source(&rules, &method, Language::Python), Language::Python);
        assert!(expected[0].is_some() && expected[1].is_none(), "{fault}");
        assert_eq!(program.outputs(&inputs), expected, "{fault}");
    }
}

#[test]
fn only_rules_whose_tests_are_of_one_kind_get_a_program() {
    let fits = |moves: &str, limit: u32| {
        let input = format!("input n, a[n] where 1 <= n <= {limit} and max(a) <= 100");
        let rules = Rules::parse(&format!("position a: list\nmove {moves}\n{input}")).unwrap();
        by_parts(&rules, &Budget::unlimited()).map(|own| own.fits())
    };
    let nimble = "for i in 0..len(a), j in 0..i: a[i] -= 1, a[j] += 1";
    assert_eq!(fits(nimble, 20), Some(true));
    assert_eq!(fits(nimble, 1_000_000), Some(false));
    assert_eq!(fits("for i in 0..len(a), j in 0..i: a[i] -= 1, a[j] -= 1", 20), None);
    assert_eq!(
        fits("for i in 0..len(a), j in 0..i, x in 1..=a[i]: a[i] -= x, a[j] += x", 20),
        None
    );
}
