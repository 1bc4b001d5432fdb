//! Breaking phrases into measured lines.

use playchart_core::outline::RuleId;

use super::font;
use super::geometry::{Point, point};
use crate::diagram::phrase::{Phrase, Tone};

pub const TITLE_SIZE: f64 = 14.0;
pub const TEXT_SIZE: f64 = 12.0;
/// The room for the icon before a phrase.
pub const ICON_WIDTH: f64 = 14.0;
/// How far the further lines of a note are set in, to tell them from the next note.
pub const HANG: f64 = 10.0;
const MAX_LINES: usize = 5;
/// More than can be shown, however narrow the characters are.
const MAX_CHARACTERS: usize = 2000;

/// A phrase, broken into lines.
#[derive(Clone)]
pub struct Paragraph {
    pub lines: Vec<Vec<(Tone, String)>>,
    pub size: Point,
    /// The indent of each line after the first.
    pub hang: f64,
    /// The tone that it starts with, if that has an icon.
    pub icon: Option<Tone>,
    pub rules: Vec<RuleId>,
    /// The text in one piece, if the lines break it or cut it short.
    pub whole: Option<String>,
}

/// Paragraphs, one under another.
#[derive(Clone, Default)]
pub struct Block {
    pub paragraphs: Vec<Paragraph>,
    pub size: Point,
}

pub fn is_bold(tone: Tone) -> bool {
    !matches!(tone, Tone::Plain | Tone::Quiet | Tone::Folded)
}

impl Block {
    pub fn new(phrases: &[Phrase], most_width: f64, hang: f64) -> Self {
        let paragraphs: Vec<_> = phrases.iter().map(|phrase| Paragraph::new(phrase, most_width, hang)).collect();
        let stack = |size: Point, next: &Paragraph| point(size.x.max(next.size.x), size.y + next.size.y);
        Self { size: paragraphs.iter().fold(Point::default(), stack), paragraphs }
    }
}

type Letter = (Tone, char);

impl Paragraph {
    fn new(phrase: &Phrase, most_width: f64, hang: f64) -> Self {
        let spaced = phrase.runs.iter().flat_map(|(tone, text)| text.chars().chain([' ']).map(|next| (*tone, next)));
        let mut letters: Vec<Letter> = spaced.take(MAX_CHARACTERS).collect();
        let tone = letters.first().map_or(Tone::Plain, |letter| letter.0);
        if letters.pop_if(|letter| letter.1 == ' ').is_none() {
            letters.push((tone, '…'));
        }
        let mut lines = wrap(&letters, most_width);
        let whole = (lines.len() > 1).then(|| letters.iter().map(|letter| letter.1).collect());
        if lines.len() > MAX_LINES {
            lines.truncate(MAX_LINES);
            lines[MAX_LINES - 1].push((Tone::Quiet, '…'));
        }
        let icon = matches!(tone, Tone::Lock | Tone::Folded).then_some(tone);
        let width = lines[1..].iter().map(|line| hang + line_width(line)).fold(line_width(&lines[0]), f64::max);
        let line_height = if tone == Tone::Title { 18.0 } else { 16.0 };
        Self {
            size: point(width.ceil() + if icon.is_some() { ICON_WIDTH } else { 0.0 }, line_height * lines.len() as f64),
            lines: lines.iter().map(|line| runs(line)).collect(),
            hang,
            icon,
            rules: phrase.rules.clone(),
            whole,
        }
    }
}

fn letter_width(&(tone, character): &Letter) -> f64 {
    font::width(character, is_bold(tone)) * if tone == Tone::Title { TITLE_SIZE } else { TEXT_SIZE }
}

fn line_width(line: &[Letter]) -> f64 {
    // The font that supplies a missing character may be used for its whole line, and be a wider one.
    let slack = if line.iter().all(|letter| font::has(letter.1)) { 1.0 } else { 1.12 };
    line.iter().map(letter_width).sum::<f64>() * slack
}

fn wrap(mut rest: &[Letter], most_width: f64) -> Vec<Vec<Letter>> {
    let mut lines = Vec::new();
    while !rest.is_empty() && lines.len() <= MAX_LINES {
        let fitting = |room: f64| {
            let mut used = 0.0;
            let fits = |letter: &&Letter| {
                used += letter_width(letter);
                used <= room
            };
            rest.iter().take_while(fits).count().max(1)
        };
        // A line may run over a little, to keep a name whole or a last word from standing alone.
        let (soft, hard) = (fitting(most_width), fitting(most_width * 1.3));
        let end = if hard == rest.len() && soft + 6 >= hard { hard } else { break_point(rest, soft, hard) };
        lines.push(rest[..end].to_vec());
        rest = &rest[end..];
        rest = &rest[rest.iter().take_while(|letter| letter.1 == ' ').count()..];
    }
    lines
}

/// The best place to end a line: between clauses, between words, inside a name where its parts meet, or anywhere.
fn break_point(letters: &[Letter], soft: usize, hard: usize) -> usize {
    let at = |index: usize| letters.get(index).map_or(' ', |letter| letter.1);
    let between_words = |end: &usize| at(*end) == ' ';
    let between_clauses = |end: &usize| {
        let next = [at(end + 1), at(end + 2), at(end + 3)];
        between_words(end)
            && ((matches!(at(end - 1), ';' | '}') && next[0] != '}')
                || matches!(next, ['&', '&', _] | ['|', '|', _] | ['i', 'f', ' '] | ['/', ..]))
    };
    let between_parts =
        |end: &usize| "_.(,".contains(at(end - 1)) || (at(end - 1).is_lowercase() && at(*end).is_uppercase());
    let backward = |least: usize| (least.max(1)..=soft).rev();
    (backward(soft / 4).find(between_clauses))
        .or_else(|| backward(soft / 3).find(between_words))
        .or_else(|| (soft..=hard).find(between_words))
        .or_else(|| backward(soft / 2).find(between_parts))
        .unwrap_or(soft)
}

fn runs(line: &[Letter]) -> Vec<(Tone, String)> {
    line.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|letter| letter.1).collect())).collect()
}
