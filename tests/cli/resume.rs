//! Whatever happens to a run, it ends in the file of an unbroken one, or in a clear refusal.

use std::{fs, io::Write, thread, time::Duration};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

use crate::{Folder, HARDEST, UNTIMED, sorted, wait_until};

/// Boards with a note that needs quotes and holds a line break.
fn noted_boards(folder: &Folder, count: usize) -> String {
    let boards = folder.run(&format!("generate -n {count} --seed 1"), 0).out;
    let input = boards
        .lines()
        .fold("board,note\n".to_owned(), |text, board| {
            text + board + ",\"a \"\"b\"\"\nc\"\n"
        });
    folder.write("in.csv", &input);
    input
}

#[test]
fn hundreds_of_kills_at_random_moments_lose_nothing() {
    let folder = Folder::new();
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let input = noted_boards(&folder, 4000);
    for options in [
        "in.csv",
        "in.csv --format jsonl",
        "in.csv --unordered --format tsv",
        "-",
    ] {
        let command = format!("solve {options} {UNTIMED},note --heuristic manhattan -j3");
        let whole = folder.pipe(&input, &command, 0).out;
        let mut kills = 0;
        let mut kills_among_the_rows = 0;
        while kills < 55 {
            let mut kept = String::new();
            let mut patience = 8000;
            for name in ["out", "out.part", "out.run"] {
                let _ = fs::remove_file(folder.path(name));
            }
            loop {
                let mut solver = folder.spawn(&format!("{command} -o out --resume"));
                let mut pipe = solver.0.stdin.take().unwrap();
                let input = input.clone();
                thread::spawn(move || pipe.write_all(input.as_bytes()));
                thread::sleep(Duration::from_micros(random.next_u64() % patience));
                solver.0.kill().unwrap();
                let (status, said) = solver.end();
                let is_published = folder.path("out").exists();
                let text = folder.read(if is_published { "out" } else { "out.part" });
                assert!(!is_published || text.len() == whole.len(), "{command}");
                assert!(
                    text.starts_with(&kept) && status.is_none_or(|status| status == 0),
                    "{command}: {said}"
                );
                // Every row here is at most two lines long.
                kept = text
                    .split_inclusive('\n')
                    .take(text.lines().count().saturating_sub(2))
                    .collect();
                if status.is_some() {
                    break;
                }
                kills += 1;
                kills_among_the_rows += usize::from(!kept.is_empty() && text.len() < whole.len());
                patience = patience * 9 / 8;
            }
            let resumed = folder.read("out");
            assert!(
                if options.contains("unordered") {
                    sorted(&resumed) == sorted(&whole)
                } else {
                    resumed == whole
                },
                "{command}"
            );
        }
        assert!(kills_among_the_rows > 0, "{command}");
    }
}

#[test]
fn every_option_that_shapes_the_rows_is_in_the_record_as_format_1_spells_it() {
    let folder = Folder::new();
    folder.write("in.csv", "a;b\n123456708;last\n");
    let settings = |options: &str| {
        folder.run(&format!("solve in.csv {options} -o out --shard 0/1"), 0);
        let record = folder.read("out.run");
        let (_, rest) = record.split_once("\"settings\":{").unwrap();
        rest.split_once('}').unwrap().0.replace('"', "")
    };
    assert_eq!(settings("--weight 1 --move-order ulrd --goal last -j1"), "");
    assert_eq!(
        settings("-a astar --heuristic manhattan --weight 1.5 --max-nodes 1e3 --timeout 1m"),
        "algorithm:astar,heuristic:manhattan,max-nodes:1000,timeout:60s,weight:1.5"
    );
    assert_eq!(
        settings("--optimal --move-order dlru --goal first --notation tile --unordered"),
        "goal:first,move-order:dlru,notation:tile,optimal:,unordered:"
    );
    assert_eq!(
        settings("--beam-width 9 --size 3x3 --input-format csv --header"),
        "beam-width:9,header:,input-format:csv,size:3x3"
    );
    assert_eq!(
        settings("--board-column a --goal-column b --delimiter ';'"),
        "board-column:a,delimiter:;,goal-column:b"
    );
}

#[test]
fn a_file_cut_at_any_byte_is_completed() {
    let folder = Folder::new();
    noted_boards(&folder, 2);
    for options in ["", "--format jsonl", "--unordered -j1"] {
        let command = format!("solve in.csv --columns row,note {options} -o out");
        folder.run(&format!("{command} --force --shard 0/1"), 0);
        let whole = folder.read("out");
        let finished = folder.read("out.run");
        let unfinished = &finished[..finished.find("{\"finished\"").unwrap() + 5];
        let states = [("out.part", unfinished), ("out", &finished)];
        for (cut, (file, record)) in (0..=whole.len()).zip(states.into_iter().cycle()) {
            fs::remove_file(folder.path("out")).unwrap();
            folder
                .write(file, &whole[..cut])
                .write("out.run", record)
                .run(&format!("{command} --resume"), 0);
            assert_eq!(folder.read("out"), whole, "cut at {cut}");
        }
    }
}

#[test]
fn a_full_disk_is_an_error_that_resume_repairs() {
    let folder = Folder::new();
    noted_boards(&folder, 3000);
    let command = format!("solve in.csv {UNTIMED},note");
    let full = folder.shell(&format!("ulimit -f 100; tilesolve {command} -o out.csv"));
    assert!(
        full.status.code() == Some(2)
            && String::from_utf8_lossy(&full.stderr).contains("cannot write out.csv")
    );
    folder.refuses(&format!("{command} -o out.csv"), "unfinished");
    folder.run(&format!("{command} -o out.csv --resume"), 0);
    assert_eq!(folder.read("out.csv"), folder.run(&command, 0).out);
}

#[test]
fn other_input_or_settings_are_refused_and_change_nothing() {
    let folder = Folder::new();
    let input = noted_boards(&folder, 20);
    folder.run("solve in.csv -o file.csv --resume", 0);
    folder.pipe(&input, "solve -o pipe.csv --resume", 0);
    let before = ["file.csv", "pipe.csv"].map(|name| folder.read(name));
    assert!(
        folder
            .run("solve in.csv -o file.csv --resume -j1 --memory 1G", 0)
            .err
            .contains("already finished")
    );
    folder.refuses(
        "solve in.csv -o file.csv --resume --goal first",
        "without --goal, not with --goal first",
    );
    folder.refuses(
        "solve in.csv -o file.csv --resume --columns row",
        "with the columns row,board",
    );
    for other in [
        input.replacen("\nc", "\nd", 1),
        input.clone() + "123456708,\n",
        input[..input.len() - 30].to_owned(),
    ] {
        folder
            .write("in.csv", &other)
            .refuses("solve in.csv -o file.csv --resume", "other input");
        assert!(
            folder
                .pipe(&other, "solve -o pipe.csv --resume", 2)
                .err
                .contains("other input")
        );
    }
    assert_eq!(
        before,
        ["file.csv", "pipe.csv"].map(|name| folder.read(name))
    );
    folder
        .write("mine.csv", "row\n")
        .refuses("solve in.csv -o mine.csv --resume", "no run record");
}

#[test]
fn rows_that_wait_behind_a_slow_board_survive_a_kill_and_a_second_run_is_refused() {
    let folder = Folder::new();
    let command = format!(
        "solve --board '{HARDEST}' --board 867254301 --board 1230 -a idastar --heuristic manhattan -j2 --timeout 4s -o out.csv"
    );
    let solver = folder.spawn(&command);
    wait_until(|| folder.read("out.csv.run").matches("{\"held\"").count() == 2);
    folder.refuses(&format!("{command} --force"), "another run is writing");
    drop(solver);
    let record = folder.read("out.csv.run");
    folder.run(&format!("{command} --resume"), 1);
    // A row that was solved again would have another time.
    let out = folder.read("out.csv");
    assert!(
        out.lines().count() == 4 && out.lines().skip(2).all(|row| record.contains(row)),
        "{out}"
    );
    folder.run(&format!("{command} --resume"), 1);
}

#[test]
fn an_output_inside_the_input_folder_can_be_resumed() {
    let folder = Folder::new();
    folder
        .write("set/a.txt", "123456708\n")
        .run("solve set -o set/out.csv --resume", 0);
    assert!(
        folder
            .run("solve set -o set/out.csv --resume", 0)
            .err
            .contains("already finished")
    );
}

/// Ways to spoil the third of a file's lines.
const EDITS: [fn(&mut Vec<String>); 4] = [
    |lines| drop(lines.remove(2)),
    |lines| lines.insert(2, lines[2].clone()),
    |lines| lines.swap(2, 3),
    |lines| lines[2] = lines[2].replace('u', "d"),
];

/// Runs the command to its end, and leaves its files as a kill just before that would have.
fn all_but_finished(folder: &Folder, command: &str) -> String {
    folder.run("generate -n 20 --seed 1 -o in.txt", 0);
    folder.run(command, 0);
    let record = folder.read("out.run");
    folder.write("out.run", &record[..record.find("{\"finished").unwrap()]);
    fs::rename(folder.path("out"), folder.path("out.part")).unwrap();
    folder.read("out.part")
}

#[test]
fn an_edited_file_is_refused_with_the_length_that_is_sound() {
    for options in ["", "--unordered -j1", "--format jsonl"] {
        for edit in EDITS {
            let folder = Folder::new();
            let command = format!(
                "solve in.txt --heuristic manhattan --columns moves {options} -o out --resume"
            );
            let whole = all_but_finished(&folder, &command);
            let mut lines: Vec<String> = whole.split_inclusive('\n').map(Into::into).collect();
            edit(&mut lines);
            let said = folder
                .write("out.part", lines.concat())
                .run(&command, 2)
                .err;
            assert_eq!(folder.read("out.part"), lines.concat());

            let (_, advice) = said.split_once("cut it to ").expect(&said);
            let sound: usize = advice.split(' ').next().unwrap().parse().unwrap();
            assert!(sound >= lines[..2].concat().len());
            folder
                .write("out.part", &lines.concat()[..sound])
                .run(&command, 0);
            assert_eq!(folder.read("out"), whole);
        }
    }
}

#[test]
fn a_hole_of_zero_bytes_is_solved_again_and_the_rows_before_it_are_kept() {
    let folder = Folder::new();
    let command = "solve in.txt --heuristic manhattan --columns row,moves -o out --resume";
    let whole = all_but_finished(&folder, command);
    let mut holed = whole.clone().into_bytes();
    holed[whole.find("\n8,").unwrap() + 4..][..100].fill(0);
    let said = folder.write("out.part", holed).run(command, 0).err;
    assert!(said.contains("kept 7 rows"), "{said}");
    assert_eq!(folder.read("out"), whole);
}

#[test]
fn a_kill_between_the_rename_and_the_last_note_loses_no_row() {
    let folder = Folder::new();
    // A row that was solved again would have another time.
    let command = "solve in.txt --columns row,time_ns -o out --resume";
    let whole = all_but_finished(&folder, command);
    fs::rename(folder.path("out.part"), folder.path("out")).unwrap();
    let said = folder.run(command, 0).err;
    assert!(said.contains("kept 20 rows"), "{said}");
    assert_eq!(folder.read("out"), whole);
}

#[test]
fn a_run_of_format_1_is_checked_by_its_row_numbers() {
    let folder = Folder::new();
    let command = "solve in.txt --columns row,moves -o out --resume";
    let whole = all_but_finished(&folder, command);
    fs::remove_file(folder.path("out.part")).unwrap();
    let record = folder.read("out.run").replace("_run\":3", "_run\":1");
    folder.write("out.run", record.split_inclusive('\n').next().unwrap());
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    folder.write("out", lines[..4].concat() + lines[5]);
    folder.refuses(command, "changed out after its first 3 rows");
    let said = folder.write("out", lines[..4].concat()).run(command, 0).err;
    assert!(said.contains("kept 3 rows") && folder.read("out") == whole);
    folder.write("out", whole.replace('u', "d"));
    folder.refuses(command, "changed out");
}
