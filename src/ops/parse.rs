//! Reads the values of options as people write them: counts, times, sizes and so on.
//!
//! An error says what to write instead. Whether a value is in range is for the operation to say.

use std::time::Duration;

use encoding_rs::Encoding;
use regex_lite::Regex;

use crate::board::Move;

/// What the program itself needs, in bytes.
pub(super) const LEAST_MEMORY: u64 = 16 << 20;

/// Reads an order of the four moves, such as `ulrd`.
pub fn move_order(text: &str) -> Result<[Move; 4], &'static str> {
    let moves: Option<Vec<Move>> = text.bytes().map(Move::from_letter).collect();
    let order = moves.and_then(|moves| <[Move; 4]>::try_from(moves).ok());
    order
        .filter(|order| Move::ALL.iter().all(|step| order.contains(step)))
        .ok_or("give each of u, d, l and r once")
}

/// Reads `1000000`, `1_000_000` or `1e6`.
pub fn count<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    let digits = text.replace('_', "");
    let whole = || {
        digits
            .parse::<f64>()
            .ok()
            .filter(|number| *number >= 0.0 && number.fract() == 0.0)
    };
    digits
        .parse()
        .ok()
        .or_else(|| whole().map(|number| number as u64))
        .and_then(|number| T::try_from(number).ok())
        .ok_or("give a whole number, such as 1000 or 1e6")
}

/// Reads `all`, as the largest count, or a count.
pub fn solutions(text: &str) -> Result<u64, &'static str> {
    match text.trim().eq_ignore_ascii_case("all") {
        true => Ok(u64::MAX),
        false => count(text).or(Err("give all, or a whole number")),
    }
}

/// Reads `500ms`, `30s` or `2h`. A bare number is seconds.
pub fn time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok();
    if let Some(time) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        return Ok(time);
    }
    let time = humantime::parse_duration(text).or(Err("give a time, such as 500ms, 30s or 2h"))?;
    let mut units = text.split(|character: char| !character.is_alphabetic());
    if units.any(|unit| unit == "M") {
        let minutes = text.replace('M', "m");
        return Err(format!("M would mean months; for minutes, write {minutes}"));
    }
    Ok(time)
}

/// Reads an amount of memory, such as `500M` or `4G`.
pub fn bytes(text: &str) -> Result<u64, String> {
    /// In MiB.
    const LEAST: f64 = (LEAST_MEMORY >> 20) as f64;
    let text = text.trim().to_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let prefix = unit.trim_end_matches("IB").trim_end_matches('B');
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|known| *known == prefix);
    let (Ok(number), Some(power)) = (number.trim().parse::<f64>(), power) else {
        return Err("give a size, such as 500M or 4G".into());
    };
    let bytes = number * 1024f64.powi(power as i32);
    if bytes >= LEAST * f64::from(1 << 20) {
        Ok(bytes as u64)
    } else if unit.is_empty() && number > 0.0 {
        let meant = if number < LEAST { "G" } else { "M" };
        Err(format!(
            "that is {number} bytes, and the program itself needs {LEAST}M; did you mean {number}{meant}?"
        ))
    } else {
        Err(format!("the program itself needs {LEAST}M"))
    }
}

/// Reads one ASCII character, or `tab`.
pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote, or 'tab'"),
    }
}

/// Reads a regular expression. `^` and `$` match at every line, as in grep.
pub fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    regex_lite::RegexBuilder::new(text).multi_line(true).build()
}

/// Reads the name of an encoding, such as `shift_jis`.
pub fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    // Python spells `utf_16_le` and `latin-1` where the standard has `utf-16le` and `latin1`.
    let hyphenated = name.replace('_', "-");
    let joined = hyphenated
        .rsplit_once('-')
        .map(|(start, end)| [start, end].concat());
    let spellings = [Some(name), Some(&hyphenated), joined.as_deref()]
        .into_iter()
        .flatten();
    let mut found =
        spellings.filter_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    found
        .next()
        .ok_or("give a name from the WHATWG Encoding Standard, such as windows-1251 or gbk")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_times_and_counts_are_read_as_people_write_them() {
        assert_eq!(
            ["300M", "1.5g", "4GiB", "65536 KB"].map(bytes),
            [300 << 20, 3 << 29, 4 << 30, 64 << 20].map(Ok)
        );
        assert!(
            ["4X", "-1G", "1K", ""]
                .map(bytes)
                .iter()
                .all(Result::is_err)
        );
        assert_eq!(
            ["0.5", "500ms", "0.5s"].map(|text| time(text).ok()),
            [Some(Duration::from_millis(500)); 3]
        );
        assert_eq!(["1e6", "1_000_000"].map(count::<u64>), [Ok(1_000_000); 2]);
    }
}
