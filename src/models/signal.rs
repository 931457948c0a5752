//! Whether the channels predict who converts.
