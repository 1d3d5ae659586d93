//! Every solvable board of a small shape.

use crate::{
    board::{Board, Tile},
    error::Error,
    search::lookup::MAX_CELLS,
};

/// The boards that can reach `goal`, in the order of their Cantor ranks.
pub(crate) fn all_solvable(goal: &Board) -> Result<impl Iterator<Item = Board> + use<>, Error> {
    let (shape, goal) = (goal.shape(), goal.clone());
    if shape.cells() > MAX_CELLS {
        return Err(Error::Options(format!(
            "{shape} has too many boards to list; the most is {MAX_CELLS} cells"
        )));
    }
    let permutations = std::iter::successors(
        Some((0..shape.cells() as Tile).collect()),
        |tiles: &Vec<Tile>| next(tiles),
    );
    let boards =
        permutations.map(move |tiles| Board::new(shape, tiles).expect("it is a permutation"));
    Ok(boards.filter(move |board| board.can_reach(&goal)))
}

/// The next permutation in dictionary order.
fn next(tiles: &[Tile]) -> Option<Vec<Tile>> {
    let pivot = tiles.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = tiles.to_vec();
    next.swap(pivot, tiles.iter().rposition(|&tile| tile > tiles[pivot])?);
    next[pivot + 1..].reverse();
    Some(next)
}
