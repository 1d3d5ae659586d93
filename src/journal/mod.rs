//! What lets a run be stopped, resumed and split into shards.
//!
//! The [`feed`] hands the engine the records that are still to do, and the [`sink`] writes their
//! rows. Before it does, it notes in the run [`record`] what is needed to [`resume`]. The records of
//! finished [`shards`] tell `merge` that they belong together.

mod feed;
mod fingerprint;
mod lines;
mod marks;
mod migrate;
mod record;
mod resume;
mod run;
mod searches;
mod shard;
mod shards;
mod sink;
mod supply;

pub use self::shard::Shard;
pub(crate) use self::{
    feed::RecordFeed,
    fingerprint::Fingerprint,
    lines::{ARRAY_END, ARRAY_START, CellReader, RowReader, json_object},
    marks::Mark,
    record::{Identity, NotARecord, RunRecord},
    resume::{RunStart, cannot_resume},
    run::Run,
    shards::{ShardFile, Shards},
    sink::RowSink,
};
