//! Undoes compression and UTF-16, judging by the first bytes and never by the file's name.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub type Bytes = Box<dyn Read + Send>;

/// Files that people may try, with what to do about each.
const UNREADABLE: [(&[u8], &str); 10] = [
    (
        b"PK\x03\x04",
        "a zip archive or a workbook; unpack it, or save it as CSV",
    ),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"),
    (
        b"\x93NUM",
        "a binary numpy array; save it with numpy.savetxt",
    ),
    (b"PAR1", "a Parquet file; save it as CSV"),
    (b"\x80\x04\x95", "a Python pickle; save it as JSON"),
    (b"\x80\x05\x95", "a Python pickle; save it as JSON"),
    (b"\xfd7zX", "compressed with xz; pipe it through xzcat"),
    (b"BZh9", "compressed with bzip2; pipe it through bzcat"),
    (b"\xff\xfe\0\0", "UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32; save it as UTF-8"),
];

pub fn decode(mut bytes: Bytes) -> io::Result<Bytes> {
    const MOST_WRAPPINGS: usize = 4;
    for _ in 0..MOST_WRAPPINGS {
        let mut start = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut start)?;
        if let Some((_, what)) = UNREADABLE
            .iter()
            .find(|(magic, _)| start.starts_with(magic))
        {
            return Err(io::Error::other(format!("it is {what}")));
        }
        let skipped = if start.starts_with(b"\xef\xbb\xbf") {
            3
        } else {
            0
        };
        let whole: Bytes = Box::new(Cursor::new(start[skipped..].to_vec()).chain(bytes));
        let utf16 = |encoding, whole| -> io::Result<Bytes> {
            Ok(Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .strip_bom(true)
                    .build(whole),
            ))
        };
        bytes = match start[..] {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(whole)),
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                Box::new(zstd::Decoder::new(whole)?)
            }
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0] => return utf16(UTF_16LE, whole),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255] => return utf16(UTF_16BE, whole),
            _ => return Ok(whole),
        };
    }
    Err(io::Error::other("it is compressed too many times over"))
}
