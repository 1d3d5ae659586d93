//! From an input's bytes to text in which every line ends in `\n`.

pub mod encoding;
mod line_ends;
pub mod text;
pub mod unpack;

use std::io::Read;

pub type Bytes = Box<dyn Read + Send>;

/// How much is read at once.
const BLOCK: usize = 64 << 10;
