//! The `main` function: it reads the tests, checks them, and prints their answers.
//!
//! The integer type and the operators of a program are right only within the ranges of the fields,
//! so each field is held to its range as it is read.

use mexer_analysis::{Fields, Interval, Range};
use mexer_lang::{CompareOp, Outcome, Read, Repeat};

use super::start::{Checks, letters_of};
use super::{Game, Verdict};
use crate::ir::{Op, Over, Stmt, Term, Ty};
use crate::lower::Lowering;

/// The tests of a game, and what they are held to.
#[derive(Clone, Copy)]
pub struct Reader<'a, 'r> {
    pub(super) game: Game<'a>,
    pub fields: &'r Fields,
    pub checks: &'r Checks<'a>,
}

impl<'a> Reader<'a, '_> {
    /// `prepare` runs once, after the header is read. `answer` runs for each test.
    pub fn main<Shared>(
        self,
        out: &mut Lowering<'a>,
        prepare: impl FnOnce(&mut Lowering<'a>) -> Shared,
        answer: impl FnOnce(&mut Lowering<'a>, Shared) -> Verdict,
    ) {
        let (game, input) = (self.game, self.game.input);
        self.read(out, &input.header, false);
        self.check(out, 0, false);
        let one_game = crate::plan::has_one_game(input);
        if one_game {
            self.checks.write_for_params(out, game);
        }
        let shared = prepare(out);
        let test = |out: &mut Lowering<'a>| {
            let (first, may_end) =
                (out.scope.fields.len(), matches!(input.repeat, Repeat::UntilZeros));
            self.read(out, &input.test, may_end);
            if may_end {
                let own = out.scope.fields[first..].iter().flatten();
                let zeros = own.map(|field| is_zero(field.term.clone()));
                out.push(Stmt::when(zeros.fold(Term::bool(true), Term::and), [Stmt::Break]));
            }
            self.check(out, first, may_end);
            if !one_game {
                self.checks.write_for_params(out, game);
            }
            self.checks.write_for_start(out, game);
            let (lost, drawn) = answer(out, shared);
            let print = |outcome| vec![Stmt::Print(game.rules.output.of(outcome).into())];
            let otherwise = match drawn {
                Some(drawn) => vec![Stmt::If(drawn, print(Outcome::Draw), print(Outcome::Win))],
                None => print(Outcome::Win),
            };
            out.push(Stmt::If(lost, print(Outcome::Lose), otherwise));
        };
        let count = match &input.repeat {
            Repeat::Once => return test(out),
            Repeat::Cases => out.declare("tests", token(&Ty::Int, &Interval::NATURAL)),
            Repeat::CasesOf(count) => {
                let count = out.checked(count, &Interval::NATURAL);
                out.share("tests", count)
            }
            Repeat::Many | Repeat::UntilZeros => {
                let body = out.rounds(test);
                return out.push(Stmt::While(Term::op(Op::HasInput, Ty::Bool, []), body));
            }
        };
        out.repeat("test", Over::count(count), |out, _| test(out));
    }

    /// With `may_end`, these may be the closing zeros, which no range need allow.
    fn read(self, out: &mut Lowering<'a>, reads: &[Read], may_end: bool) {
        let (fields, ranges) = (&self.game.input.fields, &self.fields.env.fields);
        let allowed = |own: Interval| if may_end { own.join(&Interval::point(0)) } else { own };
        let declare = |out: &mut Lowering<'a>, field: usize, value: Term| {
            let variable = out.declare(&fields[field].name, value);
            out.scope.fields.push(Some(out.binding(variable.clone())));
            variable
        };
        let ty = |field: usize| Ty::of(&fields[field].ty);
        for read in reads {
            match read {
                &Read::One(i) => drop(declare(out, i, token(&ty(i), &allowed(ranges[i].int())))),
                Read::Grid { .. } | Read::Graph { .. } => {
                    unreachable!("`emit` declines extensions")
                }
                Read::Rows { columns, count } => {
                    let lengths = columns.iter().map(|&i| ranges[i].length());
                    let length = lengths.fold(Interval::NATURAL, |all, own| all.meet(&own));
                    let count = out.checked(count, &allowed(length));
                    let count = out.share("rows", count);
                    let lists: Vec<_> =
                        columns.iter().map(|&i| declare(out, i, Term::zero(&ty(i)))).collect();
                    out.repeat("row", Over::count(count), |out, _| {
                        for (list, &i) in lists.iter().zip(columns) {
                            let item = token(&list.ty.item(), &allowed(ranges[i].numbers()));
                            out.push(Stmt::Push(list.clone(), item));
                        }
                    });
                }
            }
        }
    }

    /// Checks the words among the fields from `first` on, and with `numbers` the rest again.
    fn check(self, out: &mut Lowering<'a>, first: usize, numbers: bool) {
        let Game { rules, input } = self.game;
        for (i, field) in out.scope.fields.clone().into_iter().flatten().enumerate().skip(first) {
            let reason = format!("`{}` is out of range", input.fields[i].name);
            let letters = letters_of(rules, input, i);
            let again =
                |value: &Term, allowed: Interval| match numbers && !allowed.contains(&0.into()) {
                    true => value.is_in(&allowed),
                    false => Term::bool(true),
                };
            let check = |out: &mut Lowering<'a>, value: Term, range: &Range| {
                if value.ty == Ty::Int {
                    return out.require(again(&value, range.int()), &reason);
                }
                let length = range.length();
                if !Interval::POSITIVE.within(&length) {
                    out.require(value.clone().length().is_in(&length), &reason);
                }
                if let Some(letters) = letters.clone() {
                    let known = Term::op(Op::IsOver, Ty::Bool, [value, Term::text(letters)]);
                    let name = &input.fields[i].name;
                    out.require(known, format!("`{name}` has a letter outside its alphabet"));
                }
            };
            let range = &self.fields.env.fields[i];
            if let Ty::List(_) = field.term.ty {
                out.require(again(&field.term.clone().length(), range.length()), &reason);
                out.repeat("item", Over::Each(field.term), |out, item| {
                    check(out, item, &range.item())
                });
            } else {
                check(out, field.term, range);
            }
        }
    }
}

/// The next word of the input. A number must be in `allowed`.
fn token(ty: &Ty, allowed: &Interval) -> Term {
    match ty {
        Ty::Int => Term::op(Op::ReadInt, Ty::Int, []).checked(allowed),
        _ => Term::op(Op::ReadText, Ty::Text, []),
    }
}

/// Whether every token of a field is `0`.
fn is_zero(field: Term) -> Term {
    let zero = |ty: &Ty| if *ty == Ty::Int { Term::int(0) } else { Term::text(['0']) };
    match &field.ty {
        Ty::List(item) => Term::op(Op::CountOf, Ty::Int, [field.clone(), zero(item)])
            .compare(CompareOp::Eq, field.length()),
        ty => field.clone().equals(zero(ty)),
    }
}
