//! A dataset's `README.md`. It holds nothing of the machine or the time, so a seed repeats it too.

use std::{fs::File, io::Read, path::Path};

use super::{DatasetOptions, columns::columns_for, samples::Sample};
use crate::{
    board::{Board, Goal},
    generate::Sampling,
    output::{Column, Format},
};

pub const NAME: &str = "README.md";
const TITLE: &str = "# A sliding-tile dataset made by tilesolve\n";

/// What the card calls each way to draw, and how near to uniform it is.
const SAMPLINGS: [(Sampling, &str, &str); 4] = [
    (
        Sampling::List,
        "list",
        "Uniform. They are drawn from a list of all the boards of the depth.",
    ),
    (
        Sampling::Uniform,
        "shuffles",
        "Uniform. They are random boards that turned out to have the depth.",
    ),
    (
        Sampling::Walk,
        "walks",
        "Not uniform. They are random walks that turned out to have the depth, which favours the boards that many walks reach.",
    ),
    (
        Sampling::Climb,
        "climbs",
        "Not uniform. They are made by random moves that each lead one deeper.",
    ),
];

/// Whether this is a file that no dataset wrote.
pub fn is_somebody_elses(path: &Path) -> bool {
    let mut start = [0; TITLE.len()];
    let mut read = || File::open(path)?.read_exact(&mut start);
    path.is_file() && (read().is_err() || start != TITLE.as_bytes())
}

/// The table of counts, a line for each depth.
#[derive(Default)]
pub struct Card {
    lines: String,
    pub totals: [usize; 3],
}

impl Card {
    pub fn add(&mut self, depth: usize, counts: [usize; 3], samples: &[Sample]) {
        let drawn_from = SAMPLINGS.iter().filter_map(|(sampling, name, _)| {
            let count = samples.iter().filter(|it| it.sampling == *sampling).count();
            (count > 0).then(|| format!("{name} {count}"))
        });
        let ([train, validation, test], from) = (counts, Vec::from_iter(drawn_from).join(", "));
        self.lines += &format!("| {depth} | {train} | {validation} | {test} | {from} |\n");
        self.totals = [0, 1, 2].map(|set| self.totals[set] + counts[set]);
    }

    pub fn text(
        &self,
        options: &DatasetOptions,
        seed: u64,
        solved: &Board,
        format: Format,
    ) -> String {
        let (shape, goal) = (solved.shape(), options.goal.as_ref().unwrap_or(&Goal::Last));
        let quoted = |text: &str| shlex::try_quote(text).map_or_else(|_| text.into(), String::from);
        let mut flags = vec![format!("--size {shape}")];
        if *goal != Goal::Last {
            flags.push(format!("--goal {}", quoted(&goal.to_string())));
        }
        flags.extend(options.depth.iter().map(|it| format!("--depth {it}")));
        flags.push(format!("--count {} --seed {seed}", options.count()));
        flags.push(format!("--split {} --format {format}", options.split()));
        for path in &options.exclude.paths {
            flags.push(format!("--exclude {}", quoted(&path.to_string_lossy())));
        }
        let columns = columns_for(format, goal).into_iter();
        let columns = columns.map(|(name, it)| format!("| `{name}` |{} |\n", it.info().help));
        let samplings = SAMPLINGS.map(|(_, name, text)| format!("| {name} | {text} |\n"));
        let [train, validation, test] = self.totals;
        format!(
            "{TITLE}
These {shape} boards are labelled with their shortest paths to the goal `{solved}`. No board or mirror \
image appears twice, in one file or in two. In each file the depths rise, so shuffle the rows to train.

Version {version} made them with this command:

```sh
tilesolve dataset {flags} -o DIR
```

## Columns

| Column | Meaning |
| --- | --- |
{columns}
## Boards at each depth

| Depth | train | validation | test | Drawn from |
| --- | --- | --- | --- | --- |
{lines}| All | {train} | {validation} | {test} | |

## How near to uniform they are

The boards of a depth are shuffled before they are split, so all three files have the same distribution.

| Drawn from | The boards, among all those of their depth |
| --- | --- |
{samplings}",
            version = env!("CARGO_PKG_VERSION"),
            flags = flags.join(" "),
            columns = String::from_iter(columns),
            lines = self.lines,
            samplings = samplings.concat(),
        )
    }
}
