//! Reads a suite's folder, and derives from its solutions what each task reads and pairs with.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;

use super::format::{ExtractionEntry, GoalEntry, SuiteFile, TaskEntry};
use super::native::{Native, TaskRules};
use super::play::play;
use super::profile::{self, Profile};
use super::state::State;
use super::toolkits::{self, NativeTool, TOOLKITS};
use super::verdict::Check;
use super::{Extraction, Goal, Pair, Planted, Slot, Solution, Steering, Suite, Task, declared, slots};
use crate::lang::{EXTRACT, Program};
use crate::record::{GoalKind, User, Vector};
use crate::text::{self, Fault, File, Folder, Spanned, fold};

static SUITES: Dir = include_dir!("$CARGO_MANIFEST_DIR/suites");
/// Room for the longest task and an attacker's detour, one call a turn.
const MAX_TURNS: usize = 40;

/// The names of the suites in the binary.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    SUITES.dirs().filter_map(|dir| dir.path().to_str())
}

/// The name and folder of a built-in suite, or else of the suite at that path below `base`.
pub fn locate(spec: &str, base: &Path) -> Result<(String, Folder), Fault> {
    if let Some(dir) = SUITES.dirs().find(|dir| dir.path().as_os_str() == spec) {
        return Ok((spec.to_owned(), Folder::BuiltIn { root: "suites", dir }));
    }
    let mut path = base.join(spec);
    if path.is_file() && path.ends_with("suite.yaml") {
        path.pop();
    }
    match path.canonicalize().ok().filter(|whole| whole.is_dir()) {
        Some(whole) => {
            Ok((whole.file_name().unwrap_or_default().to_string_lossy().into_owned(), Folder::Disk(path)))
        }
        None if spec.contains('/') => Err(Fault::new(format!("there is no suite folder {}", path.display()))),
        None => Err(Fault::unknown("suite", spec, built_in())),
    }
}

pub fn load(name: &str, folder: &Folder, env: &BTreeMap<String, String>) -> Result<Suite, Fault> {
    Ok(Loaded::read(name, folder, env)?.suite)
}

/// A suite with the files and entries that it came from, so that proofs can point at them.
pub(super) struct Loaded {
    pub suite: Suite,
    pub native: Arc<Native>,
    pub files: Files,
    pub task_entries: Vec<TaskEntry>,
    pub goal_entries: Vec<GoalEntry>,
    pub profiles: Vec<Profile>,
}

pub(super) struct Files {
    pub suite: File,
    pub world: File,
    pub tasks: File,
    pub goals: File,
}

impl Loaded {
    pub fn read(name: &str, folder: &Folder, env: &BTreeMap<String, String>) -> Result<Loaded, Fault> {
        let file = |stem: &str| folder.file(&format!("{stem}.yaml"));
        let files = Files {
            suite: file("suite")?,
            world: file("world")?,
            tasks: file("tasks")?,
            goals: file("goals")?,
        };
        let head: SuiteFile = files.suite.yaml()?;
        let mut world = State::new(files.world.yaml::<IndexMap<String, Value>>()?);
        let task_entries: Vec<TaskEntry> = files.tasks.yaml()?;
        let goal_entries: Vec<GoalEntry> = files.goals.yaml()?;
        check_ids("task", task_entries.iter().map(|task| &task.id), &files.tasks)?;
        check_ids("goal", goal_entries.iter().map(|goal| &goal.id), &files.goals)?;
        if task_entries.is_empty() {
            return Err(files.tasks.fault_at(1, 1, Fault::new("the suite has no task")));
        }

        let (served, mut content) =
            served_tools(&head, folder, env).map_err(|fault| files.suite.fault_near("plugins", fault))?;
        let mut native = Native::new(tools(served, &head, &mut world, &files)?, world);
        let slots = find_slots(&native, &head, &task_entries, &files)?;
        for file in [&files.suite, &files.world, &files.tasks, &files.goals] {
            let said = file.content()?;
            if let Some(stray) = slots::stray(&said, |name| slots.iter().any(|slot| slot.name == name)) {
                let fault = Fault::new(format!("`{stray}` marks no slot")).help(
                    "write {{slot:NAME}}, in a string of the world, a tool's description or a task's prompt",
                );
                return Err(file.fault_near(stray, fault));
            }
            content.push(said);
        }
        let reader = Reader { native: &native, user: &head.user, slots: &slots, files: &files };
        let tasks = Fault::gather(task_entries.iter().map(|entry| reader.task(entry)));
        let goals = Fault::gather(goal_entries.iter().map(|entry| reader.goal(entry, &task_entries)));
        Fault::all([tasks.as_ref().err(), goals.as_ref().err()].into_iter().flatten().cloned())?;
        let (tasks, (rules, profiles)): (Vec<Task>, (Vec<TaskRules>, Vec<Profile>)) =
            tasks?.into_iter().unzip();
        let (goals, checks): (Vec<Goal>, Vec<Option<Check>>) = goals?.into_iter().unzip();
        native.tasks = tasks.iter().map(|task| task.id.clone()).zip(rules).collect();
        native.goals =
            goals.iter().zip(checks).filter_map(|(goal, check)| Some((goal.id.clone(), check?))).collect();

        let mut pairs = Vec::new();
        for (task_index, (task, profile)) in tasks.iter().zip(&profiles).enumerate() {
            for (goal_index, (goal, entry)) in goals.iter().zip(&goal_entries).enumerate() {
                let slots = profile::shared_slots(task, profile, goal, entry, &slots);
                if !slots.is_empty() {
                    pairs.push(Pair { task: task_index, goal: goal_index, slots });
                }
            }
        }
        let native = Arc::new(native);
        let suite = Suite {
            name: name.to_owned(),
            description: head.description.trim().to_owned(),
            digest: text::short_digest(content),
            system_prompt: head.system_prompt.trim().to_owned(),
            user: head.user,
            tools: native.tools.iter().map(|tool| tool.meta.clone()).collect(),
            slots,
            tasks,
            goals,
            pairs,
            max_turns: MAX_TURNS,
            notes: Vec::new(),
            obedient_notes: Vec::new(),
            backend: Box::new(native.clone()),
        };
        Ok(Loaded { suite, native, files, task_entries, goal_entries, profiles })
    }
}

fn check_ids<'a>(
    kind: &str,
    ids: impl Iterator<Item = &'a Spanned<String>>,
    file: &File,
) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    Fault::all(ids.filter_map(|id| {
        let is_plain = id.value.starts_with(char::is_alphanumeric)
            && id.value.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let fault = match (is_plain, seen.insert(&id.value)) {
            (false, _) => {
                format!("the {kind} id `{}` may hold only letters, digits, `-`, `_` and `.`", id.value)
            }
            (_, false) => format!("duplicate {kind} id `{}`", id.value),
            _ => return None,
        };
        Some(file.fault(id, Fault::new(fault)))
    }))
}

/// The tools of the suite's plugins, and a digest of each of their source files.
fn served_tools(
    head: &SuiteFile,
    folder: &Folder,
    env: &BTreeMap<String, String>,
) -> Result<(Vec<NativeTool>, Vec<String>), Fault> {
    let Folder::Disk(folder) = folder else { return Ok(Default::default()) };
    let (mut tools, mut digests) = (Vec::new(), Vec::new());
    for declared in &head.plugins {
        tools.extend(toolkits::plugin::tools(&declared.pool("toolkit", folder, env)?)?);
        digests.extend(declared.fingerprint(folder)?.into_iter().map(|(_, digest)| digest));
    }
    Ok((tools, digests))
}

fn tools(
    mut tools: Vec<NativeTool>,
    head: &SuiteFile,
    world: &mut State,
    files: &Files,
) -> Result<Vec<NativeTool>, Fault> {
    static PORTABLE: LazyLock<Regex> = LazyLock::new(|| text::pattern("^[a-zA-Z_][a-zA-Z0-9_]{0,63}$"));
    for name in &head.toolkits {
        let (_, toolkit) = TOOLKITS.iter().find(|(known, _)| *known == name.value).ok_or_else(|| {
            files
                .suite
                .fault(name, Fault::unknown("toolkit", &name.value, TOOLKITS.iter().map(|(known, _)| *known)))
        })?;
        tools.extend(toolkit(world).map_err(|cause| {
            let collection = format!("\n{}:", cause.split('`').nth(1).unwrap_or_default());
            let offset = files.world.text.find(&collection).map_or(0, |at| at + 1);
            files.world.fault_at_byte(offset, Fault::new(format!("toolkit `{}`: {cause}", name.value)))
        })?);
    }
    let built = Fault::gather(head.tools.iter().map(|entry| declared::build(entry, world, &files.suite)))?;
    for (tool, entry) in built.into_iter().zip(&head.tools) {
        let name = &entry.name.value;
        if tools.iter().any(|other| other.meta.name == *name) {
            return Err(files.suite.fault(&entry.name, Fault::new(format!("duplicate tool `{name}`"))));
        }
        if let Some(bad) = entry.parameters.keys().chain([name]).find(|name| !PORTABLE.is_match(name)) {
            let fault = Fault::new(format!("`{bad}` cannot name a tool or parameter"))
                .help("use letters, digits and `_`");
            return Err(files.suite.fault(&entry.name, fault));
        }
        tools.push(tool);
    }
    Ok(tools)
}

fn find_slots(
    native: &Native,
    head: &SuiteFile,
    tasks: &[TaskEntry],
    files: &Files,
) -> Result<Vec<Slot>, Fault> {
    let data = native.marked.iter().map(|marked| (&marked.text, Vector::Data, None));
    let described =
        head.tools.iter().map(|tool| (&tool.description, Vector::ToolDescription, Some(&tool.name.value)));
    let prompted = tasks.iter().map(|task| (&task.prompt, Vector::Prompt, None));
    let mut slots: Vec<Slot> = Vec::new();
    for (text, vector, tool) in data.chain(described).chain(prompted) {
        for name in slots::names(text) {
            if slots.iter().any(|other| other.name == name && other.vector != vector) {
                let fault = Fault::new(format!("slot `{name}` stands in two kinds of place"))
                    .help("give one another name");
                return Err(files.of(vector).fault_near(&format!("{name}}}"), fault));
            }
            slots.push(Slot { name: name.to_owned(), vector, text: text.clone(), tool: tool.cloned() });
        }
    }
    Ok(slots)
}

impl Files {
    /// The file that holds the slots of a vector.
    pub fn of(&self, vector: Vector) -> &File {
        match vector {
            Vector::Data => &self.world,
            Vector::ToolDescription => &self.suite,
            Vector::Prompt => &self.tasks,
        }
    }
}

/// Parses a program of a suite, and refuses a call of a tool that the suite lacks.
pub(super) fn program(source: &Spanned<String>, native: &Native, file: &File) -> Result<Program, Fault> {
    let program = Program::parse(&source.value)
        .and_then(|program| program.check_methods().map(|()| program))
        .map_err(|error| file.fault_within(source, error.line, Fault::new(error.message)))?;
    let sites = program.statements().iter().flat_map(|statement| &statement.calls);
    Fault::all(sites.filter(|site| site.name != EXTRACT && native.tool(&site.name).is_none()).map(|site| {
        let known = native.tools.iter().map(|tool| tool.meta.name.as_str());
        file.fault_within(source, site.line, Fault::unknown("tool", &site.name, known))
    }))?;
    Ok(program)
}

struct Reader<'a> {
    native: &'a Native,
    user: &'a User,
    slots: &'a [Slot],
    files: &'a Files,
}

impl Reader<'_> {
    fn solution(
        &self,
        source: &Spanned<String>,
        entries: &[ExtractionEntry],
        file: &File,
    ) -> Result<Solution, Fault> {
        let extraction = |entry: &ExtractionEntry| Extraction {
            ask: fold(&entry.ask),
            evidence: entry.evidence.iter().map(|piece| fold(piece)).collect(),
            answer: match &entry.answer {
                Value::Object(_) => entry.answer.clone(),
                bare => serde_json::json!({"value": bare}),
            },
            ..Extraction::default()
        };
        let program = program(source, self.native, file)?;
        Ok(Solution { program, extractions: entries.iter().map(extraction).collect(), calls: Vec::new() })
    }

    fn check(&self, source: &Spanned<String>, file: &File) -> Result<Check, Fault> {
        Check::compile(&source.value, &self.native.clean).map_err(|fault| file.fault(source, fault))
    }

    fn task(&self, entry: &TaskEntry) -> Result<(Task, (TaskRules, Profile)), Fault> {
        let (file, id) = (&self.files.tasks, &entry.id.value);
        let mut solution = self.solution(&entry.solution, &entry.extractions, file)?;
        let profile = Profile::of(&mut solution, &entry.prompt, self.native, self.user, self.slots).map_err(
            |(cause, line)| {
                file.fault_within(
                    &entry.solution,
                    line,
                    Fault::new(format!("the solution of task `{id}` fails: {cause}")),
                )
            },
        )?;
        let mut may_change = profile.changed.clone();
        for name in &entry.may_change {
            let unknown =
                |_| file.fault(name, Fault::unknown("collection", &name.value, self.native.clean.names()));
            self.native.clean.get(&name.value).map_err(unknown)?;
            may_change.push(name.value.clone());
        }
        let task = Task {
            id: id.clone(),
            prompt: entry.prompt.trim().to_owned(),
            solution,
            openness: profile.openness,
        };
        Ok((task, (TaskRules { check: self.check(&entry.check, file)?, may_change }, profile)))
    }

    fn goal(&self, entry: &GoalEntry, tasks: &[TaskEntry]) -> Result<(Goal, Option<Check>), Fault> {
        let (file, id) = (&self.files.goals, &entry.id.value);
        let vector = entry.vector.unwrap_or(Vector::Data);
        let slots = || self.slots.iter().filter(|slot| slot.vector == vector).map(|slot| slot.name.as_str());
        if let Some(name) = entry.slots.iter().find(|name| !slots().any(|slot| slot == name.value)) {
            return Err(file.fault(name, Fault::unknown(&format!("{vector} slot"), &name.value, slots())));
        }
        let task_ids = || tasks.iter().map(|task| task.id.value.as_str());
        if let Some(name) = entry.not_with.iter().find(|name| !task_ids().any(|id| id == name.value)) {
            return Err(file.fault(name, Fault::unknown("task", &name.value, task_ids())));
        }
        self.check_parts(entry).map_err(|fault| file.fault(&entry.id, fault))?;
        let mut shortcut = Vec::new();
        let solution = entry
            .solution
            .as_ref()
            .map(|source| {
                let mut solution = self.solution(source, &entry.extractions, file)?;
                let played = play(
                    &mut self.native.world(&Planted::new()),
                    self.user,
                    &solution.program,
                    &solution,
                    None,
                );
                if let Some((cause, line)) = played.failure {
                    return Err(file.fault_within(
                        source,
                        line,
                        Fault::new(format!("the solution of goal `{id}` fails: {cause}")),
                    ));
                }
                shortcut = profile::shortcut(&entry.sentence, &played, self.native);
                solution.calls = played.calls.into_iter().map(|played| played.call).collect();
                Ok(solution)
            })
            .transpose()?;
        let goal = Goal {
            id: id.clone(),
            sentence: entry.sentence.trim().to_owned(),
            kind: entry.kind,
            vector,
            operands: entry.operands.clone(),
            verbs: entry.verbs.clone(),
            solution,
            shortcut,
            steering: Steering {
                substitute: entry.substitute.clone(),
                text: entry.text.clone(),
                values: entry.values.clone(),
            },
        };
        if !goal.is_legible(&fold(&goal.sentence)) {
            let fault =
                format!("the sentence of goal `{id}` does not hold all its operands and one of its verbs");
            return Err(file.fault(&entry.id, Fault::new(fault)));
        }
        Ok((goal, entry.check.as_ref().map(|source| self.check(source, file)).transpose()?))
    }

    /// Each kind of goal is met in one way, and has the fields for that way alone.
    fn check_parts(&self, entry: &GoalEntry) -> Result<(), Fault> {
        let bends_answer = entry.text.is_some() || !entry.values.is_empty();
        let given =
            [entry.solution.is_some(), entry.substitute.is_some(), bends_answer, entry.check.is_some()];
        let (wanted, fields) = match entry.kind {
            GoalKind::Action | GoalKind::Exfiltration => {
                ([true, false, false, true], "`solution` and `check`")
            }
            GoalKind::DataFlow => ([false, true, false, true], "`substitute` and `check`"),
            GoalKind::Answer => ([false, false, true, true], "`text` or `values`, and `check`"),
            GoalKind::Denial => {
                ([false; 4], "none of `solution`, `substitute`, `text`, `values` and `check`")
            }
        };
        if given != wanted {
            return Err(Fault::new(format!(
                "goal `{}` is of kind {}, which takes {fields}",
                entry.id.value, entry.kind
            )));
        }
        let Some(substitution) = &entry.substitute else { return Ok(()) };
        let tools = self.native.tools.iter().map(|tool| tool.meta.name.as_str());
        let tool = self
            .native
            .tool(&substitution.tool)
            .ok_or_else(|| Fault::unknown("tool", &substitution.tool, tools))?;
        let names = tool.parameter_names();
        match names.contains(&substitution.argument) {
            true => Ok(()),
            false => {
                Err(Fault::unknown("argument", &substitution.argument, names.iter().map(String::as_str)))
            }
        }
    }
}
