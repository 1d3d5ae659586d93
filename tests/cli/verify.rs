use crate::Folder;

#[test]
fn each_kind_of_answer_has_its_verdict() {
    let answers = [
        "123456708,r",
        "123456708,lrr",
        "123456708,d",
        "123456708,l",
        "213456780,unsolvable",
        "123456708,-1",
        "12345670,r",
    ];
    let run = Folder::new().pipe(
        &format!("board,moves\n{}\n", answers.join("\n")),
        "verify",
        1,
    );
    assert_eq!(
        run.column("verdict"),
        [
            "optimal", "correct", "wrong", "wrong", "correct", "wrong", "invalid"
        ]
    );
    assert_eq!(run.column("excess")[..3], ["0", "2", ""]);
    assert_eq!(
        run.column("error")[2..4],
        [
            "move 1 takes the blank off the bottom edge",
            "the path ends at 1 2 3/4 5 6/0 7 8"
        ]
    );
}

#[test]
fn claimed_lengths_are_checked_against_the_shortest() {
    let claims = ["31", "33", "32", "29", "many"]
        .map(|length| format!("{{\"board\": \"867254301\", \"cost\": \"{length}\"}}\n"));
    let run = Folder::new().pipe(&claims.concat(), "verify --length-column cost", 1);
    assert_eq!(
        run.column("verdict"),
        ["optimal", "correct", "wrong", "wrong", "invalid"]
    );
}

#[test]
fn the_output_of_solve_passes_in_every_notation() {
    let folder = Folder::new();
    let boards = folder
        .run("generate -n 20 --seed 1 --goal snail --unsolvable 0.2", 0)
        .out;
    let boards = boards
        + &folder
            .run("generate --size 6x5 --seed 1 --goal snail", 0)
            .out;
    for (notation, format) in [
        ("blank", "csv"),
        ("tile", "tsv"),
        ("compact", "jsonl"),
        ("numbers", "csv"),
    ] {
        let solved = folder
            .pipe(
                &boards,
                &format!(
                    "solve --goal snail --beam-width 20 --notation {notation} --format {format}"
                ),
                0,
            )
            .out;
        let run = folder.pipe(&solved, &format!("verify --notation {notation}"), 0);
        assert!(run.err.contains("16 optimal, 5 correct"), "{}", run.err);
    }
}

#[test]
fn the_summary_suggests_the_notation_that_was_meant() {
    assert!(
        Folder::new()
            .pipe("board,moves\n123456078,LL\n", "verify", 1)
            .err
            .contains("--notation tile")
    );
}
