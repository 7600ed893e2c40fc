//! The terms, from `web/glossary.txt`. A line is a name, the spellings to explain on the page, and a meaning.

use std::ops::Range;
use std::sync::LazyLock;

use yew::prelude::*;

use super::{Props, Sheet, terms};
use crate::forms::{matches, search_box};

#[derive(Debug, PartialEq)]
pub struct Term {
    pub name: &'static str,
    /// One with a capital matches only so. Others match in any letter case.
    spellings: Vec<&'static str>,
    pub meaning: &'static str,
}

pub static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let term = |line: &'static str| {
        let mut cells = line.split('|').map(str::trim);
        let (name, spellings, meaning) = (cells.next()?, cells.next()?, cells.next()?);
        Some(Term { name, spellings: spellings.split(", ").filter(|it| !it.is_empty()).collect(), meaning })
    };
    include_str!("../../glossary.txt").lines().filter_map(term).collect()
});

/// Each whole word or phrase that is a term, and its bytes. Of two that start together, the longer wins.
pub fn find(text: &str) -> Vec<(&'static Term, Range<usize>)> {
    let (lower, mut found) = (text.to_ascii_lowercase(), Vec::<(_, Range<usize>)>::new());
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    for (start, _) in text.char_indices().filter(|&(start, _)| !text[..start].ends_with(is_in_word)) {
        let is_here = |spelling: &str| {
            (text[start..].starts_with(spelling) || lower[start..].starts_with(spelling))
                && !text[start + spelling.len()..].starts_with(is_in_word)
        };
        let spellings = TERMS.iter().flat_map(|term| term.spellings.iter().map(move |spelling| (term, *spelling)));
        let longest = spellings.filter(|(_, spelling)| is_here(spelling)).max_by_key(|(_, spelling)| spelling.len());
        if found.last().is_none_or(|(_, last)| last.end <= start) {
            found.extend(longest.map(|(term, spelling)| (term, start..start + spelling.len())));
        }
    }
    found
}

#[component]
pub fn Glossary(Props { open, .. }: &Props) -> Html {
    let (query, on_screen) = (use_state_eq(String::new), use_memo((), |()| terms::on_screen()));
    let found = TERMS.iter().filter(|term| matches(&query, &[term.name, term.meaning].join(" ")));
    let (near, others): (Vec<_>, Vec<_>) = found.partition(|term| on_screen.iter().any(|(it, _)| it == term));
    let list = |heading: &'static str, terms: &[&Term]| {
        html! {
            if !terms.is_empty() {
                <section tabindex="0" aria-label={heading}>
                    <h3>{heading}</h3>
                    <dl>for term in terms { <div><dt>{term.name}</dt><dd>{term.meaning}</dd></div> }</dl>
                </section>
            }
        }
    };
    html! {
        <Sheet title="Glossary" class="glossary" {open}>
            {search_box("Search the terms", &query)}
            {list("On screen now", &near)}
            {list(if near.is_empty() { "Terms" } else { "Other terms" }, &others)}
            if near.is_empty() && others.is_empty() { <p class="muted">{"No term has those words."}</p> }
        </Sheet>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_term() {
        assert_eq!(TERMS.len(), include_str!("../../glossary.txt").lines().count());
    }

    #[test]
    fn only_whole_terms_are_found_and_the_longest_wins() {
        let text = "I am é Killable: unmarked, the AM limit, an AM, YARN-4108, a preemption round.";
        let found: Vec<_> = find(text).into_iter().map(|(term, bytes)| (term.name, &text[bytes])).collect();
        let expected = [
            ("Killable", "Killable"),
            ("AM limit", "AM limit"),
            ("ApplicationMaster", "AM"),
            ("Preemption round", "preemption round"),
        ];
        assert_eq!(found, expected);
    }
}
