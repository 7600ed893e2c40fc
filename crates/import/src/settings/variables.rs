//! `${variables}`, filled in as Hadoop does, but never with what may be a secret.

use headroom_scenario::catalog::{self, Kind};
use headroom_scenario::{Problem, ProblemKind, quoted};

/// Hadoop gives up on a value after this many.
const SUBSTITUTIONS: usize = 20;

/// Parts of the names of properties that hold secrets.
const SECRETS: [&str; 11] =
    ["pass", "pw", "secret", "credential", "token", "key", "auth", "digest", "private", "cert", "pin"];

/// The value, and what to say about it. An unknown variable stays as it is, and the environment counts as empty.
///
/// `room` is how many bytes may still be filled in, over all properties.
pub(super) fn expand<'a>(
    name: &str,
    written: &str,
    value_of: impl Fn(&str) -> Option<&'a str>,
    room: &mut usize,
) -> (String, Option<Problem>) {
    let mut value = written.to_owned();
    for _ in 0..SUBSTITUTIONS {
        let Some((start, variable)) = first_variable(&value) else { return (value, None) };
        let fallback = variable.strip_prefix("env.").and_then(|it| it.split_once('-')).map(|(_, fallback)| fallback);
        let Some(replacement) = fallback.or_else(|| value_of(variable)) else { return (value, None) };
        let Some(left) = room.checked_sub(replacement.len() + value.len()) else { break };
        *room = left;
        if fallback.is_none() && !may_show(name, variable, replacement) {
            let message =
                format!("{} is not filled in with {}, which may be a secret.", quoted(name), quoted(variable));
            let doubt =
                ProblemKind::Doubtful.because(message).with_hint("If it is none, write the value out.".to_owned());
            return (written.into(), Some(doubt));
        }
        if replacement.contains(&format!("${{{variable}}}")) {
            return (written.into(), None);
        }
        value = [&value[..start], replacement, &value[start + variable.len() + "${}".len()..]].concat();
    }
    let message = format!("The variables in {} nest too deeply, or are too long.", quoted(name));
    (written.into(), Some(ProblemKind::BadInput.because(message)))
}

/// Another scheduling setting may be shown. Any other must have a harmless name, and look like a value of `name`.
fn may_show(name: &str, variable: &str, text: &str) -> bool {
    if catalog::resolve(variable).is_some_and(|known| !known.setting.key.ends_with('*')) {
        return true;
    }
    if is_named_as_secret(variable) {
        return false;
    }
    let text = text.trim();
    if text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).is_some_and(is_names) {
        return true;
    }
    let is_number = text.trim_end_matches(['w', '%']).parse::<f64>().is_ok() || text.starts_with("[memory");
    match catalog::resolve(name).map(|known| known.setting) {
        Some(setting) if matches!(setting.kind, Kind::Text | Kind::List) => {
            // Hadoop's other properties hold addresses, principals and paths, and are not there to be referred to.
            let spaces = ["yarn.", "hadoop.", "ssl.", "fs.", "dfs.", "javax."];
            is_number || is_names(text) && !spaces.iter().any(|space| variable.starts_with(space))
        }
        setting => {
            let words = setting.map_or(&[][..], |setting| setting.choices()).iter().chain(&["true", "false"]);
            is_number || words.into_iter().any(|word| word.eq_ignore_ascii_case(text))
        }
    }
}

fn is_named_as_secret(name: &str) -> bool {
    let lowered = name.to_ascii_lowercase().replace("mapping", "");
    SECRETS.iter().any(|secret| lowered.contains(secret))
}

/// Whether a property may be shown to others: a scheduling setting, or a plain number or flag.
pub(crate) fn is_public(name: &str, value: &str) -> bool {
    let is_plain = value.trim().parse::<f64>().is_ok() || value.trim().parse::<bool>().is_ok();
    let is_ours = name.starts_with(catalog::SCHEDULER_PREFIX);
    catalog::resolve(name).is_some() || (is_plain || is_ours) && !is_named_as_secret(name)
}

fn is_names(text: &str) -> bool {
    text.chars().all(|next| next.is_alphanumeric() || next.is_whitespace() || "_-.,:*%".contains(next))
}

/// Where the first innermost `${name}` starts, and the name.
fn first_variable(value: &str) -> Option<(usize, &str)> {
    value.match_indices("${").find_map(|(start, opening)| {
        let rest = &value[start + opening.len()..];
        let end = rest.find(['}', '$', ' ']).filter(|&end| end > 0 && rest[end..].starts_with('}'))?;
        Some((start, &rest[..end]))
    })
}
