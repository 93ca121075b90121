//! From the untyped tree to typed rules: names are resolved, and types are inferred and checked.

mod expression;
mod game;
mod helper;
mod input;
mod invariant;
mod print;
mod split;

use std::sync::Arc;

pub(crate) use game::rules;
pub(crate) use helper::instance;
pub(crate) use invariant::mark as mark_invariants;

use crate::source::Source;
use crate::syntax::{Def, File, Ident, Node};
use crate::{
    Error, Expr, ExprKind, Field, Formula, Helper, Kind, Name, Rules, Scope, Slot, Span, Type,
    Value, Variable,
};
use helper::Helpers;
use split::Tuples;

/// The names that are in scope everywhere in one game.
#[derive(Clone, Copy, Default)]
struct Globals<'a> {
    variables: &'a [Variable],
    param_count: usize,
    fixed: &'a [(Name, Value)],
    file: Option<&'a File>,
}

impl<'a> Globals<'a> {
    fn of(rules: &'a Rules) -> Self {
        Self {
            variables: &rules.variables,
            param_count: rules.param_count,
            fixed: &rules.fixed,
            file: Some(&rules.file),
        }
    }
}

/// The names that are in scope in one expression, beyond the params.
#[derive(Clone, Default)]
struct Frame {
    sees_position: bool,
    fields: Vec<Field>,
    locals: Vec<(Name, Type)>,
    /// The index of the helper whose body this is.
    within: Option<usize>,
    tuples: Tuples,
    /// In a `print` line, the params that `start` sets. There they hide the fields of their names.
    printing: Option<Vec<Name>>,
}

struct Checker<'a> {
    globals: Globals<'a>,
    helpers: Helpers<'a>,
    frame: Frame,
    /// Why the judge's format is of no use with these fixed params.
    unfit: Option<Error>,
}

impl<'a> Checker<'a> {
    /// `own` are the helpers of a formula, which hide the game's from it.
    fn new(globals: Globals<'a>, game: &'a [Def], own: &'a [Def]) -> Self {
        Self { globals, helpers: Helpers::new(game, own), frame: Frame::default(), unfit: None }
    }

    fn variable(&self, name: &Name, span: Span) -> Result<Expr, Error> {
        let Globals { variables, param_count, fixed, file } = self.globals;
        let visible = if self.frame.sees_position { variables } else { &variables[..param_count] };
        let Frame { locals, fields, printing, .. } = &self.frame;
        let fields =
            if printing.as_ref().is_some_and(|set| set.contains(name)) { &[] } else { &fields[..] };
        let var = |slot, ty| Ok(typed(ExprKind::Var(name.clone(), slot), ty, span));
        if let Some(i) = locals.iter().rposition(|local| local.0 == *name) {
            var(Slot::Local(i), locals[i].1.clone())
        } else if let Some(i) = fields.iter().position(|field| field.name == *name) {
            var(Slot::Field(i), fields[i].ty.clone())
        } else if let Some(i) = visible.iter().position(|variable| variable.name == *name) {
            var(Slot::Global(i), visible[i].kind.ty())
        } else if let Some((_, value)) = fixed.iter().find(|param| param.0 == *name) {
            let ty = file.and_then(|file| file.kind_of(name)).map_or_else(|| value.ty(), Kind::ty);
            Ok(typed(ExprKind::Const(value.clone()), ty, span))
        } else if variables.iter().any(|variable| variable.name == *name) {
            let hint = match self.frame.within {
                Some(_) => {
                    "a helper sees only its arguments and the params: pass it as an argument"
                }
                None => {
                    "the `param` line sees only params, and the judge's lines only fields and params"
                }
            };
            Err(Error::at(span, format!("the position's `{name}` cannot be used here")).hint(hint))
        } else {
            let known: Vec<&str> = (locals.iter().map(|local| &*local.0))
                .chain(fields.iter().map(|field| &*field.name))
                .chain(visible.iter().map(|variable| &*variable.name))
                .collect();
            let otherwise = match &known[..] {
                [] => "no variables can be used here".to_owned(),
                _ => format!("the names known here are: {}", known.join(", ")),
            };
            let error = Error::at(span, format!("unknown name `{name}`"));
            Err(error.suggest(name, known.iter().copied().chain(["true", "false"]), otherwise))
        }
    }
}

/// Whether the error is that the rules use `turn` and do not declare it.
pub(crate) fn misses_turn(error: &Error) -> bool {
    ["unknown name `turn`", "`turn` is not a variable of the position"].contains(&error.message())
}

fn typed(kind: ExprKind, ty: Type, span: Span) -> Expr {
    Expr { kind, ty, span, invariant: false }
}

fn require(expr: &Expr, wanted: &Type) -> Result<(), Error> {
    if expr.ty.fits(wanted) { Ok(()) } else { Err(mismatch(expr, wanted)) }
}

fn mismatch(expr: &Expr, wanted: &Type) -> Error {
    let hint = match (&expr.ty, wanted) {
        (Type::Bool, Type::Int) => {
            "a truth value is not a number: write `if C then 1 else 0`".into()
        }
        (Type::Int, Type::Bool) => {
            "a number is not a truth value: compare it, as in `x != 0`".into()
        }
        (Type::List(_), Type::Int) => {
            "take an element, `a[i]`, or a total such as `sum(a)` or `len(a)`".into()
        }
        (Type::List(_), Type::Bool) => "use `any(...)` or `all(...)`, or test `len(a) > 0`".into(),
        (Type::Int, Type::List(_)) => "a list of one number is written `[x]`".into(),
        (Type::Int, Type::Text) => "letters are written in quotes, as in `\"0\"`".into(),
        _ => format!("only {wanted} can come here"),
    };
    Error::at(expr.span, format!("expected {wanted}, found {}", expr.ty)).hint(hint)
}

fn cannot_take(name: &str, types: &[impl std::fmt::Display], span: Span) -> Error {
    let given = if types.is_empty() { "nothing".into() } else { crate::value::commas(types) };
    Error::at(span, format!("`{name}` cannot take {given}"))
}

/// Fails at the first name that repeats an earlier one.
fn require_distinct<'a>(names: impl IntoIterator<Item = &'a Ident>) -> Result<(), Error> {
    let mut seen = std::collections::BTreeSet::new();
    match names.into_iter().find(|ident| !seen.insert(&ident.name)) {
        None => Ok(()),
        Some(Ident { name, span }) => {
            Err(Error::at(*span, format!("`{name}` is declared twice")).hint("rename one of them"))
        }
    }
}

pub(crate) fn formula(
    rules: &Rules,
    scope: Scope,
    ty: &Type,
    node: &Node,
    defs: &[Def],
    sources: Vec<Arc<Source>>,
) -> Result<Formula, Error> {
    require_distinct(defs.iter().map(|def| &def.name))?;
    let mut checker = Checker::new(Globals::of(rules), &rules.file.defs, defs);
    match scope {
        Scope::Position => checker.frame.sees_position = true,
        Scope::Input => {
            checker.frame.fields = rules.input.as_ref().map_err(Error::clone)?.fields.clone()
        }
    }
    let expr = Expr { ty: ty.clone(), ..checker.expect(node, ty)? };
    if let (Scope::Input, Ok(input)) = (scope, &rules.input) {
        checker.require_params(&expr, &input.params)?;
    }
    let defs = checker.helpers.own_lines();
    Ok(Formula { scope, expr, helpers: checker.finish()?, defs, sources })
}

pub(crate) fn constant(node: &Node) -> Result<(Expr, Vec<Helper>), Error> {
    let mut checker = Checker::new(Globals::default(), &[], &[]);
    Ok((checker.expr(node)?, checker.finish()?))
}
