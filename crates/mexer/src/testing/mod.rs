//! Tests for other people's solutions: a set of cases, and a hunt for a wrong answer.

mod batch;
mod cases;
mod format;
mod reference;
mod sampler;
mod shrink;
mod stress;

pub use batch::{Answered, Extent};
pub use cases::{Case, cases};
pub use reference::Reference;
pub use sampler::Plan;
pub use stress::{Failure, Fault, Program, Report, Run, stress};
