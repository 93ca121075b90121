//! Helpers that a program keeps as fixed text in the language.

use std::sync::Arc;

use crate::source::Source;
use crate::{Error, Expr, Helper, Type, check, syntax};

/// `def` lines that belong to no game.
#[derive(Debug)]
pub struct Library {
    source: Arc<Source>,
    defs: Vec<syntax::Def>,
}

impl Library {
    /// Reads the `def` lines of `text`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let source = Arc::new(Source { name: "library".into(), text: text.into() });
        match syntax::parse_file(text) {
            Ok(file) => Ok(Self { source, defs: file.defs }),
            Err(error) => Err(error.within(&[source])),
        }
    }

    /// A call of the helper `name`. It and those that it needs are appended to `helpers`.
    pub fn call(
        &self,
        name: &str,
        args: impl IntoIterator<Item = Expr>,
        helpers: &mut Vec<Helper>,
    ) -> Result<Expr, Error> {
        let args: Vec<Expr> = args.into_iter().collect();
        let types: Vec<Type> = args.iter().map(|arg| arg.ty.clone()).collect();
        let found = check::instance(None, &self.defs, name, types)
            .map_err(|error| error.within(std::slice::from_ref(&self.source)))?;
        let call = Expr::call(name, helpers.len(), args, found[0].body.ty.clone());
        let _ = Expr::from(0).imported(&found, helpers);
        Ok(call)
    }
}
