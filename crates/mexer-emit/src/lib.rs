//! Writes the program to submit: one file of C++17, Rust 1.70 or Python 3.8.
//!
//! `answer` says what to compute and `lower` turns expressions into the statements of `ir`, which
//! `print` spells in each language. Interval analysis picks the integer type.

#![forbid(unsafe_code)]

mod answer;
pub mod coverage;
mod error;
mod header;
mod ir;
mod lower;
mod method;
mod pack;
mod print;

use mexer_lang::{Kind, Rules};

pub use error::Error;
use ir::Node;
pub use method::Method;
use mexer_input::input_of;
pub(crate) use pack::pack;
use print::Width;

/// The largest program, in bytes. Some judges take no more than 64 KiB.
pub const LARGEST_FILE: usize = 60_000;

/// The least width, in bits, of a program in which some value has no known bound.
const UNBOUNDED_BITS: u64 = 1024;

/// A language that judges accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C++17
    Cpp,
    /// Rust 1.70
    Rust,
    /// Python 3.8
    Python,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 3] = [Self::Cpp, Self::Rust, Self::Python];
}

/// What the file's opening comment says of how far its rule can be trusted.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    /// The word for its status.
    pub status: &'a str,
    /// Whether the answer to every test in range is certain.
    pub certain: bool,
    /// The scope of the proof, or the evidence.
    pub basis: &'a str,
}

/// A program that reads the judge's input and answers each test by `method`.
pub fn emit(
    rules: &Rules,
    method: &Method,
    header: &Header<'_>,
    language: Language,
) -> Result<String, Error> {
    let input = input_of(rules)?;
    let answer::Written { mut program, facts, notes } =
        answer::write(rules, input, method, language)?;
    let foreign_alphabet =
        |kind: &Kind| matches!(kind, Kind::Text(letters) if !letters.iter().all(char::is_ascii));
    program.unicode = rules.variables.iter().any(|variable| foreign_alphabet(&variable.kind))
        || program.terms().any(|term| match &term.node {
            Node::Letter(letter) => !letter.is_ascii(),
            Node::Text(text) => !text.is_ascii(),
            _ => false,
        });
    let literals = program.terms().filter_map(|term| Some(term.as_int()?.bits()));
    let bits = literals.chain([facts.bits()]).max().unwrap_or(0);
    let mut notes = notes;
    let bits = if facts.unbounded() { UNBOUNDED_BITS.max(2 * bits) } else { bits };
    if facts.unbounded() && language != Language::Python {
        notes.push(format!(
            "No bound was found for some values: it aborts if one passes {bits} bits."
        ));
    }
    let text = header::comment(rules, method, header, &notes, language)
        + &print::print(&program, language, Width::holding(bits));
    if text.len() > LARGEST_FILE {
        let message = format!(
            "the program would take {} bytes, past the limit of {LARGEST_FILE}",
            text.len()
        );
        return Err(mexer_lang::Error::new(message)
            .hint("tighter constraints on the `input` line make tables shorter")
            .into());
    }
    Ok(text)
}
