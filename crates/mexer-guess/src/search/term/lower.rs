//! Terms as expressions of the rule language.

use mexer_lang::{ArithOp, Builtin, Clause, CompareOp, Error, Expr, Helper, Type, Value};

use super::{Binary, Element, Fold, Node, Parts, Relation, Shape, Source, Term, Unary, View};
use crate::fragment::{Fragment, as_variable, choice, for_below, for_each};
use crate::fragment::{library_call, negated, shifted};
use crate::search::problem::Problem;

type Lowered = Result<Expr, Error>;

/// The term with the helpers that it calls. `None` if one of them does not take its arguments.
pub(in crate::search) fn lower(term: &Term, problem: &Problem) -> Option<Fragment> {
    let mut lowering = Lowering { problem, helpers: problem.helpers.clone(), loops: Vec::new() };
    Some(Fragment { expr: lowering.term(term).ok()?, helpers: lowering.helpers })
}

fn text(letters: &[char]) -> Expr {
    Expr::constant(Value::Text(letters.iter().copied().collect()))
}

fn of(builtin: Builtin, argument: Expr) -> Expr {
    builtin.call([argument])
}

fn len(list: &Expr) -> Expr {
    of(Builtin::Len, list.clone())
}

/// A comprehension that is being built.
struct Loop {
    list: Expr,
    /// The bound name: an index if `by_index`, else an element.
    name: String,
    by_index: bool,
}

struct Lowering<'a> {
    problem: &'a Problem,
    helpers: Vec<Helper>,
    loops: Vec<Loop>,
}

impl Lowering<'_> {
    /// The first of `names` that is free, or else the first with a number after it. The caller's
    /// expressions may have named variables, which a comprehension must not bind.
    fn fresh(&self, names: &[&str]) -> String {
        let columns = self.problem.columns.iter().map(|column| &column.expr);
        let given = columns.chain(self.problem.leaves.iter().map(|leaf| &leaf.expr));
        let variables = given.flat_map(Expr::walk).filter_map(|node| Some(as_variable(node)?.0));
        let taken: Vec<&str> = variables.chain(self.loops.iter().map(|at| &*at.name)).collect();
        let numbered = (2..).map(|number| format!("{}{number}", names[0]));
        let mut choices = names.iter().map(|&name| name.to_owned()).chain(numbered);
        choices.find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
    }

    fn call(&mut self, helper: &str, arguments: Vec<Expr>) -> Lowered {
        library_call(helper, arguments, &mut self.helpers)
    }

    fn column(&self, index: usize) -> Expr {
        self.problem.columns[index].expr.clone()
    }

    fn term(&mut self, term: &Term) -> Lowered {
        Ok(match &**term {
            Node::Number(number) => (*number).into(),
            Node::Letter(letter) => text(&[*letter]),
            Node::Truth(truth) => (*truth).into(),
            Node::Column(index) => self.column(*index),
            Node::Leaf(index) => self.problem.leaves[*index].expr.clone(),
            Node::Element(element) => self.element(*element)?,
            Node::Unary(op, a) => self.unary(*op, a)?,
            Node::Binary(op, a, b) => self.binary(*op, a, b)?,
            Node::Compare(relation, a, b) => self.comparison(*relation, a, b)?,
            Node::Among(a, numbers, is) => {
                let op = if *is { CompareOp::In } else { CompareOp::NotIn };
                self.term(a)?.compare(op, Expr::list(numbers.iter().copied()))
            }
            Node::Lookup(table, a) => Expr::list(table.iter().copied()).index(self.term(a)?),
            Node::If(test, yes, no) => choice(self.term(test)?, self.term(yes)?, self.term(no)?),
            Node::Not(a) => negated(self.term(a)?),
            Node::Fold(fold, view) => self.fold(fold, view)?,
        })
    }

    fn element(&self, element: Element) -> Lowered {
        let Loop { list, name, by_index } =
            self.loops.last().ok_or_else(|| Error::new("an element outside a list"))?;
        let index = Expr::named(name, Type::Int);
        Ok(match element {
            Element::Value if *by_index => list.clone().index(index),
            Element::Value => Expr::named(name, list.ty.element().unwrap_or(Type::Int)),
            Element::Index => index,
            Element::Mirror => list.clone().index(len(list) - 1 - index),
            Element::Count(offset) => {
                Builtin::Count.call([list.clone(), shifted(self.element(Element::Value)?, offset)])
            }
            Element::Beside(column) => self.column(column).index(index),
        })
    }

    fn unary(&mut self, op: Unary, operand: &Term) -> Lowered {
        use Builtin::{Bitlen, Ctz, Divisors, Factors, Isqrt, Popcount};
        let x = self.term(operand)?;
        let times = |factor: i64| Expr::from(factor) * &x;
        let power_of_two = |exponent| Expr::from(2).arith(ArithOp::Pow, exponent);
        let is_short = x.walk().count() <= 3 && !matches!(**operand, Node::Binary(..));
        Ok(match op {
            Unary::Popcount => of(Popcount, x),
            Unary::Bitlen => of(Bitlen, x),
            Unary::Ctz => of(Ctz, x),
            Unary::LowBit => power_of_two(of(Ctz, x)),
            Unary::OddPart => x.clone() >> of(Ctz, x),
            Unary::PowerOfTwo => power_of_two(x),
            Unary::Square if is_short => &x * &x,
            Unary::Square => x.arith(ArithOp::Pow, 2),
            Unary::Pronic => &x * (&x + 1),
            Unary::Triangle => &x * (&x + 1) / 2,
            Unary::Pairs => &x * (&x - 1) / 2,
            Unary::Isqrt => of(Isqrt, x),
            Unary::TriangleRoot => (of(Isqrt, times(8) + 1) - 1) / 2,
            Unary::Golden => self.call("floor_phi", vec![x])?,
            Unary::Diagonal => of(Isqrt, times(2) * &x),
            Unary::LeastFibonacci => self.call("least_fibonacci_term", vec![x])?,
            Unary::Omega => len(&of(Factors, x)),
            Unary::LeastPrime => of(Factors, x).index(0),
            Unary::Divisors => len(&of(Divisors, x)),
            Unary::DigitSum => self.call("digit_sum", vec![x])?,
        })
    }

    /// The operands of a chain such as `a ^ b ^ c`.
    fn chain(&mut self, op: Binary, terms: [&Term; 2]) -> Result<Vec<Expr>, Error> {
        let mut operands = Vec::new();
        for term in terms {
            match &**term {
                Node::Binary(inner, a, b) if *inner == op => {
                    operands.extend(self.chain(op, [a, b])?)
                }
                _ => operands.push(self.term(term)?),
            }
        }
        Ok(operands)
    }

    fn binary(&mut self, op: Binary, a: &Term, b: &Term) -> Lowered {
        let arith = match op {
            Binary::Add => ArithOp::Add,
            Binary::Sub => ArithOp::Sub,
            Binary::Mul => ArithOp::Mul,
            Binary::Div => ArithOp::Div,
            Binary::Mod => ArithOp::Mod,
            Binary::ShiftRight => ArithOp::Shr,
            Binary::Xor => ArithOp::Xor,
            Binary::And => ArithOp::And,
            Binary::Or => ArithOp::Or,
            Binary::Min => return Ok(Builtin::Min.call(self.chain(op, [a, b])?)),
            Binary::Max => return Ok(Builtin::Max.call(self.chain(op, [a, b])?)),
            Binary::Gcd => return Ok(Builtin::Gcd.call(self.chain(op, [a, b])?)),
            Binary::Distance if b.as_number() == Some(0) => {
                return Ok(of(Builtin::Abs, self.term(a)?));
            }
            Binary::Distance => return Ok(of(Builtin::Abs, self.binary(Binary::Sub, a, b)?)),
        };
        let mut operands = match op {
            Binary::Add | Binary::Xor | Binary::And | Binary::Or => self.chain(op, [a, b])?,
            _ => vec![self.term(a)?, self.term(b)?],
        };
        let first = operands.remove(0);
        Ok(operands.into_iter().fold(first, |left, right| left.arith(arith, right)))
    }

    fn comparison(&mut self, relation: Relation, a: &Term, b: &Term) -> Lowered {
        let is_equation = matches!(relation, Relation::Equal | Relation::Unequal);
        if let (Node::Unary(Unary::Omega, x), Some(1), true) = (&**a, b.as_number(), is_equation) {
            let test = of(Builtin::IsPrime, self.term(x)?);
            return Ok(if relation == Relation::Equal { test } else { !test });
        }
        Ok(self.term(a)?.compare(relation.op(), self.term(b)?))
    }

    fn fold(&mut self, fold: &Fold, view: &View) -> Lowered {
        if let Some((from, sought)) = sought_value(fold, view) {
            let (list, sought) = (self.view(from)?, self.term(sought)?);
            return Ok(match fold {
                Fold::Len => Builtin::Count.call([list, sought]),
                Fold::Any => sought.compare(CompareOp::In, list),
                _ => sought.compare(CompareOp::NotIn, list),
            });
        }
        // The side of the Durfee square has a name, and formulas tend to use it several times.
        if let (Fold::AboveIndex, Source::Shaped(Shape::Reversed, ascending)) = (fold, &**view)
            && let Source::Shaped(Shape::Sorted, from) = &**ascending
        {
            let list = self.view(from)?;
            return self.call("largest_square", vec![list]);
        }
        let list = self.view(view)?;
        let length = len(&list);
        Ok(match fold {
            Fold::Len => length,
            Fold::Sum => of(Builtin::Sum, list),
            Fold::Xor => of(Builtin::Xor, list),
            Fold::Or => self.call("bitwise_or", vec![list])?,
            Fold::Gcd => of(Builtin::GcdOf, list),
            Fold::Min => of(Builtin::MinOf, list),
            Fold::Max => of(Builtin::MaxOf, list),
            Fold::MaxOrZero => of(Builtin::MaxOf, list + Expr::list([0])),
            Fold::Mex(0) => self.call("mex", vec![list])?,
            Fold::Mex(from) => self.call("mex", vec![Expr::list(0..*from) + list])?,
            Fold::At(index) => list.index(*index),
            Fold::FromEnd(0) => of(Builtin::Last, list),
            Fold::FromEnd(index) => list.index(length - (index + 1)),
            Fold::Middle => list.index(length / 2),
            Fold::AboveIndex => self.call("count_above_index", vec![list])?,
            Fold::Lead => self.call("leading", vec![list])?,
            Fold::Occurrences(word) => Builtin::Count.call([list, text(word)]),
            Fold::Windows(word) => self.call("count_overlapping", vec![list, text(word)])?,
            Fold::IsPalindrome => list.clone().equals(of(Builtin::Reversed, list)),
            Fold::IsColumn(column) => list.equals(self.column(*column)),
            Fold::Any => of(Builtin::Any, list),
            Fold::All => of(Builtin::All, list),
        })
    }

    fn view(&mut self, view: &View) -> Lowered {
        match &**view {
            Source::Column(index) => Ok(self.column(*index)),
            Source::Tuple(columns) => Ok(Expr::list(columns.iter().map(|&at| self.column(at)))),
            Source::Parts(Parts::Factors, term) => Ok(of(Builtin::Factors, self.term(term)?)),
            Source::Parts(Parts::Digits(base), term) => {
                let number = self.term(term)?;
                self.call("digits", vec![number, (*base).into()])
            }
            Source::Shaped(shape, from) => self.shaped(*shape, from),
            Source::Select { from, value, filter } => self.select(from, value, filter.as_ref()),
        }
    }

    fn shaped(&mut self, shape: Shape, from: &View) -> Lowered {
        let list = self.view(from)?;
        let length = len(&list);
        match shape {
            Shape::Sorted => Ok(of(Builtin::Sorted, list)),
            Shape::Reversed => Ok(of(Builtin::Reversed, list)),
            Shape::Distinct => Ok(of(Builtin::Distinct, list)),
            Shape::FirstHalf => Ok(list.slice(None, Some(length / 2))),
            Shape::SecondHalf => Ok(list.slice(Some(length / 2), None)),
            Shape::WithoutFirst => Ok(list.slice(Some(1.into()), None)),
            Shape::WithoutLast => Ok(list.slice(None, Some(length - 1))),
            Shape::Counts => self.call("counts", vec![list]),
            Shape::Unpaired => self.call("unpaired", vec![list]),
            Shape::Gaps => self.call("gaps", vec![list]),
            Shape::Rises => self.call("gaps", vec![Expr::list([0]) + list]),
            Shape::Runs => self.call("run_lengths", vec![list]),
            Shape::Stretches => self.call("true_run_lengths", vec![list]),
            Shape::Alternate(0) => self.call("even_places", vec![list]),
            Shape::Alternate(_) => self.call("odd_places", vec![list]),
            Shape::Numerals => self.call("digit_values", vec![list]),
            Shape::PlaceSums(2) => self.call("bit_counts", vec![list]),
            Shape::PlaceSums(base) => self.call("place_sums", vec![list, base.into()]),
            Shape::PlaceKinds(base) => {
                self.call("nonzero_digits_by_place", vec![list, base.into()])
            }
        }
    }

    fn select(&mut self, from: &View, value: &Term, filter: Option<&Term>) -> Lowered {
        let list = self.view(from)?;
        let by_index = filter.into_iter().chain([value]).any(Term::needs_index);
        let name = self.fresh(if by_index { &["i", "j", "p"] } else { &["v", "u", "w", "e"] });
        let mut clauses = vec![if by_index {
            for_below(&name, len(&list))
        } else {
            for_each(&name, list.clone())
        }];
        self.loops.push(Loop { list, name, by_index });
        let value = self.term(value)?;
        if let Some(filter) = filter {
            clauses.push(Clause::If(self.term(filter)?));
        }
        self.loops.pop();
        Ok(Expr::comprehension(value, clauses))
    }
}

/// The list `a` and the value `x`, where a fold amounts to `count(a, x)`, `x in a` or `x not in a`.
fn sought_value<'v>(fold: &Fold, view: &'v View) -> Option<(&'v View, &'v Term)> {
    let Source::Select { from, value, filter } = &**view else { return None };
    let (test, wanted) = match (fold, filter) {
        (Fold::Len, Some(filter)) => (filter, Relation::Equal),
        (Fold::Any, None) => (value, Relation::Equal),
        (Fold::All, None) => (value, Relation::Unequal),
        _ => return None,
    };
    let Node::Compare(relation, element, sought) = &**test else { return None };
    (*relation == wanted && **element == Node::Element(Element::Value) && !sought.is_open())
        .then_some((from, sought))
}
