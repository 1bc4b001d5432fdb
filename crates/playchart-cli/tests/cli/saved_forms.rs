//! Files as editors and operating systems save them.

use crate::sandbox::{LAMP_CHART, LAMP_PLAY, Sandbox, stale_lamp_play};

type Form = fn(&str) -> Vec<u8>;

/// `--update` and `fmt` keep these.
pub const ENCODINGS: [Form; 5] = [
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

const LAYOUTS: [Form; 2] = [|text| text.replace("  ", "\t").into(), |text| text.trim_end().into()];

/// `run` prints these back as they stand.
const SPELLINGS: [Form; 2] = [|text| text.replace('\n', "  \n").into(), |text| text.replace("16ms", "16 ms").into()];

fn lamp_saved_as(form: Form) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("lamp.chart", form(LAMP_CHART)).write("lamp.play", form(LAMP_PLAY));
    sandbox
}

#[test]
fn each_runs_as_the_clean_file_does() {
    for form in ENCODINGS.into_iter().chain(LAYOUTS) {
        let sandbox = lamp_saved_as(form);
        assert_eq!(sandbox.run(&["run", "lamp.chart", "lamp.play"]).succeeds(), LAMP_PLAY);
        assert_eq!(sandbox.run_with_input(&["run", "lamp.chart"], form(LAMP_PLAY)).succeeds(), LAMP_PLAY);
    }
}

#[test]
fn each_passes_and_fails_as_the_clean_file_does() {
    for form in ENCODINGS.into_iter().chain(LAYOUTS).chain(SPELLINGS) {
        let sandbox = lamp_saved_as(form);
        assert!(sandbox.run(&["test"]).succeeds().ends_with("1 passed, 0 failed\n"));
        sandbox
            .write("lamp.play", form(&stale_lamp_play()))
            .run(&["test"])
            .fails(1, &["lamp.play:5:1", "- enter Dim\n"]);
    }
}

#[test]
fn an_update_keeps_the_encoding_and_the_line_ends() {
    for form in ENCODINGS {
        let sandbox = lamp_saved_as(form);
        sandbox.write("lamp.play", form(&stale_lamp_play())).run(&["test", "--update"]).succeeds();
        assert_eq!(std::fs::read(sandbox.path("lamp.play")).unwrap(), form(LAMP_PLAY));
    }
}
