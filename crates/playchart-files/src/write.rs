//! Atomic writes, so that a failure never damages a user's file.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::interrupt;

/// How often a rename is tried again while the file is open elsewhere, and the pause before each try.
const RETRIES: u32 = 200;
const PAUSE: Duration = Duration::from_millis(10);

/// Gives an existing file new contents. It keeps its owner, group and permissions, and a link is followed.
///
/// # Errors
/// If the file is read-only or cannot be replaced. It is then as it was, unless the error says otherwise.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    let Some(folder) = path.parent().filter(|_| metadata.is_file()) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    // A rename would ignore the read-only flag, which version control may set on a file that is not checked out.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    interrupt::deferred(|| {
        let mut temporary = NamedTempFile::new_in(folder)?;
        write_durably(temporary.as_file_mut(), contents)?;
        if copy_owner(&metadata, temporary.as_file()).is_err() {
            return overwrite(&path, contents, temporary);
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
        rename(temporary, &path)
    })
}

/// Writes a file that may not exist yet, all at once or not at all.
///
/// # Errors
/// As for [`replace`], or if its folder is missing.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    if path.exists() {
        return replace(path, contents);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
    }
    interrupt::deferred(|| {
        // Made as any new file is, since a temporary one would be private to its owner.
        let mut temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        write_durably(temporary.as_file_mut(), contents)?;
        rename(temporary, path)
    })
}

/// Windows refuses while either file is open in another program. A game with hot reload, `test --watch` and a virus
/// scanner each open it for a moment.
fn rename(mut temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    for _ in 0..RETRIES {
        match temporary.persist(path) {
            Err(refusal) if is_in_use(&refusal.error) => temporary = refusal.file,
            result => return Ok(result.map(drop)?),
        }
        sleep(PAUSE);
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "another program keeps it open, or access to it is denied"))
}

fn write_durably(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(to, Some(from.uid()), Some(from.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// Only root may give a file away, so a colleague's file is written in place. The temporary file is its backup.
fn overwrite(path: &Path, contents: &[u8], temporary: NamedTempFile) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    write_durably(&mut file, contents).or_else(|cause| {
        let (_, backup) = temporary.keep()?;
        Err(io::Error::other(format!("{cause}; it may be damaged, and its new text is in {}", backup.display())))
    })
}
