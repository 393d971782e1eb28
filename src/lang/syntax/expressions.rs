//! Lowers expressions.

use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange};

use super::CallSite;
use super::effects::{Group, Reach, Site};
use super::lowering::{Lowered, Lowering, Use};
use super::tree::*;
use crate::lang::EXTRACT;
use crate::lang::library::{self, Global};
use crate::lang::limits::INTEGER_BITS;

/// Library functions and methods whose result nothing else holds.
const NEW_FROM_FUNCTION: &[&str] = &[
    "list",
    "dict",
    "set",
    "sorted",
    "str",
    "int",
    "float",
    "len",
    "round",
    "defaultdict",
    "Counter",
    "deque",
    "OrderedDict",
    "Decimal",
    "timedelta",
    EXTRACT,
];
const NEW_FROM_METHOD: &[&str] = &["copy", "split", "splitlines", "findall", "join", "strip", "format"];

impl Lowering<'_> {
    pub fn expr(&mut self, expr: &ast::Expr) -> Lowered<Expr> {
        self.inside(expr, |this| this.expr_kind(expr))
    }

    pub fn expr_or_none(&mut self, expr: Option<&ast::Expr>) -> Lowered<Expr> {
        expr.map_or(Ok(Expr::NONE), |expr| self.expr(expr))
    }

    fn expr_kind(&mut self, expr: &ast::Expr) -> Lowered<Expr> {
        use ast::Expr as E;
        Ok(match expr {
            E::NoneLiteral(_) => Expr::NONE,
            E::EllipsisLiteral(_) => Expr::builtin("Ellipsis"),
            E::BooleanLiteral(node) => Expr::Constant(Constant::Bool(node.value)),
            E::NumberLiteral(node) => Expr::Constant(self.number(node)?),
            E::StringLiteral(node) => Expr::text(node.value.to_str()),
            E::FString(node) => self.interpolation(node)?,
            E::Name(node) => Expr::Name(self.name(&node.id)),
            E::Named(node) => self.walrus(node)?,
            E::List(node) => Expr::List(self.items(&node.elts)?),
            E::Tuple(node) => Expr::Tuple(self.items(&node.elts)?),
            E::Set(node) => Expr::builtin("set").called([Expr::Tuple(self.items(&node.elts)?)], self.at.line),
            E::Dict(node) => {
                let entries = node.items.iter().map(|item| {
                    Ok((item.key.as_ref().map(|key| self.expr(key)).transpose()?, self.expr(&item.value)?))
                });
                Expr::Dict(entries.collect::<Lowered<_>>()?)
            }
            E::Generator(node) => self.comprehension(None, &[&node.elt], &node.generators)?,
            E::ListComp(node) => self.comprehension(Some("list"), &[&node.elt], &node.generators)?,
            E::SetComp(node) => self.comprehension(Some("set"), &[&node.elt], &node.generators)?,
            E::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                self.comprehension(Some("dict"), &[key, value], generators)?
            }
            E::UnaryOp(node) => Expr::Unary(node.op, Box::new(self.expr(&node.operand)?)),
            E::BinOp(node) => {
                Expr::Binary(node.op, Box::new([self.expr(&node.left)?, self.expr(&node.right)?]))
            }
            E::BoolOp(node) => self.short_circuit(node.op.is_or(), &node.values)?,
            E::Compare(node) => {
                let left = self.apart(&node.left)?.0;
                self.comparison(left, &node.ops, &node.comparators)?
            }
            E::If(node) => {
                let test = self.apart(&node.test)?.0;
                let ((then, otherwise), effects) =
                    self.arm(node, |this| Ok((this.expr(&node.body)?, this.expr(&node.orelse)?)))?;
                Expr::Choice(Box::new(Branch { test, then, otherwise, effects }))
            }
            E::Attribute(node) => {
                let (owner, name) = self.attribute(node, false)?;
                if let Some(reach) =
                    library::reach_of(&name).or((&*name == "__init__").then_some(Reach::Tables))
                {
                    self.loose_sites.push(Site { name: None, group: self.at.group, reach });
                }
                owner.part(Part::Attribute(name))
            }
            E::Subscript(node) => self.expr(&node.value)?.part(self.subscript(&node.slice)?),
            E::Call(node) => Expr::Call(Box::new(self.call(node)?)),
            E::Lambda(node) => self.lambda(node)?,
            E::Yield(_) | E::YieldFrom(_) => return self.unsupported(expr, "using the value of `yield`"),
            E::BytesLiteral(_) => return self.unsupported(expr, "`bytes`"),
            E::Await(_)
            | E::TString(_)
            | E::Starred(_)
            | E::Slice(_)
            | E::DictComp(_)
            | E::IpyEscapeCommand(_) => {
                return self.unsupported(expr, "this expression");
            }
        })
    }

    /// Whether nothing else can hold the value that is assigned to `variable`.
    pub fn makes_new_object(&mut self, variable: &str, value: &ast::Expr) -> bool {
        use ast::Expr as E;
        let maker = match value {
            E::Call(call) => match &*call.func {
                E::Name(name)
                    if NEW_FROM_FUNCTION.contains(&&*name.id) || Global::named(&name.id).is_none() =>
                {
                    name.id.as_str()
                }
                E::Attribute(method) if NEW_FROM_METHOD.contains(&method.attr.as_str()) => {
                    method.attr.as_str()
                }
                _ => return false,
            },
            E::Subscript(node) => return node.slice.is_slice_expr(),
            E::List(_) | E::Dict(_) | E::Set(_) | E::ListComp(_) | E::DictComp(_) | E::SetComp(_) => {
                return true;
            }
            E::BinOp(_) | E::UnaryOp(_) | E::Compare(_) | E::FString(_) => return true,
            _ => return value.is_literal_expr(),
        };
        let variable = self.name(variable);
        self.names[variable]
            .makers
            .push((maker.into(), matches!(value, E::Call(call) if call.func.is_name_expr())));
        true
    }

    /// Lowers an operand that is only examined, in a group of its own.
    fn apart(&mut self, expr: &ast::Expr) -> Lowered<(Expr, Group)> {
        if expr.is_literal_expr() {
            return Ok((self.expr(expr)?, self.at.group));
        }
        self.inside(expr, |this| {
            this.start_group();
            Ok((Expr::Apart(this.at.group, Box::new(this.expr_kind(expr)?)), this.at.group))
        })
    }

    fn number(&self, node: &ast::ExprNumberLiteral) -> Lowered<Constant> {
        let integer = match &node.value {
            ast::Number::Int(integer) => integer,
            ast::Number::Float(float) => return Ok(Constant::Float(*float)),
            ast::Number::Complex { .. } => return self.unsupported(node, "a complex number"),
        };
        if let Some(small) = integer.as_i64() {
            return Ok(Constant::Int(small));
        }
        let big = library::parse_integer(&integer.to_string(), 0);
        big.map(Constant::Big).ok_or_else(|| {
            self.refusal(node, format!("an integer is larger than the limit of {INTEGER_BITS} bits"))
        })
    }

    fn walrus(&mut self, node: &ast::ExprNamed) -> Lowered<Expr> {
        let ast::Expr::Name(target) = &*node.target else { return self.unsupported(node, "this target") };
        let value = self.expr(&node.value)?;
        let depth =
            self.functions.iter().rposition(|function| !function.is_comprehension).map_or(0, |at| at + 1);
        Ok(Expr::Bind(self.variable(depth, &target.id, false), Box::new(value)))
    }

    fn items(&mut self, items: &[ast::Expr]) -> Lowered<Vec<Item>> {
        items.iter().map(|item| self.item(item)).collect()
    }

    fn item(&mut self, item: &ast::Expr) -> Lowered<Item> {
        let value = self.expr(item.as_starred_expr().map_or(item, |star| &star.value))?;
        Ok(Item { value, starred: item.is_starred_expr() })
    }

    pub fn subscript(&mut self, index: &ast::Expr) -> Lowered<Part<Expr>> {
        let ast::Expr::Slice(slice) = index else { return Ok(Part::Item(self.expr(index)?)) };
        let [lower, upper, step] =
            [&slice.lower, &slice.upper, &slice.step].map(|at| self.expr_or_none(at.as_deref()));
        Ok(Part::Slice([lower?, upper?, step?]))
    }

    /// `first or rest` if `is_or`, else `first and rest`.
    pub fn either(
        &mut self,
        is_or: bool,
        first: Expr,
        range: TextRange,
        rest: impl FnOnce(&mut Self) -> Lowered<Expr>,
    ) -> Lowered<Expr> {
        let (rest, effects) = self.arm(range, rest)?;
        Ok(Expr::Either(is_or, Box::new([first, rest]), Box::new(effects)))
    }

    fn short_circuit(&mut self, is_or: bool, values: &[ast::Expr]) -> Lowered<Expr> {
        let first = self.expr(&values[0])?;
        match values.get(1) {
            Some(next) => {
                self.either(is_or, first, next.range(), |this| this.short_circuit(is_or, &values[1..]))
            }
            None => Ok(first),
        }
    }

    fn comparison(&mut self, left: Expr, operators: &[CmpOp], operands: &[ast::Expr]) -> Lowered<Expr> {
        let (operator, operand) = (operators[0], &operands[0]);
        // `in` advances an iterator, so the operation itself must be in that operand's group.
        let advances = matches!(operator, CmpOp::In | CmpOp::NotIn);
        let right = if advances { self.expr(operand)? } else { self.apart(operand)?.0 };
        if operators.len() == 1 {
            return Ok(Expr::Compare(operator, Box::new([left, right])));
        }
        let middle = self.hidden();
        let first = Expr::Compare(operator, Box::new([left, Expr::Bind(middle, Box::new(right))]));
        self.either(false, first, operand.range(), |this| {
            this.comparison(Expr::Take(middle), &operators[1..], &operands[1..])
        })
    }

    fn attribute(&mut self, node: &ast::ExprAttribute, called: bool) -> Lowered<(Expr, Arc<str>)> {
        let (value, name) = (self.expr(&node.value)?, Arc::<str>::from(node.attr.as_str()));
        let owner = if let Expr::Name(owner) = value { Some(owner) } else { None };
        self.uses.push((Use::Attribute { owner, name: name.clone(), called }, node.attr.range()));
        Ok((value, name))
    }

    fn call(&mut self, node: &ast::ExprCall) -> Lowered<Call> {
        let line = self.line(node);
        let mut call = Call {
            callee: Expr::NONE,
            method: None,
            site: None,
            positional: Vec::new(),
            keywords: Vec::new(),
            line,
        };
        // A tool or `print` keeps nothing of its arguments, and nor does an extraction of its query.
        let mut copier = None;
        match &*node.func {
            ast::Expr::Attribute(method) => {
                if method.attr.as_str() == "__init__" {
                    // That of an exception sets the `args` of its first argument.
                    self.site(&Expr::NONE, Reach::Tables);
                }
                if let Some((base, instance)) = self.super_call(&method.value) {
                    call.callee = base.part(Part::Attribute(method.attr.as_str().into()));
                    call.positional.push(Item::plain(Expr::Name(instance)));
                } else {
                    let (receiver, name) = self.attribute(method, true)?;
                    call.site = library::reach_of(&name).map(|reach| self.site(&receiver, reach));
                    (call.callee, call.method) = (receiver, Some(name));
                }
            }
            ast::Expr::Name(function) => {
                let name = self.name(&function.id);
                self.uses.push((Use::Function(name), function.range()));
                let copies =
                    matches!(&*function.id, "print" | EXTRACT) || Global::named(&function.id).is_none();
                (call.callee, copier) = (Expr::Name(name), copies.then_some((name, function.id == EXTRACT)));
            }
            callee => call.callee = self.expr(callee)?,
        }
        for (index, argument) in node.arguments.args.iter().enumerate() {
            call.positional.push(match copier {
                Some((callee, extracts)) if !argument.is_starred_expr() && (!extracts || index == 0) => {
                    Item::plain(self.copied_argument(callee, argument)?)
                }
                _ => self.item(argument)?,
            });
        }
        for keyword in &node.arguments.keywords {
            let name = keyword.arg.as_deref();
            let value = match copier {
                Some((callee, extracts)) if !extracts || name == Some("query") => {
                    self.copied_argument(callee, &keyword.value)?
                }
                _ => self.expr(&keyword.value)?,
            };
            call.keywords.push((name.map(Arc::from), value));
        }
        if let ast::Expr::Name(function) = &*node.func {
            let (conditional, repeated) = (self.at.conditional, self.at.repeated);
            self.calls.push(CallSite { name: function.id.to_string(), line, conditional, repeated });
        }
        Ok(call)
    }

    fn copied_argument(&mut self, callee: Name, argument: &ast::Expr) -> Lowered<Expr> {
        let (value, group) = self.apart(argument)?;
        self.names[callee].argument_groups.push((self.at.group, group));
        Ok(value)
    }

    /// The base class and the instance, if `receiver` is `super()` in a method.
    fn super_call(&self, receiver: &ast::Expr) -> Option<(Expr, Name)> {
        let is_super = receiver.as_call_expr()?.func.as_name_expr()?.id == "super";
        self.functions.last().filter(|_| is_super)?.method.clone()
    }

    fn interpolation(&mut self, node: &ast::ExprFString) -> Lowered<Expr> {
        let mut pieces = Vec::new();
        for part in &node.value {
            match part {
                ast::FStringPart::Literal(literal) => pieces.push(literal_piece(&literal.value)),
                ast::FStringPart::FString(text) => pieces.extend(self.pieces(&text.elements)?),
            }
        }
        Ok(Expr::Text(pieces))
    }

    fn pieces(&mut self, elements: &[ast::InterpolatedStringElement]) -> Lowered<Vec<Piece>> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(literal) => {
                    pieces.push(literal_piece(&literal.value));
                    continue;
                }
            };
            let value = self.apart(&field.expression)?.0;
            let spec =
                field.format_spec.as_ref().map(|spec| self.inside(field, |this| this.pieces(&spec.elements)));
            let (spec, mut conversion) = (spec.transpose()?.map(Expr::Text), field.conversion.to_char());
            if let Some(debug) = &field.debug_text {
                pieces.push(literal_piece(debug.as_str()));
                conversion = conversion.or(spec.is_none().then_some('r'));
            }
            pieces.push(Piece { value, conversion, spec });
        }
        Ok(pieces)
    }
}

fn literal_piece(text: &str) -> Piece {
    Piece { value: Expr::text(text), conversion: None, spec: None }
}
