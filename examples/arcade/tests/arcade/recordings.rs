use glam::vec2;
use playchart_arcade::{Button, Recording};

use crate::inputs;

#[test]
fn a_line_holds_buttons_and_glides_the_pointer() {
    let steps = inputs("\u{feff}# A comment.\r\n1 @10,20\r\n\r\n2 left jump @30,20 # Another.\r\n1\r\n");
    let pointers: Vec<_> = steps.iter().map(|step| step.pointer).collect();
    assert_eq!(pointers, [vec2(10.0, 20.0), vec2(20.0, 20.0), vec2(30.0, 20.0), vec2(30.0, 20.0)]);
    let jumps: Vec<_> = steps.iter().map(|step| step.holds(Button::Jump)).collect();
    assert_eq!(jumps, [false, true, true, false]);
}

#[test]
fn what_is_written_reads_back_the_same() {
    let recording: Recording = "3 right\n7 right dash @100,33.3\n5".parse().unwrap();
    assert!(recording.to_string().starts_with("3 right\n1 right dash @"));
    assert_eq!(recording.to_string().parse(), Ok(recording));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, cause) in [
        ("1\nright", "line 2: `right` is not a number of steps"),
        ("99999999999", "line 1: `99999999999` is not a number of steps"),
        ("1 rigth", "line 1: there is no button `rigth`; there are left, right,"),
        ("1 @4,NaN", "line 1: `@4,NaN` is not a place"),
    ] {
        let error = text.parse::<Recording>().unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
}
