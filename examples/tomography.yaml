# Image the attenuation in a room, 10 m by 10 m, from few of the 216 links between 24 radios on its walls.
name: tomography
instrument: {use: linear-replay}
sampler: {use: linear}
policy: {use: variance}
rounds: [24, 30, 36, 44, 54, 66, 80, 100, 130, 170, 216]
targets: [rmse <= 0.15]  # dB per metre
alpha: 0.1
otherwise: report
