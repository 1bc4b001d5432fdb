//! A bad save gets an error that names the cause, and changes nothing.

use playchart::{Chart, Crowd, Machine, Save};
use playchart_generator::Rng;

use crate::{Ears, KEEPER, busy_crowd, busy_keeper, keeper, ms};

/// Why a busy machine refuses these bytes.
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let (mut machine, ears) = (busy_keeper(), &mut Ears::default());
    let error = Save::from_bytes(bytes).and_then(|save| machine.load(&save, ears)).unwrap_err();
    assert_eq!((machine.checksum(), ears.0.len()), (busy_keeper().checksum(), 0));
    error.to_string()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let message = refusal(bytes);
    assert!(message.contains(cause), "{message}");
}

fn on_one_line(machine: &keeper::Machine) -> String {
    machine.save().unwrap().to_json().lines().map(|line| line.trim().replacen(": ", ":", 1)).collect()
}

/// The JSON of a busy machine on one line, with one thing replaced.
#[track_caller]
fn json_with(old: &str, new: &str) -> String {
    let json = on_one_line(&busy_keeper());
    assert!(json.contains(old), "{json}");
    json.replacen(old, new, 1)
}

#[test]
fn one_that_is_cut_short_anywhere() {
    let save = busy_keeper().save().unwrap();
    for bytes in [save.to_bytes(), save.to_json().trim_end().into()] {
        (1..bytes.len()).for_each(|length| assert_refused(&bytes[..length], "cut short"));
    }
    assert_refused([], "it is empty");
    assert_refused(KEEPER, "not a playchart save");
}

#[test]
fn one_with_any_bit_flipped() {
    let bytes = busy_keeper().save().unwrap().to_bytes();
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Save::from_bytes(damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn one_of_a_newer_format() {
    let mut bytes = busy_keeper().save().unwrap().to_bytes();
    bytes[4] = 3;
    assert_refused(bytes, "newer format 3");
    assert_refused(r#"{"whatever": [1], "format": 7}"#, "newer format 7");
}

#[test]
fn one_that_is_too_large() {
    let (machine, crowd) = (busy_keeper().save().unwrap(), busy_crowd().0.save().unwrap());
    let padding = " ".repeat(16 << 20);
    assert_refused(machine.to_json() + &padding, "the limit of 16777216");
    assert_refused([machine.to_bytes(), padding.clone().into()].concat(), "the limit of 16777216");
    assert_eq!(Save::from_bytes_within(machine.to_json() + &padding, 17 << 20), Ok(machine));
    assert_eq!(Save::from_bytes(crowd.to_json() + &padding).as_ref(), Ok(&crowd));
    assert!(Save::from_bytes_within(crowd.to_bytes(), 100).unwrap_err().to_string().contains("the limit of 100"));
}

#[test]
fn one_of_another_chart_or_kind() {
    let other = Machine::new(&Chart::parse("chart Door { state Play; }").unwrap()).save().unwrap();
    assert_refused(other.to_bytes(), "a save of `Door` cannot be loaded into another chart, `Keeper`");
    assert_refused(busy_crowd().0.save().unwrap().to_bytes(), "the save is of a crowd");
    let (mut crowd, _) = busy_crowd();
    let error = crowd.load(&busy_keeper().save().unwrap(), &mut Ears::default()).unwrap_err();
    assert!(error.to_string().contains("is of one machine") && crowd.checksum() == busy_crowd().0.checksum());
}

#[test]
fn one_with_illegal_states() {
    let paused = r#"{"name":"Paused"}"#;
    for (new, cause) in [
        (r#"{"name":"Paused"},{"name":"Paused"}"#, "`Paused` is there twice"),
        (r#"{"name":"Paused"},{"name":"Rest"}"#, "has the same place in `Keeper` as another state"),
        (r#"{"name":"Paused"},{"name":"Sit","parent":"Rest"}"#, "`Sit` is there without its parent `Rest`"),
        (r#"{"name":"Paused"},{"name":"Sit","parent":"Paused"}"#, "`Sit` cannot be where it is"),
        (r#"{"name":"Paused","suspended":2}"#, "the stack in `Keeper` has a gap"),
        (r#"{"name":"Sit"}"#, "cannot be where it is"),
    ] {
        assert_refused(json_with(paused, new), cause);
        assert_refused(json_with(paused, new), "illegal");
    }
    let mut running = keeper::Machine::new();
    running.start(&mut Ears::default()).unwrap();
    let json = on_one_line(&running);
    assert_refused(json.replace(r#",{"name":"Sit","parent":"Rest"}"#, ""), "`Rest` has no active child");
}

#[test]
fn one_with_wrong_contents() {
    assert_refused(json_with(r#""Paused""#, r#""Pased""#), "the chart has no state `Pased`");
    assert_refused(json_with(r#""hp":{"int":101}"#, r#""hp":{"bool":true}"#), "no variable `hp: bool`");
    assert_refused(json_with(r#""int":101"#, r#""int":1e20"#), "line 1");
    assert_refused(json_with(r#""clock":"410ms""#, r#""clock":"1ms""#), "longer than its clock has run");
    assert_refused(json_with(r#""clock":"410ms""#, r#""clock":"soon""#), "expected a time such as");
    assert_refused(json_with(r#""held":["#, &format!(r#""held":[{}"#, r#"{"event":"Jump"},"#.repeat(255))), "256");
    assert_refused(json_with(r#""since""#, r#""sinse""#), "unknown field `sinse`");
    assert_refused(json_with(r#""unsettled""#, r#""stopped""#), "not running");
}

#[test]
fn json_as_an_editor_saves_it_is_no_mistake() {
    let save = busy_keeper().save().unwrap();
    let text = format!("\u{feff}{}", save.to_json().replace('\n', "\r\n").replace("  ", "\t"));
    let sorted = serde_json::to_value(&save).unwrap().to_string();
    let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), sorted.into_bytes()] {
        let mut machine = keeper::Machine::new();
        assert!(machine.load(&Save::from_bytes(bytes).unwrap(), &mut Ears::default()).unwrap().is_empty());
        assert_eq!(machine.checksum(), busy_keeper().checksum());
    }
}

fn mutate(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..1 + rng.below(3) {
        let (at, from) = (rng.below(bytes.len()), rng.below(bytes.len()));
        match rng.below(6) {
            0 => bytes[at] = rng.below(256) as u8,
            1 => bytes[at] = rng.below(16) as u8,
            2 => bytes[at] ^= 1,
            3 => _ = bytes.remove(at),
            4 => _ = bytes.splice(at..at, [0xff; 9].into_iter().take(1 + rng.below(9))),
            _ => _ = bytes.splice(at..at, bytes[from..].iter().copied().take(rng.below(12)).collect::<Vec<_>>()),
        }
    }
    bytes
}

fn mutate_lines(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    let (at, from) = (rng.below(lines.len()), rng.below(lines.len()));
    if rng.percent(50) {
        _ = lines.remove(at)
    } else {
        lines[at] = lines[from]
    }
    lines.concat()
}

/// With no hash in the way, as through a game's own serde format, some mutants are saves. Those must run.
#[test]
fn seeded_mutations_cause_no_panic_and_no_large_allocation() {
    let patched = Chart::parse(&KEEPER.replace("state Rest", "parallel Rest").replace("250ms", "1s")).unwrap();
    let (rng, ears, mut accepted) = (&mut Rng(1), &mut Ears::default(), 0);
    for save in [busy_keeper().save().unwrap(), busy_crowd().0.save().unwrap()] {
        let (bytes, json) = (postcard::to_allocvec(&save).unwrap(), save.to_json());
        for round in 0..6000 {
            let (binary, text) = (mutate(&bytes, rng), mutate_lines(&json, rng));
            let mut try_it = || {
                let read =
                    if round % 4 == 0 { Save::from_bytes(&text).ok() } else { postcard::from_bytes(&binary).ok() };
                let Some(save) = read else { return };
                _ = Save::from_bytes(save.to_json());
                macro_rules! run {
                    ($($target:expr),*) => {$(
                        let mut target = $target;
                        if target.load(&save, ears).is_ok() {
                            _ = target.tick(ms(300), ears);
                            assert!(Save::from_bytes(target.save().unwrap().to_bytes()).is_ok(), "{}", save.to_json());
                            accepted += 1;
                        }
                    )*};
                }
                run!(keeper::Machine::new(), Machine::new(&patched), Crowd::<keeper::Machine>::new());
                ears.0.clear();
            };
            // Serde reserves up to a megabyte for a list before it has read it.
            assert!(allocation_counter::measure(&mut try_it).bytes_max < 4 << 20);
        }
    }
    assert!(accepted > 500, "{accepted}");
}
