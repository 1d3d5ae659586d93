//! Tries every format on a sample, and takes the best reading.
//!
//! Names count first: a header that names the board, then a goal that is named. After that the
//! reading that puts most tiles into valid boards wins. A board is a permutation, so a wrong
//! reading almost never finds one; where two readings both do, the input is refused.

use std::cmp::Reverse;

use super::{
    blank::Blank,
    detect::{Lead, Reading, Sample, SampleEnd, Score},
    format::{FORMATS, Format, json, lines::Lines, pattern},
    layout::Fielding,
    limits::{LONGEST_RECORD, too_long},
    line_kind::{self, announcement, prefix},
    names::speaks_of_positions,
    options::ReadOptions,
};
use crate::{board::Shape, error::excerpt};

/// So many boards settle the layout.
const ENOUGH_BOARDS: usize = 8;

/// In a sample of this size one board does, since its records must be long.
const LARGE_SAMPLE: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{why}")]
pub struct Refusal {
    why: String,
    /// Whether there are boards, which an option would let be read.
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
    pub is_doubt: bool,
}

/// The reading, `None` if more text could change the verdict, or why the input is refused.
pub fn choose(
    text: &[u8],
    end: SampleEnd,
    options: &ReadOptions,
    folders: &[(String, String)],
) -> Result<Option<Reading>, Refusal> {
    let named_blank = options.blank.clone().map(Blank::Named);
    let sample = Sample {
        text: whole_lines(text, end),
        end,
        options,
        start: 0,
        shape: options.size,
        blank: named_blank.as_ref().unwrap_or(&Blank::Usual),
        folders,
    };
    let may_grow = matches!(end, SampleEnd::More | SampleEnd::Pause);
    if may_grow && options.pattern.is_none() && json::is_unfinished_object(&sample) {
        return Ok(None);
    }
    let readings = readings_with_any_blank(&sample);
    // A header that names the board may stand above records that are longer than the sample.
    let awaits_its_rows = |it: &Reading| it.is_named && it.score.boards < ENOUGH_BOARDS;
    let is_early = text.len() < LARGE_SAMPLE && readings.iter().any(awaits_its_rows);
    let is_text = memchr::memchr(0, text).is_none();
    let best = readings
        .into_iter()
        .filter(|it| is_text || it.score.tiles > 0)
        .min_by_key(merit);
    let boards = best
        .as_ref()
        .map_or(0, |it| it.score.boards + it.score.shapeless);
    let is_sure = match end {
        SampleEnd::End | SampleEnd::Largest => true,
        SampleEnd::Pause => best.as_ref().is_some_and(is_safe_at_a_pause),
        SampleEnd::More if text.len() < LARGE_SAMPLE => boards >= ENOUGH_BOARDS && !is_early,
        SampleEnd::More => {
            let has_many_lines = memchr::memchr_iter(b'\n', text)
                .nth(ENOUGH_BOARDS)
                .is_some();
            boards > 0 || has_many_lines && options.pattern.is_none()
        }
    };
    match best {
        _ if !is_sure => Ok(None),
        Some(best) => match doubt(&sample, &best) {
            Some(why) => Err(Refusal {
                why,
                is_doubt: boards > 0,
            }),
            None => Ok(Some(best)),
        },
        None => nothing_found(&sample).map(Some).map_err(|why| Refusal {
            why,
            is_doubt: false,
        }),
    }
}

/// A cut sample without its last, broken line, unless that is most of it.
fn whole_lines(text: &[u8], end: SampleEnd) -> &[u8] {
    match memchr::memrchr(b'\n', text) {
        Some(last) if end == SampleEnd::More && last > text.len() / 2 => &text[..=last],
        _ => text,
    }
}

/// Less is better.
fn merit(reading: &Reading) -> impl Ord + use<> {
    let Reading {
        score, has_header, ..
    } = reading;
    (
        Reverse(reading.is_named && score.is_sound()),
        Reverse(score.goals > 0 && score.is_sound()),
        Reverse(score.tiles),
        // Of the readings that find nothing, one with a header explains best what is wrong.
        Reverse(score.tiles == 0 && *has_header),
        score.faults,
        score.headings,
        Reverse(*has_header && reading.layout.fielding != Fielding::Bare),
    )
}

fn readings_with_any_blank(sample: &Sample<'_>) -> Vec<Reading> {
    let mut found = readings_under_any_lead(sample);
    for blank in [Blank::Highest, Blank::Odd] {
        let is_settled = |best: &Reading| {
            let Score {
                boards,
                faults,
                tiles,
                ..
            } = best.score;
            faults == 0 && tiles > 4 * boards && boards > 0 && !sample.is_cut()
                || best.score.is_sound() && (boards >= ENOUGH_BOARDS || best.is_named && boards > 0)
        };
        if *sample.blank != Blank::Usual
            || found
                .iter()
                .min_by_key(|it| merit(it))
                .is_some_and(is_settled)
        {
            break;
        }
        let sample = Sample {
            blank: &blank,
            ..*sample
        };
        let needs_it =
            |it: &Reading| it.score.boards + it.score.shapeless > 0 && !sample.has_usual_blanks(it);
        found.extend(
            readings_under_any_lead(&sample)
                .into_iter()
                .filter(needs_it),
        );
    }
    found
}

fn readings_under_any_lead(sample: &Sample<'_>) -> Vec<Reading> {
    const MOST_NUMBERS: usize = 3;
    if let Some(regex) = &sample.options.pattern {
        return Vec::from_iter(pattern::reading(sample, regex));
    }
    let mut found = readings(sample);
    let numbered = sample
        .content()
        .skip_while(|(_, line, kind)| !kind.is_tiles() && announcement(line).is_none());
    let (mut numbers, mut lead_start) = (Vec::new(), None);
    for (at, line, _) in numbered {
        let Some(more) = announcement(line) else {
            break;
        };
        numbers.extend(more);
        if numbers.len() > MOST_NUMBERS {
            break;
        }
        let place = *lead_start.get_or_insert(at)..sample.text.len().min(at + line.len() + 1);
        found.extend(readings_under(sample, &numbers, place));
    }
    found
}

/// The readings in which the numbers at `place` announce what follows them.
fn readings_under(
    sample: &Sample<'_>,
    numbers: &[usize],
    place: std::ops::Range<usize>,
) -> Vec<Reading> {
    let line = sample.cursor(place.start).line() as usize;
    let sides = numbers
        .windows(2)
        .flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]);
    let mut shapes: Vec<Option<Shape>> = sides
        .map(|(rows, cols)| Shape::new(rows, cols).ok())
        .collect();
    shapes.retain(|shape| shape.is_some() && sample.shape.is_none());
    shapes.push(sample.shape);
    shapes.dedup();

    let mut found = Vec::new();
    for shape in shapes {
        let below = Sample {
            start: place.end,
            shape,
            ..*sample
        };
        for mut reading in readings(&below).into_iter().filter(|it| it.score.tiles > 0) {
            let lead = Lead {
                numbers: numbers.to_vec(),
                line,
                shape: reading.score.shape().or(shape),
                is_above_grids: reading.layout.fielding == Fielding::Fixed,
            };
            if !lead.is_borne_out() {
                if sample.shape.is_none() || numbers.len() != 2 {
                    continue;
                }
                let (rows, cols) = (numbers[0], numbers[1]);
                reading.doubt = Some(format!(
                    "line {line} announces {rows}x{cols}, which is not what --size says"
                ));
            }
            // pandas heads an unnamed column with 0.
            if numbers != [0] {
                reading.preface.push(place.clone());
                reading.lead = Some(lead);
            }
            found.push(reading);
        }
    }
    found
}

fn readings(sample: &Sample<'_>) -> Vec<Reading> {
    let options = sample.options;
    let may_be_json =
        options.delimiter.is_none() && options.format.as_ref().is_none_or(|it| it == "json");
    let is_json = may_be_json && json::has_objects(sample);
    let is_tried = |format: &&Format| match options.format.as_deref() {
        _ if is_json => format.names == json::FORMAT.names,
        // A space is a delimiter too.
        Some("csv") if options.delimiter.is_some() => format.is_detected,
        Some(name) => format.names.contains(&name),
        None => format.is_detected,
    };
    let is_data = |it: &Reading| it.score.tiles > 0 || it.has_header || it.score.looks_like_tiles;
    let mut found = Vec::new();
    for format in FORMATS.iter().filter(is_tried) {
        found.extend((format.propose)(sample).into_iter().filter(is_data));
        if found.iter().any(is_flawless) {
            break;
        }
    }
    found
}

/// Whether every line is a board, so that there is no need to try anything else.
fn is_flawless(reading: &Reading) -> bool {
    let Score {
        boards,
        faults,
        headings,
        ..
    } = reading.score;
    reading.layout.fielding == Fielding::Bare
        && reading.start == 0
        && faults == 0
        && headings == 0
        && boards >= ENOUGH_BOARDS
}

/// Whether a reading can be trusted while the writer waits. `1 2 3 0` may yet begin a grid, and so
/// may `1 2 3 4 5 6 7 8 9`.
fn is_safe_at_a_pause(reading: &Reading) -> bool {
    let Reading { layout, score, .. } = reading;
    let may_begin_a_grid = layout.fielding == Fielding::Bare
        && layout.shape.is_none()
        && (score.tiles == 4 || layout.blank == Blank::Highest);
    score.boards > 1
        || score.boards == 1 && !may_begin_a_grid
        || score.is_one_mistyped_board
        || score.shapeless > 1
}

fn doubt(sample: &Sample<'_>, reading: &Reading) -> Option<String> {
    const LINES_SEARCHED: usize = 16;
    let mut first_lines = line_kind::lines(sample.text).take(LINES_SEARCHED).zip(1..);
    let is_plain_text = !matches!(reading.layout.fielding, Fielding::Named) && !reading.has_header;
    if let Some((_, number)) = first_lines.find(|((_, line), _)| speaks_of_positions(prefix(line)))
        && sample.options.positions.is_none()
        && is_plain_text
    {
        return Some(format!(
            "line {number} speaks of positions for each tile, which can mean two things; give \
             --positions if the nth number is the cell of tile n, or --no-positions if it is the \
             tile in cell n"
        ));
    }
    let Score {
        boards,
        shapeless,
        shapeless_tiles: tiles,
        ..
    } = reading.score;
    if reading.doubt.is_some() || shapeless <= boards {
        return reading.doubt.clone();
    }
    Some(which_shape(tiles))
}

/// What to say of boards whose tiles make no square.
pub fn which_shape(tiles: usize) -> String {
    let rows = (2..=tiles.isqrt())
        .rev()
        .find(|rows| tiles.is_multiple_of(*rows))
        .unwrap_or(1);
    let cols = tiles / rows;
    format!(
        "{tiles} tiles can make more than one shape; give --size {rows}x{cols}, or --size {cols}x{rows}"
    )
}

/// An input of comments is empty; any other without a trace of a board is refused.
fn nothing_found(sample: &Sample<'_>) -> Result<Reading, String> {
    let options = sample.options;
    if sample.text.contains(&0) {
        return Err(
            "it is not a text file; for UTF-16 with no byte-order mark, give --encoding utf-16le"
                .into(),
        );
    }
    if let Some(why) = json::fault(sample) {
        return Err(why);
    }
    let is_content = |(_, line, _): &(usize, &[u8], _)| line.trim_ascii() != b"[]";
    let Some((at, line, _)) = sample.content().find(is_content) else {
        let lines = line_kind::lines(sample.text).last().map_or(0, |(at, _)| at);
        let start = if sample.end == SampleEnd::End {
            sample.text.len()
        } else {
            lines
        };
        return Ok(sample.reading(sample.layout(Lines, Fielding::Bare), start));
    };
    let number = sample.cursor(at).line();
    if line.len() >= LONGEST_RECORD {
        return Err(format!("line {number}: {}", too_long()));
    }
    let start = excerpt(prefix(line), 60);
    Err(match (&options.pattern, &options.board_column) {
        (Some(_), _) => format!("--pattern finds no board; line {number} reads '{start}'"),
        (_, Some(name)) => {
            format!("found no board in a column '{name}'; line {number} reads '{start}'")
        }
        _ => format!(
            "found no board; line {number} reads '{start}'. For a layout of your own, give --pattern"
        ),
    })
}
