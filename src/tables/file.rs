//! The file format of a cached table: a header of 4 words, then the table's words.
//!
//! A file is mapped as it is, so its words are in the machine's byte order.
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

use crate::system::SharedWords;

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

type Header = [u64; 4];

fn damaged(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

fn checksum(name: &str, table: &[u64]) -> u64 {
    let mut sum = Xxh3::new();
    sum.update(name.as_bytes());
    sum.update(bytemuck::cast_slice(table));
    sum.digest()
}

/// Maps a table, and checks all of it. `length` is the number of words that it must have.
pub(super) fn read(
    path: &Path,
    name: &str,
    version: Version,
    length: Option<usize>,
) -> io::Result<SharedWords> {
    let mut file = File::open(path)?;
    let mut header = Header::default();
    file.read_exact(bytemuck::cast_slice_mut(&mut header))
        .map_err(|_| damaged("it is cut short"))?;
    let [magic, stored_version, words, sum] = header;
    if (magic, stored_version) != (MAGIC, version as u64) {
        return Err(damaged("its header is damaged"));
    }
    let bytes = (header.len() as u128 + u128::from(words)) * size_of::<u64>() as u128;
    if bytes != file.metadata()?.len().into() || length.is_some_and(|it| it as u64 != words) {
        return Err(damaged("its length is wrong"));
    }
    let table = SharedWords::of_file(&file, header.len())?;
    match checksum(name, &table) == sum {
        true => Ok(table),
        false => Err(damaged("its checksum is wrong")),
    }
}

pub(super) fn write(out: &mut impl Write, name: &str, table: &[u64]) -> io::Result<()> {
    let (version, words) = (Version::CURRENT as u64, table.len() as u64);
    let header: Header = [MAGIC, version, words, checksum(name, table)];
    out.write_all(bytemuck::cast_slice(&header))?;
    out.write_all(bytemuck::cast_slice(table))
}
