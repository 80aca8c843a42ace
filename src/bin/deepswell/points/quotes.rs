//! Finds a quote that is never closed. The `csv` crate takes every later row as part of that cell, and reports nothing.

/// The offset of the first such quote, in text whose lines end in `\n`.
pub fn first_unclosed(text: &str, delimiter: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let ends_a_cell = |byte: &u8| *byte == delimiter || *byte == b'\n';
    let mut cell = 0;
    while cell < bytes.len() {
        let mut after_quotes = cell;
        if bytes[cell] == b'"' {
            let Some(closing) = closing_quote(bytes, cell) else { return Some(cell) };
            after_quotes = closing + 1;
            // A quote on a later line that does not end a cell is the one that opens another.
            let is_cell_ended = bytes[after_quotes..].iter().find(|&&byte| byte != b' ').is_none_or(ends_a_cell);
            if !is_cell_ended && bytes[cell..closing].contains(&b'\n') {
                return Some(cell);
            }
        }
        cell = after_quotes + bytes[after_quotes..].iter().position(ends_a_cell)? + 1;
    }
    None
}

/// Two quotes together stand for one, and close nothing.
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
