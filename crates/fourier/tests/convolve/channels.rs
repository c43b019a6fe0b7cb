//! Filters of several channels.

use fourier::Channels;

use super::*;

#[test]
fn each_channel_is_what_its_own_filter_gives_in_any_layout() {
    let mut kernels = [700, 3, 40].map(|taps| random::<f32>(taps, taps as u64));
    let mut signals = [1, 2, 3].map(|seed| random::<f32>(3000, seed));
    (signals[1][100], kernels[1][0]) = (f32::NAN, 1e30);
    let next = random::<f32>(500, 4);
    let alone = [0, 1, 2].map(|channel| {
        let mut filter = Filter::new(&kernels[0], 100).unwrap();
        filter.swap(&mut filter.preparer().prepare(&kernels[channel]).unwrap(), 0).unwrap();
        filter.reset();
        let early = stream(&mut filter, &signals[channel][..1000], || 100);
        filter.swap(&mut filter.preparer().prepare(&next).unwrap(), 50).unwrap();
        [early, stream(&mut filter, &signals[channel][1000..], || 100)].concat()
    });
    for channels in [
        Channels::planar(3),
        Channels::interleaved(3),
        Channels::spaced(3, 7, 2),
        Channels::spaced(3, 1, 128),
    ] {
        let mut filter =
            Filter::for_channels(&kernels.each_ref().map(Vec::as_slice), 100, channels).unwrap();
        let [step, channel_step] = channels.steps(100);
        let places = || {
            (0..3).flat_map(|channel| {
                (0..100).map(move |j| (channel, j, j * step + channel * channel_step))
            })
        };
        for first in (0..3000).step_by(100) {
            if first == 1000 {
                filter.swap(&mut filter.preparer().prepare(&next).unwrap(), 50).unwrap();
            }
            let mut block = vec![9.0; 99 * step + 2 * channel_step + 1];
            let mut filtered = block.clone();
            places().for_each(|(channel, j, at)| block[at] = signals[channel][first + j]);
            filter.clone().process(&block, &mut filtered).unwrap();
            filter.process_in_place(&mut block).unwrap();
            assert!(block.iter().zip(&filtered).all(|(a, b)| a.to_bits() == b.to_bits()));
            assert!(
                places()
                    .all(|(channel, j, at)| block[at].to_bits()
                        == alone[channel][first + j].to_bits()),
                "{channels:?}"
            );
        }
    }
}

#[test]
fn bad_channels_are_refused_by_their_numbers() {
    let says = |error: Error, words: &str| assert!(error.to_string().contains(words), "{error}");
    let (kernel, stereo): (&[f32], _) = (&[1.0], Channels::interleaved(2));
    says(Filter::for_channels(&[kernel; 3], 4, stereo).unwrap_err(), "3 elements, and needs 2");
    says(Filter::for_channels(&[kernel, &[]], 4, stereo).unwrap_err(), "`kernel` has 0");
    says(Filter::for_channels(&[kernel], 4, Channels::planar(0)).unwrap_err(), "0 channels");
    let (mut filter, mut block) =
        (Filter::for_channels(&[&[2.0]], 4, stereo).unwrap(), [1.0_f32; 10]);
    says(filter.process_in_place(&mut block[..5]).unwrap_err(), "5 elements");
    says(filter.process_in_place(&mut block).unwrap_err(), "5 samples");
    let mut mono = Filter::new(kernel, 4).unwrap().preparer().prepare(kernel).unwrap();
    assert!(matches!(filter.swap(&mut mono, 0), Err(Error::UnpreparedKernel)));
    let mut crossing = Filter::for_channels(&[&[2.0]], 4, Channels::spaced(2, 1, 2)).unwrap();
    says(crossing.process_in_place(&mut block[..5]).unwrap_err(), "in common");
    assert_eq!(block, [1.0; 10]);
}
