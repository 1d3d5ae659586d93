use crate::{Folder, oracle};

#[test]
fn nine_tokens_make_a_board_whatever_the_line_breaks() {
    let out = Folder::new()
        .pipe(
            "2  3  4  1  5  x  7  6  8\r\n1 2 3\n4 5 6\n8 7 x 1 2 3 4 5 6 7 8 x",
            "judge",
            0,
        )
        .out;
    let lines: Vec<&str> = out.lines().collect();
    assert_eq!((lines[0].len(), &lines[1..]), (19, &["unsolvable", ""][..]));
    assert_eq!(
        oracle::replay(&oracle::tiles("2 3 4 1 5 0 7 6 8"), 3, lines[0]),
        Some(oracle::ordered(9))
    );
}

#[test]
fn a_malformed_board_ends_the_run_after_the_good_ones() {
    for (bad, reason) in [
        ("1 2 3 x", "after 4 of its 9"),
        ("1 2 3 4 5 6 7 7 x", "twice"),
        ("1 2 34", "'34'"),
    ] {
        let run = Folder::new().pipe(&format!("1 2 3 4 5 6 7 x 8\n{bad}\n"), "judge", 2);
        assert!(
            run.out == "r\n" && run.err.contains("board 2") && run.err.contains(reason),
            "{}",
            run.err
        );
    }
}
