use std::collections::HashMap;

use serde_json::Value;

use crate::{Folder, ROOT};

/// Each file of a folder is read as its `expected.json` says.
fn assert_read_as_expected(examples: &str) {
    let folder = Folder::new();
    let cases = folder.copy(examples, ".").read("expected.json");
    for case in serde_json::from_str::<Vec<Value>>(&cases).unwrap() {
        let status = case["exit"].as_i64().unwrap_or(0) as i32;
        let options = case["options"].as_array().into_iter().flatten();
        let options: String = options.map(|option| format!(" {option}")).collect();
        let run = folder.run(&format!("solve {}{options}", case["file"]), status);
        let reading = |row: &HashMap<String, String>| match &*row["status"] {
            "invalid" => "invalid".to_owned(),
            _ => format!("{} = {}", row["board"], row["path_length"]),
        };
        let rows = Value::from_iter(run.rows().iter().map(reading));
        assert!(case["rows"].is_null() || case["rows"] == rows, "{case}");
        let said = if status == 2 { run.err } else { run.out };
        assert!(
            said.contains(case["mentions"].as_str().unwrap_or_default()),
            "{case}"
        );
    }
}

#[test]
fn common_layouts_have_their_right_readings() {
    assert_read_as_expected("tests/layouts");
}

#[test]
#[cfg(all(feature = "parquet", feature = "xlsx"))]
fn layouts_from_the_wild_have_theirs() {
    assert_read_as_expected("tests/layouts/wild");
}

#[test]
fn a_layout_is_guessed_and_never_a_tile() {
    assert_read_as_expected("tests/layouts/evidence");
}

#[test]
fn files_as_students_contests_and_notebooks_write_them_have_theirs() {
    assert_read_as_expected("tests/layouts/typed");
}

#[test]
#[cfg(all(feature = "parquet", feature = "xlsx"))]
fn binary_files_read_as_tables_do() {
    assert_read_as_expected("tests/layouts/binary");
}

#[test]
#[cfg(all(feature = "parquet", feature = "xlsx"))]
fn a_damaged_binary_file_is_an_error_and_no_crash() {
    let folder = Folder::new();
    for name in ["array.npy", "table.parquet", "sheet.xlsx"] {
        let bytes = std::fs::read(format!("{ROOT}/tests/layouts/wild/{name}")).unwrap();
        folder.write(name, &bytes[..bytes.len() * 2 / 3]);
        folder.refuses(&format!("solve {name}"), "it cannot be read as");
        for at in (4..bytes.len()).step_by(bytes.len() / 40) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x55;
            let mut command = folder
                .write(name, damaged)
                .command(&format!("solve {name}"));
            let output = command.output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let is_orderly = matches!(output.status.code(), Some(0..=2));
            assert!(
                is_orderly && !said.contains("panicked"),
                "{name}, byte {at}: {said}"
            );
        }
    }
}

#[test]
fn every_line_that_is_not_data_is_accounted_for() {
    let text = "Week 3\n# 1 2 3 4 5 6 0 7 8\n123456708\nHard ones\n867254301\n123456078\n867254301\n# by me\n";
    let said = Folder::new().pipe(text, "solve", 0).err;
    for part in [
        "skipped the title 'Week 3', the heading 'Hard ones', 2 comments",
        "the comment on line 2 holds a board",
        "give --pairs",
    ] {
        assert!(said.contains(part), "{said}");
    }
    let said = Folder::new()
        .pipe("board,next\n123456708,123456780\n", "solve", 0)
        .err;
    assert!(said.contains("boards in column 'next' too"), "{said}");
}

#[test]
fn a_layout_that_had_to_be_worked_out_is_announced_before_any_row() {
    let said = |header: &str| {
        let text = format!("id,{header}\n1,123456708\n");
        Folder::new().pipe(&text, "solve", 0).err
    };
    let [guessed, named] = ["layout", "board"].map(said);
    assert!(
        guessed.starts_with("stdin: CSV, the board in column 'layout'\n"),
        "{guessed}"
    );
    assert!(!named.contains("CSV"), "{named}");
}

#[test]
fn a_pattern_reads_what_nothing_else_does() {
    let folder = Folder::new();
    let log = "<job 7>123456708=>123456780<\nnoise\n<job 9>123456780=>123450786<\n";
    let pattern = r"job (?<job>\d+)>(?<board>\d+)=>(?<goal>\d+)";
    let run = folder.pipe(
        log,
        &format!("solve --pattern '{pattern}' --columns JOB,moves"),
        0,
    );
    assert_eq!(run.out, "JOB,moves\n7,r\n9,u\n");
    assert!(
        run.err.contains("the unmatched line 'noise'"),
        "{}",
        run.err
    );
    assert!(
        folder
            .pipe("nothing here\n", "solve", 2)
            .err
            .contains("--pattern")
    );
}

#[test]
fn an_encoding_can_be_named() {
    let folder = Folder::new();
    folder.write("a.csv", b"name,board\n\x94\xd5\x96\xca,123456708\n");
    assert_eq!(
        folder
            .run("solve a.csv --encoding shift_jis", 0)
            .column("name"),
        ["盤面"]
    );
    folder.write(
        "b.txt",
        Vec::from_iter("123456708".bytes().flat_map(|byte| [byte, 0])),
    );
    folder.refuses("solve b.txt", "--encoding utf-16le");
    assert_eq!(
        folder
            .run("solve b.txt --encoding utf_16_le", 0)
            .column("moves"),
        ["r"]
    );
}

#[test]
fn a_stray_quote_costs_one_row_however_much_follows() {
    let rows = "3,123456708\n".repeat(1_500_000);
    let folder = Folder::new();
    folder.write("stray.csv", format!("id,board\n\"2,123456708\n{rows}"));
    let run = folder.run("solve stray.csv -a lookup --columns status", 1);
    assert!(run.out == format!("status\ninvalid\n{}", "optimal\n".repeat(1_500_000)));
}

#[test]
fn equal_names_make_different_columns() {
    let text = format!(
        "board{}\n123456708{}\n",
        ",c".repeat(4000),
        ",a".repeat(4000)
    );
    let rows = Folder::new().pipe(&text, "solve", 0).rows();
    assert_eq!(rows[0].values().filter(|value| *value == "a").count(), 4000);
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
fn every_input_adds_its_columns_and_a_bad_one_stops_no_other() {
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
    assert_eq!(run.column("new"), ["", "1"]);
    for said in ["b.txt: found no board", "the title 'Week 3'"] {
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
fn a_size_is_not_mistaken_for_a_count() {
    let folder = Folder::new();
    let said = folder
        .pipe(&"3\n1 2 3\n4 0 6\n7 5 8\n".repeat(2), "solve", 0)
        .err;
    assert!(!said.contains("announces"), "{said}");
    folder.pipe("3\n1 2 3\n4 0\n7 5 8\n", "solve", 1);
}

#[test]
fn an_indented_array_is_json_and_no_text_with_headings() {
    let board = "[\n 1,\n 2,\n 3,\n 4,\n 0,\n 6,\n 7,\n 5,\n 8\n ]";
    let run = Folder::new().pipe(&format!("[\n {board},\n {board}\n]\n"), "solve", 0);
    assert!(
        run.err.starts_with("stdin: boards in brackets\n"),
        "{}",
        run.err
    );
}

#[test]
fn a_row_that_is_labelled_as_the_goal_is_no_start() {
    let folder = Folder::new();
    folder.write("a.csv", "name,value\nstart,123406758\ngoal,123456708\n");
    assert_eq!(folder.run("solve a.csv", 0).column("path_length"), ["1"]);
    let said = folder
        .pipe("7,start,123406758\n7,goal,123456708\n", "solve", 0)
        .err;
    assert!(said.contains("line 2 speaks of a goal"), "{said}");
}

#[test]
fn oversized_input_is_refused() {
    let folder = Folder::new();
    folder
        .write("long.txt", "1 ".repeat(33 << 20))
        .refuses("solve long.txt", "64 MiB");
    folder
        .write("deep.json", "[".repeat(1000))
        .refuses("solve deep.json", "64 deep");
}
