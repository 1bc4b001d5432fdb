//! The loop that runs bytecode.

use super::code::{ELAPSED, FRAME_HEADER, Instruction, NOW, OUTSIDE, Routine};
use super::host::{Call, Glimpse, Host};
use super::image::{Bound, Memory, Scratch};
use crate::error::Fault;
use crate::observe::Signal;
use crate::outline::{FunctionId, StateId, TaskId};
use crate::plan::{ARGUMENT, Kind, RESULT};
use crate::runtime::Phase;
use crate::ticket::Ticket;
use crate::value::Word;
use crate::{ops, random};

/// Runs one procedure to its end, and gives its result.
#[inline(never)]
pub(super) fn execute<M, H: Host + ?Sized>(
    chart: &Bound<M>,
    routine: Routine,
    argument: u64,
    memory: &mut Memory,
    scratch: &mut Scratch,
    host: &mut H,
) -> u64 {
    let registers = &mut memory.registers[..];
    let code = &chart.image.code;
    let instructions = &code.instructions[..];
    macro_rules! at {
        ($register:expr) => {
            registers[$register as usize]
        };
    }
    (at!(NOW), at!(ELAPSED)) = (scratch.clock.now, scratch.clock.elapsed);
    at!(routine.frame) = OUTSIDE;
    at!(routine.frame + FRAME_HEADER + ARGUMENT) = argument;
    let mut next = routine.address;
    macro_rules! give {
        ($frame:expr, $result:expr) => {{
            let result = $result;
            if at!($frame) == OUTSIDE {
                return result;
            }
            next = at!($frame) as u32;
            at!($frame + FRAME_HEADER + RESULT) = result;
        }};
    }
    loop {
        let instruction = &instructions[next as usize];
        next += 1;
        match *instruction {
            Instruction::Load { to, word } => at!(to) = word,
            Instruction::Copy { to, from } => at!(to) = at!(from),
            Instruction::Apply { op, to, left, right } => at!(to) = op.apply(at!(left), at!(right)),
            Instruction::ApplyWord { op, to, left, right } => at!(to) = op.apply(at!(left), right),
            Instruction::AddWord { to, left, right } => at!(to) = ops::word_add(at!(left), right),
            Instruction::Earliest { to, bound, moment, offset, or_now } => {
                let (moment, now) = (ops::word_add(at!(moment), offset), at!(NOW));
                at!(to) =
                    at!(bound).min(if or_now { ops::unless_past(moment, now) } else { ops::if_later(moment, now) });
            }
            Instruction::Jump(to) => next = to,
            Instruction::Branch { from, low, span, inside, to } => {
                if (at!(from).wrapping_sub(low) <= span.into()) == inside {
                    next = to;
                }
            }
            Instruction::Compare { op, left, right, expect, to } => {
                if (op.apply(at!(left), at!(right)) != 0) == expect {
                    next = to;
                }
            }
            Instruction::CompareWord { op, left, right, expect, to } => {
                if (op.apply(at!(left), right) != 0) == expect {
                    next = to;
                }
            }
            Instruction::Table { from, low, addresses, otherwise } => {
                let index = at!(from).wrapping_sub(low.into());
                next = match index < addresses.len.into() {
                    true => code.addresses[addresses.start as usize + index as usize],
                    false => otherwise,
                };
            }
            Instruction::Search { from, ranges, otherwise } => {
                let (word, ranges) = (at!(from), ranges.of(&code.ranges));
                let found = ranges.get(ranges.partition_point(|(range, _)| range.high < word));
                next = found.filter(|(range, _)| range.low <= word).map_or(otherwise, |&(_, to)| to);
            }
            Instruction::Call { frame, to } => {
                at!(frame) = next.into();
                next = to;
            }
            Instruction::Return { frame, from } => give!(frame, at!(from)),
            Instruction::ReturnWord { frame, word } => give!(frame, word),
            Instruction::Act { function, registers: run } => host.act(call(chart, function, run.of(registers))),
            Instruction::ActWords { function, words } => host.act(call(chart, function, words.of(&code.words))),
            Instruction::Ask { function, registers: run, to } => {
                let call = call(chart, function, run.of(registers));
                let answer = call.signature().result().and_then(|ty| host.ask(call).to_word(ty));
                if answer.is_none() {
                    (scratch.late_fault, scratch.wrongly_answered) = (Some(Fault::WrongAnswer), function.0);
                }
                at!(to) = answer.unwrap_or(0);
            }
            Instruction::Start { task, registers: run } => {
                host.start(task_call(chart, task, &run.of(registers)[1..]), Ticket::from_bits(at!(run.start)));
            }
            Instruction::Cancel { task, ticket } => {
                host.cancel(task_call(chart, task, &[]), Ticket::from_bits(at!(ticket)))
            }
            Instruction::Random { kind, generator, to, bounds } => {
                let (a, b) = (at!(bounds), at!(bounds + 1));
                at!(to) = draw(kind, &mut at!(generator), a, b);
            }
            Instruction::Raise { event, registers: run } => scratch.queue.raise(event, run.of(registers)),
            Instruction::Discard { events } => {
                if let Some(held) = &mut memory.held {
                    let dropped = |event| host.__signal(&chart.image.outline, Signal::Dropped(event));
                    held.discard(events.of(&code.events), dropped);
                }
            }
            Instruction::Choose(rule) => scratch.choice.get_or_insert_default().choose(rule),
            Instruction::Path { number, leaves } => scratch.choice.get_or_insert_default().path(number, at!(leaves)),
            Instruction::Finish => memory.phase = Phase::Finishing,
            Instruction::Signal(signal) => report(chart, signal, registers, host),
            Instruction::SignalLocked { rule, by } => {
                report(chart, Signal::Locked(rule, StateId(at!(by) as u32)), registers, host);
            }
        }
    }
}

#[inline(always)]
fn report<M, H: Host + ?Sized>(chart: &Bound<M>, signal: Signal, registers: &[u64], host: &mut H) {
    host.__glimpse(signal, Glimpse(registers));
    host.__signal(&chart.image.outline, signal);
}

#[inline(always)]
pub(super) fn call<'a, M>(chart: &'a Bound<M>, function: FunctionId, words: &'a [u64]) -> Call<'a> {
    let types = chart.image.outline.functions[function.index()].params();
    Call { id: chart.host_ids[function.index()], function, types, words, image: &chart.image }
}

#[inline(never)]
fn task_call<'a, M>(chart: &'a Bound<M>, task: TaskId, words: &'a [u64]) -> Call<'a> {
    let outline = &chart.image.outline;
    let (function, types) = (outline.functions.len() + task.index(), outline.tasks[task.index()].signature.params());
    let id = chart.host_ids[function];
    Call { id, function: FunctionId(function as u32), types: &types[..words.len()], words, image: &chart.image }
}

fn draw(kind: Kind, generator: &mut u64, a: u64, b: u64) -> u64 {
    match kind {
        Kind::Int => random::int(generator, Word::from_word(a), Word::from_word(b)).to_word(),
        Kind::Float => random::float(generator, Word::from_word(a), Word::from_word(b)).to_word(),
        _ => random::word(generator, a, b),
    }
}
