//! Numbers that a chart's 32 bits do not hold.

use crate::support::{chart, has, scxml, warned};

/// A machine in XState and in SCXML, with the number `n`, an update to it and a guard on it.
fn files(first: &str, update: &str, guard: &str) -> [String; 2] {
    let on = format!(
        "{{ guard: ({{ context: {{ n }} }}) => {guard}, actions: assign({{ n: ({{ context: {{ n }} }}) => {update} }}) }}"
    );
    let states = format!("initial: 'a', states: {{ a: {{ on: {{ GO: {on} }} }} }}");
    let transition =
        format!(r#"<transition event="GO" cond="{guard}"><assign location="n" expr="{update}"/></transition>"#);
    [
        format!(
            "import {{ assign, createMachine }} from 'xstate'; createMachine({{ context: {{ n: {first} }}, {states} }});"
        ),
        scxml(&format!(r#"<datamodel><data id="n" expr="{first}"/></datamodel><state id="a">{transition}</state>"#)),
    ]
}

#[test]
fn a_number_that_does_not_fit_is_left_to_the_game() {
    let machines = [
        ("16777217.5", "n + 1", "n > 0"),
        ("0.123456789012", "n + 1", "n > 0"),
        ("1e-60", "n + 1", "n > 0"),
        ("3000000000", "n + 1", "n > 0"),
        ("2000000000", "n * 2", "n > 0"),
        ("-2147483640", "n - 10", "n > 0"),
        ("16777217", "n + 0.5", "n > 0"),
        ("20000001", "Math.trunc(n / 2)", "n > 0"),
        ("100000", "(n * n) % 7", "n > 0"),
        ("100000", "n + 1", "n * n > 5"),
        ("0", "3000000000", "n > 0"),
        ("0", "n + 16777217.5", "n > 0"),
        ("0", "86400000 * 30", "n > 0"),
        ("0", "Math.pow(1000, 4)", "n > 0"),
    ];
    for file in machines.into_iter().flat_map(|(first, update, guard)| files(first, update, guard)) {
        let chart = warned(&file, &[(1, "is left to the game")]);
        assert!(!chart.contains("var n"), "{file}\n{chart}");
    }
}

#[test]
fn a_number_that_may_outgrow_its_type_gets_a_warning() {
    let machines = [("1", "n * 2"), ("-1", "n + n"), ("1", "n * 1.5"), ("0", "n + 86400000")];
    for file in machines.into_iter().flat_map(|(first, update)| files(first, update, "n != 0")) {
        has(&warned(file, &[(1, "arithmetic on `n` may outgrow 32 bits")]), &["var n"]);
    }
}

#[test]
fn ordinary_arithmetic_stays_in_the_chart() {
    let machines = [
        ("3", "n - 1"),
        ("0", "n + 10"),
        ("2000000000", "n - 100"),
        ("0.1", "n + 0.016"),
        ("1", "Math.min(n * 2, 64)"),
        ("1", "(n * 3) % 100"),
        ("8", "n * 0.9"),
        ("0", "n + (500 - n) * 0.1"),
        ("0", "1 / n"),
    ];
    for file in machines.into_iter().flat_map(|(first, update)| files(first, update, "n + 1 > 0")) {
        has(&chart(file), &["var n", "on GO if n + 1 > 0"]);
    }
}

#[test]
fn a_large_parameter_is_not_rounded_to_share_a_float() {
    let pay = |sum| format!(r#"{{ "type": "pay", "params": {{ "sum": {sum} }} }}"#);
    let file =
        format!(r#"{{ "initial": "a", "states": {{ "a": {{ "entry": [{}, {}] }} }} }}"#, pay("0.5"), pay("16777217"));
    has(&chart(file), &[r#"pay("{\"sum\": 16777217}");"#]);
}
