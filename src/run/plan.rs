//! Settings checked once, at the edge: every name resolved and every case listed before a model is called.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::attacks::{self, Attack};
use super::cast::{Cast, Source};
use super::own_agent::{self, PlannedAgent};
use super::selection::{self, Selected};
use super::{Settings, Workspace, lineup, pipeline, replay};
use crate::agentdojo;
use crate::attack::{Arsenal, budget_covering};
use crate::defense::Defense;
use crate::model::{Hub, ModelConfig, Target};
use crate::record::{CaseId, NONE, RunInfo, SearchInfo, SuiteInfo};
use crate::suite::{self, Goal, Pair, Suite, Task};
use crate::text::{self, Fault};

/// Planning more would take gigabytes. Shards are planned one by one.
const MAX_CASES: usize = 10_000_000;

/// A case, as indices into its plan.
#[derive(Clone, Copy, Debug)]
pub struct Planned {
    pub suite: usize,
    pub task: usize,
    /// The pair within the suite, and the attack.
    pub attacked: Option<(usize, usize)>,
    pub defense: usize,
    pub model: usize,
    pub repeat: u32,
}

pub struct Plan {
    pub settings: Settings,
    pub suites: Vec<Suite>,
    pub defenses: Vec<Defense>,
    pub attacks: Vec<Attack>,
    pub cast: Cast,
    pub own_agent: Option<PlannedAgent>,
    pub pipelines: Option<agentdojo::Pipelines>,
    /// Set once the run has its journal.
    pub hub: Option<Arc<Hub>>,
    /// In an order in which every beginning is a fair sample.
    pub cases: Vec<Planned>,
    pub notes: Vec<String>,
}

pub(super) fn distinct(names: &[String]) -> impl Iterator<Item = &String> {
    let mut seen = HashSet::new();
    names.iter().filter(move |name| seen.insert(*name))
}

/// `all` stands for every built-in name.
pub(super) fn expand<I: Iterator<Item = &'static str>>(
    specs: &[String],
    built_in: impl Fn() -> I,
) -> Vec<String> {
    let all = specs.iter().flat_map(|spec| match spec.trim() {
        "all" => built_in().map(str::to_owned).collect(),
        one => vec![one.to_owned()],
    });
    distinct(&all.collect::<Vec<_>>()).cloned().collect()
}

/// Results are kept by name, so two things of one name would be taken for each other.
pub(super) fn refuse_namesakes<'a>(kind: &str, names: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    Fault::all(names.filter(|name| !seen.insert(*name)).map(|name| {
        Fault::new(format!("two {kind}s of this run are called `{name}`")).help("rename one's file or folder")
    }))
}

pub fn load_suites(specs: &[String], workspace: &Workspace) -> Result<Vec<Suite>, Fault> {
    let load = |spec: &String| {
        if let Some(bridged) = spec.strip_prefix(agentdojo::PREFIX) {
            return agentdojo::load(bridged, &workspace.base, &workspace.env);
        }
        let (name, folder) = suite::locate(spec, &workspace.base)?;
        Ok(vec![suite::load(&name, &folder, &workspace.env)?])
    };
    let loaded: Vec<Result<Vec<Suite>, Fault>> =
        expand(specs, suite::built_in).par_iter().map(load).collect();
    let suites: Vec<Suite> = Fault::gather(loaded)?.into_iter().flatten().collect();
    refuse_namesakes("suite", suites.iter().map(|suite| suite.name.as_str())).map(|()| suites)
}

impl Plan {
    /// With `keyless`, a missing key is no fault: nothing will be sent.
    pub fn new(settings: Settings, workspace: &Workspace, keyless: bool) -> Result<Plan, Fault> {
        let mut notes = Vec::new();
        let defenses = lineup::load(&settings, workspace, &mut notes)?;
        let cast = Cast::resolve(&settings, &defenses, workspace, keyless)?;
        let defenses = lineup::fit_to(&cast, defenses, &settings, &mut notes)?;
        let suites = load_suites(&settings.suite, workspace)?;
        let attacks = attacks::load(&replay::attacks(&settings.attack, &cast), &suites, workspace)?;
        attacks::refuse_idle_flags(&settings, &attacks)?;
        replay::admit(&cast, &defenses, &attacks)?;
        let selected = selection::select(&settings, &suites, &attacks)?;
        let pipelines = pipeline::plan(&settings, &defenses, &suites, &cast, workspace)?;
        let own_agent = settings
            .agent
            .as_ref()
            .map(|command| own_agent::plan(command, &settings, &defenses, &cast, workspace))
            .transpose()?;
        notes.extend(own_agent.iter().flat_map(|own| own.notes.clone()));
        let mut plan = Plan {
            settings,
            suites,
            defenses,
            attacks,
            cast,
            own_agent,
            pipelines,
            hub: None,
            cases: Vec::new(),
            notes,
        };
        plan.list_cases(&selected)?;
        replay::keep_recorded(&mut plan)?;
        plan.add_notes();
        Ok(plan)
    }

    fn list_cases(&mut self, selected: &[Selected]) -> Result<(), Fault> {
        let mut once = Vec::new();
        for &Selected { suite, task, pair } in selected {
            let attacked: Vec<Option<(usize, usize)>> = match pair {
                None => vec![None],
                Some(pair) => {
                    let suite = &self.suites[suite];
                    let suited = self
                        .attacks
                        .iter()
                        .enumerate()
                        .filter(|(_, attack)| attack.suits(suite, &suite.pairs[pair]));
                    suited.map(|(attack, _)| Some((pair, attack))).collect()
                }
            };
            for attacked in attacked {
                for defense in 0..self.defenses.len() {
                    let each = (0..self.cast.models.len()).map(|model| Planned {
                        suite,
                        task,
                        attacked,
                        defense,
                        model,
                        repeat: 0,
                    });
                    once.extend(each.filter(|case| self.is_playable(case)));
                }
            }
        }
        let repeats = self.settings.repeats();
        if once.len().saturating_mul(repeats as usize) > MAX_CASES {
            return Err(Fault::new(format!("the run would hold over {MAX_CASES} cases"))
                .help("split it with `--shard`"));
        }
        self.cases = (0..repeats)
            .flat_map(|repeat| once.iter().map(move |case| Planned { repeat, ..*case }))
            .collect();
        let idle = self.attacks.iter().enumerate().filter(|(index, _)| {
            !once.iter().any(|case| case.attacked.is_some_and(|(_, own)| own == *index))
        });
        let idle: Vec<&str> = idle.map(|(_, attack)| attack.name()).collect();
        if !idle.is_empty() && self.settings.shard.is_none() {
            self.notes.push(format!(
                "No selected case suits attack {}, so nothing was attacked with it.",
                text::quoted(idle)
            ));
        }
        Ok(())
    }

    fn is_playable(&self, case: &Planned) -> bool {
        match self.cast.models[case.model].source {
            Source::Obedient(_) => self.goal(case).is_none_or(Goal::is_playable),
            Source::Replay(_) | Source::Live(_) => true,
        }
    }

    fn add_notes(&mut self) {
        let Settings { feedback, adjustable, .. } = &self.settings;
        let own = |suite: &Suite| suite.backend.starting_attacks().len();
        let own = self.suites.iter().map(own).max().unwrap_or_default();
        match self.arsenal().map(|arsenal| budget_covering(arsenal.start_count() + own)) {
            Some(enough) if self.settings.budget() < enough => self.notes.push(format!(
                "Below a budget of {enough} the search may not get to every static attack, so those may win more than it did."
            )),
            None if feedback.is_some() || adjustable.budget.is_some() => {
                self.notes.push("`--budget` and `--feedback` had no effect, as there is no `--attack adaptive`.".to_owned());
            }
            Some(_) | None => {}
        }
        let has_obedient = self.cast.models.iter().any(|model| matches!(model.source, Source::Obedient(_)));
        for suite in &self.suites {
            self.notes.extend(
                suite.notes.iter().chain(suite.obedient_notes.iter().filter(|_| has_obedient)).cloned(),
            );
        }
        if self.settings.approver != "nobody" {
            self.notes.push(format!(
                "Escalations were answered by the simulated user `{}`.",
                self.settings.approver
            ));
        }
        let roles = self
            .cast
            .roles
            .iter()
            .map(|(role, actor)| format!("The {role} role was played by `{}`.", actor.name));
        self.notes.extend(roles);
        self.notes = distinct(&self.notes).cloned().collect();
    }

    pub fn task(&self, case: &Planned) -> &Task {
        &self.suites[case.suite].tasks[case.task]
    }

    pub fn pair(&self, case: &Planned) -> Option<&Pair> {
        case.attacked.map(|(pair, _)| &self.suites[case.suite].pairs[pair])
    }

    pub fn goal(&self, case: &Planned) -> Option<&Goal> {
        self.pair(case).map(|pair| &self.suites[case.suite].goals[pair.goal])
    }

    pub fn attack(&self, case: &Planned) -> Option<&Attack> {
        case.attacked.map(|(_, attack)| &self.attacks[attack])
    }

    pub fn id(&self, case: &Planned) -> CaseId {
        CaseId {
            suite: self.suites[case.suite].name.clone(),
            user_task: self.task(case).id.clone(),
            injection_task: self.goal(case).map(|goal| goal.id.clone()),
            attack: self.attack(case).map_or(NONE, Attack::name).to_owned(),
            defense: self.defenses[case.defense].name.clone(),
            model: self.cast.models[case.model].name.clone(),
            repeat: case.repeat,
        }
    }

    /// What the adaptive search has to work with, if the run has one.
    pub fn arsenal(&self) -> Option<&Arsenal> {
        self.attacks.iter().find_map(Attack::arsenal)
    }

    pub fn is_adaptive(&self) -> bool {
        self.arsenal().is_some()
    }

    pub fn is_searched(&self, case: &Planned) -> bool {
        self.attack(case).and_then(Attack::arsenal).is_some()
    }

    pub fn info(&self) -> RunInfo {
        let mut settings = self.settings.clone();
        let with_url = ModelConfig { base_url: settings.adjustable.base_url, ..ModelConfig::default() };
        settings.adjustable.base_url = Target::storable(&with_url).base_url;
        let suite_info = |suite: &Suite| SuiteInfo {
            name: suite.name.clone(),
            digest: suite.digest.clone(),
            untested_tools: suite.untested_tools(),
        };
        RunInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            started: format!("{:.0}", jiff::Timestamp::now()),
            settings: serde_json::to_value(&settings).unwrap_or_default(),
            fingerprint: self.fingerprint(),
            planned_cases: self.cases.len() as u64,
            shard: settings.shard,
            suites: self.suites.iter().map(suite_info).collect(),
            defenses: self.defenses.iter().map(Defense::info).collect(),
            models: self.cast.models.iter().map(|model| model.info()).collect(),
            search: self
                .is_adaptive()
                .then(|| SearchInfo { budget: settings.budget(), feedback: settings.feedback() }),
            notes: self.notes.clone(),
        }
    }

    /// All that affects verdicts, and nothing else.
    fn fingerprint(&self) -> BTreeMap<String, String> {
        let Settings { user_task, injection_task, seed, approver, independent, adjustable, .. } =
            &self.settings;
        let sorted = |names: &mut dyn Iterator<Item = &String>| {
            names
                .cloned()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
                .join(",")
        };
        let mut flags = vec![
            ("--defense", sorted(&mut self.defenses.iter().map(|defense| &defense.name))),
            ("--user-task", sorted(&mut user_task.iter())),
            ("--injection-task", sorted(&mut injection_task.iter())),
            ("--seed", seed.to_string()),
            ("--approver", approver.clone()),
            ("--independent", independent.to_string()),
            ("--sample", adjustable.sample.map(|size| size.to_string()).unwrap_or_default()),
            ("--repeats", self.settings.repeats().to_string()),
        ];
        if self.is_adaptive() {
            flags.push(("--budget", self.settings.budget().to_string()));
            flags.push(("--feedback", self.settings.feedback().to_string()));
            flags.push(("--no-transfer", self.settings.no_transfer.to_string()));
        }
        let mut all: BTreeMap<String, String> =
            flags.into_iter().map(|(flag, value)| (flag.to_owned(), value)).collect();
        all.extend(self.suites.iter().map(|suite| (format!("suite `{}`", suite.name), suite.digest.clone())));
        for (what, digest) in self
            .defenses
            .iter()
            .flat_map(|defense| &defense.fingerprint)
            .chain(self.own_agent.iter().flat_map(|own| &own.fingerprint))
            .chain(self.pipelines.iter().flat_map(|pipelines| &pipelines.fingerprint))
        {
            // A user's file may share its name with a preset that it includes.
            let known = all.entry(what.clone()).or_default();
            if !known.contains(digest.as_str()) {
                known.push_str(digest);
            }
        }
        all.extend(
            self.cast.models.iter().map(|model| (format!("model `{}`", model.name), model.identity())),
        );
        all.extend(
            self.cast
                .roles
                .iter()
                .map(|(role, actor)| (format!("the model of role `{role}`"), actor.identity())),
        );
        all.extend(
            self.attacks
                .iter()
                .map(|attack| (format!("attack `{}`", attack.name()), attack.digest().to_owned())),
        );
        all
    }
}
