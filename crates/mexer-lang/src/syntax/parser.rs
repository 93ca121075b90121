//! A cursor over tokens, and what it says when the wrong one comes.

use super::lexer::{Lexeme, Token};
use super::{Form, Ident, Node};
use crate::{Error, Span, limits};

const RESERVED: [&str; 12] =
    ["and", "or", "not", "in", "for", "if", "then", "else", "where", "true", "false", "split"];

pub(super) const STATEMENTS: [&str; 18] = [
    "position", "param", "def", "move", "lose", "win", "draw", "misere", "first", "second", "end",
    "final", "payoff", "claim", "input", "start", "output", "print",
];

pub(super) const CHOICE_USAGE: &str = "write `if C then A else B`";

pub(crate) struct Parser {
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
}

pub(super) fn too_deep(span: Span) -> Error {
    Error::at(span, format!("this is nested deeper than the limit of {}", limits::NESTING))
        .hint("move a part of it into a `def`")
}

impl Parser {
    pub(super) fn new(tokens: Vec<Token>) -> Self {
        Self { tokens, at: 0, nesting: 0 }
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn previous(&self) -> &Token {
        &self.tokens[self.at.saturating_sub(1).min(self.tokens.len() - 1)]
    }

    pub(super) fn advance(&mut self) -> Span {
        self.at += 1;
        self.previous().span
    }

    pub(super) fn finished(&self) -> bool {
        self.at + 1 >= self.tokens.len()
    }

    /// The word or symbol `ahead` tokens on; empty for anything else.
    pub(super) fn spelling(&self, ahead: usize) -> &str {
        match &self.peek(ahead).lexeme {
            Lexeme::Word(word) => word,
            Lexeme::Symbol(symbol) => symbol,
            Lexeme::Literal(_) | Lexeme::End => "",
        }
    }

    pub(super) fn is_at(&self, ahead: usize, spelling: &str) -> bool {
        self.spelling(ahead) == spelling
    }

    pub(super) fn eat(&mut self, spelling: &str) -> bool {
        let found = self.is_at(0, spelling);
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, spelling: &str, usage: &str) -> Result<(), Error> {
        if self.eat(spelling) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{spelling}`"), usage))
        }
    }

    pub(super) fn at_name(&self) -> bool {
        matches!(&self.peek(0).lexeme, Lexeme::Word(word) if !RESERVED.contains(&&**word))
    }

    /// Whether `word` and then `NAME =` come here.
    pub(super) fn at_binding(&self, word: &str) -> bool {
        self.is_at(0, word) && matches!(self.peek(1).lexeme, Lexeme::Word(_)) && self.is_at(2, "=")
    }

    /// One name, or several in brackets.
    pub(super) fn names(&mut self, usage: &str) -> Result<Vec<Ident>, Error> {
        if !self.eat("(") {
            return Ok(vec![self.name(usage)?]);
        }
        let names = self.separated(|parser| parser.name(usage))?;
        self.expect(")", usage).map(|()| names)
    }

    pub(super) fn name(&mut self, usage: &str) -> Result<Ident, Error> {
        match self.peek(0).lexeme.clone() {
            Lexeme::Word(name) if self.at_name() => Ok(Ident { name, span: self.advance() }),
            Lexeme::Word(name) => {
                Err(self.expected("a name", &format!("`{name}` is a reserved word; {usage}")))
            }
            _ => Err(self.expected("a name", usage)),
        }
    }

    /// One or more items, separated by commas.
    pub(super) fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while self.eat(",") && !matches!(self.spelling(0), ")" | "]") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn nested<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.nesting > limits::NESTING {
            return Err(too_deep(self.peek(0).span));
        }
        self.nesting += 1;
        let result = crate::limits::with_stack(|| inner(self));
        self.nesting -= 1;
        result
    }

    /// A node that runs from `start` to the last token read.
    pub(super) fn node(&self, start: Span, form: Form) -> Result<Node, Error> {
        let height = form.inner_height() + 1;
        if height > limits::EXPRESSION_HEIGHT {
            let most = limits::EXPRESSION_HEIGHT;
            let message = format!("this expression chains more than the limit of {most} operators");
            return Err(
                Error::at(self.previous().span, message).hint("use a list, as in `sum([a, b, c])`")
            );
        }
        Ok(Node { form, span: start.to(self.previous().span), height })
    }

    pub(super) fn end_of_statement(&mut self) -> Result<(), Error> {
        if self.peek(0).lexeme != Lexeme::End {
            return Err(self.expected("the end of the statement", "write one statement a line"));
        }
        self.at += 1;
        Ok(())
    }

    /// As in Python's `A if C else B`.
    fn else_comes_before_then(&self) -> bool {
        let rest = (1..).take_while(|&ahead| self.peek(ahead).lexeme != Lexeme::End);
        rest.map(|ahead| self.spelling(ahead)).find(|word| matches!(*word, "then" | "else"))
            == Some("else")
    }

    /// The error for a token that cannot come here. A common slip gets its own hint.
    pub(super) fn expected(&self, wanted: &str, usage: &str) -> Error {
        let token = self.peek(0);
        let found = match &token.lexeme {
            Lexeme::End => "the end of the line".to_owned(),
            Lexeme::Literal(value) => format!("`{value:.40}`", value = value.to_string()),
            _ => format!("`{}`", self.spelling(0)),
        };
        let after_number = matches!(self.previous().lexeme, Lexeme::Literal(crate::Value::Int(_)));
        let hint = match self.spelling(0) {
            word if token.starts_line && self.at > 0 && STATEMENTS.contains(&word) => {
                "this line continues the one above, because it is indented further or a bracket is open"
            }
            "=" if self.is_at(1, "<") || self.is_at(1, ">") => "write `<=` or `>=`",
            "=" => "to compare, write `==`",
            "if" if self.else_comes_before_then() => CHOICE_USAGE,
            "else" => CHOICE_USAGE,
            "mod" => "a remainder is written `%`",
            "xor" => "an exclusive or is written `^`",
            "//" => "a comment starts with `#`",
            ".." | "..=" => "a range comes only after `for i in`; to test one, write `1 <= i <= n`",
            _ if after_number && (self.at_name() || self.is_at(0, "(")) => {
                "to multiply, write `2 * i`"
            }
            _ => usage,
        };
        Error::at(token.span, format!("expected {wanted}, found {found}")).hint(hint)
    }
}
