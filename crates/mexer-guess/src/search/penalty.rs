//! What makes a formula hard to read or to prove.
//!
//! The shortest formula is often a trick: `n % 3 > popcount(n)` picks out the odd powers of 2.
//! Tricks mostly mix quantities of different sorts, or use a rare function for a side effect. Each
//! such thing has a *penalty*, which is added to a term's cost when formulas are compared. It does
//! not delay the term in the enumeration, so a rare function is still found when nothing else fits.

use super::sample::Sample;
use super::term::{Binary, Element, Fold, Node, Relation, Shape, Source, Term, Unary, View};
use super::{ColumnKind, Problem};

/// What kind of quantity a term is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Number,
    /// A flag, or a residue modulo a constant.
    Small,
    Param,
    /// A count of elements, bits or factors.
    Tally,
    Size,
    /// A xor of sizes.
    Bits,
}

pub(super) struct Penalties {
    columns: Vec<Sort>,
}

impl Penalties {
    pub(super) fn new(problem: &Problem, sample: &Sample) -> Self {
        let sort = |(index, column): (usize, &super::Column)| {
            let is_small =
                || sample.frame.values(&Node::Column(index).into()).iter().all(|&v| v <= 2);
            match column.kind {
                ColumnKind::Int if column.is_param => Sort::Param,
                ColumnKind::Int if is_small() => Sort::Small,
                _ => Sort::Size,
            }
        };
        Self { columns: problem.columns.iter().enumerate().map(sort).collect() }
    }

    fn sort(&self, term: &Term) -> Sort {
        use Unary::*;
        match &**term {
            Node::Number(_) | Node::Letter(_) => Sort::Number,
            Node::Column(index) => self.columns[*index],
            Node::Element(Element::Index | Element::Count(_)) => Sort::Tally,
            Node::Unary(Popcount | Bitlen | Ctz | Omega | Divisors, _) => Sort::Tally,
            Node::Unary(_, a) => self.sort(a).min(Sort::Size),
            Node::Binary(Binary::Mod, _, m) if m.as_number().is_some() => Sort::Small,
            Node::Binary(Binary::Xor, ..) | Node::Fold(Fold::Xor, _) => Sort::Bits,
            Node::Binary(_, a, b) => self.sort(a).max(self.sort(b)),
            Node::Fold(Fold::Len | Fold::Lead | Fold::Occurrences(_) | Fold::Windows(_), _) => {
                Sort::Tally
            }
            Node::Element(_) | Node::Leaf(_) | Node::Fold(..) => Sort::Size,
            _ => Sort::Small,
        }
    }

    /// The penalty of a whole term.
    pub(super) fn total(&self, term: &Term) -> u32 {
        let mut total = self.outermost(term);
        term.for_each_child(|child| total += self.total(child));
        total
    }

    /// The penalty of the term's outermost operation alone.
    pub(super) fn outermost(&self, term: &Term) -> u32 {
        match &**term {
            Node::Unary(op, a) => self.unary(*op, a),
            Node::Binary(op, a, b) => self.binary(*op, a, b) + indicators(a) + indicators(b),
            Node::Compare(_, a, b) if a.is_condition() => {
                let is_parity = |side: &Term| match &**side {
                    Node::Compare(_, x, _) => x.modulus() == Some(2),
                    _ => false,
                };
                if is_parity(a) && is_parity(b) { 0 } else { 7 }
            }
            Node::Compare(relation, a, b) => {
                let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
                let mixed = if b.as_number().is_some() { 0 } else { self.difference(a, b) };
                mixed + self.test(a, is_order) + self.test(b, is_order)
            }
            Node::Among(a, ..) => self.test(a, false),
            Node::Lookup(..) => 4,
            Node::Fold(fold, view) => folding(fold, view) + self.view(view),
            _ => 0,
        }
    }

    /// The penalty of comparing the term with something, by order or by equality.
    pub(super) fn test(&self, term: &Term, is_order: bool) -> u32 {
        match &**term {
            // Each of these hides a plainer comparison.
            Node::Binary(Binary::Div | Binary::ShiftRight, ..) => 5,
            Node::Binary(Binary::Mul, _, b) if b.as_number().is_none() => 3,
            Node::Binary(Binary::Sub, a, b) => {
                self.test(a, is_order).max(self.test(b, is_order)) * 2 / 5
            }
            _ if is_order && self.sort(term) == Sort::Bits => 6,
            _ => 0,
        }
    }

    /// The penalty of taking the term modulo a constant.
    pub(super) fn residue(&self, term: &Term) -> u32 {
        use Unary::*;
        let own = match &**term {
            Node::Unary(Triangle | Pronic | Pairs | Square, _) | Node::Fold(Fold::Gcd, _) => 5,
            Node::Binary(Binary::Div, _, by) if by.as_number() > Some(2) => 2,
            Node::Binary(Binary::Gcd | Binary::And | Binary::Or | Binary::Mul, ..) => 4,
            _ if matches!(self.sort(term), Sort::Small | Sort::Bits) => 4,
            _ => 0,
        };
        own + indicators(term)
    }

    fn unary(&self, op: Unary, operand: &Term) -> u32 {
        use Unary::*;
        let own = match op {
            Popcount | Bitlen | Ctz => 1,
            Square | Pronic | Triangle | Pairs | Isqrt | Omega | LowBit | Golden | OddPart => 3,
            TriangleRoot | Diagonal | PowerOfTwo | LeastPrime => 4,
            LeastFibonacci | Divisors | DigitSum => 6,
        };
        own + match self.sort(operand) {
            Sort::Small => 8,
            Sort::Tally if !matches!(op, PowerOfTwo | Triangle | Pairs) => 4,
            _ => 0,
        }
    }

    fn difference(&self, a: &Term, b: &Term) -> u32 {
        match (self.sort(a).min(self.sort(b)), self.sort(a).max(self.sort(b))) {
            (Sort::Small, Sort::Tally) => 6,
            (Sort::Small, Sort::Param | Sort::Size) => 2,
            (Sort::Small | Sort::Param | Sort::Tally, Sort::Bits) => 3,
            _ => 0,
        }
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> u32 {
        let (left, right) = (self.sort(a), self.sort(b));
        let (low, high) = (left.min(right), left.max(right));
        let is_mixed =
            low != high && low != Sort::Number && (low, high) != (Sort::Size, Sort::Bits);
        let mixed = if is_mixed || low == Sort::Small { 6 } else { 0 };
        match (op, right) {
            // A large modulus that is not needed would make a wrong claim about larger rows.
            (Binary::Mod, Sort::Number) => {
                self.residue(a) + 2 * u32::from(b.as_number() > Some(64))
            }
            (Binary::Div, Sort::Number) => 2 * u32::from(left == Sort::Small),
            (Binary::Mul, _) if low == Sort::Number => 0,
            (Binary::Add | Binary::Sub, _) => {
                self.difference(a, b) + 2 * u32::from(high == Sort::Bits)
            }
            (Binary::Mod | Binary::Div, Sort::Param) => match left {
                Sort::Size => 0,
                Sort::Small | Sort::Bits => 8,
                _ => 3,
            },
            (Binary::Div, _) if matches!(**b, Node::Fold(Fold::Gcd, _)) => 0,
            (Binary::Mod | Binary::Div, Sort::Size) => 3,
            (Binary::Mod | Binary::Div, _) => 7,
            (Binary::Mul | Binary::ShiftRight, _) => 3 + 4 * u32::from(low == Sort::Small),
            (Binary::Gcd, _) => 4 + mixed,
            (Binary::And | Binary::Or, _) => 1 + mixed,
            (Binary::Min | Binary::Max, _) if low == Sort::Number => 4,
            (Binary::Min | Binary::Max | Binary::Distance, _) => {
                mixed + self.test(a, true) + self.test(b, true)
            }
            (Binary::Xor, _) => mixed,
        }
    }

    fn view(&self, view: &View) -> u32 {
        match &**view {
            Source::Column(_) | Source::Tuple(_) => 0,
            Source::Parts(_, term) => 3 + self.total(term),
            Source::Shaped(shape, from) => {
                let stacked = match &**from {
                    Source::Column(_) => 0,
                    Source::Tuple(_) => {
                        if *shape == Shape::Sorted {
                            1
                        } else {
                            8
                        }
                    }
                    Source::Select { value, .. } if value.modulus().is_some() => 5,
                    Source::Parts(..) if *shape != Shape::Counts => 5,
                    _ => 1,
                };
                stacked
                    + self.view(from)
                    + u32::from(matches!(shape, Shape::Unpaired | Shape::PlaceSums(_)))
            }
            Source::Select { from, value, filter } => {
                let terms = || filter.iter().chain([value]);
                let is_derived = !matches!(
                    &**from,
                    Source::Column(_) | Source::Shaped(Shape::Sorted | Shape::Reversed, _)
                );
                let indexed = if is_derived && terms().any(Term::needs_index) { 4 } else { 0 };
                let counted =
                    if filter.is_some() && matches!(**from, Source::Tuple(_)) { 4 } else { 0 };
                indexed
                    + counted
                    + self.view(from)
                    + terms().map(|term| self.total(term)).sum::<u32>()
            }
        }
    }
}

/// Arithmetic on a truth value.
fn indicators(operand: &Term) -> u32 {
    if matches!(**operand, Node::If(..)) { 5 } else { 0 }
}

fn folding(fold: &Fold, view: &View) -> u32 {
    let own = match fold {
        Fold::Gcd if !matches!(**view, Source::Column(_) | Source::Tuple(_)) => 7,
        Fold::Gcd | Fold::Or | Fold::Mex(_) => 2,
        Fold::Middle => 5,
        Fold::Lead => 1,
        Fold::AboveIndex => 2,
        _ => 0,
    };
    let is_extreme = matches!(fold, Fold::Min | Fold::Max | Fold::MaxOrZero);
    let is_place = matches!(fold, Fold::At(_) | Fold::FromEnd(_));
    let is_equation = |test: &Term| matches!(**test, Node::Compare(Relation::Equal, ..));
    let is_parity = |node: &Node| node.modulus() == Some(2);
    own + match &**view {
        Source::Shaped(Shape::Unpaired, _) if *fold != Fold::Len => 3,
        Source::Shaped(Shape::PlaceSums(_) | Shape::PlaceKinds(_), _) => 4,
        Source::Select { from, .. }
            if *fold == Fold::Lead && matches!(**from, Source::Shaped(Shape::PlaceSums(_), _)) =>
        {
            6
        }
        Source::Select { from, .. }
            if *fold == Fold::Len && matches!(**from, Source::Shaped(Shape::Alternate(_), _)) =>
        {
            2
        }
        Source::Shaped(Shape::Alternate(_), _) if is_extreme || is_place => 4,
        Source::Select { filter: Some(_), .. } if is_extreme || is_place => 3,
        Source::Select { filter: Some(test), .. } if !is_equation(test) => 1,
        Source::Select { value, .. } if *fold != Fold::Sum && value.contains(&is_parity) => 4,
        Source::Tuple(_) if matches!(fold, Fold::Mex(_) | Fold::IsPalindrome) => 6,
        _ => 0,
    }
}
