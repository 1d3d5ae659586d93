//! A hint rests on evidence, and the option that it names works.

use crate::Folder;

#[test]
fn a_few_unsolvable_boards_get_a_word_on_parity_and_many_get_a_goal() {
    let folder = Folder::new();
    let one = folder.run("solve --board 123456870", 0).err;
    assert!(one.contains("parity") && !one.contains("--goal"), "{one}");
    let boards = folder.run("generate -n 20 --seed 1 --goal snail", 0).out;
    assert!(
        folder
            .pipe(&boards, "solve", 0)
            .err
            .contains("--goal snail")
    );
}

#[test]
fn paths_that_all_end_on_one_board_get_that_goal() {
    let folder = Folder::new();
    for (rows, option) in [
        ("102345678,l\n312045678,u\n", "--goal first"),
        ("123406758,r\n120463758,d\n", "--goal '1 2 3/4 6 0/7 5 8'"),
    ] {
        let answers = format!("board,moves\n{rows}");
        let said = folder.pipe(&answers, "verify", 1).err;
        assert!(said.contains(option), "{said}");
        folder.pipe(&answers, &format!("verify {option}"), 0);
    }
    for rows in [
        "123406758,r\n",
        "102345678,l\n123406758,r\n",
        "102345678,l\n123456708,r\n",
    ] {
        let said = folder
            .pipe(&format!("board,moves\n{rows}"), "verify", 1)
            .err;
        assert!(!said.contains("--goal"), "{said}");
    }
}

#[test]
fn a_board_in_place_of_a_file_gets_its_option() {
    let folder = Folder::new();
    folder.refuses("solve 867254301", "--board '867254301'");
    folder.refuses("solve 1 2 3 4 0 6 7 5 8", "--board '1 2 3 4 0 6 7 5 8'");
    assert!(!folder.run("solve boards.txt", 2).err.contains("--board"));
}

#[test]
fn two_boards_are_a_pair_only_if_the_second_looks_like_a_goal() {
    let is_hinted = |text, status| {
        Folder::new()
            .pipe(text, "solve", status)
            .err
            .contains("--pairs")
    };
    assert!(is_hinted("867254301\n123456780\n", 0));
    assert!(!is_hinted("867254301\n647850321\n", 0));
    assert!(!is_hinted("867254301\n123456788\n123456780\n", 1));
}

#[test]
fn where_an_answer_ended_is_its_goal_only_by_an_option() {
    let folder = Folder::new();
    for log in [
        r#"{"board": "123456078", "moves": "r", "final": "123456708"}"#,
        "board,moves,final\n123456078,r,123456708\n",
        "Start: 123456078\nmoves: r\nFinal: 123456708\n",
    ] {
        assert_eq!(
            folder.pipe(log, "verify", 1).column("verdict"),
            ["wrong"],
            "{log}"
        );
        folder.pipe(log, "verify --goal-column final", 0);
        assert_eq!(folder.pipe(log, "solve", 0).column("path_length"), ["1"]);
    }
}

#[test]
fn a_scramble_can_be_an_argument() {
    let run = Folder::new().run("solve --board 'R2 D' --size 3x3 --input-format scramble", 0);
    assert_eq!(run.column("path_length"), ["3"]);
}

#[test]
fn a_goal_that_lost_its_zero_is_counted_wherever_it_stands() {
    for text in [
        "board,goal,target\n123456708,,12345678\n867254301,last,\n",
        "Goal: 12345678\nStart: 123456708\nStart: 123406758\n",
    ] {
        let said = Folder::new().pipe(text, "solve -a bfs", 0).err;
        assert!(said.contains("the leading 0 of 1 board,"), "{text}{said}");
    }
}

#[test]
fn lost_leading_zeros_are_counted_once() {
    let text = "board,goal\n123456708,\n12345678,12345678\n867254301,NA\n";
    let said = Folder::new().pipe(text, "solve -a bfs", 0).err;
    assert!(said.contains("the leading 0 of 2 boards"), "{said}");
}
