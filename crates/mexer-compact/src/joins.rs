//! A loop over a long fixed list, for the elements whose key is a given one, as a look-up.
//!
//! `for w in words if w[0] == c` gets a sorted param with `hash(w[0]) * len(words) + i` for each
//! index `i`, in which binary search finds the run of `hash(c)`. The guard stays, so a hash may
//! serve several keys.

use mexer_lang::{Clause, CompareOp, Domain, Expr, ExprKind, Kind, Rules, Slot, Type};

use crate::draft::Draft;
use crate::limits::longest;
use crate::pattern::{comparison, global, len, range, reads_only_params, with_args};
use crate::searches;
use crate::strides::Loop;

/// A shorter list is as quick to go through.
const SHORTEST: u64 = 200;
/// A prime, and small enough that a hash and an index fit in a word.
const HASHES: i64 = i32::MAX as i64;

pub fn by_index(rules: &Rules) -> Option<(Rules, String)> {
    Loop::all(rules).find_map(|each| join(rules, &each))
}

/// The place of the guard `key == wanted`, and those two. No guard before it may read both the
/// element and the position, since it might be what keeps the key from failing.
fn equality<'a>(rules: &Rules, each: &Loop<'a>) -> Option<(usize, &'a Expr, &'a Expr)> {
    let is_own =
        |expr: &Expr| reads_only_params(rules, expr, each.depth + 1, |local| local == each.depth);
    let place = each.guards.iter().position(|guard| each.varies(guard) && !is_own(guard))?;
    let (a, CompareOp::Eq, b) = comparison(each.guards[place])? else { return None };
    let (key, wanted) =
        [(a, b), (b, a)].into_iter().find(|(key, wanted)| is_own(key) && !each.varies(wanted))?;
    matches!(key.ty, Type::Int | Type::Text).then_some((place, key, wanted))
}

/// How many values the loop's variable takes, and the one with this index. Only a loop over a param,
/// or over its indices, has them.
fn indexed(each: &Loop, index: Expr) -> Option<(Expr, Expr)> {
    match each.domain {
        Domain::Each(list) if global(list).is_some() && list.ty.depth() > 0 => {
            Some((len(list), list.clone().index(index)))
        }
        Domain::Range { from, to, inclusive } => {
            let count = if *inclusive { to - from + 1 } else { to - from };
            let is_from_zero = from.as_number() == Some(0);
            Some(if is_from_zero && !inclusive {
                (to.clone(), index)
            } else {
                (count, index + from)
            })
        }
        _ => None,
    }
}

fn join(rules: &Rules, each: &Loop) -> Option<(Rules, String)> {
    let (place, key, wanted) = equality(rules, each)?;
    let own = each.rule.clauses[each.place].exprs();
    let read = own.iter().copied().chain([key]).flat_map(Expr::walk);
    let list = (read.filter(|expr| expr.ty.depth() > 0).filter_map(global))
        .find(|&list| list < rules.param_count && longest(rules, list) >= SHORTEST)?;
    // Without locals of their own, the ends of the loop mean the same at any depth.
    let is_plain =
        |expr: &Expr| !expr.walk().any(|node| matches!(node.kind, ExprKind::Comprehension(..)));
    own.iter()
        .all(|expr| is_plain(expr) && reads_only_params(rules, expr, each.depth, |_| false))
        .then_some(())?;

    let mut draft = Draft::new(rules);
    let (entries, name) = (draft.add_param("by_key", Kind::bag()), draft.fresh("at"));
    let mut helper = |name, args: &[Expr]| searches::call(&mut draft, name, args);
    let lower_bound = helper("lower_bound", &[entries.clone(), 0.into()])?;
    let hash_text = if key.ty == Type::Text {
        Some(helper("hash_text", std::slice::from_ref(key))?)
    } else {
        None
    };
    let hash = |of: Expr| hash_text.iter().fold(of, |of, call| with_args(call, vec![of])) % HASHES;
    let (sought, key) = (hash(each.outside(wanted)), hash(key.clone()));
    let (count, _) = indexed(each, 0.into())?;
    let first_with = |hash: Expr| with_args(&lower_bound, vec![entries.clone(), hash * &count]);
    let (from, to) = (first_with(sought.clone()), first_with(sought + 1));
    let index = entries.clone().index(Expr::local(&name, each.depth, Type::Int)) % &count;
    draft.rules.moves[each.index] =
        each.replaced((place, &[wanted]), range(&name, from, to), indexed(each, index)?.1)?;

    // The same loop by its index, with the same local, gives the entries.
    let index = Expr::local(&name, each.depth, Type::Int);
    let (_, element) = indexed(each, index.clone())?;
    let by_index = |expr: &Expr| {
        expr.substitute(each.depth + 1, |slot| {
            (slot == Slot::Local(each.depth)).then(|| element.clone())
        })
    };
    let filters = each.guards[..place].iter().filter(|guard| each.varies(guard));
    let clauses = [range(&name, 0, count.clone())]
        .into_iter()
        .chain(filters.map(|guard| Clause::If(by_index(guard))));
    let entry = by_index(&key) * count + index;
    let all =
        Expr::new(ExprKind::Comprehension(entry.into(), clauses.collect()), Type::list(Type::Int))
            .moved(each.depth, 0);
    let rules = draft
        .finish(&|values| values.has_params_of(&all).then(|| vec![all.moved(0, values.depth)]))?;
    let list = &rules.variables[list].name;
    let note = format!("the moves are looked up in `{list}` by their key");
    Some((rules, note))
}
