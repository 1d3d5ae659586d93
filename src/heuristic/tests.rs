//! A value that is carried from move to move equals one worked out afresh.

use std::sync::Arc;

use super::{Context, Heuristic, Parent, evaluate};
use crate::{
    Generator, Goal, Solver,
    board::{Cost, Frame, Metric, Move, Puzzle, Shape, Slide},
};

#[test]
fn steps_agree_with_fresh_starts() {
    let folder = tempfile::tempdir().unwrap();
    let store = Solver::builder().cache_dir(folder.path()).store();
    let names = "misplaced,gaschnig,manhattan,linear-conflict,walking-distance,pdb(1 2 3/4 5),max(gaschnig,pdb(2 3 4))";
    for (rows, cols, goal) in [
        (3, 3, Goal::Snail),
        (2, 5, Goal::Last),
        (4, 4, Goal::First),
        (3, 4, Goal::Snail),
    ] {
        let shape = Shape::new(rows, cols).unwrap();
        let (frame, mut random) = (
            Frame::standard(&goal.board(shape).unwrap()),
            Generator::new(shape, &goal, 1).unwrap(),
        );
        let puzzle = Arc::new(Puzzle::new(frame.shape(), frame.home(), Move::ALL));
        for heuristic in Heuristic::parse_list(names).unwrap() {
            let (evaluator, _) = heuristic
                .prepare(&Context {
                    puzzle: &puzzle,
                    metric: &Metric::new(Cost::Unit, &frame),
                    frame: &frame,
                    store: &store,
                })
                .unwrap();
            let (estimator, mut tiles) = (evaluator.as_dyn(), puzzle.goal());
            let mut memo = vec![0; estimator.memo_words()];
            let mut value = estimator.start(&tiles, &mut memo);
            for _ in 0..5000 {
                let to = puzzle.blank(&tiles);
                let (_, from) = puzzle
                    .exits(to)
                    .nth(random.below(puzzle.exits(to).count() as u64) as usize)
                    .unwrap();
                let parent = Parent {
                    tiles: &tiles,
                    value,
                    memo: &memo.clone(),
                };
                value = estimator.step(
                    parent,
                    Slide {
                        tile: tiles[from],
                        from,
                        to,
                    },
                    &mut memo,
                );
                tiles.swap(from, to);
                assert_eq!(
                    value,
                    evaluate(estimator, &tiles),
                    "{heuristic} on {tiles:?}"
                );
            }
        }
    }
}
