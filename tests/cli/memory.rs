//! `--memory` holds for the whole process, and tables make room for each other.

use std::{fs, io::Read, process::Stdio, sync::LazyLock};

use crate::{Folder, HARDEST, Running, UNTIMED, wait_until};

/// The most memory that a live process has had, in KiB.
fn peak_of(process: &Running) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{}/status", process.0.id())).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// What the binary takes to print a board. Unoptimised, its code alone fills much of a small limit.
pub static IDLE_KIB: LazyLock<u64> = LazyLock::new(|| {
    let folder = Folder::new();
    let mut idle = folder.spawn("generate -n 1e9 -j1");
    let out = idle.0.stdout.as_mut().unwrap();
    out.read_exact(&mut [0]).unwrap();
    peak_of(&idle).unwrap()
});

/// Runs a command whose rows go to `out`, and insists that what it takes above an idle run stays
/// within the limit.
#[track_caller]
fn within(megabytes: u64, folder: &Folder, arguments: &str, status: i32) -> String {
    let mut command = folder.command(&format!("{arguments} --memory {megabytes}M"));
    command.stdout(fs::File::create(folder.path("out")).unwrap());
    let mut child = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut peak_kib = 0;
    wait_until(|| {
        peak_kib = peak_of(&child).unwrap_or(peak_kib);
        child.0.try_wait().unwrap().is_some()
    });
    let (code, said) = child.end();
    assert_eq!(code, Some(status), "{arguments}: {said}");
    let peak = peak_kib.saturating_sub(*IDLE_KIB) / 1024;
    assert!(
        peak_kib > 0 && peak <= megabytes,
        "{arguments}: {peak}M above {}K",
        *IDLE_KIB
    );
    folder.read("out")
}

/// Writes `in.csv`: boards that each have a random goal, so many moves away.
fn with_own_goals(folder: &Folder, size: &str, count: usize, moves: usize) {
    let goals = folder.run(&format!("generate --size {size} -n {count} --seed 1"), 0);
    let row = |goal: &str| {
        let mut command = folder.command(&format!("generate --walk {moves} --seed 2 --goal"));
        let board = String::from_utf8(command.arg(goal).output().unwrap().stdout).unwrap();
        format!("{},{goal}\n", board.trim())
    };
    let rows: String = goals.out.lines().map(row).collect();
    folder.write("in.csv", format!("board,goal\n{rows}"));
}

#[test]
fn goals_whose_tables_do_not_fit_together_take_turns() {
    let folder = Folder::new();
    with_own_goals(&folder, "4x4", 12, 60);
    let command = format!("solve in.csv --heuristic pdb-6-6-3 {UNTIMED}");
    let roomy = folder.run(&command, 0).out;
    for threads in [1, 2] {
        assert_eq!(
            within(30, &folder, &format!("{command} -j{threads}"), 0),
            roomy
        );
    }
}

#[test]
fn many_goals_of_small_and_of_large_boards_stay_within_the_limit() {
    let folder = Folder::new();
    for (size, method, megabytes) in [("3x3", "-a lookup", 24), ("100x100", "", 32)] {
        with_own_goals(&folder, size, 30, 3);
        let command = format!("solve in.csv {method} {UNTIMED}");
        assert!(within(megabytes, &folder, &command, 0) == folder.run(&command, 0).out);
    }
}

#[test]
fn a_table_or_a_search_that_cannot_fit_is_a_limit_row() {
    let folder = Folder::new();
    folder.run("generate --size 3x5 -n 3 --seed 1 -o wide.txt", 0);
    let rows = within(
        32,
        &folder,
        "solve wide.txt --heuristic walking-distance",
        1,
    );
    assert_eq!(
        rows.matches("would pass the memory limit of 32M").count(),
        3
    );

    folder.write("hard.txt", format!("{HARDEST}\n").repeat(4));
    for method in [
        "bidirectional",
        "astar --heuristic manhattan --columns error,max_frontier",
    ] {
        let rows = within(48, &folder, &format!("solve hard.txt -j3 -a {method}"), 1);
        assert_eq!(rows.matches("reached the memory limit of 48M").count(), 4);
    }
}

#[test]
fn an_automaton_is_learnt_only_if_there_is_room() {
    let folder = Folder::new();
    folder.run("generate --size 2x12 --seed 1 -o narrow.txt", 0);
    let command = "solve narrow.txt -a fast-idastar --heuristic manhattan --max-nodes 1";
    assert!(within(24, &folder, command, 1).contains("past the memory limit of 24M"));
    assert!(within(56, &folder, command, 1).contains("the limit of 1 nodes"));
}

#[test]
fn the_paths_of_huge_boards_take_turns() {
    let folder = Folder::new();
    folder.run("generate --size 128x128 -n 6 --seed 1 -o huge.txt", 0);
    let rows = within(64, &folder, "solve huge.txt -a construct -j4", 0);
    assert_eq!(rows.matches(",solved,").count(), 6);
}

#[test]
fn many_threads_fit_in_a_small_limit() {
    let folder = Folder::new();
    folder.run("generate -n 5000 --seed 1 -o boards.txt", 0);
    within(
        64,
        &folder,
        "compare boards.txt -j64 --heuristics manhattan,pdb",
        0,
    );
}

#[test]
fn a_huge_answer_or_picture_is_never_held_whole() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        format!("board,moves\n123456708,{}\n", "R127".repeat(500_000)),
    );
    assert!(within(32, &folder, "verify in.csv --notation compact", 1).contains("wrong"));
    folder.run("generate --size 70x70 --seed 1 -o large.txt", 0);
    within(24, &folder, "show large.txt -a construct -o large.svg", 0);
    assert!(folder.path("large.svg").metadata().unwrap().len() > 24 << 20);
}

#[test]
fn the_limits_of_the_shell_and_of_slurm_are_seen() {
    let search = format!("tilesolve solve --board '{HARDEST}' -a bfs --columns error");
    for (setting, limit) in [
        ("ulimit -v 163840;", "80M"),
        ("SLURM_MEM_PER_NODE=80", "60M"),
    ] {
        let output = Folder::new().shell(&format!("{setting} {search}"));
        let rows = String::from_utf8_lossy(&output.stdout);
        assert!(
            rows.contains(&format!("memory limit of {limit}")),
            "{output:?}"
        );
    }
}
