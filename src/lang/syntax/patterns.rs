//! Spells `match` as a chain of `if`s, so that it needs no label rules of its own.

use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange};

use super::lowering::{Lowered, Lowering};
use super::tree::*;

const TRUE: Expr = Expr::Constant(Constant::Bool(true));

/// One thing that a pattern asks.
enum Demand<'p> {
    Holds(Expr),
    Fits(Expr, &'p ast::Pattern),
}

impl Lowering<'_> {
    pub fn selection(&mut self, node: &ast::StmtMatch, block: &mut Vec<Stmt>) -> Lowered<()> {
        let (value, subject) = (self.expr(&node.subject)?, self.hidden());
        block.push(self.stmt(StmtKind::Assign(vec![Target::Name(subject)], value), false));
        block.extend_from_slice(&self.cases(subject, &node.cases)?);
        Ok(())
    }

    fn cases(&mut self, subject: Name, cases: &[ast::MatchCase]) -> Lowered<Block> {
        let [case, rest @ ..] = cases else { return Ok(Block::default()) };
        let mut test = self.pattern(Expr::Name(subject), &case.pattern)?;
        if let Some(guard) = &case.guard {
            test = self.either(false, test, guard.range(), |this| this.expr(guard))?;
        }
        let arms = |this: &mut Self| Ok((this.block(&case.body)?, this.cases(subject, rest)?));
        self.single(|this| this.branch(case.range(), test, arms))
    }

    /// A test that also binds the pattern's names.
    fn pattern(&mut self, subject: Expr, pattern: &ast::Pattern) -> Lowered<Expr> {
        use ast::Pattern as P;
        let demands = match pattern {
            P::MatchValue(node) => return Ok(compare(subject, CmpOp::Eq, self.expr(&node.value)?)),
            P::MatchSingleton(node) => {
                let constant = match node.value {
                    ast::Singleton::None => Constant::None,
                    truth => Constant::Bool(truth == ast::Singleton::True),
                };
                return Ok(compare(subject, CmpOp::Is, Expr::Constant(constant)));
            }
            P::MatchStar(node) => {
                let rest = Expr::builtin("list").called([subject], self.at.line);
                return Ok(self.capture(node.name.as_ref(), rest));
            }
            P::MatchAs(node) => {
                let Some(inner) = &node.pattern else { return Ok(self.capture(node.name.as_ref(), subject)) };
                let test = self.inside(pattern, |this| this.pattern(subject.clone(), inner))?;
                return self
                    .either(false, test, node.range(), |this| Ok(this.capture(node.name.as_ref(), subject)));
            }
            P::MatchOr(node) => {
                let options = node.patterns.iter().map(|option| Demand::Fits(subject.clone(), option));
                return self.combine(true, &mut options.collect::<Vec<_>>().into_iter(), node.range());
            }
            P::MatchSequence(node) => self.sequence(&subject, &node.patterns),
            P::MatchMapping(node) if node.rest.is_none() => {
                let mut demands = vec![self.instance_of(&subject, Expr::builtin("dict"))];
                for (key, value) in node.keys.iter().zip(&node.patterns) {
                    let key = self.expr(key)?;
                    demands.push(Demand::Holds(compare(key.clone(), CmpOp::In, subject.clone())));
                    demands.push(Demand::Fits(subject.clone().part(Part::Item(key)), value));
                }
                demands
            }
            P::MatchClass(node) if node.arguments.patterns.is_empty() || matches_whole_value(node) => {
                let class = self.expr(&node.cls)?;
                let mut demands = vec![self.instance_of(&subject, class)];
                demands
                    .extend(node.arguments.patterns.iter().map(|whole| Demand::Fits(subject.clone(), whole)));
                demands.extend(node.arguments.keywords.iter().map(|keyword| {
                    Demand::Fits(
                        subject.clone().part(Part::Attribute(keyword.attr.as_str().into())),
                        &keyword.pattern,
                    )
                }));
                demands
            }
            P::MatchMapping(_) | P::MatchClass(_) => return self.unsupported(pattern, "this pattern"),
        };
        self.combine(false, &mut demands.into_iter(), pattern.range())
    }

    fn sequence<'p>(&self, subject: &Expr, patterns: &'p [ast::Pattern]) -> Vec<Demand<'p>> {
        let number = |number: i64| Expr::Constant(Constant::Int(number));
        let (count, star) = (patterns.len() as i64, patterns.iter().position(ast::Pattern::is_match_star));
        let length = Expr::builtin("len").called([subject.clone()], self.at.line);
        let mut demands = vec![
            self.instance_of(subject, Expr::tuple(["list", "tuple"].map(Expr::builtin))),
            Demand::Holds(match star {
                Some(_) => compare(length, CmpOp::GtE, number(count - 1)),
                None => compare(length, CmpOp::Eq, number(count)),
            }),
        ];
        for (index, pattern) in (0..).zip(patterns) {
            let part = match star.map(|star| star as i64) {
                Some(star) if index == star => {
                    let end = if index + 1 == count { Expr::NONE } else { number(index + 1 - count) };
                    Part::Slice([number(index), end, Expr::NONE])
                }
                Some(star) if index > star => Part::Item(number(index - count)),
                _ => Part::Item(number(index)),
            };
            demands.push(Demand::Fits(subject.clone().part(part), pattern));
        }
        demands
    }

    fn instance_of<'p>(&self, subject: &Expr, class: Expr) -> Demand<'p> {
        Demand::Holds(Expr::builtin("isinstance").called([subject.clone(), class], self.at.line))
    }

    /// Binds the name, and is true: a tuple of one is.
    fn capture(&mut self, name: Option<&ast::Identifier>, subject: Expr) -> Expr {
        let Some(name) = name else { return TRUE };
        Expr::tuple([Expr::Bind(self.variable(self.functions.len(), name, false), Box::new(subject))])
    }

    fn combine(
        &mut self,
        is_or: bool,
        demands: &mut std::vec::IntoIter<Demand>,
        range: TextRange,
    ) -> Lowered<Expr> {
        let Some(demand) = demands.next() else { return Ok(Expr::Constant(Constant::Bool(!is_or))) };
        let first = match demand {
            Demand::Holds(test) => test,
            Demand::Fits(subject, pattern) => self.inside(pattern, |this| this.pattern(subject, pattern))?,
        };
        self.either(is_or, first, range, |this| this.combine(is_or, demands, range))
    }
}

fn compare(left: Expr, operator: CmpOp, right: Expr) -> Expr {
    Expr::Compare(operator, Box::new([left, right]))
}

/// As in `case int(n)`.
fn matches_whole_value(node: &ast::PatternMatchClass) -> bool {
    let builtins = ["bool", "int", "float", "str", "list", "tuple", "dict", "set"];
    node.arguments.patterns.len() == 1
        && node.cls.as_name_expr().is_some_and(|name| builtins.contains(&&*name.id))
}
