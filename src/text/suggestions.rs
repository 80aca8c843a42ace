//! Rewords the parser's messages for people, and suggests the nearest known name to a misspelt one.

/// An unknown name is cut to this many characters, so that its error stays one readable line.
const MAX_QUOTED_CHARACTERS: usize = 60;

/// A message of `toml` or of serde, with a remedy added where there is one.
pub(crate) fn reworded(message: &str) -> String {
    if message.starts_with("duplicate key") {
        return "this key or table is given twice; keep one, with all its settings".to_owned();
    }
    suggest_spelling(message).unwrap_or_else(|| message.to_owned())
}

/// The known name that is most like the given one, by Jaro-Winkler similarity and ignoring letter case.
pub(crate) fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.to_lowercase();
    let scored = known.map(|name| (name, strsim::jaro_winkler(&given, &name.to_lowercase())));
    let (name, _) = scored.max_by(|(_, first), (_, second)| first.total_cmp(second))?;
    Some(name)
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" to name the nearest. Other messages give `None`.
fn suggest_spelling(message: &str) -> Option<String> {
    let (noun, rest) = match message.strip_prefix("unknown field `") {
        Some(rest) => ("key", rest),
        None => ("value", message.strip_prefix("unknown variant `")?),
    };
    let (given, expected) = rest.rsplit_once("`, expected ")?;
    // Every second piece lies between a pair of backticks.
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let given: String = given.chars().take(MAX_QUOTED_CHARACTERS).collect();
    let nearest = nearest(&given, known.iter().copied())?;
    Some(format!(
        "unknown {noun} `{}`; the nearest is `{nearest}` (known here: {})",
        given.escape_debug(),
        known.join(", ")
    ))
}
