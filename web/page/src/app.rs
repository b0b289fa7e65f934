//! The frame of the page: the header, the way in, and whatever came of the input.

use std::rc::Rc;

use whyplan_report::Stored;
use yew::prelude::*;

use crate::analyser::Analyser;
use crate::intake::Intake;
use crate::keys::Keys;
use crate::landing::{Introduction, Landing};
use crate::review::Review;
use crate::route;
use crate::session::{Event, Session};
use crate::widgets::{ThemeButton, prose};

#[component]
pub fn App() -> Html {
    let session = use_reducer(Session::default);
    let (fragment, leave_link) = route::use_fragment();
    let is_own_input = use_mut_ref(|| false);
    let send = use_callback((), {
        let (dispatcher, is_own_input) = (session.dispatcher(), is_own_input.clone());
        move |event, ()| {
            // The address bar must not go on naming a link while the page shows something else.
            if matches!(event, Event::Give(_) | Event::Clear | Event::Remove(_)) {
                *is_own_input.borrow_mut() = true;
                leave_link.emit(());
            }
            dispatcher.dispatch(event);
        }
    });
    use_effect_with((fragment.payload.clone(), fragment.source.clone()), {
        let dispatcher = session.dispatcher();
        move |(payload, source)| {
            let was_own_input = is_own_input.replace(false);
            match (payload, source.clone()) {
                (Some(payload), _) => {
                    let opened = Stored::Link(payload.clone()).open().map(Rc::new);
                    dispatcher.dispatch(Event::Open(opened.map_err(|error| error.to_string())));
                }
                (None, Some(source)) => {
                    dispatcher.dispatch(Event::Clear);
                    yew::platform::spawn_local(async move {
                        let fetched = route::fetch_beside(&source).await;
                        if route::current().source == Some(source) {
                            dispatcher.dispatch(fetched.map_or_else(
                                |error| Event::Open(Err(error)),
                                |file| Event::Give(vec![file]),
                            ));
                        }
                    });
                }
                (None, None) if !was_own_input => dispatcher.dispatch(Event::Clear),
                (None, None) => {}
            }
        }
    });
    use_effect_with(session.progress.is_some().then(|| session.job.clone()), {
        let report = send.reform(Event::Finished);
        move |job| {
            let analyser = job.as_ref().and_then(|job| Analyser::start(job, &report));
            move || drop(analyser)
        }
    });

    let is_empty = session.report.is_none();
    html! {
        <>
            <header class="top">
                <button class="brand" onclick={send.reform(|_| Event::Clear)} title="Start again">
                    <img src="icon.svg" alt="" width="24" height="24" />{ "whyplan" }
                </button>
                <span class="promise">{ "Runs in your browser. Nothing is uploaded or stored." }</span>
                <Keys />
                <ThemeButton />
            </header>
            <main class={if is_empty { "empty" } else { "loaded" }}>
                { if is_empty { html! { <Introduction /> } } else { Html::default() } }
                <Intake files={session.job.files.clone()} has_report={!is_empty} send={&send} />
                if let Some(stage) = &session.progress {
                    <div class="progress" role="status" data-testid="progress">
                        <progress aria-label="Analysing" />
                        <span>{ format!("{stage}…") }</span>
                        <button onclick={send.reform(|_| Event::Cancel)}>{ "Cancel" }</button>
                    </div>
                }
                if let Some(error) = &session.error {
                    <div class="failure" role="alert" data-testid="error">
                        <h2>{ "There is no verdict" }</h2>
                        for line in error.lines() { <p>{ prose(line) }</p> }
                        if !session.job.files.is_empty() {
                            <button onclick={send.reform(|_| Event::Retry)}>{ "Try again" }</button>
                        }
                    </div>
                }
                if let Some(report) = &session.report {
                    <Review report={crate::review::Shared(report.clone())} target={fragment.target} typed={session.job.versions.clone()} send={&send} />
                } else {
                    <Landing send={&send} />
                }
            </main>
        </>
    }
}
