//! Text to a syntax tree. The parser recovers from errors, so that one run finds them all.

pub mod ast;
mod cursor;
mod expr;
mod items;
mod lexer;
pub mod literal;
mod rules;

pub(crate) use items::parse;

/// How deep states, blocks and expressions may each nest.
pub(crate) const MOST_NESTING: u32 = 200;

/// Whether `text` is one name, with no dots.
pub fn is_name(text: &str) -> bool {
    text.starts_with(lexer::starts_name) && text.chars().all(unicode_ident::is_xid_continue)
}
