//! An open output: standard output, a device or a file. `run/outputs.rs` opens them.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, Result, ensure};

use super::{Format, packed::Packing};
use crate::system::{LockedFile, close};

/// A terminal that something else draws on too.
pub trait Screen: Send + Sync {
    /// Takes its own drawing away while `write` runs.
    fn make_way(&self, write: &dyn Fn() -> io::Result<()>) -> io::Result<()>;

    /// What stands in for standard output, if the command runs inside another program.
    fn catcher(&self) -> Option<Catcher>;
}

/// Is given whole rows.
pub type Catcher = Box<dyn Fn(&[u8]) -> Result<()> + Send + Sync>;

pub struct Destination {
    name: String,
    outlet: Outlet,
    /// Set if the outlet is a terminal.
    screen: Option<Arc<dyn Screen>>,
    earlier: Option<EarlierResult>,
    opened: Instant,
    written: u64,
    /// Set if this is a spool: how its lines are packed at the end, and where they go.
    packed_into: Option<Box<(Packing, Destination)>>,
}

enum Outlet {
    Stdout,
    /// A pipe, a device, or another name for a standard stream.
    Stream(File),
    File(Arc<LockedFile>),
    Caught(Catcher),
    Nowhere,
}

/// What a file held when it was opened. It stays until there is something to put in its place.
pub struct EarlierResult {
    pub run_record: Option<PathBuf>,
}

impl Destination {
    /// So many bytes are worth a call to the system.
    pub const WORTH_WRITING: usize = 64 << 10;

    fn new(name: impl ToString, outlet: Outlet) -> Self {
        Self {
            name: name.to_string(),
            outlet,
            screen: None,
            earlier: None,
            opened: Instant::now(),
            written: 0,
            packed_into: None,
        }
    }

    pub fn stdout(screen: Arc<dyn Screen>) -> Self {
        if let Some(catcher) = screen.catcher() {
            return Self::new("the result", Outlet::Caught(catcher));
        }
        Self {
            screen: io::stdout().is_terminal().then_some(screen),
            ..Self::new("standard output", Outlet::Stdout)
        }
    }

    pub fn stream(path: &Path, stream: File, screen: Arc<dyn Screen>) -> Self {
        Self {
            screen: stream.is_terminal().then_some(screen),
            ..Self::new(path.display(), Outlet::Stream(stream))
        }
    }

    pub fn file(path: &Path, file: Arc<LockedFile>, earlier: Option<EarlierResult>) -> Self {
        Self {
            earlier,
            ..Self::new(path.display(), Outlet::File(file))
        }
    }

    pub fn nowhere() -> Self {
        Self::new("", Outlet::Nowhere)
    }

    /// Takes the lines of `format`. If its files are not lines, they wait in a temporary file.
    pub fn packing(self, format: Format) -> Result<Self> {
        let Some(packing) = format.packing() else {
            return Ok(self);
        };
        let name = format.name();
        ensure!(
            !(packing.is_binary && self.is_terminal()),
            "{name} is no text; give -o, or pipe it"
        );
        let mut spool = Self::spool()?;
        spool.packed_into = Some(Box::new((packing, self)));
        Ok(spool)
    }

    /// A temporary file, which [`Self::pack`] can read.
    pub fn spool() -> Result<Self> {
        let file = tempfile::tempfile().context("cannot make a temporary file")?;
        Ok(Self::new("a temporary file", Outlet::Stream(file)))
    }

    /// Packs the lines that a spool has been given.
    pub fn pack(&self, packing: Packing, out: &mut Self) -> Result<()> {
        match &self.outlet {
            Outlet::Stream(lines) => out.write_with(|out| (packing.pack)(lines, out)),
            _ => Ok(()),
        }
    }

    /// Lets `fill` write in small pieces. A failed write is reported as itself.
    pub fn write_with(
        &mut self,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let adapter = Adapter {
            out: self,
            failure: None,
        };
        let mut buffered = BufWriter::with_capacity(Self::WORTH_WRITING, adapter);
        let filled = fill(&mut buffered).and_then(|()| Ok(buffered.flush()?));
        buffered.into_parts().0.failure.map_or(filled, Err)
    }

    pub fn is_packed(&self) -> bool {
        self.packed_into.is_some()
    }

    pub fn is_a_file(&self) -> bool {
        matches!(self.outlet, Outlet::File(_))
    }

    /// Whether a person may be watching.
    pub fn is_terminal(&self) -> bool {
        self.screen.is_some()
    }

    /// Whether the next write will wipe out what the file held.
    pub fn holds_an_earlier_result(&self) -> bool {
        self.earlier.is_some()
    }

    /// Fails if the file's lock has been lost. Every write checks this too.
    pub fn check_is_ours(&self) -> Result<()> {
        match &self.outlet {
            Outlet::File(locked) => self.writing(locked.check_is_held()),
            _ => Ok(()),
        }
    }

    /// Writes all of `bytes`, with no buffer in between.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let bytes = bytes.as_ref();
        self.check_is_ours()?;
        self.wipe_the_earlier_result()?;
        self.written += bytes.len() as u64;
        let write = || self.outlet.write(bytes);
        self.writing(match &self.screen {
            Some(screen) => screen.make_way(&write),
            None => write(),
        })
    }

    /// Waits until a file's bytes would survive the machine being switched off.
    pub fn sync(&self) -> Result<()> {
        match &self.outlet {
            Outlet::File(locked) => self.writing(sync(&locked.file)),
            _ => Ok(()),
        }
    }

    /// Ends the output. NFS and quotas may report only now that an earlier write failed.
    pub fn finish(&mut self) -> Result<()> {
        /// What came faster than this is cheaper to make again than to wait for the disk.
        const BYTES_A_SECOND: f64 = 4e6;
        if let Some(packed_into) = self.packed_into.take() {
            let (packing, mut out) = *packed_into;
            return self.pack(packing, &mut out).and_then(|()| out.finish());
        }
        self.check_is_ours()?;
        self.wipe_the_earlier_result()?;
        if self.written as f64 <= BYTES_A_SECOND * (1.0 + self.opened.elapsed().as_secs_f64()) {
            self.sync()?;
        }
        // Closing any handle brings the error out, and closing a second one keeps the lock.
        let second_handle = match &self.outlet {
            Outlet::File(locked) => Some(locked.file.try_clone()),
            Outlet::Stream(stream) => is_regular(stream).then(|| stream.try_clone()),
            Outlet::Stdout => stdout_as_a_file().map(|out| out.as_file().try_clone()),
            Outlet::Caught(_) | Outlet::Nowhere => None,
        };
        self.writing(second_handle.map_or(Ok(()), |handle| handle.and_then(close)))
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

    fn wipe_the_earlier_result(&mut self) -> Result<()> {
        let (Some(earlier), Outlet::File(locked)) = (self.earlier.take(), &self.outlet) else {
            return Ok(());
        };
        earlier.remove_its_record();
        self.writing(locked.file.set_len(0))
    }

    fn writing<T>(&self, result: io::Result<T>) -> Result<T> {
        result.with_context(|| format!("cannot write {}", self.name))
    }
}

struct Adapter<'a> {
    out: &'a mut Destination,
    failure: Option<anyhow::Error>,
}

impl Write for Adapter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure = self.failure.take().or_else(|| self.out.write(bytes).err());
        match self.failure {
            Some(_) => Err(io::ErrorKind::Other.into()),
            None => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Outlet {
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => {
                io::stdout().write_all(bytes)?;
                io::stdout().flush()
            }
            Self::Stream(stream) => (&*stream).write_all(bytes),
            Self::File(locked) => (&locked.file).write_all(bytes),
            Self::Caught(catch) => catch(bytes).map_err(io::Error::other),
            Self::Nowhere => Ok(()),
        }
    }
}

impl EarlierResult {
    /// Comes before the file changes, so that a kill never leaves a record beside other rows.
    pub fn remove_its_record(&self) {
        if let Some(record) = &self.run_record {
            // If it has to stay, its sums show that it no longer speaks of this file.
            let _ = fs::remove_file(record);
        }
    }
}

/// Some file systems cannot sync at all, and that is no failed write.
pub fn sync(file: &File) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    match file.sync_data() {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        result => result,
    }
}

/// Standard output, if the shell has sent it to a regular file.
pub fn stdout_as_a_file() -> Option<same_file::Handle> {
    let stdout = same_file::Handle::stdout().ok();
    stdout.filter(|stdout| is_regular(stdout.as_file()))
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|it| it.is_file())
}
