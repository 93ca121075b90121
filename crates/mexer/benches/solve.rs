//! Times `mexer solve` beside another build, and checks that its output repeats.
//!
//! `cargo bench -p mexer --bench solve -- [--against PATH] [--repeat] [WORD]...`

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

const PROGRAM: &str = env!("CARGO_BIN_EXE_mexer");
/// A run that takes this long may have been cut short by the default budget.
const NEAR_THE_BUDGET: Duration = Duration::from_secs(9);

struct Run {
    output: Vec<u8>,
    time: Duration,
}

impl Run {
    fn of(program: &str, game: &Path, flags: &[&str]) -> Self {
        let (mut command, started) = (Command::new(program), Instant::now());
        let output =
            command.args(["solve", "--json"]).arg(game.join("rules.game")).args(flags).output();
        Self { output: output.expect("the program starts").stdout, time: started.elapsed() }
    }

    fn status(&self, rule: &str) -> String {
        let json: Json = serde_json::from_slice(&self.output).unwrap_or_default();
        json[rule]["status"].as_str().unwrap_or("error").into()
    }

    fn row(&self) -> String {
        format!(
            "{:8} {:8} {:6.2}s",
            self.status("losing"),
            self.status("grundy"),
            self.time.as_secs_f64()
        )
    }
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, Duration::as_secs_f64)
}

/// Whether three runs at one thread and three at two give the same bytes, of those that end by
/// themselves.
fn repeats(game: &Path, first: &Run) -> bool {
    let runs = ["1", "2"]
        .repeat(3)
        .into_iter()
        .map(|threads| Run::of(PROGRAM, game, &["--threads", threads]));
    runs.filter(|run| run.time < NEAR_THE_BUDGET).all(|run| run.output == first.output)
}

fn main() -> ExitCode {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let against = args.iter().position(|arg| arg == "--against").map(|at| args.remove(at + 1));
    let (flags, words): (Vec<_>, Vec<_>) = args.iter().partition(|arg| arg.starts_with("--"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/games");
    let mut games: Vec<PathBuf> = folder
        .read_dir()
        .expect("the corpus is there")
        .flatten()
        .map(|entry| entry.path())
        .collect();
    games.sort();
    let (mut both, mut differing) = (Vec::new(), 0);
    for game in games {
        let name = game.file_name().unwrap_or_default().to_string_lossy();
        if !words.is_empty() && !words.iter().any(|word| name.starts_with(*word)) {
            continue;
        }
        let own = Run::of(PROGRAM, &game, &[]);
        let is_proved = own.status("losing") == "proved";
        let other =
            against.as_ref().filter(|_| is_proved).map(|program| Run::of(program, &game, &[]));
        let differs = flags.iter().any(|flag| *flag == "--repeat")
            && own.time < NEAR_THE_BUDGET
            && !repeats(&game, &own);
        differing += usize::from(differs);
        let beside = other.as_ref().map_or(String::new(), |other| format!("   | {}", other.row()));
        println!("{name:24} {}{beside}{}", own.row(), if differs { "   DIFFERS" } else { "" });
        both.extend(
            other
                .filter(|other| other.status("losing") == "proved")
                .map(|other| (own.time, other.time)),
        );
    }
    if !both.is_empty() {
        let (count, (own, other)) = (both.len(), both.into_iter().unzip());
        let (own, other) = (median(own), median(other));
        println!(
            "{count} proved by both: median {own:.3}s against {other:.3}s, ratio {:.2}",
            own / other
        );
    }
    ExitCode::from(u8::from(differing > 0))
}
