//! `--pairs`: two records become one, in which the second is the goal of the first.

use super::cursor::Record;

/// What stands between the two. No text holds this byte.
const JOINT: u8 = 0xff;

#[derive(Default)]
pub struct Pairing {
    /// A record whose goal has yet to arrive: its text and its line.
    waiting: Option<(Vec<u8>, u64)>,
}

impl Pairing {
    /// The pairs that these records complete. At the input's end, one left over goes out alone.
    pub fn pair(&mut self, text: &[u8], records: &[Record], ended: bool) -> (Vec<u8>, Vec<Record>) {
        let (mut joined, mut pairs) = (Vec::new(), Vec::new());
        let mut add = |parts: &[&[u8]], line| {
            let start = joined.len();
            joined.extend(parts.join(&JOINT));
            pairs.push(Record::new(line, start..joined.len()));
        };
        for record in records {
            match self.waiting.take() {
                Some((start, line)) => add(&[&start, record.of(text)], line),
                None => self.waiting = Some((record.of(text).to_vec(), record.line)),
            }
        }
        if let Some((start, line)) = self.waiting.take_if(|_| ended) {
            add(&[&start], line);
        }
        (joined, pairs)
    }
}

/// The record of the start, and that of the goal if there was one.
pub fn halves(pair: &[u8]) -> (&[u8], Option<&[u8]>) {
    match memchr::memchr(JOINT, pair) {
        Some(joint) => (&pair[..joint], Some(&pair[joint + 1..])),
        None => (pair, None),
    }
}
