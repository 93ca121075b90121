//! Depth-first search with a map of known values and an explicit stack.
//!
//! A position is evaluated at most twice. The first time, the successors that are not known yet
//! go on the stack above it. The second time they are known, or one of them is known to lose.

use mexer_lang::{CompareOp, Outcome};

use super::globals;
use super::search::{Search, coded};
use crate::ir::{Node, Op, Stmt, Term, Ty};
use crate::lower::Lowering;

/// What the map gives for a position that has not been met, and for one whose successors are on
/// the stack.
const UNSEEN: i32 = -1;
const OPEN: i32 = -2;

fn lookup(memo: &Term, key: &Term) -> Term {
    Term::op(Op::Lookup, Ty::Int, [memo.clone(), key.clone(), Term::int(UNSEEN)])
}

fn is_unknown(value: &Term) -> Term {
    value.clone().compare(CompareOp::Lt, Term::int(0))
}

fn exceeds(list: &Term, length: Term) -> Term {
    list.clone().length().compare(CompareOp::Gt, length)
}

impl<'a> Search<'a, '_> {
    /// Writes the search, and returns the name of its function of the variables and the map.
    pub(super) fn depth_first(self, out: &mut Lowering<'a>, memo: &Ty) -> String {
        let (params, stack_type) = (self.game.rules.param_count, Ty::Stack(self.key_type().into()));
        let shared = [("memo", memo.clone()), ("stack", stack_type.clone())];
        let (reply, evaluate, search) =
            (self.reply(out, &shared), out.name("evaluate"), out.name("value_of"));
        let signature = [&self.signature(), &shared[..]].concat();
        out.function(&evaluate, &signature, Ty::Int, |out, variables| {
            let shared = self.enter(out, variables);
            self.evaluate(out, &|_, part| {
                let args = [&[Self::key(part)], &shared[..]].concat();
                Term::new(Node::Call(reply.clone()), Ty::Int, args)
            });
        });
        out.function(&search, &signature[..signature.len() - 1], Ty::Int, |out, variables| {
            let memo = self.enter(out, variables).remove(0);
            let start = Self::key(&self.position(out));
            let stack = out.declare("stack", Term::zero(&stack_type));
            let parents = out.declare("parent_heights", Term::zero(&Ty::Int.list()));
            out.push(Stmt::Push(stack.clone(), start.clone()));
            let body = out.rounds(|out| {
                self.visit_top(out, [&memo, &stack, &parents], |out, here| {
                    let own =
                        if self.position(out).len() > 1 { here.components() } else { vec![here] };
                    let args =
                        [&globals(&out.scope)[..params], &own, &[memo.clone(), stack.clone()]];
                    Term::new(Node::Call(evaluate), Ty::Int, args.concat())
                });
            });
            out.push(Stmt::While(exceeds(&stack, Term::int(0)), body));
            out.push(Stmt::Return(lookup(&memo, &start)));
        });
        search
    }

    /// A function for the value of a successor. One that is not known goes on the stack, and
    /// counts as a win until it is.
    fn reply(self, out: &mut Lowering<'a>, shared: &[(&str, Ty)]) -> String {
        let name = out.name("value_so_far");
        let signature = [&[("position", self.key_type())], shared].concat();
        out.function(&name, &signature, Ty::Int, |out, variables| {
            let [position, memo, stack] = &variables[..] else { unreachable!("it has three") };
            let value = out.declare("value", lookup(memo, position));
            if self.plan.may_cycle {
                let is_open = value.clone().equals(Term::int(OPEN));
                out.require(
                    !is_open,
                    "play can go round in circles, so there are no Grundy values",
                );
            }
            let wait =
                [Stmt::Push(stack.clone(), position.clone()), Stmt::Return(coded(Outcome::Win))];
            out.push(Stmt::when(is_unknown(&value), wait));
            out.push(Stmt::Return(value));
        });
        name
    }

    /// `parents` holds the height of the stack at each open position.
    fn visit_top(
        self,
        out: &mut Lowering<'a>,
        [memo, stack, parents]: [&Term; 3],
        evaluate: impl FnOnce(&mut Lowering<'a>, Term) -> Term,
    ) {
        let less_one = |n: &Term| n.clone() - Term::int(1);
        let last_parent = less_one(&parents.clone().length());
        let height = out.declare("height", stack.clone().length());
        let here = out.declare("here", stack.clone().at(less_one(&height)));
        let value = out.declare("value", lookup(memo, &here));
        let is_open = value.clone().equals(Term::int(OPEN));
        out.push(Stmt::when(
            is_open.clone(),
            [Stmt::Truncate(parents.clone(), last_parent.clone())],
        ));
        out.when(is_unknown(&value), |out| {
            let found = evaluate(out, here.clone());
            out.set(&value, found);
            let mut waits = exceeds(stack, height.clone());
            if !self.plan.grundy {
                waits = waits.and(!value.clone().equals(coded(Outcome::Win)));
            }
            let open = [
                Stmt::Set(value.clone(), Term::int(OPEN)),
                Stmt::Push(parents.clone(), height.clone()),
            ];
            out.push(Stmt::when(waits, open));
            out.push(Stmt::Store(memo.clone(), here, value.clone()));
        });
        out.when(!is_open, |out| {
            out.push(Stmt::Truncate(stack.clone(), less_one(&height)));
            if !self.plan.grundy {
                // Its parent wins, so the other successors are not needed.
                let decides =
                    value.equals(coded(Outcome::Lose)).and(exceeds(parents, Term::int(0)));
                let drop = Stmt::Truncate(stack.clone(), parents.clone().at(last_parent));
                out.push(Stmt::when(decides, [drop]));
            }
        });
    }
}
