//! Tests of the language through its public interface.

mod compose;
mod corpus;
mod desugar;
mod errors;
mod expressions;
mod moves;
mod prelude;
mod toolkit;
mod typing;
