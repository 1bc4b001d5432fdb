//! Edits to the text of a generated chart, as a designer might make them.

use crate::Rng;

/// The lines of one state, and its name.
pub(crate) struct Block {
    pub lines: std::ops::Range<usize>,
    pub name: String,
}

pub(crate) fn blocks(lines: &[String]) -> Vec<Block> {
    let (mut open, mut blocks) = (Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate().skip(1) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["state" | "parallel" | "final", name, .., "{"] => open.push((at, name.to_owned())),
            ["}"] => blocks.extend(open.pop().map(|(start, name)| Block { lines: start..at + 1, name })),
            _ => {}
        }
    }
    blocks
}

pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(|character: char| !character.is_alphanumeric())
}

pub(crate) fn is_word(piece: &str, word: &str) -> bool {
    piece.trim_end_matches(|character: char| !character.is_alphanumeric()) == word
}

/// Takes out the rules that name a state which is gone.
fn forget(lines: &mut Vec<String>, name: &str) {
    lines.retain(|line| !words(line).any(|piece| is_word(piece, name)));
}

/// One edit, after which the chart may well be invalid. `fresh` is a number that no state has had.
pub fn edit(text: &str, rng: &mut Rng, fresh: usize) -> String {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let blocks = blocks(&lines);
    let Some(chosen) = rng.pick_any(0..blocks.len()) else { return text.into() };
    let (Block { lines: range, name }, new) = (&blocks[chosen], format!("S{fresh}"));
    let (head, last) = (range.start, range.end - 1);
    match rng.below(13) {
        0 | 1 => {
            lines.drain(range.clone());
            let inside = blocks.iter().filter(|block| range.contains(&block.lines.start));
            inside.for_each(|block| forget(&mut lines, &block.name));
        }
        2 => {
            let rename = |piece: &str| if is_word(piece, name) { piece.replace(name, &new) } else { piece.into() };
            lines = lines.iter().map(|line| words(line).map(rename).collect()).collect();
            let keyword = lines[head].split_whitespace().next().unwrap_or_default();
            lines[head] = format!("{keyword} {new} was {name} {{");
        }
        3 => lines[head] = format!("{} {name} {{", rng.pick(&["state", "parallel", "final"])),
        4 => lines.insert(rng.pick(&[head, last]), format!("state {new} {{\nenter {{ raise A; }}\n}}")),
        5 => {
            lines.insert(range.end, "}".into());
            lines.insert(head, format!("{} {new} {{", rng.pick(&["state", "parallel"])));
        }
        6 => {
            let moved: Vec<_> = lines.drain(range.clone()).collect();
            let ends = self::blocks(&lines).into_iter().map(|block| block.lines.end - 1).chain([lines.len() - 1]);
            let to = rng.pick_any(ends).unwrap_or(0);
            lines.splice(to..to, moved);
        }
        7 => {
            lines.remove(last);
            lines.remove(head);
            forget(&mut lines, name);
        }
        8 => _ = rng.pick_any(range.clone().filter(|&at| lines[at].contains(';'))).map(|at| lines.remove(at)),
        9 => {
            let push = format!("on C -> push {};", blocks[rng.below(blocks.len())].name);
            let items = [
                "every 70ms { n += 1; }",
                "var fresh: int = n + 1;",
                "once on B { n += 2; }",
                "defer C;",
                "pace 0.5;",
                "run seek();",
                "on A if ago(C, B) < 1s { n += 3; }",
                &push,
            ];
            lines.insert(head + 1, rng.pick(&items).into());
        }
        10 => return text.replace("{ X, Y, Z }", "{ Z, W, X, Y }").replace("run walk(n,", "run walk(n + 1,"),
        11 => return text.replace("{ X, Y, Z }", "{ X, Y }").replace("Kind.Z", "Kind.Y"),
        _ => return text.replace("150ms", rng.pick(&["40ms", "600ms"])).replace("n % 3)", "n % 4)"),
    }
    lines.join("\n") + "\n"
}
