//! A compiled machine's memory, and how the run time reaches it.

use std::fmt::{self, Formatter};

use playchart_core::outline::{SlotId, StateId};
use playchart_core::plan::{Kind, Life, Slot};

use super::procs::{kind_type, literal};
use super::{Printer, joined};

/// A field of `Data` or `Work`: its name, its type and its first value.
type Field = (String, String, String);

fn part(used: bool, name: &str, ty: &str, first: &str) -> Option<Field> {
    used.then(|| (name.into(), ty.into(), first.into()))
}

/// Inputs and the generator are borrowed, which a packed field cannot be.
fn is_packed(slot: &Slot) -> bool {
    slot.kind == Kind::Word && !slot.holds_state && slot.life == Life::Run
}

impl Printer<'_> {
    /// The Rust type of a slot.
    pub(super) fn storage(&self, slot: &Slot) -> &'static str {
        match slot.kind {
            _ if slot.holds_state => ["u8", "u16"][usize::from(slot.bytes(self.model.states.len())) - 1],
            kind => kind_type(kind),
        }
    }

    pub(super) fn is_active(&self, data: &str, state: StateId) -> String {
        let info = self.plan.outline.state(state);
        format!("matches!({data}.s{}, {}..={})", info.cell.0, state.0, info.last.0)
    }

    pub(super) fn is_alive(&self, data: &str, state: StateId) -> String {
        let suspended = self.plan.outline.state(state).kept.suspended.map(|flag| format!(" || {data}.s{}", flag.0));
        self.is_active(data, state) + &suspended.unwrap_or_default()
    }

    fn slots(&self, wanted: impl Fn(Life) -> bool) -> impl Iterator<Item = (u32, &Slot)> {
        (0..).zip(&self.plan.slots).filter(move |(_, slot)| wanted(slot.life))
    }

    fn slot_fields(&self, wanted: impl Fn(Life) -> bool) -> impl Iterator<Item = Field> {
        self.slots(wanted).map(|(id, slot)| match (format!("s{id}"), literal(slot.kind, slot.initial)) {
            (name, first) if is_packed(slot) => (name, "Packed".into(), format!("Packed({first})")),
            (name, first) => (name, self.storage(slot).into(), first),
        })
    }

    /// The place of a slot inside `Data` or `Work`.
    pub(super) fn field(&self, slot: SlotId) -> String {
        format!("s{}{}", slot.0, if is_packed(&self.plan.slots[slot.index()]) { ".0" } else { "" })
    }

    pub(super) fn backend(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let needs = &self.plan.needs;
        let data = [part(true, "phase", "Phase", "Phase::Unstarted"), part(needs.held, "held", "Held", "Held::new()")];
        let work = [
            part(needs.clock, "clock", "Clock", "Clock::new()"),
            part(needs.event_values > 0, "values", &format!("[u64; {}]", needs.event_values), "[0; _]"),
            part(true, "backlog", "Backlog", "Backlog::new()"),
            part(needs.queue, "queue", "Queue", "Queue::new()"),
            part(needs.choice, "choice", "Choice", "Choice::new()"),
            part(needs.settles(), "cycle", "Cycle", "Cycle::new()"),
        ];
        let data: Vec<_> = data.into_iter().flatten().chain(self.slot_fields(|life| life != Life::Step)).collect();
        let work: Vec<_> = work.into_iter().flatten().chain(self.slot_fields(|life| life == Life::Step)).collect();
        for (name, fields) in [("Data", &data), ("Work", &work)] {
            let declared = joined(fields.iter().map(|(name, ty, _)| format!("pub(super) {name}: {ty},")), "\n");
            let first = joined(fields.iter().map(|(name, _, first)| format!("{name}: {first}")), ", ");
            writeln!(out, "#[derive(Debug)]\npub struct {name} {{\n{declared}\n}}")?;
            writeln!(out, "impl {name} {{ pub(super) const fn new() -> Self {{ Self {{ {first} }} }} }}")?;
            writeln!(out, "impl Default for {name} {{ fn default() -> Self {{ Self::new() }} }}")?;
        }
        // The derived `clone_from` would not reuse the memory of the held events.
        let held = if needs.held { "held: self.held.clone(), " } else { "" };
        let copies = joined(data.iter().map(|(name, ..)| format!("self.{name}.clone_from(&source.{name});")), " ");
        writeln!(out, "impl Clone for Data {{\nfn clone(&self) -> Self {{ Self {{ {held}..*self }} }}")?;
        writeln!(out, "fn clone_from(&mut self, source: &Self) {{ {copies} }}\n}}")?;
        let clock = if needs.clock { "to.clock = from.clock;" } else { "" };
        writeln!(
            out,
            "pub(super) fn copy_work(to: &mut Work, from: &Work) {{ {clock} to.backlog.clone_from(&from.backlog); }}"
        )?;
        let held = if needs.held { "Some(&data.held)" } else { "None" };
        writeln!(out, "fn held(data: &Data) -> Option<&Held> {{ {held} }}")?;
        self.backend_impl(out)?;
        self.execute_impl(out)?;
        self.conversions(out)?;
        self.live(out)
    }

    fn backend_impl(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let needs = &self.plan.needs;
        let values = if needs.event_values > 0 { "&mut work.values" } else { "&mut []" };
        let reads = joined(
            self.slots(|life| life != Life::Step)
                .map(|(id, _)| format!("{id} => Word::to_word(data.{}),", self.field(SlotId(id)))),
            " ",
        );
        let writes = joined(
            self.slots(|life| life != Life::Step)
                .map(|(id, _)| format!("{id} => data.{} = Word::from_word(word),", self.field(SlotId(id)))),
            " ",
        );
        let resets = joined(
            self.slots(|life| life == Life::Run)
                .map(|(id, slot)| format!("data.{} = {};", self.field(SlotId(id)), literal(slot.kind, 0))),
            " ",
        );
        let both = "<'a>(&self, data: &'a mut Data, work: &'a mut Work)";
        let methods = [
            (true, "outline(&self) -> &Outline { &OUTLINE }".into()),
            (true, format!("needs(&self) -> &Needs {{ &{needs:?} }}")),
            (true, "phase(data: &Data) -> Phase { data.phase }".into()),
            (true, "set_phase(data: &mut Data, phase: Phase) { data.phase = phase; }".into()),
            (true, format!("event_values{both} -> &'a mut [u64] {{ {values} }}")),
            (true, "backlog(work: &mut Work) -> &mut Backlog { &mut work.backlog }".into()),
            (needs.clock, "clock(work: &mut Work) -> Option<&mut Clock> { Some(&mut work.clock) }".into()),
            (
                needs.queue,
                format!(
                    "queue{both} -> Option<(&'a mut Queue, &'a mut [u64])> {{ Some((&mut work.queue, {values})) }}"
                ),
            ),
            (
                needs.held,
                format!("held{both} -> Option<(&'a mut Held, &'a mut [u64])> {{ Some((&mut data.held, {values})) }}"),
            ),
            (needs.choice, "choice(work: &mut Work) -> Option<&mut Choice> { Some(&mut work.choice) }".into()),
            (needs.settles(), "cycle(work: &mut Work) -> Option<&mut Cycle> { Some(&mut work.cycle) }".into()),
        ];
        writeln!(
            out,
            "#[derive(Clone, Copy, Default)]\npub struct Chart;\nimpl Backend for Chart {{\ntype Data = Data;\ntype Work = Work;"
        )?;
        writeln!(out, "const IS_SMALL: bool = {};", self.has_small_poll)?;
        methods
            .iter()
            .filter(|method| method.0)
            .try_for_each(|(_, method): &(_, String)| writeln!(out, "#[inline(always)]\nfn {method}"))?;
        writeln!(
            out,
            "#[inline]\nfn read(&self, data: &Data, slot: SlotId) -> u64 {{ match slot.0 {{ {reads} _ => 0 }} }}"
        )?;
        writeln!(
            out,
            "#[inline]\nfn write(&self, data: &mut Data, slot: SlotId, word: u64) {{ match slot.0 {{ {writes} _ => {{}} }} }}"
        )?;
        writeln!(
            out,
            "fn view<'a>(&self, data: &'a Data, work: &'a Work) -> View<'a> {{ View {{ now: {}, held: held(data), backlog: Some(&work.backlog) }} }}",
            if needs.clock { "work.clock.now" } else { "0" },
        )?;
        writeln!(out, "fn reset(&self, data: &mut Data) {{ {resets} }}")?;
        let cycle = if needs.settles() { "Some(&work.cycle)" } else { "None" };
        writeln!(
            out,
            "fn explain(&self, work: &Work, fault: Fault) -> Error {{ explain(&OUTLINE, {cycle}, fault) }}\n}}"
        )?;
        out.write_str(include_str!("columns.rs.in"))
    }

    fn execute_impl(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let arms = joined(
            self.plan
                .program
                .entries
                .iter()
                .map(|(entry, id)| format!("Entry::{entry:?} => p{id}(argument, data, work, game),")),
            "\n",
        );
        writeln!(out, "impl<G: Game + ?Sized> Execute<G> for Chart {{\n#[inline(always)]")?;
        writeln!(
            out,
            "fn run(&self, entry: Entry, argument: u64, data: &mut Data, work: &mut Work, game: &mut G) -> u64 {{"
        )?;
        writeln!(out, "match entry {{\n{arms}\n_ => 0,\n}}\n}}")?;
        writeln!(out, "#[inline(always)]\nfn signal(&self, game: &mut G, signal: Signal) {{ tell(game, signal) }}")?;
        writeln!(out, "#[inline(always)]\nfn is_observed(game: &G) -> bool {{ G::__is_observed(game) }}")?;
        writeln!(out, "#[inline(always)]\nfn wants_reasons(game: &G) -> bool {{ G::__wants_reasons(game) }}\n}}")
    }
}
