# One scan, certified in four metrics at once. Add the plugins in lpips/ and dists/ first.
name: four-targets
instrument: {use: mri-replay}
sampler: {use: mri-sense, samples: 8}
policy: {use: variance}
rounds: [22, 32, 50]
targets: [psnr >= 30, ssim >= 0.7, lpips <= 0.25, dists <= 0.18]
alpha: 0.1
