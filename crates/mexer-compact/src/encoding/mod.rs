//! Variables of the position as a few integers, or as less of themselves.
//!
//! Each encoding says how to read a list from its codes and which codes a move gives. `apply` does
//! the rest, and gives up where an encoding cannot follow a move.

mod apply;
mod bags;
mod board;
mod fields;
mod head;
mod held;
mod letters;
mod members;
mod residues;
mod set;
mod slice;
mod spelling;
mod subset;
mod suffix;
mod window;

pub use apply::{inline_readers, sequences};
pub use bags::{bags, counts};
pub use board::board;
pub use fields::fields;
pub use head::head;
pub use held::held;
pub use residues::residues;
pub use set::set;
pub use slice::{slice, with_ends_apart};
pub use spelling::spelling;
pub use subset::subset;
pub use suffix::suffix;
pub use window::window;
