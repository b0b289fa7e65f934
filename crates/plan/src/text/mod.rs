//! Plan text from Terraform 0.6 on and from OpenTofu, among whatever else was pasted with it.

mod body;
mod diagnostics;
mod draft;
mod header;
mod heredoc;
mod landmarks;
mod legacy;
mod line;
mod tool;

use self::body::Parser;
use self::draft::Draft;
use self::header::Header;
pub(crate) use self::landmarks::{before_landmark, before_legacy_header};
use self::line::{Cursor, Line, Sign};
use crate::content::Content;
use crate::error::Problem;
use crate::model::{
    Action, Address, Diagnostic, Gap, Invocation, Mode, Order, OutputChange, Provider,
    ResourceChange, Tool, Value, take_quoted,
};

/// Whether the text has a line that only a plan has.
pub(crate) fn has_plan(text: &str) -> bool {
    text.lines().any(|line| before_landmark(line).is_some())
}

pub(crate) fn read(text: &str) -> Result<Content, Problem> {
    let mut scanner = Scanner {
        text,
        cursor: Cursor::new(text),
        draft: Draft::default(),
        done: Vec::new(),
        versions: Vec::new(),
        tool: None,
        tool_version: None,
        is_applying: false,
        apply_errors: Vec::new(),
        follows_flat_diff: false,
        orphans: None,
    };
    while let Some(line) = scanner.cursor.peek_filled() {
        let start = scanner.cursor.clone();
        scanner.cursor.pass(&line);
        if !scanner.read_change(&line)? {
            scanner.read_other(&line, start)?;
            scanner.note_tool(line.content);
        }
    }
    scanner.finish()
}

struct Scanner<'a> {
    text: &'a str,
    cursor: Cursor<'a>,
    draft: Draft,
    done: Vec<Draft>,
    versions: Vec<Provider>,
    /// The latest sign, for the plans that have none of their own.
    tool: Option<Tool>,
    tool_version: Option<&'a str>,
    /// An apply has been at work since the last plan began.
    is_applying: bool,
    apply_errors: Vec<Diagnostic>,
    /// The last line was an introduction or part of a flat diff, so `- a_b.c` is a delete and no bullet.
    follows_flat_diff: bool,
    /// The first diff line that belongs to no resource.
    orphans: Option<Cursor<'a>>,
}

impl<'a> Scanner<'a> {
    fn start_next_plan(&mut self) {
        let finished = std::mem::take(&mut self.draft);
        // Provider versions hold until a later `init` names others.
        self.draft
            .plan
            .providers
            .clone_from(&finished.plan.providers);
        if finished.is_plan()
            && !self
                .done
                .iter()
                .rev()
                .take(16)
                .any(|earlier| finished.repeats(earlier))
        {
            self.done.push(finished);
        }
    }

    fn start_next_plan_if_closed(&mut self) {
        if self.draft.is_closed {
            self.start_next_plan();
        }
    }

    fn add(&mut self, change: ResourceChange, is_damaged: bool) {
        if self.draft.is_closed || self.draft.has(&change) {
            self.start_next_plan();
        }
        self.draft.add(change, is_damaged);
    }

    /// Reads the change that `line` opens, if it opens one.
    fn read_change(&mut self, line: &Line<'a>) -> Result<bool, Problem> {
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
        while let Some(line) = self.cursor.peek_filled() {
            let Some(remark) = header::comment(&line)
                .or(Some(line.content))
                .filter(|text| text.starts_with('(') || text.starts_with("Warning: this will"))
            else {
                break;
            };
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
            self.start_next_plan_if_closed();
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

    fn read_other(&mut self, line: &Line<'a>, start: Cursor<'a>) -> Result<(), Problem> {
        let content = line.content;
        if let Some(stated) =
            landmarks::summary(content).or(landmarks::says_no_changes(content).then_some([0; 3]))
        {
            if self.draft.stated.is_some_and(|earlier| earlier != stated) {
                self.start_next_plan();
            }
            self.draft.close(stated);
        } else if landmarks::is_introduction(content) {
            if self.draft.is_closed || !self.draft.plan.changes.is_empty() {
                self.start_next_plan();
            }
            (self.draft.has_introduction, self.follows_flat_diff) = (true, true);
            self.is_applying = false;
            if landmarks::says_planning_failed(content) {
                self.draft.plan.add_gap(Gap::Errored);
            }
        } else if content.starts_with("Changes to Outputs:") {
            self.read_outputs()?;
        } else if content.starts_with("You can apply this plan to save these new output") {
            self.draft.close(self.draft.stated.unwrap_or_default());
        } else if content.starts_with("This is a refresh-only plan") {
            self.draft.plan.refresh_only = true;
            self.draft.close([0; 3]);
        } else if let Some(object) = landmarks::refreshed(content) {
            self.start_next_plan_if_closed();
            self.draft.plan.untouched.push(object);
            // An apply reads data sources too, but refreshes nothing.
            self.is_applying &= !content.contains(": Refreshing state...");
        } else if let Some(provider) = landmarks::provider_version(line)
            .or_else(|| landmarks::locked_provider(line, self.cursor.peek()))
        {
            self.start_next_plan_if_closed();
            self.draft
                .plan
                .provider_mut(&provider.source)
                .version
                .clone_from(&provider.version);
            if !self.versions.contains(&provider) && self.versions.len() < 1000 {
                self.versions.push(provider);
            }
        } else if let Some(version) = landmarks::tool_version(content) {
            self.tool_version = Some(version);
        } else if let Some(diagnostic) = diagnostics::read(line, &mut self.cursor) {
            if self.is_applying && diagnostic.is_error {
                self.apply_errors.push(diagnostic.clone());
            }
            self.draft.plan.add_diagnostic(diagnostic);
        } else if line.sign == Sign::None && landmarks::is_apply_progress(content) {
            self.is_applying = true;
        } else if self.draft.has_introduction
            && !self.draft.is_closed
            && let Some(address) = action_block(content)
        {
            Parser::new(&mut self.cursor).resource()?;
            let triggered_by = self
                .draft
                .plan
                .changes
                .last()
                .map(|change| change.address.text.clone());
            self.draft.plan.invocations.push(Invocation {
                address,
                triggered_by,
            });
        } else if is_diff_line(line)
            && (content.contains(" -> ")
                || content.contains("# forces replacement")
                || line.sign == Sign::Change)
        {
            self.orphans.get_or_insert(start);
            // A body that closed too soon, because its opening lines were cut out.
            if !self.draft.is_closed
                && let Some(last) = self.draft.plan.changes.last()
            {
                self.draft.damaged.push(last.address.text.clone());
            }
        }
        Ok(())
    }

    fn note_tool(&mut self, content: &str) {
        let own = tool::of_plan_line(content);
        self.draft.plan.learn_tool(own);
        self.tool = own.or_else(|| tool::of_setup_line(content)).or(self.tool);
    }

    fn read_outputs(&mut self) -> Result<(), Problem> {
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

    fn finish(mut self) -> Result<Content, Problem> {
        let is_terraforms_error = |diagnostic: &Diagnostic| {
            diagnostic.is_error
                && (diagnostic.address.is_some() || !self.draft.plan.untouched.is_empty())
        };
        if !self.draft.is_plan() && self.draft.plan.diagnostics.iter().any(is_terraforms_error) {
            self.draft.plan.add_gap(Gap::Errored);
        }
        let has_begun = !self.draft.plan.untouched.is_empty();
        if self.done.is_empty()
            && self.draft.plan.changes.is_empty()
            && let Some(orphans) = self.orphans.take()
        {
            self.read_orphans(orphans)?;
        }
        // A later run that stops before its plan is part of what was given.
        self.draft.has_introduction |= has_begun && !self.done.is_empty();
        self.start_next_plan();
        match (self.done.is_empty(), self.versions.is_empty()) {
            (true, _) if has_begun => Err(Problem::CutBeforePlan),
            (true, true) if self.tool_version.is_none() => Err(Problem::NoPlan),
            (true, _) => Ok(Content {
                versions: self.versions,
                tool: self.tool,
                apply_errors: self.apply_errors,
                ..Content::default()
            }),
            (false, _) => {
                let plans = self
                    .done
                    .into_iter()
                    .map(|draft| draft.finish(&self.versions, self.tool, self.tool_version));
                Ok(Content {
                    plans: plans.collect(),
                    versions: Vec::new(),
                    tool: self.tool,
                    apply_errors: self.apply_errors,
                })
            }
        }
    }

    /// A paste of nothing but attribute lines is one change, to a resource that it does not name.
    fn read_orphans(&mut self, orphans: Cursor<'a>) -> Result<(), Problem> {
        self.cursor = orphans;
        let address = Address::new(Vec::new(), Mode::Managed, "unnamed", "resource", None);
        let mut change = ResourceChange::new(address, Action::Update);
        self.read_body(&mut change, false)?;
        if change.replace_paths.is_some() {
            change.action = Action::Replace(Order::NotStated);
        }
        self.draft.plan.notes.push("The paste does not name the resource that these attributes belong to. Copy it from its `#` line on.".into());
        self.draft.add(change, true);
        Ok(())
    }
}

fn is_diff_line(line: &Line<'_>) -> bool {
    line.sign != Sign::None
        && (line::assignment(line.content).is_some() || body::block_opening(line.content).is_some())
}

/// The address of `action "T" "N" {`.
fn action_block(content: &str) -> Option<String> {
    let (action_type, rest) = take_quoted(content.strip_prefix("action ")?)?;
    let (name, rest) = take_quoted(rest.trim_start())?;
    (rest.trim() == "{").then(|| format!("action.{action_type}.{name}"))
}
