//! Writes the program to submit: one file of C++17, Rust 1.70 or Python 3.8.
//!
//! `answer` says what to compute and `lower` turns expressions into the statements of `ir`, which
//! `print` spells in each language. Interval analysis picks the integer type, and `plan` the search.
//!
//! A new language is a printer in `print`, a file in `support`, and a line of `languages!`.

#![forbid(unsafe_code)]

mod answer;
mod answers;
pub mod coverage;
mod error;
mod header;
mod illegal_start;
mod ir;
mod lower;
mod method;
mod pack;
mod plan;
mod print;

use mexer_lang::Rules;

pub use error::Error;
pub use header::Header;
use ir::Node;
pub use method::Method;
pub use pack::LARGEST_FILE;
pub use print::Language;
use print::Width;

/// A program, and what its user should be told.
#[derive(Clone, Debug)]
pub struct Emitted {
    /// The whole file.
    pub source: String,
    /// Phrases in lower case, such as that a search may be too slow. The header has them too.
    pub warnings: Vec<String>,
}

/// A program that reads the judge's input and answers each test by `method`.
pub fn emit(
    rules: &Rules,
    method: &Method,
    header: &Header<'_>,
    language: Language,
) -> Result<Emitted, Error> {
    let (input, target) = (rules.input.as_ref().map_err(Clone::clone)?, language.target());
    if rules.judge_extension().is_some() {
        return Err(Error::Unsuited("programs are written only for games in the basic language"));
    }
    let answer::Written { mut program, facts, mut notes } =
        answer::write(rules, input, method, target)?;
    if let Some(example) = illegal_start::find(rules, input) {
        notes.warn(format!("The constraints allow a start that is not a position: {example}."));
    }
    let letters = |field| answer::letters_of(rules, input, field);
    let is_word = |field: &usize| input.fields[*field].ty.element() == Some(mexer_lang::Type::Text);
    // A word with no alphabet may have any letter.
    let unicode = (0..input.fields.len()).filter(is_word).any(|field| letters(field).is_none())
        || program.terms().any(|term| match &term.node {
            Node::Letter(letter) => !letter.is_ascii(),
            Node::Text(text) => !text.is_ascii(),
            _ => false,
        });
    program.unicode = unicode;
    let literals = program.terms().filter_map(|term| Some(term.as_int()?.bits()));
    let bits = literals.chain([facts.bits()]).max().unwrap_or(0);
    let width = if facts.unbounded() { Width::Unlimited } else { Width::holding(bits) };
    let printed = (target.print)(&program, width)
        .map_err(|reason| mexer_lang::Error::new(reason).hint("another language may hold it"))?;
    printed.needs.into_iter().for_each(|needs| notes.say(format!("Needs: {needs}.")));
    let range = header::range(rules, input, letters);
    let source = header::comment(method, header, &range, &notes, target.comment) + &printed.code;
    if source.len() > LARGEST_FILE {
        let message = format!(
            "the program would take {} bytes, past the limit of {LARGEST_FILE}",
            source.len()
        );
        return Err(mexer_lang::Error::new(message)
            .hint("tighter constraints on the `input` line make tables shorter")
            .into());
    }
    Ok(Emitted { source, warnings: notes.warnings })
}
