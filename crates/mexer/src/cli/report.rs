//! `mexer report`.

use std::path::PathBuf;

use mexer::solve::{Goal, Study};
use mexer::{Error, Status, json, report};

use crate::files::{Kind, Output};
use crate::{Context, Exit, files, terminal};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexer report alice-brown -o alice-brown.html")]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// Write the HTML to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let rules = context.rules(&args.game)?;
    let output = Output::of_flag(args.output.as_deref(), Kind::Page, &args.game)?;
    if output.is_none() && context.json {
        return Err(
            Error::invalid("with `--json`, the page needs a file").hint("add `-o FILE.html`")
        );
    }
    let studying = context.budget().share(4, 5);
    let progress = context.progress("solving");
    let findings =
        Study::new(&rules, Goal::Everything, &studying, &|activity| progress.say(activity))
            .run()?;
    progress.say("writing the page");
    let page = report::html(&rules, &findings, context.guess, &context.budget().share(1, 5));
    drop(progress);
    files::check_not_interrupted(&context.untimed)?;
    match output {
        Some(output) => output.write(page.as_bytes(), &context.untimed)?,
        None => terminal::write(|out| out.write_all(page.as_bytes()))?,
    }
    let is_guessed = findings.answerer.as_ref().is_some_and(|it| !it.answer.status.is_certain());
    if is_guessed && !context.guess {
        terminal::warn("the rule is not proved, so the page has no program; `--guess` adds it");
    }
    if context.json {
        terminal::json(&json::findings(&rules, &findings))?;
    }
    if [&findings.losing]
        .into_iter()
        .chain(&findings.judge)
        .all(|answer| answer.status == Status::Unknown)
    {
        terminal::warn("no rule was found, so the page shows only the small positions");
        return Ok(Exit::Unsettled);
    }
    Ok(Exit::Answered)
}
