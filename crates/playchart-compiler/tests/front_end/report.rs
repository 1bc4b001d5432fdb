//! How a report looks.

use playchart_compiler::Origin;

use crate::support::{assert_matches_file, beside, errors, refuse};

#[test]
fn one_run_shows_every_error_with_its_line() {
    let report = refuse(Origin::File { path: &beside("many-errors.chart"), relative_to: Some(&beside("")) });
    assert_matches_file("many-errors.txt", &format!("{report}\n"));
}

#[test]
fn columns_count_characters() {
    let text = "chart Tür { state 開く; /* é */ initial Zu; }";
    assert_eq!(errors(Origin::text(text)), ["<text>:1:39: no state `Zu`"]);
    assert!(refuse(Origin::text(text)).to_string().contains("<text>:1:39"));
}

#[test]
fn a_long_line_is_shown_in_part() {
    let padding = "/* é */".repeat(10_000);
    let shown = refuse(Origin::text(&format!("chart C {{{padding}initial Z;{padding}}}"))).to_string();
    assert!(shown.contains("<text>:1:70018") && shown.contains("initial Z;") && shown.len() < 1000, "{shown}");
}

#[test]
fn a_long_name_is_quoted_in_part() {
    let name = "é".repeat(100_000);
    let text = format!("chart C {{ event E; on {name}; state {name} {{ var x: int; on E -> pop; }} lock while x; }}");
    let report = refuse(Origin::text(&text));
    assert_eq!(report.diagnostics.len(), 3);
    assert!(report.diagnostics[0].message.ends_with("éé...`"));
    assert!(report.to_string().len() < 3000, "{report}");
}

#[test]
fn a_report_stops_at_a_thousand_errors() {
    for mistake in ["@ ", "; ", "on E; ", "enter { x; } "] {
        let errors = errors(Origin::text(&format!("chart C {{\n{}}}", format!("{mistake}\n").repeat(3000))));
        assert_eq!((errors.len(), &*errors[1000]), (1001, "stopped after 1000 errors"));
    }
}
