//! A goal that leaves some cells open.

use std::fmt;

use super::{ANY, BoardReader, Shape, Tile};
use crate::error::Error;

/// A goal such as `1 2 3/? ? ?/? ? ?`, in which a `?` is any tile or the blank.
/// Equal tiles are interchangeable. [`Goal::parse`](super::Goal::parse) makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub(super) shape: Shape,
    /// With [`ANY`] for `?`.
    pub(super) cells: Vec<Tile>,
    pub(super) has_equal_tiles: bool,
}

impl Template {
    pub(super) fn parse(text: &str, shape: Option<Shape>) -> Result<Self, Error> {
        let (shape, cells) = BoardReader::read_template(text.as_bytes(), shape)?;
        let refuse = |why: String| Err(Error::Tiles(why));
        let mut counts = vec![0; cells.len()];
        for &tile in cells.iter().filter(|&&tile| tile != ANY) {
            match counts.get_mut(usize::from(tile)) {
                Some(count) => *count += 1,
                None => {
                    return refuse(format!("tile {tile} is too high for {} cells", cells.len()));
                }
            }
        }
        if counts[0] > 1 {
            return refuse(format!("it has {} blanks, and a board has one", counts[0]));
        }
        let has_equal_tiles = counts.iter().any(|&count| count > 1);
        Ok(Self {
            shape,
            cells,
            has_equal_tiles,
        })
    }

    /// The tiles of the one board that meets it, if just one cell is left open.
    pub(super) fn only_board(&self) -> Option<Vec<Tile>> {
        let open = self.cells.iter().filter(|&&tile| tile == ANY).count();
        (open == 1 && !self.has_equal_tiles).then(|| {
            let named = self.cells.iter().filter(|&&tile| tile != ANY);
            let all: usize = (0..self.cells.len()).sum();
            let missing = named.fold(all, |left, &tile| left - usize::from(tile)) as Tile;
            let filled = |&tile: &Tile| if tile == ANY { missing } else { tile };
            self.cells.iter().map(filled).collect()
        })
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |&tile: &Tile| match tile {
            ANY => "?".to_owned(),
            _ => tile.to_string(),
        };
        let row = |row: &[Tile]| Vec::from_iter(row.iter().map(cell)).join(" ");
        f.pad(&Vec::from_iter(self.cells.chunks(self.shape.cols()).map(row)).join("/"))
    }
}
