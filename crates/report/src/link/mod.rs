//! Links that carry a report in the URL's fragment, which no server sees.

mod codec;
mod shorten;

use std::fmt;

pub use self::codec::decode;
use crate::model::Report;

/// GitHub stops rendering very long URLs as links. Its threshold is not published, and lies below 11,352.
pub const DEFAULT_LIMIT: usize = 4000;
/// Where a report does not fit one link, so many stories get one each.
const MOST_STORY_LINKS: usize = 10;

/// What a link tells whoever gets it.
pub const DISCLOSURE: &str = "The link holds the report itself: resource addresses and the old and new values of what changes. Secrets that whyplan recognised are masked. Anyone who has the link can read it.";
pub const DISCLOSURE_WITHOUT_VALUES: &str = "The link holds the report itself: resource addresses, attribute names, causes and risks, but no values. Anyone who has the link can read it.";

/// A place in a report, counted from 0. A link counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Story(usize),
    Change(usize),
}

/// What a URL's fragment asks for: `r=PAYLOAD` or `src=PATH`, and perhaps `&story=N` or `&change=N`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fragment {
    pub payload: Option<String>,
    /// Still percent-encoded.
    pub source: Option<String>,
    pub target: Option<Target>,
}

/// The address of a hosted page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Viewer(String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    /// The one story that it holds, where the whole report did not fit.
    pub story: Option<usize>,
    /// A sentence on what it leaves out.
    pub left_out: Option<String>,
}

impl Fragment {
    pub fn parse(text: &str) -> Self {
        let mut fragment = Self::default();
        for (name, value) in text
            .trim_start_matches('#')
            .split('&')
            .filter_map(|part| part.split_once('='))
        {
            let position = value
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1));
            match name {
                "r" => fragment.payload = Some(value.to_owned()),
                "src" => fragment.source = Some(value.to_owned()),
                "story" => fragment.target = position.map(Target::Story),
                "change" => fragment.target = position.map(Target::Change),
                _ => {}
            }
        }
        fragment
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.payload, &self.source) {
            (Some(payload), _) => write!(out, "r={payload}")?,
            (None, Some(source)) => write!(out, "src={source}")?,
            (None, None) => {}
        }
        match self.target {
            Some(Target::Story(index)) => write!(out, "&story={}", index + 1),
            Some(Target::Change(index)) => write!(out, "&change={}", index + 1),
            None => Ok(()),
        }
    }
}

impl std::str::FromStr for Viewer {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        let url = url.split('#').next().unwrap_or_default();
        let rest = url
            .strip_prefix("https://")
            .or(url.strip_prefix("http://"))
            .filter(|rest| !rest.is_empty());
        let is_plain = url
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !b"<>\"`\\".contains(&byte));
        if rest.is_some() && is_plain {
            Ok(Self(url.to_owned()))
        } else {
            Err("give the http(s) address at which the page is hosted")
        }
    }
}

impl Viewer {
    /// One link for the whole report; or, if even its findings alone are too long, one for each of
    /// the worst stories. Empty if nothing fits in `limit` characters.
    pub fn links(&self, report: &Report, limit: usize) -> Vec<Link> {
        if let Some(link) = self.fit(report, None, limit) {
            return vec![link];
        }
        (0..report.stories.len().min(MOST_STORY_LINKS))
            .filter_map(|story| self.story_link(report, story, None, limit))
            .collect()
    }

    /// A link that opens at `target`, with as much around it as fits.
    pub fn link_to(&self, report: &Report, target: Target, limit: usize) -> Option<Link> {
        self.fit(report, Some(target), limit)
            .or_else(|| match target {
                Target::Story(story) => self.story_link(report, story, None, limit),
                Target::Change(change) => self.story_link(
                    report,
                    report
                        .stories
                        .iter()
                        .position(|it| it.changes.contains(&change))?,
                    Some(change),
                    limit,
                ),
            })
    }

    fn story_link(
        &self,
        report: &Report,
        story: usize,
        change: Option<usize>,
        limit: usize,
    ) -> Option<Link> {
        const MOST_CHANGES: usize = 64;
        let whole = report.stories.get(story)?;
        let mut sizes =
            std::iter::successors(Some(whole.changes.len().min(MOST_CHANGES)), |size| {
                Some(size / 2).filter(|half| *half > 0)
            });
        let link = sizes.find_map(|size| {
            let (short, position) = shorten::one_story(report, whole, size, change);
            self.fit(&short, position.map(Target::Change), limit)
        })?;
        Some(Link {
            story: Some(story),
            ..link
        })
    }

    /// Drops what is minor, and then diffs from the least severe change up, until the report fits.
    fn fit(&self, report: &Report, target: Option<Target>, limit: usize) -> Option<Link> {
        let url = |payload: String| {
            format!(
                "{}#{}",
                self.0,
                Fragment {
                    payload: Some(payload),
                    source: None,
                    target
                }
            )
        };
        let room = limit.checked_sub(url(String::new()).len())?;
        // No change compresses to less, so a large report is ruled out before it is copied.
        if report.changes.len() * 4 > room {
            return None;
        }
        let link = |report: &Report| {
            Some(Link {
                url: url(codec::encode(report, room)?),
                story: None,
                left_out: report.shortening(),
            })
        };
        link(report).or_else(|| {
            let report = shorten::without_minor(report);
            link(&report).or_else(|| {
                let mut best = link(&shorten::with_diffs(&report, 0))?;
                let (mut fits, mut too_many) = (0, report.changes.len() + 1);
                while too_many - fits > 1 {
                    let kept = fits.midpoint(too_many);
                    match link(&shorten::with_diffs(&report, kept)) {
                        Some(longer) => (best, fits) = (longer, kept),
                        None => too_many = kept,
                    }
                }
                Some(best)
            })
        })
    }
}
