//! A bag of small numbers, to which moves only add one that it lacks, is a mask.

use mexer_lang::{Builtin, Clause, CompareOp, Effect, Expr, ExprKind, Kind, Rules};

use super::apply::{Encoding, apply, inline_readers, sequences};
use super::members::{has, members};
use crate::draft::Draft;
use crate::limits::{WORD_BITS, in_play};
use crate::lookahead::assignments;
use crate::pattern::{comparison, global, written_length};
use crate::scope::Scope;

struct Set {
    variable: usize,
    mask: Expr,
    members: Expr,
}

pub fn set(rules: &Rules) -> Option<(Rules, String)> {
    sequences(rules).find_map(|variable| {
        let (list, plain) = (Expr::global(rules, variable), inline_readers(rules, &[variable]));
        let kind = &rules.variables[variable].kind;
        let is_unordered =
            *kind == Kind::bag() || *kind == Kind::list() && ignores_order(&plain, &list);
        (is_unordered && adds_only_new(&plain, variable)).then_some(())?;
        (in_play(rules, variable)?.item().int().high.count() < WORD_BITS).then_some(())?;
        let mut draft = Draft::new(&plain);
        draft.drop(variable);
        let mask = draft.add_variable("mask", Kind::Int);
        let members = members(&mut draft, &mask, Builtin::Bitlen.call([mask.clone()]));
        let note = format!("`{list}` is the one bits of `{mask}`");
        apply(&mut draft, &[variable], &Set { variable, mask, members })?;
        let rules = draft.finish(&|values| match values.unsorted(variable)? {
            empty if written_length(&empty) == Some(0) => Some(vec![0.into()]),
            Expr { kind: ExprKind::List(items), .. } if items.len() == 1 => {
                Some(vec![Expr::from(1) << &items[0]])
            }
            _ => None,
        })?;
        Some((rules, note))
    })
}

/// The `v` of `list + [v]`.
fn added(value: &Expr, variable: usize) -> Option<&Expr> {
    let ExprKind::Concat(a, b) = &value.kind else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(old, new)| match &new.kind {
        ExprKind::List(items) if items.len() == 1 && global(old) == Some(variable) => items.first(),
        _ => None,
    })
}

/// The `v` of `[v]`, with which a move begins anew.
fn only(value: &Expr) -> Option<&Expr> {
    if let ExprKind::List(items) = &value.kind
        && let [item] = &items[..]
    {
        Some(item)
    } else {
        None
    }
}

fn adds_only_new(rules: &Rules, variable: usize) -> bool {
    let list = Expr::global(rules, variable);
    rules.moves.iter().all(|rule| {
        let Effect::Assign(sets) = &rule.effect else { return false };
        let conditions =
            rule.clauses.iter().filter(|own| own.binder().is_none()).flat_map(Clause::exprs);
        let guards: Vec<&Expr> = conditions.flat_map(Expr::conjuncts).collect();
        let is_new = |item: &Expr| {
            let has_binder = item.walk().any(|own| matches!(own.kind, ExprKind::Comprehension(..)));
            let tests = [
                item.clone().compare(CompareOp::NotIn, &list),
                !item.clone().compare(CompareOp::In, &list),
            ];
            !has_binder && tests.iter().any(|test| guards.contains(&test))
        };
        let mut own = sets.iter().filter(|set| set.variable == variable);
        own.all(|set| {
            set.path.is_empty()
                && (added(&set.value, variable).is_some_and(is_new) || only(&set.value).is_some())
        })
    })
}

/// Whether each use of the list is a test for an element, a total, or its own growing.
fn ignores_order(rules: &Rules, list: &Expr) -> bool {
    let nodes = || rules.exprs().flat_map(Expr::walk);
    let is_blind = |node: &&Expr| match (&node.kind, comparison(node)) {
        (ExprKind::Builtin(Builtin::Len | Builtin::Sum | Builtin::Xor, args), _) => {
            args[0] == *list
        }
        (_, Some((_, CompareOp::In | CompareOp::NotIn, within))) => within == list,
        _ => false,
    };
    let sets = rules.moves.iter().filter_map(assignments).flatten();
    let growing =
        sets.filter(|set| global(list) == Some(set.variable) && only(&set.value).is_none());
    nodes().filter(|node| *node == list).count()
        == nodes().filter(is_blind).count() + growing.count()
}

impl Encoding for Set {
    fn codes(&self, _: usize) -> Vec<Expr> {
        vec![self.mask.clone()]
    }

    fn read(&self, node: &Expr, scope: &Scope) -> Option<Expr> {
        (global(node.children().last()?)? == self.variable).then_some(())?;
        match (&node.kind, comparison(node)) {
            (ExprKind::Builtin(Builtin::Len, _), _) => {
                Some(Builtin::Popcount.call([self.mask.clone()]))
            }
            (_, Some((item, op @ (CompareOp::In | CompareOp::NotIn), _))) => {
                let (is_natural, bit) =
                    (Expr::from(0).compare(CompareOp::Le, item), has(&self.mask, item.clone()));
                let is_in = if scope.proves(&is_natural) { bit } else { is_natural.and(bit) };
                Some(if op == CompareOp::In { is_in } else { !is_in })
            }
            _ => None,
        }
    }

    fn decode(&self, _: usize) -> Option<Expr> {
        Some(self.members.clone())
    }

    fn encode(&self, variable: usize, value: &Expr, scope: &Scope) -> Option<Vec<Expr>> {
        let item = added(value, variable).or(only(value))?;
        let old = if only(value).is_some() { 0.into() } else { self.mask.clone() };
        let (is_natural, mask) =
            (Expr::from(0).compare(CompareOp::Le, item), old + (Expr::from(1) << item));
        // A negative mask is no position, as a bag with a negative element is none.
        Some(vec![if scope.proves(&is_natural) { mask } else { is_natural.choose(mask, -1) }])
    }
}
