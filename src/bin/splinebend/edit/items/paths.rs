//! The paths by which a scene names its files.

use std::path::Path;

use splinebend::io::Document;

use super::change_texts;
use crate::Result;
use crate::edit::keys::Kind;

/// How a scene in `folder` names a file: by a relative path with forward slashes, where there is one.
pub fn relative_path(file: &Path, folder: &Path) -> Result<String> {
    // Folders are resolved, since `..` leads elsewhere from a link. A link to a file stays as it is.
    let resolved = file
        .parent()
        .zip(file.file_name())
        .and_then(|(parent, name)| Some(parent.canonicalize().ok()?.join(name)));
    let file = resolved.as_deref().unwrap_or(file);
    let relative = pathdiff::diff_paths(file, folder).filter(|path| path.is_relative());
    let text = relative.as_deref().unwrap_or(file).to_str();
    let text = text.ok_or_else(|| format!("{}: the name is not Unicode; rename it", file.display()))?;
    Ok(if relative.is_some() { text.replace(std::path::MAIN_SEPARATOR, "/") } else { text.into() })
}

/// Rewrites the relative paths of a scene that moves from one folder to another.
pub fn move_paths(document: &mut Document, from: &Path, to: &Path) -> Result<()> {
    let mut outcome = Ok(());
    change_texts(document, |kind, path| {
        if matches!(kind, Kind::File(_))
            && !path.is_empty()
            && Path::new(path).is_relative()
            && !path.contains("://")
        {
            match relative_path(&from.join(&*path), to) {
                Ok(moved) => *path = moved,
                Err(error) => outcome = Err(error),
            }
        }
    })?;
    outcome
}
