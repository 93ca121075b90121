//! `mexer judge`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use mexer::Error;
use mexer::judge::{self, Test, Verdicts};
use mexer_lang::Rules;
use serde_json::json;

use crate::{Context, Exit, files, terminal};

const LARGEST_INPUT: usize = 256 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo \"4 8\" | mexer judge alice-brown\n  mexer judge my.game test/*.in"
)]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// The inputs, answered in order [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let rules = context.rules(&args.game)?;
    judge::input_of(&rules)?;
    if args.files.is_empty() && std::io::stdin().is_terminal() {
        terminal::note("type the input, then Ctrl-D");
    }
    let stdin = [PathBuf::from("-")];
    let (mut tests, mut outside) = (Vec::new(), false);
    for path in if args.files.is_empty() { &stdin[..] } else { &args.files } {
        let (more, within) = read(&rules, path, context)?;
        tests.extend(more);
        outside |= !within;
    }
    let progress = context.progress("judging");
    let verdicts =
        judge::answer_tests(&rules, &tests, &context.budget(), &context.untimed, &|activity| {
            progress.say(activity)
        })?;
    progress.say(&format!("status: {}", verdicts.status));
    drop(progress);
    warn_if_uncertain(&verdicts, outside);
    let words = verdicts.outcomes.iter().map(|&outcome| rules.output.of(outcome));
    if context.json {
        terminal::json(
            &json!({"status": verdicts.status.to_string(), "answers": words.collect::<Vec<_>>()}),
        )?;
    } else {
        terminal::write(|out| words.into_iter().try_for_each(|word| writeln!(out, "{word}")))?;
    }
    Ok(Exit::Answered)
}

/// The tests of one file, and whether they keep within the constraints.
fn read(rules: &Rules, path: &Path, context: &Context) -> Result<(Vec<Test>, bool), Error> {
    let text = files::read_text(path, LARGEST_INPUT)?;
    let name = if path == "-" { "stdin".into() } else { path.display().to_string() };
    let in_file = |error: Error| error.context(format!("in {name}"));
    let tests = judge::read_tests(rules, &text, &context.budget())
        .map_err(|error| in_file(error.into()))?;
    let broken = judge::check_tests(rules, &tests, &context.budget()).map_err(in_file)?;
    if let Some((number, why)) = &broken {
        terminal::warn(format!(
            "test {number} in {name} is outside the input's `where` constraints: {why}"
        ));
    }
    Ok((tests, broken.is_none()))
}

fn warn_if_uncertain(verdicts: &Verdicts, outside: bool) {
    let Some(rule) = verdicts.rule.as_ref().filter(|_| !verdicts.status.is_certain()) else {
        return;
    };
    let formula = rule.formula.as_ref().map_or(String::new(), |formula| format!(" `{formula}`"));
    terminal::warn(format!(
        "the rule{formula} is {}, not proved: {}",
        verdicts.status,
        rule.basis()
    ));
    if outside {
        terminal::warn("outside the constraints, that rule may not hold");
    }
}
