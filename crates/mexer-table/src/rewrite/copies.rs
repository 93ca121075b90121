//! Shortens a split into many equal parts: in a sum, two equal games cancel.

use mexer_lang::{Builtin, Clause, Domain, Effect, Expr, ExprKind, MoveRule, Slot};

/// Cuts `split [part for j in a..b]`, where `part` ignores `j`, down to one copy or two. None would
/// not do, as the move is available only if `part` is a position.
pub(super) fn cancel(mut rule: MoveRule) -> MoveRule {
    let counter = Slot::Local(rule.choices().count());
    if let Effect::Split(parts) = &rule.effect
        && let ExprKind::Comprehension(part, clauses) = &parts.kind
        && let [Clause::For(name, Domain::Range { from, to, inclusive })] = &clauses[..]
        && !part.mentions(counter)
    {
        let count = to + i64::from(*inclusive) - from;
        let few = Expr::from(2) - &count % 2;
        let to = Builtin::Min.call([count, few]);
        let copies =
            Clause::For(name.clone(), Domain::Range { from: Expr::from(0), to, inclusive: false });
        let kind = ExprKind::Comprehension(part.clone(), vec![copies]);
        rule.effect = Effect::Split(Expr::new(kind, parts.ty.clone()));
    }
    rule
}
