//! A file that comes in chunks. Plan JSON is checked as it comes, while the next chunk is being
//! read and this one is still in the processor's cache.

use crate::json::Outliner;
use crate::read::Input;

pub struct Arriving {
    size: usize,
    /// All that has come, while it looks like plan JSON.
    text: String,
    outliner: Option<Outliner>,
    /// What follows `text`: a part of a letter, or all of a file in another form.
    bytes: Vec<u8>,
}

impl Arriving {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            text: String::new(),
            outliner: None,
            bytes: Vec::new(),
        }
    }

    pub fn append(&mut self, chunk: &[u8]) {
        let is_first = self.text.is_empty() && self.bytes.is_empty();
        if is_first && chunk.starts_with(b"{\"") && self.size <= Input::MAX_BYTES {
            self.text.reserve_exact(self.size);
            self.outliner = Some(Outliner::new(self.size));
        } else if is_first {
            self.bytes.reserve_exact(self.size);
        }
        if self.outliner.is_none() {
            return self.bytes.extend_from_slice(chunk);
        }
        // A browser optimises a function only between calls, so the check of UTF-8 gets many.
        chunk
            .chunks(1 << 15)
            .for_each(|piece| self.append_text(piece));
        self.outliner = self
            .outliner
            .take()
            .and_then(|outliner| outliner.advance(&self.text));
        if self.outliner.is_none() {
            self.give_up();
        }
    }

    pub fn into_input(mut self, name: Option<String>) -> Input {
        match self.outliner.take().filter(|_| self.bytes.is_empty()) {
            Some(outliner) => Input::outlined(name, self.text, outliner),
            None => {
                self.give_up();
                Input::new(name, self.bytes)
            }
        }
    }

    fn append_text(&mut self, piece: &[u8]) {
        const LONGEST_LETTER: usize = 4;
        if let Some(text) = self
            .bytes
            .is_empty()
            .then(|| str::from_utf8(piece).ok())
            .flatten()
        {
            return self.text.push_str(text);
        }
        self.bytes.extend_from_slice(piece);
        let valid = self
            .bytes
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        self.text.push_str(valid);
        self.bytes.drain(..valid.len());
        if self.bytes.len() >= LONGEST_LETTER {
            self.outliner = None;
        }
    }

    /// Leaves the file to be read like any other, which also finds the words for what is wrong.
    fn give_up(&mut self) {
        if !self.text.is_empty() {
            let tail =
                std::mem::replace(&mut self.bytes, std::mem::take(&mut self.text).into_bytes());
            self.bytes.extend(tail);
        }
    }
}
