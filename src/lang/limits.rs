//! Every bound on a program, and what it protects.

/// The least stack of a thread that parses, runs or drops a program. The bounds below keep within it.
pub const STACK_BYTES: usize = 256 << 20;

/// The parser has no depth limit of its own, so only the length of the source bounds its stack.
pub const SOURCE_BYTES: usize = 64 << 10;
/// Statements and expressions inside each other.
pub const SYNTAX_DEPTH: usize = 200;

/// Time and memory alike: work is charged in steps before it is done.
pub const STEPS: usize = 5_000_000;
/// Text that one step copies.
pub const BYTES_COPIED_PER_STEP: usize = 64;
/// Text that one step examines character by character.
pub const BYTES_SCANNED_PER_STEP: usize = 8;
/// The price of an object that holds others. It bounds the length of a chain, which is dropped recursively.
pub const OBJECT_STEPS: usize = 14;
/// The price of a tool call or an extraction. It also bounds how many sources a label can have.
pub const HOST_CALL_STEPS: usize = 2_000;

pub const CALL_DEPTH: usize = 1_000;
/// Statements and expressions in progress, over all calls.
pub const EVALUATION_DEPTH: usize = 10_000;
/// Values inside each other, when they are printed, compared, iterated or converted.
pub const DATA_DEPTH: usize = 100;

pub const TEXT_BYTES: usize = 4 << 20;
pub const INTEGER_BITS: u64 = 16_384;
/// The compiled size of one regular expression.
pub const REGEX_BYTES: usize = 4 << 20;
/// The classes above a class, all of which are searched for an attribute.
pub const ANCESTORS: usize = 12;
