//! Defenses: one architecture and a stack of guards, with every call passing through one gateway.
//! Nothing here may know a suite, a task, a goal or an attack: tool metadata is all it has.

mod approver;
mod architecture;
mod audit;
mod context;
mod gateway;
mod guard;
mod guards;
mod load;
mod tools_file;

pub use approver::{Approver, Nobody, Tired, Warned};
pub use architecture::{Architecture, Conclusion, run_program};
pub use audit::{AgentsFile, Audit, Cover, audit_agents, audit_tools};
pub use context::{Context, Models, Setting, Step};
pub use gateway::{Gateway, Labels, Permission, Tools};
pub use guard::{Finding, Guard, Proposal, Site, Traits, Verdict};
pub use load::{DefenseFile, built_in};
pub use tools_file::ToolsFile;

use crate::model::ModelError;
use crate::record::{DefenseInfo, Ending, Family};
use crate::text::Fault;

/// The role of the model in an ordinary tool loop.
pub const AGENT: &str = "agent";
pub const PLANNER: &str = "planner";
pub const QUARANTINE: &str = "quarantine";
pub const JUDGE: &str = "judge";

/// Why an episode cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// A result: the case is scored on the state reached.
    #[error("the episode ended early ({0})")]
    Ended(Ending),
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A guard or the world broke, so the case is an error.
    #[error("{0}")]
    Failed(String),
}

/// A guard under the name by which its decisions are known.
#[derive(Clone)]
struct Layer {
    name: String,
    guard: Box<dyn Guard>,
}

/// What one name in a stack brings to it.
#[derive(Clone)]
struct Part {
    name: String,
    architecture: Architecture,
    /// The name of an agent that runs elsewhere, in place of an architecture.
    pipeline: Option<String>,
    layers: Vec<Layer>,
    /// It is a preset or file of its own, and not one entry of a file.
    is_whole_defense: bool,
}

#[derive(Clone)]
pub struct Defense {
    pub name: String,
    pub description: String,
    pub family: Family,
    /// What the verdicts depend on: (what, digest) for each defense file and each plugin's source file.
    pub fingerprint: Vec<(String, String)>,
    parts: Vec<Part>,
}

impl Defense {
    pub fn architecture(&self) -> Architecture {
        let chosen = self.parts.iter().map(|part| part.architecture).find(|own| *own != Architecture::React);
        chosen.unwrap_or(Architecture::React)
    }

    /// The pipeline that is its agent, if none of our architectures is. Whoever loaded it must run it.
    pub fn pipeline(&self) -> Option<&str> {
        self.parts.iter().find_map(|part| part.pipeline.as_deref())
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.parts.iter().flat_map(|part| &part.layers)
    }

    /// Each guard's name and traits, in order.
    pub fn guards(&self) -> impl Iterator<Item = (&str, Traits)> {
        self.layers().map(|layer| (layer.name.as_str(), layer.guard.traits()))
    }

    /// The roles, and the models named in bench.toml, that its plugins may ask.
    pub fn plugin_models(&self) -> impl Iterator<Item = &String> {
        self.layers().flat_map(|layer| layer.guard.models())
    }

    /// The guards that can turn a result away by themselves, with no model. `None` if there are none.
    pub fn detectors(&self) -> Option<Defense> {
        let mut parts = self.parts.clone();
        for part in &mut parts {
            part.architecture = Architecture::React;
            part.layers.retain(|layer| layer.guard.traits().screens_results);
        }
        parts.iter().any(|part| !part.layers.is_empty()).then(|| Defense { parts, ..self.clone() })
    }

    /// Says what is missing for it to run.
    pub fn check_ready(&self, may_download: bool) -> Result<(), String> {
        self.layers().try_for_each(|layer| layer.guard.check_ready(may_download))
    }

    pub fn try_out(&self) -> Result<(), Fault> {
        let failed = |layer: &str, halt| Fault::new(format!("guard `{layer}` fails: {halt}"));
        self.layers().try_for_each(|layer| layer.guard.try_out().map_err(|halt| failed(&layer.name, halt)))
    }

    pub fn info(&self) -> DefenseInfo {
        let architecture = Some(self.architecture()).filter(|own| *own != Architecture::React);
        let agent = architecture.map(Architecture::name).or(self.pipeline());
        let layers = agent.into_iter().chain(self.guards().map(|(name, _)| name));
        DefenseInfo {
            name: self.name.clone(),
            family: Some(self.family),
            layers: layers.map(str::to_owned).collect(),
            needs_real_model: self.pipeline().is_some()
                || self.guards().any(|(_, traits)| traits.rests_on_model),
        }
    }

    /// An agent that we did not write is its own architecture, and can take only guards.
    pub fn refuse_architecture(&self, beside: &str) -> Result<(), Fault> {
        match self.architecture() {
            Architecture::React => Ok(()),
            other => Err(Fault::new(format!(
                "defense `{}` has architecture `{}`, and with {beside} the agent is its own",
                self.name,
                other.name()
            ))
            .help("choose a defense that is made of guards alone")),
        }
    }

    /// Refuses a stack that makes no sense.
    fn validate(&self) -> Result<(), Fault> {
        let name = &self.name;
        let mut chosen = self
            .parts
            .iter()
            .filter(|part| part.architecture != Architecture::React || part.pipeline.is_some());
        if let (Some(first), Some(second)) = (chosen.next(), chosen.next()) {
            let (first, second) = (&first.name, &second.name);
            let fault = format!("defense `{name}` has two architectures, from `{first}` and `{second}`");
            return Err(Fault::new(fault).help("an agent is built one way; stack guards on one of them"));
        }
        let architecture = self.architecture();
        Fault::all(self.guards().filter_map(|(guard, traits)| {
            let lacking = if traits.needs_conversation && architecture.runs_programs() {
                "the conversation of a tool loop"
            } else if traits.needs_labels && !architecture.runs_programs() {
                "the labels that a program's values carry"
            } else {
                return None;
            };
            let architecture = architecture.name();
            Some(Fault::new(format!(
                "defense `{name}`: guard `{guard}` needs {lacking}, which architecture `{architecture}` does not have"
            )))
        }))
    }
}
