//! A token that may not return to a vertex of a tree needs to know only where it came from: that is
//! the one neighbour that it has visited.

use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Kind, MoveRule, Rules,
    Shape, Slot,
};

use crate::draft::{Draft, Values};
use crate::encoding::inline_readers;
use crate::lookahead::{Side, assignments, with_depths};
use crate::pattern::{call_of, comparison, global, is_local, len, written_length};

/// `previous` before the first move; and after one that left a vertex without a mark.
const AT_START: i64 = -1;
const UNMARKED: i64 = -2;
/// `previous` where no vertex has a mark, though moves mark the one that they come to.
const BLANK: i64 = -3;

/// What the memory may hold at the start.
#[derive(Clone, Copy, PartialEq)]
enum Marks {
    /// Just what a move leaves behind. All such starts share a table.
    AsInPlay,
    None,
    Any,
}

struct Walk {
    tree: Expr,
    token: Expr,
    /// The visited vertices, or a cell for each vertex.
    memory: Expr,
    marking: Marking,
}

#[derive(PartialEq)]
struct Marking {
    /// What a cell is set to.
    mark: Option<Expr>,
    /// Whether a move marks the vertex that it comes to, and not the one that it leaves.
    is_on_arrival: bool,
}

pub fn by_last_vertex(rules: &Rules) -> Option<(Rules, String)> {
    let tree = rules.params().iter().position(|own| own.kind == Kind::Graph(Shape::Tree))?;
    let own = || rules.param_count..rules.variables.len();
    let is_flat = |&own: &usize| [Kind::list(), Kind::bag()].contains(&rules.variables[own].kind);
    let tokens = || own().filter(|&own| rules.variables[own].kind == Kind::Int);
    own().filter(is_flat).find_map(|memory| {
        let plain = inline_readers(rules, &[memory]);
        tokens().find_map(|token| {
            let [tree, token, memory] = [tree, token, memory].map(|own| Expr::global(rules, own));
            let note = format!("of `{memory}`, only the vertex that `{token}` came from is kept");
            let marking = Marking { mark: None, is_on_arrival: false };
            let mut walk = Walk { tree, token, memory, marking };
            walk.marking = plain.moves.iter().find_map(|rule| walk.marking_of(rule))?;
            let mut marks = [Marks::AsInPlay, Marks::None, Marks::Any].into_iter();
            Some((marks.find_map(|marks| walk.rewritten(&plain, marks))?, note))
        })
    })
}

impl Walk {
    fn is_over_neighbours(&self, clause: &Clause) -> bool {
        let Clause::For(_, Domain::Each(list)) = clause else { return false };
        *list == self.tree.clone().index(&self.token)
            || call_of(Builtin::Children, list) == Some(&[self.tree.clone(), self.token.clone()])
    }

    /// `None` unless the move takes the token to a neighbour without a mark, and marks one of the two.
    fn marking_of(&self, rule: &MoveRule) -> Option<Marking> {
        let set = |of: &Expr| {
            let mut sets = assignments(rule)?.iter().filter(|set| Some(set.variable) == global(of));
            sets.next().filter(|_| sets.next().is_none())
        };
        let (next, memory) = (&set(&self.token)?.value, set(&self.memory)?);
        let mut clauses = with_depths(&rule.clauses);
        let (_, local) =
            clauses.find(|own| self.is_over_neighbours(own.0) && is_local(next, own.1))?;
        let (marked, mark) = match (&memory.path[..], &memory.value.kind) {
            ([place], _) if memory.value.as_number()? >= 0 => (place, Some(memory.value.clone())),
            ([], ExprKind::Concat(a, b)) => {
                match &[[a, b], [b, a]].iter().find(|own| **own[0] == self.memory)?[1].kind {
                    ExprKind::List(items) if items.len() == 1 => (&items[0], None),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let is_barred = clauses.any(|(clause, depth)| {
            let Clause::If(condition) = clause else { return false };
            let with_mark = condition.clone().rewrite(depth, |node, _| {
                if tested(node, &self.memory, mark.is_some())
                    .is_some_and(|own| is_local(own, local))
                {
                    *node = at_mark(node, mark.as_ref());
                }
            });
            !Side::default().allows(&with_mark, depth)
        });
        let is_on_arrival = marked == next;
        (is_barred && (is_on_arrival || *marked == self.token))
            .then_some(Marking { mark, is_on_arrival })
    }

    /// Whether the move puts the token on some vertex, which is then all that the memory holds.
    fn begins_anew(&self, rule: &MoveRule) -> bool {
        let sets = assignments(rule).unwrap_or_default();
        let value =
            |of| sets.iter().find(|set| Some(set.variable) == global(of) && set.path.is_empty());
        let both = value(&self.token).zip(value(&self.memory));
        self.marking.is_on_arrival
            && both.is_some_and(|(token, memory)| memory.value == Expr::list([&token.value]))
    }

    fn rewritten(&self, rules: &Rules, marks: Marks) -> Option<Rules> {
        let keeps_start = marks == Marks::Any;
        let (memory, token, mark) =
            (global(&self.memory)?, global(&self.token)?, &self.marking.mark);
        (mark.is_none() || keeps_start && !rules.variables[memory].kind.sorts()).then_some(())?;
        let mut draft = Draft::new(rules);
        draft.drop(memory);
        let start = keeps_start.then(|| draft.add_param_for(memory));
        let previous = draft.add_variable("previous", Kind::Signed);
        let mut left = self.token.clone();
        if marks == Marks::None {
            left = previous.clone().equals(BLANK).choose(UNMARKED, left);
        } else if let Some(start) = &start {
            let is_blank = match mark {
                Some(mark) => start.clone().index(&self.token).compare(CompareOp::Ne, mark),
                None => self.token.clone().compare(CompareOp::NotIn, start),
            };
            if self.marking.is_on_arrival {
                left = previous.clone().equals(AT_START).and(is_blank).choose(UNMARKED, left);
            }
            if mark.is_some() {
                draft.require_of_params(len(&self.tree).compare(CompareOp::Le, len(start)));
            }
        }
        let (reader, new) = (Reader { walk: self, start, previous }, &mut draft.rules);
        let endings = new.endings.iter_mut().map(|ending| &mut ending.condition);
        endings.chain(&mut new.payoff).for_each(|own| reader.read(own, &[]));
        for rule in &mut new.moves {
            let is_step = rule.effect.changes(memory) || rule.effect.changes(token);
            let is_new = !keeps_start && self.begins_anew(rule);
            (!is_step || is_new || self.marking_of(rule)? == self.marking).then_some(())?;
            let locals = reader.read_clauses(&mut rule.clauses, &[]);
            let Effect::Assign(sets) = &mut rule.effect else { return None };
            sets.retain(|set| set.variable != memory);
            let exprs = sets.iter_mut().flat_map(|set| set.path.iter_mut().chain([&mut set.value]));
            exprs.chain(&mut rule.gain).for_each(|own| reader.read(own, &locals));
            let variable = global(&reader.previous)?;
            sets.extend(is_step.then(|| Assignment {
                variable,
                path: Vec::new(),
                value: if is_new { AT_START.into() } else { left.clone() },
            }));
        }
        draft.finish(&|values| self.at_start(values, marks))
    }

    fn at_start(&self, values: &Values, marks: Marks) -> Option<Vec<Expr>> {
        let (memory, token) =
            (values.unsorted(global(&self.memory)?)?, values.unsorted(global(&self.token)?)?);
        let is_blank = written_length(&memory) == Some(0);
        match marks {
            Marks::AsInPlay => {
                let fits = is_blank && !self.marking.is_on_arrival || memory == Expr::list([token]);
                fits.then(|| vec![AT_START.into()])
            }
            Marks::None => (is_blank && self.marking.is_on_arrival).then(|| vec![BLANK.into()]),
            Marks::Any => Some(vec![memory, AT_START.into()]),
        }
    }
}

/// The vertex whose cell it is, or of which it asks whether the memory holds it.
fn tested<'e>(node: &'e Expr, memory: &Expr, has_cells: bool) -> Option<&'e Expr> {
    match (&node.kind, comparison(node)) {
        (ExprKind::Index(of, vertex), _) if has_cells && **of == *memory => Some(vertex),
        (_, Some((vertex, CompareOp::In | CompareOp::NotIn, of))) if !has_cells && of == memory => {
            Some(vertex)
        }
        _ => None,
    }
}

/// The value of such a test at a marked vertex.
fn at_mark(test: &Expr, mark: Option<&Expr>) -> Expr {
    mark.cloned().unwrap_or(comparison(test).is_some_and(|own| own.1 == CompareOp::In).into())
}

/// Rewrites the tests of neighbours. Any other use of the memory stays, and so spoils the draft.
struct Reader<'a> {
    walk: &'a Walk,
    start: Option<Expr>,
    previous: Expr,
}

impl Reader<'_> {
    /// `locals` says of each local whether it is a neighbour of the token.
    fn read(&self, expr: &mut Expr, locals: &[bool]) {
        let (memory, mark) = (&self.walk.memory, self.walk.marking.mark.as_ref());
        let is_neighbour = |own: &&Expr| matches!(own.kind, ExprKind::Var(_, Slot::Local(index)) if locals.get(index) == Some(&true));
        if let Some(vertex) = tested(expr, memory, mark.is_some()).filter(is_neighbour) {
            let (is_previous, marked) =
                (vertex.clone().equals(&self.previous), at_mark(expr, mark));
            let own = |slot| {
                self.start.clone().filter(|_| global(memory).map(Slot::Global) == Some(slot))
            };
            *expr = match &self.start {
                Some(_) => is_previous.choose(marked, expr.substitute(locals.len(), own)),
                None if marked.as_truth() == Some(true) => is_previous,
                None => vertex.clone().compare(CompareOp::Ne, &self.previous),
            };
        } else if let ExprKind::Comprehension(element, clauses) = &mut expr.kind {
            self.read(element, &self.read_clauses(clauses, locals));
        } else {
            expr.children_mut().into_iter().for_each(|child| self.read(child, locals));
        }
    }

    fn read_clauses(&self, clauses: &mut [Clause], locals: &[bool]) -> Vec<bool> {
        let mut locals = locals.to_vec();
        for clause in clauses {
            clause.exprs_mut().into_iter().for_each(|own| self.read(own, &locals));
            locals.extend(clause.binder().map(|_| self.walk.is_over_neighbours(clause)));
        }
        locals
    }
}
