//! A word of which the rules read only one part, such as its last letters, is just that part.

use mexer_lang::{Builtin, CompareOp, Effect, Expr, ExprKind, Kind, Rules, Slot, Value};

use super::apply::{Encoding, apply, inline_readers, sequences};
use crate::defined::defined;
use crate::draft::Draft;
use crate::limits;
use crate::linear::Linear;
use crate::pattern::{all_of, call_of, len};
use crate::scope::Scope;

struct Suffix {
    variable: usize,
    kind: Kind,
    /// What is read of the variable, and the variable that holds that.
    part: Expr,
    code: Expr,
    /// The length of the part.
    length: i64,
    /// Set if a word may be too short to have the part: the condition that it is not. The code of such
    /// a word is empty, and fails when it is read.
    has_part: Option<Expr>,
}

pub fn suffix(rules: &Rules) -> Option<(Rules, String)> {
    sequences(rules).find_map(|variable| {
        let (whole, kind) = (Expr::global(rules, variable), rules.variables[variable].kind.clone());
        let assigns = rules.moves.iter().all(|rule| matches!(rule.effect, Effect::Assign(_)));
        (assigns && matches!(kind, Kind::Text(_))).then_some(())?;
        let plain = inline_readers(rules, &[variable]);
        let nodes = || plain.exprs().flat_map(Expr::walk);
        let (part, length) =
            nodes().find_map(|node| Some((node.clone(), constant_length(node, &whole)?)))?;
        let uses = |expr: &Expr| expr.walk().filter(|own| **own == whole).count();
        let in_parts = nodes().filter(|node| **node == part).count() * uses(&part);
        (plain.exprs().map(uses).sum::<usize>() == in_parts).then_some(())?;
        let mut draft = Draft::new(&plain);
        draft.drop(variable);
        let code = draft.add_variable("part", kind.clone());
        let note = format!("only `{part}` of `{whole}` is kept");
        let shortest = limits::in_play(rules, variable)?.length().low.count();
        let is_long = len(&whole).compare(CompareOp::Ge, shortest);
        let scope = Scope::of_params(rules).assuming(&is_long, true);
        let has_part = all_of(defined(&part)?.into_iter().filter(|own| !scope.proves(own)));
        (length > 0 || has_part.is_none()).then_some(())?;
        let suffix = Suffix { variable, kind, part, code, length, has_part };
        apply(&mut draft, &[variable], &suffix)?;
        let rules = draft.finish(&|values| {
            Some(vec![suffix.part_of(&values.unsorted(variable)?, values.depth)])
        })?;
        Some((rules, note))
    })
}

/// The length of a proper part of `whole` that depends on nothing else.
fn constant_length(node: &Expr, whole: &Expr) -> Option<i64> {
    let is_plain = |own: &Expr| {
        own == whole
            || !matches!(
                own.kind,
                ExprKind::Var(..) | ExprKind::Call(..) | ExprKind::Comprehension(..)
            )
    };
    (*node.children().first()? == whole && node.walk().all(is_plain)).then_some(())?;
    match &node.kind {
        ExprKind::Index(..) | ExprKind::Builtin(Builtin::Last, _) => Some(1),
        ExprKind::Slice(_, from, to) => {
            let from = from.as_deref().map_or(0.into(), Linear::of);
            (Linear::of(to.as_deref().unwrap_or(&len(whole))) - from).as_constant()?.try_into().ok()
        }
        _ => None,
    }
}

impl Suffix {
    fn part_of(&self, value: &Expr, depth: usize) -> Expr {
        let or_empty = |has: &Expr| has.clone().choose(&self.part, Expr::constant(Value::text("")));
        (self.has_part.as_ref().map_or(self.part.clone(), or_empty))
            .moved(0, depth)
            .substitute(depth, |slot| (slot == Slot::Global(self.variable)).then(|| value.clone()))
    }
}

impl Encoding for Suffix {
    fn codes(&self, _: usize) -> Vec<Expr> {
        vec![self.code.clone()]
    }

    fn read(&self, node: &Expr, _: &Scope) -> Option<Expr> {
        match call_of(Builtin::Len, node) {
            Some([of]) if *of == self.code => Some(self.length.into()),
            _ if *node != self.part => None,
            _ if self.has_part.is_none() => Some(self.code.clone()),
            _ => Some(self.code.clone().slice(None, Some(self.length.into()))),
        }
    }

    fn decode(&self, _: usize) -> Option<Expr> {
        None
    }

    /// The new word must surely be of the variable's kind, since the rest of it is not tested.
    fn encode(&self, _: usize, value: &Expr, scope: &Scope) -> Option<Vec<Expr>> {
        (scope.kind(value)? == self.kind).then(|| vec![self.part_of(value, scope.depth())])
    }
}
