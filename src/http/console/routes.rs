//! The console's addresses.

use super::{
    screens,
    sign_in::{self, SignIns},
    site::{self, Site},
    visit::{Asked, Visit},
};
use crate::{
    host::home::Home,
    http::{
        status_code::{self, status},
        worker::{Lane, Reply, Worker},
    },
    model::{Code, Result},
    ops::{Batch, principals::Whoami, status::ShowStatus},
    present::console::{
        SCRIPT, STYLE,
        frame::{self, Page},
    },
};
use axum::{
    Extension, Router,
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    http::header,
    middleware,
    response::{Html, Redirect},
    routing::{MethodRouter, get},
};
use std::sync::Arc;

type Screen = fn(&mut Visit) -> Result<Page>;

const SCREENS: &[(&str, Screen)] = &[
    ("/console", screens::waiting::list),
    ("/console/proposals/{id}", screens::waiting::one),
    ("/console/now", screens::now::show),
    ("/console/runs/{id}", screens::run::show),
    ("/console/policy", screens::policy::show),
    ("/console/history", screens::history::list),
    ("/console/entries/{seq}", screens::history::entry),
    ("/console/you", screens::account::show),
    ("/console/{*other}", no_such_page),
];

fn no_such_page(_: &mut Visit) -> Result<Page> {
    Err(Code::UnknownRoute.because("the console has no such page", "choose one of the tabs"))
}

/// Every route of the console. `rest` has the operations' routes. `reader` is the console's own, so that a long search holds up no run.
pub fn routes(site: Site, home: &Home, reader: Worker, rest: Router) -> Router {
    let (site, reader) = (Arc::new(site), Arc::new(reader));
    let sign_ins = Arc::new(SignIns::new(site.clone(), reader.clone()));
    let own_machine = site.is_personal.then(|| home.clone());
    let file = |kind: &'static str, text: &'static str| {
        get(async move || ([(header::CONTENT_TYPE, kind)], text))
    };

    let mut router = Router::new()
        .route("/console/", get(async || Redirect::temporary("/console")))
        .route("/console/style.css", file("text/css; charset=utf-8", STYLE))
        .route(
            "/console/script.js",
            file("text/javascript; charset=utf-8", SCRIPT),
        )
        .merge(sign_in::for_browsers(&sign_ins))
        .nest("/console/rest", rest);
    for (path, screen) in SCREENS {
        router = router.route(path, page(*screen, reader.clone(), own_machine.clone()));
    }
    router
        .route_layer(middleware::from_fn_with_state(site, site::guard))
        .merge(sign_in::for_the_command_line(&sign_ins))
}

fn page(screen: Screen, reader: Arc<Worker>, own_machine: Option<Home>) -> MethodRouter {
    type Path = Result<RawPathParams, RawPathParamsRejection>;
    get(
        async move |Extension(origin), path: Path, request: Request| {
            let (screen, parameter): (Screen, _) = match path {
                Ok(path) => (screen, path.iter().map(|(_, text)| text).collect()),
                Err(_not_utf8) => (no_such_page, String::new()),
            };
            let asked = Asked::of(&request, origin, parameter, own_machine);
            let work = Box::new(move |batch: &mut Batch| Ok(draw(screen, batch, &asked)));
            let (code, page) = match reader.run(Lane::Ordinary, work).await {
                Ok(drawn) => drawn,
                Err(error) if error.code == Code::Unauthenticated => (401, frame::sign_in()),
                Err(error) => (status(error.code), frame::trouble(&error)),
            };
            (status_code::typed(code), Html(page))
        },
    )
}

fn draw(screen: Screen, batch: &mut Batch, asked: &Asked) -> Result<Reply> {
    let me = batch.call(&asked.credentials, Whoami {})??;
    let mut visit = Visit { batch, asked, me };
    let (code, page) = match screen(&mut visit) {
        Ok(page) => (200, page),
        Err(error) => (status(error.code), Page::of_error(&error)),
    };
    let overview = visit.call(ShowStatus {})?;
    Ok((code, frame::around(&page, &visit.me, &overview)?))
}
