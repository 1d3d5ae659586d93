//! Finds the layout of a text. The probes run in a fixed order, and the first that fits is taken.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{Fit, Lead, Reading, Sample, SampleEnd, first_fit, roles::Remarks, with_any_blank};
use crate::{
    error::excerpt,
    input::{
        blank::Blank,
        context::InputContext,
        format::{answers, blocks, json, lines::Lines, pattern, scramble, table},
        layout::Fielding,
        limits::{LONGEST_RECORD, too_long},
        line_kind::{self, announcement, prefix},
        names::speaks_of_positions,
    },
};

/// So many boards settle the layout.
const ENOUGH_BOARDS: usize = 8;

/// In a sample of this size one board does, since its records must be long.
const LARGE_SAMPLE: usize = 1 << 20;

/// The probes, in the order that the manual gives.
fn probe(sample: &Sample<'_>) -> Option<Reading> {
    let options = sample.options();
    let has_extension = sample.context.extension.is_some();
    let format = options.format.as_deref();
    let allows = |names: &[&str]| format.is_none_or(|it| names.contains(&it));
    if let Some(regex) = &options.pattern {
        return pattern::probe(sample, regex);
    } else if options.delimiter.is_some() {
        return table::probe(sample);
    }
    let has_objects = allows(&["json"]) && json::has_objects(sample);
    let may_be_table = allows(&["csv", "lines", "json"]) && (has_extension || !has_objects);
    let table = may_be_table.then(|| table::probe(sample)).flatten();
    // Text with labels or brackets can pass for a table that has no header, and lose its meaning.
    let has_header = |table: &Reading| {
        let is_plain = table.layout.has_names() && table.remarks.warnings.is_empty();
        table.remarks.is_named || has_extension && is_plain
    };
    let table = match table {
        Some(table) if has_header(&table) && table.fit >= Fit::Named => return Some(table),
        _ if has_objects => return json::probe_objects(sample),
        table => table,
    };
    let may_be_blocks = allows(&["grids", "lines"]) && options.board_column.is_none();
    let grids = || (may_be_blocks && allows(&["grids"])).then(|| blocks::probe(sample, false))?;
    let is_a_side = |(_, line, _)| announcement(line).is_some_and(|numbers| numbers.len() == 1);
    let later: [&dyn Fn() -> Option<Reading>; 6] = [
        &|| may_be_blocks.then(|| blocks::probe(sample, true))?,
        &|| allows(&["json"]).then(|| json::probe_lists(sample))?,
        // To a table, the size above each board would be a faulty row.
        &|| sample.content().take(2).any(is_a_side).then(grids)?,
        &|| table.clone(),
        &grids,
        &|| allows(&["lines"]).then(|| table::probe_rare_marks(sample))?,
    ];
    first_fit(later.iter().filter_map(|probe| probe()))
}

/// The first reading that fits, under any blank and with or without a lead.
fn find(sample: &Sample<'_>) -> Option<Reading> {
    with_any_blank(sample.options(), |blank| {
        let blank = &blank;
        let sample = Sample { blank, ..*sample };
        let plain = probe(&sample);
        // Numbers below the start of a sound record are a part of it.
        let sound = plain.as_ref().filter(|it| it.fit >= Fit::Named);
        let leads = Lead::candidates(&sample, sound.map_or(usize::MAX, |it| it.start)).into_iter();
        let ways =
            leads.flat_map(|lead| lead.below(&sample).into_iter().zip(std::iter::repeat(lead)));
        let led = ways.filter_map(|(below, lead)| probe(&below)?.with_lead(lead));
        first_fit(led.chain(plain))
    })
}

/// The reading, `None` if more text could change the verdict, or why the input is refused.
pub fn choose(text: &[u8], end: SampleEnd, context: &Arc<InputContext>) -> Result<Option<Reading>> {
    let options = &context.options;
    let sample = Sample {
        text: whole_lines(text, end),
        end,
        context,
        blank: &Blank::Usual,
        start: 0,
        announced: None,
    };
    if options.format.as_deref() == Some("scramble") {
        let layout = scramble::layout(context)?;
        return Ok(Some(sample.reading(layout, 0, Remarks::default())));
    }
    let may_grow = matches!(end, SampleEnd::More | SampleEnd::Pause);
    if may_grow && options.pattern.is_none() && json::is_unfinished_object(&sample) {
        return Ok(None);
    }
    if let Some(column) = &options.answer_column {
        let has_a_line = !may_grow || text.contains(&b'\n');
        let objects = json::has_objects(&sample).then(|| json::probe_objects(&sample));
        let lines = || has_a_line.then(|| answers::reading(&sample, column));
        return Ok(objects.flatten().or_else(lines));
    }
    let is_text = memchr::memchr(0, text).is_none();
    // The start of a long line shows nothing, unless the line is a list of records.
    let is_one_line = sample.is_cut()
        && options.pattern.is_none()
        && memchr::memchr3(b'\n', b'[', b'{', text).is_none();
    let best = (!is_one_line).then(|| find(&sample)).flatten();
    let best = best.filter(|it| is_text || it.evidence.found() > 0);
    let boards = best.as_ref().map_or(0, |it| it.evidence.found());
    let has_many_lines = || line_kind::lines(text).nth(ENOUGH_BOARDS + 1).is_some();
    let is_sure = match end {
        SampleEnd::End | SampleEnd::Largest => true,
        SampleEnd::Pause => best.as_ref().is_some_and(is_safe_at_a_pause),
        SampleEnd::More if text.len() >= LARGE_SAMPLE => {
            boards > 0 || has_many_lines() && options.pattern.is_none()
        }
        SampleEnd::More => boards >= ENOUGH_BOARDS,
    };
    match best {
        _ if !is_sure => Ok(None),
        Some(best) => check_positions(&sample, &best).map(|()| Some(best)),
        None => nothing_found(&sample, is_text).map(Some),
    }
}

/// A cut sample without its last, broken line, unless that is most of it.
fn whole_lines(text: &[u8], end: SampleEnd) -> &[u8] {
    match memchr::memrchr(b'\n', text) {
        Some(last) if end == SampleEnd::More && last > text.len() / 2 => &text[..=last],
        _ => text,
    }
}

/// Whether a reading can be trusted while the writer waits. `1 2 3 0` may yet begin a grid, and so
/// may `1 2 3 4 5 6 7 8 9`.
fn is_safe_at_a_pause(reading: &Reading) -> bool {
    let (layout, evidence) = (&reading.layout, &reading.evidence);
    let is_short = evidence.shape().is_some_and(|shape| shape.cells() == 4);
    let may_begin_a_grid = layout.fielding == Fielding::Bare
        && layout.shape.is_none()
        && (is_short || layout.blank == Blank::Highest || !evidence.shapeless.is_empty());
    evidence.records > usize::from(may_begin_a_grid)
}

fn check_positions(sample: &Sample<'_>, reading: &Reading) -> Result<()> {
    const LINES_SEARCHED: usize = 16;
    let is_free_text = reading.layout.fielding == Fielding::Fixed || !reading.layout.has_names();
    let mut lines = line_kind::lines(sample.text).take(LINES_SEARCHED);
    match lines.position(|(_, line)| speaks_of_positions(prefix(line))) {
        Some(index) if is_free_text && sample.options().positions.is_none() => bail!(
            "line {} speaks of positions for each tile, which can mean two things; give \
             --positions if the nth number is the cell of tile n, or --no-positions if it is the \
             tile in cell n",
            index + 1
        ),
        _ => Ok(()),
    }
}

/// An input of comments is empty; any other without a trace of a board is refused.
fn nothing_found(sample: &Sample<'_>, is_text: bool) -> Result<Reading> {
    let options = sample.options();
    ensure!(
        is_text,
        "it is not a text file; for UTF-16 with no byte-order mark, give --encoding utf-16le"
    );
    let lines = sample.layout(Lines, Fielding::Bare);
    let lines_from = |start| sample.reading(lines, start, Remarks::default());
    let first = sample.content().find(|(_, it, _)| it.trim_ascii() != b"[]");
    let Some((at, line, kind)) = first else {
        let start = match sample.end {
            SampleEnd::End => sample.text.len(),
            _ => line_kind::lines(sample.text).last().map_or(0, |(at, _)| at),
        };
        return Ok(lines_from(start));
    };
    let number = sample.cursor(at).line();
    ensure!(line.len() < LONGEST_RECORD, "line {number}: {}", too_long());
    json::check(sample)?;
    // One line of tiles can only be meant as a board, and its row says what is wrong with it.
    let is_sought = options.names_a_column() || options.pattern.is_some();
    if kind.is_tiles() && sample.content().count() == 1 && !is_sought {
        return Ok(lines_from(at));
    }
    let place = format!("line {number} reads '{}'", excerpt(prefix(line), 60));
    match (&options.pattern, &options.board_column) {
        (Some(_), _) => bail!("--pattern finds no board; {place}"),
        (_, Some(name)) => bail!("found no board in a column '{name}'; {place}"),
        _ if scramble::is_scramble(line) => bail!(
            "found no board; {place}. If those are moves from the goal, give \
             --input-format scramble and --size"
        ),
        _ => bail!("found no board; {place}. For a layout of your own, give --pattern"),
    }
}
