# Locate a transmitter on a made-up campus, 1000 m by 750 m, by asking few of its twelve receivers.
name: survey
instrument: {use: rf-replay, ground: surveyed, costs: [rx06=3, rx07=3]}  # the two in the middle are dear
sampler: {use: radio-map}
policy: {use: information}
rounds: [1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 16]
targets: [distance <= 150]
alpha: 0.1
otherwise: report
