//! A mistake gets its line, its cause and the likely fix.

use mexer_lang::Rules;

fn error(text: &str) -> String {
    Rules::parse(text).map(|_| ()).expect_err(text).render(false)
}

#[test]
fn an_error_shows_the_line_a_caret_the_cause_and_a_hint() {
    let expected = "\
error: unknown name `pils`
 --> rules:2:19
  |
2 | move for i in 1..=pils: piles -= i
  |                   ^^^^
  |
  = hint: did you mean `piles`?";
    assert_eq!(error("position piles\nmove for i in 1..=pils: piles -= i"), expected);
}

#[test]
fn common_slips_name_their_fix() {
    let cases = r#"
        lose if n > 10^18 => `10**18`
        lose if n > 2*10^5 => `10**5`
        lose if n = 0 => write `==`
        lose if n % 2 => compare it
        move: n -= (n > 3) => `if C then 1 else 0`
        move: n -= 2k => to multiply
        move: n -= 1.5 => must be integers
        move: k -= 1 => is a param
        move: m -= 1 => not a variable
        move: n -= 1, n -= 2 => assigned twice
        move: n -= 1 if n > 0 => comes before the `:`
        move: n == 1 => to assign
        move: n = (1 => never closed
        move: n = sqrt(n) => `isqrt`
        def f(v) = [f(v)] => deepen
        move: n = len([[1], 2]) => `[x]`
        move for (u, v) in [1, 2]: n -= u => taken apart
        move: n[0] = 1 => has no elements
        move: n -= 1, gain 1\nlose if n == 0 => `end if COND`
        move: n -= 1, gain 1\nmisere => `end if COND`
        move: split [n - 1], gain 1 => scores rule out
        move: split [n - 1], again => `again` rule out
        end if n == 0 => needs a game with `gain`
        claim value: n => has values
        first move: split [] => has no `split`
        first move: turn = 0 => changes by itself
        move for turn in [1]: n -= 1\nfinal n => changes by itself
        def f() = turn\nlose if turn > 0 => pass it as an argument
        first win if n == 0 => `first wins if COND`
        lose if wins() => only in a `print`
        print 1 => needs an `input`
        input n, k\nprint value() => needs a game with `gain`
        input n, k\nmisere\nprint grundy() => needs Grundy values
        input n, k\nprint wins(3) => `wins(x = 3)`
        input k\nprint wins() => gives `n` no value
        input n\nprint k, wins(k = 1) => needs `k`
        input n, k\nstart gain 1 => only a move
        input n, k, g = edge(n, k) => `g = edges(n, m)`
        move: split [(n, n)] => list of positions
        move for i in n: n -= i => `1..=n`
        move for i = 1..n: n -= i => `for i in
        mvoe: n -= 1 => did you mean `move`?
        position m => already a `position`
        def f(v) = v + n => pass it as an argument
        misere\nmove: split [] => needs Grundy values
        move: n -= 1\n  lose if n == 3 => continues the one above
        input m => gives `n` no value
        input n[3] => start split
        input test: n => `cases`
        move: n = 1 if n > 2 else 0 => `if C then A else B`
        def f(v) = max([1 if v > 2 else 0, 3]) => `if C then A else B`
        move for i in [1] if n > 2 else [2]: n -= i => `if C then A else B`
        def f(s, i) = s[:i] => `a[..j]`
        def f(s, i) = s[1:i] => `a[i..j]`
        move for i in range(n + 1): n -= i => `0..n + 1`
        move for i in range(1, n): n -= i => `1..n`
        input n, k where n >= 1, k >= 1 => with `and`
        input n, k, a[n] where 1 <= a[i] <= 9 => `all([1 <= a[i] <= 9 for i in 0..len(a)])`
        move: n = mex(n) => `mex` cannot take an integer
        move: n = _digit("1") => unknown function
        output "A" => two or three
    "#;
    for (line, fix) in cases.lines().filter_map(|line| line.trim().split_once(" => ")) {
        let text = error(&format!("param k\nposition n\n{}", line.replace("\\n", "\n")));
        assert!(text.contains(fix) && text.contains('^') && text.contains("hint"), "{text}");
    }
    assert!(error("").contains("no `position` line"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let deep = |open: &str, close: &str, n| {
        format!("position n\nmove: n = {}1{}", open.repeat(n), close.repeat(n))
    };
    let past = [
        deep("(", ")", 50_000),
        deep("- ", "", 50_000),
        deep("2**", "", 50_000),
        deep("if n > 0 then 0 else ", "", 50_000),
        deep("n + ", "", 200_000),
        deep("", "[0]", 50_000),
        deep("", "0", 400_000),
        deep("", "e999999999999", 1),
        deep("", " ", 5 << 20),
    ];
    for text in past {
        let message = error(&text);
        assert!(message.contains("limit of") && message.len() < 2000, "{message:.2000}");
    }
    assert!(Rules::parse(&deep("(", ")", 150)).is_ok());
    assert!(Rules::parse(&deep("n + ", "", 900)).is_ok());
}
