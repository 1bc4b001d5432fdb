//! Imported charts, held to what their files mean.

mod animator;
mod bad_input;
mod cases;
mod corpus;
mod mermaid;
mod names;
mod numbers;
mod pick;
mod plantuml;
mod real_xstate;
mod real_xstate_source;
mod scxml;
mod scxml_code;
mod sketch;
mod standard;
mod support;
mod xstate;
mod xstate_source;
