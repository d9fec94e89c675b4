//! From a path to bytes, within the limit on size.

use std::cell::Cell;
use std::{fmt, fs, io};

const MAX_FILE_SIZE: u64 = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    TooLarge,
    Unreadable(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Missing => write!(out, "no such file"),
            ReadError::TooLarge => write!(out, "the file is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20),
            ReadError::Unreadable(why) => write!(out, "{why}"),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
            _ => ReadError::Unreadable(error.to_string()),
        }
    }
}

pub(super) fn read_bytes(path: &str) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    read_into(path, &mut bytes)?;
    Ok(bytes)
}

/// Lends a file's bytes to `look`. One buffer serves all files of a thread, since fresh memory is slower than the read.
pub(super) fn with_bytes<T>(path: &str, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut buffer = BUFFER.take();
    let seen = read_into(path, &mut buffer).ok().map(look);
    BUFFER.set(buffer);
    seen
}

fn read_into<'a>(path: &str, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], ReadError> {
    let mut options = fs::OpenOptions::new();
    // Opening a FIFO would otherwise wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    let length = match file.metadata()? {
        metadata if !metadata.is_file() => return Err(ReadError::Unreadable("not a regular file".into())),
        metadata if metadata.len() > MAX_FILE_SIZE => return Err(ReadError::TooLarge),
        metadata => metadata.len() as usize,
    };
    buffer.resize(buffer.len().max(length), 0);
    // One call reads it all, where `fs::read` would ask for the size again and then look for more.
    io::Read::read_exact(&mut &file, &mut buffer[..length])?;
    Ok(&buffer[..length])
}
