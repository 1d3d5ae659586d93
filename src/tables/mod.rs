//! Precomputed tables: how they are indexed, built, stored and shared.

mod automaton;
mod blocks;
mod build;
mod cache;
mod file;
mod partition;
mod paths;
mod pattern;
mod staged;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    automaton::{Automaton, Exit},
    cache::{Cache, Cached},
    partition::{Partition, Preset},
    paths::{Names, PathTable},
    pattern::{Pattern, PatternState, PatternTable, Probe},
    staged::{Aimed, Moved, Shift, Track},
    store::{NoRoom, Store},
};
