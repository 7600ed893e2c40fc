use headroom_scenario::limits;
use headroom_scenario::link::{Link, LinkError, decode, encode, is_link};

fn link() -> Link {
    Link { scenario: "duration = \"5m\" # ½\n".into(), moment: Some((126_800, 3)), selection: Some("node\nn2".into()) }
}

#[test]
fn a_stored_link_of_format_1_opens() {
    assert_eq!(
        decode("http://127.0.0.1:8080/#v1.eJwzNDKzMDBQMOYy58rLT0nlyjNKKS1KLMnMz1OwVVAyzVVSUFY4tJcLAMhXCtU"),
        Ok(link())
    );
}

#[test]
fn a_link_holds_what_was_put_in_even_after_a_mail_has_wrapped_it() {
    for link in [link(), Link::default()] {
        let fragment = encode(&link).unwrap();
        let (start, end) = fragment.split_at(9);
        assert_eq!(decode(&fragment).as_ref(), Ok(&link));
        assert_eq!(decode(&format!("<https://example.org/a/?b#{start}\r\n {end}>.\n")), Ok(link));
    }
}

#[test]
fn every_cut_and_every_changed_character_is_noticed() {
    let fragment = encode(&link()).unwrap();
    for length in 1..fragment.len() {
        assert_eq!(decode(&fragment[..length]), Err(LinkError::Damaged), "{length}");
    }
    for position in 3..fragment.len() {
        let changed = decode(&format!("{}-{}", &fragment[..position], &fragment[position + 1..]));
        assert!(changed == Err(LinkError::Damaged) || changed == Ok(link()), "{position}");
    }
}

#[test]
fn other_addresses_are_told_apart() {
    assert_eq!(decode("https://example.org/#intro"), Err(LinkError::NoScenario));
    assert_eq!(decode("#v2.anything"), Err(LinkError::Newer));
    assert!(is_link("https://example.org/") && is_link(&encode(&link()).unwrap()));
    assert!(!is_link("# see https://example.org/") && !is_link("v1.toml") && !is_link("#v1.2 of my cluster"));
}

#[test]
fn size_is_bounded_both_ways() {
    use base64::Engine;
    let scenario = "\n".repeat(limits::LINK_BYTES + 1);
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(scenario.as_bytes(), 1);
    let bomb = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb);
    assert_eq!(decode(&format!("v1.{bomb}")), Err(LinkError::TooLarge));
    assert_eq!(encode(&Link { scenario, ..Link::default() }), Err(LinkError::TooLarge));
}
