//! Rewriting a file that someone may hold the only copy of.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Gives an existing file new contents, all at once or not at all. It keeps its permissions, and a link is followed.
///
/// # Errors
/// If the file is read-only or cannot be replaced. It is then as it was.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    let Some(folder) = path.parent().filter(|_| metadata.is_file()) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    // A rename would get past this mark, by which version control may say that the file is not checked out.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
