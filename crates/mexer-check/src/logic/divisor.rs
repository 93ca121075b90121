//! Division by a number `D` that no move changes, such as a param or a large constant.
//!
//! Each amount is written `q * D + r` with `0 <= r < D`. A linear term is then `H * D + L`, where
//! the path bounds `L` between two small multiples of `D`. Its sign is that of `H`, except for the
//! few values of `H` between those bounds, and for each of them the term is linear. This is exact.
//! With several divisors, the remainder by each is an amount for the next.

use mexer_automata::{Assignment, BitRelation, Formula, Linear, Var};
use mexer_lang::ArithOp;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::arithmetic::FEW;
use super::atom::Relation;
use super::term::{Bounds, Digits, Symbol};
use super::{Lowered, Scale, Term, Translator, outside};

/// How many times a divisor the rest of a term may be, where the cases of several multiply.
const MOST_NESTED_MULTIPLES: i32 = 16;

/// A new natural number. Each is the value of `term` for exactly one choice of `vars` in `domain`.
#[derive(Clone)]
pub(crate) struct Fresh {
    pub term: Term,
    pub vars: Vec<Var>,
    pub domain: Formula,
    pub scale: Scale,
}

impl Translator<'_> {
    /// Makes room for `count` divisors, each to be set before an amount of its level is made.
    pub fn reserve_divisors(&mut self, count: usize) {
        self.divisors = vec![0.into(); count];
    }

    /// Sets a divisor. The caller must show that it is positive at every position.
    pub fn set_divisor(&mut self, level: usize, divisor: Term) {
        self.divisors[level] = divisor;
    }

    /// The level of the divisor that the term is found to equal.
    pub(super) fn level_of(&mut self, term: &Term) -> Lowered<Option<usize>> {
        if let Some(level) = self.divisors.iter().position(|divisor| divisor == term) {
            return Ok(Some(level));
        }
        if term.as_constant().is_some() || self.scale([term]) != Scale::Plain {
            return Ok(None);
        }
        for (level, divisor) in self.divisors.clone().iter().enumerate() {
            if self.scale([divisor]) == Scale::Plain {
                let same = self.equal(term, divisor)?;
                if self.implied(&same)? {
                    return Ok(Some(level));
                }
            }
        }
        Ok(None)
    }

    pub fn fresh_at(&mut self, scale: Scale) -> Lowered<Fresh> {
        let last = self.fresh();
        let (mut term, mut vars) = (Term::from(last), vec![last]);
        let mut domain = Formula::constant(true);
        match scale {
            Scale::Plain => {}
            Scale::Log => {
                domain = self.relate(BitRelation::POWER_OF_TWO, &[], Some(last))?;
                term = self.symbols.term(Symbol::Count(Digits::Log, term));
            }
            Scale::Amount(first) => {
                for level in (first..self.divisors.len()).rev() {
                    let divisor = self.divisors[level].clone();
                    domain = self.assuming(&domain, |t| t.less(&term, divisor))? & domain;
                    let quotient = self.fresh();
                    vars.insert(0, quotient);
                    term = term + self.symbols.term(Symbol::Multiple(level, quotient));
                }
            }
        }
        Ok(Fresh { term, vars, domain, scale })
    }

    /// Sets the variables of `fresh` so that it is `value`. Those of the divisors must be set.
    pub fn write(&self, fresh: &Fresh, value: &BigInt, model: &mut Assignment) -> Lowered<()> {
        let mut rest = value.clone();
        let first = self.divisors.len() + 1 - fresh.vars.len();
        for (level, &var) in (first..).zip(&fresh.vars) {
            let divisor = self.divisors.get(level).map(|d| self.read(d, model)).transpose()?;
            let (quotient, remainder) = match (divisor, fresh.scale, rest.to_u16()) {
                (Some(divisor), ..) if divisor.is_positive() => rest.div_mod_floor(&divisor),
                (None, Scale::Log, Some(exponent)) => (BigInt::from(1) << exponent, rest),
                (None, Scale::Plain | Scale::Amount(_), _) => (rest.clone(), rest),
                _ => return outside("this value"),
            };
            model.set(var, quotient.to_biguint().map_or_else(|| outside("a negative value"), Ok)?);
            rest = remainder;
        }
        Ok(())
    }

    /// `count` times the divisor at `level`.
    pub(super) fn multiple(&mut self, level: usize, count: &Term) -> Lowered<Term> {
        let Some(count) = count.as_linear() else {
            return outside("a product of two unbounded numbers");
        };
        let constant = self.divisors[level].clone() * count.constant();
        Ok(count.terms().iter().fold(constant, |sum, (var, times)| {
            sum + self.symbols.term(Symbol::Multiple(level, *var)) * times
        }))
    }

    /// `H` and `L` such that the term is `H * D + L`.
    fn separate(&self, term: &Term, level: usize) -> (Linear, Term) {
        let (mut whole, mut rest) = (Linear::from(0), term.clone());
        for (&id, times) in &term.symbols {
            if let Symbol::Multiple(at, var) = *self.symbols.get(id)
                && at == level
            {
                whole = whole + Linear::from(var) * times.clone();
                rest.symbols.remove(&id);
            }
        }
        match self.divisors[level].as_constant().filter(|divisor| divisor.is_positive()) {
            Some(divisor) => {
                let times = rest.plain.constant() / divisor;
                (whole + times.clone(), rest - &(times * divisor))
            }
            None => (whole, rest),
        }
    }

    /// A small `b`, the least found, for which the path implies `term <= b * D`.
    fn multiples_above(&mut self, term: &Term, level: usize) -> Lowered<i32> {
        let divisor = self.divisors[level].clone();
        let most = if self.divisors.len() == 1 { FEW } else { MOST_NESTED_MULTIPLES };
        let mut holds = |times: i32| {
            let goal = self.at_most(term, divisor.clone() * &times.into())?;
            self.implied(&goal)
        };
        let (mut fails, mut times) = (0, 0);
        while !holds(times)? {
            (fails, times) = (times, (2 * times).max(1));
            if times > most {
                return outside("a quotient beside an amount");
            }
        }
        while times - fails > 1 {
            let middle = fails.midpoint(times);
            *(if holds(middle)? { &mut times } else { &mut fails }) = middle;
        }
        while (-MOST_NESTED_MULTIPLES..=0).contains(&times) && holds(times - 1)? {
            times -= 1;
        }
        Ok(times)
    }

    pub(super) fn remove_multiples(
        &mut self,
        relation: Relation<'_>,
        term: &Term,
        level: usize,
    ) -> Lowered<Formula> {
        let (whole, rest) = self.separate(term, level);
        let mut cases = Vec::new();
        let first = match relation {
            Relation::MultipleOf(modulus) => return self.congruence(modulus, &whole, &rest, level),
            Relation::AtMostZero => {
                let surely = -self.multiples_above(&rest, level)?;
                cases.push(Formula::at_most(&whole, surely));
                surely + 1
            }
            // Below this, the term is negative.
            Relation::Zero => 1 - self.multiples_above(&(rest.clone() + 1), level)?,
        };
        // From this on, the term is positive.
        let end = self.multiples_above(&(-rest.clone() + 1), level)?;
        for times in first..end {
            let linear = self.divisors[level].clone() * &times.into() + &rest;
            cases.push(Formula::equal(&whole, times) & self.atom(relation, &linear)?);
        }
        Ok(Formula::or(cases))
    }

    /// Whether `whole * D + rest` is a multiple of `modulus`, by cases on `D % modulus`.
    fn congruence(
        &mut self,
        modulus: &BigInt,
        whole: &Linear,
        rest: &Term,
        level: usize,
    ) -> Lowered<Formula> {
        let divisor = self.divisors[level].clone();
        let residues = match (divisor.as_constant(), modulus.to_i32()) {
            (Some(constant), _) => vec![constant.mod_floor(modulus)],
            (None, Some(modulus @ ..=FEW)) => (0..modulus).map(BigInt::from).collect(),
            _ => return outside("a large modulus beside division by a param"),
        };
        let relation = Relation::MultipleOf(modulus);
        let mut cases = Vec::new();
        for residue in residues {
            let reduced = Term::from(whole.clone()) * &residue + rest;
            let guard = self.atom(relation, &(divisor.clone() - &residue))?;
            cases.push(guard & self.atom(relation, &reduced)?);
        }
        Ok(Formula::or(cases))
    }

    /// The quotient for [`ArithOp::Div`], and otherwise the remainder, by the divisor at `level`.
    pub(super) fn divide_amount(
        &mut self,
        op: ArithOp,
        term: &Term,
        level: usize,
    ) -> Lowered<Term> {
        let (whole, rest) = self.separate(term, level);
        let divisor = self.divisors[level].clone();
        let first = -self.multiples_above(&-rest.clone(), level)?;
        let end = self.multiples_above(&(rest.clone() + 1), level)?;
        let mut cases = Vec::new();
        for times in first..end {
            let start = divisor.clone() * &times.into();
            let guard = self.in_window(&rest, &start, &divisor)?;
            let quotient = Term::from(whole.clone()) + times;
            cases.push((guard, if op == ArithOp::Div { quotient } else { rest.clone() - start }));
        }
        let low = (op != ArithOp::Div).then_some(BigInt::ZERO);
        Ok(self.bounded_cases(cases, Bounds { low, high: None }))
    }
}
