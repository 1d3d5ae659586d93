//! Costs, tie-breaks and the algorithms of courses, as the command line has them.

use std::collections::HashSet;

use crate::{Folder, oracle};

#[test]
fn a_cost_adds_its_column_and_turns_bounds_into_costs() {
    let folder = Folder::new();
    for (cost, paid) in [
        ("unit", "2"),
        ("heavy", "15"),
        ("inverse", "0.267857"),
        ("sqrt", "5.474178"),
        ("mtm", "1"),
    ] {
        let run = folder.run(
            &format!("solve --board 123456078 --cost {cost} --columns path_length,path_cost,lower_bound,initial_h"),
            0,
        );
        assert_eq!(run.column("path_length"), ["2"]);
        assert_eq!(run.column("path_cost"), [paid]);
        assert_eq!(run.column("lower_bound"), [paid]);
        assert!(run.column("initial_h")[0].starts_with(&paid[..paid.len().min(6)]));
        let plain = folder.run(&format!("solve --board 123456078 --cost {cost}"), 0);
        assert_eq!(plain.column("path_cost"), [paid]);
    }
    assert!(
        !folder
            .run("solve --board 123456078", 0)
            .out
            .contains("path_cost")
    );
}

#[test]
fn what_cannot_work_is_refused_with_what_would() {
    for (flags, advice) in [
        ("--cost heavy -a bfs", "ucs"),
        ("--cost mtm --heuristic walking-distance", "manhattan"),
        ("--cost sqrt --heuristic pdb-7-8", "pdb-6-6-3"),
        ("-a mm --heuristic pdb --cost heavy", "linear-conflict"),
        ("-a idastar --tie-break fifo", "astar"),
        ("--tie-break fifo", "astar"),
        ("--cost hevy", "heavy"),
    ] {
        let run = Folder::new().run(&format!("solve --board 123456078 {flags}"), 2);
        assert!(run.err.contains(advice), "{flags}: {}", run.err);
    }
}

#[test]
fn ties_change_the_nodes_and_never_the_length() {
    let expanded = |rule: &str| {
        let run = Folder::new().run(
            &format!("solve --board 867254301 -a astar --heuristic manhattan {rule}"),
            0,
        );
        assert_eq!(run.column("path_length"), ["31"]);
        run.column("nodes_expanded")[0].parse::<u64>().unwrap()
    };
    let [deep, shallow, fifo, lifo] =
        ["deep", "shallow", "fifo", "lifo"].map(|rule| expanded(&format!("--tie-break {rule}")));
    assert!(
        deep.max(lifo) < shallow.min(fifo),
        "{deep} {shallow} {fifo} {lifo}"
    );
    assert_eq!(deep, expanded(""));
}

#[test]
fn other_names_give_the_same_rows() {
    let rows = |flags: &str| {
        let columns = "--columns moves,nodes_expanded,algorithm,heuristic";
        Folder::new()
            .run(&format!("solve --board 413726058 {columns} {flags}"), 0)
            .out
    };
    assert_eq!(rows("-a iddfs"), rows("-a idastar --heuristic zero"));
    assert_eq!(rows("--heuristic hamming"), rows("--heuristic misplaced"));
}

#[test]
fn depth_first_search_has_the_figures_of_a_plain_stack() {
    let start = oracle::tiles("8 6 7 2 5 4 3 0 1");
    let mut stack = vec![(start.clone(), 0)];
    let mut seen = HashSet::from([start]);
    let (mut expanded, mut widest, mut deepest) = (0, 1, 0);
    let length = loop {
        let (board, depth) = stack.pop().unwrap();
        if board == oracle::ordered(9) {
            break depth;
        }
        for child in ["r", "l", "d", "u"]
            .iter()
            .filter_map(|it| oracle::replay(&board, 3, it))
        {
            if seen.insert(child.clone()) {
                stack.push((child, depth + 1));
                deepest = deepest.max(depth + 1);
            }
        }
        expanded += 1;
        widest = widest.max(stack.len());
    };
    let goal = oracle::ordered(9)
        .iter()
        .map(u16::to_string)
        .collect::<String>();
    let columns = "--columns path_length,nodes_expanded,max_frontier,max_depth";
    let run = Folder::new().run(
        &format!("solve --board 867254301 --goal {goal} -a dfs --move-order udlr {columns}"),
        0,
    );
    assert_eq!(
        run.out.lines().nth(1).unwrap(),
        format!("{length},{expanded},{widest},{deepest}")
    );
}

#[test]
fn show_and_the_summary_speak_of_the_cost() {
    let folder = Folder::new();
    let verdict = |flags: &str| {
        let run = folder.run(&format!("show --board 123456078 {flags}"), 0);
        run.out.lines().last().unwrap().to_owned()
    };
    assert_eq!(verdict(""), "2 moves, the fewest possible: rr");
    assert_eq!(
        verdict("--cost heavy"),
        "2 moves at a cost of 15, the cheapest possible: rr"
    );
    assert_eq!(
        verdict("--cost mtm --moves rlrr"),
        "4 moves at a cost of 3, reaching the goal: rlrr"
    );
    assert!(verdict("--cost heavy -a dfs").contains("and no path costs less than 15"));

    let summary = |flags: &str| {
        folder
            .pipe("123456078\n123456708\n", &format!("solve {flags}"), 0)
            .err
    };
    assert!(summary("--cost heavy").contains("mean length 1.50, mean cost 11.50;"));
    assert!(!summary("").contains("mean cost"));
}

#[test]
fn a_trace_is_in_costs() {
    let command = "solve --board 123456078 --cost heavy -a astar --trace - -o rows.csv";
    let run = Folder::new().run(command, 0);
    assert_eq!(run.column("g"), ["0", "7"]);
    assert_eq!(run.column("h"), ["15", "8"]);
    assert_eq!(run.column("f"), ["15", "15"]);
}

#[test]
fn a_run_is_resumed_only_under_its_own_cost() {
    let folder = Folder::new();
    folder.write("in.txt", "123456078\n");
    let solve = "solve in.txt -o out.csv --resume";
    folder.run(&format!("{solve} --cost heavy"), 0);
    folder.refuses(
        &format!("{solve} --cost mtm"),
        "with --cost heavy, not with --cost mtm",
    );
    folder.refuses(solve, "with --cost heavy, not without --cost");
}

#[test]
fn the_tables_of_a_cost_are_kept_like_any_others() {
    let folder = Folder::new();
    for (cost, mark) in [("heavy", "-prices"), ("mtm", "-mtm")] {
        folder.run(&format!("tables build --size 2x5 --cost {cost}"), 0);
        let listed = folder.run("tables list", 0).out;
        assert!(listed.contains(mark), "{listed}");
        let solve = format!("solve --board '1 2 3 4 5/6 7 0 8 9' --cost {cost} --heuristic pdb");
        assert_eq!(folder.run(&solve, 0).column("status"), ["optimal"]);
        assert_eq!(folder.run("tables list", 0).out, listed);
        let checked = folder.run("tables check", 0).out;
        assert_eq!(checked.matches(": ok").count(), listed.lines().count());
        folder.run("tables remove 2x5", 0);
        assert_eq!(folder.run("tables list", 0).out, "");
    }
}
