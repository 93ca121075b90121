//! Statements that no choice works, and what they say of one choice.

use mexer_lang::{ArithOp, Int};

use crate::{Array, Node, Term, Var, Vars};

/// For no values of the variables and arrays does the body hold. They occur nowhere else.
#[derive(Clone, Debug)]
pub struct Denial {
    pub vars: Vec<Var>,
    pub arrays: Vec<Array>,
    pub body: Term,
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
            // Beside a sum over the other elements it may cancel.
            (!self.vars.iter().any(|&var| of.folds_over(var))).then_some(())?;
            let rest = Term::arith(ArithOp::Mod, &element, by);
            let (is_near, value) = (&rest + &(of - &element)).wrapped(by);
            kept.push(is_near);
            Some(value)
        });
        self.body = body & Term::all(kept);
    }

    /// The first variable that occurs inside an unknown.
    pub fn buried(&self) -> Option<Var> {
        let unknowns = self.body.unknowns();
        let buries = |unknown: &Term, var| *unknown != Term::from(var) && unknown.mentions(var);
        self.vars.iter().copied().find(|&var| unknowns.iter().any(|unknown| buries(unknown, var)))
    }

    /// Whether a term is closed and depends on none of its choices.
    pub fn is_fixed(&self, term: &Term) -> bool {
        let is_choice = |part: &Term| match part.node() {
            Node::Var(var) => self.vars.contains(var),
            Node::Element(array, _) => self.arrays.contains(array),
            _ => false,
        };
        term.is_closed() && !term.subterms().into_iter().any(is_choice)
    }

    /// What it says of one value of a variable.
    pub fn at(&self, var: Var, value: &Term) -> Self {
        let mut body = self.body.substitute(var, value);
        if self.body.folds_over(var) {
            body = body.refolded();
        }
        let body = !value.is_negative() & body;
        let vars = self.vars.iter().copied().filter(|&other| other != var).collect();
        Self { vars, arrays: self.arrays.clone(), body }
    }

    /// What it says of its first array with `value` at each `index`, brought within its limits.
    pub fn filled(&self, index: Var, value: &Term) -> Self {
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
