//! The judge's format, and the reference evaluator's answers to whole inputs.

mod format;
mod games;
mod oracle;
mod search;
