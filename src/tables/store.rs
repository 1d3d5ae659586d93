//! Hands out tables: from memory, else from the cache, else newly built.
//!
//! The first hard 15-puzzle asks for the two tables of `pdb-7-8`:
//!
//! 1. The budget must have room for both, 187M, or no work starts.
//! 2. The 8-tile table is not in memory and not in the cache. The store takes its lock, leases twice
//!    its size as scratch space, builds it and saves it. The 7-tile table follows.
//! 3. Every later board, on any thread, gets the same two from memory, until they are unused and
//!    something else needs their room.

use std::{
    collections::{HashMap, HashSet},
    io,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    Automaton, ByteTable, Cache, ClassPattern, ClassicTable, CostPattern, Pattern, PatternTable,
    blocks::{Blocks, Numbering},
    build,
    cache::{WORTH_CACHING, is_worth_caching},
    file::Version,
    partition::{table_size, tables_size},
    stand_ins::StandIns,
    transpose,
};
use crate::{
    board::{Shape, Symmetry},
    cancel::CancelToken,
    observer::Observer,
    system::{Budget, Cores, Lease, LockedFile, SharedWords, Words, format_bytes, lock},
};

/// The tables and the machine that one or more solvers share. Its errors say why a table cannot be had.
#[repr(align(64))]
pub(crate) struct Store {
    pub cache: Cache,
    pub budget: Arc<Budget>,
    pub cores: Cores,
    pub observer: Arc<dyn Observer>,
    pub cancel: CancelToken,
    /// One lock for all: a build uses every core, so a second could only get in its way.
    loaded: Mutex<Loaded>,
    stand_ins: StandIns,
    has_lost_a_table: AtomicBool,
    warnings: Mutex<HashSet<String>>,
}

/// Whatever uses a table keeps it alive, and so does the budget's LRU list.
#[derive(Default)]
struct Loaded {
    blocks: HashMap<(Shape, usize), Weak<Blocks>>,
    patterns: HashMap<Pattern, Weak<PatternTable>>,
    automata: HashMap<Shape, Weak<Automaton>>,
    /// By name.
    byte_tables: HashMap<String, Weak<ByteTable>>,
    classic_tables: HashMap<Pattern, Weak<ClassicTable>>,
}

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
            stand_ins: StandIns::default(),
            has_lost_a_table: false.into(),
            warnings: Mutex::default(),
        }
    }

    /// Whether a table was built but could not be put in the cache.
    pub fn has_lost_a_table(&self) -> bool {
        self.has_lost_a_table.load(Relaxed)
    }

    /// For what would be said again each time that an evicted table comes back.
    pub fn warn_once(&self, message: String) {
        if lock(&self.warnings).insert(message.clone()) {
            self.observer.warn(&message);
        }
    }

    /// The most memory that these tables and their shape's automaton need at any moment, if all must
    /// be built.
    pub fn peak(patterns: &[Pattern]) -> u64 {
        let mut held = 0;
        let forms: Vec<Pattern> = patterns.iter().map(|it| it.canonical()).collect();
        let peaks = largest_first(&forms).into_iter().map(|pattern| {
            held += table_size(pattern);
            held + (build::ARRAYS - 1) * table_size(pattern)
        });
        let building = peaks.max().unwrap_or(0);
        let automaton = patterns
            .first()
            .map_or(0, |it| Automaton::learning_bytes(it.shape));
        building.max(held + automaton)
    }

    /// Whether the cache could serve `pattern` before this store built any table.
    pub fn was_cached(&self, pattern: Pattern) -> bool {
        self.stand_ins.was_cached(pattern, &self.cache)
    }

    /// For each of `patterns`, a table that serves it, and the reflection under which it does.
    pub fn serving(
        &self,
        patterns: &[Pattern],
    ) -> Result<Vec<(Arc<PatternTable>, Symmetry)>, String> {
        let stand_in = |&pattern: &Pattern| self.stand_ins.get(pattern, &self.cache);
        let (stand_ins, turns): (Vec<_>, Vec<_>) = patterns.iter().map(stand_in).unzip();
        Ok(self.patterns(&stand_ins)?.into_iter().zip(turns).collect())
    }

    /// The tables of `patterns` themselves, in that order. If they cannot all fit, no work starts.
    pub fn patterns(&self, patterns: &[Pattern]) -> Result<Vec<Arc<PatternTable>>, String> {
        let mut loaded = lock(&self.loaded);
        loaded.patterns.retain(|_, table| table.strong_count() > 0);
        let in_memory = |&one: &Pattern| Some((one, loaded.patterns.get(&one)?.upgrade()?));
        let mut held: HashMap<_, _> = patterns.iter().filter_map(in_memory).collect();
        let mut missing = largest_first(patterns);
        missing.retain(|one| !held.contains_key(one));
        self.reserve(&mut self.budget.lease(), tables_size(&missing))?;
        for pattern in missing {
            let known = loaded
                .blocks
                .entry((pattern.shape, pattern.len()))
                .or_default();
            let number = || Arc::new(Blocks::new(pattern.shape, pattern.len(), Numbering::ByRows));
            let blocks = known.upgrade().unwrap_or_else(number);
            *known = Arc::downgrade(&blocks);
            let table = Arc::new(self.pattern(pattern, blocks)?);
            loaded.patterns.insert(pattern, Arc::downgrade(&table));
            self.budget.lru.keep(&table);
            held.insert(pattern, table);
        }
        Ok(patterns.iter().map(|one| Arc::clone(&held[one])).collect())
    }

    /// The automaton that prunes duplicate paths on a shape of up to 25 cells.
    pub fn automaton(&self, shape: Shape) -> Result<Arc<Automaton>, String> {
        let mut loaded = lock(&self.loaded);
        if let Some(automaton) = loaded.automata.get(&shape).and_then(Weak::upgrade) {
            return Ok(automaton);
        }
        let name = Automaton::name(shape);
        let cut_short = |error: io::Error| error.to_string();
        let report = |done| {
            self.observer.building(&name, done);
            self.cancel.check()
        };
        let learning_bytes = Automaton::learning_bytes(shape);
        let mut scratch = self.budget.lease();
        self.reserve(&mut scratch, learning_bytes / 2)?;
        let learn = || {
            self.reserve(&mut scratch, learning_bytes)?;
            Automaton::learn(shape, report).map_err(cut_short)
        };
        let automaton = if shape.cells() <= 9 {
            Automaton::learn(shape, |_| Ok(())).map_err(cut_short)?
        } else {
            let load = |version| Automaton::decode(shape, &self.cache.load(&name, version, None)?);
            self.cached(
                &name,
                || load(Version::CURRENT),
                || load(Version::First),
                learn,
                |automaton| self.cache.save(&name, &automaton.encode()),
            )?
        };
        let automaton = Arc::new(automaton);
        loaded.automata.insert(shape, Arc::downgrade(&automaton));
        Ok(automaton)
    }

    /// A table for a cost other than 1.
    pub fn cost_table(&self, pattern: &CostPattern) -> Result<Arc<ByteTable>, String> {
        let sizes = [pattern.bytes(), pattern.scratch_bytes()];
        self.byte_table(pattern.name(), pattern.pattern.shape, sizes, |progress| {
            pattern.build(&self.cancel, progress)
        })
    }

    /// A table for a goal that many boards meet.
    pub fn class_table(&self, pattern: &ClassPattern) -> Result<Arc<ByteTable>, String> {
        let sizes = [
            pattern.states().next_multiple_of(8),
            pattern.scratch_bytes(),
        ];
        self.byte_table(pattern.name(), pattern.shape, sizes, |progress| {
            pattern.build(&self.cancel, progress)
        })
    }

    /// `scratch` is the bytes that `build` needs beside those of the table.
    fn byte_table(
        &self,
        name: String,
        shape: Shape,
        [bytes, scratch]: [u64; 2],
        build: impl Fn(&dyn Fn(f64)) -> io::Result<Words>,
    ) -> Result<Arc<ByteTable>, String> {
        let mut loaded = lock(&self.loaded);
        loaded.byte_tables.retain(|_, it| it.strong_count() > 0);
        if let Some(table) = loaded.byte_tables.get(&name).and_then(Weak::upgrade) {
            return Ok(table);
        }
        let mut _memory = self.budget.lease();
        self.reserve(&mut _memory, bytes)?;
        let build = |progress: &dyn Fn(f64)| {
            let mut memory = self.budget.lease();
            self.reserve(&mut memory, scratch)?;
            let built = build(progress).and_then(SharedWords::try_from);
            built.map_err(|error| format!("no memory for the table {name}: {error}"))
        };
        let entries = if shape.cells() <= 9 || bytes <= WORTH_CACHING {
            build(&|_| {})?
        } else {
            let words = bytes as usize / size_of::<u64>();
            self.cached(
                &name,
                || self.cache.load(&name, Version::CURRENT, Some(words)),
                || Err(io::ErrorKind::NotFound.into()),
                || build(&|done| self.observer.building(&name, done)),
                |entries| self.cache.save(&name, entries),
            )?
        };
        let table = Arc::new(ByteTable { entries, _memory });
        loaded.byte_tables.insert(name, Arc::downgrade(&table));
        self.budget.lru.keep(&table);
        Ok(table)
    }

    /// Korf and Felner's table for `wanted`, and the reflection under which it serves.
    pub fn classic_table(&self, wanted: Pattern) -> Result<(Arc<ClassicTable>, Symmetry), String> {
        let pattern = wanted.canonical();
        let turn = wanted.turn_into(pattern).expect("it is one of its images");
        let mut loaded = lock(&self.loaded);
        if let Some(table) = loaded.classic_tables.get(&pattern).and_then(Weak::upgrade) {
            return Ok((table, turn));
        }
        let (name, words) = (
            format!("{}-classic", pattern.name()),
            ClassicTable::words(pattern),
        );
        let mut memory = self.budget.lease();
        self.reserve(&mut memory, 8 * words as u64)?;
        let is_large = is_worth_caching(pattern);
        let build = || {
            let mut scratch = self.budget.lease();
            self.reserve(&mut scratch, build::ARRAYS * table_size(pattern))?;
            let built = ClassicTable::build(pattern, |report| match is_large {
                true => self.build_in_parallel(pattern, &name, report),
                false => build::build(pattern, false, &self.cancel, report),
            });
            built.map_err(|error| format!("no memory for the table {name}: {error}"))
        };
        let entries = match is_large {
            false => build()?,
            true => self.cached(
                &name,
                || self.cache.load(&name, Version::CURRENT, Some(words)),
                || Err(io::ErrorKind::NotFound.into()),
                build,
                |entries| self.cache.save(&name, entries),
            )?,
        };
        let table = Arc::new(ClassicTable::new(pattern, entries, memory));
        loaded
            .classic_tables
            .insert(pattern, Arc::downgrade(&table));
        self.budget.lru.keep(&table);
        Ok((table, turn))
    }

    fn pattern(&self, pattern: Pattern, blocks: Arc<Blocks>) -> Result<PatternTable, String> {
        let name = pattern.name();
        let size = table_size(pattern);
        let mut memory = self.budget.lease();
        // A small board's table has each entry as a byte too.
        let copies = if pattern.shape.cells() <= 9 { 9 } else { 1 };
        self.reserve(&mut memory, copies * size)?;
        let out_of_memory = |error| format!("no memory for the table {name}: {error}");
        let transposed = |built: &[u64]| {
            transpose::bits(pattern, &blocks, built, &self.cancel).and_then(SharedWords::try_from)
        };
        let finished =
            |built: io::Result<Words>| built.and_then(|it| transposed(&it)).map_err(out_of_memory);
        let mut values = Vec::new();
        let bits = if pattern.shape.cells() <= 9 {
            let mut as_built = vec![0; 8 * size as usize];
            let built = build::build(pattern, false, &self.cancel, |layer| {
                layer.record(&mut as_built)
            });
            values = transpose::bytes(pattern, &blocks, &as_built);
            finished(built)?
        } else if !is_worth_caching(pattern) {
            finished(build::build(pattern, false, &self.cancel, |_| {}))?
        } else {
            let words = pattern.words(blocks.count());
            let load = || self.cache.load(&name, Version::CURRENT, Some(words));
            let migrate = || {
                let words = blocks.count() * pattern.words_per_block();
                let original = self.cache.load(&name, Version::First, Some(words))?;
                let mut memory = self.budget.lease();
                self.reserve(&mut memory, size).map_err(io::Error::other)?;
                transposed(&original)
            };
            let build = || {
                let mut scratch = self.budget.lease();
                self.reserve(&mut scratch, (build::ARRAYS - 1) * size)?;
                finished(self.build_in_parallel(pattern, &name, |_| {}))
            };
            self.cached(&name, load, migrate, build, |bits| {
                self.cache.save(&name, bits)
            })?
        };
        Ok(PatternTable::new(pattern, blocks, bits, values, memory))
    }

    fn build_in_parallel(
        &self,
        pattern: Pattern,
        name: &str,
        mut report: impl FnMut(build::Layer<'_>) + Send,
    ) -> io::Result<Words> {
        // The caller's own pool, if it has one, may be blocked on this very table. And a fresh
        // thread enters ours because a rayon worker would take other jobs while it holds the lock.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.cores.total())
            .build()
            .map_err(io::Error::other)?;
        let work = || {
            build::build(pattern, true, &self.cancel, |layer| {
                self.observer.building(name, layer.share_done);
                report(layer);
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
        build: impl FnOnce() -> Result<T, String>,
        save: impl FnOnce(&T) -> io::Result<()>,
    ) -> Result<T, String> {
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
        let save = |lock: LockedFile| lock.check_is_held().and_then(|()| save(&table));
        if let Err(error) = sole_writer.and_then(save) {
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

    fn reserve(&self, lease: &mut Lease, bytes: u64) -> Result<(), String> {
        if lease.resize_unless_small(bytes) {
            return Ok(());
        }
        let (needed, limit) = (format_bytes(bytes), format_bytes(self.budget.limit()));
        Err(format!(
            "the tables need {needed} more, past the memory limit of {limit}; see --memory"
        ))
    }
}

/// The tables in the LRU list have leases, which would keep their own budget alive.
impl Drop for Store {
    fn drop(&mut self) {
        self.budget.lru.clear();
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
