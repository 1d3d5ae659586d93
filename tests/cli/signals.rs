use std::io::{Read, Write};

use crate::{Folder, HARDEST, Running, files, wait_until};

fn stop(folder: &Folder, mut solver: Running, signal: &str) -> (Option<i32>, String) {
    assert!(
        folder
            .shell(&format!("kill -{signal} {}", solver.0.id()))
            .status
            .success()
    );
    solver.end()
}

#[test]
fn a_signal_stops_a_hard_board_and_says_how_to_go_on() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let command = format!(
            "solve --board 123456708 --board '{HARDEST}' -a idastar --heuristic manhattan --columns row,status -o out.csv"
        );
        let solver = folder.spawn(&format!("{command} --force"));
        wait_until(|| folder.read("out.csv").contains("optimal"));
        let (code, said) = stop(&folder, solver, signal);
        assert!(
            code == Some(status) && said.ends_with(&format!("{command} --resume\n")),
            "{said}"
        );
        assert_eq!(folder.read("out.csv"), "row,status\n1,optimal\n");
    }
}

#[test]
fn a_signal_stops_a_blocked_read() {
    let folder = Folder::new();
    let solver = folder.spawn("solve -o out.csv");
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("out.csv").contains("optimal"));
    assert_eq!(stop(&folder, solver, "INT").0, Some(130));
    folder.pipe("123456708\n123456078\n", "solve -o out.csv --resume", 0);
    assert_eq!(folder.read("out.csv").lines().count(), 3);
}

#[test]
fn a_signal_leaves_no_row_for_the_search_that_it_stops_or_for_a_later_board() {
    let folder = Folder::new();
    let solver = folder.spawn(&format!(
        "solve --board '{HARDEST}' --board 123456708 -a idastar --heuristic manhattan -j2 \
         --columns row,status -o out.csv"
    ));
    wait_until(|| folder.read("out.csv.run").contains("2,optimal"));
    assert_eq!(stop(&folder, solver, "TERM").0, Some(143));
    assert_eq!(folder.read("out.csv"), "row,status\n");
    let record = folder.read("out.csv.run");
    assert!(record.ends_with("2,optimal\\n\"}}\n"), "{record}");
}

#[test]
fn a_signal_stops_a_blocked_write() {
    let folder = Folder::new();
    folder.run("generate -n 100000 --seed 1 -o boards.txt", 0);
    let mut solver = folder.spawn("solve boards.txt -a lookup");
    // The rows are far more than the pipe holds.
    let out = solver.0.stdout.as_mut().unwrap();
    out.read_exact(&mut [0; 1000]).unwrap();
    assert_eq!(stop(&folder, solver, "INT"), (Some(130), String::new()));
}

#[test]
fn a_signal_stops_a_table_build() {
    let folder = Folder::new();
    let builder = folder.spawn("tables build --size 4x4 -j1");
    wait_until(|| !files(&folder.path("cache")).is_empty());
    assert_eq!(stop(&folder, builder, "TERM").0, Some(143));
    assert_eq!(folder.run("tables list", 0).out, "");
}
