//! `fftw3.f` and `fftw3.f03`, made from our C header by the rules of the manual's chapters on Fortran.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use super::PRECISIONS;

const NOTICE: &str = "! FFTW's interface, for the library of the `fourier` workspace.\n\
                      ! This is made from its fftw3.h, and has the same licence.\n";
/// The compiler cannot tell which arrays `execute` changes, so the manual leaves it out. The other is only for C.
const LEFT_OUT: [&str; 2] = ["execute", "threads_set_callback"];
/// The pointers to one number. Any other pointer to numbers is an array.
const SCALARS: [&str; 3] = ["add", "mul", "fmas"];

pub fn write(shell: &Shell, header: &str, folder: &Path) -> Result<()> {
    // The legacy file is also valid in fixed form, where a statement starts in the seventh column.
    let [mut legacy, mut modern] = [NOTICE; 2].map(String::from);
    modern += "  integer, parameter :: C_FFTW_R2R_KIND = C_INT32_T\n";
    for (name, value) in constants(&shell.read_file(header)?)? {
        legacy += &format!("      INTEGER {name}\n      PARAMETER ({name} = {value})\n");
        modern += &format!("  integer(C_INT), parameter :: {name} = {value}\n");
    }
    let declarations = cmd!(shell, "cc -E -P {header}").read()?;
    for prefix in PRECISIONS.map(|precision| precision.prefix) {
        for (name, kind) in [("iodim", "C_INT"), ("iodim64", "C_INTPTR_T")] {
            modern += &format!(
                "\n  type, bind(C) :: {prefix}{name}\n    integer({kind}) :: n, is, os\n  end type\n"
            );
        }
        modern += "\n  interface\n";
        for declaration in declarations.split(';').filter(|text| !text.contains("typedef")) {
            modern += &interface(declaration, prefix)?.unwrap_or_default();
        }
        modern += "  end interface\n";
    }
    shell.write_file(folder.join("fftw3.f"), legacy)?;
    Ok(shell.write_file(folder.join("fftw3.f03"), modern)?)
}

/// The name and the value of each that is an integer.
fn constants(header: &str) -> Result<Vec<(String, i32)>> {
    let (_, rest) =
        header.split_once("enum fourier_r2r_kind {").context("the header has no kinds")?;
    let kinds = rest.split('}').next().unwrap_or_default().split(',');
    let macros = header.lines().filter_map(|line| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(" (")?;
        let value = value.strip_suffix(')')?;
        let value = match value.strip_prefix("1U << ") {
            Some(bit) => 1 << bit.parse::<u32>().ok()?,
            None => value.trim_end_matches('U').parse().ok()?,
        };
        Some((name.into(), value))
    });
    Ok(kinds.map(|name| name.trim().into()).zip(0..).chain(macros).collect())
}

/// For a declaration in C, if it is of one of this precision's functions.
fn interface(declaration: &str, prefix: &str) -> Result<Option<String>> {
    let Some((head, parameters)) = declaration.split_once('(') else { return Ok(None) };
    let (result, name) = type_and_name(head);
    if name.strip_prefix(prefix).is_none_or(|rest| LEFT_OUT.contains(&rest)) {
        return Ok(None);
    }
    let parameters = parameters.trim_end_matches(')').split(',').filter(|text| *text != "void");
    let parameters = Vec::from_iter(parameters.map(type_and_name));
    let mut types = Vec::new();
    for &(c_type, name) in &parameters {
        let (pointee, is_read) =
            (c_type.trim_start_matches("const ").strip_suffix(" *"), c_type.starts_with("const "));
        let (fortran, attributes) = match pointee {
            None | Some("void" | "FILE") => (value_type(c_type, prefix)?, "value"),
            Some(item) if SCALARS.contains(&name) => (value_type(item, prefix)?, "intent(out)"),
            Some(item) if is_read => (value_type(item, prefix)?, "dimension(*), intent(in)"),
            // Planning leaves an array's values alone, and a transform may leave gaps, so none is only an output.
            Some(item) => (value_type(item, prefix)?, "dimension(*), intent(inout)"),
        };
        types.push((fortran, format!(", {attributes} :: {name}")));
    }
    let unit = if result == "void" { "subroutine" } else { "function" };
    if result != "void" {
        types.push((value_type(result, prefix)?, format!(" :: {name}")));
    }
    let names = Vec::from_iter(parameters.iter().map(|&(_, name)| name)).join(", ");
    let imports = BTreeSet::from_iter(
        types
            .iter()
            .filter_map(|(fortran, _)| fortran.trim_end_matches(')').rsplit(['(', '=']).next()),
    );
    let mut text =
        format!("    {unit} {name}( &\n        {names}) &\n        bind(C, name='{name}')\n");
    text.extend(imports.iter().map(|name| format!("      import :: {name}\n")));
    text.extend(types.iter().map(|(fortran, rest)| format!("      {fortran}{rest}\n")));
    Ok(Some(format!("{text}    end {unit}\n")))
}

fn type_and_name(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (c_type, name) = text.split_at(text.rfind([' ', '*']).map_or(0, |last| last + 1));
    (c_type.trim_end(), name)
}

fn value_type(c_type: &str, prefix: &str) -> Result<String> {
    let (c_type, real) = (
        c_type.trim_start_matches("const "),
        if prefix == "fftw_" { "C_DOUBLE" } else { "C_FLOAT" },
    );
    Ok(match c_type.trim_start_matches(prefix) {
        name if name == "plan" || name.ends_with('*') => "type(C_PTR)".into(),
        "write_char_func" | "read_char_func" => "type(C_FUNPTR)".into(),
        "int" | "unsigned" => "integer(C_INT)".into(),
        "size_t" => "integer(C_SIZE_T)".into(),
        "r2r_kind" => "integer(C_FFTW_R2R_KIND)".into(),
        "char" => "character(kind=C_CHAR)".into(),
        "double" => "real(C_DOUBLE)".into(),
        "float" => "real(C_FLOAT)".into(),
        "complex" => format!("complex({real}_COMPLEX)"),
        "iodim" | "iodim64" => format!("type({c_type})"),
        _ => bail!("Fortran has no type for `{c_type}`"),
    })
}
