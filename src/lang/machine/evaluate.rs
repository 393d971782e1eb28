//! Evaluates expressions.

use std::mem;

use super::value::absorb;
use super::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Table;
use crate::lang::syntax::effects::Effects;
use crate::lang::syntax::tree::*;
use crate::record::Label;

impl Machine<'_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Outcome {
        self.deepen()?;
        let value = self.evaluate_kind(expr);
        self.depth -= 1;
        value
    }

    fn evaluate_kind(&mut self, expr: &Expr) -> Outcome {
        match expr {
            Expr::Constant(constant) => Ok(constant.into()),
            Expr::Global(global) => Ok((*global).into()),
            Expr::Name(name) => self.load(*name),
            Expr::Take(name) => Ok(self.store(*name, None).into()),
            Expr::Bind(name, value) => {
                self.evaluate(value).inspect(|value| drop(self.store(*name, Some(value.clone()))))
            }
            Expr::Apart(group, inner) => {
                let outer = mem::replace(&mut self.group, *group);
                let value = self.evaluate(inner);
                self.group = outer;
                value
            }
            Expr::List(items) => self.display(items, Self::list),
            Expr::Tuple(items) => self.display(items, Self::tuple),
            Expr::Dict(entries) => self.dict_display(entries),
            Expr::Text(pieces) => self.interpolate(pieces),
            Expr::Unary(operator, operand) => {
                let operand = self.evaluate(operand)?;
                self.operate(|vm| vm.unary(*operator, &operand))
            }
            Expr::Binary(operator, operands) => {
                self.pair(operands, |vm, left, right| vm.binary(*operator, &left, &right))
            }
            Expr::Compare(operator, operands) => {
                self.pair(operands, |vm, left, right| vm.compare(*operator, &left, &right).map(Value::from))
            }
            Expr::Either(is_or, operands, effects) => self.short_circuit(*is_or, operands, effects),
            Expr::Choice(branch) => self.choose(branch),
            Expr::Part(object, part) => {
                let (object, part) = (self.evaluate(object)?, self.part(part)?);
                self.operate(|vm| vm.get_part(&object, &part))
            }
            Expr::Call(call) => self.call_expression(call),
            Expr::Function(code) => self.closure(code),
            Expr::Class(code) => self.define_class(code),
        }
    }

    fn pair(
        &mut self,
        [left, right]: &[Expr; 2],
        apply: impl FnOnce(&mut Self, Value, Value) -> Outcome,
    ) -> Outcome {
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        self.operate(|vm| apply(vm, left, right))
    }

    fn short_circuit(&mut self, is_or: bool, [first, rest]: &[Expr; 2], effects: &Effects) -> Outcome {
        let first = self.evaluate(first)?;
        let (holds, condition) = self.observe(|vm| Ok(vm.truth(&first)))?;
        let value =
            self.under(&condition, effects, |vm| if holds == is_or { Ok(first) } else { vm.evaluate(rest) })?;
        Ok(value.joined(&condition))
    }

    fn choose(&mut self, branch: &Branch<Expr>) -> Outcome {
        let (holds, condition) = self.test(&branch.test)?;
        let chosen = if holds { &branch.then } else { &branch.otherwise };
        let value = self.under(&condition, &branch.effects, |vm| vm.evaluate(chosen))?;
        Ok(if self.strict { value.joined(&condition) } else { value })
    }

    pub(super) fn part(&mut self, part: &Part<Expr>) -> Outcome<Part<Value>> {
        Ok(match part {
            Part::Attribute(name) => Part::Attribute(name.clone()),
            Part::Item(index) => Part::Item(self.evaluate(index)?),
            Part::Slice([start, stop, step]) => {
                Part::Slice([self.evaluate(start)?, self.evaluate(stop)?, self.evaluate(step)?])
            }
        })
    }

    /// The values of the items, and what decided how many there are.
    fn spread(&mut self, items: &[Item]) -> Outcome<(Vec<Value>, Label)> {
        let (mut values, mut shape) = (Vec::with_capacity(items.len()), Label::NONE);
        for item in items {
            let value = self.evaluate(&item.value)?;
            if item.starred {
                let (more, seen) = self.observe(|vm| vm.collect(value))?;
                values.extend(more);
                absorb(&mut shape, &seen);
            } else {
                values.push(value);
            }
        }
        Ok((values, shape))
    }

    fn display(&mut self, items: &[Item], build: fn(&mut Self, Vec<Value>) -> Outcome) -> Outcome {
        let (values, shape) = self.spread(items)?;
        Ok(build(self, values)?.joined(&shape))
    }

    fn dict_display(&mut self, entries: &[(Option<Expr>, Expr)]) -> Outcome {
        let mut values = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            values.push((key.as_ref().map(|key| self.evaluate(key)).transpose()?, self.evaluate(value)?));
        }
        self.operate(|vm| {
            let mut table = Table::default();
            for (key, value) in values {
                match key {
                    Some(key) => table.insert(vm.key(&key)?, key, value),
                    None => table.extend(vm.mapping(&value)?),
                }
            }
            vm.dict("dict", table)
        })
    }

    fn interpolate(&mut self, pieces: &[Piece]) -> Outcome {
        let (mut text, mut label) = (String::new(), Label::NONE);
        for piece in pieces {
            let value = self.evaluate(&piece.value)?;
            let spec = piece.spec.as_ref().map(|spec| self.evaluate(spec)).transpose()?;
            let ((), seen) = self.observe(|vm| {
                let spec = spec.as_ref().map_or(Ok(""), |spec| vm.text(spec))?;
                let formatted = vm.format_field(&value, piece.conversion, spec)?;
                vm.append(&mut text, &formatted)
            })?;
            absorb(&mut label, &seen);
        }
        Ok(Value::from(text).joined(&label))
    }

    fn call_expression(&mut self, call: &Call) -> Outcome {
        let callee = self.evaluate(&call.callee)?;
        let (positional, shape) = self.spread(&call.positional)?;
        let mut keywords = Vec::with_capacity(call.keywords.len());
        for (name, value) in &call.keywords {
            keywords.push((name, self.evaluate(value)?));
        }
        let line = mem::replace(&mut self.line, call.line);
        let operation = |vm: &mut Self| {
            vm.see(&shape);
            let mut args = Args::new(positional);
            for (name, value) in keywords {
                match name {
                    Some(name) => args.add_keyword(name.clone(), value)?,
                    None => vm.spread_keywords(&value, &mut args)?,
                }
            }
            match &call.method {
                Some(name) => vm.call_method(&callee, name, args),
                None => vm.call(&callee, args),
            }
        };
        let result = match &call.site {
            Some(site) => self.mutate(site, &callee, operation)?,
            None => self.operate(operation)?,
        };
        self.line = line;
        Ok(result)
    }

    pub fn spread_keywords(&mut self, mapping: &Value, args: &mut Args) -> Outcome<()> {
        for (name, value) in self.mapping(mapping)?.into_pairs() {
            let Data::Text(name) = self.unwrap(name) else {
                return raise!(TypeError, "keywords must be strings");
            };
            args.add_keyword(name, value)?;
        }
        Ok(())
    }
}

impl From<&Constant> for Value {
    fn from(constant: &Constant) -> Value {
        match constant {
            Constant::None => Value::NONE,
            Constant::Bool(truth) => (*truth).into(),
            Constant::Int(number) => (*number).into(),
            Constant::Big(number) => number.clone().into(),
            Constant::Float(number) => (*number).into(),
            Constant::Text(text) => text.clone().into(),
        }
    }
}
