//! Too little fuel is never mistaken for an answer, and the same work costs the same.

use mexer_check::{Unknown, Verdict};
use mexer_lang::{Budget, Exhausted, Fuel};
use mexer_prove::prove;

use crate::corpus::fact;
use crate::summary;

#[test]
fn a_claim_is_out_of_fuel_until_it_has_its_final_verdict() {
    for (folder, key) in [
        ("games/abc059_d", "losing"),
        ("games/take_1_to_k", "grundy"),
        ("games/dawsons_kayles", "losing"),
        ("games/nim_bag", "losing"),
        ("traps/climb_for_ever", "losing"),
        ("traps/list_length_9", "false_losing"),
    ] {
        let (rules, claim) = fact(folder, key);
        let run = |fuel| {
            let budget = Budget::unlimited().limited(fuel);
            (prove(&rules, &claim, &budget), budget.spent())
        };
        let (last, cost) = run(Fuel::UNLIMITED);
        assert_eq!(run(Fuel::UNLIMITED).1, cost, "{folder}");
        let mut rounds = (0..).map(|round| run(Fuel(10_000 << (2 * round))).0).enumerate();
        let is_short = |verdict: &Verdict| {
            matches!(verdict, Verdict::Unknown(Unknown::Budget(Exhausted::Fuel)))
        };
        let (round, first) = rounds.find(|(_, verdict)| !is_short(verdict)).unwrap();
        assert!(round > 0, "{folder} is not charged");
        assert_eq!(summary(&rules, &first), summary(&rules, &last), "{folder}");
    }
}
