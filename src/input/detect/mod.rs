//! What the formats share when they try themselves on the start of an input.

pub mod header;
mod lead;
pub mod roles;
mod sample;
mod score;
mod spans;
mod table;

pub use self::{
    lead::Lead,
    sample::{Reading, Sample, SampleEnd},
    score::Score,
    spans::Spans,
    table::Table,
};
