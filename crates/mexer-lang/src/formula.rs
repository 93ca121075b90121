//! A rule written in the language, with its helpers.

use std::fmt;
use std::sync::Arc;

use crate::source::Source;
use crate::{Expr, Helper};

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
