//! Any bytes are tests or an error, in each form of input; tests are written and read back.
#![no_main]

use std::sync::LazyLock;

use mexer_input::{read_tests, write_tests};
use mexer_lang::{Budget, Rules, decode};
use mexer_solve::check_tests;

static GAMES: LazyLock<[Rules; 6]> = LazyLock::new(|| {
    [
        "position x, y\ninput x, y where x <= y",
        "position a: bag\ninput cases: n, a[2 * n - 1] where max(a) < 9",
        "position x, y\ninput n, (a, b)[n]\nstart split [(a[i], b[i]) for i in 0..n]",
        "param k\nposition n\ninput t, k, cases[t]: n",
        "position s: text(\"ab\")\ninput many: n, s where len(s) == n",
        "position a: list\ninput until_zeros: n, a[n]",
    ]
    .map(|text| Rules::parse(text).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::unlimited();
    for rules in &*GAMES {
        match read_tests(rules, &decode(bytes), &budget) {
            Ok(tests) if !tests.is_empty() => {
                let _ = check_tests(rules, &tests, &budget);
                let text = write_tests(rules.input.as_ref().unwrap(), &tests);
                assert_eq!(read_tests(rules, &text, &budget).unwrap(), tests);
            }
            Ok(_) => {}
            Err(error) => drop(mexer_solve::Error::from(error).to_string()),
        }
    }
});
