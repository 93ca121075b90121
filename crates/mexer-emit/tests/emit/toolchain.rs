//! Compiles and runs emitted programs.

use std::path::PathBuf;
use std::process::Command;

use mexer_emit::{Header, Language, emit};
use mexer_lang::{Budget, Formula, Repeat, Rules, Scope, Type};
use mexer_solve::judge::{Judge, Method, Test, input_of, write_tests};
use tempfile::TempDir;

pub fn source(rules: &Rules, method: &Method, language: Language) -> String {
    emit(rules, method, &Header { status: "tested", certain: false, basis: "a test" }, language)
        .unwrap()
}

/// The method of a condition on the fields.
pub fn by_fields(rules: &Rules, second_wins: &str, defs: &[String]) -> Method {
    let second_wins = Formula::parse(rules, Scope::Input, &Type::Bool, second_wins, defs);
    Method::Fields {
        second_wins: second_wins.unwrap_or_else(|error| panic!("{error}")),
        drawn: None,
    }
}

pub struct Program {
    folder: TempDir,
    source: String,
    /// The program and its arguments.
    pub command: Vec<PathBuf>,
}

impl Program {
    /// Overflow and indices are checked where the compiler can do that.
    pub fn build(source: &str, language: Language) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (name, compiler): (_, &[&str]) = match language {
            Language::Cpp => {
                ("main.cpp", &["g++", "-std=c++17", "-ftrapv", "-D_GLIBCXX_ASSERTIONS"])
            }
            Language::Rust => ("main.rs", &["rustc", "--edition=2021"]),
            Language::Python => ("main.py", &[]),
        };
        let (file, binary) = (folder.path().join(name), folder.path().join("main"));
        std::fs::write(&file, source).unwrap();
        let [compiler, flags @ ..] = compiler else {
            return Self { folder, source: source.into(), command: vec!["python3".into(), file] };
        };
        let built = Command::new(compiler).args(flags).arg(&file).arg("-o").arg(&binary).output();
        let built = built.unwrap_or_else(|error| panic!("cannot run {compiler}: {error}"));
        assert!(
            built.status.success(),
            "{source}\n{:.3000}",
            String::from_utf8_lossy(&built.stderr)
        );
        Self { folder, source: source.into(), command: vec![binary] }
    }

    pub fn new(rules: &Rules, method: &Method, language: Language) -> Self {
        Self::build(&source(rules, method, language), language)
    }

    #[track_caller]
    pub fn assert_answers(&self, input: &str, expected: &str) {
        let file = self.folder.path().join("input");
        std::fs::write(&file, input).unwrap();
        let mut command = Command::new(&self.command[0]);
        let ran =
            command.args(&self.command[1..]).stdin(std::fs::File::open(file).unwrap()).output();
        let ran = ran.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", self.command));
        let printed = String::from_utf8_lossy(&ran.stdout);
        let line = printed.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
        assert!(
            ran.status.success() && printed == expected,
            "{}\nline {line} differs; input: {input:.300}\nthat line of it: {:.300}\n{:.1000}",
            self.source,
            input.lines().nth(line).unwrap_or_default(),
            String::from_utf8_lossy(&ran.stderr),
        );
    }
}

/// Holds the programs of `method` to the answers that `reference` gives for `tests`.
pub fn assert_agrees(rules: &Rules, method: &Method, reference: Method, tests: &[Test]) {
    assert!(!tests.is_empty());
    let (input, mut judge) = (input_of(rules).unwrap(), Judge::new(rules, reference));
    let size =
        if matches!(input.repeat, Repeat::Once | Repeat::CasesOf(_)) { 1 } else { tests.len() };
    let mut answer = |test: &Test| {
        format!("{}\n", rules.output.of(judge.outcome(test, &Budget::unlimited()).unwrap()))
    };
    let file = |tests: &[Test]| {
        (write_tests(rules, input, tests), tests.iter().map(&mut answer).collect())
    };
    let files: Vec<(String, String)> = tests.chunks(size).map(file).collect();
    for language in Language::ALL {
        let program = Program::new(rules, method, language);
        files.iter().for_each(|(input, expected)| program.assert_answers(input, expected));
    }
}
