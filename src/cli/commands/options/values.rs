//! Counts, times, sizes and orders, as people write them.

use std::time::Duration;

use crate::board::Move;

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

/// A bare number is seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("give a time, such as 500ms, 30s or 2h")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|known| *known == unit.trim_end_matches("IB").trim_end_matches('B'));
    match number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024f64.powi(power as i32))
    {
        Some(bytes) if bytes >= f64::from(16 << 20) => Ok(bytes as u64),
        Some(_) => Err("the program itself needs 16M"),
        None => Err("give a size, such as 500M or 4G"),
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
            ["0.5", "500ms", "0.5s"].map(time),
            [Ok(Duration::from_millis(500)); 3]
        );
        assert_eq!(["1e6", "1_000_000"].map(count), [Ok(1_000_000); 2]);
    }
}
