//! Plugs a closure in as a heuristic, and sets it against a built-in one.
//!
//! Run it with `cargo run --release --example own_heuristic`.

use tilesolve::{Algorithm, Board, Error, Generator, Goal, Heuristic, Shape, Solver, Workspace};

/// Tiles outside their goal row, plus tiles outside their goal column. Each needs a move of that
/// kind, so this never overestimates, and A* stays optimal.
fn out_of_line(board: &Board) -> u32 {
    let cols = board.shape().cols();
    let placed = board
        .tiles()
        .iter()
        .enumerate()
        .filter(|(_, tile)| **tile != 0);
    let homes = placed.map(|(cell, &tile)| (cell, usize::from(tile) - 1));
    homes
        .map(|(cell, home)| {
            u32::from(cell / cols != home / cols) + u32::from(cell % cols != home % cols)
        })
        .sum()
}

fn main() -> Result<(), Error> {
    let mut generator = Generator::new(Shape::new(3, 3)?, &Goal::Last, 1)?;
    let boards: Vec<Board> = (0..100).map(|_| generator.solvable()).collect();
    let mut workspace = Workspace::new();
    for heuristic in [
        "misplaced".parse()?,
        Heuristic::from_fn("out-of-line", out_of_line),
        "manhattan".parse()?,
    ] {
        let solver = Solver::builder()
            .algorithm(Algorithm::AStar)
            .heuristic(heuristic.clone())
            .build()?;
        let mut expanded = 0;
        for board in &boards {
            expanded += solver.solve(board, &mut workspace)?.nodes_expanded();
        }
        println!(
            "{heuristic:12} {:6} nodes a board",
            expanded / boards.len() as u64
        );
    }
    Ok(())
}
