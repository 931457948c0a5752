//! Cuts the parts' texts into overlapping windows, one for each job.

use super::open::Opened;
use crate::Result;
use crate::input::container::Stream;
use crate::input::{Source, Text};
use std::ops::Range;

/// A job reads on this far to finish its last row. A longer row costs a second job.
const MOST_OVERLAP: u64 = 64 << 10;
/// Below this, a job costs more to hand over than to run.
const LEAST_CHUNK: u64 = 1 << 20;

/// Positions are counted in the part's text.
pub struct Window {
    /// An index into the parts that are being read.
    pub part: usize,
    /// From one byte before the window's own rows, so that a job sees whether a row starts right there.
    pub range: Range<u64>,
    /// Rows that start from here on belong to the next window.
    pub stop: u64,
    pub is_first: bool,
    pub is_last: bool,
    /// How many stored bytes of all parts lie before `stop`.
    pub progress: u64,
    content: Content,
}

enum Content {
    File { file: usize, start: u64 },
    Bytes(Vec<u8>),
}

impl Window {
    pub fn text(&self) -> Text {
        match &self.content {
            Content::File { file, start } => {
                Text::Slice { file: *file, range: start + self.range.start..start + self.range.end }
            }
            Content::Bytes(bytes) => Text::Bytes(bytes.clone()),
        }
    }

    /// Moves the start to a known row, which lies in this window or in `previous`.
    pub fn start_at(&mut self, position: u64, previous: Option<&Self>) {
        if let Content::Bytes(bytes) = &mut self.content {
            bytes.drain(..position.saturating_sub(self.range.start) as usize);
            if let Some(Self { content: Content::Bytes(earlier), range, .. }) =
                previous.filter(|_| position < self.range.start)
            {
                let missing = &earlier[(position - range.start) as usize..(self.range.start - range.start) as usize];
                bytes.splice(..0, missing.iter().copied());
            }
        }
        self.range.start = position;
    }
}

pub struct Windows<'a> {
    parts: &'a [&'a Opened],
    chunk: u64,
    part: usize,
    /// Where the next window's own rows begin, if the part has been started.
    next: Option<u64>,
    /// A packed part's text, and where in the part what it holds begins.
    stream: Option<(Stream<'a>, u64)>,
    done: u64,
}

impl<'a> Windows<'a> {
    pub fn new(parts: &'a [&'a Opened], source: &impl Source) -> Self {
        let stored: u64 = parts.iter().map(|opened| opened.part.stored_size()).sum();
        // Several chunks for each worker, so that none waits long for another at the end.
        let even = (stored / (8 * source.workers().max(1) as u64)).max(LEAST_CHUNK);
        Self { parts, chunk: even.min(source.chunk_size().max(1) as u64), part: 0, next: None, stream: None, done: 0 }
    }

    pub async fn next(&mut self, source: &impl Source) -> Result<Option<Window>> {
        let Some(opened) = self.parts.get(self.part) else { return Ok(None) };
        let own = self.next.unwrap_or(opened.layout.start as u64);
        let (start, stop) = (own - u64::from(self.next.is_some()), own + self.chunk);
        let wanted = stop + MOST_OVERLAP.min(self.chunk / 8);
        let (content, length, consumed) = match opened.part.plain() {
            Some((file, range)) => (Content::File { file, start: range.start }, range.end - range.start, stop),
            None => {
                let (stream, offset) = self.stream.get_or_insert_with(|| (Stream::new(&opened.part), 0));
                stream
                    .fill(source, (wanted + 1 - *offset) as usize)
                    .await
                    .map_err(|error| error.in_file(&opened.part.name))?;
                stream.text.drain(..stream.text.len().min((start - *offset) as usize));
                *offset = start;
                let bytes = stream.text[..stream.text.len().min((wanted - start) as usize)].to_vec();
                (Content::Bytes(bytes), start + stream.text.len() as u64, stream.consumed)
            }
        };
        let (is_first, is_last) = (self.next.is_none(), length <= wanted);
        let (part, progress) = (self.part, self.done + consumed.min(opened.part.stored_size()));
        self.next = (!is_last).then_some(stop);
        if is_last {
            (self.part, self.stream, self.done) = (part + 1, None, self.done + opened.part.stored_size());
        }
        let (range, stop) = if is_last { (start..length, length) } else { (start..wanted, stop) };
        Ok(Some(Window { part, range, stop, is_first, is_last, progress, content }))
    }
}
