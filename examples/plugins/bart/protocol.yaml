# BART's image is the one that is certified. The built-in sampler's samples only bound its quality.
name: bart
instrument: {use: mri-replay}
sampler: {use: mri-sense, samples: 16}
estimator: {use: bart-pics}
policy: {use: equispaced}
rounds: [30, 40, 50, 64]
targets: [psnr >= 30]
alpha: 0.1
