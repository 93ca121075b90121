//! The search for certificates, which the checker then verifies.

#![forbid(unsafe_code)]

pub use mexer_check::{find_move, losing_automaton, prove, prove_lengths, smtlib};
