use super::*;
use crate::search::beam::{formulas::Formulas, guide::Guide, network::SCALE, tests::score};

/// The two are written apart: one has a table of floats for each term, the other whole numbers.
#[test]
fn a_guide_agrees_with_the_model_that_it_is_made_from() {
    let mut trainer = Trainer::new(6);
    let (puzzle, tiles) = COURSES[1].board(2);
    let weights = trainer.model.bytes();
    let lesson = trainer
        .lesson(&weights, other_end(&puzzle, &tiles), 200)
        .unwrap();
    trainer.learn(&lesson, 10.0);
    let (puzzle, weights) = (&lesson.puzzle, trainer.model.bytes());
    let guide = Learned::new(6, puzzle, &weights);
    trainer.model.lay_out(puzzle);
    let is_full = |layer: &&(usize, Vec<u8>)| layer.1.len() == RIVALS * puzzle.cells();
    assert!(lesson.rivals.iter().filter(is_full).count() > 50);
    for (stage, rivals) in lesson.rivals.iter().filter(is_full) {
        trainer.model.enter(*stage);
        // Rounding adds up over a board, but is nearly the same for two of a layer.
        let errors = [0, RIVALS - 1].map(|rival| {
            let board = rivals.chunks(puzzle.cells()).nth(rival).unwrap();
            let mut exact = Scored::default();
            trainer.model.score(board, &mut exact);
            let tiles: Vec<Tile> = board.iter().map(|&tile| tile.into()).collect();
            let bias = guide.blank(*stage, puzzle.blank(&tiles));
            (score(puzzle, &guide, *stage, &tiles) + bias) as f32 / SCALE as f32 - exact.score
        });
        assert!((errors[0] - errors[1]).abs() < 0.5, "{errors:?}");
    }
}

#[test]
fn the_stored_guides_beat_the_formulas_wherever_the_blank_belongs() {
    let store = Solver::builder().store();
    for (rows, cols) in [(5, 5), (6, 6), (7, 7), (4, 12), (8, 8)] {
        let shape = Shape::new(rows, cols).unwrap();
        let mut boards = Generator::new(shape, &Goal::First, 1).unwrap();
        let (mut learned, mut by_formulas) = (0, 0);
        for _ in 0..12 {
            let corner = Puzzle::new(shape, 0, Move::ALL);
            let (puzzle, tiles) = other_end(&corner, boards.solvable().tiles());
            let length = |guide: &dyn Guide| {
                let (width, most_moves) = (300, usize::MAX);
                let effort = search::Effort {
                    guide,
                    width,
                    most_moves,
                };
                let mut meter = Meter::new(u64::MAX, None, &store);
                let found = search::search(&puzzle, &tiles, &effort, &mut meter, &store);
                // A beam that gets lost must not pass for a short one.
                found.moves.len()
                    * if found.ending == Ok(search::Ending::Goal) {
                        1
                    } else {
                        2
                    }
            };
            learned += length(&Learned::for_puzzle(&puzzle).unwrap());
            by_formulas += length(&Formulas::new(&puzzle, 0));
        }
        assert!(learned < by_formulas, "{shape}");
    }
}
