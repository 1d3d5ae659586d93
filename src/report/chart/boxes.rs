//! Box plots, each under its name.

use super::{
    Axis, Chart, FOOT, RIGHT, TOP, Trace,
    axis::Ruler,
    ink::{colour, stroke, text},
};

const LEFT: f64 = 34.0;

/// A trace holds its least value, three quartiles and greatest. `None` if there is none.
pub(in crate::report) fn boxes(axis: Axis, traces: &[Trace<[f64; 5]>]) -> Option<Chart> {
    traces.first()?;
    let pitch = (314.0 / traces.len() as f64).clamp(48.0, 80.0);
    let bottom = (TOP + pitch * traces.len() as f64).round();
    let values = traces.iter().flat_map(|trace| trace.data);
    let ruler = Ruler::new(axis, values, (LEFT, RIGHT));
    let mut body = ruler.draw_across(bottom);
    for (trace, place) in traces.iter().zip(0..) {
        let [least, lower, median, upper, greatest] = trace.data.map(|value| ruler.place(value));
        let y = TOP + pitch * (f64::from(place) + 0.62);
        let colour = &colour(trace.style);
        let top = y - 9.0;
        body += &text((LEFT + 6.0, y - 16.0), "start", &trace.name);
        for (end, side) in [(least, lower), (greatest, upper)] {
            let whisker = format!("M{end:.1} {y:.1}m0-5v10m0-5H{side:.1}");
            body += &stroke(&whisker, colour, 1.5);
        }
        body += &format!(
            "<path d=\"M{lower:.1} {top:.1}H{upper:.1}v18H{lower:.1}z\" fill=\"{colour}\" \
             fill-opacity=\".25\" stroke=\"{colour}\" stroke-width=\"1.5\"/>\n"
        );
        body += &stroke(&format!("M{median:.1} {top:.1}v18"), colour, 3.0);
    }
    Some(Chart::new(body, bottom + FOOT))
}
