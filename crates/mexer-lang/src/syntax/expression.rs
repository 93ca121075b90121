//! Expressions, by precedence climbing.

use super::lexer::Lexeme;
use super::parser::{CHOICE_USAGE, Parser, too_deep};
use super::{Form, Node, Step, clause_count};
use crate::operator::Precedence;
use crate::{ArithOp, CompareOp, Error, Query, Span, Value, limits};

const FOR_USAGE: &str = "write `for i in 1..=n` or `for t in [1, 3, 4]`";
const INDEX_USAGE: &str = "write `a[i]`, `a[i..j]`, `a[..j]` or `a[i..]`";

/// The operator on integers with this spelling.
pub(super) fn arith_op(spelling: &str) -> Option<ArithOp> {
    use ArithOp::*;
    let spelling = if spelling == "//" { "/" } else { spelling };
    [Add, Sub, Mul, Div, Mod, Pow, Shl, Shr, And, Or, Xor]
        .into_iter()
        .find(|op| op.symbol() == spelling)
}

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Node, Error> {
        self.operand(Precedence::If)
    }

    /// An expression after `where` or `if`, which no comma can follow.
    pub(super) fn test(&mut self) -> Result<Node, Error> {
        let condition = self.expression()?;
        if self.is_at(0, ",") {
            let hint = "join conditions with `and`, as in `a >= 1 and b >= 1`";
            return Err(self.expected("the end of the condition", hint));
        }
        Ok(condition)
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn operand(&mut self, floor: Precedence) -> Result<Node, Error> {
        let start = self.peek(0).span;
        let mut left = self.prefix()?;
        loop {
            let form = if floor < Precedence::Or && (self.eat("or") || self.eat("||")) {
                Form::Or(left.into(), self.operand(Precedence::Or)?.into())
            } else if floor < Precedence::And && (self.eat("and") || self.eat("&&")) {
                Form::And(left.into(), self.operand(Precedence::And)?.into())
            } else if floor < Precedence::Compare && self.compare_op().is_some() {
                Form::Compare(left.into(), self.links()?)
            } else if let Some(op) = arith_op(self.spelling(0)).filter(|op| floor < op.precedence())
            {
                self.refuse_caret_as_power(op)?;
                self.advance();
                let right = match op {
                    ArithOp::Pow => self.nested(|parser| parser.operand(Precedence::Neg))?,
                    _ => self.operand(op.precedence())?,
                };
                Form::Arith(op, left.into(), right.into())
            } else {
                return Ok(left);
            };
            left = self.node(start, form)?;
        }
    }

    fn refuse_caret_as_power(&self, op: ArithOp) -> Result<(), Error> {
        match (op, &self.previous().lexeme, &self.peek(1).lexeme) {
            (ArithOp::Xor, Lexeme::Literal(Value::Int(a)), Lexeme::Literal(Value::Int(b))) => {
                Err(Error::at(self.peek(0).span, "`^` is xor, not a power").hint(format!(
                    "for a power write `{a}**{b}`; for xor, put one side in brackets"
                )))
            }
            _ => Ok(()),
        }
    }

    fn compare_op(&self) -> Option<CompareOp> {
        use CompareOp::*;
        if self.is_at(0, "not") && self.is_at(1, "in") {
            return Some(NotIn);
        }
        [Eq, Ne, Lt, Le, Gt, Ge, In].into_iter().find(|op| self.is_at(0, op.symbol()))
    }

    fn links(&mut self) -> Result<Vec<(CompareOp, Node)>, Error> {
        let mut links = Vec::new();
        while let Some(op) = self.compare_op() {
            self.eat("not");
            self.advance();
            links.push((op, self.operand(Precedence::Compare)?));
        }
        Ok(links)
    }

    fn prefix(&mut self) -> Result<Node, Error> {
        let start = self.peek(0).span;
        let form = if self.eat("if") {
            self.nested(Self::choice)?
        } else if self.eat("not") || self.eat("!") {
            Form::Not(self.nested(|parser| parser.operand(Precedence::Not))?.into())
        } else if self.eat("-") {
            Form::Neg(self.nested(|parser| parser.operand(Precedence::Neg))?.into())
        } else {
            return self.nested(Self::indexed);
        };
        self.node(start, form)
    }

    fn choice(&mut self) -> Result<Form, Error> {
        let condition = self.expression()?;
        self.expect("then", CHOICE_USAGE)?;
        let then = self.expression()?;
        self.expect("else", CHOICE_USAGE)?;
        Ok(Form::If(condition.into(), then.into(), self.expression()?.into()))
    }

    fn indexed(&mut self) -> Result<Node, Error> {
        let start = self.peek(0).span;
        let mut node = self.atom(start)?;
        while self.eat("[") {
            if self.is_at(0, ":") {
                return Err(self.expected("an index", INDEX_USAGE));
            }
            let from = self.unless_at("..")?;
            let form = match from {
                Some(index) if !self.is_at(0, "..") => Form::Index(node.into(), index),
                _ => {
                    self.advance();
                    Form::Slice(node.into(), from, self.unless_at("]")?)
                }
            };
            self.expect("]", INDEX_USAGE)?;
            node = self.node(start, form)?;
        }
        Ok(node)
    }

    fn unless_at(&mut self, spelling: &str) -> Result<Option<Box<Node>>, Error> {
        (!self.is_at(0, spelling)).then(|| self.expression().map(Box::new)).transpose()
    }

    fn atom(&mut self, start: Span) -> Result<Node, Error> {
        let form = if let Lexeme::Literal(value) = self.peek(0).lexeme.clone() {
            self.advance();
            Form::Literal(value)
        } else if self.eat("true") {
            Form::Literal(Value::Bool(true))
        } else if self.eat("false") {
            Form::Literal(Value::Bool(false))
        } else if self.eat("(") {
            let items = self.separated(Self::expression)?;
            self.expect(")", "close the bracket")?;
            match <[Node; 1]>::try_from(items) {
                Ok([inner]) => return Ok(Node { span: start.to(self.previous().span), ..inner }),
                Err(items) => Form::Tuple(items),
            }
        } else if self.eat("[") {
            self.list()?
        } else if self.at_name() {
            self.name_or_call()?
        } else {
            return Err(self.expected("a value", "a number, a name or a bracket must come here"));
        };
        self.node(start, form)
    }

    fn name_or_call(&mut self) -> Result<Form, Error> {
        let ident = self.name("")?;
        if !self.eat("(") {
            return Ok(Form::Name(ident.name));
        }
        if Query::named(&ident.name).is_some() && self.at_name() && self.is_at(1, "=") {
            let usage = "write `wins(v = s, k = 2)`";
            let values = self.separated(|parser| {
                let name = parser.name(usage)?;
                parser.expect("=", usage)?;
                Ok((name, parser.expression()?))
            })?;
            return self.expect(")", usage).map(|()| Form::Query(ident, values));
        }
        let args = if self.is_at(0, ")") { Vec::new() } else { self.separated(Self::expression)? };
        let comprehension = self.is_at(0, "for");
        self.expect(
            ")",
            if comprehension {
                "write `sum([v for v in a])`, with `[ ]`"
            } else {
                "close the call"
            },
        )?;
        Ok(Form::Call(ident, args))
    }

    fn list(&mut self) -> Result<Form, Error> {
        let mut items =
            if self.is_at(0, "]") { Vec::new() } else { self.separated(Self::expression)? };
        let form = match items.pop() {
            Some(element)
                if items.is_empty() && (self.is_at(0, "for") || self.at_binding("let")) =>
            {
                Form::Comprehension(element.into(), self.steps()?)
            }
            last => Form::List(items.into_iter().chain(last).collect()),
        };
        self.expect("]", "a list is `[1, 3, 4]` or `[i * i for i in 1..=n]`")?;
        Ok(form)
    }

    /// Any run of `for ... in ...`, `if ...` and `let ... = ...`.
    pub(super) fn steps(&mut self) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        loop {
            if self.eat("for") {
                steps.extend(self.separated(Self::binding)?);
            } else if self.eat("if") {
                steps.push(Step::If(self.test()?));
            } else if self.at_binding("let") {
                self.advance();
                let name = self.name("write `let d = EXPR`")?;
                self.advance();
                steps.push(Step::Let(name, self.expression()?));
            } else if clause_count(&steps) > limits::NESTING {
                return Err(too_deep(self.previous().span));
            } else {
                return Ok(steps);
            }
        }
    }

    fn binding(&mut self) -> Result<Step, Error> {
        let mut names = self.names(FOR_USAGE)?;
        if self.is_at(0, "=") {
            return Err(self.expected("`in`", "").hint(FOR_USAGE));
        }
        self.expect("in", FOR_USAGE)?;
        let from = self.expression()?;
        let inclusive = self.is_at(0, "..=");
        if names.len() == 1 && (self.eat("..=") || self.eat("..")) {
            Ok(Step::Range { name: names.remove(0), from, to: self.expression()?, inclusive })
        } else {
            Ok(Step::Each(names, from))
        }
    }
}
