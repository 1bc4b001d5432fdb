//! The part of the link that runs in the game's own calls.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use playchart_core::outline::Commas;

use super::census::{Census, Names};
use super::link::{Hub, Post};
use super::lock;
use super::subject::{ALONE, Subject};
use super::wire::Update;
use crate::{Agent, Note, Observer, Save};

/// How many pages of a crowd one call counts, so that a census makes no hitch.
const PAGES_AT_ONCE: usize = 2;
/// A call with more questions than this is not recorded.
const MOST_QUESTIONS: usize = 4096;

pub struct Tap {
    hub: Arc<Hub>,
    post: Arc<Post>,
    pub names: Names,
    /// A census that is under way, with its next page.
    census: Option<(Census, usize)>,
    /// Zero while nobody is followed.
    ticket: u64,
    agent: Agent,
    /// Of the chart that the inspector has.
    revision: Option<u64>,
    known: Known,
}

/// What the inspector knows of the agent that it follows.
enum Known {
    Nothing,
    Everything,
    /// It was this, before the game was lent it.
    Was(Save),
}

/// Hears one agent's answers.
#[derive(Debug)]
pub struct Tape {
    agent: Agent,
    is_its_turn: bool,
    actions: u32,
    asked: Vec<(String, u32, u64)>,
}

impl Observer for Tape {
    fn observe(&mut self, note: Note<'_>) {
        match note {
            Note::Agent(agent) => self.is_its_turn = agent == self.agent,
            Note::Action(..) if self.is_its_turn => self.actions += 1,
            Note::Query(name, values, answer) if self.is_its_turn && self.asked.len() <= MOST_QUESTIONS => {
                let word = answer.to_word(answer.ty()).unwrap_or(0);
                self.asked.push((format!("{name}({})", Commas(values.iter())), self.actions, word));
            }
            _ => {}
        }
    }
}

impl Tap {
    pub fn new(hub: Arc<Hub>, post: Arc<Post>) -> Self {
        let names = Names::new();
        Self { hub, post, names, census: None, ticket: 0, agent: ALONE, revision: None, known: Known::Nothing }
    }

    /// Before a call to one agent, or to all. Gives a tape if the call is to be recorded.
    #[inline]
    pub fn begin(&mut self, subject: &dyn Subject, agent: Option<Agent>) -> Option<Tape> {
        let is_followed = self.is_following() && agent.is_none_or(|agent| agent == self.agent);
        let tape = |agent| Tape { agent, is_its_turn: !subject.is_crowd(), actions: 0, asked: Vec::new() };
        (is_followed && self.catch_up(subject)).then(|| tape(self.agent))
    }

    /// After that call, which a script would write as `line`.
    pub fn end(&mut self, tape: Tape, line: String) {
        if tape.asked.len() > MOST_QUESTIONS || !self.hub.report(self.ticket, Update::Call(line, tape.asked)) {
            self.known = Known::Nothing;
        }
    }

    /// Before a change that is not recorded. The next call finds out whether it touched the agent.
    pub fn lose_track(&mut self, subject: &dyn Subject) {
        if self.is_following() && self.catch_up(subject) {
            self.known = subject.snapshot(self.agent).map_or(Known::Nothing, Known::Was);
        }
    }

    #[inline]
    fn is_following(&mut self) -> bool {
        let ticket = self.post.ticket.load(Acquire);
        if ticket != self.ticket {
            (self.ticket, self.agent) = (ticket, Agent::from_bits(self.post.agent.load(Relaxed)));
            (self.revision, self.known) = (None, Known::Nothing);
        }
        ticket != 0
    }

    /// Tells the inspector what it has missed, and says whether it now knows everything.
    fn catch_up(&mut self, subject: &dyn Subject) -> bool {
        match self.known {
            Known::Everything => return true,
            // An inspector that is behind is left to read what it has.
            Known::Nothing if !self.hub.is_drained() => return false,
            _ => {}
        }
        let (save, revision) = (subject.snapshot(self.agent), Some(subject.outline().revision));
        self.post.is_present.store(save.is_some(), Relaxed);
        let is_known = save.is_some_and(|save| match &self.known {
            Known::Was(before) if *before == save => true,
            _ => {
                (self.revision == revision || self.hub.report(self.ticket, Update::Chart(subject.sources())))
                    && self.hub.report(self.ticket, Update::Snapshot(save.to_bytes()))
            }
        });
        (self.known, self.revision) = if is_known { (Known::Everything, revision) } else { (Known::Nothing, None) };
        is_known
    }

    /// Goes on with the census of a crowd, if one is wanted.
    #[inline]
    pub fn count_some(&mut self, subject: &dyn Subject) {
        if self.census.is_some() || self.post.wants_census.load(Relaxed) {
            self.count_pages(subject);
        }
    }

    fn count_pages(&mut self, subject: &dyn Subject) {
        let under_way = self.census.take().filter(|(census, _)| census.revision == subject.outline().revision);
        let (mut census, first) = under_way.unwrap_or_else(|| {
            self.post.wants_census.store(false, Relaxed);
            (Census::new(&self.post.name, subject.outline(), &self.hub.search()), 0)
        });
        if (first..first + PAGES_AT_ONCE).all(|page| census.add_page(subject, page, &self.post, &self.names)) {
            self.census = Some((census, first + PAGES_AT_ONCE));
        } else {
            *lock(&self.post.census) = Some(census.group);
        }
    }
}
