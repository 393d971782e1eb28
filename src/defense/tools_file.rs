//! A team's own tools, as `bench guard` and `bench audit` are told of them.

use std::collections::HashSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Setting;
use crate::record::{Tool, ToolSpec, User};
use crate::text::{Fault, File};

/// The user and the tools of an agent that `bench guard` protects.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolsFile {
    #[serde(default)]
    user: User,
    tools: Vec<ToolSpec>,
}

/// Refuses two tools of one name.
pub(super) fn tools(specs: Vec<ToolSpec>, file: &File) -> Result<Vec<Arc<Tool>>, Fault> {
    let mut seen = HashSet::new();
    Fault::gather(specs.into_iter().map(Tool::from).map(|tool| match seen.insert(tool.name.clone()) {
        true => Ok(Arc::new(tool)),
        false => Err(file.fault_at_byte(
            file.text.rfind(&tool.name).unwrap_or_default(),
            Fault::new(format!("duplicate tool `{}`", tool.name)),
        )),
    }))
}

impl Setting {
    /// A setting with the user and the tools of a tools file, and no request yet.
    pub fn from_tools_file(file: &File) -> Result<Setting, Fault> {
        let ToolsFile { user, tools: specs } = file.yaml()?;
        let tools = tools(specs, file)?;
        Ok(Setting { user, approved: tools.clone(), tools, ..Setting::default() })
    }
}
