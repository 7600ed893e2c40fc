//! The names in Hadoop's properties: in their keys, and in the little languages of their values.

use toml_edit::Value;

use super::names::{Kind, StandIns};
use crate::catalog::{self, SCHEDULER_PREFIX, Support};

/// Changes what stands between separators, and keeps them and all spaces around it.
pub(super) fn each(text: &str, separators: &[char], change: &mut dyn FnMut(&str) -> String) -> String {
    let mut changed = String::new();
    for piece in text.split_inclusive(separators) {
        let core = piece.trim_end_matches(separators).trim();
        let start = piece.len() - piece.trim_start().len();
        match core {
            "" => changed += piece,
            _ => changed += &[&piece[..start], &change(core), &piece[start + core.len()..]].concat(),
        }
    }
    changed
}

impl StandIns {
    pub(super) fn property_name(&mut self, name: &str) -> String {
        let Some(key) = name.strip_prefix(SCHEDULER_PREFIX) else { return name.into() };
        let of_user = |before: &str, after: &str| {
            let (head, rest) = key.split_once(before)?;
            Some((head, rest.strip_suffix(after)?))
        };
        let key = if let Some((head, user)) = of_user(".user-settings.", ".weight") {
            format!("{}.user-settings.{}.weight", self.of_queue(head), self.name(Kind::User, user))
        } else if let Some(("", user)) = of_user("user.", ".max-parallel-apps") {
            format!("user.{}.max-parallel-apps", self.name(Kind::User, user))
        } else {
            match catalog::resolve(name).map_or(Some(key), |resolved| resolved.queue) {
                Some(path) => self.of_queue(path) + &key[path.len()..],
                None => key.into(),
            }
        };
        [SCHEDULER_PREFIX, &key].concat()
    }

    pub(super) fn property_value(&mut self, name: &str, value: &str) -> String {
        match name.rsplit('.').next().unwrap_or_default() {
            "queues" => each(value, &[','], &mut |child| self.of_queue(child)),
            "acl_application_max_priority" => each(value, &[' ', '[', ']'], &mut |pair| match pair.split_once('=') {
                Some((key, names)) if key.eq_ignore_ascii_case("user") => {
                    format!("{key}={}", self.list(Kind::User, names))
                }
                Some((key, names)) if key.eq_ignore_ascii_case("group") => {
                    format!("{key}={}", self.list(Kind::Group, names))
                }
                _ => pair.into(),
            }),
            key if key == "acl" || key.starts_with("acl_") => match value.split_once(' ') {
                Some((users, groups)) => [self.list(Kind::User, users), self.list(Kind::Group, groups)].join(" "),
                None => self.list(Kind::User, value),
            },
            "queue-mappings" | "app-name" => each(value, &[',', '\n'], &mut |mapping| self.mapping(mapping)),
            "mapping-rule-json" => self.json_rules(value),
            "overrides" => each(value, &[';'], &mut |entry| match entry.split_once('=') {
                Some((user, groups)) => [self.list(Kind::User, user), self.list(Kind::Group, groups)].join("="),
                None => self.list(Kind::User, entry),
            }),
            _ if catalog::resolve(name).is_some_and(|it| it.setting.support == Support::Modelled) => value.into(),
            _ => self.in_prose(value),
        }
    }

    pub(super) fn list(&mut self, kind: Kind, names: &str) -> String {
        each(names, &[',', '\n'], &mut |name| self.name(kind, name))
    }

    /// One with a variable in it is worked out for each app.
    fn matched(&mut self, kind: Kind, name: &str) -> String {
        self.keeps_dots |= name.contains('%');
        if name.contains('%') { name.into() } else { self.name(kind, name) }
    }

    /// `u:USER:QUEUE`, `g:GROUP:QUEUE` or `APP:QUEUE`.
    fn mapping(&mut self, mapping: &str) -> String {
        let parts: Vec<_> = mapping.split(':').map(str::trim).filter(|part| !part.is_empty()).collect();
        match parts[..] {
            ["u", "%user", queue] => format!("u:%user:{}", self.of_queue(queue)),
            [letter, name, queue] => {
                let kind = if letter == "g" { Kind::Group } else { Kind::User };
                [letter.into(), self.matched(kind, name), self.of_queue(queue)].join(":")
            }
            [app, queue] => [self.matched(Kind::App, app), self.of_queue(queue)].join(":"),
            _ => self.in_prose(mapping),
        }
    }

    /// Goes from string to string, so that all else stays as it is written.
    fn json_rules(&mut self, json: &str) -> String {
        let (mut changed, mut done, mut key) = (String::new(), 0, String::new());
        while let Some(start) = json[done..].find('"').map(|at| done + at) {
            let mut is_escaped = false;
            let is_end = |next| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = next == '\\';
                    next == '"'
                }
            };
            let Some(end) = json[start + 1..].find(is_end).map(|at| start + at + 2) else { break };
            // TOML has JSON's escapes, but for this one.
            let parsed = json[start..end].replace("\\/", "/").parse::<Value>().ok();
            let text = parsed.as_ref().and_then(Value::as_str).unwrap_or(&json[start + 1..end - 1]);
            let replacement = match key.as_str() {
                _ if json[end..].trim_start().starts_with(':') => {
                    key = text.into();
                    text.into()
                }
                "matches" => {
                    let after_brace = json[..start].rfind('{').unwrap_or(0);
                    let rule = json[after_brace..].split('}').next().unwrap_or_default();
                    let types = [("\"application\"", Kind::App), ("\"group\"", Kind::Group)];
                    self.matched(types.iter().find(|(word, _)| rule.contains(word)).map_or(Kind::User, |it| it.1), text)
                }
                "parentQueue" | "customPlacement" | "value" => self.of_queue(text),
                "type" | "policy" | "fallbackResult" | "create" => text.into(),
                _ => self.in_prose(text),
            };
            changed += &json[done..start];
            match replacement == text {
                true => changed += &json[start..end],
                false => changed += &format!("\"{}\"", replacement.replace('\\', "\\\\").replace('"', "\\\"")),
            }
            done = end;
        }
        changed + &json[done..]
    }
}
