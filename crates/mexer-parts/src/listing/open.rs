//! Rewrites expressions so that they read the cells one at a time, by their numbers.
//!
//! Helpers that see cells are inlined, sequences of cells are indexed where they are built, and
//! comparisons of sequences become `all` and `any`. An expression is *fixed* if it reads no cell.

use mexer_lang::{ArithOp, Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, Name, Rules};
use mexer_lang::{Slot, Type};

use super::names::{Names, either, has, len, listed, provided, replaced};

/// The indices of helpers that stand for some cells, for the whole of a set, and for the amount.
const CELLS: usize = usize::MAX;
const SET: usize = usize::MAX - 1;
const AMOUNT: usize = usize::MAX - 2;
/// The nodes of all results together.
const MOST_NODES: usize = 300_000;
/// A member that is a pair of numbers is one number, with this many values of the second.
const PAIR: i64 = 1 << 24;

/// The cells with these numbers, which are a number or lists of them. `content` reads them.
fn cells(numbers: Expr, content: Expr) -> Expr {
    let ty = content.ty.clone();
    Expr::call("cells", CELLS, [numbers, content], ty)
}

/// The numbers and the content, if it stands for cells.
pub fn as_cells(expr: &Expr) -> Option<[&Expr; 2]> {
    if let ExprKind::Call(_, CELLS, args) = &expr.kind { Some([&args[0], &args[1]]) } else { None }
}

/// The number, if it stands for one cell.
pub fn as_cell(expr: &Expr) -> Option<&Expr> {
    as_cells(expr).map(|own| own[0]).filter(|numbers| numbers.ty == Type::Int)
}

pub fn is_set(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(_, SET, _))
}

/// What a player chooses from a range that depends on a cell.
pub fn amount() -> Expr {
    Expr::call("amount", AMOUNT, [], Type::Int)
}

pub fn is_fixed(expr: &Expr) -> bool {
    !expr.walk().any(|node| matches!(node.kind, ExprKind::Call(_, AMOUNT.., _)))
}

/// Whether it is a number, a truth value or surely one letter.
pub fn is_scalar(expr: &Expr) -> bool {
    match (&expr.kind, &expr.ty) {
        (_, Type::Int | Type::Bool) => true,
        (ExprKind::Const(value), Type::Text) => value.length() == Some(1),
        (ExprKind::Index(of, _), _) => of.ty == Type::Text,
        (ExprKind::If(_, yes, no), _) => is_scalar(yes) && is_scalar(no),
        _ => as_cell(expr).is_some(),
    }
}

/// The cells that it reads. `None` unless it names each one outside all its loops.
pub fn cells_read(expr: &Expr) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    for node in expr.walk() {
        match node.kind {
            _ if as_cell(node).is_some() => {
                found.extend((!found.contains(node)).then(|| node.clone()))
            }
            ExprKind::Call(_, AMOUNT.., _) => return None,
            ExprKind::Comprehension(..) if !is_fixed(node) => return None,
            _ => {}
        }
    }
    Some(found)
}

/// How the variable that moves mark is made of cells.
pub enum Marks {
    /// With the variable that has its shape, and the number of each cell.
    Cells(Expr),
    /// It is a set. With the variable that lists all that it may come to hold, a cell each.
    Listed(Expr),
    /// It is a set, and each value is the number of its own cell.
    Keyed,
}

pub struct Opener<'a> {
    pub rules: &'a Rules,
    pub variable: usize,
    pub marks: Marks,
    pub names: Names,
    /// The least and the greatest amount of the move that was opened last.
    pub ends: Option<[Expr; 2]>,
    nodes: usize,
}

impl<'a> Opener<'a> {
    pub fn new(rules: &'a Rules, variable: usize, marks: Marks) -> Self {
        Self { rules, variable, marks, names: Names::default(), ends: None, nodes: 0 }
    }

    fn actual(&self) -> Expr {
        Expr::global(self.rules, self.variable)
    }

    pub fn whole(&self) -> Expr {
        match &self.marks {
            Marks::Cells(numbers) => cells(numbers.clone(), self.actual()),
            _ => Expr::call("set", SET, [], self.actual().ty),
        }
    }

    pub fn kind(&self) -> &'a Kind {
        match self.marks {
            Marks::Cells(_) => self.rules.variables[self.variable].kind.innermost(),
            _ => &Kind::Int,
        }
    }

    /// `locals` are the values of its own, opened already.
    pub fn open(&mut self, expr: &Expr, locals: &mut Vec<Expr>) -> Option<Expr> {
        let opened = stacker::maybe_grow(1 << 18, 1 << 22, || match &expr.kind {
            ExprKind::Var(_, Slot::Local(i)) => locals.get(*i).cloned(),
            ExprKind::Var(_, Slot::Global(i)) if *i == self.variable => Some(self.whole()),
            ExprKind::Comprehension(element, clauses) => {
                let depth = locals.len();
                let clauses = self.clauses(clauses, locals, false)?;
                let element = self.open(element, locals)?;
                locals.truncate(depth);
                Some(listed(element, clauses))
            }
            _ => {
                let mut node = expr.clone();
                for child in node.children_mut() {
                    *child = self.open(child, locals)?;
                }
                if is_fixed(&node) { Some(node) } else { self.resolved(node) }
            }
        })?;
        self.nodes += opened.walk().count();
        (self.nodes <= MOST_NODES).then_some(opened)
    }

    /// In the result only an `if` reads cells. `locals` gains their values. Only a move has an amount.
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        locals: &mut Vec<Expr>,
        is_move: bool,
    ) -> Option<Vec<Clause>> {
        let mut all = Vec::new();
        for clause in clauses {
            let mut clause = clause.clone();
            for expr in clause.exprs_mut() {
                *expr = self.open(expr, locals)?;
            }
            let is_known = clause.exprs().into_iter().all(is_fixed);
            let Clause::For(hint, domain) = clause else {
                all.push(clause);
                continue;
            };
            let mut keep = |this: &mut Self, ty, domain| {
                let (name, variable) = this.names.fresh(&hint, ty);
                all.push(Clause::For(name, domain));
                variable
            };
            let value = match domain {
                Domain::Part { of, index, count } => {
                    if index == 0 {
                        let fits = self.length(&of)?.equals(count);
                        keep(self, Type::Int, Domain::Let(provided(fits, 0.into())));
                    }
                    self.element(&of, index.into())?
                }
                Domain::Let(value) if !is_known || value.ty == Type::Text => {
                    // A slice fails where it is made, even if nothing comes to read it.
                    if let ExprKind::Slice(..) = value.kind {
                        let length = self.length(&value)?;
                        keep(self, Type::Int, Domain::Let(length));
                    }
                    value
                }
                Domain::Let(ref value) => keep(self, value.ty.clone(), domain),
                Domain::Range { .. } if is_known => keep(self, Type::Int, domain),
                Domain::Range { from, to, inclusive } => {
                    let last = if inclusive { to } else { to - 1 };
                    (is_move && self.ends.replace([from, last]).is_none()).then(amount)?
                }
                Domain::Each(ref list) if is_known && list.ty != Type::Text => {
                    keep(self, list.ty.element()?, domain)
                }
                Domain::Each(list) => {
                    let (own, element) = self.each(&list)?;
                    all.extend(own);
                    element
                }
                Domain::Below(_) => return None,
            };
            locals.push(value);
        }
        Some(all)
    }

    /// A node with opened operands, of which some read cells.
    fn resolved(&mut self, node: Expr) -> Option<Expr> {
        Some(match &node.kind {
            ExprKind::Index(of, index) => self.checked_element(of, (**index).clone())?,
            ExprKind::Slice(of, from, to) => {
                self.checked_slice(of, from.as_deref().cloned(), to.as_deref().cloned())?
            }
            ExprKind::Builtin(Builtin::Len, args) => self.length(&args[0]).unwrap_or(node),
            ExprKind::Builtin(Builtin::Last, args) => {
                let last = self.length(&args[0])? - 1;
                self.checked_element(&args[0], last)?
            }
            ExprKind::Compare(first, links) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                let each = lefts.zip(links).map(|(a, (op, b))| self.compare(a, *op, b));
                each.collect::<Option<Vec<_>>>()?.into_iter().reduce(Expr::and)?
            }
            ExprKind::Call(_, index, args) => {
                let helpers = &self.rules.helpers;
                let helper = &helpers[*index];
                if helper.is_prelude() && &*helper.name == "join" {
                    let (mut clauses, text) = self.each(&args[0])?;
                    let (inner, letter) =
                        if is_scalar(&text) { (Vec::new(), text) } else { self.each(&text)? };
                    clauses.extend(inner);
                    // It is never evaluated, so it may pass for the text of its letters.
                    return Some(Expr::new(listed(letter, clauses).kind, Type::Text));
                }
                (!helper.body.helpers_called(helpers).contains(index)).then_some(())?;
                self.open(&helper.body, &mut args.clone())?
            }
            _ => node,
        })
    }

    /// An index that the rules give, which may be out of range. [`element`](Self::element) would
    /// then read on past the end of a slice or a piece.
    fn checked_element(&mut self, of: &Expr, index: Expr) -> Option<Expr> {
        if is_scalar(of) || is_fixed(of) || as_cells(of).is_some() {
            return self.element(of, index);
        }
        let last = self.length(of)? - 1;
        self.element(of, provided(ascend([0.into(), index.clone(), last]), index))
    }

    /// The check is in an end, so that whatever takes the length of the slice makes it.
    fn checked_slice(&mut self, of: &Expr, from: Option<Expr>, to: Option<Expr>) -> Option<Expr> {
        let ends = from.iter().chain(&to).cloned();
        let fits = ascend([0.into()].into_iter().chain(ends).chain([self.length(of)?]));
        Some(match to {
            Some(to) => of.clone().slice(from, Some(provided(fits, to))),
            None => of.clone().slice(from.map(|from| provided(fits, from)), None),
        })
    }

    /// `None` unless it is fixed.
    pub fn length(&mut self, of: &Expr) -> Option<Expr> {
        let length = match &of.kind {
            _ if is_scalar(of) => 1.into(),
            _ if is_fixed(of) => len(of.clone()),
            _ if let Some([numbers, _]) = as_cells(of) => len(numbers.clone()),
            ExprKind::List(items) => items.len().into(),
            ExprKind::Concat(a, b) => self.length(a)? + self.length(b)?,
            ExprKind::Slice(whole, from, to) => {
                let end = to.as_deref().cloned().or_else(|| self.length(whole))?;
                end - from.as_deref().cloned().unwrap_or(0.into())
            }
            ExprKind::If(test, yes, no) => {
                either((**test).clone(), self.length(yes)?, self.length(no)?)
            }
            ExprKind::Comprehension(_, clauses) => match &clauses[..] {
                [Clause::For(_, domain)] => rounds(domain)?,
                _ => len(listed(0.into(), clauses.clone())),
            },
            _ => return None,
        };
        is_fixed(&length).then(|| length.folded(0))
    }

    pub fn element(&mut self, of: &Expr, index: Expr) -> Option<Expr> {
        let index = is_fixed(&index).then(|| index.folded(0))?;
        Some(match &of.kind {
            _ if is_scalar(of) => provided(index.equals(0), true.into()).choose(of, of).folded(0),
            _ if is_fixed(of) => of.clone().index(index),
            _ if let Some([numbers, content]) = as_cells(of) => {
                cells(numbers.clone().index(&index), content.clone().index(index))
            }
            ExprKind::List(items) => {
                let (last, others) = items.split_last()?;
                let pick = |rest, (i, item): (usize, &Expr)| {
                    either(index.clone().equals(i), item.clone(), rest)
                };
                others.iter().enumerate().rfold(last.clone(), pick)
            }
            ExprKind::Concat(a, b) => {
                let length = self.length(a)?;
                let (first, second) =
                    (self.element(a, index.clone())?, self.element(b, &index - &length)?);
                either(index.compare(CompareOp::Lt, length), first, second)
            }
            ExprKind::Slice(whole, from, _) => {
                self.element(whole, from.as_deref().cloned().unwrap_or(0.into()) + index)?
            }
            ExprKind::If(test, yes, no) => {
                let yes = self.element(yes, index.clone())?;
                either((**test).clone(), yes, self.element(no, index)?)
            }
            ExprKind::Comprehension(..) => {
                let (clauses, element) = self.each(of)?;
                in_round(&clauses, element, index)?
            }
            _ => return None,
        })
    }

    /// Clauses that run through a sequence, and its element in each round. Of a set they visit each
    /// member once, however often it is there.
    pub fn each(&mut self, of: &Expr) -> Option<(Vec<Clause>, Expr)> {
        if let (true, Marks::Listed(all)) = (is_set(of), &self.marks) {
            let (each, index) = self.names.range(0.into(), len(all.clone()));
            let member = all.clone().index(&index);
            return Some((vec![each, Clause::If(self.flag(index, &member).equals(1))], member));
        } else if let ExprKind::Comprehension(element, clauses) = self.names.renamed(of).kind {
            return Some((clauses, *element));
        }
        let length = self.length(of)?;
        let (each, index) = self.names.range(0.into(), length);
        Some((vec![each], self.element(of, index)?))
    }

    /// The cell with this number, which is 1 if the set has `member`.
    pub fn flag(&self, number: Expr, member: &Expr) -> Expr {
        cells(number, member.clone().compare(CompareOp::In, self.actual()).choose(1, 0))
    }

    /// The cell of a fixed value in a [keyed](Marks::Keyed) set.
    pub fn keyed(&self, member: &Expr) -> Option<Expr> {
        let number = match &member.ty {
            _ if !is_fixed(member) => return None,
            Type::Int => member.clone(),
            Type::List(item) if **item == Type::Int => {
                let [row, column] = [0, 1].map(|i| member.clone().index(i));
                let fits = Builtin::Abs.call([column.clone()]).compare(CompareOp::Lt, PAIR / 2);
                provided(len(member.clone()).equals(2).and(fits), row * PAIR + column)
            }
            _ => return None,
        };
        Some(self.flag(number, member))
    }

    fn compare(&mut self, a: &Expr, op: CompareOp, b: &Expr) -> Option<Expr> {
        use CompareOp::{Eq, Ge, Gt, In, Le, Lt, Ne, NotIn};
        let is_plain = |own: &Expr| is_scalar(own) || is_fixed(own);
        let found = match (op, b.as_number()) {
            _ if is_fixed(a) && is_fixed(b) => None,
            (In | NotIn, _) if !is_plain(a) || !is_plain(b) => {
                Some((self.contains(b, a)?, op == In))
            }
            (Eq | Ne, _) if !is_plain(a) || !is_plain(b) => Some((self.equal(a, b)?, op == Eq)),
            (Eq | Le, Some(0)) | (Lt, Some(1)) if as_cell(a).is_none() => {
                self.is_positive(a).map(|own| (own, false))
            }
            (Ne | Gt, Some(0)) | (Ge, Some(1)) if as_cell(a).is_none() => {
                self.is_positive(a).map(|own| (own, true))
            }
            (Eq, _) if is_fixed(b) => self.counts_all(a, b).map(|own| (own, true)),
            _ => None,
        };
        Some(match found {
            Some((test, true)) => test,
            Some((test, false)) => !test,
            None => a.clone().compare(op, b),
        })
    }

    fn contains(&mut self, whole: &Expr, item: &Expr) -> Option<Expr> {
        if is_set(whole) && matches!(self.marks, Marks::Keyed) {
            return Some(self.keyed(item)?.equals(1));
        }
        let (clauses, found) = if whole.ty == Type::Text && !is_scalar(item) {
            let length = self.length(item)?;
            let places = self.length(whole)? - &length + 1;
            let (each, start) = self.names.range(0.into(), places);
            let (letters, index) = self.names.range(0.into(), length);
            let (a, b) = (self.element(whole, start + &index)?, self.element(item, index)?);
            (vec![each], Builtin::All.call([listed(a.equals(b), vec![letters])]))
        } else {
            let (clauses, element) = self.each(whole)?;
            (clauses, self.compare(&element, CompareOp::Eq, item)?)
        };
        Some(Builtin::Any.call([listed(found, clauses)]))
    }

    fn equal(&mut self, a: &Expr, b: &Expr) -> Option<Expr> {
        let (length, other) = (self.length(a)?, self.length(b)?);
        let (each, index) = self.names.range(0.into(), other.clone());
        let (a, b) = (self.element(a, index.clone())?, self.element(b, index)?);
        let pairs = listed(self.compare(&a, CompareOp::Eq, &b)?, vec![each]);
        Some(length.equals(other).and(Builtin::All.call([pairs])))
    }

    /// Where a count or a sum is positive. `None` unless it is never negative.
    fn is_positive(&mut self, total: &Expr) -> Option<Expr> {
        let any = |(clauses, test)| Builtin::Any.call([listed(test, clauses)]);
        match &total.kind {
            ExprKind::Const(_) => Some((u64::try_from(total.as_number()?).ok()? > 0).into()),
            ExprKind::If(test, yes, no) => {
                Some(test.clone().choose(self.is_positive(yes)?, self.is_positive(no)?))
            }
            ExprKind::Arith(ArithOp::Add, a, b) => {
                Some(self.is_positive(a)?.or(self.is_positive(b)?))
            }
            ExprKind::Builtin(Builtin::Count, args) => self.contains(&args[0], &args[1]),
            ExprKind::Builtin(Builtin::Len, args) => {
                Some(any((self.each(&args[0])?.0, true.into())))
            }
            ExprKind::Builtin(Builtin::Sum, args) => {
                let (clauses, element) = self.each(&args[0])?;
                Some(any((clauses, self.is_positive(&element)?)))
            }
            ExprKind::Builtin(Builtin::MaxOf, args) => {
                let has_some = self.length(&args[0])?.compare(CompareOp::Gt, 0);
                let sum = self.is_positive(&Builtin::Sum.call([args[0].clone()]))?;
                Some(provided(has_some, true.into()).and(sum))
            }
            _ => (as_cell(total).is_some() && *self.kind() == Kind::Int)
                .then(|| total.clone().compare(CompareOp::Gt, 0)),
        }
    }

    /// `count(a, v) == wanted`, which fails unless `wanted` is the length.
    fn counts_all(&mut self, count: &Expr, wanted: &Expr) -> Option<Expr> {
        let ExprKind::Builtin(Builtin::Count, args) = &count.kind else { return None };
        let length = self.length(&args[0]).filter(|_| is_scalar(&args[1]))?;
        let (clauses, element) = self.each(&args[0])?;
        let all = Builtin::All.call([listed(element.equals(&args[1]), clauses)]);
        Some(provided(length.equals(wanted), true.into()).and(all))
    }
}

/// `a <= b <= c` and so on.
fn ascend(numbers: impl IntoIterator<Item = Expr>) -> Expr {
    let numbers = Vec::from_iter(numbers);
    let links = numbers.windows(2).map(|pair| pair[0].clone().compare(CompareOp::Le, &pair[1]));
    links.fold(true.into(), Expr::and)
}

fn rounds(domain: &Domain) -> Option<Expr> {
    match domain {
        Domain::Range { from, to, inclusive } => {
            Some(Builtin::Max.call([to + u32::from(*inclusive) - from, 0.into()]))
        }
        Domain::Each(list) => Some(len(list.clone())),
        Domain::Let(_) => Some(1.into()),
        _ => None,
    }
}

/// `element` in one round of loops that have no `if`, and whose lengths do not depend on each other.
fn in_round(clauses: &[Clause], element: Expr, round: Expr) -> Option<Expr> {
    let Some((last, outer)) = clauses.split_last() else { return Some(element) };
    let Clause::For(name, domain) = last else { return None };
    let variable = |name: &Name| Expr::named(name, Type::Never);
    let count = rounds(domain)?;
    let (inner, rest) = match domain {
        _ if outer.iter().filter_map(Clause::binder).any(|own| has(&count, &variable(own))) => {
            return None;
        }
        Domain::Let(_) => (0.into(), round),
        _ if outer.is_empty() => (round, 0.into()),
        _ => (&round % &count, round / count),
    };
    let value = match domain {
        Domain::Range { from, .. } => from + inner,
        Domain::Each(list) => list.clone().index(inner),
        _ => last.exprs()[0].clone(),
    };
    let bound = variable(name);
    in_round(outer, replaced(&element, &|node| (*node == bound).then(|| value.clone())), rest)
}
