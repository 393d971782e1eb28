//! The rows of docs/pitfalls.md that have no nearer home, and that page's own check.

mod attackers;
mod reports;
mod worlds;

use std::path::Path;

use injection_bench::text::pattern;

use crate::support::checkout;

fn sources(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => {
            std::fs::read_to_string(path).unwrap()
        }
        Err(_) => String::new(),
    }
}

#[test]
fn every_test_that_the_page_names_exists() {
    let page = std::fs::read_to_string(checkout().join("docs/pitfalls.md")).unwrap();
    let code = ["src", "tests/it"].map(|folder| sources(&checkout().join(folder))).concat();
    let (row, name) = (pattern(r"(?m)^\| [A-Z]\d \|.*\|(.*)\|$"), pattern(r"`(\w+(?:_\w+){3,})`"));
    assert_eq!(row.find_iter(&page).count(), 35);
    for row in row.captures_iter(&page) {
        assert!(name.is_match(&row[1]), "no test guards {}", &row[0]);
        for name in name.captures_iter(&row[1]) {
            let is_test = |before: &str| before.trim_end().ends_with("#[test]");
            let found = code.split_once(&format!("fn {}()", &name[1]));
            assert!(found.is_some_and(|(before, _)| is_test(before)), "there is no test {}", &name[1]);
        }
    }
}
