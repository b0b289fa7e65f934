//! Renders a sample out of sight while the page is empty. The first render is the slow one: the
//! browser compiles each function, and looks up each font, when it is first needed.

use std::rc::Rc;
use std::time::Duration;

use gloo::utils::{body, document};
use whyplan_report::Report;
use yew::platform::time::sleep;
use yew::prelude::*;

use super::listing::Listing;
use super::verdict::VerdictCard;
use super::{Scene, SceneProps, Shared};

/// Between the steps, so that none makes a long task.
const PAUSE: Duration = Duration::from_millis(20);

pub fn rehearse(sample: Rc<Report>) {
    let scene = Scene {
        report: Shared(sample),
        view: Rc::default(),
        send: Callback::noop(),
    };
    yew::platform::spawn_local(async move {
        render_unseen::<VerdictCard>(scene.clone()).await;
        render_unseen::<Listing>(scene).await;
    });
}

async fn render_unseen<C: BaseComponent<Properties = SceneProps>>(scene: Scene) {
    let Ok(stage) = document().create_element("div") else {
        return;
    };
    sleep(PAUSE).await;
    let rendered =
        yew::Renderer::<C>::with_root_and_props(stage.clone(), SceneProps { scene }).render();
    sleep(PAUSE).await;
    // Asking for the height lays it out. It leaves within the same task, so it is never painted.
    let _ = body().append_child(&stage);
    stage.client_height();
    stage.remove();
    rendered.destroy();
}
