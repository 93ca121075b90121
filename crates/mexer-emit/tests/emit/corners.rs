//! Games at the edge of what a plan or a rewriting assumes.

use mexer_check::Claim;
use mexer_emit::{Header, Language, Method, emit_function};
use mexer_lang::{Formula, Rules};

use crate::toolchain::{Program, source};

/// The language that shows it, the rules, an input and its answer.
const CORNERS: &[(Language, &str, &str, &str)] = &[
    // A short axis with a lower ceiling, under retrograde analysis.
    (
        Language::Python,
        "param n, a: list
position x
lose if x >= n - 1
move for t in a: x = (x + t) % n
input n, k, a[k], x where 2 <= n <= 4 and 1 <= k <= 3 and all([1 <= t <= 3 for t in a]) and 0 <= x < n",
        "2 1 2 0",
        "Draw",
    ),
    // The same in a sweep.
    (
        Language::Python,
        "param g: list(list), h, w
position i, j
move if i + 1 < len(g): i += 1, gain g[i + 1][j]
move if j + 1 < len(g[0]): j += 1, gain g[i][j + 1]
input h, w, g[h][w] where 1 <= h <= 4 and 1 <= w <= 100 and all([0 <= v <= 9 for r in g, v in r])
start i = 0, j = 0
print value()",
        "2 3 1 2 3 4 5 6",
        "5",
    ),
    // The search for a period passes the heap's ceiling.
    (
        Language::Python,
        "param total, k
position n, last
move for t in [1, k] if t <= n and t != last % 7: n -= t, last = min(n, 40)
input total, k where 1 <= total <= 10**18 and 1 <= k <= 20
start n = total, last = 0",
        "2 3",
        "Second",
    ),
    // The step of a loop has no value where the loop is empty.
    (
        Language::Python,
        "param a: list
position i where i <= len(a)
move for t in 1..=len(a) - i if t % a[i] == 0: i += t, gain a[i]
input n, a[n] where 1 <= n <= 5000 and all([10 <= v <= 99 for v in a])
start i = 0
print value()",
        "10 10 11 12 13 14 15 16 17 18 19",
        "10",
    ),
    // The rules fail in a test that asks nothing.
    (
        Language::Python,
        r#"param k
position x
move if x > 0: x -= 1
move if x > 0 and x % k == 0: x = x / 2
input n, k where n <= 50 and k <= 9
start x = n
print if k == 0 then "invalid" else if wins() then "First" else "Second""#,
        "7 0",
        "invalid",
    ),
    // A number that is too large to factor.
    (
        Language::Python,
        "position n where n >= 1
move for d in [2, 3] if n % (d * d) == 0: n = n / (d * d)
move for d in 5..=7 if n % d == 0: n = n / d
input n where 1 <= n <= 10**24",
        "500000000000000000195",
        "First",
    ),
    // A ceiling below every position.
    (
        Language::Cpp,
        "param n, k
position x
move for t in [1, k] if x + t < n: x += t
input n, k where 1 <= n <= 30 and 1 <= k <= 9
print count([wins(x = s) for s in 10..n], true)",
        "5 2",
        "0",
    ),
    // A value that does not vary, but is declared inside the loop.
    (
        Language::Python,
        "position x, y
move for i in 1..=3 let d = if x > 2 then (if 0 <= x - y <= 3 then 2 else 3) else 4 if i <= gcd(d, x): x -= i
move if y > 0: y -= 1
input x, y where x <= 20 and y <= 20
print grundy()",
        "9 7",
        "1",
    ),
    // A helper with the name of one of Python's functions.
    (
        Language::Python,
        "param t: tree
position v
def map(u) = len(t[u])
move for c in children(t, v): v = c
input n, t = edges(n, n - 1) where 1 <= n <= 10
start v = 0
print wins(), map(0)",
        "3 1 2 2 3",
        "false 1",
    ),
    // Only the slices are positions.
    (
        Language::Python,
        "position a: list where all([v > 0 for v in a])
move if len(a) > 0: a = a[1..], gain a[0]
move if len(a) > 0: a = a[..len(a) - 1], gain last(a)
input n, a[n] where 1 <= n <= 50 and all([0 <= v <= 9 for v in a])
print value(a = a[i..i + 3]) for i in 0..n - 2 if min(a[i..i + 3]) > 0",
        "5 1 2 3 0 4",
        "2",
    ),
    // Queries that take turns with two values of a list that no move changes, also inside `best()`.
    (
        Language::Cpp,
        "param steps: list
position x
move for s in steps: x -= s
input x, a[2], b[2] where x <= 50 and all([1 <= v <= 9 for v in a + b])
start steps = a
print grundy(), grundy(steps = b), grundy(), [grundy(steps = b, x = m[1]) for m in best()]",
        "5 2 1 1 3",
        "2 1 2 0",
    ),
    // A test that asks nothing, with a param at which the rules fail.
    (
        Language::Python,
        "param m
position x
move for t in 1..=3 if (x + t) % m != 1: x -= t
input n, k where 0 <= n <= 50 and 1 <= k <= 10
start m = k - 1
print if m == 0 then \"none\" else if wins(x = n) then \"yes\" else \"no\"",
        "7 1",
        "none",
    ),
    // A sum that is small only under its guard.
    (
        Language::Rust,
        "param k, a: list
position x
move for t in 1..=3 if k < t or x % 2 == 0 if k > t or sum([k + v for v in a]) % t == 0: x -= t
input k, x, n, a[n] where k <= 10**18 and x <= 50 and n <= 100 and all([v <= 9 for v in a])",
        "1000000000000000000 5 10 1 1 1 1 1 1 1 1 1 1",
        "Second",
    ),
    // Variables with the names of what the program uses.
    (
        Language::Cpp,
        "position tuple, make_tuple
move for t in 1..=tuple: tuple -= t
move for t in 1..=make_tuple: make_tuple -= t, tuple += 1
input tuple, make_tuple where tuple <= 20 and make_tuple <= 20",
        "1 0",
        "First",
    ),
    // A modulus that a guard keeps from 0.
    (
        Language::Python,
        "param m
position s, r
lose if m > 0 and s % m == 0
move if r > 0 for d in [1, 2]: s = s * 10 + d, r -= 1
input m, s, r where 0 <= m <= 100 and 0 <= s <= 100 and 0 <= r <= 100",
        "0 5 3",
        "First",
    ),
    // A guard keeps an index in range, in a game with cycles.
    (
        Language::Python,
        "param n, a: list
position x where x < n
lose if x == 0
move for t in [1, 2]: x = (x + t) % n
move if len(a) >= 2 for i in 0..2: x = (x + a[i]) % n
input n, m, a[m], x where 2 <= n <= 1000 and 0 <= m <= 5 and all([1 <= v <= 9 for v in a]) and 0 <= x < n",
        "7 0 3",
        "First",
    ),
    // A guard keeps a loop short, in a game with cycles.
    (
        Language::Python,
        "param n, k
position x where x < n
lose if x == 0
move x_step: x = (x + 2) % n
move if 2 * k < n for t in 1..=k: x = (x + t) % n
input n, k, x where 2 <= n <= 1000 and 1 <= k <= 10**18 and 0 <= x < n",
        "7 1000000000000000000 3",
        "Second",
    ),
    // A `where` that fails in a test that asks nothing.
    (
        Language::Python,
        "param a: list
position i, total where i < len(a) and a[0] <= last(a)
lose if total % 7 == 3
move for d in 1..=2: i += d, total = total * 10 + a[i]
input m, a[m] where 0 <= m <= 500 and all([1 <= v <= 9 for v in a]) and a == sorted(a)
print count([wins(i = j, total = 0) for j in 0..m], true)",
        "0",
        "0",
    ),
    // A sum that is small only under its guard.
    (
        Language::Rust,
        "position n
move for t in [1, 2]: n -= t
input n, m, a[m] where 0 <= n <= 9 * 10**18 and 1 <= m <= 5 and all([1 <= v <= 9 for v in a])
print count([n < 100 and v == gcd(n + n, 6) for v in a], true)",
        "9000000000000000000 2 4 6",
        "0",
    ),
];

#[test]
#[ignore = "needs g++, rustc and python3"]
fn each_corner_gets_its_answer() {
    for &(language, text, input, answer) in CORNERS {
        let rules = Rules::parse(text).unwrap();
        let compact = mexer_compact::compact(&rules).map(|own| own.rules.into());
        let method = Method::Search { compact, measured: None };
        Program::quick(&source(&rules, &method, language), language)
            .assert_answers(input, &format!("{answer}\n"));
    }
}

#[test]
#[ignore = "needs g++"]
fn a_function_counts_the_letters_of_any_alphabet() {
    let rules = Rules::parse("position s: text(\"да\")\nmove if len(s) > 0: s = s[1..]").unwrap();
    let rule = Method::Claim(Claim::grundy(Formula::function(&rules, "len(s) % 2", &[]).unwrap()));
    let header = Header { status: "proved", certain: true, basis: "" };
    let function = emit_function(&rules, &rule, &header, Language::Cpp).unwrap().source;
    let user = "#include <iostream>\nint main() { std::cout << game::grundy_of(U\"д\") << '\\n'; }";
    Program::quick(&format!("{function}\n{user}"), Language::Cpp).assert_answers("", "1\n");
}

#[test]
fn loops_over_a_whole_list_still_run_backwards() {
    let text = "param n, a: list\nposition x where x < n\nlose if x == 0\n\
        move for i in 0..len(a): x = (x + a[i]) % n\n\
        input n, m, a[m], x where 2 <= n <= 1000 and m <= 5 and max(a) <= 9 and 0 <= x < n";
    let program = source(&Rules::parse(text).unwrap(), &Method::SEARCH, Language::Python);
    assert!(program.contains("earlier_x"), "{program}");
}
