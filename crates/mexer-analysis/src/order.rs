//! A lexicographic order of the variables in which every move goes one way.

use mexer_lang::{
    ArithOp, Builtin, Clause, Domain, Effect, Expr, ExprKind, Kind, MoveRule, Rules, Slot, Type,
    Variable,
};

use crate::{End, Env, Facts, Interval, Range, Reach, Relations};

/// Whether it is shown that play never comes back to a position.
pub fn is_acyclic(rules: &Rules) -> bool {
    let range = |variable: &Variable| match variable.kind.innermost() {
        Kind::Int => Range::anything(&variable.kind.ty()).with_numbers_in(&Interval::NATURAL),
        _ => Range::anything(&variable.kind.ty()),
    };
    let anywhere = Env { globals: rules.variables.iter().map(range).collect(), ..Env::default() };
    let mut facts = Facts::default();
    Reach::from(rules, &anywhere, &mut facts);
    let changes = Changes::of(rules, &facts, &Relations::default());
    changes.order(rules.position_variables().len(), None).is_some()
}

/// How much each variable after the params changes, for each way in which a move can go. For a
/// sequence only the sign counts: it is that of the length, and then of the sum.
pub struct Changes(Vec<Vec<Interval>>);

impl Changes {
    pub fn of(rules: &Rules, facts: &Facts, relations: &Relations) -> Self {
        let mut all = Vec::new();
        for (index, rule) in rules.moves.iter().enumerate() {
            for mut changes in (Move { rules, rule, facts }).changes() {
                for (i, change) in (rules.param_count..).zip(&mut changes) {
                    let both =
                        change.meet(relations.signs.get(&(index, i)).unwrap_or(&Interval::ALL));
                    // They disagree only about a move that is never made.
                    *change = if both.is_empty() { change.clone() } else { both };
                }
                all.push(changes);
            }
        }
        Self(all)
    }

    pub fn never_grows(&self, variable: usize) -> bool {
        self.0.iter().all(|changes| changes[variable].high <= End::at(0))
    }

    pub fn never_falls(&self, variable: usize) -> bool {
        self.0.iter().all(|changes| !changes[variable].low.is_negative())
    }

    /// The variables that decide, most significant first, each with whether moves raise it. The
    /// variable `first` must be one that never grows.
    pub fn order(&self, variables: usize, first: Option<usize>) -> Option<Vec<(usize, bool)>> {
        let stays = |changes: &&Vec<Interval>| first.is_none_or(|i| !changes[i].high.is_negative());
        let mut open: Vec<_> = self.0.iter().filter(stays).collect();
        let mut order = Vec::from_iter(first.map(|i| (i, false)));
        while !open.is_empty() {
            let gain = |changes: &[Interval], (i, rises): (usize, bool)| match rises {
                true => changes[i].low.clone(),
                false => changes[i].high.negated(),
            };
            let next = [false, true]
                .into_iter()
                .flat_map(|rises| (0..variables).map(move |i| (i, rises)))
                .find(|&way| {
                    open.iter().all(|changes| !gain(changes, way).is_negative())
                        && order.iter().all(|(used, _)| *used != way.0)
                        && open.iter().any(|changes| gain(changes, way) > End::at(0))
                })?;
            open.retain(|changes| gain(changes, next) == End::at(0));
            order.push(next);
        }
        Some(order)
    }
}

/// How far the largest magnitude among the integers in the variables `group` can rise in one move, and the
/// largest that a move gives one of them afresh.
pub(super) fn drift(rules: &Rules, facts: &Facts, group: &[usize]) -> (End, End) {
    let (mut step, mut fresh) = (End::at(0), End::at(0));
    for rule in &rules.moves {
        let Effect::Assign(assignments) = &rule.effect else { return (End::High, fresh) };
        for set in assignments.iter().filter(|set| group.contains(&set.variable)) {
            match facts.range(&set.value).numbers().magnitude() {
                End::High => {
                    let is_old = |mut old: &Expr| {
                        while let ExprKind::Index(list, _) | ExprKind::Slice(list, ..) = &old.kind {
                            old = list;
                        }
                        group.iter().any(|&i| is_variable(old, i))
                    };
                    step = step
                        .max(Move { rules, rule, facts }.change(&set.value, &is_old).magnitude());
                }
                own => fresh = fresh.max(own),
            }
        }
    }
    (step, fresh)
}

#[derive(Clone, Copy)]
struct Move<'a> {
    rules: &'a Rules,
    rule: &'a MoveRule,
    facts: &'a Facts,
}

/// What the `for` variable at this index of a move runs over.
fn domain(rule: &MoveRule, local: usize) -> Option<&Domain> {
    let mut domains = rule.clauses.iter().filter_map(|clause| match clause {
        Clause::For(_, domain) => Some(domain),
        Clause::If(_) => None,
    });
    domains.nth(local)
}

impl Move<'_> {
    fn changes(self) -> Vec<Vec<Interval>> {
        let (first, count) = (self.rules.param_count, self.rules.position_variables().len());
        let assignments = match &self.rule.effect {
            Effect::Split(parts) => return self.part_changes(parts),
            Effect::Assign(assignments) => assignments,
        };
        let mut changes = vec![Interval::point(0); count];
        for assignment in assignments {
            let (i, value) = (assignment.variable, &assignment.value);
            let change = match &assignment.path[..] {
                [] => self.variable_change(value, i),
                [_, _, ..] => Interval::ALL,
                [_] if value.ty != Type::Int => Interval::ALL,
                [index] => self.change(value, &|old| match &old.kind {
                    ExprKind::Index(of, at) => is_variable(of, i) && **at == *index,
                    _ => false,
                }),
            };
            changes[i - first] = changes[i - first].apply(ArithOp::Add, &change);
        }
        vec![changes]
    }

    fn part_changes(self, parts: &Expr) -> Vec<Vec<Interval>> {
        let (first, count) = (self.rules.param_count, self.rules.position_variables().len());
        let part = |part: &Expr| match &part.kind {
            ExprKind::Tuple(values) => values
                .iter()
                .zip(first..)
                .map(|(value, i)| self.variable_change(value, i))
                .collect(),
            _ if count == 1 => vec![self.variable_change(part, first)],
            _ => vec![Interval::ALL; count],
        };
        match &parts.kind {
            ExprKind::List(items) => items.iter().map(part).collect(),
            ExprKind::Comprehension(item, _) => vec![part(item)],
            ExprKind::If(_, a, b) | ExprKind::Concat(a, b) => {
                [self.part_changes(a), self.part_changes(b)].concat()
            }
            _ if parts.ty == Type::list(Type::Never) => Vec::new(),
            _ => vec![vec![Interval::ALL; count]],
        }
    }

    fn variable_change(self, value: &Expr, variable: usize) -> Interval {
        match value.ty {
            Type::Int => self.change(value, &|old| is_variable(old, variable)),
            _ if self.is_shorter(value, variable) => Interval::POSITIVE.negated(),
            _ => Interval::ALL,
        }
    }

    /// Whether `value` is the sequence `variable` with something taken out.
    fn is_shorter(self, value: &Expr, variable: usize) -> bool {
        let part = |of: &Expr| is_variable(of, variable) || self.is_shorter(of, variable);
        let is_length = |e: &Expr| match &e.kind {
            ExprKind::Builtin(Builtin::Len, of) => is_variable(&of[0], variable),
            _ => false,
        };
        match &value.kind {
            ExprKind::Builtin(Builtin::Remove, args) => part(&args[0]),
            ExprKind::Slice(of, from, to) => {
                part(of)
                    && (from
                        .as_ref()
                        .is_some_and(|from| self.facts.always(from, &Interval::POSITIVE))
                        || to
                            .as_ref()
                            .is_some_and(|to| self.change(to, &is_length).high.is_negative()))
            }
            ExprKind::Concat(a, b) => match (&a.kind, &b.kind) {
                (ExprKind::Slice(x, _, Some(end)), ExprKind::Slice(y, Some(from), _)) => {
                    is_variable(x, variable)
                        && x == y
                        && self.change(from, &|e| *e == **end).low > End::at(0)
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// Holds `value` minus the quantity that `is_old` recognises.
    fn change(self, value: &Expr, is_old: &dyn Fn(&Expr) -> bool) -> Interval {
        let (change, range) = (|e| self.change(e, is_old), |e| self.facts.range(e).int());
        let from = |e, least: i32| self.facts.always(e, &Interval::point(least).or_more());
        let bound = match &value.kind {
            _ if is_old(value) => Interval::point(0),
            ExprKind::Arith(ArithOp::Add, a, b) => change(a)
                .apply(ArithOp::Add, &range(b))
                .meet(&change(b).apply(ArithOp::Add, &range(a))),
            ExprKind::Arith(ArithOp::Sub, a, b) => change(a).apply(ArithOp::Sub, &range(b)),
            ExprKind::Arith(op, a, b) if from(a, 0) && from(b, 1) => {
                let strict = i32::from(from(a, 1) && from(b, 2));
                match op {
                    ArithOp::Div => change(a).shifted(-strict).or_less(),
                    ArithOp::Mod => change(a).or_less().meet(&change(b).shifted(-1).or_less()),
                    ArithOp::Mul => change(a).shifted(strict).or_more(),
                    _ => Interval::ALL,
                }
            }
            ExprKind::If(_, a, b) => change(a).join(&change(b)),
            ExprKind::Builtin(Builtin::Min, args) => {
                args.iter().fold(Interval::ALL, |all, arg| all.meet(&change(arg).or_less()))
            }
            ExprKind::Builtin(Builtin::Max, args) => {
                args.iter().fold(Interval::EMPTY, |all, arg| all.join(&change(arg)))
            }
            ExprKind::Var(_, Slot::Local(i)) => match domain(self.rule, *i) {
                Some(Domain::Range { from, to, inclusive }) => change(from)
                    .or_more()
                    .meet(&change(to).shifted(i32::from(*inclusive) - 1).or_less()),
                Some(Domain::Let(value)) => change(value),
                _ => Interval::ALL,
            },
            _ => Interval::ALL,
        };
        // Code that is never reached has empty ranges, from which nothing may be concluded.
        if bound.is_empty() { Interval::ALL } else { bound }
    }
}

pub fn is_variable(expr: &Expr, variable: usize) -> bool {
    matches!(expr.kind, ExprKind::Var(_, Slot::Global(i)) if i == variable)
}
