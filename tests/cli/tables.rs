use std::fs;

use crate::{Folder, UNTIMED, files};

fn command(options: &str) -> String {
    format!(
        "solve --board '1 6 4 8/9 2 3 12/13 5 0 15/7 11 10 14' --heuristic 'pdb(1 2 3 4 5)' {UNTIMED} {options}"
    )
}

#[test]
fn a_damaged_table_is_noticed_and_rebuilt_byte_for_byte() {
    let folder = Folder::new();
    let right = folder.run(&command(""), 0).out;
    let tables: Vec<_> = files(&folder.path("cache"))
        .into_iter()
        .filter(|file| file.extension().unwrap() == "table")
        .collect();
    assert_eq!(tables.len(), 2);
    for table in tables {
        let whole = fs::read(&table).unwrap();
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
        for damaged in [
            Vec::new(),
            whole[..whole.len() / 2].to_vec(),
            flipped(9),
            flipped(17),
            flipped(whole.len() / 2),
        ] {
            fs::write(&table, damaged).unwrap();
            assert!(folder.run("tables check", 1).out.contains("damaged"));
            let run = folder.run(&command(""), 0);
            assert!(
                run.out == right
                    && run.err.contains("rebuilding")
                    && fs::read(&table).unwrap() == whole
            );
        }
    }
    assert!(!folder.run(&command(""), 0).err.contains("built"));
}

#[test]
fn processes_that_start_together_build_once() {
    let folder = Folder::new();
    let mut builders = [(); 3].map(|()| folder.spawn("tables build --heuristic pdb-6-6-3"));
    let said: String = builders.iter_mut().map(|builder| builder.end().1).collect();
    assert_eq!(
        said.matches("built ").count(),
        folder.run("tables list", 0).out.lines().count(),
        "{said}"
    );
    folder.run("tables check", 0);
    folder.run("tables remove 4x4", 0);
    assert_eq!(folder.run("tables list", 0).out, "");
}

#[test]
fn a_killed_builder_leaves_nothing_that_misleads() {
    let folder = Folder::new();
    for milliseconds in (0..60).step_by(4) {
        let _builder = folder.spawn("tables build --heuristic 'pdb(1 2 3 4 5)'");
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
    }
    folder.run("tables check", 0);
    assert_eq!(
        folder.run(&command(""), 0).out,
        folder.run(&command("--cache-dir fresh"), 0).out
    );
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let folder = Folder::new();
    let run = folder
        .write("file", "")
        .run(&command("--cache-dir file/cache"), 0);
    assert!(
        run.out == folder.run(&command(""), 0).out && run.err.contains("cannot keep the table")
    );
    folder.refuses(
        "tables build --heuristic pdb-5-5-5 --cache-dir file/cache",
        "could not be kept",
    );
}

#[test]
fn no_table_is_built_for_a_shallow_board() {
    let folder = Folder::new();
    folder.run(
        "solve --board '1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12' --board 867254301",
        0,
    );
    assert!(!folder.path("cache").exists());
}

#[test]
fn tables_that_do_not_fit_are_refused_or_replaced() {
    let folder = Folder::new();
    folder.refuses("tables build --heuristic pdb-7-8 --memory 100M", "--memory");
    let run = folder.pipe(
        &folder.run("generate --size 4x4 --seed 1", 0).out,
        "solve --memory 100M",
        0,
    );
    assert!(
        run.column("heuristic") == ["pdb-6-6-3"] && run.err.contains("using the slower pdb-6-6-3")
    );
}
