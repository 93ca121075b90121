//! Short lists of numbers that a move makes only to take them apart, such as the coordinates of a
//! neighbouring cell, are those numbers. No list is built for them.

use mexer_lang::{Builtin, Clause, CompareOp, Domain, Expr, ExprKind, MoveRule, Rules, Type};

use crate::lookahead::cannot_fail;
use crate::loops::{Replacement, replace_in_play};
use crate::pattern::{comparison, play_mut, range, shows_choices};

const LONGEST_TUPLE: usize = 4;
const MOST_TUPLES: usize = 12;
const MOST_ROUNDS: usize = 40;
const MOST_NODES: usize = 3_000;

pub fn without_tuples(rules: &Rules) -> Option<(Rules, String)> {
    let (mut new, in_moves) = (rules.clone(), !shows_choices(rules));
    let (mut rounds, mut is_simpler) = (0, false);
    loop {
        let mut is_changed = false;
        for (expr, depth) in play_mut(&mut new) {
            *expr = expr.clone().simplified(depth).rewrite(depth, |node, depth| {
                let plain = taken_apart(node);
                is_simpler |= plain.is_some();
                if let Some(plain) = plain.or_else(|| written_out(node, depth, rules)) {
                    (*node, is_changed) = (plain, true);
                }
            });
        }
        if replace_in_play(&mut new, in_moves, &fused) {
            (is_changed, is_simpler) = (true, true);
        }
        if in_moves {
            let count = new.moves.len();
            new.moves = new.moves.iter().flat_map(by_halves).collect();
            is_changed |= new.moves.len() > count;
        }
        rounds += 1;
        if rounds > MOST_ROUNDS || new.exprs().flat_map(Expr::walk).nth(MOST_NODES).is_some() {
            return None;
        } else if !is_changed {
            return is_simpler.then(|| (new, "coordinates are numbers, and no lists".into()));
        }
    }
}

/// The numbers of a short list that is written out.
fn tuple(expr: &Expr) -> Option<&[Expr]> {
    match &expr.kind {
        ExprKind::List(items) if (1..=LONGEST_TUPLE).contains(&items.len()) => {
            items.iter().all(|item| item.ty == Type::Int).then_some(items)
        }
        _ => None,
    }
}

/// The same for a list of those, all of one length.
fn tuples(expr: &Expr) -> Option<Vec<&[Expr]>> {
    let ExprKind::List(items) = &expr.kind else { return None };
    let all: Vec<&[Expr]> = items.iter().map(tuple).collect::<Option<_>>()?;
    let is_even = all.windows(2).all(|pair| pair[0].len() == pair[1].len());
    (is_even && (1..=MOST_TUPLES).contains(&all.len())).then_some(all)
}

fn are_sure(items: &[Expr]) -> bool {
    items.iter().all(cannot_fail)
}

/// Whether two tuples are equal. Every number that can fail is evaluated.
fn are_equal(a: &[Expr], b: &[Expr]) -> Option<Expr> {
    let pairs = a.iter().zip(b).filter(|_| a.len() == b.len());
    match are_sure(a) && are_sure(b) {
        true => pairs.map(|(a, b)| a.clone().equals(b)).reduce(Expr::and),
        false => Some(pairs.map(|(a, b)| a ^ b).reduce(|a, b| a | b)?.equals(0)),
    }
}

/// A node that reads tuples, without them.
fn taken_apart(node: &Expr) -> Option<Expr> {
    let unless = |is_negated, test: Expr| if is_negated { !test } else { test };
    match (&node.kind, comparison(node)) {
        (ExprKind::Index(of, index), _) => {
            let items = tuple(of).filter(|own| are_sure(own))?;
            items.get(usize::try_from(index.as_number()?).ok()?).cloned()
        }
        (ExprKind::Builtin(Builtin::Len, args), _) => match &args[0].kind {
            ExprKind::Comprehension(each, clauses) if tuple(each).is_some_and(are_sure) => {
                let zeros = ExprKind::Comprehension(Expr::from(0).into(), clauses.clone());
                Some(Builtin::Len.call([Expr::new(zeros, Type::list(Type::Int))]))
            }
            _ => Some(tuple(&args[0]).filter(|own| are_sure(own))?.len().into()),
        },
        (_, Some((a, op @ (CompareOp::Eq | CompareOp::Ne), b))) => {
            Some(unless(op == CompareOp::Ne, are_equal(tuple(a)?, tuple(b)?)?))
        }
        (_, Some((item, op @ (CompareOp::In | CompareOp::NotIn), list))) => {
            let own = tuple(item).filter(|own| are_sure(own))?;
            let all = tuples(list).filter(|all| all.iter().all(|own| are_sure(own)))?;
            let tests: Vec<Expr> = all.iter().map(|b| are_equal(own, b)).collect::<Option<_>>()?;
            let is_in = tests.into_iter().reduce(Expr::or)?;
            Some(unless(op == CompareOp::NotIn, is_in))
        }
        _ => None,
    }
}

/// Brings tuples to where they are read: out of a helper, a branch or two joined lists.
fn written_out(node: &Expr, depth: usize, rules: &Rules) -> Option<Expr> {
    match &node.kind {
        ExprKind::Call(_, index, args) => {
            let helper = &rules.helpers[*index];
            let called = helper.body.helpers_called(&rules.helpers);
            let is_plain = |arg: &Expr| tuple(arg).is_some() || tuples(arg).is_some();
            let makes_tuples = node.ty == Type::list(Type::list(Type::Int))
                && helper.body.walk().any(|own| tuple(own).is_some());
            // An argument is then evaluated at each use, and perhaps at none.
            let is_cheap = |arg: &Expr| arg.walk().all(|own| cannot_fail(own) || is_plain(own));
            ((makes_tuples || args.iter().any(is_plain))
                && args.iter().all(is_cheap)
                && !helper.is_prelude()
                && !called.contains(index))
            .then(|| helper.body.applied(args, depth))
        }
        ExprKind::If(test, a, b) => {
            let (a, b) = tuple(a).zip(tuple(b)).filter(|(a, b)| a.len() == b.len())?;
            Some(Expr::list(a.iter().zip(b).map(|(a, b)| (**test).clone().choose(a, b))))
        }
        ExprKind::Concat(a, b) => {
            tuples(a).and(tuples(b))?;
            Some(Expr::list([a.children(), b.children()].concat()))
        }
        _ => None,
    }
}

/// A clause that binds a tuple, as clauses that bind its numbers.
fn fused(name: &str, domain: &Domain, depth: usize) -> Option<Replacement> {
    // A pair that is taken apart has a name such as `(u, v)`.
    let name = if name.starts_with('(') { "pair" } else { name };
    let named = |mut clauses: Vec<Clause>, items: Vec<Expr>| {
        let base = depth + clauses.iter().filter_map(Clause::binder).count();
        let mut next = base;
        let locals = items.iter().enumerate().map(|(i, item)| {
            if matches!(item.kind, ExprKind::Const(_) | ExprKind::Var(..)) {
                return item.clone();
            }
            let name = format!("{name}_{i}");
            clauses.push(Clause::For(name.as_str().into(), Domain::Let(item.moved(base, next))));
            next += 1;
            Expr::local(&name, next - 1, Type::Int)
        });
        let value = Expr::list(locals.collect::<Vec<_>>());
        Some(Replacement { clauses, value })
    };
    match domain {
        Domain::Let(value) => named(Vec::new(), tuple(value)?.to_vec()),
        Domain::Part { of, index, count } => {
            let items = tuple(of).filter(|own| own.len() == *count && are_sure(own))?;
            Some(Replacement { clauses: Vec::new(), value: items[*index].clone() })
        }
        Domain::Each(Expr { kind: ExprKind::Comprehension(each, clauses), .. }) => {
            named(clauses.clone(), tuple(each)?.to_vec())
        }
        Domain::Each(list) => {
            let (all, name) = (tuples(list)?, format!("at_{name}"));
            let (place, (last, others)) = (Expr::local(&name, depth, Type::Int), all.split_last()?);
            let column = |i: usize| {
                let own = |row: &[Expr]| row[i].moved(depth, depth + 1);
                let rows = others.iter().enumerate();
                rows.rfold(own(last), |rest, (j, row)| match own(row) {
                    same if same == rest => rest,
                    own => place.clone().equals(j).choose(own, rest),
                })
            };
            named(vec![range(&name, 0, all.len().into())], (0..last.len()).map(column).collect())
        }
        _ => None,
    }
}

/// A move for each half of `for cell in some + others`.
fn by_halves(rule: &MoveRule) -> Vec<MoveRule> {
    let halves = rule.clauses.iter().enumerate().find_map(|(place, clause)| match clause {
        Clause::For(name, Domain::Each(Expr { kind: ExprKind::Concat(a, b), ty, .. }))
            if *ty == Type::list(Type::list(Type::Int)) =>
        {
            Some((place, name, [a, b]))
        }
        _ => None,
    });
    let Some((place, name, halves)) = halves else { return vec![rule.clone()] };
    let over = |half: &Expr| {
        let mut rule = rule.clone();
        rule.clauses[place] = Clause::For(name.clone(), Domain::Each(half.clone()));
        rule
    };
    halves.map(|half| over(half)).into()
}
