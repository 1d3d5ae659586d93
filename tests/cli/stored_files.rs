//! The tables and runs that earlier releases stored must always open. Add to these tests; never
//! change what they expect.

use std::{fs, io::Read, path::Path};

use flate2::read::GzDecoder;

use crate::{Folder, files};

#[test]
fn stored_tables_are_used_and_come_out_as_a_new_build_would() {
    let solve =
        "solve --board '1 6 4 8/9 2 3 12/13 5 0 15/7 11 10 14' --heuristic 'pdb(1 2 3 4 5)'";
    for samples in ["tests/stored/tables-v1", "tests/stored/tables-v2"] {
        let folder = Folder::new();
        folder.copy(samples, "cache").run("tables check", 0);
        let run = folder.run(solve, 0);
        assert!(!run.err.contains("built"), "{}", run.err);
        folder.run(&format!("{solve} --cache-dir fresh"), 0);
        let contents = |cache: &str, sample: &Path| {
            fs::read(folder.path(cache).join(sample.file_name().unwrap())).unwrap()
        };
        // An earlier release may still be using the folder.
        for sample in files(Path::new(samples)) {
            assert!(contents("cache", &sample) == fs::read(&sample).unwrap());
        }
        // The same name must always mean the same bytes.
        for sample in files(Path::new("tests/stored/tables-v2")) {
            assert!(contents("cache", &sample) == fs::read(&sample).unwrap());
            assert!(contents("fresh", &sample) == fs::read(&sample).unwrap());
        }
    }
}

/// These samples are compressed, because the smallest that are cached take up to a megabyte.
#[test]
fn stored_tables_of_costs_and_classes_are_used_and_come_out_as_a_new_build_would() {
    let (stored, fresh) = (Folder::new(), Folder::new());
    let mut samples = Vec::new();
    for sample in files(Path::new("tests/stored/tables-v2-other")) {
        let name = format!("cache/{}", sample.file_stem().unwrap().display());
        let mut table = Vec::new();
        let mut unpacked = GzDecoder::new(fs::File::open(&sample).unwrap());
        unpacked.read_to_end(&mut table).unwrap();
        stored.write(&name, &table);
        samples.push((name, table));
    }
    assert_eq!(samples.len(), 4);
    stored.copy("tests/stored/tables-v2", "cache");
    stored.run("tables check", 0);
    let small = "--board '1 5 7 3/9 0 2 4/10 6 11 8'";
    for options in [
        format!("{small} --goal '1 2 3 4/? ? ? ?/? ? ? ?' -a lookup"),
        format!("{small} --cost mtm --heuristic 'pdb(1 2 3 4)'"),
        format!("{small} --cost heavy --heuristic 'pdb(1 2 3 4 5)'"),
        "--board '1 6 4 8/9 2 3 12/13 5 0 15/7 11 10 14' --heuristic 'classic(pdb(1 2 3 4 5))'"
            .into(),
    ] {
        let solve = format!("solve {options} --columns status,moves,nodes_expanded");
        let run = stored.run(&solve, 0);
        assert!(!run.err.contains("built"), "{options}: {}", run.err);
        assert_eq!(run.out, fresh.run(&solve, 0).out);
    }
    for (name, table) in samples {
        assert!(fs::read(fresh.path(&name)).unwrap() == table, "{name}");
    }
}

#[test]
fn runs_of_format_1_are_resumed_and_merged() {
    let folder = Folder::new();
    let boards = folder.copy("tests/stored/runs-v1", ".").read("boards.txt");
    let whole = folder.read("whole.csv");
    let options = "-a bfs --move-order dlru --max-nodes 100000 --timeout 90s --goal first --notation tile --columns row,status,moves --resume";
    folder.run(
        &format!("solve boards.txt {options} --shard 0/2 -o held.csv"),
        0,
    );
    folder.pipe(
        &boards,
        &format!("solve {options} --unordered -j1 -o piped.csv"),
        1,
    );
    assert_eq!(folder.run("merge held.csv finished.csv", 1).out, whole);
    assert_eq!(folder.read("piped.csv"), whole);

    let newer = folder
        .read("finished.csv.run")
        .replace("\"tilesolve_run\":1", "\"tilesolve_run\":99");
    folder
        .write("finished.csv.run", newer)
        .refuses("merge finished.csv", "needs a newer tilesolve");
}

#[test]
fn runs_of_format_2_are_resumed_and_merged() {
    let folder = Folder::new();
    folder.copy("tests/stored/runs-v2", ".");
    let options = "-a bfs --goal first --columns row,status,moves --resume";
    let resumed = folder.run(
        &format!("solve boards.txt {options} --shard 0/2 -o torn.csv"),
        0,
    );
    assert!(resumed.err.contains("kept 2 rows"), "{}", resumed.err);
    let merged = folder.run("merge torn.csv finished.csv", 1).out;
    assert_eq!(merged, folder.read("whole.csv"));
}

/// Resumes a sample that was killed in its third board, while its record held the two after that.
fn resume_with_held_rows(samples: &str, file: &str, options: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(samples, ".");
    // The boards differ in size, which only a list of tiles can hold.
    let tiles = if file.ends_with(".csv") { "" } else { "tiles," };
    let command = format!(
        "solve noted.csv -a idastar --heuristic manhattan --timeout 1s -o {file} --resume {options} \
         --columns row,board,status,moves,time_ns,{tiles}note,model"
    );
    let said = folder.run(&command, 1).err;
    assert!(said.contains("kept "), "{file}: {said}");
    assert!(!folder.path(&format!("{file}.part")).exists());
    assert!(folder.run(&command, 1).err.contains("already finished"));

    let columns = "input_row,input_status,input_moves,note,model,input_time_ns";
    let read = format!("solve {file} --board-column board -a construct --columns {columns}");
    let rows = folder.run(&read, 0);
    for (column, values) in [
        ("input_row", ["1", "2", "3", "4", "5"]),
        (
            "input_status",
            ["optimal", "optimal", "limit", "optimal", "unsolvable"],
        ),
        ("input_moves", ["r", "rr", "", "dr", ""]),
        ("note", ["a\tb", "7", "slow", "", "x\ny"]),
        ("model", ["3.10", "3.1", "2", "4", "5"]),
    ] {
        assert_eq!(rows.column(column), values, "{file}");
    }
    // A row that was solved again would have another time.
    let times = rows.column("input_time_ns");
    let kept = format!(
        "{file}: {} {} {} {}",
        times[0], times[1], times[3], times[4]
    );
    assert!(
        folder.read("times.txt").lines().any(|it| it == kept),
        "{kept}"
    );
    folder
}

#[test]
fn runs_of_format_2_in_packed_formats_are_resumed_with_their_held_rows() {
    let resume =
        |file, options| resume_with_held_rows("tests/stored/runs-v2", file, options).read(file);
    assert!(resume("held.json", "--format json").starts_with("[\n{"));
    // This name meant JSON lines when the run began.
    assert!(resume("lines.json", "").starts_with("{\"row\":1,"));
    if cfg!(feature = "parquet") {
        assert!(resume("held.parquet", "").starts_with("PAR1"));
    }
}

#[test]
fn runs_of_format_3_are_resumed_with_their_held_rows() {
    resume_with_held_rows("tests/stored/runs-v3", "held.csv", "");
    if cfg!(feature = "parquet") {
        resume_with_held_rows("tests/stored/runs-v3", "held.parquet", "");
    }
}

#[test]
fn a_run_of_format_3_is_resumed_inside_its_board() {
    let folder = Folder::new();
    folder.copy("tests/stored/runs-v3", ".");
    let command = "solve korf60.txt --goal first --heuristic pdb-5-5-5 \
                   --columns path_length,time_ns -o inside.csv --resume";
    folder.run(command, 0);
    assert!(
        folder
            .read("inside.csv")
            .starts_with("path_length,time_ns\n66,")
    );
}

#[test]
fn a_run_of_format_3_is_resumed_with_its_open_goal_and_all_its_solutions() {
    let folder = Folder::new();
    let boards = folder.copy("tests/stored/runs-v3", ".").read("paths.txt");
    let solve = "solve --goal '1 2 3/? ? ?/? ? ?' --solutions all --columns row,solution,moves";
    let resumed = folder.pipe(&boards, &format!("{solve} -o solutions.csv --resume"), 0);
    assert!(resumed.err.contains("kept 2 "), "{}", resumed.err);
    assert_eq!(
        folder.read("solutions.csv"),
        folder.pipe(&boards, solve, 0).out
    );
}
