//! Declared ranges. Their mistakes are in `tables/ranges.txt`.

use playchart_compiler::Origin;
use playchart_compiler::model::Bounds;
use playchart_core::Word;

use crate::support::{Folder, accept, errors};

fn between<T: Word>(low: T, high: T) -> Option<Bounds> {
    Some(Bounds { low: low.to_word(), high: high.to_word() })
}

#[test]
fn the_ends_are_constants_of_the_declared_type() {
    let model = accept(Origin::text(
        "chart C {
            const MOST = 5;
            event Hit(damage: int in -MOST..MOST * 2, from: id, stun: duration in 1 frame..2s) buffer 1s;
            input throttle: float in -1..0.5 = 0.25;
            query allies() -> int in MOST..MOST;
        }",
    ));
    assert_eq!(model.events[0].ranges, [between(-5, 10), None, between(16_666_667_u64, 2_000_000_000)]);
    assert_eq!((model.inputs[0].range, model.inputs[0].initial), (between(-1.0_f32, 0.5), 0.25_f32.to_word()));
    assert_eq!(model.functions[0].range, between(5, 5));
}

#[test]
fn in_is_still_a_name() {
    let model = accept(Origin::text("chart in { const in = 3; event in(in: int in in..in); state in; }"));
    assert_eq!(model.events[0].ranges, [between(3, 3)]);
}

#[test]
fn a_sub_chart_shares_its_ranges_and_must_agree_on_them() {
    let part = ("part.chart", "chart Part { event Hit(damage: int in 0..3); input fuel: int; }");
    let user = |range| {
        format!(
            "use \"part.chart\"; chart C {{ event Hit(damage: int {range}); input fuel: int in 0..9; state P = Part; }}"
        )
    };
    let model = accept(Folder::new(&[("user.chart", &*user("")), part]).origin());
    assert_eq!((model.events[0].ranges[0], model.inputs[0].range), (between(0, 3), between(0, 9)));
    assert_eq!(
        errors(Folder::new(&[("user.chart", &*user("in 0..4")), part]).origin()),
        ["part.chart:1:20: two charts disagree on the range of `Hit`"]
    );
}
