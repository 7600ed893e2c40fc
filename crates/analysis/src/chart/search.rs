//! The list of decisions, a page at a time.

use headroom_scheduler::{AppId, Id};

use super::{Chronicle, EVENTS_PER_PAGE, Event, ListedEvent, Listing, Page, Search, Serial};
use crate::phrase;
use crate::units::memory;
use crate::view::Subject;

/// Bounds the time that a search takes.
const MOST_WORDS: usize = 8;

/// What one word of a search fits.
struct Term {
    words: Vec<bool>,
    apps: Vec<bool>,
    queues: Vec<bool>,
    node: Option<Subject>,
    number: Option<u32>,
}

impl Chronicle {
    pub fn search(&mut self, Search { words, page }: &Search) -> Listing {
        let words = words.trim().to_lowercase();
        if self.matches.as_ref().is_none_or(|(known, _)| *known != words) {
            let terms: Vec<_> = words.split_whitespace().take(MOST_WORDS).map(|word| self.term(word)).collect();
            let found = (0..).zip(&self.events).filter(|(_, event)| terms.iter().all(|term| self.fits(term, event)));
            self.matches = Some((words, found.map(|(serial, _)| serial).collect()));
        }
        let matches = self.matches.as_ref().map_or(&[][..], |(_, matches)| matches);
        let page = match *page {
            Page::Number(number) => number.min(matches.len().saturating_sub(1) as u32 / EVENTS_PER_PAGE),
            Page::Around(moment) => {
                let past = matches.partition_point(|&serial| self.moment_of(serial) <= moment);
                past.saturating_sub(1) as u32 / EVENTS_PER_PAGE
            }
        };
        let shown = matches[(page * EVENTS_PER_PAGE) as usize..].iter().take(EVENTS_PER_PAGE as usize);
        Listing { matches: matches.len() as u32, page, events: shown.map(|&serial| self.listed(serial)).collect() }
    }

    /// A word that is a whole name means only that, so `kill` leaves out `killable`, and `job1` leaves out `job10`.
    fn term(&self, word: &str) -> Term {
        let apps: Vec<_> = self.scenario.apps.iter().map(|app| app.name.to_lowercase()).collect();
        let queues: Vec<_> = self.queue_paths.iter().map(|path| path.to_lowercase()).collect();
        let node = Subject::parse(word).filter(|subject| matches!(subject, Subject::Node(_)));
        let is_part = |path: &str| path == word || path.split('.').any(|name| name == word);
        let is_whole = node.is_some()
            || word == "kill"
            || self.words.contains(&word)
            || apps.iter().any(|name| name == word)
            || queues.iter().any(|path| is_part(path));
        let fits = |name: &str| if is_whole { name == word } else { name.contains(word) };
        Term {
            words: self.words.iter().map(|name| fits(name)).collect(),
            apps: apps.iter().map(|name| fits(name)).collect(),
            queues: queues.iter().map(|path| fits(path) || is_part(path)).collect(),
            node,
            number: word.strip_prefix('#').and_then(|number| number.parse().ok()),
        }
    }

    fn fits(&self, term: &Term, event: &Event) -> bool {
        if term.words[usize::from(event.word)] {
            return true;
        }
        match event.phase.map(|_| &self.lives[event.owner as usize]) {
            None => term.apps[event.owner as usize],
            Some(life) => {
                term.apps[life.id.app.index()]
                    || term.queues[life.queue.index()]
                    || term.node == Some(Subject::Node(life.node.0))
                    || term.number == Some(life.id.number)
            }
        }
    }

    fn listed(&self, serial: Serial) -> ListedEvent {
        let (event, words) = (&self.events[serial as usize], self.wording());
        let (subject, text) = match event.phase.map(|_| &self.lives[event.owner as usize]) {
            None => (Subject::App(event.owner), words.app(AppId(event.owner))),
            Some(life) => {
                let size = format!(", {} on ", memory(life.memory.into()));
                let text = phrase![
                    words.container(life.id),
                    size,
                    words.node(life.node),
                    ", in queue ",
                    words.queue(life.queue)
                ];
                (life.id.into(), text)
            }
        };
        ListedEvent { moment: self.moment_of(serial), subject, word: self.words[usize::from(event.word)].into(), text }
    }
}
