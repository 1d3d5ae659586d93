//! A growing buffer of valid UTF-8 in which every line ends in `\n`.

use std::{
    io::{self, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use super::decode::Bytes;

const BLOCK: usize = 64 << 10;

pub struct Text {
    pub bytes: Vec<u8>,
    pub ended: bool,
    feed: Supply,
    cleaner: Cleaner,
}

enum Supply {
    File(Bytes, Vec<u8>),
    /// A stream is read by a thread of its own, so that a pause in it can be noticed.
    Stream(Receiver<io::Result<Vec<u8>>>),
}

impl Text {
    pub fn new(mut source: Bytes, is_stream: bool) -> Self {
        let feed = if is_stream {
            let (sender, blocks) = mpsc::sync_channel(4);
            thread::spawn(move || {
                let mut block = vec![0; BLOCK];
                loop {
                    let read = read_some(&mut source, &mut block).map(<[u8]>::to_vec);
                    let goes_on = read.as_ref().is_ok_and(|bytes| !bytes.is_empty());
                    if sender.send(read).is_err() || !goes_on {
                        break;
                    }
                }
            });
            Supply::Stream(blocks)
        } else {
            Supply::File(source, vec![0; BLOCK])
        };
        Self {
            bytes: Vec::new(),
            ended: false,
            feed,
            cleaner: Cleaner::default(),
        }
    }

    /// Waits for more text, or for the end.
    pub fn fill(&mut self) -> io::Result<()> {
        self.fill_within(Duration::MAX).map(|_| ())
    }

    /// Reads until there are `wanted` bytes or the input ends. Returns false if it pauses first.
    pub fn fill_to(&mut self, wanted: usize, patience: Duration) -> io::Result<bool> {
        while self.bytes.len() < wanted && !self.ended {
            if !self.fill_within(patience)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fill_within(&mut self, patience: Duration) -> io::Result<bool> {
        let received;
        let block = match &mut self.feed {
            Supply::File(source, block) => read_some(source, block)?,
            Supply::Stream(blocks) => {
                received = match blocks.recv_timeout(patience) {
                    Ok(block) => block?,
                    Err(RecvTimeoutError::Timeout) => return Ok(false),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(io::Error::other("the input broke off"));
                    }
                };
                &received
            }
        };
        self.ended = block.is_empty();
        self.cleaner.push(block, &mut self.bytes);
        Ok(true)
    }
}

fn read_some<'a>(source: &mut impl Read, block: &'a mut [u8]) -> io::Result<&'a [u8]> {
    loop {
        match source.read(block) {
            Ok(count) => return Ok(&block[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Err(io::Error::other("the compressed data is cut short"));
            }
            Err(error) => return Err(error),
        }
    }
}

/// Gives the same text wherever the blocks happen to end.
#[derive(Default)]
struct Cleaner {
    /// The start of a character that the next block completes.
    unfinished: Vec<u8>,
    /// Carriage returns just seen. The first has been written as a line end.
    returns: usize,
}

impl Cleaner {
    /// An empty block is the end of the input.
    fn push(&mut self, block: &[u8], out: &mut Vec<u8>) {
        if self.unfinished.is_empty() && block.is_ascii() {
            return self.push_lines(block, out);
        }
        let bytes = [&std::mem::take(&mut self.unfinished), block].concat();
        let mut pieces = bytes.utf8_chunks().peekable();
        while let Some(piece) = pieces.next() {
            self.push_lines(piece.valid().as_bytes(), out);
            if pieces.peek().is_none() && !block.is_empty() {
                self.unfinished = piece.invalid().to_vec();
            } else {
                let (text, _) =
                    encoding_rs::WINDOWS_1252.decode_without_bom_handling(piece.invalid());
                self.push_lines(text.as_bytes(), out);
            }
        }
    }

    /// Any run of returns before a line feed is one line end: Python on Windows can write two.
    fn push_lines(&mut self, mut text: &[u8], out: &mut Vec<u8>) {
        while let Some((&first, rest)) = text.split_first() {
            if first == b'\r' {
                out.extend((self.returns == 0).then_some(b'\n'));
                (self.returns, text) = (self.returns + 1, rest);
            } else if first == b'\n' && self.returns > 0 {
                (self.returns, text) = (0, rest);
            } else {
                out.resize(
                    out.len()
                        + std::mem::take(&mut self.returns)
                            .saturating_sub(1)
                            .min(BLOCK),
                    b'\n',
                );
                let plain;
                (plain, text) = text.split_at(memchr::memchr(b'\r', text).unwrap_or(text.len()));
                out.extend_from_slice(plain);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_does_not_depend_on_where_blocks_end() {
        let bytes = b"caf\xe9\r\n\xe5\x85\xab\r\r\nold\r\rmac\r\xe2\x82";
        for size in 1..=bytes.len() {
            let (mut cleaner, mut out) = (Cleaner::default(), Vec::new());
            bytes
                .chunks(size)
                .chain([&[][..]])
                .for_each(|block| cleaner.push(block, &mut out));
            assert_eq!(String::from_utf8(out).unwrap(), "café\n八\nold\n\nmac\nâ‚");
        }
    }
}
