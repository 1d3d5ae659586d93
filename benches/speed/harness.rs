//! Runs the binary and times it. A run takes seconds, so the best of a few stands in for statistics.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

use crate::oracle;

/// A scratch folder with a cache of its own.
pub struct Bench(tempfile::TempDir);

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// Prints a row of a Markdown table.
pub fn compare(work: &str, ours: f64, (baseline, theirs): (&str, f64)) {
    let time = |seconds: f64| {
        if seconds < 0.1 {
            format!("{:.1} ms", seconds * 1e3)
        } else {
            format!("{seconds:.2} s")
        }
    };
    println!(
        "| {work} | {} | {baseline} | {} | {:.2} |",
        time(ours),
        time(theirs),
        theirs / ours
    );
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn boards(&self, name: &str) -> Vec<oracle::Tiles> {
        fs::read_to_string(self.path(name))
            .unwrap()
            .lines()
            .map(oracle::tiles)
            .collect()
    }

    /// Leading words such as `NAME=value` set the environment, as in a shell.
    fn output(&self, arguments: &str, stdout: Stdio) -> String {
        let words = arguments.split(' ');
        let settings = words.clone().map_while(|word| word.split_once('='));
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilesolve"));
        command
            .args(words.skip(settings.clone().count()))
            .envs(settings)
            .current_dir(self.0.path())
            .env("TILESOLVE_CACHE_DIR", self.path("cache"));
        let output = command.stdout(stdout).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, arguments: &str) -> String {
        self.output(arguments, Stdio::piped())
    }

    /// The sum of each column.
    pub fn totals<const N: usize>(&self, arguments: &str) -> [f64; N] {
        let out = self.run(arguments);
        std::array::from_fn(|column| {
            out.lines()
                .skip(1)
                .map(|row| row.split(',').nth(column).unwrap().parse::<f64>().unwrap())
                .sum()
        })
    }

    /// Wall-clock seconds, with the output thrown away.
    pub fn once(&self, arguments: &str) -> f64 {
        seconds(|| self.output(arguments, Stdio::null()))
    }

    pub fn once_into(&self, arguments: &str, file: &str) -> f64 {
        seconds(|| self.output(arguments, File::create(self.path(file)).unwrap().into()))
    }

    pub fn best(&self, arguments: &str) -> f64 {
        (0..3)
            .map(|_| self.once(arguments))
            .fold(f64::MAX, f64::min)
    }
}
