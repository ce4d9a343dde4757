//! Turns spellings into numbers, so that the forms of one word get the same number.

use xxhash_rust::xxh3::xxh3_64;

/// Sorted pairs of a common Traditional character and its Simplified form, seven bytes a pair, on one line.
/// The correspondences are those of Unicode CLDR's Traditional-Simplified transform.
const TRADITIONAL: &[u8] = include_bytes!("words/traditional.txt");

/// Words that only look inflected, or whose stem would be another word.
const UNINFLECTED: [&[u8]; 9] =
    [b"note", b"none", b"thing", b"string", b"setting", b"formatting", b"following", b"exception", b"staging"];

/// The number for `first` followed by `second`. Never 0.
pub fn chain(first: u32, second: u32) -> u32 {
    let mixed = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32 | 1 << 31
}

/// A quicker [`chain`], for long runs of numbers that are well mixed already.
pub fn extend(run: u32, next: u32) -> u32 {
    (run.rotate_left(13) ^ next).wrapping_mul(0x9E37_79B1)
}

pub fn exact(text: &[u8]) -> u32 {
    xxh3_64(text) as u32 | 1 << 31
}

pub fn character(letter: char) -> u32 {
    chain(0, simplified(letter).into())
}

fn simplified(letter: char) -> char {
    if letter < '\u{4E00}' {
        return letter;
    }
    let decode =
        |bytes: &[u8]| u32::from(bytes[0] & 0x0F) << 12 | u32::from(bytes[1] & 0x3F) << 6 | u32::from(bytes[2] & 0x3F);
    let (pairs, _) = TRADITIONAL.as_chunks::<7>();
    let found = pairs.binary_search_by_key(&letter.into(), |pair| decode(pair)).ok();
    found.and_then(|at| char::from_u32(decode(&pairs[at][3..]))).unwrap_or(letter)
}

/// A word of prose, as against an identifier such as `camelCase` or `utf8`.
pub fn is_plain(word: &[u8]) -> bool {
    let acronym = word.strip_suffix(b"s").unwrap_or(word).iter().all(u8::is_ascii_uppercase);
    word.first().is_some_and(u8::is_ascii_alphabetic)
        && word.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'\'')
        && (acronym
            || word.contains(&b'\'')
            || !word[1..].iter().any(u8::is_ascii_uppercase)
            || word[0].is_ascii_uppercase())
}

/// The number of an English word without its case and its ending.
pub fn stem(word: &[u8]) -> u32 {
    let mut buffer = [0; 32];
    let Some(lower) = buffer.get_mut(..word.len()) else { return exact(word) };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    exact(stemmed(lower))
}

fn stemmed(lower: &[u8]) -> &[u8] {
    let mut stem = strip(lower, b"'s", 2).unwrap_or(lower);
    if !stem.ends_with(b"ss") && !stem.ends_with(b"us") {
        stem = strip(stem, b"s", 3).unwrap_or(stem);
    }
    if UNINFLECTED.contains(&stem) {
        return stem;
    }
    if matches!(stem, b"used") {
        stem = b"use";
    }
    let endings: [(&[u8], usize); 3] = [(b"ing", 3), (b"ed", 3), (b"ion", 6)];
    stem = endings.iter().find_map(|(ending, least)| strip(stem, ending, *least)).unwrap_or(stem);
    for ending in [b"e", b"i", b"y"] {
        stem = strip(stem, ending, 3).unwrap_or(stem);
    }
    match stem {
        [_, _, .., a, b] if a == b => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// The stem of the word that an English word is made from, and whether it is that word's negation.
pub fn root(word: &[u8]) -> Option<(u32, bool)> {
    let word = word.to_ascii_lowercase();
    let stem = stemmed(&word);
    let base = ["ly", "ity", "ities"].iter().find_map(|suffix| strip(&word, suffix.as_bytes(), 4));
    let base = base.or(["ment", "nes", "izat", "iz"].iter().find_map(|suffix| strip(stem, suffix.as_bytes(), 4)));
    let rest = base.map_or(stem, stemmed);
    // Only adjectives are negated by "in": "invalid" and "insecure", but not "invoke".
    let is_adjective = ["bl", "ent", "id", "iv", "ur", "al"].iter().any(|end| rest.ends_with(end.as_bytes()));
    let prefixes: &[&str] = if is_adjective { &["un", "non", "dis", "in", "im", "ir"] } else { &["un", "non", "dis"] };
    match prefixes.iter().find_map(|prefix| rest.strip_prefix(prefix.as_bytes())) {
        Some(positive) if positive.len() >= 3 => Some((exact(positive), true)),
        _ => base.map(|_| (exact(rest), false)),
    }
}

fn strip<'a>(word: &'a [u8], ending: &[u8], least: usize) -> Option<&'a [u8]> {
    word.strip_suffix(ending).filter(|rest| rest.len() >= least)
}
