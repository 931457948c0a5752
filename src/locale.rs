//! Numbers and dates as the reader writes them.
