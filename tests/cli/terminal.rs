//! What happens only on a terminal.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{fd::FromRawFd, unix::process::CommandExt},
    ptr,
};

use crate::{Folder, HARDEST, Running, UNTIMED, wait_until};

/// Runs a script as a terminal's only program. Returns it, and the user's end of the terminal.
fn on_a_terminal(folder: &Folder, script: &str) -> (Running, File) {
    let (mut user, mut program) = (0, 0);
    // SAFETY: the call only writes the two descriptors, which then belong to the files alone.
    let [user, program] = unsafe {
        let opened = libc::openpty(
            &mut user,
            &mut program,
            ptr::null_mut(),
            ptr::null(),
            ptr::null(),
        );
        assert_eq!(opened, 0);
        // The clones, unlike these, are not passed on to other tests' processes.
        [user, program].map(|end| File::from_raw_fd(end).try_clone().unwrap())
    };
    let mut bash = folder.script("bash", script);
    bash.env("TERM", "xterm");
    bash.stdin(program.try_clone().unwrap());
    bash.stdout(program.try_clone().unwrap());
    bash.stderr(program);
    // SAFETY: both calls are async-signal-safe.
    unsafe {
        bash.pre_exec(|| {
            if libc::setsid() == -1 || libc::ioctl(0, libc::TIOCSCTTY, 0) == -1 {
                return Err(io::Error::last_os_error());
            }
            Ok(())
        });
    }
    (Running(bash.spawn().unwrap()), user)
}

/// Reads until `text` has been shown, and returns all that has.
fn shown_up_to(terminal: &mut File, text: &str) -> String {
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains(text) {
        let mut block = [0; 4096];
        let count = terminal
            .read(&mut block)
            .expect("it is shown before the end");
        shown.extend_from_slice(&block[..count]);
    }
    String::from_utf8_lossy(&shown).into()
}

#[test]
fn ctrl_c_saves_the_rows_and_ends_a_shell_loop() {
    let folder = Folder::new();
    let script = format!(
        "for turn in 1 2; do tilesolve solve --board 123456708 --board '{HARDEST}' -a idastar \
         --heuristic zero -o $turn.csv; done"
    );
    let (mut bash, mut terminal) = on_a_terminal(&folder, &script);
    wait_until(|| folder.read("1.csv.part").contains("optimal"));
    terminal.write_all(b"\x03").unwrap();
    shown_up_to(&mut terminal, "--resume");
    wait_until(|| bash.0.try_wait().unwrap().is_some() || folder.path("2.csv.part").exists());
    assert!(!folder.path("2.csv.part").exists());
}

#[test]
fn control_characters_are_spelt_out_whatever_the_terminal_is_called() {
    for name in [
        "-",
        "/dev/stdout",
        "/dev/stderr",
        "/dev/fd/2",
        "/dev/tty",
        "link",
    ] {
        let folder = Folder::new();
        folder.write("in.csv", "board,note\n123456708,a\u{1b}[2Jz\n");
        let script = format!("ln -s /dev/stderr link; tilesolve solve -q in.csv -o {name}; read");
        let (_bash, mut terminal) = on_a_terminal(&folder, &script);
        let shown = shown_up_to(&mut terminal, "2Jz");
        assert!(shown.contains("a\\u{1b}[2Jz"), "{name}: {shown:?}");
    }
}

#[test]
fn generate_shows_its_progress() {
    let folder = Folder::new();
    let script = "exec tilesolve generate --walk 1e6 -n 1e6 -o boards.txt";
    let (_generator, mut terminal) = on_a_terminal(&folder, script);
    assert!(shown_up_to(&mut terminal, "left").contains("/1,000,000 boards"));
}

#[test]
fn a_hard_board_shows_its_progress_and_resumes_to_the_unbroken_row() {
    let folder = Folder::new();
    // Instance 60 of Korf (1985), with weak tables.
    let command = format!(
        "solve --board '11 14 13 1/2 3 12 4/15 7 9 5/10 6 8 0' --goal first \
         --heuristic 'pdb(1 2 3 4/5 6 7 8/9 10 11 12/13 14 15)' {UNTIMED}"
    );
    let script = format!("tilesolve {command} -j1 -o out.csv; read");
    let (_bash, mut terminal) = on_a_terminal(&folder, &script);
    assert!(shown_up_to(&mut terminal, " in all").contains("% of bound 6"));
    terminal.write_all(b"\x03").unwrap();
    shown_up_to(&mut terminal, "--resume");
    assert!(folder.read("out.csv.run").contains("\"search\""));

    wait_until(|| {
        folder
            .command(&format!("{command} -o out.csv --resume"))
            .status()
            .unwrap()
            .success()
    });
    assert_eq!(folder.read("out.csv"), folder.run(&command, 0).out);
}

/// What a script shows, without its colours and its bars.
fn screen(folder: &Folder, script: &str) -> Vec<String> {
    let script = format!("stty cols 80 rows 24; {script}; echo the-end; read");
    let (_bash, mut terminal) = on_a_terminal(folder, &script);
    let shown = console::strip_ansi_codes(&shown_up_to(&mut terminal, "the-end")).into_owned();
    let lines = shown.lines().filter_map(|line| line.rsplit('\r').next());
    lines
        .map(String::from)
        .take_while(|it| it != "the-end")
        .collect()
}

#[test]
fn a_terminal_gets_lines_that_fit_it_and_lose_nothing() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "id,board\nfirst,867254301\nsecond,123455780\nthird,213456780\n",
    );
    folder.write(
        "long.csv",
        "model,board,moves\na-model-with-a-long-name,123456708,r\n",
    );
    let path = &folder.run("solve in.csv", 1).column("moves")[0];
    for (command, texts) in [
        (
            "solve --board 867254301",
            vec![&**path, "path_length", "astar"],
        ),
        (
            "solve in.csv",
            vec![path, "second", "error: tile 5 appears twice", "unsolvable"],
        ),
        (
            "verify --board 867254301 --moves u",
            vec!["wrong", "the path ends at"],
        ),
        (
            "solve -a construct --board \"$(tilesolve generate --size 20 --seed 1)\"",
            vec!["cut short"],
        ),
        (
            "solve in.csv -a mm --heuristic pdb --cost heavy",
            vec!["error: mm aims"],
        ),
        (
            "verify long.csv --by model",
            vec!["a-model-with-a-long-name", "progress"],
        ),
        ("solve -h", vec!["--algorithm", "--heuristic"]),
    ] {
        let lines = screen(&folder, &format!("tilesolve {command}"));
        let all = lines.join("\n");
        assert!(lines.iter().all(|line| line.chars().count() <= 80), "{all}");
        assert!(
            lines.len() <= 32 && texts.iter().all(|text| all.contains(text)),
            "{all}"
        );
    }
    let csv = screen(
        &folder,
        "tilesolve solve -q --board 123456708 --format csv --columns row,moves",
    );
    assert_eq!(csv, ["row,moves", "1,r"]);
}

#[test]
fn a_row_that_comes_late_may_be_wider_or_unusual() {
    let script = "(echo 123456708; sleep 1; echo 1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15) | tilesolve solve -q";
    let all = screen(&Folder::new(), script).join("\n");
    assert!(
        all.contains("1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15") && all.contains("idastar"),
        "{all}"
    );
}

#[test]
fn keys_pause_and_step_a_path_that_plays() {
    let folder = Folder::new();
    let script = "tilesolve show --board 123046758 --play --delay 60s; stty; echo the-end; read";
    let (_bash, mut terminal) = on_a_terminal(&folder, script);
    shown_up_to(&mut terminal, "space: pause");
    for (key, text) in [
        (" ", "space: play"),
        ("\x1b[C", "1 r"),
        ("l", "2 d"),
        ("\x1b[D", "1 r"),
    ] {
        terminal.write_all(key.as_bytes()).unwrap();
        shown_up_to(&mut terminal, text);
    }
    // These letters end an arrow's sequence, and mean nothing by themselves.
    terminal.write_all(b"CDDC ").unwrap();
    let shown = shown_up_to(&mut terminal, "space: pause");
    assert!(shown.contains("1 r") && !shown.contains("2 d"), "{shown}");
    for (key, text) in [("\x1bOC", "2 d"), ("\x1b[1;5D", "1 r")] {
        terminal.write_all(key.as_bytes()).unwrap();
        shown_up_to(&mut terminal, text);
    }
    terminal.write_all(b"q").unwrap();
    let end = shown_up_to(&mut terminal, "the-end");
    assert!(end.contains("3 moves") && !end.contains("-icanon"), "{end}");
}

#[test]
fn a_table_shows_no_quotes_of_csv_and_no_heuristic_that_a_row_lacks() {
    let folder = Folder::new();
    let table = |input, options| {
        let command = format!("solve --format table {options}");
        folder.pipe(input, &command, 0).out
    };
    let moves = table("123456708\n213456780\n", "--columns moves");
    assert!(moves.contains("\nr\n") && !moves.contains('"'), "{moves}");
    let mixed = table("board,goal\n867254301,last\n867254301,rows\n", "");
    assert!(
        mixed.contains("none") && mixed.contains("lookup"),
        "{mixed}"
    );
}
