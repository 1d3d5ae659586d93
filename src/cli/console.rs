//! Standard error: the bars, warnings and the closing summary.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use console::Style;
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressState, ProgressStyle};

use super::invocation;
use crate::{
    board::Shape,
    observer::Observer,
    output::printable,
    report::{
        figures::{counted, duration, grouped, pace},
        terminal_width, wrapped,
    },
    reporter::Reporter,
    system::lock,
};

/// A search's bound goes above this many bits of its node count, so that one atomic holds both.
const NODE_BITS: u32 = 50;

#[derive(Default)]
pub struct Console {
    quiet: bool,
    /// Only on a terminal.
    width: Option<usize>,
    bars: Option<MultiProgress>,
    shown: Mutex<LiveBars>,
    deepest_search: AtomicU64,
    /// The longest that has been heard of since the last tick.
    iteration: Mutex<Option<Iteration>>,
    /// Of the board that `--improve` last spoke of, or 0.
    best_length: AtomicU64,
    /// The part files of this command, and whether each can be resumed.
    parts: Mutex<Vec<(PathBuf, bool)>>,
}

/// See [`Observer::iterating`].
struct Iteration {
    bound: u32,
    shortest: Option<usize>,
    done: f64,
    time: Duration,
}

impl Iteration {
    /// Such as `37% of bound 92, about 4m in all; best path 94`.
    fn show_on(&self, bar: &ProgressBar) {
        let (bound, time) = (self.bound, HumanDuration(self.time));
        let best = self.shortest.map(|length| format!("; best path {length}"));
        let best = best.unwrap_or_default();
        bar.set_message(format!("of bound {bound}, about {time:#} in all{best}"));
        bar.set_position((self.done * 1000.0) as u64);
    }
}

#[derive(Default)]
struct LiveBars {
    boards: Option<ProgressBar>,
    iteration: Option<ProgressBar>,
    table: Option<ProgressBar>,
    building_since: Option<Instant>,
    has_explained_tables: bool,
    /// Once the bars are cleared, a thread that is still at work must not bring them back.
    is_over: bool,
    hides_boards: bool,
}

fn take_down(bar: &mut Option<ProgressBar>) -> Option<ProgressBar> {
    bar.take().inspect(ProgressBar::finish_and_clear)
}

/// `done_before` is where the bar starts.
fn bar_style(template: &str, done_before: u64) -> ProgressStyle {
    // The mean of the whole run: indicatif's own rate decays towards 0 while one board takes long.
    let pace = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let done = state.pos().saturating_sub(done_before);
        if let Some(pace) = pace(done as f64 / state.elapsed().as_secs_f64()) {
            _ = write!(out, ", {pace}");
        }
    };
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    // Until a board is done, nothing tells how long the rest will take.
    let time = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        _ = match state.len().is_some() && state.pos() > done_before {
            true => write!(out, "{:#} left", HumanDuration(state.eta())),
            false => write!(out, "{:#} so far", HumanDuration(state.elapsed())),
        };
    };
    let style = style.with_key("pace", pace).with_key("time", time);
    style.progress_chars("━╸─")
}

/// A table's name spells out its content, of which only the size says anything to a user.
fn in_words(table: &str) -> String {
    match table.split('-').find_map(|part| part.parse::<Shape>().ok()) {
        Some(shape) if shape.rows() == shape.cols() => format!("a table for {shape} boards"),
        // The user's boards may be the transposed ones.
        Some(shape) => format!("a table for boards of {} cells", shape.cells()),
        None => "a table".into(),
    }
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let width = io::stderr().is_terminal().then(terminal_width);
        Self {
            quiet,
            width,
            bars: (!quiet && width.is_some()).then(MultiProgress::new),
            ..Self::default()
        }
    }

    /// Takes the bars off the screen while `write` uses it.
    fn aside<R>(&self, write: impl FnOnce() -> R) -> R {
        match &self.bars {
            Some(bars) => bars.suspend(write),
            None => write(),
        }
    }

    fn line(&self, label: &str, colour: Style, text: &str) {
        let text = printable(text);
        let mut lines = match self.width {
            // Lines that go on are indented, so that each message stands out.
            Some(width) => {
                wrapped(&format!("{label}{text}"), width.saturating_sub(2), false).join("\n  ")
            }
            None => format!("{label}{text}"),
        };
        let label = label.trim_end();
        let coloured = colour.bold().for_stderr().apply_to(label);
        lines.replace_range(..label.len(), &coloured.to_string());
        self.write(&lines);
    }

    /// A line that `--quiet` leaves out.
    fn say(&self, label: &str, colour: Style, text: &str) {
        if !self.quiet {
            self.line(label, colour, text);
        }
    }

    fn write(&self, text: &str) {
        let line = format!("{text}\n");
        // There is nowhere left to report a failure of standard error.
        let _ = self.aside(|| io::stderr().write_all(line.as_bytes()));
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.line("error: ", Style::new().red(), &format!("{error:#}"));
    }

    /// Says where the rows are that have not become a result. It is shown even under `--quiet`.
    pub fn point_to_unfinished_files(&self) {
        for (part, can_resume) in lock(&self.parts).iter().filter(|(part, _)| part.exists()) {
            let mut text = format!("the rows so far are in {}", part.display());
            let command = invocation::resume_command();
            match (can_resume, self.width) {
                (false, _) => {}
                (true, None) => text += &format!("; to go on, run: {command}"),
                (true, Some(_)) => text += "; to go on, run:",
            }
            self.line("stopped: ", Style::new().yellow(), &text);
            if *can_resume && self.width.is_some() {
                // It is not broken into lines, so that it can be copied.
                self.write(&format!("  {}", printable(&command)));
            }
        }
    }

    pub fn hide_the_bar(&self) {
        lock(&self.shown).hides_boards = true;
    }

    /// Removes the bars for good.
    pub fn clear(&self) {
        let mut shown = lock(&self.shown);
        shown.is_over = true;
        take_down(&mut shown.boards);
        take_down(&mut shown.iteration);
        take_down(&mut shown.table);
    }
}

impl Reporter for Console {
    /// Shows a bar if the `total` is known, and a spinner if not.
    fn progress(&self, done: u64, total: Option<u64>) {
        let Some(bars) = &self.bars else {
            return;
        };
        let mut shown = lock(&self.shown);
        // A run that ends before its first tick gets no bar.
        let is_done_at_once = shown.boards.is_none() && total == Some(done);
        if shown.is_over || shown.hides_boards || is_done_at_once {
            return;
        }
        let bar = shown.boards.get_or_insert_with(|| {
            let template = match total {
                Some(_) => "{bar:12.cyan/dim} {human_pos}/{human_len} boards{pace}, {time}  {wide_msg:.dim}",
                None => "{spinner:.cyan} {human_pos} boards{pace}, {time}  {wide_msg:.dim}",
            };
            let bar = bars.add(ProgressBar::no_length().with_style(bar_style(template, done)).with_position(done));
            bar.reset_eta();
            bar
        });
        let search = self.deepest_search.swap(0, Relaxed);
        let best_length = self.best_length.swap(0, Relaxed);
        if best_length != 0 {
            bar.set_message(format!("best so far {}", counted(best_length, "move")));
        } else if search != 0 {
            let millions = grouped((search & ((1 << NODE_BITS) - 1)) / 1_000_000);
            bar.set_message(format!(
                "bound {}, {millions}M nodes",
                grouped(search >> NODE_BITS)
            ));
        } else if done != bar.position() {
            bar.set_message("");
        }
        bar.update(|state| {
            state.set_pos(done);
            if let Some(total) = total {
                state.set_len(total.max(done));
            }
        });
        if let Some(iteration) = lock(&self.iteration).take() {
            iteration.show_on(shown.iteration.get_or_insert_with(|| {
                let style = bar_style("{bar:12.yellow/dim} {percent}% {wide_msg}", 0);
                bars.add(ProgressBar::new(1000).with_style(style))
            }));
        } else if let Some(bar) = take_down(&mut shown.iteration) {
            bars.remove(&bar);
        }
    }

    fn end_progress(&self) {
        self.clear();
    }

    fn note(&self, text: &str) {
        self.say("", Style::new(), text);
    }

    fn hint(&self, text: &str) {
        self.say("hint: ", Style::new().cyan(), text);
    }

    fn input_failed(&self, error: &anyhow::Error) {
        self.error(error);
    }

    fn writing_to(&self, part: &Path, can_resume: bool) {
        lock(&self.parts).push((part.into(), can_resume));
    }

    fn suspend(&self, write: &dyn Fn() -> io::Result<()>) -> io::Result<()> {
        self.aside(write)
    }
}

impl Observer for Console {
    fn building(&self, table: &str, done: f64) {
        if !std::mem::replace(&mut lock(&self.shown).has_explained_tables, true) {
            self.note(
                "building tables for the search; this happens once, and later runs reuse them",
            );
        }
        let mut shown = lock(&self.shown);
        shown.building_since.get_or_insert_with(Instant::now);
        let Some(bars) = self.bars.as_ref().filter(|_| !shown.is_over) else {
            return;
        };
        let bar = shown.table.get_or_insert_with(|| {
            let style = bar_style("{bar:12.green/dim} {percent}% building {wide_msg}", 0);
            bars.insert(0, ProgressBar::new(1000).with_style(style))
        });
        bar.set_message(in_words(table));
        bar.set_position((done * 1000.0) as u64);
    }

    fn built(&self, table: &str) {
        let mut shown = lock(&self.shown);
        let took = shown.building_since.take().map(|since| since.elapsed());
        take_down(&mut shown.table);
        drop(shown);
        let text = format!(
            "{} in {}",
            in_words(table),
            duration(took.unwrap_or_default())
        );
        self.say("built ", Style::new().green(), &text);
    }

    fn searching(&self, bound: u32, nodes: u64) {
        if self.bars.is_some() {
            self.deepest_search
                .fetch_max(u64::from(bound) << NODE_BITS | nodes, Relaxed);
        }
    }

    fn iterating(&self, bound: u32, shortest: Option<usize>, done: f64, time: Duration) {
        let mut longest = lock(&self.iteration);
        if longest.as_ref().is_none_or(|other| other.time <= time) {
            *longest = Some(Iteration {
                bound,
                shortest,
                done,
                time,
            });
        }
    }

    fn improving(&self, length: usize) {
        self.best_length.store(length as u64, Relaxed);
    }

    fn warn(&self, message: &str) {
        self.say("warning: ", Style::new().yellow(), message);
    }
}
