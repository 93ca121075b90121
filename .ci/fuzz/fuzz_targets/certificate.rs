//! Any bytes are a certificate or are rejected, and what the checker accepts of one is true.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use mexer_lang::{Budget, Evaluator, Rules};
use mexer_prove::CertificateText;
use mexer_check::{Certificate, Verdict, check};

/// The games of the stored certificates, which are the seeds.
static GAMES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/mexer/tests/fixtures");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let games = files.filter(|path| path.extension().is_some_and(|end| end == "game"));
    games.map(|path| Rules::parse(&std::fs::read_to_string(path).unwrap()).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in &*GAMES {
        let Ok(certificate) = Certificate::from_json(rules, text) else { continue };
        let budget = Budget::new(Duration::from_millis(200));
        let Verdict::Proved(theorem) = check(rules, &certificate, &budget) else { continue };
        let budget = Budget::unlimited();
        let table = mexer_table::tabulate(rules, &mexer_table::Request::new(6), &budget).unwrap();
        for (position, entry) in table.iter() {
            let claimed = theorem.claim().outcome(&mut Evaluator::new(rules, &budget), &position);
            assert_eq!(claimed.unwrap(), entry.outcome);
        }
    }
});
