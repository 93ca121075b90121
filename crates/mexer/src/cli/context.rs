//! What every command shares: the common flags, the budget and the game.

use std::path::Path;
use std::time::Duration;

use mexer::solve::{Findings, Goal, Study};
use mexer::{Error, ask, family, gallery};
use mexer_lang::{Budget, Rules, limits};

use crate::{files, terminal, values, watch};

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Fix a param
    #[arg(long, global = true, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The budget for all searching; an easy game returns at once
    #[arg(long, global = true, value_name = "SECONDS", default_value = "10", value_parser = values::seconds)]
    time: Duration,
    /// The cap on memory, such as 500M or 4G
    #[arg(long, global = true, value_name = "SIZE", default_value = "4G", value_parser = values::bytes)]
    memory: usize,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// Also use a rule that is tested but not proved, where nothing certain is known
    #[arg(long, global = true)]
    guess: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Say on stderr what is tried, and which method runs
    #[arg(long, short, global = true)]
    verbose: bool,
}

pub struct Context {
    pub guess: bool,
    pub json: bool,
    verbose: bool,
    /// Ends only on Ctrl-C or when memory runs out: for work that is not a search.
    pub untimed: Budget,
    time: Duration,
    set: Vec<String>,
}

impl Context {
    pub fn new(common: Common) -> Result<Self, Error> {
        let Common { set, time, memory, threads, guess, json, verbose } = common;
        // The default pool starts only when it is first used.
        if let Some(threads) = threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
            pool.map_err(|error| Error::invalid(format!("cannot start the threads: {error}")))?;
        }
        Ok(Self { guess, json, verbose, untimed: watch::budget(memory), time, set })
    }

    /// The budget for searching, from now on. A little is kept back for finishing in time.
    pub fn budget(&self) -> Budget {
        self.untimed.capped(self.time - (self.time / 25).min(Duration::from_secs(1)))
    }

    /// The rules that `game` names, with the params of `--set` fixed.
    pub fn rules(&self, game: &str) -> Result<Rules, Error> {
        ask::fix_params(Rules::parse_named(game, &rules_text(game)?)?, &self.set, &self.budget())
    }

    /// Studies the game for the whole budget, or until `goal` is met.
    pub fn study(&self, rules: &Rules, goal: Goal) -> Result<Findings, Error> {
        let progress = self.progress("solving");
        Study::new(rules, goal, &self.budget(), &|activity| progress.say(activity)).run()
    }

    /// Shows what is going on: always with `--verbose`, and otherwise on a terminal if it lasts.
    pub fn progress(&self, activity: &str) -> terminal::Progress {
        terminal::Progress::new(activity, self.verbose)
    }
}

/// A file wins over an example of the same name.
fn rules_text(game: &str) -> Result<String, Error> {
    let path = Path::new(game);
    let builtin = gallery::find(game)
        .map(|example| Ok(example.text.into()))
        .or_else(|| family::rules_text(game));
    match builtin {
        Some(text) if !path.is_file() => Ok(text?),
        _ if path.exists() || game.contains(['/', '\\', '.']) => {
            // Twice the limit, since UTF-16 takes two bytes a letter.
            files::read_text(path, 2 * limits::SOURCE_BYTES)
        }
        _ => {
            let error =
                mexer_lang::Error::new(format!("`{game}` is neither a file nor a built-in game"));
            let names = gallery::EXAMPLES.iter().map(|example| example.name);
            Err(error.suggest(game, names, "`mexer examples` lists the built-in games").into())
        }
    }
}
