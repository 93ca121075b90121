//! Equal parts of a sum cancel in pairs.

use mexer_lang::{Builtin, Clause, Domain, Effect, Expr, ExprKind, Rules, Slot, Start};

use crate::pattern::shows_choices;

/// Keeps two or three of the parts in `split [p for j in 0..n]`. Fewer would be no sum, and it would go
/// unseen that a part has no Grundy value, as when play may cycle.
pub fn by_parity(rules: &Rules) -> Option<(Rules, String)> {
    let (mut new, mut count) = (rules.clone(), 0);
    for rule in &mut new.moves {
        let depth = rule.choices().count();
        if let Effect::Split(parts) = &mut rule.effect {
            count += shorten(parts, depth);
        }
    }
    // `best()` has a move for each copy at the start.
    if let (Start::Split(parts), false) =
        (&mut new.input.as_mut().ok()?.start, shows_choices(rules))
    {
        count += shorten(parts, 0);
    }
    (count > 0).then(|| (new, "equal parts cancel in pairs".into()))
}

/// How many loops it has shortened in a list of parts.
fn shorten(parts: &mut Expr, depth: usize) -> usize {
    let few = |count: Expr| Builtin::Min.call([count.clone(), count % 2 + 2]);
    let found = match &mut parts.kind {
        ExprKind::Concat(a, b) | ExprKind::If(_, a, b) => shorten(a, depth) + shorten(b, depth),
        ExprKind::Builtin(Builtin::Repeat, args) if args[1].as_number().is_none() => {
            args[1] = few(args[1].clone());
            1
        }
        ExprKind::Comprehension(element, clauses) => {
            let (mut local, mut found) = (depth, 0);
            for at in 0..clauses.len() {
                let inner = clauses[at + 1..].iter().flat_map(Clause::exprs).chain([&**element]);
                let is_read =
                    Vec::from_iter(inner).iter().any(|own| own.mentions(Slot::Local(local)));
                local += usize::from(clauses[at].binder().is_some());
                if let (Clause::For(_, Domain::Range { from, to, inclusive }), false) =
                    (&mut clauses[at], is_read)
                {
                    let count = (&*to + u32::from(*inclusive) - &*from).simplified(local - 1);
                    (*from, *to, *inclusive, found) = (0.into(), few(count), false, found + 1);
                }
            }
            found
        }
        _ => 0,
    };
    *parts = parts.clone().rewrite(depth, |_, _| ());
    found
}
