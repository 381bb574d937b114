//! Why a call failed, in terms that a status code, an exit status and a person can all use.

use crate::engine::Failure;
use crate::rulings::Problem;
use crate::{api, cards, log, record};

/// The most characters in a message or a hint.
const LONGEST: usize = 1200;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The sorts of failure. Each is the `reason` of an `ErrorInfo`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Kind {
    Invalid,
    NotFound,
    Unauthenticated,
    Denied,
    /// The caller has not seen the latest write.
    Stale,
    /// The request is well formed, but the answer is no.
    Refused,
    /// A limit has been reached for now.
    Exhausted,
    /// Nobody is listening any more.
    Cancelled,
    Unavailable,
    Damaged,
    /// A fault in gavel.
    Internal,
}

/// Where in the caller's text a fault lies. What is not known is empty or 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The line, and under it a caret.
    pub excerpt: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: Kind,
    /// It begins with the place, if there is one.
    pub message: String,
    /// What to try next.
    pub hint: Option<String>,
    pub place: Box<Place>,
}

fn clipped(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(end.., "...");
    }
    text
}

impl Error {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: clipped(message.into()),
            hint: None,
            place: Box::default(),
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Kind::Invalid, message)
    }

    /// The refusal of a request that has more than `longest` bytes.
    pub fn too_long(longest: usize) -> Self {
        let limit = match longest >> 20 {
            0 => format!("{longest} bytes"),
            mebibytes => format!("{mebibytes} MiB"),
        };
        Self::invalid(format!(
            "the request is over this caller's limit of {limit}"
        ))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(clipped(hint.into()));
        self
    }

    /// A fault in a record.
    pub fn in_file(error: record::InputError, file: &api::File) -> Self {
        Self::in_text(error, &file.name, &file.text)
    }

    /// A fault in a line that came alone.
    pub fn in_line(error: record::InputError, line: &str) -> Self {
        let on_its_line = u32::from(error.column > 0).max(error.line);
        Self::in_text(error.on_line(record::Position(on_its_line)), "", line)
    }

    fn in_text(error: record::InputError, file: &str, text: &str) -> Self {
        let place = Place {
            file: file.to_owned(),
            line: error.line,
            column: error.column,
            excerpt: error.excerpt(text).unwrap_or_default(),
        };
        Self::from(error).at(place)
    }

    fn at(self, place: Place) -> Self {
        let prefix = match (place.file.as_str(), place.line, place.column) {
            ("", 0, _) | ("", 1, 0) => String::new(),
            ("", 1, column) => format!("column {column}: "),
            ("", line, 0) => format!("line {line}: "),
            ("", line, column) => format!("line {line}, column {column}: "),
            (file, 0, _) => format!("{file}: "),
            (file, line, 0) => format!("{file}:{line}: "),
            (file, line, column) => format!("{file}:{line}:{column}: "),
        };
        Self {
            message: clipped(prefix + &self.message),
            place: Box::new(Place {
                file: clipped(place.file),
                ..place
            }),
            ..self
        }
    }
}

impl From<record::InputError> for Error {
    fn from(error: record::InputError) -> Self {
        Self {
            hint: error.hint.map(clipped),
            ..Self::invalid(error.message)
        }
    }
}

impl From<cards::InputError> for Error {
    fn from(error: cards::InputError) -> Self {
        Self::invalid(error.message).at(Place {
            file: error.file,
            line: (error.line).map_or(0, |line| u32::try_from(line).unwrap_or(u32::MAX)),
            ..Place::default()
        })
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        let place = problems.first().map(|first| Place {
            file: clipped(first.file.clone()),
            line: first.line,
            ..Place::default()
        });
        Self {
            place: Box::new(place.unwrap_or_default()),
            ..Self::invalid(itertools::join(problems, "\n"))
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(error) => error.into(),
            Failure::Stored(message) => Self::new(Kind::Damaged, message),
            Failure::Cancelled => Self::new(Kind::Cancelled, failure.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Failure::from(error).into()
    }
}

impl From<cards::TableError> for Error {
    fn from(error: cards::TableError) -> Self {
        Self::new(Kind::Damaged, error.to_string())
    }
}

impl From<log::Error> for Error {
    fn from(error: log::Error) -> Self {
        let kind = match error {
            log::Error::Conflict { .. } => Kind::Stale,
            log::Error::Damaged(_) => Kind::Damaged,
            log::Error::NotFound(_) => Kind::NotFound,
            log::Error::BadInput(_) => Kind::Invalid,
            log::Error::Locked { .. } | log::Error::Io { .. } | log::Error::Unavailable(_) => {
                Kind::Unavailable
            }
        };
        let hint = "`gavel verify` lists the damage, and `gavel restore` reads a backup";
        Self {
            hint: (kind == Kind::Damaged).then(|| hint.to_owned()),
            ..Self::new(kind, error.to_string())
        }
    }
}
