//! The commands. Those that Python has too only turn their flags into a call of an operation.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

use super::{
    completions::Completions,
    console::Console,
    flags::{InputFlags, OutputFlags, formats, parse_goal, short_help},
    invocation,
    judge::Judge,
    show::Show,
    tables::Tables,
};
use crate::ops::{
    self, CompareOptions, Completion, DatasetOptions, Format, GenerateOptions, Input, Output,
    Session, SolveOptions, VerifyOptions,
};

/// Solves sliding-tile puzzles in bulk, from the 8-puzzle to 128x128
#[derive(Parser)]
#[command(
    name = "tilesolve",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tilesolve solve --board '8 6 7/2 5 4/3 0 1'
  tilesolve generate --size 4x4 --count 100 --seed 1 | tilesolve solve -o results.csv

Exit status: 0, every board got an answer; 1, a row is invalid or limit, or an answer does not
pass; 2, bad usage, input or output; 130 and 143, stopped by a signal."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print nothing on standard error but errors
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve every board, and write a row for each
    Solve(Solve),
    /// Answer 8-puzzles as POJ 1077 and HDU 1043 ask
    Judge(Judge),
    /// Compare several methods on the same boards
    Compare(Compare),
    /// Grade answers, such as a model's or a student's
    Verify(Verify),
    /// Write random boards, which a seed can repeat
    Generate(Generate),
    /// Write labelled train, validation and test files that share no board
    Dataset(Dataset),
    /// Draw a board and its solution
    Show(Show),
    /// Manage the cache of tables
    Tables(Tables),
    /// Join the shards of one run
    Merge(Merge),
    /// Print shell completions, or the man page
    Completions(Completions),
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve solve --board '8 6 7/2 5 4/3 0 1'
  tilesolve solve boards.csv --goal first -o results.csv --resume
  tilesolve solve boards.txt -a 'A*' --heuristic manhattan")]
#[command(mut_args = short_help("board goal algorithm heuristic optimal output"))]
pub struct Solve {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    options: SolveOptions,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFlags,
    /// The output's format [default: by the name given to -o; a table on a terminal; else csv]
    #[arg(long, value_parser = formats(Format::OF_RESULTS))]
    format: Option<Format>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve compare boards.txt
  tilesolve compare boards.txt --heuristics misplaced,manhattan --by-depth --wide -o nodes.tex
  tilesolve compare boards.txt -a astar --weight 1,2,5 --plot cost.svg --plot-kind tradeoff
  tilesolve compare boards.txt --cost heavy -a astar,mm,bae
  tilesolve compare predictions.csv --no-search --estimates predicted --report report.html
  tilesolve compare boards.txt --rows rows.csv --resume
  tilesolve compare --from rows.csv --by-depth --columns median_expanded")]
#[command(mut_args = short_help("goal heuristics algorithms max-nodes output plot report"))]
pub struct Compare {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    options: CompareOptions,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFlags,
    /// The output's format [default: by the name given to -o, else table]
    #[arg(long, value_parser = formats(Format::OF_FIGURES))]
    format: Option<Format>,
}

#[derive(Args)]
#[command(after_help = "\
An answer is a path or a length; 'unsolvable' or -1 claims that there is no path.

Examples:
  tilesolve verify answers.csv
  tilesolve verify labels.csv --length-column cost
  tilesolve verify submissions/ --key key.csv --on id --by source
  tilesolve verify replies.jsonl --moves-column reply --extract auto --by model")]
#[command(mut_args = short_help("board goal moves moves-column notation extract key by output"))]
pub struct Verify {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    options: VerifyOptions,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFlags,
    /// The output's format [default: by the name given to -o; a table on a terminal or with --by; else csv]
    #[arg(long, value_parser = formats(Format::OF_FIGURES))]
    format: Option<Format>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve generate --size 4x4 --count 1000 --seed 1
  tilesolve generate --size 4x4 --depth 10-60 --count 100 --unique --seed 1 -o boards.parquet
  tilesolve generate --all -o every-8-puzzle.txt")]
#[command(mut_args = short_help("size count seed goal depth unique output"))]
pub struct Generate {
    /// Where the tiles belong: last, first, snail, or a board [default: last]
    #[arg(long)]
    goal: Option<String>,
    #[command(flatten)]
    options: GenerateOptions,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFlags,
    /// The output's format [default: by the name given to -o, else one board per line]
    #[arg(long, value_parser = formats(Format::OF_BOARDS))]
    format: Option<Format>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve dataset --size 4x4 --depth 1-60 --count 1000 --seed 1 -o fifteen
  tilesolve dataset --count 50000 --split 90,5,5 --format npz --exclude benchmark.txt -o eight")]
#[command(mut_args = short_help("size depth count seed split goal exclude output format"))]
pub struct Dataset {
    /// Where the tiles belong: last, first, snail, or a board [default: last]
    #[arg(long)]
    goal: Option<String>,
    #[command(flatten)]
    options: DatasetOptions,
    /// The folder for the three files and their README.md
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: PathBuf,
    /// The format of the three files [default: parquet]
    #[arg(long, value_parser = formats(Format::OF_DATASETS), help_heading = "Output")]
    format: Option<Format>,
    /// Overwrite an unfinished run, or a README.md that is not a dataset's
    #[arg(long, help_heading = "Output")]
    force: bool,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  mkdir shards
  tilesolve solve boards.txt --shard 0/2 -o shards/0.csv
  tilesolve solve boards.txt --shard 1/2 -o shards/1.csv
  tilesolve merge shards -o results.csv")]
pub struct Merge {
    /// The shards, in any order, or their folder. Each has its .run file beside it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Command {
    pub fn run(self, session: &Session, console: &Arc<Console>) -> Result<Completion> {
        let input_of = |flags: InputFlags, command| input_or_usage(flags, command, console);
        let finished = match self {
            Self::Solve(it) => {
                let output = it.output.for_results(it.format);
                ops::solve(&it.options, input_of(it.input, "solve")?, &output, session)
            }
            Self::Verify(it) => {
                let output = it.output.for_results(it.format);
                ops::verify(&it.options, input_of(it.input, "verify")?, &output, session)
            }
            Self::Compare(mut it) => {
                it.options.report.command = Some(invocation::portable_command());
                let input = match it.options.from {
                    Some(_) => it.input.into_input()?,
                    None => input_of(it.input, "compare")?,
                };
                ops::compare(&it.options, input, &it.output.with(it.format), session)
            }
            Self::Generate(mut it) => {
                it.options.goal = parse_goal(it.goal.as_deref(), it.options.size)?;
                ops::generate(&it.options, &it.output.with(it.format), session)
            }
            Self::Dataset(mut it) => {
                it.options.goal = parse_goal(it.goal.as_deref(), it.options.size)?;
                let output = Output {
                    format: it.format,
                    force: it.force,
                    ..Output::at(&it.output)
                };
                return ops::dataset(&it.options, &output, session).map(|_| Completion::Answered);
            }
            Self::Merge(Merge { paths, output }) => ops::merge(&paths, &output.with(None), session),
            Self::Show(show) => return show.run(|flags| input_of(flags, "show"), session),
            Self::Tables(tables) => return tables.run(session),
            Self::Judge(judge) => return judge.run(session),
            Self::Completions(completions) => return completions.run(Cli::command(), session),
        };
        Ok(finished?.completion)
    }
}

/// If there would be nothing but a terminal to wait on, prints the usage of `command` instead.
fn input_or_usage(flags: InputFlags, command: &str, console: &Console) -> Result<Input> {
    let input = flags.into_input()?;
    let is_typed = std::io::IsTerminal::is_terminal(&std::io::stdin());
    if is_typed && input.paths.is_empty() && input.boards.is_empty() {
        let mut cli = Cli::command();
        cli.build();
        let usage = cli
            .find_subcommand_mut(command)
            .map(clap::Command::render_help);
        anstream::eprintln!("{}", usage.unwrap_or_default().ansi());
        anyhow::bail!("there are no boards: name a file, give --board, or give - to type them");
    }
    if is_typed && input.paths.iter().any(|path| path.as_os_str() == "-") {
        // The bar would be drawn over what is being typed.
        console.hide_the_bar();
    }
    Ok(input)
}
