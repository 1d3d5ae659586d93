//! The outputs that are written directly: standard output, pipes and devices.

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use same_file::Handle;

use super::writing;
use crate::{reporter::Reporter, system::close};

pub struct Stream {
    name: PathBuf,
    /// `None` for standard output.
    file: Option<File>,
    /// On a terminal: who draws a progress bar there.
    shared_with: Option<Arc<dyn Reporter>>,
}

impl Stream {
    pub fn stdout(reporter: &Arc<dyn Reporter>) -> Self {
        Self {
            name: "standard output".into(),
            file: None,
            shared_with: io::stdout().is_terminal().then(|| Arc::clone(reporter)),
        }
    }

    pub fn open(path: &Path, reporter: &Arc<dyn Reporter>) -> io::Result<Self> {
        // Emptying `/dev/stderr` would empty the log that the shell appends it to.
        let file = writing(path, File::options().append(true).open(path))?;
        Ok(Self {
            name: path.into(),
            shared_with: file.is_terminal().then(|| Arc::clone(reporter)),
            file: Some(file),
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.shared_with.is_some()
    }

    /// Fails if the pipe has lost its reader. Otherwise only the next row would tell, perhaps hours later.
    pub fn check_is_open(&self) -> io::Result<()> {
        #[cfg(unix)]
        if self.file.is_none() {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
            if poll(&mut watched, Some(&Timespec::default())).is_ok()
                && watched[0].revents().contains(PollFlags::ERR)
            {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
        }
        Ok(())
    }

    /// If the shell has sent the stream to a file on NFS, a failed write may show only at a close.
    pub fn finish(self) -> io::Result<()> {
        let file = match self.file {
            Some(file) => Some(Ok(file)),
            None => stdout_as_a_file().map(|out| out.as_file().try_clone()),
        };
        writing(&self.name, file.map_or(Ok(()), |file| close(file?)))
    }
}

/// Nothing is buffered.
impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || match self.file.as_ref() {
            Some(mut file) => file.write_all(bytes),
            None => (io::stdout().write_all(bytes)).and_then(|()| io::stdout().flush()),
        };
        let written = match &self.shared_with {
            Some(reporter) => reporter.suspend(&write),
            None => write(),
        };
        writing(&self.name, written).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard output, if the shell has sent it to a regular file.
pub fn stdout_as_a_file() -> Option<Handle> {
    let is_regular = |stdout: &Handle| stdout.as_file().metadata().is_ok_and(|it| it.is_file());
    Handle::stdout().ok().filter(is_regular)
}
