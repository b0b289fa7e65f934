//! A comment's links to the page.

use super::comment::Comment;
use crate::link::{Fragment, Link, Target, Viewer};
use crate::model::Report;

/// The words and brackets around one link.
const AROUND: usize = 40;
/// Where one link holds the whole report, the first so many stories can be opened directly.
const MOST_STORIES: usize = 4;

pub enum Links<'a> {
    /// No viewer is known, or the Markdown is read where a link would be of no use.
    Never,
    To {
        viewer: &'a Viewer,
        limit: usize,
    },
}

/// A story's position, and the URL that opens it.
pub type StoryLink = (usize, String);

/// Adds the link to the whole review, and returns a link for each of the first stories. Together
/// they stay within `room`.
pub fn add(
    comment: &mut Comment,
    report: &Report,
    links: &Links<'_>,
    room: usize,
) -> Vec<StoryLink> {
    let (viewer, limit) = match links {
        Links::Never => return Vec::new(),
        Links::To { viewer, limit } => (viewer, (*limit).min(room - AROUND)),
    };
    match viewer.links(report, limit).as_slice() {
        [] => {
            comment.add(&format!("No link fits in {limit} characters.\n\n"));
            Vec::new()
        }
        [whole] if whole.story.is_none() => {
            let left_out = whole.left_out.as_deref().unwrap_or_default();
            let url = &whole.url;
            comment.add(&format!(
                "**[Open the full review](<{url}>)** {left_out}\n\n"
            ));
            let into_whole = (1..report.stories.len().min(MOST_STORIES))
                .map(|story| (story, opening_at(whole, story)))
                .filter(|(_, url)| url.len() <= limit);
            first_that_fit(into_whole, room - url.len() - AROUND)
        }
        several => {
            comment.add(
                "The review is too large for one link, so the worst stories have one each.\n\n",
            );
            let by_story = several
                .iter()
                .filter_map(|link| Some((link.story?, link.url.clone())));
            first_that_fit(by_story, room)
        }
    }
}

fn opening_at(whole: &Link, story: usize) -> String {
    let target = Fragment {
        target: Some(Target::Story(story)),
        ..Fragment::default()
    };
    format!("{}{target}", whole.url)
}

fn first_that_fit(links: impl Iterator<Item = StoryLink>, room: usize) -> Vec<StoryLink> {
    let mut fitting = Vec::new();
    let mut length = 0;
    for (story, url) in links {
        length += url.len() + AROUND;
        if length > room {
            break;
        }
        fitting.push((story, url));
    }
    fitting
}
