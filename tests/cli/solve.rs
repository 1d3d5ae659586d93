use std::io::{BufRead, BufReader, Write};

use crate::{Folder, HARDEST, UNTIMED, sorted};

#[test]
fn a_bad_line_is_a_row_and_the_run_goes_on() {
    let run = Folder::new().pipe(
        "123456708\n1 2 3 4 5 5 8 6 0\nhello\n213456780\n123456780\n",
        "solve",
        1,
    );
    assert_eq!(
        run.column("status"),
        ["optimal", "invalid", "invalid", "unsolvable", "optimal"]
    );
    assert_eq!(run.column("error")[1], "tile 5 appears twice; 7 is missing");
    assert_eq!(run.column("line"), ["1", "2", "3", "4", "5"]);
    assert!(
        run.err.contains("2 optimal, 1 unsolvable, 2 invalid") && run.err.contains("stdin, line 2"),
        "{}",
        run.err
    );
}

#[test]
fn rows_are_the_same_for_any_number_of_threads() {
    let folder = Folder::new();
    let quick = folder
        .run("generate -n 30000 --seed 1 --unsolvable 0.1", 0)
        .out;
    let slow = folder
        .run("generate -n 30 --seed 1 --size 5x5 --walk 16", 0)
        .out;
    folder.write(
        "boards.txt",
        [&quick, &slow, &quick, &slow].map(String::as_str).concat(),
    );
    let runs = [1, 2, 7].map(|threads| {
        folder
            .run(&format!("solve boards.txt {UNTIMED} -j{threads}"), 0)
            .out
    });
    assert!(runs[0].lines().count() == 60_061 && runs.iter().all(|run| *run == runs[0]));
    let unordered = folder
        .run(&format!("solve boards.txt {UNTIMED} -j7 --unordered"), 0)
        .out;
    assert!(sorted(&unordered) == sorted(&runs[0]));
}

#[test]
fn breadth_first_search_has_the_published_count() {
    let run = Folder::new().run(
        "solve --board '6 1 8 4 0 2 7 3 5' --goal first -a bfs --move-order udlr --columns path_length,nodes_expanded",
        0,
    );
    assert_eq!(run.out, "path_length,nodes_expanded\n20,54094\n");
}

#[test]
fn labels_describe_every_shortest_path() {
    let columns = "--columns best_moves,solution_count,multi_tile_length,initial_h,iterations,rank,inversion_rank";
    let run = Folder::new().pipe(
        "123456780\n123456078\n867254301\n",
        &format!("solve -a idastar --heuristic manhattan {columns}"),
        0,
    );
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!(lines[1..3], [",1,0,0,1,46233,0", "r,1,1,2,1,46230,80640"]);
    assert_eq!(
        (
            &*run.column("best_moves")[2],
            &*run.column("solution_count")[2]
        ),
        ("ulr", "40")
    );
}

#[test]
fn the_format_follows_the_name_and_keeps_types() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "id,board,status\n007,123456708,=new\n8,213456780,\n",
    );
    let command = "solve in.csv --columns id,moves,path_length,input_status -o";
    folder.run(&format!("{command} out.tsv"), 0);
    folder.run(&format!("{command} out.jsonl"), 0);
    assert_eq!(
        folder.read("out.tsv"),
        "id\tmoves\tpath_length\tinput_status\n007\tr\t1\t'=new\n8\t\t\t\n"
    );
    let json = [
        r#"{"id":"007","moves":"r","path_length":1,"input_status":"=new"}"#,
        r#"{"id":8,"moves":null,"path_length":null,"input_status":null}"#,
    ];
    assert_eq!(folder.read("out.jsonl").lines().collect::<Vec<_>>(), json);
    assert!(!folder.path("out.tsv.run").exists());
}

#[test]
fn a_limit_is_a_row_and_the_run_goes_on() {
    let folder = Folder::new();
    for (limit, reason) in [
        (
            "-a idastar --heuristic manhattan --timeout 50ms",
            "time limit",
        ),
        (
            "-a idastar --heuristic manhattan --max-nodes 1000",
            "1000 nodes",
        ),
        (
            "-a astar --heuristic manhattan --memory 40M",
            "memory limit of 40M",
        ),
        ("-a lookup", "use fast-idastar"),
    ] {
        let run = folder.run(
            &format!("solve --board '{HARDEST}' --board 123456708 {limit}"),
            1,
        );
        assert_eq!(run.column("status"), ["limit", "optimal"]);
        assert!(run.column("error")[0].contains(reason), "{}", run.out);
    }
}

#[test]
fn mistakes_name_their_cure() {
    let folder = Folder::new();
    folder.write("in.txt", "123456708\n");
    folder.refuses(
        "solve in.txt --heuristic manhatan",
        "did you mean 'manhattan'",
    );
    folder.refuses(
        "solve in.txt --columns row,path_lenght",
        "did you mean 'path_length'",
    );
    folder.refuses(
        "solve in.txt --heuristic 'pdb(1 2/2 3)'",
        "must not overlap",
    );
    folder.refuses("solve in.txt -a greedy --optimal", "cannot prove");
    folder.refuses("solve absent.txt", "absent.txt");
    folder.refuses("solve in.txt --resume", "needs -o");
    folder.refuses("solve . -o in.txt --force", "overwrite the input");
    assert_eq!(folder.read("in.txt"), "123456708\n");
    assert!(
        folder
            .run("solve --board '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0'", 0)
            .err
            .contains("parity")
    );
    assert_eq!(folder.run("solve in.txt -q", 0).err, "");
}

#[test]
fn each_answer_comes_while_the_input_stays_open() {
    let folder = Folder::new();
    let mut solver = folder.spawn("solve --columns moves");
    let mut input = solver.0.stdin.take().unwrap();
    let mut lines = BufReader::new(solver.0.stdout.take().unwrap()).lines();
    writeln!(input, "1 2 3 4 5 6 0 7 8").unwrap();
    assert_eq!(
        [lines.next(), lines.next()].map(|line| line.unwrap().unwrap()),
        ["moves", "rr"]
    );
    writeln!(input, "1 2 3 4 5 0 7 8 6").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "d");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_even_a_hard_search_quietly() {
    let folder = Folder::new();
    let mut solver = folder.spawn(&format!(
        "solve --board '{HARDEST}' -a idastar --heuristic manhattan"
    ));
    drop(solver.0.stdout.take());
    assert_eq!(solver.end(), (Some(0), String::new()));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_a_run_whose_input_is_silent() {
    let folder = Folder::new();
    let mut solver = folder.spawn("solve --columns moves");
    let mut input = solver.0.stdin.take().unwrap();
    writeln!(input, "123456708").unwrap();
    let mut lines = BufReader::new(solver.0.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(1).unwrap().unwrap(), "r");
    drop(lines);
    assert_eq!(solver.end(), (Some(0), String::new()));
}

#[test]
fn every_instruction_set_gives_the_same_rows() {
    let folder = Folder::new();
    for (boards, method) in [
        ("--size 3x3", ""),
        ("--size 4x4 --walk 40", "-a idastar --heuristic manhattan"),
        ("--size 4x4 --walk 60", "--heuristic pdb-6-6-3"),
        ("--size 6x6", "--beam-width 100"),
    ] {
        folder.run(&format!("generate -n 5 --seed 1 {boards} -o boards.txt"), 0);
        let command = format!("solve boards.txt {UNTIMED} {method}");
        let best = folder.run(&command, 0).out;
        for cap in ["avx2", "off"] {
            let mut capped = folder.command(&format!("{command} --cache-dir other"));
            let capped = capped.env("TILESOLVE_SIMD", cap).output().unwrap();
            assert!(capped.status.success(), "{command}");
            assert_eq!(String::from_utf8(capped.stdout).unwrap(), best);
        }
    }
    let mut wrong = folder.command("solve --board 867254301");
    let wrong = wrong.env("TILESOLVE_SIMD", "sse").output().unwrap();
    assert_eq!(wrong.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("avx512"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_holds_for_the_whole_process() {
    let folder = Folder::new();
    let boards = folder.run("generate --size 7x7 -n 4 --seed 1", 0).out;
    let mut solver = folder.spawn("solve -a astar --memory 120M -j3 --columns status");
    solver
        .0
        .stdin
        .as_ref()
        .unwrap()
        .write_all(boards.as_bytes())
        .unwrap();
    let rows = BufReader::new(solver.0.stdout.take().unwrap())
        .lines()
        .skip(1)
        .take(4);
    assert_eq!(rows.map(Result::unwrap).collect::<Vec<_>>(), ["limit"; 4]);
    let status = std::fs::read_to_string(format!("/proc/{}/status", solver.0.id())).unwrap();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse::<u64>()
            .ok()
    });
    assert!(
        peak.unwrap() - *crate::memory::IDLE_KIB <= 120 << 10,
        "{status}"
    );
}
