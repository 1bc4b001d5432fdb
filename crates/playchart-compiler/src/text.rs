//! Reading a chart or a script as people really save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The largest chart or script, in bytes.
pub const MOST_BYTES: usize = 16 << 20;

/// How a file stores its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    units: Units,
    byte_order_mark: bool,
    line_end: LineEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum LineEnd {
    #[default]
    Lf,
    CrLf,
    Cr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Units {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// The bytes of `text`, whose lines end in `\n`, as a file of this kind stores them.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        let text = [mark, &text.replace('\n', ["\n", "\r\n", "\r"][self.line_end as usize])].concat();
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Reads a file as [`read`] does.
///
/// # Errors
/// The cause, in words that follow the file's name.
pub fn read_file(path: &Path) -> Result<(String, Encoding), String> {
    read(open(path)?)
}

/// Opens a file for reading.
///
/// # Errors
/// The cause, in words that follow the file's name.
pub fn open(path: &Path) -> Result<File, String> {
    if path.is_dir() {
        return Err("it is a folder, not a file".into());
    }
    File::open(path).map_err(describe)
}

/// Reads UTF-8 or UTF-16, and gives text with no byte-order mark whose lines end in `\n`.
///
/// # Errors
/// The cause, in words that follow the file's name.
pub fn read(reader: impl Read) -> Result<(String, Encoding), String> {
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(describe)?;
    check_size(bytes.len())?;
    let units = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Units::Utf16Little,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Units::Utf16Big,
        _ => Units::Utf8,
    };
    let text = match units {
        Units::Utf8 => decode_utf8(bytes)?,
        Units::Utf16Little => decode_utf16(&bytes, u16::from_le_bytes)?,
        Units::Utf16Big => decode_utf16(&bytes, u16::from_be_bytes)?,
    };
    if text.contains('\0') {
        return Err(BINARY.into());
    }
    let line_end = match text.contains("\r\n") {
        true => LineEnd::CrLf,
        false if text.contains('\r') && !text.contains('\n') => LineEnd::Cr,
        false => LineEnd::Lf,
    };
    let encoding = Encoding { units, byte_order_mark: text.starts_with('\u{feff}'), line_end };
    Ok((normalize(&text), encoding))
}

/// Holds a text to [`MOST_BYTES`].
///
/// # Errors
/// The cause, in words that follow the file's name.
pub fn check_size(bytes: usize) -> Result<(), String> {
    if bytes > MOST_BYTES { Err("it is larger than the limit of 16 MiB".into()) } else { Ok(()) }
}

/// Drops a byte-order mark, and ends every line in `\n`.
pub fn normalize(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

const BINARY: &str = "it is a binary file, not text";

fn decode_utf8(bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes).map_err(|error| {
        let (good, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        if error.as_bytes().iter().any(|byte| matches!(byte, 0..=8)) {
            return BINARY.into();
        }
        let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8 (it has the byte {:#04x}); save the file as UTF-8", rest[0])
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "it is a binary file, or UTF-16 that is damaged".into())
}

pub(crate) fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    }
}
