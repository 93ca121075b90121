//! Emitted programs, and the commands that test solutions.
//!
//! The ignored tests need outside programs, and fail when those are missing.

mod corpus;
mod coverage;
mod expressions;
mod methods;
mod source;
mod toolchain;
