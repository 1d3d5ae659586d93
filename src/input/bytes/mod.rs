//! From an input's bytes to text in which every line ends in `\n`.

mod encoding;
mod line_ends;
mod text;
pub mod unpack;

use std::io::Read;

pub use self::{
    encoding::{Guess, decoded},
    text::Text,
};

pub type Bytes = Box<dyn Read + Send>;

/// How much is read at once.
const BLOCK: usize = 64 << 10;
