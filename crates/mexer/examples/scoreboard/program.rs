//! One game through `emit`, g++ and the judge's tests.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mexer::Status;
use mexer::session::Session;
use mexer_emit::Language;

use crate::facts::Game;
use crate::score::{Grade, Judged};

/// A little more than most judges allow for one file.
const SECONDS: &str = "5";

/// `None` for a game without tests. The time is that of the program on its slowest file.
pub fn judge(game: &Game, session: &Session) -> Option<Judged> {
    game.tests().first()?;
    Some(submit(game, session).unwrap_or_else(|error| Judged {
        grade: Grade::NoAnswer,
        status: Status::Unknown,
        time: Duration::ZERO,
        note: error.to_string(),
    }))
}

fn submit(game: &Game, session: &Session) -> Result<Judged, Box<dyn Error>> {
    let (source, folder) = (session.emit(Language::Cpp)?, tempfile::tempdir()?);
    let [text, program, input] = ["main.cpp", "main", "in"].map(|name| folder.path().join(name));
    std::fs::write(&text, &source.text)?;
    run(Command::new("g++").args(["-O2", "-std=c++17", "-o"]).args([&program, &text]))?;
    let judged = |grade, time| Judged {
        grade,
        status: source.status,
        time,
        note: source.warnings.join("; "),
    };
    let mut time = Duration::ZERO;
    for (file, expected) in game.tests() {
        std::fs::write(&input, file)?;
        let started = Instant::now();
        let printed = output(&program, &input)?;
        if !printed.lines().eq(expected.lines().map(str::trim_end)) {
            return Ok(judged(Grade::Wrong, time));
        }
        time = time.max(started.elapsed());
    }
    Ok(judged(Grade::Accepted, time))
}

fn output(program: &Path, input: &Path) -> Result<String, Box<dyn Error>> {
    run(Command::new("timeout").arg(SECONDS).arg(program).stdin(File::open(input)?))
}

fn run(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let ended = command.stderr(Stdio::inherit()).output()?;
    match ended.status.success() {
        true => Ok(String::from_utf8(ended.stdout)?),
        false => Err(format!("{command:?} ended with {}", ended.status).into()),
    }
}
