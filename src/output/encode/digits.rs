//! Numbers as text.

use crate::board::Tile;

/// Appends a number's digits and then a `separator`. Most numbers in a row are small.
#[inline(always)]
pub fn push_integer(out: &mut Vec<u8>, number: u64, separator: u8) {
    match u8::try_from(number) {
        Ok(small @ 0..10) => out.extend_from_slice(&[b'0' + small, separator]),
        Ok(small @ 10..100) => {
            out.extend_from_slice(&[b'0' + small / 10, b'0' + small % 10, separator])
        }
        _ => {
            out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            out.push(separator);
        }
    }
}

/// Appends each tile, followed by the `separator`.
pub fn push_tiles(out: &mut Vec<u8>, tiles: &[Tile], separator: u8) {
    for &tile in tiles {
        push_integer(out, tile.into(), separator);
    }
}
