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
    fixed(number, decimals_for([number]))
}

/// `-1,234.50`.
pub fn fixed(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_negative = number < 0.0 && digits.bytes().any(|digit| digit > b'0');
    let sign = if is_negative { "-" } else { "" };
    let whole = whole.parse::<u128>().map_or_else(|_| whole.into(), grouped);
    format!("{sign}{whole}{fraction}")
}

/// The decimals that suit all of a column's numbers. The least gets three significant digits, or
/// two if the greatest would then have more than five.
pub fn decimals_for(numbers: impl IntoIterator<Item = f64>) -> usize {
    const MOST: f64 = 3.0;
    let sizes = numbers.into_iter().map(f64::abs).filter(|&size| size > 0.0);
    let powers = sizes.map(|size| size.log10().floor());
    let widen = |(least, greatest): (f64, f64), power| (least.min(power), greatest.max(power));
    let (least, greatest) = powers.fold((f64::MAX, f64::MIN), widen);
    (4.0 - greatest).clamp(1.0 - least, 2.0 - least).min(MOST) as usize
}

/// One unit for several times.
#[derive(Clone, Copy)]
pub struct TimeUnit {
    pub symbol: &'static str,
    nanoseconds: f64,
}

impl TimeUnit {
    /// The largest in which the least of the times is still a tenth. `None` if there are none.
    pub fn for_all(nanoseconds: impl Iterator<Item = f64>) -> Option<Self> {
        let above_zero = |time| if time > 0.0 { time } else { f64::NAN };
        let least = nanoseconds.map(above_zero).reduce(f64::min)?;
        let units = [("s", 1e9), ("ms", 1e6), ("µs", 1e3)];
        let unit = units.into_iter().find(|(_, unit)| least >= unit / 10.0);
        let (symbol, nanoseconds) = unit.unwrap_or(("ns", 1.0));
        Some(Self {
            symbol,
            nanoseconds,
        })
    }

    pub fn count(self, nanoseconds: f64) -> f64 {
        nanoseconds / self.nanoseconds
    }
}

/// `2,500/s`, or `12.3 s each` if that is less than one. `None` while it is unknown.
pub fn pace(per_second: f64) -> Option<String> {
    if per_second >= 1.0 {
        return Some(format!("{}/s", rounded(per_second)));
    }
    let each = Duration::try_from_secs_f64(1.0 / per_second).ok()?;
    Some(format!("{} each", duration(each)))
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
    fn a_slow_pace_is_the_time_for_each() {
        let paces = [2500.0, 0.08, 0.001, 0.0].map(pace);
        let expected = [
            Some("2,500/s"),
            Some("12.5 s each"),
            Some("16m 40s each"),
            None,
        ];
        assert_eq!(paces.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [0.0, 0.1234, 12.34, -1234.6].map(rounded),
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
