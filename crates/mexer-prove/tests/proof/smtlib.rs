//! The export of obligations to SMT-LIB.

use std::io::Write;
use std::process::{Command, Stdio};

use mexer_check::{Certificate, Measure};
use mexer_lang::{Budget, Rules};
use mexer_prove::smtlib;

use crate::corpus::fact;
use crate::{ALICE_BROWN, certified, claim, function, proved, rules};

fn z3(rules: &Rules, certificate: &Certificate) -> Vec<String> {
    answers("z3", &["-in", "-T:120"], rules, certificate)
}

fn answers(program: &str, args: &[&str], rules: &Rules, certificate: &Certificate) -> Vec<String> {
    let script = smtlib(rules, certificate, &Budget::unlimited()).unwrap();
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut solver = command.spawn().expect("the solver must be installed");
    solver.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = String::from_utf8(solver.wait_with_output().unwrap().stdout).unwrap();
    let answers: Vec<String> = output.lines().map(String::from).collect();
    assert_eq!(answers.len(), script.matches("(check-sat").count(), "{rules}{output}");
    answers
}

#[test]
#[ignore = "needs z3"]
fn z3_agrees_with_the_theorems_of_linear_games() {
    let losing = "abc059_d yama_nim chomp2 circular_4_2 sub_2_5_7 take_1_to_k take_a_to_b agc020_a";
    let grundy = ["yama_nim", "take_1_to_k"].map(|game| (game, "grundy"));
    for (game, key) in losing.split(' ').map(|game| (game, "losing")).chain(grundy) {
        let (rules, claim) = fact(&format!("games/{game}"), key);
        let answers = z3(&rules, certified(&rules, &claim).certificate());
        assert!(answers.iter().all(|answer| answer == "unsat"), "{game}: {answers:?}");
    }
}

#[test]
#[ignore = "needs z3"]
fn z3_rejects_a_false_claim_and_a_false_measure() {
    let rules = rules(ALICE_BROWN);
    let honest = proved(ALICE_BROWN, "abs(x - y) <= 1").certificate().clone();
    for forged in [
        Certificate { claim: claim(&rules, "x == y"), ..honest.clone() },
        Certificate { measure: Measure::Falls(vec![function(&rules, "max(x, y)")]), ..honest },
    ] {
        assert!(z3(&rules, &forged).contains(&"sat".into()));
    }
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_reads_the_scripts_strictly() {
    let confirm = |rules: &Rules, certificate: &Certificate| {
        let answers = answers("cvc5", &["--lang=smt2", "--strict-parsing"], rules, certificate);
        assert!(answers.iter().all(|answer| answer == "unsat"), "{rules}{answers:?}");
    };
    for game in ["abc059_d", "take_1_to_k", "chomp2"] {
        let (rules, claim) = fact(&format!("games/{game}"), "losing");
        confirm(&rules, certified(&rules, &claim).certificate());
    }
    let with_remainder = "position n\nmove for t in [1, 2]: n -= t";
    confirm(&rules(with_remainder), proved(with_remainder, "n % 3 == 0").certificate());
}

#[test]
fn names_that_are_words_of_smtlib_are_made_safe() {
    let game = "position div, assert\nmove: div -= 1\nmove: assert -= 1";
    let theorem = proved(game, "(div + assert) % 2 == 0");
    let script = smtlib(&rules(game), theorem.certificate(), &Budget::unlimited()).unwrap();
    assert!(
        script.contains("(declare-const at.div Int)")
            && script.contains("(declare-const at.assert Int)")
    );
}

#[test]
fn a_xor_is_refused_because_it_needs_a_fixed_width() {
    let (rules, claim) = fact("games/nim3", "losing");
    let reason = smtlib(&rules, certified(&rules, &claim).certificate(), &Budget::unlimited());
    assert!(reason.unwrap_err().to_string().contains("fixed width"));
}

#[test]
fn a_losing_set_that_rests_on_a_table_of_grundy_values_is_refused() {
    let (rules, claim) = fact("games/dawsons_kayles", "losing");
    let reason = smtlib(&rules, certified(&rules, &claim).certificate(), &Budget::unlimited());
    assert!(reason.unwrap_err().to_string().contains("a table of Grundy values"));
}
