//! From text to an untyped tree.

mod expression;
mod input;
mod lexer;
mod parser;
mod statement;
mod sugar;
mod tree;

pub(crate) use tree::*;

use std::sync::LazyLock;

use crate::{Error, Span};
use parser::Parser;

/// The helpers that come with the language.
pub(crate) static PRELUDE: LazyLock<Vec<Def>> = LazyLock::new(|| {
    let tokens =
        lexer::tokens(Span::PRELUDE, include_str!("../prelude.game"), lexer::Layout::Statements);
    tokens.and_then(|all| Parser::new(all).file()).expect("the prelude is well formed").defs
});

/// Reads a whole rules file, which is always source 0.
pub(crate) fn parse_file(text: &str) -> Result<File, Error> {
    Parser::new(lexer::tokens(0, text, lexer::Layout::Statements)?).file()
}

/// Reads text that is one expression.
pub(crate) fn parse_expression(source: u32, text: &str) -> Result<Node, Error> {
    let mut parser = Parser::new(lexer::tokens(source, text, lexer::Layout::Free)?);
    let node = parser.expression()?;
    parser.end_of_statement()?;
    Ok(node)
}

/// Reads text that is one helper, with or without the word `def`.
pub(crate) fn parse_def(source: u32, text: &str) -> Result<Def, Error> {
    let mut parser = Parser::new(lexer::tokens(source, text, lexer::Layout::Free)?);
    if !parser.is_at(1, "(") {
        parser.eat("def");
    }
    let def = parser.def()?;
    parser.end_of_statement()?;
    Ok(def)
}

/// Whether `text` can be the name of a variable or a helper.
pub(crate) fn is_name(text: &str) -> bool {
    let name =
        lexer::tokens(0, text, lexer::Layout::Free).and_then(|all| Parser::new(all).name(""));
    name.is_ok_and(|ident| *ident.name == *text)
}
