//! From text to tokens, with the ends of statements marked.

use crate::{Error, Int, Name, Span, Value, limits, plain_char};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lexeme {
    Word(Name),
    Literal(Value),
    Symbol(&'static str),
    /// The end of a statement. The last token is always one.
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub lexeme: Lexeme,
    pub span: Span,
    pub starts_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A line starts a statement unless a bracket is open or it is indented further.
    Statements,
    /// Line ends are spaces.
    Free,
}

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 41] = [
    "..=", "**=", "//=", "<<=", ">>=", "..", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&",
    "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "+", "-", "*", "/", "%", "^", "&", "|",
    "<", ">", "=", "!", "(", ")", "[", "]", ",",
];

pub(super) fn tokens(source: u32, text: &str, layout: Layout) -> Result<Vec<Token>, Error> {
    if text.len() > limits::SOURCE_BYTES {
        let most = limits::SOURCE_BYTES;
        return Err(Error::new(format!("the text is longer than the limit of {most} bytes")));
    }
    crate::check_encoding(text)?;
    Lexer { source, text, at: 0, tokens: Vec::new(), brackets: Vec::new() }.run(layout)
}

struct Lexer<'a> {
    source: u32,
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    brackets: Vec<Token>,
}

impl Lexer<'_> {
    fn run(mut self, layout: Layout) -> Result<Vec<Token>, Error> {
        let mut statement_indent = None;
        let mut indent = Some(0);
        while let Some(c) = self.peek(0) {
            match c {
                '\n' => {
                    self.at += 1;
                    indent = Some(0);
                }
                ' ' => {
                    let raw = self.advance();
                    indent = indent.map(|width| widen(width, raw));
                }
                '#' => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => {
                    if let Some(width) = indent
                        && layout == Layout::Statements
                        && self.brackets.is_empty()
                        && statement_indent.is_none_or(|first| width <= first)
                        && statement_indent.replace(width).is_some()
                    {
                        self.end_statement();
                    }
                    self.token(c, indent.take().is_some())?;
                }
            }
        }
        if let Some(open) = self.brackets.last() {
            return Err(Error::at(open.span, "this bracket is never closed")
                .hint("add the closing bracket"));
        }
        self.end_statement();
        Ok(self.tokens)
    }

    fn end_statement(&mut self) {
        let at = self.tokens.last().map_or(0, |token| token.span.bytes().end);
        let span = Span::new(self.source, at..at);
        self.tokens.push(Token { lexeme: Lexeme::End, span, starts_line: false });
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.rest().chars().nth(ahead).map(plain_char)
    }

    /// Moves past one character, and returns it as it was written.
    fn advance(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        while let Some(c) = self.peek(0).filter(|&c| keep(c)) {
            taken.push(c);
            self.advance();
        }
        taken
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Error {
        Error::at(Span::new(self.source, start..self.at), message)
    }

    fn token(&mut self, first: char, starts_line: bool) -> Result<(), Error> {
        let start = self.at;
        let lexeme = match first {
            '0'..='9' => Lexeme::Literal(Value::Int(self.number()?)),
            '"' | '\'' => Lexeme::Literal(self.text_literal(first)?),
            _ if first != LONG_VOWEL && (first.is_alphabetic() || first == '_') => self.word(),
            _ => Lexeme::Symbol(self.symbol(first)?),
        };
        let token = Token { lexeme, span: Span::new(self.source, start..self.at), starts_line };
        match token.lexeme {
            Lexeme::Symbol("(" | "[") => self.brackets.push(token.clone()),
            Lexeme::Symbol(")" | "]") => drop(self.brackets.pop()),
            _ => {}
        }
        if self.brackets.len() > limits::NESTING {
            return Err(super::parser::too_deep(token.span));
        }
        self.tokens.push(token);
        Ok(())
    }

    fn word(&mut self) -> Lexeme {
        let japanese = self.peek(0).is_some_and(|c| !c.is_ascii());
        let inside = |c: char| {
            (c.is_alphabetic() || c.is_ascii_digit() || c == '_') && (japanese || c != LONG_VOWEL)
        };
        Lexeme::Word(self.take_while(inside).into())
    }

    fn digits(&mut self) -> String {
        self.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "")
    }

    fn number(&mut self) -> Result<Int, Error> {
        let start = self.at;
        let digit_at = |lexer: &Self, ahead| lexer.peek(ahead).is_some_and(|c| c.is_ascii_digit());
        let mut digits = self.digits();
        let mut decimals = 0;
        if self.peek(0) == Some('.') && digit_at(self, 1) {
            self.advance();
            let fraction = self.digits();
            decimals = fraction.len();
            digits += &fraction;
        }
        let mut exponent = 0;
        let plus = usize::from(self.peek(1) == Some('+'));
        if matches!(self.peek(0), Some('e' | 'E')) && digit_at(self, 1 + plus) {
            self.take_while(|c| !c.is_ascii_digit());
            exponent = self.digits().parse().unwrap_or(usize::MAX);
        }
        let Some(zeros) = exponent.checked_sub(decimals) else {
            return Err(self
                .error(start, "numbers must be integers")
                .hint("multiply and divide instead: `x * 3 / 2` is 1.5 times x, rounded down"));
        };
        // A decimal digit is worth less than 10/3 bits.
        if digits.len().saturating_add(zeros) as u64 > limits::INTEGER_BITS * 3 / 10 {
            let most = limits::INTEGER_BITS;
            return Err(self.error(start, format!("this number is past the limit of {most} bits")));
        }
        digits.extend(std::iter::repeat_n('0', zeros));
        Int::parse(&digits).ok_or_else(|| self.error(start, "this is not a number"))
    }

    fn text_literal(&mut self, quote: char) -> Result<Value, Error> {
        let start = self.at;
        let opener = self.advance();
        // Typographic quotes are ordinary letters inside plain ones, if a plain one closes them.
        let line = self.rest().chars().take_while(|&c| c != '\n');
        let strict = opener == Some(quote) && line.into_iter().any(|c| c == quote);
        let mut letters = Vec::new();
        loop {
            match self.advance() {
                None | Some('\n') => {
                    return Err(self
                        .error(start, "this text is never closed")
                        .hint(format!("end it with {quote} on the same line")));
                }
                Some(c) if c == quote || (!strict && plain_char(c) == quote) => break,
                Some('\\') if self.rest().starts_with(['\\', '"', '\'']) => {
                    letters.extend(self.advance())
                }
                Some(char::REPLACEMENT_CHARACTER) => return Err(self.bad_encoding(start)),
                Some(c) => letters.push(c),
            }
        }
        Ok(Value::Text(letters.into_iter().collect()))
    }

    fn bad_encoding(&self, start: usize) -> Error {
        self.error(start, "these bytes are not UTF-8").hint("save the file as UTF-8")
    }

    fn symbol(&mut self, first: char) -> Result<&'static str, Error> {
        let start = self.at;
        let first = if first == LONG_VOWEL { '-' } else { first };
        let ahead: String =
            [Some(first), self.peek(1), self.peek(2)].into_iter().flatten().collect();
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| ahead.starts_with(symbol)) {
            for _ in 0..symbol.len() {
                self.advance();
            }
            return Ok(symbol);
        }
        self.advance();
        let hint = match first {
            ':' => return Ok(":"),
            '≤' | '≦' | '⩽' => return Ok("<="),
            '≥' | '≧' | '⩾' => return Ok(">="),
            '≠' => return Ok("!="),
            char::REPLACEMENT_CHARACTER => return Err(self.bad_encoding(start)),
            ';' => "write one statement a line, and separate assignments with `,`",
            '.' => "a range is `1..n` or `1..=n`, and a function is called as `len(a)`",
            '{' | '}' => "a list is written `[1, 3, 4]`",
            '?' => "a choice is written `if C then A else B`",
            '⌊' | '⌋' => "`/` already rounds down",
            '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' => "a power is written `10**9`",
            _ => "a comment starts with `#`",
        };
        Err(self.error(start, format!("unexpected character {first:?}")).hint(hint))
    }
}

/// What the minus key gives on a Japanese keyboard. It is also a letter of Japanese words.
const LONG_VOWEL: char = 'ー';

/// The width of an indentation after one more blank.
fn widen(width: usize, blank: Option<char>) -> usize {
    match blank {
        Some('\t') => width / 8 * 8 + 8,
        Some('\u{3000}') => width + 2,
        Some('\u{FEFF}' | '\u{200B}') => width,
        _ => width + 1,
    }
}
