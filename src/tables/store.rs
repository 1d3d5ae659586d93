//! Hands out tables: from memory, else from the cache, else newly built.
//!
//! The first hard 15-puzzle asks for the two tables of `pdb-7-8`:
//!
//! 1. The budget must have room for both, 187M, or no work starts.
//! 2. The 8-tile table is not in memory and not in the cache. The store takes its lock, leases twice
//!    its size for scaffolding, builds it and saves it. The 7-tile table follows.
//! 3. Every later board, on any thread, gets the same two from memory.

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    Automaton, Cache, Pattern, PatternTable,
    blocks::{Blocks, Numbering},
    build,
    file::Version,
    partition::{table_size, tables_size},
    transpose,
};
use crate::{
    board::Shape,
    cancel::CancelToken,
    observer::Observer,
    system::{Budget, Cores, Lease, Words, format_bytes, lock},
};

/// Tables below this size are built in about a millisecond, and never touch the disk.
const WORTH_CACHING: u64 = 64 << 10;

/// The tables and the machine that one or more solvers share.
#[repr(align(64))]
pub(crate) struct Store {
    pub cache: Cache,
    pub budget: Arc<Budget>,
    pub cores: Cores,
    pub observer: Arc<dyn Observer>,
    pub cancel: CancelToken,
    /// One lock for all: a build uses every core, so a second could only get in its way.
    loaded: Mutex<Loaded>,
    has_lost_a_table: AtomicBool,
}

#[derive(Default)]
struct Loaded {
    blocks: HashMap<(Shape, usize), Arc<Blocks>>,
    patterns: HashMap<Pattern, Arc<PatternTable>>,
    automata: HashMap<Shape, Arc<Automaton>>,
}

/// Why a table cannot be had.
#[derive(Clone, Debug)]
pub(crate) struct NoRoom(pub String);

impl Store {
    pub fn new(
        cache: Cache,
        budget: Arc<Budget>,
        cores: Cores,
        observer: Arc<dyn Observer>,
        cancel: CancelToken,
    ) -> Self {
        Self {
            cache,
            budget,
            cores,
            observer,
            cancel,
            loaded: Mutex::default(),
            has_lost_a_table: false.into(),
        }
    }

    /// Whether a table was built but could not be put in the cache.
    pub fn has_lost_a_table(&self) -> bool {
        self.has_lost_a_table.load(Relaxed)
    }

    /// The most memory that these tables need at any moment, if all must be built.
    pub fn peak(patterns: &[Pattern]) -> u64 {
        let mut held = 0;
        let peaks = largest_first(patterns).into_iter().map(|pattern| {
            held += table_size(pattern);
            held + (build::ARRAYS - 1) * table_size(pattern)
        });
        peaks.max().unwrap_or(0)
    }

    /// The tables of `patterns`, in that order. If they cannot all fit, no work starts.
    pub fn patterns(&self, patterns: &[Pattern]) -> Result<Vec<Arc<PatternTable>>, NoRoom> {
        let mut loaded = lock(&self.loaded);
        let missing: Vec<Pattern> = patterns
            .iter()
            .copied()
            .filter(|one| !loaded.patterns.contains_key(one))
            .collect();
        self.reserve(&mut self.budget.lease(), tables_size(&missing))?;
        for pattern in largest_first(&missing) {
            let number = || Arc::new(Blocks::new(pattern.shape, pattern.len(), Numbering::ByRows));
            let blocks = loaded
                .blocks
                .entry((pattern.shape, pattern.len()))
                .or_insert_with(number);
            let table = self.pattern(pattern, Arc::clone(blocks))?;
            loaded.patterns.insert(pattern, Arc::new(table));
        }
        Ok(patterns
            .iter()
            .map(|pattern| Arc::clone(&loaded.patterns[pattern]))
            .collect())
    }

    /// The automaton that prunes duplicate paths on a shape of up to 25 cells.
    pub fn automaton(&self, shape: Shape) -> Result<Arc<Automaton>, NoRoom> {
        let mut loaded = lock(&self.loaded);
        if let Some(automaton) = loaded.automata.get(&shape) {
            return Ok(Arc::clone(automaton));
        }
        let name = Automaton::name(shape);
        let cut_short = |error: io::Error| NoRoom(error.to_string());
        let report = |done| {
            self.observer.building(&name, done);
            self.cancel.check()
        };
        let learn = || Automaton::learn(shape, report).map_err(cut_short);
        let automaton = if shape.cells() <= 9 {
            Automaton::learn(shape, |_| Ok(())).map_err(cut_short)?
        } else {
            let load =
                |version| Automaton::decode(shape, &self.cache.open(&name, version)?.load()?);
            self.cached(
                &name,
                || load(Version::CURRENT),
                || load(Version::First),
                learn,
                |automaton| self.cache.save(&name, &automaton.encode()),
            )?
        };
        Ok(Arc::clone(
            loaded.automata.entry(shape).or_insert(Arc::new(automaton)),
        ))
    }

    fn pattern(&self, pattern: Pattern, blocks: Arc<Blocks>) -> Result<PatternTable, NoRoom> {
        let name = pattern.name();
        let size = table_size(pattern);
        let mut memory = self.budget.lease();
        self.reserve(&mut memory, size)?;
        let out_of_memory = |error| NoRoom(format!("no memory for the table {name}: {error}"));
        let transposed =
            |built: io::Result<Words>| transpose::bits(pattern, &blocks, &built?, &self.cancel);
        let mut values = Vec::new();
        let bits = if pattern.shape.cells() <= 9 {
            let mut as_built = vec![0; 8 * size as usize];
            let built = build::build(pattern, false, &self.cancel, |layer| {
                layer.record(&mut as_built)
            });
            values = transpose::bytes(pattern, &blocks, &as_built);
            transposed(built).map_err(out_of_memory)?
        } else if size < WORTH_CACHING {
            transposed(build::build(pattern, false, &self.cancel, |_| {})).map_err(out_of_memory)?
        } else {
            let load = || {
                self.cache
                    .open(&name, Version::CURRENT)?
                    .load_exactly(pattern.words(blocks.count()))
            };
            let migrate = || {
                let file = self.cache.open(&name, Version::First)?;
                let mut original = self.budget.lease();
                self.reserve(&mut original, size)
                    .map_err(|NoRoom(why)| io::Error::other(why))?;
                transposed(file.load_exactly(blocks.count() * pattern.words_per_block()))
            };
            let build = || {
                let mut scaffolding = self.budget.lease();
                self.reserve(&mut scaffolding, (build::ARRAYS - 1) * size)?;
                transposed(self.build_in_parallel(pattern, &name)).map_err(out_of_memory)
            };
            self.cached(&name, load, migrate, build, |bits| {
                self.cache.save(&name, bits)
            })?
        };
        Ok(PatternTable::new(pattern, blocks, bits, values, memory))
    }

    fn build_in_parallel(&self, pattern: Pattern, name: &str) -> io::Result<Words> {
        // The caller's own pool, if it has one, may be blocked on this very table. And a fresh
        // thread enters ours because a rayon worker would take other jobs while it holds the lock.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.cores.total())
            .build()
            .map_err(io::Error::other)?;
        let work = || {
            build::build(pattern, true, &self.cancel, |layer| {
                self.observer.building(name, layer.share_done)
            })
        };
        std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Loads a table, or else makes it from an earlier format or from nothing, and saves it.
    /// Trouble with the cache is only ever a warning.
    fn cached<T>(
        &self,
        name: &str,
        load: impl Fn() -> io::Result<T>,
        migrate: impl FnOnce() -> io::Result<T>,
        build: impl FnOnce() -> Result<T, NoRoom>,
        save: impl FnOnce(&T) -> io::Result<()>,
    ) -> Result<T, NoRoom> {
        if let Ok(table) = load() {
            return Ok(table);
        }
        let waiting = || {
            self.observer.warn(&format!(
                "waiting for another process to build the table {name}"
            ))
        };
        let sole_writer = self.cache.lock(name, &self.cancel, waiting);
        match load() {
            Ok(table) => return Ok(table),
            Err(error) => self.warn_if_damaged(name, &error),
        }
        let table = match migrate() {
            Ok(table) => table,
            Err(error) => {
                self.warn_if_damaged(name, &error);
                build().inspect(|_| self.observer.built(name))?
            }
        };
        if let Err(error) = sole_writer.and_then(|_lock| save(&table)) {
            self.has_lost_a_table.store(true, Relaxed);
            let folder = self.cache.folder().display();
            self.observer.warn(&format!(
                "cannot keep the table {name} in {folder}: {error}; see --cache-dir"
            ));
        }
        Ok(table)
    }

    fn warn_if_damaged(&self, name: &str, error: &io::Error) {
        if error.kind() == io::ErrorKind::InvalidData {
            self.observer
                .warn(&format!("rebuilding the table {name}: {error}"));
        }
    }

    fn reserve(&self, lease: &mut Lease, bytes: u64) -> Result<(), NoRoom> {
        if lease.resize(bytes) || self.budget.alone(|| lease.resize(bytes)) {
            return Ok(());
        }
        let (needed, limit) = (format_bytes(bytes), format_bytes(self.budget.limit()));
        Err(NoRoom(format!(
            "the tables need {needed} more, past the memory limit of {limit}; see --memory"
        )))
    }
}

/// Building needs room beside the finished tables, so the largest is best built first.
fn largest_first(patterns: &[Pattern]) -> Vec<Pattern> {
    let mut sorted: Vec<Pattern> = Vec::new();
    for pattern in patterns {
        if !sorted.contains(pattern) {
            sorted.push(*pattern);
        }
    }
    sorted.sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
    sorted
}
