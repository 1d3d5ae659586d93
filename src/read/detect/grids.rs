//! The readings of a sample as grids.

use super::{
    super::{
        layout::{Cut, Grids, Heading, Layout, Split},
        line_kind::{LineKind, announcement, classify},
    },
    Reading, Sample,
    preamble::lines,
};
use crate::board::{Shape, Tokens};

pub(super) fn readings(sample: &Sample<'_>) -> Vec<Reading> {
    let below = lines(&sample.text[sample.start..]).take(4 * Shape::MAX_SIDE);
    let classified: Vec<_> = below
        .map(|(at, line)| (sample.start + at, line, classify(line)))
        .collect();
    let is_numbers = |&(_, line, kind): &(_, _, LineKind)| {
        matches!(kind, LineKind::Tiles(_)) || announcement(line).is_some()
    };
    let Some(first) = classified.iter().position(is_numbers) else {
        return Vec::new();
    };
    let block: Vec<&[u8]> = classified[first..]
        .iter()
        .filter(|line| line.2 != LineKind::Aside)
        .take_while(|line| is_numbers(line))
        .map(|line| line.1)
        .collect();
    let start = classified[first].0;
    let label = classified[..first]
        .iter()
        .rfind(|line| line.2 == LineKind::Prose)
        .map(|line| line.0);

    let mut readings = Vec::new();
    let plain = Grids {
        height: None,
        heading: Heading::Nothing,
        double_spaced: false,
    };
    if announcement(classified[first].1).is_some() {
        readings.push(reading(
            sample,
            Grids {
                heading: Heading::Size,
                ..plain
            },
            start,
        ));
    }
    for height in heights(sample, &block) {
        let bare = reading(sample, Grids { height, ..plain }, start);
        // Prose above every grid is its label. Prose above a few is a fault, and must show as one.
        let labelled =
            label.filter(|_| bare.score.boards > 1 && bare.score.faults + 1 >= bare.score.boards);
        readings.push(bare);
        readings.extend(labelled.map(|label| {
            reading(
                sample,
                Grids {
                    height,
                    heading: Heading::Label,
                    ..plain
                },
                label,
            )
        }));
    }
    if block.len() == 1 {
        let height = sample.spelling.shape.map(Shape::rows);
        readings.push(reading(
            sample,
            Grids {
                height,
                double_spaced: true,
                ..plain
            },
            start,
        ));
    }
    // Long lines that make no grid are mistyped boards of their own.
    let is_narrow = block
        .iter()
        .all(|line| !matches!(classify(line), LineKind::Tiles(7..)) && line.len() < 9 * 4);
    let is_narrow = is_narrow
        && !block
            .iter()
            .any(|line| classify(line) == LineKind::Tiles(1) && line.len() > 6);
    readings
        .retain(|reading| reading.score.tiles > 0 || is_narrow || sample.options.format.is_some());
    readings
}

/// The heights worth trying, given the first run of rows.
fn heights(sample: &Sample<'_>, block: &[&[u8]]) -> Vec<Option<usize>> {
    if let Some(shape) = sample.spelling.shape {
        return vec![Some(shape.rows()), Some(shape.cells())];
    }
    let (mut tokens, mut highest, mut width) = (Tokens::default(), 0, 1);
    for line in block {
        if tokens.scan(line).is_ok() {
            highest = tokens.filled().fold(highest, u16::max);
            width = width.max(tokens.tiles.len());
        }
    }
    if width > Shape::MAX_SIDE {
        return Vec::new();
    }
    let run_together = block[0].trim_ascii().len() * usize::from(width == 1);
    let mut heights = vec![None];
    for height in [
        block.len(),
        (usize::from(highest) + 1) / width,
        run_together,
    ] {
        if height > 1 && height != width && !heights.contains(&Some(height)) {
            heights.push(Some(height));
        }
    }
    heights
}

fn reading(sample: &Sample<'_>, grids: Grids, start: usize) -> Reading {
    let is_labelled = grids.heading == Heading::Label;
    let names = vec![
        if is_labelled {
            "label".to_owned()
        } else {
            String::new()
        },
        String::new(),
    ];
    let plain = Layout::plain(
        Cut::Grids(grids),
        Split::Grid(grids.heading),
        sample.spelling,
    );
    let layout = Layout {
        board: 1..2,
        names,
        width: 2,
        ..plain
    };
    let records = sample.records(&layout.cut, start);
    let mut reading = sample.reading(layout, start, &records);
    reading.score.looks_like_tiles = true;
    reading
}
