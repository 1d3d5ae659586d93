//! Boards as a numpy array of shape (count, rows, columns).

use crate::board::{Board, Shape};

/// The tiles are bytes wherever they fit.
fn are_bytes(shape: Shape) -> bool {
    shape.cells() <= 256
}

pub fn header(count: u64, shape: Shape) -> Vec<u8> {
    /// The data starts at a multiple of this, and the longest header fits into it.
    const LENGTH: usize = 128;
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let number = if are_bytes(shape) { "|u1" } else { "<u2" };
    let (rows, cols) = (shape.rows(), shape.cols());
    let dict = format!(
        "{{'descr': '{number}', 'fortran_order': False, 'shape': ({count}, {rows}, {cols}), }}"
    );
    let rest = LENGTH - MAGIC.len() - 2;
    let padded = format!("{dict:width$}\n", width = rest - 1);
    [MAGIC, &(rest as u16).to_le_bytes(), padded.as_bytes()].concat()
}

pub fn push(board: &Board, out: &mut Vec<u8>) {
    let size = if are_bytes(board.shape()) { 1 } else { 2 };
    for tile in board.tiles() {
        out.extend_from_slice(&tile.to_le_bytes()[..size]);
    }
}
