//! From labelled examples to a short formula of the rule language. Knows nothing of moves.
//!
//! A round of search sees a sample of at most 512 rows:
//!
//! 1. `leaves` lists numbers, columns, and features of lists and texts, each with a cost.
//! 2. `bank` enumerates terms over them, cheapest first, and `pool` makes conditions of those.
//! 3. `beam` strings conditions into decision lists, with formulas that `fit` solves for.
//!
//! `penalty` adds to the cost of what is hard to read or prove.
//! A list that fits the sample is checked on all rows, and the rows where it fails join the next
//! sample. The terms of the list that came nearest become cheap leaves of the next round.
//!
//! ```
//! use mexer_guess::search::{Column, Effort, Labels, Problem, search};
//! use mexer_lang::{Budget, Expr, Type, Value};
//!
//! let column = Column::integer(Expr::named("n", Type::Int));
//! let rows = (0..100).map(|n| vec![Value::int(n)]).collect();
//! let labels = Labels::Bool((0..100).map(|n| n % 4 == 0).collect());
//! let problem = Problem::new(vec![column], rows, labels);
//! let found = search(&problem, Effort::Minimal, &Budget::unlimited()).unwrap();
//! assert_eq!(found[0].fragment.to_string(), "n % 4 == 0");
//! ```

mod bank;
mod beam;
mod diagnose;
mod fit;
mod hint;
mod index;
mod leaves;
mod mask;
mod parallel;
mod penalty;
mod plan;
mod pool;
mod problem;
mod refine;
mod round;
mod sample;
mod simd;
mod term;
#[cfg(test)]
mod tests;

pub use crate::fragment::Fragment;
pub use diagnose::diagnose;
pub use problem::{Candidate, Column, ColumnKind, Diagnosis, Effort, Labels, Leaf, Problem};
pub use refine::search;
