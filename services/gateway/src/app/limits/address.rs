//! Who a request comes from.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Ranges of addresses.
#[derive(Clone, Debug, Default)]
pub struct Ranges(Vec<IpNet>);

#[derive(Debug, thiserror::Error)]
#[error("{0} is neither an address nor a range such as 10.0.0.0/8")]
pub struct BadRange(String);

impl std::str::FromStr for Ranges {
    type Err = BadRange;

    fn from_str(list: &str) -> Result<Self, BadRange> {
        let range = |text: &str| {
            text.parse()
                .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
                .map_err(|_| BadRange(text.into()))
        };
        let texts = list.split([',', ' ']).filter(|text| !text.is_empty());
        texts.map(range).collect::<Result<_, _>>().map(Self)
    }
}

impl Ranges {
    pub fn contain(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

/// Each proxy appends the address that it saw, and the client can write whatever comes before. So
/// the list is read from its end, for as long as the address so far is a trusted proxy's.
pub fn client_of(peer: IpAddr, headers: &HeaderMap, trusted_proxies: &Ranges) -> IpAddr {
    let mut client = peer.to_canonical();
    if !trusted_proxies.contain(client) {
        return client;
    }
    let lines = headers.get_all("x-forwarded-for").into_iter().rev();
    for hop in lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')) {
        let Some(address) = parse_hop(hop) else { break };
        client = address;
        if !trusted_proxies.contain(client) {
            break;
        }
    }
    client
}

/// Some load balancers add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let text = std::str::from_utf8(hop).ok()?.trim();
    let bare = text.trim_matches(['[', ']']).parse::<IpAddr>();
    bare.or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip()))
        .ok()
        .map(|address| address.to_canonical())
}

/// One IPv6 subscriber has a whole /64 to choose from.
pub fn subscriber_of(address: IpAddr) -> Ipv6Addr {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_trusted_proxies_have_appended_counts() {
        let trusted = "10.0.0.0/8, fd00::1".parse().unwrap();
        for (peer, lines, client) in [
            ("192.0.2.1", &["198.51.100.1"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["198.51.100.9, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["198.51.100.9", "192.0.2.1,10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["é, 192.0.2.1:4711"], "192.0.2.1"),
            ("10.0.0.1", &["198.51.100.9, unknown"], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["::ffff:192.0.2.1"], "192.0.2.1"),
            ("fd00::1", &["[2001:db8::7]:4711"], "2001:db8::7"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", line.as_bytes().try_into().unwrap());
            }
            assert_eq!(client_of(peer.parse().unwrap(), &headers, &trusted).to_string(), client);
        }
    }
}
