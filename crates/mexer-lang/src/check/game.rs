//! The statements that make up the game: variables, moves, endings and claims.

use std::sync::Arc;

use super::expression::arithmetic;
use super::{Checker, Frame, Globals, require, require_distinct, typed};
use crate::source::Source;
use crate::syntax::{Assign, Declaration, File, Ident, MoveLine, Node};
use crate::{
    Assignment, Effect, Ending, Error, Expr, ExprKind, MoveRule, Name, Rules, Scope, Slot, Type,
    Value,
};
use crate::{Variable, Words};

pub(crate) fn rules(
    source: Arc<Source>,
    file: Arc<File>,
    fixed: Vec<(Name, Value)>,
) -> Result<Rules, Error> {
    let Some(position) = &file.position else {
        return Err(Error::at(crate::Span::default(), "the rules have no `position` line")
            .hint("name the variables of a position, as in `position x, y`"));
    };
    require_distinct(file.variables().map(|(ident, _)| ident))?;
    require_distinct(file.defs.iter().map(|def| &def.name))?;
    let variables: Vec<Variable> = (file.variables())
        .filter(|(ident, _)| fixed.iter().all(|(name, _)| *name != ident.name))
        .map(|(ident, kind)| Variable { name: ident.name.clone(), kind: kind.clone() })
        .collect();
    let param_count = variables.len() - position.variables.len();
    let globals = Globals { variables: &variables, param_count, fixed: &fixed };

    let mut checker = Checker::new(globals, &file.defs, &[]);
    let param_where = checker.condition(file.params.as_ref())?;
    checker.frame.sees_position = true;
    let position_where = checker.condition(Some(position))?;
    let endings = (file.endings.iter())
        .map(|(outcome, node)| {
            Ok(Ending { outcome: *outcome, condition: checker.expect(node, &Type::Bool)? })
        })
        .collect::<Result<_, Error>>()?;
    let moves = file.moves.iter().map(|line| checker.move_rule(line)).collect::<Result<_, _>>()?;
    checker.frame = Frame::default();
    let input = checker.input(&file)?.map_err(|error| error.within(std::slice::from_ref(&source)));
    let helpers = checker.finish()?;

    let mut rules = Rules {
        variables,
        param_count,
        fixed,
        param_where,
        position_where,
        helpers,
        moves,
        endings,
        misere: file.misere,
        losing_claim: None,
        grundy_claim: None,
        input,
        output: words(&file),
        source,
        file,
    };
    refuse_split_without_grundy_values(&rules)?;
    rules.losing_claim = claim(&rules, rules.file.losing_claim.as_ref(), &Type::Bool)?;
    rules.grundy_claim = claim(&rules, rules.file.grundy_claim.as_ref(), &Type::Int)?;
    Ok(rules)
}

fn words(file: &File) -> Words {
    let mut words = ["First", "Second", "Draw"].map(String::from);
    words
        .iter_mut()
        .zip(file.output.iter().flatten())
        .for_each(|(word, given)| word.clone_from(given));
    Words(words)
}

fn claim(rules: &Rules, node: Option<&Node>, ty: &Type) -> Result<Option<crate::Formula>, Error> {
    node.map(|node| {
        super::formula(rules, Scope::Position, ty, node, &[], vec![rules.source.clone()])
    })
    .transpose()
}

fn refuse_split_without_grundy_values(rules: &Rules) -> Result<(), Error> {
    let changes = rules.file.moves.iter().map(|line| &line.changes);
    let mut splits = changes
        .chain(rules.file.start.iter().map(|start| &start.0))
        .filter_map(|c| c.split.as_ref());
    match splits.next() {
        Some(split) if !rules.normal_play() => Err(Error::at(
            split.span,
            "`split` needs Grundy values, which `misere`, `win if` and `draw if` rule out",
        )
        .hint("keep all the parts in one position instead, as in `position a: bag`")),
        _ => Ok(()),
    }
}

impl Checker<'_> {
    fn condition(&mut self, line: Option<&Declaration>) -> Result<Option<Expr>, Error> {
        line.and_then(|line| line.condition.as_ref())
            .map(|node| self.expect(node, &Type::Bool))
            .transpose()
    }

    fn move_rule(&mut self, line: &MoveLine) -> Result<MoveRule, Error> {
        let clauses = self.clauses(&line.steps)?;
        let effect = match (&line.changes.split, line.changes.assigns.first()) {
            (Some(parts), None) => Effect::Split(self.parts(parts)?),
            (Some(_), Some(assign)) => {
                return Err(Error::at(assign.target.span, "a move cannot both assign and `split`")
                    .hint("give every variable in each part, as in `split [(i, w), (h - i, w)]`"));
            }
            (None, _) => Effect::Assign(self.assignments(&line.changes.assigns)?),
        };
        self.frame.locals.clear();
        Ok(MoveRule {
            name: line.name.as_ref().map(|ident| ident.name.clone()),
            clauses,
            effect,
            span: line.span,
        })
    }

    /// The list after `split`.
    pub(super) fn parts(&mut self, node: &Node) -> Result<Expr, Error> {
        self.frame.under_split = true;
        let parts = self.expr(node)?;
        self.frame.under_split = false;
        let variables = &self.globals.variables[self.globals.param_count..];
        let names = crate::value::commas(variables.iter().map(|variable| &variable.name));
        let (part, shape) = match variables {
            [only] => (only.kind.ty(), names),
            all => (
                Type::Tuple(all.iter().map(|variable| variable.kind.ty()).collect()),
                format!("({names})"),
            ),
        };
        require(&parts, &Type::list(part)).map_err(|error| {
            error.hint(format!("`split` takes a list of positions: `split [{shape}, ...]`"))
        })?;
        Ok(parts)
    }

    fn assignments(&mut self, assigns: &[Assign]) -> Result<Vec<Assignment>, Error> {
        let mut done: Vec<Assignment> = Vec::new();
        for assign in assigns {
            let Ident { name, span } = &assign.target;
            let Some(variable) =
                self.target(&assign.target)?.filter(|&i| i >= self.globals.param_count)
            else {
                return Err(Error::at(
                    *span,
                    format!("`{name}` is a param, which no move can change"),
                )
                .hint("declare it on the `position` line instead"));
            };
            let ty = self.globals.variables[variable].kind.ty();
            let old = typed(ExprKind::Var(name.clone(), Slot::Global(variable)), ty, *span);
            let (index, value) = self.assigned(assign, old)?;
            let clashes = |earlier: &Assignment| {
                earlier.index.is_none() || index.is_none() || earlier.index == index
            };
            if done.iter().any(|earlier| earlier.variable == variable && clashes(earlier)) {
                return Err(assigned_twice(&assign.target));
            }
            done.push(Assignment { variable, index, value });
        }
        Ok(done)
    }

    /// The index of the variable assigned; `None` for a fixed param.
    pub(super) fn target(&self, Ident { name, span }: &Ident) -> Result<Option<usize>, Error> {
        let Globals { variables, fixed, .. } = self.globals;
        let index = variables.iter().position(|variable| variable.name == *name);
        if index.is_none() && fixed.iter().all(|param| param.0 != *name) {
            let names = variables.iter().map(|variable| &*variable.name);
            let error = Error::at(*span, format!("`{name}` is not a variable of the position"));
            return Err(error.suggest(name, names, "declare it on the `position` line"));
        }
        Ok(index)
    }

    /// The index and the new value of an assignment to the variable whose value is `old`.
    pub(super) fn assigned(
        &mut self,
        assign: &Assign,
        old: Expr,
    ) -> Result<(Option<Expr>, Expr), Error> {
        let span = old.span;
        let index = assign.index.as_ref().map(|node| self.expect(node, &Type::Int)).transpose()?;
        let place = match (&index, old.ty.element()) {
            (None, _) => old,
            (Some(index), Some(ty)) => {
                typed(ExprKind::Index(old.into(), index.clone().into()), ty, span)
            }
            (Some(_), None) => {
                let name = &assign.target.name;
                return Err(Error::at(
                    span,
                    format!("`{name}` is an integer, and has no elements"),
                )
                .hint(format!("declare it as `{name}: list`")));
            }
        };
        let ty = place.ty.clone();
        let mut value = self.expr(&assign.value)?;
        if let Some(op) = assign.op {
            value = arithmetic(op, place, value, span.to(assign.value.span))?;
        }
        require(&value, &ty)?;
        Ok((index, value))
    }
}

pub(super) fn assigned_twice(Ident { name, span }: &Ident) -> Error {
    Error::at(*span, format!("`{name}` is assigned twice"))
        .hint("assignments happen at once, so join the two into one")
}
