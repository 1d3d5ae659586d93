//! What a path given for an output really names.

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

/// The path, and then each one that a symbolic link leads to. The last need not exist yet.
fn aliases(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// Linux gives up on a loop of links after as many.
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), target).take(MOST_LINKS)
}

/// The file's own name, if `path` is a symbolic link to it.
pub fn followed(path: &Path) -> PathBuf {
    aliases(path).last().unwrap_or_default()
}

/// Whether `path` is, or will be, a regular file of its own.
pub fn is_own_file(path: &Path) -> bool {
    const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    let is_open_stream = |alias: PathBuf| OPEN_STREAMS.iter().any(|it| alias.starts_with(it));
    !aliases(path).any(is_open_stream) && fs::metadata(path).map_or(true, |it| it.is_file())
}

pub fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second].map(followed);
    let are_same = |first, second| same_file::is_same_file(first, second).unwrap_or(false);
    are_same(&*first, &*second)
        || first.file_name() == second.file_name()
            && are_same(folder_of(&first), folder_of(&second))
}

/// `FILE.suffix`.
pub fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(".");
    path.push(suffix);
    path.into()
}

/// Where the content of this output is until it is complete.
pub fn part_of(output: &Path) -> PathBuf {
    with_suffix(&followed(output), "part")
}

/// `.FILE.suffix`, which a command that reads the folder passes over.
pub fn hidden_beside(file: &Path, suffix: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.push(file.file_name().unwrap_or_default());
    with_suffix(&file.with_file_name(name), suffix)
}
