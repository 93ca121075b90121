//! The known rules of the corpus are proved, and the false claims of the traps are not.

use std::path::Path;

use mexer_check::{Claim, Verdict};
use mexer_lang::{Budget, Formula, Rules};
use mexer_prove::prove;

use crate::{certified, summary};

/// The game in a folder of the corpus, and its claim under a key of the facts.
pub fn fact(folder: &str, key: &str) -> (Rules, Claim) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(folder);
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let rules = crate::rules(&read("rules.game"));
    let facts: serde_json::Value = serde_json::from_str(&read("facts.json")).unwrap();
    let defs: Vec<String> = serde_json::from_value(facts["defs"].clone()).unwrap_or_default();
    let text = facts[key].as_str().unwrap();
    let claim = match key.ends_with("grundy") {
        true => Claim::grundy(Formula::function(&rules, text, &defs).unwrap()),
        false => Claim::losing(Formula::condition(&rules, text, &defs).unwrap()),
    };
    (rules, claim)
}

fn all_proved(key: &str, folders: &str) {
    for folder in folders.split_whitespace() {
        let (rules, claim) = fact(folder, key);
        certified(&rules, &claim);
    }
}

fn in_games(names: &str) -> String {
    names.split_whitespace().map(|name| format!("games/{name} ")).collect()
}

#[test]
fn known_losing_sets_are_proved() {
    let games = "abc059_d abc297_g agc020_a arc168_b cf1194_d cf36_d chocolate_step
        chocolate_triangular chomp2 circular_4_2 circular_5_2 delete_nim kayles maximum_nim_half
        mock_turtles moore_4_2 nim3 nim3_misere ruler ryuo_nim staircase4 sub_1_1000 sub_2_5_7
        take_1_to_k take_a_to_b welter4 yama_nim";
    all_proved("losing", &in_games(games));
}

#[test]
fn known_grundy_values_are_proved() {
    let games = "arc151_c arc168_b cf1194_d cf603_c chocolate_step chomp2 dawsons_kayles
        delete_nim kayles mock_turtles nim3 ryuo_nim staircase4 sub_1_1000 sub_2_5_7 take_1_to_k
        take_a_to_b yama_nim";
    all_proved("grundy", &in_games(games));
}

#[test]
fn the_true_rules_of_the_traps_are_proved() {
    let traps = "traps/grundy_value_unreachable traps/misere_corner traps/move_above_million
        traps/move_at_one_value traps/param_1000";
    all_proved("losing", traps);
}

#[test]
fn the_false_claims_of_the_traps_are_refuted() {
    let with_values = "grundy_value_unreachable move_above_million param_1000 split_false_period
        xor_past_bit_64";
    let others = "alice_brown_past_1e18 misere_corner move_at_one_value";
    let both = with_values
        .split_whitespace()
        .flat_map(|trap| [(trap, "false_losing"), (trap, "false_grundy")]);
    for (trap, key) in both.chain(others.split_whitespace().map(|trap| (trap, "false_losing"))) {
        let (rules, claim) = fact(&format!("traps/{trap}"), key);
        let verdict = prove(&rules, &claim, &Budget::unlimited());
        assert!(matches!(verdict, Verdict::Refuted(_)), "{trap}: {}", summary(&rules, &verdict));
    }
}

#[test]
fn a_climb_without_end_is_neither_proved_nor_refuted() {
    for key in ["losing", "false_losing"] {
        let (rules, claim) = fact("traps/climb_for_ever", key);
        assert!(matches!(prove(&rules, &claim, &Budget::unlimited()), Verdict::Unknown(_)));
    }
}
