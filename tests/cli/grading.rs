use serde_json::{Value, json};

use crate::{Folder, Run};

/// Three moves from the goal: right, down, right.
const BOARD: &str = "1 2 3/0 4 6/7 5 8";

fn graded(answers: &[Value], options: &str, status: i32) -> Run {
    let record = |(id, moves)| json!({"id": id, "board": BOARD, "moves": moves}).to_string() + "\n";
    let records: String = answers.iter().enumerate().map(record).collect();
    Folder::new().pipe(&records, &format!("verify {options}"), status)
}

#[test]
fn an_answer_in_prose_is_graded_and_one_that_is_missing_is_counted() {
    let replies = [
        "Not up. \\boxed{R, D, R}",
        "move 4 left, move 5 up, move 8 left",
        "move 4 right, move 5 up, move 8 left",
        "\\boxed{RDR} No: \\boxed{DRR}",
        "I would rather not.",
    ];
    let run = graded(&replies.map(Value::from), "--extract auto", 1);
    assert_eq!(
        run.column("verdict"),
        ["optimal", "optimal", "wrong", "wrong", "invalid"]
    );
    assert_eq!(
        run.column("extracted"),
        ["rdr", "4L 5U 8L", "4R 5U 8L", "drr", ""]
    );
    assert_eq!(run.column("moves"), replies);
    assert!(
        run.err.contains("1 answer could not be found"),
        "{}",
        run.err
    );
    let run = graded(&[json!("path=u; path=rdr;")], r"--extract 'path=(\w+)'", 0);
    assert_eq!(run.column("extracted"), ["rdr"]);
}

#[test]
fn a_wrong_path_gets_credit_as_far_as_it_is_legal() {
    let columns = "--columns id,legal_length,distance_left";
    let run = graded(&["rdr", "rdd", "u", "?"].map(Value::from), columns, 1);
    assert_eq!(
        run.out,
        "id,legal_length,distance_left\n0,3,0\n1,2,1\n2,1,4\n3,,\n"
    );
    let run = graded(
        &[json!("4 5 1")],
        &format!("{columns} --notation numbers"),
        1,
    );
    assert_eq!(run.out, "id,legal_length,distance_left\n0,2,1\n");
}

#[test]
fn what_solve_writes_in_any_notation_and_format_verify_reads() {
    let folder = Folder::new();
    folder.write(
        "in.txt",
        format!("{BOARD}\n123456780\n213456780\n1 2 3 4/5 6 0 7\n"),
    );
    let spellings = [
        ("words", "right, down, right"),
        ("cells", "4 7 8"),
        (
            "boards",
            "1 2 3/0 4 6/7 5 8 -> 1 2 3/4 0 6/7 5 8 -> 1 2 3/4 5 6/7 0 8 -> 1 2 3/4 5 6/7 8 0",
        ),
    ];
    let formats = ["csv", "json", "parquet"];
    for (notation, path) in spellings {
        let run = folder.run(&format!("solve in.txt --notation {notation}"), 0);
        assert_eq!(run.column("moves")[0], path);
        for format in &formats[..2 + usize::from(cfg!(feature = "parquet"))] {
            folder.run(
                &format!("solve in.txt --notation {notation} --format {format} -o out"),
                0,
            );
            let run = folder.run(&format!("verify out --notation {notation}"), 0);
            assert_eq!(
                run.column("verdict"),
                ["optimal", "optimal", "correct", "optimal"]
            );
        }
    }
}

#[test]
fn boards_must_be_one_move_apart_and_the_hint_knows_every_notation() {
    let path = json!([
        [1, 2, 3, 4, 0, 6, 7, 5, 8],
        "123456708",
        [[1, 2, 3], [4, 5, 6], [7, 8, 0]]
    ]);
    let run = graded(
        &[path.clone(), json!(["123456708", "123456780"])],
        "--notation boards",
        1,
    );
    assert_eq!(run.column("verdict"), ["optimal", "wrong"]);
    assert!(graded(&[path], "", 1).err.contains("--notation boards"));
    assert!(
        graded(&[json!("4,7,8")], "--notation numbers", 1)
            .err
            .contains("--notation cells")
    );
}

#[test]
fn a_leaderboard_has_a_line_for_each_group() {
    let said = [
        ("b", "rdrud"),
        ("a", "rdr"),
        ("b", "Answer: rd"),
        ("b", "no"),
        ("b", "Answer: u"),
    ];
    let record = |(model, text)| {
        json!({"model": model, "board": BOARD, "reply": {"text": text}}).to_string() + "\n"
    };
    let options = "--moves-column reply.text --extract auto --by model,optimal_length --format csv";
    let run = Folder::new().pipe(&said.map(record).concat(), &format!("verify {options}"), 1);
    // The progress of `b` is the mean of 1, 2/3, 0 and 0.
    assert_eq!(
        run.out,
        "model,optimal_length,answers,solved_share,optimal_share,mean_excess,mean_progress\n\
         a,3,1,1,1,0,1\nb,3,4,0.25,0,2,0.416667\n"
    );
}

#[test]
fn a_known_length_is_trusted_and_a_missing_one_is_worked_out() {
    let text = format!("board,moves,best\n{BOARD},rdr,1\n{BOARD},rdr,\n");
    let run = Folder::new().pipe(&text, "verify --known best", 0);
    assert_eq!(
        [run.column("optimal_length"), run.column("excess")],
        [["1", "3"], ["2", "0"]]
    );
}

#[test]
fn a_board_too_large_for_a_proof_has_a_bound_and_a_reference() {
    let folder = Folder::new();
    folder.run("generate --size 6x6 --walk 40 --seed 1 -o in.txt", 0);
    folder.run(
        "solve in.txt -a construct --columns board,moves -o clumsy.csv",
        0,
    );
    let found = folder.run("solve in.txt", 0);
    let run = folder.run(
        "verify clumsy.csv --columns lower_bound,reference_length,optimal_length",
        0,
    );
    assert_eq!(run.column("lower_bound"), found.column("lower_bound"));
    assert_eq!(run.column("reference_length"), found.column("path_length"));
    assert_eq!(run.column("optimal_length"), [""]);
    assert_eq!(
        folder
            .run("verify --board 123456708 --moves r", 0)
            .column("verdict"),
        ["optimal"]
    );
}

#[test]
fn groups_are_told_apart_by_their_text() {
    let answers = "board,moves,model\n123456708,r,3.1\n123456708,l,3.10\n123456708,r,1e999\n";
    let run = Folder::new().pipe(answers, "verify --by model --format csv", 1);
    assert_eq!(run.column("model"), ["3.1", "3.10", "1e999"]);
    assert_eq!(run.column("solved_share"), ["1", "0", "1"]);
}

#[test]
fn a_known_column_that_holds_no_lengths_is_mentioned() {
    let answers = "board,moves,model\n123456708,r,large\n";
    let run = Folder::new().pipe(answers, "verify --known model", 0);
    assert_eq!(run.column("verdict"), ["optimal"]);
    assert!(run.err.contains("1 cell with no distance"), "{}", run.err);
}
