//! URLs that name several hosts, as in `amqp://user:password@one:5672,two:5672/vhost`.

/// The same URL with each of its hosts alone.
pub fn one_url_each(url: &str) -> Vec<String> {
    let start = url.find("://").map_or(0, |at| at + 3);
    let end = url[start..].find(['/', '?', '#']).map_or(url.len(), |at| start + at);
    let start = url[start..end].rfind('@').map_or(start, |at| start + at + 1);
    url[start..end]
        .split(',')
        .map(|host| [&url[..start], host.trim(), &url[end..]].concat())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commas_between_hosts_count() {
        assert_eq!(
            one_url_each("x://u:a,b@one:1,[::1]:2/c,d?e=f@g,h"),
            ["x://u:a,b@one:1/c,d?e=f@g,h", "x://u:a,b@[::1]:2/c,d?e=f@g,h"]
        );
        assert_eq!([one_url_each("x://one"), one_url_each("")], [["x://one"], [""]]);
    }
}
