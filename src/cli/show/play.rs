//! `show --play`: each step is drawn over the one before, and keys pause it and step it.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use console::{Style, Term, truncate_str};

use super::{
    keys::{Key, Keyboard},
    path::Drawing,
};
use crate::{cancel::CancelToken, output::ResultWriter, report::PAGE_WIDTH};

/// Returns false if the user has asked to see no more.
pub fn play(
    drawing: &Drawing,
    delay: Duration,
    out: &mut ResultWriter,
    cancel: &CancelToken,
) -> Result<bool> {
    const ERASE_LINE: &str = "\r\x1b[K";
    let size = Term::stdout().size_checked();
    let (height, width) = size.map_or((usize::MAX, PAGE_WIDTH), |(rows, cols)| {
        (rows.into(), cols.into())
    });
    let (mut keyboard, last) = (Keyboard::open(), drawing.slides().count());
    let (mut steps, mut shown) = (drawing.steps(), 0);
    let (mut lines, mut rewind, mut is_paused) = (Vec::new(), String::new(), false);
    let mut step = steps.next();
    let goes_on = loop {
        if let Some(step) = step.take() {
            lines = step.lines(&drawing.puzzle.target);
        }
        ensure!(
            lines.len() < height && lines[1].chars().count() <= width,
            "the board does not fit this terminal; try -o FILE.svg"
        );
        let keys = match (&keyboard, is_paused) {
            (None, _) => "",
            (_, false) => "space: pause   ← →: step   q: quit",
            (_, true) => "space: play    ← →: step   q: quit",
        };
        let keys = Style::new()
            .dim()
            .apply_to(truncate_str(keys, width - 1, ""));
        out.write(format!("{rewind}{}\n{keys}", lines.join("\n")))?;
        out.flush()?;
        rewind = format!("{ERASE_LINE}\x1b[{}A", lines.len());
        let key = wait((!is_paused).then_some(delay), &mut keyboard, cancel)?;
        is_paused = match key {
            Some(Key::Pause) => !is_paused,
            other => other.is_some(),
        };
        match key {
            Some(Key::Quit) => break false,
            None if shown == last => break true,
            None | Some(Key::Forwards) if shown < last => (step, shown) = (steps.next(), shown + 1),
            Some(Key::Back) if shown > 0 => {
                (steps, shown) = (drawing.steps(), shown - 1);
                step = steps.nth(shown);
            }
            _ => {}
        }
    };
    out.write(ERASE_LINE)?;
    Ok(goes_on)
}

/// Waits for a key, or until the `time` is over.
fn wait(
    time: Option<Duration>,
    keyboard: &mut Option<Keyboard>,
    cancel: &CancelToken,
) -> Result<Option<Key>> {
    const BETWEEN_CHECKS: Duration = Duration::from_millis(25);
    let began = Instant::now();
    while let Some(left) = time.unwrap_or(Duration::MAX).checked_sub(began.elapsed()) {
        cancel.check()?;
        let a_while = left.min(BETWEEN_CHECKS);
        match keyboard.as_mut().map(|it| it.wait(a_while)) {
            Some(Some(key)) => return Ok(Some(key)),
            Some(None) => {}
            None => thread::sleep(a_while),
        }
    }
    Ok(None)
}
