//! What a game and an inspector say to each other. It may change in any release.
//!
//! The inspector starts with `GREETING`, and the game answers with it.
//! A message is its length in four little-endian bytes, then itself in postcard.

#![allow(missing_docs, reason = "the fields that need a word have one")]

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const PORT: u16 = 7437;
/// How the greeting of every version begins.
pub(super) const OPENING: &[u8] = b"playchart inspect ";
const GREETING: &[u8] = concat!("playchart inspect ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
pub const MOST_REQUEST_BYTES: usize = 1 << 16;
pub const MOST_REPORT_BYTES: usize = 1 << 26;
/// A side that neither reads nor writes for this long is given up.
pub const PATIENCE: Duration = Duration::from_secs(5);
const BETWEEN_LOOKS: Duration = Duration::from_millis(8);

/// All that the inspector wants. It says so again and again, and each time gets a census.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub search: Search,
    pub follow: Option<Follow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// Some part of the name of an agent, or of a state that it is in.
    pub text: String,
    /// The whole name of a state that it must be in, unless this is empty.
    pub state: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follow {
    /// Not zero, and new each time. It marks the reports that answer this.
    pub ticket: u64,
    pub target: Target,
}

/// An agent. After the game has restarted, the name of its machine or crowd still finds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub post: u64,
    pub post_name: String,
    pub index: u32,
    pub generation: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// With whether the agent that is followed is there.
    Census(Vec<Group>, bool),
    Followed(u64, Update),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Update {
    /// The path and text of each file of the chart. A snapshot follows.
    Chart(Vec<(String, String)>),
    /// A save.
    Snapshot(Vec<u8>),
    /// A line of a script, and each question with the number of actions before it and its answer. A `finish` also
    /// names the state that started the task, since a replay has other tickets than the game.
    Call(String, Vec<(String, u32, u64)>, Option<String>),
}

/// A crowd, or the single machines of one chart.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub chart: String,
    pub agents: u64,
    /// Each state, with its depth and how many are in it.
    pub states: Vec<(String, u32, u64)>,
    /// The first of those that the search finds.
    pub found: Vec<Found>,
    pub has_more: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    pub target: Target,
    pub name: String,
    pub leaves: Vec<String>,
}

/// A message with its length.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).unwrap_or_else(|_| vec![0; 4]);
    let length = u32::try_from(bytes.len() - 4).unwrap_or(u32::MAX);
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

/// One end of a connection.
#[derive(Debug)]
pub struct Wire {
    stream: TcpStream,
    unread: Vec<u8>,
    is_greeted: bool,
    most_bytes: usize,
}

impl Wire {
    /// Greets the other end, whose messages may have `most_bytes`.
    ///
    /// # Errors
    /// The socket's.
    pub fn new(mut stream: TcpStream, most_bytes: usize) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(GREETING)?;
        Ok(Self { stream, unread: Vec::new(), is_greeted: false, most_bytes })
    }

    /// Writes what [`encode`] gave.
    ///
    /// # Errors
    /// The socket's.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes)
    }

    /// The messages that have come, after a moment's wait if there are none.
    ///
    /// # Errors
    /// The socket's, or `InvalidData` if the other end is no playchart of this version.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Vec<T>> {
        let mut chunk = [0; 1 << 16];
        // A time-out cannot do the waiting: Windows leaves a socket undefined after one.
        self.stream.set_nonblocking(true)?;
        let read = self.stream.read(&mut chunk);
        self.stream.set_nonblocking(false)?;
        match read {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => self.unread.extend_from_slice(&chunk[..count]),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(BETWEEN_LOOKS)
            }
            Err(cause) => return Err(cause),
        }
        let invalid = |cause| io::Error::new(ErrorKind::InvalidData, cause);
        let (mut rest, mut messages) = (&self.unread[..], Vec::new());
        if !self.is_greeted {
            match rest.strip_prefix(GREETING) {
                Some(after) => (rest, self.is_greeted) = (after, true),
                None if GREETING.starts_with(rest) => return Ok(messages),
                None => return Err(invalid("it is not a game with this version of playchart")),
            }
        }
        while let Some((length, after)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            if length > self.most_bytes {
                return Err(invalid("it sent a message over the size limit"));
            }
            let Some((message, after)) = after.split_at_checked(length) else { break };
            messages.push(postcard::from_bytes(message).map_err(|_| invalid("it sent a message that makes no sense"))?);
            rest = after;
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Ok(messages)
    }
}
