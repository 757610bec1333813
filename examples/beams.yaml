# Sense 32 directions with few of 96 beams, while serving a user. A beam costs 1 to 3, by how much data it loses.
name: beams
instrument: {use: linear-replay}
sampler: {use: linear}
policy: {use: variance}
rounds: [24, 30, 36, 44, 54, 66, 80, 100, 130, 180, 240]
targets: [nmse <= 0.05]
alpha: 0.1
otherwise: report
