//! Reading and writing tests in the judge's format.

mod demands;
mod graph;
mod grid;

use std::fmt::Write;

use demands::Demands;
use mexer_lang::{
    Budget, Error, EvalError, Evaluator, Expr, Field, Fuel, Input, Int, Kind, Read, Repeat, Rules,
    Size, Type, Value, limits, plain_char,
};

const BYTES_PER_LIST: usize = 64;
const FUEL_PER_LIST: Fuel = Fuel(100);

/// One value for each field of the input.
pub type Test = Vec<Value>;

/// The judge's format of a game, or why it has none.
pub fn input_of(rules: &Rules) -> Result<&Input, Error> {
    rules.input.as_ref().map_err(Error::clone)
}

/// The tests of one input file. The constraints are not checked.
pub fn read_tests(rules: &Rules, text: &str, budget: &Budget) -> Result<Vec<Test>, EvalError> {
    let input = input_of(rules).map_err(EvalError::Fault)?;
    mexer_lang::check_encoding(text).map_err(EvalError::Fault)?;
    let fields = vec![Value::int(0); input.fields.len()];
    let mut reader = Reader {
        rules,
        input,
        budget,
        text,
        at: 0,
        tokens: 0,
        test: None,
        test_start: 0,
        fields,
        short_row: None,
        lists: 0,
        demands: Demands::of(rules, input),
        flaw: None,
        word_ends: vec![Vec::new(); input.fields.len()],
    };
    reader.all().map_err(|error| match reader.short_row {
        Some(short) => error.map(|error| error.context(format!("and {short}"))),
        None => error,
    })
}

/// The file that holds `tests`, which must share their header and, without `cases`, `many` or
/// `until_zeros`, be just one.
pub fn write_tests(rules: &Rules, input: &Input, tests: &[Test]) -> String {
    let mut text = String::new();
    if let Some(first) = tests.first() {
        write_items(&mut text, &input.header, first);
    }
    if matches!(input.repeat, Repeat::Cases) {
        let _ = writeln!(text, "{}", tests.len());
    }
    for test in tests {
        write_items(&mut text, &input.test, test);
    }
    if matches!(input.repeat, Repeat::UntilZeros) {
        write_items(&mut text, &input.test, &terminator(rules, input, tests.first()));
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text
}

/// The test of zeros that ends the input. The header and the zeros give the lengths of its lists.
fn terminator(rules: &Rules, input: &Input, first: Option<&Test>) -> Test {
    let mut test = first.cloned().unwrap_or_else(|| vec![Value::int(0); input.fields.len()]);
    let zero = |field: usize| match input.fields[field].ty.innermost() {
        Type::Text => Value::text("0"),
        _ => Value::int(0),
    };
    for read in &input.test {
        let length = |count: &Expr| {
            let count = Evaluator::new(rules, &Budget::unlimited()).expr(count, &[], &test, &[]);
            count.ok().and_then(|count| count.as_int()?.to_usize()).unwrap_or(0)
        };
        let lengths = match read {
            Read::One(_) => Vec::new(),
            Read::Rows { count, .. } => vec![length(count)],
            Read::Grid { sizes, .. } => (sizes.iter())
                .map(|size| if let Size::Same(count) = size { length(count) } else { 0 })
                .collect(),
            Read::Graph { .. } => vec![0],
        };
        let repeat =
            |item, &times: &usize| Value::List(vec![item; times.min(limits::LENGTH)].into());
        for field in read.fields() {
            test[field] = lengths.iter().rev().fold(zero(field), repeat);
        }
    }
    test
}

/// Numbers share a line; a word, a list of numbers and each row of other lists get their own.
fn write_items(text: &mut String, reads: &[Read], test: &Test) {
    let token =
        |value: &Value| value.as_text().map_or_else(|| value.to_string(), String::from_iter);
    let mut line = |values: Vec<Value>| {
        let _ = writeln!(text, "{}", values.iter().map(token).collect::<Vec<_>>().join(" "));
    };
    let number = |read: &Read| match read {
        Read::One(field) => test[*field].as_int().map(|_| test[*field].clone()),
        _ => None,
    };
    let has_words = |list: &Value| list.get(0).is_some_and(|first| first.as_text().is_some());
    for run in reads.chunk_by(|a, b| number(a).is_some() && number(b).is_some()) {
        match run {
            [Read::One(field)] => line(vec![test[*field].clone()]),
            [Read::Rows { columns, .. }] => match columns[..] {
                [only] if !has_words(&test[only]) => {
                    line(test[only].as_list().unwrap_or_default().to_vec());
                }
                _ => (0..test[columns[0]].length().unwrap_or(0)).for_each(|row| {
                    line(columns.iter().filter_map(|&field| test[field].get(row)).collect())
                }),
            },
            [Read::Grid { field, sizes }] => grid::lines(&test[*field], sizes, &mut line),
            [Read::Graph { field, labels, shape, arcs, .. }] => {
                let labels: Vec<_> = labels.iter().map(|&field| &test[field]).collect();
                graph::lines(&test[*field], &labels, *shape, arcs, &mut line);
            }
            numbers => line(numbers.iter().filter_map(number).collect()),
        }
    }
}

struct Reader<'a> {
    rules: &'a Rules,
    input: &'a Input,
    budget: &'a Budget,
    text: &'a str,
    at: usize,
    /// How many tokens have been read.
    tokens: usize,
    /// The number of the test being read; `None` in the header.
    test: Option<usize>,
    /// Where that test begins in the text.
    test_start: usize,
    fields: Test,
    /// The first row whose line ended early. Line ends mean nothing, but if the input then goes
    /// wrong, this is the likely cause.
    short_row: Option<String>,
    /// How many inner lists have been made.
    lists: usize,
    demands: Demands<'a>,
    /// The error for the first token that fails a demand. It is none if the test ends the input.
    flaw: Option<EvalError>,
    /// For each list of words that has a width, the end of each word.
    word_ends: Vec<Vec<End>>,
}

/// The reader's place after a token, and its count of tokens.
type End = (usize, usize);

/// An element of a field in words, such as `a[2][0]`.
fn place(field: &Field, path: &[usize]) -> String {
    format!("`{}`", path.iter().fold(field.name.to_string(), |of, i| format!("{of}[{i}]")))
}

fn is_blank(c: char) -> bool {
    c.is_ascii_whitespace() || (!c.is_ascii_graphic() && plain_char(c) == ' ')
}

impl<'a> Reader<'a> {
    fn all(&mut self) -> Result<Vec<Test>, EvalError> {
        self.items(&self.input.header)?;
        let count = match &self.input.repeat {
            Repeat::Once => Some(1),
            Repeat::Cases => {
                let count = self.integer(&|| "the number of tests".into())?;
                Some(self.natural(&count, "the number of tests")?)
            }
            Repeat::CasesOf(count) => Some(self.count(count)?),
            Repeat::Many | Repeat::UntilZeros => None,
        };
        let mut tests = Vec::new();
        while count.map_or_else(|| !self.rest().is_empty(), |count| tests.len() < count) {
            self.test = Some(tests.len() + 1);
            if tests.len() >= limits::LENGTH {
                return Err(self
                    .error(format!("there are more tests than the limit of {}", limits::LENGTH)));
            }
            self.test_start = self.at;
            self.items(&self.input.test)?;
            if matches!(self.input.repeat, Repeat::UntilZeros) && self.is_terminator() {
                break;
            }
            self.require_demands()?;
            tests.push(self.fields.clone());
        }
        match self.token() {
            None => Ok(tests),
            Some(extra) => Err(EvalError::Fault(
                self.located(format!("extra token `{extra:.40}` after the last test"))
                    .hint("check the `input` line: several tests need `cases:` or `many:`"),
            )),
        }
    }

    fn require_demands(&mut self) -> Result<(), EvalError> {
        self.flaw.take().map_or(Ok(()), Err)?;
        for (index, field) in self.input.fields.iter().enumerate() {
            let ends = std::mem::take(&mut self.word_ends[index]);
            let Some(stated) = &self.demands.widths[index] else { continue };
            let width =
                Evaluator::new(self.rules, self.budget).expr(stated, &[], &self.fields, &[]);
            let Some(width) = width.ok().and_then(|width| width.as_int().cloned()) else {
                continue;
            };
            let lengths =
                self.fields[index].as_list().unwrap_or_default().iter().filter_map(Value::length);
            let wrong =
                lengths.zip(ends).enumerate().find(|(_, (length, _))| width != (*length).into());
            if let Some((row, (length, end))) = wrong {
                let stated = if stated.as_number().is_some() {
                    String::new()
                } else {
                    format!("`{stated}` = ")
                };
                let message = format!(
                    "the length of {} is {length}, not {stated}{width}",
                    place(field, &[row])
                );
                return Err(self.error_at(end, message));
            }
        }
        Ok(())
    }

    fn error_at(&mut self, end: End, message: String) -> EvalError {
        (self.at, self.tokens) = end;
        self.error(message)
    }

    fn is_terminator(&self) -> bool {
        fn zero(value: &Value) -> bool {
            let token = || value.as_i64() == Some(0) || value.as_text() == Some(&['0']);
            value.as_list().map_or_else(token, |items| items.iter().all(zero))
        }
        self.input.test.iter().all(|read| match read {
            Read::Graph { field, .. } => {
                self.fields[*field].length() == Some(self.fields[*field].size())
            }
            _ => read.fields().into_iter().all(|field| zero(&self.fields[field])),
        })
    }

    fn items(&mut self, reads: &[Read]) -> Result<(), EvalError> {
        for read in reads {
            match read {
                Read::One(field) => self.fields[*field] = self.value(*field, &[])?,
                Read::Grid { field, sizes } => self.fields[*field] = self.grid(*field, sizes)?,
                Read::Graph { field, labels, shape, vertices, arcs } => {
                    self.graph(*field, labels, *shape, vertices, arcs)?;
                }
                Read::Rows { columns, count } => {
                    // Lists grow as tokens come, so a false count costs no memory.
                    let mut lists = vec![Vec::new(); columns.len()];
                    for row in 0..self.count(count)? {
                        self.note_short_row(columns.len(), &|| format!("row {}", row + 1));
                        for (list, &field) in lists.iter_mut().zip(columns) {
                            list.push(self.value(field, &[row])?);
                        }
                    }
                    for (list, &field) in lists.into_iter().zip(columns) {
                        self.fields[field] = Value::List(list.into());
                    }
                }
            }
        }
        Ok(())
    }

    fn count(&self, expr: &Expr) -> Result<usize, EvalError> {
        let count = Evaluator::new(self.rules, self.budget).expr(expr, &[], &self.fields, &[])?;
        let count = count.as_int().unwrap_or(&Int::ZERO);
        if count.is_negative() && self.may_be_terminator() {
            return Ok(0);
        }
        self.natural(count, &format!("the count `{expr}`"))
    }

    /// Whether the test has been all zeros so far. A count such as `n - 1` is then no error.
    fn may_be_terminator(&self) -> bool {
        matches!(self.input.repeat, Repeat::UntilZeros)
            && self.test.is_some()
            && self.text[self.test_start..self.at].chars().all(|c| c == '0' || is_blank(c))
    }

    /// A count too large for `usize` is simply one that the input cannot meet.
    fn natural(&self, count: &Int, what: &str) -> Result<usize, EvalError> {
        if count.is_negative() {
            return Err(self.error(format!("{what} is {count}, which is negative")));
        }
        Ok(count.to_usize().unwrap_or(usize::MAX))
    }

    /// Notes whether the next `length` tokens begin a line and do not fit in it.
    fn note_short_row(&mut self, length: usize, what: &dyn Fn() -> String) {
        let rest = self.rest();
        let start = self.text.len() - rest.len();
        if length < 2 || self.short_row.is_some() || !self.text[self.at..start].contains('\n') {
            return;
        }
        let line = rest.split('\n').next().unwrap_or_default();
        let found = line.split(is_blank).filter(|token| !token.is_empty()).take(length).count();
        if (1..length).contains(&found) {
            let (what, line) = (what(), self.line(start));
            self.short_row =
                Some(format!("{what} (line {line}) is short, with {found} of {length} values"));
        }
    }

    fn value(&mut self, index: usize, path: &[usize]) -> Result<Value, EvalError> {
        let field = &self.input.fields[index];
        let value = self.checked_token(index, &|| place(field, path))?;
        if self.demands.widths[index].is_some() {
            self.word_ends[index].push((self.at, self.tokens));
        }
        Ok(value)
    }

    fn checked_token(
        &mut self,
        field: usize,
        what: &dyn Fn() -> String,
    ) -> Result<Value, EvalError> {
        let token = self.typed_token(&self.input.fields[field], what)?;
        if self.flaw.is_none()
            && let Some(flaw) = self.demands.flaw(field, &token)
        {
            self.flaw = Some(self.error(format!("{} {flaw}", what())));
        }
        Ok(token)
    }

    fn typed_token(
        &mut self,
        field: &Field,
        what: &dyn Fn() -> String,
    ) -> Result<Value, EvalError> {
        if *field.ty.innermost() != Type::Text {
            return self.integer(what).map(Value::Int);
        }
        let alphabet =
            self.rules.variables.iter().find_map(|variable| match variable.kind.innermost() {
                Kind::Text(letters) if variable.name == field.name => letters.as_ref(),
                _ => None,
            });
        let letter = |c| {
            if alphabet.is_some_and(|letters| !letters.contains(&c)) { plain_char(c) } else { c }
        };
        Ok(Value::Text(self.required(what)?.chars().map(letter).collect()))
    }

    fn integer(&mut self, what: &dyn Fn() -> String) -> Result<Int, EvalError> {
        let token = self.required(what)?;
        if let Ok(n) = token.parse::<i64>() {
            return Ok(n.into());
        }
        let plain: String = token.chars().map(plain_char).collect();
        let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
        let literal = unsigned.starts_with(|c: char| c.is_ascii_digit())
            && unsigned
                .replacen("e+", "e", 1)
                .replacen("E+", "e", 1)
                .chars()
                .all(|c| c.is_ascii_digit() || "_.eE".contains(c));
        let problem = match literal
            .then(|| mexer_lang::constant("input", plain.trim_start_matches('+'), self.budget))
        {
            Some(Ok(Value::Int(n))) => return Ok(n),
            Some(Err(EvalError::Fault(error))) => format!(": {}", error.message()),
            _ => String::new(),
        };
        Err(EvalError::Fault(
            self.located(format!(
                "expected an integer for {}, found `{token:.40}`{problem}",
                what()
            ))
            .hint("write plain digits, separated by spaces or line ends"),
        ))
    }

    fn required(&mut self, what: &dyn Fn() -> String) -> Result<&'a str, EvalError> {
        self.token().ok_or_else(|| {
            self.tokens += 1;
            self.error(format!("the input ends where {} should come", what()))
        })
    }

    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start_matches(is_blank)
    }

    fn token(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let token = rest.split(is_blank).next().filter(|token| !token.is_empty())?;
        self.at = self.text.len() - rest.len() + token.len();
        self.tokens += 1;
        Some(token)
    }

    fn error(&self, message: String) -> EvalError {
        EvalError::Fault(self.located(message))
    }

    /// Pays for lists that are made without a token, so that a false count cannot fill memory.
    fn make_lists(&mut self, count: usize, what: &str) -> Result<(), EvalError> {
        if count > limits::LENGTH {
            return Err(self.error(format!("{what} is past the limit of {}", limits::LENGTH)));
        }
        self.lists = self.lists.saturating_add(count);
        self.budget.check_memory(self.lists.saturating_mul(BYTES_PER_LIST))?;
        Ok(self.budget.spend(FUEL_PER_LIST * count as u64)?)
    }

    fn line(&self, at: usize) -> usize {
        self.text[..at].matches('\n').count() + 1
    }

    fn located(&self, message: String) -> Error {
        let line = self.line(self.at);
        let part = self.test.map_or("before test 1".into(), |test| format!("test {test}"));
        Error::new(format!("{part}, token {} (line {line}): {message}", self.tokens))
    }
}
