//! Exact rewriting of integer expressions: collecting like terms.
//!
//! A rewritten expression has the value of the original wherever that has one. Expressions that
//! bind variables must not be given to it.

use mexer_lang::{ArithOp, Builtin, Expr, ExprKind, Int, Type, Value};

/// A constant plus multiples of distinct terms, none of which is itself a sum.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    /// No coefficient is 0.
    pub terms: Vec<(Int, Expr)>,
    pub constant: Int,
}

impl Sum {
    fn of_constant(constant: Int) -> Self {
        Self { terms: Vec::new(), constant }
    }

    /// Collects the terms of an integer expression.
    pub fn of(expr: &Expr) -> Self {
        match &expr.kind {
            ExprKind::Const(Value::Int(n)) => Self::of_constant(n.clone()),
            ExprKind::Neg(a) => Self::of(a).times(&Int::from(-1)),
            ExprKind::Arith(op, a, b) => Self::combine(*op, Self::of(a), Self::of(b)),
            ExprKind::Builtin(Builtin::Abs, args) => match Self::of(&args[0]) {
                Self { terms, constant } if terms.is_empty() => Self::of_constant(constant.abs()),
                inner => Self::term(Builtin::Abs.call([inner.expr()])),
            },
            _ => Self::term(with_children(expr, simplify)),
        }
    }

    fn term(expr: Expr) -> Self {
        Self { terms: vec![(1.into(), expr)], constant: Int::ZERO }
    }

    fn combine(op: ArithOp, a: Self, b: Self) -> Self {
        let exact = match (op, a.as_constant(), b.as_constant()) {
            (ArithOp::Add, ..) => return a.plus(b),
            (ArithOp::Sub, ..) => return a.minus(b),
            (ArithOp::Mul, Some(factor), _) => Some(b.times(factor)),
            (ArithOp::Mul, _, Some(factor)) => Some(a.times(factor)),
            (ArithOp::Div, _, Some(divisor)) => a.quotient(divisor),
            (ArithOp::Mod, _, Some(divisor)) => {
                a.quotient(divisor).map(|q| a.clone().minus(q.times(divisor)))
            }
            _ => None,
        };
        exact.unwrap_or_else(|| Self::term(a.expr().arith(op, b.expr())))
    }

    /// The quotient, rounded down, if every coefficient is a multiple of `divisor`.
    fn quotient(&self, divisor: &Int) -> Option<Self> {
        let divide = |(coefficient, term): &(Int, Expr)| {
            coefficient.mod_floor(divisor).filter(Int::is_zero)?;
            Some((coefficient.div_floor(divisor)?, term.clone()))
        };
        let terms = self.terms.iter().map(divide).collect::<Option<_>>()?;
        Some(Self { terms, constant: self.constant.div_floor(divisor)? })
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Int::is_zero)
    }

    pub fn times(&self, factor: &Int) -> Self {
        let terms = self.terms.iter().filter(|_| !factor.is_zero());
        let terms = terms.map(|(coefficient, term)| (coefficient * factor, term.clone())).collect();
        Self { terms, constant: &self.constant * factor }
    }

    pub fn plus(mut self, other: Self) -> Self {
        for (coefficient, term) in other.terms {
            match self.terms.iter_mut().find(|own| own.1 == term) {
                Some(own) => own.0 = &own.0 + &coefficient,
                None => self.terms.push((coefficient, term)),
            }
        }
        self.terms.retain(|(coefficient, _)| !coefficient.is_zero());
        Self { constant: &self.constant + &other.constant, ..self }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.times(&Int::from(-1)))
    }

    /// Its multiples of plain variables.
    pub fn linear_part(&self) -> Self {
        let terms = self.terms.iter().filter(|(_, term)| matches!(term.kind, ExprKind::Var(..)));
        Self { terms: terms.cloned().collect(), constant: Int::ZERO }
    }

    /// It as people write it, with something positive first where there is any.
    pub fn expr(&self) -> Expr {
        let terms = self.terms.iter().map(|(coefficient, term)| (coefficient, Some(term)));
        let mut items: Vec<_> =
            terms.chain((!self.constant.is_zero()).then_some((&self.constant, None))).collect();
        if let Some(positive) = items.iter().position(|(coefficient, _)| !coefficient.is_negative())
        {
            items[..=positive].rotate_right(1);
        }
        let product = |coefficient: Int, term: Option<&Expr>| match (coefficient.to_i64(), term) {
            (_, None) => Expr::from(coefficient),
            (Some(1), Some(term)) => term.clone(),
            (Some(-1), Some(term)) => -term.clone(),
            (_, Some(term)) => Expr::from(coefficient) * term,
        };
        let Some((&(coefficient, term), rest)) = items.split_first() else { return 0.into() };
        rest.iter().fold(product(coefficient.clone(), term), |sum, &(coefficient, term)| {
            let op = if coefficient.is_negative() { ArithOp::Sub } else { ArithOp::Add };
            sum.arith(op, product(coefficient.abs(), term))
        })
    }
}

fn with_children(expr: &Expr, change: impl Fn(&Expr) -> Expr) -> Expr {
    let mut changed = Expr::new(expr.kind.clone(), expr.ty.clone());
    changed.children_mut().into_iter().for_each(|child| *child = change(child));
    changed
}

/// The expression with like terms collected throughout.
pub(super) fn simplify(expr: &Expr) -> Expr {
    if expr.ty == Type::Int { Sum::of(expr).expr() } else { with_children(expr, simplify) }
}

/// The linear combinations of variables that an expression reads, up to their sign: `x - y` for
/// `abs(y - x) <= 1`.
pub(super) fn quantities(expr: &Expr) -> Vec<Expr> {
    fn collect(expr: &Expr, found: &mut Vec<Sum>) {
        let sum = match &expr.kind {
            ExprKind::Compare(a, links) if links.len() == 1 && links[0].1.ty == Type::Int => {
                Sum::of(a).minus(Sum::of(&links[0].1))
            }
            _ if expr.ty == Type::Int => Sum::of(expr),
            _ => return expr.children().into_iter().for_each(|child| collect(child, found)),
        };
        let linear = sum.linear_part();
        let same = |old: &Sum| {
            old.clone().minus(linear.clone()).is_zero()
                || old.clone().plus(linear.clone()).is_zero()
        };
        if !linear.is_zero() && !found.iter().any(same) {
            let is_negated = linear.terms.iter().all(|(coefficient, _)| coefficient.is_negative());
            found.push(linear.times(&Int::from(if is_negated { -1 } else { 1 })));
        }
        sum.terms
            .iter()
            .flat_map(|(_, term)| term.children())
            .for_each(|child| collect(child, found));
    }
    let mut found = Vec::new();
    collect(expr, &mut found);
    found.iter().map(Sum::expr).collect()
}

/// The operands of its outermost xors, or itself.
pub(super) fn xor_operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Arith(ArithOp::Xor, a, b) => [xor_operands(a), xor_operands(b)].concat(),
        _ => vec![expr],
    }
}

#[cfg(test)]
mod tests {
    use mexer_lang::{Budget, Evaluator, Formula, Position, Rules, Scope};

    use super::*;

    fn random(rng: &mut fastrand::Rng, depth: u32) -> String {
        match rng.u32(..if depth == 0 { 3 } else { 10 }) {
            0 => "x".into(),
            1 => "y".into(),
            2 => format!("({})", rng.i32(-6..=6)),
            3 => format!("abs({})", random(rng, depth - 1)),
            4 => format!("(-{})", random(rng, depth - 1)),
            _ => {
                let op = ["+", "-", "*", "/", "%", "&"][rng.usize(..6)];
                format!("({} {op} {})", random(rng, depth - 1), random(rng, depth - 1))
            }
        }
    }

    #[test]
    fn a_simplified_expression_keeps_its_value() {
        let (rules, budget) = (Rules::parse("position x, y").unwrap(), Budget::unlimited());
        let (mut evaluator, mut rng) =
            (Evaluator::new(&rules, &budget), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let original = Formula::function(&rules, &random(&mut rng, 4), &[]).unwrap();
            let simple =
                Formula::new(&rules, Scope::Position, simplify(original.expr()), &[]).unwrap();
            let position = Position::of_ints([rng.u32(..20), rng.u32(..20)]);
            if let Ok(value) = evaluator.number(&original, &position) {
                assert_eq!(
                    evaluator.number(&simple, &position).unwrap(),
                    value,
                    "{original} as {simple}"
                );
            }
        }
    }
}
