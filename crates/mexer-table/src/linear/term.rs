//! Reads expressions as piecewise linear functions, and conditions as unions of polyhedra.

use mexer_lang::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Slot, Type, Value};

use super::{Linear, Polyhedron, WIDTH};

const MOST_CASES: usize = 256;
const MOST_NODES: usize = 200;

/// A union of polyhedra.
pub(crate) type Union = Vec<Polyhedron>;

fn both(a: &Union, b: &Union) -> Option<Union> {
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| a.and(b)));
    match a.len() * b.len() {
        0..=1 => Some(pairs.collect()),
        2..=MOST_CASES => Some(pairs.filter(|case| !case.is_empty()).collect()),
        _ => None,
    }
}

fn either(a: Union, b: Union) -> Option<Union> {
    (a.len() + b.len() <= MOST_CASES).then(|| [a, b].concat())
}

/// A piecewise linear function.
#[derive(Clone, Debug)]
enum Term {
    /// A form over a positive divisor, rounded down.
    Floor(Linear, i64),
    Min(Box<[Term; 2]>),
    Max(Box<[Term; 2]>),
    /// The first term within the first union, and the second within its complement.
    Cases([Union; 2], Box<[Term; 2]>),
}

impl Term {
    fn leaves(&self) -> usize {
        match self {
            Self::Floor(..) => 1,
            Self::Min(pair) | Self::Max(pair) | Self::Cases(_, pair) => {
                pair[0].leaves() + pair[1].leaves()
            }
        }
    }

    fn as_constant(&self) -> Option<i64> {
        if let Self::Floor(form, 1) = self { form.as_constant() } else { None }
    }

    /// Applies a monotone function, given by its action on each leaf.
    fn map(&self, rising: bool, f: &dyn Fn(&Linear, i64) -> Option<Self>) -> Option<Self> {
        let each =
            |pair: &[Self; 2]| Some(Box::new([pair[0].map(rising, f)?, pair[1].map(rising, f)?]));
        match (self, rising) {
            (Self::Floor(form, divisor), _) => f(form, *divisor),
            (Self::Min(pair), true) | (Self::Max(pair), false) => each(pair).map(Self::Min),
            (Self::Max(pair), true) | (Self::Min(pair), false) => each(pair).map(Self::Max),
            (Self::Cases(unions, pair), _) => Some(Self::Cases(unions.clone(), each(pair)?)),
        }
    }

    fn times(&self, factor: i64) -> Option<Self> {
        self.map(factor >= 0, &|form, divisor| match (divisor, factor) {
            (1, _) | (_, 1) => Some(Self::Floor(form.times(factor)?, divisor)),
            (_, -1) => Some(Self::Floor(form.negated().shifted(divisor - 1), divisor)),
            _ => None,
        })
    }

    fn over(&self, by: i64) -> Option<Self> {
        self.map(true, &|form, divisor| {
            let divisor = divisor.checked_mul(by).filter(|d| (1..1 << 16).contains(d))?;
            Some(
                form.divided(divisor)
                    .map_or(Self::Floor(*form, divisor), |form| Self::Floor(form, 1)),
            )
        })
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        (self.leaves() * other.leaves() <= MOST_CASES).then_some(())?;
        self.map(true, &|a, a_divisor| {
            other.map(true, &|b, b_divisor| match (a_divisor, b_divisor) {
                (_, 1) => Some(Self::Floor(a.add_times(a_divisor, b)?, a_divisor)),
                (1, _) => Some(Self::Floor(b.add_times(b_divisor, a)?, b_divisor)),
                _ => None,
            })
        })
    }

    fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.times(-1)?)
    }

    /// Where the term is `least` or more.
    fn at_least(&self, least: i64) -> Option<Union> {
        match self {
            Self::Floor(form, divisor) => {
                Some(vec![Polyhedron::from_iter([form.shifted(-least * divisor)])])
            }
            Self::Min(pair) => both(&pair[0].at_least(least)?, &pair[1].at_least(least)?),
            Self::Max(pair) => either(pair[0].at_least(least)?, pair[1].at_least(least)?),
            Self::Cases([yes, no], pair) => {
                either(both(yes, &pair[0].at_least(least)?)?, both(no, &pair[1].at_least(least)?)?)
            }
        }
    }

    /// Polyhedra that cover `within`, each with the form that the term equals there.
    fn cases(&self, within: &Polyhedron) -> Option<Vec<(Polyhedron, Linear)>> {
        let mut all = Vec::new();
        match self {
            Self::Floor(form, divisor) => {
                all.push((*divisor == 1).then(|| (within.clone(), *form))?)
            }
            Self::Cases(unions, pair) => {
                for (union, term) in unions.iter().zip(&**pair) {
                    for case in both(union, &vec![within.clone()])? {
                        all.extend(term.cases(&case)?);
                    }
                }
            }
            Self::Min(pair) | Self::Max(pair) => {
                for (case, a) in pair[0].cases(within)? {
                    for (case, b) in pair[1].cases(&case)? {
                        let (low, high) = if let Self::Min(_) = self { (a, b) } else { (b, a) };
                        all.extend(pick(case, high.minus(&low)?, a, b));
                    }
                }
            }
        }
        (all.len() <= MOST_CASES).then_some(all)
    }
}

/// `a` where `lead >= 0` and `b` where `lead <= 0`, for forms that agree where `lead` is 0.
fn pick(within: Polyhedron, lead: Linear, a: Linear, b: Linear) -> Vec<(Polyhedron, Linear)> {
    if within.implies(&lead) {
        vec![(within, a)]
    } else if within.implies(&lead.negated()) {
        vec![(within, b)]
    } else {
        vec![(within.clone().with([lead]), a), (within.with([lead.negated().shifted(-1)]), b)]
    }
}

/// Reads expressions that cannot fail; any other gives `None`. The variables of the rules come
/// first, then the `for` variables, then the quotients that `%` brings in.
pub(crate) struct Reading {
    globals: usize,
    /// How many variables are in use.
    pub(crate) variables: usize,
    /// How many may be.
    pub(crate) room: usize,
}

impl Reading {
    /// A reading that brings in no quotients, unless given more room.
    pub(crate) fn new(globals: usize, locals: usize) -> Option<Self> {
        let variables = globals + locals;
        (variables < WIDTH).then_some(Self { globals, variables, room: variables })
    }

    pub(crate) fn cases(
        &mut self,
        expr: &Expr,
        within: &Polyhedron,
    ) -> Option<Vec<(Polyhedron, Linear)>> {
        is_short(expr).then(|| self.term(expr))??.cases(within)
    }

    pub(crate) fn linear(&mut self, expr: &Expr) -> Option<Linear> {
        match is_short(expr).then(|| self.term(expr))?? {
            Term::Floor(form, 1) => Some(form),
            _ => None,
        }
    }

    /// The part of `within` where `condition` holds.
    pub(crate) fn restrict(&mut self, within: &Union, condition: &Expr) -> Option<Union> {
        both(within, &is_short(condition).then(|| self.condition(condition, true))??)
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let exact = |form| Some(Term::Floor(form, 1));
        (expr.ty == Type::Int).then_some(())?;
        match &expr.kind {
            ExprKind::Const(value) => exact(Linear::number(value.as_i64()?)?),
            ExprKind::Var(_, Slot::Global(index)) => exact(Linear::variable(*index)),
            ExprKind::Var(_, Slot::Local(index)) => exact(Linear::variable(self.globals + index)),
            ExprKind::Neg(a) => self.term(a)?.times(-1),
            ExprKind::Arith(op, a, b) => arithmetic(*op, &self.term(a)?, &self.term(b)?),
            ExprKind::Builtin(Builtin::Abs, args) => {
                let term = self.term(args.first()?)?;
                Some(Term::Max(Box::new([term.times(-1)?, term])))
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), args) => {
                let join = if *builtin == Builtin::Min { Term::Min } else { Term::Max };
                let terms = args.iter().map(|arg| self.term(arg));
                terms.reduce(|a, b| Some(join(Box::new([a?, b?]))))?
            }
            ExprKind::If(test, a, b) => {
                let unions = [self.condition(test, true)?, self.condition(test, false)?];
                Some(Term::Cases(unions, Box::new([self.term(a)?, self.term(b)?])))
            }
            _ => None,
        }
    }

    /// Where `expr` has the value `truth`.
    fn condition(&mut self, expr: &Expr, truth: bool) -> Option<Union> {
        let join = |all: bool, a: Union, b: Union| if all { both(&a, &b) } else { either(a, b) };
        match &expr.kind {
            ExprKind::Const(Value::Bool(value)) => Some(constant(*value == truth)),
            ExprKind::Not(a) => self.condition(a, !truth),
            ExprKind::And(a, b) => {
                join(truth, self.condition(a, truth)?, self.condition(b, truth)?)
            }
            ExprKind::Or(a, b) => {
                join(!truth, self.condition(a, truth)?, self.condition(b, truth)?)
            }
            ExprKind::If(test, a, b) => either(
                both(&self.condition(test, true)?, &self.condition(a, truth)?)?,
                both(&self.condition(test, false)?, &self.condition(b, truth)?)?,
            ),
            ExprKind::Compare(first, links) => {
                let (mut left, mut all) = (&**first, constant(truth));
                for (op, right) in links {
                    let op = if truth { *op } else { op.negated() };
                    all = join(truth, all, self.comparison(left, op, right)?)?;
                    left = right;
                }
                Some(all)
            }
            _ => None,
        }
    }

    fn comparison(&mut self, left: &Expr, op: CompareOp, right: &Expr) -> Option<Union> {
        if let CompareOp::In | CompareOp::NotIn = op {
            let items = crate::inspect::elements(right).filter(|items| items.len() <= 16)?;
            return items.iter().try_fold(constant(op == CompareOp::NotIn), |all, item| match op {
                CompareOp::In => either(all, self.comparison(left, CompareOp::Eq, item)?),
                _ => both(&all, &self.comparison(left, CompareOp::Ne, item)?),
            });
        }
        let (left, left_holds) = self.operand(left)?;
        let (right, right_holds) = self.operand(right)?;
        let (above, below) = (left.minus(&right)?, right.minus(&left)?);
        let union = match op {
            CompareOp::Ge => above.at_least(0),
            CompareOp::Gt => above.at_least(1),
            CompareOp::Le => below.at_least(0),
            CompareOp::Lt => below.at_least(1),
            CompareOp::Eq => both(&above.at_least(0)?, &below.at_least(0)?),
            _ => either(above.at_least(1)?, below.at_least(1)?),
        };
        both(&union?, &vec![left_holds.and(&right_holds)])
    }

    /// A side of a comparison. A remainder is read as `a - m * q`, with the bounds that fix `q`.
    fn operand(&mut self, expr: &Expr) -> Option<(Term, Polyhedron)> {
        let ExprKind::Arith(ArithOp::Mod, a, modulus) = &expr.kind else {
            return Some((self.term(expr)?, Polyhedron::default()));
        };
        let modulus = self.term(modulus)?.as_constant().filter(|&m| m > 0)?;
        let dividend = self.linear(a).filter(|_| self.variables < self.room)?;
        let rest = dividend.add_times(-modulus, &Linear::variable(self.variables))?;
        self.variables += 1;
        Some((
            Term::Floor(rest, 1),
            [rest, rest.negated().shifted(modulus - 1)].into_iter().collect(),
        ))
    }
}

fn is_short(expr: &Expr) -> bool {
    expr.walk().nth(MOST_NODES).is_none()
}

fn constant(truth: bool) -> Union {
    vec![Polyhedron::default(); usize::from(truth)]
}

fn arithmetic(op: ArithOp, a: &Term, b: &Term) -> Option<Term> {
    let power = || b.as_constant().filter(|bits| (0..16).contains(bits)).map(|bits| 1 << bits);
    match op {
        ArithOp::Add => a.plus(b),
        ArithOp::Sub => a.minus(b),
        ArithOp::Mul => b.as_constant().map_or_else(|| b.times(a.as_constant()?), |b| a.times(b)),
        ArithOp::Div => a.over(b.as_constant()?),
        ArithOp::Shl => a.times(power()?),
        ArithOp::Shr => a.over(power()?),
        _ => None,
    }
}
