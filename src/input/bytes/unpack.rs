//! Undoes compression, judging by the first bytes and never by the file's name.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::{BLOCK, Bytes};

const MOST_WRAPPINGS: usize = 4;

/// The bytes that tell one format from another. A pipe is waited for only until it has given
/// half of them, since a board can be as short as that.
const MAGIC_LENGTH: usize = 8;

pub const ZIP_ARCHIVE: &str = "a zip archive; unpack it, and give the folder";

/// What a file that people may try is and what to do about it, if its `start` shows that it
/// cannot be read.
fn unreadable(start: &[u8]) -> Option<&'static str> {
    let has = |at: usize, mark: &[u8]| start.get(at..).is_some_and(|it| it.starts_with(mark));
    // A zip archive starts with its first member, whose name has its length at byte 26.
    let first_member = || {
        let length = u16::from_le_bytes(*start.get(26..)?.first_chunk()?);
        let name = start.get(30..30 + usize::from(length));
        name.filter(|_| has(0, b"PK\x03\x04"))
    };
    Some(match first_member() {
        Some(name) if name.ends_with(b".npy") => {
            "numpy's .npz archive; unzip it and give the .npy file of the boards"
        }
        Some(b"mimetype") => "an OpenDocument file; save it as .xlsx or CSV",
        Some(_) if !cfg!(feature = "xlsx") => ZIP_ARCHIVE,
        _ if has(0, b"BZh") && has(4, b"1AY&SY") => "compressed with bzip2; pipe it through bzcat",
        _ if has(257, b"ustar\0") || has(257, b"ustar  \0") => {
            "a tar archive; unpack it, and give the folder"
        }
        _ if has(0, b"\xd0\xcf\x11\xe0") => {
            "an old or an encrypted Excel workbook; save it as .xlsx or CSV"
        }
        _ if has(0, b"\x80\x04\x95") || has(0, b"\x80\x05\x95") => {
            "a Python pickle; save it as JSON"
        }
        _ if has(0, b"\xfd7zX") => "compressed with xz; pipe it through xzcat",
        _ if has(0, b"\x04\x22\x4d\x18") => "compressed with lz4; pipe it through lz4cat",
        _ if has(0, b"7z\xbc\xaf") => "a 7-Zip archive; unpack it, and give the folder",
        _ if has(0, b"\x89HDF") => "an HDF5 file; save it as Parquet or .npy",
        _ if has(0, b"SQLite format 3\0") => "an SQLite database; export its table as CSV",
        _ if has(0, b"FEA1\0") => {
            "a Feather file of version 1; save it as version 2, or as Parquet"
        }
        _ if has(0, b"\xff\xfe\0\0") || has(0, b"\0\0\xfe\xff") => "UTF-32; save it as UTF-8",
        _ => return None,
    })
}

pub struct Unpacked {
    pub bytes: Bytes,
    /// The first of them.
    pub magic: Vec<u8>,
    pub was_compressed: bool,
}

pub fn unpack(mut bytes: Bytes) -> io::Result<Unpacked> {
    for wrappings in 0..MOST_WRAPPINGS {
        let start = first_block(&mut bytes)?;
        let magic = start[..start.len().min(MAGIC_LENGTH)].to_vec();
        if let Some(what) = unreadable(&start) {
            return Err(io::Error::other(format!("it is {what}")));
        }
        let whole: Bytes = Box::new(Cursor::new(start).chain(bytes));
        bytes = match magic[..] {
            [0x1f, 0x8b, ..] => Box::new(Gzip(Some(GzDecoder::new(BufReader::new(whole))))),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(zstd::Decoder::new(whole)?)
            }
            _ => {
                return Ok(Unpacked {
                    bytes: whole,
                    magic,
                    was_compressed: wrappings > 0,
                });
            }
        };
    }
    Err(io::Error::other("it is compressed too many times over"))
}

/// What there is to read at once, but at least a magic number.
fn first_block(bytes: &mut Bytes) -> io::Result<Vec<u8>> {
    let mut block = vec![0; BLOCK];
    let count = super::text::read_some(bytes, &mut block)?.len();
    block.truncate(count);
    if count > 0 {
        let missing = (MAGIC_LENGTH / 2).saturating_sub(count);
        bytes.take(missing as u64).read_to_end(&mut block)?;
    }
    Ok(block)
}

/// The members of a gzip file. Tapes and block devices pad the last with zeros, which GNU gzip
/// passes over and flate2 does not.
struct Gzip(Option<GzDecoder<BufReader<Bytes>>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_another = skip_zeros(member.get_mut())?;
            let finished = self.0.take().filter(|_| has_another);
            self.0 = finished.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Returns whether anything follows them.
fn skip_zeros(bytes: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let block = bytes.fill_buf()?;
        match block.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!block.is_empty()),
            zeros => bytes.consume(zeros),
        }
    }
}
