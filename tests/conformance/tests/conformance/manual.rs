//! Every `chart` block of the manual compiles, and every `play` block is the transcript of the chart above it.

use std::fs;
use std::path::Path;

use playchart::Chart;
use playchart_compiler::source::Source;
use playchart_conformance::assert_same;
use playchart_tools::transcript::{self, Session};

#[test]
fn the_manual_s_charts_and_transcripts_are_right() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let (mut charts, mut transcripts) = (0, 0);
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (text, mut chart) = (fs::read_to_string(&page).unwrap(), None);
        for block in text.split("```").skip(1).step_by(2) {
            match block.split_once('\n') {
                Some(("chart", code)) => {
                    chart = Some(Chart::parse(code).unwrap_or_else(|error| panic!("{}: {error}", page.display())));
                    charts += 1;
                }
                Some(("play", code)) => {
                    let (mut session, mut printed) = (Session::new(chart.as_ref().unwrap()), Vec::new());
                    let ended =
                        transcript::run(&mut session, &Source::new(String::new(), None, code.into()), &mut printed);
                    assert_same(&String::from_utf8(printed).unwrap(), code, &format!("{}: {ended:?}", page.display()));
                    transcripts += 1;
                }
                _ => {}
            }
        }
    }
    assert!(charts > 0 && transcripts > 0);
}
