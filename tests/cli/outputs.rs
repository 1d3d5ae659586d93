//! No command harms a run, or an earlier result that it has nothing to replace with.

use std::{
    fs,
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
};

use crate::{Folder, HARDEST, Running, WRITERS, files, wait_until};

/// A run that has written a row to `run.svg` through `name`, and waits for more boards. `link.svg`
/// leads to the same file.
fn live_run(folder: &Folder, name: &str) -> Running {
    symlink("run.svg", folder.path("link.svg")).unwrap();
    let solver = folder.spawn(&format!("solve -o {name}"));
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("run.svg").contains("optimal"));
    solver
}

#[test]
fn not_even_force_touches_a_live_run() {
    let folder = Folder::with_answers();
    let _solver = live_run(&folder, "run.svg");
    fs::hard_link(folder.path("run.svg"), folder.path("twin.svg")).unwrap();
    let before = ["run.svg", "run.svg.run"].map(|name| folder.read(name));
    for command in WRITERS {
        for name in ["run.svg", "link.svg", "twin.svg"] {
            folder.refuses(&format!("{command} {name} --force"), "another run");
        }
    }
    folder.refuses("generate --force -o run.svg.run", "the run record of");
    assert_eq!(before, ["run.svg", "run.svg.run"].map(|it| folder.read(it)));
}

#[test]
fn only_force_overwrites_an_unfinished_run_under_any_name() {
    for begun_as in ["run.svg", "link.svg"] {
        let folder = Folder::with_answers();
        drop(live_run(&folder, begun_as));
        let [rows, record] = ["run.svg", "run.svg.run"].map(|name| folder.read(name));
        for command in WRITERS {
            folder.write("run.svg", &rows).write("run.svg.run", &record);
            for name in ["run.svg", "link.svg"] {
                folder.refuses(&format!("{command} {name}"), "unfinished run; give --");
            }
            assert_eq!(folder.read("run.svg"), rows);
            folder.run(&format!("{command} link.svg --force"), 0);
            assert_ne!(folder.read("run.svg"), rows, "{command}");
            assert!(!folder.path("run.svg.run").exists(), "{command}");
            assert!(folder.path("link.svg").is_symlink(), "{command}");
        }
    }
}

#[test]
fn rows_that_only_the_record_holds_are_work_too() {
    let folder = Folder::new();
    let solver = folder.spawn(&format!(
        "solve --board '{HARDEST}' --board 123456708 -a idastar --heuristic zero -j2 -o out.jsonl"
    ));
    wait_until(|| folder.read("out.jsonl.run").contains("held"));
    drop(solver);
    assert_eq!(folder.read("out.jsonl"), "");
    folder.refuses("generate -o out.jsonl", "unfinished");
}

#[test]
fn a_comparison_that_fails_or_is_stopped_keeps_the_old_files() {
    let folder = Folder::with_answers();
    let old = ["table.md", "page.html", "plot.svg", "rows.csv"];
    for name in old {
        folder.write(name, "old");
    }
    let before = files(&folder.path(""));
    let outputs = "--report page.html --plot plot.svg --rows rows.csv";
    let failing = format!("compare answers.csv {outputs} -o nowhere/table.md");
    folder.refuses(&failing, "cannot write nowhere/table.md");

    let mut comparison = folder.spawn(&format!(
        "compare --board '{HARDEST}' -a idastar --heuristics 'pdb(1 2 3 4 5)' {outputs} -o table.md"
    ));
    wait_until(|| !folder.run("tables list", 0).out.is_empty());
    assert_eq!(comparison.stop("INT").0, Some(130));
    assert_eq!(old.map(|name| folder.read(name)), ["old"; 4]);
    assert_eq!(files(&folder.path("")), before);
}

#[test]
fn two_outputs_may_not_be_one_file() {
    let folder = Folder::with_answers();
    symlink("new.csv", folder.path("link.csv")).unwrap();
    for other in ["./new.csv", "shards/../new.csv", "link.csv"] {
        let command = format!("compare answers.csv --rows new.csv -o {other}");
        folder.refuses(&command, "two outputs");
    }
    assert!(!folder.path("new.csv").exists());
    let redirected = folder.shell("tilesolve compare answers.csv --rows new.csv > new.csv");
    assert_eq!(redirected.status.code(), Some(2));
    folder.run("compare answers.csv --rows /dev/null -o /dev/null", 0);
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual() {
    let folder = Folder::with_answers();
    let script = "umask 022; echo old > kept.md; chmod 640 kept.md
                  tilesolve compare answers.csv -o kept.md --report new.html";
    assert!(folder.shell(script).status.success());
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(["kept.md", "new.html"].map(mode), [0o640, 0o644]);
    assert!(folder.read("kept.md").contains("manhattan"));
}

#[test]
fn a_log_that_the_shell_appends_to_is_not_emptied() {
    let folder = Folder::new();
    folder.shell("echo earlier > log; tilesolve generate --seed 1 -o /dev/stderr 2>> log");
    let generated = folder.run("generate --seed 1", 0).out;
    assert_eq!(folder.read("log"), format!("earlier\n{generated}"));
}
