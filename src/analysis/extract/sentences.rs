//! Cuts a reply's words into sentences.

use super::words::{Kind::*, Word, kind_at};
use crate::board::Move;

/// The end of a line and the mark of a fence each stand as a sentence.
pub fn sentences<'a, 'w>(words: &'a [Word<'w>]) -> Vec<&'a [Word<'w>]> {
    let mut depth = 0_usize;
    let goes_on = |word: &Word<'_>, next: &Word<'_>| {
        depth = match word.kind {
            Mark(b'(') => depth + 1,
            Mark(b')') => depth.saturating_sub(1),
            Mark(b'\n') => 0,
            _ => depth,
        };
        let stands_alone = |word: &Word<'_>| matches!(word.kind, Mark(b'\n' | b'`'));
        let is_end = matches!(word.kind, Mark(b'.' | b'?')) || matches!(next.kind, Ordinal(_));
        !(stands_alone(word) || stands_alone(next) || is_end && depth == 0)
    };
    words.chunk_by(goes_on).collect()
}

/// A sentence without its notes in brackets, and with the arrows that part moves as colons.
pub fn simplified<'a>(sentence: &[Word<'a>]) -> Vec<Word<'a>> {
    let may_be_parted = |it: &Word<'_>| {
        matches!(
            it.kind,
            Direction(_) | Letters | Number(_) | Board | Other | Enclosed(_)
        )
    };
    let has_only_arrows = !sentence.iter().any(may_be_parted);
    let kind = |at| kind_at(sentence, at);
    let is_beside = |near, far| {
        matches!(
            (kind(near), kind(far)),
            (Arrow(_), _) | (Mark(b','), Arrow(_))
        )
    };
    let (mut kept, mut note) = (Vec::<Word<'a>>::new(), None);
    for (at, mut word) in sentence.iter().copied().enumerate() {
        let is_separator = word.kind == Arrow(Move::Right)
            && !has_only_arrows
            && !is_beside(at + 1, at + 2)
            && !is_beside(at.wrapping_sub(1), at.wrapping_sub(2));
        if is_separator {
            word.kind = Mark(b':');
        }
        let may_have_a_note = kept.last().is_some_and(|it| match it.kind {
            Verb => !kind(at + 1).is_move(),
            kind => !matches!(kind, Mark(_) | Link | Ordinal(_)),
        });
        kept.push(word);
        if word.kind == Mark(b'(') && may_have_a_note {
            note = note.or(Some(kept.len() - 1));
        } else if word.kind == Mark(b')')
            && let Some(start) = note.take()
        {
            let note = kept.split_off(start);
            let counts = |it: &Word<'_>| {
                it.kind == Fails
                    || matches!(it.kind, Times(_)) && note.len() == 3 && it.text != "steps"
            };
            kept.extend(note.iter().copied().filter(counts));
            if note[1].kind == Or || note.iter().any(|it| matches!(it.kind, Enclosed(_))) {
                kept.extend(note);
            }
        }
    }
    kept
}
