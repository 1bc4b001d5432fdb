//! Two bevy_ggrs peers, whose entities have different numbers, and who learn of each input at different times.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::{Message, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{Checksum, ConfirmedFrameCount, LocalInputs, LocalPlayers, RollbackFrameCount};
use bevy_ggrs::{LoadWorld, SaveWorld, SaveWorldSystems};
use bevy_playchart::prelude::*;

use crate::fort::{Play, app_with, handled_errors};

chart! {
    chart Missile {
        event Aim(at: id);
        action pay(points: int);
        action hit(whom: id);
        action roll(pips: int);
        task burn();
        var target: id;

        enter { roll(random(1, 1000)); }
        exit { pay(1); }
        on Aim(at) { target = at; }
        state Flying { run burn() -> Spent { hit(target); } }
        state Spent;
    }
}

type Missile = missile::Machine;
type Config = GgrsConfig<u8, usize>;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    /// By exits that still saw their entity.
    paid: i32,
    hits: i32,
    pips: i32,
}

/// For each frame, as it was last played.
#[derive(Resource, Default)]
struct History(BTreeMap<i32, (Tally, u128)>);

#[derive(Resource, Default)]
struct Rollbacks(usize);

#[derive(Resource, Clone, Copy)]
struct Despawn(fn(&mut EntityCommands));

#[derive(Component, Clone, Default)]
struct Spent;

#[derive(Component, Clone)]
struct Decoy(i32);

/// The frames that it has left.
#[derive(Component, Clone)]
struct Fuel(u8);

#[derive(SystemParam)]
struct Sky<'w, 's> {
    entity: ChartEntity<'s>,
    visible: Query<'w, 's, Has<Decoy>>,
    tally: ResMut<'w, Tally>,
    tasks: ChartTasks<'w, 's>,
}

impl missile::Game for Sky<'_, '_> {
    fn start_burn(&mut self, ticket: Ticket) {
        self.tasks.spawn(ticket, (Rollback, Fuel(5)));
    }

    fn cancel_burn(&mut self, ticket: Ticket) {
        self.tasks.cancel(ticket);
    }

    fn pay(&mut self, points: i32) {
        self.tally.paid += points * i32::from(self.visible.contains(self.entity.get()));
    }

    fn hit(&mut self, whom: u64) {
        self.tally.hits += i32::from(self.visible.get(Entity::from_bits(whom)) == Ok(true));
    }

    fn roll(&mut self, pips: i32) {
        self.tally.pips += pips;
    }
}

type Mailbox = Arc<Mutex<Vec<(usize, Message)>>>;

struct Cable {
    me: usize,
    mailboxes: [Mailbox; 2],
}

impl NonBlockingSocket<usize> for Cable {
    fn send_to(&mut self, message: &Message, to: &usize) {
        self.mailboxes[*to].lock().unwrap().push((self.me, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.mailboxes[self.me].lock().unwrap())
    }
}

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>, mut rng: Local<u32>) {
    *rng = rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223 + players.0[0] as u32 * 77_777_777);
    commands.insert_resource(LocalInputs::<Config>(HashMap::from_iter([(players.0[0], (*rng >> 30) as u8)])));
}

/// A missile is aimed at a decoy of its own, which goes soon after it should have been hit.
fn launch(mut commands: Commands, inputs: Res<PlayerInputs<Config>>, frame: Res<RollbackFrameCount>) {
    for _ in inputs.iter().filter(|input| input.0 == 0) {
        let decoy = commands.spawn((Rollback, Decoy(frame.0 + 7))).id();
        let mut chart = StateChart::<Missile>::new();
        chart.send(missile::Event::Aim(decoy.to_bits()));
        commands.spawn((Rollback, chart));
    }
}

fn burn(mut commands: Commands, mut fuels: Query<(&ChartTask, &mut Fuel)>) {
    for (task, mut fuel) in &mut fuels {
        fuel.0 -= 1;
        if fuel.0 == 0 {
            task.finish(&mut commands, ());
        }
    }
}

fn clear_away(
    mut commands: Commands,
    spent: Query<Entity, With<Spent>>,
    decoys: Query<(Entity, &Decoy)>,
    frame: Res<RollbackFrameCount>,
    despawn: Res<Despawn>,
) {
    let expired = decoys.iter().filter(|(_, decoy)| decoy.0 == frame.0).map(|(entity, _)| entity);
    spent.iter().chain(expired).for_each(|entity| despawn.0(&mut commands.entity(entity)));
}

fn record(mut history: ResMut<History>, frame: Res<RollbackFrameCount>, tally: Res<Tally>, checksum: Res<Checksum>) {
    history.0.insert(frame.0, (*tally, checksum.0));
}

fn peer(cable: Cable, despawn: Despawn) -> App {
    let me = cable.me;
    let charts = ChartPlugin::<Missile, Sky>::default().with_marker::<Spent>(missile::State::Spent);
    let mut app = app_with((GgrsPlugin::<Config>::default(), charts.with_rollback()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667)))
        .insert_resource(despawn)
        .init_resource::<Tally>()
        .init_resource::<History>()
        .init_resource::<Rollbacks>()
        .rollback_resource_with_copy::<Tally>()
        .rollback_component_with_clone::<Decoy>()
        .rollback_component_with_clone::<Fuel>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, (burn, clear_away, launch).chain().after(ChartSystems))
        .add_systems(LoadWorld, |mut rollbacks: ResMut<Rollbacks>| rollbacks.0 += 1)
        .add_systems(SaveWorld, record.after(SaveWorldSystems::Snapshot));
    // Such as the buttons of a menu that only this player has opened.
    (0..me * 5).for_each(|_| _ = app.world_mut().spawn(Name::new("button")));
    let session = SessionBuilder::<Config>::new().with_input_delay(2).with_disconnect_timeout(Duration::from_secs(600));
    let session = session.add_player(PlayerType::Local, me).unwrap();
    let session = session.add_player(PlayerType::Remote(1 - me), 1 - me).unwrap();
    app.insert_resource(Session::P2P(session.start_p2p_session(cable).unwrap()));
    app
}

/// The frames that both peers have confirmed, as each has played them.
fn play(despawn: fn(&mut EntityCommands)) -> [Vec<(Tally, u128)>; 2] {
    let mailboxes = [Mailbox::default(), Mailbox::default()];
    let mut peers = [0, 1].map(|me| peer(Cable { me, mailboxes: mailboxes.clone() }, Despawn(despawn)));
    for _ in 0..50 {
        peers.iter_mut().for_each(|peer| peer.frames(7));
    }
    assert!(handled_errors().is_empty());
    assert!(peers.iter().any(|peer| peer.world().resource::<Rollbacks>().0 > 10));
    assert!(peers.iter().all(|peer| peer.world().resource::<ConfirmedFrameCount>().0 > 200));
    peers.map(|peer| peer.world().resource::<History>().0.range(..190).map(|(_, &played)| played).collect())
}

#[track_caller]
fn assert_agreement(despawn: fn(&mut EntityCommands)) {
    let [one, other] = play(despawn);
    for (frame, (one, other)) in one.iter().zip(&other).enumerate() {
        assert_eq!(one, other, "in frame {frame}");
    }
    let Tally { paid, hits, pips } = one[one.len() - 1].0;
    assert!(paid > 40 && hits == paid && pips > 0, "{paid} missiles have gone, after {hits} hits");
}

#[test]
fn peers_agree_when_entities_are_despawned_and_respawned() {
    assert_agreement(|entity| entity.despawn());
}

#[test]
fn peers_agree_with_despawn_rollback() {
    assert_agreement(|entity| entity.despawn_rollback());
}
