//! The `input` line.

use super::parser::Parser;
use super::{InputLine, Item, Tests};
use crate::{Error, Span};

const INPUT_USAGE: &str = "write `input n, k, a[n]`, `input n, (a, b)[n]` or `input cases: n`";
const GRAPH_USAGE: &str = "write `g = edges(n, m)`, `t = parents(n)` or `t = forest(n)`";

impl Parser {
    pub(super) fn input(&mut self, span: Span) -> Result<InputLine, Error> {
        let mut test = self.separated(Self::item)?;
        let (mut header, mut tests) = (Vec::new(), Tests::Once);
        if self.eat(":")
            && let Some(Item { names, mut sizes, graph }) = test.pop()
        {
            tests = match (&*names[0].name, names.len() + graph.iter().count(), sizes.len()) {
                ("cases", 1, 0 | 1) => Tests::Cases(sizes.pop().flatten()),
                ("many", 1, 0) => Tests::Many,
                ("until_zeros", 1, 0) => Tests::UntilZeros,
                (word, ..) => {
                    let usage = "before the `:` comes `cases`, `cases[t]`, `many` or `until_zeros`";
                    return Err(Error::at(
                        names[0].span,
                        "this does not say how many tests there are",
                    )
                    .suggest(word, ["cases", "many", "until_zeros"], usage));
                }
            };
            header = std::mem::replace(&mut test, self.separated(Self::item)?);
        }
        if self.at_name() && !self.peek(0).starts_line {
            return Err(self.expected("`,` or `where`", "separate the fields with commas"));
        }
        Ok(InputLine { header, tests, test, condition: self.condition()?, span })
    }

    fn item(&mut self) -> Result<Item, Error> {
        let in_brackets = self.is_at(0, "(");
        let mut item = Item { names: self.names(INPUT_USAGE)?, sizes: Vec::new(), graph: None };
        if self.eat("=") {
            let form = self.name(GRAPH_USAGE)?;
            self.expect("(", GRAPH_USAGE)?;
            let counts = self.separated(Self::expression)?;
            self.expect(")", GRAPH_USAGE)?;
            if !matches!((&*form.name, counts.len()), ("edges", 2) | ("parents" | "forest", 1)) {
                return Err(Error::at(form.span, "this is no form of a graph").hint(GRAPH_USAGE));
            }
            return Ok(Item { graph: Some((form, counts)), ..item });
        }
        while (item.sizes.is_empty() || !in_brackets)
            && item.sizes.len() < crate::limits::LIST_DEPTH
            && self.eat("[")
        {
            let leading = self.is_at(0, "]") && !item.sizes.is_empty();
            item.sizes.push((!leading).then(|| self.expression()).transpose()?);
            self.expect("]", INPUT_USAGE)?;
        }
        if in_brackets && item.sizes.is_empty() {
            return Err(self.expected("the number of rows", INPUT_USAGE));
        }
        Ok(item)
    }
}
