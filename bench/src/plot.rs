//! Draws the README's bar chart of the sentries.

use std::fmt::Write;

use crate::benchmark::Measurements;

/// Each implementation, with its label.
const BARS: [(&str, &str); 4] = [
    ("match", "hand-written match"),
    ("chart!", "compiled charts"),
    ("chart!, a crowd", "a compiled crowd"),
    ("interpreter", "loaded charts"),
];
const LABEL_WIDTH: f64 = 140.0;
const LONGEST_BAR: f64 = 300.0;
const ROW_HEIGHT: usize = 26;

/// SVG, in colours that can be read on a light page and on a dark one. `None` unless all were measured.
pub fn sentries(measurements: &Measurements) -> Option<String> {
    let times: Vec<_> = BARS.iter().map(|bar| measurements.get("sentries", bar.0)).collect::<Option<_>>()?;
    let (longest, height) = (times.iter().copied().fold(0.0, f64::max), ROW_HEIGHT * (BARS.len() + 1) + 4);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="500" height="{height}" font-family="sans-serif" font-size="13" fill="#768390">
<text x="4" y="16" font-weight="bold">Nanoseconds for each of 10,000 sentries in one frame</text>
"##
    );
    for (row, ((_, label), time)) in (1..).zip(BARS.iter().zip(times)) {
        let (top, width) = (row * ROW_HEIGHT, LONGEST_BAR * time / longest);
        let (baseline, colour) = (top + 15, if row == 1 { "#768390" } else { "#2f81f7" });
        writeln!(
            svg,
            r#"<text x="4" y="{baseline}">{label}</text><rect x="{LABEL_WIDTH}" y="{top}" width="{width:.0}" height="20" fill="{colour}"/><text x="{:.0}" y="{baseline}">{time:.1}</text>"#,
            LABEL_WIDTH + width + 6.0
        )
        .ok()?;
    }
    Some(svg + "</svg>\n")
}
