//! A save as bytes, and through serde.
//!
//! The binary form is [`MAGIC`], the save in postcard, and a [`Digest`] of both in eight little-endian bytes. A format
//! for people gets the form of `readable.rs`; any other gets the fields of [`Compact`]. Both start with the version.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::Catalog;
use super::{Roster, Save, readable};
use crate::digest::Digest;
use crate::error::Error;

/// The first byte is no text, so that the forms cannot be mistaken for each other.
const MAGIC: &[u8] = b"\x89PCS";
const FORMAT: u32 = 1;
const MOST_MACHINE_BYTES: u64 = 16 << 20;
const MOST_CROWD_BYTES: u64 = 4 << 30;

/// The version of the format. Reading it fails for any but ours.
#[derive(Clone, Copy)]
pub(super) struct Format;

fn check_format(format: u32) -> Result<(), String> {
    match format {
        FORMAT => Ok(()),
        0 => Err("there is no format 0".into()),
        _ => Err(format!("it has the newer format {format}, and this version of playchart reads format {FORMAT}")),
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FORMAT.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check_format(u32::deserialize(deserializer)?).map(|()| Self).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct Compact<'a> {
    format: Format,
    crowd: Cow<'a, Option<Roster>>,
    revision: u64,
    clock: u64,
    catalog: Cow<'a, Catalog>,
    records: Cow<'a, [u8]>,
}

impl Compact<'_> {
    fn into_save(self) -> Save {
        let (catalog, crowd, records) = (self.catalog.into_owned(), self.crowd.into_owned(), self.records.into_owned());
        Save { revision: self.revision, clock: self.clock, catalog, crowd, records }
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return readable::serialize(self, serializer);
        }
        let (crowd, catalog, records) =
            (Cow::Borrowed(&self.crowd), Cow::Borrowed(&self.catalog), (&self.records).into());
        Compact { format: Format, crowd, revision: self.revision, clock: self.clock, catalog, records }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let save = match deserializer.is_human_readable() {
            true => readable::deserialize(deserializer)?,
            false => Compact::deserialize(deserializer)?.into_save(),
        };
        save.validate().map(|()| save).map_err(D::Error::custom)
    }
}

fn refusal(cause: impl Display) -> Error {
    Error::new(format_args!("cannot read the save: {cause}"))
}

fn seal(bytes: &[u8]) -> [u8; 8] {
    let mut digest = Digest::default();
    digest.bytes(bytes);
    digest.0.to_le_bytes()
}

/// How many bytes a save may have: what the game says, or else what its kind allows.
#[derive(Clone, Copy)]
struct Limit(Option<u64>);

impl Limit {
    fn check(self, bytes: usize, is_crowd: bool) -> Result<(), Error> {
        let most = self.0.unwrap_or(if is_crowd { MOST_CROWD_BYTES } else { MOST_MACHINE_BYTES });
        if bytes as u64 <= most {
            Ok(())
        } else {
            Err(refusal(format_args!("its {bytes} bytes pass the limit of {most}")))
        }
    }
}

impl Save {
    /// The compact form. It ends in a hash, so that damage is found when it is read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, MAGIC.to_vec()).expect("a vector takes any bytes");
        bytes.extend(seal(&bytes));
        bytes
    }

    /// The form that people can read and edit.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Reads either form: what [`Self::to_bytes`] gave, or the text of [`Self::to_json`] as any editor saves it.
    ///
    /// # Errors
    /// If it is cut short, damaged, of a newer format or makes no sense, or is larger than 16 MiB for a machine or
    /// 4 GiB for a crowd.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::read(bytes.as_ref(), Limit(None))
    }

    /// Does what [`Self::from_bytes`] does, with another limit on the number of bytes.
    ///
    /// # Errors
    /// The same.
    pub fn from_bytes_within(bytes: impl AsRef<[u8]>, limit: u64) -> Result<Self, Error> {
        Self::read(bytes.as_ref(), Limit(Some(limit)))
    }

    fn read(bytes: &[u8], limit: Limit) -> Result<Self, Error> {
        limit.check(bytes.len(), true)?;
        let save = match bytes {
            [] => Err(refusal("it is empty")),
            _ if bytes.starts_with(MAGIC) || MAGIC.starts_with(bytes) => Self::read_binary(bytes, limit),
            _ => Self::read_json(&as_utf8(bytes), bytes.len(), limit),
        }?;
        save.validate().map(|()| save).map_err(refusal)
    }

    fn read_binary(bytes: &[u8], limit: Limit) -> Result<Self, Error> {
        let damaged = || refusal("it is cut short or damaged");
        let (format, is_crowd) = postcard::from_bytes(&bytes[MAGIC.len().min(bytes.len())..]).map_err(|_| damaged())?;
        check_format(format).map_err(refusal)?;
        limit.check(bytes.len(), u8::eq(&is_crowd, &1))?;
        let (sealed, _) =
            bytes.split_last_chunk().filter(|(sealed, hash)| seal(sealed) == **hash).ok_or_else(damaged)?;
        match postcard::take_from_bytes::<Compact<'_>>(sealed.get(MAGIC.len()..).unwrap_or_default()) {
            Ok((compact, [])) => Ok(compact.into_save()),
            _ => Err(damaged()),
        }
    }

    fn read_json(text: &[u8], size: usize, limit: Limit) -> Result<Self, Error> {
        /// What must be known before the rest is kept in memory, wherever in the text it stands.
        #[derive(Deserialize)]
        struct Head {
            #[serde(rename = "format")]
            _format: Format,
            crowd: Option<serde::de::IgnoredAny>,
        }
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(refusal("it is not a playchart save, in binary or in JSON"));
        }
        let explain = |error: serde_json::Error| match error.is_eof()
            || (error.is_syntax() && !text.trim_ascii_end().ends_with(b"}"))
        {
            true => refusal("it is cut short"),
            false => refusal(error),
        };
        let head: Head = serde_json::from_slice(text).map_err(explain)?;
        limit.check(size, head.crowd.is_some())?;
        readable::deserialize(&mut serde_json::Deserializer::from_slice(text)).map_err(explain)
    }
}

/// With no byte-order mark, and turned from the UTF-16 that Windows may have made of it.
fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (unit, units): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [b'{', 0, ..] => (u16::from_le_bytes, bytes),
        [0, b'{', ..] => (u16::from_be_bytes, bytes),
        _ => return bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(),
    };
    let characters = char::decode_utf16(units.as_chunks().0.iter().copied().map(unit));
    characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into_bytes().into()
}
