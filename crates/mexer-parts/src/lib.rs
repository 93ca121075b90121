//! Finds the independent parts of a position from its moves, and solves each by itself.
//!
//! Each number or letter that moves change is a *cell*. The rules are evaluated once with the cells
//! unknown, which lists every move by what it asks of them and what it writes. If that list is of one
//! of these kinds, the answer is exact, and needs no search of the whole game.
//!
//! | module | the moves | the answer |
//! | --- | --- | --- |
//! | `tokens` | shift single tokens, turn coins, or carry any amount down a stair | a xor over the cells |
//! | `conflicts`, `kayles` | only rule each other out | a search of the components, by their shapes |
//! | `walk`, `matching` | step to a neighbour that was not visited | a largest matching |
//! | `regions` | are of any other kind, perhaps differ by player, and cut a board apart | a search of the regions |
//!
//! For a program, `listing` rewrites the rules into formulas that list the moves of any test, and
//! `trial` chooses their kind.
//!
//! ```
//! use mexer_lang::{Budget, Position, Rules, Solver, Value};
//!
//! let rules = Rules::parse(
//!     r#"position s: text("+-")
//! move for i in 0..len(s) - 1 if s[i..i + 2] == "++": s[i] = "-", s[i + 1] = "-""#,
//! )?;
//! let (mut parts, budget) = (mexer_parts::Parts::new(&rules).unwrap(), Budget::unlimited());
//! let row = Position(vec![Value::text(&"+".repeat(86))]);
//! assert_eq!(parts.within(&budget).grundy(&row)?, 9.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each group uses only those above it.
mod mex;
mod stop;
mod term;

mod ground;
mod kayles;
mod linear;
mod matching;

mod conflicts;
mod listing;
mod regions;
mod tokens;
mod walk;

mod net;

mod solver;

mod trial;

pub use listing::{Extra, Listing, Structure};
pub use solver::Parts;
pub use trial::Recipe;
