//! From keywords to each operation's options. Every struct is filled in whole, so a new option does
//! not compile until it has its keyword here.

use std::str::FromStr;

use pyo3::prelude::*;
use tilesolve::{
    Goal, Heuristic, Shape,
    ops::{
        CompareOptions, DatasetOptions, Depths, Exclusions, GenerateOptions, LimitOptions,
        MachineOptions, MethodLists, MethodOptions, ReadOptions, ReportOptions, SolveOptions,
        Split, VerifyOptions, parse,
    },
};

use crate::{
    input,
    keywords::{Keywords, bad_value},
};

pub fn read(given: &mut Keywords<'_>) -> PyResult<ReadOptions> {
    let size = given.shape("size")?;
    let mut either = |yes, no| {
        let (yes, no) = (given.truth(yes)?, given.flag(no)?);
        PyResult::Ok(if no { Some(false) } else { yes })
    };
    Ok(ReadOptions {
        header: either("header", "no_header")?,
        positions: either("positions", "no_positions")?,
        size,
        goal: goal(given, size)?,
        format: given.named("input_format")?,
        board_column: given.named("board_column")?,
        goal_column: given.named("goal_column")?,
        delimiter: given.parsed("delimiter", parse::delimiter)?,
        pairs: given.flag("pairs")?,
        blank: given.named("blank")?,
        pattern: given.parsed("pattern", parse::pattern)?,
        sheet: given.named("sheet")?,
        encoding: given.parsed("encoding", parse::encoding)?,
        memory: None,
        has_answers: false,
        answer_column: None,
    })
}

pub fn goal(given: &mut Keywords<'_>, size: Option<Shape>) -> PyResult<Option<Goal>> {
    given.parsed("goal", |text| Goal::parse(text, size))
}

fn machine(given: &mut Keywords<'_>) -> PyResult<MachineOptions> {
    Ok(MachineOptions {
        memory: given.typed("memory", parse::bytes)?,
        threads: given.count("threads")?,
        cache_dir: given.path("cache_dir")?,
    })
}

pub fn limits(given: &mut Keywords<'_>) -> PyResult<LimitOptions> {
    Ok(LimitOptions {
        max_nodes: given.count("max_nodes")?,
        timeout: given.time("timeout")?,
        machine: machine(given)?,
    })
}

pub fn solve(given: &mut Keywords<'_>, heuristic: Option<Heuristic>) -> PyResult<SolveOptions> {
    let method = MethodOptions {
        algorithm: given.named("algorithm")?,
        heuristic,
        cost: given.named("cost")?,
        tie_break: given.named("tie_break")?,
        no_reopen: given.flag("no_reopen")?,
        optimal: given.flag("optimal")?,
        weight: given.typed("weight", f64::from_str)?,
        beam_width: given.count("beam_width")?,
        improve: given.time("improve")?,
        move_order: given.parsed("move_order", parse::move_order)?,
    };
    Ok(SolveOptions {
        method,
        limits: limits(given)?,
        columns: given.list("columns", String::from_str)?,
        notation: given.named("notation")?.unwrap_or_default(),
        each_state: given.flag("each_state")?,
        solutions: given.typed("solutions", parse::solutions)?,
        trace: given.path("trace")?,
        shard: given.named("shard")?,
        unordered: false,
        resume: false,
    })
}

pub fn verify(given: &mut Keywords<'_>) -> PyResult<VerifyOptions> {
    Ok(VerifyOptions {
        moves_column: given.named("moves_column")?,
        length_column: given.named("length_column")?,
        notation: given.named("notation")?.unwrap_or_default(),
        extract: given.named("extract")?,
        key: given.path("key")?,
        on: given.named("on")?,
        each_state: given.flag("each_state")?,
        cost: given.named("cost")?,
        known: given.named("known")?,
        optimal: given.flag("optimal")?,
        limits: limits(given)?,
        columns: given.list("columns", String::from_str)?,
        by: given.list("by", String::from_str)?,
        moves: None,
    })
}

pub fn compare(
    given: &mut Keywords<'_>,
    heuristics: Vec<Vec<Heuristic>>,
) -> PyResult<CompareOptions> {
    // As on the command line, these two may be singular.
    let named = given.each("heuristic", Heuristic::parse_list)?;
    let mut algorithms = given.list("algorithms", FromStr::from_str)?;
    algorithms.append(&mut given.list("algorithm", FromStr::from_str)?);
    let methods = MethodLists {
        heuristics: [heuristics, named].concat(),
        algorithms,
        weight: given.list("weight", f64::from_str)?,
        beam_width: given.list("beam_width", parse::count)?,
        tie_break: given.list("tie_break", FromStr::from_str)?,
        no_reopen: given.flag("no_reopen")?,
        cost: given.named("cost")?,
        move_order: given.parsed("move_order", parse::move_order)?,
        no_search: given.flag("no_search")?,
    };
    let report = ReportOptions {
        columns: given.list("columns", String::from_str)?,
        by_depth: given.flag("by_depth")?,
        by: given.list("by", String::from_str)?,
        wide: given.flag("wide")?,
        plot: given.paths("plot")?,
        plot_kind: given.list("plot_kind", FromStr::from_str)?,
        report: given.path("report")?,
        rename: given.each("rename", String::from_str)?,
        no_footer: given.flag("no_footer")?,
        command: None,
    };
    Ok(CompareOptions {
        methods,
        estimates: given.each("estimates", String::from_str)?,
        known: given.named("known")?,
        optimal: given.flag("optimal")?,
        limits: limits(given)?,
        report,
        rows: given.path("rows")?,
        from: given.path("from_")?,
        resume: false,
    })
}

pub fn generate(given: &mut Keywords<'_>) -> PyResult<GenerateOptions> {
    let size = given.shape("size")?;
    Ok(GenerateOptions {
        size,
        goal: goal(given, size)?,
        count: given.count("count")?,
        seed: given.typed("seed", u64::from_str)?,
        unsolvable: given.typed("unsolvable", f64::from_str)?,
        unique: given.flag("unique")?,
        exclude: exclusions(given)?,
        mirrors: given.flag("mirrors")?,
        walk: given.count("walk")?,
        depth: depths(given)?,
        all: given.flag("all")?,
        scramble: false,
        machine: machine(given)?,
    })
}

pub fn dataset(given: &mut Keywords<'_>) -> PyResult<DatasetOptions> {
    let size = given.shape("size")?;
    let shares = given.each("split", String::from_str)?;
    let split = (!shares.is_empty()).then(|| shares.join(",").parse::<Split>());
    Ok(DatasetOptions {
        size,
        goal: goal(given, size)?,
        depth: depths(given)?,
        count: given.count("count")?,
        seed: given.typed("seed", u64::from_str)?,
        split: split.transpose().map_err(|why| bad_value("split", why))?,
        exclude: exclusions(given)?,
        machine: machine(given)?,
    })
}

fn depths(given: &mut Keywords<'_>) -> PyResult<Option<Depths>> {
    let depths = given.each("depth", Depths::from_str)?.into_iter();
    Ok(depths.reduce(|all, more| Depths(&all.0 | &more.0)))
}

fn exclusions(given: &mut Keywords<'_>) -> PyResult<Exclusions> {
    let (paths, tables): (_, Vec<Vec<_>>) = given.prepared("exclude")?;
    let tables = tables.iter().map(|columns| input::table(columns));
    Ok(Exclusions {
        paths,
        tables: tables.collect::<PyResult<_>>()?,
    })
}
