//! Finds an input's layout from its first records.

mod evidence;
pub mod header;
mod lead;
pub mod probes;
mod reading;
pub mod roles;
mod sample;
mod spans;

pub use self::{
    evidence::Fit,
    lead::Lead,
    reading::{Reading, first_fit, with_any_blank},
    sample::{MOST_RECORDS, SEARCHED_RECORDS, Sample, SampleEnd},
    spans::{Spans, commonest},
};
