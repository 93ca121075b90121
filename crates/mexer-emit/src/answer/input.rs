//! The `main` function: it reads the tests and prints their answers.

use mexer_lang::{CompareOp, Outcome, Read, Repeat};

use super::{Game, Verdict};
use crate::ir::{Node, Op, Over, Stmt, Term, Ty};
use crate::lower::Lowering;

/// `prepare` runs once, after the header is read. `answer` runs for each test.
pub fn main<'a, Shared>(
    out: &mut Lowering<'a>,
    game: Game<'a>,
    prepare: impl FnOnce(&mut Lowering<'a>) -> Shared,
    answer: impl FnOnce(&mut Lowering<'a>, Shared) -> Verdict,
) {
    let input = game.input;
    read(out, game, &input.header);
    let shared = prepare(out);
    let test = |out: &mut Lowering<'a>| {
        let first = out.scope.fields.len();
        read(out, game, &input.test);
        if matches!(input.repeat, Repeat::UntilZeros) {
            let zeros =
                out.scope.fields[first..].iter().flatten().map(|field| is_zero(field.term.clone()));
            out.push(Stmt::when(zeros.fold(Term::bool(true), Term::and), [Stmt::Break]));
        }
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
        Repeat::Cases => out.declare("tests", token(&Ty::Int)),
        Repeat::CasesOf(count) => out.whole(count),
        Repeat::Many | Repeat::UntilZeros => {
            let body = out.rounds(test);
            return out.push(Stmt::While(Term::op(Op::HasInput, Ty::Bool, []), body));
        }
    };
    out.repeat("test", Over::count(count), |out, _| test(out));
}

fn token(ty: &Ty) -> Term {
    Term::op(if *ty == Ty::Int { Op::ReadInt } else { Op::ReadText }, ty.clone(), [])
}

fn read<'a>(out: &mut Lowering<'a>, game: Game<'a>, reads: &[Read]) {
    let declare = |out: &mut Lowering<'a>, field: usize, value: fn(&Ty) -> Term| {
        let field = &game.input.fields[field];
        let variable = out.declare(&field.name, value(&Ty::of(&field.ty)));
        out.scope.fields.push(Some(out.binding(variable.clone())));
        variable
    };
    for read in reads {
        match read {
            Read::One(field) => drop(declare(out, *field, token)),
            Read::Rows { columns, count } => {
                let count = out.whole(count);
                let count = out.share("rows", count);
                let lists: Vec<_> =
                    columns.iter().map(|&field| declare(out, field, Term::zero)).collect();
                out.repeat("row", Over::count(count), |out, _| {
                    lists.iter().for_each(|list| {
                        out.push(Stmt::Push(list.clone(), token(&list.ty.item())))
                    });
                });
            }
        }
    }
}

/// Whether every token of a field is `0`.
fn is_zero(field: Term) -> Term {
    let zero = |ty: &Ty| match ty {
        Ty::Int => Term::int(0),
        _ => Term::new(Node::Text("0".into()), Ty::Text, []),
    };
    match &field.ty {
        Ty::List(item) => Term::op(Op::CountOf, Ty::Int, [field.clone(), zero(item)])
            .compare(CompareOp::Eq, field.length()),
        ty => field.clone().equals(zero(ty)),
    }
}
