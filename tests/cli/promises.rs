//! What users may rely on in every later release. Add to these tests; never change what they expect.

use std::{fs, io::Read, path::Path};

use flate2::read::GzDecoder;

use crate::{Folder, files, oracle};

const BOARDS: &str = "board size goal input-format board-column goal-column delimiter header \
                      no-header pairs positions no-positions blank pattern sheet encoding";
const METHOD: &str = "algorithm heuristic optimal weight beam-width move-order cost tie-break \
                      improve";
const LIMITS: &str = "max-nodes timeout memory threads cache-dir";

pub const FLAGS: [(&str, &[&str]); 13] = [
    (
        "solve",
        &[
            BOARDS,
            METHOD,
            LIMITS,
            "output format columns notation unordered resume shard force",
            "each-state trace solutions",
        ],
    ),
    ("judge", &[]),
    (
        "compare",
        &[
            BOARDS,
            LIMITS,
            "heuristics algorithms estimates optimal weight beam-width move-order",
            "output format by-depth rows plot report",
            "cost tie-break no-search known force columns by wide plot-kind resume from",
        ],
    ),
    (
        "verify",
        &[
            BOARDS,
            LIMITS,
            "moves-column length-column notation optimal output format",
            "moves extract cost known force columns by key on each-state",
        ],
    ),
    (
        "generate",
        &[
            "size goal count seed unsolvable output walk depth all memory threads cache-dir",
            "unique exclude mirrors force format scramble",
        ],
    ),
    (
        "dataset",
        &["size goal depth count seed split exclude output format force memory threads cache-dir"],
    ),
    (
        "show",
        &[
            BOARDS,
            METHOD,
            LIMITS,
            "moves notation play delay output still force",
        ],
    ),
    (
        "tables build",
        &["size goal heuristic algorithm memory threads cache-dir cost"],
    ),
    ("tables list", &["cache-dir"]),
    ("tables check", &["cache-dir"]),
    ("tables remove", &["all cache-dir"]),
    ("merge", &["output force"]),
    ("completions", &["man"]),
];

#[test]
fn commands_keep_their_flags_and_their_help_has_examples() {
    let folder = Folder::new();
    let completions = folder.run("completions bash", 0).out;
    let man = folder.run("completions --man", 0).out;
    for (command, flags) in FLAGS {
        let help = folder.run(&format!("{command} --help"), 0).out;
        let help = help.replace('\n', " ");
        assert!(
            help.contains("Examples:") && man.contains(&command.to_uppercase()),
            "{command}"
        );
        let names = flags.iter().flat_map(|flags| flags.split(' '));
        for flag in names.chain(["quiet"]).map(|name| format!("--{name} ")) {
            assert!(
                help.contains(&flag) && completions.contains(&flag),
                "{command} {flag}"
            );
        }
    }
}

#[test]
fn values_of_flags_keep_their_names() {
    let folder = Folder::new();
    for (flag, values) in [
        ("-a", "dfs iddfs ucs rbfs mm bae ees"),
        ("-a", "A* IDA*"),
        ("--goal", "last rows columns fringe"),
        ("--heuristic", "hamming"),
        ("--cost", "unit heavy inverse sqrt mtm"),
        ("-a astar --tie-break", "deep shallow fifo lifo"),
        (
            "--notation",
            "blank tile compact numbers words boards cells",
        ),
    ] {
        for value in values.split(' ') {
            let run = folder.run(&format!("solve --board 1,2/0,3 {flag} {value}"), 0);
            assert_eq!(run.rows().len(), 1, "{flag} {value}");
        }
    }
}

#[test]
fn columns_on_request_keep_their_names() {
    let folder = Folder::new();
    for (command, columns) in [
        (
            "solve",
            "initial_h,iterations,multi_tile_length,rank,inversion_rank,best_moves,\
             solution_count,path_cost,max_frontier,max_depth,weight,beam_width,method,\
             optimal_length,optimal_cost,step,fold,start_fold",
        ),
        (
            "verify",
            "extracted,legal_length,distance_left,lower_bound,reference_length,reference_cost,\
             path_cost,optimal_cost,source,line,extracted_by,step,progress,multi_tile_length",
        ),
        (
            "compare --format csv",
            "algorithm,heuristic,weight,beam_width,tie_break,cost,mean_cost,cost_ratio,mean_bias,\
             rms_error,compared,scored,method",
        ),
    ] {
        let command = format!("{command} --columns {columns}");
        let out = folder.pipe("board,moves\n123456708,r\n", &command, 0).out;
        assert_eq!(out.lines().next(), Some(columns));
    }
}

#[test]
fn boards_keep_their_folds() {
    for (options, fold) in [
        ("867254301", "35"),
        ("867254301 --goal first", "30"),
        ("'1 2 3/4 0 5'", "65"),
        ("'3 8 2 7/6 12 1 11/5 14 13 4/9 0 10 15' -a construct", "72"),
    ] {
        let run = Folder::new().run(&format!("solve --board {options} --columns fold"), 0);
        assert_eq!(run.column("fold"), [fold], "{options}");
    }
}

#[test]
fn methods_keep_their_names() {
    const EIGHT: (&str, usize) = ("1 3 5/4 8 6/0 2 7", 14);
    // Each move of these two takes a tile a step further from its home.
    const FIFTEEN: (&str, usize) = ("0 1 2 3/5 6 7 4/9 10 11 8/13 14 15 12", 6);
    const TWENTY_FOUR: (&str, usize) = (
        "1 2 3 4 5/6 7 8 9 10/11 12 0 13 14/16 17 18 19 15/21 22 23 24 20",
        4,
    );
    let folder = Folder::new();
    let solve = |(board, shortest): (&str, usize), options: &str, status: &str| {
        let run = folder.run(&format!("solve --board '{board}' {options}"), 0);
        let row = run.rows().remove(0);
        let (tiles, width) = (oracle::tiles(board), board.split('/').count());
        let end = oracle::replay(&tiles, width, &row["moves"]);
        assert_eq!(end, Some(oracle::ordered(width * width)), "{options}");
        assert_eq!(row["status"], status, "{options}");
        let length: usize = row["path_length"].parse().unwrap();
        assert_eq!(length, row["moves"].len(), "{options}");
        assert!(length == shortest || status == "solved", "{options}");
        row
    };
    for name in "bfs bidirectional astar idastar fast-idastar lookup".split(' ') {
        assert_eq!(
            solve(EIGHT, &format!("-a {name}"), "optimal")["algorithm"],
            name
        );
    }
    for name in [
        "greedy --heuristic misplaced",
        "beam --beam-width 2",
        "construct",
    ] {
        let row = solve(("8 6 7/2 5 4/3 0 1", 31), &format!("-a {name}"), "solved");
        assert_eq!(name.split(' ').next(), Some(&*row["algorithm"]));
    }
    let any_size = "zero misplaced gaschnig manhattan linear-conflict walking-distance pdb";
    for (board, names) in [(EIGHT, any_size), (FIFTEEN, "pdb-5-5-5 pdb-6-6-3")] {
        for name in names.split(' ') {
            let row = solve(board, &format!("-a idastar --heuristic {name}"), "optimal");
            assert_eq!(row["heuristic"], name);
        }
    }
    // These take minutes to build, so the test ends where they are found too large.
    for ((board, _), name) in [(FIFTEEN, "pdb-7-8"), (TWENTY_FOUR, "pdb-6-6-6-6")] {
        let command = format!("solve --board '{board}' -a idastar --heuristic {name} --memory 32M");
        let row = folder.run(&command, 1).rows().remove(0);
        assert_eq!(row["status"], "limit", "{row:?}");
        assert!(row["error"].contains("memory limit of 32M"), "{row:?}");
    }
}

#[test]
fn a_beam_is_called_a_beam_on_a_large_board_too() {
    let folder = Folder::new();
    for size in [6, 12, 40] {
        let board = folder
            .run(&format!("generate --size {size} --seed 1"), 0)
            .out;
        let run = folder.pipe(&board, "solve -a beam --beam-width 2", 0);
        assert_eq!(run.column("algorithm"), ["beam"], "{size}");
    }
}

#[test]
fn columns_status_words_and_exit_statuses_stay() {
    let folder = Folder::new();
    let header = |command: &str| {
        folder
            .pipe("board,moves\n123456708,r\n", command, 0)
            .out
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        header("solve"),
        "row,board,status,path_length,moves,nodes_expanded,nodes_generated,time_ns,lower_bound,algorithm,heuristic,goal,source,line,error,input_moves"
    );
    assert_eq!(
        header("verify"),
        "row,board,verdict,path_length,optimal_length,excess,error,moves"
    );
    assert_eq!(
        header("compare --by-depth --format csv"),
        "algorithm,heuristic,tie_break,depth,boards,solved,limits,mean_length,length_ratio,mean_initial_h,h_share,mean_error,overestimates,\
         worst_error,worst_row,mean_expanded,median_expanded,max_expanded,mean_generated,branching_factor,mean_time_ns,total_time_ns"
    );
    for (options, word, status) in [
        ("123456708", "optimal", 0),
        ("867254301 -a construct", "solved", 0),
        ("213456780", "unsolvable", 0),
        ("123456788", "invalid", 1),
        ("867254301 --max-nodes 1", "limit", 1),
    ] {
        assert_eq!(
            folder
                .run(&format!("solve --board {options}"), status)
                .column("status"),
            [word]
        );
    }
    folder.refuses("solve --no-such-flag", "--no-such-flag");
}

#[test]
fn seeds_keep_their_boards() {
    let folder = Folder::new();
    let seeds = folder.copy("tests/stored", ".").read("seeds.txt");
    assert!(!seeds.is_empty());
    for line in seeds.lines() {
        let (options, boards) = line.split_once(": ").unwrap();
        assert_eq!(
            folder
                .run(&format!("generate {options}"), 0)
                .out
                .lines()
                .collect::<Vec<_>>()
                .join(", "),
            boards
        );
    }
}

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
