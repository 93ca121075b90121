//! Whether a long fixed list has an element, or a word with some beginning or part, by binary search.

use mexer_lang::{Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, Rules, Slot, Type};

use crate::draft::Draft;
use crate::limits::at_start;
use crate::pattern::{
    call_of, comparison, global, inline_calls, is_local, len, play_mut, range, with_args,
};
use crate::scope::rewrite_play;
use crate::searches;

/// A shorter list is as quick to go through.
const SHORTEST: u64 = 24;
/// The most letters in all the suffixes of all words.
const MOST_SUFFIX_LETTERS: u64 = 4_000_000;

/// What is asked of a list that is a param.
#[derive(Clone, Copy, PartialEq)]
enum Lookup {
    Element,
    Prefix,
    /// A part of a word is a prefix of one of its suffixes.
    Substring,
}

pub fn by_binary_search(rules: &Rules) -> Option<(Rules, String)> {
    let mut plain = rules.clone();
    let mut found = Vec::new();
    for (expr, depth) in play_mut(&mut plain) {
        *expr = inline_calls(expr, depth, &rules.helpers, &|_| true);
    }
    rewrite_play(&mut plain, &mut |node, scope| {
        let (lookup, list, _) = asked(node, scope.depth())?;
        found.extend((list < rules.param_count).then_some((lookup, list)));
        None
    });
    found.into_iter().find_map(|(lookup, list)| lookup.sorted_once(&plain, list))
}

/// The look-up that a node is, its list, and what it seeks.
fn asked(node: &Expr, depth: usize) -> Option<(Lookup, usize, Expr)> {
    if let Some((item, CompareOp::In | CompareOp::NotIn, list)) = comparison(node) {
        let is_plain =
            [Type::Int, Type::Text].contains(&item.ty) && list.ty == Type::list(item.ty.clone());
        return is_plain.then_some((Lookup::Element, global(list)?, item.clone()));
    }
    let ExprKind::Comprehension(test, clauses) = &call_of(Builtin::Any, node)?[0].kind else {
        return None;
    };
    let [Clause::For(name, Domain::Each(list))] = &clauses[..] else { return None };
    let word = Expr::local(name, depth, Type::Text);
    let (lookup, sought) = match comparison(test.conjuncts().last()?)? {
        (part, CompareOp::In, whole) if is_local(whole, depth) && test.conjuncts().len() == 1 => {
            (Lookup::Substring, part)
        }
        (_, CompareOp::Eq, prefix) if **test == starts_with(&word, prefix) => {
            (Lookup::Prefix, prefix)
        }
        _ => return None,
    };
    (list.ty == Type::list(Type::Text) && !sought.mentions(Slot::Local(depth))).then_some(())?;
    Some((lookup, global(list)?, sought.moved(depth + 1, depth)))
}

/// The prelude's function of that name, written out.
fn starts_with(word: &Expr, prefix: &Expr) -> Expr {
    let beginning = word.clone().slice(None, Some(len(prefix)));
    len(prefix).compare(CompareOp::Le, len(word)).and(beginning.equals(prefix))
}

impl Lookup {
    fn sorted_once(self, rules: &Rules, list: usize) -> Option<(Rules, String)> {
        let (limits, whole) = (at_start(rules, list)?, Expr::global(rules, list));
        let count = limits.length().high.count();
        let is_worth_it = match self {
            Self::Substring => {
                let letters = limits.item().length().high.count().saturating_pow(2) / 2;
                count.saturating_mul(letters) <= MOST_SUFFIX_LETTERS
            }
            _ => count >= SHORTEST,
        };
        let item = Expr::named("item", whole.ty.element().filter(|_| is_worth_it)?);
        let mut draft = Draft::new(rules);
        let kind = if item.ty == Type::Int { Kind::Signed } else { Kind::Text(None) };
        let name =
            if self == Self::Substring { "suffixes".into() } else { format!("sorted_{whole}") };
        let sorted = draft.add_param(&name, Kind::Bag(kind.into()));
        let helper = if self == Self::Element { "has" } else { "has_prefix" };
        let call = searches::call(&mut draft, helper, &[sorted.clone(), item])?;
        rewrite_play(&mut draft.rules, &mut |node, scope| {
            let (_, _, sought) =
                asked(node, scope.depth()).filter(|own| (own.0, own.1) == (self, list))?;
            let is_there = with_args(&call, vec![sorted.clone(), sought]);
            let is_denied = matches!(comparison(node), Some((_, CompareOp::NotIn, _)));
            // `any` of an empty list does not evaluate what is sought.
            let is_there = match self {
                Self::Element => is_there,
                _ => len(&sorted).compare(CompareOp::Gt, 0).and(is_there),
            };
            Some(if is_denied { !is_there } else { is_there })
        });
        let rules = draft.finish(&|values| {
            let words = values.unsorted(list)?;
            let (word, from) = (Expr::named("word", Type::Text), Expr::named("from", Type::Int));
            let each = vec![
                Clause::For("word".into(), Domain::Each(words.clone())),
                range("from", 0, len(&word) + 1),
            ];
            let suffixes =
                || Expr::comprehension_at(values.depth, word.slice(Some(from), None), each);
            Some(vec![if self == Self::Substring { suffixes() } else { words }])
        })?;
        Some((rules, format!("`{whole}` is sorted once, and searched by halves")))
    }
}
