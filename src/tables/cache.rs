//! The folder of table files, shared safely between processes.
//!
//! A table called `NAME` goes through three files:
//!
//! ```text
//! NAME.v2.lock       held by the one process that builds it; the others wait, then load it
//! NAME.v2.partial    being written, or left by a builder that was killed
//! NAME.v2.table      whole, since it appears only by renaming the partial file
//! ```
//!
//! A `NAME.v1.table` is only ever read, since an earlier release may share the folder.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use etcetera::BaseStrategy;

use super::{
    Pattern,
    file::{self, Version},
    partition::table_size,
};
use crate::{
    cancel::CancelToken,
    system::{LockedFile, SharedWords, close},
};

/// Tables below this size are built in about a millisecond, and never touch the disk.
pub(super) const WORTH_CACHING: u64 = 64 << 10;

pub(super) fn is_worth_caching(pattern: Pattern) -> bool {
    pattern.shape.cells() > 9 && table_size(pattern) >= WORTH_CACHING
}

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
}

/// A table in the cache.
pub(crate) struct Cached {
    pub name: String,
    /// In all the formats that it is there in.
    pub bytes: u64,
}

impl Cache {
    /// The given folder, else `TILESOLVE_CACHE_DIR`, else the platform's cache folder.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let from_environment = || {
            std::env::var_os("TILESOLVE_CACHE_DIR")
                .filter(|dir| !dir.is_empty())
                .map(PathBuf::from)
        };
        let platform = || {
            let base =
                etcetera::base_strategy::choose_native_strategy().map(|dirs| dirs.cache_dir());
            base.unwrap_or_else(|_| std::env::temp_dir())
                .join("tilesolve")
        };
        Self {
            folder: folder.or_else(from_environment).unwrap_or_else(platform),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The version is in the file's name too, so that releases can share a folder.
    fn versioned(&self, name: &str, version: Version, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{name}{}", suffix(version, extension)))
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        self.versioned(name, Version::CURRENT, extension)
    }

    pub(super) fn load(
        &self,
        name: &str,
        version: Version,
        words: Option<usize>,
    ) -> io::Result<SharedWords> {
        let path = self.versioned(name, version, "table");
        file::read(&path, name, version, words)
    }

    /// Takes the sole right to write a table, which lasts until the file is dropped or the process dies.
    pub(super) fn lock(
        &self,
        name: &str,
        cancel: &CancelToken,
        on_wait: impl FnOnce(),
    ) -> io::Result<LockedFile> {
        fs::create_dir_all(&self.folder)?;
        let path = self.path(name, "lock");
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        let mut on_wait = Some(on_wait);
        // A blocking lock could not be cancelled.
        loop {
            // Another user's lock file may open only for reading, which a local disk still locks.
            let file = (options.open(&path)).or_else(|error| File::open(&path).or(Err(error)))?;
            if let Some(locked) = LockedFile::new(file, &path) {
                return Ok(locked);
            }
            cancel.check()?;
            if let Some(on_wait) = on_wait.take() {
                on_wait();
            }
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Makes a table appear all at once. The caller holds its lock, so the scratch file's name can
    /// be fixed, and the next builder replaces whatever a killed one left.
    pub(super) fn save(&self, name: &str, table: &[u64]) -> io::Result<()> {
        let scratch = self.path(name, "partial");
        let _ = fs::remove_file(&scratch);
        let saved = File::create_new(&scratch).and_then(|mut out| {
            file::write(&mut out, name, table)?;
            out.sync_all()?;
            close(out)?;
            fs::rename(&scratch, self.path(name, "table"))
        });
        if saved.is_err() {
            let _ = fs::remove_file(&scratch);
        }
        saved
    }

    /// The tables, by name.
    pub fn list(&self) -> io::Result<Vec<Cached>> {
        self.files("table")
    }

    /// What killed builders left behind, by name.
    pub fn leftovers(&self) -> io::Result<Vec<Cached>> {
        self.files("partial")
    }

    fn files(&self, extension: &str) -> io::Result<Vec<Cached>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let suffixes = Version::ALL.map(|version| suffix(version, extension));
        let mut found = BTreeMap::new();
        for entry in entries {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().into_owned();
            if let Some(name) = suffixes.iter().find_map(|suffix| file.strip_suffix(suffix)) {
                *found.entry(name.to_owned()).or_default() += entry.metadata()?.len();
            }
        }
        Ok(found
            .into_iter()
            .map(|(name, bytes)| Cached { name, bytes })
            .collect())
    }

    /// Checks the file that a search would read: that of the newest format.
    pub fn check(&self, name: &str) -> io::Result<()> {
        match self.load(name, Version::CURRENT, None) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.load(name, Version::First, None).map(drop)
            }
            loaded => loaded.map(drop),
        }
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        let _lock = self.lock(name, &CancelToken::new(), || {})?;
        for version in Version::ALL {
            for extension in ["table", "partial", "lock"] {
                match fs::remove_file(self.versioned(name, version, extension)) {
                    Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

fn suffix(version: Version, extension: &str) -> String {
    format!(".v{}.{extension}", version as u64)
}
