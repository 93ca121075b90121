//! Source text: places in it, and reading it as people really save and type it.

use std::borrow::Cow;
use std::ops::Range;

/// A piece of text that was parsed: a rules file, a formula or one of its helpers.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Where something was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Which text: 0 is the rules, and the pieces of a formula follow.
    pub(crate) source: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The place of what a program built.
    pub(crate) const NOWHERE: Self = Self { source: u32::MAX, start: 0, end: 0 };

    /// Offsets fit because sources are at most [`crate::limits::SOURCE_BYTES`] long.
    pub(crate) fn new(source: u32, bytes: Range<usize>) -> Self {
        let offset = |at: usize| u32::try_from(at).unwrap_or(u32::MAX);
        Self { source, start: offset(bytes.start), end: offset(bytes.end) }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub(crate) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and makes every line end in `\n`.
/// Bytes of other encodings become U+FFFD, which is harmless in a comment.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// The ASCII character that `c` stands for when it comes from a Japanese keyboard or is pasted
/// from a typeset page; otherwise `c`.
pub fn plain_char(c: char) -> char {
    match c {
        '\n' => c,
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        '−' | '‐' | '‑' | '–' | '—' => '-',
        '×' | '·' | '⋅' | '∗' | '・' => '*',
        '÷' => '/',
        '⊕' => '^',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '、' => ',',
        '。' => '.',
        '「' => '[',
        '」' => ']',
        // Zero-width marks, and the end-of-file mark of DOS.
        '\u{FEFF}' | '\u{200B}' | '\u{1A}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
