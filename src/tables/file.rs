//! The file format of a cached table: a header of 4 little-endian words, then the table's words.
//!
//! The header holds the magic bytes, the format version, the number of words, and an XXH3 of
//! the table's name and words. The name is in the sum so that a renamed file cannot pass.
//!
//! A table of the two words 7 and 9 takes 48 bytes:
//!
//! ```text
//! "TILESOLV"   2    2   xxh3(name, 7, 9)   7   9
//! ```

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use xxhash_rust::xxh3::Xxh3;

use crate::system::Words;

/// The formats differ only in the layout of pattern tables: see [`transpose`](super::transpose).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    First = 1,
    Second = 2,
}

impl Version {
    pub const CURRENT: Self = Self::Second;
    pub const ALL: [Self; 2] = [Self::First, Self::Second];
}

const MAGIC: u64 = u64::from_le_bytes(*b"TILESOLV");
/// Small enough to be still in the cache when it is summed.
const CHUNK_WORDS: usize = 32 << 10;

/// A table file whose header has been checked.
pub(super) struct TableFile {
    file: File,
    words: usize,
    expected_sum: u64,
    sum: Xxh3,
}

fn damaged(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

fn sum_of_name(name: &str) -> Xxh3 {
    let mut sum = Xxh3::new();
    sum.update(name.as_bytes());
    sum
}

impl TableFile {
    pub fn open(path: &Path, name: &str, expected: Version) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut header = [0u64; 4];
        file.read_exact(bytemuck::cast_slice_mut(&mut header))
            .map_err(|_| damaged("it is cut short"))?;
        let [magic, version, words, expected_sum] = header.map(u64::from_le);
        if (magic, version) != (MAGIC, expected as u64) {
            return Err(damaged("its header is damaged"));
        }
        if words.checked_add(4).and_then(|words| words.checked_mul(8))
            != Some(file.metadata()?.len())
        {
            return Err(damaged("its length is wrong"));
        }
        Ok(Self {
            file,
            words: words as usize,
            expected_sum,
            sum: sum_of_name(name),
        })
    }

    pub fn load_exactly(self, words: usize) -> io::Result<Words> {
        if self.words != words {
            return Err(damaged("its length is wrong"));
        }
        self.load()
    }

    pub fn load(mut self) -> io::Result<Words> {
        let mut table = Words::zeroed(self.words)?;
        table
            .chunks_mut(CHUNK_WORDS)
            .try_for_each(|chunk| self.read(chunk))?;
        self.verdict().map(|()| table)
    }

    /// Checks the sum without holding the table.
    pub fn check(mut self) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK_WORDS];
        for start in (0..self.words).step_by(CHUNK_WORDS) {
            self.read(&mut chunk[..CHUNK_WORDS.min(self.words - start)])?;
        }
        self.verdict()
    }

    fn read(&mut self, chunk: &mut [u64]) -> io::Result<()> {
        self.file.read_exact(bytemuck::cast_slice_mut(chunk))?;
        self.sum.update(bytemuck::cast_slice(chunk));
        chunk
            .iter_mut()
            .for_each(|word| *word = u64::from_le(*word));
        Ok(())
    }

    fn verdict(&self) -> io::Result<()> {
        if self.sum.digest() == self.expected_sum {
            Ok(())
        } else {
            Err(damaged("its checksum is wrong"))
        }
    }
}

pub(super) fn write(out: &mut impl Write, name: &str, table: &[u64]) -> io::Result<()> {
    let bytes = |words: &[u64]| {
        words
            .iter()
            .map(|word| word.to_le_bytes())
            .collect::<Vec<_>>()
            .into_flattened()
    };
    let mut sum = sum_of_name(name);
    table
        .chunks(CHUNK_WORDS)
        .for_each(|chunk| sum.update(&bytes(chunk)));
    out.write_all(&bytes(&[
        MAGIC,
        Version::CURRENT as u64,
        table.len() as u64,
        sum.digest(),
    ]))?;
    table
        .chunks(CHUNK_WORDS)
        .try_for_each(|chunk| out.write_all(&bytes(chunk)))
}
