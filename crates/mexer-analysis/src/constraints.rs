//! What the `where` conditions say about lists and numbers.

use mexer_lang::{
    Builtin, Clause, Domain, Expr, ExprKind, Input, Read, Rules, Slot, Start, Type, Value,
};

use super::narrow::allowed;
use super::{Analysis, Env, Facts, Interval, Range};

impl Env {
    /// Narrows the globals to those that are positions.
    pub fn keep_positions(&mut self, rules: &Rules) {
        for (range, variable) in self.globals.iter_mut().zip(&rules.variables) {
            *range = range.admitted(&variable.kind);
        }
        let mut facts = Facts::default();
        let analysis =
            Analysis::new(&mut facts, &rules.helpers, &self.globals[..rules.param_count]);
        let mut constraints = Constraints { analysis, input: None, index: None };
        let mut inner = Env { globals: self.globals.clone(), ..Env::default() };
        for condition in rules.position_where.iter().cycle().take(3) {
            constraints.assume(condition, &mut inner);
        }
        self.globals = inner.globals;
    }

    /// Narrows the fields and the params by what the rules ask of a test.
    pub(super) fn keep_tests(&mut self, rules: &Rules, input: &Input) {
        let mut facts = Facts::default();
        let analysis = Analysis::new(&mut facts, &rules.helpers, &self.globals);
        Constraints { analysis, input: Some(input), index: None }.pass(rules, input, self);
    }
}

/// Narrows lists as well as integers, by conditions that are known to hold.
struct Constraints<'a> {
    analysis: Analysis<'a>,
    input: Option<&'a Input>,
    /// Inside `all([... for i in 0..n])`: the end `n`.
    index: Option<&'a Expr>,
}

impl<'a> Constraints<'a> {
    fn pass(&mut self, rules: &'a Rules, input: &'a Input, env: &mut Env) {
        for read in input.header.iter().chain(&input.test) {
            let Read::Rows { columns, count } = read else { continue };
            for &column in columns {
                let rows = self.range(count, env).int();
                if let Range::Sequence(length, _) = &mut env.fields[column] {
                    *length = length.meet(&rows);
                    self.bound(count, &length.clone(), env);
                }
            }
        }
        for (i, (param, value)) in rules.params().iter().zip(&input.params).enumerate() {
            env.globals[i] = self.range(value, env).admitted(&param.kind);
        }
        rules.param_where.iter().chain(&input.constraint).for_each(|all| self.assume(all, env));
        let mut values: Vec<&Expr> = input.params.iter().collect();
        let mut start = Env { globals: env.globals.clone(), ..Env::default() };
        match &input.start {
            Start::One(exprs) => {
                values.extend(exprs);
                start.globals.extend(exprs.iter().map(|expr| self.range(expr, env)));
                start.keep_positions(rules);
            }
            Start::Split(parts) => self.bound_items(parts, &Interval::NATURAL, env),
        }
        for (value, range) in values.into_iter().zip(&start.globals) {
            match range {
                Range::Int(interval) => self.bound(value, interval, env),
                _ => self.bound_items(value, &range.item().int(), env),
            }
        }
    }

    fn range(&mut self, expr: &Expr, env: &Env) -> Range {
        self.analysis.settle(|analysis| analysis.range(expr, env))
    }

    fn assume(&mut self, condition: &'a Expr, env: &mut Env) {
        for part in condition.conjuncts() {
            match &part.kind {
                ExprKind::Compare(first, links) => {
                    let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                    for (left, (op, right)) in lefts.zip(links).filter(|(e, _)| e.ty == Type::Int) {
                        let [a, b] = allowed(*op, &self.range(left, env), &self.range(right, env));
                        self.bound(left, &a, env);
                        self.bound(right, &b, env);
                    }
                }
                ExprKind::Builtin(Builtin::All, args) if self.index.is_none() => {
                    self.assume_all(&args[0], env);
                }
                _ if self.index.is_some() => {}
                _ => {
                    if let [Some(holds), _] = self.analysis.settle(|this| this.branch(part, env)) {
                        *env = holds;
                    }
                }
            }
        }
    }

    fn assume_all(&mut self, list: &'a Expr, env: &mut Env) {
        let ExprKind::Comprehension(body, clauses) = &list.kind else { return };
        let [Clause::For(_, domain)] = &clauses[..] else { return };
        let mut inner = env.clone();
        inner.locals.push(self.analysis.settle(|this| this.domain(domain, env)).1);
        match domain {
            Domain::Each(list) => {
                self.assume(body, &mut inner);
                self.bound_items(list, &inner.locals[env.locals.len()].int(), env);
            }
            Domain::Range { from, to, .. }
                if env.locals.is_empty() && *from == Expr::constant(Value::int(0)) =>
            {
                self.index = Some(to);
                self.assume(body, &mut inner);
                self.index = None;
                // There may be no round at all, so only what was learnt of elements is kept.
                let outer = env.fields.iter_mut().chain(&mut env.globals);
                for (outer, inner) in outer.zip(inner.fields.iter().chain(&inner.globals)) {
                    if let Range::Sequence(_, item) = outer {
                        **item = inner.item();
                    }
                }
            }
            _ => {}
        }
    }

    /// The expression that gives the length of a list field.
    fn rows(&self, list: &Expr) -> Option<&'a Expr> {
        let (input, ExprKind::Var(_, Slot::Field(field))) = (self.input?, &list.kind) else {
            return None;
        };
        input.header.iter().chain(&input.test).find_map(|read| match read {
            Read::Rows { columns, count } if columns.contains(field) => Some(count),
            _ => None,
        })
    }

    /// Whether `list[index]` runs over the whole list.
    fn runs_over(&self, list: &Expr, index: &Expr) -> bool {
        let Some(end) = self.index else { return false };
        let whole = match &end.kind {
            ExprKind::Builtin(Builtin::Len, of) => {
                of[0] == *list
                    || self.rows(list).is_some_and(|rows| self.rows(&of[0]) == Some(rows))
            }
            _ => self.rows(list) == Some(end),
        };
        whole && matches!(index.kind, ExprKind::Var(_, Slot::Local(0)))
    }

    fn bound(&mut self, expr: &Expr, allowed: &Interval, env: &mut Env) {
        if allowed.is_empty() {
            return;
        }
        match &expr.kind {
            ExprKind::Var(..) => _ = self.analysis.restrict(expr, allowed, env),
            ExprKind::Index(list, index) if self.runs_over(list, index) => {
                self.bound_items(list, allowed, env);
            }
            // A loop may have no round, so it says nothing of a list that it does not run over.
            ExprKind::Builtin(Builtin::MaxOf | Builtin::MinOf | Builtin::Sum, _)
                if self.index.is_some() => {}
            ExprKind::Builtin(Builtin::MaxOf, of) => {
                self.bound_items(&of[0], &allowed.or_less(), env)
            }
            ExprKind::Builtin(Builtin::MinOf, of) => {
                self.bound_items(&of[0], &allowed.or_more(), env)
            }
            ExprKind::Builtin(Builtin::Sum, of) => {
                if self.range(&of[0], env).item().int().within(&Interval::NATURAL) {
                    self.bound_items(&of[0], &allowed.or_less(), env);
                }
            }
            ExprKind::Builtin(Builtin::Len, of) => {
                if let ExprKind::Var(_, slot) = of[0].kind
                    && let Some(Range::Sequence(length, _)) = env.slot(slot)
                {
                    *length = length.meet(allowed);
                }
            }
            _ => {
                for (operand, allowed) in self.analysis.operands(expr, allowed, env) {
                    self.bound(operand, &allowed, env);
                }
            }
        }
    }

    fn bound_items(&mut self, list: &Expr, allowed: &Interval, env: &mut Env) {
        match &list.kind {
            ExprKind::Var(_, slot) => {
                if let Some(Range::Sequence(_, item)) = env.slot(*slot)
                    && let Range::Int(known) = &mut **item
                    && !allowed.is_empty()
                {
                    *known = known.meet(allowed);
                }
            }
            ExprKind::Concat(a, b) => {
                [a, b].iter().for_each(|part| self.bound_items(part, allowed, env))
            }
            ExprKind::List(items) => items.iter().for_each(|item| self.bound(item, allowed, env)),
            _ => {}
        }
    }
}
