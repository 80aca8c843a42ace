//! Carries packets between a server and its clients in one process, and counts them. The addresses are only names.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Instant;

use super::{HEADER_BYTES, Link, Packet, Peer, Traffic};

const PORT: u16 = 7777;
pub(crate) const SERVER_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), PORT);
const FIRST_CLIENT_IP: u32 = Ipv4Addr::LOCALHOST.to_bits() + 1;

fn client_address(index: usize) -> SocketAddr {
    SocketAddr::from((Ipv4Addr::from_bits(FIRST_CLIENT_IP + index as u32), PORT))
}

fn client_index(address: SocketAddr) -> Option<usize> {
    let IpAddr::V4(ip) = address.ip() else { return None };
    Some(ip.to_bits().checked_sub(FIRST_CLIENT_IP)? as usize)
}

/// Hands the clients the packets that have arrived for them, and returns the server's.
pub(crate) fn deliver(link: &mut Link, now: Instant, clients: &mut [Option<impl Peer>]) -> Vec<(SocketAddr, Packet)> {
    let mut packets_for_server = Vec::new();
    while let Some((from, packet)) = link.receive(now) {
        let Some(index) = client_index(packet.to) else {
            packets_for_server.push((from, packet));
            continue;
        };
        if let Some(Some(client)) = clients.get_mut(index) {
            client.handle_packet(now, from, &packet.bytes);
        }
    }
    packets_for_server
}

pub(crate) fn send_from_server(link: &mut Link, now: Instant, server: &mut dyn Peer, traffic: &mut [Traffic]) {
    while let Some(packet) = server.poll_packet() {
        if let Some(traffic) = client_index(packet.to).and_then(|index| traffic.get_mut(index)) {
            traffic.down_bytes += packet.bytes.len() as u64 + HEADER_BYTES;
        }
        link.send(now, SERVER_ADDRESS, packet);
    }
}

pub(crate) fn send_from_client(
    link: &mut Link,
    now: Instant,
    index: usize,
    client: &mut dyn Peer,
    traffic: &mut Traffic,
) {
    while let Some(packet) = client.poll_packet() {
        traffic.up_bytes += packet.bytes.len() as u64 + HEADER_BYTES;
        link.send(now, client_address(index), packet);
    }
}
