//! A list of a few elements, such as the coordinates of a token or a few piles of cards, is a
//! variable for each.

use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, MoveRule, Rules, Slot,
};

use super::apply::{Encoding, apply, inline_readers, sequences};
use crate::draft::Draft;
use crate::limits::{at_start, in_play};
use crate::lookahead::{assignments, with_depths};
use crate::loops::{Replacement, by_indices};
use crate::pattern::{between, blank, global, len, shows_choices};
use crate::scope::Scope;

const MOST_FIELDS: u64 = 6;
const MOST_MOVES: usize = 40;

struct Fields {
    /// Each list, with the variables of its elements. Those past its end stay blank.
    each: Vec<(usize, Vec<Expr>)>,
    /// A number, or a param.
    length: Expr,
}

pub fn fields(rules: &Rules) -> Option<(Rules, String)> {
    // The tables of the basic language are quicker than any search.
    (rules.extension().is_some() && !rules.splits()).then_some(())?;
    let sets = || rules.moves.iter().filter_map(assignments).flatten();
    let length = |own| Some(at_start(rules, own)?.length());
    sequences(rules).find_map(|variable| {
        let kind = &rules.variables[variable].kind;
        let Kind::List(element) = kind else { return None };
        let count = length(variable)?.high.count();
        ((1..=MOST_FIELDS).contains(&count) && !kind.sorts()).then_some(())?;
        let is_fixed = length(variable)?.single().is_some();
        let is_replaced = |own| sets().any(|set| set.variable == own && set.path.is_empty());
        let group: Vec<usize> = match is_replaced(variable) {
            false => vec![variable],
            // Lists that moves copy to one another go together.
            true => sequences(rules)
                .filter(|&own| is_fixed && rules.variables[own].kind == *kind)
                .filter(|&own| in_play(rules, own).map(|own| own.length()) == length(variable))
                .collect(),
        };
        group.contains(&variable).then_some(())?;
        let new = encoded(rules, &group, element, count as usize, is_fixed)?;
        let name = &rules.variables[variable].name;
        Some((new, format!("each element of `{name}` is a variable")))
    })
}

fn encoded(
    rules: &Rules,
    group: &[usize],
    element: &Kind,
    count: usize,
    is_fixed: bool,
) -> Option<Rules> {
    let (mut plain, in_moves) = (inline_readers(rules, group), !shows_choices(rules));
    by_indices(&mut plain, in_moves, &|list| global(list).is_some_and(|own| group.contains(&own)));
    while in_moves && let Some(moves) = unrolled(&plain.moves, group, count) {
        plain.moves = Some(moves).filter(|own| own.len() <= MOST_MOVES)?;
    }
    let mut draft = Draft::new(&plain);
    let length = if is_fixed { count.into() } else { draft.add_param("length", Kind::Int) };
    let each = group.iter().map(|&own| {
        draft.drop(own);
        let name = |i| format!("{}_{i}", rules.variables[own].name);
        (own, (0..count).map(|i| draft.add_variable(&name(i), element.clone())).collect())
    });
    let fields = Fields { each: each.collect(), length };
    apply(&mut draft, group, &fields)?;
    let blank = blank(element.ty());
    let scope = Scope::of_params(rules);
    draft.finish(&|values| {
        if is_fixed {
            let each = |&own: &usize| elements(&values.unsorted(own)?, count, &scope);
            return Some(group.iter().map(each).collect::<Option<Vec<_>>>()?.concat());
        }
        let start = values.unchanged(group[0])?;
        let item = |i: usize| {
            Expr::from(i).compare(CompareOp::Lt, len(&start)).choose(start.clone().index(i), &blank)
        };
        let length = scope.checked(len(&start), &len(&start).compare(CompareOp::Le, count));
        Some([length].into_iter().chain((0..count).map(item)).collect())
    })
}

/// They fail unless the list has so many.
fn elements(list: &Expr, count: usize, scope: &Scope) -> Option<Vec<Expr>> {
    if let ExprKind::List(items) = &list.kind {
        return (items.len() == count).then(|| items.clone());
    }
    let first = scope.checked(0.into(), &len(list).equals(count));
    let places = [first].into_iter().chain((1..count).map(Expr::from));
    Some(places.map(|place| list.clone().index(place)).collect())
}

/// Makes a move for each element where a move loops over the indices to change one.
fn unrolled(moves: &[MoveRule], group: &[usize], count: usize) -> Option<Vec<MoveRule>> {
    moves.iter().enumerate().find_map(|(number, rule)| {
        let sets = assignments(rule)?;
        let mut clauses = with_depths(&rule.clauses).enumerate();
        let (place, length) = clauses.find_map(|(place, (clause, depth))| {
            let Clause::For(_, Domain::Range { from, to, inclusive: false }) = clause else {
                return None;
            };
            let is_chosen = |set: &Assignment| {
                group.contains(&set.variable)
                    && set.index().is_some_and(|own| own.mentions(Slot::Local(depth)))
            };
            let is_length = matches!(&to.kind, ExprKind::Builtin(Builtin::Len, args)
                if global(&args[0]).is_some_and(|own| group.contains(&own)));
            let is_whole = from.as_number() == Some(0) && (is_length || *to == count.into());
            (is_whole && sets.iter().any(is_chosen)).then_some((place, to))
        })?;
        let each = (0..count).map(|i| {
            let (mut rule, value) = (rule.clone(), Expr::from(i));
            let clauses = vec![Clause::If(value.clone().compare(CompareOp::Lt, length))];
            Replacement { clauses, value }.in_move(&mut rule, place);
            rule
        });
        Some([&moves[..number], &each.collect::<Vec<_>>(), &moves[number + 1..]].concat())
    })
}

impl Fields {
    fn of(&self, list: &Expr) -> Option<&[Expr]> {
        self.each.iter().find(|own| global(list) == Some(own.0)).map(|own| &own.1[..])
    }

    /// The number that an index is, if there surely is such an element.
    fn sure_place(&self, index: &Expr, scope: &Scope) -> Option<usize> {
        let place = index.clone().folded(scope.depth()).as_number()?;
        let is_inside = scope.proves(&between(0, &place.into(), &self.length));
        usize::try_from(place).ok().filter(|&own| is_inside && own < self.each[0].1.len())
    }

    fn checked(&self, index: &Expr, scope: &Scope) -> Expr {
        scope.checked(index.clone(), &between(0, index, &self.length))
    }
}

impl Encoding for Fields {
    fn codes(&self, variable: usize) -> Vec<Expr> {
        self.each.iter().filter(|own| own.0 == variable).flat_map(|own| own.1.clone()).collect()
    }

    fn read(&self, node: &Expr, scope: &Scope) -> Option<Expr> {
        match &node.kind {
            ExprKind::Builtin(Builtin::Len, args) => self.of(&args[0]).map(|_| self.length.clone()),
            ExprKind::Index(list, index) => {
                let codes = self.of(list)?;
                if let Some(place) = self.sure_place(index, scope) {
                    return Some(codes[place].clone());
                }
                let (index, (last, others)) = (self.checked(index, scope), codes.split_last()?);
                // Even the only element is chosen, so that a wrong index fails.
                let others = if others.is_empty() { codes } else { others };
                let choose = |rest, (i, code)| index.clone().equals(i).choose(code, rest);
                Some(others.iter().enumerate().rfold(last.clone(), choose))
            }
            _ => None,
        }
    }

    fn decode(&self, variable: usize) -> Option<Expr> {
        let all = Expr::list(self.codes(variable));
        let is_fixed = self.length.as_number().is_some();
        Some(if is_fixed { all } else { all.slice(None, Some(self.length.clone())) })
    }

    fn encode(&self, _: usize, value: &Expr, scope: &Scope) -> Option<Vec<Expr>> {
        let count = self.length.as_number()? as usize;
        // It is evaluated once for each element.
        let is_cheap = matches!(value.kind, ExprKind::Var(..) | ExprKind::Index(..));
        match self.of(value) {
            Some(codes) => Some(codes.to_vec()),
            None if is_cheap || matches!(value.kind, ExprKind::List(_)) => {
                elements(value, count, scope)
            }
            None => None,
        }
    }

    fn update(&self, sets: &[&Assignment], scope: &Scope) -> Option<Vec<Expr>> {
        let mut codes = self.codes(sets[0].variable);
        for (i, set) in sets.iter().enumerate() {
            let [index] = &set.path[..] else { return None };
            let apart =
                sets[..i].iter().map(|own| own.path[0].clone().compare(CompareOp::Ne, index));
            let apart = apart.reduce(Expr::and).unwrap_or(true.into());
            match self.sure_place(index, scope).filter(|_| scope.proves(&apart)) {
                Some(place) => codes[place] = set.value.clone(),
                None => {
                    let index = scope.checked(self.checked(index, scope), &apart);
                    for (place, code) in codes.iter_mut().enumerate() {
                        *code = index.clone().equals(place).choose(&set.value, &*code);
                    }
                }
            }
        }
        Some(codes)
    }
}
