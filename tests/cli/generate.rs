use crate::{Folder, oracle};

fn generated(options: &str) -> Vec<oracle::Tiles> {
    Folder::new()
        .run(&format!("generate --seed 1 {options}"), 0)
        .out
        .lines()
        .map(oracle::tiles)
        .collect()
}

#[test]
fn boards_have_the_distances_that_are_asked_for() {
    let known = oracle::distances(&oracle::ordered(8), 4);
    let mut all = generated("--size 2x4 --all");
    all.dedup();
    assert!(
        all.len() == known.len()
            && all.is_sorted()
            && all.iter().all(|board| known.contains_key(board))
    );
    let distances = |options| -> Vec<usize> {
        generated(options)
            .iter()
            .map(|board| known[board])
            .collect()
    };
    assert_eq!(distances("--size 2x4 --depth 36 -n 5"), [36; 5]);
    let walked = distances("--size 2x4 --walk 7 -n 50");
    assert!(walked.len() == 50 && walked.iter().all(|distance| [5, 7].contains(distance)));
    assert_eq!(
        generated("--size 2x4 -n 500 --unsolvable 0.1")
            .iter()
            .filter(|board| !known.contains_key(*board))
            .count(),
        50
    );
    Folder::new().refuses("generate --size 2x4 --depth 37", "the most is 36");
}

#[test]
fn a_depth_beyond_the_listed_layers_is_exact_too() {
    let boards = generated("--size 6x6 --depth 20 -n 10");
    assert_eq!(
        boards
            .iter()
            .map(|board| oracle::Textbook::solve(board, 6).path.len())
            .collect::<Vec<_>>(),
        [20; 10]
    );
}

#[test]
fn every_solvable_board_is_equally_likely() {
    let known = oracle::distances(&oracle::ordered(6), 3);
    let boards = generated("--size 2x3 -n 72000");
    assert!(boards.iter().all(|board| known.contains_key(board)));
    let misfit = |board| {
        (boards.iter().filter(|drawn| *drawn == board).count() as f64 - 200.0).powi(2) / 200.0
    };
    // Chi-squared on 359 degrees of freedom passes 450 once in a thousand seeds.
    assert!(known.keys().map(misfit).sum::<f64>() < 450.0);
}
