//! The binary, from outside: a file of tests for each command.

mod baselines;
mod compare;
mod compare_costs;
mod datasets;
#[cfg(target_os = "linux")]
mod disks;
mod generate;
mod goals;
mod grading;
mod hints;
mod inputs;
#[cfg(target_os = "linux")]
mod interruptions;
mod judge;
mod labels;
mod limits;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod merge;
mod methods;
#[path = "../support/oracle.rs"]
mod oracle;
#[cfg(unix)]
mod outputs;
mod pictures;
mod promises;
#[path = "../support/goals.rs"]
mod random_goals;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod saved_rows;
#[cfg(unix)]
mod signals;
mod solve;
mod splits;
mod stated;
mod stored_files;
mod tables;
#[cfg(target_os = "linux")]
mod terminal;
mod trace;
#[cfg(feature = "parquet")]
mod typed_columns;
mod verify;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

const BINARY: &str = env!("CARGO_BIN_EXE_tilesolve");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Columns that are the same on every run.
const UNTIMED: &str = "--columns=row,board,status,moves,nodes_expanded,line";
/// 80 moves from the goal, which Manhattan IDA* would take years to show.
const HARDEST: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

/// Every way to name an output, for a folder [`Folder::with_answers`], and an extension that suits it.
#[cfg(unix)]
const WRITERS: [(&str, &str); 10] = [
    ("solve answers.csv -o", "csv"),
    ("solve answers.csv --trace", "csv"),
    ("verify answers.csv -o", "csv"),
    ("generate -o", "txt"),
    ("compare answers.csv -o", "md"),
    ("compare answers.csv --rows", "csv"),
    ("compare answers.csv --plot", "svg"),
    ("compare answers.csv --report", "html"),
    ("show --board 123456708 -o", "svg"),
    ("merge shards -o", "csv"),
];

/// A scratch folder to run commands in, with a cache of its own.
struct Folder {
    root: tempfile::TempDir,
    environment: HashMap<String, String>,
}

struct Run {
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self {
            root: tempfile::tempdir().unwrap(),
            environment: HashMap::new(),
        }
    }

    /// One that holds `answers.csv`, and a finished run on it in `shards`.
    #[cfg(unix)]
    fn with_answers() -> Self {
        let folder = Self::new();
        folder.write("answers.csv", "board,moves\n123456708,r\n");
        fs::create_dir(folder.path("shards")).unwrap();
        folder.run("solve answers.csv --shard 0/1 -o shards/0.csv", 0);
        folder
    }

    /// Sets a variable for every later command.
    #[cfg(target_os = "linux")]
    fn set(&mut self, name: &str, value: &str) {
        self.environment.insert(name.into(), value.into());
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// A missing file is empty.
    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    /// Copies the files of one of the project's folders.
    fn copy(&self, from: &str, to: &str) -> &Self {
        let originals = files(&Path::new(ROOT).join(from));
        assert!(!originals.is_empty(), "there is nothing in {from}");
        for file in originals {
            self.write(
                &format!("{to}/{}", file.file_name().unwrap().display()),
                fs::read(&file).unwrap(),
            );
        }
        self
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root.path())
            .envs(&self.environment)
            .env("TILESOLVE_CACHE_DIR", self.path("cache"));
        // Tests that were started in the background would pass on an ignored SIGINT.
        #[cfg(unix)]
        // SAFETY: `signal` is async-signal-safe.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        command
    }

    /// `arguments` are split as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    #[cfg(unix)]
    fn shell(&self, script: &str) -> std::process::Output {
        self.script("sh", script).output().unwrap()
    }

    /// A script in which `tilesolve` is the binary under test.
    #[cfg(unix)]
    fn script(&self, shell: &str, script: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = self.program(shell);
        command.args(["-c", script]).env("PATH", path);
        command
    }

    /// Runs to the end, and insists on the exit status.
    #[track_caller]
    fn pipe(&self, input: &str, arguments: &str, status: i32) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command
            .write_stdin(input)
            .timeout(Duration::from_secs(300))
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.code() == Some(status) && !err.contains("panicked"),
            "{arguments}: {}: {err}",
            output.status
        );
        Run { out, err }
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Run {
        self.pipe("", arguments, status)
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, reason: &str) {
        let err = self.run(arguments, 2).err;
        assert!(err.contains(reason), "{arguments}: {err}");
    }

    fn spawn(&self, arguments: &str) -> Running {
        Running(
            self.command(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }
}

/// A process that a failing test does not leave behind.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        let sent = Command::new("sh").args(["-c", &kill]).status();
        assert!(sent.unwrap().success());
    }

    #[cfg(unix)]
    fn stop(&mut self, signal: &str) -> (Option<i32>, String) {
        self.signal(signal);
        self.end()
    }

    /// The exit status, and what it said.
    fn end(&mut self) -> (Option<i32>, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        (
            self.0.wait().unwrap().code(),
            std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap(),
        )
    }
}

impl Run {
    fn rows(&self) -> Vec<HashMap<String, String>> {
        csv::Reader::from_reader(self.out.as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    fn column(&self, name: &str) -> Vec<String> {
        self.rows()
            .into_iter()
            .map(|row| row[name].clone())
            .collect()
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|file| file.is_file());
    files.sort();
    files
}

/// The deadline only turns a hang into a failure. It measures nothing.
#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}
