//! `dataset`: labelled boards in three sets that share no board and no mirror image.

mod card;
mod columns;
mod options;
mod samples;
mod split;

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Result, bail, ensure};
use arrow_array::RecordBatch;

use self::{
    card::Card,
    columns::{DatasetRow, columns_for},
    samples::Samples,
};
pub use self::{options::DatasetOptions, split::Split};
use super::{
    Depths, Destination, Format, Output, Outputs, Session,
    generate::{MOST_BOARDS, exact_solver, goal_and_board, seed_or_new},
    options::check_range,
};
use crate::{
    board::Board,
    generate::{Drawn, Generator, Sampling, Sieve, Strata, check_has_boards},
    output::{ResultWriter, RowStream, Selection, writing},
    report::figures::{counted, grouped},
    solver::Solver,
};

/// Beyond so many cells, the shortest path of one random board can take hours.
const MOST_CELLS_AT_RANDOM: usize = 16;

/// Draws boards, labels them and splits them. A [`Destination::File`] is the folder for the three files
/// and their `README.md`. For [`Destination::Memory`] it returns the batches of each of [`Split::NAMES`].
pub fn dataset(
    options: &DatasetOptions,
    output: &Output,
    session: &Session,
) -> Result<Vec<Vec<RecordBatch>>> {
    check_range("--count", options.count, 1..=MOST_BOARDS)?;
    let (goal, solved) = goal_and_board(&options.goal, options.size)?;
    let (shape, machine) = (solved.shape(), &options.machine);
    ensure!(
        options.depth.is_some() || shape.cells() <= MOST_CELLS_AT_RANDOM,
        "the shortest path of a random {shape} board can take hours; give --depth"
    );
    let format = Format::choose(output.format, None, Format::OF_DATASETS)?;
    let solver = exact_solver(&goal, session.machine(machine, 1)?.store)?;
    let strata = options.strata(&solved, &solver)?;
    let mut sieve = Sieve::new(solved.clone(), true, true, solver.budget());
    let excluded = options.exclude.bar(shape, &mut sieve, machine, session)?;

    let mut outputs = Outputs::new(excluded, output.force, machine, session);
    let (sets, card_out) = open(output, format, &mut outputs, session)?;
    let columns = columns_for(format, &goal);
    let stream = |out| RowStream::new(out, Selection::named(&columns), shape);
    let mut streams: Vec<_> = sets.into_iter().map(stream).collect::<Result<_>>()?;

    let seed = seed_or_new(options.seed, session);
    let mut generator = Generator::new(shape, &goal, seed)?;
    let mut samples = options.draw(strata, &mut generator, &mut sieve, &solver, session)?;
    let mut card = Card::default();
    for (&depth, samples) in &mut samples.by_depth {
        // A depth's first boards are left over from shorter walks, and so differ from its last.
        generator.shuffle(samples);
        let counts = options.split().divide(samples.len(), card.totals);
        card.add(depth, counts, samples);
        let mut rows = samples.iter().map(|sample| DatasetRow {
            sample,
            goal: &goal,
        });
        for (stream, count) in streams.iter_mut().zip(counts) {
            for row in rows.by_ref().take(count) {
                if stream.push(&row, shape.cells()) {
                    session.cancel.check()?;
                    stream.flush()?;
                }
            }
        }
    }
    streams.iter_mut().try_for_each(RowStream::flush)?;
    let mut all = Vec::from_iter(streams.into_iter().map(|stream| stream.out));
    if let Some(mut out) = card_out {
        out.write(card.text(options, seed, &solved, format))?;
        all.push(out);
    }
    let batches = ResultWriter::finish_all(all, &session.cancel)?;
    let [train, validation, test] = card.totals.map(|count| grouped(count as u64));
    let boards = counted(card.totals.iter().sum::<usize>() as u64, "board");
    (session.reporter).note(&format!(
        "{boards}: {train} train, {validation} validation, {test} test"
    ));
    Ok(batches)
}

impl DatasetOptions {
    /// Depths may run dry, so only the first must have boards.
    fn strata<'a>(&self, solved: &Board, solver: &'a Solver) -> Result<Option<Strata<'a>>> {
        let depths = self.depths();
        let Some(&first) = depths.first() else {
            return Ok(None);
        };
        check_has_boards(solved, first, solver)?;
        let mut strata = Strata::new(solved.clone(), &depths, self.count(), solver)?;
        strata.keeps_outcomes = true;
        Ok(Some(strata))
    }

    fn draw<'a>(
        &self,
        strata: Option<Strata<'_>>,
        generator: &mut Generator,
        sieve: &mut Sieve,
        solver: &'a Solver,
        session: &'a Session,
    ) -> Result<Samples<'a>> {
        let (count, depths) = (self.count(), self.depths());
        let total = count.saturating_mul(depths.len().max(1) as u64);
        let mut samples = Samples::new(total, solver, session);
        let shortfall = if let Some(mut strata) = strata {
            let mut short = BTreeSet::new();
            for depth in depths {
                strata.begin(depth)?;
                if !samples.add(count, || strata.draw(generator, sieve))? {
                    short.insert(depth);
                }
            }
            (!short.is_empty()).then(|| format!(" at depth {}", Depths(short)))
        } else {
            let uniform = |board| Drawn::new(board, Sampling::Uniform);
            let draw = || Ok(sieve.sift(|| generator.solvable())?.map(uniform));
            (!samples.add(count, draw)?).then(String::new)
        };
        session.reporter.end_progress();
        ensure!(
            !samples.by_depth.is_empty(),
            "--exclude leaves no board to draw"
        );
        if let Some(place) = shortfall {
            let boards = counted(count, "different board");
            (session.reporter).warn(&format!("fewer than {boards} could be found{place}"));
        }
        Ok(samples)
    }
}

/// Opens the three sets, and for a folder the card.
fn open(
    output: &Output,
    format: Format,
    outputs: &mut Outputs<'_>,
    session: &Session,
) -> Result<(Vec<ResultWriter>, Option<ResultWriter>)> {
    let folder: &Path = match &output.destination {
        Destination::Memory => {
            return Ok((Split::NAMES.map(|_| ResultWriter::to_memory()).into(), None));
        }
        Destination::File(folder) if !folder.is_file() => folder,
        _ => bail!("a dataset is several files, so -o must name a folder"),
    };
    let card = folder.join(card::NAME);
    ensure!(
        output.force || !card::is_somebody_elses(&card),
        "{} is not a dataset's; choose another folder, or give --force to replace it",
        card.display()
    );
    writing(folder, fs::create_dir_all(folder))?;
    let files = |format: Format| Split::NAMES.map(|set| folder.join(format!("{set}.{format}")));
    let others = Format::OF_DATASETS.iter().filter(|&&other| other != format);
    if let Some(other) = others.flat_map(|&it| files(it)).find(|it| it.exists()) {
        session.reporter.warn(&format!(
            "{} is from another run, and may hold the boards of any of the new files",
            other.display()
        ));
    }
    let mut open = |file: &Path, format| outputs.open(&Output::at(file), format);
    let sets = files(format).into_iter().map(|file| open(&file, format));
    let sets = sets.collect::<Result<_>>()?;
    Ok((sets, Some(open(&card, Format::Markdown)?)))
}
