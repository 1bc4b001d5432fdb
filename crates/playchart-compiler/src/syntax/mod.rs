//! Text to a syntax tree. The parser recovers from errors, so that one run finds them all.

pub mod ast;
mod braces;
mod cursor;
mod expr;
mod fragment;
mod items;
mod lexer;
pub mod literal;
mod recover;
mod rules;

pub use fragment::{Fragment, misfits};
pub(crate) use items::parse;
pub use items::{KEYWORDS, tokens};
pub(crate) use lexer::nth_name;
pub use lexer::spellings;
pub use lexer::{Kind, Token, trivia};

/// How deep states, blocks and expressions may each nest.
pub const MOST_NESTING: u32 = 200;

/// What no state can be named.
pub const RESERVED_FOR_STATES: [&str; 4] = ["pop", "push", "history", "deep"];
/// What no action or value can be named.
pub const RESERVED_FOR_VALUES: [&str; 6] = ["if", "else", "raise", "discard", "true", "false"];
const NAME_HELP: &str = "a name is letters, digits and `_`, with no digit first";

/// Whether `text` is one name, with no dots.
pub fn is_name(text: &str) -> bool {
    text.starts_with(lexer::starts_name) && text.chars().all(unicode_ident::is_xid_continue)
}
