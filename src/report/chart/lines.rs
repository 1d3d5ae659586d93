//! Lines through points, with their spread, and a legend below that covers nothing.

use super::{
    Axis, Chart, FOOT, RIGHT, TOP, Trace, WIDTH,
    axis::Ruler,
    ink::{INK, Place, band, colour, line, markers, stroke, text},
    width_of,
};

const BOTTOM: f64 = 330.0;
const LINE_HEIGHT: f64 = 20.0;

#[derive(Default)]
pub(in crate::report) struct Point {
    pub x: f64,
    pub y: f64,
    /// Points with this spread get bars. A line with only the other gets a band.
    pub x_spread: Option<[f64; 2]>,
    pub y_spread: Option<[f64; 2]>,
    /// Words to put beside it.
    pub tag: Option<String>,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }
}

struct Plane {
    across: Ruler,
    up: Ruler,
}

/// What a marker, a tag or a piece of a line covers.
#[derive(Clone, Copy)]
struct Patch {
    centre: Place,
    half_width: f64,
    half_height: f64,
}

/// With `has_diagonal`, the line on which y equals x is drawn too. `None` if there is no point.
pub(in crate::report) fn lines(
    x: Axis,
    y: Axis,
    mut traces: Vec<Trace<Vec<Point>>>,
    has_diagonal: bool,
) -> Option<Chart> {
    traces.retain(|trace| !trace.data.is_empty());
    traces.first()?;
    let points = || traces.iter().flat_map(|trace| &trace.data);
    let xs = points().flat_map(|it| it.x_spread.into_iter().flatten().chain([it.x]));
    let ys = points().flat_map(|it| it.y_spread.into_iter().flatten().chain([it.y]));
    let diagonal = points().filter(|_| has_diagonal).map(|it| it.x);
    let up = Ruler::new(y, ys.chain(diagonal), (BOTTOM, TOP));
    let left = up.margin();
    let across = Ruler::new(x, xs, (left, RIGHT));
    let plane = Plane { across, up };

    let mut body = plane.up.draw_up(left) + &plane.across.draw_across(BOTTOM);
    body += &stroke(&format!("M{left} {TOP}V{BOTTOM}"), INK, 1.0);
    body.extend(has_diagonal.then(|| plane.diagonal()));
    body.extend(traces.iter().map(|trace| match &trace.data[..] {
        [first, _, ..] if first.x_spread.is_none() => plane.band(trace),
        _ => plane.bars(trace),
    }));
    body.extend(traces.iter().map(|trace| plane.line(trace)));
    body += &plane.tags(&traces);
    let (legend, height) = legend(&traces, left);
    Some(Chart::new(body + &legend, height))
}

/// In as many even columns as fit. Returns where it ends too.
fn legend(traces: &[Trace<Vec<Point>>], left: f64) -> (String, f64) {
    const KEY: f64 = 34.0;
    let names = traces.iter().map(|trace| width_of(&trace.name));
    let pitch = KEY + 16.0 + names.fold(0.0, f64::max);
    let left = left.min(WIDTH - pitch).max(4.0);
    let columns = (((WIDTH - left) / pitch) as usize).max(1);
    let rows = traces.len().div_ceil(columns);
    let top = BOTTOM + FOOT + 10.0;
    let mut legend = String::new();
    for (place, trace) in traces.iter().enumerate() {
        let x = left + pitch * (place / rows) as f64;
        let y = top + LINE_HEIGHT * (place % rows) as f64;
        if trace.data.len() > 1 {
            legend += &line(&[(x, y), (x + KEY, y)], trace.style);
        }
        legend += &markers([(x + KEY / 2.0, y)].into_iter(), trace.style);
        legend += &text((x + KEY + 6.0, y + 4.5), "start", &trace.name);
    }
    (legend, top + LINE_HEIGHT * rows as f64 - 4.0)
}

impl Plane {
    fn place(&self, x: f64, y: f64) -> Place {
        (self.across.place(x), self.up.place(y))
    }

    fn diagonal(&self) -> String {
        let low = self.across.ends().0.max(self.up.ends().0);
        let high = self.across.ends().1.min(self.up.ends().1);
        let [(x1, y1), (x2, y2)] = [low, high].map(|end| self.place(end, end));
        stroke(&format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"), "#8c959f", 1.0)
    }

    fn line(&self, trace: &Trace<Vec<Point>>) -> String {
        /// Markers any closer would hide the line.
        const LEAST_APART: f64 = 13.0;
        const DENSE: usize = 60;
        let places: Vec<Place> = trace.data.iter().map(|it| self.place(it.x, it.y)).collect();
        let apart = match places.len() {
            _ if trace.data[0].tag.is_some() => 0.0,
            ..DENSE => LEAST_APART,
            _ => 4.0 * LEAST_APART,
        };
        let mut marked = places.clone();
        marked.dedup_by(|next, last| (next.0 - last.0).hypot(next.1 - last.1) < apart);
        line(&places, trace.style) + &markers(marked.into_iter(), trace.style)
    }

    fn band(&self, trace: &Trace<Vec<Point>>) -> String {
        let edge = |side: usize| {
            let place = move |point: &Point| Some(self.place(point.x, point.y_spread?[side]));
            trace.data.iter().filter_map(place)
        };
        let outline: Vec<Place> = edge(0).chain(edge(1).rev()).collect();
        match &outline[..] {
            [] => String::new(),
            _ => band(&outline, trace.style),
        }
    }

    /// A mean may lie outside its spread. The bar then goes on to it, past the cap.
    fn bars(&self, trace: &Trace<Vec<Point>>) -> String {
        let mut path = String::new();
        for point in &trace.data {
            let (x, y) = self.place(point.x, point.y);
            if let Some([low, high]) = point.x_spread.map(|it| it.map(|x| self.across.place(x))) {
                path += &format!("M{low:.1} {y:.1}m0-3v6M{high:.1} {y:.1}m0-3v6");
                path += &format!("M{:.1} {y:.1}H{:.1}", low.min(x), high.max(x));
            }
            if let Some([low, high]) = point.y_spread.map(|it| it.map(|y| self.up.place(y))) {
                path += &format!("M{x:.1} {low:.1}m-3 0h6M{x:.1} {high:.1}m-3 0h6");
                path += &format!("M{x:.1} {:.1}V{:.1}", low.max(y), high.min(y));
            }
        }
        let bars = stroke(&path, &colour(trace.style), 1.0);
        format!("<g stroke-opacity=\".45\">{bars}</g>\n")
    }

    /// Dots along a trace's bars and its line.
    fn strokes(&self, trace: &Trace<Vec<Point>>) -> Vec<Patch> {
        let places = Vec::from_iter(trace.data.iter().map(|it| self.place(it.x, it.y)));
        let mut segments = Vec::from_iter(places.windows(2).map(|pair| (pair[0], pair[1])));
        for (point, &place) in trace.data.iter().zip(&places) {
            let across = point.x_spread.into_iter().flatten().map(|x| (x, point.y));
            let up = point.y_spread.into_iter().flatten().map(|y| (point.x, y));
            segments.extend(across.chain(up).map(|(x, y)| (place, self.place(x, y))));
        }
        let dots = |((x, y), (far_x, far_y)): (Place, Place)| {
            let steps = ((far_x - x).hypot(far_y - y) / 3.0).ceil().max(1.0);
            let shares = (0..=steps as u32).map(move |step| f64::from(step) / steps);
            shares.map(move |it| Patch::square((x + it * (far_x - x), y + it * (far_y - y)), 1.0))
        };
        segments.into_iter().flat_map(dots).collect()
    }

    /// Each tag goes to the nearest place where it covers no other tag or marker, and then least of
    /// the bars and lines. One that stands far off gets a line to its point.
    fn tags(&self, traces: &[Trace<Vec<Point>>]) -> String {
        const NEAR: Place = (4.0, 9.0);
        let mut gaps = Vec::new();
        for across in [NEAR.0, 16.0, 32.0, 52.0] {
            for down in [NEAR.1, 20.0, 31.0, 42.0, 53.0] {
                let sides = [(1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0)];
                gaps.extend(sides.map(|(x, y)| (x * across, y * down)));
            }
        }
        gaps.sort_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1)));
        let points = || traces.iter().flat_map(|trace| &trace.data);
        let marker = |point: &Point| Patch::square(self.place(point.x, point.y), 4.0);
        let strokes = Vec::from_iter(traces.iter().flat_map(|trace| self.strokes(trace)));
        let mut taken: Vec<Patch> = points().map(marker).collect();
        let left = self.across.place(self.across.ends().0);
        let (mut drawn, mut leaders) = (String::new(), String::new());
        for (point, tag) in points().filter_map(|point| Some((point, point.tag.as_ref()?))) {
            let (x, y) = self.place(point.x, point.y);
            let half_width = 0.42 * width_of(tag);
            let beside = |(across, down): Place| Patch {
                centre: (x + across + half_width.copysign(across), y + down),
                half_width,
                half_height: 5.5,
            };
            let cost = |&gap: &Place| {
                let patch = &beside(gap);
                let (x, y) = patch.centre;
                let is_inside = x - half_width > left && x + half_width < WIDTH && y < BOTTOM - 6.0;
                let covered = |all: &[Patch]| all.iter().filter(|it| it.overlaps(patch)).count();
                (!is_inside || y < 8.0, covered(&taken), covered(&strokes))
            };
            let (across, down) = gaps.iter().copied().min_by_key(cost).unwrap_or(NEAR);
            let patch = beside((across, down));
            if (across.abs(), down.abs()) != NEAR {
                leaders += &stroke(&format!("M{x:.1} {y:.1}l{across} {down}"), INK, 0.5);
            }
            drawn += &text((patch.centre.0, patch.centre.1 + 4.0), "middle", tag);
            taken.push(patch);
        }
        format!(
            "{leaders}<g font-size=\"11\" stroke=\"#fff\" stroke-width=\"3\" stroke-linejoin=\"round\" paint-order=\"stroke\">{drawn}</g>\n"
        )
    }
}

impl Patch {
    fn square(centre: Place, half_side: f64) -> Self {
        Self {
            centre,
            half_width: half_side,
            half_height: half_side,
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.centre.0 - other.centre.0).abs() < self.half_width + other.half_width
            && (self.centre.1 - other.centre.1).abs() < self.half_height + other.half_height
    }
}
