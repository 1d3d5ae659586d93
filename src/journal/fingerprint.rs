//! Tells whether an input is still the same.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::input::Source;

/// A larger file is summed in parts on every thread, since no board is solved until that is done.
const PART: u64 = 16 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    pub(super) name: String,
    /// The XXH3 of the bytes, or of the parts' sums. A stream has none, and is checked by sums of its records.
    pub(super) xxh3: Option<String>,
}

impl Fingerprint {
    pub fn of(source: &Source, threads: usize) -> Self {
        let sum = source.bytes().map(|bytes| match source {
            Source::File { path, .. } if bytes > PART => sum_in_parts(path, bytes, threads),
            _ => source.open().and_then(sum),
        });
        // The reader reports a file that cannot be read.
        Self {
            name: source.name(),
            xxh3: sum.map(|sum| sum.map(|sum| format!("{sum:016x}")).unwrap_or_default()),
        }
    }
}

fn sum(mut bytes: impl Read) -> io::Result<u64> {
    let mut sum = Xxh3::new();
    let mut block = vec![0; 64 << 10];
    loop {
        match bytes.read(&mut block)? {
            0 => return Ok(sum.digest()),
            count => sum.update(&block[..count]),
        }
    }
}

fn sum_in_parts(path: &Path, bytes: u64, threads: usize) -> io::Result<u64> {
    let part = |index: u64| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(index * PART))?;
        sum(file.take(PART)).map(u64::to_le_bytes)
    };
    let parts = bytes.div_ceil(PART);
    // rayon's global pool has a thread for every core, whatever the run may use.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(parts as usize));
    let pool = pool.build().map_err(io::Error::other)?;
    let sums: io::Result<Vec<_>> = pool.install(|| (0..parts).into_par_iter().map(part).collect());
    Ok(xxh3_64(sums?.as_flattened()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_is_the_sum_of_its_parts_sums() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut bytes = vec![b'1'; PART as usize];
        bytes.extend(b"the second part");
        std::fs::write(&file, &bytes).unwrap();
        let parts: Vec<u8> = bytes
            .chunks(16 << 20)
            .flat_map(|part| xxh3_64(part).to_le_bytes())
            .collect();
        let source = Source::File {
            path: file.path().into(),
            bytes: Some(bytes.len() as u64),
            modified: None,
        };
        assert_eq!(
            Fingerprint::of(&source, 2).xxh3,
            Some(format!("{:016x}", xxh3_64(&parts)))
        );
    }
}
