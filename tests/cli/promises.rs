//! The names, columns and seeds that users may rely on in every later release. Add to these tests;
//! never change what they expect.

use crate::{Folder, oracle};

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
