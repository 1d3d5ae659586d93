//! The sole right to write a file.
//!
//! That is the system's lock on the file itself, whatever name it goes by. Windows and SMB refuse
//! a locked file to every other handle, so its owner reads and writes through this one alone.
//!
//! Some Lustre and NFS mounts have no locks. There the owner keeps a [`Marker`] beside the file.

use std::{
    fs::{self, File, TryLockError},
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

const BEAT: Duration = Duration::from_millis(250);
/// A marker that has not changed for this long was left by a process that died.
const SILENCE: Duration = Duration::from_secs(3);

pub struct LockedFile {
    pub file: File,
    marker: Option<Marker>,
}

/// `.NAME.lock`, with its owner's token and a count that goes up while the owner lives. So it
/// needs neither process ids nor clocks to agree between machines.
struct Marker {
    path: PathBuf,
    token: String,
    /// Dropping it ends the thread that counts.
    _alive: Sender<()>,
}

impl LockedFile {
    /// `None` if another process has it. `file` must be open for writing, or NFS will not lock it.
    pub fn new(file: File, path: &Path) -> Option<Self> {
        let marker = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return None,
            Err(TryLockError::Error(_)) => match Marker::place(path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return None,
                // A folder that takes no new file must not make the run impossible.
                marker => marker.ok(),
            },
        };
        Some(Self { file, marker })
    }

    /// For a file whose name no other process knows.
    pub fn unshared(file: File) -> Self {
        Self { file, marker: None }
    }

    /// Fails if this process stood still for so long that another took its marker for a dead one.
    pub fn check_is_held(&self) -> io::Result<()> {
        match &self.marker {
            Some(marker) if !marker.is_ours() => Err(io::Error::other("another run has taken it")),
            _ => Ok(()),
        }
    }
}

impl Marker {
    fn place(beside: &Path) -> io::Result<Self> {
        let name = beside.file_name().unwrap_or_default().display();
        let path = beside.with_file_name(format!(".{name}.lock"));
        if is_abandoned(&path) {
            fs::remove_file(&path)?;
        }
        let token = format!("{:016x}", RandomState::new().hash_one(()));
        File::create_new(&path)?.write_all(token.as_bytes())?;
        let (alive, ended) = mpsc::channel();
        let marker = Self {
            path: path.clone(),
            token: token.clone(),
            _alive: alive,
        };
        let count = move || {
            let is_alive = |_: &u64| ended.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout);
            for beat in (0..).take_while(is_alive) {
                // Opened anew each time, because NFS shows a write to others only once it is closed.
                if let Ok(mut file) = File::options().write(true).open(&path)
                    && starts_with(&path, &token)
                {
                    let _ = file.write_all(format!("{token} {beat}").as_bytes());
                }
            }
        };
        thread::Builder::new().spawn(count)?;
        Ok(marker)
    }

    fn is_ours(&self) -> bool {
        starts_with(&self.path, &self.token)
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if self.is_ours() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn starts_with(marker: &Path, token: &str) -> bool {
    fs::read_to_string(marker).is_ok_and(|text| text.starts_with(token))
}

fn is_abandoned(marker: &Path) -> bool {
    let Ok(first) = fs::read(marker) else {
        return false;
    };
    let since = Instant::now();
    while since.elapsed() < SILENCE {
        thread::sleep(BEAT / 5);
        if !fs::read(marker).is_ok_and(|now| now == first) {
            return false;
        }
    }
    true
}
