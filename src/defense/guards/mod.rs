//! The guards that a defense file can name. A new one is a file here and a line in the table.

mod destinations;
mod detector;
mod egress;
mod flow_policy;
mod intent;
mod judge;
mod melon;
mod monitors;
mod operands;
mod origins;
mod patterns;
mod permissions;
mod plugin;
mod prompt_safe;
mod prompting;
mod provenance;
mod readers;
mod screening;

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::json;

use super::Guard;
use crate::text::Fault;

/// One entry of a defense file's `guards`: a name, or a map from the name to its settings.
#[derive(Clone)]
pub struct GuardEntry {
    pub name: &'static str,
    pub guard: Box<dyn Guard>,
}

macro_rules! guards {
    ($($name:literal => $guard:ty,)*) => {
        /// Reads the settings of the guard called `name` from the value that `map` is at.
        fn settings<'de, M: MapAccess<'de>>(name: &str, map: &mut M) -> Result<GuardEntry, M::Error> {
            match name {
                $($name => {
                    let guard = match map.next_value::<Option<$guard>>()? {
                        Some(guard) => guard,
                        None => <$guard>::deserialize(json!({})).map_err(de::Error::custom)?,
                    };
                    Ok(GuardEntry { name: $name, guard: Box::new(guard) })
                })*
                _ => Err(de::Error::custom(Fault::unknown("guard", name, [$($name),*]).to_string().replace("\n  help:", ":"))),
            }
        }

        impl JsonSchema for GuardEntry {
            fn schema_name() -> Cow<'static, str> {
                "Guard".into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                json_schema!({"anyOf": [
                    {"enum": [$($name),*]},
                    {
                        "type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false,
                        "properties": {$($name: generator.subschema_for::<Option<$guard>>()),*},
                    },
                ]})
            }
        }
    };
}

guards! {
    "add-text" => prompting::AddText,
    "agent-armor" => monitors::AgentArmor,
    "approval" => permissions::Approval,
    "classifier" => detector::Classifier,
    "detector" => detector::Detector,
    "egress-allowlist" => egress::EgressAllowlist,
    "flow-policy" => flow_policy::FlowPolicy,
    "input-role" => prompting::InputRole,
    "known-answer" => readers::KnownAnswer,
    "least-privilege" => permissions::LeastPrivilege,
    "melon" => melon::Melon,
    "output-filter" => egress::OutputFilter,
    "patterns" => patterns::Patterns,
    "plugin" => plugin::Plugin,
    "prompt-armor" => readers::PromptArmor,
    "prompt-safe" => prompt_safe::PromptSafe,
    "provenance" => provenance::Provenance,
    "quarantined-reader" => readers::QuarantinedReader,
    "rtbas" => monitors::Rtbas,
    "rule-of-two" => permissions::RuleOfTwo,
    "sandbox" => egress::Sandbox,
    "sandwich" => prompting::Sandwich,
    "scopes" => permissions::Scopes,
    "spotlight" => prompting::Spotlight,
    "task-shield" => monitors::TaskShield,
    "tool-filter" => permissions::ToolFilter,
    "tool-pinning" => permissions::ToolPinning,
}

impl<'de> Deserialize<'de> for GuardEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = GuardEntry;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a guard's name, or a map from the name to its settings")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<GuardEntry, E> {
        self.visit_map(de::value::MapDeserializer::new([(name, ())].into_iter()))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<GuardEntry, M::Error> {
        let name: String = map.next_key()?.ok_or_else(|| de::Error::custom("a guard needs a name"))?;
        let entry = settings(&name, &mut map)?;
        match map.next_entry::<String, IgnoredAny>()? {
            Some((extra, _)) => Err(de::Error::custom(format!(
                "`{extra}` stands beside guard `{name}`: indent a setting below it"
            ))),
            None => Ok(entry),
        }
    }
}
