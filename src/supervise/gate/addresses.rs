//! Which addresses are on the public internet. Any other needs its host to be listed by name.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Whether an address is neither this machine's loopback, nor private, link-local or set aside in some other way.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_set_aside = matches!(
        address.octets(),
        [0, ..] // "This network", which reaches this machine.
            | [100, 64..=127, ..] // Shared by carriers and by VPNs.
            | [192, 0, 0, _] // Protocol assignments.
            | [192, 88, 99, _] // 6to4 relays.
            | [198, 18..=19, ..] // Benchmarks.
            | [224..=255, ..] // Multicast, reserved and broadcast.
            | [168, 63, 129, 16] // Azure's services for a virtual machine.
    );
    !(is_set_aside
        || address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let carried =
        |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // Mapped, NAT64, 6to4 and ISATAP addresses lead to the IPv4 address that they carry.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => carried(high, low),
        [_, _, _, _, 0 | 0x200, 0x5efe, high, low] if !carried(high, low) => false,
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => false,
        [0x2000..=0x3fff, ..] => true,
        // Nothing else is global unicast.
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_on_the_internet_are_public() {
        for (kind, expected, addresses) in [
            (
                "ordinary",
                true,
                "1.1.1.1 223.255.255.255 2606:4700::1 2001:200::1",
            ),
            (
                "beside a range",
                true,
                "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 198.20.0.0",
            ),
            ("loopback", false, "127.0.0.1 127.255.0.9 ::1"),
            ("unspecified", false, "0.0.0.0 0.1.2.3 ::"),
            (
                "private",
                false,
                "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 fc00::1 fd12::1 fec0::1",
            ),
            (
                "link-local",
                false,
                "169.254.0.1 169.254.255.254 fe80::1 febf::1",
            ),
            ("shared", false, "100.64.0.0 100.127.255.255"),
            (
                "set aside",
                false,
                "192.0.0.8 192.88.99.1 198.18.0.1 198.19.255.255 240.0.0.1 168.63.129.16 100::1",
            ),
            (
                "documentation",
                false,
                "192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 3fff::1",
            ),
            ("many at once", false, "224.0.0.1 255.255.255.255 ff02::1"),
            ("mapped", true, "::ffff:1.1.1.1"),
            (
                "mapped",
                false,
                "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.0.1 ::ffff:0.0.0.0",
            ),
            (
                "compatible or translated",
                false,
                "::127.0.0.1 ::1.1.1.1 ::ffff:0:10.0.0.1",
            ),
            ("NAT64", true, "64:ff9b::1.1.1.1"),
            (
                "NAT64",
                false,
                "64:ff9b::127.0.0.1 64:ff9b::192.168.0.1 64:ff9b:1::1.1.1.1",
            ),
            ("6to4", true, "2002:101:101::1"),
            ("6to4", false, "2002:7f00:1::1 2002:a00:1::1"),
            (
                "ISATAP and Teredo",
                false,
                "2606:4700::5efe:10.0.0.1 2001:0:101:101::1",
            ),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(
                    is_public(address.parse().unwrap()),
                    expected,
                    "{kind}: {address}"
                );
            }
        }
    }
}
