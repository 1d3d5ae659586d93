//! `tilesolve generate`: seeded boards.

mod depths;
mod output;

use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::{
    depths::Depths,
    output::{BoardFormat, BoardOutput},
};
use super::{
    Ending,
    options::{self, MachineFlags, OutputFile},
};
use crate::{
    board::{Board, Goal, Shape},
    cli::{console::Console, figures::counted, signals},
    generate::{AtDepth, Draws, Generator, Sieve, Strata, all_solvable},
    input::{Parser, ReadOptions, Reader, Source, advice},
    observer::Observer,
    rank::factorial,
    solver::{Solver, Workspace},
};

const MOST_BOARDS: u64 = 1_000_000_000_000;
const LONGEST_WALK: u64 = 1_000_000_000;

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve generate --size 4x4 --count 1000 --seed 1
  tilesolve generate --size 4x4 --depth 10-60 --count 100 --unique --seed 1 -o boards.parquet
  tilesolve generate --all -o every-8-puzzle.txt")]
pub struct Generate {
    /// Rows by columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// last, first, snail, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// How many boards, at each depth
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = options::count_up_to(MOST_BOARDS))]
    count: u64,
    /// The same seed gives the same boards everywhere [default: a new one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Mix in this share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    unsolvable: Option<f64>,
    /// No board twice
    #[arg(long)]
    unique: bool,
    /// No board of this input; repeatable
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    /// For --unique and --exclude, mirror images count as the same board
    #[arg(long)]
    mirrors: bool,
    #[command(flatten)]
    output: OutputFile,
    /// The default is lines, or parquet or npy if -o names that
    #[arg(long)]
    format: Option<BoardFormat>,
    /// N random moves from the goal, never straight back
    #[arg(
        long,
        value_name = "N",
        value_parser = options::count_up_to(LONGEST_WALK),
        group = "kind",
        help_heading = "Instead of uniform boards"
    )]
    walk: Option<u64>,
    /// Boards whose shortest path has exactly D moves; or each of 10-60, or of 4,8,12
    #[arg(
        long,
        value_name = "D",
        group = "kind",
        help_heading = "Instead of uniform boards"
    )]
    depth: Option<Depths>,
    /// Every solvable board, up to 12 cells
    #[arg(long, group = "kind", conflicts_with_all = ["count", "unsolvable"], help_heading = "Instead of uniform boards")]
    all: bool,
    #[command(flatten, next_help_heading = "For the searches of --depth")]
    machine: MachineFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1")
}

impl Generate {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let is_sifted = self.unique || !self.exclude.is_empty();
        ensure!(
            is_sifted || !self.mirrors,
            "--mirrors needs --unique or --exclude"
        );
        let goal = Goal::parse(&self.goal, self.size).context("--goal")?;
        let shape = self.size.or(goal.shape()).unwrap_or(Shape::EIGHT_PUZZLE);
        let solved = goal.board(shape)?;
        let builder = Solver::builder().goal(goal.clone()).optimal(true);
        let solver = builder
            .timed(false)
            .build_on(self.machine.share(console).1)?;
        let mut sieve = Sieve::new(solved.clone(), self.unique, self.mirrors, solver.budget());
        let excluded = self.exclude(shape, &mut sieve, console)?;
        let seed = (self.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);

        let layer;
        let mut count = self.count;
        let draws = match (&self.depth, self.walk) {
            _ if self.all => {
                let boards = all_solvable(&solved)?;
                count = factorial(shape.cells()) / 2;
                Draws::Listed(Box::new(boards))
            }
            (Some(Depths::One(depth)), _) if !is_sifted => {
                layer = AtDepth::layer_for(&solved, *depth, &solver)?;
                let at_depth = AtDepth::above(&layer, *depth, &solver);
                if at_depth.climbs() && count > 1 {
                    console.hint(&format!(
                        "--depth {depth}-{depth} draws other such boards, much faster"
                    ));
                }
                Draws::Climbed(at_depth, Box::new(Workspace::new()))
            }
            (Some(depths), _) => {
                // A depth that has no boards is a mistake. But under a sieve depths may run dry, so
                // there only the first must have some.
                let all = depths.all();
                if let Some(&depth) = if is_sifted { all.first() } else { all.last() } {
                    AtDepth::layer_for(&solved, depth, &solver)?;
                }
                Draws::Strata(Box::new(Strata::new(solved, depths.all(), count, &solver)?))
            }
            (None, Some(moves)) => Draws::Walks(moves as usize),
            (None, None) => Draws::Uniform,
        };

        let again = format!("--seed {seed} gives these boards again");
        let is_new_seed = self.seed.is_none() && !self.all;
        if is_new_seed {
            signals::advise(again.clone());
        }
        let mut out = self.open(shape, &goal, &excluded, console)?;
        let mut generator = Generator::new(shape, &goal, seed)?;
        signals::let_it_save(|| {
            // The boards that were made before a failure or a signal are kept.
            let made = self.make(draws, count, &mut generator, &mut sieve, &mut out, console);
            let is_worth_keeping = made.is_ok() || out.count() > 0;
            made.and(if is_worth_keeping {
                out.finish()
            } else {
                Ok(())
            })
        })?;
        console.clear();
        if is_new_seed {
            console.hint(&again);
        }
        Ok(Ending::Answered)
    }

    /// Bars the boards of `--exclude`, and returns its inputs.
    fn exclude(
        &self,
        shape: Shape,
        sieve: &mut Sieve,
        console: &Arc<Console>,
    ) -> Result<Vec<Source>> {
        if self.exclude.is_empty() {
            return Ok(Vec::new());
        }
        let sources = Source::list(&self.exclude, &[]).context("--exclude")?;
        let options = ReadOptions {
            size: Some(shape).filter(|shape| shape.rows() != shape.cols()),
            ..ReadOptions::default()
        };
        let mut reader = Reader::new(sources.clone(), options, Box::new(Arc::clone(console)));
        let mut parser = Parser::default();
        let (mut faults, mut first_fault) = (0, None);
        while let Some(chunk) = reader.next_chunk() {
            console.token().check()?;
            for record in &chunk.records {
                let item = chunk.parse(record, &mut parser);
                let Some(fault) = &item.fault else {
                    sieve.bar(&item.board)?;
                    continue;
                };
                faults += 1;
                let place = || {
                    format!(
                        "{}, line {}: {}",
                        chunk.origin.name,
                        record.line,
                        advice(fault)
                    )
                };
                first_fault.get_or_insert_with(place);
            }
        }
        ensure!(
            reader.findings.failures == 0,
            "--exclude cannot be read to its end"
        );
        if let Some(first) = first_fault {
            console.warn(&format!(
                "--exclude has {} with no board; {first}",
                counted(faults, "record")
            ));
        }
        if sieve.bars_none() {
            console.warn(&format!(
                "--exclude has no {shape} board, and so excludes nothing"
            ));
        }
        Ok(sources)
    }

    fn open(
        &self,
        shape: Shape,
        goal: &Goal,
        inputs: &[Source],
        console: &Arc<Console>,
    ) -> Result<BoardOutput> {
        let promised = BoardFormat::promised_by(self.output.named());
        let format = self.format.or(promised.filter(|it| it.is_binary()));
        if let Some(promised) = promised.filter(|_| format.is_none()) {
            let name = promised.name();
            console.hint(&format!(
                "this is a board to a line; for {name}, give --format {name}"
            ));
        }
        let format = format.unwrap_or(BoardFormat::Lines);
        let path = self.output.path_for(&format.name())?;
        let out = self.output.among(inputs, console).rows(path)?;
        if format.is_packed() {
            signals::let_it_pack(&out);
        }
        BoardOutput::new(out, format, shape, goal, self.depth.is_some())
    }

    /// Writes `count` boards, for each depth if there are depths.
    fn make(
        &self,
        mut draws: Draws<'_>,
        count: u64,
        generator: &mut Generator,
        sieve: &mut Sieve,
        out: &mut BoardOutput,
        console: &Console,
    ) -> Result<()> {
        let depths: Vec<Option<usize>> = match &self.depth {
            Some(depths) => depths.all().iter().copied().map(Some).collect(),
            None => vec![None],
        };
        let total = Some(count.saturating_mul(depths.len() as u64));
        for depth in depths {
            draws.begin(depth)?;
            let are_slow = draws.are_slow();
            if are_slow {
                console.progress(out.count(), total);
            }
            // The share is exact, and its places are drawn.
            let mut unsolvable = (self.unsolvable.unwrap_or(0.0) * count as f64).round() as u64;
            for left in (1..=count).rev() {
                let is_unsolvable = unsolvable > 0 && generator.below(left) < unsolvable;
                unsolvable -= u64::from(is_unsolvable);
                let board: Result<Option<Board>, _> = match is_unsolvable {
                    true => sieve.sift(|| Ok(generator.unsolvable())),
                    false => draws.next(generator, sieve, console.token()),
                };
                // A search that was cut short may have gone wrong.
                console.token().check()?;
                let Some(board) = board? else {
                    if !self.all {
                        let place = depth
                            .map(|depth| format!(" at depth {depth}"))
                            .unwrap_or_default();
                        console.warn(&format!(
                            "only {}{place} could be found",
                            counted(count - left, "board")
                        ));
                    }
                    break;
                };
                out.push(&board, depth.filter(|_| !is_unsolvable));
                if are_slow || out.is_worth_flushing() {
                    out.flush()?;
                    console.progress(out.count(), total);
                }
            }
        }
        Ok(())
    }
}
