//! Small questions about the form of an expression, and small pieces to build with.

use mexer_lang::{
    Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Helper, MoveRule, Query, Rules,
    Slot, Type, Value,
};

/// Whether `print` calls `best()`, which shows which moves there are, in which order and by which choices.
pub fn shows_choices(rules: &Rules) -> bool {
    rules.input.iter().flat_map(mexer_analysis::queries).any(|(query, _)| query == Query::Best)
}

/// The index of the param or position variable that it is.
pub fn global(expr: &Expr) -> Option<usize> {
    if let ExprKind::Var(_, Slot::Global(index)) = expr.kind { Some(index) } else { None }
}

pub fn is_local(expr: &Expr, index: usize) -> bool {
    matches!(expr.kind, ExprKind::Var(_, Slot::Local(own)) if own == index)
}

/// The arguments, if it is a call of this function.
pub fn call_of(builtin: Builtin, expr: &Expr) -> Option<&[Expr]> {
    match &expr.kind {
        ExprKind::Builtin(own, args) if *own == builtin => Some(args),
        _ => None,
    }
}

/// The same for a function that the language defines in itself.
pub fn prelude_call<'e>(rules: &Rules, name: &str, expr: &'e Expr) -> Option<&'e [Expr]> {
    let ExprKind::Call(_, index, args) = &expr.kind else { return None };
    let helper = &rules.helpers[*index];
    (helper.is_prelude() && *helper.name == *name).then_some(args)
}

/// A call of the same helper with other arguments.
pub fn with_args(call: &Expr, args: Vec<Expr>) -> Expr {
    let mut call = call.clone();
    if let ExprKind::Call(_, _, own) = &mut call.kind {
        *own = args;
    }
    call
}

/// The two sides of a single comparison.
pub fn comparison(expr: &Expr) -> Option<(&Expr, CompareOp, &Expr)> {
    match &expr.kind {
        ExprKind::Compare(a, links) if let [(op, b)] = &links[..] => Some((a, *op, b)),
        _ => None,
    }
}

/// The number of elements of a list that is written out, or of letters of a literal.
pub fn written_length(expr: &Expr) -> Option<usize> {
    match &expr.kind {
        ExprKind::List(items) => Some(items.len()),
        ExprKind::Const(value) => value.length(),
        _ => None,
    }
}

/// The operands of its outermost `+`s of lists or texts, or itself.
pub fn pieces(value: &Expr) -> Vec<&Expr> {
    match &value.kind {
        ExprKind::Concat(a, b) => [pieces(a), pieces(b)].concat(),
        _ => vec![value],
    }
}

pub fn len(of: &Expr) -> Expr {
    Builtin::Len.call([of.clone()])
}

/// `for name in from..to`.
pub fn range(name: &str, from: impl Into<Expr>, to: Expr) -> Clause {
    Clause::For(name.into(), Domain::Range { from: from.into(), to, inclusive: false })
}

/// `from <= value < to`.
pub fn between(from: impl Into<Expr>, value: &Expr, to: &Expr) -> Expr {
    from.into().compare(CompareOp::Le, value).and(value.clone().compare(CompareOp::Lt, to))
}

/// An integer that cannot be evaluated.
pub fn failure() -> Expr {
    Expr::list([0]).index(1)
}

/// 0, or an empty list or text.
pub fn blank(ty: Type) -> Expr {
    match ty {
        Type::Int => 0.into(),
        Type::Text => Expr::constant(Value::Text("".chars().collect())),
        ty => Expr::new(ExprKind::List(Vec::new()), ty),
    }
}

/// Whether it is a constant that `count` cannot find across two elements, as it can a longer word.
pub fn is_one_element(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Const(value) if value.length().is_none_or(|n| n == 1))
}

pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(Expr::and)
}

/// Whether it reads only params, the locals for which `is_allowed` holds, and those from `depth` on.
pub fn reads_only_params(
    rules: &Rules,
    expr: &Expr,
    depth: usize,
    is_allowed: impl Fn(usize) -> bool,
) -> bool {
    expr.free_slots(depth).into_iter().all(|slot| match slot {
        Slot::Global(index) => index < rules.param_count,
        Slot::Local(index) => is_allowed(index),
        Slot::Field(_) => false,
    })
}

/// Every expression of a move, with the number of locals around it.
pub fn exprs_mut(rule: &mut MoveRule) -> Vec<(&mut Expr, usize)> {
    let (mut all, mut depth) = (Vec::new(), 0);
    for clause in &mut rule.clauses {
        let binds = usize::from(clause.binder().is_some());
        all.extend(clause.exprs_mut().into_iter().map(|expr| (expr, depth)));
        depth += binds;
    }
    let effect: Vec<&mut Expr> = match &mut rule.effect {
        Effect::Assign(sets) => {
            sets.iter_mut().flat_map(|set| set.path.iter_mut().chain([&mut set.value])).collect()
        }
        Effect::Split(parts) => vec![parts],
    };
    all.extend(effect.into_iter().chain(&mut rule.gain).map(|expr| (expr, depth)));
    all
}

/// The same for the whole play: the position's `where`, the endings, the payoff and the moves.
pub fn play_mut(rules: &mut Rules) -> Vec<(&mut Expr, usize)> {
    let endings = rules.endings.iter_mut().map(|ending| &mut ending.condition);
    let whole = rules.position_where.iter_mut().chain(endings).chain(&mut rules.payoff);
    whole.map(|expr| (expr, 0)).chain(rules.moves.iter_mut().flat_map(exprs_mut)).collect()
}

/// Puts a clause that binds a local before the one at `place`. It is written for the depth there.
pub fn insert_binder(rule: &mut MoveRule, place: usize, clause: Clause) {
    let depth = rule.clauses[..place].iter().filter_map(Clause::binder).count();
    let earlier: usize = rule.clauses[..place].iter().map(|own| own.exprs().len()).sum();
    for (expr, inner) in exprs_mut(rule).into_iter().skip(earlier) {
        *expr = expr.moved(depth, depth + 1).rewrite(inner + 1, |_, _| {});
    }
    rule.clauses.insert(place, clause);
}

/// Writes out the calls that are given something for which `is_wanted` holds, so that what the
/// helper does with it can be seen.
pub fn inline_calls(
    expr: &Expr,
    depth: usize,
    helpers: &[Helper],
    is_wanted: &dyn Fn(&Expr) -> bool,
) -> Expr {
    const LARGEST_ARGUMENT: usize = 16;
    const LARGEST_RESULT: usize = 400;
    expr.clone().rewrite(depth, |node, depth| {
        let ExprKind::Call(_, index, args) = &node.kind else { return };
        let body = &helpers[*index].body;
        if args.iter().flat_map(Expr::walk).any(is_wanted)
            && args.iter().all(|arg| arg.walk().nth(LARGEST_ARGUMENT).is_none())
            && !body.helpers_called(helpers).contains(index)
        {
            let body = inline_calls(&body.applied(args, depth), depth, helpers, is_wanted);
            if body.walk().nth(LARGEST_RESULT).is_none() {
                *node = body;
            }
        }
    })
}

/// Writes each `a[..i] + a[i + 1..]` as `remove(a, i)`, which fails for the same `i`.
pub fn with_removals(rules: &Rules) -> Rules {
    let mut new = rules.clone();
    for (expr, depth) in play_mut(&mut new) {
        *expr = expr.clone().rewrite(depth, |node, _| {
            if let ExprKind::Concat(before, after) = &node.kind
                && let ExprKind::Slice(list, None, Some(place)) = &before.kind
                && **after == (**list).clone().slice(Some(&**place + 1), None)
            {
                *node = Builtin::Remove.call([(**list).clone(), (**place).clone()]);
            }
        });
    }
    new
}
