//! Files that no reader takes, named for what they are. No message repeats their text.

use headroom_scenario::{Problem, ProblemKind, check_syntax};

use crate::file::File;
use crate::tree::Tree;

const KNOWN: &str = "Headroom reads scenarios, YARN's configuration, the ResourceManager's replies and job traces.";

fn is_commented_json(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    text.starts_with('#') && lines.next().is_some_and(|line| line.starts_with('{'))
}

/// `Ok` for what may be a scenario with a mistake in it.
pub(crate) fn refuse(file: &File<'_>) -> Result<(), Problem> {
    let refusal = |message: &str, hint: &str| Err(ProblemKind::BadInput.because(message).with_hint(hint.to_owned()));
    let opening = file.text.trim_start();
    let root = file.root_element().or(file.first_key()).unwrap_or_default();
    if root == "allocations" {
        let message = "This is a Fair Scheduler allocation file. Headroom runs the Capacity Scheduler.";
        refusal(message, "Hadoop's `yarn fs2cs` converts it.")
    } else if root.eq_ignore_ascii_case("html") {
        let hint = "The server may have asked you to log in. With Kerberos, give curl `--negotiate -u :`.";
        refusal("This is a web page, not a reply of the ResourceManager.", hint)
    } else if root == "RemoteException" {
        refusal("This is the ResourceManager's reply to a request that failed.", "Its `message` says why.")
    } else if opening.starts_with("This is standby RM") {
        refusal("This is the reply of a standby ResourceManager.", "Ask the active one, or give curl `-L`.")
    } else if opening.starts_with("Configuration change only supported")
        || opening.starts_with("This API only supports")
    {
        let message = "This is the reply of a ResourceManager that keeps its queues in a file, not in a store.";
        refusal(message, "Give its capacity-scheduler.xml.")
    } else if opening.starts_with("```") {
        refusal(
            "This text starts with a line of backticks, which belongs to Markdown.",
            "Remove that line, and the last.",
        )
    } else if opening.starts_with("//") || opening.starts_with("/*") || is_commented_json(opening) {
        refusal("This text starts with a comment, which JSON does not have.", "Remove it.")
    } else if opening.starts_with("HTTP/") {
        refusal("This file starts with the headers of an HTTP reply.", "Fetch it again without curl's `-i`.")
    } else if file.is_xml() || file.is_json() {
        Tree::read(file)?;
        refusal(
            &format!("This {} is none of the kinds that can be imported.", if file.is_xml() { "XML" } else { "JSON" }),
            KNOWN,
        )
    } else if file.has_extension("toml") || file.has_table_of_scenario() || check_syntax(file.text).is_ok() {
        Ok(())
    } else {
        refusal("This text is neither a scenario nor any of the kinds that can be imported.", KNOWN)
    }
}
