//! Helpers have no declared types, so each is checked once for every list of argument types.
//!
//! The result type of a recursive helper is the least fixed point: it starts as `Never`, and the
//! body is checked again until the type stops growing.

use super::{Checker, Frame, Globals, Tuples, cannot_take, require_distinct, typed};
use crate::syntax::{Def, Ident, PRELUDE};
use crate::{Error, Expr, ExprKind, Helper, Rules, Slot, Span, Type};

/// Bounds the work on a file whose helpers call each other with ever new types.
const MOST_CHECKS: usize = 20_000;

pub(super) struct Helpers<'a> {
    game: &'a [Def],
    own: &'a [Def],
    instances: Vec<Instance>,
    checks: usize,
    /// Counts each `(a, b)` that is met, directly or in an instance that is used again.
    pub pairs: usize,
}

struct Instance {
    /// An index into the helpers of the prelude, then the game's, then the formula's own.
    def: usize,
    args: Vec<Type>,
    result: Type,
    /// `None` while it is being checked.
    body: Option<Expr>,
    /// It was called while it was being checked, so a caller relied on `result`.
    recursive: bool,
    /// Whether each `(a, b)` in it is a tuple, if it has one.
    tuples: Option<bool>,
}

impl<'a> Helpers<'a> {
    pub fn new(game: &'a [Def], own: &'a [Def]) -> Self {
        Self { game, own, instances: Vec::new(), checks: 0, pairs: 0 }
    }

    pub fn count(&self) -> usize {
        self.instances.len()
    }

    pub fn forget_from(&mut self, instance: usize) {
        self.instances.truncate(instance);
    }

    /// The index of the first of the formula's own helpers.
    fn first_own(&self) -> usize {
        PRELUDE.len() + self.game.len()
    }

    fn def(&self, index: usize) -> &'a Def {
        match index.checked_sub(PRELUDE.len()) {
            None => &PRELUDE[index],
            Some(i) => self.game.get(i).unwrap_or_else(|| &self.own[i - self.game.len()]),
        }
    }

    /// The helpers that the body of `within` may call. The prelude's never see the game's, and the
    /// game's never see a formula's.
    pub fn visible(
        &self,
        within: Option<usize>,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Def)> {
        let count = match within {
            Some(def) if def < PRELUDE.len() => PRELUDE.len(),
            Some(def) if def < self.first_own() => self.first_own(),
            _ => self.first_own() + self.own.len(),
        };
        let in_prelude = within.is_some_and(|def| def < PRELUDE.len());
        let is_private = |def: &Def| def.name.span.in_prelude() && def.name.name.starts_with('_');
        let all = (0..count).map(|index| (index, self.def(index)));
        all.filter(move |(_, def)| in_prelude || !is_private(def))
    }

    /// The helper that `name` means in the body of `within`.
    pub fn find(&self, name: &str, within: Option<usize>) -> Option<usize> {
        self.visible(within).rfind(|(_, def)| *def.name.name == *name).map(|(index, _)| index)
    }

    fn helper(&self, instance: &Instance) -> Option<Helper> {
        let def = self.def(instance.def);
        let args = def.args.iter().map(|arg| arg.name.clone()).zip(instance.args.clone()).collect();
        Some(Helper { name: def.name.name.clone(), args, body: instance.body.clone()? })
    }

    /// The variables of the game that `expr` reads, directly or through helpers.
    pub fn params_read(&self, expr: &Expr) -> impl Iterator<Item = usize> {
        let helpers: Vec<Helper> = self.instances.iter().filter_map(|i| self.helper(i)).collect();
        let bodies = expr.helpers_called(&helpers).into_iter().map(|i| &helpers[i].body);
        let read = bodies.chain([expr]).flat_map(Expr::walk).filter_map(|e| match e.kind {
            ExprKind::Var(_, Slot::Global(i)) => Some(i),
            _ => None,
        });
        read.collect::<Vec<_>>().into_iter()
    }

    /// The formula's own helpers that are called, as text, in the order they were given.
    pub fn own_lines(&self) -> Vec<String> {
        let first_use = |def| self.instances.iter().find(|instance| instance.def == def);
        let used = (0..self.own.len()).filter_map(|i| first_use(self.first_own() + i));
        used.filter_map(|instance| Some(self.helper(instance)?.to_string())).collect()
    }
}

/// The helper `name`, of `defs` or the prelude, for these argument types, followed by those that it calls.
pub(crate) fn instance(
    rules: Option<&Rules>,
    defs: &[Def],
    name: &str,
    args: Vec<Type>,
) -> Result<Vec<Helper>, Error> {
    let mut checker = Checker::new(rules.map(Globals::of).unwrap_or_default(), defs, &[]);
    let def = checker.helpers.find(name, None);
    let def = def.filter(|&def| checker.helpers.def(def).args.len() == args.len());
    let def =
        def.ok_or_else(|| Error::new(format!("no `{name}` takes {} argument(s)", args.len())))?;
    checker.instance(def, args)?;
    Ok(checker.helpers.instances.iter().filter_map(|i| checker.helpers.helper(i)).collect())
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        def: usize,
        name: &Ident,
        args: Vec<Expr>,
        span: Span,
    ) -> Result<Expr, Error> {
        let declared = &self.helpers.def(def).args;
        if declared.len() != args.len() {
            let names = crate::value::commas(declared.iter().map(|arg| &arg.name));
            let message =
                format!("`{}` takes {} argument(s), not {}", name.name, declared.len(), args.len());
            return Err(Error::at(span, message)
                .hint(format!("it is declared as `{}({names})`", name.name)));
        }
        let types: Vec<Type> = args.iter().map(|arg| arg.ty.clone()).collect();
        let index = match self.instance(def, types.clone()) {
            Err(_) if def < PRELUDE.len() => {
                let error = cannot_take(&name.name, &types, span);
                return Err(error.hint("the manual of the language says what it takes"));
            }
            index => index?,
        };
        let result = self.helpers.instances[index].result.clone();
        Ok(typed(ExprKind::Call(name.name.clone(), index, args), result, span))
    }

    fn instance(&mut self, def: usize, args: Vec<Type>) -> Result<usize, Error> {
        let (tuples, pairs) = (self.frame.tuples == Tuples::All, self.helpers.pairs);
        let instances = &mut self.helpers.instances;
        let fits = |known: &Instance| {
            known.def == def && known.args == args && known.tuples.is_none_or(|own| own == tuples)
        };
        if let Some(index) = instances.iter().position(fits) {
            instances[index].recursive |= instances[index].body.is_none();
            self.helpers.pairs += usize::from(instances[index].tuples.is_some());
            return Ok(index);
        }
        let (index, result) = (instances.len(), Type::Never);
        instances.push(Instance { def, args, result, body: None, recursive: false, tuples: None });
        loop {
            let body = self.body(index)?;
            let instance = &mut self.helpers.instances[index];
            let settled = !instance.recursive || instance.result == body.ty;
            instance.result = body.ty.clone();
            if settled {
                instance.body = Some(body);
                // Those checked since may call this one, and so share its reading.
                let users = if instance.recursive { usize::MAX } else { 1 };
                if self.helpers.pairs > pairs {
                    let all = self.helpers.instances[index..].iter_mut().take(users);
                    all.for_each(|instance| instance.tuples = Some(tuples));
                }
                return Ok(index);
            }
            // What was checked since may have relied on the old result.
            self.helpers.instances.truncate(index + 1);
        }
    }

    fn body(&mut self, index: usize) -> Result<Expr, Error> {
        let Instance { def: within, args, .. } = &self.helpers.instances[index];
        let def = self.helpers.def(*within);
        require_distinct(&def.args)?;
        let locals = def.args.iter().map(|arg| arg.name.clone()).zip(args.clone()).collect();
        let frame = Frame {
            locals,
            within: Some(*within),
            tuples: if self.frame.tuples == Tuples::All { Tuples::All } else { Tuples::None },
            ..Frame::default()
        };
        self.helpers.checks += 1;
        if self.helpers.checks > MOST_CHECKS {
            let message = format!(
                "the types of the helpers are not settled after the limit of {MOST_CHECKS} checks"
            );
            return Err(
                Error::at(def.name.span, message).hint("use fewer helpers that call each other")
            );
        }
        let caller = std::mem::replace(&mut self.frame, frame);
        let body = self.expr(&def.body);
        self.frame = caller;
        body
    }

    /// The table that the checked calls index. Helpers that nothing calls are checked too, as far
    /// as is possible without knowing their arguments, and then dropped.
    pub(super) fn finish(mut self) -> Result<Vec<Helper>, Error> {
        let called = self.helpers.instances.iter().filter_map(|i| self.helpers.helper(i)).collect();
        let first =
            if self.helpers.own.is_empty() { PRELUDE.len() } else { self.helpers.first_own() };
        for def in first..self.helpers.first_own() + self.helpers.own.len() {
            if self.helpers.instances.iter().all(|instance| instance.def != def) {
                let args = vec![Type::Never; self.helpers.def(def).args.len()];
                self.with_tuples_or(Tuples::None, |checker| checker.instance(def, args.clone()))?;
            }
        }
        Ok(called)
    }
}
