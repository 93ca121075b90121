//! `mexer export`.

use std::path::PathBuf;

use mexer::Error;
use mexer::editorial::Editorial;
use mexer::solve::{Findings, Goal};
use mexer_automata::Automaton;
use mexer_check::Theorem;
use mexer_lang::{Budget, Rules};

use crate::files::{Kind, Output};
use crate::{Context, Exit, files, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexer export alice-brown --to smtlib | z3 -in\n  mexer export wythoff --to walnut"
)]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// The format
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The proof's obligations, for z3 or cvc5: `unsat` means proved
    Smtlib,
    /// The losing positions as an automaton, for Walnut
    Walnut,
    /// The same automaton, for Graphviz
    Dot,
    /// The rule and its proof, as a document for people
    Latex,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let rules = context.rules(&args.game)?;
    let kind = match args.to {
        Format::Smtlib => Kind::Smtlib,
        Format::Walnut => Kind::Walnut,
        Format::Dot => Kind::Dot,
        Format::Latex => Kind::Latex,
    };
    let output = Output::of_flag(args.output.as_deref(), kind, &args.game)?;
    let findings = context.study(&rules, Goal::Everything)?;
    let budget = context.budget();
    let too_wide = || cannot_export("the automaton has too many transitions to list");
    let text = match args.to {
        Format::Smtlib => mexer_prove::smtlib(&rules, theorem(&findings)?.certificate(), &budget)
            .map_err(cannot_export)?,
        Format::Latex => Editorial::new(&rules, &findings, &budget).latex(),
        Format::Walnut => mexer_prove::walnut(&rules, &automaton(&rules, &findings, &budget)?)
            .ok_or_else(too_wide)?,
        Format::Dot => mexer_prove::dot(&rules, &automaton(&rules, &findings, &budget)?)
            .ok_or_else(too_wide)?,
    };
    files::check_not_interrupted(&context.untimed)?;
    match output {
        Some(output) => output.write(text.as_bytes(), &context.untimed)?,
        None => terminal::write(|out| out.write_all(text.as_bytes()))?,
    }
    Ok(Exit::Answered)
}

fn cannot_export(reason: impl std::fmt::Display) -> Error {
    Error::unknown(format!("there is nothing to export in this format: {reason}"))
}

fn theorem(findings: &Findings) -> Result<&Theorem, Error> {
    findings.theorem().ok_or_else(|| {
        cannot_export(format!("the losing positions are {}, not proved", findings.losing.status))
    })
}

fn automaton(rules: &Rules, findings: &Findings, budget: &Budget) -> Result<Automaton, Error> {
    mexer_prove::losing_automaton(rules, theorem(findings)?.claim(), budget).map_err(cannot_export)
}
