//! Precomputed tables: how they are indexed, built, stored and shared.

mod automaton;
mod blocks;
mod build;
mod cache;
mod cheapest;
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
    cache::{Cache, Cached},
    cheapest::CheapestCosts,
    classic::ClassicTable,
    costs::{CostPattern, CostTable},
    finder::BlockFinder,
    partition::{Partition, Preset},
    paths::{Names, PathTable},
    pattern::{Pattern, PatternState, PatternTable},
    pool::{Pool, TableSet},
    store::{NoRoom, Store},
};
