//! Every agent of a crowd behaves as a single machine does under the same calls.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use playchart::{
    Agent, Chart, Crowd, EventId, Fault, InputId, Machine, Note, Observed, Observer, StateId, Status, TagId, Ticket,
    Type, Value,
};
use playchart_conformance::{AnyResult, Compiled, Drivable, Group, Visitor, each_compiled};
use playchart_core::outline::FunctionId;
use playchart_core::runtime::Backend;
use playchart_generator::{Rng, chart};
use playchart_script::transcript::{Answers, ScriptHost, Subject};
use proptest::prelude::*;

/// What happened in a call, in order, each with the index of its agent.
#[derive(Default, Debug, PartialEq)]
struct Log {
    current: usize,
    lines: Vec<(usize, String)>,
    /// Each task that was started.
    runs: Vec<(usize, String, Ticket)>,
}

const MOST_AGENTS: usize = 5;

impl Observer for Log {
    fn observe(&mut self, note: Note<'_>) {
        if let Note::Run(task, _, ticket) = note {
            self.runs.push((self.current, task.into(), ticket));
        }
        match note {
            Note::Agent(agent) => self.current = agent.index(),
            // A back end may skip a query whose answer it does not need.
            Note::Query(..) => {}
            _ => self.lines.push((self.current, note.to_string())),
        }
    }
}

#[derive(Clone, Debug)]
enum Call {
    Send(EventId, Vec<Value<'static>>),
    Set(InputId, Value<'static>),
    Goto(StateId),
    /// The ticket of the same run in the crowd and in the single machine, and its result.
    Finish([Ticket; 2], Option<Value<'static>>),
    Start,
    Stop,
    Despawn,
    Broadcast(EventId, Vec<Value<'static>>),
    Tick(Duration),
}

/// `runs` are the tasks that the agent has started, each with both tickets.
fn random_call(chart: &Chart, runs: &[(String, [Ticket; 2])], rng: &mut Rng) -> Call {
    if let Some((name, tickets)) = rng.pick_any(runs.iter().rev().take(3)).filter(|_| rng.percent(15)) {
        let task = chart.image().outline.tasks.iter().find(|task| task.signature.name() == name).unwrap();
        return Call::Finish(*tickets, task.signature.result().map(Value::zero));
    }
    let (event, values) = match rng.pick(&["A", "B", "C", "Early", "Hit"]) {
        "Hit" => ("Hit", vec![Value::Int(rng.below(3) as i32), Duration::ZERO.into()]),
        other => (other, Vec::new()),
    };
    let event = chart.event(event).unwrap();
    match rng.below(100) {
        0..25 => Call::Send(event, values),
        25..45 => Call::Set(chart.input(rng.pick(&["p", "q"])).unwrap(), rng.percent(50).into()),
        45..49 => Call::Goto(StateId(1 + rng.below(chart.image().outline.states.len() - 1) as u32)),
        49..53 => Call::Start,
        53 => Call::Stop,
        54..57 => Call::Despawn,
        57..62 => Call::Broadcast(event, values),
        _ => Call::Tick(Duration::from_micros(rng.pick(&[0, 300, 16_667, 50_000, 50_000, 100_000, 150_000, 450_000]))),
    }
}

/// The calls that differ between a compiled crowd and a loaded one.
trait Subjects<BackEnd> {
    fn spawn_seeded(&mut self, seed: u64) -> Agent;
    fn apply(&mut self, agent: Agent, call: &Call, host: &mut ScriptHost<'_>) -> Result<(), Fault>;
    fn look(&self, agent: Agent) -> (Option<Status>, Vec<StateId>);
    fn read_tag(&self, agent: Agent, tag: TagId) -> Option<Value<'_>>;
    fn faulted(&self) -> Vec<(Agent, String)>;
}

macro_rules! same_for_both {
    () => {
        fn spawn_seeded(&mut self, seed: u64) -> Agent {
            let agent = self.spawn();
            self.seed(agent, seed).unwrap();
            agent
        }

        fn faulted(&self) -> Vec<(Agent, String)> {
            self.faults().iter().map(|(agent, error)| (*agent, error.to_string())).collect()
        }
    };
}

impl Subjects<Machine> for Crowd<Machine> {
    same_for_both!();

    fn apply(&mut self, agent: Agent, call: &Call, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        match call {
            Call::Send(event, values) => self.send(agent, *event, values, host).map(drop),
            Call::Set(input, value) => self.set(agent, *input, *value),
            Call::Goto(state) => self.goto(agent, *state, host),
            Call::Finish([ticket, _], result) => self.finish(agent, *ticket, *result, host).map(drop),
            Call::Start => self.start(agent, host),
            Call::Stop => self.stop(agent, host),
            Call::Despawn => self.despawn(agent, host),
            Call::Broadcast(event, values) => self.broadcast(*event, values, host),
            Call::Tick(dt) => self.tick(*dt, host),
        }
    }

    fn look(&self, agent: Agent) -> (Option<Status>, Vec<StateId>) {
        (self.status(agent), self.active(agent).collect())
    }

    fn read_tag(&self, agent: Agent, tag: TagId) -> Option<Value<'_>> {
        self.tag(agent, tag)
    }
}

impl<M: Drivable> Subjects<Compiled<M>> for Crowd<M> {
    same_for_both!();

    fn apply(&mut self, agent: Agent, call: &Call, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        match call {
            Call::Send(event, values) => self.send(agent, M::event(event.index(), values), host).map(drop),
            Call::Set(input, value) => self.set(agent, M::input(input.index(), *value)),
            Call::Goto(state) => self.goto(agent, M::STATES[state.index() - 1], host),
            Call::Finish([ticket, _], result) => self.finish(agent, ticket.cast(), AnyResult(*result), host).map(drop),
            Call::Start => self.start(agent, host),
            Call::Stop => self.stop(agent, host),
            Call::Despawn => self.despawn(agent, host),
            Call::Broadcast(event, values) => self.broadcast(M::event(event.index(), values), host),
            Call::Tick(dt) => self.tick(*dt, host),
        }
    }

    fn look(&self, agent: Agent) -> (Option<Status>, Vec<StateId>) {
        let active = (1..).zip(M::STATES).filter(|&(_, &state)| self.is(agent, state));
        (self.status(agent), active.map(|(id, _)| StateId(id)).collect())
    }

    fn read_tag(&self, agent: Agent, tag: TagId) -> Option<Value<'_>> {
        M::read_tag(self.tags(agent)?, tag.index())
    }
}

fn apply_alone(machine: &mut Machine, call: &Call, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
    match call {
        Call::Send(event, values) | Call::Broadcast(event, values) => Subject::send(machine, *event, values, host),
        Call::Set(input, value) => machine.set(*input, *value),
        Call::Goto(state) => machine.goto(*state, host),
        Call::Finish([_, ticket], result) => machine.finish(*ticket, *result, host).map(drop),
        Call::Start => machine.start(host),
        Call::Stop | Call::Despawn => machine.stop(host),
        Call::Tick(dt) => machine.tick(*dt, host),
    }
}

fn compare<B>(crowd: &mut impl Subjects<B>, chart: &Chart, seed: u64) {
    let (rng, answers) = (&mut Rng(seed), &mut Answers::new(chart));
    let mut alone: Vec<(Agent, Machine)> = Vec::new();
    let (mut runs, mut given) = (<[Vec<_>; MOST_AGENTS]>::default(), BTreeSet::new());
    let mut faults_left = crate::FAULTS_WORTH_WATCHING;
    for number in 0..150 {
        if alone.is_empty() || (alone.len() < MOST_AGENTS && rng.percent(10)) {
            let mut machine = Machine::new(chart);
            machine.seed(number);
            alone.push((crowd.spawn_seeded(number), machine));
            alone.sort_by_key(|(agent, _)| agent.index());
        }
        answers.set(FunctionId(0), rng.percent(30).into());
        let chosen = alone[rng.below(alone.len())].0;
        let call = random_call(chart, &runs[chosen.index()], rng);
        let (mut found, mut expected, mut faults) = (Log::default(), Log::default(), Vec::new());
        let result = crowd.apply(chosen, &call, &mut Observed::new(answers, &mut found));
        for (agent, machine) in &mut alone {
            if *agent == chosen || matches!(call, Call::Tick(_) | Call::Broadcast(..)) {
                expected.current = agent.index();
                let result = apply_alone(machine, &call, &mut Observed::new(answers, &mut expected));
                faults.extend(result.err().map(|fault| (*agent, machine.explain(fault).to_string())));
            }
        }
        let context = format!("call {number}, {call:?}, with seed {seed}");
        assert_eq!(found.lines, expected.lines, "{context}");
        for ((index, task, in_crowd), (.., alone)) in found.runs.into_iter().zip(expected.runs) {
            assert!(given.insert(in_crowd), "a ticket was given out twice: {context}");
            runs[index].push((task, [in_crowd, alone]));
        }
        assert_eq!(result.is_ok(), faults.is_empty(), "{context}");
        if result.is_err() {
            assert_eq!(crowd.faulted(), faults, "{context}");
            faults_left -= 1;
        }
        if matches!(call, Call::Despawn) {
            runs[chosen.index()].clear();
            alone.retain(|(agent, _)| *agent != chosen);
            assert_eq!(crowd.look(chosen), (None, Vec::new()), "{context}");
        }
        for (agent, machine) in &alone {
            assert_eq!(crowd.look(*agent), (Some(machine.status()), machine.active().collect()), "{context}");
            for tag in (0..chart.image().outline.tags.len() as u32).map(TagId) {
                assert_eq!(crowd.read_tag(*agent, tag), machine.tag(tag), "{context}");
            }
        }
        if faults_left == 0 {
            return;
        }
    }
}

#[test]
fn in_a_compiled_crowd() {
    struct Compare(usize);
    impl Visitor for Compare {
        fn visit<M: Drivable>(&mut self, path: &Path, group: Group) {
            if let Group::Generated(seed) = group {
                compare::<Compiled<M>>(&mut Crowd::<M>::new(), &Chart::load(path).unwrap(), seed);
                self.0 += 1;
            }
        }
    }
    let mut visitor = Compare(0);
    each_compiled(&mut visitor);
    assert!(visitor.0 > 0);
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn in_a_loaded_crowd(seed: u64) {
        let chart = Chart::parse(&chart(seed)).unwrap();
        compare(&mut Crowd::of(&chart, &Answers::new(&chart)).unwrap(), &chart, seed);
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    /// Many agents in a row that are all awake take a loop of their own.
    #[test]
    fn in_a_crowd_whose_inputs_all_change(seed: u64) {
        let (chart, rng) = (Chart::parse(&chart(seed)).unwrap(), &mut Rng(seed));
        let host = &mut Answers::new(&chart);
        let mut crowd = Crowd::of(&chart, host).unwrap();
        let mut alone: Vec<_> = (0..70).map(|seed| (crowd.spawn_seeded(seed), Machine::with_seed(&chart, seed))).collect();
        let mut columns = ["p", "q"].map(|name| (chart.input(name).unwrap(), [0; 70].map(|_| rng.percent(50))));
        for frame in 0..16 {
            let ((input, values), dt) = (&mut columns[rng.below(2)], Duration::from_millis(rng.pick(&[16, 50, 150])));
            if rng.percent(70) {
                *values = values.map(|value| !value);
            }
            crowd.set_each(*input, values).unwrap();
            _ = crowd.tick(dt, host);
            let mut faults = Vec::new();
            for ((agent, machine), &value) in alone.iter_mut().zip(&*values) {
                machine.set(*input, value).unwrap();
                faults.extend(machine.tick(dt, host).err().map(|fault| (*agent, machine.explain(fault).to_string())));
                prop_assert_eq!(crowd.look(*agent), (Some(machine.status()), machine.active().collect()), "{}", frame);
                for var in (0..chart.image().outline.vars.len() as u32).map(playchart::VarId) {
                    prop_assert_eq!(format!("{:?}", crowd.var(*agent, var)), format!("{:?}", machine.var(var)));
                }
            }
            prop_assert_eq!(&crowd.faulted(), &faults);
            if !faults.is_empty() {
                break;
            }
        }
    }
}

/// Gives each of 70 agents a new value for one input in most frames.
fn compare_busy<B>(crowd: &mut impl Subjects<B>, chart: &Chart, inputs: &[(InputId, [Value<'static>; 2])]) {
    let (rng, answers) = (&mut Rng(1), &mut Answers::new(chart));
    let mut alone: Vec<_> = (0..70).map(|seed| (crowd.spawn_seeded(seed), Machine::with_seed(chart, seed))).collect();
    for frame in 0..12 {
        let (mut found, mut expected, mut faults) = (Log::default(), Log::default(), Vec::new());
        let tick = Call::Tick(Duration::from_millis(rng.pick(&[0, 16, 50, 400])));
        for (agent, machine) in &mut alone {
            let (input, values) = rng.pick(inputs);
            // Setting both values is sure to be a change.
            let flips = if frame % 4 == 3 { &values[..1] } else { &values[..] };
            for &value in flips.iter().chain(rng.pick_any(values.iter())) {
                let (set, host): (_, &mut ScriptHost<'_>) =
                    (Call::Set(input, value), &mut Observed::new(answers, &mut found));
                crowd.apply(*agent, &set, host).and(apply_alone(machine, &set, host)).unwrap();
            }
            expected.current = agent.index();
            let result = apply_alone(machine, &tick, &mut Observed::new(answers, &mut expected));
            faults.extend(result.err().map(|fault| (*agent, machine.explain(fault).to_string())));
        }
        _ = crowd.apply(alone[0].0, &tick, &mut Observed::new(answers, &mut found));
        assert_eq!((found.lines, &crowd.faulted()), (expected.lines, &faults), "frame {frame} of {}", chart.name());
        if !faults.is_empty() {
            return;
        }
    }
}

/// Small compiled charts have a way of their own through the loop for agents that are all awake.
#[test]
fn in_a_small_compiled_crowd_whose_inputs_all_change() {
    struct Compare(usize);
    impl Visitor for Compare {
        fn visit<M: Drivable>(&mut self, path: &Path, _: Group) {
            let chart = Chart::load(path).unwrap();
            let two_values = |ty| match ty {
                Type::Bool => Some([false.into(), true.into()]),
                Type::Int => Some([Value::Int(0), Value::Int(100)]),
                Type::Float => Some([Value::Float(0.0), Value::Float(100.0)]),
                _ => None,
            };
            let inputs = (0..).map(InputId).zip(chart.image().outline.inputs.iter());
            let inputs: Vec<_> = inputs.filter_map(|(id, input)| Some((id, two_values(input.ty)?))).collect();
            if M::Chart::IS_SMALL && !inputs.is_empty() {
                compare_busy::<Compiled<M>>(&mut Crowd::<M>::new(), &chart, &inputs);
                self.0 += 1;
            }
        }
    }
    let mut visitor = Compare(0);
    each_compiled(&mut visitor);
    assert!(visitor.0 >= 10, "only {} charts are small", visitor.0);
}
