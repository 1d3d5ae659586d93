//! A method is the published one that its label names. The references are written out here.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
};

use crate::{
    Folder, Run,
    oracle::{self, Tiles},
};

const DEEP: [&str; 3] = [
    "8 6 7/2 5 4/3 0 1",
    "5 2 8/4 1 7/0 3 6",
    "6 4 7/8 5 0/3 2 1",
];

fn trace(folder: &Folder, board: &str, options: &str) -> Vec<HashMap<String, String>> {
    folder.run(
        &format!("solve --board '{board}' {options} --trace t.csv"),
        0,
    );
    let (out, err) = (folder.read("t.csv"), String::new());
    Run { out, err }.rows()
}

/// Each expansion's board, parent and g, with the weight `above / below`. The goal has its blank
/// first, so the solver's frame changes no move.
fn weighted_astar(
    start: &Tiles,
    [above, below]: [usize; 2],
    reopens: bool,
) -> Vec<(Tiles, Option<Tiles>, usize)> {
    let distance = |(cell, &tile): (usize, &u16)| match usize::from(tile) {
        0 => 0,
        home => (home / 3).abs_diff(cell / 3) + (home % 3).abs_diff(cell % 3),
    };
    let h = |board: &Tiles| board.iter().enumerate().map(distance).sum::<usize>();
    let mut known = HashMap::from([(start.clone(), (0, None))]);
    let mut open = BTreeSet::from([(0, Reverse(0), Reverse(0), start.clone())]);
    let (mut closed, mut expansions, mut serial) = (HashSet::new(), Vec::new(), 0);
    loop {
        let (_, Reverse(g), _, board) = open.pop_first().unwrap();
        if h(&board) == 0 {
            return expansions;
        }
        if known[&board].0 < g {
            continue;
        }
        closed.insert(board.clone());
        expansions.push((board.clone(), known[&board].1.clone(), g));
        for (_, child) in oracle::children(&board, 3) {
            let is_shorter = known.get(&child).is_none_or(|(old, _)| g + 1 < *old);
            if is_shorter && (reopens || !closed.contains(&child)) {
                serial += 1;
                known.insert(child.clone(), (g + 1, Some(board.clone())));
                let f = below * (g + 1) + above * h(&child);
                open.insert((f, Reverse(g + 1), Reverse(serial), child));
            }
        }
    }
}

#[test]
fn weighted_astar_equals_an_exact_reference_node_for_node() {
    let folder = Folder::new();
    let weights = [
        ("1", [1, 1]),
        ("1.1", [11, 10]),
        ("1.5", [3, 2]),
        ("2.35", [47, 20]),
        ("5", [5, 1]),
    ];
    let mut reopened = 0;
    for board in ["7 2 4/5 0 6/8 3 1", "8 0 6/5 4 7/2 3 1"] {
        for (weight, fraction) in weights {
            for (flag, reopens) in [("", true), ("--no-reopen", false)] {
                let options =
                    format!("--goal first -a astar --heuristic manhattan --weight {weight} {flag}");
                let expansion = |row: &HashMap<String, String>| {
                    let parent = (!row["parent"].is_empty()).then(|| oracle::tiles(&row["parent"]));
                    (
                        oracle::tiles(&row["board"]),
                        parent,
                        row["g"].parse().unwrap(),
                    )
                };
                let ours = Vec::from_iter(trace(&folder, board, &options).iter().map(expansion));
                assert!(
                    ours == weighted_astar(&oracle::tiles(board), fraction, reopens),
                    "{options}"
                );
                let repeats =
                    ours.len() - HashSet::<_>::from_iter(ours.iter().map(|it| &it.0)).len();
                assert!(reopens || repeats == 0);
                reopened += repeats;
            }
        }
    }
    assert!(reopened > 0);
}

#[test]
fn a_trace_has_each_boards_parent_and_iteration() {
    let folder = Folder::new();
    for options in [
        "--heuristic pdb",
        "--heuristic manhattan --weight 1.5",
        "--cost heavy",
    ] {
        let options = format!("-a idastar {options}");
        let steps = trace(&folder, DEEP[1], &options);
        let mut path: Vec<&str> = Vec::new();
        for step in &steps {
            path.truncate(step["frontier"].parse::<usize>().unwrap() - 1);
            assert_eq!(step["parent"], path.last().copied().unwrap_or(""));
            path.push(&step["board"]);
        }
        let sizes = steps.chunk_by(|a, b| a["iteration"] == b["iteration"]);
        let sizes = Vec::from_iter(sizes.map(|it| it.len().to_string())).join(" ");
        let command = format!(
            "solve --board '{}' {options} --columns row,iteration_nodes",
            DEEP[1]
        );
        assert_eq!(folder.run(&command, 0).column("iteration_nodes"), [sizes]);
    }
}

/// The fewest moves of these tiles that bring them home, over all cells of the blank.
fn classic_table(goal: &Tiles, group: &[u16]) -> impl Fn(&Tiles) -> usize + use<> {
    let group = group.to_vec();
    let only = move |board: &Tiles, blank: u16| -> Tiles {
        let hide = |&tile: &u16| match tile {
            0 => blank,
            _ if group.contains(&tile) => tile,
            _ => 99,
        };
        board.iter().map(hide).collect()
    };
    let (mut seen, mut least) = (HashSet::new(), HashMap::new());
    let mut queue = VecDeque::from([(only(goal, 0), 0)]);
    while let Some((board, moves)) = queue.pop_front() {
        if seen.insert(board.clone()) {
            least.entry(only(&board, 99)).or_insert(moves);
            for (_, child) in oracle::children(&board, 3) {
                match only(&child, 99) == only(&board, 99) {
                    true => queue.push_front((child, moves)),
                    false => queue.push_back((child, moves + 1)),
                }
            }
        }
    }
    move |board| least[&only(board, 99)]
}

#[test]
fn classic_tables_take_the_least_over_the_blanks_cells() {
    let folder = Folder::new();
    for (name, goal) in [
        ("last", oracle::ordered(9)),
        ("snail", oracle::tiles("1 2 3/8 0 4/7 6 5")),
    ] {
        let boards = folder
            .run(&format!("generate -n 200 --seed 1 --goal {name}"), 0)
            .out;
        let tables = [&[1, 2, 3, 6][..], &[4, 5, 7], &[8]].map(|group| classic_table(&goal, group));
        let distances = oracle::distances(&goal, 3);
        let command = format!(
            "solve --goal {name} --heuristic 'classic(pdb(1 2 3 6/4 5 7))' --columns board,initial_h,path_length"
        );
        for algorithm in ["astar", "fast-idastar", "mm"] {
            for row in folder
                .pipe(&boards, &format!("{command} -a {algorithm}"), 0)
                .rows()
            {
                let board = oracle::tiles(&row["board"]);
                let sum: usize = tables.iter().map(|table| table(&board)).sum();
                assert_eq!(row["initial_h"], sum.to_string());
                assert_eq!(row["path_length"], distances[&board].to_string());
            }
        }
    }
    folder.refuses(
        "solve --board 123456708 -a bae --heuristic 'classic(pdb)'",
        "consistent",
    );
    folder.refuses(
        "solve --board 123456708 --heuristic 'classic(manhattan)'",
        "takes pattern tables",
    );
}

#[test]
fn searches_from_both_ends_take_pattern_tables() {
    let folder = Folder::new();
    for (size, goal) in [("3x3", "last"), ("3x3", "snail"), ("2x4", "first")] {
        let place = format!("--size {size} --goal {goal}");
        let boards = folder
            .run(&format!("generate -n 40 --seed 2 {place}"), 0)
            .out;
        let lengths = |options: &str| {
            let command = format!("solve {place} {options} --columns status,path_length");
            folder.pipe(&boards, &command, 0).out
        };
        let shortest = lengths("-a bidirectional");
        for method in [
            "mm --heuristic pdb",
            "bae --heuristic pdb",
            "bae --heuristic 'pdb(1 2 3/5 6 7)'",
        ] {
            assert_eq!(
                lengths(&format!("-a {method}")),
                shortest,
                "{method} {place}"
            );
        }
    }
}

#[test]
fn a_plain_beam_keeps_the_best_new_boards_of_each_layer() {
    let folder = Folder::new();
    let board = "7 2 4/5 0 6/8 3 1";
    let goal = Vec::from_iter(0..9);
    let misplaced = |board: &Tiles| {
        (0..)
            .zip(board)
            .filter(|&(cell, &it)| it != 0 && it != cell)
            .count()
    };
    let (mut kept, mut layer, mut length) = (HashSet::new(), vec![oracle::tiles(board)], 0);
    while !layer.contains(&goal) {
        let best = layer.iter().filter(|&it| kept.insert(it.clone())).take(30);
        layer = best
            .flat_map(|it| oracle::children(it, 3))
            .map(|(_, it)| it)
            .collect();
        layer.sort_by_key(misplaced);
        length += 1;
    }
    let command = format!("solve --board '{board}' --goal first -a beam --beam-width 30");
    let row = &folder
        .run(&format!("{command} --heuristic misplaced"), 0)
        .rows()[0];
    assert_eq!(
        [&row["heuristic"], &row["path_length"]],
        ["misplaced", &length.to_string()]
    );

    let command =
        "compare --board 867254301 --goal last -a beam --cost heavy --format csv --columns solved";
    let row = &folder.run(command, 0).rows()[0];
    assert_eq!([&row["heuristic"], &row["cost"]], ["formula", "unit"]);
}

#[test]
fn a_limit_in_a_group_costs_only_that_method_its_figures() {
    let folder = Folder::new();
    let boards = folder.run("generate --depth 4,10 -n 20 --seed 1", 0).out;
    let options =
        "--heuristics manhattan --by-depth --columns algorithm,mean_expanded --format csv";
    let both = folder.pipe(
        &boards,
        &format!("compare -a astar,iddfs --max-nodes 1500 {options}"),
        1,
    );
    let alone = folder.pipe(&boards, &format!("compare -a astar {options}"), 0);
    let figures = both.column("mean_expanded");
    assert_eq!(figures[..2], alone.column("mean_expanded"));
    assert!(
        !figures[2].is_empty() && figures[3].is_empty(),
        "{figures:?}"
    );
}

#[test]
fn saved_rows_are_labelled_with_what_they_really_used() {
    let folder = Folder::new();
    folder.write("in.txt", DEEP.join("\n"));
    let labels = |options: &str| {
        let command =
            format!("compare --from rows.csv --format csv --columns tie_break,weight {options}");
        folder
            .run(&command, 0)
            .out
            .replace("tie_break,weight\n", "")
    };
    let compare = "compare in.txt -a astar --heuristics manhattan --rows rows.csv";
    folder.run(&format!("{compare} --weight 1,3"), 0);
    assert_eq!(labels("--by weight"), "deep,1\ndeep,3\n");
    folder.refuses(
        "compare --from rows.csv --by nodes_expanded",
        "differs from method to method",
    );
    folder.write(
        "rows.csv",
        folder.read("rows.csv").replace("; tie-break=deep", ""),
    );
    assert_eq!(labels(""), "lifo,1\ndeep-oldest,3\n");

    for (rule, label) in [("lifo", "lifo,\n"), ("deep", "deep,\n"), ("fifo", ",\n")] {
        let command =
            format!("solve in.txt -a astar --heuristic manhattan --tie-break {rule} -o rows.csv");
        folder.run(&command, 0);
        assert_eq!(labels(""), label);
    }
}

#[test]
fn a_run_that_began_under_the_earlier_astar_keeps_its_rule_or_is_refused() {
    let folder = Folder::new();
    folder.write("in.txt", DEEP.join("\n"));
    let solve = "solve in.txt -a astar --heuristic manhattan --columns row,nodes_expanded";
    let begin_earlier = |command: &str, file: &str| {
        folder.run(command, 0);
        let record = folder.read(&format!("{file}.run"));
        let head = record
            .lines()
            .next()
            .unwrap()
            .replace(",\"has_exact_searches\":true", "");
        folder.write(&format!("{file}.run"), head + "\n");
        folder.write(&format!("{file}.part"), "");
    };
    let plain = format!("{solve} -o a.csv --resume");
    begin_earlier(&plain, "a.csv");
    folder.run(&plain, 0);
    assert_eq!(
        folder.read("a.csv"),
        folder.run(&format!("{solve} --tie-break lifo"), 0).out
    );
    assert_ne!(folder.read("a.csv"), folder.run(solve, 0).out);

    let weighted = format!("{solve} --weight 1.5 -o b.csv --resume");
    begin_earlier(&weighted, "b.csv");
    folder.refuses(&weighted, "by an earlier release");
}

#[test]
fn a_method_can_be_renamed_and_the_footer_left_out() {
    let folder = Folder::new();
    let compare = "compare --board 123405786 -a astar --heuristics zero,manhattan --max-nodes 99 --plot p.svg";
    let run = folder.run(
        &format!("{compare} --rename astar,manhattan=Ours --no-footer"),
        0,
    );
    for text in [run.out, folder.read("p.svg")] {
        assert!(
            text.contains("Ours") && text.contains("astar, zero, ties deep"),
            "{text}"
        );
        assert!(
            !text.contains("manhattan") && !text.contains("--max-nodes"),
            "{text}"
        );
    }
    folder.refuses(
        &format!("{compare} --rename astar=Ours"),
        "more than one method",
    );
    folder.refuses(&format!("{compare} --rename bfs=Ours"), "no method");
}

#[test]
fn the_unsolvable_share_is_of_all_the_depths() {
    let folder = Folder::new();
    let boards = folder
        .run("generate --depth 5-14 -n 4 --seed 7 --unsolvable 0.1", 0)
        .out;
    let statuses = folder.pipe(&boards, "solve", 0).column("status");
    assert_eq!(statuses.iter().filter(|it| *it == "unsolvable").count(), 4);
}
