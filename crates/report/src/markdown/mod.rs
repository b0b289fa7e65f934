//! The report as a pull-request comment: the verdict, the stories, then folded diffs. It always
//! fits its limit, by cutting the least severe first, and says what it cut.

mod blocks;
mod escape;

use self::blocks::{badge, folded};
use self::escape::{fence, name, sentence};
use crate::kinds::Action;
use crate::link::{Fragment, Link, Target, Viewer};
use crate::model::Report;
use crate::prose::count;

/// GitHub's limit for a comment.
pub const DEFAULT_LIMIT: usize = 65_536;
/// The verdict and the note on what was cut need this much.
pub const SMALLEST_LIMIT: usize = 1000;
/// Kept free for the note on what was cut.
const CLOSING: usize = 300;

pub enum Links<'a> {
    /// The Markdown is read where a link would be of no use.
    Never,
    /// No viewer is known, and the comment says how to get links.
    NoViewer,
    To {
        viewer: &'a Viewer,
        limit: usize,
    },
}

/// Counts bytes, which are never fewer than characters, however a service counts those.
struct Comment {
    text: String,
    room: usize,
}

impl Comment {
    fn add(&mut self, block: &str) -> bool {
        let fits = self.take(block.len());
        if fits {
            self.text += block;
        }
        fits
    }

    fn take(&mut self, length: usize) -> bool {
        self.room
            .checked_sub(length)
            .inspect(|rest| self.room = *rest)
            .is_some()
    }

    /// Adds blocks until one does not fit. Returns how many were left out.
    fn add_all(&mut self, mut blocks: impl ExactSizeIterator<Item = String>) -> usize {
        if blocks.any(|block| !self.add(&block)) {
            blocks.len() + 1
        } else {
            0
        }
    }

    /// Folds the diffs that fit, in order. Returns how many were left out.
    fn add_diffs(
        &mut self,
        summary: &str,
        mut diffs: impl ExactSizeIterator<Item = String>,
    ) -> usize {
        let wrap = |content: &str| folded(summary, &fence("diff", content.trim_end()));
        let (mut content, mut left_out) = (String::new(), 0);
        let mut spare = self.room.saturating_sub(wrap("").len());
        while let Some(diff) = diffs.next() {
            // A run of backticks in it lengthens both fences, and control characters are spelled out.
            let Some(rest) = spare.checked_sub(fence("", &diff).len() - fence("", "").len()) else {
                left_out = diffs.len() + 1;
                break;
            };
            (content, spare) = (content + &diff, rest);
        }
        if !content.is_empty() {
            self.add(&wrap(&content));
        }
        left_out
    }
}

/// `limit` is `None` for no limit, and is never taken as less than [`SMALLEST_LIMIT`].
pub fn render(report: &Report, limit: Option<usize>, links: &Links<'_>) -> String {
    let size = limit.map_or(usize::MAX, |limit| limit.max(SMALLEST_LIMIT));
    let mut comment = Comment {
        text: String::new(),
        room: size - CLOSING,
    };
    let verdict = &report.verdict;
    let lead = format!(
        "## {}{}",
        badge(verdict.severity),
        if verdict.complete { "" } else { ", incomplete" }
    );
    if !comment.add(&format!("{lead}: {}\n\n", sentence(&verdict.headline))) {
        comment.add(&format!("{lead}\n\n"));
    }
    comment.add(&format!("**Plan:** {}.\n\n", report.summary.line()));
    let story_links = add_links(&mut comment, report, links, size / 4);

    // Warnings and notices may be many, and must leave room for the stories.
    let held_back = comment.room - comment.room / 4;
    comment.room -= held_back;
    let shortening = report.shortening();
    let warnings: Vec<&String> = report.warnings.iter().chain(&shortening).collect();
    let mut others = comment.add_all(
        warnings
            .iter()
            .map(|warning| format!("> ⚠️ {}\n\n", sentence(warning))),
    );
    others += comment.add_all(report.notices.iter().map(blocks::notice));
    comment.room += held_back;

    let (most, most_code) = if limit.is_some() {
        (6, size / 8)
    } else {
        (usize::MAX, usize::MAX)
    };
    let mut stories = report.stories.iter().enumerate().peekable();
    while let Some((index, story)) = stories
        .peek()
        .copied()
        .filter(|(_, story)| !story.noise || report.stories.len() == 1)
    {
        let link = story_links
            .iter()
            .find(|(story, _)| *story == index)
            .map(|(_, url)| url.as_str());
        let fits = [most, 1].into_iter().any(|most| {
            comment.add(&blocks::story(
                report,
                index + 1,
                story,
                link,
                most,
                most_code,
            ))
        });
        if !fits {
            break;
        }
        stories.next();
    }
    let shortened = stories.clone().filter(|(_, story)| !story.noise).count();
    let untold = comment.add_all(stories.map(|(_, story)| format!("- {}\n", blocks::title(story))));
    comment.add("\n");

    let mut order: Vec<usize> = report
        .stories
        .iter()
        .flat_map(|story| &story.changes)
        .copied()
        .collect();
    order.sort_by_key(|index| std::cmp::Reverse(report.changes[*index].severity));
    let diffs = comment.add_diffs(
        &format!("Diffs of {}, worst first", count(order.len(), "change")),
        order
            .iter()
            .map(|index| blocks::change(&report.changes[*index])),
    );
    others += comment.add_diffs(
        "Outputs",
        report
            .outputs
            .iter()
            .map(|output| blocks::rows(&output.diff)),
    );
    let drift: Vec<_> = report.drift.iter().filter(|drift| drift.matters).collect();
    others += comment.add_diffs(
        "Changed outside Terraform",
        drift.iter().map(|drift| {
            let what = if drift.action == Action::Delete {
                "deleted"
            } else {
                "changed"
            };
            format!(
                "@@ {what} {} @@\n{}",
                drift.address,
                blocks::rows(&drift.diff)
            )
        }),
    );

    let parts = [
        (shortened, "the details of", "lesser story"),
        (untold, "the titles of", "lesser story"),
        (diffs, "the diffs of", "change"),
        (others, "", "other item"),
    ];
    let cut = parts
        .into_iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, what, noun)| format!("{what} {}", count(number, noun)).trim().to_owned());
    let cut = crate::prose::list(cut, parts.len());
    comment.room += CLOSING;
    if !cut.is_empty() {
        comment.add(&format!("✂️ To fit its limit, this comment leaves out {cut}. The verdict and the counts cover the whole plan.\n\n"));
    }
    comment.add(&format!("<sub>{}</sub>\n", sentence(&report.provenance())));
    comment.text
}

/// Adds the link to the whole review, and returns a link for each of the first stories. Together they stay within `room`.
fn add_links(
    comment: &mut Comment,
    report: &Report,
    links: &Links<'_>,
    room: usize,
) -> Vec<(usize, String)> {
    /// The words and brackets around one link.
    const AROUND: usize = 40;
    let (viewer, limit) = match links {
        Links::Never => return Vec::new(),
        Links::NoViewer => {
            comment.add(&format!("<sub>For a link to the full review, host whyplan's page and pass its address as {}.</sub>\n\n", name("--viewer-url")));
            return Vec::new();
        }
        Links::To { viewer, limit } => (viewer, (*limit).min(room - AROUND)),
    };
    let mut spare = room;
    let mut fits = |url: &str| {
        spare
            .checked_sub(url.len() + AROUND)
            .inspect(|rest| spare = *rest)
            .is_some()
    };
    let made = viewer.links(report, limit);
    let by_story: Vec<(usize, String)> = match made.as_slice() {
        [] => {
            comment.add(&format!("No link fits in {limit} characters.\n\n"));
            Vec::new()
        }
        [
            Link {
                url,
                story: None,
                left_out,
            },
        ] => {
            fits(url);
            comment.add(&format!(
                "**[Open the full review](<{url}>)** {}\n\n",
                left_out.as_deref().unwrap_or_default()
            ));
            let at = |story| {
                format!(
                    "{url}{}",
                    Fragment {
                        target: Some(Target::Story(story)),
                        ..Fragment::default()
                    }
                )
            };
            (1..report.stories.len().min(4))
                .map(|story| (story, at(story)))
                .filter(|(_, url)| url.len() <= limit)
                .collect()
        }
        _ => {
            comment.add(
                "The review is too large for one link, so the worst stories have one each.\n\n",
            );
            made.into_iter()
                .filter_map(|link| Some((link.story?, link.url)))
                .collect()
        }
    };
    by_story
        .into_iter()
        .take_while(|(_, url)| fits(url))
        .collect()
}
