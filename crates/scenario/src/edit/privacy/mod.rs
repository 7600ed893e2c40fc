//! A scenario to hand on, with stand-ins for the names of users, groups, racks and apps, and with the same run.
//!
//! Hosts need none: a scenario knows its nodes only as n1, n2…

mod names;
mod properties;
mod tables;

use toml_parser::lexer::TokenKind;

pub use self::names::{Kind, StandIns};
use super::Document;
use crate::catalog::own;
use crate::load::LESSON;
use crate::{Supplied, load};

pub const REPLACE: &str = "replace";
pub const KEEP: &str = "keep";

/// A quick test that never misses a scenario that [`wants_stand_ins`], however long the text.
pub fn may_want_stand_ins(text: &str) -> bool {
    text.contains(own::IMPORTED_NAMES.key)
}

pub fn wants_stand_ins(text: &str) -> bool {
    let setting = || Document::parse(text).ok()?.get(&own::IMPORTED_NAMES.field());
    may_want_stand_ins(text) && setting().is_some_and(|setting| setting.trim() == REPLACE)
}

/// The text for a link or a report. It must be valid.
pub fn for_sharing(text: &str) -> String {
    if wants_stand_ins(text) { StandIns::for_scenarios(&[text]).1.remove(0) } else { text.into() }
}

impl StandIns {
    /// One set of stand-ins for all these valid scenarios, and each of them with its names replaced.
    pub fn for_scenarios(texts: &[&str]) -> (Self, Vec<String>) {
        let (mut names, mut documents) = (Self::default(), Vec::new());
        for text in texts {
            let (mut document, loaded) = (Document::parse(text).unwrap_or_default(), load(text));
            document.toml.remove(LESSON);
            let generated = loaded.scenario.iter().flat_map(|it| it.apps.iter()).filter(|app| app.class.is_some());
            names.kept.extend(generated.map(|app| app.name.clone()));
            names.apps_name_queues |= text.contains("%application") || text.contains("applicationName");
            documents.push((document, loaded.supplied));
        }
        for (document, _) in &mut documents {
            names.replace_in(document);
        }
        for (document, supplied) in &mut documents {
            // Supplied apps are named after their queues, so they would follow a queue that the rest does not.
            let Ok(apps) = Document::parse(supplied.apps.as_deref().unwrap_or_default()) else { continue };
            if document.queues().iter().any(|path| names.renames_queue(path)) {
                document.write_supplied(&Supplied { nodes: None, queues: None, apps: supplied.apps.take() });
                names.replace_in(document);
            } else {
                names.kept.extend(apps.all_app_names());
            }
        }
        names.assign(texts);
        let replaced = documents.into_iter().map(|(mut document, _)| {
            names.replace_in(&mut document);
            names.in_comments(&document.to_string())
        });
        let replaced = replaced.collect();
        (names, replaced)
    }

    fn in_comments(&self, text: &str) -> String {
        let (mut replaced, mut done) = (String::with_capacity(text.len()), 0);
        for token in toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment) {
            let (start, end) = (token.span().start(), token.span().end());
            // What the page reads of a comment holds no names.
            let comment = &text[start..end];
            let words = match comment.trim_start_matches(['#', ' ']) {
                line if line.starts_with("Opens at ") => "",
                line if line.starts_with("Stop at ") || line.starts_with("Note:") => {
                    line.split_once(": ").unwrap_or_default().1
                }
                line => line,
            };
            replaced += &text[done..end - words.len()];
            replaced += &self.in_prose(words);
            done = end;
        }
        replaced + &text[done..]
    }
}
