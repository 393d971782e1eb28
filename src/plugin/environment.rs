//! The variables that a child process inherits. It is a list of what is allowed, because a key can have any name.

use std::ffi::OsString;

const NAMES: &str = "PATH HOME USER LOGNAME SHELL TERM LANG LANGUAGE TZ TMPDIR NO_COLOR CI VIRTUAL_ENV \
    LD_LIBRARY_PATH DYLD_LIBRARY_PATH JAVA_HOME SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE DO_NOT_TRACK";

/// Settings of locales, language runtimes and machine-learning libraries.
const PREFIXES: &str = "LC_ XDG_ PYTHON PYENV_ CONDA_ NODE_ NVM_ CUDA_ OMP_ MKL_ HF_ TRANSFORMERS_ TOKENIZERS_ \
    TORCH_ PYTORCH_ ORT_";

/// Some of those families have secret members, such as `HF_TOKEN`.
const SECRET_WORDS: &str = "KEY TOKEN SECRET PASSWORD AUTH CREDENTIALS";

/// The part of our own environment that a plugin gets without asking.
pub fn inherited() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_harmless))
}

fn is_harmless(name: &str) -> bool {
    let known = NAMES.split(' ').any(|known| known == name)
        || PREFIXES.split(' ').any(|prefix| name.starts_with(prefix));
    known && !name.split('_').any(|word| SECRET_WORDS.split(' ').any(|secret| word.ends_with(secret)))
}

#[cfg(test)]
mod tests {
    use super::is_harmless;

    #[test]
    fn keys_are_withheld_whatever_their_name() {
        for secret in ["OPENAI_API_KEY", "MY_LLM", "HF_TOKEN", "NODE_AUTH_TOKEN", "DATABASE_URL", ""] {
            assert!(!is_harmless(secret), "{secret}");
        }
        for setting in ["PATH", "PYTHONPATH", "LC_ALL", "TOKENIZERS_PARALLELISM"] {
            assert!(is_harmless(setting), "{setting}");
        }
    }
}
