//! The flags that several commands share, and the first steps that follow from them.

use std::{
    ffi::OsStr,
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail};
use clap::{
    Args, CommandFactory,
    builder::{PossibleValue, TypedValueParser},
};

use crate::{
    batch::{Capacity, Feed},
    board::{Move, Notation},
    cli::console::Console,
    error::Error,
    heuristic::Heuristic,
    read::{InputOptions, Reader, Source},
    solver::{Algorithm, SolverBuilder},
    system::Cores,
    tables::Store,
    write::Format,
};

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// The default depends on the board's size
    #[arg(short, long, value_name = "NAME", value_parser = algorithms())]
    pub algorithm: Option<Algorithm>,
    /// Also 'pdb(1 2 3/4 5 6)' for groups of your own, and 'max(a,b)'
    #[arg(long, value_name = "NAME", value_parser = heuristics())]
    pub heuristic: Option<Heuristic>,
    /// Insist on a proven shortest path, however long it takes
    #[arg(long)]
    pub optimal: bool,
    #[command(flatten)]
    pub tuning: Tuning,
}

#[derive(Args)]
pub struct Tuning {
    /// For astar and idastar: accept a path up to W times the shortest
    #[arg(long, value_name = "W")]
    pub weight: Option<f64>,
    /// For beam: more takes longer and finds shorter paths
    #[arg(long, value_name = "N")]
    pub beam_width: Option<NonZeroUsize>,
    /// For bfs, idastar and lookup: which shortest path comes first [default: ulrd]
    #[arg(long, value_name = "LETTERS", value_parser = move_order)]
    pub move_order: Option<[Move; 4]>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Give up on a board rather than expand more nodes
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_nodes: Option<u64>,
    /// Give up on a board after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub timeout: Option<Duration>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Machine {
    /// For the whole run, such as 4G [default: 3/4 of what there is]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<u64>,
    /// Worker threads [default: every core]
    #[arg(short = 'j', long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub cache: CacheDir,
}

#[derive(Args)]
pub struct CacheDir {
    /// Where tables are kept [default: $TILESOLVE_CACHE_DIR, else the platform's cache folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub cache_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct OutputFile {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Method {
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        self.tuning
            .apply(builder)
            .maybe(SolverBuilder::algorithm, self.algorithm)
            .maybe(SolverBuilder::heuristic, self.heuristic.clone())
            .optimal(self.optimal)
    }
}

impl Tuning {
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        builder
            .maybe(SolverBuilder::weight, self.weight)
            .maybe(SolverBuilder::beam_width, self.beam_width.map(usize::from))
            .maybe(SolverBuilder::move_order, self.move_order)
    }
}

impl Limits {
    pub fn builder(&self) -> SolverBuilder {
        crate::Solver::builder()
            .maybe(SolverBuilder::max_nodes, self.max_nodes)
            .maybe(SolverBuilder::timeout, self.timeout)
    }
}

impl Machine {
    /// Divides the machine between the pipeline and the solvers' store.
    pub fn share(&self, console: &Arc<Console>) -> (Capacity, Arc<Store>) {
        /// The program itself, and the reader's buffers.
        const BASE: u64 = 8 << 20;
        /// A worker's arrays of 9! entries, its queued input and its rows.
        const PER_THREAD: u64 = 5 << 20;
        let memory = self.memory.unwrap_or(u64::MAX);
        let wanted = Cores::new(self.threads.map(usize::from)).total();
        let threads = (wanted as u64).min(memory / 3 / PER_THREAD).clamp(1, 4096);
        let waiting_bytes = (memory / 32).min(16 << 20);
        let store = crate::Solver::builder()
            .maybe(SolverBuilder::memory, self.memory)
            .reserve(BASE + threads * PER_THREAD + waiting_bytes)
            .threads(threads as usize)
            .maybe(SolverBuilder::cache_dir, self.cache.cache_dir.as_ref())
            .observer(console.clone())
            .store();
        (
            Capacity {
                threads: threads as usize,
                waiting_bytes: waiting_bytes as usize,
            },
            store,
        )
    }
}

impl OutputFile {
    /// `None` for standard output.
    pub fn path(&self) -> Result<Option<&Path>> {
        let path = self
            .output
            .as_deref()
            .filter(|path| *path != Path::new("-"));
        match path.and_then(Path::extension).and_then(OsStr::to_str) {
            Some("gz" | "zst") => {
                bail!(
                    "the output is never compressed; leave out -o, and pipe it through gzip or zstd"
                )
            }
            _ => Ok(path),
        }
    }

    pub fn format(&self, given: Option<Format>) -> Format {
        given.unwrap_or_else(|| Format::of(self.output.as_deref()))
    }
}

/// The inputs. If there would be nothing but a terminal to wait on, prints the usage of `command` instead.
pub fn sources(input: &InputOptions, command: &str) -> Result<Vec<Source>> {
    if input.paths.is_empty() && input.boards.is_empty() && io::stdin().is_terminal() {
        let mut cli = super::Cli::command();
        cli.build();
        let usage = cli
            .find_subcommand_mut(command)
            .map(clap::Command::render_help)
            .unwrap_or_default();
        anstream::eprintln!("{}", usage.ansi());
        bail!("there are no boards: name a file, give --board, or give - to type them");
    }
    Source::list(input)
}

/// Reads as far as the first record. `None` means that nothing could be read, and that has been reported.
pub fn feed(sources: &[Source], input: &InputOptions, console: &Arc<Console>) -> Option<Feed> {
    let reporting = Arc::clone(console);
    let mut reader = Reader::new(
        sources.to_vec(),
        input.clone(),
        Box::new(move |error| reporting.error(error)),
    );
    let is_typed =
        io::stdin().is_terminal() && sources.iter().any(|source| matches!(source, Source::Stdin));
    (reader.peek().is_some() || reader.findings.failures == 0).then(|| Feed::new(reader, is_typed))
}

/// This process's own command.
pub fn arguments() -> Vec<String> {
    std::env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect()
}

/// A command as a shell would take it.
pub fn quoted(arguments: &[String]) -> String {
    let is_plain = |argument: &str| {
        !argument.is_empty()
            && argument
                .chars()
                .all(|c| c.is_alphanumeric() || "-_=,./:".contains(c))
    };
    let quoted = |argument: &String| match shlex::try_quote(argument) {
        Ok(quoted) if !is_plain(argument) => quoted.into_owned(),
        _ => argument.clone(),
    };
    arguments.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// Parses a name with its own type's messages, and lists the usual ones for help and completions.
#[derive(Clone)]
pub struct Named<T> {
    names: Vec<&'static str>,
    parse: fn(&str) -> Result<T, Error>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Named<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().map(PossibleValue::new)))
    }
}

pub fn algorithms() -> Named<Algorithm> {
    Named {
        names: Algorithm::all().map(Algorithm::name).collect(),
        parse: Algorithm::from_str,
    }
}

pub fn heuristics() -> Named<Heuristic> {
    Named {
        names: Heuristic::names().collect(),
        parse: Heuristic::from_str,
    }
}

pub fn notations() -> Named<Notation> {
    Named {
        names: Notation::NAMES.into(),
        parse: Notation::from_str,
    }
}

fn move_order(text: &str) -> Result<[Move; 4], &'static str> {
    let moves: Option<Vec<Move>> = text.bytes().map(Move::from_letter).collect();
    let order = moves.and_then(|moves| <[Move; 4]>::try_from(moves).ok());
    order
        .filter(|order| Move::ALL.iter().all(|step| order.contains(step)))
        .ok_or("give each of u, d, l and r once")
}

/// Reads `1000000`, `1_000_000` or `1e6`.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace('_', "");
    let whole = || {
        digits
            .parse::<f64>()
            .ok()
            .filter(|number| *number >= 0.0 && number.fract() == 0.0)
    };
    digits
        .parse()
        .ok()
        .or_else(|| whole().map(|number| number as u64))
        .ok_or("give a whole number, such as 1000 or 1e6")
}

/// A bare number is seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("give a time, such as 500ms, 30s or 2h")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|known| *known == unit.trim_end_matches("IB").trim_end_matches('B'));
    match number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024f64.powi(power as i32))
    {
        Some(bytes) if bytes >= f64::from(16 << 20) => Ok(bytes as u64),
        Some(_) => Err("the program itself needs 16M"),
        None => Err("give a size, such as 500M or 4G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_times_and_counts_are_read_as_people_write_them() {
        assert_eq!(
            ["300M", "1.5g", "4GiB", "65536 KB"].map(bytes),
            [300 << 20, 3 << 29, 4 << 30, 64 << 20].map(Ok)
        );
        assert!(
            ["4X", "-1G", "1K", ""]
                .map(bytes)
                .iter()
                .all(Result::is_err)
        );
        assert_eq!(
            ["0.5", "500ms", "0.5s"].map(time),
            [Ok(Duration::from_millis(500)); 3]
        );
        assert_eq!(["1e6", "1_000_000"].map(count), [Ok(1_000_000); 2]);
    }
}
