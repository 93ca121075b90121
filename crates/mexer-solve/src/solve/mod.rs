//! The loop: rules, table, guess, proof, answers.
//!
//! Several searches (`source`) take turns (`crew`, `schedule`) under a [`Study`]. Every candidate
//! goes to the checker (`trial`), and what stands is kept (`known`) and at last stated (`answer`).

mod answer;
mod claim;
mod crew;
mod instance;
mod known;
mod probe;
mod race;
mod schedule;
mod slices;
mod source;
mod strategy;
mod study;
mod trial;

pub use answer::{Answer, Answerer, Findings};
pub use claim::{Judgement, judge_claim};
pub(crate) use instance::{Instance, Instances};
pub use known::{Known, Trust};
pub(crate) use race::race;
pub use schedule::Goal;
pub use strategy::{Strategy, describe_move};
pub use study::Study;
