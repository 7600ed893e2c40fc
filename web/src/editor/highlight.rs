//! Colours for a line of TOML, from the parser's own lexer.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Comment,
    Header,
    Key,
    String,
    Value,
    Punctuation,
}

impl Role {
    pub fn class(self) -> &'static str {
        match self {
            Self::Comment => "comment",
            Self::Header => "header",
            Self::Key => "key",
            Self::String => "string",
            Self::Value => "value",
            Self::Punctuation => "punctuation",
        }
    }
}

/// Covers the line without gaps. Each line stands alone, so only those on screen cost anything.
pub fn roles(line: &str) -> Vec<(Range<usize>, Role)> {
    let is_header = line.trim_start().starts_with('[');
    let tokens = Source::new(line).lex().into_vec();
    let mut before_equals = false;
    let mut roles = Vec::new();
    for token in tokens.iter().rev() {
        let role = match token.kind() {
            TokenKind::Eof => continue,
            TokenKind::Comment => Role::Comment,
            _ if is_header => Role::Header,
            TokenKind::Whitespace => Role::Punctuation,
            TokenKind::Atom | TokenKind::Dot | TokenKind::BasicString | TokenKind::LiteralString if before_equals => {
                Role::Key
            }
            TokenKind::Atom | TokenKind::Dot => Role::Value,
            kind if kind.encoding().is_some() => Role::String,
            kind => {
                before_equals = kind == TokenKind::Equals;
                Role::Punctuation
            }
        };
        roles.push((token.span().start()..token.span().end(), role));
    }
    roles.reverse();
    roles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<(&str, Role)> {
        let roles = roles(line);
        assert_eq!(roles.iter().map(|(range, _)| &line[range.clone()]).collect::<String>(), line);
        roles.into_iter().filter(|(_, role)| *role != Role::Punctuation).map(|(at, role)| (&line[at], role)).collect()
    }

    #[test]
    fn keys_differ_from_values_in_an_inline_table() {
        assert_eq!(
            words(r#"am = { memory = "2#GB", vcores = 1 } # é"#),
            [
                ("am", Role::Key),
                ("memory", Role::Key),
                (r#""2#GB""#, Role::String),
                ("vcores", Role::Key),
                ("1", Role::Value),
                ("# é", Role::Comment),
            ]
        );
    }

    #[test]
    fn a_half_typed_line_is_still_covered() {
        assert_eq!(words(r#"name = "et"#), [("name", Role::Key), (r#""et"#, Role::String)]);
    }
}
