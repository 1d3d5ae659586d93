//! An axis fitted to its data and to the picture.

use super::{
    RIGHT, TOP,
    ink::{GRID, INK, stroke, text},
    width_of,
};
use crate::report::figures::fixed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Scale {
    /// With ticks only at whole numbers, from zero unless the data are far from it.
    Whole,
    /// As tight round the data as round ticks allow.
    Linear,
    /// What is not above zero is drawn at its low end.
    Log,
}

pub(in crate::report) struct Axis {
    /// With its unit.
    pub name: String,
    pub scale: Scale,
}

pub(super) struct Ruler {
    axis: Axis,
    ticks: Vec<f64>,
    /// Where its low and its high end are.
    pixels: (f64, f64),
}

const ROUND_DIGITS: [f64; 3] = [1.0, 2.0, 5.0];
const MOST_STEPS: usize = 8;

impl Ruler {
    pub fn new(axis: Axis, values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let values = values.filter(|&value| axis.scale != Scale::Log || value > 0.0);
        let widen = |(low, high): (f64, f64), (value, _)| (low.min(value), high.max(value));
        let ends = values.map(|value| (value, value)).reduce(widen);
        let (low, high) = ends.unwrap_or((1.0, 1.0));
        let ticks = match axis.scale {
            Scale::Log => log_ticks(low, high),
            Scale::Whole if (0.0..=high / 2.0).contains(&low) => linear_ticks(0.0, high, 0),
            Scale::Whole => linear_ticks(low, high, 0),
            Scale::Linear => linear_ticks(low, high, -3),
        };
        Self {
            axis,
            ticks,
            pixels,
        }
    }

    pub fn ends(&self) -> (f64, f64) {
        (self.ticks[0], self.ticks[self.ticks.len() - 1])
    }

    pub fn place(&self, value: f64) -> f64 {
        let (low, high) = self.ends();
        let scaled = |value: f64| match self.axis.scale {
            Scale::Log => value.max(low).ln(),
            _ => value,
        };
        let share = (scaled(value) - scaled(low)) / (scaled(high) - scaled(low));
        self.pixels.0 + (self.pixels.1 - self.pixels.0) * share
    }

    fn label(&self, tick: f64) -> String {
        /// A longer number is easier to read as a power.
        const MOST_WRITTEN_OUT: f64 = 1e5;
        let are_powers = self.ticks[1] / self.ticks[0] > 9.0;
        if self.axis.scale == Scale::Log && are_powers && self.ends().1 > MOST_WRITTEN_OUT {
            return power_of_ten(tick.log10().round() as i32);
        }
        let finest = match self.axis.scale {
            Scale::Log => tick,
            _ => self.ticks[1] - self.ticks[0],
        };
        let decimals = -(finest * 1.001).log10().floor();
        fixed(tick, decimals as usize).replace('-', "−")
    }

    /// The room that a vertical axis needs to the left of the plot.
    pub fn margin(&self) -> f64 {
        let widths = self.ticks.iter().map(|&tick| width_of(&self.label(tick)));
        (42.0 + widths.fold(0.0, f64::max)).round()
    }

    /// The grid, ticks and name of a horizontal axis at `bottom`.
    pub fn draw_across(&self, bottom: f64) -> String {
        let mut drawn = String::new();
        for &tick in &self.ticks {
            let x = self.place(tick);
            drawn += &stroke(&format!("M{x:.1} {TOP}V{bottom}"), GRID, 1.0);
            drawn += &stroke(&format!("M{x:.1} {bottom}v4"), INK, 1.0);
            drawn += &text((x, bottom + 19.0), "middle", &self.label(tick));
        }
        drawn += &text((self.middle(), bottom + 42.0), "middle", &self.axis.name);
        drawn + &stroke(&format!("M{} {bottom}H{RIGHT}", self.pixels.0), INK, 1.0)
    }

    /// The same of a vertical one, but for its line, which must lie over the other's grid.
    pub fn draw_up(&self, left: f64) -> String {
        let mut drawn = String::new();
        for &tick in &self.ticks {
            let y = self.place(tick);
            drawn += &stroke(&format!("M{left} {y:.1}H{RIGHT}"), GRID, 1.0);
            drawn += &stroke(&format!("M{left} {y:.1}h-4"), INK, 1.0);
            drawn += &text((left - 8.0, y + 4.5), "end", &self.label(tick));
        }
        let name = text((-self.middle(), 20.0), "middle", &self.axis.name);
        format!("{drawn}<g transform=\"rotate(-90)\">{name}</g>\n")
    }

    fn middle(&self) -> f64 {
        self.pixels.0.midpoint(self.pixels.1)
    }
}

/// No step is below 10 to the `least_power`.
fn linear_ticks(mut low: f64, mut high: f64, least_power: i32) -> Vec<f64> {
    if low == high {
        (low, high) = (low - 1.0, high + 1.0);
    }
    let mut steps = (least_power..).flat_map(|power| ROUND_DIGITS.map(|it| it * 10f64.powi(power)));
    let step = steps.find(|step| (high - low) / step <= MOST_STEPS as f64);
    let step = step.expect("the steps grow without end");
    let ticks = (low / step).floor() as i64..=(high / step).ceil() as i64;
    ticks.map(|tick| tick as f64 * step).collect()
}

/// Powers of ten, with 2 and 5 between them if they are few, or only some of them if they are many.
fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    let first = low.log10().floor() as i32;
    let last = (high.log10().ceil() as i32).max(first + 1);
    if high / low > 100.0 {
        let stride = ((last - first) as usize).div_ceil(MOST_STEPS + 2);
        let powers = (first..last + stride as i32).step_by(stride);
        return powers.map(|power| 10f64.powi(power)).collect();
    }
    let round = (first..=last + 1).flat_map(|power| ROUND_DIGITS.map(|it| it * 10f64.powi(power)));
    let round: Vec<f64> = round.collect();
    let from = round.partition_point(|&tick| tick <= low).saturating_sub(1);
    let to = round.partition_point(|&tick| tick < high).max(from + 1);
    round[from..=to].to_vec()
}

fn power_of_ten(power: i32) -> String {
    let raised = |character: char| match character.to_digit(10) {
        Some(digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize),
        None => Some('⁻'),
    };
    let exponent: String = power.to_string().chars().filter_map(raised).collect();
    format!("10{exponent}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(512))]

        #[test]
        fn an_axis_holds_its_data_with_few_ticks_and_distinct_labels(
            low in -3.0..9.0f64,
            span in prop_oneof![Just(0.0), 0.0..0.01, 0.0..12.0],
            scale in 0..3usize,
        ) {
            let axis = Axis {
                name: String::new(),
                scale: [Scale::Whole, Scale::Linear, Scale::Log][scale],
            };
            let values = [low, low + span].map(|power| 10f64.powf(power));
            let ruler = Ruler::new(axis, values.into_iter(), (0.0, 100.0));
            prop_assert!(values.iter().all(|&it| (-0.01..=100.01).contains(&ruler.place(it))));
            prop_assert!((2..=12).contains(&ruler.ticks.len()));
            let labels: Vec<String> = ruler.ticks.iter().map(|&it| ruler.label(it)).collect();
            prop_assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
        }
    }
}
