//! Just enough JSON for mapping rules. A library would add a tenth to what the page loads before its first picture.

use crate::limits::MAPPING_DEPTH;

pub(super) enum Json {
    Null,
    /// A string, or a number or a truth value as it is written.
    Scalar(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Like Hadoop, it ignores whatever follows the first value. An error is the offset of the fault.
    pub fn parse(text: &str) -> Result<Self, usize> {
        let mut rest = text;
        value(&mut rest, 0).ok_or_else(|| text.len() - rest.len())
    }

    /// The last of a name counts, and null is as good as none.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members
            .iter()
            .rfind(|(key, _)| key == name)
            .map(|(_, value)| value)
            .filter(|value| !matches!(value, Self::Null))
    }
}

fn eat(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_ascii_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn value(rest: &mut &str, depth: usize) -> Option<Json> {
    if depth > MAPPING_DEPTH {
        None
    } else if eat(rest, '"') {
        string(rest).map(Json::Scalar)
    } else if eat(rest, '[') {
        let mut items = Vec::new();
        sequence(rest, ']', &mut |rest| value(rest, depth + 1).map(|item| items.push(item)))?;
        Some(Json::List(items))
    } else if eat(rest, '{') {
        let mut members = Vec::new();
        sequence(rest, '}', &mut |rest| {
            let name = eat(rest, '"').then(|| string(rest))?.filter(|_| eat(rest, ':'))?;
            value(rest, depth + 1).map(|value| members.push((name, value)))
        })?;
        Some(Json::Object(members))
    } else {
        let (word, after) =
            rest.split_at(rest.find(|it: char| it.is_whitespace() || ",]}".contains(it)).unwrap_or(rest.len()));
        let is_number =
            word.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit()) && word.parse::<f64>().is_ok();
        (is_number || ["null", "true", "false"].contains(&word)).then(|| *rest = after)?;
        Some(if word == "null" { Json::Null } else { Json::Scalar(word.into()) })
    }
}

fn sequence(rest: &mut &str, end: char, item: &mut dyn FnMut(&mut &str) -> Option<()>) -> Option<()> {
    let mut is_first = true;
    while !eat(rest, end) {
        (std::mem::take(&mut is_first) || eat(rest, ',')).then_some(())?;
        item(rest)?;
    }
    Some(())
}

/// What follows the opening quote.
fn string(rest: &mut &str) -> Option<String> {
    let (mut units, mut characters) = (Vec::new(), rest.chars());
    loop {
        let character = match characters.next().filter(|&character| character >= ' ')? {
            '"' => break,
            '\\' => match characters.next()? {
                'u' => {
                    units
                        .push((0..4).try_fold(0, |unit, _| Some(unit << 4 | characters.next()?.to_digit(16)? as u16))?);
                    continue;
                }
                escaped => b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(escaped)?].into(),
            },
            plain => plain,
        };
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
    }
    *rest = characters.as_str();
    Some(String::from_utf16_lossy(&units))
}
