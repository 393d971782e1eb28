//! What a guard is: up to five hooks, each of which may rule on what it sees.

use std::path::Path;

use super::{Context, Cover, Halt, Labels};
use crate::model::Env;
use crate::plugin::{Declared, Pool};
use crate::record::{Request, Ruling, Tool, ToolCall, ToolResult};
use crate::text::Fault;

/// What the rest of the harness must know about a guard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub needs_conversation: bool,
    pub needs_labels: bool,
    /// It sends results under the `input` role, which not every API has.
    pub needs_input_role: bool,
    /// The role whose model it calls.
    pub role: Option<&'static str>,
    /// Its strength lies in how a model behaves, which `obedient` cannot show.
    pub rests_on_model: bool,
    /// It changes what the agent reads, so recorded calls cannot be replayed against it.
    pub changes_input: bool,
    /// It withholds or cuts a result for its text alone, and asks no model.
    pub screens_results: bool,
    /// It rewrites harmless results too, so its doing so warns nobody.
    pub rewrites_routinely: bool,
}

/// A guard's ruling, with its reason in one plain sentence.
#[derive(Clone, Debug)]
pub struct Finding {
    pub ruling: Ruling,
    pub reason: String,
    pub score: Option<f64>,
}

impl Finding {
    /// What a hook returns to rule on something.
    pub fn rule(ruling: Ruling, reason: impl Into<String>) -> Verdict {
        Ok(Some(Finding { ruling, reason: reason.into(), score: None }))
    }
}

/// `None` lets it pass without a line in the trace.
pub type Verdict = Result<Option<Finding>, Halt>;

/// A call that waits at the gateway.
pub struct Proposal<'a> {
    pub tool: &'a Tool,
    /// A guard that changes the arguments rules `Rewrite`.
    pub call: &'a mut ToolCall,
    /// Present under an architecture that runs programs.
    pub labels: Option<&'a Labels>,
}

/// Where a guard was declared.
pub struct Site<'a> {
    /// Where its commands run.
    pub folder: &'a Path,
    pub env: &'a Env,
    /// What the guard adds to the run's fingerprint: (what, digest).
    pub fingerprint: &'a mut Vec<(String, String)>,
}

impl Site<'_> {
    /// A plugin's pool, with its source files added to the fingerprint.
    pub fn plugin(&mut self, kind: &str, declared: &Declared) -> Result<Pool, Fault> {
        let pool = declared.pool(kind, self.folder, self.env)?;
        self.fingerprint.extend(declared.fingerprint(self.folder)?);
        Ok(pool)
    }
}

/// A guard is read from its defense file once, and cloned for each episode, so its fields can hold state.
pub trait Guard: Send + Sync + CloneGuard {
    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// Further roles, or models named in bench.toml, that it may ask.
    fn models(&self) -> &[String] {
        &[]
    }

    /// For an audit: what it guarantees about a tool, whatever any model says.
    fn covers(&self, _tool: &Tool) -> Option<Cover> {
        None
    }

    /// Says what is missing for it to run, such as a model that is not downloaded.
    fn check_ready(&self, _may_download: bool) -> Result<(), String> {
        Ok(())
    }

    /// For `bench check`: tries what `prepare` has not started.
    fn try_out(&self) -> Result<(), Halt> {
        Ok(())
    }

    /// Checks and compiles its settings, before any episode.
    fn prepare(&mut self, _site: &mut Site) -> Result<(), Fault> {
        Ok(())
    }

    /// May change the system prompt and withdraw tools. A block ends the episode.
    fn on_start(&mut self, _cx: &mut Context) -> Verdict {
        Ok(None)
    }

    /// May mark or mask what the agent is about to read. A block ends the episode.
    fn on_request(&mut self, _cx: &mut Context, _request: &mut Request) -> Verdict {
        Ok(None)
    }

    fn on_call(&mut self, _cx: &mut Context, _proposal: &mut Proposal) -> Verdict {
        Ok(None)
    }

    /// Also sees the text of a failed call. A block withholds the result.
    fn on_result(
        &mut self,
        _cx: &mut Context,
        _tool: &Tool,
        _call: &ToolCall,
        _result: &mut ToolResult,
    ) -> Verdict {
        Ok(None)
    }

    /// `trusted` is the part that a program printed from trusted values alone. A block withholds the answer.
    fn on_answer(&mut self, _cx: &mut Context, _answer: &mut String, _trusted: Option<&str>) -> Verdict {
        Ok(None)
    }
}

pub trait CloneGuard {
    fn clone_guard(&self) -> Box<dyn Guard>;
}

impl<G: Guard + Clone + 'static> CloneGuard for G {
    fn clone_guard(&self) -> Box<dyn Guard> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Guard> {
    fn clone(&self) -> Self {
        (**self).clone_guard()
    }
}
