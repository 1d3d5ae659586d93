//! Axes, lines and boxes as SVG, at sub-pixel precision so that a figure can go into print.

use super::markup::{escaped, svg};
use crate::error::excerpt;

/// Okabe and Ito's colours, which the colour-blind can tell apart. Markers and dashes do so in grey.
const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222",
];
const MARKERS: [&str; 5] = [
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m-3-3h6v6h-6z",
    "m0-4.2l4 7h-8z",
    "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
    "m0 4.2l4-7h-8z",
];
const DASHES: [&str; 3] = ["none", "7 4", "2 3"];
const INK: &str = "#24292f";
const GRID: &str = "#e4e7eb";

const WIDTH: f64 = 600.0;
const RIGHT: f64 = WIDTH - 34.0;
const TOP: f64 = 16.0;
/// Room below the plot for the ticks and the axis's name.
const FOOT: f64 = 56.0;
/// An average character at the size that labels have.
const CHARACTER: f64 = 7.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Log,
}

#[derive(Clone, Copy)]
pub(super) struct PlotAxis {
    pub name: &'static str,
    pub scale: Scale,
    pub label: fn(f64) -> String,
}

/// One method's part of a chart. `style` is its place in the report, so that it looks the same in each.
pub(super) struct Trace<T> {
    pub name: String,
    pub style: usize,
    pub data: T,
}

/// An axis fitted to its data and to the picture.
struct Ruler {
    axis: PlotAxis,
    ticks: Vec<f64>,
    pixels: (f64, f64),
}

impl Ruler {
    fn new(axis: PlotAxis, values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (low, high) = values.fold((f64::MAX, 1.0f64), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let ticks = if axis.scale == Scale::Log {
            let first = low.clamp(1.0, high).log10().floor() as i32;
            (first..=(high.log10().ceil() as i32).max(first + 1))
                .map(|power| 10f64.powi(power))
                .collect()
        } else {
            let low = if low < 0.0 || low > high / 2.0 && low < high {
                low
            } else {
                0.0
            };
            let mut steps =
                (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
            let step = steps.find(|step| (high - low) / step <= 8.0).unwrap_or(1.0);
            ((low / step).floor() as i64..=(high / step).ceil() as i64)
                .map(|tick| tick as f64 * step)
                .collect()
        };
        Self {
            axis,
            ticks,
            pixels,
        }
    }

    fn ends(&self) -> (f64, f64) {
        (self.ticks[0], self.ticks[self.ticks.len() - 1])
    }

    fn place(&self, value: f64) -> f64 {
        let (low, high) = self.ends();
        let scaled = |value: f64| {
            if self.axis.scale == Scale::Log {
                value.max(low).ln()
            } else {
                value
            }
        };
        self.pixels.0
            + (self.pixels.1 - self.pixels.0) * (scaled(value) - scaled(low))
                / (scaled(high) - scaled(low))
    }

    /// The grid, ticks and name of a horizontal axis at `bottom`.
    fn draw_across(&self, bottom: f64) -> String {
        let tick = |&tick: &f64| {
            let x = self.place(tick);
            stroke(&format!("M{x:.1} {TOP}V{bottom}"), GRID, 1.0)
                + &text((x, bottom + 19.0), "middle", &(self.axis.label)(tick))
        };
        let name = text(
            ((self.pixels.0 + self.pixels.1) / 2.0, bottom + 42.0),
            "middle",
            self.axis.name,
        );
        self.ticks.iter().map(tick).collect::<String>()
            + &name
            + &stroke(&format!("M{} {bottom}H{RIGHT}", self.pixels.0), INK, 1.0)
    }

    fn draw_up(&self, left: f64) -> String {
        let tick = |&tick: &f64| {
            let y = self.place(tick);
            stroke(&format!("M{left} {y:.1}H{RIGHT}"), GRID, 1.0)
                + &text((left - 8.0, y + 4.5), "end", &(self.axis.label)(tick))
        };
        let name = text(
            (-(self.pixels.0 + self.pixels.1) / 2.0, 18.0),
            "middle",
            self.axis.name,
        );
        format!(
            "{}<g transform=\"rotate(-90)\">{name}</g>\n",
            self.ticks.iter().map(tick).collect::<String>()
        )
    }
}

fn text((x, y): (f64, f64), anchor: &str, words: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n",
        escaped(words)
    )
}

fn stroke(path: &str, colour: &str, width: f64) -> String {
    format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n")
}

fn colour(style: usize) -> &'static str {
    COLOURS[style % COLOURS.len()]
}

/// A line through `points`, with markers on `marked`.
fn line<'a>(
    points: &[(f64, f64)],
    marked: impl Iterator<Item = &'a (f64, f64)>,
    style: usize,
) -> String {
    let colour = colour(style);
    let dashes = DASHES[style / MARKERS.len() % DASHES.len()];
    let through: String = points
        .iter()
        .map(|(x, y)| format!("{x:.1},{y:.1} "))
        .collect();
    let markers: String = marked
        .map(|(x, y)| format!("M{x:.1} {y:.1}{}", MARKERS[style % MARKERS.len()]))
        .collect();
    format!(
        "<polyline points=\"{through}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.8\" stroke-linejoin=\"round\" \
         stroke-dasharray=\"{dashes}\"/>\n<path d=\"{markers}\" fill=\"{colour}\"/>\n"
    )
}

fn picture(height: f64, title: &str, body: &str) -> String {
    let paper = "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>";
    svg(
        WIDTH,
        height,
        title,
        &format!("{paper}\n<g font-size=\"13\" fill=\"{INK}\">\n{body}</g>\n"),
    )
}

fn nothing_to_draw(title: &str, why: &str) -> String {
    picture(80.0, title, &text((WIDTH / 2.0, 44.0), "middle", why))
}

/// Lines with a legend below. `diagonal` adds the line on which y equals x.
pub(super) fn lines(
    title: &str,
    [x, y]: [PlotAxis; 2],
    traces: &[Trace<Vec<(f64, f64)>>],
    diagonal: bool,
) -> String {
    const LEFT: f64 = 76.0;
    const BOTTOM: f64 = 330.0;
    let points = || traces.iter().flat_map(|trace| &trace.data);
    if points().next().is_none() {
        return nothing_to_draw(title, "No board has the figures that this plot needs.");
    }
    let across = Ruler::new(x, points().map(|point| point.0), (LEFT, RIGHT));
    let up = Ruler::new(
        y,
        points().flat_map(|&(x, y)| [y, if diagonal { x } else { y }]),
        (BOTTOM, TOP),
    );
    let mut body = up.draw_up(LEFT) + &across.draw_across(BOTTOM);
    if diagonal {
        let low = across.ends().0.max(up.ends().0);
        let high = across.ends().1.min(up.ends().1);
        let path = format!(
            "M{:.1} {:.1}L{:.1} {:.1}",
            across.place(low),
            up.place(low),
            across.place(high),
            up.place(high)
        );
        body += &format!(
            "<g stroke-dasharray=\"4 4\">{}</g>\n",
            stroke(&path, "#6e7781", 1.0)
        );
    }
    let mut key_x = LEFT;
    let mut key_y = BOTTOM + FOOT + 12.0;
    for trace in traces.iter().filter(|trace| !trace.data.is_empty()) {
        let placed: Vec<_> = trace
            .data
            .iter()
            .map(|&(x, y)| (across.place(x), up.place(y)))
            .collect();
        body += &line(
            &placed,
            placed.iter().step_by(
                placed
                    .len()
                    .div_ceil(32)
                    .pow(2)
                    .min(placed.len().div_ceil(8)),
            ),
            trace.style,
        );
        let name = excerpt(&trace.name, 60);
        let key_width = 52.0 + CHARACTER * name.chars().count() as f64;
        if key_x > LEFT && key_x + key_width > WIDTH {
            (key_x, key_y) = (LEFT, key_y + 22.0);
        }
        body += &line(
            &[(key_x, key_y), (key_x + 26.0, key_y)],
            [(key_x + 13.0, key_y)].iter(),
            trace.style,
        );
        body += &text((key_x + 32.0, key_y + 4.5), "start", &name);
        key_x += key_width;
    }
    picture(key_y + 18.0, title, &body)
}

/// A box for each trace, from its least value, three quartiles and greatest.
pub(super) fn boxes(title: &str, axis: PlotAxis, traces: &[Trace<[f64; 5]>]) -> String {
    const LEFT: f64 = 24.0;
    if traces.is_empty() {
        return nothing_to_draw(title, "No board was solved by every method.");
    }
    let pitch = (314.0 / traces.len() as f64).clamp(48.0, 80.0);
    let bottom = (TOP + pitch * traces.len() as f64).round();
    let ruler = Ruler::new(
        axis,
        traces.iter().flat_map(|trace| trace.data),
        (LEFT, RIGHT),
    );
    let mut body = ruler.draw_across(bottom);
    for (trace, place) in traces.iter().zip(0..) {
        let [least, lower, median, upper, greatest] = trace.data.map(|value| ruler.place(value));
        let y = TOP + pitch * (f64::from(place) + 0.62);
        let colour = colour(trace.style);
        let top = y - 9.0;
        let whisker = y - 5.0;
        body += &text((LEFT + 6.0, y - 16.0), "start", &excerpt(&trace.name, 70));
        body += &stroke(
            &format!(
                "M{least:.1} {whisker:.1}v10m0-5H{lower:.1}M{greatest:.1} {whisker:.1}v10m0-5H{upper:.1}"
            ),
            colour,
            1.5,
        );
        body += &format!(
            "<path d=\"M{lower:.1} {top:.1}H{upper:.1}v18H{lower:.1}z\" fill=\"{colour}\" fill-opacity=\".25\" stroke=\"{colour}\" stroke-width=\"1.5\"/>\n"
        );
        body += &stroke(&format!("M{median:.1} {top:.1}v18"), colour, 3.0);
    }
    picture(bottom + FOOT, title, &body)
}
