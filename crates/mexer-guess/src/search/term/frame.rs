//! Some rows of a problem, stored by column, and the values of terms on them.

use mexer_lang::{Budget, Fuel, Value};

use super::ops::bounded;
use super::{Element, Fold, Lists, Node, Source, Term, UNDEFINED, View};
use crate::search::{Labels, Problem};

/// The work of one operation on a number, and on an element or the end of a list.
const NUMBER: Fuel = Fuel(3);
const ELEMENT: Fuel = Fuel(6);

/// It charges its work to the budget, and leaves the checks to its callers.
pub(in crate::search) struct Frame {
    budget: Budget,
    /// An integer column is a list of one element in each row.
    columns: Vec<Lists>,
    leaves: Vec<Vec<i64>>,
    pub(in crate::search) labels: Vec<i64>,
}

fn number(value: &Value) -> i64 {
    value.as_i64().map_or(UNDEFINED, bounded)
}

/// Whether every number in the value is small enough to compute with.
pub(in crate::search) fn fits(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().all(fits),
        Value::Text(_) => true,
        Value::Int(_) | Value::Bool(_) => number(value) != UNDEFINED,
    }
}

impl Frame {
    pub(in crate::search) fn new(problem: &Problem, rows: &[usize], budget: &Budget) -> Self {
        let column = |index: usize| {
            Lists::build(rows, |&row, out| match &problem.rows[row][index] {
                Value::List(items) => out.extend(items.iter().map(number)),
                Value::Text(letters) => out.extend(letters.iter().map(|&letter| letter as i64)),
                value => out.push(number(value)),
            })
        };
        let pick = |values: &[i64]| rows.iter().map(|&row| bounded(values[row])).collect();
        Self {
            budget: budget.clone(),
            columns: (0..problem.columns.len()).map(column).collect(),
            leaves: problem.leaves.iter().map(|leaf| pick(&leaf.values)).collect(),
            labels: match &problem.labels {
                Labels::Bool(labels) => rows.iter().map(|&row| labels[row].into()).collect(),
                Labels::Int(labels) => pick(labels),
            },
        }
    }

    pub(in crate::search) fn len(&self) -> usize {
        self.labels.len()
    }

    /// The value of a term at each row.
    pub(in crate::search) fn values(&self, term: &Term) -> Vec<i64> {
        self.evaluate(term, None)
    }

    /// The value of a term at each element of `lists`.
    pub(in crate::search) fn element_values(&self, term: &Term, lists: &Lists) -> Vec<i64> {
        if term.is_open() {
            self.evaluate(term, Some(lists))
        } else {
            lists.spread(&self.values(term))
        }
    }

    fn evaluate(&self, term: &Term, within: Option<&Lists>) -> Vec<i64> {
        self.budget.charge(NUMBER.times(within.map_or(self.len(), |lists| lists.items().len())));
        let of =
            |term| within.map_or_else(|| self.values(term), |at| self.element_values(term, at));
        let map = |term, f: &dyn Fn(i64) -> Option<i64>| -> Vec<i64> {
            let one = |value| if value == UNDEFINED { None } else { f(value) };
            of(term).into_iter().map(|value| one(value).unwrap_or(UNDEFINED)).collect()
        };
        match &**term {
            Node::Number(number) => vec![bounded(*number); self.len()],
            Node::Letter(letter) => vec![*letter as i64; self.len()],
            Node::Truth(truth) => vec![(*truth).into(); self.len()],
            Node::Column(index) => self.columns[*index].items().to_vec(),
            Node::Leaf(index) => self.leaves[*index].clone(),
            Node::Element(element) => match within {
                Some(lists) => self.elements(*element, lists),
                None => vec![UNDEFINED; self.len()],
            },
            Node::Unary(op, a) => op.apply(&of(a)),
            Node::Binary(op, a, b) => op.apply(&of(a), &of(b)),
            Node::Compare(relation, a, b) => relation.apply(&of(a), &of(b)),
            Node::Among(a, numbers, is) => map(a, &|a| Some((numbers.contains(&a) == *is).into())),
            Node::Lookup(table, a) => map(a, &|a| table.get(usize::try_from(a).ok()?).copied()),
            Node::Not(a) => map(a, &|a| Some(1 - a)),
            Node::If(condition, yes, no) => {
                let branches = of(no).into_iter().zip(of(yes));
                let pick = |(condition, (no, yes))| match condition {
                    0 => no,
                    1 => yes,
                    _ => UNDEFINED,
                };
                of(condition).into_iter().zip(branches).map(pick).collect()
            }
            Node::Fold(Fold::IsColumn(index), view) => {
                let equal = |(a, b): (&[i64], &[i64])| {
                    if a.contains(&UNDEFINED) { UNDEFINED } else { (a == b).into() }
                };
                self.lists(view).rows().zip(self.columns[*index].rows()).map(equal).collect()
            }
            Node::Fold(fold, view) => fold.apply(&self.lists(view)),
        }
    }

    fn elements(&self, element: Element, lists: &Lists) -> Vec<i64> {
        match element {
            Element::Value => lists.items().to_vec(),
            Element::Index => lists.rows().flat_map(|row| 0..row.len() as i64).collect(),
            Element::Mirror => lists.rows().flat_map(|row| row.iter().rev().copied()).collect(),
            Element::Count(offset) => {
                let count = |row: &[i64], value: i64| {
                    row.iter().filter(|&&other| other == value.wrapping_add(offset)).count() as i64
                };
                lists
                    .rows()
                    .flat_map(|row| row.iter().map(move |&value| count(row, value)))
                    .collect()
            }
            Element::Beside(column) => {
                let pairs = lists.rows().zip(self.columns[column].rows());
                let indexed = pairs.flat_map(|(row, other)| (0..row.len()).map(|i| other.get(i)));
                indexed.map(|value| value.copied().unwrap_or(UNDEFINED)).collect()
            }
        }
    }

    /// Makes a list undefined where a part of `term` that is the same for all its elements is.
    /// It matters for empty lists: `count(a, min(a))` is an error there.
    fn require_operands(&self, term: &Term, lists: &mut Lists) {
        if term.is_open() {
            term.for_each_child(|child| self.require_operands(child, lists));
            return;
        }
        let values = self.values(term);
        if values.contains(&UNDEFINED) {
            let defined = |(row, value): (&[i64], i64), out: &mut Vec<i64>| {
                out.extend(if value == UNDEFINED { &[UNDEFINED] } else { row })
            };
            *lists = Lists::build(lists.rows().zip(values), defined);
        }
    }

    /// The value of a view at each row.
    pub(in crate::search) fn lists(&self, view: &View) -> Lists {
        let lists = match &**view {
            Source::Column(index) => self.columns[*index].clone(),
            Source::Tuple(columns) => Lists::build(0..self.len(), |row, out| {
                out.extend(columns.iter().map(|&column| self.columns[column].items()[row]));
            }),
            Source::Parts(parts, term) => parts.apply(&self.values(term)),
            Source::Shaped(shape, view) => shape.apply(&self.lists(view)),
            Source::Select { from, value, filter } => {
                let mut lists = self.lists(from);
                filter
                    .iter()
                    .chain([value])
                    .for_each(|term| self.require_operands(term, &mut lists));
                let filter = filter.as_ref().map(|filter| self.element_values(filter, &lists));
                lists.select(&self.element_values(value, &lists), filter.as_deref())
            }
        };
        self.budget.charge(ELEMENT.times(lists.items().len() + self.len()));
        lists
    }
}
