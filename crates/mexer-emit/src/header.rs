//! The comment that opens an emitted file.

use mexer_check::{Claim, Rule};
use mexer_lang::{Formula, Rules};

use super::{Header, Language};
use crate::Method;

const WIDTH: usize = 96;
/// A longer sentence is cut short. The code below it holds the whole rule.
const LONGEST_SENTENCE: usize = 600;

pub fn comment(
    rules: &Rules,
    method: &Method,
    header: &Header<'_>,
    notes: &[String],
    language: Language,
) -> String {
    let mut sentences =
        vec![format!("Written by mexer {} from the game's rules.", env!("CARGO_PKG_VERSION"))];
    // Python would take a line of the user's for the file's encoding if it came second.
    sentences.push(String::new());
    sentences.extend(method_lines(method));
    let warning = if header.certain { "" } else { ", NOT proved in general" };
    let basis = if header.basis.is_empty() { String::new() } else { format!(": {}", header.basis) };
    sentences.push(format!("Status: {}{warning}{basis}", header.status));
    let fixed = rules.fixed.iter().map(|(name, value)| format!("{name} == {value}"));
    let stated = rules.input.iter().flat_map(|input| &input.constraint).map(ToString::to_string);
    let mut range: Vec<_> = stated.collect();
    range.extend(fixed.filter(|pin| !range.concat().contains(pin)).collect::<Vec<_>>());
    sentences.extend((!range.is_empty()).then(|| format!("Range: {}", range.join(" and "))));
    sentences.extend_from_slice(notes);
    let mark = if language == Language::Python { "#" } else { "//" };
    let lines = sentences.iter().flat_map(|sentence| wrapped(sentence));
    lines.map(|line| format!("{}\n", format!("{mark} {line}").trim_end())).collect::<String>()
        + "\n"
}

fn method_lines(method: &Method) -> Vec<String> {
    match method {
        Method::Fields { second_wins, drawn } => {
            let drawn =
                drawn.iter().flat_map(|drawn| formula_lines("Otherwise it is a draw when", drawn));
            formula_lines("Rule: the second player wins when", second_wins)
                .into_iter()
                .chain(drawn)
                .collect()
        }
        Method::Claim(Claim::Grundy(values)) => {
            rule_lines("Rule: the Grundy value is", values, "given by")
        }
        Method::Claim(Claim::Losing { losing, drawn }) => {
            let drawn = drawn
                .iter()
                .flat_map(|drawn| rule_lines("Otherwise it is drawn when", drawn, "it is in"));
            rule_lines("Rule: a position is losing when", losing, "it is in")
                .into_iter()
                .chain(drawn)
                .collect()
        }
        Method::Search => vec!["Rule: none; the game is searched exactly.".into()],
        Method::Table(_) => vec!["Rule: a table of the exact answers.".into()],
    }
}

fn rule_lines(lead: &str, rule: &Rule, link: &str) -> Vec<String> {
    let source = match rule {
        Rule::Formula(formula) => return formula_lines(lead, formula),
        Rule::Automaton(automaton) | Rule::Graph(automaton) => format!(
            "an automaton of {} states, which reads digits in {}",
            automaton.states(),
            automaton.numeration()
        ),
        Rule::Period(values) => {
            let period = values.period();
            format!("a table with period {} from {} on", period.length, period.start)
        }
    };
    vec![format!("{lead} {link} {source}.")]
}

fn formula_lines(lead: &str, formula: &Formula) -> Vec<String> {
    let defs = formula.defs().iter().map(|def| format!("  {def}"));
    [format!("{lead} {formula}")].into_iter().chain(defs).collect()
}

/// Lines that stay inside a comment in every language.
fn wrapped(sentence: &str) -> Vec<String> {
    let shown =
        |c: char| if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() { c } else { '_' };
    let mut text: String = sentence.chars().take(LONGEST_SENTENCE).map(shown).collect();
    if sentence.chars().count() > LONGEST_SENTENCE {
        text += " ...";
    }
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + word.len() <= WIDTH => *line += word,
            _ => lines.push(format!("    {word}")),
        }
    }
    // In C++ a backslash or its trigraph at the end of a line continues the comment.
    let continues = |line: &str| line.ends_with('\\') || line.ends_with("??/");
    lines
        .into_iter()
        .map(|line| if continues(line.trim_end()) { line + " ." } else { line })
        .collect()
}
