//! Winning moves at any size.

use serde_json::{Value as Json, json};

use crate::support::{File, mexer};

fn ask(words: &[&str]) -> Json {
    mexer(&[&["ask", "--json"], words].concat()).json()
}

/// The position after the winning move, as words for another `ask`.
fn after(reply: &Json) -> Vec<String> {
    let to = reply["move"]["to"][0].as_object().unwrap_or_else(|| panic!("{reply}"));
    to.iter()
        .map(|(name, value)| format!("{name}={}", value.to_string().replace('"', "")))
        .collect()
}

#[test]
fn alice_brown_moves_to_13_13() {
    let played = json!({"name": "from_y", "with": {"i": "5"}, "to": [{"x": "13", "y": "13"}]});
    assert_eq!(
        ask(&["alice-brown", "x=8", "y=23"]),
        json!({"outcome": "win", "status": "proved", "grundy": null, "move": played})
    );
}

#[test]
fn the_winning_move_at_a_huge_position_reaches_a_losing_one() {
    let questions: [&[&str]; 6] = [
        &["alice-brown", "x=10**1000", "y=7"],
        &["wythoff", "x=10**18", "y=10**18+12345"],
        &["nim3", "a=2**64", "b=10**5000", "c=3**99"],
        &["nim", "a=[10**18, 3**30, 7**20, 12345]"],
        &["misere-nim", "a=[1, 1, 10**18]"],
        &[
            "harlequin",
            "a=[10**9 + 1, 4, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 39, 41]",
        ],
    ];
    for question in questions {
        let next = after(&ask(question));
        let next: Vec<&str> = next.iter().map(String::as_str).collect();
        assert_eq!(ask(&[&question[..1], &next].concat())["outcome"], "lose", "{question:?}");
    }
}

#[test]
fn a_tested_rule_finds_a_move_at_a_huge_position() {
    let flags = ["euclid", "--guess", "--time", "20"];
    let next = after(&ask(&[&flags[..], &["a=10**18", "b=12345"]].concat()));
    let next: Vec<&str> = next.iter().map(String::as_str).collect();
    assert_eq!(ask(&[&flags[..], &next].concat())["outcome"], "lose");
}

#[test]
fn a_sum_is_won_in_the_right_part() {
    let by_position = ask(&["take-1-to-k", "k=10**9", "x=[5, 10**18, 6]"]);
    assert_eq!((&by_position["grundy"], &by_position["move"]["part"]), (&json!("2"), &json!(2)));
    assert_eq!(by_position["move"]["to"], json!([{"x": "4"}]));
    assert_eq!(ask(&["take-1-to-k", "k=10**9", "a=[5, 10**18, 6]"]), by_position);
}

#[test]
fn a_rule_is_proved_for_just_the_params_of_the_question() {
    // No rule is known for all sets of amounts. This one has the period 22, and 10^18 % 22 is 12.
    let game = File::new(
        "param amounts: bag where 0 not in amounts\nposition n\nmove for t in amounts: n -= t",
    );
    let reply = ask(&[game.path(), "amounts=[2,5,7]", "n=10**18"]);
    assert_eq!((&reply["outcome"], &reply["status"]), (&json!("win"), &json!("proved")));
    assert_eq!(reply["move"]["to"], json!([{"n": "999999999999999998"}]));
}

#[test]
fn a_move_from_n_to_n_is_a_draw() {
    assert_eq!(ask(&[File::new("position n\nmove: n = n").path(), "n=3"])["outcome"], "draw");
}

#[test]
fn values_may_be_typed_loosely() {
    let clean = ask(&["alice-brown", "x=1000", "y=23"]);
    for words in [
        &["x=1e3,", "y=23"][..],
        &["ｘ＝１０００　ｙ＝２３"],
        &["x", "=", "10", "×", "100", "y=24−1"],
    ] {
        assert_eq!(ask(&[&["alice-brown"], words].concat()), clean);
    }
}

#[test]
fn a_bad_position_names_its_cause() {
    mexer(&["ask", "alice-brown", "x=8"]).fails(2, "`y` has no value");
    mexer(&["ask", "alice-brown", "x=10^18", "y=1"]).fails(2, "10**18");
    mexer(&["ask", "alice-brown", "x=-1", "y=1"]).fails(2, "0 or more");
    mexer(&["ask", "chomp2", "a=1", "b=2"]).fails(2, "`a >= b` does not hold");
    mexer(&["ask", "take-1-to-k", "--set", "k=0", "x=1"]).fails(2, "`where`");
}
