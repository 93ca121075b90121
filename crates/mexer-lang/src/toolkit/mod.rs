//! Building and rewriting expressions as trees, so that nobody prints text to parse it again.
//!
//! | To | Use |
//! | --- | --- |
//! | name a variable | [`Expr::global`], [`Expr::field`], [`Expr::local`], [`Expr::named`] |
//! | write a literal | `Expr::from(3)`, `true.into()`, [`Expr::constant`], [`Expr::list`] |
//! | compute | `+ - * / % & \| ^ << >>` and unary `-` on `Expr` or `&Expr`, [`Expr::arith`] |
//! | test | [`Expr::compare`], [`Expr::equals`], [`Expr::and`], [`Expr::or`], `!`, [`Expr::choose`] |
//! | take apart | [`Expr::index`], [`Expr::slice`] |
//! | call | [`Builtin::call`](crate::Builtin::call), [`Expr::call`], [`Library::call`] |
//! | bind | [`Expr::comprehension`], [`Helper::new`](crate::Helper::new) |
//! | traverse | [`Expr::walk`], [`Expr::scoped_children`], [`Expr::rewrite`], [`Expr::free_slots`] |
//! | substitute | [`Expr::substitute`], [`Expr::moved`], [`Expr::applied`], [`Expr::inlined`] |
//! | simplify | [`Expr::simplified`], [`Expr::folded`] |
//! | join lists of helpers | [`Expr::imported`], [`Formula::import`](crate::Formula::import) |
//! | finish | [`Formula::new`](crate::Formula::new) |
//!
//! **Depth.** A [`Slot::Local`](crate::Slot) counts from the outermost binder, so an expression is
//! written for a *depth*: the number of locals in scope around it. That is 0 for a whole formula,
//! the number of arguments in a helper, and the number of choices so far in a move. To build
//! without counting, write every part for depth 0, call the variables that are still to be bound
//! [`Expr::named`], and let [`Expr::comprehension`] and `Helper::new` number them.
//!
//! **Nothing here fails or checks.** Slots and indices carry the meaning, and names are only
//! wishes. `Formula::new` checks the slots and the types, and renames what would be captured.
//!
//! ```
//! use mexer_lang::{Builtin, Clause, Domain, Expr, Formula, Rules, Scope, Type};
//!
//! let rules = Rules::parse("position v, a: list")?;
//! let (v, a) = (Expr::global(&rules, 0), Expr::global(&rules, 1));
//! let each = vec![Clause::For("v".into(), Domain::Each(a))];
//! let residues = Expr::comprehension(Expr::named("v", Type::Int) % (v + 1), each);
//! let losing = Builtin::Xor.call([residues]).equals(0);
//! let formula = Formula::new(&rules, Scope::Position, losing, &[])?;
//! assert_eq!(formula.to_string(), "xor([v1 % (v + 1) for v1 in a]) == 0");
//! # Ok::<(), mexer_lang::Error>(())
//! ```

mod adopt;
mod build;
mod library;
mod rewrite;
mod simplify;
mod start;

pub use library::Library;

#[cfg(doc)]
use crate::Expr;
