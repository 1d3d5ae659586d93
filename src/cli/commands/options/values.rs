//! Counts, times, sizes and orders, as people write them.

use std::time::Duration;

use crate::{board::Move, cli::figures::grouped};

pub fn move_order(text: &str) -> Result<[Move; 4], &'static str> {
    let moves: Option<Vec<Move>> = text.bytes().map(Move::from_letter).collect();
    let order = moves.and_then(|moves| <[Move; 4]>::try_from(moves).ok());
    order
        .filter(|order| Move::ALL.iter().all(|step| order.contains(step)))
        .ok_or("give each of u, d, l and r once")
}

/// Reads `1000000`, `1_000_000` or `1e6`.
pub fn count(text: &str) -> Result<u64, &'static str> {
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
        .ok_or("give a whole number, such as 1000 or 1e6")
}

/// A [`count`] with a limit.
pub fn count_up_to(most: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| match count(text)? {
        count if count <= most => Ok(count),
        _ => Err(format!("the most is {}", grouped(most))),
    }
}

pub fn count_from_1_to(most: usize) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| match count_up_to(most as u64)(text)? {
        0 => Err("the least is 1".into()),
        count => Ok(count as usize),
    }
}

/// A bare number is seconds.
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

/// The [`time`] of one move in an animation.
pub fn delay(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(60);
    match time(text)? {
        delay if delay <= LONGEST => Ok(delay),
        _ if text.parse::<f64>().is_ok() => Err(format!(
            "that is {text} seconds, and the most is 60; for milliseconds, write {text}ms"
        )),
        _ => Err("the most is 60s".into()),
    }
}

pub fn bytes(text: &str) -> Result<u64, String> {
    /// In MiB.
    const LEAST: f64 = 16.0;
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
        assert_eq!(["1e6", "1_000_000"].map(count), [Ok(1_000_000); 2]);
    }
}
