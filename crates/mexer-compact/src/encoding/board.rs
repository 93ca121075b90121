//! A short row or a small grid, whose moves set its cells to a few values, is one number with a
//! few bits for each cell. Where its shape varies, its start stays as a param for that.

use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Helper, Int, Kind,
    Rules, Slot, Type, Value,
};

use super::apply::{Encoding, apply, inline_readers, sequences};
use super::letters::Joiner;
use crate::draft::Draft;
use crate::limits::{WORD_BITS, at_start, in_play};
use crate::linear::Linear;
use crate::loops::by_indices;
use crate::pattern::{
    all_of, between, comparison, failure, global, len, pieces, play_mut, prelude_call, range,
    reads_only_params,
};
use crate::scope::Scope;

/// The most bits of a cell that holds a number.
const MOST_BITS: u64 = 12;
const LARGEST_INLINED: usize = 20;

struct Board<'a> {
    variable: usize,
    code: Expr,
    shape: Shape,
    /// The call of a helper that gives the shift of a cell, and fails if there is no such cell.
    place: Expr,
    text: Joiner,
    rules: &'a Rules,
}

struct Shape {
    /// For a grid, the cells that are set aside for each row.
    width: Option<u64>,
    bits: u64,
    /// The letters, if the cells hold those.
    alphabet: Option<Vec<char>>,
    /// The length of the board and that of its rows, where it is the same in every test.
    lengths: [Option<Int>; 2],
    /// Whether analysis finds that no cell outgrows its bits. A move fails if one does.
    is_bounded: bool,
    /// Gives the other lengths.
    start: Option<Expr>,
}

pub fn board(rules: &Rules) -> Option<(Rules, String)> {
    sequences(rules).find_map(|variable| {
        let (is_grid, row) = match &rules.variables[variable].kind {
            Kind::List(row) if **row != Kind::Int => (true, &**row),
            row => (false, row),
        };
        let alphabet = match row {
            Kind::Text(Some(letters)) => Some(letters.clone()),
            row => (*row == Kind::list()).then_some(None)?,
        };
        let sets_cells = |set: &Assignment| {
            set.variable != variable || [0, 1 + usize::from(is_grid)].contains(&set.path.len())
        };
        rules
            .moves
            .iter()
            .all(|rule| matches!(&rule.effect, Effect::Assign(sets) if sets.iter().all(sets_cells)))
            .then_some(())?;
        let start = at_start(rules, variable)?;
        let width = is_grid.then(|| start.item().length().high.count());
        let cells = start.length().high.count().saturating_mul(width.unwrap_or(1));
        let numbers = if is_grid { start.item().item() } else { start.item() }.int().high.count();
        let greatest = alphabet.as_ref().map_or(numbers, |letters| letters.len() as u64 - 1);
        let least_bits = u64::from(u64::BITS - greatest.max(1).leading_zeros());
        let mut sizes =
            (least_bits..=MOST_BITS).filter(|bits| cells.saturating_mul(*bits) <= WORD_BITS);
        let lengths = [start.length(), start.item().length()].map(|own| own.single().cloned());
        sizes.clone().next()?;
        let highest = in_play(rules, variable)?.numbers().high.count();
        // A `where` would make the move that outgrows a cell unavailable, and analysis leaves that out.
        let is_free = !rules.position_where.iter().any(|own| own.mentions(Slot::Global(variable)));
        let shape = |bits| Shape {
            is_bounded: is_free && highest < 1_u64 << bits,
            width,
            bits,
            alphabet: alphabet.clone(),
            lengths: lengths.clone(),
            start: None,
        };
        sizes.find_map(|bits| encoded(rules, variable, shape(bits)))
    })
}

fn encoded(rules: &Rules, variable: usize, mut shape: Shape) -> Option<(Rules, String)> {
    let mut draft = Draft::new(&cell_by_cell(rules, variable));
    for (expr, depth) in play_mut(&mut draft.rules) {
        // A helper may be what picks the letter.
        *expr = expr.inlined(depth, &rules.helpers, LARGEST_INLINED);
    }
    // Without a param, all tests share one table.
    let is_constant = shape.lengths[..shape.depth()].iter().all(Option::is_some);
    shape.start = (!is_constant).then(|| draft.add_param_for(variable));
    draft.drop(variable);
    let (code, name) = (draft.add_variable("cells", Kind::Int), &rules.variables[variable].name);
    let note = format!("`{name}` is `{code}`, with {} of its bits for each cell", shape.bits);
    let path = shape.path();
    let args: Vec<(&str, Type)> = shape.names().iter().map(|&name| (name, Type::Int)).collect();
    let body = shape.holds(&path).choose(shape.shift(&path), failure());
    let place = draft.add_helper(Helper::new("place", &args, body), path);
    let board =
        Board { variable, code, shape, place, text: Joiner::new(&mut draft.rules.helpers)?, rules };
    apply(&mut draft, &[variable], &board)?;
    let rules = draft.finish(&|values| {
        let start = values.unchanged(variable)?;
        let code = board.shape.code_of(&start, values.depth);
        Some((!is_constant).then_some(start).into_iter().chain([code]).collect())
    })?;
    Some((rules, note))
}

/// The rules with loops over the indices of the board, and not over its cells; and with
/// `s[i] = "x"` for `s = s[..i] + "x" + s[i + 1..]`.
fn cell_by_cell(rules: &Rules, variable: usize) -> Rules {
    let (mut new, board) = (inline_readers(rules, &[variable]), Expr::global(rules, variable));
    by_indices(&mut new, false, &|list| match &list.kind {
        ExprKind::Index(of, _) => **of == board,
        _ => *list == board,
    });
    let is_flat = board.ty == Type::Text || board.ty == Type::list(Type::Int);
    let spliced = |value: &Expr| {
        let [before, middle @ .., after] = &pieces(value)[..] else { return None };
        let ExprKind::Slice(_, None, Some(place)) = &before.kind else { return None };
        let ExprKind::Slice(_, Some(end), None) = &after.kind else { return None };
        let each = |piece: &&Expr| match &piece.kind {
            ExprKind::List(items) => Some(items.clone()),
            ExprKind::Const(Value::Text(all)) => {
                Some(all.iter().map(|own| text(&[*own])).collect())
            }
            _ => None,
        };
        let cells: Vec<Expr> = middle.iter().map(each).collect::<Option<Vec<_>>>()?.concat();
        let is_as_long =
            (Linear::of(end) - Linear::of(place)).as_constant() == Some(cells.len() as i128);
        let is_own = [before, after].iter().all(|own| *own.children()[0] == board);
        let set = |(i, value)| Assignment {
            variable,
            path: vec![if i == 0 { (**place).clone() } else { &**place + i }],
            value,
        };
        (is_as_long && is_own && !cells.is_empty())
            .then(|| cells.into_iter().enumerate().map(set).collect())
    };
    for rule in &mut new.moves {
        if let Effect::Assign(sets) = &mut rule.effect {
            let apart = |set: Assignment| {
                let is_whole = set.variable == variable && set.path.is_empty();
                spliced(&set.value).filter(|_| is_whole && is_flat).unwrap_or(vec![set])
            };
            *sets = std::mem::take(sets).into_iter().flat_map(apart).collect();
        }
    }
    new
}

fn cell(board: &Expr, path: &[Expr]) -> Expr {
    path.iter().fold(board.clone(), |row, index| row.index(index))
}

fn text(letters: &[char]) -> Expr {
    Expr::constant(Value::Text(letters.iter().copied().collect()))
}

impl Shape {
    fn depth(&self) -> usize {
        1 + usize::from(self.width.is_some())
    }

    fn greatest(&self) -> Expr {
        ((1_u64 << self.bits) - 1).into()
    }

    fn names(&self) -> &'static [&'static str] {
        &["row", "column"][2 - self.depth()..]
    }

    /// The indices of a cell, which [`loops`](Self::loops) bind.
    fn path(&self) -> Vec<Expr> {
        self.names().iter().map(|name| Expr::named(name, Type::Int)).collect()
    }

    fn loops(&self, length: impl Fn(&[Expr]) -> Expr) -> Vec<Clause> {
        let path = self.path();
        self.names()
            .iter()
            .enumerate()
            .map(|(i, name)| range(name, 0, length(&path[..i])))
            .collect()
    }

    /// The length of the board, or of one of its rows.
    fn length(&self, path: &[Expr]) -> Expr {
        match (self.lengths.get(path.len()), &self.start) {
            (Some(Some(length)), _) => length.clone().into(),
            (_, start) => start.as_ref().map_or_else(failure, |start| len(&cell(start, path))),
        }
    }

    /// Whether there is a cell or a row with these indices.
    fn holds(&self, path: &[Expr]) -> Expr {
        all_of((0..path.len()).map(|i| between(0, &path[i], &self.length(&path[..i]))))
            .unwrap_or(true.into())
    }

    fn shift(&self, path: &[Expr]) -> Expr {
        let place = self.width.map_or(path[0].clone(), |width| &path[0] * width + &path[1]);
        if self.bits == 1 { place } else { place * self.bits }
    }

    /// The code of a start. It fails if the start is not of this shape.
    fn code_of(&self, start: &Expr, depth: usize) -> Expr {
        let (path, loops) = (self.path(), self.loops(|path| len(&cell(start, path))));
        let (value, row) = (cell(start, &path), len(&cell(start, &path[..1])));
        let digit = match &self.alphabet {
            None => between(0, &value, &(self.greatest() + 1)).choose(value, failure()),
            Some(letters) => letters.iter().enumerate().fold(failure(), |rest, (digit, letter)| {
                value.clone().equals(text(&[*letter])).choose(digit, rest)
            }),
        };
        let rows_fit = self.width.map(|width| {
            let order = if self.lengths[1].is_some() { CompareOp::Eq } else { CompareOp::Le };
            Builtin::All.call([Expr::comprehension_at(
                depth,
                row.compare(order, width),
                loops[..1].to_vec(),
            )])
        });
        let fits =
            self.lengths[0].iter().map(|length| len(start).equals(length.clone())).chain(rows_fit);
        let code =
            Builtin::Xor.call([Expr::comprehension_at(depth, digit << self.shift(&path), loops)]);
        all_of(fits).map_or(code.clone(), |fits| fits.choose(code, failure()))
    }
}

impl Board<'_> {
    /// It fails if there is no such cell.
    fn checked_shift(&self, path: &[Expr], scope: &Scope) -> Expr {
        match &self.place.kind {
            ExprKind::Call(name, index, _) if !scope.proves(&self.shape.holds(path)) => {
                Expr::call(name, *index, path.to_vec(), Type::Int)
            }
            _ => self.shape.shift(path),
        }
    }

    fn every_cell(&self) -> (Expr, Vec<Clause>) {
        let digit = self.digit(self.shape.shift(&self.shape.path()));
        (digit, self.shape.loops(|path| self.shape.length(path)))
    }

    fn digit(&self, shift: Expr) -> Expr {
        (&self.code >> shift) & self.shape.greatest()
    }

    fn is_digit(&self, expr: &Expr) -> bool {
        let shift = expr.children().first().and_then(|shifted| shifted.children().get(1).copied());
        shift.is_some_and(|shift| *expr == self.digit(shift.clone()))
    }

    fn value_of(&self, digit: Expr) -> Expr {
        self.shape.alphabet.as_ref().map_or(digit.clone(), |letters| text(letters).index(digit))
    }

    /// The digit of an expression, if that surely is a value of a cell.
    fn sure_digit(&self, value: &Expr, scope: &Scope) -> Option<Expr> {
        match (&value.kind, &self.shape.alphabet) {
            (ExprKind::If(test, yes, no), _) => {
                let side = |holds, value| self.sure_digit(value, &scope.assuming(test, holds));
                Some((**test).clone().choose(side(true, yes)?, side(false, no)?))
            }
            (_, None) => {
                let fits = between(0, value, &(self.shape.greatest() + 1));
                (self.shape.is_bounded || scope.proves(&fits))
                    .then(|| scope.checked(value.clone(), &fits))
            }
            (ExprKind::Index(of, digit), Some(letters))
                if **of == text(letters) && self.is_digit(digit) =>
            {
                Some((**digit).clone())
            }
            (_, Some(letters)) => {
                letters.iter().position(|letter| *value == text(&[*letter])).map(Expr::from)
            }
        }
    }

    /// The indices, if the expression is the board with that many.
    fn path(&self, expr: &Expr) -> Option<Vec<Expr>> {
        match &expr.kind {
            ExprKind::Index(of, index) => Some([self.path(of)?, vec![(**index).clone()]].concat()),
            _ => (global(expr)? == self.variable).then(Vec::new),
        }
    }
}

impl Encoding for Board<'_> {
    fn codes(&self, _: usize) -> Vec<Expr> {
        vec![self.code.clone()]
    }

    fn read(&self, node: &Expr, scope: &Scope) -> Option<Expr> {
        let depth = self.shape.depth();
        match (&node.kind, comparison(node)) {
            (ExprKind::Builtin(Builtin::Len, args), _) => {
                let path = self.path(&args[0])?;
                Some(scope.checked(self.shape.length(&path), &self.shape.holds(&path)))
            }
            (ExprKind::Index(..), _) => {
                let path = self.path(node).filter(|path| path.len() == depth)?;
                Some(self.value_of(self.digit(self.checked_shift(&path, scope))))
            }
            (_, Some((a, op @ (CompareOp::Eq | CompareOp::Ne), b)))
                if self.shape.alphabet.is_some() && a.ty == Type::Text =>
            {
                Some(self.sure_digit(a, scope)?.compare(op, self.sure_digit(b, scope)?))
            }
            (_, Some((item, op @ (CompareOp::In | CompareOp::NotIn), row)))
                if depth == 1 && global(row)? == self.variable =>
            {
                let (digit, clauses) = self.every_cell();
                let is_it = match self.shape.alphabet {
                    Some(_) => digit.equals(self.sure_digit(item, scope)?),
                    None => digit.equals(item),
                };
                let is_in =
                    Builtin::Any.call([Expr::comprehension_at(scope.depth(), is_it, clauses)]);
                Some(if op == CompareOp::In { is_in } else { !is_in })
            }
            (ExprKind::Builtin(Builtin::Count, args), _)
                if depth == 1 && args[0].ty == Type::Text && global(&args[0])? == self.variable =>
            {
                let (digit, clauses) = self.every_cell();
                let digits = Expr::comprehension(digit, clauses).moved(0, scope.depth());
                Some(Builtin::Count.call([digits, self.sure_digit(&args[1], scope)?]))
            }
            _ => None,
        }
    }

    fn decode(&self, _: usize) -> Option<Expr> {
        let (digit, clauses) = self.every_cell();
        let row = if self.shape.alphabet.is_some() { Type::Text } else { Type::list(Type::Int) };
        let (outer, inner) = clauses.split_at(clauses.len() - 1);
        let cells = Expr::comprehension(self.value_of(digit), inner.to_vec());
        let row = self.text.joined(cells, &row);
        Some(if outer.is_empty() { row } else { Expr::comprehension(row, outer.to_vec()) })
    }

    /// For a comprehension over the indices of the board.
    fn encode(&self, _: usize, value: &Expr, scope: &Scope) -> Option<Vec<Expr>> {
        let over = |builtin: Builtin, each: Expr, loops: &[Clause]| {
            let ty = Type::list(each.ty.clone());
            builtin.call([Expr::new(ExprKind::Comprehension(each.into(), loops.to_vec()), ty)])
        };
        let (mut cell, mut loops, mut path, mut fits) = (value, Vec::new(), Vec::new(), Vec::new());
        for level in 0..self.shape.depth() {
            if level + 1 == self.shape.depth() && self.shape.alphabet.is_some() {
                cell = &prelude_call(self.rules, "join", cell)?[0];
            }
            let ExprKind::Comprehension(each, clauses) = &cell.kind else { return None };
            let [own @ Clause::For(name, Domain::Range { from, to, inclusive: false })] =
                &clauses[..]
            else {
                return None;
            };
            let length = self.shape.length(&path);
            (from.as_number() == Some(0)).then_some(())?;
            if *to != length {
                // The rules name its size, as by a param. They fail if that is not the one it has.
                reads_only_params(self.rules, to, usize::MAX, |_| false).then_some(())?;
                let is_same = to.clone().equals(length);
                fits.push(if level == 0 { is_same } else { over(Builtin::All, is_same, &loops) });
            }
            path.push(Expr::local(name, scope.depth() + level, Type::Int));
            loops.push(own.clone());
            cell = each;
        }
        let inner = scope.within(&loops);
        let sign =
            (self.shape.alphabet.is_none()).then(|| Expr::from(0).compare(CompareOp::Le, cell));
        let sign = sign.filter(|own| !inner.proves(own));
        let inner = sign.iter().fold(inner, |inner, sign| inner.assuming(sign, true));
        let code =
            over(Builtin::Xor, self.sure_digit(cell, &inner)? << self.shape.shift(&path), &loops);
        let code =
            sign.map_or(code.clone(), |sign| over(Builtin::All, sign, &loops).choose(code, -1));
        Some(vec![all_of(fits).map_or(code.clone(), |fits| fits.choose(code, failure()))])
    }

    fn update(&self, sets: &[&Assignment], scope: &Scope) -> Option<Vec<Expr>> {
        let (mut code, mut apart, mut signs) = (self.code.clone(), Vec::new(), Vec::new());
        for (i, set) in sets.iter().enumerate() {
            let (shift, mut scope) = (self.checked_shift(&set.path, scope), scope.clone());
            let sign = (self.shape.alphabet.is_none())
                .then(|| Expr::from(0).compare(CompareOp::Le, &set.value));
            if let Some(sign) = sign.filter(|sign| !scope.proves(sign)) {
                scope = scope.assuming(&sign, true);
                signs.push(sign);
            }
            let (old, new) = (self.digit(shift.clone()), self.sure_digit(&set.value, &scope)?);
            // A guard often says what the cell was, and then analysis sees which way the code goes.
            let known =
                (0..4).map(Expr::from).find(|digit| scope.proves(&old.clone().equals(digit)));
            code = match (Linear::of(&new) - Linear::of(&known.unwrap_or(old))).sides() {
                [None, Some(less)] => code - (less << shift),
                [more, less] => {
                    let more = more.unwrap_or(0.into());
                    code + (less.map_or(more.clone(), |less| more - less) << shift)
                }
            };
            let place = |set: &Assignment| self.shape.shift(&set.path);
            apart.extend(
                sets[..i].iter().map(|other| place(other).compare(CompareOp::Ne, place(set))),
            );
        }
        let code = all_of(apart).map_or(code.clone(), |apart| scope.checked(code, &apart));
        // A negative code is no position, as a list with a negative element is none. A cell that is
        // not there is a fault all the same.
        let places =
            sets.iter().map(|set| self.checked_shift(&set.path, scope)).reduce(|a, b| a + b)?;
        Some(vec![
            all_of(signs).map_or(code.clone(), |signs| signs.choose(code, Expr::from(-1) - places)),
        ])
    }
}
