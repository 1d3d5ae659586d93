//! Standard output or a file. An input is never one of them.

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use crate::read::Source;

/// A terminal that something else draws on too.
pub trait Screen: Send + Sync {
    /// Takes its own drawing away while `write` runs.
    fn make_way(&self, write: &dyn Fn() -> io::Result<()>) -> io::Result<()>;
}

pub struct Destination {
    name: String,
    outlet: Outlet,
}

enum Outlet {
    File(File),
    Stdout,
    Terminal(Arc<dyn Screen>),
    Nowhere,
}

/// Refuses a path, or else standard output, that is one of the `sources` under any name.
pub fn check_is_not_an_input(path: Option<&Path>, sources: &[Source]) -> Result<()> {
    let handle = match path {
        Some(path) => path
            .is_file()
            .then(|| Handle::from_path(path).ok())
            .flatten(),
        None => Handle::stdout()
            .ok()
            .filter(|out| out.as_file().metadata().is_ok_and(|file| file.is_file())),
    };
    match handle.and_then(|handle| sources.iter().find(|source| source.is(&handle))) {
        Some(source) => bail!(
            "the output would overwrite the input {}; choose another",
            source.name()
        ),
        None => Ok(()),
    }
}

/// Whether a person may be watching `path`, or else standard output.
pub fn is_terminal(path: Option<&Path>) -> bool {
    match path {
        Some(path) if path.starts_with("/dev/tty") || path.starts_with("/dev/pts") => true,
        Some(path) if path != Path::new("/dev/stdout") => false,
        _ => io::stdout().is_terminal(),
    }
}

impl Destination {
    /// Creates the file, or takes standard output if there is no path.
    pub fn open(
        path: Option<&Path>,
        sources: &[Source],
        screen: &Arc<impl Screen + 'static>,
    ) -> Result<Self> {
        check_is_not_an_input(path, sources)?;
        let Some(path) = path else {
            let outlet = if io::stdout().is_terminal() {
                Outlet::Terminal(screen.clone())
            } else {
                Outlet::Stdout
            };
            return Ok(Self {
                name: "standard output".into(),
                outlet,
            });
        };
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self::file(path, file))
    }

    pub fn file(path: &Path, file: File) -> Self {
        Self {
            name: path.display().to_string(),
            outlet: Outlet::File(file),
        }
    }

    pub fn nowhere() -> Self {
        Self {
            name: String::new(),
            outlet: Outlet::Nowhere,
        }
    }

    /// Writes all of `bytes`, with no buffer in between.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let to_stdout = || {
            io::stdout()
                .write_all(bytes.as_ref())
                .and_then(|()| io::stdout().flush())
        };
        let written = match &mut self.outlet {
            Outlet::File(file) => file.write_all(bytes.as_ref()),
            Outlet::Stdout => to_stdout(),
            Outlet::Terminal(screen) => screen.make_way(&to_stdout),
            Outlet::Nowhere => Ok(()),
        };
        written.with_context(|| format!("cannot write {}", self.name))
    }

    /// Writes and empties `buffer` once it is large enough to be worth a call to the system.
    pub fn write_if_full(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        if buffer.len() >= 64 << 10 {
            self.write(&*buffer)?;
            buffer.clear();
        }
        Ok(())
    }

    /// Waits until a file's bytes would survive the machine being switched off.
    pub fn sync(&self) -> Result<()> {
        let Outlet::File(file) = &self.outlet else {
            return Ok(());
        };
        file.sync_data()
            .with_context(|| format!("cannot write {}", self.name))
    }

    /// Fails if the pipe has lost its reader. Without this, only the next row would tell, perhaps hours later.
    pub fn check_is_open(&self) -> Result<()> {
        #[cfg(unix)]
        if matches!(self.outlet, Outlet::Stdout) {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
            if poll(&mut watched, Some(&Timespec::default())).is_ok()
                && watched[0].revents().contains(PollFlags::ERR)
            {
                return Err(io::Error::from(io::ErrorKind::BrokenPipe).into());
            }
        }
        Ok(())
    }
}
