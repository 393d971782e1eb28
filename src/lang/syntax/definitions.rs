//! Lowers functions, comprehensions and classes.

use std::mem;
use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange};

use super::lowering::{Enclosing, Lowered, Lowering};
use super::tree::*;

impl Lowering<'_> {
    /// A function with a scope of its own. `lower` gives its signature and body.
    fn code(
        &mut self,
        name: &str,
        binding: Binding,
        range: TextRange,
        lower: impl FnOnce(&mut Self) -> Lowered<(Signature, Block)>,
    ) -> Lowered<Expr> {
        let (outer_effects, outer_yields) = (mem::take(&mut self.effects), mem::take(&mut self.yields));
        self.functions.push(Enclosing::default());
        let (signature, body) = self.inside(range, |this| {
            (this.at.in_loop, this.at.in_try) = (false, false);
            this.start_group();
            lower(this)
        })?;
        let Enclosing { mut locals, globals, nonlocals, .. } = self.functions.pop().expect("pushed above");
        locals.retain(|name| !globals.contains(name) && !nonlocals.contains(name));
        let code = Arc::new(Code {
            name: name.into(),
            signature,
            binding,
            locals: locals.into_iter().collect(),
            globals,
            body,
            is_generator: mem::replace(&mut self.yields, outer_yields) > 0,
            effects: mem::replace(&mut self.effects, outer_effects),
        });
        self.codes.push((self.at.group, code.clone()));
        Ok(Expr::Function(code))
    }

    fn enclosing(&mut self) -> &mut Enclosing {
        self.functions.last_mut().expect("only called inside a function")
    }

    fn function(
        &mut self,
        (name, binding, range): (&str, Binding, TextRange),
        parameters: &ast::Parameters,
        base: Option<&Expr>,
        body: impl FnOnce(&mut Self) -> Lowered<Block>,
    ) -> Lowered<Expr> {
        let defaults = parameters.iter_non_variadic_params().map(|parameter| {
            Ok((parameter.name(), parameter.default().map(|default| self.expr(default)).transpose()?))
        });
        let defaults = defaults.collect::<Lowered<Vec<_>>>()?;
        self.code(name, binding, range, |this| {
            this.at.conditional = true;
            let signature = Signature {
                named: defaults
                    .into_iter()
                    .map(|(name, default)| (this.bind(name, false), default))
                    .collect(),
                positional: parameters.posonlyargs.len() + parameters.args.len(),
                rest: parameters.vararg.as_ref().map(|rest| this.bind(&rest.name, false)),
                keywords: parameters.kwarg.as_ref().map(|keywords| this.bind(&keywords.name, false)),
            };
            this.enclosing().method = base.cloned().zip(signature.named.first().map(|(name, _)| *name));
            Ok((signature, body(this)?))
        })
    }

    pub fn lambda(&mut self, node: &ast::ExprLambda) -> Lowered<Expr> {
        let none = ast::Parameters::default();
        let parameters = node.parameters.as_deref().unwrap_or(&none);
        self.function(("<lambda>", Binding::Method, node.range()), parameters, None, |this| {
            this.single(|this| Ok(StmtKind::Return(this.expr(&node.body)?)))
        })
    }

    fn def(&mut self, node: &ast::StmtFunctionDef, binding: Binding, base: Option<&Expr>) -> Lowered<Expr> {
        if node.is_async {
            return self.unsupported(node, "`async`");
        }
        self.function((&node.name, binding, node.range()), &node.parameters, base, |this| {
            this.block(&node.body)
        })
    }

    pub fn function_definition(&mut self, node: &ast::StmtFunctionDef) -> Lowered<StmtKind> {
        let function = self.decorated(node, &node.decorator_list)?;
        Ok(StmtKind::Assign(vec![Target::Name(self.bind(&node.name, false))], function))
    }

    fn decorated(&mut self, node: &ast::StmtFunctionDef, decorators: &[ast::Decorator]) -> Lowered<Expr> {
        let [outermost, rest @ ..] = decorators else { return self.def(node, Binding::Method, None) };
        let function = self.inside(outermost, |this| this.decorated(node, rest))?;
        Ok(self.expr(&outermost.expression)?.called([function], self.at.line))
    }

    /// A generator function, called at once with the first iterable, and drained by `collector`.
    pub fn comprehension(
        &mut self,
        collector: Option<&str>,
        element: &[&ast::Expr],
        clauses: &[ast::Comprehension],
    ) -> Lowered<Expr> {
        let (first, line) = (self.expr(&clauses[0].iter)?, self.at.line);
        let function = self.code("<genexpr>", Binding::Static, clauses[0].range(), |this| {
            this.enclosing().is_comprehension = true;
            let items = this.hidden();
            let signature = Signature { named: vec![(items, None)], positional: 1, ..Signature::default() };
            Ok((signature, this.clause(Expr::Take(items), element, clauses)?))
        })?;
        let generator = function.called([first], line);
        Ok(match collector {
            Some(collector) => Expr::builtin(collector).called([generator], line),
            None => generator,
        })
    }

    fn clause(
        &mut self,
        items: Expr,
        element: &[&ast::Expr],
        clauses: &[ast::Comprehension],
    ) -> Lowered<Block> {
        let clause = &clauses[0];
        if clause.is_async {
            return self.unsupported(clause, "`async`");
        }
        let head = |this: &mut Self| Ok(LoopHead::For(this.target(&clause.target, false)?, items));
        let body = |this: &mut Self| this.filters(&clause.ifs, element, &clauses[1..]);
        self.single(|this| this.repetition(clause.range(), head, body, &[]))
    }

    fn filters(
        &mut self,
        filters: &[ast::Expr],
        element: &[&ast::Expr],
        rest: &[ast::Comprehension],
    ) -> Lowered<Block> {
        if let [filter, filters @ ..] = filters {
            let test = self.expr(filter)?;
            let arms = |this: &mut Self| Ok((this.filters(filters, element, rest)?, Block::default()));
            return self.single(|this| this.branch(filter.range(), test, arms));
        }
        if let Some(next) = rest.first() {
            let items = self.expr(&next.iter)?;
            return self.clause(items, element, rest);
        }
        let mut parts = element.iter().map(|part| self.expr(part)).collect::<Lowered<Vec<_>>>()?;
        Ok(self.yielding(if parts.len() == 1 { parts.remove(0) } else { Expr::tuple(parts) }))
    }

    pub fn class(&mut self, node: &ast::StmtClassDef) -> Lowered<Expr> {
        if let Some(other) =
            node.decorator_list.iter().find(|decorator| last_word(&decorator.expression) != "dataclass")
        {
            return self.unsupported(other, "a class decorator other than a plain `dataclass`");
        }
        let bases = node.bases().iter().map(|base| self.expr(base)).collect::<Lowered<Vec<_>>>()?;
        let base = bases.last().cloned().unwrap_or_else(|| Expr::builtin("object"));
        let (mut members, mut doc) = (Vec::new(), None);
        for statement in &node.body {
            match statement {
                ast::Stmt::Expr(node) if node.value.is_literal_expr() => {
                    doc = doc.or(node
                        .value
                        .as_string_literal_expr()
                        .map(|text| text.value.to_str().trim().into()));
                }
                ast::Stmt::Pass(_) => {}
                _ => members.push(self.inside(statement, |this| this.member(statement, &base))?),
            }
        }
        self.members.extend(members.iter().map(|member| member.name.clone()));
        let is_dataclass = !node.decorator_list.is_empty();
        Ok(Expr::Class(Arc::new(ClassCode {
            name: node.name.as_str().into(),
            bases,
            doc,
            is_dataclass,
            members,
        })))
    }

    fn member(&mut self, statement: &ast::Stmt, base: &Expr) -> Lowered<Member> {
        let (name, annotation, value) = match statement {
            ast::Stmt::AnnAssign(node) if node.target.is_name_expr() => {
                let value = node.value.as_deref().map(|value| self.expr(value)).transpose()?;
                (last_word(&node.target), Some(self.expr(&node.annotation)?), value)
            }
            ast::Stmt::Assign(node) if matches!(node.targets[..], [ast::Expr::Name(_)]) => {
                (last_word(&node.targets[0]), None, Some(self.expr(&node.value)?))
            }
            ast::Stmt::ClassDef(node) => (node.name.as_str(), None, Some(self.class(node)?)),
            ast::Stmt::FunctionDef(node) => (node.name.as_str(), None, Some(self.method(node, base)?)),
            _ => return self.unsupported(statement, "this statement in a class"),
        };
        match name {
            "__str__" | "__repr__" => self.defines_printing = true,
            "__init__" | "__post_init__" => {}
            _ if name.starts_with("__") && name.ends_with("__") => {
                return self.unsupported(statement, &format!("defining `{name}`"));
            }
            _ => {}
        }
        Ok(Member { name: name.into(), annotation, value })
    }

    fn method(&mut self, node: &ast::StmtFunctionDef, base: &Expr) -> Lowered<Expr> {
        let mut binding = Binding::Method;
        for decorator in &node.decorator_list {
            binding = match last_word(&decorator.expression) {
                "staticmethod" => Binding::Static,
                "classmethod" => Binding::Class,
                "property" => Binding::Property,
                _ => return self.unsupported(decorator, "this decorator on a method"),
            };
        }
        self.def(node, binding, Some(base))
    }
}

/// `b` for `b` and `a.b`, and nothing for other expressions.
fn last_word(expr: &ast::Expr) -> &str {
    match expr {
        ast::Expr::Name(name) => &name.id,
        ast::Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}
