//! Numbers as people read them.

use std::time::Duration;

/// `181,440`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 board`, `2,000 boards`.
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// At least three significant digits: `0.123`, `12.3`, `12,345`.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        ..1.0 => format!("{number:.3}"),
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        size => format!(
            "{}{}",
            if number < 0.0 { "-" } else { "" },
            grouped(size.round() as u128)
        ),
    }
}

/// `850 ns`, `1.20 ms`, `2h 5m 3s`.
pub fn duration(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    match seconds {
        ..1e-6 => format!("{} ns", time.as_nanos()),
        ..1e-3 => format!("{} µs", rounded(seconds * 1e6)),
        ..1.0 => format!("{} ms", rounded(seconds * 1e3)),
        ..120.0 => format!("{} s", rounded(seconds)),
        _ => humantime::format_duration(Duration::from_secs(time.as_secs())).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [0.0, 0.1234, 12.34, -1234.5].map(rounded),
            ["0", "0.123", "12.3", "-1,235"]
        );
        assert_eq!(
            [850, 1_200_000].map(Duration::from_nanos).map(duration),
            ["850 ns", "1.20 ms"]
        );
        assert_eq!(
            [counted(1, "board"), counted(181_440, "board")],
            ["1 board", "181,440 boards"]
        );
    }
}
