//! Which tests are valid, and how they go into files.

use mexer_analysis::FieldBounds;
use mexer_input::Space;
use mexer_lang::{
    Budget, Builtin, CompareOp, EvalError, Evaluator, Expr, ExprKind, Input, Int, Read, Repeat,
    Rules, Slot, Value,
};

use crate::Error;
use crate::judge::{Test, input_of, write_tests};

/// Stand in for limits that the constraints do not give.
const USUAL_NUMBER: u64 = 1_000_000_000_000_000_000;
const USUAL_LENGTH: usize = 1_000;
/// The steps that the constraints may take for each token of a test, and besides.
const STEPS_PER_TOKEN: u64 = 40;
const SPARE_STEPS: u64 = 50_000;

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
                && value.as_text().is_none_or(|word| !word.is_empty())
        };
        let mut evaluator = Evaluator::new(self.rules, self.budget);
        evaluator.allow_steps(SPARE_STEPS + STEPS_PER_TOKEN * size(test) as u64);
        test.iter().enumerate().all(within)
            && rows(self.input).all(|(columns, count)| {
                let count = evaluator.expr(count, &[], test, &[]).ok();
                columns.iter().all(|&column| test[column].length().map(Value::int) == count)
            })
            && !self.is_terminator(test)
            && matches!(evaluator.broken_constraint(test), Ok(None))
            && {
                // A start may be far too large to build.
                evaluator.allow_steps(SPARE_STEPS);
                !matches!(evaluator.start(test), Err(EvalError::Fault(_)))
            }
    }

    pub fn is_terminator(&self, test: &[Value]) -> bool {
        let zero = |value: &Value| {
            value.as_text().is_none_or(|word| word == ['0']) && numbers(value).all(Int::is_zero)
        };
        matches!(self.input.repeat, Repeat::UntilZeros) && test.iter().all(zero)
    }

    /// Whether any tests can share a file.
    pub fn takes_many(&self) -> bool {
        self.input.header.is_empty()
            && !matches!(self.input.repeat, Repeat::Once | Repeat::CasesOf(_))
    }

    /// The input that holds `tests`, and the output for their `answers`.
    pub fn file(&self, tests: &[Test], answers: &[mexer_lang::Outcome]) -> (String, String) {
        let copies = match (&self.input.repeat, tests) {
            (Repeat::CasesOf(count), [only]) => {
                let count = Evaluator::new(self.rules, self.budget).expr(count, &[], only, &[]);
                count.ok().and_then(|count| count.as_int()?.to_usize()).unwrap_or(1)
            }
            _ => 1,
        };
        let tests: Vec<_> = tests.iter().cycle().take(tests.len() * copies).cloned().collect();
        let lines = answers
            .iter()
            .cycle()
            .take(tests.len())
            .map(|&answer| format!("{}\n", self.rules.output.of(answer)));
        (write_tests(self.input, &tests), lines.collect())
    }
}

fn rows(input: &Input) -> impl Iterator<Item = (&[usize], &Expr)> {
    input.header.iter().chain(&input.test).filter_map(|read| match read {
        Read::Rows { columns, count } => Some((&columns[..], count)),
        Read::One(_) => None,
    })
}
