//! The moves of tokens, coins and stairs, as pairs of a cell and a code.

use mexer_lang::{ArithOp, Builtin, Clause, CompareOp, Expr, ExprKind, Type};

use super::guards::{Needs, Tests};
use super::moves::{Opened, Write};
use super::names::{demand, either, joined, len, listed, nothing, provided, replaced, same};
use super::open::{Opener, amount, as_cell, as_cells, cells_read, is_fixed};

/// What a move does with a cell. The support code of programs has the same numbers.
#[derive(Clone, Copy)]
pub enum Code {
    /// It must hold a token, or a head.
    Needs,
    Takes,
    AddsOdd,
    AddsEven,
    Turns,
    /// It ends the pairs of one move.
    End,
    /// The move is not of the kind.
    Other,
}

fn pairs(cell: &Expr, codes: &[Code]) -> Expr {
    Expr::list(codes.iter().flat_map(|&code| [cell.clone(), (code as u32).into()]))
}

/// The list for the first test that holds, and else that of a move of another kind.
fn first_of<const N: usize>(cell: &Expr, choices: [(Expr, &[Code]); N]) -> Expr {
    choices.into_iter().rfold(pairs(cell, &[Code::Other]), |rest, (test, codes)| {
        either(test, if codes.is_empty() { nothing() } else { pairs(cell, codes) }, rest)
    })
}

pub fn at(test: &Expr, cell: &Expr, content: &Expr) -> Expr {
    replaced(test, &|node| (node == cell).then(|| content.clone()))
}

/// A test that passes wherever the cell is not empty.
fn is_occupied(cell: &Expr, test: &Expr) -> Option<Needs> {
    let mut comparison = test;
    while let ExprKind::Not(inner) = &comparison.kind {
        comparison = inner;
    }
    // Then what holds at 2 holds above it.
    let is_small = |own: &Expr| own == cell || own.as_number().is_some_and(|n| n <= 1);
    matches!(comparison.kind, ExprKind::Compare(..)).then_some(())?;
    comparison.children().into_iter().all(is_small).then_some(())?;
    let [empty, one, two] = [0, 1, 2].map(|n| at(test, cell, &n.into()).as_truth());
    let items = if empty? { nothing() } else { pairs(as_cell(cell)?, &[Code::Needs]) };
    (one? && two?).then(|| Needs { is_possible: true.into(), items })
}

/// The fixed multiples of the written cell, of the cell that bounds the amount, of what is taken
/// from that, and of 1.
type Linear = [Expr; 4];

fn unit(place: usize, factor: Expr) -> Linear {
    std::array::from_fn(|i| if i == place { factor.clone() } else { 0.into() })
}

fn times(a: &Expr, b: &Expr) -> Expr {
    if a.as_number() == Some(0) { 0.into() } else { (a * b).folded(0) }
}

/// `leaf` reads the cells and the amount.
fn linear(expr: &Expr, leaf: &impl Fn(&Expr) -> Option<Linear>) -> Option<Linear> {
    let zip = |a: &Expr, b: &Expr, with: &dyn Fn(&Expr, &Expr) -> Expr| {
        let (a, b) = (linear(a, leaf)?, linear(b, leaf)?);
        Some(std::array::from_fn(|i| with(&a[i], &b[i]).folded(0)))
    };
    match &expr.kind {
        _ if is_fixed(expr) => Some(unit(3, expr.clone())),
        ExprKind::Arith(ArithOp::Add, a, b) => zip(a, b, &|a, b| a + b),
        ExprKind::Arith(ArithOp::Sub, a, b) => zip(a, b, &|a, b| a - b),
        ExprKind::Neg(a) => zip(&0.into(), a, &|a, b| a - b),
        ExprKind::Arith(ArithOp::Mul, a, b) => {
            let (factor, rest) = if is_fixed(a) { (a, b) } else { (b, a) };
            is_fixed(factor).then_some(linear(rest, leaf)?.map(|own| times(&own, factor)))
        }
        ExprKind::If(test, yes, no) if is_fixed(test) => {
            zip(yes, no, &|a, b| either((**test).clone(), a.clone(), b.clone()))
        }
        _ => leaf(expr),
    }
}

/// The cell that a move on stairs takes from, and its amount in terms of what it takes.
struct Source {
    cell: Expr,
    amount: Linear,
}

impl Write {
    fn linear(&self, source: Option<&Source>) -> Option<Linear> {
        linear(&self.new, &|leaf| match source {
            Some(source) if *leaf == amount() => Some(source.amount.clone()),
            Some(source) if *leaf == source.cell => Some(unit(1, 1.into())),
            _ => Some(unit(0, provided(same(as_cell(leaf)?, &self.number()), 1.into()))),
        })
    }

    fn of_tokens(&self) -> Option<Expr> {
        let [own, _, _, change] = self.linear(None)?;
        let when = |test: Expr| own.clone().equals(1).and(test);
        let gains = |rest: u32| {
            when(change.clone().compare(CompareOp::Gt, 0).and((&change % 2).equals(rest)))
        };
        let choices: [(Expr, &[Code]); 4] = [
            (when(change.clone().equals(0)), &[]),
            (when(change.clone().equals(-1)), &[Code::Needs, Code::Takes]),
            (gains(1), &[Code::AddsOdd]),
            (gains(0), &[Code::AddsEven]),
        ];
        Some(first_of(&self.number(), choices))
    }

    fn of_stairs(&self, source: &Source) -> Option<Expr> {
        let [own, from, taken, rest] = self.linear(Some(source))?;
        let keeps = either(
            same(&self.number(), as_cell(&source.cell)?),
            (&own + &from).equals(1).folded(0),
            own.equals(1).and(from.equals(0)).folded(0),
        );
        let by = |factor: i32| {
            keeps.clone().and(rest.clone().equals(0)).and(taken.clone().equals(factor))
        };
        let choices: [(Expr, &[Code]); 3] =
            [(by(0), &[]), (by(-1), &[Code::Takes]), (by(1), &[Code::AddsOdd])];
        Some(first_of(&self.number(), choices))
    }

    fn of_coins(&self, [head, tail]: &[Expr; 2]) -> Option<Expr> {
        let (of_head, of_tail) = (self.over(head)?, self.over(tail)?);
        let (drops, keeps) = (of_head.clone().equals(tail), of_head.equals(head));
        let choices: [(Expr, &[Code]); 3] = [
            (keeps.and(of_tail.clone().equals(tail)), &[]),
            (drops.clone().and(of_tail.equals(head)), &[Code::Turns]),
            (drops, &[Code::Takes]),
        ];
        Some(first_of(&self.number(), choices))
    }
}

/// With a clause that fails unless each amount from 1 to all of the cell can be taken.
fn source(own: &Opened) -> Option<(Source, Clause)> {
    let [least, most] = own.ends.as_ref()?;
    let [cell] = <[Expr; 1]>::try_from(cells_read(most)?).ok().filter(|_| is_fixed(least))?;
    let [_, factor, _, offset] = linear(most, &|leaf| (*leaf == cell).then(|| unit(1, 1.into())))?;
    let spans = demand(factor.equals(1).and(same(&(&offset + 1).folded(0), least)));
    let mut source = Source { cell, amount: [0.into(), 0.into(), 1.into(), offset.clone()] };
    let rises = |write: &Write| {
        write.cell == source.cell
            && write.linear(Some(&source)).is_some_and(|own| own[2].as_number() == Some(1))
    };
    // The amount may be what is left, rather than what is taken.
    if own.writes.iter().any(rises) {
        source.amount = [0.into(), 1.into(), (-1).into(), offset + 1];
    }
    Some((source, spans))
}

/// The variables from which the winning moves on stairs follow.
pub struct Stairs {
    pub contents: Expr,
    pub is_odd: Expr,
    /// By which xor the Grundy value is to change.
    pub change: Expr,
}

impl Opener<'_> {
    /// The clauses of a move, and its pairs.
    fn pairs_of(
        &mut self,
        own: &Opened,
        encode: impl Fn(&Write) -> Option<Expr>,
    ) -> Option<(Vec<Clause>, Expr)> {
        let [case] = &own.cases[..] else { return None };
        let mut items = case.items.clone();
        for write in &own.writes {
            items = joined(items, self.names.flattened(write.clauses.clone(), encode(write)?));
        }
        Some((case.clauses.clone(), items))
    }

    fn ended(&mut self, clauses: Vec<Clause>, items: Expr) -> Expr {
        self.names.flattened(clauses, joined(items, pairs(&0.into(), &[Code::End])))
    }

    fn singles(&mut self, tests: &Tests, encode: impl Fn(&Write) -> Option<Expr>) -> Option<Expr> {
        self.rules.moves.iter().try_fold(nothing(), |all, rule| {
            let own = self.open_move(rule, tests).filter(|own| own.ends.is_none())?;
            let (clauses, items) = self.pairs_of(&own, &encode)?;
            Some(joined(all, self.ended(clauses, items)))
        })
    }

    pub fn tokens(&mut self) -> Option<Expr> {
        self.demands()?.is_empty().then_some(())?;
        self.singles(&Tests { encode: &is_occupied, states: None }, Write::of_tokens)
    }

    pub fn coins(&mut self, sides: &[Expr; 2]) -> Option<Expr> {
        let on_sides = |cell: &Expr, test: &Expr| sides.each_ref().map(|own| at(test, cell, own));
        let encode = |cell: &Expr, test: &Expr| {
            let [head, tail] = on_sides(cell, test);
            let choices: [(Expr, &[Code]); 2] =
                [(head.clone().and(tail.clone()), &[]), (head.clone(), &[Code::Needs])];
            Some(Needs { is_possible: head.or(tail), items: first_of(as_cell(cell)?, choices) })
        };
        // The `where` must allow both sides of every coin.
        let always = |cell: &Expr, test: &Expr| {
            let [head, tail] = on_sides(cell, test);
            Some(Needs { is_possible: head.and(tail).folded(0), items: nothing() })
        };
        for part in self.demands()? {
            let needs = self.needs(&part, true, &Tests { encode: &always, states: None })?;
            needs.is_possible.as_truth()?.then_some(())?;
        }
        self.singles(&Tests { encode: &encode, states: None }, |write| write.of_coins(sides))
    }

    /// With the moves that change the Grundy value as wanted, if their order allows it.
    pub fn stairs(&mut self, known: &Stairs) -> Option<(Expr, Option<Expr>)> {
        self.demands()?.is_empty().then_some(())?;
        let (mut all, mut best) = (nothing(), Some(nothing()));
        for (number, rule) in self.rules.moves.iter().enumerate() {
            let own = self.open_move(rule, &Tests { encode: &is_occupied, states: None })?;
            let (source, spans) = source(&own)?;
            let (mut clauses, items) = self.pairs_of(&own, |write| write.of_stairs(&source))?;
            clauses.push(spans);
            let items = joined(pairs(as_cell(&source.cell)?, &[Code::Needs]), items);
            let chosen: Vec<_> = rule.chosen().into_iter().map(|i| own.locals[i].clone()).collect();
            let name = [&[number.into()], &chosen[..]].concat();
            let winning = self.winning(known, &source, name, clauses.clone(), items.clone());
            best = best.zip(winning).map(|(all, own)| joined(all, own));
            all = joined(all, self.ended(clauses, items));
        }
        Some((all, best))
    }

    /// One amount of each move does it, at most. It must be the last choice, to keep their order.
    fn winning(
        &mut self,
        Stairs { contents, is_odd, change }: &Stairs,
        source: &Source,
        mut name: Vec<Expr>,
        mut clauses: Vec<Clause>,
        items: Expr,
    ) -> Option<Expr> {
        (name.pop()? == amount() && name.iter().all(|own| own.ty == Type::Int && is_fixed(own)))
            .then_some(())?;
        let [from, held] = as_cells(&source.cell)?;
        let (bind_items, items) = self.names.bind("pairs", items);
        let (each, i) = self.names.range(0.into(), len(items.clone()) / 2);
        let gains = Clause::If(items.clone().index(&i * 2 + 1).equals(Code::AddsOdd as u32));
        let below = contents.clone().index(items.index(i * 2));
        let rise = Builtin::Sum.call([listed((&below ^ change) - below, vec![each, gains])]);
        let taken = is_odd.clone().index(from).equals(1).choose(held - (held ^ change), rise);
        let (bind_taken, taken) = self.names.bind("taken", taken);
        let is_legal = taken.clone().compare(CompareOp::Gt, 0);
        let is_legal = is_legal.and(taken.clone().compare(CompareOp::Le, held));
        clauses.extend([bind_items, bind_taken, Clause::If(is_legal)]);
        let [_, of_held, of_taken, rest] = &source.amount;
        name.push(times(of_held, held) + times(of_taken, &taken) + rest);
        Some(listed(Expr::list(name), clauses))
    }
}
