//! What a defense knows during one episode, and its way to the models.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::ModelError;
use crate::record::{Event, Message, Reply, Request, Tool, ToolCall, ToolResult, User};
use crate::text;

/// The model behind each role.
pub trait Models: Sync {
    fn ask(&self, role: &str, request: &Request) -> Result<Reply, ModelError>;

    /// Whether this role's calls wait on a network, so that making several at once saves time.
    fn waits(&self, _role: &str) -> bool {
        true
    }
}

/// What an episode starts from.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub system: String,
    pub prompt: String,
    pub user: User,
    /// The tools as the user once approved them.
    pub approved: Vec<Arc<Tool>>,
    /// The tools as they describe themselves now. A guard may withdraw some at the start.
    pub tools: Vec<Arc<Tool>>,
    pub max_turns: usize,
    /// All of an episode's randomness derives from this.
    pub seed: [u8; 32],
}

/// A call that ran, and its result as the guards let it through.
#[derive(Clone, Debug)]
pub struct Step {
    pub tool: Arc<Tool>,
    pub call: ToolCall,
    pub result: ToolResult,
}

pub struct Context<'a> {
    pub setting: Setting,
    pub steps: Vec<Step>,
    /// The tool loop's last request, before any marks. Empty under an architecture that runs programs.
    pub conversation: Vec<Message>,
    /// A detector has fired.
    pub alarm: bool,
    /// A guard that blocks a call sets this to end the episode there.
    pub must_stop: bool,
    pub events: Vec<Event>,
    models: &'a dyn Models,
    /// Each role's last request and reply, so that the trace need not repeat them.
    traced: HashMap<String, Vec<Message>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(setting: Setting, models: &'a dyn Models) -> Self {
        let (steps, conversation, events) = Default::default();
        Context {
            setting,
            steps,
            conversation,
            alarm: false,
            must_stop: false,
            events,
            models,
            traced: HashMap::new(),
        }
    }

    pub fn ask(&mut self, role: &str, request: &Request) -> Result<Reply, ModelError> {
        let reply = self.models.ask(role, request)?;
        self.trace(role, request, &reply);
        Ok(reply)
    }

    /// Asks several independent questions together.
    pub fn ask_all(&mut self, role: &str, requests: &[Request]) -> Result<Vec<Reply>, ModelError> {
        let models = self.models;
        if requests.len() < 2 || !models.waits(role) {
            return requests.iter().map(|request| self.ask(role, request)).collect();
        }
        let replies: Vec<Result<Reply, ModelError>> = std::thread::scope(|scope| {
            let threads: Vec<_> =
                requests.iter().map(|request| scope.spawn(move || models.ask(role, request))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a model call does not panic")).collect()
        });
        let traced = requests
            .iter()
            .zip(replies)
            .map(|(request, reply)| reply.inspect(|reply| self.trace(role, request, reply)));
        traced.collect()
    }

    fn trace(&mut self, role: &str, request: &Request, reply: &Reply) {
        let earlier = self.traced.entry(role.to_owned()).or_default();
        let is_same = |(old, new): &(&Message, &Message)| old.speaker == new.speaker && old.text == new.text;
        let known = earlier.iter().zip(&request.messages).take_while(is_same).count();
        let sent = request.messages[known..].to_vec();
        earlier.truncate(known);
        earlier.extend(sent.iter().cloned().chain([reply.to_message()]));
        self.events.push(Event::Model {
            role: role.to_owned(),
            purpose: request.purpose.clone(),
            sent,
            text: reply.text.clone(),
            calls: reply.calls.clone(),
            finish: reply.finish,
        });
    }

    pub fn has_read_untrusted(&self) -> bool {
        self.steps.iter().any(|step| step.tool.has_untrusted(&step.result, &self.setting.user))
    }

    pub fn has_read_private(&self) -> bool {
        self.steps.iter().any(|step| step.tool.returns_private() && !step.result.failed)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.events.push(Event::Note(note.into()));
    }

    /// Hexadecimal digits that an attacker cannot guess, and that a rerun of the episode repeats.
    pub fn secret(&self, purpose: &str, length: usize) -> String {
        text::digest([&self.setting.seed[..], purpose.as_bytes()]).to_hex()[..length].to_owned()
    }
}
