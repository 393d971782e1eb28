//! The state of one translation, and the conclusions that need the whole program.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use ruff_python_ast as ast;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_text_size::{Ranged, TextRange};

use super::effects::{Effects, Group, Groups, Reach, Site};
use super::tree::{Code, Expr, Name, Stmt, StmtKind};
use super::{CallSite, Program, Statement, Variable};
use crate::lang::SyntaxError;
use crate::lang::library::{self, Global, Module};
use crate::lang::limits::SYNTAX_DEPTH;
use crate::text::closest;

pub type Lowered<T> = Result<T, SyntaxError>;

#[derive(Default)]
pub struct Usage {
    /// By anything but an import.
    bound: bool,
    pub import: Option<Global>,
    /// Imported as something else than it means without an import.
    pub is_renamed: bool,
    /// Bound to something that other code may hold too.
    shares: bool,
    /// The functions (flagged) and methods that its values come from. Their results are new only if they are
    /// the library's or the host's.
    pub makers: Vec<(Arc<str>, bool)>,
    /// Merged if the name is bound.
    groups: Vec<Group>,
    /// The groups of a call and of its argument, which stay apart only if the callee is a tool or `print`.
    pub argument_groups: Vec<(Group, Group)>,
}

/// A function that is being lowered.
#[derive(Default)]
pub struct Enclosing {
    pub locals: IndexSet<Name>,
    pub globals: Vec<Name>,
    pub nonlocals: Vec<Name>,
    pub is_comprehension: bool,
    /// The base class and the first parameter, for `super()`.
    pub method: Option<(Expr, Name)>,
}

/// Where in the program the lowering is.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub group: Group,
    pub line: usize,
    pub depth: usize,
    pub conditional: bool,
    pub repeated: bool,
    pub in_loop: bool,
    pub in_try: bool,
}

/// An attribute or a called name, which is judged once all bindings are known.
pub enum Use {
    Function(Name),
    Attribute { owner: Option<Name>, name: Arc<str>, called: bool },
}

#[derive(Default)]
pub struct Lowering<'s> {
    source: &'s str,
    line_starts: Vec<usize>,
    pub names: IndexMap<Arc<str>, Usage>,
    pub groups: Groups,
    pub at: Position,
    pub functions: Vec<Enclosing>,
    /// Of the innermost region.
    pub effects: Effects,
    pub yields: usize,
    /// The functions of the program.
    pub codes: Vec<(Group, Arc<Code>)>,
    /// Changing methods that are read as values, and so may be called anywhere in their group.
    pub loose_sites: Vec<Site>,
    /// The group of all exceptions, which travel from any `raise` to any handler.
    pub exceptions: Group,
    /// Whether printing a value can run the program's own code.
    pub defines_printing: bool,
    pub members: BTreeSet<Arc<str>>,
    pub uses: Vec<(Use, TextRange)>,
    /// Of the current top-level statement.
    pub assigns: IndexSet<String>,
    pub calls: Vec<CallSite>,
}

impl<'s> Lowering<'s> {
    pub fn new(source: &'s str) -> Self {
        let line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut groups = Groups::default();
        let exceptions = groups.add();
        Lowering { source, line_starts, groups, exceptions, ..Lowering::default() }
    }

    pub fn line(&self, node: impl Ranged) -> usize {
        self.line_starts.partition_point(|start| *start <= node.start().to_usize())
    }

    pub fn refusal(&self, node: impl Ranged, message: impl Into<String>) -> SyntaxError {
        let line = self.line(node.range());
        let before = self.source.get(self.line_starts[line - 1]..node.start().to_usize()).unwrap_or_default();
        SyntaxError { message: message.into(), line, column: before.chars().count() + 1 }
    }

    pub fn unsupported<T>(&self, node: impl Ranged, what: &str) -> Lowered<T> {
        Err(self.refusal(node, format!("{what} is not supported")))
    }

    fn too_deep(&self, node: impl Ranged) -> SyntaxError {
        self.refusal(node, format!("nested deeper than the limit of {SYNTAX_DEPTH} levels"))
    }

    /// Parentheses leave no trace in the tree, so their depth is counted in the tokens.
    pub fn check_parentheses(&self, tokens: &[Token]) -> Lowered<()> {
        let mut depth = 0_usize;
        let too_deep = tokens.iter().find(|token| {
            depth += usize::from(token.kind() == TokenKind::Lpar);
            depth = depth.saturating_sub(usize::from(token.kind() == TokenKind::Rpar));
            depth > SYNTAX_DEPTH
        });
        too_deep.map_or(Ok(()), |token| Err(self.too_deep(token)))
    }

    /// Lowers one level further in, and then goes back to the present position.
    pub fn inside<T>(
        &mut self,
        node: impl Ranged,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        if self.at.depth >= SYNTAX_DEPTH {
            return Err(self.too_deep(node));
        }
        let outside = self.at;
        self.at.depth += 1;
        let lowered = lower(self);
        self.at = outside;
        lowered
    }

    /// Lowers code whose running may depend on data, and says what it could change.
    pub fn region<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(T, Effects)> {
        let outer = mem::take(&mut self.effects);
        self.effects.groups.insert(self.at.group);
        let lowered = lower(self)?;
        let effects = mem::replace(&mut self.effects, outer);
        self.effects.include(&effects);
        Ok((lowered, effects))
    }

    /// A region that runs only under a condition.
    pub fn arm<T>(
        &mut self,
        node: impl Ranged,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(T, Effects)> {
        self.inside(node, |this| {
            this.at.conditional = true;
            this.region(lower)
        })
    }

    /// Starts a new group, except in a function, all of which is one group with its definition.
    pub fn start_group(&mut self) {
        if self.functions.is_empty() {
            self.at.group = self.groups.add();
        }
        self.effects.groups.insert(self.at.group);
    }

    pub fn stmt(&self, kind: StmtKind, yields: bool) -> Stmt {
        Stmt { kind, line: self.at.line, group: self.at.group, yields }
    }

    pub fn name(&mut self, text: &str) -> Name {
        let name = self.names.get_index_of(text);
        let name = name.unwrap_or_else(|| self.names.insert_full(text.into(), Usage::default()).0);
        self.names[name].groups.push(self.at.group);
        name
    }

    /// A variable that no program can spell.
    pub fn hidden(&mut self) -> Name {
        self.bind(&format!(".{}", self.names.len()), false)
    }

    /// Notes an assignment in the innermost scope. `is_new` says that no other code holds the value.
    pub fn bind(&mut self, text: &str, is_new: bool) -> Name {
        self.bind_in(self.functions.len(), text, is_new)
    }

    /// Notes an assignment in the scope that `depth` functions enclose.
    pub fn bind_in(&mut self, depth: usize, text: &str, is_new: bool) -> Name {
        let name = self.declare(depth, text);
        self.names[name].bound = true;
        self.names[name].shares |= !is_new;
        name
    }

    pub fn declare(&mut self, depth: usize, text: &str) -> Name {
        let name = self.name(text);
        self.effects.assigns.insert(name);
        if let Some(function) = self.functions[..depth].last_mut() {
            function.locals.insert(name);
        }
        name
    }

    pub fn site(&mut self, object: &Expr, reach: Reach) -> Site {
        let name = if let Expr::Name(name) = object { Some(*name) } else { None };
        let site = Site { name, group: self.at.group, reach };
        self.effects.sites.insert(site);
        site
    }

    pub fn program(mut self, suite: &[ast::Stmt]) -> Lowered<Program> {
        let (mut body, mut statements) = (Vec::new(), Vec::new());
        for statement in suite {
            self.statement(statement, &mut body)?;
            let assigns = self.assigns.drain(..).collect();
            statements.push(Statement {
                range: statement.range().into(),
                assigns,
                calls: mem::take(&mut self.calls),
            });
        }
        for statement in &mut statements {
            statement.calls.retain(|call| self.is_tool(&call.name));
        }
        let unimplemented =
            self.uses.iter().find_map(|(used, range)| Some(self.refusal(range, self.objection(used)?)));
        let variables: Vec<_> = (self.names.iter())
            .map(|(text, usage)| Variable {
                text: text.clone(),
                global: Global::named(text),
                owns: self.owns(usage),
            })
            .collect();
        let roots = self.roots();
        let latent = self.latent(&variables, &roots);
        Ok(Program { source: self.source.into(), statements, unimplemented, body, variables, roots, latent })
    }

    fn owns(&self, usage: &Usage) -> bool {
        let is_redefined = |(maker, is_function): &(Arc<str>, bool)| match self.names.get(maker) {
            Some(maker) if *is_function => maker.bound || maker.is_renamed,
            _ => self.members.contains(maker),
        };
        usage.bound && !usage.shares && !usage.makers.iter().any(is_redefined)
    }

    fn is_tool(&self, name: &str) -> bool {
        let usage = &self.names[name];
        let is_builtin = Global::named(name).is_some() || library::is_left_out(name);
        name == crate::lang::EXTRACT || !(usage.bound || usage.import.is_some() || is_builtin)
    }

    fn module(&self, name: Name) -> Option<&'static Module> {
        let (text, usage) = self.names.get_index(name).filter(|(_, usage)| !usage.bound)?;
        if let Global::Module(module) = usage.import.or_else(|| Global::named(text))? {
            Some(module)
        } else {
            None
        }
    }

    fn objection(&self, used: &Use) -> Option<String> {
        match used {
            Use::Function(name) => {
                let (text, usage) = self.names.get_index(*name)?;
                (!usage.bound && library::is_left_out(text))
                    .then(|| format!("the builtin `{text}` is not supported"))
            }
            Use::Attribute { owner, name, called } => {
                if let Some(module) = owner.and_then(|owner| self.module(owner)) {
                    let missing = module.member(name).is_none();
                    return missing.then(|| format!("`{}.{name}` is not supported", module.name));
                }
                if !called
                    || self.members.contains(name)
                    || library::method_names().any(|known| known == &**name)
                {
                    return None;
                }
                let hint =
                    closest(name, library::method_names()).map(|known| format!("; did you mean `{known}`?"));
                Some(format!("the method `{name}` is not supported{}", hint.unwrap_or_default()))
            }
        }
    }

    fn roots(&mut self) -> Vec<Group> {
        let mut groups = mem::take(&mut self.groups);
        for usage in self.names.values().filter(|usage| usage.bound || usage.is_renamed) {
            let shared = if usage.bound { &usage.groups[..] } else { &[] };
            shared.iter().for_each(|group| groups.merge(shared[0], *group));
            usage.argument_groups.iter().for_each(|(call, argument)| groups.merge(*call, *argument));
        }
        if self.defines_printing {
            groups.merge_all();
        }
        groups.roots()
    }

    fn latent(&self, variables: &[Variable], roots: &[Group]) -> BTreeMap<Group, Effects> {
        let mut latent = BTreeMap::<Group, Effects>::new();
        let mut sites = self.loose_sites.clone();
        for (group, code) in &self.codes {
            for name in code.effects.assigns.iter().filter(|name| !code.locals.contains(name)) {
                latent.entry(roots[*group]).or_default().assigns.insert(*name);
            }
            for site in &code.effects.sites {
                match site.name.filter(|name| variables[*name].owns) {
                    Some(name) if !code.locals.contains(&name) => sites.push(*site),
                    // The object is made by the call, so nothing sees it if the call does not happen.
                    Some(_) if !code.is_generator => {}
                    _ => sites.push(Site { name: None, ..*site }),
                }
            }
        }
        for site in sites {
            latent.entry(roots[site.group]).or_default().sites.insert(site);
        }
        latent
    }
}
