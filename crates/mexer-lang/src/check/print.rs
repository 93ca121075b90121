//! The `print` lines, and their questions about positions.

use super::{Checker, invariant, require_distinct, typed};
use crate::syntax::{File, Ident, Node, PrintLine};
use crate::{Clause, Error, Expr, ExprKind, Print, Query, Slot, Span, Start, Type};

impl Checker<'_> {
    pub(super) fn prints(
        &mut self,
        file: &File,
        params: &[Option<Expr>],
        start: &Start,
    ) -> Result<Vec<Print>, Error> {
        let set =
            file.start.iter().flat_map(|start| &start.0.assigns).map(|a| a.target.name.clone());
        let declared = || file.params.iter().flat_map(|line| &line.variables);
        self.frame.printing =
            Some(set.filter(|name| declared().any(|p| p.0.name == *name)).collect());
        let prints = file.prints.iter().map(|line| self.print(line));
        let prints = prints.collect::<Result<Vec<_>, _>>()?;
        self.frame.printing = None;
        for Print { clauses, items } in &prints {
            for expr in clauses.iter().flat_map(Clause::exprs).chain(items) {
                self.require_params(expr, params)?;
                let needs_start =
                    |e: &Expr| matches!(&e.kind, ExprKind::Query(_, all) if all.is_empty());
                if let (Start::Missing(missing), true) = (start, expr.walk().any(needs_start)) {
                    return Err(missing.clone());
                }
            }
        }
        Ok(prints)
    }

    fn print(&mut self, line: &PrintLine) -> Result<Print, Error> {
        let mut clauses = self.clauses(&line.steps)?;
        let items = line.items.iter().map(|item| self.expr(item));
        let mut items = items.collect::<Result<Vec<_>, _>>()?;
        self.frame.locals.clear();
        items.iter_mut().for_each(|item| invariant::mark(item, &mut clauses, 0));
        Ok(Print { clauses, items })
    }

    pub(super) fn query(
        &mut self,
        callee: &Ident,
        given: &[(Ident, Node)],
        span: Span,
    ) -> Result<Expr, Error> {
        let name = &callee.name;
        let refuse =
            |why: &str, hint: &str| Err(Error::at(span, format!("`{name}` {why}")).hint(hint));
        let (Some(query), Some(file), Some(_), None) =
            (Query::named(name), self.globals.file, &self.frame.printing, self.find_def(callee))
        else {
            return refuse(
                "asks about the game only in a `print` line",
                "no helper may hide it there",
            );
        };
        let ty = match (query, file.without_grundy_values()) {
            (Query::Wins | Query::Loses, _) => Type::Bool,
            (Query::Value, _) if !file.is_scoring() => {
                return refuse("needs a game with `gain` or `final`", "ask `wins()` or `grundy()`");
            }
            (Query::Grundy, Some(reason)) => {
                let why = format!("needs Grundy values, which {reason} rule out");
                return refuse(&why, "ask `wins()`, or `value()` in a scoring game");
            }
            (Query::Value | Query::Grundy, _) => Type::Int,
            (Query::Best, _) => Type::list(Type::list(Type::Int)),
        };
        let values = if given.is_empty() { Vec::new() } else { self.asked(file, given)? };
        Ok(typed(ExprKind::Query(query, values), ty, span))
    }

    /// The value of every variable: the one given, or else that at the start.
    fn asked(&mut self, file: &File, given: &[(Ident, Node)]) -> Result<Vec<Expr>, Error> {
        require_distinct(given.iter().map(|value| &value.0))?;
        // `start` is read again here, where its own locals come after those of the line.
        let frame = self.frame.clone();
        self.frame.locals.iter_mut().for_each(|local| local.0 = "".into());
        self.frame.printing = None;
        let values = self.start_values(file);
        self.frame = frame;
        let (mut values, variables) = (values?, self.globals.variables);
        for (i, value) in values.iter_mut().enumerate().take(self.globals.param_count) {
            if let Ok(value) = value {
                // A test's params are computed once.
                value.kind = ExprKind::Var(variables[i].name.clone(), Slot::Global(i));
            }
        }
        for (ident, node) in given {
            match self.target(ident)? {
                Some(i) => values[i] = Ok(self.expect(node, &variables[i].kind.ty())?),
                None => {
                    let message = format!("`{}` is fixed, but `print` replaces it", ident.name);
                    self.unfit = Some(Error::at(ident.span, message).hint("do not set it"));
                }
            }
        }
        values.into_iter().collect()
    }
}
