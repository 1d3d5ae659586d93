//! The names that the manual shows, which a program may rely on in every later release. Most of the
//! pinning is done by the compiler.

use std::{
    fmt::{Debug, Display},
    str::FromStr,
    sync::Arc,
};

use tilesolve::{
    Algorithm, Batch, BatchError, Board, CancelToken, Error, Generator, Goal, Heuristic, Move,
    Notation, Observer, Outcome, Shape, Solver, SolverBuilder, Status, Workspace,
};

type Fallible<T> = Result<T, Error>;
type Setter<T> = fn(SolverBuilder, T) -> SolverBuilder;

fn shared<T: Send + Sync>() {}
fn parsed<T: FromStr<Err = Error> + Display + Clone>() {}
fn failure<T: std::error::Error>() {}

const _: &[fn()] = &[
    shared::<(CancelToken, Solver, Workspace)>,
    failure::<Error>,
    failure::<BatchError>,
    parsed::<Board>,
    parsed::<Heuristic>,
];

const _: fn(&Board) -> Shape = Board::shape;
const _: fn(&Board) -> &[u16] = Board::tiles;
const _: fn(usize, usize) -> Fallible<Shape> = Shape::new;
const _: fn(Shape) -> usize = Shape::cols;
const _: fn(Notation, &[Move], &Board) -> Fallible<String> = Notation::format;

const _: fn(Shape, &Goal, u64) -> Fallible<Generator> = Generator::new;
const _: fn(&mut Generator) -> Board = Generator::solvable;

type Estimate = fn(&Board) -> u32;
type Estimates = fn(Shape, &[u16]) -> Option<Vec<f64>>;
const _: fn(&str, Estimate) -> Heuristic = Heuristic::from_fn;
const _: fn(&str, usize, bool, Estimates) -> Fallible<Heuristic> = Heuristic::from_batch_fn;

const _: fn() -> Workspace = Workspace::new;
const _: fn() -> Solver = Solver::new;
const _: fn() -> SolverBuilder = Solver::builder;
const _: fn(&Solver, &Board, &mut Workspace) -> Fallible<Outcome> = Solver::solve;

const _: Setter<Algorithm> = SolverBuilder::algorithm;
const _: Setter<Heuristic> = SolverBuilder::heuristic;
const _: Setter<CancelToken> = SolverBuilder::cancel_token;
const _: Setter<Arc<dyn Observer>> = SolverBuilder::observer;
const _: fn(SolverBuilder) -> Fallible<Solver> = SolverBuilder::build;

const _: fn() -> CancelToken = CancelToken::new;
const _: fn(&CancelToken) = CancelToken::cancel;

const _: fn(&Outcome) -> Option<&[Move]> = Outcome::moves;
const _: fn(&Outcome) -> u64 = Outcome::nodes_expanded;

type Each = fn(&Board, Fallible<Outcome>);
type Ending = Result<(), BatchError>;
const _: fn(&'static Solver) -> Batch<'static> = Batch::new;
const _: fn(Batch<'static>, fn(u64)) -> Batch<'static> = Batch::on_progress;
const _: fn(Batch<'static>, Vec<Board>, Each) -> Ending = Batch::run;
const _: BatchError = BatchError::Cancelled;

#[track_caller]
fn assert_spelt<T: FromStr<Err = Error> + Display + PartialEq + Debug>(values: &[T], names: &str) {
    let names: Vec<&str> = names.split(' ').collect();
    assert_eq!(values.len(), names.len());
    for (value, name) in values.iter().zip(names) {
        assert_eq!(value.to_string(), name);
        assert_eq!(name.parse::<T>().as_ref(), Ok(value));
    }
}

#[test]
fn variants_keep_their_spellings() {
    use Algorithm::*;
    let algorithms = [
        Bfs,
        Bidirectional,
        Greedy,
        AStar,
        IdaStar,
        FastIdaStar,
        Lookup,
        Beam,
        Construct,
    ];
    assert_spelt(
        &algorithms,
        "bfs bidirectional greedy astar idastar fast-idastar lookup beam construct",
    );

    assert_spelt(&[Goal::Last, Goal::First, Goal::Snail], "last first snail");
    let notations = [
        Notation::Blank,
        Notation::Tile,
        Notation::Compact,
        Notation::Numbers,
    ];
    assert_spelt(&notations, "blank tile compact numbers");
    assert_eq!(
        (Goal::default(), Notation::default()),
        (Goal::Last, Notation::Blank)
    );

    let statuses = [
        Status::Optimal,
        Status::Solved,
        Status::Unsolvable,
        Status::Limit,
    ];
    assert_eq!(
        statuses.map(|status| status.to_string()),
        ["optimal", "solved", "unsolvable", "limit"]
    );

    assert_eq!(Move::ALL, [Move::Up, Move::Left, Move::Right, Move::Down]);
    assert_eq!(Move::ALL.map(|step| step.to_string()), ["u", "l", "r", "d"]);
}

#[test]
fn heuristics_keep_their_names() {
    let plain = [
        "zero",
        "misplaced",
        "gaschnig",
        "manhattan",
        "linear-conflict",
        "walking-distance",
    ];
    let tables = ["pdb", "pdb-5-5-5", "pdb-6-6-3", "pdb-7-8", "pdb-6-6-6-6"];
    for name in plain
        .into_iter()
        .chain(tables)
        .chain(["pdb(1 2/3 4)", "max(zero,pdb)"])
    {
        assert_eq!(name.parse::<Heuristic>().unwrap().to_string(), name);
    }
}
