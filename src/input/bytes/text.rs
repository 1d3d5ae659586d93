//! The text that has been read and not yet handed on.

use std::{
    io::{self, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use super::{BLOCK, Bytes, line_ends::LineEnds};

pub struct Text {
    buffer: Vec<u8>,
    /// Where the text starts in the buffer.
    start: usize,
    pub ended: bool,
    /// Whether some bytes were not valid in their encoding.
    pub has_replacements: bool,
    supply: Supply,
    line_ends: LineEnds,
}

enum Supply {
    File(Bytes, Vec<u8>),
    /// A stream is read by a thread of its own, so that a pause in it can be noticed.
    Stream(Receiver<io::Result<Vec<u8>>>),
}

impl Text {
    pub fn new(source: Bytes, is_stream: bool) -> io::Result<Self> {
        let supply = if is_stream {
            Supply::Stream(relay(source)?)
        } else {
            Supply::File(source, vec![0; BLOCK])
        };
        Ok(Self {
            buffer: Vec::new(),
            start: 0,
            ended: false,
            has_replacements: false,
            supply,
            line_ends: LineEnds::default(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Puts other text in the place of what has been read.
    pub fn replace(&mut self, text: Vec<u8>) {
        self.buffer = text;
        self.start = 0;
    }

    pub fn discard(&mut self, length: usize) {
        self.start += length;
    }

    /// Hands on the first bytes. Whichever is shorter is copied: those, or the rest.
    pub fn take(&mut self, length: usize) -> Vec<u8> {
        let (taken, rest) = self.bytes().split_at(length);
        if rest.len() > taken.len() {
            let taken = taken.to_vec();
            self.discard(length);
            return taken;
        }
        let rest = rest.to_vec();
        self.drop_discarded();
        std::mem::replace(&mut self.buffer, rest)
    }

    fn drop_discarded(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.start));
    }

    /// Waits for more text, or for the end.
    pub fn fill(&mut self) -> io::Result<()> {
        self.fill_within(Duration::MAX).map(|_| ())
    }

    /// Reads until there are `wanted` bytes or the input ends. Returns false if it pauses first.
    pub fn fill_to(&mut self, wanted: usize, patience: Duration) -> io::Result<bool> {
        while self.bytes().len() < wanted && !self.ended {
            if !self.fill_within(patience)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fill_within(&mut self, patience: Duration) -> io::Result<bool> {
        self.drop_discarded();
        let received;
        let block = match &mut self.supply {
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
        self.has_replacements |= memchr::memmem::find(block, "\u{fffd}".as_bytes()).is_some();
        self.line_ends.push(block, &mut self.buffer);
        Ok(true)
    }
}

fn relay(mut source: Bytes) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, blocks) = mpsc::sync_channel(4);
    thread::Builder::new().spawn(move || {
        let mut block = vec![0; BLOCK];
        loop {
            let read = read_some(&mut source, &mut block).map(<[u8]>::to_vec);
            let goes_on = read.as_ref().is_ok_and(|bytes| !bytes.is_empty());
            if sender.send(read).is_err() || !goes_on {
                break;
            }
        }
    })?;
    Ok(blocks)
}

pub(super) fn read_some<'a>(source: &mut impl Read, block: &'a mut [u8]) -> io::Result<&'a [u8]> {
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
