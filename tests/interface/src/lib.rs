//! A chart with one of everything that gets a name in Rust, so that the listing covers what `chart!` generates.

playchart::chart! {
    chart Sample {
        event Plain, Valued(on: bool, count: int, amount: float, length: duration, who: id);
        input some_input: float;
        var top_level: int;
        action some_action(text: str, length: duration);
        query some_query(who: id) -> bool;

        state OuterState {
            var inner: duration;
            state Leaf;
        }
    }
}
