//! Precomputed tables: how they are indexed, built, stored and shared.

mod automaton;
mod blocks;
mod build;
mod bytes;
mod cache;
mod cheapest;
mod class_build;
mod classes;
mod classic;
mod costs;
mod file;
mod finder;
pub(crate) mod order;
mod partition;
mod paths;
mod pattern;
mod pool;
mod stand_ins;
mod store;
#[cfg(test)]
mod tests;
mod transpose;

pub(crate) use self::{
    automaton::Automaton,
    bytes::ByteTable,
    cache::{Cache, Cached},
    cheapest::CheapestCosts,
    classes::{Class, ClassIndex, ClassPattern, Counted},
    classic::ClassicTable,
    costs::{CostEntry, CostPattern},
    finder::BlockFinder,
    partition::{Partition, Preset},
    paths::{Names, PathTable},
    pattern::{Pattern, PatternState, PatternTable},
    pool::{Pool, TableSet},
    store::Store,
};
