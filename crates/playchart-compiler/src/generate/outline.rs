//! The outline, as statics.

use std::fmt::{self, Formatter};

use playchart_core::outline::{Kept, Outline, Signature, StateInfo, TimerInfo, ValueInfo};

use super::{Printer, joined};

fn text(text: &str) -> String {
    format!("Cow::Borrowed(\"{}\")", text.escape_default())
}

/// Ids and types print in `Debug` as the Rust that builds them.
fn list<T: fmt::Debug>(prefix: &str, items: &[T]) -> String {
    format!("Cow::Borrowed(&[{}])", joined(items.iter().map(|item| format!("{prefix}{item:?}")), ", "))
}

fn signature(signature: &Signature) -> String {
    let result = signature.result().map_or("None".into(), |ty| format!("Some(Type::{ty:?})"));
    format!("Signature::new({}, {}, {result})", text(signature.name()), list("Type::", signature.params()))
}

fn value(ValueInfo { name, ty, state, slot }: &ValueInfo) -> String {
    format!("ValueInfo {{ name: {}, ty: Type::{ty:?}, state: {state:?}, slot: {slot:?} }}", text(name))
}

fn timer(TimerInfo { kind, deadline, paused, length }: TimerInfo) -> String {
    let slots = format!("deadline: {deadline:?}, paused: {paused:?}");
    format!("Some(TimerInfo {{ kind: TimerKind::{kind:?}, {slots}, length: Length::{length:?} }})")
}

impl Printer<'_> {
    pub(super) fn outline(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let outline = &self.plan.outline;
        let states = outline.states.iter().map(|state| {
            let StateInfo { is_parallel, is_final, initial, parent, last, cell, kept, .. } = state;
            let (name, was) = (text(&state.name), joined(state.was.iter().map(|name| text(name)), ", "));
            let kept = if *kept == Kept::NOTHING { "Kept::NOTHING".into() } else { format!("{kept:?}") };
            let shape = format!("is_parallel: {is_parallel}, is_final: {is_final}, initial: {initial:?}, parent: {parent:?}, last: {last:?}");
            format!("StateInfo {{ name: {name}, was: Cow::Borrowed(&[{was}]), {shape}, cell: {cell:?}, kept: {kept} }}")
        });
        let rules = outline.rules.iter().map(|rule| {
            let (source, targets, events) = (rule.source, list("", &rule.targets), list("", &rule.events));
            let rest = format!("listens: {}, continues: {}, line: {}", rule.listens, rule.continues, rule.line);
            let slots = format!("timer: {}, spent: {:?}", rule.timer.map_or("None".into(), timer), rule.spent);
            format!("RuleInfo {{ source: {source:?}, targets: {targets}, events: {events}, {rest}, {slots} }}")
        });
        let tables: [(&str, &str, Vec<String>); 6] = [
            ("states", "StateInfo", states.collect()),
            ("events", "Signature", outline.events.iter().map(signature).collect()),
            ("functions", "Signature", outline.functions.iter().map(signature).collect()),
            ("inputs", "ValueInfo", outline.inputs.iter().map(value).collect()),
            ("vars", "ValueInfo", outline.vars.iter().map(value).collect()),
            ("rules", "RuleInfo", rules.collect()),
        ];
        let mut fields = String::new();
        for (field, ty, rows) in &tables {
            let table = format!("{}_TABLE", field.to_uppercase());
            writeln!(out, "static {table}: [{ty}; {}] = [\n{}\n];", rows.len(), joined(rows, ",\n"))?;
            fields += &format!("{field}: Cow::Borrowed(&{table}), ");
        }
        let Outline { generator, frame, revision, .. } = outline;
        fields += &format!("generator: {generator:?}, frame: {frame}, revision: {revision}");
        writeln!(out, "pub(super) static OUTLINE: Outline = Outline {{ {fields} }};")
    }
}
