//! Text inside HTML and SVG.

use crate::output::printable;

pub(super) fn escaped(text: &str) -> String {
    let text = printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\'', "&#39;")
}

/// Faces of the same widths, one of which every renderer has.
const FONT: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// A picture that stands alone or inside a page.
pub(super) fn svg(width: f64, height: f64, title: &str, body: &str) -> String {
    svg_start(width, height, title) + body + SVG_END
}

pub(super) const SVG_END: &str = "</svg>\n";

pub(super) fn svg_start(width: f64, height: f64, title: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"{FONT}\">\n<title>{}</title>\n",
        escaped(title)
    )
}
