use serde_json::Value;

use crate::Folder;

#[test]
fn every_example_layout_has_its_right_reading() {
    let folder = Folder::new();
    let cases: Vec<Value> =
        serde_json::from_str(&folder.copy("tests/layouts", ".").read("expected.json")).unwrap();
    for case in cases {
        let status = case["exit"].as_i64().unwrap_or(0) as i32;
        let run = folder.run(&format!("solve {}", case["file"]), status);
        let reading = |row: &std::collections::HashMap<String, String>| match &*row["status"] {
            "invalid" => "invalid".to_owned(),
            _ => format!("{} = {}", row["board"], row["path_length"]),
        };
        assert!(
            case["rows"].is_null()
                || case["rows"] == Value::from_iter(run.rows().iter().map(reading)),
            "{case}"
        );
        assert!(
            if status == 2 { run.err } else { run.out }
                .contains(case["mentions"].as_str().unwrap_or_default()),
            "{case}"
        );
    }
}

#[test]
fn options_settle_what_detection_cannot() {
    let folder = Folder::new();
    let boards = |input: &str, options: &str| {
        folder
            .pipe(input, &format!("solve {options}"), 0)
            .column("board")
    };
    assert_eq!(
        boards("1 2 3 4 5 0\n1 2 3 4 0 5\n", "--size 3x2"),
        ["1 2/3 4/5 0", "1 2/3 4/0 5"]
    );
    assert_eq!(boards("0,1,2,3\n1,2,0,3\n", "--header"), ["1 2/0 3"]);
    assert_eq!(boards("0,1,2,3\n1,2,0,3\n", "--no-header").len(), 2);
    assert_eq!(
        boards(
            "a~b\n123456708~123456078\n",
            "--delimiter '~' --board-column b --goal-column a"
        ),
        ["1 2 3/4 5 6/0 7 8"]
    );
    assert!(
        folder
            .pipe("a,b\n123456708,123456078\n", "solve", 2)
            .err
            .contains("--board-column")
    );
}

#[test]
fn the_first_input_fixes_the_columns_and_a_bad_one_stops_no_other() {
    let folder = Folder::new();
    folder
        .write("in/a.csv", "Week 3\nid,board,line\n1,123456708,x\n")
        .write("in/b.txt", "no boards here\n");
    let run = folder
        .write(
            "in/c.jsonl",
            r#"{"new": 1, "board": "123456078", "id": "z"}"#,
        )
        .run("solve in", 2);
    assert_eq!(
        (run.column("id"), run.column("input_line")),
        (
            vec!["1".into(), "z".into()],
            vec!["x".into(), String::new()]
        )
    );
    for said in [
        "b.txt: found no board",
        "is left out",
        "the title 'Week 3'",
        "JSON",
    ] {
        assert!(run.err.contains(said), "{}", run.err);
    }
}

#[test]
fn a_count_that_disagrees_is_an_error() {
    assert!(
        Folder::new()
            .pipe("5\n123456708\n123456078\n", "solve", 2)
            .err
            .contains("announces 5")
    );
}

#[test]
fn oversized_input_is_refused() {
    let folder = Folder::new();
    folder
        .write("long.txt", "1 ".repeat(9 << 20))
        .refuses("solve long.txt", "16 MiB");
    folder
        .write("deep.json", "[".repeat(1000))
        .refuses("solve deep.json", "64 deep");
}
