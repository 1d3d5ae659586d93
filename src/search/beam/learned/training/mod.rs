//! Trains the guides, on boards that it draws itself.
//!
//! A beam solves a board from each end, under the guide so far. In each layer of a beam, one board
//! is on the path, and the guide learns to tell that one from others that the layer held. So it
//! learns the choice that a beam has to make, and no distance. The blank of a drawn board belongs
//! in a corner, and from the other end it belongs anywhere, so one guide learns all goals.
//!
//! The arithmetic is exactly rounded and in a fixed order, so a run gives the same bytes anywhere.

mod course;
mod model;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::{
    course::{COURSES, Course},
    model::{Model, Scored},
    table::Table,
};
use super::{Learned, features::Facts};
use crate::{
    board::{Goal, Move, Puzzle, Shape, Tile},
    generate::Generator,
    search::{
        Meter,
        beam::{ends::other_end, layer::Layer, search},
    },
    solver::Solver,
    system::cpu,
    tables::Store,
};

const FIRST_WIDTH: usize = 100;
/// How many other boards of a layer the right one is held against.
const RIVALS: usize = 7;
/// The first layers have no choice to make, and the last an easy one.
const SKIPPED_LAYERS: usize = 8;
/// The same difference of scores means less far from the goal. So each of these parts of a path
/// learns how sharply to take it.
const PARTS: usize = 32;

/// What one beam did.
struct Lesson {
    puzzle: Puzzle,
    tiles: Vec<Tile>,
    /// For each layer after the start's, the stage that chose it and the tiles of some of its boards.
    rivals: Vec<(usize, Vec<u8>)>,
    moves: Vec<Move>,
}

struct Trainer {
    longest: usize,
    model: Model,
    log_sharpness: Table<1>,
    random: Generator,
    store: Arc<Store>,
}

impl Trainer {
    fn new(longest: usize) -> Self {
        let mut random = Generator::new(Shape::EIGHT_PUZZLE, &Goal::First, 0).unwrap();
        Self {
            longest,
            model: Model::new(longest, &mut random),
            log_sharpness: Table::new(PARTS, 0.005, |_| -1.9),
            random,
            store: Solver::builder().threads(1).store(),
        }
    }

    /// `None` if the beam gets lost.
    fn lesson(
        &mut self,
        weights: &[u8],
        (puzzle, tiles): (Puzzle, Vec<Tile>),
        width: usize,
    ) -> Option<Lesson> {
        let mut rivals = Vec::new();
        let draw_rivals = |layer: &Layer<u8>, stage| {
            let (indexes, mut boards) = (Vec::from_iter(layer.indexes()), Vec::new());
            for _ in 0..RIVALS.min(indexes.len()) {
                let rival = self.random.below(indexes.len() as u64) as usize;
                boards.extend(layer.board(indexes[rival]));
            }
            rivals.push((stage, boards));
        };
        let effort = search::Effort {
            guide: &Learned::new(self.longest, &puzzle, weights),
            width,
            most_moves: usize::MAX,
        };
        let mut meter = Meter::new(u64::MAX, None, &self.store);
        let found = search::watched(
            &puzzle,
            &tiles,
            &effort,
            &mut meter,
            &self.store,
            draw_rivals,
        );
        let moves = (found.ending.unwrap() == search::Ending::Goal).then_some(found.moves)?;
        Some(Lesson {
            puzzle,
            tiles,
            rivals,
            moves,
        })
    }

    /// Takes one step, at this share of the full rate.
    #[inline(always)]
    fn learn(&mut self, lesson: &Lesson, share: f32) {
        let Lesson { puzzle, moves, .. } = lesson;
        self.model.lay_out(puzzle);
        (self.log_sharpness).lay_out([1, 1, PARTS], |[.., part]| Facts([(part, PARTS)]));
        let (mut tiles, mut entered) = (lesson.tiles.clone(), None);
        let mut scored: [Scored; 1 + RIVALS] = Default::default();
        for (made, (&step, (stage, rivals))) in (1..).zip(moves.iter().zip(&lesson.rivals)) {
            puzzle.play(&mut tiles, &[step]);
            let moves_left = moves.len() - made;
            if made.min(moves_left) < SKIPPED_LAYERS {
                continue;
            }
            if entered.replace(stage) != Some(stage) {
                self.model.enter(*stage);
            }
            let right: Vec<u8> = tiles.iter().map(|&tile| tile as u8).collect();
            let boards = [&right[..]].into_iter().chain(rivals.chunks(right.len()));
            for (board, scored) in boards.zip(&mut scored) {
                self.model.score(board, scored);
            }
            let part = (moves_left * PARTS / self.longest.pow(3)).min(PARTS - 1);
            let slope = self.add_gradient(&scored, exp(self.log_sharpness.rows[part][0]));
            self.log_sharpness.add_to_rows(&[part], &[slope]);
        }
        self.model.descend(share);
        self.log_sharpness.descend(share);
    }

    /// Of a softmax loss, by which the first board should score lowest. Returns the loss's slope by
    /// the logarithm of `sharpness`.
    #[inline(always)]
    fn add_gradient(&mut self, boards: &[Scored], sharpness: f32) -> f32 {
        let lowest = boards.iter().map(|it| it.score).fold(f32::MAX, f32::min);
        let odds = |it: &Scored| exp(sharpness * (lowest - it.score));
        let all_odds: f32 = boards.iter().map(odds).sum();
        let mut slope = 0.0;
        for (place, scored) in boards.iter().enumerate() {
            let error = f32::from(u8::from(place == 0)) - odds(scored) / all_odds;
            slope += sharpness * error * (scored.score - lowest);
            self.model.add_gradient(scored, sharpness * error);
        }
        slope
    }

    #[inline(always)]
    fn follow(&mut self, course: &Course) {
        const WARM_UP: f32 = 100.0;
        const RATE: f32 = 0.75;
        let mut lengths = Vec::new();
        for done in 0..course.boards {
            let width = FIRST_WIDTH + (course.last_width - FIRST_WIDTH) * done / course.boards;
            let (weights, forwards) = (self.model.bytes(), course.board(done));
            let backwards = other_end(&forwards.0, &forwards.1);
            let lessons = [forwards, backwards].map(|end| self.lesson(&weights, end, width));
            let rising = (done + 1) as f32 / WARM_UP;
            let falling = 1.2 * (course.boards - done) as f32 / course.boards as f32;
            for lesson in lessons.iter().flatten() {
                self.learn(lesson, RATE * rising.min(falling).min(1.0));
                lengths.push(lesson.moves.len());
            }
            if lengths.len() >= 2000 {
                let mean = lengths.iter().sum::<usize>() as f32 / lengths.len() as f32;
                eprintln!("{} boards: {mean:.1} moves at width {width}", done + 1);
                lengths.clear();
            }
        }
    }
}

/// As (1 + x/1024)^1024, because the library's own differs between systems.
fn exp(x: f32) -> f32 {
    (0..10).fold(1.0 + x.max(-30.0) / 1024.0, |power, _| power * power)
}

/// Trains the guide for boards whose longest side is `side`, and returns its file of weights.
/// `None` if no guide has that side.
pub fn train_beam_guide(side: usize) -> Option<Vec<u8>> {
    let course = COURSES.iter().find(|course| course.longest == side)?;
    let mut trainer = Trainer::new(side);
    cpu::accelerated(
        #[inline(always)]
        || trainer.follow(course),
    );
    Some(trainer.model.bytes())
}
