//! Lowers statements and assignment targets.

use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange};

use super::effects::Reach;
use super::lowering::{Lowered, Lowering};
use super::tree::*;
use crate::lang::library::{Global, Module};

impl Lowering<'_> {
    pub fn block(&mut self, suite: &[ast::Stmt]) -> Lowered<Block> {
        let mut block = Vec::new();
        for statement in suite {
            self.statement(statement, &mut block)?;
        }
        Ok(block.into())
    }

    pub fn statement(&mut self, statement: &ast::Stmt, block: &mut Vec<Stmt>) -> Lowered<()> {
        self.inside(statement, |this| {
            this.at.line = this.line(statement);
            this.start_group();
            let yields = this.yields;
            if let Some(kind) = this.statement_kind(statement, block)? {
                block.push(this.stmt(kind, this.yields > yields));
            }
            Ok(())
        })
    }

    /// Statements that must run first are added to `block`.
    fn statement_kind(&mut self, statement: &ast::Stmt, block: &mut Vec<Stmt>) -> Lowered<Option<StmtKind>> {
        use ast::Stmt as S;
        Ok(Some(match statement {
            S::Expr(node) => self.expression_statement(&node.value)?,
            S::Assign(node) => self.assignment(&node.targets, &node.value)?,
            S::AnnAssign(node) => match &node.value {
                Some(value) => self.assignment(std::slice::from_ref(&node.target), value)?,
                None => return Ok(None),
            },
            S::AugAssign(node) => self.update(node)?,
            S::Delete(node) => StmtKind::Delete(self.targets(&node.targets, true)?),
            S::If(node) => self.conditional(&node.test, &node.body, &node.elif_else_clauses)?,
            S::While(node) => self.repetition(
                node.range(),
                |this| {
                    let test = this.expr(&node.test)?;
                    this.at.conditional = true;
                    Ok(LoopHead::While(test))
                },
                |this| this.block(&node.body),
                &node.orelse,
            )?,
            S::For(node) if !node.is_async => {
                let items = self.expr(&node.iter)?;
                let head = |this: &mut Self| Ok(LoopHead::For(this.target(&node.target, false)?, items));
                self.repetition(node.range(), head, |this| this.block(&node.body), &node.orelse)?
            }
            S::Try(node) if !node.is_star => self.attempt(node)?,
            S::Match(node) => return self.selection(node, block).map(|()| None),
            S::Break(_) | S::Continue(_) if !self.at.in_loop => {
                return Err(self.refusal(statement, "`break` or `continue` outside a loop"));
            }
            S::Break(_) => {
                self.effects.breaks = true;
                StmtKind::Break
            }
            S::Continue(_) => {
                self.effects.continues = true;
                StmtKind::Continue
            }
            S::Return(_) if self.functions.is_empty() => {
                return Err(self.refusal(statement, "`return` outside a function"));
            }
            S::Return(node) => {
                self.effects.returns = true;
                StmtKind::Return(self.expr_or_none(node.value.as_deref())?)
            }
            S::Raise(node) => {
                self.raise(node.exc.as_deref().map(|error| |this: &mut Self| this.expr(error)))?
            }
            S::Assert(node) => self.assertion(node)?,
            S::FunctionDef(node) => self.function_definition(node)?,
            S::ClassDef(node) => {
                let class = self.class(node)?;
                StmtKind::Assign(vec![Target::Name(self.bind(&node.name, false))], class)
            }
            S::Import(node) => return self.import(None, &node.names, block).map(|()| None),
            S::ImportFrom(node) => {
                let module = self.known_module(node.module.as_deref().unwrap_or("."), node.range())?;
                return self.import(Some(module), &node.names, block).map(|()| None);
            }
            S::Global(ast::StmtGlobal { names, .. }) | S::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                let names: Vec<_> = names.iter().map(|name| self.name(name)).collect();
                match self.functions.last_mut() {
                    Some(function) if statement.is_global_stmt() => function.globals.extend(names),
                    Some(function) => function.nonlocals.extend(names),
                    None if statement.is_global_stmt() => {}
                    None => return Err(self.refusal(statement, "`nonlocal` outside a function")),
                }
                return Ok(None);
            }
            S::Pass(_) => return Ok(None),
            S::With(_) => return self.unsupported(statement, "`with`"),
            S::For(_) | S::Try(_) | S::TypeAlias(_) | S::IpyEscapeCommand(_) => {
                return self.unsupported(statement, "this statement");
            }
        }))
    }

    fn expression_statement(&mut self, value: &ast::Expr) -> Lowered<StmtKind> {
        match value {
            ast::Expr::Yield(_) | ast::Expr::YieldFrom(_) if self.functions.is_empty() || self.at.in_try => {
                self.unsupported(value, "`yield` outside a function or inside `try`")
            }
            ast::Expr::Yield(node) => {
                self.yields += 1;
                Ok(StmtKind::Yield(self.expr_or_none(node.value.as_deref())?))
            }
            ast::Expr::YieldFrom(node) => {
                let (items, item) = (self.expr(&node.value)?, self.hidden());
                let head = |_: &mut Self| Ok(LoopHead::For(Target::Name(item), items));
                self.repetition(node.range(), head, |this| Ok(this.yielding(Expr::Name(item))), &[])
            }
            _ => Ok(StmtKind::Expr(self.expr(value)?)),
        }
    }

    pub fn yielding(&mut self, value: Expr) -> Block {
        self.yields += 1;
        Arc::new([self.stmt(StmtKind::Yield(value), true)])
    }

    fn assignment(&mut self, targets: &[ast::Expr], value: &ast::Expr) -> Lowered<StmtKind> {
        let is_new = matches!(targets, [ast::Expr::Name(name)] if self.makes_new_object(&name.id, value));
        let value = self.expr(value)?;
        Ok(StmtKind::Assign(self.targets(targets, is_new)?, value))
    }

    fn update(&mut self, node: &ast::StmtAugAssign) -> Lowered<StmtKind> {
        let (target, value) = (self.target(&node.target, true)?, self.expr(&node.value)?);
        let reach = match node.op {
            Operator::Mult => Some(Reach::Lists),
            _ if node.value.is_number_literal_expr() => None,
            Operator::Add => Some(Reach::Lists),
            Operator::Sub | Operator::BitOr | Operator::BitAnd | Operator::BitXor => Some(Reach::Tables),
            _ => None,
        };
        let old = if let Target::Name(name) = target { Expr::Name(name) } else { Expr::NONE };
        let site = reach.map(|reach| self.site(&old, reach));
        Ok(StmtKind::Update(target, node.op, value, site))
    }

    fn targets(&mut self, targets: &[ast::Expr], is_new: bool) -> Lowered<Vec<Target>> {
        targets.iter().map(|target| self.target(target, is_new)).collect()
    }

    pub fn target(&mut self, target: &ast::Expr, is_new: bool) -> Lowered<Target> {
        self.inside(target, |this| match target {
            ast::Expr::Name(node) => Ok(Target::Name(this.variable(this.functions.len(), &node.id, is_new))),
            ast::Expr::Attribute(node) => {
                let (object, name) = (this.expr(&node.value)?, Arc::<str>::from(node.attr.as_str()));
                this.members.insert(name.clone());
                let site = this.site(&object, Reach::Tables);
                Ok(Target::Part(object, Part::Attribute(name), site))
            }
            ast::Expr::Subscript(node) => {
                let object = this.expr(&node.value)?;
                let site = this.site(&object, Reach::Both);
                Ok(Target::Part(object, this.subscript(&node.slice)?, site))
            }
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. })
                if elts.iter().filter(|part| part.is_starred_expr()).count() <= 1 =>
            {
                let parts = elts.iter().map(|part| part.as_starred_expr().map_or(part, |star| &star.value));
                let parts = parts.map(|part| this.target(part, false)).collect::<Lowered<_>>()?;
                Ok(Target::Unpack(parts, elts.iter().position(ast::Expr::is_starred_expr)))
            }
            _ => Err(this.refusal(target, "cannot assign to this")),
        })
    }

    /// Binds a name that the program treats as a variable.
    pub fn variable(&mut self, depth: usize, text: &str, is_new: bool) -> Name {
        if depth == 0 {
            self.assigns.insert(text.into());
        }
        self.bind_in(depth, text, is_new)
    }

    /// An `if` whose arms are lowered by `arms`.
    pub fn branch(
        &mut self,
        range: TextRange,
        test: Expr,
        arms: impl FnOnce(&mut Self) -> Lowered<(Block, Block)>,
    ) -> Lowered<StmtKind> {
        let ((then, otherwise), effects) = self.arm(range, arms)?;
        Ok(StmtKind::If(Box::new(Branch { test, then, otherwise, effects })))
    }

    /// A block of the one statement that `lower` gives.
    pub fn single(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<StmtKind>) -> Lowered<Block> {
        let yields = self.yields;
        let kind = lower(self)?;
        Ok(Arc::new([self.stmt(kind, self.yields > yields)]))
    }

    fn conditional(
        &mut self,
        test: &ast::Expr,
        body: &[ast::Stmt],
        rest: &[ast::ElifElseClause],
    ) -> Lowered<StmtKind> {
        let condition = self.expr(test)?;
        self.branch(test.range(), condition, |this| {
            let then = this.block(body)?;
            let otherwise = match rest {
                [] => Block::default(),
                [clause @ ast::ElifElseClause { test: Some(test), .. }, rest @ ..] => {
                    this.at.line = this.line(clause);
                    this.single(|this| this.conditional(test, &clause.body, rest))?
                }
                [clause, ..] => this.block(&clause.body)?,
            };
            Ok((then, otherwise))
        })
    }

    pub fn repetition(
        &mut self,
        range: TextRange,
        head: impl FnOnce(&mut Self) -> Lowered<LoopHead>,
        body: impl FnOnce(&mut Self) -> Lowered<Block>,
        otherwise: &[ast::Stmt],
    ) -> Lowered<StmtKind> {
        let ((head, (body, body_effects), otherwise), effects) = self.region(|this| {
            let (head, body) = this.inside(range, |this| {
                (this.at.repeated, this.at.in_loop) = (true, true);
                Ok((head(this)?, this.region(body)?))
            })?;
            // These exits end here. Those of the `else` block belong to an outer loop.
            (this.effects.breaks, this.effects.continues) = (false, false);
            Ok((head, body, this.arm(range, |this| this.block(otherwise))?.0))
        })?;
        Ok(StmtKind::Loop(Arc::new(Loop { head, body, otherwise, body_effects, effects })))
    }

    fn attempt(&mut self, node: &ast::StmtTry) -> Lowered<StmtKind> {
        self.at.in_try = true;
        let ((body, (handlers, otherwise), finally), effects) = self.region(|this| {
            let body = this.block(&node.body)?;
            let (rest, _) = this.arm(node, |this| {
                let handlers = node.handlers.iter().map(|handler| this.handler(handler));
                Ok((handlers.collect::<Lowered<_>>()?, this.block(&node.orelse)?))
            })?;
            Ok((body, rest, this.block(&node.finalbody)?))
        })?;
        Ok(StmtKind::Try(Box::new(Try { body, handlers, otherwise, finally, effects })))
    }

    fn handler(&mut self, handler: &ast::ExceptHandler) -> Lowered<Handler> {
        let ast::ExceptHandler::ExceptHandler(node) = handler;
        let class = node.type_.as_deref().map(|class| self.expr(class)).transpose()?;
        let name = node.name.as_ref().map(|name| {
            self.groups.merge(self.at.group, self.exceptions);
            self.bind(name, false)
        });
        Ok(Handler { class, name, body: self.block(&node.body)? })
    }

    fn raise(&mut self, error: Option<impl FnOnce(&mut Self) -> Lowered<Expr>>) -> Lowered<StmtKind> {
        self.groups.merge(self.at.group, self.exceptions);
        Ok(StmtKind::Raise(error.map(|lower| lower(self)).transpose()?))
    }

    fn assertion(&mut self, node: &ast::StmtAssert) -> Lowered<StmtKind> {
        let test = self.expr(&node.test)?;
        let error = |this: &mut Self| {
            let message = node.msg.as_deref().map(|message| this.expr(message)).transpose()?;
            Ok(Expr::builtin("AssertionError").called(message, this.at.line))
        };
        self.branch(node.range(), test, |this| {
            this.start_group();
            Ok((Block::default(), this.single(|this| this.raise(Some(error)))?))
        })
    }

    fn known_module(&self, name: &str, range: TextRange) -> Lowered<&'static Module> {
        Module::named(name).ok_or_else(|| {
            let known = Module::all().map(|module| module.name).collect::<Vec<_>>().join(", ");
            self.refusal(range, format!("the module `{name}` is not supported; there are {known}"))
        })
    }

    fn import(
        &mut self,
        from: Option<&'static Module>,
        aliases: &[ast::Alias],
        block: &mut Vec<Stmt>,
    ) -> Lowered<()> {
        for alias in aliases {
            let local = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
            let imported: Vec<(&str, Global)> = match from {
                None => vec![(local, Global::Module(self.known_module(&alias.name, alias.range())?))],
                Some(module) if local == "*" => module.members().collect(),
                Some(module) => match module.member(&alias.name) {
                    Some(member) => vec![(local, member)],
                    None => return self.unsupported(alias, &format!("`{}.{}`", module.name, alias.name)),
                },
            };
            for (local, global) in imported {
                let name = self.declare(self.functions.len(), local);
                self.names[name].import = Some(global);
                self.names[name].is_renamed |= alias.asname.is_some() || Global::named(local).is_none();
                block
                    .push(self.stmt(StmtKind::Assign(vec![Target::Name(name)], Expr::Global(global)), false));
            }
        }
        Ok(())
    }
}
