//! What the inspector replays is what the game did, for every kind of machine and crowd.

use std::net::TcpStream;
use std::time::Duration;

use playchart::inspect::wire::{self, Follow, Report, Request, Target, Update, Wire};
use playchart::inspect::{Inspector, Watched};
use playchart::{
    Agent, Call, Chart, Crowd, CrowdGame, Host, Live, Machine, Note, Observed, Observer, Signature, Ticket, Value,
};
use serde_json::json;

use super::Running;
use crate::sandbox::Sandbox;

playchart::chart!("tests/cli/inspect/sentry.chart");
const SENTRY: &str = include_str!("sentry.chart");
const DT: Duration = Duration::from_millis(23);

/// Its answers depend on the question, the agent, the frame and each action.
#[derive(Default)]
struct World {
    mood: i32,
    index: i32,
    /// Each task that was started, with the index of its agent.
    started: Vec<(i32, Ticket)>,
}

impl sentry::Game for World {
    fn distance(&mut self, to: i32) -> i32 {
        (self.mood * 7 + to * to * 5 + self.index) % 11
    }

    fn shout(&mut self, _: i32) {
        self.mood += 1;
    }
}

impl Host for World {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn act(&mut self, _: Call<'_>) {
        self.mood += 1;
    }

    fn lookup_task(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn start(&mut self, _: Call<'_>, ticket: Ticket) {
        self.mood += 1;
        self.started.push((self.index, ticket));
    }

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        sentry::Game::distance(self, call.arg(0)).into()
    }
}

impl CrowdGame for World {
    fn act_for(&mut self, _: Agent, index: usize) {
        self.index = index as i32;
    }
}

/// The game's own transcript of a single machine, or of the agent with index 1.
#[derive(Default)]
struct Log {
    lines: Vec<String>,
    is_another: bool,
}

impl Observer for Log {
    fn observe(&mut self, note: Note<'_>) {
        match note {
            Note::Agent(agent) => self.is_another = agent.index() != 1,
            Note::Taken(_) | Note::Query(..) => {}
            _ => self.lines.extend((!self.is_another).then(|| format!("  {note}"))),
        }
    }
}

type Game<'a> = Observed<'a, World, Log>;

/// Follows `name` in the middle of a game that plays `frame` again and again.
fn is_replayed_exactly(inspector: &Inspector, name: &str, frame: impl FnMut(i32, &mut Game<'_>)) {
    let script = replay(SENTRY, inspector, name, frame);
    assert!(script.contains(" then "), "{script}");
}

/// The same for any chart with a state `Search`. Gives the recording as a script.
fn replay(chart: &str, inspector: &Inspector, name: &str, mut frame: impl FnMut(i32, &mut Game<'_>)) -> String {
    let sandbox = Sandbox::empty();
    let running = Running::start(&sandbox, &["--attach", &inspector.port().unwrap().to_string()]);
    let (mut world, mut log, mut count) = (World::default(), Log::default(), 0);
    let mut play = |log: &mut Log| {
        (world.mood, count) = (world.mood + 1, count + 1);
        frame(count, &mut Observed::new(&mut world, log));
    };
    running.ask(json!([{ "search": { "text": name.to_uppercase(), "state": "" } }]));
    let target = running.wait_for(|reply| {
        play(&mut log);
        let found = reply["game"]["groups"][0]["found"].as_array().filter(|found| found.len() == 1)?;
        Some(found[0]["target"].clone())
    });
    running.ask(json!([{ "follow": [target, name] }]));
    running.wait_for(|reply| {
        play(&mut log);
        reply["recording"]["steps"].as_u64().filter(|&steps| steps > 0)
    });
    log.lines.clear();
    (0..200).for_each(|_| play(&mut log));
    assert!(log.lines.len() > 50 && log.lines.contains(&"  enter Search".into()), "{:?}", log.lines);

    let script = running.wait_for(|_| {
        let script = running.request("GET", "recording.play", "").1;
        let printed: Vec<_> = script.lines().filter(|line| line.starts_with("  ")).map(str::to_owned).collect();
        printed[..printed.len() - 1].ends_with(&log.lines).then_some(script)
    });
    assert!(script.contains("\nrestore "), "{script}");
    sandbox.write("sentry.chart", chart).write("bug.play", &script);
    assert!(sandbox.run(&["test", "bug.play"]).succeeds().contains("1 passed"));
    script
}

macro_rules! typed {
    ($($test:ident: $machine:expr, $crowd:expr;)*) => {$(
        #[test]
        fn $test() {
            let inspector = Inspector::listen_on(0).unwrap();
            let mut machine = inspector.watch("gate", $machine);
            is_replayed_exactly(&inspector, "gate", |frame, game| {
                machine.set(sentry::Input::Alert(frame % 13 == 0));
                match frame % 50 {
                    20 => machine.goto(sentry::State::Search, game).unwrap(),
                    30 => machine.stop(game).and_then(|()| machine.start(game)).unwrap(),
                    // It is not recorded, and so must show as a jump.
                    40 => (*machine).seed(frame as u64),
                    10 => machine.seed(frame as u64),
                    it if it % 4 == 0 => _ = machine.send(sentry::Event::Noise(0.1), game).unwrap(),
                    _ => machine.tick(DT, game).unwrap(),
                }
            });

            let inspector = Inspector::listen_on(0).unwrap();
            let mut crowd = inspector.watch("guards", $crowd);
            let agents = [(); 3].map(|()| crowd.spawn());
            crowd.name(agents[1], "Bernardo");
            is_replayed_exactly(&inspector, "Bernardo", |frame, game| {
                let agent = agents[frame as usize % 3];
                crowd.set_all([(agent, sentry::Input::Alert(frame % 5 == 0))]).unwrap();
                match frame % 8 {
                    _ if frame % 23 == 0 => crowd.goto(agent, sentry::State::Search, game).unwrap(),
                    _ if frame % 29 == 0 => crowd.stop(agent, game).and_then(|()| crowd.start(agent, game)).unwrap(),
                    0 => crowd.broadcast(sentry::Event::Noise(2.0), game).unwrap(),
                    3 => _ = crowd.send(agent, sentry::Event::Noise(0.1), game).unwrap(),
                    5 => crowd.seed(agent, 9).unwrap(),
                    _ => crowd.tick(DT, game).unwrap(),
                }
            });
        }
    )*};
}

typed! {
    a_compiled_machine_and_crowd: sentry::Machine::new(), Crowd::<sentry::Machine>::new();
    a_live_machine_and_crowd: Live::<sentry::Machine>::new(), Crowd::<Live<sentry::Machine>>::new();
}

#[test]
fn a_loaded_machine_and_crowd() {
    let chart = Chart::parse(SENTRY).unwrap();
    let (alert, noise) = (chart.input("alert").unwrap(), chart.event("Noise").unwrap());
    let inspector = Inspector::listen_on(0).unwrap();
    let mut machine = inspector.watch("gate", Machine::new(&chart));
    is_replayed_exactly(&inspector, "gate", |frame, game| {
        machine.set(alert, frame % 13 == 0).unwrap();
        assert!(machine.send(noise, &[Value::Bool(true)], game).is_err());
        match frame % 4 {
            0 => _ = machine.send(noise, &[Value::Int(3)], game).unwrap(),
            _ => machine.tick(DT, game).unwrap(),
        }
    });

    let inspector = Inspector::listen_on(0).unwrap();
    let mut crowd = inspector.watch("guards", Crowd::of(&chart, &World::default()).unwrap());
    let agents = [(); 3].map(|()| crowd.spawn());
    is_replayed_exactly(&inspector, "guards 1", |frame, game| {
        crowd.set(agents[frame as usize % 3], alert, frame % 5 == 0).unwrap();
        match frame % 8 {
            0 => crowd.broadcast(noise, &[Value::Float(2.0)], game).unwrap(),
            3 => _ = crowd.send(agents[1], noise, &[Value::Float(0.1)], game).unwrap(),
            _ => crowd.tick(DT, game).unwrap(),
        }
    });
}

#[test]
fn tasks_that_the_game_finishes_out_of_order() {
    let text = "chart Sentry { enum Found { Nothing, Tracks } task look() -> Found; query distance(to: int) -> int;
        parallel Both {
            state Eyes {
                state Watch { run look(); on look(Found.Tracks) if distance(1) > 2 -> Search; on look -> Watch; }
                state Search { run look(); on look -> Watch; }
            }
            state Ears { state Listen { run look(); on look -> Listen; } }
        } }";
    let chart = Chart::parse(text).unwrap();
    let found: Vec<_> = chart.image().outline.enums[0].variants().map(Value::from).collect();
    // Gives the older of an agent's two tickets twice as often as the newer.
    let take = |game: &mut Game<'_>, index: i32, frame: i32| {
        let started = &mut Observed::game_mut(game).started;
        let at = (0..started.len()).filter(|&at| started[at].0 == index).nth(usize::from(frame % 3 == 0))?;
        Some((started.remove(at).1, Some(found[usize::from(frame % 5 > 1)])))
    };
    let inspector = Inspector::listen_on(0).unwrap();
    let mut machine = inspector.watch("gate", Machine::new(&chart));
    let script = replay(text, &inspector, "gate", |frame, game| {
        machine.tick(DT, game).unwrap();
        let (ticket, result) = take(game, 0, frame).unwrap();
        machine.finish(ticket, result, game).unwrap();
    });
    assert!(script.contains("\nfinish look#") && script.contains("\nfinish look Found."), "{script}");
}

#[test]
fn idle_machines_and_large_crowds_are_counted_and_a_despawn_is_seen() {
    let (inspector, sandbox) = (Inspector::listen_on(0).unwrap(), Sandbox::empty());
    let mut idle = [(); 2].map(|()| inspector.watch("tower", sentry::Machine::new()));
    idle[1].goto(sentry::State::Search, &mut World::default()).unwrap();
    let mut crowd = inspector.watch("army", Crowd::<sentry::Machine>::new());
    let agents: Vec<_> = (0..10_000).map(|_| crowd.spawn()).collect();
    crowd.goto(agents[9999], sentry::State::Search, &mut World::default()).unwrap();

    let running = Running::start(&sandbox, &["--attach", &inspector.port().unwrap().to_string()]);
    running.ask(json!([{ "search": { "text": "", "state": "Search" } }]));
    let groups = running.wait_for(|reply| {
        crowd.tick(Duration::ZERO, &mut World::default()).unwrap();
        Some(reply["game"]["groups"].clone()).filter(|groups| groups[1]["found"][0]["name"] == "army 9999")
    });
    assert_eq!((&groups[0]["agents"], &groups[0]["states"]), (&json!(2), &json!([["Watch", 0, 0], ["Search", 0, 1]])));
    assert_eq!(groups[1]["states"], json!([["Watch", 0, 9999], ["Search", 0, 1]]));

    running.ask(json!([{ "follow": [groups[0]["found"][0]["target"], "tower"] }]));
    running.wait_for(|reply| (reply["recording"]["now"]["active"] == json!([2])).then_some(()));

    running.ask(json!([{ "follow": [groups[1]["found"][0]["target"], "army 9999"] }]));
    crowd.despawn(agents[9999], &mut World::default()).unwrap();
    running.wait_for(|reply| {
        crowd.tick(Duration::ZERO, &mut World::default()).unwrap();
        (reply["game"]["present"] == false).then_some(())
    });
}

#[test]
fn a_reload_in_the_game_brings_the_new_chart() {
    let (inspector, sandbox) = (Inspector::listen_on(0).unwrap(), Sandbox::empty());
    sandbox.write("parts/part.chart", "chart Part { state Inner; }");
    let chart = |state| {
        let text = format!("use \"parts/part.chart\"; chart Whole {{ state {state} = Part; }}");
        Chart::load(sandbox.write("whole.chart", text).path("whole.chart")).unwrap()
    };
    let mut machine = inspector.watch("whole", Machine::new(&chart("Old")));
    let running = Running::start(&sandbox, &["--attach", &inspector.port().unwrap().to_string()]);
    let target = running.wait_for(|reply| reply["game"]["groups"][0]["found"][0].get("target").cloned());
    running.ask(json!([{ "follow": [target, "whole"] }]));
    for state in ["Old", "New"] {
        machine.migrate(&chart(state), &mut ()).unwrap();
        running.wait_for(|reply| {
            machine.tick(DT, &mut ()).unwrap();
            let is_lit = reply["recording"]["now"]["active"] == json!([1, 2]);
            (is_lit && reply["chart"]["states"][2]["name"] == format!("{state}.Inner")).then_some(())
        });
    }
}

fn connect(inspector: &Inspector) -> Wire {
    Wire::new(TcpStream::connect(("127.0.0.1", inspector.port().unwrap())).unwrap(), wire::MOST_REPORT_BYTES).unwrap()
}

#[test]
fn an_inspector_that_reads_nothing_loses_calls_and_then_catches_up() {
    const CALLS: usize = 600_000;
    let inspector = Inspector::listen_on(0).unwrap();
    let mut machine: Watched<_> = inspector.watch("gate", sentry::Machine::new());
    let target = Target { post: 0, post_name: "gate".into(), index: 0, generation: 1 };
    let follow = |ticket| {
        wire::encode(&Request { follow: Some(Follow { ticket, target: target.clone() }), ..Request::default() })
    };
    let (mut wire, mut request) = (connect(&inspector), follow(1));
    wire.send(&request).unwrap();
    while wire.receive::<Report>().unwrap().is_empty() {}

    // More than the queue and the sockets hold. That this ends is the test.
    for _ in 0..CALLS {
        machine.send(sentry::Event::Noise(f32::MAX), &mut World { mood: 1, ..World::default() }).unwrap();
    }
    let (mut calls, mut snapshots) = (0, 0);
    while snapshots < 2 {
        machine.tick(DT, &mut World::default()).unwrap();
        let Ok(reports) = wire.send(&request).and_then(|()| wire.receive::<Report>()) else {
            // On a slow machine the game has given it up by now.
            (wire, request) = (connect(&inspector), follow(2));
            continue;
        };
        calls += reports.iter().filter(|it| matches!(it, Report::Followed(_, Update::Call(..)))).count();
        snapshots += reports.iter().filter(|it| matches!(it, Report::Followed(_, Update::Snapshot(_)))).count();
    }
    assert!(calls < CALLS, "{calls}");
}

#[test]
fn the_game_hangs_up_on_a_message_over_the_limit_and_serves_the_next() {
    let inspector = Inspector::listen_on(0).unwrap();
    let mut wire = connect(&inspector);
    wire.send(&u32::MAX.to_le_bytes()).unwrap();
    while let Ok(reports) = wire.receive::<Report>() {
        assert!(reports.is_empty());
    }
    let mut wire = connect(&inspector);
    wire.send(&wire::encode(&Request::default())).unwrap();
    while wire.receive::<Report>().unwrap().is_empty() {}
    assert!(Inspector::listen_on(inspector.port().unwrap()).unwrap_err().to_string().contains("cannot listen"));
}
