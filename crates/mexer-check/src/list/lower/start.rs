//! The start of any test that the input allows.

use mexer_lang::{
    Arcs, Budget, Expr, ExprKind, Formula, Input, Kind, Read, Rules, Shape, Slot, Start, Type,
};
use mexer_terms::{Array, Term, Vars};

use super::tree::Tree;
use super::{Lowerer, Scope, Sequence, Symbolic};
use crate::Unknown;
use crate::logic::{Lowered, outside};

/// Picks some of the conditions. Any choice is sound, since fewer only allow more tests.
type Filter = fn(&Expr) -> bool;

/// A test with unknown fields.
struct Test<'a> {
    rules: &'a Rules,
    input: &'a Input,
    used: Filter,
    lowerer: Lowerer<'a>,
    fields: Vec<Symbolic>,
    params: Vec<Symbolic>,
    /// They hold in every test. What cannot be read of the constraints is left out, which only
    /// allows more tests.
    facts: Vec<Term>,
}

/// A condition on unknown fields that holds of each test at whose start the formula is false.
/// Faults are ignored, since a test with one has no start. Only the constraints that are `used` count.
pub(in crate::list) fn start_without(
    rules: &Rules,
    (formula, used): (&Formula, Filter),
    vars: &Vars,
    budget: &Budget,
) -> Lowered<Term> {
    let mut test = Test::new(rules, used, vars, budget)?;
    let is_param = |slot| matches!(slot, Slot::Global(at) if at < rules.param_count);
    let position = match &test.input.start {
        _ if asks_elsewhere(test.input) => return outside("a test with several starts"),
        _ if formula.expr().free_slots(0).into_iter().all(is_param) => test.params.clone(),
        Start::One(values) => {
            let mut position = test.params.clone();
            for (index, expr) in (rules.param_count..).zip(values) {
                position.push(match test.value(index, expr) {
                    Err(Unknown::Outside(_)) if !rules.variables[index].kind.sorts() => {
                        unknown(&expr.ty, vars)?
                    }
                    value => value?,
                });
            }
            position
        }
        _ => return outside("a test with several starts"),
    };
    test.assume(&rules.param_where)?;
    let admitted = test.lowerer.admitted(rules, &position, 0);
    let holds = test.lowerer.at_position(formula.expr(), formula.helpers(), &position)?;
    Ok(Term::all(test.facts) & admitted & !holds)
}

/// One that holds of each test whose start, or a part of it, goes wrong or is not a position.
pub(in crate::list) fn bad_start(rules: &Rules, vars: &Vars, budget: &Budget) -> Lowered<Term> {
    let mut test = Test::new(rules, |_| true, vars, budget)?;
    let starts = match &test.input.start {
        Start::One(values) => vec![(Term::truth(true), test.position(values)?)],
        Start::Split(parts)
            if rules.position_variables().len() == 1 && parts.ty == Type::list(Type::Int) =>
        {
            let parts = test.lowerer.sequence(parts, &scope(rules, &test.params, &test.fields))?;
            let each = parts.pieces.iter().map(|piece| {
                let is_there = Term::all(piece.loops.iter().map(|own| own.holds_index()))
                    & piece.guard.clone();
                (is_there, [&test.params[..], &[Symbolic::Scalar(piece.value.clone())]].concat())
            });
            each.collect()
        }
        _ => return outside("this start"),
    };
    let mut wrong = Vec::new();
    for (is_there, position) in starts {
        let mut valid = is_there.clone() & test.lowerer.admitted(rules, &position, 0);
        for condition in rules.param_where.iter().chain(&rules.position_where) {
            valid = test
                .lowerer
                .and_then(valid, |this| this.at_position(condition, &rules.helpers, &position))?;
        }
        wrong.push(is_there & !valid);
    }
    Ok(Term::all(test.facts) & Term::any(wrong.into_iter().chain(test.lowerer.faults)))
}

impl<'a> Test<'a> {
    fn new(rules: &'a Rules, used: Filter, vars: &'a Vars, budget: &'a Budget) -> Lowered<Self> {
        let input = rules.input.as_ref().map_err(|error| Unknown::Invalid(error.to_string()))?;
        let (fields, params, facts) = Default::default();
        let mut test = Self {
            rules,
            input,
            used,
            lowerer: Lowerer::new(rules, vars, budget),
            fields,
            params,
            facts,
        };
        let reads = || input.header.iter().chain(&input.test);
        for (index, field) in input.fields.iter().enumerate() {
            if reads().any(|read| matches!(read, Read::Graph { field, shape: Shape::Tree, .. } if *field == index)) {
                let (tree, facts) = Tree::new(vars);
                test.fields.push(Symbolic::Tree(tree));
                test.facts.push(facts);
            } else {
                test.fields.push(unknown(&field.ty, vars)?);
            }
        }
        for (index, expr) in input.params.iter().enumerate() {
            let Some(expr) = expr else { return outside("a param without a value") };
            let value = test.value(index, expr)?;
            test.params.push(value);
        }
        let scope = scope(rules, &test.params, &test.fields);
        for read in reads() {
            if let Read::Rows { columns, count } = read {
                let count = match test.lowerer.scalar(count, &scope) {
                    Err(Unknown::Outside(_)) => continue,
                    count => count?.clamped(),
                };
                for &column in columns.iter().filter(|&&i| input.fields[i].ty != Type::Text) {
                    test.facts.push(test.fields[column].clone().sequence()?.len().equals(&count));
                }
            } else if let Read::Graph {
                field, vertices, arcs: Arcs::Edges(_) | Arcs::Parents, ..
            } = read
                && let Symbolic::Tree(tree) = &test.fields[*field]
            {
                let count = test.lowerer.scalar(vertices, &scope)?;
                test.facts.push(count.is_positive().implies(&tree.size.equals(&count)));
            }
        }
        test.assume(&input.constraint)?;
        Ok(test)
    }

    /// Takes what can be read of a condition as a fact. A test at which it goes wrong does not meet it.
    fn assume(&mut self, condition: &Option<Expr>) -> Lowered<()> {
        let scope = scope(self.rules, &self.params, &self.fields);
        let faults = self.lowerer.faults.clone();
        let used = self.used;
        for part in condition.iter().flat_map(Expr::conjuncts).filter(|part| used(part)) {
            match self.lowerer.scalar(part, &scope) {
                Err(Unknown::Outside(_)) => {}
                fact => self.facts.push(fact?),
            }
        }
        self.lowerer.faults = faults;
        Ok(())
    }

    /// What the variable with this index starts as.
    fn value(&mut self, index: usize, expr: &Expr) -> Lowered<Symbolic> {
        let value = self.lowerer.value(expr, &scope(self.rules, &self.params, &self.fields))?;
        Ok(match (&self.rules.variables[index].kind, value) {
            (Kind::Bag(_), Symbolic::Sequence(bag)) => Symbolic::Sequence(bag.sorted()),
            (_, value) => value,
        })
    }

    fn position(&mut self, values: &[Expr]) -> Lowered<Vec<Symbolic>> {
        let params = self.params.clone();
        let own = (params.len()..).zip(values).map(|(index, expr)| self.value(index, expr));
        params.iter().cloned().map(Ok).chain(own).collect()
    }
}

fn scope<'s>(rules: &'s Rules, globals: &'s [Symbolic], fields: &'s [Symbolic]) -> Scope<'s> {
    Scope { fields, ..Scope::new(&rules.helpers, globals) }
}

/// Whether a `print` asks about another position than the start.
fn asks_elsewhere(input: &Input) -> bool {
    let exprs = input.prints.iter().flat_map(|print| {
        print.clauses.iter().flat_map(|clause| clause.exprs()).chain(&print.items)
    });
    let mut parts = exprs.flat_map(Expr::walk);
    parts.any(|part| matches!(&part.kind, ExprKind::Query(_, values) if !values.is_empty()))
}

/// Any value of a field. Its numbers may be negative.
fn unknown(ty: &Type, vars: &Vars) -> Lowered<Symbolic> {
    let [above, below] = [(); 2].map(|()| Array { name: vars.fresh(), largest: None });
    let signed = |at: Term| &Term::element(above, at.clone()) - &Term::element(below, at);
    let size = Term::from(vars.fresh());
    Ok(match ty {
        Type::Int => Symbolic::Scalar(&size - &vars.fresh().into()),
        Type::Text => Symbolic::Sequence(Sequence::of_array(above, &size, vars)),
        _ if *ty == Type::list(Type::Int) => {
            Symbolic::Sequence(Sequence::of_function(signed, &size, vars))
        }
        _ => return outside("a field of this type"),
    })
}
