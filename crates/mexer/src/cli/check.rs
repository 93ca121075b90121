//! `mexer check`.

use std::path::PathBuf;

use mexer::Error;
use mexer_check::{Certificate, Claim, Theorem, Verdict};
use mexer_lang::Rules;
use mexer_prove::CertificateText;
use mexer_report::json;
use mexer_solve::{Answer, Known};
use serde_json::json;

use crate::context::{Context, Exit};
use crate::{files, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mexer solve wythoff --certificate proof.json\n  mexer check wythoff proof.json"
)]
pub struct Args {
    /// A .game file, a built-in example or a family member
    game: String,
    /// A file written by `--certificate`
    certificate: PathBuf,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit, Error> {
    let session = context.session(&args.game)?;
    let rules = session.rules();
    let text = files::read_text(&args.certificate, Certificate::MOST_BYTES)?;
    let verdict = context.busy("checking", || session.check(&text))?;
    let (status, reason) = match verdict {
        Ok(Verdict::Proved(theorem)) => return accept(rules, theorem, context),
        Ok(Verdict::Refuted(refutation)) => ("refuted", refutation.explain(rules)),
        Ok(Verdict::Unknown(gap)) => ("unknown", gap.to_string()),
        Err(rejected) => ("unknown", rejected.to_string()),
    };
    if context.json {
        terminal::json(&json!({"status": status, "rejected": true, "reason": reason}))?;
    } else {
        terminal::line(format!("rejected: {reason}"))?;
    }
    Ok(Exit::Refuted)
}

fn accept(rules: &Rules, theorem: Theorem, context: &Context) -> Result<Exit, Error> {
    let (measure, steps) = (theorem.measure(), theorem.steps().to_vec());
    let known = Known::Proved(theorem);
    let labels = if matches!(known.claim(), Claim::Grundy(_)) {
        &["grundy"][..]
    } else {
        &["losing", "drawn"]
    };
    let answers =
        labels.iter().zip(known.claim().rules().map(|rule| Answer::of_rule(&known, rule)));
    if context.json {
        let mut object = json!({"status": "proved", "measure": measure});
        answers.for_each(|(label, answer)| object[label] = json::answer(&answer));
        terminal::json(&object)?;
        return Ok(Exit::Answered);
    }
    terminal::write(|out| {
        for (label, answer) in answers {
            let period = answer.period.map(|period| {
                format!(
                    "period {}, from {} = {} on",
                    period.length, rules.variables[0].name, period.start
                )
            });
            let defs = answer.formula.as_ref().map_or(Vec::new(), |rule| rule.defs().to_vec());
            let rule =
                answer.formula.map(|formula| formula.to_string()).or(period).or(answer.automaton);
            writeln!(out, "proved: {label} = {}", rule.unwrap_or_default())?;
            defs.iter().try_for_each(|def| writeln!(out, "  {def}"))?;
        }
        writeln!(out, "  for all positions, with the measure {measure}")?;
        steps.iter().try_for_each(|step| writeln!(out, "  - {step}"))
    })?;
    Ok(Exit::Answered)
}
