//! `emit`, `cases` and `stress`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::support::{File, PROGRAM, Run, corpus, mexer, mexer_with_input};

const NIM: &str = "position x\nmove for t in 1..=x: x -= t\n\
                   input n, a[n] where 1 <= n <= 2000 and 1 <= min(a) and max(a) <= 10**9\nstart split a";

fn files(folder: &Path) -> BTreeMap<String, String> {
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap())
    };
    folder.read_dir().unwrap().map(Result::unwrap).map(read).collect()
}

fn cases(game: &str, folder: &Path, more: &[&str]) -> Run {
    mexer(&[&["cases", game, "--dir", folder.to_str().unwrap()], more].concat())
}

fn numbers(text: &str) -> Vec<u64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn emit_names_the_rule_and_its_status() {
    let source = mexer(&["emit", "alice-brown", "--lang", "rust"]).ok();
    assert!(
        source.contains("Rule: a position is losing when") && source.contains("Status: proved"),
        "{source}"
    );
}

#[test]
fn emit_searches_a_scoring_game_and_writes_functions() {
    assert!(mexer(&["emit", "grid-walk"]).ok().contains("Status: computed"));
    let function = mexer(&["emit", "alice-brown", "--function", "--lang", "python"]).ok();
    assert!(
        function.contains("def is_losing(x: int, y: int)") && !function.contains("main"),
        "{function}"
    );
}

#[test]
fn emit_prefers_parts_to_a_search_that_barely_fits() {
    let game = File::new(
        "position s: text(\"+-\")\n\
         move for i in 0..len(s) - 1 if s[i..i + 2] == \"++\": s = s[..i] + \"--\" + s[i + 2..]\n\
         input s where 1 <= len(s) <= 26",
    );
    let source = mexer(&["emit", game.path(), "--time", "60"]).ok();
    assert!(source.contains("by parts that it finds"), "{source}");
}

#[test]
fn emit_needs_the_judges_format() {
    mexer(&["emit", File::new("position n\nmove: n -= 1").path()]).fails(2, "no `input` line");
}

#[test]
fn cases_are_valid_balanced_and_reach_the_limits_with_second_player_wins() {
    let (game, folder) = (File::new(NIM), tempfile::tempdir().unwrap());
    cases(game.path(), folder.path(), &[]).ok();
    let files = files(folder.path());
    assert_eq!(files.len(), 40);
    let mut lost = Vec::new();
    for (name, input) in files.iter().filter(|(name, _)| name.ends_with(".in")) {
        let piles = numbers(input).split_off(1);
        assert_eq!(piles.len() as u64, numbers(input)[0]);
        assert!(piles.iter().all(|pile| (1..=1_000_000_000).contains(pile)));
        let balanced = piles.iter().fold(0, |total, pile| total ^ pile) == 0;
        assert_eq!(
            files[&name.replace(".in", ".out")],
            if balanced { "Second\n" } else { "First\n" }
        );
        lost.extend(balanced.then_some(piles));
    }
    assert!((8..=12).contains(&lost.len()), "{}", lost.len());
    assert!(
        lost.iter().any(|piles| piles.len() > 1000 && piles.iter().any(|&pile| pile > 400_000_000))
    );
}

#[test]
fn a_seed_gives_the_same_cases_and_other_files_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let run = |more| cases("alice-brown", folder.path(), more);
    run(&["--seed", "5"]).ok();
    let first = files(folder.path());
    run(&["--seed", "5"]).ok();
    run(&["--seed", "6"]).fails(2, "already exists");
    assert_eq!(files(folder.path()), first);
    run(&["--seed", "6", "--force"]).ok();
    assert_ne!(files(folder.path()), first);
}

#[test]
fn stress_passes_a_right_program_and_shrinks_the_input_of_a_wrong_one() {
    let take = |most| {
        File::new(format!(
            "position n\nmove for t in 1..={most}: n -= t\ninput cases: n where n <= 40"
        ))
    };
    let (game, other) = (take(6), take(7));
    let stress = |rules: &File| {
        mexer(&[
            "stress",
            game.path(),
            "--json",
            "--count",
            "60",
            "--",
            PROGRAM,
            "judge",
            rules.path(),
        ])
    };
    assert_eq!(stress(&game).json()["result"], "passed");
    let run = stress(&other);
    assert_eq!((run.code, &run.json()["input"]), (1, &"1\n7\n".into()), "{run:?}");
}

#[test]
fn stress_reports_a_crash_and_a_missing_program() {
    let run = mexer(&["stress", "alice-brown", "--json", "--", PROGRAM, "no-such-command"]);
    assert_eq!((run.code, &run.json()["result"]), (1, &"crash".into()), "{run:?}");
    mexer(&["stress", "alice-brown", "--", "no-such-program; true"]).fails(2, "no shell is used");
}

fn stress_python(game: &str, program: &str, more: &[&str]) -> serde_json::Value {
    let run = mexer(
        &[&["stress", game, "--json"], more, &["--", "python3", "-S", "-c", program]].concat(),
    );
    assert_eq!(run.code, 1, "{run:?}");
    run.json()
}

#[test]
#[ignore = "needs g++, rustc and python3"]
fn stress_catches_programs_that_are_wrong_only_through_floats() {
    let alice =
        "x, y = map(float, input().split()); print('Brown' if abs(x - y) <= 1 else 'Alice')";
    let report = stress_python(&corpus("games/abc059_d").0, alice, &["--count", "60"]);
    assert!(numbers(report["input"].as_str().unwrap()).iter().any(|&n| n > 1 << 53), "{report}");

    let wythoff = "import sys\nfor line in sys.stdin:\n  a, b = sorted(map(int, line.split()))\n  \
                   print(0 if a == int((b - a) * (1 + 5 ** 0.5) / 2) else 1)";
    let rules =
        std::fs::read_to_string(corpus("games/hdu5973").0).unwrap().replace("10**100", "10**18");
    let game = File::new(rules);
    let report = stress_python(game.path(), wythoff, &[]);
    let input = report["input"].as_str().unwrap();
    assert!(numbers(input).len() == 2 && numbers(input)[0] > 100_000_000, "{report}");
    assert_eq!(report["expected"], mexer_with_input(&["judge", game.path()], input).ok());
}

#[test]
#[ignore = "needs g++, rustc and python3"]
fn stress_reports_a_hang() {
    let report =
        stress_python("alice-brown", "import time; time.sleep(600)", &["--timeout", "0.1"]);
    assert_eq!(report["result"], "hang");
}

#[test]
#[ignore = "needs python3, and oj from online-judge-tools"]
fn oj_accepts_an_emitted_solution_on_the_cases() {
    let folder = tempfile::tempdir().unwrap();
    cases("alice-brown", &folder.path().join("test"), &["--count", "10"]).ok();
    std::fs::write(
        folder.path().join("main.py"),
        mexer(&["emit", "alice-brown", "--lang", "python"]).ok(),
    )
    .unwrap();
    // oj asks the package index for newer versions unless its cache says that it just did.
    let cache = folder.path().join("cache/online-judge-tools");
    let checked = serde_json::json!({"time": u32::MAX, "version": "0.0.0"});
    let versions =
        serde_json::json!({"online-judge-tools": checked, "online-judge-api-client": checked});
    std::fs::create_dir_all(&cache).unwrap();
    std::fs::write(cache.join("pypi.json"), versions.to_string()).unwrap();
    let mut oj = Command::new("oj");
    oj.args(["test", "-c", "python3 main.py"])
        .current_dir(&folder)
        .env("XDG_CACHE_HOME", folder.path().join("cache"));
    let log = Run::of(&mut oj, b"").ok();
    assert!(log.contains("test success: 10 cases"), "{log}");
}
