//! Of a list that moves only add to, such as the cards that were played, the rules often read only
//! its length, its last element or a total. Each of those is a variable that moves keep up to date.
//!
//! The list goes if nothing else reads it. Otherwise it is at least free of what made its order
//! matter, and may become a set or a walk.

use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Kind, Rules, Slot,
};

use crate::draft::Draft;
use crate::encoding::{inline_readers, sequences};
use crate::lookahead::{assignments, cannot_fail};
use crate::pattern::{
    blank, call_of, comparison, global, is_one_element, len, pieces, play_mut, reads_only_params,
    written_length,
};
use crate::scope::{Scope, element, rewrite_play};

#[derive(Clone, PartialEq)]
enum Summary {
    /// 1 unless the list is empty.
    Any,
    Length,
    Last,
    /// A sum, a count or a `xor` over the first list of the group, written for depth 0.
    Total(Expr),
}

struct History<'a> {
    rules: &'a Rules,
    /// The lists that moves copy to one another.
    group: Vec<usize>,
    /// Each with its variable for each list. The first is `Any` or `Length`.
    kept: Vec<(Summary, Vec<Expr>)>,
}

pub fn as_summaries(rules: &Rules) -> Option<(Rules, String)> {
    (!rules.splits()).then_some(())?;
    sequences(rules).find_map(|variable| {
        let plain = &inline_readers(rules, &group_of(rules, variable)?);
        let group = group_of(plain, variable)?;
        let history = || History { rules: plain, group: group.clone(), kept: Vec::new() };
        let name = &rules.variables[variable].name;
        let gone = history().rewritten(false).map(|new| (new, "only what is read of it is kept"));
        let apart =
            || Some((history().rewritten(true)?, "some of what is read of it is kept apart"));
        let (new, how) = gone.or_else(apart)?;
        Some((new, format!("`{name}` only grows, and {how}")))
    })
}

/// The lists that this one is made from, if they are all joined from one another and new elements.
fn group_of(rules: &Rules, variable: usize) -> Option<Vec<usize>> {
    let (mut group, mut next, mut grows) = (vec![variable], 0, false);
    let kind = &rules.variables[variable].kind;
    (!element(kind.clone())?.sorts()).then_some(())?;
    while let Some(&own) = group.get(next) {
        next += 1;
        let sets = rules.moves.iter().filter_map(assignments).flatten();
        for set in sets.filter(|set| set.variable == own) {
            set.path.is_empty().then_some(())?;
            let pieces = pieces(&set.value);
            for source in pieces.iter().filter_map(|piece| global(piece)) {
                let is_alike = source >= rules.param_count && rules.variables[source].kind == *kind;
                group.extend((is_alike && !group.contains(&source)).then_some(source));
                grows |= is_alike && pieces.len() > 1;
            }
            let is_cut = |piece: &&Expr| {
                global(piece).is_none()
                    && written_length(piece).is_none()
                    && piece.mentions(Slot::Global(own))
            };
            (!pieces.iter().any(is_cut)).then_some(())?;
        }
    }
    grows.then_some(group)
}

/// The list that a total runs over.
fn operand(total: &mut Expr) -> Option<&mut Expr> {
    let ExprKind::Builtin(builtin, args) = &mut total.kind else { return None };
    use Builtin::{Count, Len, Sum, Xor};
    (matches!(builtin, Count | Len | Sum | Xor) && args.get(1).is_none_or(is_one_element))
        .then_some(())?;
    if !matches!(args[0].kind, ExprKind::Comprehension(..)) {
        return Some(&mut args[0]);
    }
    match &mut args[0].kind {
        ExprKind::Comprehension(_, clauses) => match clauses.first_mut()? {
            Clause::For(_, Domain::Each(list)) => Some(list),
            _ => None,
        },
        _ => None,
    }
}

/// The same total over another list, which is written for `depth`.
fn over(total: &Expr, list: &Expr, depth: usize) -> Expr {
    let mut total = total.moved(0, depth);
    operand(&mut total).into_iter().for_each(|own| *own = list.clone());
    total.moved(depth, depth)
}

impl History<'_> {
    fn place(&self, list: &Expr) -> Option<usize> {
        self.group.iter().position(|&own| global(list) == Some(own))
    }

    fn kind(&self) -> &Kind {
        &self.rules.variables[self.group[0]].kind
    }

    /// What a node reads, and of which list. For `Any` it is a comparison.
    fn summary(&self, node: &Expr, depth: usize) -> Option<(Summary, usize)> {
        if let Some((list, _)) = emptiness(node) {
            return Some((Summary::Any, self.place(list)?));
        }
        let is_ordered = !self.kind().sorts();
        match &node.kind {
            ExprKind::Builtin(Builtin::Len, args) if let Some(place) = self.place(&args[0]) => {
                Some((Summary::Length, place))
            }
            ExprKind::Builtin(Builtin::Last, args) if is_ordered => {
                Some((Summary::Last, self.place(&args[0])?))
            }
            ExprKind::Index(list, index) if is_ordered && **index == len(list) - 1 => {
                Some((Summary::Last, self.place(list)?))
            }
            _ => {
                let mut total = node.clone();
                let list = operand(&mut total)?;
                let place = self.place(list)?;
                *list = 0.into();
                reads_only_params(self.rules, &total, depth, |_| false).then_some(())?;
                let first = Expr::global(self.rules, self.group[0]);
                Some((Summary::Total(over(&total.moved(depth, 0), &first, 0)), place))
            }
        }
    }

    /// Shows each read to `visit`, outermost first, which says whether it has dealt with it.
    fn each_read(
        &self,
        expr: &mut Expr,
        depth: usize,
        visit: &mut dyn FnMut(&mut Expr, Summary, usize) -> bool,
    ) {
        if self.summary(expr, depth).is_some_and(|(summary, place)| visit(expr, summary, place)) {
            return;
        }
        let bound: Vec<usize> = expr.scoped_children().iter().map(|child| child.1).collect();
        for (child, more) in expr.children_mut().into_iter().zip(bound) {
            self.each_read(child, depth + more, visit);
        }
    }

    /// A list that stays gives up only its last element, and the totals of the payoff.
    fn wanted(&self, stays: bool) -> Option<Vec<Summary>> {
        let (mut rules, mut all, mut in_payoff) = (self.rules.clone(), Vec::new(), Vec::new());
        let collect = |expr: &mut Expr, depth, all: &mut Vec<Summary>| {
            self.each_read(expr, depth, &mut |_, summary, _| {
                all.extend((!all.contains(&summary)).then_some(summary));
                true
            })
        };
        rules.payoff.iter_mut().for_each(|payoff| collect(payoff, 0, &mut in_payoff));
        play_mut(&mut rules).into_iter().for_each(|(expr, depth)| collect(expr, depth, &mut all));
        let is_counted = !stays && all.contains(&Summary::Length);
        let has_tree = self.rules.params().iter().any(|own| matches!(own.kind, Kind::Graph(_)));
        let tests_emptiness = has_tree && all.contains(&Summary::Any);
        all.retain(|own| match own {
            Summary::Any | Summary::Length => false,
            Summary::Last => true,
            Summary::Total(_) => !stays || in_payoff.contains(own),
        });
        (!stays || tests_emptiness || !all.is_empty()).then_some(())?;
        all.insert(0, if is_counted { Summary::Length } else { Summary::Any });
        Some(all)
    }

    fn rewritten(mut self, stays: bool) -> Option<Rules> {
        let mut draft = Draft::new(self.rules);
        for summary in self.wanted(stays)? {
            let (prefix, kind) = match summary {
                Summary::Any => ("any", Kind::Int),
                Summary::Length => ("len", Kind::Int),
                Summary::Last => ("last", element(self.kind().clone())?),
                Summary::Total(_) => ("total", Kind::Signed),
            };
            let variables = self.group.iter().map(|&own| {
                let name = format!("{prefix}_{}", self.rules.variables[own].name);
                draft.add_variable(&name, kind.clone())
            });
            self.kept.push((summary, variables.collect()));
        }
        for (expr, depth) in play_mut(&mut draft.rules) {
            self.each_read(expr, depth, &mut |node, summary, place| {
                self.read(node, &summary, place)
            });
        }
        let lasts = self.variables(&Summary::Last).unwrap_or_default();
        rewrite_play(&mut draft.rules, &mut |node, scope| {
            let size = &self.kept[0].1[lasts.iter().position(|own| own == node)?];
            let has_one = Expr::from(0).compare(CompareOp::Lt, size);
            let failure = Expr::list([node]).index(1);
            (!scope.proves(&has_one)).then(|| has_one.choose(node, failure))
        });
        let outer = Scope::of_moves(&draft.rules);
        for rule in &mut draft.rules.moves {
            let Effect::Assign(sets) = &mut rule.effect else { return None };
            self.update(sets, &outer.within(&rule.clauses), stays)?;
        }
        self.group.iter().filter(|_| !stays).for_each(|&own| draft.drop(own));
        let scope = Scope::of_params(self.rules);
        draft.finish(&|values| {
            let starts = self.group.iter().map(|&own| values.unsorted(own));
            let starts: Vec<Expr> = starts.collect::<Option<_>>()?;
            // Nothing would tell any more that a start is no position.
            (stays || starts.iter().all(|own| self.is_of_kind(own, &scope))).then_some(())?;
            let is_empty = starts.iter().all(|own| written_length(own) == Some(0));
            let can_be_told = |(summary, _): &(Summary, _)| match summary {
                Summary::Total(total) => is_empty || values.has_params_of(total),
                _ => true,
            };
            self.kept.iter().all(can_be_told).then_some(())?;
            let all = self.kept.iter().flat_map(|(summary, _)| {
                starts.iter().map(|start| self.of(summary, &[start], values.depth))
            });
            all.collect()
        })
    }

    fn variables(&self, summary: &Summary) -> Option<&[Expr]> {
        self.kept.iter().find(|own| own.0 == *summary).map(|own| &own.1[..])
    }

    fn read(&self, node: &mut Expr, summary: &Summary, place: usize) -> bool {
        let size = &self.kept[0].1[place];
        *node = match (emptiness(node), self.variables(summary)) {
            (Some((_, true)), _) => size.clone().equals(0),
            (Some((_, false)), _) => Expr::from(0).compare(CompareOp::Lt, size),
            (None, Some(variables)) => variables[place].clone(),
            (None, None) => return false,
        };
        true
    }

    /// Adds the new values of the summaries to those of a move.
    fn update(&self, sets: &mut Vec<Assignment>, scope: &Scope, stays: bool) -> Option<()> {
        let mut more = Vec::new();
        for set in sets.iter_mut() {
            let Some(place) = self.group.iter().position(|&own| own == set.variable) else {
                continue;
            };
            let is_empty = |place: usize| scope.is_at_most(&self.kept[0].1[place], &0.into());
            let mut new = pieces(&set.value);
            new.retain(|own| !self.place(own).is_some_and(is_empty));
            (stays || new.iter().all(|own| self.is_of_kind(own, scope))).then_some(())?;
            // A total that only ever grows can become a gain.
            let old = Expr::global(self.rules, set.variable);
            let with_old = [&[&old].repeat(usize::from(is_empty(place)))[..], &new].concat();
            for (summary, variables) in &self.kept {
                let pieces = if let Summary::Total(_) = summary { &with_old } else { &new };
                let value = self.of(summary, pieces, scope.depth())?;
                more.push(Assignment { variable: global(&variables[place])?, path: vec![], value });
            }
            if let [only] = new[..] {
                set.value = only.clone();
            }
        }
        sets.retain(|set| stays || !self.group.contains(&set.variable));
        sets.extend(more);
        Some(())
    }

    /// Whether a piece surely may be in the list.
    fn is_of_kind(&self, piece: &Expr, scope: &Scope) -> bool {
        let wanted = element(self.kind().clone());
        match &piece.kind {
            ExprKind::Const(value) => self.kind().admits(value),
            ExprKind::List(items) => items.iter().all(|item| match wanted {
                Some(Kind::Signed) => true,
                Some(Kind::Int) => scope.is_at_most(&0.into(), item),
                _ => scope.kind(item) == wanted,
            }),
            _ => scope.kind(piece).and_then(element) == wanted,
        }
    }

    /// A summary of these pieces, joined.
    fn of(&self, summary: &Summary, pieces: &[&Expr], depth: usize) -> Option<Expr> {
        let pieces = pieces.iter().filter(|own| written_length(own) != Some(0));
        let own = |piece, summary| Some(self.variables(summary)?[self.place(piece)?].clone());
        // A fault in a new element must show, if only here.
        let is_read = |items: &[Expr]| {
            items.iter().all(cannot_fail)
                || self.kept.iter().any(|own| matches!(own.0, Summary::Total(_)))
                || items.len() == 1 && self.variables(&Summary::Last).is_some()
        };
        let size = |piece| {
            own(piece, &self.kept[0].0).unwrap_or_else(|| match &piece.kind {
                ExprKind::List(items) if is_read(items) => items.len().into(),
                _ => len(piece),
            })
        };
        let length =
            || pieces.clone().map(|own| size(own)).reduce(|a, b| a + b).unwrap_or(0.into());
        Some(match summary {
            Summary::Length => length(),
            Summary::Any if pieces.clone().any(|own| size(own).as_number() > Some(0)) => {
                let others = pieces.clone().map(|own| size(own)).filter(|own| !cannot_fail(own));
                others.fold(1.into(), |one, size| Builtin::Min.call([one, size + 1]))
            }
            Summary::Any => Builtin::Min.call([1.into(), length()]).folded(depth),
            Summary::Last => {
                let blank = blank(self.kind().ty().element()?);
                pieces.clone().fold(blank, |before, piece| match &piece.kind {
                    ExprKind::List(items) => items[items.len() - 1].clone(),
                    _ => Expr::from(0).compare(CompareOp::Lt, size(piece)).choose(
                        own(piece, summary).unwrap_or(Builtin::Last.call([(*piece).clone()])),
                        before,
                    ),
                })
            }
            Summary::Total(total) => {
                let each =
                    |piece| own(piece, summary).unwrap_or_else(|| of_piece(total, piece, depth));
                let is_xor = call_of(Builtin::Xor, total).is_some();
                let join = |a, b| if is_xor { a ^ b } else { a + b };
                pieces.clone().map(|own| each(own)).reduce(join).unwrap_or(0.into())
            }
        })
    }
}

/// A total over new elements, without a list where it is of one alone.
fn of_piece(total: &Expr, piece: &Expr, depth: usize) -> Expr {
    if let ExprKind::Builtin(Builtin::Sum | Builtin::Xor, args) = &total.kind
        && let ExprKind::List(items) = &piece.kind
        && let [item] = &items[..]
    {
        match &args[0].kind {
            ExprKind::Comprehension(each, clauses) if clauses.len() == 1 && cannot_fail(item) => {
                return each.applied(items, depth);
            }
            ExprKind::Comprehension(..) => {}
            _ => return item.clone(),
        }
    }
    over(total, piece, depth)
}

/// The list of a test such as `len(a) > 0` or `a == []`, and whether it holds of an empty one.
fn emptiness(node: &Expr) -> Option<(&Expr, bool)> {
    use CompareOp::{Eq, Ge, Gt, Lt, Ne};
    let (a, op, b) = comparison(node)?;
    match (call_of(Builtin::Len, a), op, b.as_number()) {
        (Some([list]), Eq, Some(0)) | (Some([list]), Lt, Some(1)) => Some((list, true)),
        (Some([list]), Ne | Gt, Some(0)) | (Some([list]), Ge, Some(1)) => Some((list, false)),
        (_, Eq | Ne, _) if written_length(b) == Some(0) => Some((a, op == Eq)),
        _ => None,
    }
}
