//! The public names that a program may rely on in every later release. Add to these tests; never
//! change what they expect. Most of the pinning is done by the compiler.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
    path::PathBuf,
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use tilesolve::{
    Algorithm, Batch, BatchError, Board, CancelToken, Cost, Error, Generator, Goal, Heuristic,
    Move, Notation, Observer, Outcome, Shape, Solver, SolverBuilder, Status, TieBreak, Workspace,
};

type Fallible<T> = Result<T, Error>;
type Setter<T> = fn(SolverBuilder, T) -> SolverBuilder;

fn shared<T: Debug + Send + Sync + Unpin + 'static>() {}
fn plain<T: Clone + Eq + Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static>() {}
fn key<T: Hash + Display>() {}
fn parsed<T: FromStr<Err = Error> + Display + Clone>() {}
fn copied<T: Copy>() {}
fn cloned<T: Clone>() {}
fn defaulted<T: Default>() {}
fn failure<T: std::error::Error>() {}

const _: &[fn()] = &[
    plain::<(Algorithm, Board, Error, Goal, Move, Notation, Shape, Status)>,
    shared::<(
        CancelToken,
        Generator,
        Heuristic,
        Outcome,
        Solver,
        SolverBuilder,
        Workspace,
    )>,
    copied::<(Algorithm, Move, Notation, Shape, Status)>,
    cloned::<(CancelToken, Generator, Heuristic, Outcome, SolverBuilder)>,
    defaulted::<(CancelToken, Goal, Notation, Solver, Workspace)>,
    failure::<Error>,
    failure::<BatchError>,
    plain::<BatchError>,
    key::<Algorithm>,
    key::<Board>,
    key::<Goal>,
    key::<Move>,
    key::<Notation>,
    key::<Shape>,
    key::<Status>,
    parsed::<Algorithm>,
    parsed::<Cost>,
    parsed::<TieBreak>,
    parsed::<Board>,
    parsed::<Goal>,
    parsed::<Heuristic>,
    parsed::<Notation>,
    parsed::<Shape>,
];

const _: fn(Shape, Vec<u16>) -> Fallible<Board> = Board::new;
const _: fn(Shape, [u16; 9]) -> Fallible<Board> = Board::new;
const _: fn(&str, Option<Shape>) -> Fallible<Board> = Board::parse;
const _: fn(&Board) -> Shape = Board::shape;
const _: fn(&Board) -> &[u16] = Board::tiles;
const _: fn(&Board, &Goal) -> bool = Board::is_solvable;
const _: fn(&mut Board, &[Move]) -> Fallible<()> = Board::play;

const _: fn(usize, usize) -> Fallible<Shape> = Shape::new;
const _: [fn(Shape) -> usize; 3] = [Shape::rows, Shape::cols, Shape::cells];

const _: fn(Board) -> Goal = Goal::Board;
const _: fn(&Goal, Shape) -> Fallible<Board> = Goal::board;

const _: fn(Move) -> Move = Move::opposite;
const _: fn(Notation, &[Move], &Board) -> Fallible<String> = Notation::format;
const _: fn(Notation, &str, &Board) -> Fallible<Vec<Move>> = Notation::parse;

const _: fn(usize) -> Error = Error::UnknownShape;
const _: [fn(String) -> Error; 5] = [
    Error::Syntax,
    Error::Shape,
    Error::Tiles,
    Error::IllegalMove,
    Error::Options,
];

const _: fn(Shape, &Goal, u64) -> Fallible<Generator> = Generator::new;
const _: [fn(&mut Generator) -> Board; 2] = [Generator::solvable, Generator::unsolvable];
const _: fn(&mut Generator, usize) -> Board = Generator::walk;

type Estimate = fn(&Board) -> u32;
const _: fn(&str, Estimate) -> Heuristic = Heuristic::from_fn;

const _: fn() -> Workspace = Workspace::new;
const _: fn() -> Solver = Solver::new;
const _: fn() -> SolverBuilder = Solver::builder;
const _: fn(&Solver, &Board, &mut Workspace) -> Fallible<Outcome> = Solver::solve;
const _: fn(&Solver, &Board, &Goal, &mut Workspace) -> Fallible<Outcome> = Solver::solve_to;

const _: Setter<Goal> = SolverBuilder::goal;
const _: Setter<Algorithm> = SolverBuilder::algorithm;
const _: Setter<Heuristic> = SolverBuilder::heuristic;
const _: Setter<bool> = SolverBuilder::optimal;
const _: Setter<f64> = SolverBuilder::weight;
const _: [Setter<usize>; 2] = [SolverBuilder::beam_width, SolverBuilder::threads];
const _: Setter<[Move; 4]> = SolverBuilder::move_order;
const _: [Setter<u64>; 2] = [SolverBuilder::max_nodes, SolverBuilder::memory];
const _: Setter<Duration> = SolverBuilder::timeout;
const _: Setter<PathBuf> = SolverBuilder::cache_dir;
const _: Setter<&str> = SolverBuilder::cache_dir;
const _: Setter<Cost> = SolverBuilder::cost;
const _: Setter<TieBreak> = SolverBuilder::tie_break;
const _: Setter<Duration> = SolverBuilder::improve;
const _: Setter<CancelToken> = SolverBuilder::cancel_token;
const _: Setter<Arc<dyn Observer>> = SolverBuilder::observer;
const _: fn(SolverBuilder) -> Fallible<Solver> = SolverBuilder::build;

const _: fn() -> CancelToken = CancelToken::new;
const _: fn(&CancelToken) = CancelToken::cancel;
const _: fn(&CancelToken) -> bool = CancelToken::is_cancelled;

const _: fn(&(dyn Observer + 'static), &str, f64) = <dyn Observer>::building;
const _: fn(&(dyn Observer + 'static), u32, u64) = <dyn Observer>::searching;
const _: [fn(&(dyn Observer + 'static), &str); 2] = [<dyn Observer>::built, <dyn Observer>::warn];

const _: fn(&Outcome) -> Status = Outcome::status;
const _: fn(&Outcome) -> Option<&[Move]> = Outcome::moves;
const _: [fn(&Outcome) -> Option<u32>; 2] = [Outcome::lower_bound, Outcome::initial_h];
const _: [fn(&Outcome) -> u64; 2] = [Outcome::nodes_expanded, Outcome::nodes_generated];
const _: fn(&Outcome) -> u32 = Outcome::iterations;
const _: fn(&Outcome) -> Duration = Outcome::elapsed;
const _: fn(&Outcome) -> Option<f64> = Outcome::path_cost;
const _: fn(&Outcome) -> Option<f64> = Outcome::cost_bound;
const _: fn(&Outcome) -> Option<Algorithm> = Outcome::algorithm;
const _: [fn(&Outcome) -> Option<&str>; 2] = [Outcome::heuristic, Outcome::reason];

type Each = fn(&Board, Fallible<Outcome>);
type Ending = Result<(), BatchError>;
const _: fn(&'static Solver) -> Batch<'static> = Batch::new;
const _: fn(Batch<'static>, fn(u64)) -> Batch<'static> = Batch::on_progress;
const _: fn(Batch<'static>, Vec<Board>, Each) -> Ending = Batch::run;
const _: BatchError = BatchError::Cancelled;
const _: fn(String) -> BatchError = BatchError::NoThreads;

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
fn variants_keep_their_spellings_and_numbers() {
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
    assert_eq!(
        algorithms.map(|algorithm| algorithm as u8),
        [0, 1, 2, 3, 4, 5, 6, 7, 8]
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
    assert_eq!(Move::ALL.map(|step| step as u8), [0, 1, 2, 3]);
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

#[cfg(feature = "cli")]
#[test]
fn a_call_keeps_its_names() {
    use std::{ffi::OsString, io, ops::ControlFlow};

    use tilesolve::{Call, CallError, Event, ResultColumn, Session, Values, run_command_line};

    const _: &[fn()] = &[
        shared::<(ResultColumn, Session, Values)>,
        defaulted::<Session>,
        copied::<Event<'static>>,
        failure::<CallError>,
        plain::<CallError>,
    ];
    let _: fn(Vec<OsString>) -> u8 = run_command_line;
    let _: fn(&ResultColumn) -> &str = ResultColumn::name;
    let _: fn(&ResultColumn) -> Option<&[bool]> = ResultColumn::missing;
    let _: fn(ResultColumn) -> Values = ResultColumn::into_values;
    let _ = [
        Values::Integers(vec![1i64]),
        Values::Reals(vec![1f64]),
        Values::Texts(Box::new(std::iter::once(String::new()))),
        Values::Json(Box::new(std::iter::once(String::new()))),
        Values::Boards(Shape::new(2, 2).unwrap(), vec![1u16, 2, 3, 0]),
    ];
    let _ = [
        CallError::UnknownOption(String::new()),
        CallError::Io(io::ErrorKind::NotFound, String::new()),
        CallError::Stopped,
        CallError::Failed(String::new()),
    ];

    let listen = |event: Event<'_>| {
        let _: (u64, Option<u64>, Option<(&str, f64)>) = match event {
            Event::Progress {
                done,
                total,
                building,
                ..
            } => (done, total, building),
            Event::Note(text) | Event::Warning(text) => (0, None, Some((text, 0.0))),
            _ => (0, None, None),
        };
        ControlFlow::Continue(())
    };
    let with_columns_and_a_path = Call::new("compare")
        .option("by", [OsString::from("id")])
        .flag("wide", true)
        .path(PathBuf::new())
        .column("id", vec![String::new()])
        .array("board", &[1u8, 2, 3, 0], &[2, 2])
        .heuristic("built-in", "zero")
        .function(
            "mine",
            1usize,
            false,
            |_: Shape, _: &[u16]| None::<Vec<f64>>,
        )
        .on_event(listen);
    let result: Result<Vec<ResultColumn>, _> = with_columns_and_a_path.run(&mut Session::new());
    assert!(matches!(result, Err(CallError::Refused(_))));
}
