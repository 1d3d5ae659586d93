//! `best_moves` and `solution_count` on boards too large for a complete table.

use crate::{Folder, oracle};

/// The number of paths of exactly `length` moves that never go straight back, by brute force.
fn paths(board: &[u16], cols: usize, length: usize, parent: &[u16]) -> u64 {
    match oracle::manhattan(board, cols) {
        distance if distance > length => 0,
        _ if length == 0 => 1,
        _ => {
            let onward = oracle::children(board, cols).filter(|(_, child)| child != parent);
            onward
                .map(|(_, child)| paths(&child, cols, length - 1, board))
                .sum()
        }
    }
}

#[test]
fn labels_are_those_of_a_search_that_prunes_nothing() {
    let folder = Folder::new();
    for (cols, flags) in [
        (4, ""),
        (4, "--heuristic pdb-5-5-5"),
        (4, "-a astar --heuristic manhattan"),
        (6, ""),
    ] {
        folder.run(
            &format!("generate --size {cols} --walk 28 --count 40 --seed 3 -o boards.txt --force"),
            0,
        );
        let run = folder.run(
            &format!("solve boards.txt --columns path_length,best_moves,solution_count {flags}"),
            0,
        );
        let mut has_several = false;
        for (board, row) in folder
            .read("boards.txt")
            .lines()
            .zip(run.out.lines().skip(1))
        {
            let board = oracle::tiles(board);
            let length: usize = row.split(',').next().unwrap().parse().unwrap();
            let (mut best_moves, mut count) = (String::new(), 0);
            for (letter, child) in oracle::children(&board, cols) {
                let onward = paths(&child, cols, length - 1, &board);
                best_moves += if onward > 0 { letter } else { "" };
                count += onward;
            }
            assert_eq!(
                row,
                format!("{length},{best_moves},{count}"),
                "{board:?} {flags}"
            );
            has_several |= best_moves.len() > 1;
        }
        assert!(has_several);
    }
}

#[test]
fn a_path_without_a_proof_has_no_labels() {
    let folder = Folder::new();
    folder.run("generate --size 5 --count 1 --seed 3 -o boards.txt", 0);
    let run = folder.run(
        "solve boards.txt -a construct --columns status,best_moves",
        0,
    );
    assert_eq!(run.out, "status,best_moves\nsolved,\n");
    assert!(run.err.contains("--optimal"), "{}", run.err);
}
