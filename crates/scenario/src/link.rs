//! A scenario, a moment and a selection in a URL's fragment.
//!
//! Format 1 is `v1.` and then, in base64url, a zlib stream of `TIME DECISIONS\nLENGTH\n`, the selection of that many
//! bytes, and the scenario. Either line may be empty. zlib's checksum covers it all, so no cut goes unnoticed.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use headroom_scheduler::Millis;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::limits;

const VERSION: &str = "1";
const COMPRESSION_LEVEL: u8 = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The text of the scenario.
    pub scenario: String,
    /// A time, and how many of that millisecond's decisions have been made.
    pub moment: Option<(Millis, u32)>,
    /// Whatever the page uses to name what is selected.
    pub selection: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This address holds no scenario. A link to one has a `#v1.` in it, and a long tail after that.")]
    NoScenario,
    #[error("This link is cut short or damaged. Copy it again, to its very end.")]
    Damaged,
    #[error("This link was made by a newer Headroom.")]
    Newer,
    #[error("A link can hold a scenario of at most {} MB. Send it as a file.", limits::LINK_BYTES >> 20)]
    TooLarge,
    #[error("This scenario's link would be too long for a browser. Send it as a file.")]
    TooLong,
}

/// The fragment, without its `#`.
pub fn encode(link: &Link) -> Result<String, LinkError> {
    let moment = link.moment.map(|(at, decisions)| format!("{at} {decisions}")).unwrap_or_default();
    let length = link.selection.as_ref().map(|selection| selection.len().to_string()).unwrap_or_default();
    let payload = format!("{moment}\n{length}\n{}{}", link.selection.as_deref().unwrap_or_default(), link.scenario);
    if payload.len() > limits::LINK_BYTES {
        return Err(LinkError::TooLarge);
    }
    Ok(format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(payload.as_bytes(), COMPRESSION_LEVEL))))
}

/// The whole address, on the page at `base`.
pub fn address(base: &str, link: &Link) -> Result<String, LinkError> {
    let address = format!("{}#{}", base.split('#').next().unwrap_or_default(), encode(link)?);
    if address.len() > limits::ADDRESS_BYTES { Err(LinkError::TooLong) } else { Ok(address) }
}

/// Takes a whole URL or only its fragment, even if a mail has wrapped it or put a full stop after it.
pub fn decode(text: &str) -> Result<Link, LinkError> {
    let fragment = text.split_once('#').map_or(text, |(_, fragment)| fragment).trim();
    let (version, data) = split_version(fragment).ok_or(match fragment {
        "v" | "v1" => LinkError::Damaged,
        _ => LinkError::NoScenario,
    })?;
    if version != VERSION {
        return Err(LinkError::Newer);
    }
    let data: String = data.trim_end_matches(['.', ',', ')', '>', '"', '\'', '=']).split_whitespace().collect();
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| LinkError::Damaged)?;
    let payload =
        decompress_to_vec_zlib_with_limit(&packed, limits::LINK_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            _ => LinkError::Damaged,
        })?;
    str::from_utf8(&payload).ok().and_then(unpack).ok_or(LinkError::Damaged)
}

/// Whether a text is meant as a link, even a broken one, and not as a scenario or a file's name.
pub fn is_link(text: &str) -> bool {
    let text = text.trim().trim_start_matches('<');
    let is_url = text.split_once("://").is_some_and(|(scheme, _)| matches!(scheme, "http" | "https" | "file"));
    // A zlib stream starts with 0x78, which base64 writes as `e`.
    let fragment = split_version(text.strip_prefix('#').unwrap_or(text));
    is_url || fragment.is_some_and(|(_, data)| data.starts_with('e') && !data.contains([' ', '.', '/']))
}

fn split_version(fragment: &str) -> Option<(&str, &str)> {
    fragment.strip_prefix('v')?.split_once('.').filter(|(version, _)| version.parse::<u32>().is_ok())
}

fn unpack(payload: &str) -> Option<Link> {
    let (moment, rest) = payload.split_once('\n')?;
    let (length, rest) = rest.split_once('\n')?;
    let moment = match moment.split_once(' ') {
        Some((at, decisions)) => Some((at.parse().ok()?, decisions.parse().ok()?)),
        None => None,
    };
    let (selection, scenario) = match length {
        "" => (None, rest),
        _ => rest.split_at_checked(length.parse().ok()?).map(|(selection, rest)| (Some(selection.into()), rest))?,
    };
    Some(Link { scenario: scenario.into(), moment, selection })
}
