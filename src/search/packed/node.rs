//! A board in a graph search, and the way back from it to the start.

use super::{Mark, Visited};
use crate::{
    board::{Move, Puzzle, Slide, Tile},
    search::Task,
};

/// A board waiting to be expanded.
#[derive(Clone, Default)]
pub(in crate::search) struct Node<K> {
    pub key: K,
    pub mark: Mark,
    blank: Tile,
}

impl<K> Node<K> {
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.mark.depth()
    }

    /// False if a shorter way to this board has been found since.
    #[inline(always)]
    pub fn is_best_known<V: Visited<Key = K>>(&self, visited: &V) -> bool {
        visited.get(&self.key).map(Mark::depth) == Some(self.depth())
    }

    /// Stores its link with a depth that no way can beat, so that it is never opened again.
    pub fn close<V: Visited<Key = K>>(&self, visited: &mut V) {
        if let Some(step) = self.mark.step() {
            visited.improve(&self.key, Mark::new(1, step));
        }
    }

    pub fn root<V: Visited<Key = K>>(visited: &mut V, puzzle: &Puzzle, tiles: &[Tile]) -> Self {
        visited.begin(puzzle);
        let key = visited.key(puzzle, tiles);
        visited.improve(&key, Mark::START);
        Self {
            key,
            mark: Mark::START,
            blank: puzzle.blank(tiles) as Tile,
        }
    }

    /// Every move but the way straight back.
    #[inline(always)]
    pub fn onward<'a>(
        &self,
        puzzle: &'a Puzzle,
    ) -> impl Iterator<Item = (Move, usize)> + use<'a, K> {
        puzzle.exits_after(
            self.blank.into(),
            self.mark.0 as usize % (1 << Mark::STEP_BITS),
        )
    }

    #[inline(always)]
    pub fn child<V: Visited<Key = K>>(
        &self,
        visited: &V,
        puzzle: &Puzzle,
        (step, from): (Move, usize),
    ) -> (Self, Slide) {
        let slide = Slide {
            tile: V::tile(&self.key, from),
            from,
            to: self.blank.into(),
        };
        let key = visited.child(&self.key, slide, puzzle.home);
        (
            Self {
                key,
                mark: Mark::new(self.mark.depth() + 1, step),
                blank: from as Tile,
            },
            slide,
        )
    }

    #[cold]
    pub fn note_expansion<V: Visited<Key = K>>(&self, task: &mut Task<'_>, h: Option<u32>, f: u64) {
        task.note_expansion(
            &|cell| V::tile(&self.key, cell),
            self.mark.step(),
            self.depth(),
            h,
            f,
        );
    }

    /// Follows the parent links, and appends the moves that lead from here back to the root.
    pub fn retrace<V: Visited<Key = K>>(&self, visited: &V, puzzle: &Puzzle, moves: &mut Vec<Move>)
    where
        K: Clone,
    {
        let mut node = self.clone();
        while let Some(step) = visited.get(&node.key).and_then(Mark::step) {
            let back = step.opposite();
            moves.push(back);
            (node, _) = node.child(
                visited,
                puzzle,
                (back, puzzle.after(node.blank.into(), back)),
            );
        }
    }

    /// Sets `moves` to the path from the root to here.
    pub fn path<V: Visited<Key = K>>(&self, visited: &V, puzzle: &Puzzle, moves: &mut Vec<Move>)
    where
        K: Clone,
    {
        self.retrace(visited, puzzle, moves);
        moves.reverse();
        moves.iter_mut().for_each(|step| *step = step.opposite());
    }
}
