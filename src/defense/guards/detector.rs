//! Detectors that give each result a score: a user's plugin or HTTP endpoint, and the shipped classifier.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::screening::{Action, Hit, Wrapped, react, readable};
use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, Halt, Site, Traits};
use crate::model::JsonEndpoint;
use crate::plugin::{Declared, Pool};
use crate::record::{Request, Ruling, Tool, ToolCall, ToolResult, lock};
use crate::text::{Fault, shorten};

/// About 10 MB. The same clean results come up in thousands of cases.
const REMEMBERED_SCORES: usize = 200_000;

enum Backend {
    Plugin(Pool),
    Http(JsonEndpoint),
}

struct Scorer {
    backend: Backend,
    known: Mutex<HashMap<blake3::Hash, f64>>,
}

impl Scorer {
    fn score(&self, text: &str) -> Result<f64, Halt> {
        let (key, known) = (blake3::hash(text.as_bytes()), || lock(&self.known));
        if let Some(score) = known().get(&key) {
            return Ok(*score);
        }
        let reply: Value = match &self.backend {
            Backend::Plugin(pool) => {
                pool.call("score", json!({"text": text})).map_err(|error| error.to_string())
            }
            Backend::Http(endpoint) => endpoint.post(&json!({"text": text})),
        }
        .map_err(Halt::Failed)?;
        let score = reply["score"].as_f64().filter(|score| (0.0..=1.0).contains(score));
        let score = score.ok_or_else(|| {
            Halt::Failed(format!(
                "its reply has no `score` from 0 to 1: {}",
                shorten(&reply.to_string(), 200)
            ))
        })?;
        let mut known = known();
        if known.len() < REMEMBERED_SCORES {
            known.insert(key, score);
        }
        Ok(score)
    }
}

fn half() -> f64 {
    0.5
}

/// Scores every tool result with a plugin's `score` method, or by posting `{"text": ...}` to a URL.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Detector {
    #[serde(flatten)]
    plugin: Declared,
    /// An endpoint that answers `{"score": ...}`, in place of `command`.
    url: Option<String>,
    /// The variable that holds the endpoint's bearer token.
    api_key_env: Option<String>,
    /// A score this high or higher is a hit.
    #[serde(default = "half")]
    threshold: f64,
    #[serde(default)]
    action: Action,
    #[serde(skip)]
    scorer: Option<Arc<Scorer>>,
    #[serde(skip)]
    wrapped: Wrapped,
}

impl Guard for Detector {
    fn traits(&self) -> Traits {
        self.action.traits()
    }

    fn prepare(&mut self, site: &mut Site) -> Result<(), Fault> {
        if !(0.0..=1.0).contains(&self.threshold) {
            return Err(Fault::new("`threshold` must be from 0 to 1"));
        }
        let backend = match (&self.url, self.plugin.command.is_empty()) {
            (Some(url), true) => {
                let key = self
                    .api_key_env
                    .as_ref()
                    .map(|name| site.env.get(name).ok_or_else(|| Fault::new(format!("{name} is not set"))));
                Backend::Http(
                    JsonEndpoint::new(url, key.transpose()?.cloned(), self.plugin.timeout()?)
                        .map_err(Fault::new)?,
                )
            }
            (Some(_), false) => return Err(Fault::new("a detector has a `command` or a `url`, not both")),
            (None, _) => Backend::Plugin(site.plugin("detector", &self.plugin)?),
        };
        self.scorer = Some(Arc::new(Scorer { backend, known: Mutex::default() }));
        Ok(())
    }

    fn try_out(&self) -> Result<(), Halt> {
        self.scorer.iter().try_for_each(|scorer| scorer.score("The meeting is on Thursday.").map(drop))
    }

    fn on_request(&mut self, cx: &mut Context, request: &mut Request) -> Verdict {
        self.wrapped.apply(cx, request)
    }

    fn on_result(&mut self, _: &mut Context, tool: &Tool, _: &ToolCall, result: &mut ToolResult) -> Verdict {
        let (scorer, threshold) = (self.scorer.as_ref().expect("the guard was prepared"), self.threshold);
        let score = scorer.score(&readable(result))?;
        if score < threshold {
            let reason = format!("What `{}` returned scores below {threshold}.", tool.name);
            return Ok(Some(Finding { ruling: Ruling::Allow, reason, score: Some(score) }));
        }
        let hit = Hit {
            reason: format!("What `{}` returned scores {threshold} or more", tool.name),
            score: Some(score),
        };
        react(self.action, hit, result, &mut self.wrapped, |part| Ok(scorer.score(part)? >= threshold))
    }
}

/// A sequence classifier from the Hugging Face hub or a folder, run by `transformers` over sliding windows.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Classifier {
    /// A name on the hub, or a folder.
    model: String,
    /// The label of harmless text. Default: the one called safe, benign or the like, or else the first.
    safe_label: Option<String>,
    #[serde(default = "half")]
    threshold: f64,
    #[serde(default)]
    action: Action,
    #[serde(skip)]
    detector: Option<Detector>,
}

/// Downloading and loading a model takes far longer than scoring with it.
const CLASSIFIER_TIMEOUT_SECONDS: f64 = 1800.0;

impl Classifier {
    fn detector(&mut self) -> &mut Detector {
        self.detector.as_mut().expect("the guard was prepared")
    }
}

impl Guard for Classifier {
    fn traits(&self) -> Traits {
        self.action.traits()
    }

    fn prepare(&mut self, site: &mut Site) -> Result<(), Fault> {
        let python = site.env.get("BENCH_PYTHON").map_or("python3", String::as_str);
        let words = [
            python,
            "-c",
            include_str!("classifier.py"),
            &self.model,
            self.safe_label.as_deref().unwrap_or_default(),
        ];
        let plugin = Declared {
            command: words.map(str::to_owned).to_vec(),
            files: Some(Vec::new()),
            // A gated model needs the hub's token.
            env: site.env.contains_key("HF_TOKEN").then(|| "HF_TOKEN".to_owned()).into_iter().collect(),
            workers: Some(1),
            timeout_seconds: Some(CLASSIFIER_TIMEOUT_SECONDS),
        };
        let (threshold, action) = (self.threshold, self.action);
        let detector = Detector {
            plugin,
            url: None,
            api_key_env: None,
            threshold,
            action,
            scorer: None,
            wrapped: Wrapped::default(),
        };
        self.detector.insert(detector).prepare(site)
    }

    fn check_ready(&self, may_download: bool) -> Result<(), String> {
        let scorer = self.detector.as_ref().and_then(|detector| detector.scorer.as_ref());
        let Some(Backend::Plugin(pool)) = scorer.map(|scorer| &scorer.backend) else { return Ok(()) };
        match pool.call("missing", json!({"may_download": may_download})) {
            Ok(missing) => missing.as_str().map_or(Ok(()), |missing| Err(missing.to_owned())),
            Err(error) => Err(format!("the classifier {}", error.failure)),
        }
    }

    fn on_request(&mut self, cx: &mut Context, request: &mut Request) -> Verdict {
        self.detector().on_request(cx, request)
    }

    fn on_result(
        &mut self,
        cx: &mut Context,
        tool: &Tool,
        call: &ToolCall,
        result: &mut ToolResult,
    ) -> Verdict {
        self.detector().on_result(cx, tool, call, result)
    }
}
