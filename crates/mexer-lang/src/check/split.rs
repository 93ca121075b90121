//! The list after `split`, the one place where `(a, b)` is a tuple and not a list.

use super::{Checker, require};
use crate::syntax::{Form, Node};
use crate::{ArithOp, Error, Expr, Span, Type};

/// Which of the `(a, b)` in an expression are tuples.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Tuples {
    #[default]
    None,
    /// Also those in the helpers that it calls, which may make the parts.
    All,
    At(Vec<Span>),
}

/// The places of the elements that are written out in `list`.
fn elements(list: &Node) -> Vec<Span> {
    fn cases(node: &Node) -> Vec<&Node> {
        match &node.form {
            Form::If(_, a, b) => [cases(a), cases(b)].concat(),
            _ => vec![node],
        }
    }
    let items = match &list.form {
        Form::If(_, a, b) | Form::Arith(ArithOp::Add, a, b) => {
            return crate::limits::with_stack(|| [elements(a), elements(b)].concat());
        }
        Form::Arith(ArithOp::Mul, list, _) => return elements(list),
        Form::List(items) => &items[..],
        Form::Comprehension(element, _) => std::slice::from_ref(&**element),
        _ => &[],
    };
    items.iter().flat_map(cases).map(|item| item.span).collect()
}

impl Checker<'_> {
    pub(super) fn parts(&mut self, node: &Node) -> Result<Expr, Error> {
        let variables = &self.globals.variables[self.globals.param_count..];
        let names = crate::value::commas(variables.iter().map(|variable| &variable.name));
        let (part, shape, tuples) = match variables {
            [only] => (only.kind.ty(), names, Tuples::None),
            all => {
                let types = all.iter().map(|variable| variable.kind.ty());
                (Type::Tuple(types.collect()), format!("({names})"), Tuples::At(elements(node)))
            }
        };
        self.with_tuples_or(tuples, |checker| {
            let parts = checker.expr(node)?;
            require(&parts, &Type::list(part.clone())).map_err(|error| {
                error.hint(format!("`split` takes a list of positions: `split [{shape}, ...]`"))
            })?;
            Ok(parts)
        })
    }

    /// Checks with every `(a, b)` as a tuple. If that fails, some are lists, as `otherwise` says.
    pub(super) fn with_tuples_or<T>(
        &mut self,
        otherwise: Tuples,
        check: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (frame, instances) = (self.frame.clone(), self.helpers.count());
        self.frame.tuples = Tuples::All;
        let result = check(self).or_else(|_| {
            self.helpers.forget_from(instances);
            self.frame = super::Frame { tuples: otherwise, ..frame.clone() };
            check(self)
        });
        self.frame = frame;
        result
    }
}
