//! Reads the changes of resources and outputs.

use super::body::{self, Parser};
use super::draft::Draft;
use super::header::{self, Header};
use super::line::{self, Cursor, Line, Sign};
use super::scanner::Scanner;
use super::{landmarks, legacy};
use crate::error::Problem;
use crate::model::{Action, Address, Gap, Order, OutputChange, ResourceChange, Value};

impl<'a> Scanner<'a> {
    /// Reads the change that `line` opens, if it opens one.
    pub fn read_change(&mut self, line: &Line<'a>) -> Result<bool, Problem> {
        let follows_flat_diff = std::mem::take(&mut self.follows_flat_diff);
        let opens_body = |cursor: &Cursor<'_>| {
            let mut ahead = cursor
                .clone()
                .take(8)
                .filter(|line| !line.is_blank() && !line.content.starts_with("# ("));
            ahead
                .next()
                .is_some_and(|next| next.sign != Sign::None && header::opening(&next).is_some())
        };
        let comment = header::comment(line);
        let mut header = comment.and_then(header::parse);
        if header.is_none() {
            let doubtful = match comment {
                Some(text) => header::parse_unfamiliar(text),
                // Rendered as Markdown, a header loses its `#`.
                None => header::parse(line.content),
            };
            if doubtful.is_some() && opens_body(&self.cursor) {
                header = doubtful;
            }
        }
        if let Some(header) = header {
            // On the first line, a missing `#` may mean that the start of the address is missing too.
            if comment.is_none() && std::ptr::eq(line.raw.as_ptr(), self.text.as_ptr()) {
                self.draft.damaged.push(header.change.address.text.clone());
            }
            self.read_modern(header)?;
        } else if let Some((address, action)) =
            header::opening(line).zip(header::action_of(line.sign))
        {
            self.read_headless(ResourceChange::new(address, action), line)?;
        } else if let Some(mut change) = legacy::header(line)
            && (follows_flat_diff || change.action.is_replace() || self.flat_diff_follows())
        {
            let is_damaged = legacy::read_body(&mut self.cursor, &mut change);
            self.add(change, is_damaged);
            (self.draft.plan.legacy, self.follows_flat_diff) = (true, true);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn flat_diff_follows(&self) -> bool {
        let is_bare_delete =
            |line: &Line<'_>| line.sign == Sign::Remove && legacy::header(line).is_some();
        let next = self
            .cursor
            .clone()
            .take(1000)
            .find(|line| !line.is_blank() && !is_bare_delete(line));
        next.is_some_and(|next| {
            legacy::attribute(&next).is_some()
                || legacy::header(&next).is_some()
                || landmarks::summary(next.content).is_some()
        })
    }

    fn read_modern(
        &mut self,
        Header {
            mut change,
            is_drift,
        }: Header,
    ) -> Result<(), Problem> {
        let mut is_in_identity = false;
        while let Some(line) = self.cursor.peek_filled() {
            let comment = header::comment(&line);
            let remark = comment.unwrap_or(line.content);
            is_in_identity |= remark.starts_with(header::BY_IDENTITY);
            let is_remark = remark.starts_with('(')
                || remark.starts_with("Warning: this will")
                || (is_in_identity && comment.is_some() && header::parse(remark).is_none());
            if !is_remark {
                break;
            }
            header::apply_remark(&mut change, remark);
            self.cursor.pass(&line);
        }
        let is_own = |line: &Line<'_>| {
            header::opening(line)
                .is_some_and(|opened| opened.resource_type == change.address.resource_type)
        };
        let opening = self.cursor.peek_filled().filter(is_own);
        if let Some(line) = &opening {
            self.cursor.pass(line);
            match (&change.action, header::action_of(line.sign)) {
                (Action::Replace(Order::NotStated), Some(action @ Action::Replace(_))) => {
                    change.action = action
                }
                (Action::Unfamiliar(words), signed) => {
                    self.draft.plan.add_gap(Gap::Unfamiliar(
                        "the wording of a header",
                        Some(words.clone()),
                    ));
                    change.action = signed.unwrap_or(change.action);
                }
                _ => {}
            }
        }
        let starts_inside = self
            .cursor
            .peek_filled()
            .is_some_and(|line| is_diff_line(&line) || line.content.starts_with("..."));
        let is_damaged = if opening.is_some() || starts_inside {
            self.read_body(
                &mut change,
                opening.is_some_and(|line| line.content.ends_with("{}")),
            )? || opening.is_none()
        } else {
            change.hide_values();
            true
        };
        if is_drift {
            self.continue_unless(self.draft.is_closed);
            self.draft.plan.drift.push(change);
        } else {
            self.add(change, is_damaged);
        }
        Ok(())
    }

    /// A resource whose header was not copied. A signed block in a diff of HCL looks alike, but has no plan's words in it.
    fn read_headless(
        &mut self,
        mut change: ResourceChange,
        line: &Line<'_>,
    ) -> Result<(), Problem> {
        let words = [
            "(known after apply)",
            " -> ",
            "# forces replacement",
            " hidden)",
        ];
        let mut body = self
            .cursor
            .clone()
            .take(200)
            .take_while(|line| !landmarks::ends_body(line));
        if matches!(line.sign, Sign::Add | Sign::Remove)
            && !body.any(|line| words.iter().any(|word| line.content.contains(word)))
        {
            return Ok(());
        }
        self.read_body(&mut change, false)?;
        self.add(change, true);
        Ok(())
    }

    /// Returns whether the body is damaged.
    fn read_body(&mut self, change: &mut ResourceChange, is_empty: bool) -> Result<bool, Problem> {
        let mut parser = Parser::new(&mut self.cursor);
        let [before, after] = if is_empty {
            [(); 2].map(|()| Value::Map(Default::default()))
        } else {
            parser.resource()?
        };
        match change.action {
            Action::Create | Action::Read => change.after = after,
            Action::Delete | Action::Forget => change.before = before,
            _ => (change.before, change.after) = (before, after),
        }
        change.set_forcing(parser.forcing);
        Ok(parser.is_damaged)
    }

    pub fn read_outputs(&mut self) -> Result<(), Problem> {
        for (name, sign, [before, after]) in Parser::new(&mut self.cursor).loose_entries()? {
            if let Some(action) = header::action_of(sign) {
                self.draft.plan.outputs.push(OutputChange {
                    name: name.into(),
                    action,
                    before,
                    after,
                });
            }
        }
        Ok(())
    }

    /// A paste of nothing but attribute lines is one change, to a resource that it does not name.
    pub fn read_orphans(&mut self) -> Result<(), Problem> {
        let Some(orphans) = self.orphans.take() else {
            return Ok(());
        };
        if self.done.iter().any(Draft::is_plan) || !self.draft.plan.changes.is_empty() {
            return Ok(());
        }
        self.cursor = orphans;
        let address = Address::unnamed();
        let mut change = ResourceChange::new(address, Action::Update);
        let first = self.cursor.peek_filled();
        if first.is_some_and(|line| legacy::attribute(&line).is_some()) {
            legacy::read_body(&mut self.cursor, &mut change);
            self.draft.plan.legacy = true;
        } else {
            self.read_body(&mut change, false)?;
        }
        if change.replace_paths.is_some() {
            change.action = Action::Replace(Order::NotStated);
        }
        self.draft.plan.notes.push(Address::UNNAMED.into());
        self.draft.add(change, true);
        Ok(())
    }
}

pub(super) fn is_diff_line(line: &Line<'_>) -> bool {
    line.sign != Sign::None
        && (line::assignment(line.content).is_some() || body::block_opening(line.content).is_some())
}
