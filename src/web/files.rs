//! The console's own files, which are built into the binary.

use std::borrow::Cow;
use std::path::PathBuf;

use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use http::{HeaderMap, StatusCode};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/static");

/// Names a folder to serve in place of the built-in one, so that its files can be edited without
/// a rebuild.
const FOLDER_VARIABLE: &str = "GAVEL_CONSOLE";

const SCRIPT: &str = "text/javascript; charset=utf-8";

fn contents(path: &str) -> Option<Cow<'static, [u8]>> {
    let plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.');
    let is_name =
        |part: &str| !part.is_empty() && !part.starts_with('.') && part.chars().all(plain);
    if !path.split('/').all(is_name) {
        return None;
    }
    match std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => std::fs::read(PathBuf::from(folder).join(path))
            .ok()
            .map(Cow::Owned),
        None => Some(Cow::Borrowed(FILES.get_file(path)?.contents())),
    }
}

fn content_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => SCRIPT,
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        "webmanifest" => "application/manifest+json",
        _ => return None,
    })
}

fn serve(path: &str, request: &HeaderMap) -> Response {
    let Some((kind, bytes)) = content_type(path).and_then(|kind| Some((kind, contents(path)?)))
    else {
        return (StatusCode::NOT_FOUND, "the console has no such file\n").into_response();
    };
    tagged(kind, bytes, request)
}

fn tagged(kind: &str, bytes: Cow<'static, [u8]>, request: &HeaderMap) -> Response {
    let tag = format!("\"{}\"", &blake3::hash(&bytes).to_hex()[..32]);
    let headers = [
        (CONTENT_TYPE, kind),
        (CACHE_CONTROL, "no-cache"),
        (ETAG, &tag),
    ];
    if request.get(IF_NONE_MATCH).is_some_and(|held| held == &tag) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, bytes).into_response()
}

pub async fn page(request: HeaderMap) -> Response {
    serve("index.html", &request)
}

fn paths(folder: &'static Dir) -> Vec<&'static str> {
    let own = folder.files().filter_map(|file| file.path().to_str());
    own.chain(folder.dirs().flat_map(paths)).collect()
}

/// The service worker, after the files that it is to keep and a hash of them all. So a browser
/// finds a new worker whenever any file has changed.
pub async fn worker(request: HeaderMap) -> Response {
    let (paths, mut hasher) = (paths(&FILES), blake3::Hasher::new());
    for bytes in paths.iter().filter_map(|path| contents(path)) {
        hasher.update(&bytes);
    }
    let build = serde_json::json!({ "hash": hasher.finalize().to_string(), "files": paths });
    let script = contents("worker.js").unwrap_or_default();
    let text = [format!("const BUILD = {build};\n").as_bytes(), &script].concat();
    tagged(SCRIPT, text.into(), &request)
}

pub async fn file(Path(path): Path<String>, request: HeaderMap) -> Response {
    serve(&path, &request)
}
