//! A rule written in the language, with its helpers.

use std::fmt;
use std::sync::Arc;

use crate::source::Source;
use crate::{Error, Expr, Helper, Rules, Type, check, syntax};

/// The names that a formula may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The params and the variables of the position.
    Position,
    /// The fields of the input, and the params that they do not hide.
    Input,
}

/// A checked expression about a game. It prints as canonical text, without its `defs`.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) scope: Scope,
    pub(crate) expr: Expr,
    pub(crate) helpers: Vec<Helper>,
    pub(crate) defs: Vec<String>,
    pub(crate) sources: Vec<Arc<Source>>,
}

impl Formula {
    /// Reads an expression of type `ty`. Each of `defs` is a helper such as `def g(n) = n % 4`,
    /// where the word `def` is optional. The game's own helpers can be called too.
    pub fn parse(
        rules: &Rules,
        scope: Scope,
        ty: &Type,
        text: &str,
        defs: &[String],
    ) -> Result<Self, Error> {
        let piece =
            |name: &str, text: &str| Arc::new(Source { name: name.into(), text: text.into() });
        let mut sources = vec![rules.source.clone(), piece("formula", text)];
        sources.extend(defs.iter().map(|def| piece("def", def)));
        let read = || {
            let expr = syntax::parse_expression(1, text)?;
            let defs = defs.iter().zip(2..).map(|(def, source)| syntax::parse_def(source, def));
            let defs = defs.collect::<Result<Vec<_>, _>>()?;
            check::formula(rules, scope, ty, &expr, &defs, sources.clone())
        };
        read().map_err(|error| error.within(&sources))
    }

    /// Reads a condition on positions, such as a losing set.
    pub fn condition(rules: &Rules, text: &str, defs: &[String]) -> Result<Self, Error> {
        Self::parse(rules, Scope::Position, &Type::Bool, text, defs)
    }

    /// Reads an integer function of positions, such as Grundy values or a measure.
    pub fn function(rules: &Rules, text: &str, defs: &[String]) -> Result<Self, Error> {
        Self::parse(rules, Scope::Position, &Type::Int, text, defs)
    }

    /// The names that it may use.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// Its value.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// The helpers that it calls, the game's included. Its calls index this, not the rules' list.
    pub fn helpers(&self) -> &[Helper] {
        &self.helpers
    }

    /// The helpers that it calls and the game does not have, as `def` lines.
    pub fn defs(&self) -> &[String] {
        &self.defs
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}
