//! The tree that the machine walks. It is smaller than Python's: comprehensions, `assert`, `match`, imports
//! and definitions are spelled with the other forms.

use std::sync::Arc;

use num_bigint::BigInt;
pub use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use super::effects::{Effects, Group, Site};
use crate::lang::library::Global;

/// An index into the program's names.
pub type Name = usize;
pub type Block = Arc<[Stmt]>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub line: usize,
    pub group: Group,
    /// Whether there is a `yield` in it, so that a generator must step through it.
    pub yields: bool,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(Expr),
    Assign(Vec<Target>, Expr),
    /// `target op= value`. The site is the old value, where that may be changed in place.
    Update(Target, Operator, Expr, Option<Site>),
    Delete(Vec<Target>),
    If(Box<Branch<Block>>),
    Loop(Arc<Loop>),
    Try(Box<Try>),
    Break,
    Continue,
    Return(Expr),
    Yield(Expr),
    Raise(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Branch<T> {
    pub test: Expr,
    pub then: T,
    pub otherwise: T,
    /// Of both arms.
    pub effects: Effects,
}

#[derive(Debug)]
pub struct Loop {
    pub head: LoopHead,
    pub body: Block,
    pub otherwise: Block,
    pub body_effects: Effects,
    /// Of the whole statement.
    pub effects: Effects,
}

#[derive(Debug)]
pub enum LoopHead {
    For(Target, Expr),
    While(Expr),
}

#[derive(Clone, Debug)]
pub struct Try {
    pub body: Block,
    pub handlers: Vec<Handler>,
    pub otherwise: Block,
    pub finally: Block,
    pub effects: Effects,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub class: Option<Expr>,
    pub name: Option<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Target {
    Name(Name),
    /// A part of the object that the expression gives.
    Part(Expr, Part<Expr>, Site),
    /// The position is that of the starred target.
    Unpack(Vec<Target>, Option<usize>),
}

#[derive(Clone, Debug)]
pub enum Part<T> {
    Attribute(Arc<str>),
    Item(T),
    Slice([T; 3]),
}

#[derive(Clone, Debug)]
pub enum Constant {
    None,
    Bool(bool),
    Int(i64),
    Big(BigInt),
    Float(f64),
    Text(Arc<str>),
}

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Constant),
    Global(Global),
    Name(Name),
    /// Moves the value out of a hidden variable.
    Take(Name),
    Bind(Name, Box<Expr>),
    /// An operand whose objects cannot become part of the result, so that it has a group of its own.
    Apart(Group, Box<Expr>),
    List(Vec<Item>),
    Tuple(Vec<Item>),
    /// No key means `**`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Text(Vec<Piece>),
    Unary(UnaryOp, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Compare(CmpOp, Box<[Expr; 2]>),
    /// `or` if the flag is set, else `and`. The effects are the second operand's.
    Either(bool, Box<[Expr; 2]>, Box<Effects>),
    Choice(Box<Branch<Expr>>),
    Part(Box<Expr>, Box<Part<Expr>>),
    Call(Box<Call>),
    Function(Arc<Code>),
    Class(Arc<ClassCode>),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub value: Expr,
    pub starred: bool,
}

/// A part of an f-string.
#[derive(Clone, Debug)]
pub struct Piece {
    pub value: Expr,
    pub conversion: Option<char>,
    pub spec: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The function, or the receiver if there is a method.
    pub callee: Expr,
    pub method: Option<Arc<str>>,
    /// The receiver, if a method of this name changes it.
    pub site: Option<Site>,
    pub positional: Vec<Item>,
    /// No name means `**`.
    pub keywords: Vec<(Option<Arc<str>>, Expr)>,
    pub line: usize,
}

#[derive(Debug)]
pub struct Code {
    pub name: Arc<str>,
    pub signature: Signature,
    pub binding: Binding,
    pub locals: Vec<Name>,
    /// Those declared `global`.
    pub globals: Vec<Name>,
    pub body: Block,
    pub is_generator: bool,
    pub effects: Effects,
}

#[derive(Debug, Default)]
pub struct Signature {
    /// Each with its default.
    pub named: Vec<(Name, Option<Expr>)>,
    /// How many of `named` can be given by position.
    pub positional: usize,
    pub rest: Option<Name>,
    pub keywords: Option<Name>,
}

/// What reading a function from an instance gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Method,
    Static,
    Class,
    Property,
}

#[derive(Debug)]
pub struct ClassCode {
    pub name: Arc<str>,
    pub bases: Vec<Expr>,
    pub doc: Option<Arc<str>>,
    pub is_dataclass: bool,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub struct Member {
    pub name: Arc<str>,
    pub annotation: Option<Expr>,
    pub value: Option<Expr>,
}

impl Expr {
    pub const NONE: Expr = Expr::Constant(Constant::None);

    pub fn text(text: &str) -> Expr {
        Expr::Constant(Constant::Text(text.into()))
    }

    pub fn part(self, part: Part<Expr>) -> Expr {
        Expr::Part(Box::new(self), Box::new(part))
    }

    pub fn tuple(values: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Tuple(values.into_iter().map(Item::plain).collect())
    }

    /// A name from the library, whatever the program has bound to it.
    pub fn builtin(name: &str) -> Expr {
        Expr::Global(Global::named(name).expect("the library has the names that the lowering uses"))
    }

    pub fn called(self, arguments: impl IntoIterator<Item = Expr>, line: usize) -> Expr {
        let positional = arguments.into_iter().map(Item::plain).collect();
        Expr::Call(Box::new(Call {
            callee: self,
            method: None,
            site: None,
            positional,
            keywords: Vec::new(),
            line,
        }))
    }
}

impl Item {
    pub fn plain(value: Expr) -> Item {
        Item { value, starred: false }
    }
}
