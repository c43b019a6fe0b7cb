//! Which tensor of a file is meant. A name that is asked for must be there, and one is guessed only if it is plain.

use anyhow::{Result, bail, ensure};

use crate::array::Array;

/// What a tokenizer calls the mask of its padding.
pub const ATTENTION_MASK: &str = "attention_mask";

/// What an array is read for.
#[derive(Clone, Copy)]
pub enum Role {
    Logits,
    Tokens,
    Mask,
}

/// What the user has said of a file.
pub struct Choice<'a> {
    pub role: Role,
    pub tensor: Option<&'a str>,
    /// The flag that names a tensor.
    pub flag: &'static str,
    pub pairs_are_bf16: bool,
}

impl Choice<'_> {
    pub fn among<'n>(&self, names: &'n [String]) -> Result<&'n str> {
        ensure!(!names.is_empty(), "it has no tensor");
        let more = if names.len() > 8 { " and more" } else { "" };
        let (listed, flag) = (format!("{:?}{more}", &names[..names.len().min(8)]), self.flag);
        if let Some(asked) = self.tensor {
            return match names.iter().find(|name| *name == asked) {
                Some(name) => Ok(name),
                None => bail!("it has no tensor {asked:?}, but {listed}; choose one with {flag}"),
            };
        }
        match (self.guess(names), names.len()) {
            (Some(name), _) => Ok(name),
            (None, 1) => bail!(
                "it has only {listed}, which by its name is something else; if it is not, name it with {flag}"
            ),
            (None, count) => bail!("it has {count} tensors, {listed}; choose one with {flag}"),
        }
    }

    /// A name may be for any of the arrays that it was offered to, but must be for one.
    pub fn check_name_is_used(&self, arrays: &[&Array]) -> Result<()> {
        match self.tensor {
            Some(name) if !arrays.iter().any(|array| array.is_named) => bail!(
                "{} asks for the tensor {name:?}, but {} is .npy, which has one array and no names",
                self.flag,
                arrays[0].label
            ),
            _ => Ok(()),
        }
    }

    fn guess<'n>(&self, names: &'n [String]) -> Option<&'n str> {
        let is_mask = |name: &str| name.ends_with("mask");
        // A tokenizer gives these beside the tokens, with the same shape and type.
        let is_other_ids = |name: &str| ["token_type_ids", "position_ids"].contains(&name);
        let all = names.iter().map(String::as_str);
        let name = match self.role {
            Role::Logits => only(all).filter(|name| !is_mask(name)),
            Role::Tokens => {
                only(all.filter(|&name| name != ATTENTION_MASK)).filter(|name| !is_mask(name))
            }
            Role::Mask => only(all.clone()).or(only(all.filter(|name| is_mask(name)))),
        };
        name.filter(|name| !is_other_ids(name))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
