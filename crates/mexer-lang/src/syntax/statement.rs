//! The statements of a rules file.

use super::expression::arith_op;
use super::lexer::Lexeme;
use super::parser::{Parser, STATEMENTS};
use super::{
    Assign, Changes, Declaration, Def, File, Form, Ident, MoveLine, Node, PrintLine, Verdict,
};
use crate::{ArithOp, Error, Kind, Outcome, Shape, Span, Value};

const MOVE_USAGE: &str = "write `move for i in 1..=n if COND: n -= i`";
const EFFECT_USAGE: &str = "an effect is `x -= i, y = 0` or `split [i, n - i]`";
const DEF_USAGE: &str = "write `def f(a, b) = EXPR`";
const OUTPUT_USAGE: &str =
    "write `output \"First\", \"Second\"`, with an optional third for a draw";
const KIND_USAGE: &str = "the types are `int`, `signed`, `text`, `text(\"abc\")`, `list`, `list(T)`, \
                          `bag`, `bag(T)`, `graph`, `digraph`, `dag` and `tree`";

/// Fills the slot of a statement that may appear only once.
fn once<T>(slot: &mut Option<T>, value: T, word: &str, span: Span) -> Result<(), Error> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(Error::at(span, format!("there is already a `{word}` line"))
            .hint("join the two into one")),
    }
}

impl Parser {
    pub(super) fn file(mut self) -> Result<File, Error> {
        let mut file = File::default();
        while !self.finished() {
            self.statement(&mut file)?;
            self.end_of_statement()?;
        }
        Ok(file)
    }

    fn statement(&mut self, file: &mut File) -> Result<(), Error> {
        let usage = format!("a statement starts with one of: {}", STATEMENTS.join(", "));
        if !self.at_name() {
            let continued = matches!(self.spelling(0), "where" | "and" | "or" | "if" | "for");
            let hint = if continued {
                "to continue the line above, indent this one further"
            } else {
                &usage
            };
            return Err(self.expected("a statement", hint));
        }
        let Ident { name: word, span } = self.name(&usage)?;
        match &*word {
            "position" => once(&mut file.position, self.declaration()?, &word, span)?,
            "param" => once(&mut file.params, self.declaration()?, &word, span)?,
            "def" => file.defs.push(self.def()?),
            "move" => file.moves.push(self.move_line(None, span)?),
            "first" | "second" => {
                let player = u32::from(&*word == "second");
                if self.eat("move") {
                    file.moves.push(self.move_line(Some(player), span)?);
                } else if self.eat("wins") {
                    file.endings.push((Verdict::Winner(player), self.ending()?));
                } else {
                    let usage = format!("write `{word} move ...` or `{word} wins if COND`");
                    return Err(self.expected("`move` or `wins`", &usage));
                }
            }
            "lose" => file.endings.push((Verdict::ForMover(Outcome::Lose), self.ending()?)),
            "win" => file.endings.push((Verdict::ForMover(Outcome::Win), self.ending()?)),
            "draw" => file.endings.push((Verdict::ForMover(Outcome::Draw), self.ending()?)),
            "end" => file.endings.push((Verdict::ByScore, self.ending()?)),
            "final" => once(&mut file.last, self.expression()?, &word, span)?,
            "payoff" => once(&mut file.payoff, self.expression()?, &word, span)?,
            "misere" | "misère" => file.misere = Some(span),
            "print" => {
                let items = self.separated(Self::expression)?;
                file.prints.push(PrintLine { items, steps: self.steps()?, span });
            }
            "claim" => self.claim(file, span)?,
            "input" => once(&mut file.input, self.input(span)?, &word, span)?,
            "start" => once(&mut file.start, (self.changes()?, span), &word, span)?,
            "output" => once(&mut file.output, self.output(span)?, &word, span)?,
            _ => {
                let error = Error::at(span, format!("`{word}` does not start a statement"));
                return Err(error.suggest(&word, STATEMENTS, usage));
            }
        }
        Ok(())
    }

    pub(super) fn condition(&mut self) -> Result<Option<Node>, Error> {
        self.eat("where").then(|| self.test()).transpose()
    }

    fn declaration(&mut self) -> Result<Declaration, Error> {
        let variables = self.separated(|parser| {
            let name = parser.name("write the variables as in `x, y` or `a: list`")?;
            Ok((name, if parser.eat(":") { parser.kind()? } else { Kind::Int }))
        })?;
        if self.at_name() && !self.peek(0).starts_line {
            return Err(self.expected("`,` or `where`", "separate the variables with commas"));
        }
        Ok(Declaration { variables, condition: self.condition()? })
    }

    fn kind(&mut self) -> Result<Kind, Error> {
        let Ident { name, span } = self.name(KIND_USAGE)?;
        match &*name {
            "int" => Ok(Kind::Int),
            "signed" => Ok(Kind::Signed),
            "list" | "bag" => {
                let mut element = Box::new(Kind::Int);
                if self.eat("(") {
                    *element = self.kind()?;
                    self.expect(")", KIND_USAGE)?;
                }
                Ok(if &*name == "list" { Kind::List(element) } else { Kind::Bag(element) })
            }
            "text" if !self.eat("(") => Ok(Kind::Text(None)),
            "text" => {
                let letters = self.quoted(KIND_USAGE)?;
                self.expect(")", KIND_USAGE)?;
                let mut seen = std::collections::BTreeSet::new();
                let alphabet: Vec<char> = letters.chars().filter(|&c| seen.insert(c)).collect();
                if alphabet.is_empty() {
                    return Err(
                        Error::at(span, "a text needs at least one letter").hint(KIND_USAGE)
                    );
                }
                Ok(Kind::Text(Some(alphabet)))
            }
            _ => Shape::ALL
                .into_iter()
                .find(|shape| shape.name() == &*name)
                .map(Kind::Graph)
                .ok_or_else(|| {
                    let known = ["int", "signed", "list", "bag", "text"];
                    let known = known.into_iter().chain(Shape::ALL.map(Shape::name));
                    Error::at(span, format!("`{name}` is not a type"))
                        .suggest(&name, known, KIND_USAGE)
                }),
        }
    }

    fn quoted(&mut self, usage: &str) -> Result<String, Error> {
        let Lexeme::Literal(Value::Text(text)) = self.peek(0).lexeme.clone() else {
            return Err(self.expected("a text in quotes", usage));
        };
        self.advance();
        Ok(text.to_string())
    }

    pub(super) fn def(&mut self) -> Result<Def, Error> {
        let name = self.name(DEF_USAGE)?;
        self.expect("(", DEF_USAGE).map_err(|error| error.hint(DEF_USAGE))?;
        let args =
            if self.is_at(0, ")") { Vec::new() } else { self.separated(|p| p.name(DEF_USAGE))? };
        self.expect(")", DEF_USAGE)?;
        self.expect("=", DEF_USAGE)?;
        Ok(Def { name, args, body: self.expression()? })
    }

    fn move_line(&mut self, player: Option<u32>, span: Span) -> Result<MoveLine, Error> {
        let name = (self.at_name() && !self.at_binding("let"))
            .then(|| self.name(MOVE_USAGE))
            .transpose()?;
        let steps = self.steps()?;
        if steps.is_empty() && self.is_at(0, "=") {
            return Err(self.expected("`:`", "").hint(MOVE_USAGE));
        }
        self.expect(":", MOVE_USAGE)?;
        let changes = self.changes()?;
        Ok(MoveLine { player, name, steps, changes, span: span.to(self.previous().span) })
    }

    fn changes(&mut self) -> Result<Changes, Error> {
        let mut changes = Changes::default();
        self.separated(|parser| {
            let span = parser.peek(0).span;
            if !parser.at_assignment() && parser.eat("again") {
                changes.again = Some(span);
            } else if !parser.at_assignment() && parser.eat("gain") {
                let points = parser.expression()?;
                changes.gain = Some(match changes.gain.take() {
                    Some(more) => parser
                        .node(more.span, Form::Arith(ArithOp::Add, more.into(), points.into()))?,
                    None => points,
                });
            } else if !parser.eat("split") {
                changes.assigns.push(parser.assign()?);
            } else if changes.split.replace(parser.expression()?).is_some() {
                return Err(
                    Error::at(span, "there is already a `split`").hint("join the lists with `+`")
                );
            }
            Ok(())
        })?;
        if self.is_at(0, "if") {
            return Err(
                self.expected("the end of the statement", "a move's `if` comes before the `:`")
            );
        }
        Ok(changes)
    }

    /// Whether the word here is followed by indices, if any, and an assignment's sign. So `gain`
    /// and `again` can still be variables.
    fn at_assignment(&self) -> bool {
        let mut depth = 0;
        for ahead in (1..).take_while(|&ahead| self.peek(ahead).lexeme != Lexeme::End) {
            match self.spelling(ahead) {
                "[" => depth += 1,
                "]" if depth > 0 => depth -= 1,
                sign if depth == 0 => return sign.ends_with('='),
                _ => {}
            }
        }
        false
    }

    fn assign(&mut self) -> Result<Assign, Error> {
        let target = self.name(EFFECT_USAGE)?;
        let mut path = Vec::new();
        while self.eat("[") {
            path.push(self.expression()?);
            self.expect("]", EFFECT_USAGE)?;
        }
        let op = match self.spelling(0).strip_suffix('=').map(|op| (op, arith_op(op))) {
            Some(("", _)) => None,
            Some((_, Some(op))) => Some(op),
            Some(("=", _)) => return Err(self.expected("an assignment", "to assign, write `=`")),
            _ => return Err(self.expected("`=`, `+=` or `-=`", EFFECT_USAGE)),
        };
        self.advance();
        Ok(Assign { target, path, op, value: self.expression()? })
    }

    fn ending(&mut self) -> Result<Node, Error> {
        self.expect("if", "write `lose if COND`, `win if COND` or `draw if COND`")?;
        self.test()
    }

    fn claim(&mut self, file: &mut File, span: Span) -> Result<(), Error> {
        let usage = "write `claim losing: EXPR`, `claim grundy: EXPR` or `claim value: EXPR`";
        let (slot, word) = match self.spelling(0) {
            "losing" => (&mut file.losing_claim, "claim losing"),
            "grundy" => (&mut file.grundy_claim, "claim grundy"),
            "value" => (&mut file.value_claim, "claim value"),
            _ => return Err(self.expected("`losing`, `grundy` or `value`", usage)),
        };
        self.advance();
        self.expect(":", usage).map_err(|error| error.hint(usage))?;
        once(slot, self.expression()?, word, span)
    }

    fn output(&mut self, span: Span) -> Result<Vec<String>, Error> {
        let words = self.separated(|parser| parser.quoted(OUTPUT_USAGE))?;
        if !(2..=3).contains(&words.len()) {
            return Err(Error::at(span, "`output` takes two or three texts").hint(OUTPUT_USAGE));
        }
        Ok(words)
    }
}
