# Estimate the 24 taps of an OFDM channel from pilots on few of its 128 subcarriers.
name: channel
instrument: {use: linear-replay}
sampler: {use: linear}
policy: {use: variance}
rounds: [20, 24, 28, 32, 36, 42, 48, 56, 64, 80, 100, 128]
targets: [nmse <= 0.02]
alpha: 0.1
otherwise: report
