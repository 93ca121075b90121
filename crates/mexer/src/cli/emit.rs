//! `mexer emit`.

use std::path::PathBuf;

use mexer::emit::{Emitted, Header, Language, emit};
use mexer::judge::{self, Method};
use mexer::solve::{Answerer, Goal};
use mexer::{Error, Status};
use mexer_lang::Rules;
use serde_json::json;

use crate::files::{Kind, Output};
use crate::{Context, Exit, files, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexer emit alice-brown --lang cpp > main.cpp\n  mexer emit my.game --lang python -o main.py"
)]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// The language of the program
    #[arg(long, ignore_case = true, default_value = "cpp")]
    lang: Lang,
    /// Write the program to this file [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write an exact search, even if it is too slow for the largest tests
    #[arg(long)]
    search: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    /// C++17
    #[value(alias = "c++")]
    Cpp,
    /// Rust 1.70
    #[value(alias = "rs")]
    Rust,
    /// Python 3.8
    #[value(alias = "py")]
    Python,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::Cpp => Self::Cpp,
            Lang::Rust => Self::Rust,
            Lang::Python => Self::Python,
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let rules = context.rules(&args.game)?;
    let kind = Kind::Program(args.lang.into());
    let output = Output::of_flag(args.output.as_deref(), kind, &args.game)?;
    let (method, status, basis) = if args.search {
        (Method::Search, Status::Computed, "each test on which the search ends".into())
    } else {
        let Answerer { method, answer, .. } = answerer(&rules, context)?;
        (method, answer.status, answer.basis())
    };
    let header =
        Header { status: &status.to_string(), certain: status.is_certain(), basis: &basis };
    let Emitted { source, warnings } = emit(&rules, &method, &header, args.lang.into())?;
    files::check_not_interrupted(&context.untimed)?;
    warnings.into_iter().for_each(terminal::warn);
    if !header.certain {
        terminal::warn(format!("the rule is {}, not proved: {}", header.status, header.basis));
    }
    if let Some(output) = output {
        output.write(source.as_bytes(), &context.untimed)?;
    }
    if context.json {
        terminal::json(&json!({"status": header.status, "source": source}))?;
    } else if args.output.is_none() {
        terminal::write(|out| out.write_all(source.as_bytes()))?;
    }
    Ok(Exit::Answered)
}

/// How the tests of the game can be answered.
pub fn answerer(rules: &Rules, context: &Context) -> Result<Answerer, Error> {
    judge::input_of(rules)?;
    let findings = context.study(rules, Goal::Judge)?;
    findings.answerer.ok_or_else(|| {
        let reason = findings.judge.and_then(|judge| judge.reason);
        Error::unknown(reason.unwrap_or("no rule was found".into()))
            .hint("`mexer solve` shows what is known; `--time SECONDS` allows a longer search; `--search` writes a brute force")
    })
}
