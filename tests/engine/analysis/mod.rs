//! The layers above the models: the command line, intervals, the session, and stored formats.

mod command;
mod intervals;
mod session;
mod stored;
