//! What users may rely on in every later release. Add to these tests; never change what they expect.

use std::{fs, path::Path};

use crate::{Folder, files};

const BOARDS: &str = "board size goal input-format board-column goal-column delimiter header \
                      no-header pairs positions no-positions blank pattern sheet encoding";
const METHOD: &str = "algorithm heuristic optimal weight beam-width move-order cost tie-break \
                      improve";
const LIMITS: &str = "max-nodes timeout memory threads cache-dir";

pub const FLAGS: [(&str, &[&str]); 12] = [
    (
        "solve",
        &[
            BOARDS,
            METHOD,
            LIMITS,
            "output format columns notation unordered resume shard force",
            "each-state trace",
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
            "moves extract cost known force columns by",
        ],
    ),
    (
        "generate",
        &[
            "size goal count seed unsolvable output walk depth all memory threads cache-dir",
            "unique exclude mirrors force format",
        ],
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
             path_cost,optimal_cost,source,line",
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
    let algorithms = "bfs,bidirectional,greedy,astar,idastar,fast-idastar,lookup,beam,construct";
    let heuristics = "zero,misplaced,gaschnig,manhattan,linear-conflict,walking-distance,pdb,pdb-5-5-5,pdb-6-6-3,pdb-7-8,pdb-6-6-6-6";
    let run = Folder::new().run(
        &format!(
            "compare --board 123456708 -a {algorithms} --heuristics {heuristics} --format csv"
        ),
        1,
    );
    assert_eq!(run.rows().len(), 5 + 4 * 11);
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
        "row,board,verdict,path_length,optimal_length,excess,error"
    );
    assert_eq!(
        header("compare --by-depth --format csv"),
        "algorithm,heuristic,depth,boards,solved,limits,mean_length,length_ratio,mean_initial_h,h_share,mean_error,overestimates,\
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
