//! The frame of the page: the header, the way in, and whatever came of the input.

use whyplan_report::Stored;
use whyplan_report::link::Target;
use yew::prelude::*;

use crate::analyser::{Values, use_analysis};
use crate::intake::Intake;
use crate::item::Item;
use crate::keys::Keys;
use crate::landing::{Introduction, Landing};
use crate::review::{Review, Shared};
use crate::route;
use crate::session::{Event, Outcome, Session};
use crate::widgets::{ThemeButton, prose};

#[component]
pub fn App() -> Html {
    let session = use_reducer(Session::default);
    let (send, target) = use_address_bar(session.dispatcher());
    let running = session.is_running().then(|| session.job.clone());
    use_analysis(running, Values::Shown, send.reform(Event::Finished));

    let is_empty = session.report().is_none();
    let has_plan = session.report().is_some_and(|report| !report.is_reopened);
    html! {
        <>
            <header class="top">
                <button class="brand" onclick={send.reform(|_| Event::Clear)} title="Start again">
                    <img src="icon.svg" alt="" width="24" height="24" />{ "whyplan" }
                </button>
                <span class="promise">
                    { "Runs in your browser. Nothing is uploaded or stored." }
                </span>
                <Keys />
                <ThemeButton />
            </header>
            <main class={if is_empty { "empty" } else { "loaded" }}>
                { if is_empty { html! { <Introduction /> } } else { Html::default() } }
                <Intake job={session.job.clone()} has_report={!is_empty} {has_plan} send={&send} />
                if session.is_running() {
                    <div class="progress" role="status" data-testid="progress">
                        <progress aria-label="Analysing" />
                        <span>{ "Tracing causes and risks…" }</span>
                        <button onclick={send.reform(|_| Event::Cancel)}>{ "Cancel" }</button>
                    </div>
                }
                if let Some(error) = session.error() {
                    <div class="failure" role="alert" data-testid="error">
                        <h2>{ "There is no verdict" }</h2>
                        for line in error.lines() { <p>{ prose(line) }</p> }
                        if !session.job.files.is_empty() {
                            <button onclick={send.reform(|_| Event::Retry)}>{ "Try again" }</button>
                        }
                    </div>
                }
                if let Some(report) = session.report() {
                    <Review report={Shared(report.clone())} job={session.job.clone()} {target}
                        send={&send} />
                } else {
                    <Landing send={&send} />
                }
            </main>
        </>
    }
}

/// Keeps the session and the URL in step. Gives the way to send events, and the place in the URL.
#[hook]
fn use_address_bar(session: UseReducerDispatcher<Session>) -> (Callback<Event>, Option<Target>) {
    let (fragment, leave_link) = route::use_fragment();
    let is_own_input = use_mut_ref(|| false);
    let send = use_callback((), {
        let (session, is_own_input) = (session.clone(), is_own_input.clone());
        move |event, ()| {
            // The address bar must not go on naming a link while the page shows something else.
            if matches!(event, Event::Give(_) | Event::Clear | Event::Remove(_)) {
                *is_own_input.borrow_mut() = true;
                leave_link.emit(());
            }
            session.dispatch(event);
        }
    });
    let named = (fragment.payload, fragment.source);
    use_effect_with(named, move |named| {
        let was_own_input = is_own_input.replace(false);
        match named.clone() {
            (Some(payload), _) => {
                session.dispatch(Event::Open(Outcome::of_opening(Stored::Link(payload))));
            }
            (None, Some(source)) => yew::platform::spawn_local(open_hosted(source, session)),
            (None, None) if !was_own_input => session.dispatch(Event::Clear),
            (None, None) => {}
        }
    });
    (send, fragment.target)
}

async fn open_hosted(source: String, session: UseReducerDispatcher<Session>) {
    session.dispatch(Event::Clear);
    let fetched = route::fetch_beside(&source).await;
    if route::current().source != Some(source) {
        return;
    }
    session.dispatch(match fetched {
        Ok(file) => Event::Give(vec![Item::File(file)]),
        Err(message) => Event::Open(Outcome::Failed(message)),
    });
}
