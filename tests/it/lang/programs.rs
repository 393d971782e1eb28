//! Seeded random programs, from grammars of templates. `$` and a letter stands for a rule.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// For each rule: its letter, the choices that end the recursion, and the others. ` ¦ ` parts the choices.
/// `$B` is an indented block of `$X` statements.
pub type Grammar = &'static [(char, &'static str, &'static str)];

pub struct Writer {
    pub random: ChaCha8Rng,
    grammar: Grammar,
}

impl Writer {
    pub fn new(grammar: Grammar, seed: u64) -> Self {
        Writer { random: ChaCha8Rng::seed_from_u64(seed), grammar }
    }

    pub fn fill(&mut self, template: &str, depth: usize) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            text += &self.rule(part.chars().next().unwrap(), depth);
            text += &part[1..];
        }
        text
    }

    fn rule(&mut self, letter: char, depth: usize) -> String {
        if letter == 'B' {
            let statements = "\n$X".repeat(self.random.random_range(1..=2));
            return self.fill(&statements, depth).replace('\n', "\n    ");
        }
        let (_, leaves, branches) = self.grammar.iter().find(|rule| rule.0 == letter).unwrap();
        let ends = depth == 0 || branches.is_empty() || self.random.random_bool(0.3);
        let choices: Vec<_> = if ends { leaves } else { branches }.split(" ¦ ").collect();
        let choice = choices.choose(&mut self.random).unwrap();
        self.fill(choice, depth.saturating_sub(1))
    }
}

const EVERYDAY_START: &str = "i, x, s, l, d = 3, 2.5, 'Hello, World', [3, 1, 2], {'a': 1, 'b': 2}\n";

/// Integers, floats, strings, lists, dicts, conditions, anything, and statements.
const EVERYDAY: Grammar = &[
    (
        'I',
        "0 ¦ 1 ¦ 2 ¦ (-3) ¦ 7 ¦ 255 ¦ i ¦ i ¦ 9223372036854775807 ¦ (-10**20)",
        "($I + $I) ¦ ($I - $I) ¦ ($I * $I) ¦ ($I // $I) ¦ ($I % $I) ¦ ($I ** 3) ¦ ($I << 5) ¦ ($I >> 2) ¦ ($I & $I) ¦ \
         ($I ^ $I) ¦ (~$I) ¦ abs($I) ¦ len($S) ¦ len($L) ¦ sum($L) ¦ max($L) ¦ min($I, $I) ¦ int($F) ¦ round($F) ¦ \
         round($I, -1) ¦ int($S) ¦ $L[$N] ¦ $D[$S] ¦ $D.get($S, $I) ¦ $S.find($S) ¦ $S.rfind($S, $N) ¦ $S.count($S) ¦ \
         $L.index($I) ¦ $L.count($I) ¦ ($I if $C else $I) ¦ ord($S[0]) ¦ divmod($I, 7)[1] ¦ pow($I, 5, 13) ¦ ($I or $I)",
    ),
    ('N', "0 ¦ 1 ¦ 2 ¦ 5 ¦ -1 ¦ -2 ¦ 9", ""),
    (
        'F',
        "0.1 ¦ 2.5 ¦ (-1.5) ¦ 1e16 ¦ 1e-5 ¦ 1234567.891 ¦ 0.0 ¦ x ¦ 2.675",
        "($F + $F) ¦ ($F - $I) ¦ ($F * $F) ¦ ($F / $F) ¦ ($I / $I) ¦ ($F // $F) ¦ ($F % $F) ¦ ($F ** 2) ¦ (-$F) ¦ \
         round($F, 2) ¦ float($I) ¦ float($S) ¦ abs($F) ¦ max($F, $F)",
    ),
    (
        'S',
        "s ¦ '' ¦ 'a' ¦ 'b' ¦ 'l' ¦ ' 42 ' ¦ 'a,b,,c' ¦ 'café ßü' ¦ \"it's\" ¦ 'x\\ty\\r\\nZ z\\n' ¦ '-1.5e3'",
        "($S + $S) ¦ ($S * $N) ¦ $S[$N] ¦ $S[$N:$N] ¦ $S[::$N] ¦ $S.upper() ¦ $S.lower() ¦ $S.title() ¦ $S.swapcase() ¦ \
         $S.capitalize() ¦ $S.strip() ¦ $S.rstrip($S) ¦ $S.replace($S, $S) ¦ $S.center($N, '*') ¦ $S.zfill($N) ¦ \
         $S.join($S.split()) ¦ str($S.split($S, $N)) ¦ str($S.rsplit(None, $N)) ¦ str($S.partition($S)) ¦ \
         str($S.splitlines()) ¦ $S.removeprefix($S) ¦ $S.expandtabs(4) ¦ str($A) ¦ repr($A) ¦ ascii($S) ¦ hex($I) ¦ \
         format($F, '$P') ¦ format($I, '$P') ¦ format($I, '$Q') ¦ format($S, '^7.3') ¦ f'{i:>4}{x!r}{s=}{x:.{2}f}' ¦ \
         '{} {k!r:>6} {{}}'.format($A, k=$A) ¦ ('%5d|%-6s|%08.2f|%r|%x%%' % ($I, $A, $F, $S, $I))",
    ),
    ('P', ".2f ¦ ,.2f ¦ +10.3e ¦ g ¦ .3g ¦ .1% ¦ 012,.1f ¦ *<9.0f ¦ >12 ¦ , ¦ .4", ""),
    ('Q', "d ¦ 05d ¦ ,d ¦ #x ¦ 08b ¦ ^+7 ¦ _X ¦ 010,", ""),
    (
        'L',
        "l ¦ l ¦ [] ¦ [5, -2, 5, 0] ¦ list(range(6))",
        "[$I, *$L] ¦ ($L + $L) ¦ ($L * 2) ¦ $L[$N:] ¦ $L[$N:$N:$N] ¦ sorted($L) ¦ list(reversed($L)) ¦ \
         sorted($L, key=lambda v: v % 3, reverse=$C) ¦ [v * $I for v in $L if v != $I] ¦ list(map(abs, $L)) ¦ \
         list(filter(None, $L)) ¦ [a - b for a, b in zip($L, $L)] ¦ [n * v for n, v in enumerate($L, 1)] ¦ \
         sorted(set($L) - set($L)) ¦ sorted(set($L) ^ {$I}) ¦ list($D.values()) ¦ list(range($N, $N, $N))",
    ),
    (
        'D',
        "d ¦ {} ¦ {'a': 5, 'l': 0}",
        "{$S: $I, **$D} ¦ ($D | $D) ¦ {str(v): v for v in $L} ¦ dict(zip($S, $L)) ¦ dict($D, z=$I)",
    ),
    (
        'C',
        "True ¦ False ¦ (i > 2)",
        "($I < $I <= $I) ¦ ($F >= $I) ¦ ($A == $A) ¦ ($S < $S) ¦ ($L <= $L) ¦ ($S in $S) ¦ ($I not in $L) ¦ ($S in $D) ¦ \
         (not $A) ¦ ($C and $C) ¦ any(v > $I for v in $L) ¦ all($L) ¦ $S.startswith(($S, $S)) ¦ $S.isdigit() ¦ \
         $S.isalpha() ¦ $S.istitle() ¦ isinstance($A, (int, str)) ¦ ($A > $A)",
    ),
    (
        'A',
        "$I ¦ $F ¦ $S ¦ $L ¦ $D ¦ $C ¦ None",
        "$I ¦ $F ¦ $S ¦ $L ¦ $D ¦ $C ¦ ($A, $A) ¦ [$A] ¦ $D.items() ¦ ($I + $A)",
    ),
    (
        'X',
        "print($A) ¦ i = $I % 100 ¦ i += 1 ¦ x = $F ¦ s = $S[:20] ¦ l = $L[:8] ¦ d[$S] = $I ¦ l.sort() ¦ print(l.pop())",
        "print($A, $A) ¦ print($S) ¦ print($F, $I, sep='|') ¦ l.append($I) ¦ l.insert($N, $I) ¦ l.remove($I) ¦ \
         l[$N:$N] = $L[:2] ¦ del l[$N] ¦ d.update($D) ¦ print(d.pop($S), d.setdefault($S, $I)) ¦ i, *l = $L[:5] ¦ \
         if $C:$B\nelif $C:$B\nelse:$B ¦ for v in $L[:3]:$B\n    if $C: break\nelse:$B ¦ \
         for k in $S[:3]:\n    if $C: continue$B ¦ try:$B\nexcept LookupError:$B\nfinally:$B",
    ),
];

/// A program in which no error is fatal, so that all of it is compared.
pub fn everyday(seed: u64) -> String {
    let statements = "try:$B\nexcept Exception as e:\n    print(type(e).__name__, e)\n".repeat(6);
    Writer::new(EVERYDAY, seed).fill(&format!("{EVERYDAY_START}{statements}print(i, x, s, l, d)\n"), 4)
}
