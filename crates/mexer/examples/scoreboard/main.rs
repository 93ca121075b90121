//! Runs folders of games against their known answers, and prints a line for each.
//!
//! `cargo run --release --example scoreboard -- corpus/games`

mod facts;
mod program;
mod score;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use facts::Game;
use mexer::Status;
use mexer::session::{Options, Session};
use score::{Grade, Judged, Solved};

#[derive(Parser)]
struct Args {
    /// Folders with `rules.game` and `facts.json`, or folders of such folders
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// The budget for each game, in seconds
    #[arg(long, default_value_t = 10.0)]
    time: f64,
    /// Only answer the judge's tests
    #[arg(long, conflicts_with = "solve")]
    judge: bool,
    /// Only look for proofs
    #[arg(long)]
    solve: bool,
    /// Answer the judge's tests by the C++ program that `emit` writes. This needs g++.
    #[arg(long, conflicts_with_all = ["solve", "judge", "full"])]
    emit: bool,
    /// Let a tested rule answer where nothing certain does
    #[arg(long)]
    guess: bool,
    /// Add to each game's tests one that is as long and as large as its constraints allow
    #[arg(long)]
    full: bool,
    /// Print the rules that were found
    #[arg(long)]
    rules: bool,
}

struct Row {
    kind: String,
    judged: Option<Judged>,
    solved: Option<Solved>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    match facts::load(&args.folders) {
        Ok(games) => {
            let rows = run(&args, &games);
            summarize(&rows);
            let is_wrong = |row: &Row| {
                row.judged.as_ref().is_some_and(|judged| judged.grade == Grade::Wrong)
                    || row.solved.as_ref().is_some_and(|solved| solved.is_wrong)
            };
            ExitCode::from(u8::from(rows.iter().any(is_wrong)))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(args: &Args, games: &[Game]) -> Vec<Row> {
    let time = Duration::from_secs_f64(args.time);
    println!(
        "{:26} {:10} {:9} {:>6}   {:9} {:9} {:>6}",
        "game", "judge", "status", "time", "losing", "grundy", "time"
    );
    let row = |game: &Game| {
        let options = Options { time, guess: args.guess, ..Options::default() };
        let session =
            Session::new(&game.name, game.rules.text(), options).expect("it has been read");
        let judged = match args.emit {
            true => program::judge(game, &session),
            false => (!args.solve).then(|| score::judge(game, &session, args.full)).flatten(),
        };
        let solved = (!args.judge && !args.emit).then(|| score::solve(game, session));
        let left = judged
            .as_ref()
            .map(|j| format!("{:10} {:9} {:5.2}s", j.grade.word(), j.status, j.time.as_secs_f64()));
        let right = solved.as_ref().map(|s| {
            format!(
                "{:9} {:9} {:5.2}s{}",
                s.losing,
                s.grundy,
                s.time.as_secs_f64(),
                if s.is_wrong { "  WRONG" } else { "" }
            )
        });
        if left.is_some() || right.is_some() {
            println!(
                "{:26} {:27}   {}",
                game.name,
                left.unwrap_or_default(),
                right.unwrap_or_default()
            );
        }
        let notes = judged.iter().map(|j| &j.note).chain(solved.iter().map(|s| &s.note));
        notes
            .filter(|note| args.rules && !note.is_empty())
            .for_each(|note| println!("    {note:.300}"));
        Row { kind: game.kind().into(), judged, solved }
    };
    games.iter().map(row).collect()
}

fn summarize(rows: &[Row]) {
    println!();
    let judged: Vec<&Judged> = rows.iter().filter_map(|row| row.judged.as_ref()).collect();
    let count = |grade| judged.iter().filter(|judged| judged.grade == grade).count();
    let mut times: Vec<Duration> = judged.iter().map(|judged| judged.time).collect();
    times.sort();
    if let Some(median) = times.get(times.len() / 2) {
        println!(
            "judge: {} of {} accepted ({} certain), {} wrong, {} without an answer; median time {:.2}s",
            count(Grade::Accepted),
            judged.len(),
            judged
                .iter()
                .filter(|own| own.grade == Grade::Accepted && own.status.is_certain())
                .count(),
            count(Grade::Wrong),
            count(Grade::NoAnswer),
            median.as_secs_f64()
        );
    }
    for kind in rows.iter().map(|row| &row.kind).collect::<std::collections::BTreeSet<_>>() {
        let solved: Vec<&Solved> = rows
            .iter()
            .filter(|row| row.kind == *kind)
            .filter_map(|row| row.solved.as_ref())
            .collect();
        let count = |test: fn(&Solved) -> bool| solved.iter().filter(|solved| test(solved)).count();
        if !solved.is_empty() {
            println!(
                "{kind}: of {}, losing proved {}, grundy proved {}, wrong {}",
                solved.len(),
                count(|solved| solved.losing == Status::Proved),
                count(|solved| solved.grundy == Status::Proved),
                count(|solved| solved.is_wrong)
            );
        }
    }
}
