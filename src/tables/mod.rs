//! Precomputed tables: how they are indexed, built, stored and shared.

mod automaton;
mod blocks;
mod build;
mod cache;
mod file;
mod partition;
mod paths;
mod pattern;
mod store;

pub(crate) use self::{
    automaton::Automaton,
    cache::{Cache, Cached},
    partition::{Partition, Preset},
    paths::{Names, PathTable},
    pattern::{Pattern, PatternTable, Probe, Slot},
    store::{NoRoom, Store},
};
