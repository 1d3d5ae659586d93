//! The caller's functions, and the questions that searches have for them.
//!
//! A search leaves its question and rests. Once all searches do, the calling thread puts their
//! boards into one call of each function, and wakes them with their parts of the answer.

use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Sender},
    },
    time::Instant,
};

use crate::{
    board::{Board, Shape, Tile},
    cli::CallError,
    heuristic::{Estimates, Guide},
    system::{Sleeper, lock, rest},
};

pub(super) type Function<'a> = Box<dyn FnMut(Shape, &[Tile]) -> Option<Vec<f64>> + 'a>;

const LARGEST_BATCH: usize = 1_000_000;
/// Searches are run side by side until a call has the children of about this many boards.
const PARENTS_IN_A_CALL: usize = 16 << 10;
/// Each takes a thread.
const MOST_SEARCHES: usize = 128;

#[derive(Default)]
pub(super) struct Functions<'a> {
    functions: Vec<Function<'a>>,
    largest_batch: Option<usize>,
    questions: Arc<Mutex<Vec<Question>>>,
}

pub(super) struct Question {
    function: usize,
    shape: Shape,
    tiles: Vec<Tile>,
    answer: Sender<Estimates>,
    /// The search goes on when the question is dropped, with or without an answer.
    _asker: Sleeper,
}

impl Question {
    fn subject(&self) -> (usize, usize, usize) {
        (self.function, self.shape.rows(), self.shape.cols())
    }
}

impl<'a> Functions<'a> {
    /// Returns what a solver needs to ask it.
    pub fn add(
        &mut self,
        batch: usize,
        is_admissible: bool,
        estimate: Function<'a>,
    ) -> Result<Guide, String> {
        if !(1..=LARGEST_BATCH).contains(&batch) {
            return Err(format!(
                "the batch must be from 1 to {LARGEST_BATCH}, not {batch}"
            ));
        }
        let function = self.functions.len();
        self.functions.push(estimate);
        self.largest_batch = self.largest_batch.max(Some(batch));
        let questions = Arc::clone(&self.questions);
        let ask = move |shape, tiles| {
            let (answer, answered) = mpsc::channel();
            rest(|_asker| {
                lock(&questions).push(Question {
                    function,
                    shape,
                    tiles,
                    answer,
                    _asker,
                });
            });
            answered.try_recv().ok()
        };
        Ok(Guide {
            batch,
            is_admissible,
            ask: Box::new(ask),
        })
    }

    /// How many searches should be under way at once, if there is a function.
    pub fn searches(&self) -> Option<u64> {
        let searches = PARENTS_IN_A_CALL.div_ceil(self.largest_batch?);
        Some(searches.min(MOST_SEARCHES) as u64)
    }

    pub fn take_questions(&self) -> Vec<Question> {
        std::mem::take(&mut lock(&self.questions))
    }

    pub fn answer(&mut self, questions: &mut [Question]) -> Result<(), CallError> {
        questions.sort_by_key(Question::subject);
        for alike in questions.chunk_by(|a, b| a.subject() == b.subject()) {
            self.answer_alike(alike)?;
        }
        Ok(())
    }

    /// All are for one function, and about one shape.
    fn answer_alike(&mut self, questions: &[Question]) -> Result<(), CallError> {
        let Question {
            function, shape, ..
        } = questions[0];
        let parts: Vec<&[Tile]> = questions.iter().map(|it| &it.tiles[..]).collect();
        let tiles = parts.concat();
        let started = Instant::now();
        let values = self.functions[function](shape, &tiles).ok_or(CallError::Stopped)?;
        let time = started.elapsed();
        check(&values, shape, &tiles).map_err(CallError::Refused)?;

        let mut unclaimed = values.iter().copied();
        for question in questions {
            let boards = question.tiles.len() / shape.cells();
            let _ = question.answer.send(Estimates {
                values: unclaimed.by_ref().take(boards).collect(),
                time: time.mul_f64(boards as f64 / values.len() as f64),
            });
        }
        Ok(())
    }
}

fn check(values: &[f64], shape: Shape, tiles: &[Tile]) -> Result<(), String> {
    let boards = tiles.chunks(shape.cells());
    if values.len() != boards.len() {
        let (given, asked) = (values.len(), boards.len());
        return Err(format!(
            "the heuristic must give a number for each board, but gave {given} for {asked}"
        ));
    }
    match boards.zip(values).find(|(_, value)| value.is_nan()) {
        Some((tiles, _)) => {
            let board = Board::new(shape, tiles).expect("a search has only valid boards");
            Err(format!("the heuristic gave NaN for {board}"))
        }
        None => Ok(()),
    }
}
