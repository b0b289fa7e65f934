//! Steps from one member of an object or a list to the next, and has serde_json check each.
//!
//! Its `RawValue` would do the same, but goes through every value twice.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::node::Node;

pub(super) struct Cursor<'a> {
    pub rest: &'a str,
}

pub(super) enum Fault {
    /// [`Cursor::checked`] can say what and where.
    Syntax,
    TooDeep,
}

impl<'a> Cursor<'a> {
    /// The first byte of what comes next.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest.bytes().next()? {
                b' ' | b'\t' | b'\n' | b'\r' => self.rest = &self.rest[1..],
                byte => return Some(byte),
            }
        }
    }

    pub fn node(&mut self) -> Result<Node<'a>, Fault> {
        self.peek();
        let start = self.rest;
        if self.plain_string().is_some() {
            return Ok(Node::again(&start[..start.len() - self.rest.len()]));
        }
        self.checked().map_err(|_| Fault::Syntax)
    }

    /// The next value, or serde_json's account of what is wrong with it.
    pub fn checked(&mut self) -> serde_json::Result<Node<'a>> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<IgnoredAny>();
        // Only white space is left, and that is an error where a value must follow.
        let at_end = || serde_json::from_str(self.rest);
        values.next().unwrap_or_else(at_end)?;
        let (text, rest) = self.rest.split_at(values.byte_offset());
        self.rest = rest;
        Ok(Node::again(text))
    }

    /// Passes `known`, an object, if that comes next. An object ends itself, so text that starts
    /// like one is that one.
    pub fn pass(&mut self, known: Node<'a>) -> bool {
        let Some((next, rest)) = self.rest.split_at_checked(known.text().len()) else {
            return false;
        };
        // In wasm, the standard library compares a byte at a time.
        let (ours, our_end) = next.as_bytes().as_chunks();
        let (theirs, their_end) = known.text().as_bytes().as_chunks();
        let is_same =
            |(a, b): (&[u8; 8], &[u8; 8])| u64::from_le_bytes(*a) == u64::from_le_bytes(*b);
        let is_known = ours.iter().zip(theirs).all(is_same) && our_end == their_end;
        if is_known {
            self.rest = rest;
        }
        is_known
    }

    /// `read` takes one item.
    pub fn items(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.members([b'[', b']'], &mut read)
    }

    /// `read` takes the value that has this name.
    pub fn entries(
        &mut self,
        mut read: impl FnMut(Cow<'a, str>, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.members([b'{', b'}'], &mut |cursor| {
            let name = cursor.name()?;
            cursor.expect(b':')?;
            read(name, cursor)
        })
    }

    fn name(&mut self) -> Result<Cow<'a, str>, Fault> {
        self.peek();
        match self.plain_string() {
            Some(name) => Ok(name.into()),
            None => self.node()?.string().ok_or(Fault::Syntax),
        }
    }

    /// The inside of a string that needs no decoding, as most of the frame's members are.
    fn plain_string(&mut self) -> Option<&'a str> {
        let is_plain = |byte: &u8| !matches!(byte, b'"' | b'\\' | ..b' ');
        let inside = self.rest.strip_prefix('"')?;
        let (text, after) = inside.split_at(inside.bytes().take_while(is_plain).count());
        self.rest = after.strip_prefix('"')?;
        Some(text)
    }

    fn members(
        &mut self,
        [open, close]: [u8; 2],
        read: &mut dyn FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.expect(open)?;
        if self.peek() != Some(close) {
            read(self)?;
            while self.expect(b',').is_ok() {
                read(self)?;
            }
        }
        self.expect(close)
    }

    fn expect(&mut self, sign: u8) -> Result<(), Fault> {
        if self.peek() != Some(sign) {
            return Err(Fault::Syntax);
        }
        self.rest = &self.rest[1..];
        Ok(())
    }
}

impl<'a> Node<'a> {
    pub fn items(self) -> Option<Vec<Self>> {
        let mut items = Vec::new();
        let read = Cursor { rest: self.text() }.items(|cursor| {
            items.push(cursor.node()?);
            Ok(())
        });
        read.is_ok().then_some(items)
    }

    /// In the order of the text.
    pub fn entries(self) -> Option<Vec<(Cow<'a, str>, Self)>> {
        let mut entries = Vec::new();
        let read = Cursor { rest: self.text() }.entries(|name, cursor| {
            entries.push((name, cursor.node()?));
            Ok(())
        });
        read.is_ok().then_some(entries)
    }
}
