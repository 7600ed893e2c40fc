//! `headroom open`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::net::Ipv4Addr;

use clap::builder::Arg;
use headroom_scenario::link::{self, Link};
use oxhttp::Server;
use oxhttp::model::header::{CACHE_CONTROL, CONTENT_TYPE};
use oxhttp::model::{Body, Response, StatusCode};
use rust_embed::Embed;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(Embed)]
#[folder = "$HEADROOM_PAGE"]
#[allow_missing = true]
struct Page;

#[derive(clap::Args)]
#[command(mut_arg("files", |files: Arg| files.required(false)))]
pub struct Open {
    #[command(flatten)]
    input: Input,
    /// The browser keeps drafts and lesson progress for each port
    #[arg(long, default_value_t = 8080, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
}

/// An address that leads on to the scenario's link, which may be too long to print or to hand to a program.
struct Door {
    /// Other users of the machine, and other sites in the browser, cannot guess it.
    path: String,
    html: String,
}

impl Open {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let door = if self.input.files.is_empty() { None } else { Some(self.door(out)?) };
        if Page::get("index.html").is_none() {
            return Err(self.input.fail(out, "This build has no page. Run `cargo xtask dist` first.".into()));
        }
        let address = format!("http://127.0.0.1:{}{}", self.port, door.as_ref().map_or("/", |door| &door.path));
        let server = Server::new(move |request| answer(request.uri().path(), door.as_ref()));
        let server = server.bind((Ipv4Addr::LOCALHOST, self.port)).spawn().map_err(|cause| {
            self.input.fail(out, format!("Cannot serve on port {}: {cause}. Choose another with --port.", self.port))
        })?;
        match self.input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "address": address }))?,
            false => writeln!(out, "{address}")?,
        }
        out.flush()?;
        if !self.no_browser && open::that_detached(&address).is_err() {
            _ = writeln!(io::stderr(), "No browser could be started. Open that address yourself.");
        }
        _ = writeln!(io::stderr(), "Serving the page to this machine alone, until you press Ctrl+C.");
        Ok(server.join()?)
    }

    fn door(&self, out: &mut impl Write) -> Result<Door, Failure> {
        let Valid { text, selection, .. } = self.input.load(out)?;
        let fragment = link::encode(&Link { scenario: text, moment: None, selection }).map_err(|cause| {
            self.input.fail(out, format!("{cause} Run `headroom open` alone, and drop the files on the page."))
        })?;
        Ok(Door {
            path: format!("/open/{:016x}", RandomState::new().hash_one(())),
            html: format!("<!doctype html><meta http-equiv=refresh content=\"0; url=/#{fragment}\">"),
        })
    }
}

fn answer(path: &str, door: Option<&Door>) -> Response<Body> {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let (status, kind, body) = match (door.filter(|door| door.path == path), Page::get(name)) {
        (Some(door), _) => (StatusCode::OK, "text/html".to_owned(), door.html.clone().into()),
        (None, Some(file)) => (StatusCode::OK, file.metadata.mimetype().to_owned(), file.data.into()),
        (None, None) => (StatusCode::NOT_FOUND, "text/plain".to_owned(), Body::from("Not found")),
    };
    let response = Response::builder().status(status).header(CONTENT_TYPE, kind).header(CACHE_CONTROL, "no-cache");
    response.body(body).expect("the headers are valid")
}
