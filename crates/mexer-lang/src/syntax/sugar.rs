//! Two different players, and moves after which the mover goes on, as an ordinary game.
//!
//! `turn` becomes a variable that moves flip. `again` sets a variable `passing`, under which the
//! other player's only move is to clear it. Neither of those two moves flips `turn`.

use super::{Assign, Changes, File, Form, Ident, MoveLine, Node, Step, Verdict};
use crate::{ArithOp, CompareOp, Error, Kind, Name, Outcome, Span, Value};

fn node(form: Form, span: Span) -> Node {
    Node { height: form.inner_height() + 1, form, span }
}

fn number(n: u32, span: Span) -> Node {
    node(Form::Literal(Value::int(n)), span)
}

fn test(name: &Name, op: CompareOp, n: u32, span: Span) -> Node {
    let variable = node(Form::Name(name.clone()), span);
    node(Form::Compare(variable.into(), vec![(op, number(n, span))]), span)
}

fn both(a: Node, b: Node) -> Node {
    let span = b.span;
    node(Form::And(a.into(), b.into()), span)
}

fn set(name: &Name, value: Node) -> Assign {
    let target = Ident { name: name.clone(), span: value.span };
    Assign { target, path: Vec::new(), op: None, value }
}

impl File {
    /// The same game without `first`, `second`, `final` and `again`. `names_turn` is a place where
    /// the rules use `turn` without declaring it.
    pub fn desugared(mut self, names_turn: Option<Span>) -> Result<Self, Error> {
        self.refuse_mixtures()?;
        let players = (self.moves.iter().find(|line| line.player.is_some()).map(|line| line.span))
            .or(self.endings.iter().find(|e| matches!(e.0, Verdict::Winner(_))).map(|e| e.1.span))
            .or(self.last.as_ref().map(|last| last.span))
            .or(names_turn);
        let again = self.moves.iter().find_map(|line| line.changes.again);
        if let Some(span) = again {
            self.passing = Some(self.add_flag(self.fresh_name("passing").into(), span)?);
        }
        if let Some(span) = players {
            if self.kind_of("turn").is_some() {
                let message = "`first`, `second` and `final` need a `turn` that is not declared";
                return Err(Error::at(span, message).hint("remove `turn`: it comes by itself"));
            } else if let Some(split) = self.split() {
                return Err(Error::at(
                    split.span,
                    "a game of two different players has no `split`",
                )
                .hint("keep all the parts in one position instead, as in `position a: bag`"));
            }
            let turn = self.add_flag("turn".into(), span)?;
            self.take_turns(&turn);
            self.turn = Some(turn);
        }
        if let Some((passing, span)) = self.passing.clone().zip(again) {
            self.pass(&passing, span);
        }
        Ok(self)
    }

    fn refuse_mixtures(&self) -> Result<(), Error> {
        let scoring = self.is_scoring();
        let ending = self.endings.iter().find(|ending| (ending.0 == Verdict::ByScore) != scoring);
        let ending = ending.map(|ending| ending.1.span);
        let start = self.start.as_ref().map(|start| &start.0);
        let in_start = start.and_then(|start| start.again.or(Some(start.gain.as_ref()?.span)));
        let (span, message, hint) = if let Some(span) = in_start {
            (span, "only a move can have `gain` or `again`", "`start` gives values, or a `split`")
        } else if let Some(span) = ending.or(self.misere).filter(|_| scoring) {
            (span, "the points decide a scoring game", "end it with `end if COND`")
        } else if let Some(span) = ending {
            (span, "`end if` needs a game with `gain` or `final`", "write `lose if` or `win if`")
        } else if let Some(claim) = self.value_claim.as_ref().filter(|_| !scoring) {
            (claim.span, "only a game with `gain` or `final` has values", "write `claim losing:`")
        } else if let Some((_, payoff)) = self.last.as_ref().zip(self.payoff.as_ref()) {
            (payoff.span, "there is already a `final` line", "join the two into one")
        } else if let Some((split, reason)) = self.split().zip(self.without_grundy_values()) {
            let message = format!("`split` needs Grundy values, which {reason} rule out");
            return Err(Error::at(split.span, message)
                .hint("keep all the parts in one position instead, as in `position a: bag`"));
        } else {
            return Ok(());
        };
        Err(Error::at(span, message).hint(hint))
    }

    /// Adds a last variable that is 0 or 1, and that no move of the user's may assign or hide.
    fn add_flag(&mut self, name: Name, span: Span) -> Result<Name, Error> {
        let bound = self.moves.iter().flat_map(|line| &line.steps).flat_map(Step::names);
        let assigned = self.moves.iter().flat_map(|line| &line.changes.assigns).map(|a| &a.target);
        if let Some(ident) = bound.chain(assigned).find(|ident| ident.name == name) {
            return Err(Error::at(ident.span, format!("`{name}` changes by itself in this game"))
                .hint("leave it to the language, or declare it on the `position` line"));
        }
        if let Some(position) = &mut self.position {
            position.variables.push((Ident { name: name.clone(), span }, Kind::Int));
            let bound = test(&name, CompareOp::Le, 1, span);
            position.condition = [bound].into_iter().chain(position.condition.take()).reduce(both);
        }
        Ok(name)
    }

    fn take_turns(&mut self, turn: &Name) {
        let is = |player, span| test(turn, CompareOp::Eq, player, span);
        for MoveLine { player, steps, changes, span, .. } in &mut self.moves {
            steps.splice(0..0, player.take().map(|player| Step::If(is(player, *span))));
            if changes.again.is_none() {
                let old = node(Form::Name(turn.clone()), *span);
                let other = Form::Arith(ArithOp::Sub, number(1, *span).into(), old.into());
                changes.assigns.push(set(turn, node(other, *span)));
            }
        }
        for (verdict, condition) in std::mem::take(&mut self.endings) {
            let Verdict::Winner(player) = verdict else {
                self.endings.push((verdict, condition));
                continue;
            };
            let to_move = both(is(player, condition.span), condition.clone());
            self.endings.push((Verdict::ForMover(Outcome::Win), to_move));
            self.endings.push((Verdict::ForMover(Outcome::Lose), condition));
        }
        if let Some(points) = self.last.take() {
            let span = points.span;
            let against = node(Form::Neg(points.clone().into()), span);
            let form = Form::If(is(0, span).into(), points.into(), against.into());
            self.payoff = Some(node(form, span));
        }
    }

    fn pass(&mut self, passing: &Name, span: Span) {
        let is = |n, span| test(passing, CompareOp::Eq, n, span);
        for MoveLine { steps, changes, span, .. } in &mut self.moves {
            steps.insert(0, Step::If(is(0, *span)));
            changes.assigns.extend(changes.again.map(|span| set(passing, number(1, span))));
        }
        for (_, condition) in &mut self.endings {
            *condition = both(is(0, condition.span), condition.clone());
        }
        self.moves.push(MoveLine {
            player: None,
            name: Some(Ident { name: "pass".into(), span }),
            steps: vec![Step::If(is(1, span))],
            changes: Changes { assigns: vec![set(passing, number(0, span))], ..Changes::default() },
            span,
        });
    }
}
