//! Tests of the language through its public interface.

mod compose;
mod corpus;
mod errors;
mod expressions;
mod moves;
mod toolkit;
mod typing;
