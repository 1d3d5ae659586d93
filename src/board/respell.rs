//! The rarer spellings of a board, rewritten as the usual ones. See [`super::tokens`] for those.

use super::tokens::SEPARATORS;

/// Characters that stand for the blank in any spelling.
const BLANKS: &str = "_.*";

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|gap: char| gap.is_whitespace() || SEPARATORS.contains(gap))
        .filter(|word| !word.is_empty())
}

/// `2-4-3/7-_-5/8-1-6` with commas, or `243+705+816` or `2 4 3-7 0 5-8 1 6` with its rows apart.
pub(super) fn without_marks(text: &str) -> Option<String> {
    let is_mark = |mark: char| {
        !mark.is_alphanumeric()
            && !mark.is_whitespace()
            && !SEPARATORS.contains(mark)
            && mark != '_'
    };
    let first_digit = text.find(|digit: char| digit.is_ascii_digit())?;
    let marked = &text[first_digit + text[first_digit..].find(is_mark)?..];
    let first = marked.chars().next()?;
    // A mark may be several characters, as `->` is, but the blank after it is no part of it.
    let goes_on = |next: char| is_mark(next) && !BLANKS.contains(next);
    let rest = marked[first.len_utf8()..].trim_start_matches(goes_on);
    let mark = &marked[..marked.len() - rest.len()];

    let rows = text.split(['\n', '/']).filter(|row| !row.trim().is_empty());
    let mut widths = rows
        .clone()
        .flat_map(|row| row.split(mark))
        .map(|part| words(part).count());
    let width = widths.next().filter(|&width| width > 0)?;
    let parts_all =
        widths.all(|other| other == width) && rows.clone().all(|row| row.contains(mark));
    let is_a_number = text.trim().parse::<f64>().is_ok();
    (parts_all && !is_a_number).then(|| text.replace(mark, if width == 1 { "," } else { "/" }))
}

/// A character to a tile: digits and then letters from `a` for 10, or only letters from `a` for 1.
pub(super) fn without_letters(text: &str) -> Option<String> {
    const FEWEST_TILES: usize = 9;
    let cells: usize = words(text).map(str::len).sum();
    let length = words(text).next()?.len();
    if !(FEWEST_TILES..=36).contains(&cells)
        || !text.contains(|letter: char| letter.is_ascii_alphabetic())
        || words(text).any(|word| word.len() != length)
    {
        return None;
    }
    let value_of_a = if text.contains(|digit| matches!(digit, '1'..='9')) {
        10
    } else {
        1
    };
    let mut numbers = String::new();
    for character in text.chars() {
        let value = match character.to_ascii_lowercase() {
            letter @ 'a'..='z' => value_of_a + letter as usize - 'a' as usize,
            digit @ '0'..='9' => digit as usize - '0' as usize,
            blank if BLANKS.contains(blank) => 0,
            gap => {
                numbers.push(if length > 1 && gap == ' ' { '/' } else { gap });
                continue;
            }
        };
        // `x` is the blank in a board too small to need it as a tile.
        let is_blank = value > cells && character.eq_ignore_ascii_case(&'x');
        numbers.push_str(&format!(" {} ", if is_blank { 0 } else { value }));
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use crate::Board;

    #[test]
    fn marks_and_letters_spell_the_same_board() {
        let read = |text: &str| text.parse::<Board>().map(|board| board.to_string());
        for text in [
            "2-4-3-7-_-5-8-1-6",
            "2.4.3\n7.0.5\n8.1.6",
            "2 -> 4 -> 3/7 -> x -> 5/8 -> 1 -> 6",
            "243-705-816",
            "2 4 3-7 0 5-8 1 6",
            "bdcg_ehaf",
            "B D C/G X E/H A F",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2 4 3/7 0 5/8 1 6"), "{text}");
        }
        for text in ["1234 568C 9A07 DEBF", "1 2 3 4 5 6 8 c 9 a 0 7 d e b f"] {
            assert_eq!(
                read(text).as_deref(),
                Ok("1 2 3 4/5 6 8 12/9 10 0 7/13 14 11 15")
            );
        }
        for text in [
            "2 4 3 7 -1 5 8 1 6",
            "2 4.3 7 0 5 8 1 6",
            "1.230",
            "2 4 3 7 0 5 8 a 6",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
