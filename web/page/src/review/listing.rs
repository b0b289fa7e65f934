//! The changes that pass the filter, by story or by module.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use whyplan_report::edited::Section;
use whyplan_report::model::Report;
use whyplan_report::prose::count;
use yew::prelude::*;

use super::change::Changes;
use super::scene::{Scene, SceneProps};
use super::story::StoryCard;
use super::toolbar::Toolbar;
use crate::session::filter::Shown;
use crate::session::view::Part;
use crate::widgets::{LongList, code, severity_badge};
use whyplan_report::facets::Facet;

const MODULES_OPEN_AT_FIRST: usize = 3;

#[component]
pub fn Listing(props: &SceneProps) -> Html {
    let scene = &props.scene;
    let groups = if scene.view.by_module {
        by_module(scene)
    } else {
        by_story(scene)
    };
    html! {
        <section aria-label="Changes" class="listing">
            <Toolbar scene={scene.clone()} />
            { groups }
        </section>
    }
}

fn by_story(scene: &Scene) -> Html {
    let (report, view) = (&scene.report, &scene.view);
    let passing = |story: &usize| {
        report.stories[*story]
            .changes
            .iter()
            .filter(|index| scene.shown.has(**index))
            .count()
    };
    let (noise, signal): (Vec<usize>, Vec<usize>) = (0..report.stories.len())
        .filter(|story| passing(story) > 0)
        .partition(|story| report.stories[*story].noise);
    let needed = match view.target {
        Some(Part::Story(story)) => Some(story),
        Some(Part::Change(change)) => report
            .stories
            .iter()
            .position(|story| story.changes.contains(&change)),
        _ => None,
    };
    // Closed, the stories are a line each to decide by. A filter asks to see its hits.
    let only = if let [only] = signal[..] {
        Some(only)
    } else {
        None
    };
    let is_tall = scene.unfolds_many();
    let opens_all = view.filter.is_active() || report.stories.len() == 1;
    let row = Callback::from({
        let scene = scene.clone();
        move |index: usize| {
            html! {
                <StoryCard key={index} scene={scene.clone()} {index}
                    starts_open={opens_all || only == Some(index)} is_needed={needed == Some(index)} />
            }
        }
    });
    let folded: usize = noise.iter().map(passing).sum();
    let is_open = needed.is_some_and(|story| noise.contains(&story))
        || view.is_open(Part::Noise, view.filter.is_active() || signal.is_empty());
    let section = |Section {
                       heading,
                       mut stories,
                   }| {
        stories.retain(|story| signal.binary_search(story).is_ok());
        html! {
            <div key={heading.unwrap_or_default()}>
                if let Some(heading) = heading && !stories.is_empty() {
                    <h2 class="section" data-testid="section">{ heading }</h2>
                }
                <LongList items={Rc::new(stories)} row={&row} {needed} {is_tall} starts_in_view=true />
            </div>
        }
    };
    let sections: Html = report.sections().into_iter().map(section).collect();
    html! {
        <>
            { sections }
            if folded > 0 {
                <button class="fold noise" data-stop="" data-testid="noise"
                    aria-expanded={is_open.to_string()} onclick={scene.toggle(Part::Noise, is_open)}>
                    { count(folded, "change") }
                    { " with no effect on what runs: tags, spelling, moves and reads" }
                </button>
                if is_open { <LongList items={Rc::new(noise)} {row} {needed} {is_tall} /> }
            }
        </>
    }
}

fn by_module(scene: &Scene) -> Html {
    let modules = modules(&scene.report, &scene.shown);
    let items = Rc::new(Vec::from_iter(0..modules.len()));
    let (scene, is_tall) = (scene.clone(), scene.unfolds_many());
    let row = move |position: usize| module_card(&scene, &modules[position], position);
    html! { <LongList {items} {row} {is_tall} starts_in_view=true /> }
}

/// The passing changes of each module, worst module first and worst change first.
fn modules(report: &Report, shown: &Shown) -> Vec<Rc<Vec<usize>>> {
    let mut modules: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, change) in report.changes.iter().enumerate() {
        if shown.has(index) {
            let module = (&change.unit, &change.module);
            modules.entry(module).or_default().push(index);
        }
    }
    let rank = |index: &usize| Reverse(report.changes[*index].severity);
    let mut modules: Vec<Vec<usize>> = modules.into_values().collect();
    for changes in &mut modules {
        tiny_sort::stable::sort_by_key(changes, rank);
    }
    tiny_sort::stable::sort_by_key(&mut modules, |changes| rank(&changes[0]));
    modules.into_iter().map(Rc::new).collect()
}

fn module_card(scene: &Scene, changes: &Rc<Vec<usize>>, position: usize) -> Html {
    let worst = &scene.report.changes[changes[0]];
    let part = Part::Module(changes[0]);
    let is_open = scene.view.is_open(
        part,
        position < MODULES_OPEN_AT_FIRST || scene.view.filter.is_active(),
    );
    let module = Facet::Module.of(worst).concat();
    let title = match &worst.unit {
        Some(unit) => format!("{unit}: {module}"),
        None => module,
    };
    html! {
        <article key={changes[0]} class={classes!("story", worst.severity.name())}
            data-testid="module">
            <h2>
                <button class="fold" data-stop="" aria-expanded={is_open.to_string()}
                    onclick={scene.toggle(part, is_open)}>
                    { severity_badge(worst.severity) }
                    <span class="title">{ code(&title) }</span>
                    <span class="faint size">{ count(changes.len(), "change") }</span>
                </button>
            </h2>
            if is_open {
                <div class="body"><Changes scene={scene.clone()} items={changes.clone()} /></div>
            }
        </article>
    }
}
