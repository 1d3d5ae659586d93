//! `solve --trace`, `max_frontier` and `max_depth`, against searches that are replayed here.

use std::collections::{HashMap, HashSet};

use crate::{Folder, HARDEST, Run, UNTIMED, oracle};

const BOARD: &str = "4 1 3/7 2 6/5 8 0";
const DEEPER: &str = "5 2 8/4 1 7/0 3 6";

/// The row of the board, and the rows of its trace.
fn traced(board: &str, options: &str) -> (HashMap<String, String>, Vec<HashMap<String, String>>) {
    let folder = Folder::new();
    let command = format!("solve --board '{board}' {options} {UNTIMED}");
    let mut rows = folder
        .run(
            &format!("{command},max_frontier,max_depth --trace t.csv"),
            0,
        )
        .rows();
    let (row, unwatched) = (rows.remove(0), folder.run(&command, 0).rows().remove(0));
    assert!(
        unwatched.iter().all(|(name, cell)| row[name] == *cell),
        "{options}"
    );
    let (out, err) = (folder.read("t.csv"), String::new());
    let steps = Run { out, err }.rows();
    assert_eq!(steps.len().to_string(), row["nodes_expanded"], "{options}");
    (row, steps)
}

fn number(row: &HashMap<String, String>, name: &str) -> usize {
    row[name].parse().unwrap()
}

#[test]
fn a_graph_search_always_expands_the_best_board_that_waits() {
    type Priority = fn(usize, usize) -> usize;
    let methods: [(&str, Priority, bool); 4] = [
        ("-a bfs", |g, _| g, false),
        ("-a astar --heuristic manhattan", |g, h| g + h, true),
        (
            "-a astar --heuristic manhattan --weight 3",
            |g, h| g + 3 * h,
            true,
        ),
        ("-a greedy --heuristic manhattan", |_, h| h, false),
    ];
    for (options, priority, reopens) in methods {
        let board = if options == "-a bfs" { BOARD } else { DEEPER };
        let (row, steps) = traced(board, options);
        let mut depths = HashMap::from([(oracle::tiles(board), 0)]);
        let mut waiting = HashSet::from([oracle::tiles(board)]);
        let (mut most_waiting, mut deepest) = (1, 0);
        for (step, order) in steps.iter().zip(1..) {
            let f = |it: &Vec<u16>| priority(depths[it], oracle::manhattan(it, 3));
            let tiles = oracle::tiles(&step["board"]);
            let g = depths[&tiles];
            let cells = ["order", "g", "f", "frontier"].map(|name| number(step, name));
            assert_eq!(cells, [order, g, f(&tiles), waiting.len()], "{options}");
            assert_eq!(waiting.iter().map(f).min(), Some(f(&tiles)));
            assert!(waiting.remove(&tiles));
            for (_, child) in oracle::children(&tiles, 3) {
                if depths.get(&child).is_none_or(|&old| reopens && g + 1 < old) {
                    depths.insert(child.clone(), g + 1);
                    waiting.insert(child);
                }
            }
            most_waiting = most_waiting.max(waiting.len());
            deepest = deepest.max(g + 1);
        }
        let extent = ["max_frontier", "max_depth"].map(|name| number(&row, name));
        assert_eq!(extent, [most_waiting, deepest], "{options}");
    }
}

#[test]
fn ida_star_stays_within_its_bound_and_holds_only_its_path() {
    let distances = oracle::distances(&oracle::tiles(DEEPER), 3);
    let length = distances[&oracle::ordered(9)];
    for heuristic in ["manhattan", "linear-conflict"] {
        let (row, steps) = traced(DEEPER, &format!("-a idastar --heuristic {heuristic}"));
        for step in &steps {
            let [g, h, f, frontier] = ["g", "h", "f", "frontier"].map(|name| number(step, name));
            let tiles = oracle::tiles(&step["board"]);
            assert!(
                g >= distances[&tiles] && h >= oracle::manhattan(&tiles, 3),
                "{step:?}"
            );
            assert!(f == g + h && f <= length && frontier == g + 1, "{step:?}");
        }
        let extent = ["max_frontier", "max_depth"].map(|name| number(&row, name));
        assert_eq!(extent, [length + 1, length]);
    }
}

#[test]
fn the_default_and_any_shape_or_goal_are_traced_in_the_users_own_tiles() {
    for (board, options) in [
        (BOARD, ""),
        ("1 2 3/8 4 5/7 0 6", "--goal snail -a bidirectional"),
        (
            "1 2 3 4 5 6 7/8 9 10 0 11 12 13",
            "-a astar --heuristic misplaced",
        ),
    ] {
        assert_eq!(traced(board, options).1[0]["board"], board);
    }
}

#[test]
fn each_board_has_its_own_rows_and_the_trace_stops_at_its_limit() {
    let folder = Folder::new();
    folder.write("in.txt", format!("123456078\nbad\n{BOARD}\n123456708\n"));
    folder.run("solve in.txt -j2 --max-nodes 1 --trace t.csv", 1);
    let trace = folder.read("t.csv");
    assert!(
        trace.contains("\n1,1,1 2 3/4 5 6/0 7 8,0,2,2,1,,1\n"),
        "{trace}"
    );
    assert!(
        trace.ends_with("\n4,1,1 2 3/4 5 6/7 0 8,0,1,1,1,,1\n"),
        "{trace}"
    );

    let search = format!("solve --board '{HARDEST}' -a idastar --heuristic zero --max-nodes 1.1e6");
    let run = folder.run(&format!("{search} --trace t.csv"), 1);
    assert!(
        run.err.contains("after 1,000,000 rows") && run.column("nodes_expanded") == ["1100000"]
    );
    assert_eq!(folder.read("t.csv").lines().count(), 1_000_001);
    folder.refuses("solve in.txt -a beam --trace t.csv", "follows only bfs,");
}

#[test]
fn a_name_that_the_input_has_too_is_ours_with_a_note() {
    let input = "board,weight\n123456708,70kg\n";
    let command = "solve -a astar --columns weight,input_weight,max_depth";
    let run = Folder::new().pipe(input, command, 0);
    assert_eq!(run.out, "weight,input_weight,max_depth\n1,70kg,1\n");
    assert!(
        run.err.contains("the input's is input_weight"),
        "{}",
        run.err
    );
}
