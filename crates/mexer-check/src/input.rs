//! What the input's `where` shows about the start of a test.
//!
//! Each field and param becomes one unknown, its *size*: the value of a number, or else the length.
//! A condition that says anything else is left out, which only allows more tests.

use std::ops::RangeInclusive;

use mexer_automata::{Formula, Numeration};
use mexer_lang::{
    Budget, Builtin, Clause, Domain, Expr, ExprKind, Input, Read, Rules, Slot, Start, Type,
};

use crate::Unknown;
use crate::logic::{Lowered, Scope, Term, Translator};

/// The starts of all the tests that the input allows, and perhaps more.
pub struct Starts<'a> {
    t: Translator<'a>,
    input: &'a Input,
    /// Those of the params, then those of the fields.
    sizes: Vec<Term>,
    /// They hold in every test.
    facts: Vec<Formula>,
}

/// Turns "outside the logic" into "nothing is known".
fn known<T>(result: Lowered<T>) -> Lowered<Option<T>> {
    match result {
        Err(Unknown::Outside(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl<'a> Starts<'a> {
    /// Fails if the rules have no input.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Result<Self, Unknown> {
        let input = rules.input.as_ref().map_err(|error| Unknown::Invalid(error.to_string()))?;
        if let Some(extension) = rules.judge_extension() {
            return Err(Unknown::extended("a judge", extension));
        }
        let mut t = Translator::new(rules, budget, Numeration::BINARY);
        let mut sizes: Vec<Term> = rules.params().iter().map(|_| t.fresh().into()).collect();
        for field in &input.fields {
            let size = Term::from(t.fresh());
            sizes.push(if field.ty == Type::Int { size - t.fresh() } else { size });
        }
        let mut starts = Self { t, input, sizes, facts: Vec::new() };
        starts.gather()?;
        Ok(starts)
    }

    fn gather(&mut self) -> Lowered<()> {
        let (rules, input) = (self.t.rules(), self.input);
        for (i, value) in input.params.iter().flatten().enumerate() {
            let (size, exact) = (self.sizes[i].clone(), value.ty == Type::Int);
            let Some(bound) = self.most(value)? else { continue };
            let fact = if exact { self.t.equal(size, bound) } else { self.t.at_most(size, bound) };
            self.facts.extend(known(fact)?);
        }
        for read in input.header.iter().chain(&input.test) {
            let Read::Rows { columns, count } = read else { continue };
            let Some(count) = self.most(count)? else { continue };
            for &column in columns.iter().filter(|&&i| input.fields[i].ty != Type::Text) {
                let length = &self.sizes[rules.param_count + column];
                let at_most = known(self.t.at_most(length, &count))?;
                let is_empty = self.t.equal(length, 0)?;
                self.facts.extend(at_most.map(|at_most| at_most | is_empty));
            }
        }
        // In a test no conjunct goes wrong, so each is translated exactly.
        let conditions = rules.param_where.iter().chain(&input.constraint);
        for condition in conditions.flat_map(Expr::conjuncts) {
            let Some(condition) = self.over_sizes(condition) else { continue };
            let scope = Scope::new(&[], &self.sizes);
            self.facts.extend(known(self.t.condition(&condition, &scope))?);
        }
        Ok(())
    }

    /// Whether it is shown that the variable's size is in this range at every start.
    pub fn within(&mut self, variable: usize, range: &RangeInclusive<usize>) -> Lowered<bool> {
        let own = variable.checked_sub(self.t.rules().param_count);
        let size = match (own, &self.input.start) {
            (None, _) => Some(self.sizes[variable].clone()),
            (Some(i), Start::One(values)) if i < values.len() => self.most(&values[i])?,
            _ => None,
        };
        let Some(size) = size else { return Ok(false) };
        let [low, high] = [range.start(), range.end()].map(|&end| Term::constant(end));
        let Some(mut wrong) = known(self.t.less(high, &size))? else { return Ok(false) };
        if *range.start() > 0 {
            // Only a param has its exact size here.
            wrong = wrong | Formula::constant(own.is_some()) | self.t.less(size, low)?;
        }
        Ok(self.t.satisfy(&(Formula::and(self.facts.clone()) & wrong))?.is_none())
    }

    /// The value of a number, or at least the length of a list or a text.
    fn most(&mut self, expr: &Expr) -> Lowered<Option<Term>> {
        if expr.ty == Type::Int {
            let Some(expr) = self.over_sizes(expr) else { return Ok(None) };
            return known(self.t.integer(&expr, &Scope::new(&[], &self.sizes)));
        }
        Ok(match &expr.kind {
            ExprKind::Var(_, slot) => self.index(*slot).map(|i| self.sizes[i].clone()),
            ExprKind::List(items) => Some(Term::constant(items.len())),
            ExprKind::Const(value) => value.length().map(Term::constant),
            ExprKind::Concat(a, b) => self.most(a)?.zip(self.most(b)?).map(|(a, b)| a + b),
            ExprKind::Slice(of, ..) => self.most(of)?,
            ExprKind::Builtin(Builtin::Sorted | Builtin::Reversed | Builtin::Distinct, of) => {
                self.most(&of[0])?
            }
            ExprKind::Comprehension(_, clauses) => match &clauses[..] {
                [_, rest @ ..] if rest.iter().any(|inner| matches!(inner, Clause::For(..))) => None,
                [Clause::For(_, Domain::Each(of)), ..] => self.most(of)?,
                [Clause::For(_, Domain::Range { from, to, inclusive }), ..] => {
                    let ends = self.most(from)?.zip(self.most(to)?);
                    let Some((from, to)) = ends else { return Ok(None) };
                    let (count, length) = (to - from + i32::from(*inclusive), self.t.fresh());
                    let is_count = known(self.t.equal(length, count))?;
                    let is_empty = self.t.equal(length, 0)?;
                    self.facts.extend(is_count.map(|is_count| is_count | is_empty));
                    Some(length.into())
                }
                _ => None,
            },
            _ => None,
        })
    }

    fn index(&self, slot: Slot) -> Option<usize> {
        let params = self.t.rules().param_count;
        match slot {
            Slot::Global(i) => (i < params).then_some(i),
            Slot::Field(i) => Some(params + i),
            Slot::Local(_) => None,
        }
    }

    /// The same expression with an index into `sizes` for each name, unless it reads more.
    fn over_sizes(&self, expr: &Expr) -> Option<Expr> {
        let size = |name, slot| {
            Some(Expr::new(ExprKind::Var(name, Slot::Global(self.index(slot)?)), Type::Int))
        };
        match &expr.kind {
            ExprKind::Builtin(Builtin::Len, of) if let ExprKind::Var(name, slot) = &of[0].kind => {
                size(name.clone(), *slot)
            }
            ExprKind::Var(name, slot) if expr.ty == Type::Int => size(name.clone(), *slot),
            ExprKind::Var(..) | ExprKind::Call(..) | ExprKind::Comprehension(..) => None,
            _ => {
                let mut result = expr.clone();
                for child in result.children_mut() {
                    *child = stacker::maybe_grow(1 << 16, 1 << 20, || self.over_sizes(child))?;
                }
                Some(result)
            }
        }
    }
}
