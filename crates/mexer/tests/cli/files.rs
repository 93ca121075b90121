//! No command loses a file of the user's.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{GENEROUS_SECONDS, PROGRAM, Run};

const RULES: &str = "position n\nmove for t in 1..=2: n -= t\nclaim losing: n % 3 == 0\ninput n\n";

/// Each command that writes a file, up to the file's name, and a name for it.
const WRITERS: [(&str, &str); 12] = [
    ("solve my.game --certificate", "solved.json"),
    ("prove my.game --certificate", "proved.json"),
    ("emit my.game --lang cpp -o", "main.cpp"),
    ("emit my.game --lang rust -o", "main.rs"),
    ("emit my.game --lang python -o", "main.py"),
    ("export my.game --to smtlib -o", "proof.smt2"),
    ("export my.game --to walnut -o", "losing.txt"),
    ("export my.game --to dot -o", "losing.dot"),
    ("export my.game --to latex -o", "proof.tex"),
    ("report my.game -o", "page.html"),
    ("plot my.game -o", "picture.svg"),
    ("plot my.game -o", "picture.png"),
];

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.game"), RULES).unwrap();
    folder
}

fn write(folder: &Path, command: &str, name: &str) -> Run {
    let mut mexer = Command::new(PROGRAM);
    mexer.args(["--time", GENEROUS_SECONDS]).args(command.split(' ')).arg(name);
    Run::of(mexer.current_dir(folder), b"")
}

#[test]
fn a_file_is_replaced_only_by_another_of_its_kind() {
    let folder = folder();
    let path = |name| folder.path().join(name);
    let mut others: Vec<Vec<u8>> = [
        &b"position x\nmove: x -= 1\n"[..],
        b"#include <cstdio>\nint main() {}\n",
        b"{\"name\": \"mine\"}",
        b"digraph { a -> b }",
        b"<!DOCTYPE html><p>mine",
        b"<svg xmlns=\"http://www.w3.org/2000/svg\"/>",
        b"\x89PNG\r\n\x1a\n",
    ]
    .map(Vec::from)
    .into();
    let users = others.len();
    for (command, name) in WRITERS {
        fs::write(path(name), "").unwrap();
        write(folder.path(), command, name).ok();
        write(folder.path(), command, name).ok();
        others.push(fs::read(path(name)).unwrap());
    }
    for (index, (command, name)) in WRITERS.into_iter().enumerate() {
        let is_same_kind = |other: usize| {
            other == users + index || index < 2 && (users..users + 2).contains(&other)
        };
        for (_, other) in others.iter().enumerate().filter(|(other, _)| !is_same_kind(*other)) {
            fs::write(path(name), other).unwrap();
            write(folder.path(), command, name).fails(2, "already exists, and is not");
            assert_eq!(&fs::read(path(name)).unwrap(), other);
        }
    }
}

#[test]
#[cfg(unix)]
fn the_rules_are_kept_under_any_name() {
    for is_hard in [true, false] {
        let folder = folder();
        let rules = folder.path().join("my.game");
        for (command, name) in WRITERS {
            let link = folder.path().join(name);
            match is_hard {
                true => fs::hard_link(&rules, link).unwrap(),
                false => std::os::unix::fs::symlink(&rules, link).unwrap(),
            }
            write(folder.path(), command, name).fails(2, "is the rules file");
        }
        assert_eq!(fs::read_to_string(rules).unwrap(), RULES);
    }
}

#[test]
fn a_place_that_cannot_be_written_is_refused() {
    let folder = folder();
    write(folder.path(), "emit my.game -o", "missing/main.cpp").fails(2, "cannot write");
    write(folder.path(), "emit my.game -o", ".").fails(2, "is a directory");
}

#[test]
#[cfg(unix)]
fn after_ctrl_c_nothing_is_written() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // No rule is known for this game, so the search lasts until it is stopped.
    let rules = "position n\nmove for i in 1..=isqrt(n): n -= i * i\ninput n where n <= 10**18";
    for command in ["emit -o", "report -o", "export --to latex -o", "cases --dir"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("my.game"), rules).unwrap();
        let mut mexer = Command::new(PROGRAM);
        mexer.args(command.split(' ')).args(["out", "my.game", "--time", "600", "-v"]);
        let mut child = mexer.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        log.nth(1).unwrap().unwrap();
        let pid = nix::unistd::Pid::from_raw(child.id().cast_signed());
        nix::sys::signal::kill(pid, nix::sys::signal::SIGINT).unwrap();
        assert!(!child.wait().unwrap().success(), "{command}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{command}");
    }
}
