//! Turns the line ends of every system into `\n`.

use super::BLOCK;

/// Gives the same text wherever the blocks happen to end.
#[derive(Default)]
pub struct LineEnds {
    /// Carriage returns just seen. The first has been written as a line end.
    returns: usize,
}

impl LineEnds {
    /// Any run of returns before a line feed is one line end: Python on Windows can write two.
    pub fn push(&mut self, mut block: &[u8], out: &mut Vec<u8>) {
        while let Some((&first, rest)) = block.split_first() {
            if first == b'\r' {
                out.extend((self.returns == 0).then_some(b'\n'));
                self.returns += 1;
                block = rest;
            } else if first == b'\n' && self.returns > 0 {
                self.returns = 0;
                block = rest;
            } else {
                let empty_lines = std::mem::take(&mut self.returns).saturating_sub(1);
                out.resize(out.len() + empty_lines.min(BLOCK), b'\n');
                let plain;
                (plain, block) =
                    block.split_at(memchr::memchr(b'\r', block).unwrap_or(block.len()));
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
        let bytes = b"dos\r\npython\r\r\nold\r\rmac\rend";
        for size in 1..=bytes.len() {
            let (mut ends, mut out) = (LineEnds::default(), Vec::new());
            bytes
                .chunks(size)
                .for_each(|block| ends.push(block, &mut out));
            assert_eq!(out, b"dos\npython\nold\n\nmac\nend");
        }
    }
}
