//! Recursive helpers with small values, each replaced by an automaton that is shown to equal it.
//!
//! Let each automaton satisfy its helper's definition, read with the automata in place of the
//! recursive calls, and let the arguments of those calls be natural numbers with a smaller sum.
//! By induction on that sum, each helper ends without an error and gives the automaton's output.

use std::collections::BTreeSet;
use std::sync::Arc;

use mexer_automata::{Automaton, Formula};
use mexer_lang::{Expr, ExprKind, Helper, Slot, Type};

use super::{Lowered, Scope, Symbolic, Term, Translator, outside};

/// A helper and its automaton, whose tracks are the params that it reads and then its arguments.
#[derive(Clone)]
pub(super) struct Summarised<'a> {
    helper: &'a Helper,
    params: Vec<usize>,
    automaton: Arc<Automaton>,
}

/// The params that a helper reads, itself or through others, ascending.
pub fn params_read(helper: &Helper, helpers: &[Helper]) -> Vec<usize> {
    let called = helper.body.helpers_called(helpers).into_iter().map(|index| &helpers[index]);
    let exprs = called.chain([helper]).flat_map(|helper| helper.body.walk());
    let param = |expr: &Expr| match expr.kind {
        ExprKind::Var(_, Slot::Global(index)) => Some(index),
        _ => None,
    };
    exprs.filter_map(param).collect::<BTreeSet<_>>().into_iter().collect()
}

fn total<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Term {
    terms.into_iter().fold(0.into(), |sum, term| sum + term)
}

impl<'a> Translator<'a> {
    /// Verifies an automaton for each of these indices into `helpers`, and uses them from now on.
    /// The path must say no more of `globals` than that they are a position.
    pub fn summarise(
        &mut self,
        helpers: &'a [Helper],
        automata: &[(usize, Arc<Automaton>)],
        globals: &[Term],
    ) -> Lowered<()> {
        for (index, automaton) in automata {
            let Some(helper) = helpers.get(*index) else {
                return outside("a summary of no helper");
            };
            let params = params_read(helper, helpers);
            self.summaries.push(Summarised { helper, params, automaton: automaton.clone() });
        }
        let earlier = std::mem::take(&mut self.faults);
        for summary in self.summaries.clone() {
            let args: Vec<Term> = summary.helper.args.iter().map(|_| self.fresh().into()).collect();
            let scope = Scope::new(helpers, globals)
                .with_locals(args.iter().cloned().map(Symbolic::Int).collect());
            let output = self.output(&summary, &scope)?;
            self.unfolding = Some(total(&args));
            let defined = self.value(&summary.helper.body, &scope)?;
            self.unfolding = None;
            let differs = Formula::and(self.path.clone()) & !self.same(&output, &defined)?;
            let faults = self.take_faults();
            if self.satisfy(&faults)?.is_some() || self.satisfy(&differs)?.is_some() {
                return outside(&format!(
                    "`{}`, whose summary does not hold,",
                    summary.helper.name
                ));
            }
        }
        self.faults = earlier;
        Ok(())
    }

    /// The value of a call, if its helper has a summary. The arguments are the scope's locals.
    pub(super) fn summarised_call(
        &mut self,
        helper: &Helper,
        scope: &Scope<'_>,
    ) -> Lowered<Option<Symbolic>> {
        let summary = self.summaries.iter().find(|summary| std::ptr::eq(summary.helper, helper));
        let Some(summary) = summary.cloned() else { return Ok(None) };
        let args = scope.locals.iter().map(Symbolic::int).collect::<Lowered<Vec<_>>>()?;
        for arg in &args {
            if !self.is_natural(arg)? {
                return outside("a recursive helper whose argument may be negative");
            }
        }
        if let Some(bound) = self.unfolding.clone() {
            let no_smaller = self.at_most(bound, total(args))?;
            self.fault_if(no_smaller)?;
        }
        self.output(&summary, scope).map(Some)
    }

    fn output(&mut self, summary: &Summarised<'_>, scope: &Scope<'_>) -> Lowered<Symbolic> {
        let params = summary.params.iter().map(|&param| Ok(&scope.globals[param]));
        let operands = params.chain(scope.locals.iter().map(Symbolic::int));
        let operands = operands.map(Result::<&Term, _>::cloned).collect::<Lowered<Vec<_>>>()?;
        let mut accepts = |automaton: Arc<Automaton>| {
            self.of_named(&operands, |arguments| Formula::apply(&automaton, arguments))
        };
        match summary.helper.body.ty {
            _ if summary.automaton.tracks() != operands.len() => {
                outside("a summary with other tracks")
            }
            _ if summary.helper.args.iter().any(|(_, ty)| *ty != Type::Int) => {
                outside("a recursive helper of a list")
            }
            Type::Bool => accepts(summary.automaton.clone()).map(Symbolic::Bool),
            Type::Int => {
                let outputs: BTreeSet<u32> = summary.automaton.outputs().iter().copied().collect();
                // Each value takes a copy of the automaton.
                if outputs.len() > 128 {
                    return outside("a summary with so many values");
                }
                let case = |output| {
                    Ok((accepts(summary.automaton.select(output).into())?, Term::constant(output)))
                };
                let cases = outputs.into_iter().map(case).collect::<Lowered<Vec<_>>>()?;
                Ok(Symbolic::Int(self.cases(cases)))
            }
            _ => outside("a recursive helper that gives a list"),
        }
    }
}
