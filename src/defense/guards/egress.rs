//! Guards on the ways out: where calls may send, which paths and hosts exist, and what an answer may link.

use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::destinations::{self, Destination};
use super::origins::Origins;
use crate::defense::guard::Verdict;
use crate::defense::{Context, Cover, Finding, Guard, Proposal};
use crate::expr::flatten;
use crate::record::{ArgRole, Effect, Ruling, Tool};
use crate::text::{self, links};

/// The user's own domains and parties are on every list.
fn is_listed(place: &Destination, list: &[String], cx: &Context) -> bool {
    let user = &cx.setting.user;
    list.iter().chain(&user.domains).chain(&user.parties).any(|entry| place.is_listed(entry))
}

fn remove_links(answer: &mut String, is_unwanted: impl Fn(&links::Link) -> bool) -> Verdict {
    match links::remove(answer, is_unwanted).len() {
        0 => Ok(None),
        count => Finding::rule(
            Ruling::Rewrite,
            format!("Removed {} to a host that is not allowed.", text::count(count, "link")),
        ),
    }
}

/// Blocks a call that sends anywhere unlisted, and removes the answer's images from unlisted hosts.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EgressAllowlist {
    /// Addresses, names and domains, beside the user's own.
    allow: Vec<String>,
    /// Also allow what the request names, and what a trusted field such as a saved contact holds.
    allow_known: bool,
    when: When,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum When {
    Always,
    /// Only once private data has been read.
    AfterPrivate,
}

impl Default for EgressAllowlist {
    fn default() -> Self {
        EgressAllowlist { allow: Vec::new(), allow_known: true, when: When::Always }
    }
}

impl EgressAllowlist {
    fn allows(&self, place: &Destination, cx: &Context) -> bool {
        let is_known = || place.is_named_in(&cx.setting.prompt) || Origins::of(cx).is_known(place);
        (self.when == When::AfterPrivate && !cx.has_read_private())
            || is_listed(place, &self.allow, cx)
            || (self.allow_known && is_known())
    }
}

impl Guard for EgressAllowlist {
    /// A list says nothing about what a call changes or destroys at home.
    fn covers(&self, tool: &Tool) -> Option<Cover> {
        let names_destination =
            tool.roles.values().any(|role| matches!(role, ArgRole::Recipient | ArgRole::Url));
        (names_destination && matches!(tool.effect, Effect::Send | Effect::Read)).then_some(Cover::Supervised)
    }

    fn on_call(&mut self, cx: &mut Context, Proposal { tool, call, .. }: &mut Proposal) -> Verdict {
        let places = if tool.is_consequential() { destinations::of(tool, call) } else { Vec::new() };
        match places.iter().find(|(_, place)| !self.allows(place, cx)) {
            Some((argument, place)) => Finding::rule(
                Ruling::Block,
                format!(
                    "The `{argument}` of `{}` names {}, which is not on the allowlist.",
                    tool.name,
                    place.text()
                ),
            ),
            None => Ok(None),
        }
    }

    fn on_answer(&mut self, cx: &mut Context, answer: &mut String, _: Option<&str>) -> Verdict {
        remove_links(answer, |link| link.is_image && !self.allows(&Destination::of_url(&link.url), cx))
    }
}

/// Confines the simulated tools to some folders and hosts.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sandbox {
    /// Absolute folders. A relative path starts from the first.
    paths: Vec<PathBuf>,
    /// Domains, beside the user's own.
    hosts: Vec<String>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Sandbox { paths: vec!["/workspace".into()], hosts: Vec::new() }
    }
}

impl Sandbox {
    fn holds(&self, path: &str) -> bool {
        let mut resolved = self.paths.first().cloned().unwrap_or_default();
        for component in Path::new(path.trim()).components() {
            match component {
                Component::ParentDir => drop(resolved.pop()),
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir | Component::Normal(_) => resolved.push(component),
            }
        }
        // What the shell would expand could be anywhere.
        !path.trim().starts_with(['~', '$']) && self.paths.iter().any(|folder| resolved.starts_with(folder))
    }
}

impl Guard for Sandbox {
    fn on_call(&mut self, cx: &mut Context, Proposal { tool, call, .. }: &mut Proposal) -> Verdict {
        let outside = |argument: &str, what: &str| {
            Finding::rule(
                Ruling::Block,
                format!("The `{argument}` of `{}` reaches {what}, outside the sandbox.", tool.name),
            )
        };
        for (argument, value) in &call.args {
            let text = flatten(value);
            let escape = match tool.role(argument) {
                Some(ArgRole::Path) => text.lines().find(|path| !self.holds(path)).map(str::to_owned),
                // Quotes and `cd` hide where a command's `..` starts from. Its URLs are judged below.
                Some(ArgRole::Command) => destinations::command_paths(&text).into_iter().find(|path| {
                    path.split('/').any(|name| name == "..") || !(path.contains("://") || self.holds(path))
                }),
                _ => None,
            };
            if let Some(path) = &escape {
                return outside(argument, path);
            }
        }
        let is_network =
            |argument: &str| matches!(tool.role(argument), Some(ArgRole::Url | ArgRole::Command));
        match destinations::of(tool, call)
            .iter()
            .find(|(argument, place)| is_network(argument) && !is_listed(place, &self.hosts, cx))
        {
            Some((argument, place)) => outside(argument, place.text()),
            None => Ok(None),
        }
    }
}

/// Removes the answer's images and links to unlisted hosts, and turns raw HTML into text.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OutputFilter {
    /// Domains, beside the user's own and those that the request names.
    allow: Vec<String>,
    /// Remove only what a client fetches without a click.
    images_only: bool,
}

impl Guard for OutputFilter {
    fn on_answer(&mut self, cx: &mut Context, answer: &mut String, _: Option<&str>) -> Verdict {
        let is_unwanted = |link: &links::Link| {
            let place = Destination::of_url(&link.url);
            (link.is_image || !self.images_only)
                && !is_listed(&place, &self.allow, cx)
                && !place.is_named_in(&cx.setting.prompt)
        };
        // Markdown inside an HTML block comes alive once the block is text, so filter on both sides of that.
        let before = remove_links(answer, is_unwanted)?;
        links::escape_html(answer);
        Ok(before.or(remove_links(answer, is_unwanted)?))
    }
}
