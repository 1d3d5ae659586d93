//! Bytes become text here. `encoding_rs_io` decodes them, by their byte-order mark, or else by the
//! encoding that the user names or `chardetng` finds.

use std::{
    io::{self, Cursor, Read},
    sync::{Arc, OnceLock},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Bytes;

/// The encoding that was found, once there has been a need.
pub type Guess = Arc<OnceLock<&'static Encoding>>;

pub fn decoded(bytes: Bytes, named: Option<&'static Encoding>, guess: &Guess) -> Bytes {
    match named {
        Some(encoding) => decode(bytes, encoding),
        None => Box::new(Undecided {
            bytes,
            guess: Arc::clone(guess),
        }),
    }
}

fn decode(bytes: impl Read + Send + 'static, encoding: &'static Encoding) -> Bytes {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true);
    Box::new(decoder.build(bytes))
}

/// ASCII tells nothing of the encoding, so the guess waits for the first other byte, however late.
struct Undecided {
    bytes: Bytes,
    guess: Guess,
}

impl Read for Undecided {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// The bytes that the guess rests on, from the first that is not ASCII.
        const EVIDENCE: usize = 4 << 10;
        /// A few accents fit many encodings. This domain tips those to Windows-1252.
        const WESTERN: &[u8] = b"fr";
        let count = self.bytes.read(buffer)?;
        if self.guess.get().is_some() || buffer[..count].is_ascii() {
            return Ok(count);
        }
        let mut seen = buffer[..count].to_vec();
        let mut has_ended = false;
        if !seen[count - 1].is_ascii() {
            let more = self.bytes.read(buffer)?;
            seen.extend_from_slice(&buffer[..more]);
            has_ended = more == 0;
        }
        let evidence = (Encoding::ascii_valid_up_to(&seen) + EVIDENCE).min(seen.len());
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&seen[..evidence], has_ended && evidence == seen.len());
        let marked = Encoding::for_bom(&seen).map(|(encoding, _)| encoding);
        let found = marked.unwrap_or_else(|| detector.guess(Some(WESTERN), Utf8Detection::Allow));
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        let encoding = self.guess.get_or_init(|| found);
        self.bytes = decode(Cursor::new(seen).chain(rest), encoding);
        self.bytes.read(buffer)
    }
}
