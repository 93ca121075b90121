//! Emitted programs.
//!
//! The ignored tests need outside programs, and fail when those are missing.

mod corpus;
mod coverage;
mod expressions;
mod faults;
mod methods;
mod source;
mod toolchain;
