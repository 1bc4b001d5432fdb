//! Names, and text that must stay text.

use playchart_generator::Rng;
use serde_json::json;

use crate::support::{Player, cases, chart, has, imported, plays, scxml};

#[test]
fn names_are_kept_as_far_as_a_chart_can_hold_them() {
    let file = r#"{ "id": "my game", "initial": "2nd try", "states": {
        "2nd try": { "entry": "raise", "on": { "key.up": "pop", "key_up": { "guard": "true", "target": "Дверь" } } },
        "pop": { "initial": "idle", "states": { "idle": {} } },
        "Дверь": { "initial": "idle", "states": { "idle": {} } } } }"#;
    let parts =
        ["chart my_game", "state _2nd_try", "raise_();", "on key_up_2 -> pop_;", "on key_up if true_() -> Дверь;"];
    has(&chart(file), &parts);
    has(&chart(file), &["state pop_ { state idle; }", "state Дверь_idle;"]);
}

#[test]
fn a_value_gives_way_to_a_built_in_only_if_the_chart_uses_that() {
    let file = |condition: &str| {
        scxml(&format!(
            r#"<datamodel><data id="active" expr="true"/></datamodel>
            <state id="A"><transition cond="{condition}" target="B"/></state><state id="B"/>"#
        ))
    };
    has(&chart(file("active")), &["when active -> B;"]);
    has(&chart(file("active &amp;&amp; In('A')")), &["when active_ && active(A) -> B;"]);
    plays(&chart(file("active &amp;&amp; In('A')")), "B", &[]);
}

#[test]
fn any_text_is_a_name_or_a_comment_and_never_code() {
    let words: Vec<_> = "on if else when state final parallel initial best random reenter history deep pop push done \
        active max time event action query var after for once force also always lock was use chart true s ms _ 1 a_b"
        .split(' ')
        .chain([
            "",
            " ",
            "a b",
            "a-b",
            "*/ x",
            "\"; }",
            "\n}\nstate X;",
            "\r",
            "\0",
            "\\",
            "\u{2028}",
            "é",
            "e\u{301}",
            "🙂",
        ])
        .collect();
    for seed in 0..cases(300) {
        let rng = &mut Rng(seed);
        let mut word = || rng.pick(&words);
        let (outer, inner, event) = (word(), word(), format!("{}x", word()));
        let action = json!({ "type": word(), "params": { word(): word(), word(): 1 } });
        let to = |target: &str| json!({ "target": target, "guard": word(), "description": word(), "reenter": true });
        let on = ["#inner", "#past", "#inner"].map(to);
        let states = json!({ inner: { "id": "inner", "entry": action, "after": { "wait": "#past" } }, "h": { "id": "past", "type": "history", "target": "#inner" }, "z": {} });
        let state =
            json!({ "initial": inner, "description": word(), "on": { event: on, word(): "#inner" }, "states": states });
        let machine = json!({ "id": word(), "initial": outer, "states": { outer: state } });
        let player = Player::new(&imported(machine.to_string()).chart);
        assert_eq!(player.chart.image().outline.states.len(), 4, "{machine}");
    }
}
