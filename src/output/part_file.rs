//! The one way in which a file is written, so that it is always complete or untouched.
//!
//! The content goes to `FILE.part`, which is synced and then renamed to `FILE`. The lock on
//! `FILE.part` is the sole right to write either.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};
use same_file::Handle;

use super::paths::{folder_of, followed, hidden_beside, part_of};
use crate::system::{LockedFile, close};

pub struct PartFile {
    /// The file that this will become, behind any symbolic links.
    path: PathBuf,
    part: PathBuf,
    /// `None` once the part is no longer ours.
    locked: Option<LockedFile>,
    /// Whether the part stays if it is never published.
    is_kept: bool,
    /// The file that takes the part's place, once the rows are being packed.
    packed: Option<PathBuf>,
    /// A file that describes the old content, and so goes when that does.
    pub outdated: Option<PathBuf>,
}

impl PartFile {
    /// Takes the lock, and changes nothing that an earlier run left.
    pub fn lock(path: &Path) -> Result<Self> {
        let (path, part) = (followed(path), part_of(path));
        // A rename would replace even a read-only file.
        if path.exists() {
            writing(&path, File::options().write(true).open(&path))?;
        }
        ensure!(
            fs::symlink_metadata(&part).map_or(true, |it| it.is_file()),
            "cannot write {}: it is not a regular file",
            part.display()
        );
        let file = writing(&part, create_like(&part, &path))?;
        // Between opening and locking, its owner may have renamed it to be the finished result.
        let is_still_the_part = |locked: &LockedFile| {
            let opened = locked.file.try_clone().and_then(Handle::from_file);
            opened.ok() == Handle::from_path(&part).ok()
        };
        let locked = LockedFile::new(file, &path).filter(is_still_the_part);
        let locked = locked.ok_or_else(|| anyhow!("another run is writing {}", path.display()))?;
        // A run that was killed while it packed its rows leaves this.
        let _ = fs::remove_file(hidden_beside(&path, "packed"));
        Ok(Self {
            is_kept: writing(&part, locked.file.metadata())?.len() > 0,
            path,
            part,
            locked: Some(locked),
            packed: None,
            outdated: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn part(&self) -> &Path {
        &self.part
    }

    fn locked(&self) -> &LockedFile {
        self.locked.as_ref().expect("it is not used once published")
    }

    /// Windows and SMB refuse a locked file to every other handle, so read it through this one.
    pub fn file(&self) -> &File {
        &self.locked().file
    }

    pub fn length(&self) -> Result<u64> {
        Ok(writing(&self.part, self.file().metadata())?.len())
    }

    /// Keeps the first `bytes`, and goes on writing after them. The part then stays after a stop or
    /// a failure only if it `is_kept`.
    pub fn truncate(&mut self, bytes: u64, is_kept: bool) -> Result<()> {
        // ext4 takes any truncation as a reason to write the whole file out when it is closed.
        if self.length()? != bytes {
            writing(&self.part, self.file().set_len(bytes))?;
        }
        writing(&self.part, self.file().seek(SeekFrom::Start(bytes)))?;
        self.is_kept = is_kept;
        Ok(())
    }

    /// Fails if the lock has been lost, which can happen on a disk with no locks of its own.
    pub fn check_is_ours(&self) -> io::Result<()> {
        writing(&self.part, self.locked().check_is_held())
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.check_is_ours()?;
        writing(&self.part, self.file().write_all(bytes))
    }

    /// Makes the part ready to be published as it is.
    pub fn sync(&self) -> Result<()> {
        Ok(writing(&self.part, sync_and_check(self.file()))?)
    }

    /// Makes what `pack` writes ready to be published in the part's place.
    pub fn pack(
        &mut self,
        pack: impl FnOnce(&File, &mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let packed = self.packed.insert(hidden_beside(&self.path, "packed"));
        let file = writing(&self.path, create_like(packed, &self.part))?;
        let mut out = BufWriter::with_capacity(64 << 10, Named(&file, &self.path));
        pack(self.file(), &mut out)?;
        out.flush()?;
        Ok(writing(&self.path, sync_and_check(&file))?)
    }

    /// Replaces the file by what [`Self::sync`] or [`Self::pack`] has made ready.
    pub fn publish(mut self) -> Result<()> {
        self.replace_by(&self.packed.as_ref().unwrap_or(&self.part).clone())?;
        match self.packed.take() {
            Some(_) => self.is_kept = false,
            None => self.locked = None,
        }
        Ok(())
    }

    fn replace_by(&mut self, new: &Path) -> Result<()> {
        self.check_is_ours()?;
        if let Some(outdated) = &self.outdated {
            // If it has to stay, its sums show that it no longer describes the file.
            let _ = fs::remove_file(outdated);
        }
        // The lock is best held to the end, but SMB may refuse to rename a file that is open.
        let mut renamed = fs::rename(new, &self.path);
        if renamed.is_err() && new == self.part {
            self.locked = None;
            renamed = fs::rename(new, &self.path);
        }
        writing(&self.path, renamed)?;
        // This makes the rename outlast a power cut. Not every system can open a folder.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for PartFile {
    fn drop(&mut self) {
        let _ = self.packed.as_ref().map(fs::remove_file);
        let is_ours = |locked: &LockedFile| locked.check_is_held().is_ok();
        if !self.is_kept && self.locked.as_ref().is_some_and(is_ours) {
            let _ = fs::remove_file(&self.part);
        }
    }
}

/// Opens or creates a file that nobody may read who may not read the `model`, if that exists.
pub fn create_like(path: &Path, model: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    if let Ok(model) = fs::metadata(model) {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
        let file = options.mode(0o600).open(path)?;
        // Only root can give a file away, and only a member of a group can give a file to it.
        let _ = fchown(&file, Some(model.uid()), None);
        let has_its_group = fchown(&file, None, Some(model.gid())).is_ok();
        let mode = model.mode() & if has_its_group { 0o777 } else { 0o707 };
        // Some disks have no permissions to set.
        let _ = file.set_permissions(fs::Permissions::from_mode(mode));
        return Ok(file);
    }
    #[cfg(not(unix))]
    let _ = model;
    options.open(path)
}

/// Waits until the file's bytes would outlast a power cut. Some file systems cannot sync at all,
/// and that is no failed write.
pub fn sync(file: &File) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    match file.sync_data() {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        result => result,
    }
}

/// NFS may report a failed write only when a handle is closed. Closing a second one keeps the lock.
fn sync_and_check(file: &File) -> io::Result<()> {
    sync(file)?;
    close(file.try_clone()?)
}

/// Puts the name of the file into an error, and keeps its kind.
pub fn writing<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| {
        let message = format!("cannot write {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    })
}

/// A file whose errors have this name in them.
struct Named<'a>(&'a File, &'a Path);

impl Write for Named<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        writing(self.1, self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
