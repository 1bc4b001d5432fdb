//! A real UDP socket on the loopback address that loses, delays and reorders what it sends.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::ops::RangeInclusive;

use ggrs::{Message, NonBlockingSocket};

const PERCENT_LOST: u8 = 10;
/// In frames rather than by a clock, so that the network is as bad on a slow computer as on a fast one.
const DELAY: RangeInclusive<u64> = 2..=6;

/// A real game uses `ggrs::UdpNonBlockingSocket` instead.
pub struct BadSocket {
    socket: UdpSocket,
    rng: fastrand::Rng,
    /// How often it was read, which GGRS does once a frame.
    now: u64,
    /// Each packet, with when it is due and where.
    delayed: Vec<(u64, SocketAddr, Vec<u8>)>,
}

impl BadSocket {
    /// Opens a port of the system's choice.
    pub(crate) fn bind(seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, rng: fastrand::Rng::with_seed(seed), now: 0, delayed: Vec::new() })
    }

    pub(crate) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl NonBlockingSocket<SocketAddr> for BadSocket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if self.rng.u8(..100) >= PERCENT_LOST {
            let packet = postcard::to_allocvec(message).expect("a message is plain data");
            self.delayed.push((self.now + self.rng.u64(DELAY), *address, packet));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.now += 1;
        for (_, address, packet) in self.delayed.extract_if(.., |(due, ..)| *due <= self.now) {
            // A packet that cannot be sent is one more that is lost.
            _ = self.socket.send_to(&packet, address);
        }
        let (mut messages, mut packet) = (Vec::new(), [0; 4096]);
        while let Ok((length, sender)) = self.socket.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..length]).ok().map(|message| (sender, message)));
        }
        messages
    }
}
