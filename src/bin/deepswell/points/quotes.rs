//! Finds a quote that is never closed. The `csv` crate takes every later row as part of that cell, and reports nothing.

/// The byte offset of the first quote that is not closed, in text whose lines end in `\n`.
pub fn first_unclosed(text: &str, delimiter: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let ends_a_cell = |byte: &u8| *byte == delimiter || *byte == b'\n';
    let mut cell_start = 0;
    while cell_start < bytes.len() {
        let mut after_quotes = cell_start;
        if bytes[cell_start] == b'"' {
            let Some(closing) = closing_quote(bytes, cell_start) else { return Some(cell_start) };
            after_quotes = closing + 1;
            // If that quote is on a later line and does not end a cell, it really opens another, and this one is unclosed.
            let is_cell_ended = bytes[after_quotes..].iter().find(|&&byte| byte != b' ').is_none_or(ends_a_cell);
            if !is_cell_ended && bytes[cell_start..closing].contains(&b'\n') {
                return Some(cell_start);
            }
        }
        cell_start = after_quotes + bytes[after_quotes..].iter().position(ends_a_cell)? + 1;
    }
    None
}

/// The offset of the quote that closes the one at `opening`. Two quotes together stand for one, and close nothing.
fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut from = opening + 1;
    loop {
        let quote = from + bytes[from..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
