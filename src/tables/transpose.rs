//! Turns a pattern table from the layout that it is built in to the one that it is searched in.
//!
//! The builder works on all orders of a block at once, so it keeps them side by side, as files of
//! format 1 do. A search does better with the blocks of one order side by side: a sideways slide
//! keeps the order, and so mostly stays in the cache line that its parent has just read.
//!
//! ```text
//! as built      order 0 1 2 3        as searched    block b a c
//! block a             1 0 0 1        order 0              0 1 1
//! block b             0 1 1 0        order 1              1 0 0
//! block c             1 1 0 0        order 2              0 1 0    the built order 3
//!                                    order 3              1 0 1    the built order 1
//! ```
//!
//! Both are numbered anew on the way: see [`Numbering`] and [`order`](super::order).

use std::io;

use super::{
    Pattern,
    blocks::{Blocks, Numbering},
};
use crate::{
    cancel::CancelToken,
    rank::factorial,
    system::{Words, cpu},
};

/// The orders that are moved together. They fill a cache line of each built block.
const STRIP: usize = 512;

/// A table's bits as they are searched. `blocks` are numbered [`Numbering::ByRows`].
pub(super) fn bits(
    pattern: Pattern,
    blocks: &Blocks,
    built: &[u64],
    cancel: &CancelToken,
) -> io::Result<Words> {
    let sources = built_numbers(pattern, blocks);
    let mut searched = Words::zeroed(pattern.words(blocks.count()))?;
    let mut strip = Vec::with_capacity(STRIP);
    let mut first_word = 0;
    let mut flush = |strip: &mut Vec<u32>| {
        if !cancel.is_cancelled() {
            let block_words = pattern.words_per_block();
            cpu::accelerated(
                #[inline(always)]
                || {
                    move_strip(
                        &built[first_word..],
                        block_words,
                        &sources,
                        strip,
                        &mut searched,
                    )
                },
            );
        }
        first_word += STRIP / 64;
        strip.clear();
    };
    each_order(pattern.len(), &mut |order| {
        strip.push(order);
        if strip.len() == STRIP {
            flush(&mut strip);
        }
    });
    // The last strip is short, since a factorial of these sizes is no multiple of a strip.
    flush(&mut strip);
    cancel.check().map(|()| searched)
}

/// The same for an array with a byte in place of each bit.
pub(super) fn bytes(pattern: Pattern, blocks: &Blocks, built: &[u8]) -> Vec<u8> {
    let sources = built_numbers(pattern, blocks);
    let block_len = 64 * pattern.words_per_block();
    let mut searched = vec![0; sources.len() * factorial(pattern.len()) as usize];
    let mut built_order = 0;
    each_order(pattern.len(), &mut |order| {
        let row = &mut searched[order as usize * sources.len()..];
        for (value, &block) in row.iter_mut().zip(&sources) {
            *value = built[block as usize * block_len + built_order];
        }
        built_order += 1;
    });
    searched
}

/// For each of `blocks`, its number in the builder.
fn built_numbers(pattern: Pattern, blocks: &Blocks) -> Vec<u32> {
    let built = Blocks::new(pattern.shape, pattern.len(), Numbering::ByParity);
    let mut numbers = vec![0; blocks.count()];
    for (number, (cells, region)) in (0..).zip(built.all()) {
        numbers[blocks.block(cells, region.trailing_zeros() as usize)] = number;
    }
    numbers
}

/// Calls `visit` with the searched number of each order, by rising built number.
fn each_order(tiles: usize, visit: &mut impl FnMut(u32)) {
    /// A built order's digit for a place counts the larger tiles before it, and the last place's is
    /// worth most. `unplaced` lists the tiles for the first `places` places, a nibble each, rising.
    fn fill(places: usize, unplaced: u64, order: u32, visit: &mut impl FnMut(u32)) {
        if places == 0 {
            return visit(order);
        }
        for smaller_before in (0..places).rev() {
            let below = (1 << (4 * smaller_before)) - 1;
            let tile = (unplaced >> (4 * smaller_before) & 15) as usize;
            let rest = unplaced & below | unplaced >> 4 & !below;
            let digit = (tile - smaller_before) as u32;
            fill(
                places - 1,
                rest,
                order + digit * factorial(tile) as u32,
                visit,
            );
        }
    }
    fill(tiles, 0xa98_7654_3210, 0, visit);
}

/// `built` starts at the strip's first word in the first block.
#[inline(always)]
fn move_strip(
    built: &[u64],
    block_words: usize,
    sources: &[u32],
    orders: &[u32],
    searched: &mut [u64],
) {
    for (group, blocks) in sources.chunks(64).enumerate() {
        for &next in sources.iter().skip(64 * (group + 1)).take(64) {
            cpu::prefetch(built, next as usize * block_words);
            cpu::prefetch(built, next as usize * block_words + STRIP / 64 - 1);
        }
        for (word, orders) in orders.chunks(64).enumerate() {
            let mut square = [0; 64];
            for (row, &block) in square.iter_mut().zip(blocks) {
                *row = built[block as usize * block_words + word];
            }
            transpose(&mut square);
            for (&row, &order) in square.iter().zip(orders) {
                let address = order as usize * sources.len() + 64 * group;
                let spread = u128::from(row) << (address % 64);
                searched[address / 64] |= spread as u64;
                searched[address / 64 + 1] |= (spread >> 64) as u64;
            }
        }
    }
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller corners.
#[inline(always)]
fn transpose(square: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(square: &mut [u64; 64]) {
        // The low `SIDE` bits of every `2 * SIDE`.
        let left = u64::MAX / ((1 << SIDE) + 1);
        for rows in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & left;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}
