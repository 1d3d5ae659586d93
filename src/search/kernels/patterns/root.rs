//! Makes the record that a search starts from.

use super::{
    kernel::{Kernel, field_of},
    nodes::{Chunk, TRACKS, header_mut},
    tracks::Packing,
};
use crate::{
    board::{Tile, cell_of},
    tables::PatternState,
};

/// The record of a search's start, from the heuristic's memo: a state for each group, and then a
/// sum for each view. No sum may be above the bound.
pub(super) fn root(kernel: &Kernel, tiles: &[Tile], memo: &[u64], bound: u32) -> Vec<Chunk> {
    let Kernel {
        common,
        pdb,
        layout,
        ..
    } = kernel;
    let packing = Packing::ALL[common.packing];
    let (states, sums) = memo.split_at(pdb.groups.len());
    let mut record = vec![Chunk::default(); layout.chunks];
    let header = header_mut(&mut record);
    header.state = common.start_states[cell_of(tiles, pdb.home)];
    header.place = bound;
    for (view, &sum) in (0..).zip(sums) {
        header.slacks |= ((bound - sum as u32) / 2) << (8 * view);
    }
    for (group, &state) in states.iter().enumerate() {
        header.bits |= u32::from(PatternState(state).value() >> 1 & 1) << group;
    }
    let words: &mut [u32] = bytemuck::cast_slice_mut(&mut record);
    let tracks = &mut words[TRACKS..][..pdb.groups.len() * packing.words()];
    tracks.fill(u32::MAX);
    for view in &pdb.views {
        for (cell, &tile) in tiles.iter().enumerate().filter(|it| *it.1 != pdb.home) {
            let index = usize::from(view.group_of[usize::from(tile)]);
            let group = &pdb.groups[index];
            let (word, shift) = packing.place(field_of(group, tile.into()));
            let flipped = packing.vacant() ^ u32::from(group.rename[cell]);
            tracks[index * packing.words() + word] ^= flipped << shift;
        }
    }
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut record);
    for (byte, &tile) in bytes[layout.board..].iter_mut().zip(tiles) {
        *byte = tile as u8;
    }
    record
}
