//! The page. It sees only a `Report`: reading and analysis run in the worker.

mod analyser;
mod app;
mod examples;
mod intake;
mod keys;
mod landing;
mod review;
mod route;
mod session;
mod widgets;

fn main() {
    // A link holds its report, so it needs no worker.
    if route::current().payload.is_none() {
        analyser::Analyser::prepare(review::rehearse);
    }
    yew::Renderer::<app::App>::new().render();
}
