use std::{
    io::{Read, Write},
    process::Stdio,
    thread,
    time::Duration,
};

use crate::{Folder, HARDEST, Running, files, wait_until};

#[test]
fn a_signal_stops_a_hard_board_and_says_how_to_go_on() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let command = format!(
            "solve --board 123456708 --board '{HARDEST}' -a idastar --heuristic manhattan --columns row,status -o out.csv"
        );
        let mut solver = folder.spawn(&format!("{command} --force"));
        wait_until(|| folder.read("out.csv.part").contains("optimal"));
        let (code, said) = solver.stop(signal);
        assert!(
            code == Some(status) && said.ends_with(&format!("{command} --resume\n")),
            "{said}"
        );
        assert!(
            said.contains("the rows so far are in out.csv.part"),
            "{said}"
        );
        assert_eq!(folder.read("out.csv.part"), "row,status\n1,optimal\n");
        assert!(!folder.path("out.csv").exists());
    }
}

#[test]
fn a_signal_keeps_the_path_that_is_being_improved() {
    let folder = Folder::new();
    // On a larger board, an unoptimised build on a busy machine ends its beam's layer too late.
    let board = folder.run("generate --size 4x6 --count 1 --seed 1", 0).out;
    let board = board.trim();
    let mut solver = folder.spawn(&format!(
        "solve --board 123456708 --board '{board}' -a construct --improve 1h -j1 -o out.csv"
    ));
    wait_until(|| folder.read("out.csv.part").contains("optimal"));
    // Construction takes microseconds, and nothing tells from outside that it is over.
    thread::sleep(Duration::from_secs(1));
    assert_eq!(solver.stop("INT").0, Some(130));
    assert_eq!(
        folder.run("verify out.csv.part", 0).column("verdict"),
        ["optimal", "correct"]
    );
}

#[test]
fn a_signal_stops_a_blocked_read() {
    let folder = Folder::new();
    let mut solver = folder.spawn("solve -o out.csv");
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("out.csv.part").contains("optimal"));
    assert_eq!(solver.stop("INT").0, Some(130));
    folder.pipe("123456708\n123456078\n", "solve -o out.csv --resume", 0);
    assert_eq!(folder.read("out.csv").lines().count(), 3);
}

#[test]
fn a_signal_leaves_no_row_for_the_search_that_it_stops_or_for_a_later_board() {
    let folder = Folder::new();
    let mut solver = folder.spawn(&format!(
        "solve --board '{HARDEST}' --board 123456708 -a idastar --heuristic manhattan -j2 \
         --columns row,status -o out.csv"
    ));
    wait_until(|| folder.read("out.csv.run").contains("2,optimal"));
    assert_eq!(solver.stop("TERM").0, Some(143));
    assert_eq!(folder.read("out.csv.part"), "row,status\n");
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
    assert_eq!(solver.stop("INT"), (Some(130), String::new()));
}

#[test]
fn a_signal_stops_a_table_build() {
    let folder = Folder::new();
    let mut builder = folder.spawn("tables build --size 4x4 -j1");
    wait_until(|| !files(&folder.path("cache")).is_empty());
    assert_eq!(builder.stop("TERM").0, Some(143));
    assert_eq!(folder.run("tables list", 0).out, "");
}

#[test]
fn a_signal_and_its_echo_are_one() {
    let folder = Folder::new();
    let mut solver = folder.spawn("solve -o out.csv");
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("out.csv.part").contains("optimal"));
    for _ in 0..2 {
        // SAFETY: it only sends a signal, to a child that has not been waited for.
        unsafe { libc::kill(solver.0.id() as i32, libc::SIGTERM) };
        // Two signals that are both pending would arrive as one.
        thread::sleep(Duration::from_millis(1));
    }
    let (status, said) = solver.end();
    assert!(status == Some(143) && said.contains("--resume"), "{said}");
}

#[test]
fn an_ignored_ctrl_c_stays_ignored() {
    let folder = Folder::new();
    let mut script = folder.script("sh", "trap '' INT; exec tilesolve solve -o out.csv");
    let mut solver = Running(
        script
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("out.csv.part").contains("optimal"));
    solver.signal("INT");
    drop(solver.0.stdin.take());
    assert_eq!(solver.end().0, Some(0));
}

#[test]
fn a_stopped_generator_keeps_whole_boards_and_names_its_seed() {
    for kind in ["", "--walk 1e6", "--size 6x6 --depth 24"] {
        let folder = Folder::new();
        let mut generator = folder.spawn(&format!("generate {kind} -n 1e9 -o boards.txt"));
        wait_until(|| {
            folder
                .path("boards.txt.part")
                .metadata()
                .is_ok_and(|it| it.len() > 0)
        });
        let (status, said) = generator.stop("INT");
        assert_eq!(status, Some(130));
        let seed = said
            .split_whitespace()
            .find(|word| word.parse::<u64>().is_ok());
        let kept = folder.read("boards.txt.part");
        let again = format!(
            "generate {kind} -n {} --seed {}",
            kept.lines().count(),
            seed.unwrap()
        );
        assert!(folder.run(&again, 0).out == kept, "{kind}");
    }
}

#[test]
fn a_signal_leaves_no_packed_file_that_lacks_rows() {
    let folder = Folder::new();
    let mut verifier = folder.spawn("verify -o out.json --input-format csv");
    let mut input = verifier.0.stdin.take().unwrap();
    write!(input, "board,moves\n{}", "123456708,r\n".repeat(20)).unwrap();
    wait_until(|| folder.read("out.json.part").lines().count() == 20);
    let (status, said) = verifier.stop("INT");
    assert!(
        status == Some(130) && said.contains("out.json.part"),
        "{said}"
    );
    assert!(!folder.path("out.json").exists());
}

#[test]
fn a_signal_stops_a_run_that_has_had_no_valid_board() {
    let folder = Folder::new();
    let mut solver = folder.spawn("solve --size 3x3 -q -j1 --columns status -o out.csv");
    let mut input = solver.0.stdin.take().unwrap();
    let boards = "1 1 3 4 5 6 7 8 0\n".repeat(10_000);
    let feeder = thread::spawn(move || while input.write_all(boards.as_bytes()).is_ok() {});
    wait_until(|| folder.read("out.csv.part").contains("invalid"));
    let (code, said) = solver.stop("INT");
    assert!(code == Some(130) && !said.contains("panic"), "{said}");
    feeder.join().unwrap();
}
