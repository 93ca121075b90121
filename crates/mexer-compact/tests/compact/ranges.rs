//! Seeded random games whose moves go anywhere in a range. Many of them just miss a condition for
//! making the move in stages.

use crate::reductions::check;

#[test]
fn a_range_of_scores_is_covered_by_blocks() {
    check(
        "by halves",
        "param a: list\nposition i, b
{||first }move for {j in i + 1..=min(i + 3 * a[i % len(a)], 9 * len(a))|j in i + 2..i + 1000 if j < 9 * len(a) and j <= 2 * i + 7|d in 1..=a[0] + 9 if i + d < 40 let j = i + d|j in i + 1..=min(i + 999, 30) if j % 3 != 0}:
    i = j{||, b = 1 - b|, b = j % 2}, gain {j * j % 7|a[j % len(a)] - 2 * i|j - i|b * j}
{|move if i < 20: i += 3, gain b\n}{||end if i == 11\n}payoff i % 3 - b
input n, a[n] where 1 <= n <= 999 and all([0 <= v <= 999 for v in a])
print value(i = s, b = 0) for s in 0..5 * n",
    );
}

#[test]
fn so_is_one_of_outcomes() {
    check(
        "by halves",
        "param a: list, k\nposition i
move for d in {1|2|a[i % len(a)]}..={k|k + a[0]} if {d <= i|d < i|i - d >= 0}{|| if a[(i - d) % len(a)] % 2 == 0| if (i - d) % 5 != 0| if d % 2 == 1}: i -= d
{||misere\n|draw if i == 2\n|win if i == 3\n|move if i < 4: i += 5\n}input n, k, a[n] where 1 <= n <= 999 and 0 <= k <= 999 and all([0 <= v <= 999 for v in a])
print [wins(i = s) for s in 0..6 * n], [loses(i = s) for s in 0..6 * n]",
    );
}

#[test]
fn a_piece_goes_step_by_step_up_to_an_obstacle() {
    check(
        "one step at a time",
        "param g: list(text(\".#\"))\nposition r, c
move for k in 1..{len(g) - r|min(len(g) - r, len(g[0]) - c)} if {all([g[r + s][c] == \".\" for s in 1..=k])|all([g[s][c] == \".\" for s in r + 1..=r + k])|g[r + k][c] == \".\"|all([g[r + s][c] == \".\" for s in k / 2..=k])}: r += k
move for k in 1..min(len(g) - r, len(g[0]) - c) if all([g[r + s][c + {s|s|0}] == \".\" for s in {1|0|2}..=k]){||| and k != 2}: r += k, c += k
{|misere\n}input h, w, g[h] where 1 <= h <= 999 and 1 <= w <= 999 and all([len(row) == w for row in g])
print [wins(r = i, c = j) for i in 0..h, j in 0..w]",
    );
    check(
        "one step at a time",
        "param s: text(\".#\")\nposition i
move for j in 0..i if {\"#\" not in s[j..i]|all([s[x] == \".\" for x in j..i])|\"#.\" not in s[j..i]|all([s[x] != s[j] for x in j + 1..i])}: i = j, gain {1|j % 3|i - j}
input s where 1 <= len(s) <= 999\nprint value(i = t) for t in 0..=len(s)",
    );
}
