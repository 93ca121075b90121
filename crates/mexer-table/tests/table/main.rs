//! Every engine against known values and against the reference evaluator.

mod corpus;
mod fuel;
mod limits;
mod periods;
mod properties;
mod random;
mod reference;
