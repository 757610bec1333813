# Gather pilots at a four-element array until both the bearing and the range of the transmitter are known.
name: antenna
instrument: {use: antenna-replay}
sampler: {use: antenna}
# Neighbouring pilots fade alike, so each lies as far as it can from those before it.
policy: {use: order, actions: [0, 31, 16, 8, 24, 4, 20, 12, 28, 2, 18, 10, 26, 6, 22, 14, 30]}
rounds: [2, 3, 4, 6, 8, 11, 16, 23, 32]
targets: [angle <= 5, radius <= 35]  # degrees, metres
alpha: 0.1
otherwise: report
