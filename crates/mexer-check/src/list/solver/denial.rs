//! Statements that no choice works, and the choices worth trying against them.
//!
//! Automata can quantify a number that occurs only in arithmetic. One that occurs inside an
//! element or a fold is tried at a few terms instead. Any terms would be sound.

use std::collections::BTreeSet;

use mexer_lang::{ArithOp, Int};

use super::{Goal, facts};
use crate::list::term::{Array, Node, Term, Var, Vars};

/// For no values of the variables and arrays does the body hold. They occur nowhere else.
#[derive(Clone, Debug)]
pub(in crate::list) struct Denial {
    pub(super) vars: Vec<Var>,
    pub(super) arrays: Vec<Array>,
    pub(super) body: Term,
}

impl Denial {
    /// Gives the variables and arrays new names, so that the old ones may occur elsewhere.
    pub fn new(old_vars: &[Var], old_arrays: &[Array], body: &Term, supply: &Vars) -> Self {
        let mut denial = Self { vars: Vec::new(), arrays: Vec::new(), body: body.clone() };
        for &old in old_vars {
            let var = supply.fresh();
            denial.body = denial.body.substitute(old, &var.into());
            denial.vars.push(var);
        }
        for &old in old_arrays {
            let array = Array { name: supply.fresh(), ..old };
            denial.body =
                with_elements(&denial.body, old, &|place| Term::element(array, place.clone()));
            denial.arrays.push(array);
        }
        denial.unbury_remainders();
        denial
    }

    /// Writes the remainder of an element plus a choice by that of the element. This keeps only
    /// the choices within one divisor or so, and denying fewer is sound.
    fn unbury_remainders(&mut self) {
        let mut kept = Vec::new();
        let body = self.body.rewrite(&mut |term, _| {
            let (of, by) =
                term.as_remainder().filter(|_| term.is_closed() && !self.is_fixed(term))?;
            let is_element = |(part, weight): &(Term, Int)| {
                matches!(part.node(), Node::Element(..)) && *weight == Int::ONE
            };
            let (element, _) =
                of.summands().0.into_iter().find(is_element).filter(|(e, _)| e != of)?;
            let rest = Term::arith(ArithOp::Mod, &element, by);
            let (is_near, value) = facts::wrapped(&(&rest + &(of - &element)), by);
            kept.push(is_near);
            Some(value)
        });
        self.body = body & Term::all(kept);
    }

    /// The first variable that occurs inside an unknown.
    pub(super) fn buried(&self) -> Option<Var> {
        let unknowns = self.body.unknowns();
        let buries = |unknown: &Term, var| *unknown != Term::from(var) && unknown.mentions(var);
        self.vars.iter().copied().find(|&var| unknowns.iter().any(|unknown| buries(unknown, var)))
    }

    /// Whether a term is closed and depends on none of its choices.
    pub(super) fn is_fixed(&self, term: &Term) -> bool {
        let is_choice = |part: &Term| match part.node() {
            Node::Var(var) => self.vars.contains(var),
            Node::Element(array, _) => self.arrays.contains(array),
            _ => false,
        };
        term.is_closed() && !term.subterms().into_iter().any(is_choice)
    }

    /// What it says of one value of a variable.
    pub(super) fn at(&self, var: Var, value: &Term) -> Self {
        let body = !value.is_negative() & self.body.substitute(var, value).refolded();
        let vars = self.vars.iter().copied().filter(|&other| other != var).collect();
        Self { vars, arrays: self.arrays.clone(), body }
    }

    /// Each `c` for which `var + c` is the place of an element or a bound of a fold, with the
    /// array.
    pub(super) fn offsets(&self, var: Var) -> Vec<(Option<Array>, Term)> {
        let mut offsets = BTreeSet::new();
        for term in self.body.subterms() {
            let places: Vec<(Option<Array>, &Term)> = match term.node() {
                Node::Element(array, place) => vec![(Some(*array), place)],
                Node::Fold(fold) => fold.range.terms().map(|bound| (None, bound)).collect(),
                _ => continue,
            };
            for (array, place) in places {
                let (weight, rest) = place.isolate(&var.into());
                offsets
                    .extend((weight == Int::ONE && self.is_fixed(&rest)).then_some((array, rest)));
            }
        }
        if offsets.iter().any(|(array, _)| array.is_some()) {
            offsets.retain(|(array, _)| array.is_some());
        }
        offsets.into_iter().collect()
    }

    /// Whether it may matter which of several like elements the variable points at.
    pub(super) fn minds_order(&self, var: Var) -> bool {
        let bounded = |term: &Term| match term.node() {
            Node::Fold(fold) => {
                fold.range.lows.iter().chain(&fold.range.highs).any(|end| end.mentions(var))
            }
            Node::AtMostZero(sum) => {
                let has = |var: Var| !sum.isolate(&var.into()).0.is_zero();
                has(var) && self.vars.iter().any(|&other| other != var && has(other))
            }
            _ => false,
        };
        self.offsets(var).len() > 1 || self.body.subterms().into_iter().any(bounded)
    }

    /// The values of `unknown` that make a comparison in the body tight. Where it compares with
    /// the elements of a fold, each of `elements` is tried for them.
    pub(super) fn boundaries(&self, unknown: &Term, elements: &[Term]) -> Vec<Term> {
        let (mut plain, mut guessed) = (Vec::new(), Vec::new());
        for term in self.body.subterms() {
            let (Node::AtMostZero(sum) | Node::Zero(sum)) = term.node() else { continue };
            let (weight, rest) = sum.isolate(unknown);
            if weight.abs() != Int::ONE {
                continue;
            }
            let point = if weight.is_negative() { rest } else { -&rest };
            if point.is_closed() {
                plain.push(point);
                continue;
            }
            for element in elements {
                let is_swept = |part: &Term| !part.is_closed() && part.is_unknown();
                let point = point.rewrite(&mut |part, _| is_swept(part).then(|| element.clone()));
                guessed.extend([point.clone(), point.plus(1), point.plus(-1)]);
            }
        }
        let mut seen = BTreeSet::new();
        plain.extend(guessed);
        plain.retain(|point| self.is_fixed(point) && seen.insert(point.clone()));
        plain
    }

    /// Ways to choose its first array: one value where a test passes, and another elsewhere. The
    /// tests are bodies of folds, and `elements` fixed.
    pub(super) fn fillings(&self, tests: &[Term], elements: &[Term], supply: &Vars) -> Vec<Goal> {
        let (array, index) = (self.arrays[0], supply.fresh());
        let mut goals = Vec::new();
        for (new, old) in self.values(array, index, elements) {
            for test in tests {
                let value = test.at(&index.into()).choose(&new, &old);
                goals.push(Goal::of(Term::truth(true)).deny(self.filled(index, &value)));
            }
        }
        goals
    }

    /// Values for the chosen places and for the others. The array may hold which elements to
    /// take, how much to take of each, or what is to be left of each.
    fn values(&self, array: Array, index: Var, elements: &[Term]) -> Vec<(Term, Term)> {
        let (zero, one) = (Term::int(0), Term::int(1));
        let mut values = Vec::new();
        let sources = self.body.subterms().into_iter().filter_map(|term| match term.node() {
            Node::Element(source, place) if !place.is_closed() && *source != array => Some(*source),
            _ => None,
        });
        for source in
            sources.collect::<BTreeSet<_>>().into_iter().filter(|_| array.largest.is_none())
        {
            let old = Term::element(source, index.into());
            for new in elements.iter().chain([&zero, &old.plus(-1)]) {
                values.extend([(new.clone(), old.clone()), (&old - new, zero.clone())]);
            }
        }
        values.push((one, zero));
        values
    }

    /// What it says of its first array with `value` at each `index`, brought within its limits.
    fn filled(&self, index: Var, value: &Term) -> Self {
        let array = self.arrays[0];
        let value =
            array.largest.map_or(value.clone(), |largest| value.smaller(&Term::int(largest)));
        let value = value.clamped();
        let element = |place: &Term| value.substitute(index, &place.clamped());
        let body = with_elements(&self.body, array, &element).refolded();
        Self { vars: self.vars.clone(), arrays: self.arrays[1..].to_vec(), body }
    }
}

fn with_elements(term: &Term, array: Array, element: &dyn Fn(&Term) -> Term) -> Term {
    term.rewrite(&mut |part, _| match part.node() {
        Node::Element(found, place) if *found == array => {
            Some(element(&with_elements(place, array, element)))
        }
        _ => None,
    })
}
