//! `completions`.

use std::process::Command;

use crate::headroom;

#[test]
fn each_shell_has_a_script_that_knows_the_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = headroom(&["completions", shell], "");
        assert!(script.status == 0 && script.out.contains("no-fixes"), "{shell}: {}", script.errors);
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_options_and_their_values() {
    let script = headroom(&["completions", "bash"], "").out;
    let complete = |words: &str| {
        let ask = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _headroom headroom "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
            echo "${COMPREPLY[@]}""#;
        let program = format!("{script}\nCOMP_WORDS=(headroom {words})\n{ask}");
        String::from_utf8(Command::new("bash").args(["-c", &program]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(["sw", "why --no-", "export --as pa"].map(complete), ["sweep\n", "--no-fixes\n", "patch\n"]);
}
