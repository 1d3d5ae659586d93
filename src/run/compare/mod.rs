//! A comparison, from searches ([`job`]) or from the rows that they left ([`saved`]).
//!
//! Both turn each record into a [`Contest`](crate::analysis::Contest) for one [`Collector`], so
//! they come to the same table.

mod collector;
mod inputs;
mod job;
mod referee;
mod saved;
mod saved_file;

pub use self::{
    collector::Collector,
    inputs::InputColumns,
    job::{CompareJob, RowsKind},
    referee::Referee,
    saved::SavedRows,
};
