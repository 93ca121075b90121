//! Users' text inside pages and pictures.

use std::fmt::{self, Write};
use std::path::Path;

use mexer_lang::Rules;

/// The most letters of a game's name in a heading.
const LONGEST_TITLE: usize = 60;

/// Prints text so that it stays text in HTML or XML, as content or as a quoted attribute.
pub(crate) struct Xml<'a>(pub &'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            '\n' | '\t' => f.write_char(letter),
            '\r' => Ok(()),
            // XML has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(letter),
        })
    }
}

/// The name of a game in a heading: without its folder, which is nobody else's business.
pub(crate) fn title(rules: &Rules) -> String {
    let file = Path::new(rules.name()).file_name().and_then(|file| file.to_str());
    let name = file.unwrap_or(rules.name()).trim_end_matches(".game");
    name.chars().filter(|letter| !letter.is_control()).take(LONGEST_TITLE).collect()
}
