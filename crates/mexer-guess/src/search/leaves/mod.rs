//! The terms that enumeration starts from: numbers, columns, and features of lists and texts.

mod elements;
mod features;
mod stage;
mod text;
mod views;

use mexer_lang::{Budget, Exhausted};

use super::bank::{Entry, Role};
use super::parallel;
use super::plan::Plan;
use super::term::{Binary, Fold, Frame, Node, Term};
use super::{ColumnKind, Problem};

/// A term with its cost.
pub(super) type Priced = (Term, u32);

/// The highest cost of a count that takes no arithmetic on the elements.
const PLAIN_COUNT: u32 = 7;

/// The cost of a number that nothing suggests.
pub(super) fn number_cost(number: i64) -> u32 {
    match number.unsigned_abs() {
        0..=2 => 2,
        3 => 3,
        4 => 4,
        size => 2 + 2 * (size - 1).ilog2(),
    }
}

/// What the makers of leaves share.
struct Context<'a> {
    problem: &'a Problem,
    frame: &'a Frame,
    plan: &'a Plan,
    /// Terms that an earlier round found informative.
    hints: &'a [Priced],
    budget: &'a Budget,
}

impl Context<'_> {
    fn entry(&self, term: Term, cost: u32, role: Role) -> Entry {
        Entry { values: self.frame.values(&term), term, cost, role }
    }

    fn numbers(&self) -> Vec<Priced> {
        let mut given: Vec<i64> =
            self.problem.constants.iter().filter_map(|c| c.checked_abs()).collect();
        given.retain(|number| (3..1 << 40).contains(number));
        given.sort_unstable();
        given.dedup();
        given.truncate(12);
        let cost = 3 + given.len().max(1).ilog2();
        let near = given.iter().flat_map(|&n| [(n, cost), (n + 1, cost + 1), (n - 1, cost + 3)]);
        let small = (0..=12).chain([16]).map(|n| (n, number_cost(n)));
        small.chain(near).map(|(number, cost)| (number.into(), cost)).collect()
    }

    /// The integer columns, with whether each is a param.
    fn integers(&self) -> impl Iterator<Item = (Term, bool)> {
        let columns = self.problem.columns.iter().enumerate();
        let integers = columns.filter(|(_, column)| column.kind == ColumnKind::Int);
        integers.map(|(index, column)| (Node::Column(index).into(), column.is_param))
    }

    /// The params `k` and `l`, and `k + 1` and `k + l`.
    fn moduli(&self) -> Vec<Priced> {
        let params: Vec<Term> =
            self.integers().filter(|column| column.1).map(|column| column.0).take(3).collect();
        let mut moduli: Vec<Priced> = params.iter().map(|param| (param.clone(), 2)).collect();
        for (at, param) in params.iter().enumerate() {
            let others = params[at + 1..].iter().cloned().chain([1.into()]);
            moduli.extend(others.map(|other| (param.binary(Binary::Add, other), 3)));
        }
        moduli
    }

    /// `x - 1` for each variable that is never 0: many games count from 1, and their rules from 0.
    fn rebased(&self) -> impl Iterator<Item = (Term, u32, Role)> {
        let columns = self.tuple().into_iter().map(|index| Term::from(Node::Column(index)));
        let positive =
            columns.filter(|column| self.frame.values(column).into_iter().min() == Some(1));
        positive.map(|column| (column.binary(Binary::Sub, 1), 4, Role::Varying))
    }

    /// Half of a plain count that is always even: its things come in pairs.
    fn in_pairs(&self, leaf: &Entry) -> Option<Entry> {
        let is_count = matches!(*leaf.term, Node::Fold(Fold::Len, _)) && leaf.cost <= PLAIN_COUNT;
        (is_count && leaf.values.iter().all(|value| value % 2 == 0))
            .then(|| self.entry(leaf.term.binary(Binary::Div, 2), leaf.cost + 1, Role::Varying))
    }

    fn scalars(&self) -> Vec<Entry> {
        let role = |is_param| if is_param { Role::Param } else { Role::Varying };
        let numbers = self.numbers().into_iter().map(|(term, cost)| (term, cost, Role::Constant));
        let columns = self.integers().map(|(term, is_param)| (term, 2, role(is_param)));
        let count = self.problem.leaves.len();
        let leaves =
            (0..count).map(|at| (Node::Leaf(at).into(), 4 + (at + 1).ilog2(), Role::Varying));
        let hints = self.hints.iter().map(|(term, cost)| (term.clone(), *cost, Role::Varying));
        let all = numbers
            .chain(columns)
            .chain(self.symmetric())
            .chain(self.rebased())
            .chain(leaves)
            .chain(hints);
        all.map(|(term, cost, role)| self.entry(term, cost, role)).collect()
    }

    /// The symmetric functions of two variables, which rules use as freely as the variables.
    fn symmetric(&self) -> Vec<(Term, u32, Role)> {
        let tuple = self.tuple();
        let [x, y] = tuple[..] else { return Vec::new() };
        let both = |op| Term::from(Node::Column(x)).binary(op, Node::Column(y));
        let ops = [Binary::Add, Binary::Min, Binary::Max, Binary::Distance];
        ops.map(|op| (both(op), 4, Role::Varying)).into()
    }

    /// The integer columns that are neither params nor flags.
    fn tuple(&self) -> Vec<usize> {
        let is_size = |&index: &usize| {
            let column = &self.problem.columns[index];
            let values = || self.frame.values(&Node::Column(index).into());
            column.kind == ColumnKind::Int && !column.is_param && values().iter().any(|&v| v > 1)
        };
        (0..self.problem.columns.len()).filter(is_size).collect()
    }
}

/// Every leaf, evaluated on the frame.
pub(super) fn leaves(
    problem: &Problem,
    frame: &Frame,
    plan: &Plan,
    hints: &[Priced],
    budget: &Budget,
) -> Result<Vec<Entry>, Exhausted> {
    let is_letter = |term: &Term| match &**term {
        Node::Fold(Fold::At(_) | Fold::FromEnd(_) | Fold::Middle, view) => {
            text::is_text(view, problem)
        }
        _ => false,
    };
    let hints: Vec<Priced> = hints.iter().filter(|hint| !is_letter(&hint.0)).cloned().collect();
    let context = Context { problem, frame, plan, hints: &hints, budget };
    let mut leaves = context.scalars();
    leaves.extend(text::features(&context));
    let views = views::all(&context)?;
    let features =
        parallel::try_map(views.len(), budget, &|at| features::of(&views[at], &context))?;
    leaves.extend(features.into_iter().flatten());
    let halves: Vec<Entry> = leaves.iter().filter_map(|leaf| context.in_pairs(leaf)).collect();
    leaves.extend(halves);
    Ok(leaves)
}
