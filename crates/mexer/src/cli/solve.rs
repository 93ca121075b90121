//! `mexer solve`.

use std::path::PathBuf;

use mexer::solve::Goal;
use mexer::{Error, Status, json};
use mexer_check::Theorem;
use mexer_lang::Rules;

use crate::files::{Kind, Output};
use crate::{Context, Exit, screen, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexer solve alice-brown\n  mexer solve octal:0.77 --json\n  mexer solve take-1-to-k --set k=3 --certificate proof.json"
)]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// Save the proof of the losing positions, for `mexer check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let rules = context.rules(&args.game)?;
    let output = Output::of_flag(args.certificate.as_deref(), Kind::Certificate, &args.game)?;
    let findings = context.study(&rules, Goal::Everything)?;
    if context.json {
        terminal::json(&json::findings(&rules, &findings))?;
    } else {
        terminal::write(|out| screen::write(out, &rules, &findings, terminal::color_on_stdout()))?;
    }
    if let Some(output) = &output {
        return save(&rules, findings.theorem(), output, context);
    }
    let answered = [&findings.losing]
        .into_iter()
        .chain(&findings.judge)
        .any(|answer| answer.status != Status::Unknown);
    Ok(if answered { Exit::Answered } else { Exit::Unsettled })
}

/// Writes the certificate of a theorem, or says that there is none.
pub fn save(
    rules: &Rules,
    theorem: Option<&Theorem>,
    output: &Output,
    context: &Context,
) -> Result<Exit, Error> {
    let Some(theorem) = theorem else {
        terminal::warn(format!("nothing is proved, so {} is not written", output.path().display()));
        return Ok(Exit::Unsettled);
    };
    output.write(theorem.certificate().to_json(rules).as_bytes(), &context.untimed)?;
    Ok(Exit::Answered)
}
