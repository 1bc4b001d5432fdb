//! A machine whose ticks the plugin skips is always the same as one that gets them all.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_playchart::playchart::Chart;
use bevy_playchart::prelude::*;

use crate::fort::{Play, app_with, handled_errors};

chart!("tests/app/oven.chart");
use oven::{Event, Input, State};
type Oven = oven::Machine;

#[derive(Component, Default)]
struct Baking;

fn assert_same_as_a_single_machine(is_observed: bool, new: impl Fn(&mut World) -> StateChart<Oven>) {
    let mut app = app_with(ChartPlugin::<Oven>::default().with_marker::<Baking>(State::Baking));
    if is_observed {
        app.log_events::<Oven>();
    }
    let (chart, mut single) = (new(app.world_mut()), Oven::new());
    let oven = app.world_mut().spawn(chart).id();
    let (mut rng, mut seen) = (1_u32, Vec::new());
    for frame in 0..1500 {
        rng = rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        // The first snaps to a frame of the chart.
        let dt = Duration::from_nanos([16_666_000, 5_000_000, 50_000_000, 1][(rng >> 30) as usize]);
        let mut chart = app.chart::<Oven>(oven);
        match (rng >> 8) % 60 {
            0 | 1 => {
                chart.send(Event::Bake);
                single.send(Event::Bake, &mut ()).unwrap();
            }
            2 => {
                let input = Input::Fan(!single.inputs().fan());
                chart.set(input);
                single.set(input);
            }
            _ => {}
        }
        app.insert_resource(TimeUpdateStrategy::ManualDuration(dt)).update();
        single.tick(dt, &mut ()).unwrap();
        let chart = app.chart::<Oven>(oven);
        assert_eq!((chart.to_string(), chart.checksum()), (single.to_string(), single.checksum()), "frame {frame}");
        assert_eq!(app.world().entity(oven).contains::<Baking>(), single.is(State::Baking), "frame {frame}");
        seen.extend(single.active());
    }
    assert!([State::Off, State::Baking, State::Cooling, State::Airing].iter().all(|state| seen.contains(state)));
    assert!(handled_errors().is_empty());
}

#[test]
fn compiled() {
    for is_observed in [false, true] {
        assert_same_as_a_single_machine(is_observed, |_| StateChart::new());
    }
}

#[test]
fn from_an_asset() {
    assert_same_as_a_single_machine(false, |world| {
        let chart = Chart::parse(include_str!("oven.chart")).unwrap();
        StateChart::from_asset(world.get_resource_or_init::<Assets<ChartAsset>>().add(chart))
    });
}
