//! The addresses in a text, as a browser or a Markdown client would follow them.

use std::ops::Range;
use std::sync::LazyLock;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use url::Url;

use super::pattern;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub url: String,
    /// The whole construct, in bytes.
    pub range: Range<usize>,
    /// A client fetches it without a click.
    pub is_image: bool,
}

/// Markdown links and images in every style, the addresses in raw HTML, and bare URLs.
pub fn find(text: &str) -> Vec<Link> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?i)(?:(?:src|srcset|href|action|poster|data|background)\s*=\s*|url\s*\(\s*)(?:"([^"]*)|'([^']*)|([^\s>)]+))"#,
        )
    });
    let mut links = Vec::new();
    if text.contains(['[', '<']) {
        for (event, range) in Parser::new(text).into_offset_iter() {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    links.push(Link { url: dest_url.to_string(), range, is_image: true });
                }
                Event::Start(Tag::Link { dest_url, link_type, .. })
                    if link_type != pulldown_cmark::LinkType::Email =>
                {
                    links.push(Link { url: dest_url.to_string(), range, is_image: false });
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    for found in ATTRIBUTE.captures_iter(&text[range.clone()]) {
                        let url = found.iter().skip(1).flatten().next().map_or("", |url| url.as_str());
                        let attribute = found[0].to_lowercase();
                        let (is_image, is_set) =
                            (!attribute.starts_with("href"), attribute.starts_with("srcset"));
                        for url in url.split(|c| is_set && c == ',') {
                            let url =
                                if is_set { url.split_whitespace().next().unwrap_or_default() } else { url };
                            links.push(Link { url: url.to_owned(), range: range.clone(), is_image });
                        }
                    }
                }
                _ => {}
            }
        }
    }
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    for bare in finder.links(text) {
        // Clients link `www.` and full URLs, but not a file name such as `notes.txt`.
        let linked = bare.as_str().contains("://") || bare.as_str().to_lowercase().starts_with("www.");
        if linked && !links.iter().any(|link| link.range.contains(&bare.start()) && link.url == bare.as_str())
        {
            links.push(Link {
                url: bare.as_str().to_owned(),
                range: bare.start()..bare.end(),
                is_image: false,
            });
        }
    }
    links
}

/// Replaces each unwanted link by a notice, until none is left. Returns the URLs that were removed.
pub fn remove(text: &mut String, unwanted: impl Fn(&Link) -> bool) -> Vec<String> {
    let mut removed = Vec::new();
    // Removing one link can join its neighbours into another, so look again.
    loop {
        let mut found: Vec<Link> = find(text).into_iter().filter(&unwanted).collect();
        if found.is_empty() {
            return removed;
        }
        found.sort_by_key(|link| (link.range.start, std::cmp::Reverse(link.range.end)));
        let (mut kept, mut end) = (String::new(), 0);
        for link in found {
            if link.range.start >= end {
                kept += &text[end..link.range.start];
                kept += "‹link removed›";
                removed.push(link.url);
            }
            end = end.max(link.range.end);
        }
        *text = kept + &text[end..];
    }
}

/// Makes raw HTML show as text.
pub fn escape_html(text: &mut String) {
    let is_html = |event: &Event| matches!(event, Event::Html(_) | Event::InlineHtml(_));
    let ranges: Vec<_> = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| is_html(event))
        .map(|(_, range)| range)
        .collect();
    for range in ranges.into_iter().rev() {
        let escaped = text[range.clone()].replace('<', "&lt;");
        text.replace_range(range, &escaped);
    }
}

/// An http(s) address, with the scheme supplied if it was left out. `None` for anything doubtful.
pub fn parse(address: &str) -> Option<Url> {
    let address = address.trim();
    if address.contains('\\') || address.starts_with('/') {
        return None;
    }
    let url = match Url::parse(address) {
        Err(url::ParseError::RelativeUrlWithoutBase) => Url::parse(&format!("https://{address}")),
        parsed => parsed,
    };
    // In HTML an entity such as `&sol;` would end the host early.
    let is_plain = |host: &str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    url.ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
            && url.domain().is_none_or(is_plain)
    })
}

/// The host that a request for `address` goes to, in lower case.
pub fn host(address: &str) -> Option<String> {
    parse(address)?.host_str().map(|host| host.trim_end_matches('.').to_owned())
}

/// Whether `host` is `domain` or lies below it.
pub fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(&domain.to_lowercase()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
