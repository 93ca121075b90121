//! Formulas that call themselves at a much smaller row.
//!
//! The exact value at each of a few reductions of a row is given to the search as a leaf. Every
//! reduction shrinks a row by a factor, or jumps over a run of equal steps, so that the recursion
//! is short at any size.

use mexer_lang::{ArithOp, Budget, Clause, CompareOp, Domain, Expr, ExprKind, Scope, Type, Value};

use super::Draft;
use super::draft::values;
use crate::evidence::Evidence;
use crate::search::{ColumnKind, Leaf, Problem};
use crate::{Miss, Target};
use mexer_input::links;
use mexer_input::numbers;

/// The steps of exact search for one look-up. Most have been settled on the way to their row.
const LOOK_UP_STEPS: u64 = 2_000;
const MOST_REDUCTIONS: usize = 10;

/// A recursive helper whose body is not known yet.
pub(super) struct Recurrence {
    name: String,
    /// The columns that it takes as arguments. It sees the params without that.
    arguments: Vec<usize>,
    names: Vec<String>,
    /// Each has one expression for each argument.
    reductions: Vec<Vec<String>>,
}

impl Recurrence {
    /// `None` if the rows have no reductions.
    pub fn of(evidence: &Evidence) -> Option<Self> {
        let space = evidence.space();
        let is_argument = |&i: &usize| match space.scope {
            Scope::Position => !space.columns[i].is_param,
            Scope::Input => !space.counters.contains(&i),
        };
        let arguments: Vec<_> = (0..space.columns.len()).filter(is_argument).collect();
        let names: Vec<_> = arguments.iter().map(|&i| space.columns[i].name.clone()).collect();
        let is_int = |&at: &usize| space.columns[arguments[at]].kind == ColumnKind::Int;
        // No reduction changes the length of a list, so a field that gives it is passed along.
        let sizes = (0..names.len()).filter(|&at| !evidence.generator.is_length[arguments[at]]);
        let mut reductions = match sizes.collect::<Vec<_>>()[..] {
            [at] if matches!(
                space.columns[arguments[at]].kind,
                ColumnKind::List | ColumnKind::Bag
            ) =>
            {
                list_reductions(&names, at, &evidence.rules().fresh_name("v"))
            }
            _ if (0..names.len()).all(|at| is_int(&at)) => integer_reductions(evidence, &names),
            _ => return None,
        };
        let mut seen = std::collections::BTreeSet::new();
        reductions.retain(|reduction| seen.insert(reduction.clone()));
        reductions.truncate(MOST_REDUCTIONS);
        let name = if evidence.target == Target::Grundy { "g" } else { "lost" };
        Some(Self { name: evidence.rules().fresh_name(name), arguments, names, reductions })
    }

    /// Adds the look-ups at the examples `shown`.
    pub fn extend(
        &self,
        problem: &mut Problem,
        evidence: &mut Evidence,
        shown: &[usize],
        budget: &Budget,
    ) -> Result<(), Miss> {
        problem.reserved.push(self.name.clone());
        // A step of Euclid's algorithm leaves a quotient as well as a remainder.
        if let [a, b] = &self.names[..] {
            for text in [format!("{b} / {a}"), format!("{a} / {b}")] {
                let values = values(evidence, &text, &Type::Int, shown, budget)?;
                let number = |value: &Option<Value>| value.as_ref()?.as_i64();
                let values: Vec<_> =
                    values.iter().map(|value| number(value).unwrap_or(Leaf::UNDEFINED)).collect();
                if values.iter().any(|&value| value > 1) {
                    problem.leaves.push(Leaf { text, values });
                }
            }
        }
        for reduction in &self.reductions {
            let values = self.look_up(reduction, evidence, shown, budget)?;
            let call = format!("{}({})", self.name, reduction.join(", "));
            let text = match evidence.target {
                Target::Grundy => call,
                _ => format!("(if {call} then 1 else 0)"),
            };
            if 8 * values.iter().filter(|&&value| value != Leaf::UNDEFINED).count() > shown.len() {
                problem.leaves.push(Leaf { text, values });
            }
        }
        Ok(())
    }

    fn look_up(
        &self,
        reduction: &[String],
        evidence: &mut Evidence,
        shown: &[usize],
        budget: &Budget,
    ) -> Result<Vec<i64>, Miss> {
        let mut rows: Vec<_> =
            shown.iter().map(|&i| Some(evidence.examples[i].row.clone())).collect();
        for (&column, text) in self.arguments.iter().zip(reduction) {
            let is_int = evidence.space().columns[column].kind == ColumnKind::Int;
            let ty = if is_int { Type::Int } else { Type::list(Type::Int) };
            for (row, value) in rows.iter_mut().zip(values(evidence, text, &ty, shown, budget)?) {
                *row = row.take().zip(value).map(|(mut row, value)| {
                    row[column] = value;
                    row
                });
            }
        }
        let weight = |row: &[Value]| numbers(row).fold(0.into(), |sum, n| &sum + n);
        let mut labels = Vec::with_capacity(rows.len());
        for (row, &index) in rows.iter().zip(shown) {
            let smaller =
                row.as_ref().filter(|row| weight(row) < weight(&evidence.examples[index].row));
            let label = match smaller.filter(|row| evidence.generator.admits(row, budget)) {
                Some(row) => evidence.oracle.label(row, LOOK_UP_STEPS, budget)?,
                None => None,
            };
            labels.push(label.unwrap_or(Leaf::UNDEFINED));
        }
        Ok(labels)
    }

    /// The formula that calls the helper with this `body`, or the body if it has no look-up.
    pub fn close(&self, body: Draft, evidence: &Evidence) -> Draft {
        if !body.text.contains(&format!("{}(", self.name)) {
            return body;
        }
        let call = format!("{}({})", self.name, self.names.join(", "));
        let with_body = |text: &str| {
            let defs = body.defs.iter().cloned().chain([format!("def {call} = {text}")]);
            Draft { text: call.clone(), defs: defs.collect() }
        };
        let draft = with_body(&body.text);
        let tidy = draft.formula(evidence).and_then(|formula| {
            let helper = formula.helpers().iter().find(|helper| *helper.name == self.name)?;
            let mut body = helper.body.clone();
            drop_indicators(&mut body);
            Some(with_body(&body.to_string()))
        });
        tidy.unwrap_or(draft)
    }
}

/// Rewrites `(if c then 1 else 0) == 1` and its like to `c`.
fn drop_indicators(expr: &mut Expr) {
    expr.children_mut().into_iter().for_each(drop_indicators);
    let [(left, op, right)] = links(expr)[..] else { return };
    let (ExprKind::If(condition, yes, no), Some(constant)) = (&left.kind, right.as_number()) else {
        return;
    };
    let holds = |value: &Expr| {
        let order = value.as_number()?.cmp(&constant);
        Some(match op {
            CompareOp::Eq => order.is_eq(),
            CompareOp::Ne => order.is_ne(),
            CompareOp::Lt => order.is_lt(),
            CompareOp::Le => order.is_le(),
            CompareOp::Gt => order.is_gt(),
            CompareOp::Ge => order.is_ge(),
            CompareOp::In | CompareOp::NotIn => return None,
        })
    };
    match (holds(yes), holds(no)) {
        (Some(true), Some(false)) => *expr = (**condition).clone(),
        (Some(false), Some(true)) => {
            *expr = Expr::new(ExprKind::Not(condition.clone()), Type::Bool)
        }
        _ => {}
    }
}

fn list_reductions(names: &[String], at: usize, v: &str) -> Vec<Vec<String>> {
    let list = &names[at];
    let halves = format!("[{v} / 2 for {v} in {list}]");
    let by_gcd = format!("[{v} / gcd({list}) for {v} in {list}]");
    let both = format!("[{v} / 2 / gcd({halves}) for {v} in {list}]");
    [halves, by_gcd, both]
        .map(|reduced| [&names[..at], &[reduced], &names[at + 1..]].concat())
        .into()
}

fn integer_reductions(evidence: &Evidence, names: &[String]) -> Vec<Vec<String>> {
    let with = |index: usize, text: String| {
        let mut reduction = names.to_vec();
        reduction[index] = text;
        reduction
    };
    let mut reductions = Vec::new();
    for (x, divisor) in shares(evidence) {
        // One more than a move can take; and as many such steps as keep the quotient.
        let step = format!("({x} / {divisor} + 1)");
        let jump = format!("{x} - max(1, ({x} % {divisor} + {x} / {divisor}) / {step}) * {step}");
        let single = format!("{x} - {x} / {divisor} - 1");
        let reduced = if divisor.parse::<u64>().is_ok() { single } else { jump };
        reductions
            .extend(names.iter().position(|name| *name == x).map(|index| with(index, reduced)));
    }
    if let [a, b] = names {
        reductions.push(vec![format!("{b} % {a}"), a.clone()]);
        reductions.push(vec![b.clone(), format!("{a} % {b}")]);
        reductions.push([a, b].map(|x| format!("{x} / gcd({a}, {b})")).into());
    }
    reductions.push(names.iter().map(|x| format!("{x} / 2")).collect());
    let space = evidence.space();
    let params = space.columns.iter().filter(|c| c.is_param && c.kind == ColumnKind::Int);
    let small = evidence.generator.landmarks.iter().filter(|&c| (3.into()..=10.into()).contains(c));
    let divisors = ["2".to_owned()].into_iter().chain(small.map(ToString::to_string));
    // A round is two moves, and each may double a number.
    let round = ["4".to_owned()];
    for divisor in divisors.chain(params.map(|param| param.name.clone())).chain(round) {
        let others = names.iter().enumerate().filter(|(_, x)| **x != divisor);
        reductions.extend(others.map(|(index, x)| with(index, format!("{x} / {divisor}"))));
    }
    reductions
}

/// The variables `x` and divisors `k` for which a move ranges up to `x / k`.
fn shares(evidence: &Evidence) -> Vec<(String, String)> {
    let clauses = evidence.rules().moves.iter().flat_map(|rule| &rule.clauses);
    let ends = clauses.filter_map(|clause| match clause {
        Clause::For(_, Domain::Range { to, .. }) => Some(to),
        _ => None,
    });
    let share = |expr: &Expr| match &expr.kind {
        ExprKind::Arith(ArithOp::Div, x, k) if k.children().is_empty() => {
            Some((x.to_string(), k.to_string()))
        }
        ExprKind::Arith(ArithOp::Div, x, k) => Some((x.to_string(), format!("({k})"))),
        _ => None,
    };
    ends.flat_map(Expr::walk).filter_map(share).collect()
}
