//! From a position back to a test that starts it, where there is one.

use mexer_lang::{ArithOp, Budget, Evaluator, Expr, ExprKind, Position, Scope, Slot, Start, Value};

use mexer_input::{Generator, Scale, numbers};

/// The steps allowed for building the start of a test, besides a few for each element.
const START_STEPS: u64 = 10_000;

/// The row of the generator's space that stands for `position`.
pub(crate) fn lift(
    generator: &mut Generator,
    position: &Position,
    budget: &Budget,
) -> Option<Vec<Value>> {
    let rules = generator.space.rules;
    if generator.space.scope == Scope::Position {
        return Some(position.0.clone());
    }
    let input = rules.input.as_ref().ok()?;
    let Start::One(own) = &input.start else { return None };
    let source = |field: usize| {
        let mut starts = input.params.iter().flatten().chain(own).zip(position.iter());
        let namesake = rules.variables.iter().position(|v| v.name == input.fields[field].name);
        (starts.find_map(|(start, value)| solved(start, field, value)))
            .or_else(|| Some(position[namesake?].clone()))
            .filter(|value| value.ty() == input.fields[field].ty)
    };
    let known: Vec<_> = (0..input.fields.len()).map(source).collect();
    if known
        .iter()
        .zip(&input.fields)
        .any(|(value, field)| value.is_none() && field.ty.element().is_some())
    {
        return None;
    }
    // What no variable holds is taken to count rows, as in `a[n]`, `a[2*n]` or `a[n-1]`.
    let length = known.iter().flatten().find_map(Value::length).unwrap_or(1);
    let tries = if known.contains(&None) { 3 } else { 1 };
    [length, length / 2, length + 1].into_iter().take(tries).find_map(|count| {
        let field = |(i, value): (usize, &Option<Value>)| {
            let count = if generator.space.counters.contains(&i) { 1 } else { count };
            value.clone().unwrap_or_else(|| Value::int(count))
        };
        let row: Vec<_> = known.iter().enumerate().map(field).collect();
        let mut evaluator = Evaluator::new(rules, budget);
        evaluator.allow_steps(START_STEPS + 4 * length as u64);
        let starts_it = evaluator.start(&row).ok()? == std::slice::from_ref(position);
        (starts_it && generator.admits(&row, budget)).then_some(row)
    })
}

/// The row that stands for `position`. If there is none, small tests that hold its largest numbers.
pub(crate) fn rows_near(
    generator: &mut Generator,
    position: &Position,
    budget: &Budget,
) -> Vec<Vec<Value>> {
    if let Some(row) = lift(generator, position, budget) {
        return vec![row];
    }
    let mut largest: Vec<_> = numbers(position).collect();
    largest.sort_unstable();
    largest.dedup();
    let mut rows = Vec::new();
    for number in largest.into_iter().rev().take(2) {
        for column in 0..generator.space.columns.len() {
            rows.extend(generator.with_number(column, number, &Scale::new(3, 1), budget));
        }
    }
    rows
}

/// The value of `field` at which `start` is `value`, if `start` is that field plus a constant, as
/// where the input counts from 1.
fn solved(start: &Expr, field: usize, value: &Value) -> Option<Value> {
    match &start.kind {
        ExprKind::Var(_, Slot::Field(own)) if *own == field => Some(value.clone()),
        ExprKind::Arith(op @ (ArithOp::Add | ArithOp::Sub), rest, by)
            if let (ExprKind::Const(Value::Int(by)), Value::Int(n)) = (&by.kind, value) =>
        {
            solved(rest, field, &Value::Int(if *op == ArithOp::Add { n - by } else { n + by }))
        }
        _ => None,
    }
}
