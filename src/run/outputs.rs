//! The one place where a command opens its outputs.
//!
//! None may be an input, another output, a run record, or a file that another process is writing.
//! Only `force` lets one be an unfinished run. Then it is written in one of three ways:
//!
//! | Opened by | What the file held is replaced | A stop leaves |
//! | --- | --- | --- |
//! | [`Outputs::run`] | At the start, unless it is resumed | The finished rows, and a run record |
//! | [`Outputs::rows`] | At the first row | The finished rows |
//! | [`Outputs::whole`] | Once the new file is complete and synced | The old file |

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::{Refusal, RunRecord, record::NotARecord};
use crate::{
    input::Source,
    output::{
        Destination, EarlierResult, Screen,
        paths::{folder_of, followed, is_own_file, is_same_file},
        stdout_as_a_file,
    },
    system::LockedFile,
};

/// The outputs of one command. No path means standard output.
pub struct Outputs<'a> {
    inputs: &'a [Source],
    screen: Arc<dyn Screen>,
    force: bool,
    taken: Vec<PathBuf>,
    has_taken_stdout: bool,
}

/// An output that is of no use until it is complete.
pub enum WholeOutput {
    Direct(Destination),
    Replacement { path: PathBuf, force: bool },
}

impl<'a> Outputs<'a> {
    pub fn new(inputs: &'a [Source], screen: Arc<dyn Screen>, force: bool) -> Self {
        Self {
            inputs,
            screen,
            force,
            taken: Vec::new(),
            has_taken_stdout: false,
        }
    }

    /// Locks the file of a run, and changes nothing in it. Says too whether it was there before.
    pub(super) fn run(&mut self, path: &Path, will_read: bool) -> Result<(LockedFile, bool)> {
        self.take(Some(path))?;
        let record = RunRecord::path_for(path);
        ensure!(
            self.input_that_is(regular_file(&record)).is_none(),
            "the run record would overwrite the input {}; choose another output",
            record.display()
        );
        let was_there = path.exists();
        Ok((lock(path, will_read)?, was_there))
    }

    /// For rows that are worth keeping as they come.
    pub fn rows(&mut self, path: Option<&Path>) -> Result<Destination> {
        self.take(path)?;
        match path {
            Some(path) if is_own_file(path) => in_place(path, self.force),
            Some(path) => {
                // Emptying `/dev/stderr` would empty the log that the shell appends it to.
                let stream = writing(path, File::options().append(true).open(path))?;
                Ok(Destination::stream(path, stream, self.screen.clone()))
            }
            None => Ok(Destination::stdout(self.screen.clone())),
        }
    }

    /// Makes sure, before the long work, that the output can be written after it.
    pub fn whole(&mut self, path: Option<&Path>) -> Result<WholeOutput> {
        let Some(path) = path.filter(|path| is_own_file(path)) else {
            return self.rows(path).map(WholeOutput::Direct);
        };
        self.take(Some(path))?;
        let force = self.force;
        lock_to_replace(path, force)?;
        match scratch_beside(path) {
            // The file itself may be written, though its folder takes no new one.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.exists() => {
                in_place(path, force).map(WholeOutput::Direct)
            }
            trial => writing(path, trial).map(|_| WholeOutput::Replacement {
                path: path.to_owned(),
                force,
            }),
        }
    }

    /// Refuses an output that this command already uses, or that a run needs, under any name.
    fn take(&mut self, path: Option<&Path>) -> Result<()> {
        let handle = path.map_or_else(stdout_as_a_file, regular_file);
        if let Some(input) = self.input_that_is(handle) {
            let input = input.name();
            bail!("the output would overwrite the input {input}; choose another");
        }
        match path {
            Some(path) if is_own_file(path) => {
                if let Some(owner) = RunRecord::owner_of(&followed(path)) {
                    let (path, owner) = (path.display(), owner.display());
                    bail!("{path} is the run record of {owner}; choose another output");
                }
                if self.taken.iter().any(|other| is_same_file(path, other)) {
                    bail!("{} is given for two outputs", path.display());
                }
                self.taken.push(path.to_owned());
            }
            Some(_) => {}
            None => self.has_taken_stdout = true,
        }
        let stdout = stdout_as_a_file().filter(|_| self.has_taken_stdout);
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

impl WholeOutput {
    pub fn write(self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|out| out.write(bytes))
    }

    /// If `fill` fails, the old file stays.
    pub fn write_with(self, fill: impl FnOnce(&mut Destination) -> Result<()>) -> Result<()> {
        match self {
            Self::Direct(mut out) => fill(&mut out).and_then(|()| out.finish()),
            Self::Replacement { path, force } => replace(&path, force, fill),
        }
    }
}

fn replace(
    path: &Path,
    force: bool,
    fill: impl FnOnce(&mut Destination) -> Result<()>,
) -> Result<()> {
    let (file, scratch) = writing(path, scratch_beside(path))?.into_parts();
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Some disks have no permissions to set.
        let _ = file.set_permissions(old.permissions());
    }
    let mut out = Destination::file(path, Arc::new(LockedFile::unshared(file)), None);
    fill(&mut out)?;
    if old.is_some() {
        out.sync()?;
    }
    out.finish()?;
    drop(out);
    // A run may have begun on this file while the work was done.
    match lock_to_replace(path, force) {
        Ok(earlier) => earlier.iter().for_each(EarlierResult::remove_its_record),
        Err(refusal) => bail!(
            "{refusal:#}; this result is in {}",
            scratch.keep()?.display()
        ),
    }
    let renamed = scratch.persist(followed(path));
    writing(path, renamed.map_err(io::Error::from))
}

/// Replaces a file whose lock this process holds.
pub(super) fn replace_own(
    path: &Path,
    fill: impl FnOnce(&mut Destination) -> Result<()>,
) -> Result<()> {
    let (file, scratch) = writing(path, scratch_beside(path))?.into_parts();
    let mut out = Destination::file(path, Arc::new(LockedFile::unshared(file)), None);
    fill(&mut out).and_then(|()| out.finish())?;
    drop(out);
    writing(
        path,
        scratch.persist(followed(path)).map_err(io::Error::from),
    )
}

/// Fails unless the file, if there is one, may be replaced. It does not keep the lock, because SMB
/// renames nothing over an open file.
fn lock_to_replace(path: &Path, force: bool) -> Result<Option<EarlierResult>> {
    if !path.exists() {
        return Ok(None);
    }
    let locked = lock(path, false)?;
    earlier_result(path, &locked, force).map(Some)
}

fn in_place(path: &Path, force: bool) -> Result<Destination> {
    let was_there = path.exists();
    let locked = lock(path, false)?;
    let earlier = earlier_result(path, &locked, force || !was_there)?;
    let has_content = writing(path, locked.file.metadata())?.len() > 0;
    if !has_content {
        earlier.remove_its_record();
    }
    let earlier = has_content.then_some(earlier);
    Ok(Destination::file(path, Arc::new(locked), earlier))
}

/// Fails if the file holds the work of an unfinished run, unless there is `force`.
pub(super) fn earlier_result(path: &Path, file: &LockedFile, force: bool) -> Result<EarlierResult> {
    let has_a_record = match RunRecord::load(path, u64::MAX) {
        Err(error) if error.is::<NotARecord>() => false,
        Err(_) if force => true,
        Err(error) => return Err(error),
        Ok(None) => false,
        Ok(Some(record)) => {
            let has_work = record.has_held_rows || writing(path, file.file.metadata())?.len() > 0;
            let is_unfinished = record.end.is_none() && has_work;
            ensure!(force || !is_unfinished, Refusal::Unfinished(path.into()));
            true
        }
    };
    let run_record = has_a_record.then(|| RunRecord::path_for(path));
    Ok(EarlierResult { run_record })
}

fn lock(path: &Path, will_read: bool) -> Result<LockedFile> {
    let mut options = File::options();
    options.read(will_read).write(true).create(true);
    let file = writing(path, options.truncate(false).open(path))?;
    LockedFile::new(file, &followed(path))
        .ok_or_else(|| anyhow!("another run is writing {}", path.display()))
}

/// Its name is hidden, so that a command which reads the folder passes over it.
fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // The crate's own way to create it would keep the file from other users.
    let create = |scratch: &Path| File::create_new(scratch);
    let builder = builder.prefix(".tilesolve-");
    builder.make_in(folder_of(&followed(path)), create)
}

/// Opening anything else might block.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub(super) fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T> {
    result.with_context(|| format!("cannot write {}", path.display()))
}
