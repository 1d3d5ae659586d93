//! Solves boards in parallel, shows progress, and cancels the batch when it has enough of them.
//!
//! Run it with `cargo run --release --no-default-features --example batch`.

use std::{error::Error, iter};

use tilesolve::{Batch, BatchError, CancelToken, Generator, Goal, Shape, Solver};

const ENOUGH: u64 = 200_000;

fn main() -> Result<(), Box<dyn Error>> {
    let token = CancelToken::new();
    let solver = Solver::builder().cancel_token(token.clone()).build()?;
    let mut generator = Generator::new(Shape::new(3, 3)?, &Goal::Last, 1)?;
    let endless_boards = iter::repeat_with(|| generator.solvable());

    let mut solved = 0;
    let mut longest = 0;
    let ending = Batch::new(&solver)
        .on_progress(|done| {
            eprintln!("{done} boards so far");
            // Any thread may do this, such as one that waits for Ctrl-C.
            if done >= ENOUGH {
                token.cancel();
            }
        })
        .run(endless_boards, |board, outcome| {
            let outcome = outcome.expect("a named goal fits every board");
            let length = outcome.moves().map_or(0, <[_]>::len);
            solved += 1;
            if length > longest {
                longest = length;
                println!("board {solved} takes {length} moves: {board}");
            }
        });
    match ending {
        Err(BatchError::Cancelled) => println!("cancelled after {solved} boards"),
        other => other?,
    }
    Ok(())
}
