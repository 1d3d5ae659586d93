//! The formats whose files are not lines. A run spools lines, which can be resumed and merged like
//! any others, and packs them once it is complete.

mod json;
pub mod npy;
#[cfg(feature = "parquet")]
mod parquet;

use std::{fs::File, io::Write};

use anyhow::Result;

use super::Format;

#[derive(Clone, Copy)]
pub struct Packing {
    /// Reads lines from the start of the file.
    pub pack: fn(&File, &mut (dyn Write + Send)) -> Result<()>,
    /// Gives the lines back.
    pub unpack: fn(File, &mut dyn Write) -> Result<()>,
    pub is_binary: bool,
}

impl Format {
    pub fn packing(self) -> Option<Packing> {
        match self {
            Self::Json => Some(json::PACKING),
            #[cfg(feature = "parquet")]
            Self::Parquet => Some(parquet::PACKING),
            #[cfg(not(feature = "parquet"))]
            Self::Parquet => Some(Packing {
                pack: |_, _| anyhow::bail!("this build has no Parquet"),
                unpack: |_, _| anyhow::bail!("this build has no Parquet"),
                is_binary: true,
            }),
            Self::Csv | Self::Tsv | Self::Jsonl | Self::Typed => None,
        }
    }
}
