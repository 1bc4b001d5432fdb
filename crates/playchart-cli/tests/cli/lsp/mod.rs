//! Talks to `playchart lsp` as an editor does.

mod completion;
mod diagnostics;
mod editor;
mod formatting;
mod lifecycle;
mod navigation;
mod properties;
mod rename;

const SWING: &str = "chart Swing {
    // How long the blade is raised.
    const WINDUP = 300ms;
    event Cancel;
    input tired: bool;
    var power: int = 1;
    action strike(power: int);

    state Raise { after WINDUP if !tired -> Over { strike(power); } }
    on Cancel -> Over;
    final Over;
}
";

/// Uses every kind of name, after text whose bytes, characters and UTF-16 units all differ in number.
const KNIGHT: &str = r#"use "moves é/swing.chart";

chart Knight {
    event Light, Cancel, Удар(сила: int in 0..LIMIT); // from the game
    input range: float;
    const LIMIT = 9;
    query near(within: float) -> bool;
    action say(line: str, n: int);
    var hp: int = LIMIT;

    state Idle {
        var 𝓷: int;
        enter { say("😀é", 𝓷); }
        on Light if near(range) && !tired -> Jab(power: 2);
        /* 😀 */ on Удар(сила) -> Jab.Raise { hp -= (сила); raise Cancel; }
    }
    state Jab = Swing(WINDUP: 100ms) { when active(Jab . Over) -> Idle { strike(power); } }
}
"#;
const SWING_FILE: &str = "moves é/swing.chart";
