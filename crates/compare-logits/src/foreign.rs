//! Files that people have in place of ours: what each is, and what to do about it.

/// Enough of a file to hold the name of a zip archive's first member.
pub const START_BYTES: u64 = 512;

const TORCH: &str = "it is a PyTorch file, as torch.save writes; load it in Python and write it again with \
    safetensors.torch.save_file({\"logits\": tensor.contiguous()}, \"NAME.safetensors\")";

pub fn advice(start: &[u8]) -> &'static str {
    match start {
        [b'P', b'K', ..] => match first_member(start) {
            Some(name) if name.ends_with(b".npy") => {
                "it is a NumPy .npz archive; unzip it, and pass the .npy files that it holds"
            }
            Some(name) if name.ends_with(b"data.pkl") => TORCH,
            _ => "it is a zip archive; unzip it, or save the array as .npy or .safetensors",
        },
        // Before it used zip, PyTorch started with a pickle of this number.
        [0x80, 2, 0x8a, 10, 0x6c, 0xfc, ..] => TORCH,
        _ if start.starts_with(b"_logits_") => {
            "it is llama.cpp's own file of rounded log-probabilities; give it to llama-perplexity \
            --kl-divergence --kl-divergence-base, or save both models' logits as .npy or .safetensors"
        }
        _ if start.starts_with(b"GGUF") => {
            "it is a GGUF model, and not its logits; run it on some text, and save those as .npy or .safetensors"
        }
        _ => "it is neither .npy nor .safetensors",
    }
}

/// A zip archive has the length of this name at byte 26, and the name at byte 30.
fn first_member(start: &[u8]) -> Option<&[u8]> {
    let len = u16::from_le_bytes(*start.get(26..)?.first_chunk()?);
    start.get(30..)?.get(..len.into())
}
