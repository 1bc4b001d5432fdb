use crate::sandbox::Sandbox;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::empty().run(&["completions", shell]).succeeds();
        assert!(script.contains("verify") && script.contains("deny-warnings"), "{shell}");
    }
    Sandbox::empty().run(&["completions", "dos"]).fails(2, &["dos", "bash"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flag() {
    let script = Sandbox::empty().run(&["completions", "bash"]).succeeds();
    let ask = "COMP_WORDS=(playchart check --de); COMP_CWORD=2; _playchart playchart --de check; echo ${COMPREPLY[*]}";
    let answer = std::process::Command::new("bash").arg("-c").arg(format!("{script}\n{ask}")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&answer.stdout), "--deny-warnings\n");
}
