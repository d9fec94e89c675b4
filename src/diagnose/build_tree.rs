//! What a CMake build folder tells about the project that it builds.

use super::log::toolkit_version;
use crate::files::{Files, paths};
use crate::syntax::Version;

pub struct BuildTree {
    pub source_folder: String,
    pub cuda_version: Option<Version>,
}

impl BuildTree {
    /// The build tree that `folder` is in, if its sources are still there.
    pub fn around(files: &Files, folder: &str) -> Option<BuildTree> {
        let read = |folder: &str, name: &str| files.read(&paths::join(folder, name)).ok();
        let (top, cache) = paths::ancestors(folder).find_map(|above| Some((above, read(above, "CMakeCache.txt")?)))?;
        let home = cache.text.lines().find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="))?;
        read(home, "CMakeLists.txt")?;
        let generated = paths::join(top, "CMakeFiles");
        let compilers = files
            .names_in(&generated)
            .into_iter()
            .filter_map(|it| read(&paths::join(&generated, &it), "CMakeCUDACompiler.cmake"));
        let cuda_version = compilers.chain([cache]).flat_map(|file| file.text.lines()).find_map(toolkit_version);
        Some(BuildTree { source_folder: home.to_owned(), cuda_version })
    }
}
