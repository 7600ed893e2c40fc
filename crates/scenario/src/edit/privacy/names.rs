//! Which name gets which stand-in.

use std::collections::{HashMap, HashSet};

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    User,
    Group,
    Rack,
    App,
}

const PREFIXES: [&str; 4] = ["u", "g", "rack", "app"];

/// It first collects the names that it is shown, and leaves them as they are. Once assigned, it replaces them.
///
/// A name has one stand-in whatever it names, since mappings compare users, groups, apps and queues with each other.
#[derive(Default)]
pub struct StandIns {
    /// With a bit for each kind of thing that has this name.
    kinds: HashMap<String, u8>,
    stand_ins: HashMap<String, String>,
    /// By the name in lower case.
    in_any_case: HashMap<String, String>,
    /// Those that the scenario makes up itself.
    pub(super) kept: HashSet<String>,
    /// Whether a mapping can take an app's name for a queue's.
    pub(super) apps_name_queues: bool,
    /// Whether a mapping matches by a variable. That misses a name with a dot, so its stand-in needs one too.
    pub(super) keeps_dots: bool,
    /// The bytes of the longest name.
    longest: usize,
    is_assigned: bool,
}

/// These mean something to Hadoop or are Headroom's defaults, and give nobody away.
fn is_public(name: &str) -> bool {
    let is_numbered = |prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()));
    matches!(name, "" | "*" | "root" | "default") || ["user", "r", "n"].into_iter().any(is_numbered)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl StandIns {
    /// Where something is given this name.
    pub(super) fn name(&mut self, kind: Kind, name: &str) -> String {
        if !self.is_assigned {
            let parts = if kind == Kind::App && self.apps_name_queues { name.split('.').collect() } else { vec![name] };
            for part in parts.into_iter().filter(|part| !is_public(part)) {
                *self.kinds.entry(part.into()).or_default() |= 1 << kind as u8;
            }
        }
        self.of(kind, name)
    }

    /// Where a name refers to something. One that nothing of this kind has stays as it is.
    pub fn of(&self, kind: Kind, name: &str) -> String {
        let one = |name: &str| self.find(name, 1 << kind as u8).map_or(name, |found| &self.stand_ins[found]).to_owned();
        match kind {
            _ if !self.is_assigned => name.into(),
            Kind::App if self.apps_name_queues => name.split('.').map(one).collect::<Vec<_>>().join("."),
            _ => one(name),
        }
    }

    fn find(&self, name: &str, kinds: u8) -> Option<&String> {
        self.kinds.get_key_value(name).filter(|(_, its)| *its & kinds != 0).map(|(name, _)| name)
    }

    /// The user, group or app that a queue is named after. A mapping writes their dots as `_dot_`.
    fn namesake(&self, queue: &str) -> Option<&String> {
        let people = 1 << Kind::User as u8 | 1 << Kind::Group as u8;
        let kinds = people | u8::from(self.apps_name_queues) << Kind::App as u8;
        self.find(queue, kinds).or_else(|| self.find(&queue.replace("_dot_", "."), people))
    }

    pub(super) fn renames_queue(&self, path: &str) -> bool {
        path.split('.').any(|name| self.namesake(name).is_some())
    }

    /// A queue that is named after someone would give them away, and a mapping may find it by that name.
    pub fn of_queue(&self, path: &str) -> String {
        let stand_in = |name| self.stand_ins.get(self.namesake(name)?).map(|stand_in| stand_in.replace('.', "_dot_"));
        path.split('.').map(|name| stand_in(name).unwrap_or_else(|| name.into())).collect::<Vec<_>>().join(".")
    }

    /// Numbers the names of each kind in their own order, so that whatever is sorted by name stays in place.
    pub(super) fn assign(&mut self, texts: &[&str]) {
        // A name with dots may be spelt out as several levels of a queue's path, and then each is a name too.
        let is_in_path = |name: &str| texts.iter().any(|text| text.contains(&[".", name].concat()));
        let dotted = self.kinds.keys().filter(|name| name.contains('.') && self.namesake(name).is_some());
        for name in dotted.filter(|name| is_in_path(name)).cloned().collect::<Vec<_>>() {
            name.split('.').for_each(|part| _ = self.name(Kind::User, part));
        }
        self.kinds.retain(|name, _| !self.kept.contains(name));
        let mut names: Vec<_> = self.kinds.iter().collect();
        headroom_scheduler::sort::by_key(&mut names, |&(name, _)| name);
        let words = || texts.iter().flat_map(|text| text.split(|next| !is_in_word(next)));
        for (kind, prefix) in (0..).zip(PREFIXES) {
            let own: Vec<_> = names.iter().filter(|(_, kinds)| kinds.trailing_zeros() == kind).collect();
            let (width, mut prefix) = (own.len().to_string().len(), prefix.to_owned());
            // A word that stays, such as a queue's name, must not become someone's.
            let clashes = |word: &str, prefix: &str| {
                let number = word.strip_prefix(prefix).filter(|it| it.len() == width && it.parse::<u32>().is_ok());
                number.is_some() && self.find(word, 1 << kind).is_none()
            };
            while !own.is_empty() && words().any(|word| clashes(word, &prefix)) {
                prefix.push('_');
            }
            for ((name, _), number) in own.into_iter().zip(1..) {
                let stand_in = format!(
                    "{prefix}{number:0width$}{}",
                    if self.keeps_dots && name.contains('.') { ".x" } else { "" }
                );
                self.in_any_case.entry(name.to_lowercase()).or_insert_with(|| stand_in.clone());
                self.stand_ins.insert(name.to_string(), stand_in);
            }
        }
        self.longest = names.iter().map(|(name, _)| name.len()).max().unwrap_or_default().min(limits::NAME_BYTES);
        self.is_assigned = true;
    }

    /// Replaces each name that stands as whole words, in any letter case. One without a letter is taken for a number.
    pub fn in_prose(&self, text: &str) -> String {
        let (mut replaced, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let reach = &rest[..rest.floor_char_boundary(self.longest)];
            let ends = reach.char_indices().map(|(at, _)| at).chain([reach.len()]);
            let mut names = ends.rev().filter(|&end| !rest[end..].starts_with(is_in_word)).map(|end| &rest[..end]);
            let found = names.find_map(|name| {
                let stand_in = self.stand_ins.get(name).or_else(|| self.in_any_case.get(&name.to_lowercase()))?;
                name.contains(char::is_alphabetic).then_some((name.len(), stand_in.as_str()))
            });
            let word = rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()).max(first.len_utf8());
            let (length, shown) = found.unwrap_or((word, &rest[..word]));
            replaced += shown;
            rest = &rest[length..];
        }
        replaced
    }
}
