//! Prints a program. The layout is shared, and a [`Dialect`] spells each kind of line.

mod code;
mod cpp;
mod python;
mod rust;
mod support;

use super::Language;
use super::ir::{Function, Node, Over, Program, Stmt, Term};
use code::Code;

/// The integer type of a program in C++ or Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Bits64,
    Bits128,
    /// A support type of this many 32-bit words.
    Words(u64),
}

impl Width {
    /// The least that holds magnitudes of this many binary digits.
    pub fn holding(bits: u64) -> Self {
        match bits {
            ..=63 => Self::Bits64,
            64..=127 => Self::Bits128,
            _ => Self::Words(bits / 32 + 2),
        }
    }

    fn is_wide(self) -> bool {
        matches!(self, Self::Words(_))
    }

    /// The tag of the support code that is meant for it.
    fn tag(self) -> &'static str {
        match self {
            Self::Bits64 => "64",
            Self::Bits128 => "128",
            Self::Words(_) => "wide",
        }
    }
}

/// How one language writes each kind of line, without the `;` or the `{` or `:` after it.
trait Dialect {
    const BRACES: bool = true;

    fn code(&self, term: &Term) -> Code;
    /// A term whose value is stored or returned.
    fn value(&self, term: &Term) -> String {
        self.code(term).text
    }
    fn declare(&self, name: &str, value: &Term, changes: bool) -> String;
    fn set_all(&self, targets: &[Term], values: &[Term]) -> String;
    fn push(&self, list: &Term, item: &Term) -> String;
    fn store(&self, map: &Term, key: &Term, value: &Term) -> String;
    fn print(&self, line: &str) -> String;
    /// `keyword` is `if`, `else if` or `while`.
    fn guard(&self, keyword: &str, condition: &Term) -> String;
    fn repeat(&self, name: &str, over: &Over) -> String;
    fn signature(&self, function: &Function) -> String;
    /// The first statements of a function.
    fn prologue(&self, _function: &Function) -> Vec<String> {
        Vec::new()
    }
}

/// Whether a program in `language` cannot have a variable or a function of this name.
pub fn reserved(language: Language) -> impl Fn(&str) -> bool {
    let (words, library) = match language {
        Language::Cpp => (cpp::RESERVED, cpp::SUPPORT),
        Language::Rust => (rust::RESERVED, rust::SUPPORT),
        Language::Python => (python::RESERVED, python::SUPPORT),
    };
    let names = words.split_whitespace().chain(support::names(library));
    let names: std::collections::HashSet<_> = names.collect();
    move |name| names.contains(name)
}

/// The source file, without its header.
pub fn print(program: &Program, language: Language, width: Width) -> String {
    match language {
        Language::Cpp => cpp::file(program, width),
        Language::Rust => rust::file(program, width),
        Language::Python => python::file(program, width),
    }
}

fn function(dialect: &impl Dialect, function: &Function) -> String {
    body(dialect, &dialect.signature(function), &dialect.prologue(function), &function.body)
}

/// A function with the first line `head`.
fn body(dialect: &impl Dialect, head: &str, prologue: &[String], block: &[Stmt]) -> String {
    let mut writer = Writer { dialect, whole: block, text: String::new(), depth: 0 };
    writer.open(head);
    prologue.iter().for_each(|line| writer.statement(line));
    writer.block(block);
    writer.close();
    writer.text
}

struct Writer<'a, D> {
    dialect: &'a D,
    whole: &'a [Stmt],
    text: String,
    depth: usize,
}

impl<D: Dialect> Writer<'_, D> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn statement(&mut self, line: &str) {
        self.line(&format!("{line}{}", if D::BRACES { ";" } else { "" }));
    }

    fn open(&mut self, head: &str) {
        self.line(&format!("{head}{}", if D::BRACES { " {" } else { ":" }));
        self.depth += 1;
    }

    /// Closes a block and opens the next branch.
    fn reopen(&mut self, head: &str) {
        self.depth -= 1;
        self.open(&format!("{}{head}", if D::BRACES { "} " } else { "" }));
    }

    fn close(&mut self) {
        self.depth -= 1;
        if D::BRACES {
            self.line("}");
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        if block.is_empty() && !D::BRACES {
            self.line("pass");
        }
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let dialect = self.dialect;
        let line = match stmt {
            Stmt::Let(name, value) => dialect.declare(name, value, Stmt::changes(self.whole, name)),
            Stmt::Set(target, value) => self.assignment(target, value),
            Stmt::SetAll(targets, values) => dialect.set_all(targets, values),
            Stmt::Push(list, item) => dialect.push(list, item),
            Stmt::Store(map, key, value) => dialect.store(map, key, value),
            Stmt::Break => "break".into(),
            Stmt::Return(value) => format!("return {}", dialect.value(value)),
            Stmt::Print(line) => dialect.print(line),
            Stmt::If(condition, then, otherwise) => {
                return self.branches(condition, then, otherwise);
            }
            Stmt::For(name, over, body) => return self.nested(&dialect.repeat(name, over), body),
            Stmt::While(condition, body) => {
                return self.nested(&dialect.guard("while", condition), body);
            }
        };
        self.statement(&line);
    }

    fn assignment(&self, target: &Term, value: &Term) -> String {
        let place = self.dialect.code(target).text;
        match (&value.node, &value.args[..]) {
            (Node::Arith(op), [old, change])
                if old == target && *op != mexer_lang::ArithOp::Div =>
            {
                format!("{place} {}= {}", op.symbol(), self.dialect.value(change))
            }
            _ => format!("{place} = {}", self.dialect.value(value)),
        }
    }

    fn nested(&mut self, head: &str, body: &[Stmt]) {
        self.open(head);
        self.block(body);
        self.close();
    }

    fn branches(&mut self, condition: &Term, then: &[Stmt], mut otherwise: &[Stmt]) {
        self.open(&self.dialect.guard("if", condition));
        self.block(then);
        while let [Stmt::If(condition, then, rest)] = otherwise {
            self.reopen(&self.dialect.guard("else if", condition));
            self.block(then);
            otherwise = rest;
        }
        if !otherwise.is_empty() {
            self.reopen("else");
            self.block(otherwise);
        }
        self.close();
    }
}
