//! Which tests are valid, and how they go into files.

use mexer_analysis::FieldBounds;
use mexer_input::{Space, Test, input_of, write_tests};
use mexer_lang::{
    Budget, Builtin, CompareOp, EvalError, Evaluator, Expr, ExprKind, Input, Int, Read, Repeat,
    Rules, Slot, Value, limits,
};

use crate::Error;

/// Stand in for limits that the constraints do not give.
const USUAL_NUMBER: u64 = 1_000_000_000_000_000_000;
const USUAL_LENGTH: usize = 1_000;
/// The steps that the constraints may take for each token of a test, and besides.
const STEPS_PER_TOKEN: u64 = 40;
const SPARE_STEPS: u64 = 50_000;
/// The most numbers and letters in a file whose tests are repeated.
const MOST_REPEATED_TOKENS: usize = 20_000_000;
/// How many numbers of tests are tried for a file.
const COUNTS_TRIED: usize = 3;

/// What a field is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Number,
    Sequence,
    /// It gives the length of a sequence.
    Length,
    /// It gives the number of tests.
    Counter,
}

#[derive(Clone)]
pub struct Format<'a> {
    rules: &'a Rules,
    input: &'a Input,
    budget: &'a Budget,
    bounds: Vec<FieldBounds>,
    pub roles: Vec<Role>,
}

/// How many numbers and letters a test has.
pub fn size(test: &[Value]) -> usize {
    test.iter().map(|value| value.length().unwrap_or(1)).sum()
}

/// The numbers of a field: itself, or its elements.
pub fn numbers(value: &Value) -> impl Iterator<Item = &Int> {
    value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_int)
}

/// The field with `change` applied to each of its numbers, which is also given its index.
pub fn map_numbers(value: &Value, change: &mut dyn FnMut(usize, &Int) -> Int) -> Value {
    let mut one = |(i, item): (usize, &Value)| {
        item.as_int().map_or_else(|| item.clone(), |n| Value::Int(change(i, n)))
    };
    match value {
        Value::List(items) => Value::List(items.iter().enumerate().map(one).collect()),
        _ => one((0, value)),
    }
}

impl<'a> Format<'a> {
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Result<Self, Error> {
        let input = input_of(rules)?;
        let is_length = |expr: &Expr| matches!(expr.kind, ExprKind::Builtin(Builtin::Len, _));
        let equations = input.constraint.iter().flat_map(Expr::conjuncts).filter(|part| {
            matches!(&part.kind, ExprKind::Compare(_, links) if links[0].0 == CompareOp::Eq)
                && part.children().into_iter().any(is_length)
        });
        let lengths: Vec<_> = rows(input).map(|(_, count)| count).chain(equations).collect();
        let role = |(i, field): (usize, &mexer_lang::Field)| match &input.repeat {
            _ if field.ty.element().is_some() => Role::Sequence,
            Repeat::CasesOf(count) if count.mentions(Slot::Field(i)) => Role::Counter,
            _ if lengths.iter().any(|length| length.mentions(Slot::Field(i))) => Role::Length,
            _ => Role::Number,
        };
        let roles = input.fields.iter().enumerate().map(role).collect();
        Ok(Self {
            rules,
            input,
            budget,
            bounds: Space::of(rules, mexer_lang::Scope::Input)?.bounds.fields,
            roles,
        })
    }

    /// The least and the greatest value of a field, or of its elements.
    pub fn limits(&self, field: usize) -> [Int; 2] {
        let bounds = &self.bounds[field].value;
        let least = bounds.least().cloned().unwrap_or(Int::ZERO);
        let greatest =
            bounds.greatest().cloned().unwrap_or_else(|| least.clone().max(USUAL_NUMBER.into()));
        [least.min(greatest.clone()), greatest]
    }

    /// The fields that are read in the same rows as `field`, itself included.
    pub fn columns(&self, field: usize) -> Vec<usize> {
        let mut all = rows(self.input).map(|(columns, _)| columns);
        all.find(|columns| columns.contains(&field)).map_or(vec![field], <[usize]>::to_vec)
    }

    /// Whether `test` is certainly within the constraints, and does not end the input.
    pub fn admits(&self, test: &[Value]) -> bool {
        let within = |(field, value): (usize, &Value)| {
            let ([least, greatest], bounds) = (self.limits(field), &self.bounds[field]);
            numbers(value).all(|n| (&least..=&greatest).contains(&n))
                && (bounds.length.greatest().is_some()
                    || value.length().unwrap_or(0) <= USUAL_LENGTH)
        };
        let mut evaluator = Evaluator::new(self.rules, self.budget);
        evaluator.allow_steps(SPARE_STEPS + STEPS_PER_TOKEN * size(test) as u64);
        test.iter().enumerate().all(within)
            && rows(self.input).all(|(columns, count)| {
                let count = evaluator.expr(count, &[], test, &[]).ok();
                columns.iter().all(|&column| test[column].length().map(Value::int) == count)
            })
            && self.can_write(test)
            && matches!(evaluator.broken_constraint(test), Ok(None))
            && {
                // A start may be far too large to build.
                evaluator.allow_steps(SPARE_STEPS);
                !matches!(evaluator.start(test), Err(EvalError::Fault(_)))
            }
    }

    /// Whether `test` is read back as itself: it has no empty word, and does not end the input.
    pub fn can_write(&self, test: &[Value]) -> bool {
        fn tokens(value: &Value) -> &[Value] {
            value.as_list().unwrap_or(std::slice::from_ref(value))
        }
        let is_zero = |token: &Value| token.as_i64() == Some(0) || token.as_text() == Some(&['0']);
        let mut own = fields(&self.input.test).flat_map(|field| tokens(&test[field]));
        let ends_input = match self.input.repeat {
            Repeat::UntilZeros => own.all(is_zero),
            Repeat::Many => own.next().is_none(),
            _ => false,
        };
        !ends_input && test.iter().flat_map(tokens).all(|token| token.as_text() != Some(&[]))
    }

    /// The most tests that the form of the input lets a file hold.
    pub fn most_tests(&self) -> usize {
        if matches!(self.input.repeat, Repeat::Once) { 1 } else { usize::MAX }
    }

    /// Whether the tests of a file have more in common than their number.
    pub fn has_shared_fields(&self) -> bool {
        fields(&self.input.header).any(|field| self.roles[field] != Role::Counter)
    }

    /// `test`, with the fields that are read once taken from `first`.
    pub fn under_header_of(&self, first: &Test, test: &Test) -> Test {
        let mut test = test.clone();
        fields(&self.input.header).for_each(|field| test[field] = first[field].clone());
        test
    }

    /// `tests` as one file holds them: under the header of the first, which then counts at least
    /// that many tests. Also gives that count. `None` if the constraints allow no such file.
    pub fn together(&self, tests: &[Test]) -> Option<(Vec<Test>, usize)> {
        let tokens = tests.iter().map(|test| size(test)).max()?;
        let is_small = |count: usize| {
            count == tests.len() || count.saturating_mul(tokens) <= MOST_REPEATED_TOKENS
        };
        let mut headers = self.headers(&tests[0], tests.len()).into_iter();
        headers.find_map(|(count, header)| {
            let fit = |test: &Test| match self.under_header_of(&header, test) {
                same if same == *test => Some(same),
                other => Some(self.with_stated_lengths(other)).filter(|test| self.admits(test)),
            };
            is_small(count).then(|| Some((tests.iter().map(fit).collect::<Option<_>>()?, count)))?
        })
    }

    /// Variants of `first` that announce at least `wanted` tests, the fewest first.
    fn headers(&self, first: &Test, wanted: usize) -> Vec<(usize, Test)> {
        let Repeat::CasesOf(count) = &self.input.repeat else {
            return vec![(wanted, first.clone())];
        };
        let announced = |header: Test| {
            let count = self.count(count, &header).filter(|&count| count >= wanted)?;
            Some((count, header))
        };
        let counters = (0..first.len()).filter(|&field| self.roles[field] == Role::Counter);
        let variants = counters.flat_map(|field| {
            let [least, greatest] = self.limits(field);
            let values = (0..=2 * wanted + 2).map(move |step| &least + &step.into());
            values.take_while(move |value| *value <= greatest).map(move |value| {
                let mut header = first.clone();
                header[field] = Value::Int(value);
                header
            })
        });
        let mut headers: Vec<_> = variants.filter_map(announced).collect();
        headers.sort_by_key(|(count, _)| *count);
        headers.truncate(COUNTS_TRIED);
        headers.extend(announced(first.clone()));
        headers
    }

    fn count(&self, expr: &Expr, test: &[Value]) -> Option<usize> {
        Evaluator::new(self.rules, self.budget)
            .expr(expr, &[], test, &[])
            .ok()?
            .as_int()?
            .to_usize()
    }

    /// `test`, with its lists cut or repeated to the lengths that its other fields now give them.
    pub fn with_stated_lengths(&self, mut test: Test) -> Test {
        for (columns, count) in rows(self.input) {
            let Some(count) = self.count(count, &test).filter(|&count| count <= limits::LENGTH)
            else {
                continue;
            };
            for &column in columns {
                let items = test[column].as_list().unwrap_or_default().iter().cycle();
                test[column] = Value::List(items.take(count).cloned().collect());
            }
        }
        test
    }

    /// The input that holds `tests`, which share their header.
    pub fn write(&self, tests: &[Test]) -> String {
        write_tests(self.rules, self.input, tests)
    }
}

fn fields(reads: &[Read]) -> impl Iterator<Item = usize> {
    reads.iter().flat_map(Read::fields)
}

fn rows(input: &Input) -> impl Iterator<Item = (&[usize], &Expr)> {
    input.header.iter().chain(&input.test).filter_map(|read| match read {
        Read::Rows { columns, count } => Some((&columns[..], count)),
        _ => None,
    })
}
