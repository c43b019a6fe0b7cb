//! The files by which pkg-config and CMake find a library. Each finds the rest from its own place, so the folder can be moved.

use anyhow::Result;
use xshell::Shell;

use super::{COMPANIONS, SYSTEM_LIBRARIES};

/// The release of FFTW whose interface it has.
const INTERFACE: &str = "3.3.11";

/// The shell must be in `lib`.
pub fn write(shell: &Shell, library: &str) -> Result<()> {
    let (system, package) = (SYSTEM_LIBRARIES.join(" "), library.replace("fftw", "FFTW"));
    let pkg_config = format!(
        "prefix=${{pcfiledir}}/../..\nlibdir=${{prefix}}/lib\nincludedir=${{prefix}}/include\n\n\
         Name: {library}\nDescription: FFTW's interface, on the engine of the fourier workspace\nVersion: {INTERFACE}\n\
         Cflags: -I${{includedir}}\nLibs: -L${{libdir}} -l{library}\nLibs.private: {system}\n"
    );
    shell.write_file(format!("pkgconfig/{library}.pc"), pkg_config)?;
    for (end, template) in
        [("Config", include_str!("config.cmake")), ("ConfigVersion", include_str!("version.cmake"))]
    {
        let text = (template.replace("@PACKAGE@", &package).replace("@LIBRARY@", library))
            .replace("@COMPANIONS@", &COMPANIONS.join(" "))
            .replace("@VERSION@", INTERFACE)
            .replace("@POINTER_BYTES@", &size_of::<usize>().to_string());
        shell.write_file(format!("cmake/{library}/{package}{end}.cmake"), text)?;
    }
    Ok(())
}
