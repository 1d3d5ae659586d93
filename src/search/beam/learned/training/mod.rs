//! Trains the scorers, on boards that it draws itself.
//!
//! ```sh
//! cargo run --release --no-default-features --features train --bin train -- 5 6 7 12
//! ```
//!
//! A narrow beam solves a board under the scorer so far. In each of its layers one board led to the
//! goal, and the scorer learns to tell that one from others that the layer held. So it learns the
//! choice that a beam has to make, and no distance.
//!
//! The arithmetic is exactly rounded and in a fixed order, so a run gives the same bytes anywhere.

mod model;
mod table;

use std::sync::Arc;

use self::{
    model::{Model, Scored},
    table::Table,
};
use super::{Learned, features::Facts};
use crate::{
    board::{Board, Goal, Move, Puzzle, Shape},
    generate::Generator,
    search::{Meter, beam::layers},
    solver::Solver,
    tables::Store,
};

/// How one scorer is trained.
struct Course {
    longest: usize,
    boards: usize,
    /// The beam widens up to this as the scorer gets better, since the scorer is meant for wide ones.
    last_width: usize,
    /// Of every five boards, so many are random walks and the others uniform.
    walks: usize,
    /// Rows and columns, taken in turn.
    shapes: &'static [(usize, usize)],
}

const COURSES: [Course; 4] = [
    Course {
        longest: 5,
        boards: 24_000,
        last_width: 1000,
        walks: 2,
        shapes: &[(5, 5), (5, 5), (5, 5), (5, 5), (5, 5), (5, 4)],
    },
    Course {
        longest: 6,
        boards: 24_000,
        last_width: 1000,
        walks: 3,
        shapes: &[
            (6, 6),
            (6, 6),
            (6, 5),
            (6, 6),
            (6, 6),
            (6, 4),
            (6, 6),
            (6, 6),
            (6, 3),
        ],
    },
    Course {
        longest: 7,
        boards: 24_000,
        last_width: 1000,
        walks: 3,
        shapes: &[
            (7, 7),
            (7, 7),
            (7, 5),
            (7, 7),
            (7, 7),
            (7, 4),
            (7, 7),
            (7, 7),
            (7, 6),
            (7, 7),
            (7, 7),
            (7, 3),
        ],
    },
    Course {
        longest: 12,
        boards: 10_000,
        last_width: 600,
        walks: 0,
        shapes: &[
            (10, 10),
            (12, 4),
            (8, 8),
            (9, 6),
            (12, 12),
            (8, 4),
            (10, 10),
            (12, 7),
            (9, 9),
            (11, 3),
        ],
    },
];

const FIRST_WIDTH: usize = 100;
/// How many other boards of a layer the right one is held against.
const RIVALS: usize = 11;
/// The first layers have no choice to make, and the last an easy one.
const SKIPPED_LAYERS: usize = 8;
/// The same difference of scores means less far from the goal. So each of these stages of a path
/// learns how sharply to take it.
const STAGES: usize = 32;

/// For each layer of a beam, the tiles of the board that led to the goal, and then of its rivals.
type Lesson = Vec<Vec<u8>>;

struct Trainer {
    longest: usize,
    model: Model,
    log_sharpness: Table<1>,
    random: Generator,
    store: Arc<Store>,
}

impl Course {
    /// A walk is disordered all over and only a little, as no board on a uniform one's path is.
    fn board(&self, shape: Shape, number: usize) -> Board {
        let mut boards = Generator::new(shape, &Goal::First, FIRST_SEED + number as u64).unwrap();
        if number % 5 >= self.walks {
            return boards.solvable();
        }
        let doublings = 3 + boards.below(5);
        boards.walk(shape.cells() << doublings)
    }
}

impl Trainer {
    fn new(longest: usize) -> Self {
        let mut random = Generator::new(Shape::EIGHT_PUZZLE, &Goal::First, 0).unwrap();
        Self {
            longest,
            model: Model::new(longest, &mut random),
            log_sharpness: Table::new(STAGES, 0.005, |_| -1.9),
            random,
            store: Solver::builder().store(),
        }
    }

    /// `None` if the beam gets lost.
    fn lesson(&mut self, board: &Board, width: usize) -> Option<Lesson> {
        let shape = board.shape();
        let (cells, puzzle) = (shape.cells(), Puzzle::new(shape, 0, Move::ALL));

        let mut tiles = board.tiles().to_vec();
        let scorer = Learned::new(self.longest, shape, &self.model.bytes());
        let mut lesson = Lesson::new();
        let draw_rivals = |layer: &[u8]| {
            let mut boards = vec![0; cells];
            for _ in 0..RIVALS.min(layer.len()) {
                let rival = self.random.below((layer.len() / cells) as u64) as usize;
                boards.extend(&layer[rival * cells..][..cells]);
            }
            lesson.push(boards);
        };
        let store = &self.store;
        let mut meter = Meter::new(u64::MAX, None, store);
        let effort = layers::Effort {
            scores: &scorer,
            width,
            most_moves: usize::MAX,
        };
        let found = layers::watched(
            &puzzle,
            &tiles,
            &effort,
            &mut meter,
            &store.budget,
            draw_rivals,
        );
        for (boards, step) in lesson.iter_mut().zip(found.moves) {
            puzzle.play(&mut tiles, &[step]);
            std::iter::zip(boards, &tiles).for_each(|(place, &tile)| *place = tile as u8);
        }
        found.is_goal.unwrap().then_some(lesson)
    }

    /// Takes one step, at this share of the full rate.
    fn learn(&mut self, shape: Shape, lesson: &Lesson, share: f32) {
        self.model.lay_out(shape);
        (self.log_sharpness).lay_out(STAGES, |stage| Facts([(stage, STAGES)]));
        let layers = lesson.iter().rev().enumerate().skip(SKIPPED_LAYERS);
        for (moves_left, boards) in layers.take(lesson.len().saturating_sub(2 * SKIPPED_LAYERS)) {
            let stage = (moves_left * STAGES / self.longest.pow(3)).min(STAGES - 1);
            let sharpness = exp(self.log_sharpness.rows[stage][0]);
            let boards: Vec<&[u8]> = boards.chunks(shape.cells()).collect();
            self.log_sharpness.gradients[stage][0] += self.add_gradient(&boards, sharpness);
        }
        self.model.descend(share);
        self.log_sharpness.descend(share);
    }

    /// Of a softmax loss, by which the first board should score lowest. Returns the loss's slope by
    /// the logarithm of `sharpness`.
    fn add_gradient(&mut self, boards: &[&[u8]], sharpness: f32) -> f32 {
        let scored: Vec<Scored> = boards.iter().map(|tiles| self.model.score(tiles)).collect();
        let lowest = scored.iter().map(|it| it.score).fold(f32::MAX, f32::min);
        let odds = |it: &Scored| exp(sharpness * (lowest - it.score));
        let all_odds: f32 = scored.iter().map(odds).sum();
        let mut slope = 0.0;
        for (place, (tiles, scored)) in boards.iter().zip(&scored).enumerate() {
            let error = f32::from(u8::from(place == 0)) - odds(scored) / all_odds;
            slope += sharpness * error * (scored.score - lowest);
            self.model.add_gradient(tiles, scored, sharpness * error);
        }
        slope
    }

    fn follow(&mut self, course: &Course) {
        const WARM_UP: f32 = 200.0;
        const BOARDS_PER_SIDE: usize = 80;
        let mut lengths = Vec::new();
        for (done, &(rows, cols)) in (0..course.boards).zip(course.shapes.iter().cycle()) {
            // A beam that gets lost teaches nothing, so the larger boards come in by degrees.
            let longest = 6 + done / BOARDS_PER_SIDE;
            let shape = Shape::new(rows.min(longest), cols.min(longest)).unwrap();
            let width = FIRST_WIDTH + (course.last_width - FIRST_WIDTH) * done / course.boards;
            if let Some(lesson) = self.lesson(&course.board(shape, done), width) {
                let rising = (done + 1) as f32 / WARM_UP;
                let falling = 1.2 * (course.boards - done) as f32 / course.boards as f32;
                self.learn(shape, &lesson, rising.min(falling).min(1.0));
                lengths.push(lesson.len());
            }
            if lengths.len() == 1000 {
                let mean = lengths.drain(..).sum::<usize>() as f32 / 1000.0;
                eprintln!("{} boards: {mean:.1} moves at width {width}", done + 1);
            }
        }
    }
}

/// Tests and benchmarks use small seeds, and so never meet a board of the training.
const FIRST_SEED: u64 = 1 << 32;

/// As (1 + x/1024)^1024, because the library's own differs between systems.
fn exp(x: f32) -> f32 {
    (0..10).fold(1.0 + x.max(-30.0) / 1024.0, |power, _| power * power)
}

/// Trains the scorer for boards whose longest side is `side`, and returns its file of weights.
/// `None` if no scorer has that side.
pub fn train_beam_scorer(side: usize) -> Option<Vec<u8>> {
    let course = COURSES.iter().find(|course| course.longest == side)?;
    let mut trainer = Trainer::new(side);
    trainer.follow(course);
    Some(trainer.model.bytes())
}

#[cfg(test)]
mod tests {
    use super::{super::SCALE, *};
    use crate::search::beam::{
        scorer::{Scorer, Scores},
        weights::Formulas,
    };

    /// The two are written apart: one adds up a whole board in floating point, the other goes move by move.
    #[test]
    fn the_guide_agrees_with_the_model_that_it_is_made_from() {
        let (shape, mut trainer) = (Shape::new(6, 5).unwrap(), Trainer::new(6));
        let board = Generator::new(shape, &Goal::First, 1).unwrap().solvable();
        let lesson = trainer.lesson(&board, 200).unwrap();
        trainer.learn(shape, &lesson, 10.0);
        trainer.model.lay_out(shape);
        let puzzle = Puzzle::new(shape, 0, Move::ALL);
        let scorer = Scorer::<256>::new(&puzzle, &Learned::new(6, shape, &trainer.model.bytes()));
        let network = scorer.network.as_ref().unwrap();
        let outlook = |tiles: &[u8], blank: usize| {
            let sums = network.sums(tiles.iter().map(|&tile| tile.into()));
            network.outlook(&sums, blank) + scorer.blank_bias[blank]
        };
        let path: Vec<&[u8]> = lesson.iter().map(|boards| &boards[..30]).collect();
        for pair in path.windows(2) {
            let [blank, from] = [0, 1].map(|at| pair[at].iter().position(|&it| it == 0).unwrap());
            let (step, _) = puzzle.exits(blank).find(|exit| exit.1 == from).unwrap();
            let padded = std::array::from_fn(|cell| pair[0].get(cell).copied().unwrap_or(0));
            let terms = scorer.change(&padded, blank, step, from);
            let change = terms + outlook(pair[1], from) - outlook(pair[0], blank);
            let exact = trainer.model.score(pair[1]).score - trainer.model.score(pair[0]).score;
            let rounded = change as f32 / SCALE as f32;
            assert!((rounded - exact).abs() < 0.5, "{rounded} against {exact}");
        }
    }

    #[test]
    fn the_stored_guides_beat_the_formulas() {
        let store = Solver::builder().store();
        for (rows, cols) in [(5, 5), (6, 6), (7, 7), (12, 4), (8, 8)] {
            let shape = Shape::new(rows, cols).unwrap();
            let puzzle = Puzzle::new(shape, 0, Move::ALL);
            let moves = |scores: &dyn Scores| -> usize {
                let effort = layers::Effort {
                    scores,
                    width: 300,
                    most_moves: usize::MAX,
                };
                let mut boards = Generator::new(shape, &Goal::First, 1).unwrap();
                let mut meter = Meter::new(u64::MAX, None, &store);
                let length = |_| {
                    let board = boards.solvable();
                    let found =
                        layers::search(&puzzle, board.tiles(), &effort, &mut meter, &store.budget);
                    // A beam that gets lost must not pass for a short one.
                    found.moves.len() * if found.is_goal == Ok(true) { 1 } else { 2 }
                };
                (0..12).map(length).sum()
            };
            let learned = moves(&Learned::for_puzzle(&puzzle).unwrap());
            assert!(learned < moves(&Formulas::new(&puzzle, 0)), "{shape}");
        }
    }
}
