//! The one place where an operation opens its outputs.
//!
//! None may be an input, another output, a run record, or a file that another process is writing.
//! Only `force` lets one be an unfinished run.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use same_file::Handle;

use super::{MachineOptions, Session};
use crate::{
    input::Source,
    journal::{NotARecord, RunRecord},
    output::{
        Format, PartFile, ResultWriter, Stream,
        paths::{followed, is_own_file, is_same_file, part_of},
        stdout_as_a_file,
    },
    report::terminal_width,
};

/// Where an operation's result goes, and in which format.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Where it goes.
    pub destination: Destination,
    /// The default follows the extension of the file's name.
    pub format: Option<Format>,
    /// Whether this output, or any other of the operation, may replace an unfinished run.
    pub force: bool,
}

/// Where a result goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    /// Standard output.
    #[default]
    Stdout,
    /// A file, which is replaced only by a complete result. A pipe or a device is written directly.
    File(PathBuf),
    /// Arrow batches in [`Finished::batches`](super::Finished::batches).
    Memory,
}

impl Output {
    /// A result in memory.
    pub fn memory() -> Self {
        Self {
            destination: Destination::Memory,
            ..Self::default()
        }
    }

    /// An output that an option names by its path. `-` is standard output.
    pub(crate) fn at(path: &Path) -> Self {
        let destination = match path == Path::new("-") {
            true => Destination::Stdout,
            false => Destination::File(path.into()),
        };
        Self {
            destination,
            ..Self::default()
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.destination {
            Destination::File(path) => Some(path),
            _ => None,
        }
    }

    /// The path, if it is or will be a regular file.
    pub(super) fn file(&self) -> Option<&Path> {
        self.path().filter(|path| is_own_file(path))
    }

    /// The format, among those that this output `allows`. The first of those is the default.
    pub(crate) fn format(&self, allows: &[Format]) -> Result<Format> {
        Format::choose(self.format, self.path(), allows)
    }
}

/// The outputs of one operation.
pub(crate) struct Outputs<'a> {
    pub inputs: Vec<Source>,
    session: &'a Session,
    force: bool,
    /// The operation's memory limit.
    memory: u64,
    /// An input with no boards is more often a failed step before this one than a wish for no rows.
    pub has_no_boards: bool,
    taken: Vec<PathBuf>,
    has_taken_stdout: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(
        inputs: Vec<Source>,
        force: bool,
        machine: &MachineOptions,
        session: &'a Session,
    ) -> Self {
        Self {
            inputs,
            session,
            force,
            memory: session.memory(machine),
            has_no_boards: false,
            taken: Vec::new(),
            has_taken_stdout: false,
        }
    }

    /// For rows that are worth keeping as they come. A stop leaves them in `FILE.part`.
    pub fn open_for_rows(&mut self, output: &Output, format: Format) -> Result<ResultWriter> {
        let mut out = self.open(output, format)?;
        if let Some(file) = out.part_file() {
            file.truncate(0, true)?;
            self.session.reporter.writing_to(file.part(), false);
        }
        Ok(out)
    }

    /// For an output that is of no use until it is complete. Open it before the long work, so that
    /// a refusal comes at once.
    pub fn open(&mut self, output: &Output, format: Format) -> Result<ResultWriter> {
        let reporter = &self.session.reporter;
        let out = match (&output.destination, output.file()) {
            (Destination::Memory, _) => ResultWriter::to_memory(),
            (_, Some(path)) => {
                let mut file = self.lock(path)?;
                if let Some(record) = self.earlier_record(path, "--force to overwrite it")? {
                    // An unfinished run's rows go now, and a finished one's when they are replaced.
                    match RunRecord::readable(path).is_none_or(|it| it.end.is_none()) {
                        true => _ = fs::remove_file(record),
                        false => file.outdated = Some(record),
                    }
                }
                file.truncate(0, false)?;
                ResultWriter::to_file(file, format)
            }
            (Destination::File(path), None) => {
                self.refuse_an_input(regular_file(path))?;
                ResultWriter::to_stream(Stream::open(path, reporter)?, format)?
            }
            (Destination::Stdout, None) => {
                self.refuse_an_input(stdout_as_a_file())?;
                self.has_taken_stdout = true;
                self.refuse_stdout_twice()?;
                ResultWriter::to_stream(Stream::stdout(reporter), format)?
            }
        };
        Ok(out.within(self.memory))
    }

    /// Locks the file of a run with a record, and changes nothing in it.
    pub fn lock_for_a_run(&mut self, path: &Path, resume: bool) -> Result<PartFile> {
        let record = RunRecord::path_for(path);
        ensure!(
            self.input_that_is(regular_file(&record)).is_none(),
            "the run record would overwrite the input {}; choose another output",
            record.display()
        );
        let file = self.lock(path)?;
        if !resume && !self.force {
            // This fails on somebody's own file that has the record's name.
            RunRecord::load(path)?;
            self.earlier_record(path, "--resume to continue it, or --force to start again")?;
        }
        Ok(file)
    }

    pub fn writer_for(&self, file: PartFile, format: Format) -> ResultWriter {
        ResultWriter::to_file(file, format).within(self.memory)
    }

    /// Refuses a file that this operation already uses, or that a run needs, under any name.
    fn lock(&mut self, path: &Path) -> Result<PartFile> {
        let name = path.display();
        self.refuse_an_input(regular_file(path))?;
        self.refuse_an_input(regular_file(&part_of(path)))?;
        if let Some(owner) = RunRecord::owner_of(&followed(path)) {
            bail!(
                "{name} belongs to the run on {}; choose another output",
                owner.display()
            );
        }
        for own in [path.to_owned(), part_of(path)] {
            let is_taken = self.taken.iter().any(|other| is_same_file(&own, other));
            ensure!(!is_taken, "{name} is given for two outputs");
            self.taken.push(own);
        }
        self.refuse_stdout_twice()?;
        ensure!(
            !self.has_no_boards,
            "there are no boards, so {name} is left as it is"
        );
        PartFile::lock(path)
    }

    /// The path of the file's run record, if it has one. Fails with this `advice` if the run is
    /// unfinished, unless there is `force`.
    fn earlier_record(&self, path: &Path, advice: &str) -> Result<Option<PathBuf>> {
        let has_a_record = match RunRecord::load(path) {
            Err(error) if error.is::<NotARecord>() => false,
            Err(_) if self.force => true,
            Ok(Some(record)) if !self.force && record.has_unfinished_work(path) => {
                let rows = record.rows_file(path);
                bail!("{} holds an unfinished run; give {advice}", rows.display())
            }
            loaded => loaded?.is_some(),
        };
        Ok(has_a_record.then(|| RunRecord::path_for(path)))
    }

    fn refuse_an_input(&self, file: Option<Handle>) -> Result<()> {
        match self.input_that_is(file) {
            Some(input) => bail!(
                "the output would overwrite the input {}; choose another",
                input.name()
            ),
            None => Ok(()),
        }
    }

    fn refuse_stdout_twice(&self) -> Result<()> {
        let stdout = self.has_taken_stdout.then(stdout_as_a_file).flatten();
        let is_stdout = |path: &&PathBuf| stdout.is_some() && regular_file(path) == stdout;
        match self.taken.iter().find(is_stdout) {
            Some(path) => bail!("{} is also standard output", path.display()),
            None => Ok(()),
        }
    }

    fn input_that_is(&self, file: Option<Handle>) -> Option<&Source> {
        let file = file?;
        self.inputs.iter().find(|input| input.is(&file))
    }
}

/// How long a line for people may be: the terminal's width, or `otherwise` if there is none.
pub(crate) fn width_of(out: &ResultWriter, otherwise: usize) -> usize {
    match out.is_terminal() {
        true => terminal_width(),
        false => otherwise,
    }
}

/// Opening anything else might block.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
