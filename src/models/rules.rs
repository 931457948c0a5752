//! The rules model.

use super::{Entry, Unavailable};

pub const LAST_TOUCH: Entry = Entry {
    name: "last-touch",
    title: "last-touch",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

pub const FIRST_TOUCH: Entry = Entry {
    name: "first-touch",
    title: "first-touch",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

pub const LAST_NON_DIRECT: Entry = Entry {
    name: "last-non-direct",
    title: "last-non-direct",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

pub const LINEAR: Entry =
    Entry { name: "linear", title: "linear", description: "", prepare: |_| Err(Unavailable("Not built yet.".into())) };

pub const POSITION: Entry = Entry {
    name: "position",
    title: "position",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

pub const TIME_DECAY: Entry = Entry {
    name: "time-decay",
    title: "time-decay",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};
