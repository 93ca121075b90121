//! The portfolio of tactics, and the answers that rest on what it finds.

#![forbid(unsafe_code)]

pub mod ask;
mod error;
pub mod judge;
pub mod solve;
mod status;

pub use error::Error;
pub use status::Status;
