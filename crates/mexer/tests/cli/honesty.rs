//! Rules and claims built to draw a verdict that is stronger than the truth.

use serde_json::json;

use crate::support::{File, mexer};

fn prove(rules: &str, flags: &[&str]) -> serde_json::Value {
    mexer(&[&["prove", File::new(rules).path(), "--json"], flags].concat()).json()
}

#[test]
fn a_division_by_zero_that_is_never_evaluated_hides_no_move() {
    let rules = "position a: list, n
move if len(a) > 1000 and n > 0 and any([x / 2 == 7 for x in a])
    and (n > 0 or min([x / (if x / 2 == 7 then 0 else 1) for x in a if x / 2 == 7]) > 0): n = 0";
    let verdict = prove(rules, &["--losing", "true"]);
    let reason = verdict["reason"].as_str().unwrap();
    // The checker must have read the move, and have run to its end.
    assert!(verdict["status"] == "refuted" || reason.starts_with("no lemma"), "{verdict}");
}

#[test]
fn a_helper_named_like_a_built_in_captures_nothing() {
    let rules = "def max(a, b) = b
param t, u, v, w, p, q, r, s where t + u + v + w + p + q + r + s == 0
position n
move for i in 0..n: split [i, n - 1 - i]";
    let verdict = prove(rules, &["--losing", "n % 2 == 0 and n != 1000000"]);
    assert_eq!([&verdict["status"], &verdict["counterexample"]["n"]], ["refuted", "1000000"]);

    let nim = "def xor(a) = sum(a) % 2\nposition n\nmove for t in 1..=n: n -= t
input m, a[m]\nstart split a";
    let judge = &mexer(&["solve", File::new(nim).path(), "--json"]).json()["judge"];
    assert_eq!((&judge["status"], &judge["formula"]), (&json!("proved"), &json!(null)));
}

#[test]
fn a_costly_claim_is_not_a_false_one() {
    let def = "f(v) = len([1 for i in 0..(if v == 60 then 3000000 else 0)]) >= 0 and v % 3 == 0";
    let flags = ["--losing", "f(n) and gcd(n, 1) == 1", "--def", def];
    let verdict = prove("position n\nmove for t in 1..=2: n -= t", &flags);
    assert_eq!(verdict["status"], "unknown");
    assert!(verdict["reason"].as_str().unwrap().contains("too slow at n = 60"), "{verdict}");
}

#[test]
fn a_proof_that_rests_on_draws_states_them() {
    let rules = "position n\ndraw if n == 3\nmove: n -= 1";
    let verdict = prove(rules, &["--losing", "n == 0 or n == 2"]);
    assert_eq!(verdict["drawn"]["status"], "proved", "{verdict}");
}

#[test]
fn slices_without_positions_are_no_partial_proof() {
    let rules = "param k\nposition n where k >= 50\nmove for t in 1..=n if t <= isqrt(k): n -= t";
    let verdict = prove(rules, &["--losing", "n % (isqrt(k) + 1) == 0"]);
    assert_eq!(verdict["status"], "tested");
    let nearer = prove(&rules.replace("50", "2"), &["--losing", "n % (isqrt(k) + 1) == 0"]);
    assert_eq!(nearer["status"], "partial");
}

#[test]
fn a_winning_move_never_goes_round_in_circles() {
    let by_rank = "position n\nmove up if n % 2 == 1: n += 1\nmove down: n -= 1";
    let by_search = "position n\nmove up if gcd(n, 2) == 1: n += 1\nmove down: n -= 1";
    for (rules, n, to) in
        [(by_rank, "n=1", "0"), (by_rank, "n=10**9+1", "1000000000"), (by_search, "n=7", "6")]
    {
        let reply = mexer(&["ask", File::new(rules).path(), n, "--json"]).json();
        assert_eq!(reply["move"]["to"], json!([{"n": to}]), "{rules}");
    }
    let screen = mexer(&["solve", File::new(by_rank).path()]).ok();
    assert!(screen.contains("where the measure is least"), "{screen}");
}
