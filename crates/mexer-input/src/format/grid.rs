//! Lists of lists in the judge's format: `a[h][w]`, and rows of differing lengths.

use mexer_lang::{EvalError, Evaluator, Size, Value};

use super::{Reader, place};

impl Reader<'_> {
    pub(super) fn grid(&mut self, field: usize, sizes: &[Size]) -> Result<Value, EvalError> {
        let mut evaluator = Evaluator::new(self.rules, self.budget);
        let sizes = sizes.iter().map(|size| match size {
            Size::Same(e) | Size::Listed(e) => evaluator.expr(e, &[], &self.fields, &[]).map(Some),
            Size::Leading => Ok(None),
        });
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        self.block(field, &sizes, &mut Vec::new())
    }

    /// The element at `path`. It recurses only as deep as the `input` line has brackets.
    fn block(
        &mut self,
        index: usize,
        sizes: &[Option<Value>],
        path: &mut Vec<usize>,
    ) -> Result<Value, EvalError> {
        let [size, inner @ ..] = sizes else { return self.value(index, path) };
        let field = &self.input.fields[index];
        let what = || format!("the length of {}", place(field, path));
        let before = (self.at, self.tokens);
        let length = match size {
            None => self.integer(&what)?,
            Some(Value::Int(length)) => length.clone(),
            Some(lengths) => match path.last().and_then(|&row| lengths.get(row)) {
                Some(Value::Int(length)) => length,
                _ => return Err(self.error(format!("the list of lengths ends before {}", what()))),
            },
        };
        let length = length.to_usize().map_or_else(|| self.natural(&length, &what()), Ok)?;
        if inner.is_empty() {
            // A length that leads the row is one of the tokens of its line.
            let after = (self.at, self.tokens);
            (self.at, self.tokens) = before;
            self.note_short_row(length.saturating_add(after.1 - before.1), &|| place(field, path));
            (self.at, self.tokens) = after;
        } else {
            self.make_lists(length, &what())?;
        }
        let mut items = Vec::new();
        for i in 0..length {
            path.push(i);
            items.push(self.block(index, inner, path)?);
            path.pop();
        }
        Ok(Value::List(items.into()))
    }
}

/// Each innermost list is a line.
pub(super) fn lines(value: &Value, sizes: &[Size], line: &mut dyn FnMut(Vec<Value>)) {
    let (items, [size, inner @ ..]) = (value.as_list().unwrap_or_default(), sizes) else { return };
    let length = matches!(size, Size::Leading).then(|| Value::int(items.len()));
    if inner.is_empty() {
        return line(length.into_iter().chain(items.iter().cloned()).collect());
    }
    length.into_iter().for_each(|length| line(vec![length]));
    items.iter().for_each(|item| lines(item, inner, line));
}
