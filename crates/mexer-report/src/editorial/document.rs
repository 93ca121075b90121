//! Text with just enough structure to become HTML or LaTeX.

use std::fmt::Display;

use super::diagram::Diagram;

/// Stands on both sides of a piece of code within prose. Users' text cannot bring it in.
const CODE_MARK: char = '\u{1}';

/// Every string is plain text, in which [`code`] may have marked pieces.
pub(super) enum Block {
    Heading(String),
    Paragraph(String),
    /// Lines of the rule language, set apart.
    Listing(String),
    List(Vec<String>),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Automaton(Diagram),
}

#[derive(Default)]
pub(super) struct Document(pub Vec<Block>);

impl Document {
    pub fn add(&mut self, block: Block) {
        self.0.push(block);
    }

    pub fn heading(&mut self, text: &str) {
        self.add(Block::Heading(text.into()));
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.add(Block::Paragraph(text.into()));
    }
}

/// Marks a piece of the rule language.
pub(super) fn code(text: impl Display) -> String {
    format!("{CODE_MARK}{}{CODE_MARK}", text.to_string().replace(CODE_MARK, "\u{fffd}"))
}

/// A message that marks its code with backticks.
pub(super) fn message(text: &str) -> String {
    let text = text.replace(CODE_MARK, "\u{fffd}");
    let paired = text.matches('`').count().is_multiple_of(2);
    if paired { text.replace('`', &CODE_MARK.to_string()) } else { text }
}

/// Renders prose, given how to render its words and its code.
pub(super) fn spans(
    text: &str,
    words: impl Fn(&str) -> String,
    code: impl Fn(&str) -> String,
) -> String {
    let pieces = text.split(CODE_MARK).enumerate();
    pieces.map(|(i, piece)| if i % 2 == 0 { words(piece) } else { code(piece) }).collect()
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn series(items: impl IntoIterator<Item = impl Display>, last_link: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {last_link} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
