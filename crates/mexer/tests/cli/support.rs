//! Running the program, and finding the corpus.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::NamedTempFile;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_mexer");
/// Ample even on a slow, busy machine. An easy game does not use it.
pub const GENEROUS_SECONDS: &str = "60";

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The program may rightly leave without reading.
        let _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().expect("no signal ends the program"), stdout, stderr }
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        self.stdout.parse().unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Asserts the exit code, and that stderr names the cause.
    #[track_caller]
    pub fn fails(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "{self:?}");
    }
}

pub fn mexer(args: &[&str]) -> Run {
    mexer_with_input(args, "")
}

pub fn mexer_with_input(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(PROGRAM);
    if !args.contains(&"--time") {
        command.args(["--time", GENEROUS_SECONDS]);
    }
    Run::of(command.args(args), stdin.as_ref())
}

/// A temporary file, removed when it is dropped.
pub struct File(NamedTempFile);

impl File {
    pub fn new(contents: impl AsRef<[u8]>) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(contents.as_ref()).unwrap();
        Self(file)
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The rules file and the facts of a folder of the corpus, such as `games/nim3`.
pub fn corpus(folder: &str) -> (String, Json) {
    let folder = repository().join("corpus").join(folder);
    let facts = std::fs::read_to_string(folder.join("facts.json")).unwrap().parse().unwrap();
    (folder.join("rules.game").display().to_string(), facts)
}
