//! The core's error type. Every message is one line that names the element and the cause.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input breaks the rules of its format, or a value is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The input may be sound, but sinew cannot use it.
    #[error("{0}")]
    Unsupported(String),
    #[error("no {kind} is named '{name}'{}", suggestion(.nearest))]
    UnknownName { kind: &'static str, name: String, nearest: Option<String> },
    #[error("cannot {action}: {cause}")]
    Io { action: &'static str, cause: std::io::Error },
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Error> },
    /// It says what the shape lacks.
    #[error("it is not a humanoid in a T or A pose: {0}; build its skeleton joint by joint, or from a profile")]
    NotHumanoid(&'static str),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::Unsupported(message.into())
    }

    pub fn is_not_humanoid(&self) -> bool {
        match self {
            Self::At { cause, .. } => cause.is_not_humanoid(),
            other => matches!(other, Self::NotHumanoid(_)),
        }
    }

    pub fn io(action: &'static str) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { action, cause }
    }
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}

/// Prefixes an error with the place where it arose.
pub trait Context<T> {
    fn at<P: Display>(self, place: impl FnOnce() -> P) -> Result<T>;
}

impl<T> Context<T> for Result<T> {
    fn at<P: Display>(self, place: impl FnOnce() -> P) -> Result<T> {
        self.map_err(|cause| Error::At { place: place().to_string(), cause: Box::new(cause) })
    }
}
